"""Cutting a job into tasks. The cut depends on the job alone, so any machine can finish another's run."""

import math
from typing import NamedTuple

from everyfit.engines.sampling import split
from everyfit.engines.solver import Solver
from everyfit_kernels.jit import Ints

TASK_NODES = 10_000_000  # about a third of a second
TARGET_NODES = 2_000  # what setting up one target's search costs
TASK_CELLS = 5_000_000  # solutions times pieces
MOST_TASKS = 50_000
MOST_PARTS = 1024  # of one target, unless its rows need more
SWEEP_PARTS = 12  # the sweep's tasks have little to search, unless it turns out not to fit
FEW_TARGETS = 64  # more than these keep the cores busy without being split


class Span(NamedTuple):
    """A run of targets, or with `starts` a part of one target's search."""

    start: int
    stop: int
    starts: Ints | None = None


def parts_of(nodes: float) -> int:
    """How many tasks to make of one search."""
    return max(1, min(math.ceil(nodes / TASK_NODES), MOST_PARTS))


def target_span(solver: Solver, searching: bool = False) -> int:
    """The number of targets for a task; with `searching`, for one that counts them one by one."""
    size, targets = solver.size, solver.targets
    most = math.inf if searching else TASK_CELLS / max(size.solutions * len(solver.job.puzzle.columns), 1)
    if solver.engine == "sweep" and not searching:
        most = min(most, solver.shared_span(counting=False))
    else:
        most = min(most, TASK_NODES / (size.nodes + TARGET_NODES))
    return max(targets.span(max(1, int(most))), -(-targets.size // MOST_TASKS))


def spans(size: int, each: int) -> list[Span]:
    return [Span(start, min(start + each, size)) for start in range(0, size, each)]


def plan(solver: Solver) -> list[Span]:
    size, targets, meter = solver.size, solver.targets, solver.meter()
    parts = parts_of(size.nodes)
    if solver.engine == "sweep":
        parts = min(parts // 4, SWEEP_PARTS) if targets.size == 1 else 1
    rows = size.solutions * len(solver.job.puzzle.columns) / TASK_CELLS
    parts = min(max(parts, math.ceil(rows)), MOST_TASKS // targets.size)
    # With a limit, what a later part should find would depend on the earlier ones.
    if parts <= 1 or targets.size > FEW_TARGETS or solver.options.limit or not targets.keeps_unsolvable:
        return spans(targets.size, target_span(solver))
    return [
        Span(position, position + 1, starts)
        for position, code in enumerate(targets.batch(0, targets.size, meter).codes)
        for starts in split(solver.listing_tree(code), parts, meter)
    ]
