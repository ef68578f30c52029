"""`dates`, and ranges in `where`."""

import datetime
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import everyfit
from everyfit import InputError
from everyfit.kinds.packing.job import PackingJob
from everyfit.loading.jobs import load_job
from everyfit.outputs.report.heatmaps import Heatmaps
from everyfit.store.jobs import job_to_record
from everyfit.store.reading import RunReader

DAY = datetime.date
YEARS = Path(__file__).parents[1] / "data/cases/year.toml"
SPRING = ["2027-02-26..2027-03-02", "2028-02-28..2028-03-01", "2038-03-01"]  # the last has a target of 2027


def days(dates, puzzle="calendar", **options):
    return [date for date, _ in PackingJob.dated_targets(load_job(puzzle, {"dates": dates, **options})[0])]


def between(first, last):
    return list(pd.date_range(first, last).date)


def on(table, dates):
    """The rows of a calendar's table that fall on these dates."""
    keys = table["month"].astype(str) + table["day"].astype(str) + table["weekday"].astype(str)
    return table[keys.isin([f"{date:%b}{date.day}{date:%a}" for date in dates])].reset_index(drop=True)


@pytest.mark.parametrize(
    ("spellings", "first", "last"),
    [
        ([2027, "2027", " 2027 ", np.int64(2027), pd.Period("2027"), ["2027", "2027-03"]], "2027-01-01", "2027-12-31"),
        (["2027..2028", "2027-2028", "2028, 2027", range(2027, 2029)], "2027-01-01", "2028-12-31"),
        (["2028-02", "2028-2", "February 2028", "02/2028", np.datetime64("2028-02")], "2028-02-01", "2028-02-29"),
        (
            [
                "2027-01-01..2027-03-31",
                "2027-01 .. 2027-03",
                "1 Jan 2027 to March 31st, 2027",
                ["2027-03", "2027-01", "2027-02"],
                pd.date_range("2027-01-01", "2027-03-31"),
                pd.date_range("2027-01-01", "2027-03-31").to_numpy(),
            ],
            "2027-01-01",
            "2027-03-31",
        ),
        (["2027-04-08", DAY(2027, 4, 8), datetime.datetime(2027, 4, 8, 23), "April 8, 2027"], *["2027-04-08"] * 2),
    ],
)
def test_spellings_of_dates_give_one_job(spellings, first, last):
    assert days(spellings[0]) == between(first, last)
    assert len({load_job("calendar", {"dates": each})[0].options.dates for each in spellings}) == 1
    assert days(None, {"puzzle": "calendar", "dates": spellings[-1]}) == between(first, last)


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        ("2027-03-31..2027-01-01", "backwards"),
        ("2027-02-30", "not a date"),
        ("2027-13", "Unknown month"),
        ("4/8/2027", "ambiguous"),
        ("0001..9999", "Too many dates"),
        ([], "no date"),
        *[(bad, "Cannot read") for bad in ("", "27", "March", "2027..", "0000", True, [None], pd.NaT)],
    ],
)
def test_bad_dates_are_explained(dates, message):
    with pytest.raises(InputError, match=message):
        days(dates)


def test_dates_need_a_calendar_and_a_date_that_is_left():
    with pytest.raises(InputError, match="for calendars"):
        days(2027, "pentominoes-6x10")
    with pytest.raises(InputError, match="None of"):
        days("2027-03", where={"month": "Apr"})
    with pytest.raises(InputError, match="not with both"):
        everyfit.count("calendar", "today", dates=2027)
    with pytest.raises(InputError, match="no cell for the year"):
        days(1999, YEARS)


def test_a_job_file_gives_dates_and_flags_override_them(write):
    path = write('puzzle = "calendar"\ndates = [2027-01-05, "2027-02", 2030]\nwhere = { day = "5-6" }')
    assert days(None, path)[:4] == [DAY(2027, 1, 5), DAY(2027, 2, 5), DAY(2027, 2, 6), DAY(2030, 1, 5)]
    assert days("2031-01", path) == [DAY(2031, 1, 5), DAY(2031, 1, 6)]


def test_each_date_has_the_id_of_its_target(calendar_run):
    targets = calendar_run.targets
    pairs = PackingJob.dated_targets(
        load_job("calendar", {"dates": "2027..2040", "where": ["day=13", "weekday=Fri"]})[0]
    )
    fridays = [date for date in between("2027", "2040-12-31") if date.day == 13 and date.weekday() == 4]
    assert pairs == [(date, on(targets, [date])["target_id"].item()) for date in fridays]
    assert PackingJob.dated_targets(load_job("calendar", {})[0]) == []


