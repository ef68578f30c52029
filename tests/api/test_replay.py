"""The job that a run records can be run again, in each of its forms."""

import json
from pathlib import Path

import pytest

import everyfit
from everyfit.loading.jobs import load_job
from everyfit.loading.library import BUILT_IN
from everyfit.store.jobs import job_to_record
from helpers import assert_same_tables

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
JOBS = {
    "dates": ("calendar", {"dates": ["2027-01-30..2027-02-02", "2028-03-04"], "limit": 2}),
    "placed": ("calendar", {"dates": "2027-04", "placed": ROOT / "data/placed.txt"}),
    "no flips": ("a-puzzle-a-day", {"no_flip": True, "where": "day=1-3", "no_prune": True, "engine": "search"}),
    "blocked": ("genius-square", {"block": "A1 B4 C3 D2 E5 F6 F1", "limit": 5}),
    "distinct": ("soma", {"distinct": True}),
    "best": (ROOT / "data/densest-t.toml", {"best": True, "limit": 3}),
    "counted": ("soma", {"count_only": True}),
    "fresh seed": ("bears", {"random": 50, "weights": {"L": 2, "W": 1, "O": 1}}),
    "unsolvable": ("bears", {"random": 5, "seed": 0, "exactly": 0}),
    "named boards": ("bears", {"boards": ROOT / "data/bears-boards.csv"}),
    "tiles": (ROOT / "data/butterflies-from-csv.toml", {}),
    "cover": (DATA / "ragged.dlx", {"placed": [1]}),
    "named options": (everyfit.cover_puzzle({"A": [1, 2], "B": [3], 7: [1, 2, 3]}), {}),
}


@pytest.mark.parametrize("name", JOBS)
def test_every_form_gives_the_same_run(name, tmp_path, cli):
    puzzle, options = JOBS[name]
    first = everyfit.run(puzzle, tmp_path / "first", **options)
    info = json.loads((first.path / "run.json").read_text())
    everyfit.run(info["puzzle"], tmp_path / "keywords", **info["job"])
    everyfit.run(first, tmp_path / "run")
    assert cli("run", first.path, "--out", tmp_path / "folder").status == 0
    assert cli("run", first.path / "run.json", "--out", tmp_path / "file").status == 0
    for form in "keywords", "run", "folder", "file":
        again = everyfit.open_run(tmp_path / form)
        assert (again.info["job"], again.info["puzzle"]) == (first.info["job"], first.info["puzzle"])
        assert again.info.get("board_names") == info.get("board_names") or form == "keywords"
        assert everyfit.diff(first, again).empty
    if "count_only" not in options:
        assert_same_tables(first.path, tmp_path / "folder", but=["nodes"])


@pytest.mark.parametrize("record", sorted(DATA.rglob("run.json")), ids=lambda path: path.parent.name)
def test_runs_of_every_format(record, tmp_path):
    old = everyfit.open_run(record.parent)
    assert everyfit.diff(old, everyfit.run(old, tmp_path / "folder")).empty
    assert everyfit.diff(old, everyfit.run(old.info["puzzle"], tmp_path / "keywords", **old.info["job"])).empty


@pytest.mark.parametrize("source", [*sorted(set(BUILT_IN) - {"bears"}), *sorted(ROOT.glob("configs/*.toml"))], ids=str)
def test_a_record_loads_as_its_job(source):
    job, _ = load_job(source, {})
    record = json.loads(json.dumps(job_to_record(job)))
    assert load_job(record["puzzle"], record["job"])[0] == job


def test_options_override_the_record_and_other_commands_take_a_run(tmp_path, cli):
    old = everyfit.run("calendar", tmp_path / "old", where="day=8", dates="2026-04", limit=5)
    new = everyfit.run(old, tmp_path / "new", engine="fewest", limit=7)
    assert (new.info["engine"], new.info["solutions"]) == ("fewest", 7)
    assert cli("count", old.path).out == "5\n"
    assert "already complete" in cli("run", old.path, "--out", old.path).err


def test_a_record_may_be_renamed_and_saved_on_windows(tmp_path, write, cli):
    text = (everyfit.run("butterflies", tmp_path / "runs/old", limit=3).path / "run.json").read_text()
    assert everyfit.count(write("\ufeff" + text.replace("\n", "\r\n"), "run (1).JSON")) == 3
    assert "edited.json is damaged" in cli("count", write(text.replace('"limit": 3', '"limit": 4'), "edited.json")).err
    assert everyfit.count(write('puzzle = "butterflies"\nlimit = 2', "toml.json")) == 2
    assert "holds runs, such as" in cli("run", tmp_path / "runs", "--out", tmp_path / "new").err


def test_what_is_no_record_is_refused(tmp_path, cli):
    assert "is not a run" in cli("run", tmp_path, "--out", tmp_path / "new").err
    piece = {"name": "V", "piece": 0, "cells": [0, 1, 2]}
    for change, words in ({"piece": 9}, "no piece 'V'"), ({"cells": [0, 1]}, "its cells"), ({"cells": "A1"}, "cells"):
        with pytest.raises(everyfit.InputError, match=words):
            everyfit.count("soma", placed=[piece | change])
    with pytest.raises(everyfit.InputError, match="at least one board"):
        everyfit.count("bears", boards=[])
