import html
import json
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import everyfit
from everyfit.views.report import pictures
from everyfit.views.report.facts import interval
from everyfit.views.report.spread import bars
from views import puzzles

LARGEST_PAGE = 5_000_000


def markup(path, section=None):
    page = path.read_text(encoding="utf-8").partition("<body>")[2].partition("<script")[0]
    return page.partition(f'id="{section}"')[2].partition("</section>")[0] if section else page


def plain(fragment):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", fragment)).split())


def table(fragment):
    rows = re.findall(r"<tr>(.*?)</tr>", fragment.partition("</table>")[0], re.DOTALL)[1:]
    return [[plain(cell) for cell in re.findall(r"<td.*?</td>", row, re.DOTALL)] for row in rows]


def explorer(path):
    data = re.search(r'<script id="data"[^>]*>(.*?)</script>', path.read_text(encoding="utf-8"))
    return json.loads(data[1])["explorer"]


def test_every_sort_of_run_gets_a_small_page_with_no_markup_of_the_users(reported, every_name):
    path = reported(every_name)
    assert path.stat().st_size < LARGEST_PAGE
    # `markup` stops at the first script, so a name that opened one would hide the last section.
    assert "Versions everyfit" in plain(markup(path, "details"))


def test_the_calendar_holds_every_count_and_a_board_for_each(stored, reported):
    path, targets = reported("calendar"), stored("calendar").targets
    assert path.stat().st_size < LARGEST_PAGE
    total, *weekdays = explorer(path)["layers"]
    assert total["counts"] == targets.groupby(["month", "day"], observed=True).solutions.sum().tolist()
    assert {layer["name"]: layer["counts"] for layer in weekdays} == {
        name: rows.solutions.tolist() for name, rows in targets.groupby("weekday", observed=True)
    }
    assert {board for layer in weekdays for board in layer["boards"]} == set(range(2604))


def test_the_hardest_and_easiest_dates_are_those_of_the_table(stored, reported):
    targets = stored("calendar").targets
    for name, rows in (
        ("hardest", targets.nsmallest(10, "solutions")),
        ("easiest", targets.nlargest(10, "solutions")),
    ):
        assert table(markup(reported("calendar"), name)) == [
            [f"{row.weekday} {row.day} {row.month}", f"{row.solutions:,}"] for row in rows.itertuples()
        ]


def test_impossible_dates_are_marked(stored, reported):
    path, targets = reported("no-weekday"), stored("no-weekday").targets
    assert explorer(path)["dates"]["unreal"] == targets.index[~targets.real_date].tolist()
    unsolvable = targets[targets.solutions == 0]
    said = f"{len(unsolvable)} dates cannot be solved, {unsolvable.real_date.sum()} of them real."
    assert said in plain(markup(path, "unsolvable"))
    assert [plain(item) for item in re.findall(r"<li>.*?</li>", markup(path, "unsolvable"), re.DOTALL)] == [
        f"{row.day} {row.month}" + " no such date" * (not row.real_date) for row in unsolvable[:60].itertuples()
    ]


def test_counts_cut_short_are_marked(stored, reported):
    path, targets = reported("limited"), stored("limited").targets
    cut = targets.index[~targets.exhausted].tolist()
    assert explorer(path)["layers"][0]["short"] == cut
    assert f"{len(cut)} dates reached the limit of 40" in plain(markup(path))
    assert {count for _, count in table(markup(path, "easiest"))} == {"≥ 40"}
    assert table(markup(path, "spread"))[-1] == ["40 or more", str(len(cut))]


def test_the_maps_of_the_pieces_agree_with_the_tables(stored, reported):
    run = stored("one-date")
    solutions, cells = run.solutions(), run.placements.cells
    said = plain(markup(reported("one-date"), "maps"))
    for column in solutions.filter(like="piece_"):
        peak = cells[solutions[column]].explode().value_counts().max() / len(solutions)
        assert f"{column.removeprefix('piece_')} peak {100 * peak:.3g}%" in said


def test_stages_add_up_to_the_timings(stored, reported):
    nodes = stored("tiles").timings.groupby("stage").nodes.sum()
    assert {row[0]: row[-1] for row in table(markup(reported("tiles"), "timings"))} == {
        stage: f"{total:,}" for stage, total in nodes.items()
    }


def test_random_boards_show_their_share_and_spread(stored, reported):
    path, counts = reported("random"), stored("random").targets.solutions
    assert f"{(counts > 0).sum()} of 3,000 boards" in plain(markup(path, "share"))
    assert table(markup(path, "spread")) == [
        [str(count), str(boards)] for count, boards in counts[counts > 0].value_counts().sort_index().items()
    ]
    assert markup(path, "examples").count("<svg") == 12


