"""The `sweep` engine: one graph for all targets, within a budget of memory."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from everyfit.engines.scan import Scan
from everyfit.engines.tree import Meter
from everyfit_kernels.bitboard import to_bitboard
from everyfit_kernels.diagram import Diagram, extract
from everyfit_kernels.moves import Moves
from everyfit_kernels.sweep import (
    DEPTH,
    ROOT,
    SEEN,
    SOLVED,
    STATES,
    Choices,
    Graph,
    Scratch,
    explore,
    rehash,
)
from everyfit_kernels.walk import FINISHED, OVERFLOW

MOST_CHOICE_BITS = 14
SLICE = 200_000  # states between two looks at the meter


class TooLargeError(Exception):
    """The sweep does not fit, and a search must do the work."""


class Counter(NamedTuple):
    shift: int
    copies: int


def lay_out(copies: Sequence[int]) -> tuple[dict[int, Counter], int]:
    """Each shape's counter in a choice of pieces, and the bits that they take.

    The shape with the most copies gets none: the area says how many of it a choice has.
    """
    counters, low, high = {}, 0, 6
    for shape in sorted(range(len(copies)), key=lambda shape: -copies[shape])[1:]:
        if bits := copies[shape].bit_length():
            counters[shape] = Counter(low if low + bits <= 6 else high, copies[shape])
            low, high = (low + bits, high) if low + bits <= 6 else (low, high + bits)
    return counters, high


class Sweep:
    """The graph for any choice of at most `copies[shape]` pieces of each shape."""

    def __init__(
        self,
        scan: Scan,
        moves: Moves,
        copies: Sequence[int],
        memory: int,
        meter: Meter,
        most_states: float = math.inf,
    ) -> None:
        self._counters, bits = lay_out(copies)
        if bits > MOST_CHOICE_BITS:
            raise TooLargeError
        self._memory, self._bits = memory, bits
        self._choices = self._make_choices(scan, len(copies))
        # Pages that are never written cost nothing, so the arrays start at their full size.
        words = 1 << bits - 6
        states = min(memory // 3 // (8 * words + 4 + 8 * 8), 2**27)
        if states < 4:
            raise TooLargeError
        self._graph = graph = Graph(
            finishes=np.zeros((states, words), np.int64),
            first=np.zeros(states + 1, np.int32),
            edges=np.empty((8 * states, 2), np.int32),
            cursor=np.zeros(4, np.int64),
        )
        graph.finishes[SOLVED, 0], graph.cursor[STATES], graph.cursor[DEPTH] = 1, SOLVED + 1, -1
        left = scan.all_groups + sum(unit * number for unit, number in zip(scan.units, copies, strict=True))
        self._explore(scan, moves, left, meter, most_states)

    def _make_choices(self, scan: Scan, shapes: int) -> Choices:
        choice = np.arange(1 << self._bits)
        stride, room = np.zeros(shapes + 1, np.int64), np.ones((shapes + 1, len(choice)), np.bool_)
        for shape, (shift, copies) in self._counters.items():
            stride[shape] = 1 << shift
            room[shape] = choice >> shift & (1 << copies.bit_length()) - 1 < copies
        shape_of = np.append(scan.placements.shape, np.int32(shapes))[scan.placement]
        return Choices(shape_of, stride, np.packbits(room, axis=1, bitorder="little").view(np.int64))

    def _explore(self, scan: Scan, moves: Moves, left: int, meter: Meter, most_states: float) -> None:
        board, cursor = to_bitboard(scan.board, scan.words), self._graph.cursor
        scratch = Scratch(
            seen=np.zeros((1 << 14, scan.words + 1), np.int64),
            frames=np.empty((scan.bits + 1, scan.words + 4), np.int64),
            pending=np.empty(((scan.bits + 1) * 64 * moves.banks + 1, 2), np.int32),
        )
        while True:
            seen, full = int(cursor[SEEN]), len(scratch.seen) * 2 // 3
            if seen >= full:
                growth = 8 if seen < 100_000 else 2
                if (growth + 1) * scratch.seen.nbytes > self._memory // 3 or seen > most_states:
                    raise TooLargeError
                larger = np.zeros((growth * len(scratch.seen), scan.words + 1), np.int64)
                rehash(scratch.seen, larger, board)
                scratch = scratch._replace(seen=larger)
                continue
            status = explore(
                moves, scan.islands, self._choices, self._graph, scratch, board, left, min(full, seen + SLICE)
            )
            meter.spend(int(cursor[SEEN]) - seen)
            if status == OVERFLOW:
                raise TooLargeError
            if status == FINISHED:
                return

    def diagram(self, copies: Sequence[int], meter: Meter) -> Diagram | None:
        """All solutions that use exactly these pieces, which must have the right area. None if there are none."""
        graph, root = self._graph, int(self._graph.cursor[ROOT])
        choice = sum(copies[shape] << counter.shift for shape, counter in self._counters.items())
        if not int(graph.finishes[root, choice >> 6]) >> (choice & 63) & 1:
            return None
        room = min(self._memory // 3 // 16, 2**31 - 2)
        first, child, slot, wanted = (np.empty(room, np.int32) for _ in range(4))
        waiting, node_of = np.full(root + 1, -1, np.int32), np.full(1 << self._bits, -1, np.int32)
        nodes = extract(self._choices, graph, choice, Diagram(first, child, slot), waiting, wanted, node_of)
        if nodes < 0:
            raise TooLargeError
        meter.spend(nodes)
        return Diagram(first[: nodes + 1], child[: first[nodes]], slot[: first[nodes]])
