"""Counting a target's solutions with the help of its symmetries.

The symmetries that map a target onto itself are its *stabilizer*. They are used in two ways.

*Weighted subproblems* make any count quicker. One piece, or else one cell, is pinned. Of each class of its
placements that the symmetries exchange, a subproblem allows just one, and the subproblem's count is multiplied by
the size of the class. Classes of equal size go in the same subproblem.

*Burnside's lemma* gives the count for `--distinct`: the number of classes of solutions is the mean, over the
stabilizer, of the number of solutions that a symmetry maps to themselves. Dividing the total by the number of
symmetries would be wrong as soon as one solution is its own image. The identity fixes every solution, so its term is
the total. Each other term is a small exact cover of its own, whose placements are whole *orbits*: a placement
together with all its images under that symmetry (`Symmetry.fixed`).

Example: a strip of three cells, a monomino M and a domino DD. The symmetries are the identity and the reversal.

    solutions      MDD  DDM
    subproblems    M on an end, only the left one, with weight 2: 1 solution
                   M in the middle, with weight 1: 0 solutions             total = 2*1 + 1*0 = 2
    fixed          no solution is its own reversal                         distinct = (2 + 0) / 2 = 1

With two monominoes and a strip of four, the solutions are MMDD, DDMM and MDDM. The reversal fixes the last, so
there are (3 + 1) / 2 = 2 distinct ones.

Listing with `--distinct` does not use the lemma: see `BacktrackingEngine.distinct_only`.
"""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.arrays import ceil_div
from everyfit.engines.early_exit import EarlyExitTree
from everyfit.engines.engine import ListingEstimate, Request, TermTask
from everyfit.engines.sampling import deal, sample, split
from everyfit.engines.tree import ROOT, Tree
from everyfit.problems.problem import Problem
from everyfit.problems.symmetry import Symmetry, WeightedSubproblem
from everyfit.runtime.budget import NodeCounter
from everyfit.runtime.once import once
from everyfit_kernels.jit import Bytes, Flags


class BurnsideSum(NamedTuple):
    """A target's count is the sum of its terms, over `divisor`.

    The terms are numbered: first the weighted counts of the subproblems, then the counts of fixed solutions.
    """

    subproblems: list[WeightedSubproblem]
    fixed: list[int]  # the symmetries, but for the identity, that may fix a solution; none without `distinct`
    divisor: int  # the size of the stabilizer; 1 without `distinct`

    @property
    def terms(self) -> int:
        return len(self.subproblems) + len(self.fixed)


class TreeSource(Protocol):
    """What a count needs of a search. `BacktrackingEngine` documents each member."""

    request: Request
    counts_fixed: bool

    @property
    def usable(self) -> Flags: ...
    @property
    def symmetry(self) -> Symmetry: ...
    @property
    def unlimited_estimate(self) -> ListingEstimate: ...
    def stabilizer(self, codes: Bytes) -> Flags: ...
    def pose(self, code: Bytes, allowed: Flags | None = None) -> Problem: ...
    def tree(self, target: Problem) -> Tree: ...
    def fixed_tree(self, fixed: Problem) -> Tree: ...
    def is_infeasible(self, code: Bytes) -> bool: ...


