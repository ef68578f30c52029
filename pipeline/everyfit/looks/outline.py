"""The outline of a set of cells, each given by its corners."""

import math
from collections.abc import Iterable, Iterator, Sequence

from everyfit.grids.geometry import Spot


def _loops(cells: Iterable[Sequence[Spot]]) -> Iterator[list[Spot]]:
    """The corners along each boundary. The inside is always to the right."""
    following = {(cell[at - 2], cell[at - 1]): (cell[at - 1], cell[at]) for cell in cells for at in range(len(cell))}
    unseen = {side for side in following if side[::-1] not in following}
    for side in sorted(unseen):
        loop = []
        while side in unseen:
            unseen.remove(side)
            loop.append(side[1])
            # Turning as far right as can be keeps apart two cells that share only a corner.
            side = following[side]
            while side[::-1] in following:
                side = following[side[::-1]]
        if loop:
            yield loop


def _heading(start: Spot, end: Spot) -> Spot:
    length = math.dist(start, end)
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def short(*numbers: float) -> str:
    return " ".join(f"{round(number, 1) + 0:g}" for number in numbers)


def outline(cells: Iterable[Sequence[Spot]], size: int, inset: float, radius: float) -> str:
    """Path data for the cells as one shape, holes included, drawn `inset` within their edge."""
    path = []
    for loop in _loops(cells):
        begun = False
        for at, (x, y) in enumerate(loop):
            (in_x, in_y), (out_x, out_y) = _heading(loop[at - 1], (x, y)), _heading((x, y), loop[(at + 1) % len(loop)])
            if (straight := in_x * out_x + in_y * out_y) > 0.99:
                continue
            x = x * size - inset * (in_y + out_y) / (1 + straight) - radius * in_x
            y = y * size + inset * (in_x + out_x) / (1 + straight) - radius * in_y
            line = f"L{short(x, y)}" if in_x and in_y else f"H{short(x)}" if in_x else f"V{short(y)}"
            path.append(line if begun else f"M{short(x, y)}")
            if radius:
                path.append(f"q{short(radius * in_x, radius * in_y, radius * (in_x + out_x), radius * (in_y + out_y))}")
            begun = True
        path.append("Z")
    return "".join(path)
