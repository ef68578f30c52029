import html
import json
import re
import shutil
import subprocess
import sys
from datetime import date
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cases
import everyfit
from everyfit.kinds.registry import KINDS, job_class
from everyfit.loading.jobs import load_job
from everyfit.model.job import GivenPiece
from everyfit.outputs.report import designs, pictures
from everyfit.outputs.report.distinct import SymmetricTargets
from everyfit.outputs.report.facts import interval
from everyfit.outputs.report.histogram import bars
from everyfit.outputs.report.sections import Sections
from everyfit.outputs.report.target_counts import read_counts
from everyfit.outputs.report.terms import terms
from everyfit.store.jobs import job_to_record
from everyfit.store.reading import RunReader
from outputs import puzzles

LARGEST_PAGE = 5_000_000
A, B = "LLWLOWLOWLWWWWWL", "LOLWLLLLWLWLWWOW"


def markup(path, section=None):
    page = path.read_text(encoding="utf-8").partition("<body>")[2].partition("<script")[0]
    return page.partition(f'id="{section}"')[2].partition("</section>")[0] if section else page


def plain(fragment):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", fragment)).split())


def table(fragment):
    rows = re.findall(r"<tr>(.*?)</tr>", fragment.partition("</table>")[0], re.DOTALL)[1:]
    return [[plain(cell) for cell in re.findall(r"<td.*?</td>", row, re.DOTALL)] for row in rows]


def data(path):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def explorer(path):
    return data(path)["explorer"]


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
        [f"{rank} {pieces}", *map(str, figures)] for rank, pieces, *figures in stored("design").ranking.itertuples()
    ]


def test_every_set_that_works_is_listed_while_there_is_room(stored, tmp_path, monkeypatch):
    run = stored("design-of-many")
    working = run.ranking.pieces[run.ranking.solvable_targets == 1].tolist()
    assert 10 < len(working) < len(run.ranking)
    monkeypatch.setattr(designs, "LISTED", 3)
    path = everyfit.report(run.path, tmp_path / "page.html")
    assert [row[0] for row in data(path)["ranking"]["sets"]] == working
    assert "with all that solve every target" in plain(markup(path))
    monkeypatch.setattr(designs, "SETS_BYTES", 100)
    said = plain(markup(everyfit.report(run.path, path)))
    assert "The rest are in designs.parquet" in said and "with all" not in said


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("no-weekday", "Turning Each piece may be turned, but not flipped over."),
        ("spanish", "Only mes = Feb, Abr; semana = Lun, Dom Limit 3 solutions for each date."),
        ("dated", "Only dates = 2027-01-30..2027-02-02"),
        ("layers", "Distinct Turned or mirrored copies of a solution count once."),
        ("random", "Boards 3,000 at random, with seed 1."),
        ("filtered", "Only boards with a solution were drawn"),
        ("awkward-terrain", "Boards Every possible board."),
        ("tiles", "pairs: A meets a, B meets b, C meets c and D meets d."),
        ("design", "Pieces Each set is taken from the pool"),
        ("tiles", "Solutions 8 Distinct solutions 2"),
        ("tiles", "Turned copies of a solution count separately."),
        ("largest", "The stored rows cannot tell how many are distinct"),
    ],
)
def test_the_top_of_the_page_has_what_changes_the_answer(reported, name, said):
    assert said in plain(markup(reported(name)).partition("</header>")[0])


def test_every_option_but_those_of_the_search_is_a_term():
    calendar = load_job("calendar", {})[0]
    bears = load_job("bears", {"random": 5, "seed": 1})[0]
    changes = [
        (calendar, {"where": {"month": ["Apr"]}, "dates": ((date(2027, 1, 1),) * 2,)}),
        (bears, {"placed": (GivenPiece("1", 0, (0, 1)),), "limit": 7, "distinct": True, "best": True}),
        (bears, {"count_only": True}),
        (bears, {"random": 7, "seed": 7, "exactly": 7, "solvable": True, "weights": {"L": 1.0}}),
        (bears.but(random=None), {"boards": ("L" * 16,), "all_boards": True}),
    ]
    tried = {key for _, changed in changes for key in changed}
    options = {key for kind in KINDS for key in job_class(kind).OPTIONS.__struct_fields__}
    assert options - tried == {"engine", "prune"}
    for before, changed in changes:
        assert [key for key, value in changed.items() if terms(before.but(**{key: value})) == terms(before)] == []


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [
        ("soma", {}),
        ("bears", {"boards": [A, "LLLLWWWWWWWWLLLL", B]}),
        (puzzles.CHEQUERED, {}),  # each target has symmetries of its own
        (puzzles.awkward_terrain(), {"all_boards": True}),
        ('kind = "packing"\nboard = "4x4"\npieces = { D = { shape = "##", count = 8 } }', {}),
        ('kind = "packing"\nboard = "3x3"\noptional = true\ncount = "0-2"\npieces = { V = "##/#.", D = "##" }', {}),
        ('kind = "packing"\nboard = "2x4"\nflip = false\ncount = "any"\npieces = { L = "###/#..", J = "#../###" }', {}),
        ('kind = "packing"\ngrid = "hex"\nboard = "hexagon 2"\ncount = "any"\npieces = { o = "#", D = "# #" }', {}),
        ('kind = "edges"\nboard = "2x2"\ntiles = ["a a b b", "a a b b", "a a b b", "a a b b"]', {}),
    ],
    ids=range(9),
)
def test_the_distinct_number_is_the_solvers(write, tmp_path, puzzle, options):
    puzzle = write(puzzle) if "\n" in puzzle else puzzle
    run = RunReader(everyfit.run(puzzle, out=tmp_path / "run", **options).path)
    figures = dict(Sections(run).shown["figures"])
    assert figures["Distinct solutions"] == f"{everyfit.count(puzzle, distinct=True, **options):,}"


