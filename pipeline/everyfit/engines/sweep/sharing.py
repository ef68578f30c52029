"""What the engines that share work between targets have in common."""

from abc import abstractmethod

import numpy as np

from everyfit.budget import Meter
from everyfit.engines.engine import Engine, Size
from everyfit.engines.search import Search
from everyfit.problems.targets import Batch
from everyfit_kernels.jit import Flags


class Sharing(Engine):
    """Gives the search's rows in the search's order, and raises TooLargeError if its tables do not fit."""

    name = "sweep"

    def __init__(self, search: Search) -> None:
        self._search, self.request = search, search.request

    @property
    def search(self) -> Search:
        return self._search

    @abstractmethod
    def pays(self) -> bool:
        """Whether it is likely to beat the search."""

    @property
    def size(self) -> Size:
        return Size(0, self.search.size.solutions)

    def symmetric(self, batch: Batch) -> Flags:
        """The targets whose count is changed by `distinct`."""
        if not self.request.distinct:
            return np.zeros(len(batch.ids), np.bool_)
        return np.asarray(self.search.keeping(batch.codes)[:, 1:].any(axis=1))

    def classes(self, batch: Batch, at: int, solutions: int, meter: Meter) -> int:
        """The distinct count of one of those, given all its solutions."""
        return solutions and self.search.count_target(batch.part(at, at + 1), meter, plain=solutions)
