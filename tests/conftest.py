import gc
import logging
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from everyfit.cli.main import invoke
from everyfit.engines import tuning

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
# Whether this notice comes depends on the kernel cache. The tests of the notice run in processes of their own.
logging.getLogger("everyfit").addFilter(lambda record: "they are then cached" not in record.getMessage())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "tab"} & set(item.fixturenames):
            item.add_marker("browser")
    gc.freeze()  # the libraries are loaded by now, and each full collection would go through them again


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def run(*args):
        capsys.readouterr()
        status = invoke([str(arg) for arg in args])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, exactly as given, and return its path."""

    def save(text, name="puzzle.toml"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.fixture(scope="session")
def calendar_run(tmp_path_factory):
    """The whole calendar. Tests must not change it."""
    import everyfit

    return everyfit.run("calendar", out=tmp_path_factory.mktemp("calendar") / "run")


SMALL = {
    "SLICE_WORK": 37,
    "SWEEP_SLICE_STATES": 7,
    "SWEEP_STATES_PER_THREAD": 1,
    "SWEEP_SHARED_STATES": 0,
    "MEMO_PIECES": 0,
    "MEMO_FIRST_BYTES": 512,
    "FLOOD_FRACTION": 0,
    "QUICK_SEARCH_NODES": 0,
    "FEWEST_MEMO_FROM": 0,
    "FEWEST_CONDENSE_FROM": 1,
    "FEWEST_TRY_AT_ONCE": 8,
    "QUICK_TILE_SEARCH_NODES": 0,
    "SWEEP_TASK_VALUES": 20,
    "SWEEP_SORTED_VALUES": 100,
    "FRONTIER_HOLE_AREA": 2,
    "FRONTIER_PROBE_MOVES": 3,
    "FRONTIER_PROBE_GAIN": 0,
    "FRONTIER_SLICE_MOVES": 5,
    "FRONTIER_MOVES_PER_THREAD": 1,
    "FRONTIER_SHARD_MOVES": 4,
    "FRONTIER_CHUNK_WORDS": 1,
    "FRONTIER_FIRST_ROWS": 4,
    "FRONTIER_BATCH_MOVES": 1,
    "TASK_WORK": 10,
    "ROWS_AT_ONCE": 7,
    "TASK_VALUES": 150,
    "MOST_TASKS": 18,
    "MOST_TASKS_PER_TARGET": 8,
}


@pytest.fixture
def small_is_large(monkeypatch):
    """Make small puzzles run the code that large ones do: pauses, the memo, every cell order, splitting."""
    for name, value in SMALL.items():
        monkeypatch.setattr(tuning, name, value)
