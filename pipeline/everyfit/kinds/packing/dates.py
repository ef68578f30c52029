"""Reading `--dates`, which chooses a calendar's targets by real dates: 2027, 2027-03 or 2027-01-01..2027-03-31."""

import datetime
import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from everyfit.errors import InputError, option
from everyfit.kinds.packing.puzzle import Packing
from everyfit.kinds.packing.when import DAYS_AHEAD, parse_date
from everyfit.kinds.packing.where import Where
from everyfit.model.puzzle import Dates
from everyfit.validation import limits
from everyfit.validation.documents import fold

# What stands between the ends of a range: "2027-03..2027-05", "2027-03 to 2027-05" or "2027-2028".
UNTIL = r"\.\.+|\u2026|\s(?:to|[-\u2013])\s|(?<=^\d{4})[-\u2013](?=\d{4}$)"
LISTED = r"[-\d\s.,;]+"  # text with no words, in which a comma can only separate dates


def parse_dates(puzzle: Packing, given: Any, where: Where) -> Dates:
    """Read a year, a month, a date, a range of those, or a list of them, as sorted ranges of days.

    Ranges that touch are merged. It is an error if `where` leaves none of the days.
    """
    if not puzzle.calendar:
        raise InputError(f"{option('dates')} is for calendars, and {puzzle.name} is none.")
    many = isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) > 0
    items = list(islice(given, limits.DATES + 1)) if many else [given]
    limits.check(len(items), limits.DATES, "dates")
    spans: list[tuple[datetime.date, datetime.date]] = []
    for first, last in sorted(span for item in items for span in _spans(puzzle, item)):
        if spans and (first - spans[-1][1]).days <= 1:
            spans[-1] = spans[-1][0], max(last, spans[-1][1])
        else:
            spans.append((first, last))
    if not spans:
        raise InputError(f"{option('dates')} lists no date.")
    limits.check(sum((last - first).days + 1 for first, last in spans), limits.DATES, "dates")
    if not puzzle.dated_ids(where, tuple(spans))[0]:
        raise InputError(f"None of the {option('dates')} has the labels that {option('where')} chooses.")
    return tuple(spans)


def _spans(puzzle: Packing, given: Any) -> Iterator[tuple[datetime.date, datetime.date]]:
    """Yield the first and the last day of each range in one value: "2027-03, 2028" has two ranges."""
    if isinstance(given, list | tuple) and len(given) == 2:  # the ends of a range, as a run records them
        given = "..".join(map(_as_text, given))
    text = _as_text(given)
    # A comma may also be part of one date, as in April 8, 2026.
    parts = filter(None, map(str.strip, re.split(r"[,;]", text))) if re.fullmatch(LISTED, text) else [text]
    for part in parts:
        ends = [_period(puzzle, end.strip()) for end in re.split(UNTIL, part, maxsplit=1)]
        if ends[0][0] > ends[-1][1]:
            raise InputError(f"The range of dates {part!r} runs backwards.")
        yield ends[0][0], ends[-1][1]


def _as_text(given: Any) -> str:
    return str(datetime.date(given.year, given.month, given.day) if _is_date(given) else given).strip()


def _is_date(given: Any) -> bool:
    return isinstance(given, datetime.date) and given == given  # which pandas' missing date is not


def _period(puzzle: Packing, text: str) -> tuple[datetime.date, datetime.date]:
    """Return the first and the last day of a year, a month or a date."""
    assert puzzle.calendar
    if fold(text) in DAYS_AHEAD:
        return (datetime.date.today() + datetime.timedelta(DAYS_AHEAD[fold(text)]),) * 2
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d($|T)", text):
            return (datetime.datetime.fromisoformat(text).date(),) * 2
    words = [word for word in re.split(r"[-/.,\s]+", text[:200]) if word]
    years = [int(word) for word in words if re.fullmatch(r"(?!0000)[0-9]{4}", word)]
    if not years:
        raise InputError(
            f"Cannot read {text[:80]!r} as dates. Give a year, a month or a date with its year, or a range of them: "
            "2027, 2027-03, 2027-03-08 or 2027-01-01..2027-03-31."
        )
    unit = puzzle.calendar.month
    rest = [word for word in words if word != f"{years[0]:04}"]
    if len(words) == 1:
        return datetime.date(years[0], 1, 1), datetime.date(years[0], 12, 31)
    if len(words) == 2 and rest:
        month = unit.numbers[puzzle.require(unit.group, rest[0])]
        return datetime.date(years[0], month, 1), datetime.date(years[0], month, monthrange(years[0], month)[1])
    # A number after the date is no time of day here: "2027-03-01 2028" would lose a year.
    return (parse_date(puzzle, text, "a range as 2026-04-08..2026-04-12"),) * 2
