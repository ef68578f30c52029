"""A search as a tree of moves. Listing, counting, sampling and splitting are the same for every kind."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from everyfit_kernels.jit import Ints, Words
from everyfit_kernels.walk import FINISHED, FOUND, NODES, Walk

ROOT: Ints = np.zeros((1, 0), np.int32)  # the one start from which the whole tree is walked
SLICE = 500_000  # nodes between two looks at the meter
BATCH_CELLS = 1 << 21


def aligned(shape: tuple[int, ...]) -> Words:
    """An unfilled array that starts on a cache line, so that no row lies across two."""
    room = np.empty(math.prod(shape) + 8, np.int64)
    start = -room.ctypes.data % 64 // 8
    return room[start : start - 8].reshape(shape)


class StoppedError(Exception):
    """The work was cancelled, or has used up its budget of nodes."""


@dataclass
class Meter:
    """Counts nodes, and ends the work when it should."""

    nodes: int = 0
    budget: int | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def spend(self, nodes: int = 0) -> None:
        self.nodes += nodes
        if self.cancelled.is_set() or (self.budget is not None and self.nodes > self.budget):
            raise StoppedError


class Tree(ABC):
    depth: int  # the moves in a solution
    placement: Ints  # [slot]
    stack_shape: tuple[int, int]

    @abstractmethod
    def advance(self, walk: Walk, budget: int) -> int:
        """Call the kernel."""

    def begin(self, starts: Ints, stop: int, rows: int, digits: int = 1) -> Walk:
        return Walk(
            starts=np.ascontiguousarray(starts),
            stop=stop,
            found=np.empty((rows, stop + 1), np.int32),
            path=np.zeros(self.depth + 2, np.int32),
            stack=aligned(self.stack_shape),
            cursor=np.zeros(5, np.int64),
            total=np.zeros(digits, np.int64),
            before=np.empty((self.depth + 2, digits), np.int64),
        )

    def run_slice(self, walk: Walk, meter: Meter) -> int:
        before = int(walk.cursor[NODES])
        status = self.advance(walk, SLICE)
        meter.spend(int(walk.cursor[NODES]) - before)
        return status

    def paths(
        self, starts: Ints, stop: int, meter: Meter, rows: int = 256, wanted: int | None = None
    ) -> Iterator[Ints]:
        """Batches of the paths of `stop` moves, each path followed by its start.

        The first batch has at most `rows`, and one ends at the `wanted` path: no search goes further than asked.
        """
        most = BATCH_CELLS // (stop + 1)
        walk, status = self.begin(starts, stop, min(rows, most)), None
        while status != FINISHED:
            status = self.run_slice(walk, meter)
            found, room = int(walk.cursor[FOUND]), len(walk.found)
            if found:
                yield walk.found[:found]
                walk.cursor[FOUND] = 0
                room = min(room * 4, most) if found == room else room
                if wanted is not None and (wanted := wanted - found) > 0:
                    room = min(room, wanted)
                walk = walk._replace(found=np.empty((room, stop + 1), np.int32))

    def children(self, starts: Ints, meter: Meter) -> tuple[Ints, Ints]:
        """The paths one move longer, in order, and the start that each came from."""
        stop = starts.shape[1] + 1
        batches = list(self.paths(starts, stop, meter, rows=16 * len(starts) + 64))
        found = np.concatenate(batches) if batches else np.zeros((0, stop + 1), np.int32)
        return found[:, :-1], found[:, -1]

    def count(self, starts: Ints, meter: Meter) -> int:
        walk = self.begin(starts, self.depth, 0)
        while self.run_slice(walk, meter) != FINISHED:
            pass
        return int(walk.total[0])
