"""Finding the targets that no set of pieces from a pool can solve, without trying the sets one by one.

Let the pool's pieces all be optional. A solution of that *relaxed* problem is a solution for some set, and every set's
solutions are among them. So a target is impossible exactly if its relaxed problem has no solution. With a pool of
dominoes and trominoes, the target that leaves a and b open is impossible, as no piece can cover the corner:

    # a # #
    b # # #

The cheap tests come first, and each sees only the targets that the earlier ones have left undecided:

1. A short search finds a solution for most targets.
2. A cell that no piece can cover, or an island that no pieces can fill, rules a target out.
3. So does a colouring from `problems/proofs`, or else a longer search that ends with no solution.

Each step has a bound on its work. A target that is still undecided then is not reported.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.backtracking import BacktrackingEngine
from everyfit.engines.choose import searches
from everyfit.engines.engine import Request
from everyfit.engines.fewest import FewestEngine
from everyfit.engines.tree import ROOT, Tree
from everyfit.problems.problem import Problem
from everyfit.problems.proofs.checker import Proof
from everyfit.problems.proofs.patterns import islands
from everyfit.problems.proofs.prove import prove, prove_by_one_cell
from everyfit.problems.targets import LabelTargets
from everyfit.runtime.budget import NodeCounter, StoppedError
from everyfit.runtime.once import once
from everyfit_kernels.jit import Bytes, Flags
from everyfit_kernels.state import FOUND, NODES


class Reason(NamedTuple):
    """Why a target is impossible. With neither field, a search of the whole board has found no solution."""

    proof: Proof | None = None
    island: Flags | None = None  # [cell] walled off, and a search has found no way to fill it


def impossible_targets(pool: Request, codes: Bytes) -> dict[int, Reason]:
    """Return the reason for each target that is shown to be impossible, by its row in `codes`."""
    found: dict[int, Reason] = {}
    if not FewestEngine.declines(pool):  # a pool may be too large to search, even though its sets are not
        with suppress(MemoryError):
            found.update(_Relaxation(pool).impossible(codes))
    return {row: found[row] for row in sorted(found)}


class _Relaxation:
    def __init__(self, pool: Request) -> None:
        lower = pool.problem.lower.copy()
        lower[pool.problem.cells :] = 0
        self.problem = replace(pool.problem, lower=lower, find_symmetries=None)
        self.request = Request(self.problem, pool.targets, pool.budget)
        self._work = 0.0  # of the present step
        self._unfillable: dict[bytes, bool] = {}  # by island

    def impossible(self, codes: Bytes) -> Iterator[tuple[int, Reason]]:
        solved = {row for row in self._while_cheap(range(len(codes))) if self._is_soon_solved(codes[row])}
        undecided = [row for row in range(len(codes)) if row not in solved]
        for test in self._walled_off, self._refuted:
            found = {row: reason for row in self._while_cheap(undecided) if (reason := test(codes[row]))}
            yield from found.items()
            undecided = [row for row in undecided if row not in found]

    def _while_cheap(self, rows: list[int] | range) -> Iterator[int]:
        """Begin a step, and yield rows until its work is used up."""
        self._work = 0
        for row in rows:
            if self._work > tuning.IMPOSSIBLE_STEP_WORK:
                return
            yield row

    @once
    def _first_search(self) -> BacktrackingEngine:
        return searches(self.request)[0]

    @once
    def _last_search(self) -> BacktrackingEngine:
        """The search that meets a dead end soonest, wherever on the board the dead end is."""
        return FewestEngine(self.request)

    def _is_soon_solved(self, code: Bytes) -> bool:
        tree = _tree(self._first_search, code)
        state = tree.begin(ROOT, tree.depth, 1)
        tree.advance(state, math.ceil(tuning.IMPOSSIBLE_TRIAL_WORK / tree.node_work))
        self._work += tuning.TARGET_SETUP_WORK + int(state.cursor[NODES]) * tree.node_work
        return bool(state.cursor[FOUND])

    def _walled_off(self, code: Bytes) -> Reason | None:
        target = self.request.targets.pose(self.problem, code)
        self._work += tuning.TARGET_SETUP_WORK + len(target.matrix)
        if proof := prove_by_one_cell(target):
            return Reason(proof)
        free_cells = int(target.upper[: target.cells].sum())
        small = (island for island in islands(target) if 2 * island.sum() <= free_cells)
        return next((Reason(island=island) for island in small if self._is_unfillable(target, island)), None)

    def _is_unfillable(self, target: Problem, island: Flags) -> bool:
        """Search the island alone. No piece reaches out of an island, or `islands` would not report it."""
        key = island.tobytes()
        if key not in self._unfillable:
            lower, upper = target.lower.copy(), target.upper.copy()
            lower[: target.cells] = upper[: target.cells] = island
            alone = replace(target, lower=lower, upper=upper).remaining()
            search = FewestEngine(Request(alone, LabelTargets(alone), self.request.budget))
            self._work += tuning.PROOF_WORK / 10
            self._unfillable[key] = self._solves(search, np.zeros(0, np.uint8)) is False
        return self._unfillable[key]

    def _refuted(self, code: Bytes) -> Reason | None:
        solves = self._solves(self._last_search, code)
        if solves:
            return None
        self._work += tuning.PROOF_WORK
        proof = prove(self.request.targets.pose(self.problem, code))
        return Reason(proof) if proof or solves is False else None

    def _solves(self, search: BacktrackingEngine, code: Bytes) -> bool | None:
        """Tell whether the target has a solution, or return None if the search is too long."""
        tree = _tree(search, code)
        node_counter = NodeCounter(most=int(tuning.IMPOSSIBLE_SEARCH_WORK / tree.node_work))
        solves = None
        with suppress(StoppedError):
            solves = tree.count(ROOT, node_counter, 1) > 0
        self._work += tuning.TARGET_SETUP_WORK + node_counter.nodes * tree.node_work
        return solves


def _tree(search: BacktrackingEngine, code: Bytes) -> Tree:
    """With no memo, the work is the same on every machine, and so are the targets that are found."""
    target = search.pose(code)
    return search.tree_without_memo(target) or search.tree(target)
