"""Groups of labels that make a calendar, in any language."""

import datetime
from dataclasses import dataclass

import numpy as np

from everyfit.errors import InputError
from everyfit.puzzles.documents import fold
from everyfit.puzzles.groups import Group
from everyfit.puzzles.model import Codes, Column

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
# How Sunday begins in other languages, which tells on what day a list of weekdays starts.
SUNDAYS = ("su", "do", "dim", "dg", "so", "sö", "sø", "zo", "nie", "nd", "ne", "вс", "вос", "нд", "日", "일")
LONGEST = np.array([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


def english(word: str, names: list[str]) -> int | None:
    """The number, from 1, of the one name that starts with the word."""
    word = fold(word).rstrip(".")
    matches = [number for number, name in enumerate(names, 1) if len(word) > 1 and name.startswith(word)]
    return matches[0] if len(matches) == 1 else None


@dataclass(frozen=True)
class Unit:
    group: int  # its position in the puzzle
    numbers: tuple[int, ...]  # of each label; January and Sunday are 1; none if that is unknown


@dataclass(frozen=True)
class Calendar:
    month: Unit
    day: Unit
    weekday: Unit | None

    def positions(self, date: datetime.date) -> dict[int, int]:
        """For each of the calendar's groups, the position of the date's label."""
        if self.weekday and not self.weekday.numbers:
            raise InputError(
                'The puzzle does not say which weekday is listed first. Add first_weekday = "Monday" (or '
                "another day) at the top of its file, or give the labels instead of a date."
            )
        units = (self.month, date.month), (self.day, date.day), (self.weekday, date.isoweekday() % 7 + 1)
        return {unit.group: unit.numbers.index(number) for unit, number in units if unit}

    def facts(self, codes: Codes) -> dict[str, Column]:
        month, day = (np.array(unit.numbers, np.int32)[codes[:, unit.group]] for unit in (self.month, self.day))
        return {"month_number": month, "real_date": day <= LONGEST[month]}


def find_calendar(groups: tuple[Group, ...], first_weekday: int | None) -> Calendar | None:
    """A calendar has one group of 12 labels, one of 31, and perhaps one of 7."""
    months, days, weekdays = (
        [index for index, group in enumerate(groups) if len(group.labels) == size] for size in (12, 31, 7)
    )
    if len(months) != 1 or len(days) != 1 or len(weekdays) > 1:
        return None
    month, day = (
        Unit(index, _named(groups[index], names) or tuple(range(1, len(groups[index].labels) + 1)))
        for index, names in ((months[0], MONTHS), (days[0], []))
    )
    weekday = Unit(weekdays[0], _weekdays(groups[weekdays[0]], first_weekday)) if weekdays else None
    return Calendar(month, day, weekday)


def _named(group: Group, names: list[str]) -> tuple[int, ...]:
    numbers = group.numbers or [english(label, names) or 0 for label in group.labels]
    return tuple(numbers) if sorted(numbers) == list(range(1, len(numbers) + 1)) else ()


def _weekdays(group: Group, first: int | None) -> tuple[int, ...]:
    if first is None:
        if not group.numbers and (numbers := _named(group, WEEKDAYS)):
            return numbers
        starts, ends = (fold(group.labels[index]).startswith(SUNDAYS) for index in (0, -1))
        if starts == ends:
            return ()
        first = 1 if starts else 2
    return tuple((first + offset - 1) % 7 + 1 for offset in range(7))
