"""Finding solutions that stand twice, whatever the order of pieces that look the same."""

from itertools import islice

import numpy as np

from everyfit.model.tables import Numbers
from everyfit.rules.base import BaseRule


class RepeatFinder:
    """A solution's print is the sum of a random 128-bit number for each of its placements.

    Equal solutions always have equal prints. In a `distinct` run the print is the least of its images'.
    A piece that is left out has the id -1, and adds 0.
    """

    def __init__(self, rule: BaseRule, distinct: bool) -> None:
        symmetries = list(islice(rule.symmetries(), None if distinct else 1))
        most = max(int(numbers.max(initial=0)) for _, numbers in symmetries)
        random = np.random.default_rng(0).integers(2**64, size=(2, most + 1), dtype=np.uint64)
        self.symmetries = [(cells, np.pad(random[:, numbers], ((0, 0), (0, 1)))) for cells, numbers in symmetries]
        self.waiting: list[Numbers] = []

    def add(self, ids: Numbers, pieces: list[Numbers], painted: Numbers, target: Numbers) -> None:
        least = None
        for cells, values in self.symmetries:
            prints = np.stack([sum(half[column] for column in pieces) for half in values])
            keeps = (painted[:, cells] == painted).all(axis=1)[target]
            least = prints if least is None else np.where(keeps & (prints[0] < least[0]), prints, least)
        assert least is not None
        self.waiting.append(np.vstack([least + ids.astype(np.uint64), ids.astype(np.uint64)]))

    def take(self) -> Numbers:
        """The targets of the repeats among the rows added since last time."""
        rows, self.waiting = np.hstack([np.zeros((3, 0), np.uint64), *self.waiting]), []
        ordered = np.sort(rows[0])
        suspects = rows[:, np.isin(rows[0], ordered[1:][ordered[1:] == ordered[:-1]])]
        unique, times = np.unique(suspects, axis=1, return_counts=True)
        return np.repeat(unique[2], times - 1)
