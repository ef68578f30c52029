"""Cutting a count into the tasks of `run --count-only`, and counting one such task.

No task is stored. A `CountCut` is three numbers, from which any task is worked out when its turn comes, so a count
of years needs no more memory for its plan than a count of seconds. With 3 targets, for example:

    each    parts    tasks
    2       1        targets 0 and 1; target 2
    1       4        a quarter of target 0's search; the next quarter; ... the last quarter of target 2's search

The frontier engine, a sweep and a search with a memo all do only once what many branches have in common, and
splitting would undo that. So where one of them may win, the first cut is one of whole targets, whose tasks give up
if the shared work does not fit. The run then falls back on the search's cut.
"""

import logging
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.arrays import ceil_div
from everyfit.engines.backtracking import BacktrackingEngine
from everyfit.engines.burnside import as_integer
from everyfit.engines.engine import CountTask, TargetRange
from everyfit.engines.fallback import FallbackEngine
from everyfit.problems.targets import TargetBatch
from everyfit.queries.counting import in_order
from everyfit.queries.solver import Solver
from everyfit.runtime.budget import NodeCounter, StoppedError, TooLargeError
from everyfit_kernels.jit import Bytes, Floats, Words

log = logging.getLogger("everyfit")


class CountSpan(NamedTuple):
    """The targets at the positions from `start` to `stop`, or one part of a single target's search."""

    start: int
    stop: int
    part: int
    parts: int
    shares_work: bool


@dataclass(frozen=True)
class CountCut(Sequence[CountSpan]):
    engine: str
    targets: int
    each: int = 1  # targets in a task
    parts: int = 1  # tasks for a target; a power of two
    shares_work: bool = False  # whether a task tries the engines that share work, and not the plain search

    def __len__(self) -> int:
        return ceil_div(self.targets, self.each) * self.parts

    def __getitem__(self, task: int) -> CountSpan:  # type: ignore[override]
        if not 0 <= task < len(self):
            raise IndexError(task)
        group, part = divmod(task, self.parts)
        start = group * self.each
        return CountSpan(start, min(start + self.each, self.targets), part, self.parts, self.shares_work)


def first_cut(solver: Solver) -> CountCut:
    """Return the cut to try first. If it `shares_work`, a task may raise TooLargeError."""
    targets = solver.targets
    if solver.frontier:
        each = _targets_per_task(solver, solver.frontier.work_per_target) if targets.size > 1 else 1
        return CountCut(solver.frontier.name, targets.size, each, shares_work=True)
    engine = solver.counting_engine
    if isinstance(engine, FallbackEngine):
        each = targets.span(engine.targets_per_task()) if targets.size > 1 else 1
        return CountCut(engine.name, targets.size, each, shares_work=True)
    return CountCut(engine.name, targets.size, shares_work=True) if _memo_may_win(solver) else search_cut(solver)


def search_cut(solver: Solver) -> CountCut:
    """Cut the search so that, by its estimate, no task has more than LONGEST_TASK_WORK."""
    search = solver.counting_engine.search
    targets = solver.targets
    limit = solver.request.limit
    work = search.work_per_count
    needed = min(work, search.listing_estimate.work) + tuning.TARGET_SETUP_WORK  # as far as a limit lets it go
    if needed <= _task_work(solver, needed) or not targets.keeps_unsolvable:
        return CountCut(search.name, targets.size, _targets_per_task(solver, needed))
    most = tuning.MOST_PARTS_WITH_LIMIT if limit else tuning.MOST_COUNT_TASKS // targets.size
    parts = min(work / _task_work(solver, work), most)
    cut = CountCut(search.name, targets.size, parts=2 ** math.ceil(math.log2(max(1, parts))))
    if _task_work(solver, work) == tuning.LONGEST_TASK_WORK:
        log.info("This count is long: it has %s tasks, by estimate of up to a minute each.", f"{len(cut):,}")
    return cut


def _task_work(solver: Solver, work_per_target: float) -> float:
    """Tasks are short while they are few, and then grow up to the longest."""
    even = work_per_target * solver.targets.size / tuning.MOST_TASKS_PER_TARGET
    return min(max(even, tuning.TASK_WORK), tuning.LONGEST_TASK_WORK)


