"""The `bench` command, which shares no option with the commands that take a puzzle."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

import everyfit
from everyfit.cli.options import keywords


def bench(
    context: Context,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for the report. With --compare, a temporary one will do.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Less work and fewer runs: seconds, not minutes.")] = False,
    peer: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=COMMAND",
            help="Time another program too. NAME:WORKLOAD=COMMAND sets it beside that row. Repeatable.",
        ),
    ] = None,
    peer_timeout: Annotated[float, Option(metavar="SECONDS", help="For each run of a peer.")] = 120,
    compare: Annotated[
        Path | None,
        Option(metavar="DIR", help="Another report, or `published` for everyfit's own. Node counts must be the same."),
    ] = None,
    no_measure: Annotated[bool, Option("--no-measure", help="Compare the report that is already in --out.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the report in that folder. Other files are never touched.")
    ] = False,
) -> None:
    """Time the methods, and write the timing report."""
    from everyfit.timing.records import DisagreementError

    try:
        result = everyfit.bench(**keywords(context), progress=True)
    except DisagreementError as error:
        print(f"Error: {error} No report was written.", file=sys.stderr)
        raise Exit(1) from None
    print(result.summary, end="")
    if not no_measure:
        print(f"The whole report is in {result.path}.", file=sys.stderr)
    if result.differences:
        print("Error: the reports' counts do not match.", *result.differences, sep="\n  ", file=sys.stderr)
        raise Exit(1)
