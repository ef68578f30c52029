"""`everyfit.count`."""

import logging
from typing import Literal, Unpack, overload

from everyfit.api.options import Keywords, When, load
from everyfit.api.proofs import explain
from everyfit.arguments import checked
from everyfit.inputs.library import Source
from everyfit.progress import watched
from everyfit.queries.solver import Solver
from everyfit.runner import estimating
from everyfit.runner.counting import count_job
from everyfit.runner.estimating import Estimate

log = logging.getLogger("everyfit")


@overload
def count(
    puzzle: Source,
    when: When = None,
    *,
    estimate: Literal[False] = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> int: ...
@overload
def count(
    puzzle: Source,
    when: When = None,
    *,
    estimate: Literal[True],
    progress: bool = False,
    **options: Unpack[Keywords],
) -> Estimate: ...
@checked
@watched("Counting")
def count(
    puzzle: Source,
    when: When = None,
    *,
    estimate: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> int | Estimate:
    """The exact number of solutions of all the chosen targets, or with `estimate` a quick `Estimate`."""
    given, settings = load(puzzle, options, when)
    job = given.seeded()
    if job.options.seed != given.options.seed:
        log.info("The seed is %d.", job.options.seed)
    solver = Solver(job, settings.memory_bytes)
    if estimate:
        guess = estimating.estimate(solver, settings)
        if guess.exact and not guess.solutions:
            explain(solver, progress)
        return guess
    solutions = count_job(solver, settings).solutions
    if not solutions:
        explain(solver, progress)
    if not solutions and (causes := job.puzzle.likely_causes()):
        log.info("No solution. %s", " ".join(causes))
    return solutions
