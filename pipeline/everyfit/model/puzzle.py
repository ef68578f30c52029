"""`Puzzle`, the base class of every kind's parsed file, and the three forms of a target.

A target is one instance of a puzzle, such as one date of a calendar. Many puzzles have just one. A target has:

    an id      its number among the targets;
    a code     a row of bytes, which the engines read, such as [3, 7, 3];
    labels     what users and tables call it, such as {"month": "Apr", "day": 8, "weekday": "Wed"}.
"""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from everyfit.validation.documents import Document

# One row per target: the position of its label in each group, or the ground of each cell.
Codes: TypeAlias = NDArray[np.uint8]
Labels: TypeAlias = Mapping[str, str | int]
Dates: TypeAlias = tuple[tuple[datetime.date, datetime.date], ...]  # (first, last) of each range, sorted and disjoint


class Category(NamedTuple):
    """A categorical column: row `i` holds `names[codes[i]]`."""

    codes: NDArray[Any]
    names: tuple[str, ...]


class DateUnit(NamedTuple):
    """A calendar's group of labels for the year, the month, the day or the weekday."""

    group: int  # the group's index in the puzzle
    numbers: tuple[int, ...]  # each label's number, where January and Sunday are 1; empty if they are unknown


Column: TypeAlias = Category | NDArray[Any]


@dataclass(frozen=True)
class Puzzle(ABC):
    """A parsed puzzle file. Two puzzles are equal if they give the same tables.

    A kind subclasses this as a frozen dataclass, sets `kind`, and implements the four abstract methods, which
    `BoardPuzzle` does for pieces on a board. A kind with several targets also defines `label_columns`, and either
    `choices` or `code_width`. Every other method has a default that may stay.
    """

    kind: ClassVar[str]  # the name of the kind's package, which is also `kind` in its files
    has_board: ClassVar[bool] = False
    piece_noun: ClassVar[str] = "option"  # what messages call the things that a solution consists of
    name: str = field(compare=False)
    description: str = field(compare=False)
    document: Document = field(compare=False, repr=False)  # parses to this puzzle with no other file

    def check_size(self) -> None:  # noqa: B027
        """Raise InputError if there is plainly too much or too little to place. Override if counting can tell.

        This runs before solving and not at parsing, since a pool for `design` has too many pieces on purpose.
        """

    def warnings(self) -> list[str]:
        """Return sentences on likely mistakes in the file, to log when it is read. Override to detect some."""
        return []

    def likely_causes(self) -> list[str]:
        """Return sentences that may explain why no solution was found. Override if the kind can suggest any."""
        return []

    @property
    @abstractmethod
    def solution_columns(self) -> list[str]:
        """The names of the columns of the solutions table that hold placement ids."""

    @abstractmethod
    def pieces_of(self, values: Sequence[Any]) -> dict[str, int]:
        """Return each piece's placement id by the piece's name, given a row's value in each of `solution_columns`.

        The id -1 means that the solution leaves the piece out, and so does the result.
        """

    def score_of(self, piece: str) -> int:
        """Return what a placement adds to a solution's score, given its `Placed.piece`. Override to support `best`."""
        return 0

    def names_of(self, pieces: Iterable[str]) -> list[Any]:
        """Return what the user calls these keys of `pieces_of`. Override if the keys are not the user's own."""
        return list(pieces)

    @abstractmethod
    def sizes(self) -> dict[str, str]:
        """Return a few figures for the top of a report, such as {"Pieces": "12", "Cells": "60"}."""

    @abstractmethod
    def details(self) -> dict[str, str]:
        """Return facts by heading for the foot of a report, which leaves out the empty ones."""

    @property
    def nullable_columns(self) -> frozenset[str]:
        """The `solution_columns` that are null where a solution leaves a piece out. Override if one may."""
        return frozenset()

    @property
    def target_noun(self) -> str:
        """What messages call a target. Override if there is a better word, such as "date"."""
        return "target"

    @property
    def choices(self) -> dict[str, list[str]]:
        """The labels of each group, by the group's name. Override if a target is one label from each of some groups."""
        return {}

    @property
    def date_units(self) -> dict[str, DateUnit]:
        """The groups that stand for "year", "month", "day" and "weekday". Only a calendar overrides this."""
        return {}

    @property
    def code_width(self) -> int:
        """The number of bytes in a target's code. Override unless a code has one byte for each of `choices`."""
        return len(self.choices)

    def label_columns(self, codes: Codes) -> dict[str, Column]:
        """Return the labels of these targets as columns, by name. Override if the kind has several targets.

        `codes` may have no rows. The columns go into both the solutions table and the targets table.
        """
        return {}

    def target_facts(self, codes: Codes) -> dict[str, Column]:
        """Return further columns for the targets table alone. Override to store facts such as `real_date`."""
        return {}

    def labels(self, code: Codes) -> dict[str, str | int]:
        """Return the labels of one target. They follow from `label_columns`, so kinds do not override this."""
        labels: dict[str, str | int] = {}
        for name, column in self.label_columns(code[None]).items():
            value = column.names[column.codes[0]] if isinstance(column, Category) else column[0].item()
            labels[name] = value.decode() if isinstance(value, bytes) else value
        return labels

    @property
    def no_codes(self) -> Codes:
        """The codes of no targets, from which empty tables get their columns."""
        return np.zeros((0, self.code_width), np.uint8)

    @cached_property
    def label_names(self) -> list[str]:
        """The names of the `label_columns`. A puzzle with just one target has none."""
        return list(self.label_columns(self.no_codes))

    def title(self, labels: Labels) -> str:
        """Return a target in words, such as "Wed 8 Apr". Override if the labels read badly side by side."""
        return " ".join(map(str, labels.values())) or self.name

    def heading(self, labels: Labels) -> str:
        """Return a target as `--format plain` names it. Override if that differs from `title`."""
        return self.title(labels)
