"""Putting pieces on a job's board, from a grid, a solution or a run's record. A cover takes options instead."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from everyfit.errors import InputError, option, prefixing_errors
from everyfit.loading.library import PathLike
from everyfit.model.job import GivenPiece, Job
from everyfit.model.solution import SolutionData
from everyfit.validation.documents import read_text, validate

Placing: TypeAlias = PathLike | SolutionData | Iterable[int] | Iterable[dict[str, Any]]
STANDARD_INPUT = "-"
FILE_ENDING = re.compile(r"\w\.(?:[a-z]{2,4}|TXT|CSV|TSV)$")


def names_file(placed: str, folder: Path = Path()) -> bool:
    """Tell a file's name from a grid. One line is a grid, unless such a file exists or the line ends like ".txt"."""
    if "\n" in placed or placed == STANDARD_INPUT:
        return False
    path = os.path.expanduser(placed.strip().replace("\\", "/"))  # noqa: PTH111 (these take any text)
    return bool(FILE_ENDING.search(path)) or os.path.exists(folder / path)  # noqa: PTH110


def with_placed(job: Job, placed: Placing, or_today: bool = False) -> Job:
    """Return the job with these pieces too.

    The cells that a grid shows as open choose among the job's targets. Failing that, with `or_today`, today does.
    """
    if isinstance(placed, str | os.PathLike):
        name, text = _name_and_text(placed)
        with prefixing_errors(f"In {name}"):
            return job.with_placed_text(text, or_today)
    if isinstance(placed, list | tuple) and placed and all(isinstance(piece, dict) for piece in placed):
        with prefixing_errors("In the placed pieces"):
            return job.with_placed_records([validate(piece, GivenPiece, "a piece") for piece in placed])
    if not isinstance(placed, SolutionData):
        return job.with_placed_numbers(placed)
    with prefixing_errors("In the placed solution"):
        if placed._puzzle != job.puzzle:
            flips = f", or differs in {option('no_flip')}" if job.puzzle.has_board else ""
            raise InputError(f"it is of another puzzle{flips}.")
        return job.with_placed_solution(placed)


def _name_and_text(placed: PathLike) -> tuple[str, str]:
    """Return what a message calls the grid, and the grid's text."""
    if not isinstance(placed, str) or names_file(placed):
        return os.fspath(placed), read_text(Path(placed).expanduser())
    if placed == STANDARD_INPUT:
        return "standard input", read_text(None)
    if "\n" in placed:
        return "the grid", placed
    return f"{placed!r:.80}, which is no file and so was read as it stands", placed.replace("/", "\n")
