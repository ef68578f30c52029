"""`everyfit.design`."""

from typing import TYPE_CHECKING, Unpack

from everyfit.api.options import Options
from everyfit.api.runs import store
from everyfit.puzzles.library import PathLike
from everyfit.runner.work import Design

if TYPE_CHECKING:
    from everyfit.store.reading import Run


def design(
    puzzle: PathLike,
    out: PathLike | None = None,
    *,
    overwrite: bool = False,
    progress: bool = False,
    **options: Unpack[Options],
) -> "Run":
    """Count every set of the puzzle's pieces that has the right area, on every target.

    See the result's `designs`, `ranking` and `pick`.
    """
    return store(Design, puzzle, {**options, "out": out}, overwrite, progress)
