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
