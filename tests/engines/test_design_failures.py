"""The targets that `design` names as failing, its distinct counts, and the file of a picked set."""

import tomllib
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest
import tomli_w
from hypothesis import given, settings

import cases
import everyfit
import naive
from everyfit.engines import tuning
from everyfit.loading.jobs import load_job
from everyfit.outputs.failure_text import explanations, name_targets
from everyfit.queries.failures import Failures

CASES = Path(__file__).parents[1] / "data/cases"
CORNER = {
    "kind": "packing",
    "name": "Corner <i>",
    "description": "Leave two cells open.",
    "board": "# a # b/c # # #/d # # #",
    "targets": {"top": "a b", "side": "c d"},
    "pieces": {"V": "##/#.", "O": "##/##", "D": {"shape": "##", "count": 2}, "I": {"shape": "###", "count": 2}},
}


def failures_of(puzzle, **options):
    return Failures(load_job(puzzle, options)[0], 1 << 28)


def random_pool(chance):
    """A board with many labelled cells, and pieces that were not cut from it, so that targets fail in every way."""
    points = sorted(product([0], *map(range, chance.choice([(2, 6), (3, 4), (2, 7), (3, 5)]))))
    labelled = chance.sample(points, 8)
    words = dict.fromkeys(points, "#") | dict(zip(labelled, "abcdefgh", strict=True))
    drawings = chance.sample(["##", "###", "##/#.", "####", "##/##", "###/.#.", "###/#..", "##./.##", "#.#"], 3)
    counts = [chance.randint(1, 6) for _ in drawings]
    pieces = {name: {"shape": s, "count": n} for name, s, n in zip("ABC", drawings, counts, strict=True)}
    kinds = Counter({naive.kind_of(naive.parse(s)): n for s, n in zip(drawings, counts, strict=True)})
    targets = {"one": "a b c d", "two": "e f g h"}
    grounds = [{point for point in points if words[point] not in labels} for labels in product("abcd", "efgh")]
    return {"kind": "packing", "board": cases.draw(words, True), "targets": targets, "pieces": pieces}, kinds, grounds


def test_the_impossible_targets_are_those_of_the_slow_solver():
    reasons = Counter()

    @settings(max_examples=20)
    @given(seed=cases.SEEDS)
    def check(seed):
        pool, kinds, grounds = random_pool(Random(seed))
        failures = failures_of(pool)
        slow = [at for at, ground in enumerate(grounds) if not naive.cover(ground, kinds, spare=kinds)]
        assert failures.impossible.tolist() == slow
        assert sorted(row for obstacle in failures.obstacles for row in obstacle.rows) == slow
        assert bool(explanations(failures)) == bool(slow)
        reasons.update((bool(proof), island is not None) for _, (proof, island) in failures.obstacles)

    check()
    assert reasons.keys() == {(True, False), (False, True), (False, False)}


def test_a_search_that_is_cut_short_proves_nothing(monkeypatch):
    for name in "IMPOSSIBLE_TRIAL_WORK", "IMPOSSIBLE_SEARCH_WORK", "SLICE_WORK":
        monkeypatch.setattr(tuning, name, 1)
    for seed in range(4):
        pool, kinds, grounds = random_pool(Random(seed))
        assert not any(naive.cover(grounds[at], kinds, spare=kinds) for at in failures_of(pool).impossible)


def test_an_island_that_no_pieces_fill_is_shown():
    board = "# # # a # # # #/# # # b # # # #/. . . . # # # #"
    pool = {"kind": "packing", "board": board, "targets": {"g": "a", "h": "b"}, "pieces": "tetrominoes pentominoes"}
    [(_, colouring, words)] = explanations(failures_of(pool))
    assert [cell for cell, weight in colouring.weights.items() if weight] == [0, 1, 2, 8, 9, 10]
    assert words.startswith("The 6 dark cells are walled off")


def test_the_walled_corners_are_named_before_any_set_is_counted(cli, tmp_path, monkeypatch):
    def stop(*_):
        raise everyfit.EveryfitError("The search has begun.")

    monkeypatch.setattr("everyfit.queries.design.Designer.count_sets", stop)
    said = cli("design", CASES / "walled-corner.toml", "--out", tmp_path, "--jobs", 1).err
    assert "No set of these pieces can solve the following 24 of the 2,604 dates." in said
    assert "12 dates: every date with Tag 26 and Wochentag Mi." in said
    assert "12 dates: every date with Tag 31 and Wochentag Sa." in said
    assert said.count("No piece can cover the dark cell.") == 2
    assert said.rstrip().endswith("The search has begun.")


