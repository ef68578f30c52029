"""What the looks of all kinds of puzzle share: the grid of text, and a picture's tray, pieces and frame."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Generic, TypeVar

from everyfit.looks.colours import piece_colours
from everyfit.looks.layout import PictureLayout
from everyfit.looks.outline import short
from everyfit.looks.plain import grid
from everyfit.looks.printer import Printer
from everyfit.looks.rows import Styled
from everyfit.looks.terminal import coloured_grid
from everyfit.looks.text import FAINT, INK, escape, fitted
from everyfit.model.board import BoardPuzzle
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Arrangement, Placed

Kind = TypeVar("Kind", bound=BoardPuzzle)
MARGIN, CAPTION = 10, 24
TRAY, RIM = "#f3eee3", "#b9ae98"
PALE = f' fill="{FAINT}"'


def opening(left: int, top: int, width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle" '
        f'fill="{INK}">'
    )


class Painter(Printer, Generic[Kind]):
    """Draws in fragments, so that a page with thousands of boards can hold each placement once."""

    puzzle: Kind
    size: ClassVar[int]  # of a cell

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle
        self._pieces: dict[tuple[str, Placed, str], str] = {}

    def board_text(self, solution: Arrangement) -> str:
        return grid(solution)

    def board_in_colour(self, solution: Arrangement) -> Iterable[Styled]:
        return coloured_grid(solution)

    @cached_property
    def layout(self) -> PictureLayout:
        return PictureLayout(self.puzzle.board, self.size)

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

    def cell(self, cell: int, inset: int, radius: int, attributes: str) -> str:
        return f'<path d="{self.layout.shape([cell], inset, radius)}" {attributes}/>'

    def _below(self) -> str:
        """Under a layer of balls the one that it rests on, so that its place can be seen."""
        layout, board, balls = self.layout, self.puzzle.board, ""
        for layer, (here, there) in enumerate(pairwise(layout.layers if board.grid.round else [])):
            cells = [cell for cell, point in zip(board.cells, board.words, strict=True) if point[0] == layer]
            shift = short((there[0] - here[0]) * self.size, (there[1] - here[1]) * self.size)
            balls += f'<path d="{layout.shape(cells, 1, 0)}" transform="translate({shift})" fill="{TRAY}"/>'
        return balls

    @cached_property
    def frame(self) -> str:
        """The opening tag and the empty tray."""
        layout, size, board = self.layout, self.size, self.puzzle.board
        key, below = self.key(layout.height + MARGIN)
        top = MARGIN + (CAPTION if board.box[0] > 1 else 0)
        width, height = layout.width + 2 * MARGIN, top + layout.height + MARGIN + below
        ends, room = {0: ", bottom", board.box[0] - 1: ", top"}, (layout.layer_width * size + MARGIN, 20)
        captions = "".join(
            fitted(f"layer {at}{ends.get(at, '')}", (x + layout.layer_width / 2) * size, y * size - 18, room, 13, PALE)
            for at, (x, y) in enumerate(layout.layers if board.box[0] > 1 else [])
        )
        tray = layout.outline([c for c in board.cells if not board.grid.round or c < board.cell((1, 0, 0))], -5, 9)
        # Words outside the tray need paper of their own, or a dark page would swallow them.
        paper = f'<rect x="{-MARGIN}" y="{-top}" width="{width}" height="{height}" rx="8" fill="#fff"/>'
        return (
            f"{opening(-MARGIN, -top, width, height)}{paper if key or captions else ''}"
            f'<path d="{tray}" fill="{TRAY}" stroke="{RIM}" '
            f'stroke-width="2"/>{self._below()}{captions}{key}'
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