def test_a_census_counts_the_boards_that_it_does_not_keep(stored, reported):
    kept = len(stored("awkward-terrain").targets)
    assert kept < 64
    assert f"{kept} of 64 boards" in plain(markup(reported("awkward-terrain"), "share"))


@pytest.mark.parametrize("name", ["filtered", "unfinished-census"])
def test_no_share_is_given_where_it_would_mislead(reported, name):
    assert markup(reported(name), "examples")
    assert not markup(reported(name), "share")


def test_designs_are_ranked_as_the_run_ranks_them(stored, reported):
    assert table(markup(reported("design"), "ranking")) == [
        list(map(str, row)) for row in stored("design").ranking.itertuples()
    ]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("hopeless", "The run found no solution."),
        ("layers", "Distinct solutions 240"),
        ("largest", "Solutions ≥ 20"),
        ("one-date", "Solutions for 8 Apr"),
        ("spanish", "Only where mes = Feb, Abr"),
        ("too-many-layers", "each square adds up all of g2, g3"),
        ("unfinished", "This run is unfinished: it has done 1 of"),
        ("just-begun", "This run is unfinished: it has done 0 of"),
        ("unfinished-design", "This run is unfinished"),
    ],
)
def test_the_page_says_what_sort_of_run_it_shows(reported, name, said):
    assert said in plain(markup(reported(name)))


def test_the_bulkiest_pictures_leave_the_page_small(write, tmp_path):
    run = everyfit.run(write(puzzles.huge_tiles()), out=tmp_path / "run", limit=1)
    path = everyfit.report(run.path, tmp_path / "page.html")
    assert path.stat().st_size < LARGEST_PAGE
    assert markup(path, "samples").count('class="piece"') == 256


def test_boards_give_way_to_the_size_of_the_page_but_counts_do_not(stored, reported, tmp_path, monkeypatch):
    (whole,) = explorer(reported("limited"))["layers"]
    monkeypatch.setattr(pictures, "ALBUM_BYTES", 20_000)
    data = explorer(everyfit.report(stored("limited").path, tmp_path / "page.html"))
    assert 0 < len(data["album"]["boards"]) < 372
    assert data["layers"][0]["counts"] == whole["counts"]


@given(st.dictionaries(st.integers(0, 10**6), st.integers(1, 9), min_size=1), st.booleans())
def test_every_count_falls_in_its_own_bar(spread, limited):
    found = bars(spread, max(spread) if limited else None)
    assert len(found) <= 52
    assert sum(bar.height for bar in found) == sum(spread.values())
    for bar in found:
        assert bar.height == sum(times for value, times in spread.items() if bar.low <= value <= bar.high)


def test_the_interval_is_wilsons():
    assert interval(0.1, 100) == pytest.approx((0.0552, 0.1744), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.fixture
def folder(stored, tmp_path):
    return shutil.copytree(stored("tiles").path, tmp_path / "run")


@pytest.mark.parametrize(
    "out",
    [
        "run/run.json",
        "run/receipts.jsonl",
        "run/targets.parquet/new.html",
        "run/../run/.lock",
        "soft",
        "hard",
    ],
)
def test_no_file_of_the_run_is_overwritten(cli, folder, out):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    (folder.parent / "soft").symlink_to(folder / "run.json")
    (folder.parent / "hard").hardlink_to(next(folder.glob("solutions.parquet/*")))
    before = contents()
    status, _, err = cli("report", folder, "--out", folder.parent / out)
    assert (status, "is part of the run" in err, contents()) == (2, True, before)


@pytest.mark.parametrize("name", ["report.html", "pages/report.html"])
def test_a_report_may_lie_beside_the_tables(cli, folder, name):
    assert cli("report", folder, "--out", folder / name)[:2] == (0, f"{folder / name}\n")
    assert everyfit.verify(folder) == []


def test_bad_input_is_named(cli, folder, tmp_path):
    def complaint(run, out):
        status, _, err = cli("report", run, "--out", out)
        assert status == 2
        return err

    assert "is not a run" in complaint(tmp_path, tmp_path / "a.html")
    assert f"Cannot write {tmp_path}" in complaint(folder, tmp_path)
    next(folder.glob("solutions.parquet/*")).write_bytes(b"cut")
    assert "missing or damaged" in complaint(folder, tmp_path / "a.html")
    assert not (tmp_path / "a.html").exists()


def test_the_report_loads_no_solver(folder):
    code = "import sys, everyfit; everyfit.report(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, folder, folder / "a.html"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not {"numba", "everyfit_kernels"} & set(loaded.split())
