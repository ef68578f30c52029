"""Building the sweep's graph within a budget of memory."""

import math
from collections.abc import Sequence

import numpy as np

from everyfit.budget import Meter, TooLargeError
from everyfit.engines.scan import Scan
from everyfit.engines.sweep.choices import Counters
from everyfit_kernels.bitboard import to_words
from everyfit_kernels.diagram import Diagram, extract
from everyfit_kernels.jit import Words
from everyfit_kernels.lanes import LANES
from everyfit_kernels.moves import Moves
from everyfit_kernels.sweep import (
    AHEAD,
    BATCH,
    CURSOR,
    DEAD,
    FIRST,
    LEVEL,
    SEEN,
    SIZE,
    SOLVED,
    SPREAD,
    STATES,
    WAITING,
    Levels,
    Scratch,
    States,
    connect,
    reach,
)
from everyfit_kernels.walk import OVERFLOW, PAUSED

EDGES = 6  # that there is room for, to a state
SLICE = 2_000_000  # states between two looks at the meter


def _row_bytes(scan: Scan) -> int:
    return 8 * scan.words + 8


def _rows(scan: Scan, number: int) -> Words:
    """Pages that are never written cost nothing, so arrays start at their full size."""
    return np.zeros((min(number + AHEAD + 2, 2**31 - 1), scan.words + 1), np.int64)


def _aligned(rows: int, words: int) -> Words:
    """Zeros that begin on a line of the cache, so that a short row is fetched in one go."""
    flat = np.zeros(rows * words + 8, np.int64)
    return flat[-flat.ctypes.data % 64 // 8 :][: rows * words].reshape(rows, words)


class Graph:
    """The graph for any choice of pieces that the counters can hold."""

    def __init__(
        self,
        scan: Scan,
        moves: Moves,
        counters: Counters,
        pieces: int,
        memory: int,
        meter: Meter,
        most_states: float = math.inf,
    ) -> None:
        """`pieces` is the most of all shapes, as the scan counts them."""
        if not counters.fit:
            raise TooLargeError
        self._memory, self._counters, self._choices = memory, counters, counters.for_moves(scan)
        self._connect(scan, moves, self._reach(scan, moves, pieces, meter, most_states), meter)

    def _reach(self, scan: Scan, moves: Moves, pieces: int, meter: Meter, most_states: float) -> Levels:
        cursor, spans = np.zeros(CURSOR, np.int64), np.zeros((scan.bits + 1, 3), np.int64)
        rows, table, waiting = (_rows(scan, self._memory // 3 // _row_bytes(scan)) for _ in range(3))
        levels = Levels(rows, spans, table, cursor)
        waiting[0], cursor[WAITING] = [*to_words(scan.board, scan.words), scan.all_groups + pieces], 1
        status = PAUSED
        while status == PAUSED:
            seen = int(cursor[SEEN])
            until = int(min(seen + SLICE, most_states + 1))
            status = reach(moves, scan.islands, levels, waiting, np.empty(1, np.int32), scan.empty(), until)
            meter.spend(int(cursor[SEEN]) - seen)
            if status == OVERFLOW or cursor[SEEN] > most_states:
                raise TooLargeError
        return levels._replace(table=_rows(scan, 0))

    def _connect(self, scan: Scan, moves: Moves, levels: Levels, meter: Meter) -> None:
        cursor, words = levels.cursor, 1 << self._counters.bits - 6
        spare = self._memory - int(levels.spans[-1, FIRST]) * _row_bytes(scan)
        states = min(spare // (8 * words + 4 + 8 * EDGES + SPREAD * _row_bytes(scan)), 2**27) + SOLVED + 1
        self._graph = graph = States(
            _aligned(states, words), np.zeros(states + 1, np.int32), np.empty((EDGES * states, 2), np.int32)
        )
        levels = levels._replace(table=_rows(scan, SPREAD * states + scan.bits))
        graph.finishes[SOLVED], cursor[STATES] = self._counters.leftovers(), SOLVED + 1
        most = 1 << (BATCH + 64 * moves.banks).bit_length()
        (slots, ends), child = np.zeros((2, most), np.int32), np.empty(most, np.int64)
        batch = Scratch(
            np.empty((most, scan.words + 1), np.int64), slots, child, ends, *np.zeros((2, words + LANES), np.int64)
        )
        status = PAUSED
        while status == PAUSED:
            until = int(levels.spans[cursor[LEVEL], FIRST]) - SLICE
            status = connect(moves, scan.islands, levels, self._choices, graph, batch, scan.empty(), until)
            meter.spend()
        if status == OVERFLOW:
            raise TooLargeError
        self._root = int(cursor[STATES]) - 1 if levels.spans[scan.bit[:-1].min(), SIZE] else DEAD

    def solves(self, copies: Sequence[int]) -> bool:
        choice = self._counters.choice(copies)
        return bool(int(self._graph.finishes[self._root, choice >> 6]) >> (choice & 63) & 1)

    def diagram(self, sets: Sequence[Sequence[int]], meter: Meter) -> Diagram:
        """All solutions for some choices of pieces, which share their nodes.

        Several must differ and must all have solutions. Each is then one of the first nodes, in their order.
        """
        graph, root = self._graph, self._root
        choices = np.array([self._counters.choice(copies) for copies in sets], np.int64)
        if not any(map(self.solves, sets)):
            return Diagram(*(np.zeros(size, np.int32) for size in (3, 0, 0)))  # two nodes, and no edge
        spare = self._memory - graph.finishes[:root].nbytes - 8 * int(graph.first[root + 1])
        room = min(min(self._memory // 3, max(spare, 0)) // 16 + len(choices), 2**31 - 2)
        first, child, slot, wanted = (np.empty(room, np.int32) for _ in range(4))
        waiting, node_of = np.full(root + 1, -1, np.int32), np.full(1 << self._counters.bits, -1, np.int32)
        nodes = extract(self._choices, graph, choices, Diagram(first, child, slot), waiting, wanted, node_of)
        if nodes < 0:
            raise TooLargeError
        meter.spend(nodes)
        return Diagram(first[: nodes + 1], child[: first[nodes]], slot[: first[nodes]])