class BurnsideCounter:
    """Writes a target's count as a `BurnsideSum`, and counts the terms with a search's trees."""

    def __init__(self, search: TreeSource) -> None:
        self.search = search
        self.request = search.request

    def sum_for(self, code: Bytes) -> BurnsideSum | None:
        """Return a target's sum, or None if its solutions must be listed to be counted."""
        search = self.search
        request = self.request
        stabilizer = search.stabilizer(code[None])[0]
        if not stabilizer[1:].any() or self._wants_first_solutions():
            return BurnsideSum([WeightedSubproblem(1, search.usable)], [], 1)
        subproblems = search.symmetry.subproblems(request.targets.pose(request.problem, code), stabilizer)
        if not request.distinct:
            return BurnsideSum(subproblems, [], 1)
        others = np.flatnonzero(stabilizer)[1:].tolist()
        fixed = [symmetry for symmetry in others if search.symmetry.may_fix(symmetry)]
        if fixed and not search.counts_fixed:
            return None
        return BurnsideSum(subproblems, fixed, int(stabilizer.sum()))

    def _wants_first_solutions(self) -> bool:
        """A search that cannot end was chosen for its first solutions, which a subproblem might not have."""
        if not self.request.limit or self.request.distinct:
            return False
        return self.search.unlimited_estimate.work > tuning.HOPELESS_WORK

    def term(self, code: Bytes, total: BurnsideSum, term: int) -> tuple[int, Tree]:
        """Return the weight of a term, and the tree whose solutions it counts."""
        search = self.search
        if term < len(total.subproblems):
            weight, allowed = total.subproblems[term]
            return weight, search.tree(search.pose(code, allowed))
        symmetry = total.fixed[term - len(total.subproblems)]
        return 1, search.fixed_tree(search.symmetry.fixed(search.pose(code), symmetry))

    def evaluate(
        self,
        code: Bytes,
        total: BurnsideSum,
        node_counter: NodeCounter,
        solutions: int | None = None,
        part: int = 0,
        parts: int = 1,
    ) -> Fraction:
        """Count a target up to the limit, or just one `part` of each term's tree.

        Given the number of all the target's `solutions`, only the fixed terms are left to count.
        """
        limit = self.request.limit
        enough = limit * total.divisor if limit else None
        count = solutions or 0
        first_term = 0 if solutions is None else len(total.subproblems)
        for term in range(first_term, total.terms):
            if enough and count >= enough:
                break
            weight, tree = self.term(code, total, term)
            prefixes = deal(tree, part, parts, node_counter)
            tree = EarlyExitTree(tree, partial(self.search.is_infeasible, code))
            most = ceil_div(enough - count, weight) if enough else None
            count += weight * tree.count(prefixes, node_counter, most)
        return Fraction(min(count, enough or count), total.divisor)

    @once
    def lone_sum(self) -> tuple[Bytes, BurnsideSum] | None:
        """The code and the sum of the request's target, if there is just one target and it has a sum."""
        targets = self.request.targets
        if targets.size > 1:
            return None
        codes = targets.batch(0, 1, self.request.budget.node_counter()).codes
        total = self.sum_for(codes[0]) if len(codes) else None
        return None if total is None else (codes[0], total)

    def lone_tasks(self, workers: int) -> list[TermTask]:
        """Cut the lone target's sum into tasks. Only subproblems are split, since the fixed terms are small."""
        assert self.lone_sum
        code, total = self.lone_sum
        tasks = []
        for term in range(total.terms):
            parts = [ROOT]
            if workers and term < len(total.subproblems):
                _, tree = self.term(code, total, term)
                parts = split(tree, self._tasks_for(tree, workers), self.request.budget.node_counter())
            tasks += [TermTask(term, prefixes) for prefixes in parts]
        return tasks

    def _tasks_for(self, tree: Tree, workers: int) -> int:
        limit = self.request.limit
        nodes, solutions = sample(tree, 24)
        estimate = ListingEstimate(nodes * tree.node_work, solutions).up_to(limit)
        too_long = tuning.HOPELESS_WORK if limit else math.inf
        if tuning.TASK_WORK / 10 < estimate.work < too_long:
            return min(max(estimate.tasks, 4 * workers), tuning.MOST_TASKS_PER_WORKER * workers)
        return 1

    def count_term(self, task: TermTask, node_counter: NodeCounter) -> Fraction:
        """Return what one task adds to the lone target's count."""
        assert self.lone_sum
        code, total = self.lone_sum
        weight, tree = self.term(code, total, task.term)
        limit = self.request.limit
        most = ceil_div(limit * total.divisor, weight) if limit else None
        return Fraction(weight * tree.count(task.prefixes, node_counter, most), total.divisor)

    def needs_lemma(self, codes: Bytes) -> Flags:
        """Say for each target whether `distinct` is asked for and may change its count."""
        if not self.request.distinct:
            return np.zeros(len(codes), np.bool_)
        return np.asarray(self.search.stabilizer(codes)[:, 1:].any(axis=1))


def as_integer(total: int | Fraction) -> int:
    assert total.denominator == 1, "a count of classes must be whole"
    return total.numerator
