"""One solution, as users hold it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from everyfit.arguments import checked
from everyfit.puzzles.documents import choose
from everyfit.puzzles.model import Puzzle


class Placed(NamedTuple):
    """A row of the placements table."""

    placement_id: int
    piece: str
    rotation: int | None
    flipped: bool | None
    cells: tuple[int, ...]
    marks: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Solution:
    """A set of placements that answers a target. A hint's board is one with pieces still missing."""

    _puzzle: Puzzle
    labels: dict[str, str | int]
    target_id: int = field(compare=False)
    solution_index: int = field(compare=False)
    pieces: dict[str, Placed]  # by the name of the piece's column, without `piece_`
    _coloured: bool = field(default=False, compare=False)  # how it prints

    def __hash__(self) -> int:
        return hash((*self.labels.values(), *(placed.placement_id for placed in self.pieces.values())))

    def grid(self) -> str:
        """The plain layout, with its heading."""
        from everyfit.views.plain import plain

        return plain(self)

    @checked
    def svg(self, path: str | os.PathLike[str] | None = None) -> str:
        """The board as an SVG picture, which is also written to `path` if one is given."""
        from everyfit.views.saving import check_ending, save
        from everyfit.views.svg.kinds import painter_for

        picture = painter_for(self._puzzle).picture(self)
        if path is not None:
            check_ending(Path(path), ".svg")
            save(picture, Path(path).expanduser())
        return picture

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        if not self._coloured:
            return self.grid()
        from everyfit.views.terminal import in_colour

        return in_colour(self)

    __repr__ = __str__


def presenter(format: str, svg: str | os.PathLike[str] | None) -> Callable[[Solution], Solution]:
    """What applies the options `format` and `svg` to a solution. A wrong format is refused before any search."""
    coloured = choose(format, ("color", "plain"), "format") == "color"

    def present(solution: Solution) -> Solution:
        if svg is not None:
            solution.svg(svg)
        return replace(solution, _coloured=coloured)

    return present
