"""Counting many sets of pieces from one pool.

The sweep's graph is about shapes and the board, and knows for each state which choices of pieces finish
it. So one graph, built for a few more pieces than a set has, serves every set among them.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from everyfit.engines.counting import count_each
from everyfit.engines.diagram import Solutions
from everyfit.engines.once import once
from everyfit.engines.packing import PackingSolver
from everyfit.engines.scan import Scan, scan_orders
from everyfit.engines.sweep import Sweep, TooLargeError, lay_out
from everyfit.engines.targets import Batch
from everyfit.engines.tree import Meter
from everyfit.errors import InputError
from everyfit.puzzles.job import Job
from everyfit.puzzles.packing import Packing, parse_packing
from everyfit.puzzles.pools import PieceSet, piece_sets, set_document, set_name

FAMILY_BITS = 12  # each more doubles what a state of the graph takes
FAMILY_SETS = 40


class DesignSolver(PackingSolver):
    def __init__(self, job: Job, memory: int) -> None:
        if not isinstance(job.puzzle, Packing):
            raise InputError(f"`design` needs a packing puzzle, and {job.puzzle.name} is {job.puzzle.kind}.")
        if job.options.limit or job.options.distinct:
            raise InputError("`design` counts every solution, so it takes neither --limit nor --distinct.")
        self.pool = job.puzzle
        self.sets = piece_sets(self.pool)
        super().__init__(job, memory)

    @once
    def scan(self) -> Scan:
        return Scan(self.placements, self.groups, scan_orders(self.placements, self.groups)[0], self.options.prune)

    @once
    def engine(self) -> str:
        return "sweep" if self.options.engine == "auto" else self.options.engine

    def prepare(self) -> None:
        """Each task has a sweep of its own."""

    def _copies(self, sets: Sequence[PieceSet]) -> list[int]:
        """For each shape, the most that any of the sets has."""
        return [max(sum(chosen[piece] for piece in shape.pieces) for chosen in sets) for shape in self.pool.shapes]

    def families(self) -> Iterator[tuple[int, int]]:
        """Runs of sets that are to share a graph."""
        start, most = 0, self._copies(self.sets[:1])
        for at, chosen in enumerate(self.sets):
            own = self._copies([chosen])
            joined = list(map(max, most, own))
            if at > start and (at - start == FAMILY_SETS or (joined != most and lay_out(joined)[1] > FAMILY_BITS)):
                yield start, at
                start, joined = at, own
            most = joined
        yield start, len(self.sets)

    def count_sets(self, sets: Sequence[PieceSet], meter: Meter) -> list[list[int]]:
        """For each set its solvable targets, and its solutions: in all, fewest and most."""
        batch = self.targets.batch(0, self.targets.size, meter)
        if self.engine == "sweep":
            with suppress(TooLargeError):
                return self._swept_sets(sets, batch, meter)
        if len(sets) > 1:
            half = len(sets) // 2
            return self.count_sets(sets[:half], meter) + self.count_sets(sets[half:], meter)
        alone = PackingSolver(Job(parse_packing(set_document(self.pool, sets[0])), self.options), self.thread_memory)
        if not all(np.bincount(alone.placements.piece, minlength=len(alone.job.puzzle.pieces))):
            return [[0, 0, 0, 0]]
        each = (Batch(batch.ids[at : at + 1], batch.codes[at : at + 1]) for at in range(len(batch.ids)))
        return [self._figures(sets[0], [count_each(alone, target, meter) for target in each])]

    def _swept_sets(self, sets: Sequence[PieceSet], batch: Batch, meter: Meter) -> list[list[int]]:
        copies = self._copies(sets)
        allowed = self.usable & (np.array(copies) > 0)[self.placements.shape]
        moves = self.scan.offering(allowed, self.targets.open_cells(batch.codes))
        sweep, figures = Sweep(self.scan, moves, copies, self.memory, meter), []
        for chosen in sets:
            diagram = sweep.diagram(self._copies([chosen]), meter)
            counts = (
                Solutions(self.scan, self.targets, diagram, self.memory).counts()[batch.ids].tolist()
                if diagram
                else [0]
            )
            figures.append(self._figures(chosen, counts))
        return figures

    def _figures(self, chosen: PieceSet, counts: list[int]) -> list[int]:
        if sum(counts) >= 2**63:
            raise InputError(
                f"The set {set_name(self.pool, chosen)} has {sum(counts)} solutions, past the table's limit of 2^63."
            )
        return [len(counts) - counts.count(0), sum(counts), min(counts), max(counts)]
