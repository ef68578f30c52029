"""`run --count-only`: its counts against the slow solvers, its plan, resuming, `verify` and the report."""

import json
import tempfile
from functools import partial
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings

import cases
import everyfit
import naive
from everyfit.engines import tuning
from everyfit.engines.frontier.engine import FrontierEngine
from everyfit.engines.sampling import deal
from everyfit.loading.jobs import load_job
from everyfit.queries import count_cut
from everyfit.queries.solver import Solver
from everyfit.runner.plans import CountOnlyPlan
from everyfit.runtime.budget import NodeCounter, TooLargeError
from everyfit.store.damage import read_receipts
from everyfit.store.records import read_record
from helpers import stopping_after

SOMA = {"puzzle": "soma", "engine": "search", "count_only": True}
KINDS = {
    "packing": (cases.packing, ["sweep", "search", "fewest", "pieces", "frontier"]),
    "terrain": (cases.terrain, ["sweep", "search"]),
    "edges": (cases.edges, ["search", "fewest"]),
    "loose-packing": (partial(cases.loose, cases.packing), ["search", "fewest"]),
}


def dominoes(board):
    return {"kind": "packing", "board": board, "pieces": "dominoes", "count": "any"}


def receipts(folder):
    return {task: receipt for task, receipt in read_receipts(folder, read_record(folder)).items() if task >= 0}


def plan(puzzle, **options):
    return CountOnlyPlan(load_job(puzzle, options | {"count_only": True})[0], 1 << 28, None)


@pytest.fixture
def short_tasks(monkeypatch):
    monkeypatch.setattr(tuning, "TASK_WORK", 1500)


@pytest.mark.parametrize("kind", KINDS)
def test_counts_agree_with_the_slow_solver(kind, small_is_large, monkeypatch):
    monkeypatch.setattr(tuning, "TARGET_SETUP_WORK", 1)
    monkeypatch.setattr(tuning, "DEAL_WAYS", 2)
    monkeypatch.setattr(tuning, "DEAL_PREFIXES", 2)
    make, engines = KINDS[kind]
    split = []

    @settings(max_examples=8)
    @given(cases.SEEDS)
    def check(seed):
        chance = Random(seed)
        case = make(chance)
        with case.file() as path, tempfile.TemporaryDirectory() as out:
            for engine in engines:
                distinct, limit = chance.random() < 0.5, chance.choice([None, None, 3])
                options = {"engine": engine, "distinct": distinct, "limit": limit, **case.options}
                run = everyfit.run(path, out, overwrite=True, count_only=True, jobs=1, **options)
                expected = [len(answer[distinct]) for answer in case.answers.values()]
                assert sorted(run.targets["solutions"]) == sorted(min(count, limit or count) for count in expected)
                assert everyfit.verify(run) == []
                split.append(run.info["tasks"] > len(expected) and sum(expected) > 0)

    check()
    assert any(split)


@pytest.mark.parametrize("parts", [1, 2, 64, 256])
def test_dealt_parts_hold_every_solution_once(parts, monkeypatch):
    monkeypatch.setattr(tuning, "DEAL_WAYS", 8)
    monkeypatch.setattr(tuning, "DEAL_PREFIXES", 3)
    search = Solver(load_job(dominoes("4x7"), {"engine": "search"})[0], 1 << 28).engine
    tree = search.listing_tree(search.targets.examples(NodeCounter())[0])
    hands = [deal(tree, part, parts, NodeCounter()) for part in range(parts)]
    paths = [
        tuple(path[:-1]) for hand in hands for batch in tree.paths(hand, tree.depth, NodeCounter()) for path in batch
    ]
    assert len(paths) == len(set(paths)) == naive.domino_tilings(4, 7)


def test_the_tables_are_a_runs_without_the_solutions(tmp_path, calendar_run, cli):
    run = everyfit.run("calendar", tmp_path, count_only=True)
    pd.testing.assert_frame_equal(run.targets, calendar_run.targets)
    assert run.timings["solutions"].sum() == run.info["solutions"] == 4_937_780
    assert not (tmp_path / "solutions.parquet").exists()
    assert "4,937,780 solutions" in run._repr_html_()
    with pytest.raises(everyfit.InputError, match=r"--count-only`, and has no solutions table"):
        run.solutions()
    assert "no solutions table" in cli("export", tmp_path).err
    assert "differs in: count_only" in cli("run", "calendar", "--out", tmp_path).err


