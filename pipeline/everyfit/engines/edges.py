"""The solver for edge matching."""

import threading
from collections.abc import Callable

import numpy as np

from everyfit.engines.faces import Faces, Joints
from everyfit.engines.once import once
from everyfit.engines.sampling import sample
from everyfit.engines.solver import Solver
from everyfit.engines.targets import LabelTargets
from everyfit.engines.tree import Tree
from everyfit.puzzles.edges import SIDES, Edges
from everyfit.puzzles.job import Job
from everyfit.puzzles.model import Codes
from everyfit_kernels.edges import SLACKS
from everyfit_kernels.jit import Flags, Ints

QUICK_SEARCH = 40_000_000  # nodes; a better order would save less than finding it costs


def cell_orders(points: list[tuple[int, int]]) -> list[list[int]]:
    """Ways to fill a board from its top left, as positions in `points`."""
    bottom, right = (max(axis) for axis in zip(*points, strict=True))

    def spiral(row: int, col: int) -> tuple[int, ...]:
        ring = min(row, col, bottom - row, right - col)
        return (ring, 0, row + col) if row == ring or col == right - ring else (ring, 1, -row - col)

    keys: list[Callable[[int, int], tuple[int, ...]]] = [
        lambda row, col: (row, col) if right <= bottom else (col, row),  # along the short side
        lambda row, col: (row, col),
        lambda row, col: (col, row),
        spiral,
        lambda row, col: (
            min(row, col),
            row > col,
            row + col,
        ),  # the top row and left column, then the rest alike
        lambda row, col: (max(row, col), min(row, col), row),  # ever larger squares
        lambda row, col: (0, row, col) if 2 * row < bottom else (1, col, row),  # rows, and then shorter columns
        lambda row, col: (0, col, row) if 2 * col < right else (1, row, col),
    ]
    orders = {tuple(sorted(range(len(points)), key=lambda at: key(*points[at]))): None for key in keys}
    return [list(order) for order in orders]


class EdgesSolver(Solver):
    engines = ("auto", "search")

    def __init__(self, job: Job, memory: int) -> None:
        super().__init__(job, memory)
        assert isinstance(job.puzzle, Edges)
        self.puzzle, self.targets = job.puzzle, LabelTargets((), {})
        self.points = [(row, col) for _, row, col in job.puzzle.board.words]
        index = {point: at for at, point in enumerate(self.points)}
        self.neighbours = [
            [index.get((row + down, col + right), -1) for _, down, right in SIDES] for row, col in self.points
        ]
        self.cell: Ints = np.searchsorted(job.puzzle.board.cells, self.placements.corner).astype(np.int32)
        self.copies = np.array([shape.copies for shape in job.puzzle.shapes])
        self.names = sorted({label for _, form in self.placements.forms for label in form[0][1]})
        number = {name: at for at, name in enumerate(self.names)}
        self.sides = np.array([[number[label] for label in form[0][1]] for _, form in self.placements.forms], np.int32)
        self.pairs = np.zeros((len(number), len(number)), np.bool_)
        for label, other in job.puzzle.pairs:
            self.pairs[number[label], number[other]] = True
        self._trees: dict[bytes, Tree] = {}
        self._lock = threading.Lock()

    @property
    def position(self) -> Ints:
        return np.arange(self.puzzle.board.volume + 1, dtype=np.int32)

    @once
    def usable(self) -> Flags:
        placements, outside = self.placements, (np.array(self.neighbours) < 0)[self.cell]
        usable = placements.searched.copy()
        if self.puzzle.border is not None:
            shows = np.array([name == self.puzzle.border for name in self.names])[self.sides]
            usable &= (shows[placements.form] | ~outside).all(axis=1)
        if self.options.prune:
            usable &= (np.asarray(self.pairs.any(axis=1))[self.sides][placements.form] | outside).all(axis=1)
            for slack, costs in self.slacks(usable):
                usable &= ~costs if slack == 0 else slack > 0
            usable &= self.puzzle.mismatch() is None
        return usable

    def slacks(self, allowed: Flags) -> list[tuple[int, Flags]]:
        """Limits on how often some placements can be made, tightest first (Hall's condition).

        Cells that only certain tiles fit leave only so many of those for other cells. Likewise, tiles
        that fit only certain cells leave only so many of those for other tiles.
        """
        shape, cells = self.placements.shape, np.ones(len(self.points), np.int64)
        fits = np.zeros((len(cells), len(self.copies)), np.bool_)
        fits[self.cell[allowed], shape[allowed]] = True
        slacks = []
        for table, demand, supply, mine, theirs in (
            (fits, cells, self.copies, self.cell, shape),
            (fits.T, self.copies, cells, shape, self.cell),
        ):
            for row in {row.tobytes(): row for row in table}.values():
                within = np.asarray(~(table & ~row).any(axis=1))
                slack, costs = (
                    int(supply[row].sum() - demand[within].sum()),
                    allowed & row[theirs] & ~within[mine],
                )
                if slack < 0 or costs.any():
                    slacks.append((slack, costs))
        return sorted(slacks, key=lambda pair: pair[0])[:SLACKS]

    def tree(self, code: Codes, allowed: Flags) -> Tree:
        with self._lock:
            if (key := allowed.tobytes()) not in self._trees:
                self._trees[key] = self._best_tree(allowed)
            return self._trees[key]

    def _best_tree(self, allowed: Flags) -> Tree:
        """Sample the orders, and the better ones again more closely while that costs little beside the search."""
        slacks = [(max(0, slack), costs) for slack, costs in self.slacks(allowed)] if self.options.prune else []
        faces = Faces(self.placements, Joints(self.neighbours, self.sides, self.pairs), allowed, slacks)
        orders = cell_orders(self.points)
        trees = [faces.tree(orders[0])]
        width = 24
        # A narrow sample can be several times too high, so a second one confirms it.
        if self.options.engine == "search" or any(sample(trees[0], n).nodes < QUICK_SEARCH for n in (48, 300)):
            return trees[0]
        trees += map(faces.tree, orders[1:])
        while True:
            sizes = sorted((sample(tree, width).nodes, at) for at, tree in enumerate(trees))
            trees = [trees[at] for nodes, at in sizes[: len(sizes) // 2 + 1] if nodes <= 4 * sizes[0][0]]
            width *= 6
            cost = len(trees) * width * len(self.points) ** 2
            if len(trees) == 1 or cost > min(sizes[0][0] / 16, 2e7):
                return trees[0]
