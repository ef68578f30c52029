"""What packing and terrain puzzles share: covering a board on bitboards."""

import os
import threading
from collections.abc import Sequence

from everyfit.engines.once import once
from everyfit.engines.pieces import PiecesTree
from everyfit.engines.sampling import sample
from everyfit.engines.scan import Scan, counter_masks, scan_orders
from everyfit.engines.search import Counts, SearchTree
from everyfit.engines.solver import Solver
from everyfit.engines.targets import LabelTargets
from everyfit.engines.tree import Tree
from everyfit.puzzles.groups import Group
from everyfit_kernels.jit import Flags, Ints
from everyfit_kernels.moves import Moves


class CoverSolver(Solver):
    groups: Sequence[Group] = ()

    @once
    def scan(self) -> Scan:
        """The order that samples best. It depends on the puzzle alone, and fixes the order of solutions."""
        counter_masks(self.job.puzzle, len(self.groups))  # refuses too many pieces, before any long work
        scans = [
            Scan(self.placements, self.groups, order, prune=True)
            for order in scan_orders(self.placements, self.groups)[:8]
        ]
        every = LabelTargets(self.groups, {})
        examples = [every.open_cells(code[None]) for code in every.examples(self.meter())[:2]]

        def nodes(scan: Scan) -> float:
            moves = scan.offering(self.placements.searched)
            return sum(sample(SearchTree(scan, moves, cells), 48).nodes for cells in examples)

        best = min(scans, key=nodes) if len(scans) > 1 else scans[0]
        return best if self.options.prune else Scan(self.placements, self.groups, best.order, prune=False)

    @property
    def position(self) -> Ints:
        return self.scan.bit

    @once
    def usable(self) -> Flags:
        # The pieces engine is the plain method, as it is known.
        searched = self.placements.searched
        return searched if self.options.engine == "pieces" else self.scan.playable(searched)

    def cover(self, open_cells: Sequence[int], allowed: Flags, remember: bool = False) -> Tree:
        if self.options.engine == "pieces":
            return PiecesTree(self.scan, allowed, open_cells)
        if not remember:
            return SearchTree(
                self.scan,
                self._usual_moves if allowed is self.allowed else self.scan.offering(allowed),
                open_cells,
            )
        return SearchTree(self.scan, self.scan.offering(allowed), open_cells, self._counts(allowed))

    @once
    def _usual_moves(self) -> Moves:
        return self.scan.offering(self.allowed)

    @once
    def _tables(self) -> tuple[threading.Lock, dict[bytes, Counts]]:
        return threading.Lock(), {}

    def new_counts(self) -> Counts:
        return Counts(self.scan.words, self.thread_memory)

    @property
    def thread_memory(self) -> int:
        """For a table that others may exist beside: the next share's, or another thread's for another target."""
        return self.memory // (2 if self.targets.size == 1 else 1 + (os.cpu_count() or 1))

    def _counts(self, allowed: Flags) -> Counts:
        """Counts hold for one set of moves. The latest is kept for the next task, which likely has the same."""
        lock, latest = self._tables
        key = allowed.tobytes()
        with lock:
            if key not in latest:
                latest.clear()
                latest[key] = self.new_counts()
            return latest[key]
