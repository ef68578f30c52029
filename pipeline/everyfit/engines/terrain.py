"""The solver for terrain puzzles."""

from collections.abc import Iterator

import numpy as np

from everyfit import limits
from everyfit.engines.boards import AllBoards, ListedBoards, MatchingBoards, RandomBoards
from everyfit.engines.cover import CoverSolver
from everyfit.engines.once import once
from everyfit.engines.sampling import Size, sample
from everyfit.engines.search import SearchTree
from everyfit.engines.solver import Found
from everyfit.engines.targets import Batch, Targets
from everyfit.engines.tilings import Tilings
from everyfit.engines.tree import ROOT, Meter, Tree
from everyfit.errors import InputError
from everyfit.puzzles.job import Job
from everyfit.puzzles.model import Codes
from everyfit.puzzles.terrain import Terrain
from everyfit_kernels.jit import Bytes, Flags, Ints

FEW_BOARDS = 20  # are searched sooner than the tilings are indexed
INDEX_NODES = 2e9
SHARED_CELLS = 1 << 23  # of the boards in one task


class TerrainSolver(CoverSolver):
    def __init__(self, job: Job, memory: int) -> None:
        super().__init__(job, memory)
        assert isinstance(job.puzzle, Terrain)
        puzzle = self.puzzle = job.puzzle
        needs = list(dict.fromkeys([puzzle.letters, *puzzle.marks.values()]))
        self.suits: Flags = np.array([[letter in need for letter in puzzle.letters] for need in needs])
        by_form = np.zeros((len(self.placements.forms), self.placements.cells.shape[1]), np.uint8)
        for row, (_, form) in zip(by_form, self.placements.forms, strict=True):
            row[: len(form)] = [needs.index(puzzle.lies_on(mark)) for _, mark in form]
        # [placement, cell of the board] the row of `suits` for what lies there
        self.needs: Bytes = np.zeros((len(self.placements), len(puzzle.board.cells) + 1), np.uint8)
        cells = np.where(self.placements.cells < 0, -1, np.searchsorted(puzzle.board.cells, self.placements.cells))
        self.needs[np.arange(len(cells))[:, None], cells] = by_form[self.placements.form]
        self.needs = self.needs[:, :-1]
        self._clashes: Flags = np.ascontiguousarray(
            ~self.suits[self.needs].transpose(1, 2, 0)
        )  # [cell, ground, placement]
        self.targets = self._choose_targets()

    def _choose_targets(self) -> Targets:
        puzzle, options = self.puzzle, self.options
        if options.all_boards:
            return AllBoards(puzzle, lambda: self._tilings if self.engine == "sweep" else None)
        if options.random and (options.solvable or options.exactly is not None):
            return MatchingBoards(puzzle, options, self.suits, self._required_tilings)
        if options.random:
            return RandomBoards(puzzle, options, self.suits)
        if not options.boards:
            raise InputError(f"{puzzle.name} needs boards: give --board, --boards FILE, --random N or --all-boards.")
        return ListedBoards(puzzle.encode(options.boards))

    def fitting(self, code: Codes) -> Flags:
        """The placements whose marks suit the board's ground."""
        return np.asarray(~self._clashes[np.arange(len(code)), code].any(axis=0))

    def tree(self, code: Codes, allowed: Flags) -> Tree:
        return self.cover((), allowed & self.fitting(code))

    def paint(self, codes: Codes) -> Codes:
        return codes

    @once
    def _any_ground(self) -> Tree:
        return SearchTree(self.scan, self.scan.offering(self.allowed & ~self._clashes.all(axis=1).any(axis=0)), ())

    @once
    def _tilings_size(self) -> Size:
        return sample(self._any_ground, 192)

    @once
    def engine(self) -> str:
        if self.options.engine != "auto":
            return self.options.engine
        worth = self.targets.size > FEW_BOARDS and self._tilings_size.nodes < self.targets.size * (
            self.size.nodes + 2000
        )
        return "sweep" if worth and self._tilings_size.solutions <= limits.TILINGS else "search"

    @once
    def _tilings(self) -> Tilings | None:
        """The index, unless it is too large."""
        tree, meter = self._any_ground, self.meter()
        if self._tilings_size.nodes > INDEX_NODES:
            return None
        batches, found = [np.zeros((0, tree.depth), np.int32)], 0
        most = min(limits.TILINGS, self.memory // (8 * tree.depth + 4 * self.needs.shape[1]))
        for paths in tree.paths(ROOT, tree.depth, meter):
            batches.append(tree.placement[paths[:, :-1]])
            if (found := found + len(paths)) > most:
                return None
        self.unclaimed.append(meter.nodes)
        paths = np.concatenate(batches)
        needs = np.zeros((len(paths), self.needs.shape[1]), np.uint8)
        for column in paths.T:
            needs |= self.needs[column]
        return Tilings(paths, needs, self.suits, 10_000 if self.options.exactly else self.targets.size // 8)

    def _required_tilings(self) -> Tilings:
        if (tilings := self._tilings) is None:
            raise InputError(
                f"--solvable and --exactly need an index of the tilings, and this puzzle has more than the limit "
                f"of {limits.TILINGS:,}, or than --memory allows. Draw with --random alone."
            )
        return tilings

    def prepare(self) -> None:
        _ = self.engine == "sweep" and self._tilings

    def shared_span(self, counting: bool) -> int:
        if self._tilings_size.solutions > limits.TILINGS:
            return 1000
        if counting and self.options.all_boards and not self.options.distinct:
            return self.targets.size
        return SHARED_CELLS // len(self.puzzle.board.cells) * (4 if self.options.all_boards else 1)

    def find_shared(self, batch: Batch, starts: Ints | None, meter: Meter) -> tuple[int, Iterator[Found]] | None:
        if starts is not None or (tilings := self._tilings) is None:
            return None
        stream = tilings.find(batch.codes, None if self.options.distinct else self.options.limit, meter)
        return 0, (self.distinct_only(batch, found) for found in stream)

    def count_shared(self, start: int, stop: int, meter: Meter) -> int | None:
        if self.engine != "sweep" or (tilings := self._tilings) is None:
            return None
        if self.options.all_boards and stop - start == self.targets.size:
            return tilings.count_all()
        return tilings.count(self.targets.batch(start, stop, meter).codes, meter)
