"""Points, and the turns and reflections that move them."""

from collections.abc import Iterable
from itertools import permutations, product
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[int, int, int]  # layer, row, col
# A piece in one orientation: its points, sorted and pushed into the corner, each with what it shows.
Form: TypeAlias = tuple[tuple[Point, tuple[str, ...]], ...]


class Motion(NamedTuple):
    """Axis i of the result is axis `axes[i]` of the original, times `signs[i]`."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    def __call__(self, point: Point) -> Point:
        axes, signs = self
        return point[axes[0]] * signs[0], point[axes[1]] * signs[1], point[axes[2]] * signs[2]

    @property
    def mirrors(self) -> bool:
        swaps = self.axes not in ((0, 1, 2), (1, 2, 0), (2, 0, 1))
        return swaps != (self.signs.count(-1) % 2 == 1)


# Quarter turns clockwise, then the same after a left-to-right mirror.
TURNS = [
    Motion((0, 1, 2), (1, 1, 1)),
    Motion((0, 2, 1), (1, 1, -1)),
    Motion((0, 1, 2), (1, -1, -1)),
    Motion((0, 2, 1), (1, -1, 1)),
]
FLAT_MOTIONS = TURNS + [
    Motion(axes, tuple(-sign if axis == 2 else sign for axis, sign in zip(axes, signs, strict=True)))
    for axes, signs in TURNS
]
SOLID_MOTIONS = [Motion(axes, signs) for axes in permutations(range(3)) for signs in product((1, -1), repeat=3)]


def to_form(marked: Iterable[tuple[Point, tuple[str, ...]]]) -> Form:
    items = sorted(marked)
    near, top, left = map(min, zip(*(point for point, _ in items), strict=True))
    return tuple(((layer - near, row - top, col - left), mark) for (layer, row, col), mark in items)


def adjacent(point: Point) -> list[Point]:
    layer, row, col = point
    return [
        moved for by in (-1, 1) for moved in ((layer + by, row, col), (layer, row + by, col), (layer, row, col + by))
    ]


def islands(points: Iterable[Point]) -> list[list[Point]]:
    """The groups of points that touch side to side."""
    remaining, found = set(points), []
    while remaining:
        island = [min(remaining)]
        remaining.remove(island[0])
        for point in island:
            touching = remaining.intersection(adjacent(point))
            remaining -= touching
            island.extend(touching)
        found.append(sorted(island))
    return found
