"""The `search` engine's tree, and the table of counts that `auto` adds to it."""

import threading
from collections.abc import Sequence

import numpy as np

from everyfit.engines.scan import Scan
from everyfit.engines.tree import Meter, Tree
from everyfit_kernels.bitboard import to_bitboard
from everyfit_kernels.jit import Ints, Words
from everyfit_kernels.memo import DIGIT_BITS
from everyfit_kernels.moves import Moves
from everyfit_kernels.search import Memo, search
from everyfit_kernels.walk import FINISHED, OVERFLOW, STORED, Walk

FIRST_BYTES = 1 << 23
GROWTH = 6
MEMO_PIECES = 4  # states with no more pieces to place than this are searched again
NO_MEMO = Memo(np.zeros((2, 1), np.int64), 0)


class Counts:
    """The table that all threads of one search share. It starts small, and afresh when it is outgrown."""

    def __init__(self, words: int, memory: int) -> None:
        self._words, self._memory, self._lock = words, memory, threading.Lock()
        self._bytes, self._stored, self.digits = min(FIRST_BYTES, memory), 0, 1
        self._table: Words | None = None

    def table(self, digits: int, stored: int) -> Words | None:
        """The table for now, given how much was stored since last time; None if its counts are wider."""
        with self._lock:
            self._stored += stored
            if digits > self.digits:
                self.digits, self._table = digits, None
            elif self._table is not None and 2 * self._stored > len(self._table):
                # Other threads still hold the old table for a moment.
                larger = min(self._bytes * GROWTH, self._memory - self._bytes)
                if larger > 1.5 * self._bytes:
                    self._bytes, self._table = larger, None
            if self._table is None:
                entry = 2 + self._words + self.digits
                self._table, self._stored = np.zeros((max(2, self._bytes // (8 * entry)), entry), np.int64), 0
            return self._table if digits == self.digits else None


class SearchTree(Tree):
    def __init__(self, scan: Scan, moves: Moves, open_cells: Sequence[int], counts: Counts | None = None) -> None:
        self.scan, self.moves, self.counts = scan, moves, counts
        self.depth = depth = len(scan.puzzle.columns)
        self.empty = to_bitboard(scan.board ^ scan.mask(open_cells), scan.words)
        self.placement = scan.placement
        self.stack_shape = ((depth + 1) * (64 * moves.banks + 1), scan.words + 2)

    def begin(self, starts: Ints, stop: int, rows: int, digits: int = 1) -> Walk:
        return super().begin(starts, stop, rows, max(digits, self.counts.digits if self.counts else 1))

    def advance(self, walk: Walk, budget: int) -> int:
        memo = NO_MEMO
        if self.counts and walk.stop == self.depth:
            table = self.counts.table(len(walk.total), int(walk.cursor[STORED]))
            walk.cursor[STORED] = 0
            if table is None:
                return OVERFLOW
            memo = Memo(table, self.depth - MEMO_PIECES)
        return search(self.moves, self.scan.islands, memo, self.empty, self.scan.all_pieces, walk, budget)

    def count(self, starts: Ints, meter: Meter) -> int:
        digits = 1
        while True:
            walk, status = self.begin(starts, self.depth, 0, digits), None
            while status not in (FINISHED, OVERFLOW):
                status = self.run_slice(walk, meter)
            if status == FINISHED:
                return sum(int(digit) << DIGIT_BITS * place for place, digit in enumerate(walk.total))
            digits = len(walk.total) + 1
