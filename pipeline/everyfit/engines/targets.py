"""The targets of a job, which tasks take in runs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from everyfit.engines.tree import Meter
from everyfit.puzzles.groups import Group, target_ids
from everyfit.puzzles.model import Codes
from everyfit.puzzles.when import Where
from everyfit_kernels.jit import Words


class Batch(NamedTuple):
    ids: Words  # rising
    codes: Codes


class Targets(ABC):
    size: int
    keeps_unsolvable = True

    @abstractmethod
    def batch(self, start: int, stop: int, meter: Meter) -> Batch:
        """The targets at these positions. Where unsolvable ones are not kept, they may be missing."""

    def span(self, most: int) -> int:
        """How many targets to give a task that could take `most`."""
        return most

    def examples(self, meter: Meter) -> list[Codes]:
        """A few targets from all over."""
        places = {(self.size * step * 382 // 1000 + step) % self.size for step in range(1, 5)}
        return [code for place in sorted(places) for code in self.batch(place, place + 1, meter).codes]


class LabelTargets(Targets):
    """One label of each group, the last group changing fastest. With no groups there is one target."""

    def __init__(self, groups: Sequence[Group], where: Where) -> None:
        self.groups, self.ids = groups, target_ids(groups, where)
        self.lengths = [len(where.get(group.name, group.labels)) for group in groups]
        self.size = len(self.ids)

    def batch(self, start: int, stop: int, meter: Meter) -> Batch:
        ids = rest = self.ids[start:stop]
        codes = np.empty((len(ids), len(self.groups)), np.uint8)
        for index in reversed(range(len(self.groups))):
            rest, codes[:, index] = np.divmod(rest, len(self.groups[index].labels))
        return Batch(ids, codes)

    def span(self, most: int) -> int:
        """Whole months, or whole days, which the sweep can pick out exactly."""
        unit = 1
        for length in reversed(self.lengths):
            if unit * length > 1.5 * most:
                break
            unit *= length
        return max(1, most // unit) * unit

    def open_cells(self, codes: Codes) -> list[int]:
        """The cells that any of these targets leaves open."""
        return [
            group.cells[at] for group, column in zip(self.groups, codes.T, strict=True) for at in set(column.tolist())
        ]
