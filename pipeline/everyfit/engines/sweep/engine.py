"""The sweep of a board, which counts and lists the solutions of all targets from one graph of states.

This is dynamic programming over the frontier, also known as the transfer-matrix or broken-profile method. Like the
`search` engine it always fills the lowest empty cell, but it differs in two ways:

- Leaving a labelled cell open is one more move, so all targets are in the same graph.
- A state is only the empty cells, and the groups that still need their open cell. It leaves out which pieces were
  used, so beginnings with different pieces meet in one state. Each state has instead a set of bits, one for each
  *choice* of pieces, which says whether exactly those pieces can finish the board from there.

It takes four passes:

1. Forwards, list the states (graph.py).
2. Backwards, make each state's set from its children's sets.
3. Go down from the first state with the real pieces, and take only moves to a state that the pieces left can finish.
   The result is a *diagram* with no dead end, in which every path is a solution (`SweepGraph.diagram`).
4. Count, number or list the paths. The cells that a path leaves open say which target it solves (diagram.py).

Example: the strip `a . . b`, where a target leaves a or b open, with a monomino M and a domino D. A state shows
filled cells as #, and has a ? while it still needs its open cell. Only states that can be finished are shown.

    state    moves                                        finished by
    ....?    open a: #...    M: #...?    D: ##..?         M and D
    #...     M: ##..         D: ###.                      M and D
    #...?    D: ###.?                                     D
    ##..     D: done                                      D
    ##..?    M: ###.?                                     M
    ###.     M: done                                      M
    ###.?    open b: done                                 no pieces

There are four paths: two leave a open, and two leave b open.

The sets double with each piece, and the states grow with the board's width. If one graph for all targets does not
fit in memory, each task sweeps its own targets, and halves them until a graph fits. The search does what is left.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.arrays import ceil_div
from everyfit.engines.burnside import BurnsideSum
from everyfit.engines.encoding import why_no_bitboards
from everyfit.engines.engine import (
    CountTask,
    ListingEstimate,
    PartialCount,
    Request,
    SolutionBatch,
    SolutionStream,
    TargetRange,
    TermTask,
)
from everyfit.engines.sweep.base import SharedWorkEngine, SweptSearch
from everyfit.engines.sweep.choices import ChoiceLayout
from everyfit.engines.sweep.diagram import SolutionDiagram, exact_count
from everyfit.engines.sweep.graph import SweepGraph
from everyfit.engines.sweep.grouped import GroupedRows
from everyfit.engines.tree import ROOT
from everyfit.problems.targets import LabelTargets, TargetBatch
from everyfit.runtime import machine
from everyfit.runtime.budget import NodeCounter, TooLargeError
from everyfit.runtime.once import once
from everyfit_kernels.diagram import MANY
from everyfit_kernels.jit import Flags, Ints, Words, compile_ahead
from everyfit_kernels.listing import Paths, group_by_target, list_paths
from everyfit_kernels.rows import sort_by_target

# Some targets with a diagram that holds their solutions, or with None if they are left to the search.
SweptPart: TypeAlias = tuple[TargetBatch, SolutionDiagram | None]


class SweepEngine(SharedWorkEngine):
    def __init__(self, search: SweptSearch) -> None:
        super().__init__(search)
        assert isinstance(self.request.targets, LabelTargets)
        self.targets = self.request.targets
        self._grouped: GroupedRows | None = None  # only a run, which lists all targets, prepares these
        self._too_many = self.targets.size  # no task tries a graph of its own for so many targets

    @staticmethod
    def declines(request: Request) -> str | None:
        if not isinstance(request.targets, LabelTargets) or request.problem.matrix.shape is None:
            return "takes only pieces on a board, with targets that leave labelled cells open"
        return why_no_bitboards(request.problem)

    # Estimating

    @property
    def counting_work(self) -> float:
        states = self.search.encoding.estimated_states
        if not self._layout.fits or (states > tuning.SWEEP_SERIAL_STATES and self.targets.size == 1):
            return math.inf
        work = tuning.STATE_WORK * states
        if states > tuning.SWEEP_FITTING_STATES:
            return work * tuning.SWEEP_SPLIT_FACTOR
        if states > tuning.SWEEP_SERIAL_STATES:
            return work * tuning.SWEEP_UNCACHED_FACTOR
        return work

    def pays(self) -> bool:
        targets = self.targets.size
        if not self._layout.fits:
            return False
        # With one target and few choices of pieces, the sweep saves no more than a search with a memo does.
        if targets == 1 and self.search.encoding.piece_choices < tuning.FEW_CHOICES:
            return False
        return self.request.limit is None or self.search.listing_estimate.work * targets >= tuning.QUICK_SEARCH_NODES

    @property
    def listing_estimate(self) -> ListingEstimate:
        if self.targets.size > 1:
            return super().listing_estimate
        work, solutions = self.search.listing_estimate
        return ListingEstimate(min(work / 4, tuning.SWEEP_TASKS * tuning.TASK_WORK), solutions)

    def targets_per_task(self) -> int:
        tasks = min(ListingEstimate(self.counting_work, 0).tasks, tuning.SWEEP_TASKS)
        to_write = min(self._values_per_target * self.targets.size / tuning.SWEEP_TASK_VALUES, tuning.SWEEP_WRITERS)
        return ceil_div(self.targets.size, max(tasks, int(to_write)))

    @property
    def _values_per_target(self) -> float:
        return self.search.listing_estimate.solutions * self.request.problem.longest

    # Building diagrams

    @once
    def _layout(self) -> ChoiceLayout:
        return ChoiceLayout.of(self.search.encoding)

    @once
    def _all_targets(self) -> TargetBatch:
        return self.targets.batch(0, self.targets.size, self.request.budget.node_counter())

    def _sweep(self, batch: TargetBatch, allowed: Flags, node_counter: NodeCounter) -> SolutionDiagram:
        """Build the diagram of some targets' solutions that have only `allowed` placements."""
        encoding = self.search.encoding
        memory = self.request.budget.memory
        threads = self.request.budget.threads
        if batch is not self._all_targets:  # other tasks are sweeping too
            memory //= machine.cores()
            threads = 1
        most_states = math.inf
        if self.request.engine != self.name and self.targets.size == 1:  # give up once searching would be quicker
            most_states = min(tuning.SWEEP_SERIAL_STATES, self.search.nodes_without_memo / tuning.SWEEP_NODES_PER_STATE)
            if most_states < tuning.SWEEP_SHARED_STATES:
                threads = 1
        moves = encoding.moves_for(allowed, self.targets.open_cells(batch.codes))
        pieces = encoding.all_pieces
        graph = SweepGraph(encoding, moves, self._layout, pieces, memory, node_counter, most_states, threads)
        diagram = graph.diagram([self._layout.most], node_counter)
        return SolutionDiagram(encoding, self.targets, diagram, self.request.problem.longest, memory)

    @once
    def _whole(self) -> SolutionDiagram | None:
        """The diagram of all targets, if it fits."""
        with suppress(MemoryError):
            return self._sweep(self._all_targets, self.search.usable, self.request.budget.shared_node_counter())
        return None

    def prepare(self) -> None:
        compile_ahead(list_paths)
        _ = self._whole
        if 1 < self.targets_per_task() < self.targets.size and self._values_per_target < tuning.TASK_VALUES:
            compile_ahead(group_by_target, sort_by_target)
            self._grouped = self._all_rows

    @once
    def _all_rows(self) -> GroupedRows | None:
        """The solutions of all targets, if they fit."""
        budget = self.request.budget
        most_rows = min(tuning.SWEEP_GROUPED_VALUES, budget.memory // 16) // self.request.problem.longest
        with suppress(MemoryError):
            diagram = self._require_whole()
            paths = diagram.paths(self._all_targets)
            if 0 < paths.below[0] <= most_rows and diagram.rows_at_once:
                return GroupedRows(diagram, paths, budget.threads, budget.node_counter())
        return None

    def _parts(self, batch: TargetBatch, node_counter: NodeCounter) -> Iterator[SweptPart]:
        """Halve the targets until each part's diagram fits, or until the part must be left to the search."""
        diagram = self._whole
        size = len(batch.ids)
        if not diagram and 1 < size < self._too_many:
            try:
                diagram = self._sweep(batch, self.search.usable, node_counter)
            except MemoryError:
                self._too_many = min(self._too_many, size)
        if diagram or size == 1 or self._too_many <= 2:
            yield batch, diagram
            return
        for half in batch.halves():
            yield from self._parts(half, node_counter)

    def _check_fits(self) -> None:
        """Raise if it is known that no diagram of several targets fits."""
        if not self._whole and (self._too_many <= 2 or not self._layout.fits):
            raise TooLargeError

    def _require_whole(self) -> SolutionDiagram:
        if not self._whole:
            raise TooLargeError
        return self._whole

    def _paths(self, target: TargetBatch) -> Paths:
        return self._lone_paths if self.targets.size == 1 else self._require_whole().paths(target)

    @once
    def _lone_paths(self) -> Paths:
        return self._require_whole().paths(self._all_targets)

    # Listing

    def find(self, batch: TargetBatch, prefixes: Ints | None, node_counter: NodeCounter) -> SolutionStream:
        self._check_fits()
        if prefixes is not None:
            return self._find_below(batch, prefixes, node_counter)
        if self._grouped:
            return SolutionStream(self.name, iter([self.search.distinct_only(batch, self._grouped.of(batch))]))
        # The first part is swept now: halving may show that no diagram fits, and then the work is the search's.
        parts = self._parts(batch, node_counter)
        parts = chain(iter([next(parts)]), parts)  # a bare list would keep the first diagram alive to the end
        self._check_fits()
        return SolutionStream(self.name, self._list_parts(parts, node_counter))

    def _find_below(self, target: TargetBatch, prefixes: Ints, node_counter: NodeCounter) -> SolutionStream:
        """The diagram has the search's order, so the solutions below a list of prefixes are a range of numbers."""
        diagram = self._require_whole()
        if not len(prefixes):
            return SolutionStream(self.name, iter(()))
        paths = self._paths(target)
        start, _ = diagram.range_below(paths, prefixes[0])
        _, stop = diagram.range_below(paths, prefixes[-1])
        stream = self.search.wanted_only(target, diagram.list_range(paths, start, stop, 0, node_counter))
        return SolutionStream(self.name, stream, 0 if self.request.distinct else start)

    def _list_parts(self, parts: Iterator[SweptPart], node_counter: NodeCounter) -> Iterator[SolutionBatch]:
        targets_done = 0
        for part, diagram in parts:
            if diagram:
                stream = self._list(diagram, part, node_counter)
            else:
                stream = self.search.find(part, None, node_counter).stream
            for targets, paths in stream:
                if not self._whole:
                    targets = targets + targets_done * (targets >= 0).astype(np.int32)
                    paths = paths[:, : self.request.problem.longest]  # the search's rows have no more columns
                yield SolutionBatch(targets, paths)
            targets_done += len(part.ids)

    def _list(self, diagram: SolutionDiagram, batch: TargetBatch, node_counter: NodeCounter) -> Iterator[SolutionBatch]:
        for start, stop, paths in diagram.listable_ranges(batch, 0, len(batch.ids), node_counter):
            if stop - start == 1:
                stream = diagram.list_range(paths, 0, int(paths.below[0]), start, node_counter)
                yield from self.search.wanted_only(batch, stream)
            else:
                rows = diagram.rows(paths, 0, int(paths.below[0]))
                yield self.search.distinct_only(batch, diagram.with_positions(rows, batch, start, stop))

    def fetch(self, target: TargetBatch, indices: Sequence[int], node_counter: NodeCounter) -> Ints:
        diagram = self._require_whole()
        if indices[-1] >= MANY:
            raise TooLargeError
        if self.search.burnside.needs_lemma(target.codes).any():  # the diagram numbers all solutions, not the distinct
            return super().fetch(target, indices, node_counter)
        paths = self._paths(target)
        width = self.request.problem.longest
        rows = [diagram.rows(paths, index, 1)[0, :width] for index in indices if index < paths.below[0]]
        return np.array(rows, np.int32).reshape(-1, width)

    # Counting

    def count_tasks(self, span: TargetRange, workers: int) -> Sequence[TargetRange]:
        return [span]

    def count(self, task: CountTask, node_counter: NodeCounter, each: bool = False) -> PartialCount:
        assert isinstance(task, TargetRange)
        if self.search.burnside.lone_sum:
            _, total = self.search.burnside.lone_sum
            return self._count_lone(total, node_counter)
        self._check_fits()
        if not self._whole and task.stop - task.start == self.targets.size:  # let each core sweep some targets
            per_core = self.targets.span(ceil_div(task.stop, max(2, machine.cores())))
            return PartialCount(0, task.cut(min(per_core, task.stop - 1)))
        parts = self._parts(self._all_targets.part(task.start, task.stop), node_counter)
        counts = [(part, self._count_part(part, diagram, node_counter, each)) for part, diagram in parts]
        return PartialCount.of_each(counts, each)

    def _count_lone(self, total: BurnsideSum, node_counter: NodeCounter) -> PartialCount:
        """Count all subproblems of a lone target in one diagram, and leave the fixed terms to the search."""
        count = 0
        if total.subproblems:
            allowed_in_any = np.logical_or.reduce([allowed for _, allowed in total.subproblems])
            diagram = self._sweep(self._all_targets, allowed_in_any, node_counter)
            for weight, allowed in total.subproblems:
                count += weight * exact_count(diagram.paths(self._all_targets, allowed))
        fixed = [TermTask(term, ROOT) for term in range(len(total.subproblems), total.terms)]
        return PartialCount(Fraction(count, total.divisor), fixed)

    @once
    def _whole_counts(self) -> Words:
        return self._require_whole().counts()

    def _count_part(
        self, batch: TargetBatch, diagram: SolutionDiagram | None, node_counter: NodeCounter, each: bool
    ) -> list[int]:
        """Return the count of each target, or if that is not needed perhaps just their sum."""
        if not diagram:
            return [self.search.count_target(batch.part(at, at + 1), node_counter) for at in range(len(batch.ids))]
        limit = self.request.limit
        needs_lemma = self.search.burnside.needs_lemma(batch.codes)
        if not (each or limit or needs_lemma.any()) and self.targets.is_box(batch):
            return [exact_count(diagram.paths(batch))]
        counts = (self._whole_counts if diagram is self._whole else diagram.counts())[0, batch.ids].tolist()
        for at in np.flatnonzero(needs_lemma).tolist():
            counts[at] = self.count_distinct(batch, at, counts[at], node_counter)
        return [min(count, limit or count) for count in counts]

    def uses(self, node_counter: NodeCounter) -> Sequence[int]:
        diagram = self._require_whole()
        if not self.targets.is_box(self._all_targets):
            raise TooLargeError
        uses: list[int] = diagram.uses(diagram.paths(self._all_targets)).tolist()
        return uses
