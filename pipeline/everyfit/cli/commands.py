"""The commands. Each hands its options to the function of the same name, and prints the result.

The options that several commands share are not listed here: see `loading/flags.py`.
"""

import sys
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click
from click.exceptions import Exit

import everyfit
from everyfit.cli import options as shared
from everyfit.cli.echo import echo
from everyfit.errors import EveryfitError, InputError, abridged, plural
from everyfit.runtime.progress import watch


class Commands(click.Group):
    command_class = shared.Command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands in the order of this file, and wrap their help where click would cut it."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.help or "") for name, command in self.commands.items()])


@click.group(cls=Commands, context_settings={"max_content_width": 120})
@click.version_option(everyfit.__version__, message="everyfit %(version)s", help="Show the version.")
def app() -> None:
    """Find every solution of a placement puzzle, and store them for analysis."""


@app.command()
@shared.puzzles
@shared.run_folder
@shared.overwrite
def run(puzzles: tuple[str, ...], out: Path | None = None, overwrite: bool = False, **options: Any) -> None:
    """Store every solution, and the timings, as Parquet tables."""
    if len(puzzles) == 1:
        stored = everyfit.run(puzzles[0], out, overwrite=overwrite, progress=True, **options)._stored
        from everyfit.cli.summary import run_summary

        print(run_summary(stored))
        return
    from everyfit.api.run_all import run_each
    from everyfit.cli.summary import batch_summary

    with watch("Running"):
        outcomes = run_each(puzzles, out, overwrite, True, options)
    print(batch_summary(outcomes))
    if failed := [each.job for each in outcomes if each.error]:
        raise EveryfitError(f"{len(failed)} of {len(outcomes)} jobs failed: {abridged(failed)}.")


@app.command()
@shared.puzzle
@shared.when
@click.option("--estimate", is_flag=True, help="Estimate the solutions and the time, in a few seconds.")
@click.option("--by-target", is_flag=True, help="Print each target's count, as CSV.")
@click.option("--by-length", is_flag=True, help="Print the count of a rectangle or box cut to each length, as CSV.")
def count(**options: Any) -> None:
    """Print the number of solutions."""
    if not options.keys() & {"by_target", "by_length"}:
        result = everyfit.count(**options, progress=True)
        print(Decimal(result) if isinstance(result, int) else result)  # Python refuses to print a very long int
        return
    from everyfit.api.count import count_rows
    from everyfit.outputs.count_tables import write_counts

    with watch("Counting"):
        rows = count_rows(**options)
    write_counts(sys.stdout, rows)


@app.command()
@shared.puzzle
@shared.when
@shared.number("--index", "Print the solution whose solution_index is K.", metavar="K")
@click.option("--near", metavar="FILE", help="Keep as many pieces of this grid as can stay where they lie.")
@shared.format
@shared.svg
def solve(**options: Any) -> None:
    """Print one solution; for a calendar, today's unless told otherwise."""
    solution = everyfit.solve(**options, progress=True)
    if solution is None:
        raise Exit(1)
    echo(str(solution))


@app.command()
@shared.puzzle
@shared.when
@shared.number("--number", "How many different solutions to print.", default=1, least=1)
@shared.number("--seed", "The same seed gives the same solutions.", metavar="S")
@shared.format
def sample(**options: Any) -> None:
    """Print solutions drawn uniformly from all of them."""
    drawn = everyfit.sample(**options, progress=True)
    if not drawn:
        raise Exit(1)
    echo("\n\n".join(map(str, drawn)))


@app.command()
@shared.puzzle
@shared.when
@shared.format
@shared.svg
def hint(**options: Any) -> None:
    """Say how many solutions remain, and show one more piece."""
    result = everyfit.hint(**options, progress=True)
    echo(str(result))
    if not result.remaining:
        raise Exit(1)


@app.command()
@shared.puzzle
@shared.path("--out", "FILE", "The HTML page to write.", required=True)
def play(**options: Any) -> None:
    """Write a page to play on, with counts and hints, that works offline."""
    print(everyfit.play(**options))


@app.command()
@shared.puzzle
@shared.when
@shared.path("--out", "DIR", "The folder for challenges.parquet and booklet.html.", required=True)
@shared.number("--number", "How many challenges to make.", default=24)
@shared.number("--seed", "The same seed gives the same challenges.", metavar="S")
@shared.number("--free-pieces", "Leave just N pieces to place, in place of all that can be taken off.")
def challenges(out: Path, **options: Any) -> None:
    """Make starting positions with exactly one solution, and a booklet of them to print."""
    table = everyfit.challenges(**options, out=out, progress=True)
    if table.empty:
        raise Exit(1)
    print(f"{plural(len(table), 'challenge')} in {out / 'challenges.parquet'} and {out / 'booklet.html'}")


@app.command()
@shared.puzzle
@shared.run_folder
@shared.overwrite
@shared.number("--top", "How many sets of the ranking to print.", default=10, least=0)
@click.option("--pick", metavar="SET", help="Print this set, a rank or names in quotes, as a puzzle file instead.")
@shared.path("--pick-out", "FILE", "Write the picked set to this file.")
def design(top: int, **options: Any) -> None:
    """Rank the sets of pieces that can be drawn from a pool."""
    result = everyfit.design(**options, progress=True)
    from everyfit.cli.summary import design_summary

    if "pick" in options:
        print(options.get("pick_out") or str(result).rstrip())
    else:
        print(design_summary(result, top))


