"""Every engine against the slow solvers, on random puzzles of each kind."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings

import cases
import everyfit
from everyfit.engines import scan

KINDS = {
    "packing": (cases.packing, ["sweep", "search", "fewest", "pieces", "auto"]),
    "terrain": (cases.terrain, ["sweep", "search", "fewest", "pieces"]),
    "edges": (cases.edges, ["auto", "search", "fewest"]),
}
pytestmark = pytest.mark.usefixtures("small_is_large")


def check_distinct(case, found):
    for labels, (_, classes) in case.answers.items():
        mine = [solution for target, solution in found if target == labels]
        assert len(mine) == len(classes)
        assert all(len(members.intersection(mine)) == 1 for members in classes)


def check_engines(case, engines, prune):
    expected = Counter((labels, solution) for labels, (solutions, _) in case.answers.items() for solution in solutions)
    listed = {}
    with case.file() as path:
        for engine in engines:
            options = {"engine": engine, "prune": prune, **case.options}
            listed[engine] = list(everyfit.iter_solutions(path, **options))
            assert Counter(map(case.read, listed[engine])) == expected
            assert everyfit.count(path, jobs=1, **options) == expected.total()
            distinct = list(map(case.read, everyfit.iter_solutions(path, distinct=True, **options)))
            check_distinct(case, distinct)
            assert everyfit.count(path, distinct=True, jobs=2, **options) == len(distinct)
            first = [solution for solution in listed[engine] if solution.solution_index < 2]
            assert list(everyfit.iter_solutions(path, limit=2, **options)) == first
    return listed


@pytest.mark.parametrize("kind", KINDS)
@given(seed=cases.SEEDS)
def test_engines_find_what_the_slow_solver_finds(kind, seed):
    make, engines = KINDS[kind]
    listed = check_engines(make(Random(seed)), engines, prune=seed % 4 > 0)
    if "sweep" in listed:
        assert listed["sweep"] == listed["search"]  # in the same order, too


@pytest.mark.parametrize("words", [2, 4])
@settings(max_examples=8)
@given(seed=cases.SEEDS)
def test_wider_bitboards_find_the_same(words, seed):
    """The board is moved up so that it lies across two words."""
    number = scan._bits
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "_bits", lambda places: number(places) + 32 * words - 5)
        check_engines(cases.packing(Random(seed)), ["sweep", "auto", "pieces"], prune=True)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(seed=cases.SEEDS)
def test_stored_runs_hold_the_same_and_verify(kind, seed):
    make, engines = KINDS[kind]
    chance = Random(seed)
    case = make(chance)
    options = {"engine": chance.choice(engines), "distinct": chance.random() < 0.4, **case.options}
    with case.file() as path:
        run = everyfit.run(path, out=path.with_name("run"), jobs=2, **options)
        stored = [run.solution(row) for row in run.solutions().to_dict("records")]
        listed = list(everyfit.iter_solutions(path, **options))
        assert stored == listed
        assert [(s.target_id, s.solution_index) for s in stored] == [(s.target_id, s.solution_index) for s in listed]
        assert run.targets["solutions"].tolist() == [
            len(answer[options["distinct"]]) for answer in case.answers.values()
        ]
        assert everyfit.verify(run.path) == []
