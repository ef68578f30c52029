"""The keywords that the functions share, and their way from the caller to a job."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, TypedDict

from everyfit.errors import InputError
from everyfit.inputs.jobs import load_job
from everyfit.inputs.library import PathLike, Source
from everyfit.inputs.when import parse_when
from everyfit.kinds.packing.puzzle import Packing
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.model.job import Job
from everyfit.runner.settings import Settings, parse_settings

When = Annotated[str | datetime.date | None, "or whatever prints as one, such as a numpy date"]
Days = Annotated[str | int | datetime.date | Iterable[Any] | None, "years, months, dates and ranges of them"]


class Keywords(TypedDict, total=False):
    """The command's options. docs/commands.md describes each."""

    where: Mapping[str, Any] | Sequence[str] | None
    dates: Days
    limit: int | None
    engine: str | None
    prune: bool | None
    no_prune: bool | None
    flip: bool | None
    no_flip: bool | None
    distinct: bool | None
    match: str | Sequence[Sequence[str | int]] | None
    border: str | int | None
    problem: int | None
    board: str | Sequence[Sequence[str]] | None
    boards: PathLike | Sequence[Any] | None
    random: int | None
    seed: int | None
    solvable: bool | None
    exactly: int | None
    weights: Mapping[str, float] | None
    all_boards: bool | None
    jobs: int | None
    memory: int | str | None
    scheduler: str | None


def load(puzzle: Source, options: Mapping[str, Any]) -> tuple[Job, Settings]:
    job, settings = load_job(puzzle, options)
    return job, parse_settings(settings)


def narrow(job: Job, when: When, default: When = None) -> Job:
    """The job for the one target that `when` names. `default` is for a calendar with no choice made."""
    puzzle, options = job.puzzle, job.options
    if when is None and isinstance(puzzle, Packing) and puzzle.calendar and not (options.where or options.dates):
        when = default
    if when is None:
        return job
    drawn = isinstance(puzzle, Terrain) and options.boards == puzzle.drawn_ground
    if options.where or options.dates or (options.boards and not drawn) or options.random or options.all_boards:
        raise InputError(f"Choose the target with {str(when)!r}, or with options or a job file, but not with both.")
    if isinstance(puzzle, Terrain):
        return job.but(boards=(puzzle.parse_board(str(when)),))
    if not isinstance(puzzle, Packing) or not puzzle.groups:
        raise InputError(f"{puzzle.name} has just one target, so it takes no date or labels such as {str(when)!r}.")
    positions = parse_when(puzzle, when)
    return job.but(
        where={puzzle.groups[at].name: [puzzle.groups[at].labels[positions[at]]] for at in sorted(positions)}
    )
