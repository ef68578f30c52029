"""Counting the solutions of many sets of pieces from one pool, for `everyfit design`.

The sweep's graph depends only on the shapes and the board, and knows for each state which choices of pieces finish
that state. So one graph, built for a few more pieces than a set has, serves every set among those pieces. Such a
*batch* of sets shares one diagram too, since sets that have the same pieces left have the same endings.

For `--distinct`, the symmetries depend on the set: a mirror counts only if the set is its own mirror image. So the
sweep counts all solutions, and each set's own puzzle then applies Burnside's lemma to the targets that are symmetric.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from everyfit.engines.choose import check_engine, searches
from everyfit.engines.encoding import BitboardEncoding, why_no_bitboards
from everyfit.engines.engine import Request
from everyfit.engines.scan_order import scan_orders
from everyfit.engines.sweep.choices import ChoiceLayout
from everyfit.engines.sweep.diagram import SolutionDiagram
from everyfit.engines.sweep.graph import SweepGraph
from everyfit.errors import InputError, option
from everyfit.kinds.board.compile import CompiledBoard
from everyfit.kinds.board.pools import PieceSet, piece_sets, set_document, set_name
from everyfit.kinds.board.symmetries import cell_images
from everyfit.kinds.compiled import compile_job
from everyfit.kinds.registry import kinds_with, parse_puzzle
from everyfit.model.board import on_board
from everyfit.model.job import Job
from everyfit.problems.targets import LabelTargets, TargetBatch
from everyfit.queries.solver import Solver
from everyfit.queries.space import SolutionSpace
from everyfit.runtime.budget import Budget, NodeCounter
from everyfit.runtime.once import once
from everyfit_kernels.jit import Flags, Words

BATCH_BITS = 13  # of a choice of pieces; each further bit doubles the memory of a state of the graph
BATCH_SETS = 80  # more would share little more, and take more memory


def _counters(copies: Sequence[int]) -> ChoiceLayout:
    return ChoiceLayout.filling([(number, number) for number in copies])


class Designer:
    """Takes the place of the `Solver` in a design run. Each task is one batch of sets, with a graph of its own."""

    def __init__(self, job: Job, memory: int) -> None:
        kinds = kinds_with("design")
        if job.puzzle.kind not in kinds:
            raise InputError(
                f"`design` needs a {' or '.join(kinds)} puzzle, and {job.puzzle.name} is {job.puzzle.kind}."
            )
        self.pool = on_board(job.puzzle)
        if job.options.limit:
            raise InputError(f"`design` counts every solution, so it takes no {option('limit')}.")
        job.refuse_best("design")
        if job.options.placed:
            raise InputError(f"`design` chooses the pieces, so none can be {option('placed')}.")
        if self.pool.nullable_columns or self.pool.optional:
            raise InputError(
                "`design` chooses sets that fill the board, so it takes no `optional` cells and no range for `count`. "
                "Give each piece's `count` as the most that a set may have."
            )
        self.job = job
        self.budget = Budget(memory)
        self.compiled = cast(CompiledBoard, compile_job(job))
        self.problem = self.compiled.problem
        self.targets = cast(LabelTargets, self.compiled.targets(self.problem, self.budget))
        self.sweeps = job.options.listing_engine in ("auto", "sweep") and not why_no_bitboards(self.problem)
        self.request = Request(self.problem, self.targets, self.budget, job.options.listing_engine, job.options.prune)
        if job.options.engine == "sat":
            check_engine(self.request)  # refuses, before the run's folder is touched
        self.engine_name = "sweep" if self.sweeps else job.options.listing_engine

    @once
    def sets(self) -> list[PieceSet]:
        return piece_sets(self.pool)

    @once
    def all_targets(self) -> TargetBatch:
        return self.targets.batch(0, self.targets.size, NodeCounter())

    @once
    def _symmetric_targets(self) -> list[int]:
        """The positions of the targets that some turn or reflection keeps. Only their distinct counts can differ."""
        values = self.targets.cell_values(self.all_targets.codes)
        is_symmetric = np.zeros(len(values), np.bool_)
        for image in cell_images(self.compiled):
            is_symmetric |= (values[:, image] == values).all(axis=1)
        return np.flatnonzero(is_symmetric).tolist()

    @once
    def encoding(self) -> BitboardEncoding:
        return BitboardEncoding(self.problem, scan_orders(self.problem)[0], self.job.options.prune)

    @once
    def usable(self) -> Flags:
        return self.encoding.playable(self.problem.allowed)

    def _copies(self, sets: Sequence[PieceSet]) -> list[int]:
        """Return, for each shape, the most copies that any of the sets has."""
        return [max(sum(chosen[piece] for piece in shape.pieces) for chosen in sets) for shape in self.pool.shapes]

    def names(self, sets: Sequence[PieceSet]) -> list[str]:
        return [set_name(self.pool, chosen) for chosen in sets]

    def batches(self) -> Iterator[tuple[int, int]]:
        """Cut the list of sets into batches, and yield the start and stop of each."""
        start = 0
        most = self._copies(self.sets[:1])
        for index, chosen in enumerate(self.sets):
            own = self._copies([chosen])
            joined = list(map(max, most, own))
            too_wide = joined != most and _counters(joined).bits > BATCH_BITS
            if index > start and (index - start == BATCH_SETS or too_wide):
                yield start, index
                start = index
                most = own
            else:
                most = joined
        yield start, len(self.sets)

    def count_sets(self, sets: Sequence[PieceSet], node_counter: NodeCounter) -> list[list[int]]:
        """Return for each set its number of solvable targets, and its total, fewest and most solutions."""
        return list(map(self._figures, sets, self.counts(sets, node_counter)))

    def counts(self, sets: Sequence[PieceSet], node_counter: NodeCounter) -> Iterator[list[int]]:
        """Yield for each set the count of each target.

        A batch that does not fit in memory is halved, down to single sets, which any engine may count.
        """
        swept = None
        if self.sweeps:
            with suppress(MemoryError):
                swept = self._swept_sets(sets, node_counter)
        if swept:
            for chosen, counts in zip(sets, swept, strict=True):
                yield self._as_asked(chosen, counts.tolist(), node_counter)
        elif len(sets) > 1:
            half = len(sets) // 2
            yield from self.counts(sets[:half], node_counter)
            yield from self.counts(sets[half:], node_counter)
        else:
            yield self._alone(sets[0], node_counter)

    def _solver(self, chosen: PieceSet, node_counter: NodeCounter) -> Solver:
        """Make the solver of one set, as a puzzle of its own."""
        solver = Solver(replace(self.job, puzzle=parse_puzzle(set_document(self.pool, chosen))), self.budget.memory)
        solver.budget.cancelled = node_counter.cancelled
        return solver

    def _as_asked(self, chosen: PieceSet, counts: list[int], node_counter: NodeCounter) -> list[int]:
        """Turn a set's counts of all solutions into those of distinct solutions, if the job asks for these."""
        symmetric = [at for at in self._symmetric_targets if counts[at]] if self.job.options.distinct else []
        if symmetric:
            search = searches(self._solver(chosen, node_counter).request)[0]
            for at in symmetric:
                counts[at] = search.count_target(self.all_targets.part(at, at + 1), node_counter, solutions=counts[at])
        return counts

    def _alone(self, chosen: PieceSet, node_counter: NodeCounter) -> list[int]:
        """Count one set's solutions for each target, with any engine."""
        fits_nowhere = np.bincount(self.compiled.piece, minlength=len(chosen)) == 0
        if np.array(chosen)[fits_nowhere].any():
            return [0] * self.targets.size
        space = SolutionSpace(self._solver(chosen, node_counter))
        counts = space.by_target[1]
        node_counter.spend(space.nodes)
        return counts

    def _swept_sets(self, sets: Sequence[PieceSet], node_counter: NodeCounter) -> list[Words]:
        batch = self.all_targets
        copies = self._copies(sets)
        allowed = self.usable & (np.array(copies) > 0)[self.compiled.shape]
        moves = self.encoding.moves_for(allowed, self.targets.open_cells(batch.codes))
        memory = self.budget.memory
        pieces = sum(unit * number for unit, number in zip(self.encoding.units, copies, strict=True))
        graph = SweepGraph(self.encoding, moves, _counters(copies), pieces, memory, node_counter)
        own = [tuple(self._copies([chosen])) for chosen in sets]
        solving = list(filter(graph.solves, dict.fromkeys(own)))
        diagram = graph.diagram(solving, node_counter)
        del graph  # counting needs its memory
        counts = SolutionDiagram(self.encoding, self.targets, diagram, 0, memory).counts(len(solving))[:, batch.ids]
        by_copies = dict(zip(solving, counts, strict=True))
        none = np.zeros(len(batch.ids), np.int64)
        return [by_copies.get(key, none) for key in own]

    def _figures(self, chosen: PieceSet, counts: list[int]) -> list[int]:
        if sum(counts) >= 2**63:
            raise InputError(
                f"The set {set_name(self.pool, chosen)} has {sum(counts)} solutions, past the table's limit of 2^63."
            )
        return [len(counts) - counts.count(0), sum(counts), min(counts), max(counts)]
