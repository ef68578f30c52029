"""The targets that the sets of a design search fail to solve. A run stores only how many there are."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from everyfit.engines.impossible import Reason, impossible_targets
from everyfit.kinds.board.pools import PieceSet
from everyfit.model.job import Job
from everyfit.queries.design import Designer
from everyfit_kernels.jit import Flags, Words


class Obstacle(NamedTuple):
    """Some targets that no set can solve, all for the same reason."""

    rows: list[int]  # of `Failures.targets`
    reason: Reason  # as it holds for the first of them


class Failures:
    """Works out each answer when it is first asked for. A target is given as its row in `targets`."""

    def __init__(self, job: Job, memory: int) -> None:
        self._designer = Designer(job.but(distinct=False), memory)
        self.pool = self._designer.pool
        self.targets = self._designer.all_targets

    @cached_property
    def _reasons(self) -> dict[int, Reason]:
        return impossible_targets(self._designer.request, self.targets.codes)

    @property
    def impossible(self) -> Words:
        """The targets that are proved to have no solution with any set."""
        return np.array(list(self._reasons), np.int64)

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        """The impossible targets, grouped by their reasons."""
        is_free = self._designer.targets.cell_values(self.targets.codes) == 0
        obstacles: list[Obstacle] = []
        for row, reason in self._reasons.items():
            for rows, earlier in obstacles:
                shared = is_free[row] & is_free[rows[0]]
                if _look(reason, shared) == _look(earlier, shared):
                    rows.append(row)
                    break
            else:
                obstacles.append(Obstacle([row], reason))
        return obstacles

    def of_set(self, chosen: PieceSet, solvable: int | None = None) -> Words:
        """Return the targets that a set does not solve. The number of `solvable` targets often spares a count."""
        size = len(self.targets.ids)
        if solvable in (0, size):
            return np.arange(size - solvable)
        if solvable == size - len(self._reasons):
            return self.impossible
        [counts] = self._designer.counts([chosen], self._designer.budget.node_counter())
        return np.flatnonzero([count == 0 for count in counts])


def _look(reason: Reason, cells: Flags) -> object:
    """Return what two reasons must have in common, on these cells, to be shown as one."""
    if reason.island is not None:
        return reason.island.tobytes()
    if not reason.proof:
        return None
    weights = reason.proof.weights
    shown = weights[cells] if weights[cells].any() else weights
    return shown.tobytes(), reason.proof.board, reason.proof.modulus
