"""Handing a run's unfinished tasks to a pool, and committing their results to the run's folder.

`Committer` serves tasks that hold whole targets, which are committed as they come. If a target is split between
tasks, a subclass puts the target together again: `numbering` for its rows, and `summing` for its count.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from everyfit.runner.pool import Pool
from everyfit.runner.shared_folder import SharedFolder
from everyfit.runner.tasks import Task, TaskResult
from everyfit.store.disk import remove
from everyfit.store.records import OPENING
from everyfit.store.writing import RunWriter


class Committer:
    def __init__(self, solver: Any, spans: Sequence[Any], writer: RunWriter, pool: Pool) -> None:
        self.solver = solver
        self.spans = spans
        self.writer = writer
        self.pool = pool
        self.shared = None if pool.local else SharedFolder(writer.scratch)

    def run(self, work: Callable[[Any, Task], TaskResult]) -> None:
        """Do every task that has no receipt. A further round does what the last one has left over."""
        while not self.is_complete:
            for result in self.pool.map(work, self.tasks()):
                if not self.shared or self.shared.has_arrived(result.host, result.files.values()):
                    self.take(result)
                else:
                    self.lose(result)
                if self.wants_no_more:
                    break

    @property
    def tasks_done(self) -> int:
        return len(self.writer.receipts) - (OPENING in self.writer.receipts)

    @property
    def is_complete(self) -> bool:
        return self.tasks_done == len(self.spans)

    @property
    def wants_no_more(self) -> bool:
        """Whether the tasks that are still at work are past a limit, and need not be waited for."""
        return False

    def fraction_done(self) -> float:
        return self.tasks_done / len(self.spans)

    def tasks(self) -> Iterator[Task]:
        """Yield each task that has no receipt by the time its turn comes."""
        for index in range(len(self.spans)):
            if index not in self.writer.receipts:
                yield self.task(index, self.spans[index])

    def task(self, index: int, span: Any) -> Task:
        return Task(index, span, self.shared.probe if self.shared else self.writer.scratch)

    def take(self, result: TaskResult) -> None:
        if result.receipt.task in self.writer.receipts:  # a limit was reached while the task ran
            discard(result)
        else:
            self.commit(result)

    def lose(self, result: TaskResult) -> None:
        """Take note of a result whose files have not arrived. Its task has no receipt, so the next round repeats it."""

    def commit(self, result: TaskResult) -> None:
        self.writer.commit(result.receipt, result.files)


def discard(result: TaskResult) -> None:
    for file in result.files.values():
        if isinstance(file, Path):
            remove(file)
