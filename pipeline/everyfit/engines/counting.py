"""Counting without listing, and with symmetry doing part of the work."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from everyfit.engines.listing import Listing
from everyfit.engines.solver import Solver
from everyfit.engines.symmetry import Share
from everyfit.engines.targets import Batch
from everyfit.engines.tree import ROOT, Meter
from everyfit.puzzles.model import Codes
from everyfit_kernels.jit import Ints


class Sum(NamedTuple):
    """A target's count is (the weighted counts of the shares + the counts of the fixed trees) / divisor.

    For `distinct` that is Burnside's lemma: classes are the mean number of solutions a symmetry fixes.
    """

    shares: list[Share]
    fixed: list[int]  # the symmetries whose fixed trees count
    divisor: int


def as_sum(solver: Solver, code: Codes) -> Sum | None:
    """None if the solutions must be listed to be counted."""
    if solver.given is not None:
        return Sum([Share(1, solver.allowed)], [], 1)
    kept, symmetry = solver.keeping(code[None])[0], solver.symmetry
    cells = np.array(solver.job.puzzle.board.cells)[solver.covered(code)]
    shares = symmetry.shares(kept, int(cells[solver.position[cells].argmin()]))
    if not solver.options.distinct:
        return Sum(shares, [], 1)
    fixed = [other for other in np.flatnonzero(kept)[1:].tolist() if symmetry.may_fix(other)]
    return None if fixed and solver.lists_for_distinct else Sum(shares, fixed, int(kept.sum()))


def count_listed(solver: Solver, batch: Batch, starts: Ints | None, meter: Meter) -> int:
    return sum(len(rows.indices) for rows in Listing(solver, batch, starts, meter))


def count_each(solver: Solver, batch: Batch, meter: Meter) -> int:
    """The solutions of some targets, one after the other."""
    total = Fraction(0)
    for index, code in enumerate(batch.codes):
        if (parts := as_sum(solver, code)) is None:
            total += count_listed(solver, Batch(batch.ids[index : index + 1], code[None]), None, meter)
            continue
        count = solver.count_shares(code, parts.shares, meter)
        if count is None:
            count = sum(weight * solver.tree(code, allowed).count(ROOT, meter) for weight, allowed in parts.shares)
        count += sum(solver.fixed_tree(code, symmetry).count(ROOT, meter) for symmetry in parts.fixed)
        total += Fraction(count, parts.divisor)
    return whole(total)


def whole(total: Fraction) -> int:
    assert total.denominator == 1, "a count of classes must be whole"
    return total.numerator
