import datetime

import pytest

import everyfit
from everyfit.api.options import narrow
from everyfit.puzzles.job import load_job

SPANISH = (
    everyfit.puzzle_text("calendar-monday")
    .replace("Jan", "Ene").replace("Apr", "Abr").replace("Aug", "Ago").replace("Dec", "Dic")
    .replace("Mon Tue Wed Thu", "Lun Mar Mié Jue").replace("Fri Sat Sun", "Vie Sáb Dom")
    .replace("month =", "mes =").replace("weekday =", "semana =").replace("day =", '"día" =')
)  # fmt: skip


def labels(when, puzzle="calendar"):
    return " ".join(chosen for (chosen,) in narrow(load_job(puzzle, {})[0], when).options.where.values())


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("2026-04-08", "Apr 8 Wed"),
        ("2026/4/8", "Apr 8 Wed"),
        ("20260408", "Apr 8 Wed"),
        ("8 April 2026", "Apr 8 Wed"),
        ("Wednesday, April 8th, 2026", "Apr 8 Wed"),
        ("8-Apr-2026", "Apr 8 Wed"),
        ("25/12/2026", "Dec 25 Fri"),
        ("12/25/2026", "Dec 25 Fri"),
        ("4.4.2026", "Apr 4 Sat"),
        (datetime.date(2024, 2, 29), "Feb 29 Thu"),
        ("Thursday 8th of April", "Apr 8 Thu"),
        ("2nd June Monday", "Jun 2 Mon"),
        ("31 Feb Mon", "Feb 31 Mon"),
        ("  tues, SEPT 03 ", "Sep 3 Tue"),
    ],
)
def test_dates_as_people_write_them(when, expected):
    assert labels(when) == expected


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("4/8/2026", "ambiguous: it could be 8 April"),
        ("4 8 2026", "ambiguous"),
        ("4 8 Mon", "ambiguous"),
        ("4/8/26", "four-digit year"),
        ("April 2026", "needs a day"),
        ("2026-02-30", "not a date"),
        ("2026-13-04", "not a date"),
        ("Monday 8 April 2026", "is a Wednesday"),
        ("Monday 2026-04-08", "is a Wednesday"),
        ("8 April", "Add the weekday, or the year"),
        ("32 Jan Mon", "Cannot read"),
        ("", "Cannot read"),
    ],
)
def test_unclear_dates_get_a_message(when, message):
    with pytest.raises(everyfit.InputError, match=message):
        labels(when)


def test_a_calendar_without_weekdays():
    assert {
        labels(when, "a-puzzle-a-day") for when in ("8 April", "Thursday 8th of April", "2026-04-08", "Wed 8 Apr 2026")
    } == {"Apr 8"}


def test_monday_first_keeps_sunday_as_1():
    assert everyfit.solve("calendar-monday", "2026-04-05").grid().startswith("Solution for: 5/4 [1]:")


def test_in_spanish_mar_is_a_month_and_a_weekday(write):
    path = write(SPANISH)
    assert labels("2026-03-03", path) == labels("Mar 3 Mar", path) == "Mar 3 Mar"
    assert labels("mié 8 de abr", path) == labels("8 abr mie", path) == labels("8 Abr 2026", path) == "Abr 8 Mié"
    assert everyfit.count(path, "2026-03-03") == everyfit.count("calendar-monday", "2026-03-03")


def test_unknown_weekdays_need_to_be_told(write):
    text = SPANISH.replace("Dom", "D7")
    with pytest.raises(everyfit.InputError, match="first_weekday"):
        labels("2026-04-05", write(text))
    assert labels("2026-04-05", write('first_weekday = "Monday"\n' + text)) == "Abr 5 D7"
