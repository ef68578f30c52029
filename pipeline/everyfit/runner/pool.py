"""Pools that run tasks, on this machine's threads or on a cluster, and the questions that are put to a pool."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import copy_context
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from everyfit.queries.counting import CountResult, Workers, count
from everyfit.queries.solver import Solver
from everyfit.queries.space import SolutionSpace
from everyfit.runner.settings import Settings
from everyfit.runtime import machine
from everyfit.runtime.budget import StoppedError

Result = TypeVar("Result")
GRACE = 0.5  # seconds that cancelled tasks get to tidy up


class Pool(Workers, Protocol):
    local: bool  # whether tasks share this process's solver and disk


class Threads:
    """A pool of threads. The kernels and pyarrow release the GIL, so threads use all cores and share one solver."""

    local = True

    def __init__(self, solver: Solver, jobs: int) -> None:
        self.solver = solver
        self.jobs = jobs
        solver.budget.threads = self.workers
        self._running = 0  # tasks
        self._change = threading.Condition()
        self._maps: list[Generator[Any, None, None]] = []

    @property
    def workers(self) -> int:
        return self.jobs if self.jobs > 0 else max(1, machine.cores() + 1 + self.jobs)

    def map(self, work: Callable[[Any, Any], Result], tasks: Iterable[Any]) -> Iterator[Result]:
        rest = iter(tasks)  # which may be too many to hold
        first = list(islice(rest, self.workers))
        tasks = chain(first, rest)
        if len(first) <= 1:
            return (work(self.solver, task) for task in tasks)
        from joblib import Parallel, delayed

        parallel = Parallel(len(first), backend="threading", batch_size=1, return_as="generator_unordered")
        context = copy_context()  # which holds the deadline
        self._maps.append(parallel(delayed(context.copy().run)(self._run, work, task) for task in tasks))
        return self._maps[-1]

    def _run(self, work: Callable[[Any, Any], Result], task: Any) -> Result:
        with self._change:
            self._running += 1
        try:
            self.solver.budget.node_counter().spend()  # raises if the job is cancelled
            return work(self.solver, task)
        finally:
            with self._change:
                self._running -= 1
                self._change.notify_all()

    def close(self) -> None:
        """Cancel the job, and give the running tasks a moment to end."""
        self.solver.budget.cancelled.set()
        for results in self._maps:
            with suppress(StoppedError):  # ends joblib's generator quietly, where closing it warns of unused results
                results.throw(StoppedError())
        with self._change:
            self._change.wait_for(lambda: not self._running, GRACE)


@contextmanager
def open_pool(solver: Solver, settings: Settings) -> Iterator[Pool]:
    """Open the pool that the settings ask for. Tasks that still run when the context ends are cancelled."""
    if settings.scheduler is None:
        with closing(Threads(solver, settings.jobs)) as threads:
            yield threads
    else:
        from everyfit.runner.cluster import Cluster

        with closing(Cluster(solver, settings.scheduler)) as cluster:
            yield cluster


def count_job(solver: Solver, settings: Settings) -> CountResult:
    with open_pool(solver, settings) as pool:
        return count(solver, pool)


def solution_space(solver: Solver, settings: Settings) -> SolutionSpace:
    """Return the job's solutions as one value, which opens a pool anew for each question."""

    @contextmanager
    def pooled() -> Iterator[Workers]:
        try:
            with open_pool(solver, settings) as pool:
                yield pool
        finally:
            solver.budget.renew()  # for the next question, also after Ctrl-C in a notebook

    return SolutionSpace(solver, pooled)
