"""Pictures of edge-matching puzzles."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import cycle

from everyfit.errors import listed
from everyfit.kinds.edges.puzzle import Edges
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed, SolutionData
from everyfit.rendering.board_renderer import DASHED, BoardRenderer
from everyfit.rendering.colours import PALETTE
from everyfit.rendering.svg_text import INK, fitted
from everyfit.rendering.text_rows import Styled, cell_len, pad

REACH, LABEL_AT = 46, 34  # from a tile's centre to its edge, and to its labels
BLANK = "#d0d0d0"  # a tile whose labels are not told
# North, east, south and west: the way to the edge, and the quarter of the tile that it owns.
SIDES = (
    ((0, -1), f"M0 0L{-REACH} {-REACH}H{REACH}Z"),
    ((1, 0), f"M0 0L{REACH} {-REACH}V{REACH}Z"),
    ((0, 1), f"M0 0L{REACH} {REACH}H{-REACH}Z"),
    ((-1, 0), f"M0 0L{-REACH} {REACH}V{-REACH}Z"),
)


def edge_colours(puzzle: Edges) -> dict[str, str]:
    """Labels that may meet share a colour, so a solved board shows whole diamonds."""
    partners: dict[str, list[str]] = {label: [] for piece in puzzle.pieces for label in piece.form[0][1]}
    for label, other in puzzle.pairs:
        partners[label].append(other)
    colours: dict[str, str] = {}
    palette = cycle(PALETTE)
    for first in sorted(partners):
        if first not in colours:
            colour = next(palette)
            family = [first]
            for label in family:
                if label not in colours:
                    colours[label] = colour
                    family += partners[label]
    return colours


def tile_board(rows: int, cols: int, tiles: Mapping[int, tuple[str, Sequence[str]]]) -> str:
    """Draw a board as text. `tiles` has the name and the four labels of the tile on each cell that has one."""
    label_width = max((cell_len(side) for _, sides in tiles.values() for side in sides), default=1)
    name_width = max((cell_len(name) for name, _ in tiles.values()), default=1)
    width = 2 * label_width + name_width + 4
    divider = "+" + ("-" * width + "+") * cols
    lines = [divider]
    for row in range(rows):
        shown = [tiles.get(row * cols + col, ("", ("",) * 4)) for col in range(cols)]
        top = [north for _, (north, _, _, _) in shown]
        middle = [
            f"{pad(west, label_width)} {pad(name, name_width, True)} {' ' * (label_width - cell_len(east))}{east}"
            for name, (_, east, _, west) in shown
        ]
        bottom = [south for _, (_, _, south, _) in shown]
        for line in top, middle, bottom:
            lines.append("|" + "".join(pad(text, width, centred=True) + "|" for text in line))
        lines.append(divider)
    return "\n".join(lines)


def _labels(marks: Sequence[str], letters: float = 15) -> str:
    """Draw a tile's labels round the origin. A label that is too wide to stand upright at a side is turned."""
    return "".join(
        fitted(label, 0, -LABEL_AT, (58, 24), letters, f' transform="rotate({90 * right})"')
        if right and len(label) > 2
        else fitted(label, right * LABEL_AT, down * LABEL_AT, (28 if right else 58, 24), letters)
        for label, ((right, down), _) in zip(marks, SIDES, strict=True)
    )


class EdgesRenderer(BoardRenderer[Edges]):
    size = 96
    scales = False

    @cached_property
    def _colours(self) -> dict[str, str]:
        return edge_colours(self.puzzle)

    def board_text(self, solution: SolutionData) -> str:
        tiles = {placed.cells[0]: (name, placed.marks) for name, placed in solution.pieces.items()}
        return tile_board(*self.puzzle.board.box[1:], tiles)

    def board_in_colour(self, solution: SolutionData) -> Iterable[Styled]:
        return [(self.board_text(solution), "")]

    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        dashed = f'class="empty" {DASHED}'
        return [self.cell(cell, 4, 6, dashed) for cell in self.layout.centres if cell not in covered]

    def piece(self, name: str, placed: Placed, colour: str) -> str:
        x, y = self.layout.centres[placed.cells[0]]
        quarters = "".join(
            f'<path d="{quarter}" fill="{self._colours.get(label, BLANK)}"/>'
            for label, (_, quarter) in zip(placed.marks, SIDES, strict=True)
        )
        words = _labels(placed.marks, self.letters(15))
        letters = self.letters(13)
        radius = min(18, round(letters)) if len(name) < 3 else 22
        return (
            f'<g transform="translate({x:g} {y:g})"><g stroke="#fff">{quarters}</g>'
            f'<path d="M{-REACH} {-REACH}H{REACH}V{REACH}H{-REACH}Z" fill="none" stroke="{INK}" '
            f'stroke-width="1.5" stroke-linejoin="round"/><circle r="{radius}" fill="#fff"/>{words}'
            + fitted(name, 0, 0, (1.8 * radius, 1.4 * radius), letters, ' font-weight="bold"')
            + "</g>"
        )

    def rules(self) -> dict[str, str]:
        rules = super().rules() | {"Goal": "Put one tile on each square of the board.", "Match": self._match_rule()}
        if self.puzzle.border is not None:
            rules["Border"] = f"Every edge that touches no other tile must show {self.puzzle.border}."
        return rules

    def _match_rule(self) -> str:
        labels = sorted(self._colours)
        pairs = self.puzzle.pairs
        if pairs == {(label, label) for label in labels}:
            return "Where two tiles touch, their edges must have the same label."
        if not pairs:
            return "No label meets another, so no two tiles can touch."
        meetings = [f"{label} meets {other}" for label, other in sorted(pairs) if label <= other]
        return f"Where two tiles touch, their labels must make one of these pairs: {listed(meetings)}."

    def engraving(self, name: str, marks: Sequence[str]) -> str:
        x, y = self.layout.centres[0]
        return f'<g transform="translate({x:g} {y:g})">{_labels(marks)}{fitted(name, 0, 0, (36, 24), 9)}</g>'


RENDERER = EdgesRenderer