def test_best_scores_and_covers_are_counted(tmp_path, short_tasks):
    densest = {"kind": "packing", "board": "5x5", "pieces": "tetrominoes T4", "count": "any", "optional": True}
    for number, (puzzle, best) in enumerate([(densest, True), (Path(__file__).parents[1] / "data/ragged.dlx", False)]):
        counted, listed = (
            everyfit.run(puzzle, tmp_path / f"{number}{c}", best=best, count_only=c) for c in (True, False)
        )
        timed = ["nodes", "seconds"]
        pd.testing.assert_frame_equal(counted.targets.drop(columns=timed), listed.targets.drop(columns=timed))
        assert everyfit.verify(counted) == []


def test_a_count_past_64_bits_is_exact(tmp_path):
    labelled = dominoes("a b c" + " #" * 72 + "\n" + ("# " * 75 + "\n") * 2) | {"targets": {"hole": "a b c"}}
    for name, puzzle in ("lone", dominoes("2x100")), ("several", labelled):
        run = everyfit.run(puzzle, tmp_path / name, count_only=True)
        expected = everyfit.count(puzzle, by_target=True)["solutions"].tolist()
        assert run.targets["solutions"].tolist() == expected
        assert type(run.targets["solutions"][0]) is int
        assert expected[0] > 2**63
        assert pd.read_parquet(run.path / "targets.parquet")["solutions_digits"].tolist() == list(map(str, expected))
        assert everyfit.verify(run) == []
        assert f"{sum(expected):,}" in everyfit.report(run, tmp_path / "report.html").read_text()


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_finished_task_is_repeated(tmp_path, short_tasks, jobs):
    finished = {}
    for more in 1, 5, 2:
        with stopping_after(more):
            everyfit.run(**SOMA, out=tmp_path, jobs=jobs)
        assert finished.items() <= receipts(tmp_path).items()
        assert len(receipts(tmp_path)) == len(finished) + more
        finished = receipts(tmp_path)
    with pytest.warns(everyfit.IncompleteRunWarning):
        page = everyfit.report(tmp_path, tmp_path.parent / "unfinished.html").read_text()
    assert f"≥ {int(sum(receipt.counted.solutions for receipt in finished.values())):,}" in page
    run = everyfit.run(**SOMA, out=tmp_path, jobs=jobs)
    assert run.targets["solutions"].tolist() == [11_520]
    assert "s since resuming" in run._repr_html_()
    assert all(receipts(tmp_path)[task].counted == receipt.counted for task, receipt in finished.items())
    assert run.timings.query("task >= 0")["task"].tolist() == list(range(run.info["tasks"]))
    assert everyfit.verify(run) == []


def test_damage_is_found_and_mended(tmp_path, short_tasks):
    run = everyfit.run(**SOMA, out=tmp_path)
    journal = tmp_path / "receipts.jsonl"
    record = read_record(tmp_path)
    forged = read_receipts(tmp_path, record)
    forged[3].counted.numerator += 1
    whole = journal.read_bytes()
    journal.write_bytes(record.encode_receipts(forged.values()))
    assert "but the receipts of their tasks to 11521" in everyfit.verify(run)[0]
    journal.write_bytes(whole.replace(b'"task":3,', b'"task":4,'))
    next((tmp_path / "targets.parquet").iterdir()).unlink()
    (tmp_path / "run.json").unlink()
    assert everyfit.run(**SOMA, out=tmp_path).targets["solutions"].tolist() == [11_520]
    assert receipts(tmp_path)[2] == forged[2]
    assert everyfit.verify(tmp_path) == []


def test_a_vast_search_has_tasks_of_a_minute_and_no_list_of_them(tmp_path):
    vast = {"kind": "packing", "board": "10x12", "pieces": "pentominoes", "count": 2}
    vast_plan = plan(vast, engine="search")
    work = vast_plan.solver.counting_engine.work_per_count
    assert len(vast_plan.spans) > 100_000
    assert tuning.LONGEST_TASK_WORK / 2 < work / len(vast_plan.spans) <= tuning.LONGEST_TASK_WORK


