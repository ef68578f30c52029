import pandas as pd
import pytest

import everyfit


def test_tables_open_with_bare_pandas(calendar_run):
    targets, placements, timings = (
        pd.read_parquet(calendar_run.path / f"{name}.parquet") for name in ("targets", "placements", "timings")
    )
    assert targets["weekday"].cat.ordered
    assert targets["weekday"].cat.categories.tolist() == ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]
    assert pd.api.types.is_integer_dtype(targets["day"])
    assert targets["target_id"].tolist() == list(range(2604))
    assert targets.query("month == 'Apr'")["month_number"].eq(4).all()
    assert placements["placement_id"].tolist() == list(range(len(placements)))
    assert timings["solutions"].sum() == 4937780
    assert not timings.duplicated(["task", "stage"]).any()


def test_orientations_mean_what_the_contract_says(calendar_run):
    ell = calendar_run.placements.query("piece == 'L' and row == 2 and col == 1").set_index(["rotation", "flipped"])[
        "cells"
    ]
    assert ell[0, False].tolist() == [15, 22, 23, 24, 25]  # "#.../####"
    assert ell[1, False].tolist() == [15, 16, 22, 29, 36]  # "##/#./#./#."
    assert ell[0, True].tolist() == [18, 22, 23, 24, 25]
    assert ell[1, True].tolist() == [15, 22, 29, 36, 37]


def test_choosing_rows(calendar_run):
    rows = calendar_run.solutions(date="2026-04-08")
    pd.testing.assert_frame_equal(rows, calendar_run.solutions(month="april", day="8", weekday="Wed"))
    pd.testing.assert_frame_equal(rows, calendar_run.solutions(target_id=rows["target_id"][0]))
    assert rows["solution_index"].tolist() == list(range(len(rows)))
    assert (
        sum(map(len, calendar_run.batches(weekday="Mon")))
        == calendar_run.targets.query("weekday == 'Mon'")["solutions"].sum()
    )
    with pytest.raises(everyfit.InputError, match="Did you mean 'month'"):
        calendar_run.solutions(mnth="Apr")


def test_the_calendar_stays_small(calendar_run):
    assert sum(path.stat().st_size for path in calendar_run.path.rglob("*")) < 35e6


def test_a_row_of_another_run_is_refused(tmp_path):
    flipped, plain = (
        everyfit.run("a-puzzle-a-day", out=tmp_path / str(no_flip), where={"month": "Apr", "day": 8}, no_flip=no_flip)
        for no_flip in (False, True)
    )
    for run, other in (flipped, plain), (plain, flipped):
        rows = run.solutions()
        assert len({run.solution(row) for row in rows.itertuples()}) == len(rows) > 0
        for row in rows.itertuples():
            with pytest.raises(everyfit.InputError, match=r"no solution of the run|not a whole row"):
                other.solution(row)


@pytest.mark.parametrize(
    ("puzzle", "options", "changes"),
    [
        ("a-puzzle-a-day", {"where": {"month": "Dec", "day": 8}}, [{"day": 9}, {"month": "Foo"}, {"day": None}]),
        ("bears", {"board": "LLWL/OWLO/WLWW/WWWL"}, [{"board": "L" * 16}, {"board": "LLWL"}, {"piece_1": None}]),
        ("butterflies", {}, [{"piece_1": number} for number in (-1, float("nan"), *range(37))]),
    ],
)
def test_a_changed_row_is_refused(tmp_path, puzzle, options, changes):
    run = everyfit.run(puzzle, out=tmp_path, **options)
    row = run.solutions().iloc[0].to_dict()
    assert everyfit.export(tmp_path).startswith(run.solution(row).grid())
    for changed in (row | change for change in changes if row | change != row):
        with pytest.raises(everyfit.InputError):
            run.solution(changed)


def test_a_run_with_no_solution_still_has_its_columns(tmp_path):
    run = everyfit.run("bears", out=tmp_path, board="L" * 16)
    columns = ["target_id", "board", "solution_index", *(f"piece_{n}" for n in range(1, 7))]
    assert (
        pd.read_parquet(tmp_path / "solutions.parquet").columns.tolist() == run.solutions().columns.tolist() == columns
    )
    assert run.targets[["solutions", "exhausted"]].to_numpy().tolist() == [[0, True]]


def test_copies_come_in_rising_order_and_layers_have_no_rotation(write, tmp_path):
    run = everyfit.run(
        write('kind = "packing"\nboard = "2x2x2"\npieces = { D = { shape = "##", count = 4 } }'),
        out=tmp_path / "run",
    )
    copies = run.solutions()[[f"piece_D_{n}" for n in range(1, 5)]]
    assert len(copies) == 9
    assert (copies.diff(axis=1).iloc[:, 1:] > 0).all(axis=None)
    assert run.placements[["rotation", "flipped"]].isna().all(axis=None)
