import random
import re
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import cases
import everyfit
import naive
from everyfit.api.options import load
from everyfit.kinds.registry import board_renderer_for
from everyfit.model.solution import SolutionData
from everyfit.outputs import booklet
from everyfit.outputs.puzzle_picture import view_box
from everyfit.queries import challenges

TRAY = {"kind": "packing", "board": "3x4", "pieces": {"L": "###/#..", "P": "##/##/#.", "V": "##/#."}}
MAKERS = {
    "packing": cases.packing,
    "ranges": lambda chance: cases.loose(cases.packing, chance),
    "terrain": cases.terrain,
    "edges": cases.edges,
}


def outlines(solution):
    """What a grid shows of a solution."""
    return frozenset((kind, frozenset(point for point, _ in look)) for kind, look in solution)


def slow_starts(solutions, free):
    """Every challenge of one target, with its number of free pieces, by trying every set of pieces."""
    grids = list(map(outlines, solutions))

    def unique(start):
        return sum(start <= grid for grid in grids) == 1

    return {
        start: len(grid) - size
        for grid in grids
        for size in range(len(grid))
        for start in map(frozenset, combinations(grid, size))
        if unique(start) and (len(grid) - size == free if free else not any(unique(start - {each}) for each in start))
    }


def read(case, row):
    """A row's labels, the keywords that choose its target, and its pieces in the slow solvers' terms."""
    labels = {name: value for name, value in row.items() if name not in ("placed", "free_pieces", "effort")}
    target = labels if "board" in labels else {"where": labels}
    job = load(case.document, target | {"placed": row["placed"]})[0]
    names, point = [piece.name for piece in job.puzzle.pieces], job.puzzle.board.point
    start = frozenset((case.kinds[names[each.piece]], frozenset(map(point, each.cells))) for each in job.options.placed)
    return tuple(labels.values()), target, start


def small(make, chance):
    while True:
        case = make(chance)
        if 0 < sum(2 ** len(each) for solutions, _ in case.answers.values() for each in solutions) < 1500:
            return case


@pytest.mark.parametrize("kind", MAKERS)
@settings(max_examples=5)
@given(seed=cases.SEEDS)
def test_a_slow_solver_finds_each_unique_and_minimal(kind, seed):
    chance = random.Random(seed)
    case, free = small(MAKERS[kind], chance), chance.choice([None, None, 1])
    slow = {labels: slow_starts(solutions, free) for labels, (solutions, _) in case.answers.items()}
    table = everyfit.challenges(case.document, number=6, seed=seed, free_pieces=free, **case.options)
    assert table.empty == (not any(slow.values()))
    assert table["effort"].is_monotonic_increasing and (table["effort"] >= table["free_pieces"]).all()
    for at, row in enumerate(table.to_dict("records")):
        labels, target, start = read(case, row)
        assert slow[labels][start] == row["free_pieces"]
        assert at or everyfit.count(case.document, placed=row["placed"], **target) == 1


@pytest.mark.parametrize("free", [None, 2])
def test_too_few_are_one_of_every_class(free, caplog):
    drawings = {"L": "###/#..", "V": "##/#.", "I": "###", "D": "##"}
    kinds = {name: naive.kind_of(naive.parse(drawing)) for name, drawing in drawings.items()}
    case, board = cases.Case(TRAY | {"pieces": drawings}, kinds, {}, {}), naive.parse("####/####/####")
    pieces = Counter(kinds.values())

    def classes(starts):
        looks = [{(kind, frozenset((point, "#") for point in points)) for kind, points in start} for start in starts]
        return naive.classes(looks, board, pieces, [naive.turn, naive.mirror])

    expected = classes(slow_starts(naive.cover({point for point, _ in board}, pieces), free))
    table = everyfit.challenges(case.document, number=500, seed=1, free_pieces=free)
    assert classes(read(case, row)[2] for row in table.to_dict("records")) == expected
    assert len(table) == len(expected) > 10
    assert f"There are only {len(expected)} challenges" in caplog.text


def test_a_seed_fixes_the_challenges():
    assert everyfit.challenges("iq-puzzler-pro", number=3, seed=1)["effort"].tolist() == [
        9,
        38,
        118,
    ]  # as in release 0.2.0
    one, again, other = (everyfit.challenges("soma", number=3, seed=seed) for seed in (1, 1, 2))
    assert one.equals(again) and not one.equals(other)
    assert one["effort"].tolist() == [3, 3, 4]  # on every machine


@pytest.mark.parametrize("puzzle", ["macmahon-4x6", "iq-puzzler-pyramid"])
def test_puzzles_that_take_long_to_count_are_searched(monkeypatch, puzzle):
    monkeypatch.setattr(challenges, "SolutionSpace", None)
    table = everyfit.challenges(puzzle, number=2, seed=1)
    assert [everyfit.count(puzzle, placed=placed) for placed in table["placed"]] == [1, 1]