def test_the_plan_is_pinned():
    """If this changes, so does the meaning of a task, and unfinished counts of earlier releases begin again."""
    pinned = plan("macmahon-4x6", engine="search")
    assert (len(pinned.spans), pinned.fingerprint) == (128, "8d15deac")


def test_a_search_takes_over_and_is_resumed(tmp_path, short_tasks, monkeypatch):
    attempts = []

    def give_up(*_):
        attempts.append(1)
        raise TooLargeError

    monkeypatch.setattr(FrontierEngine, "count", give_up)
    monkeypatch.setattr(count_cut, "_by_sweep", give_up)
    job = SOMA | {"engine": "frontier", "out": tmp_path}
    with stopping_after(2):
        everyfit.run(**job)
    before = len(attempts), receipts(tmp_path)
    run = everyfit.run(**job)
    assert len(attempts) == before[0] > 0
    assert before[1].items() <= receipts(tmp_path).items()
    assert (run.info["solutions"], run.info["engine"]) == (11_520, "search")


def test_finished_targets_are_kept_when_a_later_one_gives_up(tmp_path, short_tasks, monkeypatch):
    real = FrontierEngine.count

    def give_up(*_):
        raise TooLargeError

    def count(engine, task, *args):
        return real(engine, task, *args) if task.start < 3 else give_up()

    monkeypatch.setattr(FrontierEngine, "count", count)
    monkeypatch.setattr(count_cut, "_by_sweep", give_up)
    job = {"puzzle": "a-puzzle-a-day", "where": {"month": "Apr", "day": "1-6"}}
    run = everyfit.run(**job, out=tmp_path, engine="frontier", count_only=True, jobs=1)
    assert run.targets["solutions"].tolist() == everyfit.count(**job, by_target=True)["solutions"].tolist()
    assert [receipt.engine for receipt in receipts(tmp_path).values()] == ["frontier"] * 3 + ["search"] * 3
    assert everyfit.verify(run) == []


def test_a_memo_gets_one_task_to_show_its_worth(tmp_path):
    run = everyfit.run(dominoes("4x40"), tmp_path, engine="fewest", count_only=True)
    assert (run.info["tasks"], run.info["solutions"]) == (1, everyfit.count(dominoes("4x40")))


def test_a_limit_ends_the_count_early(tmp_path, short_tasks):
    run = everyfit.run(**SOMA, out=tmp_path, limit=3000, jobs=1)
    assert run.targets[["solutions", "exhausted"]].to_numpy().tolist() == [[3000, False]]
    assert len(run.timings.query("task >= 0")) < run.info["tasks"] / 2
    assert everyfit.verify(run) == []


def test_a_job_file_may_ask_for_a_count(write, cli, tmp_path):
    job = write('puzzle = "soma"\ncount-only = true')
    assert cli("run", job, "--out", tmp_path / "run").out.startswith("11,520 solutions")
    assert json.loads((tmp_path / "run/run.json").read_text())["job"]["count_only"]
    assert cli("verify", tmp_path / "run").out.startswith("OK: no fault in the count of 11,520")
    assert cli("count", job).out == "11520\n"


def test_a_count_of_thousands_of_digits_is_printed_but_not_stored(write, cli, tmp_path):
    items = [f"i{number}" for number in range(4400)]
    path = write(" ".join(items) + "\n" + "".join(f"{item}\n" * 10 for item in items), "tens.dlx")
    assert cli("count", path, "--engine", "frontier").out == "1" + "0" * 4400 + "\n"
    assert (
        "over 4,000 digits" in cli("run", path, "--engine", "frontier", "--count-only", "--out", tmp_path / "run").err
    )


def test_counts_too_large_for_a_chart_are_reported(tmp_path):
    puzzle = dominoes("a b c" + " #" * 1298 + "\n" + ("# " * 1301 + "\n") * 2) | {"targets": {"hole": "a b c"}}
    run = everyfit.run(puzzle, tmp_path / "run", count_only=True)
    assert f"({len(str(run.info['solutions']))} digits)" in everyfit.report(run, tmp_path / "report.html").read_text()
