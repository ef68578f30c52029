"""Putting the rows of a split search together again.

When one target's search is split, a task cannot know its first `solution_index` until the tasks before it are done.
So its rows wait in the scratch folder, and are renumbered on their way into the table, unless the task guessed right.
With a limit of 5, for example:

    task    found    rows in the table
    0       3        0, 1, 2
    1       4        3, 4       cut at the limit; this task's parts also get the target's row
    2       -        none       stopped or never begun, and given a receipt with no parts

Rows that a cluster's worker wrote to the shared folder are renumbered by a worker too. The parts enter the table in
the order of the tasks, so an unfinished run has no gap in a target's rows.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from everyfit.engines.engine import TargetRange
from everyfit.model import tables
from everyfit.queries.listing import NO_LIMIT
from everyfit.queries.solver import Solver
from everyfit.runner.committer import Committer, discard
from everyfit.runner.pool import Pool
from everyfit.runner.tasks import Task, TaskResult, write_targets
from everyfit.store.disk import remove
from everyfit.store.parquet import open_parquet
from everyfit.store.parts import PartWriter
from everyfit.store.records import SCRATCH, Part, Receipt, SplitResult, TaskTotals
from everyfit.store.writing import RunWriter

TABLE = "solutions.parquet"


class Renumbering(NamedTuple):
    """The span of a task that gives a waiting part the indices from `start` up to `stop`, and drops further rows."""

    part: Part
    start: int
    stop: int


@dataclass
class _Waiting:
    """A finished task whose place in its target is known, but whose rows are not yet in the table."""

    receipt: Receipt
    result: SplitResult  # cut at the limit
    target: list[SplitResult]  # of all the target's tasks if this one ends the target, and otherwise empty
    renumbering: Renumbering | None  # None if there are no rows, or if they can stay as they are
    is_for_worker: bool
    is_sent: bool = False
    renumbered: TaskResult | None = None


class NumberingCommitter(Committer):
    def __init__(self, solver: Solver, spans: Sequence[TargetRange], writer: RunWriter, pool: Pool) -> None:
        super().__init__(solver, spans, writer, pool)
        self._limit = solver.job.options.limit or NO_LIMIT
        self._limit_reached: dict[int, threading.Event] = {}  # by the position of each target
        if solver.job.options.limit:
            self._limit_reached = {span.start: threading.Event() for span in spans}
        self._next_task = 0  # the first task whose place is not known
        self._target_results: list[SplitResult] = []  # of the tasks before that one, for the same target
        self._target_rows = 0  # the rows of those tasks
        self._all_rows = 0  # of all tasks before that one
        self._waiting: dict[int, _Waiting] = {}  # in order
        self._written_by_workers: set[int] = set()

    def run(self, work: Callable[[Any, Task], TaskResult]) -> None:
        try:
            self._advance()
            super().run(partial(_search_or_renumber, work))
        finally:
            for event in self._limit_reached.values():  # the job's own cancel does not reach the tasks with a limit
                event.set()

    @property
    def is_complete(self) -> bool:
        return self._next_task == len(self.spans) and not self._waiting

    @property
    def wants_no_more(self) -> bool:
        """Threads are waited for, since they stop at once and must leave no file open."""
        return self.is_complete and not self.pool.local

    def fraction_done(self) -> float:
        return max(super().fraction_done(), self._all_rows / (self._limit * self.solver.targets.size))

    def tasks(self) -> Iterator[Task]:
        for task in super().tasks():
            yield from self._renumberings()
            yield task
        yield from self._renumberings()

    def task(self, index: int, span: Any) -> Task:
        task = super().task(index, span)
        return task._replace(unwanted=self._limit_reached.get(span.start)) if self.pool.local else task

    def _renumberings(self) -> Iterator[Task]:
        for index, waiting in list(self._waiting.items()) if self.shared else ():
            if waiting.is_for_worker and not waiting.is_sent:
                waiting.is_sent = True
                yield self.task(index, waiting.renumbering)

    def take(self, result: TaskResult) -> None:
        receipt = result.receipt
        if receipt.split or receipt.task not in self.writer.receipts:
            super().take(result)
        elif (waiting := self._waiting.get(receipt.task)) and waiting.is_for_worker:
            waiting.is_for_worker = False
            waiting.renumbered = result if receipt.parts else None
        else:
            discard(result)
        self._advance()

    def lose(self, result: TaskResult) -> None:
        if not result.receipt.split:
            self.take(result._replace(receipt=Receipt(result.receipt.task, []), files={}))

    def commit(self, result: TaskResult) -> None:
        """Store a search's result, with its rows in the scratch folder."""
        for part in result.receipt.parts:
            part.path = part.path.replace(TABLE, SCRATCH)
        files = {path.replace(TABLE, SCRATCH): file for path, file in result.files.items()}
        if self.shared and all(isinstance(file, Path) for file in files.values()):
            self._written_by_workers.add(result.receipt.task)
        self.writer.commit(result.receipt, files)

    def _advance(self) -> None:
        while self._next_task < len(self.spans) and self._place(self._next_task):
            self._next_task += 1
        # Tasks past the limit may keep all workers busy, so the client does the last renumberings itself.
        is_cut_short = bool(self._limit_reached) and self._next_task == len(self.spans)
        while self._waiting:
            task, waiting = next(iter(self._waiting.items()))
            if waiting.is_for_worker and not is_cut_short:
                return
            self._enter(waiting)
            del self._waiting[task]

    def _place(self, task: int) -> bool:
        """Work out which rows of its target a task has. Return False if the task is not finished."""
        receipts = self.writer.receipts
        span = self.spans[task]
        wanted = self._limit - self._target_rows
        if not wanted and task not in receipts:
            skipped = SplitResult(self._target_rows, 0, 0, 0.0, numbered=True)
            self.writer.commit(replace(receipts[task - 1], task=task, parts=[], totals=TaskTotals(), split=skipped), {})
        split = receipts[task].split if task in receipts else None
        if not split:
            return False
        rows = min(split.solutions, wanted)
        is_last = task + 1 == len(self.spans) or self.spans[task + 1].start != span.start
        self._target_results.append(replace(split, solutions=rows))
        if not split.numbered:
            self._queue(receipts[task], ends_target=wanted > 0 and (is_last or rows == wanted))
        if rows == wanted:
            self._limit_reached[span.start].set()
        self._target_rows += rows
        self._all_rows += rows
        if is_last:
            self._target_rows = 0
            self._target_results = []
        return True

    def _queue(self, receipt: Receipt, ends_target: bool) -> None:
        result = self._target_results[-1]
        start = self._target_rows
        part = _waiting_part(receipt)
        guessed_right = result == receipt.split and result.first_index == start
        renumbering = None
        if part and result.solutions and not guessed_right:
            renumbering = Renumbering(part, start, start + result.solutions)
        target = list(self._target_results) if ends_target else []
        is_for_worker = renumbering is not None and receipt.task in self._written_by_workers
        self._waiting[receipt.task] = _Waiting(receipt, result, target, renumbering, is_for_worker)

    def _enter(self, waiting: _Waiting) -> None:
        """Move a task's rows into the table, and write the target's row if the task ends the target."""
        receipt = waiting.receipt
        scratch = self.writer.scratch
        old_part = _waiting_part(receipt)
        parts = [part for part in receipt.parts if part != old_part]
        files: dict[str, Path | bytes] = {}
        if waiting.renumbering:
            renumbered = waiting.renumbered or _renumber(receipt.task, waiting.renumbering, scratch)
            parts += renumbered.receipt.parts
            files |= renumbered.files
        elif old_part and waiting.result.solutions:
            parts.append(replace(old_part, path=old_part.path.replace(SCRATCH, TABLE)))
            files[parts[-1].path] = self.writer.path / old_part.path
        with PartWriter(receipt.task, scratch) as row:
            totals = self._write_target(waiting, row) if waiting.target else receipt.totals
        numbered = replace(
            receipt, parts=parts + row.parts, totals=totals, split=replace(waiting.result, numbered=True)
        )
        self.writer.commit(numbered, files | row.files)
        if old_part:
            remove(self.writer.path / old_part.path)

    def _write_target(self, waiting: _Waiting, parts: PartWriter) -> TaskTotals:
        span = self.spans[waiting.receipt.task]
        batch = self.solver.targets.batch(span.start, span.stop, self.solver.budget.node_counter())
        counts = np.array([sum(result.solutions for result in waiting.target)])
        nodes = np.array([sum(result.nodes for result in waiting.target)])
        seconds = np.array([sum(result.seconds for result in waiting.target)])
        timings = (nodes, seconds) if self.solver.engine.times_targets else None
        return write_targets(self.solver, parts, batch, counts, timings)


def _waiting_part(receipt: Receipt) -> Part | None:
    return next((part for part in receipt.parts if part.path.startswith(SCRATCH)), None)


def _search_or_renumber(search: Callable[[Any, Task], TaskResult], solver: Solver, task: Task) -> TaskResult:
    """Do either kind of task. A worker that cannot read the waiting rows returns no parts, and the client steps in."""
    if not isinstance(task.span, Renumbering):
        return search(solver, task)
    scratch = task.scratch()
    if not scratch or task.span.part.fault(scratch.parent):
        return TaskResult(Receipt(task.index, []), {})
    return _renumber(task.index, task.span, scratch)


def _renumber(task: int, renumbering: Renumbering, scratch: Path) -> TaskResult:
    part, start, stop = renumbering
    with PartWriter(task, scratch) as parts, open_parquet(scratch.parent / part.path) as file:
        for group in range(file.num_row_groups):
            rows = file.read_row_group(group)[: stop - start]
            column = rows.schema.get_field_index("solution_index")
            indices = tables.array(np.arange(start, start + len(rows)))
            parts.write("solutions", rows.set_column(column, rows.schema.field(column), indices))
            start += len(rows)
            if start == stop:
                break
    return TaskResult(Receipt(task, parts.parts), parts.files)
