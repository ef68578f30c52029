"""Tells whether pieces of cubes or balls can stand by themselves, with the board's bottom layer on a table.

The pieces stand if they are in static equilibrium. A cell is *seated* if it is in the bottom layer, or if all the cells
that it would rest on are filled: one for a cube, and the three or four of its hollow for a ball. Each seat may push its
cell upwards with any force, and the cells below share the opposite force. For each piece the forces must carry its
weight and have no moment about its centre of mass. These are linear equations in forces that cannot be negative, so
the simplex method decides them. Nothing is held by the walls of a box, or by friction at its sides.

Example, seen from the side:

    A A A        A A A        . . C
    . B .        B . .        A A A
                              . B .
    stands       A tips       C tips A
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from everyfit.grids.grid import Drawing

# How far from a cell's middle its seat can push, in cells. A piece that balances on a cube's very edge does not stand.
CUBE_REACH = 0.43
BALL_REACH = 0.07
TOLERANCE = 1e-7
TIE = 1e-11  # ratios that differ by less are equal

Floats = NDArray[np.float64]


class Gravity:
    """Judges sets of pieces on one board. A piece is given as its cells."""

    def __init__(self, board: Drawing) -> None:
        grid = board.grid
        bottom = min(layer for layer, _, _ in board.words)
        reach = BALL_REACH if grid.round else CUBE_REACH
        self._corners = np.array(list(product((-reach, reach), repeat=2)))
        self._middle = {board.cell(point): np.mean(grid.corners(point), axis=0) for point in board.words}
        self._below: dict[int, list[int | None]] = {}  # None is a place off the board, which nothing fills
        for point in board.words:
            under = [other for other in grid.adjacent(point) if bottom <= other[0] < point[0]]
            self._below[board.cell(point)] = [board.cell(other) if other in board.words else None for other in under]

    def can_stand(self, pieces: Sequence[Sequence[int]]) -> bool:
        owner = {cell: piece for piece, cells in enumerate(pieces) for cell in cells}
        seats: dict[int, list[int]] = {}  # for each seated cell, the cells that it rests on
        for cell in owner:
            filled = [other for other in self._below[cell] if other is not None and other in owner]
            if len(filled) == len(self._below[cell]):
                seats[cell] = filled
        doubtful = _overhanging(owner, seats)
        if not doubtful:
            return True
        row_of = {piece: row for row, piece in enumerate(doubtful)}
        centres = {piece: np.mean([self._middle[cell] for cell in pieces[piece]], axis=0) for piece in doubtful}
        loaded = [cell for cell in seats if owner[cell] in row_of]
        # What a unit force at each corner of each seat does to each piece: a force, and two moments.
        effects = np.zeros((len(doubtful), 3, len(loaded), len(self._corners)))
        for seat, cell in enumerate(loaded):
            for pushed, share in (cell, 1.0), *((other, -1 / len(seats[cell])) for other in seats[cell]):
                piece = owner[pushed]
                if piece in row_of:
                    arms = self._middle[pushed] + self._corners - centres[piece]
                    effects[row_of[piece], 0, seat] += share
                    effects[row_of[piece], 1:, seat] += share * arms.T
        weights = np.array([(len(pieces[piece]), 0, 0) for piece in doubtful], np.float64).ravel()
        return _is_feasible(effects.reshape(len(weights), effects[0, 0].size), weights)


def _overhanging(owner: dict[int, int], seats: dict[int, list[int]]) -> list[int]:
    """List the pieces that have a cell with no seat, or rest on such a piece. The others are as firm as the table."""
    found = {piece for cell, piece in owner.items() if cell not in seats}
    while more := {owner[cell] for cell, under in seats.items() for other in under if owner[other] in found} - found:
        found |= more
    return sorted(found)


def _is_feasible(matrix: Floats, totals: Floats) -> bool:
    """Tell whether `matrix @ x == totals` for some `x >= 0`, where no total is negative.

    This is the first phase of the simplex method. Bland's rule chooses the pivots, so the method cannot cycle.
    """
    tableau = np.column_stack([matrix, totals])
    shortfall = tableau.sum(axis=0)  # how fast each variable lowers the sum of the residuals, and last that sum
    basis = np.arange(-len(totals), 0)  # the residuals have the lowest numbers
    while shortfall[-1] > TOLERANCE:
        helpful = np.flatnonzero((shortfall[:-1] > TOLERANCE) & (tableau[:, :-1] > TOLERANCE).any(axis=0))
        if not len(helpful):
            return False
        column = helpful[0]
        rows = np.flatnonzero(tableau[:, column] > TOLERANCE)
        ratios = tableau[rows, -1] / tableau[rows, column]
        row = min(rows[ratios <= ratios.min() + TIE], key=basis.__getitem__)
        pivot = tableau[row] / tableau[row, column]
        tableau -= np.outer(tableau[:, column], pivot)
        tableau[row] = pivot
        shortfall -= shortfall[column] * pivot
        basis[row] = column
    return True
