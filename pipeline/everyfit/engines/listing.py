"""The solutions of a batch of targets, in the order and the columns of the tables."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from everyfit.engines.solver import Found, Solver
from everyfit.engines.targets import Batch
from everyfit.engines.tree import BATCH_CELLS, ROOT, Meter
from everyfit_kernels.jit import Floats, Ints, Words
from everyfit_kernels.rows import sort_by_target

NO_LIMIT = 2**63 - 1


class Rows(NamedTuple):
    repeats: Words  # [target of the batch] its rows here; they come in order of target
    indices: Words  # solution_index
    columns: list[Ints]


def take(solver: Solver, batch: Batch, stream: Iterable[Found]) -> Iterator[Found]:
    """One target's solutions, as far as `distinct` and `limit` want them."""
    wanted = solver.options.limit or NO_LIMIT
    for found in stream:
        found = solver.distinct_only(batch, found)
        yield found
        wanted -= len(found.targets)
        if wanted <= 0:
            return


class Listing:
    """Iterate over it once. Its tallies are complete after that."""

    def __init__(self, solver: Solver, batch: Batch, starts: Ints | None, meter: Meter, eager: bool = False) -> None:
        """`starts` picks a part of one target's search. `eager` hands rows over as soon as they are found."""
        self.solver, self.batch, self.meter = solver, batch, meter
        self.nodes: Words = np.zeros(len(batch.ids), np.int64)
        self.seconds: Floats = np.zeros(len(batch.ids))
        shared = solver.find_shared(batch, starts, meter) if solver.engine == "sweep" else None
        first, self._stream = shared or (0, self._search(ROOT if starts is None else starts))
        self.first_index = 0 if solver.options.distinct else first  # a guess, for a part of a search
        self._next_index: Words = np.full(len(batch.ids), self.first_index, np.int64)
        self._block = 1 if eager else BATCH_CELLS // len(solver.job.puzzle.columns)

    @property
    def counts(self) -> Words:
        return self._next_index - self.first_index

    def _search(self, starts: Ints) -> Iterator[Found]:
        solver, meter = self.solver, self.meter
        for target, code in enumerate(self.batch.codes):
            nodes, clock = meter.nodes, time.perf_counter()
            tree = solver.listing_tree(code)
            batches = tree.paths(starts, tree.depth, meter, min(solver.options.limit or 256, 256), solver.options.limit)
            stream = (Found(np.full(len(paths), target, np.int32), tree.placement[paths[:, :-1]]) for paths in batches)
            for found in take(solver, self.batch, stream):
                self.seconds[target] += time.perf_counter() - clock
                yield found
                clock = time.perf_counter()
            self.seconds[target] += time.perf_counter() - clock
            self.nodes[target] = meter.nodes - nodes

    def __iter__(self) -> Iterator[Rows]:
        waiting: list[Found] = []
        rows = 0
        for found in self._stream:
            waiting.append(found)
            rows += len(found.targets)
            if rows >= self._block:
                yield self._arrange(waiting)
                waiting, rows = [], 0
        if rows:
            yield self._arrange(waiting)

    def _arrange(self, waiting: list[Found]) -> Rows:
        targets, paths = waiting[0] if len(waiting) == 1 else map(np.concatenate, zip(*waiting, strict=True))
        ends, order = np.zeros(len(self.batch.ids), np.int64), np.empty(len(targets), np.int32)
        indices = np.empty(len(targets), np.int64)
        rows = sort_by_target(targets, self._next_index, self.solver.options.limit or NO_LIMIT, ends, order, indices)
        return Rows(np.diff(ends, prepend=0), indices[:rows], self.solver.placements.to_columns(paths, order[:rows]))
