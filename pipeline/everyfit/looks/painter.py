"""What the looks of all kinds of puzzle share: the grid of text, and a picture's tray, pieces and frame."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from everyfit.looks.colours import piece_colours
from everyfit.looks.layout import PictureLayout, lay_out
from everyfit.looks.outline import outline
from everyfit.looks.plain import grid
from everyfit.looks.terminal import Styled, coloured_grid, printed
from everyfit.looks.text import FAINT, INK, escape, fitted
from everyfit.model.board import BoardPuzzle
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Arrangement, Placed

Kind = TypeVar("Kind", bound=BoardPuzzle)
MARGIN, CAPTION = 10, 24
TRAY, RIM = "#f3eee3", "#b9ae98"


def opening(left: int, top: int, width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle" '
        f'fill="{INK}">'
    )


class Painter(ABC, Generic[Kind]):
    """Draws in fragments, so that a page with thousands of boards can hold each placement once."""

    size: ClassVar[int]  # of a cell

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle
        self._pieces: dict[tuple[str, Placed, str], str] = {}

    def board_text(self, solution: Arrangement) -> str:
        return grid(solution)

    def board_in_colour(self, solution: Arrangement) -> Iterable[Styled]:
        return coloured_grid(solution)

    def plain(self, solution: Arrangement) -> str:
        return f"Solution for: {self.puzzle.heading(solution.labels)}:\n{self.board_text(solution)}"

    def in_colour(self, solution: Arrangement) -> str:
        return printed([(self.puzzle.title(solution.labels), "bold"), ("\n", ""), *self.board_in_colour(solution)])

    @cached_property
    def layout(self) -> PictureLayout:
        return lay_out(self.puzzle.board)

    @cached_property
    def words(self) -> dict[int, str]:
        """The word on each cell that has one."""
        return {}

    @abstractmethod
    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        """What the board shows under and between the pieces."""

    @abstractmethod
    def piece(self, name: str, placed: Placed, colour: str) -> str: ...

    def key(self, top: int) -> tuple[str, int]:
        """A legend to go below the board, and its height."""
        return "", 0

    def corner(self, cell: int) -> tuple[int, int]:
        x, y = self.layout.squares[cell]
        return x * self.size, y * self.size

    def square(self, cell: int, inset: int, attributes: str) -> str:
        (x, y), side = self.corner(cell), self.size - 2 * inset
        return f'<rect x="{x + inset}" y="{y + inset}" width="{side}" height="{side}" {attributes}/>'

    def shape(self, placed: Placed, inset: int, radius: int) -> str:
        return outline([self.layout.squares[cell] for cell in placed.cells], self.size, inset, radius)

    @cached_property
    def frame(self) -> str:
        """The opening tag and the empty tray."""
        layout, size, (layers, _, cols) = self.layout, self.size, self.puzzle.board.box
        key, below = self.key(layout.height * size + MARGIN)
        top = MARGIN + (CAPTION if layers > 1 else 0)
        width, height = layout.width * size + 2 * MARGIN, top + layout.height * size + MARGIN + below
        captions = "".join(
            fitted(f"layer {layer}", (x + cols / 2) * size, y * size - 18, (size, 20), 13, f' fill="{FAINT}"')
            for layer, (x, y) in enumerate(layout.corners if layers > 1 else [])
        )
        # Words outside the tray need paper of their own, or a dark page would swallow them.
        paper = f'<rect x="{-MARGIN}" y="{-top}" width="{width}" height="{height}" rx="8" fill="#fff"/>'
        return (
            f"{opening(-MARGIN, -top, width, height)}{paper if key or captions else ''}"
            f'<path d="{outline(layout.squares.values(), size, -5, 9)}" fill="{TRAY}" stroke="{RIM}" '
            f'stroke-width="2"/>{captions}{key}'
        )

    def fragments(self, solution: Arrangement) -> list[str]:
        """What goes between `frame` and the closing tag."""
        colours = piece_colours(solution)
        covered = {cell for placed in solution.pieces.values() for cell in placed.cells}
        fragments = self.beneath(solution.labels, covered)
        for name, placed in solution.pieces.items():
            if (key := (name, placed, colours[name])) not in self._pieces:
                self._pieces[key] = f'<g class="piece"><title>{escape(name)}</title>{self.piece(*key)}</g>'
            fragments.append(self._pieces[key])
        return fragments

    def picture(self, solution: Arrangement) -> str:
        tag, _, tray = self.frame.partition(">")
        title = f"<title>{escape(self.puzzle.title(solution.labels))}</title>"
        return "\n".join([f"{tag}>", title, tray, *self.fragments(solution), "</svg>\n"])
