"""Packing puzzles: pieces cover a board, but for one labelled cell of each group."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from everyfit.errors import InputError, suggest
from everyfit.puzzles.calendar import MONTHS, WEEKDAYS, Calendar, english, find_calendar
from everyfit.puzzles.documents import Document, validate
from everyfit.puzzles.drawing import parse_drawing
from everyfit.puzzles.groups import Group, parse_groups
from everyfit.puzzles.model import Category, Codes, Column, Labels, Puzzle, PuzzleFile
from everyfit.puzzles.pieces import check_area, parse_pieces, restrictions


class PackingFile(PuzzleFile):
    pieces: str | list[str] | dict[str, Any]
    targets: dict[str, str | list[str | int]] = {}  # noqa: RUF012
    flip: bool = True
    first_weekday: str | None = None


@dataclass(frozen=True)
class Packing(Puzzle):
    kind: ClassVar[str] = "packing"
    groups: tuple[Group, ...]
    calendar: Calendar | None

    def check_size(self) -> None:
        check_area(self, len(self.groups))

    def doubts(self) -> list[str]:
        return restrictions(self)

    def label_columns(self, codes: Codes) -> dict[str, Column]:
        return {
            group.name: np.array(group.numbers, np.int32)[codes[:, index]]
            if group.numbers
            else Category(codes[:, index], group.labels)
            for index, group in enumerate(self.groups)
        }

    def target_facts(self, codes: Codes) -> dict[str, Column]:
        return self.calendar.facts(codes) if self.calendar else {}

    def position(self, index: int, word: str | int) -> int | None:
        """Where a word stands in a group. A calendar also knows English names, and months by number."""
        found = self.groups[index].find(word)
        if found is None and self.calendar:
            for unit, names in (self.calendar.month, MONTHS), (self.calendar.weekday, WEEKDAYS):
                if unit and unit.group == index:
                    numeric = names is MONTHS and str(word).strip().isdecimal() and len(str(word)) < 9
                    number = int(word) if numeric else english(str(word), names)
                    return unit.numbers.index(number) if number in unit.numbers else None
        return found

    def require(self, index: int, word: str | int) -> int:
        found, group = self.position(index, word), self.groups[index]
        if found is None:
            span = f"It runs from {group.labels[0]} to {group.labels[-1]}."
            raise InputError(
                f"Unknown {group.name} {word!r}. {span if group.numbers else suggest(str(word), group.labels)}"
            )
        return found

    def _positions(self, labels: Labels) -> list[int]:
        return [self.require(index, labels[group.name]) for index, group in enumerate(self.groups)]

    def open_cells(self, labels: Labels) -> dict[int, str]:
        pairs = zip(self.groups, self._positions(labels), strict=True)
        return {group.cells[position]: group.labels[position] for group, position in pairs}

    def title(self, labels: Labels) -> str:
        if not self.calendar:
            return ", ".join(f"{name} {label}" for name, label in labels.items()) or self.name
        units = [unit.group for unit in (self.calendar.weekday, self.calendar.day, self.calendar.month) if unit]
        order = units + [index for index in range(len(self.groups)) if index not in units]
        return " ".join(str(labels[self.groups[index].name]) for index in order)

    def heading(self, labels: Labels) -> str:
        calendar = self.calendar
        units = [unit for unit in (calendar.day, calendar.month, calendar.weekday) if unit] if calendar else []
        if not units or len(units) < len(self.groups) or not all(unit.numbers for unit in units):
            return self.title(labels)
        positions = self._positions(labels)
        day, month, *weekday = (unit.numbers[positions[unit.group]] for unit in units)
        return f"{day}/{month}" + (f" [{weekday[0]}]" if weekday else "")


def parse_packing(document: Document) -> Packing:
    file = validate(document, PackingFile, "the puzzle")
    board = parse_drawing(file.board, "the board")
    pieces = parse_pieces(file.pieces, file.flip, file.rotate, lambda word: ())
    groups = parse_groups(file.targets, board)
    first = english(file.first_weekday or "", WEEKDAYS)
    if file.first_weekday and not first:
        raise InputError(f"Unknown first_weekday {file.first_weekday!r}. {suggest(file.first_weekday, WEEKDAYS)}")
    return Packing(file.name, file.description, document, board, pieces, groups, find_calendar(groups, first))
