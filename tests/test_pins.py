"""The built-in puzzles keep their plans, node counts and tables, which users' stored runs and reports rest on.

Run this file to write data/pins.json again. Do that only for a change that is meant to alter one of them.
"""

import hashlib
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import everyfit

PINS = Path(__file__).parent / "data/pins.json"
JOBS = {
    "a-puzzle-a-day": {},
    "a-puzzle-a-day fewest": {"engine": "fewest", "where": {"month": "Apr", "day": "1-9"}},
    "bears random": {"random": 5000, "seed": 1, "solvable": True},
    "bears search": {"random": 30, "seed": 2, "exactly": 2, "engine": "search"},
    "butterflies": {},
    "butterflies fewest": {"engine": "fewest", "distinct": True},
    "calendar": {"where": {"month": "Apr"}},
    "calendar search": {"dates": "2026-04-06..2026-04-08", "engine": "search"},
    "calendar-monday": {"dates": "2027-03", "limit": 10},
    "genius-square": {"block": "A1 B4 C2 D5 E3 F1 F6"},
    "hex-calendar": {"dates": "2026-04-08"},
    "hexiamonds-6x6": {"distinct": True},
    "iq-puzzler-pro": {"distinct": True, "limit": 20_000},
    "iq-puzzler-pyramid": {"limit": 5},
    "kanoodle": {"placed": "AAA/A"},
    "macmahon-4x6": {"limit": 50},
    "pentominoes-3x20": {},
    "pentominoes-4x15": {"distinct": True},
    "pentominoes-5x12": {},
    "pentominoes-6x10": {},
    "pentominoes-8x8-ring": {"engine": "search"},
    "soma": {},
    "soma pieces": {"engine": "pieces", "distinct": True},
}


def pins_of(name, folder):
    run = everyfit.run(name.split()[0], folder, jobs=1, **JOBS[name])
    pins = {key: run.info[key] for key in ("engine", "plan", "tasks", "solutions")}
    pins["nodes"] = int(run.timings["nodes"].sum())
    tables = {
        "solutions": run.solutions().drop(columns="date", errors="ignore"),  # which is not stored
        "targets": run.targets.drop(columns=["seconds", "date"], errors="ignore"),
        "placements": run.placements,
    }
    return pins | {f"{table} table": digest(frame) for table, frame in tables.items()}


def digest(frame):
    hashed = hashlib.sha256()
    for name, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            values = column.to_numpy(np.float64).tobytes()
        else:
            values = repr([value.tolist() if isinstance(value, np.ndarray) else value for value in column]).encode()
        hashed.update(name.encode() + values)
    return hashed.hexdigest()[:16]


@pytest.mark.parametrize("name", JOBS)
def test_a_run_is_as_it_was_pinned(name, tmp_path):
    assert pins_of(name, tmp_path) == json.loads(PINS.read_text())[name]


def test_the_whole_calendar_has_the_rows_of_release_0_2_0(calendar_run):
    assert calendar_run.info["tasks"] >= 16
    assert digest(calendar_run.solutions()) == "7377a69ba81600d1"


def test_every_built_in_puzzle_is_pinned():
    assert {name.split()[0] for name in JOBS} == set(everyfit.list_puzzles())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PINS.write_text(json.dumps({name: pins_of(name, Path(scratch, name)) for name in JOBS}, indent=1) + "\n")
