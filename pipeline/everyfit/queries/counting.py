"""Counting a job's solutions in tasks. A task may hand back further tasks, which are run in the next round."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.burnside import as_integer
from everyfit.engines.engine import CountTask, PartialCount, TargetRange, TermTask
from everyfit.errors import option
from everyfit.problems.targets import TargetBatch
from everyfit.queries.solver import Solver
from everyfit.runtime.budget import TooLargeError
from everyfit.runtime.progress import is_watched, measured

Result = TypeVar("Result")
log = logging.getLogger("everyfit")


class Workers(Protocol):
    """What a query needs of a pool."""

    @property
    def workers(self) -> int: ...

    def map(self, work: Callable[[Any, Any], Result], tasks: Iterable[Any]) -> Iterator[Result]:
        """Yield the results of `work(solver, task)`, in any order."""


class CountResult(NamedTuple):
    solutions: int
    nodes: int
    engine: str
    each: Sequence[tuple[TargetBatch, Sequence[int]]] = ()  # batches of targets with their counts, in any order


def count(solver: Solver, pool: Workers, each: bool = False) -> CountResult:
    """Count the job's solutions. With `each`, also keep the count of each target, if there are several."""
    if solver.frontier:
        with suppress(MemoryError):
            return _count_by_frontier(solver, pool, each)
        if solver.job.options.engine == solver.frontier.name or solver.frontier.ran_out_of_memory:
            log.info(
                "The frontier's levels do not fit in memory, so a slower search does its work. A larger %s may help.",
                option("memory"),
            )
    one_target = solver.targets.size == 1
    limit = solver.request.limit if one_target else None
    # One core needs no split, unless the progress line is to show how far the count is.
    workers = pool.workers if is_watched() or pool.workers > 1 else 0
    tasks = list(solver.counting_engine.count_tasks(TargetRange(0, solver.targets.size), workers))
    total = Fraction(0)  # a term of Burnside's lemma need not be whole
    nodes = 0
    by_target: list[tuple[TargetBatch, Sequence[int]]] = []

    def fraction_done() -> float:
        return max(finished / round_size, float(total / limit) if limit else 0)

    stays_here = False
    while tasks:
        finished = 0
        round_size = len(tasks)
        further: list[CountTask] = []
        with measured(fraction_done if round_size > 1 else None):
            work = partial(_count, each=each and not one_target)
            results = (work(solver, task) for task in tasks) if stays_here else pool.map(work, tasks)
            for found, spent in results:
                total += found.solutions
                nodes += spent
                if limit and total >= limit:
                    return CountResult(limit, nodes, solver.counting_engine.name)
                further += found.more
                by_target += found.each
                finished += 1
        tasks = further
        stays_here = _are_small_terms(solver, tasks)
    return CountResult(as_integer(total), nodes, solver.counting_engine.name, by_target)


def in_order(each: Sequence[tuple[TargetBatch, Sequence[int]]]) -> tuple[TargetBatch, list[int]]:
    """Join batches of targets and their counts, in the order of the targets."""
    ids, codes = map(np.concatenate, zip(*(batch for batch, _ in each), strict=True))
    counts = [number for _, numbers in each for number in numbers]
    order = np.argsort(ids)
    return TargetBatch(ids[order], codes[order]), [counts[at] for at in order.tolist()]


def _count_by_frontier(solver: Solver, pool: Workers, each: bool) -> CountResult:
    assert solver.frontier
    tasks = solver.frontier.count_tasks(pool.workers)
    results: list[tuple[PartialCount, int]] = []
    with measured(solver.frontier.fraction_done if len(tasks) == 1 else lambda: len(results) / len(tasks)):
        results.extend(pool.map(partial(_count_levels, each=each), tasks))
    total = sum(found.solutions for found, _ in results)
    by_target = [counts for found, _ in results for counts in found.each]
    return CountResult(as_integer(total), sum(nodes for _, nodes in results), solver.frontier.name, by_target)


def _count_levels(solver: Solver, task: TargetRange, each: bool) -> tuple[PartialCount, int]:
    if not solver.frontier:  # a worker of a cluster has chosen otherwise
        raise TooLargeError
    node_counter = solver.budget.node_counter()
    return solver.frontier.count(task, node_counter, each), node_counter.nodes + solver.budget.claim_shared()


def _are_small_terms(solver: Solver, tasks: Sequence[CountTask]) -> bool:
    """Say whether the tasks are whole terms that a quick job has left, which end before threads could start."""
    whole_terms = [isinstance(task, TermTask) and not task.prefixes.size for task in tasks]
    return bool(tasks) and all(whole_terms) and solver.counting_engine.counting_work < tuning.QUICK_JOB_WORK


def _count(solver: Solver, task: CountTask, each: bool) -> tuple[PartialCount, int]:
    node_counter = solver.budget.node_counter()
    return solver.counting_engine.count(task, node_counter, each), node_counter.nodes + solver.budget.claim_shared()
