"""The colourings that a person would try, the simplest first.

First all cells are dark, which compares the areas. Then one island of free cells is dark. Then come the periodic
patterns, in any number of dimensions. With the period 2 or 3:

    chessboard   stripes    diagonals   dots       blocks
    # . # .      # . # .    # . . #     # . # .    # # . .
    . # . #      # . # .    . . # .     . . . .    # # . .
    # . # .      # . # .    . # . .     # . # .    . . # #
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from everyfit.problems.problem import Problem
from everyfit_kernels.jit import Flags, Ints

LONGEST_PERIOD = 8
MOST_ISLANDS = 8


def patterns(problem: Problem) -> Iterator[Flags]:
    """Yield, for each pattern, which cells are dark. Some patterns come more than once."""
    yield np.ones(problem.cells, np.bool_)
    yield from islands(problem)
    points = problem.layout.points
    if points is None:
        return
    varies = np.ptp(points, axis=0) > 0
    points = (points - points.min(axis=0))[:, varies]
    axes = points.shape[1]
    # The chessboard, then stripes, then the other diagonals.
    directions = [direction for direction in product((1, 0, -1), repeat=axes) if direction > (0,) * axes]
    directions.sort(key=lambda direction: (direction != (1,) * axes, np.count_nonzero(direction)))
    largest_piece = int(problem.matrix.sizes.max(initial=0))
    for period in range(2, min(LONGEST_PERIOD, max(3, largest_piece)) + 1):
        for direction in directions:
            yield from (points @ direction % period == phase for phase in range(period))
        if period <= 3:
            for shift in product(range(period), repeat=axes):
                yield ((points + shift) % period == 0).all(axis=1)  # dots
                for direction in directions:
                    if min(direction) >= 0:
                        yield (points + shift) // period @ direction % 2 == 0  # blocks and wide stripes


def islands(problem: Problem) -> list[Flags]:
    """Return the smallest connected components of the free cells, if there are several."""
    free = problem.upper[: problem.cells] > 0
    pairs: Ints = problem.layout.touching[free[problem.layout.touching].all(axis=1)]
    # Neighbours take the lower of their two labels, until each component has one label.
    component = np.arange(problem.cells)
    while (component[pairs[:, 0]] != component[pairs[:, 1]]).any():
        np.minimum.at(component, component[pairs], component[pairs[:, ::-1]])
        component = component[component]
    labels, sizes = np.unique(component[free], return_counts=True)
    if not len(pairs) or len(labels) <= 1:
        return []
    return [component == label for label in labels[np.argsort(sizes, kind="stable")][:MOST_ISLANDS]]
