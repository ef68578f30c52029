"""Finding weights by Gaussian elimination modulo a prime.

Wanted is a weight for each item such that every placement weighs 0 and the items of a solution do not. Items
whose number of uses can vary weigh 0. Most placements follow from the others, so only those that the present
guess fails on are taken in.
"""

from collections.abc import Iterator

import numpy as np

from everyfit.problems.problem import Problem
from everyfit_kernels.jit import Words

MOST_ITEMS = 2500
MOST_STEPS = 25_000_000  # entries read or written, for one prime
AT_ONCE = 48  # placements taken in between two guesses


def eliminate(problem: Problem, prime: int) -> Iterator[Words]:
    """The cells' weights, if there are any, in several forms: those with the smallest numbers first."""
    if (found := _weights(problem, prime)) is None:
        return
    free = problem.upper[: problem.cells] > 0
    # Where the pieces fill the board, adding one number to all cells changes nothing.
    forms = [(found * factor + shift) % prime * free for factor in range(1, prime) for shift in range(prime)]
    yield from sorted(forms, key=lambda weights: (weights.max(), weights.sum()))


def _weights(problem: Problem, prime: int) -> Words | None:
    matrix, cells = problem.matrix, problem.cells
    fixed = (problem.lower == problem.upper) & (problem.upper > 0)
    fixed[cells:] &= matrix.shape is not None
    if (size := int(fixed.sum())) > MOST_ITEMS:
        return None
    # A row of the basis has a weight for each fixed item, a 0 for all others, and its total for a solution.
    column = np.append(np.where(fixed, fixed.cumsum() - 1, size), size)
    items = matrix.covers if matrix.shape is None else np.column_stack([matrix.covers, cells + matrix.shape])
    rows = np.ascontiguousarray(column[items[problem.allowed]].T)
    basis = np.eye(size, size + 2, dtype=np.uint8)
    basis[:, -1] = problem.upper[fixed] % prime
    steps = 0
    while steps < MOST_STEPS and len(guesses := np.flatnonzero(basis[:, -1])):
        guess = basis[guesses[np.count_nonzero(basis[guesses], axis=1).argmin()]]
        failing = np.flatnonzero(guess.take(rows).sum(axis=0, dtype=np.int32) % prime)
        if not len(failing):
            weights: Words = guess[column[:cells]].astype(np.int64)
            return weights
        steps += rows.size + len(guesses) * size // 8
        for placement in failing[:: -(-len(failing) // AT_ONCE)]:
            weighs = basis[:, rows[:, placement]].sum(axis=1, dtype=np.int32) % prime
            if len(heavy := np.flatnonzero(weighs)):
                factors = -weighs[heavy] * pow(int(weighs[heavy[0]]), -1, prime) % prime
                # The pivot is among these, and so becomes 0.
                mixed = basis[heavy] + factors.astype(np.uint8)[:, None] * basis[heavy[0]]
                basis[heavy] = mixed - mixed // prime * prime  # many times quicker than %
                steps += mixed.size // 8
            steps += len(basis) * len(rows)
        basis = basis[basis.any(axis=1)]
    return None
