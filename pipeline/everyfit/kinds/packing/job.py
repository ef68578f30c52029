"""The job of a packing puzzle, whose targets are chosen by their labels or by real dates."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from everyfit.errors import InputError, option
from everyfit.kinds.board.job import BoardJob
from everyfit.kinds.packing.dates import parse_dates
from everyfit.kinds.packing.groups import Group
from everyfit.kinds.packing.puzzle import Packing
from everyfit.kinds.packing.when import parse_when, read_target
from everyfit.kinds.packing.where import Where, parse_where
from everyfit.model.job import GivenPiece, Options, TargetReader
from everyfit.model.puzzle import Dates, Puzzle
from everyfit.model.solution import SolutionData
from everyfit.notation.where import where_pairs
from everyfit.rendering.symbols import EMPTY
from everyfit.validation import limits
from everyfit.validation.documents import Document, fold

MOST_RANGES = 12  # of dates, that `choice` spells out


class PackingOptions(Options, frozen=True, kw_only=True):
    where: Where = {}  # noqa: RUF012
    dates: Dates = ()


class PackingJob(BoardJob):
    OPTIONS = PackingOptions
    puzzle: Packing
    options: PackingOptions

    @classmethod
    def parse(cls, puzzle: Puzzle, given: Document) -> Self:
        assert isinstance(puzzle, Packing)
        chosen: Document = {"where": parse_where(puzzle, given.get("where", {}))}
        if "dates" in given:
            chosen["dates"] = parse_dates(puzzle, given["dates"], chosen["where"])
        return super().parse(puzzle, given | chosen)

    @classmethod
    def merge(cls, from_file: Document, overrides: Document) -> Document:
        """`where` is overridden group by group, unless a date is among the conditions."""
        if "where" not in from_file or "where" not in overrides:
            return from_file | overrides
        kept = {fold(key): value for key, value in where_pairs(from_file["where"]).items()}
        flags = {fold(key): value for key, value in where_pairs(overrides["where"]).items()}
        return from_file | overrides | {"where": flags if "date" in kept | flags else kept | flags}

    @classmethod
    def restore(cls, puzzle: Puzzle, stored: Document) -> Self:
        job = super().restore(puzzle, stored)
        for name, labels in job.options.where.items():
            if not labels or not set(labels) <= set(puzzle.choices.get(name, ())):
                raise ValueError(f"its puzzle has no {name} {', '.join(labels)}")
        return job

    def narrowed(self, when: str | datetime.date) -> Self:
        if not self.puzzle.groups:
            return super().narrowed(when)
        if self.choice():
            raise InputError(f"Choose the target with {str(when)!r}, or with options or a job file, but not with both.")
        groups = self.puzzle.groups
        positions = sorted(parse_when(self.puzzle, when).items())
        return self.but(where={groups[index].name: [groups[index].labels[label]] for index, label in positions})

    @property
    def _needs_date(self) -> bool:
        return bool(self.puzzle.calendar) and not self.choice()

    def for_today(self) -> Self:
        return self.narrowed("today") if self._needs_date else self

    def names_targets(self, text: str) -> bool:
        with suppress(InputError):
            return bool(parse_dates(self.puzzle, text, {}))
        with suppress(InputError):
            return bool(read_target(self.puzzle, text))
        return False

    def narrowed_by_grid(self, words: dict[int, str], or_today: bool) -> Self:
        where = dict(self.options.where)
        chosen = self.chosen_labels()
        for group in self.puzzle.groups:
            if label := self._label_left_open(group, words, chosen[group.name]):
                where[group.name] = [label]
            elif or_today and self._needs_date and len(chosen[group.name]) > 1:
                where[group.name] = parse_where(self.puzzle, {"date": "today"}).get(group.name, chosen[group.name])
        job = self.but(where=where)
        if not len(job.target_ids()):
            raise InputError(f"the cells that the grid leaves open are none of the {option('dates')}.")
        return job

    def _label_left_open(self, group: Group, words: dict[int, str], chosen: list[str]) -> str | None:
        """Return the group's label whose cell a grid shows as open, if it shows just one."""
        from everyfit.notation.placed import is_open, reserved_advice

        typed = {label: words[cell] for label, cell in zip(group.labels, group.cells, strict=True)}
        shown = [label for label, word in typed.items() if word and is_open(word, label, words, self.puzzle)]
        # Among the labels of a board that was typed over, the open cell is the one marked in another way.
        shown = [label for label in shown if fold(typed[label]) != fold(label)] or shown
        if len(shown) != 1:
            return None
        if shown[0] not in chosen:
            raise InputError(
                f"the grid leaves {group.name} {shown[0]} open, but the target has {', '.join(chosen)}. "
                f"Check the date, or write '{EMPTY}' for an empty cell.{reserved_advice(typed[shown[0]])}"
            )
        return shown[0]

    def open_cells(self) -> dict[int, str]:
        chosen = self.chosen_labels()
        settled = [(group, chosen[group.name][0]) for group in self.puzzle.groups if len(chosen[group.name]) == 1]
        return {group.cells[group.labels.index(label)]: label for group, label in settled}

    def with_placed_solution(self, solution: SolutionData) -> Self:
        puzzle = self.puzzle
        labels = zip(puzzle.groups, puzzle.open_cells(solution.labels).values(), strict=True)
        where = {group.name: [label] for group, label in labels}
        if puzzle.target_ids(where)[0] not in self.target_ids():
            raise InputError(f"it is for {puzzle.title(solution.labels)}, but the job has only {self.choice()}.")
        return super(PackingJob, self.but(where=where)).with_placed_solution(solution)

    def with_pieces(self, pieces: list[GivenPiece]) -> Self:
        """Targets with a cell that a piece covers are left out."""
        job = super().with_pieces(pieces)
        covered = {cell for given in job.options.placed for cell in given.cells}
        where = {}
        for group in self.puzzle.groups:
            chosen = set(job.options.where.get(group.name, group.labels))
            free = [label for label, cell in zip(group.labels, group.cells, strict=True) if cell not in covered]
            left = [label for label in free if label in chosen]
            if not left:
                raise InputError(f"the pieces cover every {group.name} that is chosen, and one must stay open.")
            if len(left) < len(group.labels):
                where[group.name] = left
        job = job.but(where=where)
        if not len(job.target_ids()):
            raise InputError(f"none of the {option('dates')} is left open.")
        return job

    @property
    def date_ranges(self) -> Dates:
        return self.options.dates

    def dated_targets(self) -> list[tuple[datetime.date, int]]:
        if not self.options.dates:
            return []
        first_ids, offsets = self.puzzle.dated_ids(self.options.where, self.options.dates)
        limits.check(len(first_ids) * len(offsets), limits.TARGETS, "dates times their further labels")
        return [(date, first_id + offset) for date, first_id in first_ids.items() for offset in offsets.tolist()]

    def target_dates(self, labels: Mapping[str, Any]) -> dict[int, datetime.date]:
        if self._has_dates(labels):
            return self._earliest(parse_dates(self.puzzle, labels["dates"], {}))
        earliest = self._earliest(self.options.dates)
        if earliest and "date" in labels:
            with suppress(InputError):  # it has no year
                earliest |= self._earliest(parse_dates(self.puzzle, labels["date"], {}))
        return earliest

    def _has_dates(self, labels: Mapping[str, Any]) -> bool:
        """Tell whether `dates` is among the labels, and is not the name of a group."""
        return labels.get("dates") is not None and "dates" not in map(fold, self.puzzle.choices)

    def _earliest(self, dates: Dates) -> dict[int, datetime.date]:
        if not dates:
            return {}
        first_ids, offsets = self.puzzle.dated_ids(self.options.where, dates)
        earliest = {first_id: date for date, first_id in reversed(first_ids.items())}
        return {first_id + offset: date for first_id, date in earliest.items() for offset in offsets.tolist()}

    def target_ids(self) -> NDArray[np.int64]:
        return self.puzzle.target_ids(self.options.where, self.options.dates)

    def chosen_labels(self) -> dict[str, list[str]]:
        groups = self.puzzle.groups
        positions = np.unravel_index(self.target_ids(), [len(group.labels) for group in groups]) if groups else ()
        return {
            group.name: [group.labels[position] for position in sorted(set(column.tolist()))]
            for group, column in zip(groups, positions, strict=True)
        }

    def unsettled(self) -> list[str]:
        return [name for name, labels in self.chosen_labels().items() if len(labels) > 1]

    def choice(self) -> str:
        ranges = [str(first) if first == last else f"{first}..{last}" for first, last in self.options.dates]
        if len(ranges) > MOST_RANGES:
            ranges[MOST_RANGES:] = [f"and {len(ranges) - MOST_RANGES:,} more"]
        chosen = [("dates", ranges), *self.options.where.items()]
        return "; ".join(f"{name} = {', '.join(values)}" for name, values in chosen if values)

    def stored_target_ids(self, labels: Mapping[str, Any], read: TargetReader) -> NDArray[np.int64] | None:
        """The ids follow from the labels, so no table is read."""
        labels = dict(labels)
        days = None if "dates" in map(fold, self.puzzle.choices) else labels.pop("dates", None)
        where = parse_where(self.puzzle, labels)
        dates = () if days is None else parse_dates(self.puzzle, days, where)
        if not where and not dates:
            return None
        for name, held in self.options.where.items():
            if not set(where.get(name, held)) & set(held):
                raise InputError(f"This run has only {name} {', '.join(held)}, and not {', '.join(where[name])}.")
        ids = self.puzzle.target_ids(where, dates)
        if (dates or self.options.dates) and not np.isin(ids, self.target_ids()).any():
            raise InputError(f"This run has none of those dates. It has only {self.choice()}.")
        return ids


JOB = PackingJob
