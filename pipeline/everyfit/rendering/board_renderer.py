"""The base class of the renderers of puzzles with a board. It draws the tray, the cells and the pieces as SVG."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise, product
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

from everyfit.grids.geometry import Form
from everyfit.grids.grid import Drawing
from everyfit.model.board import BoardPuzzle, Piece
from everyfit.model.job import Job
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed, SolutionData
from everyfit.rendering.colours import piece_colours
from everyfit.rendering.layout import WIDEST, PictureLayout
from everyfit.rendering.outline import short
from everyfit.rendering.piece_picture import named_shape
from everyfit.rendering.plain_grid import grid
from everyfit.rendering.renderer import Renderer
from everyfit.rendering.rules import board_rules
from everyfit.rendering.svg_text import FAINT, INK, LETTER_WIDTH, escape, fitted
from everyfit.rendering.terminal import coloured_grid
from everyfit.rendering.text_rows import Styled
from everyfit.validation.documents import Document

Kind = TypeVar("Kind", bound=BoardPuzzle)
MARGIN = 10  # pixels round the board
CAPTION = 24  # the height of a caption, in pixels
LEAST_LETTERS = 11  # the smallest font size on a narrow screen, in pixels
LEAST_SCALE = 0.6  # rather than shrink further on a narrow screen, a picture puts layers underneath each other
PRINT_LETTERS = 12  # the font size to try for on paper, in pixels
PRINT_WIDEST = 17  # the widest row of layers on paper, in cells
TINY_CELL = 9  # on paper, a name would hide a cell of fewer pixels
TRAY = "#f3eee3"
RIM = "#b9ae98"
PALE = f' fill="{FAINT}"'

PLAIN = f'fill="#fff" stroke="{RIM}"'
DASHED = f'fill="none" stroke="{RIM}" stroke-dasharray="3 3"'


class Sketch(NamedTuple):
    """A part of a picture, drawn with its top left corner at the origin."""

    width: int
    height: int
    markup: str


def opening(left: int, top: int, width: int, height: int) -> str:
    """Return the opening tag of an SVG picture with this view box."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle" '
        f'fill="{INK}">'
    )


def _surroundings(piece: Drawing) -> Drawing:
    """Add to a piece the cells that show how its layers and its separate parts lie to each other."""
    grid = piece.grid
    points = list(piece.words)
    if len(grid.islands(points)) > 1:
        parity = sum(points[0][1:])
        box = product(*map(range, piece.box))
        points = [(layer, row, col) for layer, row, col in box if (row + col - parity) % grid.columns == 0]
    elif not grid.round:
        points = [(layer, row, col) for layer in range(piece.box[0]) for _, row, col in points]
    return Drawing(grid, piece.box, dict.fromkeys(points, "#"))


