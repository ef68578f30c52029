"""Counting a job's solutions on all cores."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from everyfit.engines.counting import Sum, as_sum, count_each, count_listed, whole
from everyfit.engines.sampling import sample, split
from everyfit.engines.solver import Solver
from everyfit.engines.tree import ROOT
from everyfit.puzzles.model import Codes
from everyfit.runner.plan import TASK_NODES, Span, parts_of, plan, spans, target_span
from everyfit.runner.pool import Pool, open_pool
from everyfit.runner.progress import progress_bar
from everyfit.runner.settings import Settings
from everyfit_kernels.jit import Ints

PARTS_PER_WORKER = 32


class Counted(NamedTuple):
    solutions: int
    nodes: int


class Term(NamedTuple):
    """A part of one tree of a single target's sum: a share, or past those a fixed tree."""

    tree: int
    starts: Ints


def count_job(solver: Solver, settings: Settings) -> Counted:
    with open_pool(solver, settings) as pool:
        tasks = _Tasks(solver, pool, settings.progress)
        return Counted(_count(solver, pool, tasks), tasks.nodes)


class _Tasks:
    def __init__(self, solver: Solver, pool: Pool, progress: bool) -> None:
        self.name, self.pool, self.progress, self.nodes = solver.job.puzzle.name, pool, progress, 0

    def total(self, work: Callable[[Solver, Any], tuple[int | None, int]], tasks: Sequence[Any]) -> int | None:
        """None if a task could not be done that way."""
        counts = []
        with progress_bar(self.progress and len(tasks) > 1, self.name, len(tasks)) as advance:
            for count, nodes in self.pool.map(work, tasks):
                counts.append(count)
                self.nodes += nodes
                advance()
        return None if None in counts else sum(filter(None, counts))


def _count(solver: Solver, pool: Pool, tasks: _Tasks) -> int:
    size = solver.targets.size
    if solver.options.limit:
        return tasks.total(_listed, plan(solver)) or 0
    if size == 1:
        return _count_one(solver, pool, tasks)
    if solver.engine == "sweep":
        if solver.options.distinct and solver.lists_for_distinct:
            return tasks.total(_listed, plan(solver)) or 0
        each = solver.targets.span(solver.shared_span(counting=True))
        if (count := tasks.total(_shared, spans(size, each))) is not None:
            return count
    return tasks.total(_each, spans(size, target_span(solver, searching=True))) or 0


def _count_one(solver: Solver, pool: Pool, tasks: _Tasks) -> int:
    meter = solver.meter()
    codes = solver.targets.batch(0, 1, meter).codes
    if not len(codes) or (parts := as_sum(solver, codes[0])) is None:
        return tasks.total(_listed, plan(solver)) or 0
    shares = len(parts.shares)
    terms = [Term(shares + index, ROOT) for index in range(len(parts.fixed))]
    count = tasks.total(_shares, [None]) if solver.engine == "sweep" else None
    for index, share in enumerate(parts.shares if count is None else []):
        tree, pieces = solver.tree(codes[0], share.allowed), 1
        nodes = sample(tree, 24).nodes if tasks.progress or pool.workers > 1 else 0
        if nodes > TASK_NODES / 10:
            pieces = min(max(parts_of(nodes), 4 * pool.workers), PARTS_PER_WORKER * pool.workers)
        terms += [Term(index, starts) for starts in split(tree, pieces, meter)]
    tasks.nodes += meter.nodes
    return whole(Fraction((count or 0) + (tasks.total(_term, terms) or 0), parts.divisor))


def _listed(solver: Solver, span: Span) -> tuple[int, int]:
    meter = solver.meter()
    count = count_listed(solver, solver.targets.batch(span.start, span.stop, meter), span.starts, meter)
    return count, meter.nodes + solver.claim_preparation()


def _each(solver: Solver, span: Span) -> tuple[int, int]:
    meter = solver.meter()
    return count_each(solver, solver.targets.batch(span.start, span.stop, meter), meter), meter.nodes


def _shared(solver: Solver, span: Span) -> tuple[int | None, int]:
    meter = solver.meter()
    if (
        solver.options.distinct
        and solver.keeping(solver.targets.batch(span.start, span.stop, meter).codes)[:, 1:].any()
    ):
        return None, 0
    return solver.count_shared(span.start, span.stop, meter), meter.nodes + solver.claim_preparation()


def _only_sum(solver: Solver) -> tuple[Codes, Sum]:
    """The job's one target and its sum, which a task works out for itself so that it is small to send."""
    code = solver.targets.batch(0, 1, solver.meter()).codes[0]
    parts = as_sum(solver, code)
    assert parts
    return code, parts


def _shares(solver: Solver, _: None) -> tuple[int | None, int]:
    meter, (code, parts) = solver.meter(), _only_sum(solver)
    return solver.count_shares(code, parts.shares, meter), meter.nodes


def _term(solver: Solver, term: Term) -> tuple[int, int]:
    meter, (code, parts) = solver.meter(), _only_sum(solver)
    if term.tree < len(parts.shares):
        weight, allowed = parts.shares[term.tree]
        tree = solver.tree(code, allowed)
    else:
        weight, tree = 1, solver.fixed_tree(code, parts.fixed[term.tree - len(parts.shares)])
    return weight * tree.count(term.starts, meter), meter.nodes
