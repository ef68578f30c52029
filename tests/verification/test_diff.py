"""`diff`, against sets of solutions that are compared the slow way."""

import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings

import cases
import everyfit
from everyfit.store.records import Part
from everyfit.verification import compare
from helpers import stopping_after

DATA = Path(__file__).parents[1] / "data"
APRIL = {"where": {"month": "Apr", "day": [6, 7], "weekday": "Mon"}}
MAKERS = [cases.packing, cases.terrain, cases.edges, partial(cases.loose, cases.packing)]


def rows(table):
    return table.to_numpy().tolist()


@pytest.fixture
def run(tmp_path):
    return lambda puzzle, **options: everyfit.run(puzzle, tempfile.mkdtemp(dir=tmp_path), **options)


@pytest.mark.parametrize("make", MAKERS)
def test_differences_agree_with_sets(make, run, monkeypatch):
    monkeypatch.setattr(compare, "AT_ONCE", 40)
    differed = []

    @settings(max_examples=5)
    @given(cases.SEEDS)
    def check(seed):
        chance = Random(seed)
        case = make(chance)
        with case.file() as path:
            for both in {}, {"distinct": True}:
                pair = (run(path, engine=engine, **both, **case.options) for engine in ("search", "fewest"))
                assert everyfit.diff(*pair).empty
            a = run(path, engine="search", limit=chance.randint(1, 5), **case.options)
            b = run(path, engine="fewest", limit=chance.randint(1, 5), **case.options)
        ours, theirs = (
            Counter(case.read(each.solution(row)) for _, row in each.solutions().iterrows()) for each in (a, b)
        )
        only_a, only_b = (Counter(labels for labels, _ in extra.elements()) for extra in (ours - theirs, theirs - ours))
        expected = [[only_a[labels], only_b[labels]] for labels in only_a | only_b]
        assert sorted(rows(everyfit.diff(a, b)[["only_a", "only_b"]])) == sorted(expected)
        differed.append(bool(expected))

    check()
    assert any(differed)


def test_distinct_runs_may_keep_any_image(run, monkeypatch):
    monkeypatch.setattr(Part, "fault", lambda *_: None)
    strip = {"kind": "packing", "board": "2x3", "pieces": "dominoes", "count": "any"}
    every, a, b = (run(strip, distinct=distinct) for distinct in (False, True, True))
    assert rows(everyfit.diff(a, every)) == [[0, 1]]
    name = "solutions.parquet/part-000000.parquet"
    solutions = pq.read_table(every.path / name)
    found = []
    for kept in [0, 1], [0, 2], [1, 2]:
        pq.write_table(solutions.take(kept), b.path / name)
        found.append(rows(everyfit.diff(a, b)))
    assert sorted(found) == [[], [], [[1, 1]]]  # just one pair has two images of the same solution


@pytest.mark.parametrize("shape", ["###/#..", "#../###"])
def test_distinct_runs_share_the_symmetries_of_either(run, shape):
    puzzle = {"kind": "packing", "board": "2x4", "pieces": {"L": shape, "D": {"shape": "##", "count": "any"}}}
    runs = [run(puzzle, distinct=True, no_flip=no_flip) for no_flip in (False, True)]
    assert everyfit.diff(*runs).empty and everyfit.diff(*runs[::-1]).empty


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda table: pa.concat_tables([table[:5], table[6:]]), [1, 0]),
        (lambda table: pa.concat_tables([table[:5], table[4:]]), [0, 1]),
        (lambda table: pa.concat_tables([table[:5], table[4:5], table[6:]]), [1, 1]),
    ],
    ids=["missing", "doubled", "one in place of another"],
)
def test_one_solution_is_found(run, cli, monkeypatch, change, expected):
    swept, searched = (run("calendar", engine=engine, **APRIL) for engine in ("sweep", "search"))
    status, out, _ = cli("diff", swept.path, searched.path)
    assert status == 0
    assert "The runs have the same solutions." in out
    assert ["Option", "engine", "sweep", "search"] in map(str.split, out.splitlines())
    assert f"{swept.info['seconds']:.2f} s" in out

    part = searched.path / "solutions.parquet/part-000000.parquet"
    pq.write_table(change(pq.read_table(part)), part)
    assert "damaged" in cli("diff", swept.path, searched.path).err
    monkeypatch.setattr(Part, "fault", lambda *_: None)
    table = everyfit.diff(swept, searched)
    assert list(table) == ["month", "day", "weekday", "only_a", "only_b"]
    assert rows(table) == [["Apr", 6, "Mon", *expected]]
    assert cli("diff", swept.path, searched.path).status == 1


