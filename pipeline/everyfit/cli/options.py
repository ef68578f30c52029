"""The parameters that several commands take, and the help that shows them in sections."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from everyfit.errors import near_miss
from everyfit.loading.flags import flags_for
from everyfit.model.flags import Flag

log = logging.getLogger("everyfit")
PATH = click.Path(path_type=Path, readable=False)  # the functions say what is wrong with a file
ARGUMENTS = {
    "puzzle": "A built-in name (see `everyfit list`), a puzzle file, a job file or a run's folder.",
    "puzzles": "A built-in name (see `everyfit list`), a puzzle file, a job file, or a run's folder to do its job "
    "again. With several, each gets a folder within --out.",
    "when": "A date such as today, 2026-04-08 or 'Thursday 8th of April'; a target's labels; or a board.",
    "folder": "A run's folder.",
    "folders": "The folders of one or more runs, or a folder that holds runs.",
    "a": "A finished run's folder.",
    "b": "The run to compare it with.",
    "name": "Print this puzzle's file, to start your own from.",
}

puzzle = click.argument("puzzle")
puzzles = click.argument("puzzles", nargs=-1, required=True, metavar="PUZZLE...")
when = click.argument("when", nargs=-1)
folder = click.argument("folder", type=PATH, metavar="DIR")
folders = click.argument("folders", type=PATH, nargs=-1, required=True, metavar="DIR...")
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace the run in that folder. Other files are never touched."
)
format = click.option(
    "--format",
    type=click.Choice(["color", "plain"], case_sensitive=False),
    default="color",
    help="A coloured board, which is the default, or the plain grid.",
)


def path(flag: str, metavar: str, help: str, required: bool = False) -> Callable[[Any], Any]:
    """Declare an option that names a file or a folder."""
    return click.option(flag, type=PATH, metavar=metavar, help=help, required=required)


def number(
    flag: str, help: str, default: int | None = None, least: int | None = None, metavar: str = "N"
) -> Callable[[Any], Any]:
    """Declare an option that takes a whole number."""
    value_type = int if least is None else click.IntRange(least)
    return click.option(flag, type=value_type, metavar=metavar, default=default, show_default=True, help=help)


run_folder = path("--out", "DIR", "The folder for the tables. The same command finishes an interrupted run.")
svg = path("--svg", "FILE", "Also draw the board to this file.")


class SharedOption(click.Option):
    """The option that a `Flag` declares."""

    def __init__(self, flag: Flag) -> None:
        self.section = flag.section
        name = f"--{flag.name.replace('_', '-')}"
        if not flag.metavar:
            super().__init__([name], is_flag=True, help=flag.help)
            return
        help = f"{flag.help} Repeatable." if flag.repeatable else flag.help
        value_type = PATH if flag.type is Path else flag.type
        super().__init__([name], type=value_type, metavar=flag.metavar, multiple=flag.repeatable, help=help)


class Command(click.Command):
    """A command that also takes each `Flag` whose `commands` include the command's name.

    The command's function gets only the options that were given, so that a job file decides the others.
    """

    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.params += map(SharedOption, flags_for(name))

    def invoke(self, ctx: click.Context) -> Any:
        given = {name: value for name, value in ctx.params.items() if value not in (None, ()) and value is not False}
        if "when" in given:
            given["when"] = " ".join(given["when"])
        ctx.params = given
        return super().invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = [arg.partition("=")[0] for arg in args]
        for param in self.params:
            takes_one_value = isinstance(param, click.Option) and not (param.multiple or param.is_flag)
            if takes_one_value and named.count(param.opts[0]) > 1:
                log.warning("%s is given more than once, and only the last one counts.", param.opts[0])
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:  # click would offer --out for --timeout
            guesses = [guess.lstrip("-") for guess in error.possibilities or ()]
            meant = near_miss(error.option_name.lstrip("-"), guesses)
            suggestions = [f"--{meant}"] if meant else None
            raise click.NoSuchOption(error.option_name, None, suggestions, ctx) from None
        except click.UsageError as error:
            if "extra argument" in error.message and "dates" in (param.name for param in self.params):
                raise click.UsageError(f"{error.message}. To choose targets, give --dates or --where.", ctx) from None
            raise

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the help's lists of parameters, each under the heading of its section."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Argument):
                sections["Arguments"].append((param.human_readable_name, ARGUMENTS[str(param.name)]))
            elif row := param.get_help_record(ctx):
                section = getattr(param, "section", "Options")
                sections.setdefault(section, []).append(row)
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
