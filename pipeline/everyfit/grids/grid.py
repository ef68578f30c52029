"""What every grid can do, and a drawing on one.

A point is a cell's place in the drawing. On every grid, adding the same to all points of a piece slides it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import ClassVar, TypeAlias

import numpy as np

from everyfit.grids.geometry import Form, Motion, Point, Points, Spot, Transform, cube_motions, plane_turn, to_points

Boards: TypeAlias = Mapping[str, Callable[[int], "Drawing"]]
STILL = np.eye(3)


@dataclass(frozen=True)
class Grid(ABC):
    name: ClassVar[str]  # of its cells
    turns: ClassVar[int] = 0  # that make a whole one; 0 in space, where the motions are a cube's
    axes: ClassVar[Sequence[Sequence[float]]]  # how far in space a layer, a row and a column lead
    origin: ClassVar[Sequence[float]] = (0, 0, 0)  # the point that motions turn about
    steps: ClassVar[Sequence[Point]]  # to the neighbours; their opposites are too
    period: ClassVar[int] = 1  # a piece slides only by rows and columns that add up to a multiple of this
    columns: ClassVar[int] = 1  # from a cell to the next in its row
    round: ClassVar[bool] = False  # whether a picture shows a cell as a circle
    boards: ClassVar[Boards] = {}  # by name, from the length of a side

    @abstractmethod
    def read(self, text: str, what: str) -> "Drawing":
        """Stored runs hold drawings, so their meaning is fixed. The result may be on a variant of this grid."""

    @abstractmethod
    def parallelogram(self, rows: int, cols: int) -> "Drawing": ...

    @abstractmethod
    def corners(self, point: Point) -> list[Spot]:
        """A cell's outline, clockwise, as its layer is seen from above. Neighbours have exactly equal corners."""

    def symbol(self, point: Point) -> str:
        """What a plain cell is drawn with."""
        return "#"

    def sides(self, point: Point) -> str:
        """What is printed to the left and right of a cell, if its place does not show its shape."""
        return ""

    def adjacent(self, point: Point) -> list[Point]:
        layer, row, col = point
        return [
            (layer + by * up, row + by * down, col + by * right) for by in (-1, 1) for up, down, right in self.steps
        ]

    def gapless(self, points: Points) -> Points:
        """The points on axes along which each step leads to a cell."""
        return points

    def scans(self, points: Points) -> Iterable[Points]:
        """For each way to go through a board, its points as they would be read in that order."""
        return (self.gapless(motion(points)) for motion in self.motions)

    @property
    def solid(self) -> bool:
        return not self.turns

    @cached_property
    def motions(self) -> list[Motion]:
        """The first changes nothing. Placements are numbered in this order."""
        if self.solid:
            return [self.motion_from(self, way) for way in cube_motions()]
        ways = product((False, True), range(self.turns))
        return [self.motion_from(self, plane_turn(turns / self.turns, flip), turns) for flip, turns in ways]

    def motion_from(self, source: "Grid", way: Transform = STILL, turns: int | None = None) -> Motion:
        """It takes points of this grid or a variant into space, moves them there, and brings them here."""
        transform = source.axes @ way @ np.linalg.inv(self.axes)
        return Motion(transform, self.origin - source.origin @ transform, bool(np.linalg.det(way) < 0), turns)

    def form(self, marked: Iterable[tuple[Point, tuple[str, ...]]]) -> Form:
        items = sorted(marked)
        near, top, left = map(min, zip(*(point for point, _ in items), strict=True))
        left -= (top + left) % self.period
        return tuple(((layer - near, row - top, col - left), mark) for (layer, row, col), mark in items)

    def moved(self, form: Form, motion: Motion) -> Form:
        points, marks = zip(*form, strict=True)
        return self.form(zip(to_points(motion(points)), marks, strict=True))

    def islands(self, points: Iterable[Point]) -> list[list[Point]]:
        """The groups of points that touch side to side."""
        remaining, found = set(points), []
        while remaining:
            island = [min(remaining)]
            remaining.remove(island[0])
            for point in island:
                touching = remaining.intersection(self.adjacent(point))
                remaining -= touching
                island.extend(touching)
            found.append(sorted(island))
        return found


@dataclass(frozen=True)
class Drawing:
    grid: Grid
    box: Point  # layers, rows, cols
    words: dict[Point, str]  # in reading order; "#" for a plain cell

    @cached_property
    def cells(self) -> list[int]:
        return [self.cell(point) for point in self.words]

    def cell(self, point: Point) -> int:
        return (point[0] * self.box[1] + point[1]) * self.box[2] + point[2]

    def point(self, cell: int) -> Point:
        _, rows, cols = self.box
        return cell // (rows * cols), cell // cols % rows, cell % cols

    @property
    def volume(self) -> int:
        return math.prod(self.box)
