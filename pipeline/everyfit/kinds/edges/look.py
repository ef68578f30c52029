"""Pictures of edge-matching puzzles."""

from functools import cached_property

from everyfit.kinds.edges.puzzle import Edges
from everyfit.looks.colours import edge_colours
from everyfit.looks.painter import RIM, Painter
from everyfit.looks.text import INK, fitted
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed

REACH, LABEL_AT = 46, 34  # from a tile's centre to its edge, and to its labels
# North, east, south and west: the way to the edge, and the quarter of the tile that it owns.
SIDES = (
    ((0, -1), f"M0 0L{-REACH} {-REACH}H{REACH}Z"),
    ((1, 0), f"M0 0L{REACH} {-REACH}V{REACH}Z"),
    ((0, 1), f"M0 0L{REACH} {REACH}H{-REACH}Z"),
    ((-1, 0), f"M0 0L{-REACH} {REACH}V{-REACH}Z"),
)


class EdgesPainter(Painter[Edges]):
    size = 96

    @cached_property
    def _colours(self) -> dict[str, str]:
        return edge_colours(self.puzzle)

    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        dashed = f'class="empty" rx="6" fill="none" stroke="{RIM}" stroke-dasharray="3 3"'
        return [self.square(cell, 4, dashed) for cell in self.layout.squares if cell not in covered]

    def piece(self, name: str, placed: Placed, colour: str) -> str:
        x, y = (corner + self.size // 2 for corner in self.corner(placed.cells[0]))
        quarters, words = "", ""
        for label, ((right, down), quarter) in zip(placed.marks, SIDES, strict=True):
            quarters += f'<path d="{quarter}" fill="{self._colours[label]}"/>'
            if right and len(label) > 2:  # too wide to stand upright
                words += fitted(label, 0, -LABEL_AT, (58, 20), 15, f' transform="rotate({90 * right})"')
            else:
                words += fitted(label, right * LABEL_AT, down * LABEL_AT, (58, 20), 15)
        radius = 13 if len(name) < 4 else 22
        return (
            f'<g transform="translate({x} {y})"><g stroke="#fff">{quarters}</g>'
            f'<path d="M{-REACH} {-REACH}H{REACH}V{REACH}H{-REACH}Z" fill="none" stroke="{INK}" '
            f'stroke-width="1.5" stroke-linejoin="round"/><circle r="{radius}" fill="#fff"/>{words}'
            + fitted(name, 0, 0, (1.7 * radius, radius + 2), 13, ' font-weight="bold"')
            + "</g>"
        )
