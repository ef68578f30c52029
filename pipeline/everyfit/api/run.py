"""`everyfit.run`: storing every solution in a folder of tables."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from everyfit.api.explain import explain
from everyfit.api.options import Keywords, documents_options, refuse_timeout
from everyfit.errors import InputError, option
from everyfit.loading.jobs import load_job
from everyfit.loading.library import PathLike, Source
from everyfit.queries.solver import Solver
from everyfit.runner.driver import complete_run
from everyfit.runner.plans import RunPlan
from everyfit.runner.settings import parse_settings
from everyfit.runtime.progress import watched
from everyfit.validation.arguments import checked

if TYPE_CHECKING:
    from everyfit.api.stored_run import Run

log = logging.getLogger("everyfit")


@documents_options("run")
@checked
@watched("Running")
def run(
    puzzle: Source,
    out: PathLike | None = None,
    *,
    overwrite: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> "Run":
    """Store every solution of the chosen targets as Parquet tables in a folder.

    The same call finishes an interrupted run, and opens a finished one. Keywords override those of a job file.

    Parameters
    ----------
    puzzle : str, path or dict
        The name of a built-in puzzle, a puzzle file or a job file, or a dict with the keys of either file.
        A stored run, as a `Run`, its folder or its `run.json`, stands for the job that it records.
    out : path
        The folder for the tables. A job file may give the folder instead.
    overwrite : bool
        Replace the run that is in `out`. Other files are never touched.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.

    Returns
    -------
    Run
        The stored run, whose tables are DataFrames.

    Raises
    ------
    InputError
        If the puzzle or an option cannot be used, or `out` holds another job's run.

    Examples
    --------
    >>> run = everyfit.run("calendar", "new-year", dates="2027-01-01..2027-01-02")
    >>> run.targets["solutions"].tolist()
    [1744, 4802]
    >>> len(run.solutions(day=1))
    1744
    """
    return store_run("run", puzzle, {**options, "out": out}, overwrite, progress)


def store_run(
    command: str,
    puzzle: Source,
    options: dict[str, Any],
    overwrite: bool,
    coloured: bool,
    on_plan: Callable[[RunPlan], None] | None = None,
) -> "Run":
    """Do the work of the command `run` or `design`, and open the result. See `complete_run` for `on_plan`."""
    refuse_timeout(options)
    job, settings = load_job(puzzle, options)
    out = out_folder(settings.get("out"))
    parsed = parse_settings(settings)
    if isinstance(options["out"], str) and not job.choice() and job.names_targets(options["out"]):
        log.warning(
            "%r is the folder for the tables, and every %s is stored there. To choose targets, give %s.",
            options["out"],
            job.puzzle.target_noun,
            option("dates", "...") if job.puzzle.target_noun == "date" else option("where", "..."),
        )
    if command == "design":
        job = job.but(count_only=False)  # a design search stores no solutions in any case
    elif not job.options.count_only:
        _warn_of_alike_columns(job.puzzle.solution_columns)
    complete_run(command, job, out, parsed, overwrite, on_plan)
    from everyfit.api.stored_run import Run

    stored = Run(out)
    record = stored._stored.record
    if command == "run" and record.examined == 1 and not record.solutions:
        explain(Solver(record.stated_job, parsed.memory_bytes), coloured)
    return stored


def out_folder(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or not str(given).strip():
        raise InputError(f"Give the folder for the tables with {option('out', 'DIR')}.")
    return Path(given).expanduser()


def _warn_of_alike_columns(columns: list[str]) -> None:
    first_spelling: dict[str, str] = {}
    for column in columns:
        first = first_spelling.setdefault(column.lower(), column)
        if first != column:
            log.warning(
                "The columns %s and %s differ only in letter case, so DuckDB takes both names for the first. "
                "To query the tables with DuckDB, rename one of the two pieces.",
                first,
                column,
            )
            return