class BoardRenderer(Renderer, Generic[Kind]):
    """Shows the solutions of a puzzle with a board, as text and as SVG.

    A picture is the `frame`, then what lies `beneath` the pieces, and then each `piece`. These fragments are drawn
    separately, so that a page with thousands of boards can hold each fragment only once.

    The class works as it is for plain pieces. A kind overrides only what looks different:

    - The text: `board_text` and `board_in_colour`.
    - The board: `words` for fixed labels on cells, `beneath`, `empty_board` and `board_words` for what depends on the
      target, and `key` for a legend.
    - The pieces: `piece` and `drawn_marks`, and `engraving` for a laser cutter.
    - The words: `rules`, which a kind adds to.
    - The booklet: `print_style`.
    - The page to play on: `play_data` and `grounds_needed`.

    Methods that draw return SVG markup. `cell` and `vacant` are there for the overrides to draw with.
    """

    puzzle: Kind
    size: ClassVar[int] = 48  # the width of a cell, in pixels
    scales: ClassVar[bool] = True  # whether a piece can be drawn with cells of another size
    shows_target: ClassVar[bool] = False  # whether a picture says all that the target's title would

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle
        self._screen: int | None = None
        self._print_scale: float | None = None

    def for_screen(self, width: int) -> Self:
        """Return a renderer whose pictures can still be read when they are shrunk to `width` pixels."""
        renderer = type(self)(self.puzzle)
        renderer._screen = width
        return renderer

    def for_print(self, scale: float) -> Self:
        """Return a renderer for pictures that are printed at this scale, and that a player must solve from."""
        renderer = type(self)(self.puzzle)
        renderer._print_scale = scale
        return renderer

    def letters(self, size: float) -> float:
        """Return the font size `size`, or a larger one if the screen or the paper would make it too small to read."""
        if self._print_scale:
            return max(size, PRINT_LETTERS / self._print_scale)
        if not self._screen:
            return size
        return max(size, LEAST_LETTERS * (self.layout.width + 2 * MARGIN) / self._screen)

    def board_text(self, solution: SolutionData) -> str:
        return grid(solution)

    def board_in_colour(self, solution: SolutionData) -> Iterable[Styled]:
        return coloured_grid(solution)

    @cached_property
    def layout(self) -> PictureLayout:
        return self._lay_out(self.puzzle.board, self.size)

    def _lay_out(self, drawing: Drawing, size: int) -> PictureLayout:
        if self._screen:
            return PictureLayout(drawing, size, self._screen / LEAST_SCALE / size)
        return PictureLayout(drawing, size, PRINT_WIDEST if self._print_scale else WIDEST)

    @cached_property
    def _word_room(self) -> tuple[float, float]:
        """The width and height for the word on a cell. Larger letters, as on paper, must keep within a triangle."""
        side = min(self.size - 6, self.layout.inner_width) if self._print_scale else self.size - 10
        return side, side

    @cached_property
    def words(self) -> dict[int, str]:
        """The word to show on each cell that has one, whatever the target."""
        return {}

    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        """Draw what the board shows under and between the pieces, for the target that has these labels."""
        left_open = self.puzzle.open_cells(labels)
        uncovered = (cell for cell in self.layout.centres if cell not in covered)
        return [self._open(cell, left_open[cell]) if cell in left_open else self.vacant(cell) for cell in uncovered]

    def _open(self, cell: int, label: str) -> str:
        """Draw a cell that the target leaves open, with its label."""
        room = self._word_room
        text = fitted(label, *self.layout.centres[cell], room, self.letters(17), ' fill="#fff" font-weight="bold"')
        return '<g class="open">' + self.cell(cell, 3, 8, f'fill="{INK}"') + f"{text}</g>"

    def piece(self, name: str, placed: Placed, colour: str) -> str:
        """Draw one piece where it is placed."""
        return named_shape(name, placed.cells, colour, self.layout, self.letters(15))

    def key(self, top: int) -> tuple[str, int]:
        """Draw a legend below the board, from `top` downwards. Return the markup and its height."""
        return "", 0

    def print_style(self) -> str:
        """Return CSS that keeps the pictures legible in a booklet, where they may be grey."""
        return ""

    def rules(self) -> dict[str, str]:
        return board_rules(self.puzzle)

    def play_data(self, job: Job) -> Document:
        """Return the kind's own keys of the data in the page to play on. See `data.d.ts` there."""
        return {}

    def grounds_needed(self, form: Form) -> list[str]:
        """List, for each cell of a form, the letters of the grounds that it may lie on."""
        return []

    def cell(self, cell: int, inset: int, radius: int, attributes: str) -> str:
        """Draw one cell, `inset` pixels within its edge, with its corners rounded by `radius`."""
        return f'<path d="{self.layout.shape([cell], inset, radius)}" {attributes}/>'

    def vacant(self, cell: int, attributes: str = DASHED) -> str:
        """Draw a cell that no piece covers, with its word."""
        word = self.words.get(cell)
        room = self._word_room
        text = fitted(word, *self.layout.centres[cell], room, self.letters(13), PALE) if word else ""
        if cell in self.puzzle.optional:
            attributes += ' class="optional"'
        return f'<g class="empty">{self.cell(cell, 3, 8, attributes)}{text}</g>'

    def empty_board(self, labels: Labels) -> list[str]:
        """Draw what follows `frame` when no piece is placed. `labels` is empty if no target is chosen."""
        optional = self.puzzle.optional
        return [self.vacant(cell, DASHED if cell in optional else PLAIN) for cell in self.layout.centres]

    def board_words(self, labels: Labels) -> dict[int, str]:
        """Return the word that a laser cutter engraves on each cell of the board."""
        return self.words

    def on(self, drawing: Drawing, size: int | None = None) -> Self:
        """Return a copy of this renderer that lays out `drawing` in place of the board, as a loose piece needs."""
        renderer = copy(self)
        renderer.layout = self._lay_out(drawing, size or self.size)
        return renderer

    def drawn_marks(self, piece: Piece) -> tuple[str, ...]:
        """Return the mark on each cell of a piece that lies as the puzzle file draws it."""
        return self.puzzle.marks_shown(piece.form)

    def loose(self, piece: Piece, colour: str, size: int | None = None) -> Sketch:
        """Draw a piece by itself, as the puzzle file draws it.

        A piece with layers gets a tray. Dashed cells show where its other layers lie, and the gaps between its parts.
        """
        drawn = piece.drawing or self.puzzle.board.grid.parallelogram(1, 1)
        renderer = self.on(_surroundings(drawn), size)
        placed = Placed(0, piece.name, 0, False, tuple(drawn.cells), self.drawn_marks(piece))
        layout = renderer.layout
        others = "".join(renderer.cell(cell, 3, 4, DASHED) for cell in layout.centres if cell not in placed.cells)
        shape = others + renderer._marked(piece.name, placed, colour)
        if drawn.box[0] == 1:
            return Sketch(layout.width, layout.height, shape)
        width, height = layout.width + 2 * MARGIN, layout.height + 2 * MARGIN + CAPTION
        beneath = renderer._captions() + renderer._below(PLAIN)
        return Sketch(
            width,
            height,
            f'<rect width="{width}" height="{height}" rx="8" fill="{TRAY}"/>'
            f'<g transform="translate({MARGIN} {MARGIN + CAPTION})">{beneath}{shape}</g>',
        )

    def engraving(self, name: str, marks: Sequence[str]) -> str:
        """Draw a piece's name and marks for a laser cutter. The renderer must be `on` that piece."""
        centres = list(self.layout.centres.values())
        size = self.size
        if not any(marks):
            return fitted(name, *centres[0], (0.75 * size, 0.6 * size), 0.3 * size)
        x, y = centres[0]
        markup = fitted(name, x, y - 0.33 * size, (0.55 * size, 0.18 * size), 0.16 * size)
        for centre, mark in zip(centres, marks, strict=True):
            if mark:
                markup += fitted(mark, *centre, (0.8 * size, 0.45 * size), 0.4 * size)
        return markup

    def _captions(self) -> str:
        """Draw a caption above each layer, if there are several. They are shorter if larger letters lack room."""
        layout = self.layout
        size = self.layout.size
        top = len(self.layout.layers) - 1
        room = layout.layer_width * size + MARGIN
        letters = self.letters(20)

        ends = {0: "bottom", top: "top"}
        layers = range(top + 1 if top else 0)
        captions = [f"layer {at}, {ends[at]}" if at in ends else f"layer {at}" for at in layers]
        shortenings = [[ends.get(at, f"layer {at}") for at in layers], [str(at) for at in layers]]
        for shorter in shortenings:
            if (self._screen or self._print_scale) and max(
                map(len, captions), default=0
            ) * LETTER_WIDTH * letters > room:
                captions = shorter
        return "".join(
            fitted(
                caption,
                (x + layout.layer_width / 2) * size,
                self._top_of(at) * size - 18,
                (room, CAPTION + 8),
                letters,
                PALE,
            )
            for at, (caption, (x, _)) in enumerate(zip(captions, layout.layers, strict=False))
        )

    def _top_of(self, layer: int) -> float:
        """Return where a layer's picture begins, in cells. The upper layers of a stack of balls begin lower down."""
        layout = self.layout
        top: float = layout.layers[layer][1]
        if not layout.board.grid.round:
            return top
        drawn = ((layout.board.point(cell)[0], corners) for cell, corners in layout.corners.items())
        ys = (y - layout.layers[at][1] for at, corners in drawn if layer - 1 <= at <= layer for _, y in corners)
        return top + min(ys, default=0)

    def _below(self, attributes: str) -> str:
        """Draw, under each layer of balls, the layer that it rests on, so that its place can be seen."""
        layout = self.layout
        board = layout.board
        if not board.grid.round:
            return ""
        balls = ""
        for layer, (here, there) in enumerate(pairwise(layout.layers)):
            cells = [cell for cell, point in zip(board.cells, board.words, strict=True) if point[0] == layer]
            shift = short((there[0] - here[0]) * self.size, (there[1] - here[1]) * self.size)
            balls += f'<path d="{layout.shape(cells, 1, 0)}" transform="translate({shift})" {attributes}/>'
        return balls

    @cached_property
    def frame(self) -> str:
        """The start of every picture: the opening tag, the empty tray, the captions and the legend."""
        layout = self.layout
        board = self.puzzle.board
        key, key_height = self.key(layout.height + MARGIN)
        top = MARGIN + (CAPTION if board.box[0] > 1 else 0)
        width, height = layout.width + 2 * MARGIN, top + layout.height + MARGIN + key_height
        captions = self._captions()
        below = self._below(f'fill="{TRAY}"')
        # Only the bottom layer of balls lies in the tray.
        in_tray = [cell for cell in board.cells if not board.grid.round or cell < board.cell((1, 0, 0))]
        tray = layout.outline(in_tray, -5, 9)
        # Words outside the tray need paper of their own, or a dark page would swallow them.
        paper = f'<rect x="{-MARGIN}" y="{-top}" width="{width}" height="{height}" rx="8" fill="#fff"/>'
        return (
            f"{opening(-MARGIN, -top, width, height)}{paper if key or captions else ''}"
            f'<path d="{tray}" fill="{TRAY}" stroke="{RIM}" '
            f'stroke-width="2"/>{below}{captions}{key}'
        )

    def fragments(self, solution: SolutionData) -> list[str]:
        """Draw all that goes between `frame` and the closing tag."""
        colours = piece_colours(solution)
        covered = {cell for placed in solution.pieces.values() for cell in placed.cells}
        fragments = self.beneath(solution.labels, covered)
        return fragments + [self.titled(name, placed, colours[name]) for name, placed in solution.pieces.items()]

    def titled(self, name: str, placed: Placed, colour: str) -> str:
        """Draw a piece, with its name as a tooltip."""
        return f'<g class="piece"><title>{escape(name)}</title>{self._marked(name, placed, colour)}</g>'

    def _marked(self, name: str, placed: Placed, colour: str) -> str:
        """Draw a piece. On paper its cells can be counted, and its copies all have the piece's own name."""
        if not self._print_scale:
            return self.piece(name, placed, colour)
        shown = placed.piece if self.size * self._print_scale >= TINY_CELL else ""
        seams = self.layout.seams(placed.cells)
        lines = f'<path d="{seams}" stroke="{INK}" stroke-opacity=".25"/>' if seams else ""
        return self.piece(shown, placed, colour) + lines

    def picture(self, solution: SolutionData) -> str:
        """Return a solution as a whole SVG file."""
        tag, _, tray = self.frame.partition(">")
        title = f"<title>{escape(self.puzzle.title(solution.labels))}</title>"
        return "\n".join([f"{tag}>", title, tray, *self.fragments(solution), "</svg>\n"])