def test_a_cube_with_one_solution_shows_1(cli, tmp_path, write):
    pool = tomllib.loads((CASES / "cube-pool.toml").read_text(encoding="utf-8"))
    pool["pieces"] = {name: pool["pieces"][name] for name in "TSABPUFW"}  # of which there are few sets
    plain, distinct = (everyfit.design(pool, tmp_path / str(each), distinct=each) for each in (False, True))
    assert plain.ranking["solutions"][1] in (24, 48)
    assert distinct.ranking["solutions"][1] == 1 == everyfit.count(write(distinct.pick(1)), distinct=True)
    assert everyfit.verify(distinct.path) == []
    assert "another job" in cli("design", CASES / "cube-pool.toml", "--out", plain.path, "--distinct").err


@pytest.mark.parametrize("engine", ["auto", "search"])
def test_distinct_counts_and_unsolved_targets_are_those_of_the_slow_solver(engine):
    merged = []

    @settings(max_examples=12)
    @given(seed=cases.SEEDS)
    def check(seed):
        chance = Random(seed)
        case = cases.packing(chance)
        pool = case.document["pieces"]
        chance.choice(list(pool.values()))["count"] += 1
        drawn = naive.parse(case.document["board"])
        steps = [naive.turn, naive.mirror] + [naive.tip] * ("|" in case.document["board"])
        with case.file() as path:
            run = everyfit.design(path, path.with_name("run"), distinct=True, engine=engine)
            for _, names, *figures in run.designs.itertuples():
                kinds = Counter(case.kinds[name] for name in names.split())
                counts = []
                for labels in case.answers:
                    solutions = naive.cover({point for point, word in drawn if word not in labels}, kinds)
                    painted = frozenset((point, word in labels) for point, word in drawn)
                    counts.append(len(naive.classes(solutions, painted, kinds, steps)))
                    merged.append(counts[-1] < len(solutions))
                assert figures == [sum(map(bool, counts)), sum(counts), min(counts), max(counts)]
            assert run.unsolved(names)["target_id"].tolist() == [at for at, count in enumerate(counts) if not count]

    check()
    assert any(merged)


def test_the_summary_names_what_the_best_sets_fail(cli, tmp_path, write, caplog):
    run = everyfit.design(CORNER, tmp_path / "run")
    assert "can solve the following 1 of the 4 targets" in caplog.text
    assert run.unsolved()[["top", "side"]].to_numpy().tolist() == [["a", "c"]]
    assert (4 - run.ranking["solvable_targets"]).tolist() == [len(run.unsolved(rank)) for rank in run.ranking.index]

    status, out, err = cli("design", write(tomli_w.dumps(CORNER)), "--out", run.path)
    assert status == 0 and "already complete" in err and "No piece can cover the dark cell" in err
    assert "\nImpossible  top a, side c\n" in out
    for rank in run.ranking.index:
        assert (f"\nRank {rank:<7}also fails " in out) == (len(run.unsolved(rank)) > 1)
    assert "also fails" in out


def test_targets_are_named_by_the_labels_that_they_share():
    failures = failures_of(CORNER)
    codes = failures.targets.codes
    assert name_targets(failures.pool, codes, [0, 1, 2, 3], 9) == "every target"
    assert name_targets(failures.pool, codes, [0, 3], 9) == "top a, side c; top b, side d"
    assert name_targets(failures.pool, codes, [0, 1, 3], 1) == "every target with top a; and 1 more"


def test_a_picked_set_keeps_the_name_and_the_description(tmp_path):
    picked = tomllib.loads(everyfit.design(CORNER, tmp_path / "named", pick=1))
    assert (picked["name"], picked["description"]) == (CORNER["name"], CORNER["description"])
    picked = tomllib.loads(everyfit.design(CORNER | {"description": ""}, tmp_path / "bare", pick="I I O"))
    assert picked["description"] == "The pieces O I I of Corner <i>."


def test_only_a_design_run_has_unsolved_targets():
    with pytest.raises(everyfit.InputError, match="has no designs table"):
        everyfit.open_run(CASES.parent / "format-1").unsolved()
