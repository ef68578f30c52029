"""Adding up a count that is split between tasks, for `run --count-only`.

Each task's receipt holds the task's share of its target's count. A share may be a fraction, as the terms of Burnside's
lemma are. When a target's last share arrives, the target's row is written, as a part of the target's last task.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace

from everyfit.queries.count_cut import CountCut
from everyfit.queries.solver import Solver
from everyfit.runner.committer import Committer
from everyfit.runner.pool import Pool
from everyfit.runner.tasks import Task, TaskResult, write_targets
from everyfit.store.parts import PartWriter
from everyfit.store.records import Receipt
from everyfit.store.writing import RunWriter


@dataclass
class _Sum:
    """What the finished tasks of one target add up to."""

    tasks: int = 0
    solutions: Fraction = Fraction(0)
    nodes: int = 0
    seconds: float = 0.0


class SummingCommitter(Committer):
    def __init__(self, solver: Solver, spans: CountCut, writer: RunWriter, pool: Pool) -> None:
        super().__init__(solver, spans, writer, pool)
        self._parts = spans.parts
        self._sums: dict[int, _Sum] = defaultdict(_Sum)  # by the target's position

    def run(self, work: Callable[[Any, Task], TaskResult]) -> None:
        for task, receipt in self.writer.receipts.items():
            if task >= 0:
                self._add(receipt)
        for position in list(self._sums):
            self._settle(position)
        super().run(work)

    @property
    def wants_no_more(self) -> bool:
        return self.is_complete

    def commit(self, result: TaskResult) -> None:
        super().commit(result)
        self._add(result.receipt)
        self._settle(result.receipt.task // self._parts)

    def _add(self, receipt: Receipt) -> None:
        total = self._sums[receipt.task // self._parts]
        total.tasks += 1
        if receipt.counted:
            total.solutions += receipt.counted.solutions
            total.nodes += receipt.counted.nodes
            total.seconds += receipt.counted.wall_s

    def _settle(self, position: int) -> None:
        """Write a target's row, if all its tasks are done or if they have reached the limit."""
        solver = self.solver
        total = self._sums[position]
        limit = solver.job.options.limit
        if total.tasks < self._parts and not (limit and total.solutions >= limit):
            return
        del self._sums[position]
        batch = solver.targets.batch(position, position + 1, solver.budget.node_counter())
        tasks = range(position * self._parts, (position + 1) * self._parts)
        for task in tasks:
            if task not in self.writer.receipts:
                self.writer.commit(Receipt(task, [], ids=(int(batch.ids[0]),) * 2), {})
        last = self.writer.receipts[tasks[-1]]
        if last.parts:
            return
        count = min(total.solutions, limit or total.solutions)
        assert count.denominator == 1, "the shares of a count must add up to a whole number"
        timings = np.array([total.nodes]), np.array([total.seconds])
        with PartWriter(last.task, self.writer.scratch) as parts:
            totals = write_targets(solver, parts, batch, np.array([count.numerator], object), timings)
        self.writer.commit(replace(last, parts=parts.parts, totals=totals), parts.files)
