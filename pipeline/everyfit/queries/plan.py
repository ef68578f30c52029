"""Cutting a job into tasks. The cut depends on the job alone, so any machine can finish another's run."""

import math

from everyfit.engines.engine import MOST_TASKS, Span
from everyfit.queries.solver import Solver

TASK_CELLS = 5_000_000  # solutions times pieces
FEW_TARGETS = 64  # more than these keep the cores busy without being split


def _row_tasks(solver: Solver) -> float:
    """The tasks that one target's rows would fill."""
    return max(solver.engine.size.solutions * solver.request.problem.longest, 1) / TASK_CELLS


def target_spans(solver: Solver) -> list[Span]:
    targets = solver.targets
    if targets.size == 1:
        return [Span(0, 1)]
    most = min(1 / _row_tasks(solver), solver.engine.most_targets())
    return Span(0, targets.size).cut(targets.span(max(1, int(most))))


def plan(solver: Solver) -> list[Span]:
    engine, targets = solver.engine, solver.targets
    parts = min(max(engine.size.parts, math.ceil(_row_tasks(solver))), MOST_TASKS // targets.size)
    # With a limit, what a later part should find would depend on the earlier ones.
    if parts <= 1 or targets.size > FEW_TARGETS or solver.request.limit or not targets.keeps_unsolvable:
        return target_spans(solver)
    return [
        Span(position, position + 1, starts)
        for position, code in enumerate(targets.batch(0, targets.size, solver.budget.meter()).codes)
        for starts in engine.search.split(code, parts)
    ]
