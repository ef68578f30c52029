"""The index of a terrain puzzle's tilings, which answers any board with no search."""

import math
from collections.abc import Iterator

import numpy as np

from everyfit.engines.scan import pack
from everyfit.engines.solver import Found
from everyfit.engines.tree import BATCH_CELLS, Meter
from everyfit.puzzles.model import Codes
from everyfit_kernels.jit import Bytes, Flags, Ints
from everyfit_kernels.terrain import Index, solve_boards

INDEX_BYTES = 1 << 24
SLICE_WORDS = 1 << 26  # boards times words of tilings between two looks at the meter


class Tilings:
    def __init__(self, paths: Ints, needs: Bytes, suits: Flags, boards: int) -> None:
        """`needs[tiling, cell]` is a row of `suits`, which says what grounds will do there."""
        self.paths, self.needs, self.suits = paths, needs, suits
        cells, grounds = needs.shape[1], suits.shape[1]
        words = max(1, -(-len(paths) // 64))
        # Longer chunks make look-ups quicker, and the index slower to build.
        chunks = next(
            (n for n in range(1, cells) if grounds ** -(-cells // n) <= min(boards, INDEX_BYTES // (8 * words * n))),
            cells,
        )
        chunk = -(-cells // chunks)
        self.keys = -(-cells // chunk)
        suited = np.zeros((self.keys, grounds**chunk, words), np.int64)
        padded = np.zeros((grounds, 64 * words), np.bool_)
        for at in range(self.keys):
            table = np.full((1, words), -1, np.int64)
            for cell in range(at * chunk, min((at + 1) * chunk, cells)):
                padded[:, : len(paths)] = suits[needs[:, cell]].T
                table = (table[:, None] & pack(padded).reshape(grounds, words)).reshape(-1, words)
            suited[at, : len(table)] = table
        filled = np.zeros((*suited.shape[:2], -(-words // 64) * 64), np.bool_)
        filled[:, :, :words] = suited != 0
        self.index = Index(suited, pack(filled).reshape(*suited.shape[:2], -1), chunk, grounds)
        self.slice = max(1, SLICE_WORDS // words)

    def _solve(self, boards: Codes, limit: int, rows: int) -> tuple[int, int, Ints, Ints]:
        owners, tilings = np.empty((2, rows), np.int32)
        done, found = solve_boards(
            self.index, boards[: self.slice], limit, np.empty(self.keys, np.int64), owners, tilings
        )
        return done, found, owners, tilings

    def find(self, boards: Codes, limit: int | None, meter: Meter) -> Iterator[Found]:
        start, most = 0, min(limit or len(self.paths), len(self.paths))
        while start < len(boards):
            meter.spend()
            done, found, owners, tilings = self._solve(
                boards[start:], most, max(most, BATCH_CELLS // self.paths.shape[1])
            )
            yield Found(owners[:found] + np.int32(start), self.paths[tilings[:found]])
            start += done

    def count(self, boards: Codes, meter: Meter) -> int:
        total = 0
        for start in range(0, len(boards), self.slice):
            meter.spend()
            total += self._solve(boards[start:], len(self.paths), 0)[1]
        return total

    def count_all(self) -> int:
        """The solutions of all boards: each tiling solves as many as its cells leave choices."""
        choices, tilings = np.unique(np.sort(self.suits.sum(axis=1)[self.needs], axis=1), axis=0, return_counts=True)
        return sum(math.prod(row) * number for row, number in zip(choices.tolist(), tilings.tolist(), strict=True))
