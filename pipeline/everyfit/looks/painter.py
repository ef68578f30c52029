"""What the pictures of all kinds of puzzle share: the tray, the pieces and the frame."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from everyfit.looks.colours import piece_colours
from everyfit.looks.layout import lay_out
from everyfit.looks.outline import outline
from everyfit.looks.text import FAINT, INK, escape, fitted
from everyfit.model.puzzle import Labels, Puzzle
from everyfit.model.solution import Placed
from everyfit.views.solution import Solution

Kind = TypeVar("Kind", bound=Puzzle)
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
        self.puzzle, self.layout = puzzle, lay_out(puzzle.board)
        self._pieces: dict[tuple[str, Placed, str], str] = {}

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

    def fragments(self, solution: Solution) -> list[str]:
        """What goes between `frame` and the closing tag."""
        colours = piece_colours(solution)
        covered = {cell for placed in solution.pieces.values() for cell in placed.cells}
        fragments = self.beneath(solution.labels, covered)
        for name, placed in solution.pieces.items():
            if (key := (name, placed, colours[name])) not in self._pieces:
                self._pieces[key] = f'<g class="piece"><title>{escape(name)}</title>{self.piece(*key)}</g>'
            fragments.append(self._pieces[key])
        return fragments

    def picture(self, solution: Solution) -> str:
        tag, _, tray = self.frame.partition(">")
        title = f"<title>{escape(self.puzzle.title(solution.labels))}</title>"
        return "\n".join([f"{tag}>", title, tray, *self.fragments(solution), "</svg>\n"])
