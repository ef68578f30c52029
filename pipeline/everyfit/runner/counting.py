"""Counting a job's solutions on all cores."""

from fractions import Fraction
from typing import Any, NamedTuple

from everyfit.engines.engine import Count, Span
from everyfit.engines.searching import whole
from everyfit.progress import is_watched, measured
from everyfit.queries.solver import Solver
from everyfit.runner.pool import open_pool
from everyfit.runner.settings import Settings


class Counted(NamedTuple):
    solutions: int
    nodes: int


def count_job(solver: Solver, settings: Settings) -> Counted:
    total, nodes, limit = Fraction(0), 0, solver.request.limit if solver.targets.size == 1 else None
    with open_pool(solver, settings) as pool:
        # One core needs no parts, unless they are to show how far it is.
        workers = pool.workers if is_watched() or pool.workers > 1 else 0
        tasks = list(solver.counter.count_tasks(Span(0, solver.targets.size), workers))

        def done() -> float:
            return max(finished / len(wave), float(total / limit) if limit else 0)

        while tasks:
            wave, tasks, finished = tasks, [], 0
            with measured(done if len(wave) > 1 else None):
                for count, spent in pool.map(_count, wave):
                    total, nodes = total + count.solutions, nodes + spent
                    if limit and total >= limit:
                        return Counted(limit, nodes)
                    tasks += count.more
                    finished += 1
    return Counted(whole(total), nodes)


def _count(solver: Solver, task: Any) -> tuple[Count, int]:
    meter = solver.budget.meter()
    return solver.counter.count(task, meter), meter.nodes + solver.budget.claim_shared()
