"""Reads the solutions table in one pass, to count the uses of each placement and to keep the rows to draw."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from everyfit.model.solution import SolutionData
from everyfit.model.tables import Numbers, ids_in
from everyfit.runtime.progress import measured
from everyfit.store.reading import RunReader


def stored_solutions(run: RunReader) -> int:
    return sum(part.rows for receipt in run.receipts.values() for part in receipt.parts if part.table == "solutions")


class SolutionScan:
    """Keeps the first solution of each target in `ids`, and `spaced` more from even steps through the table.

    `uses` counts the solutions that have each placement, and `solutions` counts the rows.
    """

    def __init__(self, run: RunReader, ids: Numbers, spaced: int) -> None:
        self._run = run
        self._kept = list[Any]()
        self.uses = np.zeros(len(run.placed), np.int64)
        self.solutions = 0
        total = stored_solutions(run)
        positions = np.unique(np.linspace(0, max(0, total - 1), spaced).astype(np.int64))
        with measured(lambda: self.solutions / max(1, total)):
            for rows in run.batches("solutions") if total else ():
                for name in run.puzzle.solution_columns:
                    self.uses += np.bincount(ids_in(rows[name]), minlength=len(self.uses))
                firsts = np.flatnonzero(rows["solution_index"].to_numpy() == 0)
                here = positions - self.solutions
                wanted = np.union1d(
                    firsts[np.isin(rows["target_id"].to_numpy()[firsts], ids)],
                    here[(here >= 0) & (here < len(rows))],
                )
                if len(wanted):
                    self._kept.append(rows.take(wanted))
                self.solutions += len(rows)

    def kept(self) -> Iterator[SolutionData]:
        for rows in self._kept:
            for batch in rows.to_batches(1024):
                yield from map(self._run.solution, batch.to_pylist())
