"""The solver for packing puzzles: which method does the work, and the way down when one does not fit."""

import logging
import math
from collections.abc import Iterator, Sequence

import numpy as np

from everyfit.engines.cover import CoverSolver
from everyfit.engines.diagram import Solutions
from everyfit.engines.listing import take
from everyfit.engines.once import once
from everyfit.engines.sampling import sample
from everyfit.engines.search import SearchTree
from everyfit.engines.solver import Found
from everyfit.engines.sweep import MOST_CHOICE_BITS, Sweep, TooLargeError, lay_out
from everyfit.engines.symmetry import Share
from everyfit.engines.targets import Batch, LabelTargets
from everyfit.engines.tree import Meter, Tree
from everyfit.puzzles.job import Job
from everyfit.puzzles.model import Codes
from everyfit.puzzles.packing import Packing
from everyfit_kernels.diagram import MANY, Paths
from everyfit_kernels.jit import Flags, Ints

log = logging.getLogger("everyfit")
QUICK_SEARCH = 10_000_000  # nodes; a search this small needs no table, and with a limit beats the sweep
NODES_PER_STATE = 8  # what a state of the sweep costs, in nodes of the search
SERIAL_STATES = 4_000_000  # past these, one target is better off with all cores than with the sweep's one


class PackingSolver(CoverSolver):
    lists_for_distinct = False
    targets: LabelTargets

    def __init__(self, job: Job, memory: int) -> None:
        super().__init__(job, memory)
        assert isinstance(job.puzzle, Packing)
        self.groups = job.puzzle.groups
        self.targets = LabelTargets(self.groups, job.options.where)
        self.copies = [shape.copies for shape in job.puzzle.shapes]

    def paint(self, codes: Codes) -> Codes:
        painted = super().paint(codes)
        for group, column in zip(self.groups, codes.T, strict=True):
            painted[np.arange(len(codes)), np.searchsorted(self.job.puzzle.board.cells, group.cells)[column]] = 1
        return painted

    def covered(self, code: Codes) -> Flags:
        return np.asarray(self.paint(code[None])[0] == 0)

    def tree(self, code: Codes, allowed: Flags) -> Tree:
        return self.cover(self.targets.open_cells(code[None]), allowed, self._remembers)

    @once
    def _plain_nodes(self) -> float:
        """The size of a whole search for one target."""
        code = self.targets.examples(self.meter())[0]
        return sample(self.cover(self.targets.open_cells(code[None]), self.allowed), 96).nodes

    @once
    def _remembers(self) -> bool:
        return self.options.engine in ("auto", "sweep") and self._plain_nodes > QUICK_SEARCH

    @once
    def engine(self) -> str:
        if self.options.engine != "auto":
            return self.options.engine
        # With few choices of pieces the sweep has no more to share than a search that remembers.
        little_to_share = self.targets.size == 1 and math.prod(n + 1 for n in sorted(self.copies)[:-1]) < 16
        quick = self.options.limit is not None and self.size.nodes * self.targets.size < QUICK_SEARCH
        return "search" if little_to_share or quick or lay_out(self.copies)[1] > MOST_CHOICE_BITS else "sweep"

    def _sweep(self, batch: Batch, allowed: Flags, meter: Meter) -> Solutions | None:
        """Raises TooLargeError. None means that there is no solution."""
        most = math.inf
        if self.options.engine == "auto" and len(batch.ids) == 1:
            most = min(SERIAL_STATES, self._plain_nodes / NODES_PER_STATE)
        moves = self.scan.offering(allowed, self.targets.open_cells(batch.codes))
        memory = self.memory if len(batch.ids) == self.targets.size else self.thread_memory
        try:
            diagram = Sweep(self.scan, moves, self.copies, memory, meter, most).diagram(self.copies, meter)
        except TooLargeError:
            if len(batch.ids) > 1 or self.options.engine == "sweep":
                log.info("The sweep does not fit in memory, so a slower search does its work.")
            raise
        return diagram and Solutions(self.scan, self.targets, diagram, self.memory)

    @once
    def _swept(self) -> tuple[bool, Solutions | None]:
        """Whether the sweep of all the job's targets fits, and its solutions."""
        meter = self.meter()
        try:
            return True, self._sweep(self.targets.batch(0, self.targets.size, meter), self.allowed, meter)
        except TooLargeError:
            return False, None
        finally:
            self.unclaimed.append(meter.nodes)

    def prepare(self) -> None:
        _ = self.engine == "sweep" and self._swept

    def find_shared(self, batch: Batch, starts: Ints | None, meter: Meter) -> tuple[int, Iterator[Found]] | None:
        fits, solutions = self._swept
        if not fits:
            return None
        if solutions is None or (starts is not None and not len(starts)):
            return 0, iter(())
        if starts is None:
            return 0, self._find(solutions, batch, meter)
        paths = self._paths(solutions, batch)
        first, last = solutions.rank(paths, starts[0])[0], sum(solutions.rank(paths, starts[-1]))
        return first, take(self, batch, solutions.between(paths, first, last, 0, meter))

    def _paths(self, solutions: Solutions, batch: Batch) -> Paths:
        return self._only_paths if self.targets.size == 1 else solutions.paths(batch)

    @once
    def _only_paths(self) -> Paths:
        solutions = self._swept[1]
        assert solutions
        return solutions.paths(self.targets.batch(0, 1, self.meter()))

    def _find(self, solutions: Solutions, batch: Batch, meter: Meter) -> Iterator[Found]:
        for start, stop, paths in solutions.boxes(batch, 0, len(batch.ids), meter):
            if stop - start == 1:
                yield from take(self, batch, solutions.between(paths, 0, int(paths.below[0]), start, meter))
            else:
                yield self.distinct_only(batch, solutions.together(batch, start, stop, paths))

    def count_shared(self, start: int, stop: int, meter: Meter) -> int | None:
        if self.engine != "sweep" or stop - start < self.targets.size or not self._swept[0]:
            return None
        solutions = self._swept[1]
        total = int(solutions.paths(self.targets.batch(start, stop, meter)).below[0]) if solutions else 0
        return total if total < MANY else None

    def count_shares(self, code: Codes, shares: Sequence[Share], meter: Meter) -> int | None:
        if self.engine != "sweep" or not shares or (self.targets.size > 1 and not self.options.distinct):
            return None
        batch = Batch(np.zeros(1, np.int64), code[None])
        try:
            solutions = self._sweep(batch, np.logical_or.reduce([share.allowed for share in shares]), meter)
        except TooLargeError:
            return None
        counts = [int(solutions.paths(batch, share.allowed).below[0]) if solutions else 0 for share in shares]
        return None if MANY in counts else sum(s.weight * count for s, count in zip(shares, counts, strict=True))

    def fixed_tree(self, code: Codes, symmetry: int) -> Tree:
        """Each move is a placement together with all its images, which must not overlap."""
        scan, placements, images = self.scan, self.placements, self.symmetry.images[symmetry]
        cells, amounts = [], []
        for first in np.flatnonzero(self.usable).tolist():
            orbit = [first]
            while (image := int(images[orbit[-1]])) != first:
                orbit.append(image)
            covered = [cell for cell in placements.cells[orbit].ravel().tolist() if cell >= 0]
            shapes = placements.shape[orbit].tolist()
            enough = all(shapes.count(shape) <= self.copies[shape] for shape in shapes)
            if first == min(orbit) and enough and len(set(covered)) == len(covered):
                cells.append(covered)
                amounts.append(sum(scan.units[shape] for shape in shapes))
        padded = np.full((len(cells), max(map(len, cells), default=1)), -1, np.int32)
        for row, covered in zip(padded, cells, strict=True):
            row[: len(covered)] = covered
        moves = scan.file(padded, np.array(amounts, np.int64)).moves
        return SearchTree(scan, moves, self.targets.open_cells(code[None]), self.new_counts())
