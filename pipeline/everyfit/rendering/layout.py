"""Works out where the cells of a board lie in a picture."""

import math
from collections.abc import Collection, Iterable
from itertools import pairwise

from everyfit.grids.geometry import Spot
from everyfit.grids.grid import Drawing
from everyfit.rendering.outline import outline, short

WIDEST = 24  # the widest row of layers, in cells; further layers go underneath


class PictureLayout:
    """The positions of a board's cells. Layers stand side by side, one cell apart, each seen from above.

    `corners`, `layer_width` and `layers` (the top left of each layer) are measured in cells. `centres`, `width` and
    `height` are in pixels, and a cell is `size` pixels wide.
    """

    def __init__(self, board: Drawing, size: int, widest: float = WIDEST) -> None:
        self.board = board
        self.size = size
        corners = list(map(board.grid.corners, board.words))
        xs, ys = zip(*(corner for cell in corners for corner in cell), strict=True)
        left = min(xs)
        top = min(ys)
        layers = board.box[0]
        self.layer_width = max(xs) - left
        height = max(ys) - top
        across = max(1, int((widest + 1) // (self.layer_width + 1)))
        across = math.ceil(layers / math.ceil(layers / across))  # even out the rows of layers
        self.layers = [(at % across * (self.layer_width + 1), at // across * (height + 1)) for at in range(layers)]
        self.width = math.ceil(size * (self.layers[across - 1][0] + self.layer_width))
        self.height = math.ceil(size * (self.layers[-1][1] + height))
        self.corners = {
            cell: [(x - left + self.layers[layer][0], y - top + self.layers[layer][1]) for x, y in spots]
            for cell, (layer, _, _), spots in zip(board.cells, board.words, corners, strict=True)
        }
        self.centres = {cell: middle((x * size, y * size) for x, y in spots) for cell, spots in self.corners.items()}

    @property
    def inner_width(self) -> float:
        """The width of the largest circle that fits in a cell, in pixels."""
        corners = next(iter(self.corners.values()))
        return 2 * self.size * math.dist(_mean(corners), _mean(corners[:2]))

    def seams(self, cells: Iterable[int]) -> str:
        """Return the path data of the sides that these cells share. Balls share none."""
        if self.board.grid.round:
            return ""
        spots = ([(x * self.size, y * self.size) for x, y in self.corners[cell]] for cell in cells)
        sides = {side for corners in spots for side in pairwise([*corners, corners[0]])}
        return "".join(
            f"M{short(*one)}L{short(*other)}" for one, other in sorted(sides) if one < other and (other, one) in sides
        )

    def outline(self, cells: Iterable[int], inset: float, radius: float) -> str:
        return outline((self.corners[cell] for cell in cells), self.size, inset, radius)

    def shape(self, cells: Collection[int], inset: float, radius: float) -> str:
        """Return the path data of a piece or a cell. Balls are drawn as separate circles."""
        if not self.board.grid.round:
            return self.outline(cells, inset, radius)
        ball_radius = self.size / 2 - inset
        arc = f"a{short(ball_radius, ball_radius)} 0 1 0"
        circle = f"{arc} {short(2 * ball_radius)} 0{arc} {short(-2 * ball_radius)} 0Z"
        centres = (self.centres[cell] for cell in cells)
        return "".join(f"M{short(x - ball_radius, y)}{circle}" for x, y in centres)

    def rough(self, cell: int) -> str:
        """Return a cell's path data in few characters, for pages that hold very many cells."""
        if self.board.grid.round:
            x, y = self.centres[cell]
            ball_radius = self.size // 2
            return f"M{short(x, y - ball_radius)}a{ball_radius} {ball_radius} 0 1 0 .1 0z"
        spots = [(round(x * self.size), round(y * self.size)) for x, y in self.corners[cell]]
        path = f"M{short(*spots[0])}"
        for start, end in pairwise(spots):
            x, y = end[0] - start[0], end[1] - start[1]
            if x and y:
                path += f"l{x} {y}"
            else:
                path += f"h{x}" if x else f"v{y}"
        return path + "z"

    def parts(self, cells: Iterable[int], axes: int = 1) -> list[list[int]]:
        """Split the cells into groups that touch within one layer, or with `axes=2` within one row."""
        board = self.board
        points = list(map(self.board.point, cells))
        slices = ([point for point in points if point[:axes] == key] for key in sorted({p[:axes] for p in points}))
        return [list(map(board.cell, island)) for each in slices for island in board.grid.islands(each)]


def _mean(spots: Iterable[Spot]) -> Spot:
    xs, ys = zip(*spots, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def middle(spots: Iterable[Spot]) -> Spot:
    x, y = _mean(spots)
    return round(x, 1), round(y, 1)
