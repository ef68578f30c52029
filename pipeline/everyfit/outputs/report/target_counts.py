"""Reads the targets table in one pass, for the spread of the counts and for the few targets that stand out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from everyfit.model.tables import Numbers, counts_in
from everyfit.store.reading import RunReader

LISTED = 10  # of the hardest targets, and of the easiest
LISTED_UNSOLVABLE = 60


class Target(NamedTuple):
    id: int
    labels: dict[str, str | int]
    solutions: int
    cut: bool  # the limit was reached, so there may be more
    real: bool  # false for 30 February and its like


@dataclass
class TargetCounts:
    spread: Counter[int] = field(default_factory=Counter)  # how many targets have each number of solutions
    cut: int = 0  # how many targets reached the limit
    unreal_unsolvable: int = 0  # how many unsolvable targets are dates that do not exist
    hardest: list[Target] = field(default_factory=list)
    easiest: list[Target] = field(default_factory=list)
    unsolvable: list[Target] = field(default_factory=list)

    @property
    def stored(self) -> int:
        return self.spread.total()

    @property
    def solvable(self) -> int:
        return self.stored - self.spread[0]

    @property
    def extremes(self) -> dict[str, list[Target]]:
        """The hardest and the easiest targets, by heading. If all counts are equal, there is just one list."""
        if self.hardest:
            return {"Fewest solutions": self.hardest, "Most solutions": self.easiest}
        return {"With a solution": self.easiest} if self.easiest else {}

    @property
    def median(self) -> int:
        """The median count of the solvable targets. Of two middle values it is the lower, so that it occurs."""
        values = sorted(filter(None, self.spread))
        below = np.cumsum([self.spread[value] for value in values])
        return values[int(np.searchsorted(below, self.solvable / 2))]


def tally(values: Numbers) -> dict[int, int]:
    """Count how often each value occurs."""
    found, times = np.unique(values, return_counts=True)
    return dict(zip(found.tolist(), times.tolist(), strict=True))


def _targets(run: RunReader, rows: Any, positions: Numbers) -> list[Target]:
    counts = counts_in(rows)
    return [
        Target(
            row["target_id"],
            {name: row[name] for name in run.puzzle.label_names},
            int(counts[position]),
            not row["exhausted"],
            row.get("real_date", True),
        )
        for position in positions.tolist()
        for row in rows.slice(position, 1).to_pylist()
    ]


def read_counts(run: RunReader, also: Callable[[Any], None] | None = None) -> TargetCounts:
    """Read the targets table. `also` is called with each batch, which saves the caller a pass of its own."""
    counts = TargetCounts()
    for rows in run.batches("targets"):
        if also:
            also(rows)
        found = counts_in(rows)
        exact = rows["exhausted"].to_numpy()
        counts.spread.update(tally(found))
        counts.cut += int((~exact).sum())
        solvable = np.flatnonzero(found > 0)
        known = np.flatnonzero(exact & (found > 0))  # a count that was cut short cannot be among the fewest
        none = np.flatnonzero(found == 0)
        if "real_date" in rows.column_names:
            counts.unreal_unsolvable += int((~rows["real_date"].to_numpy()[none]).sum())
        for listed, among, sign in (counts.hardest, known, 1), (counts.easiest, solvable, -1):
            listed += _targets(run, rows, among[np.argsort(sign * found[among], kind="stable")[:LISTED]])
            listed.sort(key=lambda target: target.solutions, reverse=sign < 0)
            del listed[LISTED:]
        counts.unsolvable += _targets(run, rows, none[: LISTED_UNSOLVABLE - len(counts.unsolvable)])
    if counts.hardest:
        # In a small run the two lists overlap. Split them as near to the middle count as possible.
        values = sorted(filter(None, counts.spread))
        _, boundary, _ = sorted(
            [values[len(values) // 2], counts.hardest[-1].solutions + 1, counts.easiest[-1].solutions]
        )
        counts.hardest = [target for target in counts.hardest if target.solutions < boundary]
        counts.easiest = [target for target in counts.easiest if target.solutions >= boundary]
    return counts


def first_targets(run: RunReader, number: int) -> list[Target]:
    listed: list[Target] = []
    for rows in run.batches("targets", np.arange(number)):
        listed += _targets(run, rows, np.arange(len(rows)))
    return listed
