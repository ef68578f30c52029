"""Which items each placement covers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from everyfit_kernels.jit import Flags, Ints


@dataclass(frozen=True, eq=False)
class Matrix:
    """An entry is one item of one placement.

    The first `cells` items can be covered once at most, and have no colours. The others are counted, as the
    copies of a shape are, or coloured. A placement that lists a counted item twice covers it twice.
    """

    items: int
    cells: int
    first: Ints  # [placement] its first entry, and at the end their number
    item: Ints  # [entry]
    colour: Ints  # [entry] 0 for none; placements that give an item one colour may share it

    @classmethod
    def of_rows(cls, items: int, cells: int, rows: Ints, colours: Ints | None = None) -> "Matrix":
        """From a row of items for each placement, padded with -1."""
        given = rows >= 0
        first = np.concatenate([[0], np.cumsum(given.sum(axis=1))]).astype(np.int32)
        colour = np.zeros(first[-1], np.int32) if colours is None else colours[given].astype(np.int32)
        return cls(items, cells, first, rows[given].astype(np.int32), colour)

    def __len__(self) -> int:
        return len(self.first) - 1

    @cached_property
    def placement(self) -> Ints:
        """[entry]"""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.first))

    def total(self, values: np.typing.NDArray[np.generic]) -> Ints:
        """For each placement, the sum of a value for each of its items."""
        sums = np.concatenate([[0], np.cumsum(values[self.item], dtype=np.int64)])
        return np.diff(sums[self.first]).astype(np.int32)

    def rows(self, entries: Flags | None = None) -> Ints:
        """A row of items for each placement, padded with -1; of some entries, or of all."""
        item, owner = (self.item, self.placement) if entries is None else (self.item[entries], self.placement[entries])
        lengths = np.bincount(owner, minlength=len(self))
        rows = np.full((len(self), max(1, lengths.max(initial=0))), -1, np.int32)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = item
        return rows

    @cached_property
    def covers(self) -> Ints:
        """[placement] its cells, padded with -1. Tables by cell have a spare last entry for that."""
        return self.rows(self.item < self.cells)

    @cached_property
    def sizes(self) -> Ints:
        """[placement] its number of cells."""
        return self.total(np.arange(self.items) < self.cells)

    @cached_property
    def shape(self) -> Ints | None:
        """[placement] its counted item, from 0, if each has just one and those that share it have one size."""
        if self.items == self.cells:
            return None
        if self.colour.any() or (np.diff(self.first) != self.sizes + 1).any() or not self.sizes.all():
            return None
        shape: Ints = self.item[self.item >= self.cells] - self.cells
        return shape if (self._areas(shape)[shape] == self.sizes).all() else None

    def _areas(self, shape: Ints) -> Ints:
        areas = np.zeros(self.items - self.cells, np.int32)
        areas[shape] = self.sizes
        return areas

    @cached_property
    def areas(self) -> list[int]:
        """[shape] its number of cells, or 0 if it fits nowhere. Empty if placements have no shapes."""
        return [] if self.shape is None else self._areas(self.shape).tolist()

    def touching(self, items: Ints | list[int]) -> Flags:
        """Which placements cover any of the items."""
        marked = np.zeros(self.items, np.bool_)
        marked[items] = True
        return self.total(marked) > 0

    def items_of(self, placement: int) -> Ints:
        return self.item[self.first[placement] : self.first[placement + 1]]
