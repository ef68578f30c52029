"""`everyfit.count`."""

import logging
from typing import Literal, Unpack, overload

from everyfit.api.options import Keywords, When, load, narrow
from everyfit.api.proofs import explain
from everyfit.arguments import checked
from everyfit.inputs.library import PathLike, Source
from everyfit.inputs.placed import read_placed
from everyfit.progress import watched
from everyfit.queries.solver import Solver, solver_with
from everyfit.runner import estimating
from everyfit.runner.counting import count_job
from everyfit.runner.estimating import Estimate

log = logging.getLogger("everyfit")


@overload
def count(
    puzzle: Source,
    when: When = None,
    *,
    placed: PathLike | None = None,
    estimate: Literal[False] = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> int: ...
@overload
def count(
    puzzle: Source,
    when: When = None,
    *,
    placed: PathLike | None = None,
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
    placed: PathLike | None = None,
    estimate: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> int | Estimate:
    """The exact number of solutions of all the chosen targets, or with `estimate` a quick `Estimate`.

    `placed` is a grid of pieces already on the board, as a file or as text; see `hint`.
    """
    given, settings = load(puzzle, options)
    job = narrow(given, when).seeded()
    if job.options.seed != given.options.seed:
        log.info("The seed is %d.", job.options.seed)
    job, pieces = (job, []) if placed is None else read_placed(placed, job)
    solver = solver_with(job, pieces, settings.memory_bytes) if pieces else Solver(job, settings.memory_bytes)
    if estimate:
        guess = estimating.estimate(solver, settings)
        if guess.exact and not guess.solutions:
            explain(solver, pieces, progress)
        return guess
    solutions = count_job(solver, settings).solutions
    if not solutions:
        explain(solver, pieces, progress)
    if not solutions and (causes := job.puzzle.likely_causes()):
        log.info("No solution. %s", " ".join(causes))
    return solutions