def test_a_further_group_gives_a_date_several_targets():
    groups = {"side": ["l", "r"], "month": [f"m{n}" for n in range(12)], "day": list(range(1, 32))}
    board = " ".join(str(label) for labels in groups.values() for label in labels)
    puzzle = {"kind": "packing", "board": board, "targets": groups, "pieces": {"o": {"shape": "#", "count": 42}}}
    job = load_job(puzzle, {"dates": "2027-02-03"})[0]
    assert PackingJob.dated_targets(job) == [(DAY(2027, 2, 3), 33), (DAY(2027, 2, 3), 372 + 33)]
    assert job.target_ids().tolist() == [33, 405] and job.unsettled() == ["side"]


@pytest.mark.parametrize("engine", ["sweep", "search"])
def test_a_run_of_dates_has_those_rows_of_the_whole(calendar_run, tmp_path, engine):
    run = everyfit.run("calendar", tmp_path / "run", dates=SPRING, engine=engine)
    expected = calendar_run.solutions(target_id=on(calendar_run.targets, days(SPRING))["target_id"])
    assert len(run.targets) == len(days(SPRING)) - 1 == 8
    pd.testing.assert_frame_equal(run.solutions().drop(columns="date"), expected)
    pd.testing.assert_frame_equal(calendar_run.solutions(dates=SPRING).drop(columns="date"), expected)
    assert everyfit.count("calendar", dates=SPRING, engine=engine) == len(expected)
    assert everyfit.verify(run.path) == []
    assert run.info["job"]["dates"][0] == ["2027-02-26", "2027-03-02"]
    assert everyfit.export(run.path, dates="2028", where={"month": "Feb"}).count("Solution for") == 2
    with pytest.raises(InputError, match=r"only dates = 2027-02-26\.\.2027-03-02"):
        run.solutions(date="2027-07-01")
    with pytest.raises(InputError, match="differs in: dates"):
        everyfit.run("calendar", run.path, dates=SPRING[:1], engine=engine)


def test_verify_and_the_report_know_the_dates(cli, tmp_path):
    out = cli("run", "calendar", "--dates", "2027-01-31..2027-02-01", "--dates", "2028-02-01", "--out", tmp_path).out
    assert "for 3 targets" in out
    run = RunReader(tmp_path)
    total, *weekdays = Heatmaps(run, run.puzzle).layers({})
    assert total["targets"] == [0, 1, 2, 0] and total["short"] == [] and len(weekdays) == 3
    assert [count is None for count in total["counts"]] == [True, False, False, True]
    targets, other = next(run.batches("targets")), load_job("calendar", {"dates": "2029-01..2029-02"})[0]
    assert run.checker.are_asked_for(targets, run.job.options) and not run.checker.are_asked_for(targets, other.options)
    assert cli("export", tmp_path, "--dates", "2028").out.startswith("Solution for: 1/2 [3]")
    assert cli("solve", "calendar", "--dates", "2028-02-01").out.startswith("Tue 1 Feb")


def test_a_run_without_dates_records_the_options_that_it_always_did():
    pinned = json.loads((YEARS.parents[1] / "format-2/run.json").read_text(encoding="utf-8"))["job"]
    assert list(job_to_record(load_job("calendar", {})[0])["job"]) == list(pinned)


def chosen(puzzle, text):
    return " ".join(*load_job(puzzle, {"where": [text]})[0].options.where.values())


ODD = {
    "kind": "packing",
    "board": "1 -1 -3 0 -2 a a-b b-c c b",
    "targets": {"n": "1 -1 -3 0 -2", "w": "a a-b b-c c b"},
    "pieces": {"o": {"shape": "#", "count": 8}},
}


@pytest.mark.parametrize(
    ("puzzle", "text", "labels"),
    [
        ("calendar", "day=1-3,15, 30 - 31", "1 2 3 15 30 31"),
        ("calendar", "day=5..6,8\u20139", "5 6 8 9"),
        ("calendar", "month=january-Mar,Jul", "Jan Feb Mar Jul"),
        ("calendar", "month=Nov-Feb", "Jan Feb Nov Dec"),
        ("calendar", "month=2-3", "Feb Mar"),
        ("calendar", "weekday=Fri-Sun", "Sun Fri Sat"),
        (ODD, "n=-1", "-1"),
        (ODD, "n=-3--2", "-3 -2"),
        (ODD, "n=-1-1", "1 -1 0"),
        (ODD, "w=a-b", "a-b"),
        (ODD, "w=a-b..c", "a-b b-c c"),
    ],
)
def test_ranges_of_labels(puzzle, text, labels):
    assert chosen(puzzle, text) == labels


@pytest.mark.parametrize(
    ("puzzle", "text", "message"),
    [
        ("calendar", "day=7-1", "backwards"),
        ("calendar", "day=1-32", "Unknown day '32'"),
        ("calendar", "day=1-", "Unknown day"),
        (ODD, "w=a-b-c", "ambiguous"),
    ],
)
def test_bad_ranges_are_explained(puzzle, text, message):
    with pytest.raises(InputError, match=message):
        chosen(puzzle, text)
