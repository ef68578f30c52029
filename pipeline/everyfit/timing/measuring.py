"""Repeating a piece of work, with compiling kept out of its times."""

import gc
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from numba.core.event import install_recorder

from everyfit.timing.records import Measurement, agree

MOST_COLD_RUNS = 3


class UnavailableError(Exception):
    """Something cannot be timed here. The message goes into the report, so it holds no path."""


class Trial(NamedTuple):
    """One run."""

    seconds: float
    solutions: int | None = None
    nodes: int | None = None
    peak_bytes: int | None = None
    disk_bytes: int | None = None
    cold: bool = False  # it compiled or loaded code


class Repeats(NamedTuple):
    least: int
    most: int
    patience: float  # seconds, after which the least number of runs will do


def timed(work: Callable[[], int | None]) -> Trial:
    """The wall time of a call that gives its number of solutions."""
    start = time.perf_counter()
    solutions = work()
    return Trial(time.perf_counter() - start, solutions)


def in_process(run: Callable[[], Trial]) -> Callable[[], Trial]:
    """Mark the runs that import a module, or take the lock that numba holds to compile or read its cache."""

    def watched() -> Trial:
        gc.collect(1)
        modules = len(sys.modules)
        with install_recorder("numba:compiler_lock") as recorder:
            trial = run()
        return trial._replace(cold=bool(recorder.buffer) or len(sys.modules) > modules)

    return watched


def measure(row: Measurement, run: Callable[[], Trial], repeats: Repeats) -> Measurement:
    """The row with the figures of its warm runs, which must all give one answer."""
    trials: list[Trial] = []
    cold, spent = 0, 0.0
    while len(trials) < repeats.least or (len(trials) < repeats.most and spent < repeats.patience):
        start = time.perf_counter()
        try:
            trial = run()
        except UnavailableError as error:
            return row.skipped(str(error))
        if not trial.cold:
            trials.append(trial)
            spent += time.perf_counter() - start
        elif (cold := cold + 1) > MOST_COLD_RUNS:
            return row.skipped("every run compiled, so the cache is not working")
    agree(row.key, {f"run {at}": trial.solutions for at, trial in enumerate(trials, 1)})
    agree(f"the nodes of {row.key}", {f"run {at}": trial.nodes for at, trial in enumerate(trials, 1)})
    last = trials[-1]
    return row.but(
        times=tuple(trial.seconds for trial in trials),
        solutions=None if last.solutions is None else str(last.solutions),
        nodes=last.nodes,
        peak_bytes=max(trial.peak_bytes or 0 for trial in trials) or None,
        disk_bytes=last.disk_bytes,
    )
