"""All of a job's solutions as one value, which is counted, indexed and sampled without being listed.

A solution's *index* is its `solution_index` within its target, and its *number* is its row in a whole run. If three
targets have 2, 0 and 3 solutions, then number 3 is index 1 of the third target. Finding a solution by its number is
called unranking, and a uniform sample is the unranking of random numbers.
"""

import datetime
import hashlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from itertools import accumulate, count, groupby
from typing import Any, NamedTuple

import numpy as np

from everyfit.engines import tuning
from everyfit.model.puzzle import Column
from everyfit.model.solution import SolutionData
from everyfit.problems.targets import TargetBatch
from everyfit.queries import counting, uses
from everyfit.queries.counting import Result, Workers
from everyfit.queries.solutions import SolutionDecoder
from everyfit.queries.solver import Solver
from everyfit.runtime.budget import explaining_memory
from everyfit_kernels.jit import Ints


class OneCore(NamedTuple):
    """A pool that runs its tasks in the calling thread."""

    solver: Solver
    workers: int = 1

    def map(self, work: Callable[[Any, Any], Result], tasks: Iterable[Any]) -> Iterator[Result]:
        return (work(self.solver, task) for task in tasks)


class CountRows(NamedTuple):
    """A table of counts, with a row for each target or, if dates were chosen, for each date."""

    days: list[datetime.date]
    labels: dict[str, Column]
    counts: list[int]
    scores: list[int | None] | None = None  # with `best`


class SolutionSpace:
    """Works out each answer when it is first asked for. `pooled` opens the pool for one question."""

    def __init__(self, solver: Solver, pooled: Callable[[], AbstractContextManager[Workers]] | None = None) -> None:
        self.solver = solver
        self._pooled = pooled or (lambda: nullcontext(OneCore(solver)))
        self.nodes = 0  # spent on counting so far

    @explaining_memory()
    def _counted(self, each: bool = False) -> counting.CountResult:
        with self._pooled() as pool:
            counted = counting.count(self.solver, pool, each)
        self.nodes += counted.nodes
        return counted

    @cached_property
    def count(self) -> int:
        if "by_target" in vars(self):  # counted already
            return sum(self.by_target[1])
        return self._counted().solutions

    @cached_property
    @explaining_memory()
    def by_target(self) -> tuple[TargetBatch, list[int]]:
        """The targets that a run would have, and the count of each."""
        targets = self.solver.targets
        if targets.size == 1:
            parts: Sequence[tuple[TargetBatch, Sequence[int]]] = [
                (targets.batch(0, 1, self.solver.budget.node_counter()), [self.count])
            ]
        else:
            parts = self._counted(each=True).each
        batch, counts = counting.in_order(parts)
        kept = [at for at, number in enumerate(counts) if number or targets.keeps_unsolvable]
        return TargetBatch(batch.ids[kept], batch.codes[kept]), [counts[at] for at in kept]

    def count_rows(self) -> CountRows:
        batch, counts = self.by_target
        dated = self.solver.job.dated_targets()
        rows = np.searchsorted(batch.ids, [target for _, target in dated]) if dated else np.arange(len(counts))
        labels = self.solver.job.puzzle.label_columns(batch.codes[rows])
        counts = [counts[row] for row in rows.tolist()]
        return CountRows([day for day, _ in dated], labels, counts, self.solver.best_scores(batch.codes[rows], counts))

    @cached_property
    def _firsts(self) -> list[int]:
        """The number of each target's first solution, and then the count."""
        return [0, *accumulate(self.by_target[1])]

    @property
    def numbers(self) -> range:
        """The numbers of all solutions. Unlike `count`, this counts by target, as fetching needs."""
        return range(self._firsts[-1])

    @cached_property
    @explaining_memory()
    def uses(self) -> Sequence[int]:
        """For each placement, how many solutions have it."""
        solver = self.solver
        request = solver.request
        if not (request.limit or request.distinct or solver.compiled.renames):
            if solver.frontier:
                with suppress(MemoryError):
                    return solver.frontier.uses(solver.budget.node_counter())
            with suppress(MemoryError):
                return solver.counting_engine.uses(solver.budget.node_counter())
            if self.count > uses.TOO_MANY_TO_LIST:
                with self._pooled() as pool:
                    return uses.by_counting(solver, pool, self.count)
        with self._pooled() as pool:
            return uses.by_listing(solver, pool)

    def of_target(self, target: TargetBatch, indices: Sequence[int]) -> list[SolutionData]:
        """Return the solutions of one target that have these sorted indices. No count is needed."""
        return SolutionDecoder(self.solver).of_paths(target, self._paths(target, indices), indices)

    def _paths(self, target: TargetBatch, indices: Sequence[int]) -> Ints:
        solver = self.solver
        request = solver.request
        node_counter = solver.budget.node_counter()
        is_soon_listed = indices[-1] < tuning.FETCH_BY_COUNTING_FROM and not solver.best  # best solutions are rare
        needs_listing = request.distinct or request.problem.joints or is_soon_listed
        if not needs_listing and solver.frontier:
            code = target.codes[0]
            with suppress(MemoryError):
                return solver.frontier.fetch(code, solver.engine.search.listing_tree(code), indices, node_counter)
        return solver.engine.fetch(target, indices, node_counter)

    def numbered(self, index: int) -> SolutionData | None:
        """Return the solution with this index, of the first target that has enough solutions."""
        if self.solver.targets.size == 1:
            target = self.solver.targets.batch(0, 1, self.solver.budget.node_counter())
        else:
            batch, counts = self.by_target
            at = next((at for at, number in enumerate(counts) if number > index), len(counts))
            target = batch.part(at, at + 1)
        return next(iter(self.of_target(target, [index])), None) if len(target.ids) else None

    @explaining_memory()
    def fetch(self, numbers: Sequence[int]) -> list[SolutionData]:
        """Return the solutions with these numbers, each of which must be below the count."""
        batch, _ = self.by_target
        firsts = self._firsts
        found: dict[int, SolutionData] = {}
        for at, group in groupby(sorted(set(numbers)), key=lambda number: bisect_right(firsts, number) - 1):
            own = list(group)
            solutions = self.of_target(batch.part(at, at + 1), [number - firsts[at] for number in own])
            found.update(zip(own, solutions, strict=True))
        return [found[number] for number in numbers]

    def sample(self, number: int, seed: int) -> list[SolutionData]:
        """Draw `number` solutions uniformly without replacement, or all of them if there are no more.

        This is the start of a Fisher-Yates shuffle, whose array is stored only where it differs from 0, 1, 2 and so on.
        """
        total = self.numbers.stop
        swapped: dict[int, int] = {}
        numbers = []
        for drawn in range(min(number, total)):
            other = drawn + _below(total - drawn, f"{seed} {drawn}")
            numbers.append(swapped.get(other, other))
            swapped[other] = swapped.get(drawn, drawn)
        return self.fetch(numbers)


def _below(bound: int, key: str) -> int:
    """Draw uniformly below `bound`, by rejection. A hash makes a seed mean the same in every version of Python."""
    bits = bound.bit_length()
    draws = (int.from_bytes(hashlib.shake_128(f"{key} {turn}".encode()).digest(bits // 8 + 1)) for turn in count())
    return next(draw % (1 << bits) for draw in draws if draw % (1 << bits) < bound)
