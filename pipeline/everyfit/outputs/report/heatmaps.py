"""Arranges the counts of a puzzle with groups of labels, such as the calendar, as a stack of heatmaps."""

import math
import re
from calendar import monthrange
from itertools import product
from typing import Any

import numpy as np

from everyfit.model.puzzle import DateUnit, Puzzle
from everyfit.model.tables import Numbers, counts_in
from everyfit.outputs.summary import found_so_far
from everyfit.rendering.svg_text import clean
from everyfit.store.reading import RunReader

# Beyond either limit, only the totals over the further groups are shown.
MOST_TARGETS = 20_000
MOST_LAYERS = 64
# These surrogates hold the places of the axes' labels in a title. No puzzle file can contain them.
ACROSS = "\ud800"
DOWN = "\ud801"
LEAP_YEAR = 2000
MISSING = -1  # the count of a target that is not stored yet
UNASKED = -2  # the count of a target that falls on none of the run's dates


class Heatmaps:
    """The counts of all targets, in layers.

    Two groups of labels make the axes, and each choice of labels from the other groups is a layer. For the calendar,
    the axes are the day and the month, and each weekday is a layer.
    """

    def __init__(self, run: RunReader, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.limit = run.job.options.limit
        where = run.job.chosen_labels()
        self._date_ranges = run.job.date_ranges
        groups = puzzle.choices
        units = puzzle.date_units
        self._names = list(groups)
        self._chosen = [list(map(labels.index, where[name])) for name, labels in groups.items()]
        by_size = sorted(range(len(groups)), key=lambda index: -len(self._chosen[index]))
        self.axes = [units["day"].group, units["month"].group] if units else by_size[:2]  # across, down
        self.others = [index for index in range(len(groups)) if index not in self.axes]
        sizes = list(map(len, groups.values()))
        found = np.full(math.prod(sizes), UNASKED, np.int64 if found_so_far(run) < 2**63 else object)
        found[run.job.target_ids()] = MISSING
        for rows in run.batches("targets"):
            found[rows["target_id"].to_numpy()] = counts_in(rows)
        ids = np.arange(len(found)).reshape(sizes)[np.ix_(*self._chosen)]
        # `ids` and `found` (the counts) are indexed by layer, and then by cell in reading order.
        self.ids = ids.transpose(self.others + self.axes[::-1]).reshape(-1, len(self.across) * len(self.down))
        self.found = found[self.ids]
        self.layered = len(self.ids) > 1 and self.ids.size <= MOST_TARGETS and len(self.ids) <= MOST_LAYERS
        # For each cell, a target to illustrate the totals with: the first that has a solution.
        self._examples = self.ids[(self.found > 0).argmax(axis=0), np.arange(self.ids.shape[1])]

    def _labels(self, index: int) -> list[str]:
        return [clean(self.puzzle.choices[self._names[index]][at]) for at in self._chosen[index]]

    def names(self, indices: list[int]) -> list[str]:
        return [clean(self._names[index], 64) for index in indices]

    @property
    def across(self) -> list[str]:
        return self._labels(self.axes[0])

    @property
    def down(self) -> list[str]:
        return self._labels(self.axes[1]) if len(self.axes) > 1 else [""]

    @property
    def sparse(self) -> bool:
        """Whether no cell has two targets, as with the dates of one year. The totals then show every target."""
        return self.layered and bool(((self.found != UNASKED).sum(axis=0) <= 1).all())

    @property
    def drawn(self) -> Numbers:
        """The targets that the page can show a solution of."""
        return self.ids.ravel() if self.layered else self._examples

    def place(self, target: int) -> tuple[int, int]:
        """Return a target's layer on the page, where layer 0 holds the totals, and its cell."""
        layer, cell = np.argwhere(self.ids == target)[0].tolist()
        return layer + 1 if self.layered else 0, cell

    def _title(self, chosen: tuple[str, ...]) -> list[str | int]:
        """Return a layer's title as a list of words, with 0 and 1 where the labels of the two axes go."""
        labels = dict(zip(self.axes, (ACROSS, DOWN), strict=False)) | dict(zip(self.others, chosen, strict=False))
        title = self.puzzle.title({name: labels.get(at, "") for at, name in enumerate(self._names)})
        if not chosen and not self.puzzle.date_units:
            title = self.puzzle.title({self._names[at]: labels[at] for at in sorted(labels)})
        return [
            (ACROSS, DOWN).index(word) if word in (ACROSS, DOWN) else clean(word, 200)
            for word in re.split(f"([{ACROSS}{DOWN}])", title.strip())
        ]

    def _layer(
        self, chosen: tuple[str, ...], found: Numbers, examples: Numbers, boards: dict[int, int]
    ) -> dict[str, Any]:
        """Describe one layer of the page, whose counts are the sum of the rows of `found`."""
        missing = found == MISSING
        short = missing | (found >= self.limit) if self.limit else missing
        totals = np.where((found < 0).all(axis=0), MISSING, found.clip(0).sum(axis=0))
        return {
            "name": clean(", ".join(chosen), 200) or "All",
            "title": self._title(chosen),
            "targets": (found != UNASKED).sum(axis=0).tolist(),
            "counts": [None if total == MISSING else total for total in totals.tolist()],
            "short": np.flatnonzero(short.any(axis=0) & (totals != MISSING)).tolist(),
            "boards": [boards.get(target) for target in examples.tolist()],
        }

    def layers(self, boards: dict[int, int]) -> list[dict[str, Any]]:
        """Describe all layers for the page's script. `boards` has the number of each target's picture."""
        choices = product(*map(self._labels, self.others))
        if len(self.ids) == 1:
            return [self._layer(next(choices), self.found, self.ids[0], boards)]
        layers = [self._layer((), self.found, self._examples, boards)]
        if self.layered:
            for at, chosen in enumerate(choices):
                layers.append(self._layer(chosen, self.found[at : at + 1], self.ids[at], boards))
        return layers

    def dates(self) -> dict[str, Any] | None:
        """Return a calendar's labels as numbers, so that the script can find real dates.

        See `Dates` in static/dates.js.
        """
        units = self.puzzle.date_units
        if not units:
            return None

        def numbers(unit: DateUnit | None) -> list[int]:
            return [unit.numbers[at] for at in self._chosen[unit.group]] if unit and unit.numbers else []

        days = numbers(units["day"])
        months = numbers(units["month"])
        names = {
            unit.group: (name, unit) for name, unit in units.items() if name in ("weekday", "year") and unit.numbers
        }
        longest = np.array([monthrange(LEAP_YEAR, month)[1] for month in months])
        layers: list[dict[str, int] | None] = []
        if names.keys() == set(self.others) and (self.layered or len(self.ids) == 1):
            choices = product(*([(names[at][0], n) for n in numbers(names[at][1])] for at in self.others))
            if self.layered:
                layers.append(None)  # for the totals
            layers.extend(map(dict, choices))
        years = sorted({year for first, last in self._date_ranges for year in range(first.year, last.year + 1)})
        return {
            "days": days,
            "months": months,
            "layers": layers,
            "years": years or numbers(units.get("year")),
            "first": str(self._date_ranges[0][0]) if self._date_ranges else None,
            "unreal": np.flatnonzero(np.array(days) > longest[:, None]).tolist(),
        }
