"""The keywords that the functions share, their documentation, and their way from the caller to a job."""

import datetime
import inspect
import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, TypedDict, TypeVar

import numpy as np

from everyfit.errors import InputError, option
from everyfit.loading.flags import keywords_for
from everyfit.loading.given import Placing
from everyfit.loading.jobs import load_job
from everyfit.loading.library import PathLike, Source
from everyfit.model.flags import Flag
from everyfit.model.job import Job, Options, any_seed
from everyfit.model.job import When as When
from everyfit.runner.settings import Settings, parse_settings
from everyfit.runtime.budget import check_time
from everyfit.runtime.deadline import current_deadline
from everyfit.validation.documents import validate

log = logging.getLogger("everyfit")
Function = TypeVar("Function", bound=Callable[..., Any])
Days = Annotated[str | int | datetime.date | Iterable[Any] | None, "years, months, dates and ranges of them"]


class Keywords(TypedDict, total=False):
    """The types of the shared keywords, for type checkers. Each keyword is declared and described by a `Flag`."""

    where: Mapping[str, Any] | Sequence[str] | None
    dates: Days
    placed: Placing | None
    limit: int | None
    engine: str | None
    prune: bool | None
    no_prune: bool | None
    flip: bool | None
    no_flip: bool | None
    distinct: bool | None
    best: bool | None
    count_only: bool | None
    match: str | Sequence[Sequence[str | int]] | None
    border: str | int | None
    block: str | Iterable[str | int] | None
    problem: int | None
    matrix: bool | None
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
    timeout: float | None
    scheduler: str | None


def documents_options(command: str, without: Sequence[str] = ()) -> Callable[[Function], Function]:
    """Make a decorator that adds a command's shared keywords to a docstring, as its "Other Parameters" section."""

    def decorate(function: Function) -> Function:
        if function.__doc__:  # `python -OO` drops docstrings
            start, rest = re.split(r"(?m)^(?=Raises$|Examples$)", inspect.cleandoc(function.__doc__), maxsplit=1)
            entries = "".join(_docstring_entry(flag) for flag in keywords_for(command) if flag.name not in without)
            function.__doc__ = f"{start}Other Parameters\n----------------\n{entries}\n{rest}"
        return function

    return decorate


def _docstring_entry(flag: Flag) -> str:
    plain_type = flag.type.__name__ if flag.metavar else "bool"
    description = (flag.python_help or flag.help).replace("\n", "\n    ")
    return f"{flag.name} : {flag.python_type or plain_type}\n    {description}\n"


def load(puzzle: Source, options: Mapping[str, Any], when: When = None, or_today: bool = False) -> tuple[Job, Settings]:
    """Turn a function's arguments into a job and its settings, and set any time limit. See `load_job`."""
    job, given = load_job(puzzle, options, when, or_today)
    settings = parse_settings(given)
    deadline = current_deadline()
    if deadline is None:
        refuse_timeout(options)
    elif settings.timeout is not None:
        deadline.set(settings.timeout)
        check_time()
    return job, settings


def refuse_timeout(options: Mapping[str, Any]) -> None:
    """Refuse the keyword where it would do nothing. A job file may still have the key, for other commands."""
    if options.get("timeout") is not None:
        raise InputError(f"{option('timeout')} is only for solve, count, sample and hint.")


def load_with_seed(puzzle: Source, options: Mapping[str, Any], when: When) -> tuple[Job, Settings, int]:
    """Load a job for a function that draws at random, and choose one seed for the draw and for any random boards.

    The seed is the caller's, or else a job file's, or else a fresh one.
    """
    given = options.get("seed")
    job, settings = load(puzzle, {**options, "seed": None}, when)
    seed = seed_or_fresh(job.options.seed if given is None else given)
    if job.is_random:
        job = job.but(seed=seed)
    return job, settings, seed


def seed_or_fresh(given: Any) -> int:
    """Check the given seed. If it is None, pick a fresh seed and log it, so that the draw can be repeated."""
    if isinstance(given, np.generic):
        given = given.item()
    seed = validate({"seed": given}, Options).seed
    if seed is None:
        seed = any_seed()
        log.info("The seed is %d.", seed)
    return seed
