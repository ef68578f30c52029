"""The ladder: each method in turn on the same work."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import Literal, NamedTuple

from everyfit.model.job import Job
from everyfit.queries.solver import Solver
from everyfit.runner.counting import count_job
from everyfit.runner.settings import Settings
from everyfit.timing.measuring import Repeats, Trial, in_process, measure, timed
from everyfit.timing.records import Measurement, agree
from everyfit.timing.samples import MEMORY, TimedTargets, draw

GOALS: tuple[Literal["first", "all"], ...] = ("first", "all")


class Slow(NamedTuple):
    """How much of the work a slow engine does. It has the same targets with and without pruning."""

    targets: int
    plain_budget: int | None = None  # nodes for each target
    pruned_budget: int | None = None


class Ladder(NamedTuple):
    name: str
    title: str
    job: Job
    engines: tuple[str, ...]  # the last does the whole work, and the others are checked against it
    slow: Mapping[tuple[str, str], Slow] = {}  # by engine and goal


def climb(ladder: Ladder, repeats: Repeats) -> Iterator[Measurement]:
    reference = Solver(ladder.job.but(engine=ladder.engines[-1]), MEMORY)
    size = reference.targets.size
    for goal in GOALS:
        answers = {}
        for engine, prune, cores in product(ladder.engines, (False, True), ("one", "all")):
            if engine == "fewest" and not prune:
                continue  # it has no flood fill
            job = ladder.job.but(engine=engine, prune=prune, limit=1 if goal == "first" else None)
            row = Measurement(section="ladder", workload=ladder.name, title=ladder.title, method=engine)
            row, slow = row.but(goal=goal, prune=prune, cores=cores), ladder.slow.get((engine, goal))
            if size == 1 and cores == "all" and (slow or goal == "first"):
                continue  # one search is not split when it may stop early
            if slow:
                budget = slow.pruned_budget if prune else slow.plain_budget
                yield TimedTargets(job, draw(size, slow.targets), budget).measure(row, reference, repeats)
                continue
            row = measure(row, in_process(partial(_whole, job, 1 if cores == "one" else -1)), repeats)
            answers[row.key] = row.solutions
            agree(ladder.name, answers)
            yield row.but(whole_nodes=row.nodes and float(row.nodes))


def _whole(job: Job, jobs: int) -> Trial:
    nodes = []

    def count() -> int:
        counted = count_job(Solver(job, MEMORY), Settings(jobs=jobs))
        nodes.append(counted.nodes)
        return counted.solutions

    # On several cores the nodes depend on how the work is cut, and on which thread fills a table first.
    return timed(count)._replace(nodes=nodes[0] if jobs == 1 else None)
