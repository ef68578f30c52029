"""Timing a method on some of a job's targets, each within a budget of nodes, and scaling up to all."""

import random
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from typing import NamedTuple

from everyfit.budget import Meter, StoppedError
from everyfit.engines.sampling import sample
from everyfit.model.job import Job
from everyfit.queries.listing import Listing
from everyfit.queries.solver import Solver
from everyfit.runner.pool import Threads
from everyfit.runner.settings import Settings
from everyfit.timing.measuring import Repeats, Trial, in_process, measure
from everyfit.timing.records import Basis, Measurement, agree

MEMORY = Settings().memory_bytes
SEED = 1
TREE_WIDTH = 500  # paths kept at each level, to estimate a search that was cut off


class Searched(NamedTuple):
    solutions: int | None  # None if it was cut off
    nodes: int


class Pass(NamedTuple):
    """One core's way through the sample."""

    start: float
    end: float
    searched: list[Searched]


def draw(size: int, wanted: int) -> list[int]:
    """Positions of targets, the same in every version of Python."""
    key = random.Random(SEED).random
    return sorted(sorted(range(size), key=lambda _: key())[:wanted])


class TimedTargets:
    def __init__(self, job: Job, positions: Sequence[int], budget: int | None = None) -> None:
        self.job, self.positions, self.budget = job, positions, budget
        self._solver = Solver(job, MEMORY)
        self._searched: list[Searched] = []

    def measure(self, row: Measurement, reference: Solver, repeats: Repeats) -> Measurement:
        """`reference` lists all the solutions of the same targets by another method."""
        row = measure(row, in_process(lambda: self._run(1 if row.cores == "one" else -1)), repeats)
        self._check(row, reference)
        size, cut = self._solver.targets.size, sum(one.solutions is None for one in self._searched)
        basis: Basis = "extrapolated" if len(self.positions) < size else "measured"
        notes = [f"{len(self.positions):,} of {size:,} targets"] if basis == "extrapolated" else []
        if cut:
            basis = "cut off" if self.job.options.limit else "estimated"
            notes.append(f"{cut} cut off" if len(self.positions) > 1 else "cut off")
        if basis == "estimated":
            notes.append("the rest estimated")
        return row.but(
            basis=basis,
            note=", ".join(notes),
            whole_nodes=self._nodes * size / len(self.positions) if row.cores == "one" else None,
        )

    def _run(self, jobs: int) -> Trial:
        """Every core does the whole sample, so that a small one keeps any machine busy."""
        start = time.perf_counter()
        solver = Solver(self.job, MEMORY)
        # The work that targets share must not be scaled up, and the first tree brings it about.
        code = solver.targets.batch(0, 1, Meter()).codes[0]
        solver.engine.search.as_sum(code)
        solver.engine.search.listing_tree(code)
        setup = time.perf_counter() - start
        with closing(Threads(solver, jobs)) as pool:
            passes = list(pool.map(self._search, [self.positions] * pool.workers))
        self._searched = passes[0].searched
        searching = max(one.end for one in passes) - min(one.start for one in passes)
        visited, counts = sum(one.nodes for one in self._searched), [one.solutions for one in self._searched]
        scale = solver.targets.size / (len(self.positions) * len(passes))
        return Trial(
            setup + searching * scale * (self._nodes / visited if None in counts else 1),
            solutions=None if None in counts else sum(filter(None, counts)),
            nodes=visited if jobs == 1 else None,
        )

    def _search(self, solver: Solver, positions: Sequence[int]) -> Pass:
        start, searched = time.perf_counter(), []
        for position in positions:
            meter = Meter(most=self.budget, cancelled=solver.budget.cancelled)
            batch, count = solver.targets.batch(position, position + 1, meter), None
            with suppress(StoppedError):
                count = solver.engine.search.count_target(batch, meter)
            searched.append(Searched(count, meter.nodes))
        return Pass(start, time.perf_counter(), searched)

    def _check(self, row: Measurement, reference: Solver) -> None:
        for position, one in zip(self.positions, self._searched, strict=True):
            if one.solutions is not None:
                batch = reference.targets.batch(position, position + 1, Meter())
                count = sum(len(rows.indices) for rows in Listing(reference, batch, None, Meter()))
                answers = {
                    row.key: one.solutions,
                    reference.engine.name: min(count, self.job.options.limit or count),
                }
                agree(f"target {batch.ids[0]} of {row.workload}", answers)

    @cached_property
    def _nodes(self) -> float:
        """Of the sample, had nothing been cut off. A tree's size says nothing of its first solution."""
        solver, nodes = self._solver, 0.0
        for position, one in zip(self.positions, self._searched, strict=True):
            trees = []
            if one.solutions is None and not solver.job.options.limit:
                code = solver.targets.batch(position, position + 1, Meter()).codes[0]
                search = solver.engine.search
                total = search.as_sum(code)
                trees = (
                    [search.tree(search.pose(code, allowed)) for _, allowed in total.shares]
                    if total
                    else [search.listing_tree(code)]
                )
            nodes += max(one.nodes, sum(sample(tree, TREE_WIDTH).nodes for tree in trees))
        return nodes
