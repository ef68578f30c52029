"""One solution, as users hold it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from everyfit.arguments import checked
from everyfit.documents import choose
from everyfit.model.puzzle import Puzzle
from everyfit.model.solution import Placed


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
        from everyfit.looks.plain import plain

        return plain(self)

    @checked
    def svg(self, path: str | os.PathLike[str] | None = None) -> str:
        """The board as an SVG picture, which is also written to `path` if one is given."""
        from everyfit.kinds.table import painter_for
        from everyfit.views.saving import check_ending, save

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
        from everyfit.looks.terminal import in_colour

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
