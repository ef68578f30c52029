"""The sweep of a board: one graph of states for all targets."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from everyfit.budget import Meter, TooLargeError
from everyfit.engines.engine import TASK_WORK, Count, Finding, Found, Request, Size, Span
from everyfit.engines.scan import beyond_bitboards
from everyfit.engines.search import QUICK_SEARCH, STATE_WORK, Search
from everyfit.engines.searching import Sum, Term
from everyfit.engines.sweep.diagram import Solutions
from everyfit.engines.sweep.graph import MOST_CHOICE_BITS, Graph, choice_bounds, lay_out
from everyfit.engines.sweep.sharing import Sharing
from everyfit.engines.tree import ROOT
from everyfit.once import once
from everyfit.problems.targets import Batch, LabelTargets
from everyfit_kernels.diagram import MANY, Paths
from everyfit_kernels.jit import Flags, Ints

NODES_PER_STATE = 8  # what a state of the sweep costs, in nodes of the search
SERIAL_STATES = 4_000_000  # past these, one target is better off with all cores than with the sweep's one
SWEEP_PARTS = 64  # its tasks have little to search, unless it turns out not to fit


class Sweep(Sharing):
    def __init__(self, search: Search) -> None:
        super().__init__(search)
        assert isinstance(search.targets, LabelTargets)
        self.targets = search.targets

    @staticmethod
    def declines(request: Request) -> str | None:
        if not isinstance(request.targets, LabelTargets) or request.problem.matrix.shape is None:
            return "takes only pieces on a board"
        return beyond_bitboards(request.problem)

    @once
    def _copies(self) -> list[int]:
        return [most for _, most in choice_bounds(self.search.scan)]

    @property
    def _has_choices(self) -> bool:
        return lay_out(self._copies)[1] <= MOST_CHOICE_BITS

    @property
    def work(self) -> float:
        fits = self._has_choices and self.search.states <= SERIAL_STATES * self.targets.size
        return STATE_WORK * self.search.states if fits else math.inf

    def pays(self) -> bool:
        # With few choices of pieces the sweep has no more to share than a search that remembers.
        size = self.targets.size
        if not self._has_choices or (size == 1 and math.prod(number + 1 for number in self._copies) < 16):
            return False
        return self.request.limit is None or self.search.size.work * size >= QUICK_SEARCH

    @property
    def size(self) -> Size:
        work, solutions = self.search.size
        return Size(min(work / 4, SWEEP_PARTS * TASK_WORK) if self.targets.size == 1 else 0, solutions)

    def most_targets(self) -> int:
        return self.targets.size

    @once
    def _all(self) -> Batch:
        return self.targets.batch(0, self.targets.size, self.request.budget.meter())

    def _sweep(self, allowed: Flags, meter: Meter) -> Solutions | None:
        """None means that there is no solution."""
        scan, memory, most = self.search.scan, self.request.budget.memory, math.inf
        if self.request.engine != self.name and self.targets.size == 1:
            most = min(SERIAL_STATES, self.search.plain_nodes / NODES_PER_STATE)
        moves, bounds = scan.offering(allowed, self.targets.open_cells(self._all.codes)), choice_bounds(scan)
        diagram = Graph(scan, moves, bounds, scan.all_pieces, memory, meter, most).diagram(
            [n for _, n in bounds], meter
        )
        return diagram and Solutions(scan, self.targets, diagram, self.search.problem.longest, memory)

    @once
    def _outcome(self) -> Solutions | TooLargeError | None:
        try:
            return self._sweep(self.search.usable, self.request.budget.shared_meter())
        except TooLargeError:
            return TooLargeError()

    def _solutions(self) -> Solutions | None:
        if isinstance(self._outcome, TooLargeError):
            raise TooLargeError
        return self._outcome

    def prepare(self) -> None:
        self._solutions()

    def find(self, batch: Batch, starts: Ints | None, meter: Meter) -> Finding:
        solutions = self._solutions()
        if solutions is None or (starts is not None and not len(starts)):
            return Finding(self.name, iter(()))
        if starts is None:
            return Finding(self.name, self._find(solutions, batch, meter))
        paths = self._lone_paths if self.targets.size == 1 else solutions.paths(batch)
        first, last = solutions.rank(paths, starts[0])[0], sum(solutions.rank(paths, starts[-1]))
        stream = self.search.take(batch, solutions.between(paths, first, last, 0, meter))
        return Finding(self.name, stream, 0 if self.request.distinct else first)

    @once
    def _lone_paths(self) -> Paths:
        solutions = self._solutions()
        assert solutions
        return solutions.paths(self._all)

    def _find(self, solutions: Solutions, batch: Batch, meter: Meter) -> Iterator[Found]:
        for start, stop, paths in solutions.boxes(batch, 0, len(batch.ids), meter):
            if stop - start == 1:
                yield from self.search.take(batch, solutions.between(paths, 0, int(paths.below[0]), start, meter))
            else:
                yield self.search.distinct_only(batch, solutions.together(batch, start, stop, paths))

    def count_tasks(self, span: Span, workers: int) -> Sequence[Span]:
        return [span]

    def count(self, task: Span, meter: Meter) -> Count:
        if lone := self.search.lone_sum:
            return self._count_shares(lone[1], meter)
        if (solutions := self._solutions()) is None:
            return Count(0)
        batch, limit = self._all.part(task.start, task.stop), self.request.limit
        symmetric = self.symmetric(batch)
        if len(batch.ids) == self.targets.size and not limit and not symmetric.any():
            return Count(_exact(solutions.paths(batch)))
        counts = solutions.counts()[batch.ids].tolist()
        for at in np.flatnonzero(symmetric).tolist():
            counts[at] = self.classes(batch, at, counts[at], meter)
        return Count(sum(min(count, limit or count) for count in counts))

    def _count_shares(self, total: Sum, meter: Meter) -> Count:
        count, shares = 0, total.shares
        if shares and (solutions := self._sweep(np.logical_or.reduce([allowed for _, allowed in shares]), meter)):
            count = sum(weight * _exact(solutions.paths(self._all, allowed)) for weight, allowed in shares)
        fixed = [Term(len(shares) + index, ROOT) for index in range(len(total.fixed))]
        return Count(Fraction(count, total.divisor), fixed)


def _exact(paths: Paths) -> int:
    if paths.below[0] == MANY:
        raise TooLargeError
    return int(paths.below[0])