@app.command()
@shared.folders
def verify(folders: tuple[Path, ...]) -> None:
    """Check runs from their tables alone."""
    from everyfit.api.verify import runs_in, verify_each

    with watch("Verifying"):
        results = list(verify_each(runs_in(folders)))
    for folder, faults in results:
        if faults:
            print("\n".join(faults), flush=True)
            print(f"{folder} has {plural(len(faults), 'fault')}.", file=sys.stderr)
            continue
        info = everyfit.open_run(folder).info
        checked = "count of " if info["job"].get("count_only") else ""
        print(f"OK: no fault in the {checked}{plural(info['solutions'], 'solution')} of {folder}.", flush=True)
    if any(faults for _, faults in results):
        raise Exit(1)


@app.command()
@click.argument("a", type=shared.PATH)
@click.argument("b", type=shared.PATH)
def diff(a: Path, b: Path) -> None:
    """Say whether two runs have the same solutions."""
    from everyfit.api.diff import compare
    from everyfit.cli.summary import diff_summary

    with watch("Comparing"):
        comparison = compare(a, b)
    print(diff_summary(comparison))
    if comparison.differences:
        raise Exit(1)


@app.command()
@shared.folder
@shared.number("--limit", "How many solutions of each target to print.", default=1)
@click.option("--all", "everything", is_flag=True, help="Print every solution.")
def export(folder: Path, limit: int, everything: bool = False, where: Any = None, dates: Any = None) -> None:
    """Print a run's solutions as plain grids."""
    from everyfit.api.export import grids

    with watch("Exporting"):
        found = grids(folder, None if everything else limit, where, dates)
        first = list(islice(found, 1))  # the wait for the first grid comes under the progress line
        found = chain(first, found)
        # Only a file is written while the progress line shows, since what goes to a pipe may reach the screen.
        if sys.stdout.seekable() and not sys.stdout.isatty():
            sys.stdout.writelines(found)
    sys.stdout.writelines(found)  # nothing is left if a file took the grids


@app.command()
@shared.folder
@shared.path("--out", "FILE", "The HTML page to write.", required=True)
def report(folder: Path, out: Path) -> None:
    """Write a run's report, as one page that works offline."""
    print(everyfit.report(folder, out, progress=True))


@app.command()
@shared.puzzle
@shared.path("--svg", "FILE", "The drawing to write.", required=True)
@click.option("--cell", metavar="LENGTH", help="Make a file for a laser cutter, with cells of 15mm, 2cm or 1in.")
@click.option("--kerf", metavar="LENGTH", help="The width that the beam burns away, such as 0.2mm.")
def draw(**options: Any) -> None:
    """Draw the empty board and the loose pieces, or a file to cut them from."""
    everyfit.draw(**options)
    print(options["svg"])


@app.command()
@shared.puzzle
@shared.when
@shared.path("--out", "FILE", "Write the problem to this file.")
@click.option("--distinct", is_flag=True, hidden=True)  # accepted only so that the refusal can say why
def dlx(**options: Any) -> None:
    """Print one target's problem as a DLX file, for another solver."""
    text = everyfit.dlx(**options)
    print(options.get("out") or text.removesuffix("\n"))


@app.command()
@shared.path("--out", "DIR", "The folder for the report. With --compare, a temporary one will do.")
@click.option("--quick", is_flag=True, help="Do less work and fewer runs: seconds, not minutes.")
@click.option(
    "--peer",
    metavar="NAME=COMMAND",
    multiple=True,
    help="Time another program too. NAME:WORKLOAD=COMMAND sets it beside that row. Repeatable.",
)
@click.option("--peer-timeout", metavar="SECONDS", default=120.0, show_default=True, help="For each run of a peer.")
@shared.path("--compare", "DIR", "Another report, or `published` for everyfit's own. Node counts must be the same.")
@click.option("--no-measure", is_flag=True, help="Compare the report that is already in --out.")
@click.option("--overwrite", is_flag=True, help="Replace the report in that folder. Other files are never touched.")
def bench(**options: Any) -> None:
    """Time the methods, and write the timing report."""
    from everyfit.timing.records import DisagreementError

    try:
        result = everyfit.bench(**options, progress=True)
    except DisagreementError as error:
        print(f"Error: {error} No report was written.", file=sys.stderr)
        raise Exit(1) from None
    print(result.summary, end="")
    if "no_measure" not in options:
        print(f"The whole report is in {result.path}.", file=sys.stderr)
    if result.differences:
        print("Error: the reports' counts do not match.", *result.differences, sep="\n  ", file=sys.stderr)
        raise Exit(1)


@app.command("list")
@click.argument("name", required=False)
@shared.path("--out", "FILE", "Write the puzzle to this file.")
def list_puzzles(name: str = "", out: Path | None = None) -> None:
    """List the built-in puzzles, or print one's file."""
    if name:
        text = everyfit.puzzle_text(name, out=out)
        print(out or text.removesuffix("\n"))
        return
    if out:
        raise InputError(
            "--out writes one puzzle's file. Name the puzzle, as in: everyfit list calendar --out mine.toml"
        )
    puzzles = everyfit.list_puzzles()
    width = max(map(len, puzzles))
    for known, description in puzzles.items():
        print(f"{known:<{width}}  {description}")