def test_solutions_that_trade_halves_are_told_apart(run, monkeypatch):
    """Both runs use each option once, so plain sums over the solutions would be equal."""
    monkeypatch.setattr(Part, "fault", lambda *_: None)
    monkeypatch.setattr(compare, "_bucket", lambda fingerprints: np.zeros(len(fingerprints), np.int64))
    puzzle = {"kind": "cover", "items": "x y", "secondary": "a b c d", "options": ["x a", "x b", "y c", "y d"]}
    runs = run(puzzle), run(puzzle)
    for each, kept in zip(runs, ([0, 3], [1, 2]), strict=True):
        part = each.path / "solutions.parquet/part-000000.parquet"
        pq.write_table(pq.read_table(part).take(kept), part)
    assert rows(everyfit.diff(*runs)) == [[2, 2]]


def test_placements_and_targets_are_matched_by_meaning(run):
    flipped, plain = (run("a-puzzle-a-day", where="month=Apr", no_flip=no_flip) for no_flip in (False, True))
    table = everyfit.diff(flipped, plain)
    assert table["only_a"].tolist() == (flipped.targets["solutions"] - plain.targets["solutions"]).tolist()
    assert not table["only_b"].any()
    assert table.attrs["runs"]["Puzzle's flip"] == ("not given", "false")

    boards = everyfit.run("bears", flipped.path.parent / "bears", random=3, seed=1, solvable=True).targets
    first, second, third = boards["board"]
    assert everyfit.diff(run("bears", boards=[first, second]), run("bears", boards=[second, first])).empty
    table = everyfit.diff(run("bears", boards=[first, second, first]), run("bears", boards=[third, first, second]))
    assert rows(table) == [[first, boards["solutions"][0], 0], [third, 0, boards["solutions"][2]]]


def test_a_cover_may_list_its_options_in_any_order(run):
    options = [["a", "b"], ["c"], ["a"], ["b", "c"], ["b"]]
    runs = (run(everyfit.cover_puzzle(each)) for each in (options, [option[::-1] for option in options[::-1]]))
    assert everyfit.diff(*runs).empty


def test_counts_are_compared_if_a_run_has_no_solutions(run, cli):
    listed, counted = run("calendar", **APRIL), run("calendar", count_only=True, **APRIL)
    assert "the same counts" in cli("diff", listed.path, counted.path).out
    fewest, most = listed.targets["solutions"].sort_values()
    table = everyfit.diff(run("calendar", limit=fewest + 1, **APRIL), counted)
    assert rows(table[["only_a", "only_b"]]) == [[0, most - fewest - 1]]
    strips = [{"kind": "packing", "board": f"2x{n}", "pieces": "dominoes", "count": "any"} for n in (100, 99, 98)]
    table = everyfit.diff(*(run(strip, count_only=True) for strip in strips[:2]))
    assert rows(table) == [[everyfit.count(strips[2]), 0]]


def test_other_puzzles_and_formats(run, cli):
    assert everyfit.diff(DATA / "format-1", DATA / "format-2").empty
    status, out, _ = cli("diff", run("calendar", **APRIL).path, run("butterflies").path)
    assert status == 1
    assert "differ for 3 targets" in out


def test_runs_that_cannot_be_compared(run, cli, tmp_path):
    whole = run("soma")
    with stopping_after(0):
        everyfit.run("soma", tmp_path / "begun")
    everyfit.design(
        {"kind": "packing", "board": "2x2", "pieces": {"L": "##/#.", "M": "#", "O": "##/##"}}, tmp_path / "d"
    )
    for other, words in ("begun", "is unfinished"), ("d", "everyfit design"), ("none", "is not a run"):
        status, _, err = cli("diff", whole.path, tmp_path / other)
        assert status == 2
        assert words in err
