"""`everyfit.run_all`: a run for each of several jobs."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from everyfit.api.options import Keywords, documents_options, refuse_timeout
from everyfit.api.run import out_folder, store_run
from everyfit.errors import EveryfitError, InputError, option
from everyfit.loading.jobs import load_job
from everyfit.loading.library import PathLike, Source, exists
from everyfit.runtime.budget import explaining_memory
from everyfit.runtime.progress import retitle, watched
from everyfit.store.records import RUN_FILE, RunRecord
from everyfit.validation.arguments import checked

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("everyfit")


class Outcome(NamedTuple):
    """How one job ended: with a run, or with an error."""

    job: str
    folder: Path | None
    record: RunRecord | None
    error: EveryfitError | None = None


@documents_options("run")
@checked
@watched("Running")
def run_all(
    puzzles: Iterable[Source] | Mapping[str, Source],
    out: PathLike | None = None,
    *,
    overwrite: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> "pd.DataFrame":
    """Store a run for each job, one after another. A job that fails is logged, and does not stop the others.

    The same call finishes whatever is unfinished. Keywords apply to every job.

    Parameters
    ----------
    puzzles : list or dict
        The jobs, each as `run` takes it. A job is named after its file, its folder, or its key in a dict of jobs.
    out : path
        The folder that gets a run's folder for each job, under the job's name. Without it, each job file gives its own.
    overwrite : bool
        Replace the runs that are there. Other files are never touched.
    progress : bool
        Show one progress line, in a terminal or a notebook, if the work takes over a second.

    Returns
    -------
    pandas.DataFrame
        A row for each `job`, with its `folder`, `targets`, `solutions`, `engine` and `seconds`. The column `error`
        holds the message of a job that failed, and is null for the others.

    Raises
    ------
    InputError
        Before any job is begun, if two jobs have the same name, or `out` is itself a run.
    EveryfitError
        The first job's error, if every job fails.

    Examples
    --------
    >>> everyfit.run_all(["soma", "pentominoes-3x20"], "batch", distinct=True)[["job", "solutions"]]
                    job  solutions
    0              soma        240
    1  pentominoes-3x20          2
    """
    import pandas as pd

    outcomes = run_each(puzzles, out, overwrite, progress, dict(options))
    if outcomes[0].error and all(each.error for each in outcomes):
        raise outcomes[0].error
    rows = [
        (job, folder, record.examined, record.solutions, record.engine, record.seconds, None)
        if record
        else (job, folder, None, None, None, None, str(error))
        for job, folder, record, error in outcomes
    ]
    columns = ["job", "folder", "targets", "solutions", "engine", "seconds", "error"]
    table = pd.DataFrame(rows, columns=columns, dtype=object).astype({"targets": "Int64", "seconds": float})
    return table if (table["solutions"] >= 2**63).any() else table.astype({"solutions": "Int64"})


def run_each(
    puzzles: Iterable[Source] | Mapping[str, Source],
    out: PathLike | None,
    overwrite: bool,
    coloured: bool,
    options: dict[str, Any],
) -> list[Outcome]:
    """Do the work of `run_all` without importing pandas, for the command line."""
    refuse_timeout(options)
    jobs = _named(puzzles)
    parent = None if out is None else out_folder(out)
    if parent and (parent / RUN_FILE).exists():
        raise InputError(
            f"{parent} holds a run. For several jobs, {option('out')} needs a folder to put their runs in."
        )
    outcomes = []
    for number, (name, puzzle) in enumerate(jobs, 1):
        retitle(f"Running {name[:30]} ({number} of {len(jobs)})")
        folder = parent / name if parent else None
        try:
            with explaining_memory(), _naming(name):
                run = store_run("run", puzzle, {**options, "out": folder}, overwrite, coloured)
            outcomes.append(Outcome(name, run.path, run._stored.record))
        except EveryfitError as error:
            log.error("%s failed: %s", name, error)
            outcomes.append(Outcome(name, folder, None, error))
    return outcomes


def _named(puzzles: Iterable[Source] | Mapping[str, Source]) -> list[tuple[str, Source]]:
    if isinstance(puzzles, str | os.PathLike) or (isinstance(puzzles, Mapping) and {"kind", "puzzle"} & set(puzzles)):
        raise InputError(f"`puzzles` must be a list of jobs. For just {puzzles!r:.60}, use `everyfit.run`.")
    jobs = list(puzzles.items()) if isinstance(puzzles, Mapping) else [(_name_of(each), each) for each in puzzles]
    _refuse_targets([puzzle for _, puzzle in jobs])
    if not jobs:
        raise InputError("`puzzles` lists no job.")
    seen = set()  # in one letter case, as many file systems tell no more apart
    for name, _ in jobs:
        if not isinstance(name, str) or not name.strip(". ") or set(name) & set("/\\:\0"):
            raise InputError(f"A job's name becomes the name of its folder, so it cannot be {name!r:.80}.")
        if name.casefold() in seen:
            raise InputError(f"Two jobs are named {name!r}, and would get the same folder. Rename one of them.")
        seen.add(name.casefold())
    return jobs


def _refuse_targets(puzzles: list[Source]) -> None:
    """Catch `run calendar 2026-04-08`, which would otherwise store every date before its second job failed."""
    unknown = [each for each in puzzles[1:] if isinstance(each, str) and not exists(each)]
    if not unknown:
        return
    try:
        job, _ = load_job(puzzles[0], {})
    except InputError:
        return
    words = " ".join(unknown)
    if job.names_targets(words):
        raise InputError(f"{words!r} is no job. To choose targets, give {option('dates')} or {option('where')}.")


def _name_of(puzzle: Source) -> str:
    if isinstance(puzzle, Mapping):
        if "name" not in puzzle:
            raise InputError('A job that is a dict needs a name for its folder, as in run_all({"mine": job}, out).')
        return str(puzzle["name"])
    path = Path(puzzle).expanduser()
    if path.name == RUN_FILE:
        path = path.parent
    return path.resolve().name if os.path.isdir(path) else path.stem  # noqa: PTH112 (false for a name too long)


@contextmanager
def _naming(job: str) -> Iterator[None]:
    """Begin each message with the name of the job that it is about."""

    def name(record: logging.LogRecord) -> bool:
        record.msg = f"{job}: {record.getMessage()}"
        record.args = ()
        return True

    log.addFilter(name)
    try:
        yield
    finally:
        log.removeFilter(name)
