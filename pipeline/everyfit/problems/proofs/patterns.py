"""Colourings that a person would think of, the simplest first."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from everyfit.problems.problem import Problem
from everyfit_kernels.jit import Flags, Ints

LONGEST_PERIOD = 8
MOST_ISLANDS = 8


def patterns(problem: Problem) -> Iterator[Flags]:
    """Which cells are dark. Some come more than once."""
    yield np.ones(problem.cells, np.bool_)
    yield from _islands(problem)
    if (points := problem.layout.points) is None:
        return
    points = points[:, np.ptp(points, axis=0) > 0] - points.min(axis=0)[np.ptp(points, axis=0) > 0]
    axes = points.shape[1]
    # The chessboard, then stripes, then the other diagonals.
    ways = [way for way in product((1, 0, -1), repeat=axes) if way > (0,) * axes]
    ways.sort(key=lambda way: (way != (1,) * axes, np.count_nonzero(way)))
    for period in range(2, min(LONGEST_PERIOD, max(3, int(problem.matrix.sizes.max(initial=0)))) + 1):
        for way in ways:
            yield from (points @ way % period == phase for phase in range(period))
        if period <= 3:
            for shift in product(range(period), repeat=axes):
                yield ((points + shift) % period == 0).all(axis=1)  # dots
                for way in (way for way in ways if min(way) >= 0):
                    yield (points + shift) // period @ way % 2 == 0  # blocks and wide stripes


def _islands(problem: Problem) -> list[Flags]:
    """The smallest parts of the free cells, if there are several."""
    free = problem.upper[: problem.cells] > 0
    pairs: Ints = problem.layout.touching[free[problem.layout.touching].all(axis=1)]
    part = np.arange(problem.cells)
    while (part[pairs[:, 0]] != part[pairs[:, 1]]).any():
        np.minimum.at(part, part[pairs], part[pairs[:, ::-1]])
        part = part[part]
    names, sizes = np.unique(part[free], return_counts=True)
    several = len(pairs) and len(names) > 1
    return [part == name for name in names[np.argsort(sizes, kind="stable")][:MOST_ISLANDS]] if several else []