def _targets_per_task(solver: Solver, work_per_target: float) -> int:
    return solver.targets.span(max(1, int(_task_work(solver, work_per_target) / work_per_target)))


def _examples(solver: Solver) -> list[Bytes]:
    return solver.targets.examples(solver.budget.node_counter())


def _memo_may_win(solver: Solver) -> bool:
    """What a memo saves is hard to guess. Beside a count of many hours, one task that finds out costs little."""
    search = solver.counting_engine.search
    is_long = search.work_per_count > tuning.MOST_TASKS_PER_TARGET * tuning.LONGEST_TASK_WORK
    return is_long and search.listing_tree(_examples(solver)[0]).has_memo


def signature(solver: Solver, cut: CountCut) -> bytes:
    """Return bytes that change if the cut does, or if a later release gives a task another part of the search."""
    stated = repr((cut.engine, cut.targets, cut.each, cut.parts, cut.shares_work)).encode()
    if cut.parts == 1:
        return stated
    search = solver.counting_engine.search
    node_counter = solver.budget.node_counter()
    code = _examples(solver)[0]
    prefixes = [each for part in (0, cut.parts - 1) for each in search.prefixes_of(code, part, cut.parts, node_counter)]
    return stated + search.position.tobytes() + b"".join(each.tobytes() for each in prefixes)


class TargetCounts(NamedTuple):
    batch: TargetBatch
    counts: Sequence[int]
    engine: str
    timings: tuple[Words, Floats] | None = None  # each target's nodes and seconds, if each had its own search


def count_part(solver: Solver, target: TargetBatch, span: CountSpan, node_counter: NodeCounter) -> Fraction:
    return solver.counting_engine.search.count_part(target, span.part, span.parts, node_counter)


def count_targets(solver: Solver, span: CountSpan, node_counter: NodeCounter) -> TargetCounts:
    """Count each target of a span. Raise TooLargeError if the span `shares_work`, and no engine can do so."""
    targets = TargetRange(span.start, span.stop)
    if not span.shares_work:
        return _by_search(solver.counting_engine.search, targets, node_counter)
    if solver.frontier:
        with suppress(MemoryError):
            return TargetCounts(
                *in_order(solver.frontier.count(targets, node_counter, True).each), solver.frontier.name
            )
    engine = solver.counting_engine
    if isinstance(engine, FallbackEngine):
        with suppress(MemoryError):
            return _by_sweep(engine, targets, node_counter)
    if _memo_may_win(solver):
        node_work = engine.search.listing_tree(_examples(solver)[0]).node_work
        node_counter.most = node_counter.nodes + int(tuning.LONGEST_TASK_WORK / node_work)
        with suppress(StoppedError):
            return _by_search(engine.search, targets, node_counter)
        solver.budget.node_counter().spend()  # raises if the job was cancelled
    raise TooLargeError


def _by_search(search: BacktrackingEngine, span: TargetRange, node_counter: NodeCounter) -> TargetCounts:
    batch = search.targets.batch(span.start, span.stop, node_counter)
    counts = []
    nodes = np.zeros(len(batch.ids), np.int64)
    seconds = np.zeros(len(batch.ids))
    for at in range(len(batch.ids)):
        nodes_before = node_counter.nodes
        clock = time.perf_counter()
        counts.append(search.count_target(batch.part(at, at + 1), node_counter))
        seconds[at] = time.perf_counter() - clock
        nodes[at] = node_counter.nodes - nodes_before
    return TargetCounts(batch, counts, search.name, (nodes, seconds))


def _by_sweep(engine: FallbackEngine, span: TargetRange, node_counter: NodeCounter) -> TargetCounts:
    """The sweep may hand back further tasks: smaller ranges for itself, and small terms for the search."""
    tasks: list[CountTask] = [span]
    total = Fraction(0)
    each: list[tuple[TargetBatch, Sequence[int]]] = []
    while tasks:
        task = tasks.pop()
        found = (engine.sweep if isinstance(task, TargetRange) else engine.search).count(task, node_counter, True)
        total += found.solutions
        each += found.each
        tasks += found.more
    if not each:  # a lone target's tasks give only its total
        count = as_integer(min(total, engine.request.limit or total))
        each = [(engine.request.targets.batch(0, 1, node_counter), [count])]
    return TargetCounts(*in_order(each), engine.name)
