"""Points, and the turns and reflections that move them."""

import math
from dataclasses import dataclass
from itertools import permutations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point: TypeAlias = tuple[int, int, int]  # layer, row, col
Points: TypeAlias = NDArray[np.int64]  # [point, axis]
# A piece in one orientation: its points, sorted and pushed into the corner, each with what it shows.
Form: TypeAlias = tuple[tuple[Point, tuple[str, ...]], ...]
Spot: TypeAlias = tuple[float, float]  # x and y in a picture, where a circle of width 1 just fits in a cell
Transform: TypeAlias = NDArray[np.float64]  # a point times this is its image

ROOT3 = math.sqrt(3)


@dataclass(frozen=True, eq=False)
class Motion:
    """It keeps the shape of a set of points, but may leave it anywhere."""

    transform: Transform
    shift: NDArray[np.float64]
    mirrors: bool = False
    turns: int | None = None  # clockwise, after a left-to-right mirror if any; None in space

    def __call__(self, points: ArrayLike) -> Points:
        # To the nearest point. All images may lie halfway, and must then go the same way.
        moved: Points = np.floor(np.asarray(points) @ self.transform + self.shift + 0.51).astype(np.int64)
        return moved


def plane_turn(share: float, mirrors: bool) -> Transform:
    """A share of a whole turn, clockwise as the rows run down."""
    cos, sin = math.cos(math.tau * share), math.sin(math.tau * share)
    transform: Transform = np.diag([1, 1, -1 if mirrors else 1]) @ np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    return transform


def cube_motions() -> list[Transform]:
    return [np.eye(3)[:, axes] * signs for axes in permutations(range(3)) for signs in product((1, -1), repeat=3)]


def to_points(points: Points) -> list[Point]:
    return [(layer, row, col) for layer, row, col in points.tolist()]