def test_searches_that_bring_nothing_new_give_way_to_counting(monkeypatch, caplog):
    counted = everyfit.challenges(TRAY, number=99, seed=1)
    monkeypatch.setattr(challenges, "COUNTABLE", 0)
    caplog.clear()
    assert len(everyfit.challenges(TRAY, number=99, seed=1)) == len(counted)
    assert "There are only" in caplog.text


def test_giving_up_is_not_taken_for_the_end(monkeypatch, cli, tmp_path):
    monkeypatch.setattr(challenges, "PATIENCE", 20)
    status, out, err = cli("challenges", "soma", "--free-pieces", 7, "--out", tmp_path / "none")
    assert (status, out) == (1, "") and "There may be more" in err
    assert not (tmp_path / "none").exists()


def test_bears_get_boards_with_one_solution():
    table = everyfit.challenges("bears", number=5, seed=1)
    assert set(table["free_pieces"]) == {6} and set("".join(table["placed"]).split()) == {"_"}
    assert [everyfit.count("bears", board) for board in set(table["board"])] == [1] * 5


@pytest.mark.parametrize(
    "args", [["a-puzzle-a-day", "8 Apr"], ["a-puzzle-a-day"], ["hexiamonds-6x6"], ["butterflies"]], ids=" ".join
)
def test_the_command_writes_the_table_and_the_booklet(cli, tmp_path, args):
    status, out, _ = cli("challenges", *args, "--number", 2, "--seed", 1, "--out", tmp_path / "new")
    assert status == 0 and "2 challenges" in out
    table = pd.read_parquet(tmp_path / "new/challenges.parquet")
    assert list(table)[-3:] == ["placed", "free_pieces", "effort"]
    assert [everyfit.count(*args, placed=placed) for placed in table["placed"]] == [1, 1]
    _, starts, answers = (tmp_path / "new/booklet.html").read_text(encoding="utf-8").split("<h2>")
    assert answers.count('class="piece"') - starts.count('class="piece"') == table["free_pieces"].sum()
    if args == ["butterflies"]:  # a label would tell which way round a tile lies
        assert re.search(">[a-d]</text>", answers) and not re.search(">[a-dA-D]</text>", starts)


def test_users_words_stay_text(tmp_path):
    pieces = dict(zip(["<i>", "&", "V"], TRAY["pieces"].values(), strict=True))
    everyfit.challenges(TRAY | {"name": "<script>", "description": "<img>", "pieces": pieces}, out=tmp_path, seed=1)
    page = (tmp_path / "booklet.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;" in page and not re.search("<script|<img|<i>", page)


@pytest.mark.parametrize(
    ("puzzle", "options", "message"),
    [
        ({"kind": "cover", "items": ["a"], "options": [["a"]]}, {}, "A challenge needs pieces on a board"),
        (TRAY, {"number": 0}, "at least 1"),
        (TRAY, {"number": 10**6}, "Too many challenges"),
        (TRAY, {"free_pieces": 4}, "no solution has over 3 pieces"),
        (TRAY, {"placed": "L L L _\nL _ _ _\n_ _ _ _\n"}, "choose their own pieces"),
        (TRAY, {"seed": -1}, "seed"),
        (TRAY, {"out": __file__}, "takes a folder"),
    ],
)
def test_bad_input_names_the_cause(puzzle, options, message):
    with pytest.raises(everyfit.InputError, match=message):
        everyfit.challenges(puzzle, **options)


@pytest.mark.parametrize("name", ["iq-puzzler-pro", "hex-calendar", "hexiamonds-6x6", "iq-puzzler-pyramid", "bears"])
def test_six_challenges_fit_on_a_page(name):
    puzzle = load(name, {})[0].puzzle
    renderer = board_renderer_for(puzzle)
    empty = SolutionData(puzzle, puzzle.labels(np.zeros(puzzle.code_width, np.uint8)), 0, 0, {})
    across, pixels, scale = booklet.page_layout(renderer, [empty] * 6, 6, 70)
    height = view_box(renderer.for_print(scale))[3]
    assert across * pixels < booklet.PAGE_WIDTH
    assert -(-6 // across) * (scale * height + 70) <= booklet.PAGE_HEIGHT
    assert scale > 0.35


def test_the_booklet_shows_a_solid_pieces_layers_and_says_where_marks_lie(tmp_path):
    puzzle = {"kind": "terrain", "board": "LW/LL|LL/LL", "grounds": {"L": "land", "W": "<sea>"}, "marks": {"f": "W"}}
    puzzle["pieces"] = {"A": "f#/#.|#./..", "B": "##/#.|#./.."}
    everyfit.challenges(puzzle, number=1, seed=1, out=tmp_path)
    head = (tmp_path / "booklet.html").read_text(encoding="utf-8").split("<h2>")[0]
    assert "The mark f may lie on &lt;sea&gt;." in head and head.count("top</text>") == 2