@settings(max_examples=12)
@given(seed=cases.SEEDS)
def test_the_distinct_number_is_the_slow_solvers(tmp_path_factory, seed):
    chance = Random(seed)
    case = chance.choice([cases.packing, cases.terrain, cases.edges, partial(cases.loose, cases.packing)])(chance)
    assume(any(solutions for solutions, _ in case.answers.values()))
    run = RunReader(everyfit.run(case.document, out=tmp_path_factory.mktemp("run"), **case.options).path)
    symmetric = SymmetricTargets(run)
    read_counts(run, symmetric.add)
    found = symmetric.distinct(np.ones(len(run.placed))) if symmetric else run.record.solutions
    assert found == sum(len(classes) for _, classes in case.answers.values())


@pytest.mark.parametrize("name", ["calendar", "largest", "unfinished-census"])
def test_no_distinct_number_is_given_without_copies_or_without_all_rows(reported, name):
    assert "Distinct solutions" not in markup(reported(name))


def test_each_board_stands_under_its_own_heading_with_its_name(reported):
    groups = markup(reported("named"), "examples").split("<h3>")[1:]
    assert [[group.partition("<")[0], *re.findall("<b>(.*?)</b>", group)] for group in groups] == [
        ["Fewest solutions", "first example", "1 solution", "second example", "1 solution"],
        ["Most solutions", "most solutions", "43 solutions"],
        ["No solution", "all land", "0 solutions"],
    ]


def test_few_dates_are_not_both_hardest_and_easiest_and_equal_ones_are_neither(reported):
    hardest, easiest = ({row[0] for row in table(markup(reported("dated"), name))} for name in ("hardest", "easiest"))
    assert hardest and easiest and len(hardest) + len(easiest) == len(hardest | easiest) == 4
    assert "Most solutions" not in markup(reported("many-layers"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Board;Note;Name\n{A};hard;<b>\n{B};;", ["<b>", ""]),
        (f"{A},x\n{B},y", ["x", "y"]),
        (f"Day 1: hard,{A}\n2,{B}", ["Day 1: hard", "2"]),
        (f"x: {A}\nboard = {B}  # a remark", ["x", ""]),
        (f"Board 7\n{A[:4]}\n{A[4:8]}\n{A[8:12]}\n{A[12:]}\n\ny:\n{B}", ["Board 7", "y"]),
        (json.dumps([{"Name": "x", "board": A}, {"board": B}]), ["x", ""]),
        (f"# note: mine\n{A}\n{B}", None),
    ],
    ids=range(7),
)
def test_boards_keep_their_names(write, text, names):
    record = job_to_record(load_job("bears", {"boards": write(text, "boards.csv")})[0])
    assert (list(record["job"]["boards"]), record.get("board_names")) == ([A, B], names)


def test_names_make_no_other_job(write, tmp_path):
    everyfit.run("bears", out=tmp_path / "run", boards=write(f"name,board\n<i>,{A}\ny,{B}", "boards.csv"))
    run = everyfit.run("bears", out=tmp_path / "run", boards=[A, B])
    assert (run.info["board_names"], everyfit.verify(run.path)) == (["<i>", "y"], [])
    assert "<b>&lt;i&gt;</b>" in markup(everyfit.report(run.path, tmp_path / "page.html"))


@pytest.mark.parametrize("name", ["limited", "layers", "random", "tiles", "design"])
def test_the_loose_pieces_are_drawn(stored, reported, name):
    assert markup(reported(name), "pieces").count("<svg") == len(stored(name)._stored.puzzle.pieces)


def test_a_lone_dates_solutions_are_folded_away(reported):
    for section in "samples", "maps":
        assert "<figure>" not in markup(reported("one-date"), section).partition("<details>")[0]


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_the_runs_of_each_format_get_a_report(tmp_path, name):
    folder = Path(__file__).parents[1] / "data" / name
    path = everyfit.report(folder, tmp_path / "page.html")
    assert f"Solutions {everyfit.open_run(folder).info['solutions']:,} " in plain(markup(path))


def test_an_album_holds_each_form_once():
    solutions = [everyfit.solve("hex-calendar", f"2026-04-{day:02}") for day in range(1, 5)]
    puzzle = solutions[0]._puzzle
    album, renderer = pictures.Album(puzzle, solutions).data(), pictures.page_renderer(puzzle)
    assert len(album["drawings"]) < len(album["parts"])
    for solution, (_, _, parts) in zip(solutions, album["boards"], strict=True):
        for (name, placed), part in zip(solution.pieces.items(), parts, strict=True):
            drawing, x, y = album["parts"][part]
            slid, drawn = (
                np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", svg), float)
                for svg in (album["drawings"][drawing], renderer.piece(name, placed, ""))
            )
            assert np.sort(slid + np.array([x, y]), axis=0) == pytest.approx(np.sort(drawn, axis=0), abs=0.3)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("hopeless", "The run found no solution."),
        ("layers", "Distinct solutions 240"),
        ("largest", "Solutions ≥ 20"),
        ("one-date", "Solutions for 8 Apr"),
        ("named", "most solutions WWWL/LWLL/WWWW/WLLL 43 all land LLLL/LLLL/LLLL/LLLL 0"),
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
    cut = explorer(everyfit.report(stored("limited").path, tmp_path / "page.html"))
    assert 0 < len(cut["album"]["boards"]) < 372
    assert cut["layers"][0]["counts"] == whole["counts"]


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
