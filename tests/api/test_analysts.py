"""Columns, dates and grids of a stored run, and pictures of placements."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import everyfit
from outputs.test_notebook import DOMINOES, Shown

COVER = {"kind": "cover", "items": ["a", "b"], "options": ["a", "b", "a b"]}
BOARDS = {
    "dates": ("calendar", {"dates": "2026-04-08"}),
    "layers": ("soma", {}),
    "terrain": ("bears", {"board": "LLWL/OWLO/WLWW/WWWL"}),
    "tiles": ("butterflies", {}),
    "hexagons": ("hex-calendar", {"dates": "2023-01-01"}),
    "triangles": (
        {"kind": "packing", "grid": "triangle", "board": "^v^v/v^v^", "pieces": {"A": {"shape": "^v", "count": 4}}},
        {},
    ),
    "balls": ({"kind": "packing", "grid": "balls", "board": "tetrahedron 2", "pieces": {"A": "##", "B": "##"}}, {}),
    "spare": ({"kind": "packing", "board": "2x3", "pieces": "dominoes", "count": "any", "optional": True}, {}),
}


def days(frame):
    return frame["date"].dt.strftime("%Y-%m-%d").tolist()


def test_only_the_named_columns_are_read(calendar_run, monkeypatch):
    whole = calendar_run.solutions(month="Apr", day=8)
    read = set()
    plain = pq.ParquetFile.read_row_group

    def noting(file, group, columns):
        read.update(columns)
        return plain(file, group, columns)

    monkeypatch.setattr(pq.ParquetFile, "read_row_group", noting)
    columns = ["piece_L", "weekday"]
    pd.testing.assert_frame_equal(calendar_run.solutions(month="Apr", day=8, columns=columns), whole[columns])
    assert pd.concat(calendar_run.batches(month="Apr", day=8, columns=columns), ignore_index=True).equals(
        whole[columns]
    )
    assert read == {"target_id", *columns}
    assert list(next(iter(calendar_run.batches("placements", columns="cells")))) == ["cells"]
    assert list(calendar_run.solutions(target_id=10**6, columns=columns)) == columns


def test_columns_of_the_first_format():
    run = everyfit.open_run(Path(__file__).parents[1] / "data/format-1")
    whole = run.solutions()
    assert run.solutions(columns=whole.columns[::-1]).equals(whole.iloc[:, ::-1])


def test_a_vast_count_stays_exact_as_a_chosen_column(tmp_path):
    strip = {"kind": "packing", "board": "2x100", "pieces": {"D": {"shape": "##", "count": 100}}}
    [counts] = everyfit.run(strip, tmp_path, count_only=True).batches("targets", columns="solutions")
    assert counts.to_dict("list") == {"solutions": [573_147_844_013_817_084_101]}


@pytest.mark.parametrize(
    ("columns", "message"),
    [(["piece_LL"], "Choose from: target_id"), ([], "no column"), (["date"], "only with `dates`")],
)
def test_a_wrong_column_is_refused_at_once(calendar_run, columns, message):
    for read in calendar_run.solutions, calendar_run.batches:
        with pytest.raises(everyfit.InputError, match=message):
            read(columns=columns)


def test_a_group_may_still_be_called_columns(tmp_path):
    puzzle = {"kind": "packing", "board": "a # b", "targets": {"columns": "a b"}, "pieces": {"D": "##"}}
    run = everyfit.run(puzzle, tmp_path)
    assert run.solutions(columns="b")["target_id"].tolist() == [1]
    assert run.solutions(columns=["piece_D"]).shape == (2, 1)


def test_a_target_has_one_row_with_its_earliest_date(tmp_path):
    dates = ["2027-12-31..2028-01-01", "2028-12-31"]
    run = everyfit.run("a-puzzle-a-day", tmp_path, dates=dates, limit=2)
    assert days(run.targets) == ["2028-01-01", "2027-12-31"]
    assert list(run.targets) == [*pd.read_parquet(tmp_path / "targets.parquet"), "date"]
    assert days(run.solutions()) == days(pd.concat(run.batches())) == ["2028-01-01"] * 2 + ["2027-12-31"] * 2
    assert days(run.solutions(date="2028-12-31", columns="date")) == ["2028-12-31"] * 2
    assert days(run.solutions(date="31 Dec")) == ["2027-12-31"] * 2
    assert set(days(run.solutions(dates=2030))) == {"2030-01-01", "2030-12-31"}
    assert days(run.solutions(target_id=5)) == [] and "date" not in run.placements
    by_date = everyfit.count("a-puzzle-a-day", dates=dates, limit=2, by_target=True)
    assert len(by_date) == 3 and by_date["date"].dtype == run.targets["date"].dtype
    assert run.solution(run.solutions().iloc[0]).labels == {"month": "Jan", "day": 1}


def test_dates_may_be_asked_for_on_reading(calendar_run):
    assert set(days(calendar_run.solutions(date="2027-03-01", columns="date"))) == {"2027-03-01"}
    targets = pd.concat(calendar_run.batches("targets", dates=2027))
    assert days(targets) == days(pd.DataFrame({"date": pd.date_range("2027-01-01", "2027-12-31")}))
    assert (targets["date"].dt.strftime("%a") == targets["weekday"]).all()
    assert "date" not in calendar_run.targets and "date" not in calendar_run.solutions(date="2026-04-08")


def test_challenges_have_their_dates():
    table = everyfit.challenges("a-puzzle-a-day", dates="2027-03", number=2, seed=1)
    assert days(table) == [f"2027-03-{day:02}" for day in table["day"]]


@pytest.mark.parametrize("name", BOARDS)
def test_grids_agree_with_the_solutions(name, tmp_path, monkeypatch):
    monkeypatch.setattr("everyfit.outputs.grid_arrays.CELLS_AT_ONCE", 100)
    puzzle, options = BOARDS[name]
    run = everyfit.run(puzzle, tmp_path, limit=12, **options)
    rows = run.solutions().iloc[::-1]
    grids = run.grids(rows)
    assert len(grids) == len(rows) > 0 and grids.ndim == (4 if name in ("layers", "balls") else 3)
    columns = list(rows.filter(like="piece_"))
    for grid, (_, row) in zip(grids, rows.iterrows(), strict=True):
        expected = np.full(grid.size, -1)
        for piece, placed in run.solution(row).pieces.items():
            expected[list(placed.cells)] = columns.index(f"piece_{piece}")
        assert grid.ravel().tolist() == expected.tolist() == run.grids(row).ravel().tolist()
    assert (run.grids(pd.read_parquet(tmp_path / "solutions.parquet")) == grids[::-1]).all()
    assert (run.grids(rows[columns[1:2]]) == np.where(grids == 1, 1, -1)).all()
    assert run.grids(rows[:0]).shape == (0, *grids.shape[1:])


def test_grids_refuse_what_is_no_solution(tmp_path):
    run = everyfit.run(DOMINOES, tmp_path / "run")
    rows = run.solutions()
    for wrong, message in [
        (rows.assign(piece_D_1=rows["piece_D_2"]), "no solutions of this run"),
        (rows.assign(piece_D_1=999), "no solutions of this run"),
        (rows.assign(piece_D_1="D"), "numbers of placements"),
        (run.targets, "none of the columns"),
        (3, "Give rows"),
    ]:
        with pytest.raises(everyfit.InputError, match=message):
            run.grids(wrong)
    cover = everyfit.run(COVER, tmp_path / "cover")
    with pytest.raises(everyfit.InputError, match="needs pieces on a board"):
        cover.grids(cover.solutions(columns="options"))


@pytest.mark.parametrize("name", BOARDS)
def test_rows_of_frequencies_are_drawn(name, tmp_path):
    puzzle, options = BOARDS[name]
    solutions = everyfit.solution_set(puzzle, limit=5, **options)
    rows = solutions.frequencies().nlargest(3, "solutions")
    picture = solutions.draw(rows, tmp_path / "rows.svg")
    assert picture._repr_svg_() == (tmp_path / "rows.svg").read_text(encoding="utf-8")
    assert picture == solutions.draw(rows.set_index("placement_id"))
    drawn = ElementTree.fromstring(picture)
    assert [group[0].text for group in drawn.iterfind(".//*[@class='piece']")] == rows["piece"].tolist()
    captions = [text.text.split()[1:4] for text in drawn.iterfind("{*}text")]
    assert captions == [[row.piece, "in", str(row.solutions)] for row in rows.itertuples()]


def test_what_is_no_placement_is_not_drawn():
    solutions = everyfit.solution_set(DOMINOES)
    rows = solutions.frequencies()
    assert solutions.draw(rows.iloc[0]) == solutions.draw(rows[:1])
    for wrong, message in [
        (everyfit.solution_set(DOMINOES | {"board": "4x2"}).frequencies(), "no placement of this set"),
        (rows.assign(placement_id=-1), "no placement of this set"),
        (rows[["piece"]], "placement_id"),
        (rows[:0], "no rows"),
    ]:
        with pytest.raises(everyfit.InputError, match=message):
            solutions.draw(wrong)
    cover = everyfit.solution_set(COVER)
    with pytest.raises(everyfit.InputError, match="needs pieces on a board"):
        cover.draw(cover.frequencies())


def test_samples_and_drawings_are_pictures_in_a_notebook(monkeypatch):
    drawn = everyfit.sample(DOMINOES, number=3, seed=1)
    solutions = everyfit.solution_set(DOMINOES)
    assert isinstance(drawn, list) and repr(drawn) == repr(list(drawn)) and pickle.loads(pickle.dumps(drawn)) == drawn
    for listed in drawn, drawn[1:], solutions.sample(2), solutions[:2]:
        assert Shown(listed).pictures == [each.svg() for each in listed]
    assert "pre" in Shown(everyfit.sample(COVER)).tags
    monkeypatch.setattr("everyfit.outputs.notebook.PICTURE_BYTES", 1)
    assert len(Shown(drawn).pictures) == 1 and "left out" in Shown(drawn).words[-1]
    picture = everyfit.draw(DOMINOES)
    assert isinstance(picture, str) and picture._repr_svg_() == picture == pickle.loads(pickle.dumps(picture))
