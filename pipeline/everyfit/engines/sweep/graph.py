"""Building the sweep's graph within a budget of memory."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from everyfit.budget import Meter, TooLargeError
from everyfit.engines.scan import Scan, pack
from everyfit_kernels.diagram import Diagram, extract
from everyfit_kernels.moves import Moves
from everyfit_kernels.sweep import (
    DEAD,
    DEPTH,
    ROOT,
    SEEN,
    SOLVED,
    STATES,
    Choices,
    Scratch,
    States,
    explore,
    rehash,
)
from everyfit_kernels.walk import FINISHED, OVERFLOW

MOST_CHOICE_BITS = 14
MOST_FORGOTTEN = 8  # tables full of dead states
SLICE = 200_000  # states between two looks at the meter


class CounterField(NamedTuple):
    shift: int
    copies: int


def choice_bounds(scan: Scan) -> list[tuple[int, int]]:
    """The fewest and most copies of each shape, or zeros for one that need not be counted."""
    problem = scan.problem
    bounds = [
        (fewest, copies) if copies else (0, 0) for (fewest, _), copies in zip(problem.copies, scan.copies, strict=True)
    ]
    return without_largest(bounds) if problem.is_tight else bounds


def without_largest(bounds: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """If the pieces fill the board, the area says how many of the shape with the most copies a choice has."""
    largest = max(range(len(bounds)), key=lambda shape: bounds[shape][1])
    return [(0, 0) if shape == largest else pair for shape, pair in enumerate(bounds)]


def lay_out(copies: Sequence[int]) -> tuple[dict[int, CounterField], int]:
    """Each shape's counter in a choice of pieces, and the bits that they take."""
    counters, low, high = {}, 0, 6
    for shape in sorted(range(len(copies)), key=lambda shape: -copies[shape]):
        if bits := copies[shape].bit_length():
            counters[shape] = CounterField(low if low + bits <= 6 else high, copies[shape])
            low, high = (low + bits, high) if low + bits <= 6 else (low, high + bits)
    return counters, high


class Graph:
    """The graph for any choice of pieces within the upper bounds.

    A choice says how many of each shape may still be used. It finishes a full board if the lower bounds are met.
    """

    def __init__(
        self,
        scan: Scan,
        moves: Moves,
        bounds: Sequence[tuple[int, int]],
        pieces: int,
        memory: int,
        meter: Meter,
        most_states: float = math.inf,
    ) -> None:
        """`pieces` is the most of all shapes, as the scan counts them."""
        self._counters, bits = lay_out([most for _, most in bounds])
        if bits > MOST_CHOICE_BITS:
            raise TooLargeError
        self._memory, self._bits = memory, bits
        self._choices = self._make_choices(scan, len(bounds))
        # Pages that are never written cost nothing, so the arrays start at their full size.
        words = 1 << bits - 6
        states = min(memory // 3 // (8 * words + 4 + 8 * 8), 2**27)
        if states < 4:
            raise TooLargeError
        self._graph = graph = States(
            finishes=np.zeros((states, words), np.int64),
            first=np.zeros(states + 1, np.int32),
            edges=np.empty((8 * states, 2), np.int32),
            cursor=np.zeros(4, np.int64),
        )
        choice, solved = np.arange(1 << bits), np.ones(1 << bits, np.bool_)
        for shape, (shift, copies) in self._counters.items():
            solved &= choice >> shift & (1 << copies.bit_length()) - 1 <= copies - bounds[shape][0]
        solved &= choice & ~sum((1 << n.bit_length()) - 1 << shift for shift, n in self._counters.values()) == 0
        graph.finishes[SOLVED], graph.cursor[STATES], graph.cursor[DEPTH] = pack(solved), SOLVED + 1, -1
        self._explore(scan, moves, scan.all_groups + pieces, meter, most_states)

    def _make_choices(self, scan: Scan, shapes: int) -> Choices:
        choice = np.arange(1 << self._bits)
        stride, room = np.zeros(shapes + 1, np.int64), np.ones((shapes + 1, len(choice)), np.bool_)
        for shape, (shift, copies) in self._counters.items():
            stride[shape] = 1 << shift
            room[shape] = choice >> shift & (1 << copies.bit_length()) - 1 < copies
        assert scan.problem.matrix.shape is not None
        shape_of = np.append(scan.problem.matrix.shape, np.int32(shapes))[scan.move]
        return Choices(shape_of, stride, np.packbits(room, axis=1, bitorder="little").view(np.int64))

    def _explore(self, scan: Scan, moves: Moves, left: int, meter: Meter, most_states: float) -> None:
        board, cursor = scan.empty(), self._graph.cursor
        scratch = Scratch(
            seen=np.zeros((1 << 14, scan.words + 1), np.int64),
            frames=np.empty((scan.bits + 1, scan.words + 4), np.int64),
            pending=np.empty(((scan.bits + 1) * 64 * moves.banks + 1, 2), np.int32),
        )
        forgotten = 0
        while True:
            seen, table = int(cursor[SEEN]), scratch.seen
            full = forgotten + len(table) * 2 // 3
            if seen > most_states:
                raise TooLargeError
            if seen >= full:
                growths = (8, 2) if seen < 100_000 else (2,)
                growth = next((by for by in growths if (by + 1) * table.nbytes <= self._memory // 3), 1)
                if growth == 1:  # most states are dead as a rule, and can be found so again
                    forgotten = seen - int(cursor[STATES])
                    if cursor[STATES] > len(table) // 2 or forgotten > MOST_FORGOTTEN * len(table):
                        raise TooLargeError
                scratch = scratch._replace(seen=np.zeros((growth * len(table), scan.words + 1), np.int64))
                rehash(table, scratch.seen, board, SOLVED if growth == 1 else DEAD)
                continue
            status = explore(
                moves, scan.islands, self._choices, self._graph, scratch, board, left, min(full, seen + SLICE)
            )
            meter.spend(int(cursor[SEEN]) - seen)
            if status == OVERFLOW:
                raise TooLargeError
            if status == FINISHED:
                return

    def diagram(self, copies: Sequence[int], meter: Meter) -> Diagram:
        """All solutions for one choice of pieces."""
        graph, root = self._graph, int(self._graph.cursor[ROOT])
        choice = sum(copies[shape] << counter.shift for shape, counter in self._counters.items())
        if not int(graph.finishes[root, choice >> 6]) >> (choice & 63) & 1:
            return Diagram(*(np.zeros(size, np.int32) for size in (3, 0, 0)))  # two nodes, and no edge
        room = min(self._memory // 3 // 16, 2**31 - 2)
        first, child, slot, wanted = (np.empty(room, np.int32) for _ in range(4))
        waiting, node_of = np.full(root + 1, -1, np.int32), np.full(1 << self._bits, -1, np.int32)
        nodes = extract(self._choices, graph, choice, Diagram(first, child, slot), waiting, wanted, node_of)
        if nodes < 0:
            raise TooLargeError
        meter.spend(nodes)
        return Diagram(first[: nodes + 1], child[: first[nodes]], slot[: first[nodes]])
