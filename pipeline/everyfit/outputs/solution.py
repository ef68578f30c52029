"""`everyfit.Solution`: one solution, which can print and draw itself."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, SupportsIndex, overload

from everyfit.errors import plural
from everyfit.kinds.registry import board_renderer_for, renderer_for
from everyfit.model.solution import SolutionData
from everyfit.outputs.saving import check_ending, save
from everyfit.validation.arguments import checked
from everyfit.validation.documents import choose

log = logging.getLogger("everyfit")


@dataclass(frozen=True, repr=False)
class Solution(SolutionData):
    """A set of placements that solves one target. A hint's board is a `Solution` with pieces still missing.

    A solution prints as a grid, and shows as a picture in a notebook. Solutions can be compared and put in sets.

    Attributes
    ----------
    labels : dict
        The target's label in each group.
    target_id, solution_index : int
        The target's number, and the solution's number within the target, as in a run's tables.
    proved : bool
        False only if `solve` was stopped before it had shown that no solution scores more.
    pieces : dict
        For each piece's name, the `placement_id`, `piece`, `rotation`, `flipped`, `cells` and `marks` of its
        placement. In an exact cover problem, each chosen option is named by its number and has its items as `marks`.

    Examples
    --------
    >>> solution = everyfit.solve("calendar", "2026-04-08")
    >>> solution.labels["month"]
    'Apr'
    >>> sum(len(placement.cells) for placement in solution.pieces.values())
    47
    """

    _coloured: bool = field(default=False, compare=False)  # how it prints
    _score: int | None = field(default=None, compare=False)  # if it is not the puzzle's
    proved: bool = field(default=True, compare=False)

    @classmethod
    def _of(cls, plain: SolutionData, coloured: bool = False) -> "Solution":
        return cls(plain._puzzle, plain.labels, plain.target_id, plain.solution_index, plain.pieces, coloured)

    def __hash__(self) -> int:
        return hash((*self.labels.values(), *(placed.placement_id for placed in self.pieces.values())))

    @property
    def score(self) -> int:
        """The sum of the pieces' scores, or minus the sum of the options' costs. After `near`, the pieces kept.

        Examples
        --------
        >>> everyfit.solve("calendar", "2026-04-08").score
        47
        """
        if self._score is not None:
            return self._score
        return sum(self._puzzle.score_of(placed.piece) for placed in self.pieces.values())

    @property
    def options(self) -> list[int]:
        """The `placement_id` of each piece, rising. In an exact cover problem these are the numbers of the options.

        Examples
        --------
        >>> everyfit.solve({"kind": "cover", "items": ["a", "b", "c"], "options": ["a b", "b c", "c"]}).options
        [0, 2]
        """
        return sorted(placed.placement_id for placed in self.pieces.values())

    @property
    def names(self) -> list[Any]:
        """The names of the pieces, or of a cover's chosen options: their keys, row labels or else numbers.

        Examples
        --------
        >>> everyfit.solve(everyfit.cover_puzzle({"A": [1, 2], "B": [2, 3], "C": [3]})).names
        ['A', 'C']
        """
        return self._puzzle.names_of(self.pieces)

    def grid(self) -> str:
        """Return the solution as plain text: a heading, and a grid with a symbol for each piece.

        Examples
        --------
        >>> puzzle = {"kind": "packing", "board": "###/##.", "pieces": {"O": "##/##", "M": "#"}}
        >>> print(everyfit.solve(puzzle).grid())
        Solution for: puzzle:
        0 0 1
        0 0 X
        """
        return renderer_for(self._puzzle).plain(self)

    @checked
    def svg(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the board as an SVG picture.

        Parameters
        ----------
        path : path, optional
            An `.svg` file to write the picture to.

        Raises
        ------
        InputError
            If the puzzle has no board.

        Examples
        --------
        >>> "<svg" in everyfit.solve("calendar", "2026-04-08").svg("solution.svg")
        True
        """
        picture = board_renderer_for(self._puzzle).picture(self)
        if path is not None:
            check_ending(Path(path), ".svg")
            save(picture, Path(path).expanduser())
        return picture

    def _repr_svg_(self) -> str | None:
        return self.svg() if self._puzzle.has_board else None

    def __str__(self) -> str:
        return renderer_for(self._puzzle).in_colour(self) if self._coloured else self.grid()

    __repr__ = __str__


class SolutionList(list[Solution]):
    """A list of solutions, which a notebook shows as pictures."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Solution: ...
    @overload
    def __getitem__(self, index: slice) -> "SolutionList": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Solution | SolutionList":
        if isinstance(index, slice):
            return SolutionList(super().__getitem__(index))
        return super().__getitem__(index)

    def _repr_html_(self) -> str | None:
        from everyfit.outputs.notebook import caption, card  # late, as a count draws nothing

        if not all(isinstance(each, Solution) for each in self):  # the user has put other things in
            return None
        return card(plural(len(self), "solution"), boards=((caption(each), each) for each in self))


def mention_empty(solutions: Iterable[SolutionData]) -> None:
    """Log a note if a solution is the empty board, which would pass for a failure. An empty cover prints its own."""
    if any(not solution.pieces and solution._puzzle.has_board for solution in solutions):
        log.info("The empty board is a solution, since no piece must be used and no cell must be covered.")


def presenter(format: str, svg: str | os.PathLike[str] | None) -> Callable[[SolutionData], Solution]:
    """Make the function that applies `format` and `svg` to a solution. A wrong format is refused before any search."""
    coloured = choose(format, ("color", "plain"), "format") == "color"

    def present(plain: SolutionData) -> Solution:
        solution = Solution._of(plain, coloured)
        if svg is not None:
            solution.svg(svg)
        return solution

    return present
