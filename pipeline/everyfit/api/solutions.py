"""`everyfit.solve` and `everyfit.iter_solutions`."""

import logging
from collections.abc import Iterator
from functools import cache
from typing import Unpack

import numpy as np

from everyfit.api.options import Options, When, load, narrow
from everyfit.arguments import checked
from everyfit.engines.kinds import make_solver
from everyfit.engines.listing import Listing
from everyfit.engines.placements import Placements
from everyfit.engines.solver import Solver
from everyfit.errors import InputError, option
from everyfit.puzzles.job import Job
from everyfit.puzzles.library import PathLike
from everyfit.runner.plan import target_span
from everyfit.views.solution import Placed, Solution, presenter

log = logging.getLogger("everyfit")


@checked
def iter_solutions(puzzle: PathLike, when: When = None, **options: Unpack[Options]) -> Iterator[Solution]:
    """The solutions in the order of a run's table, found as they are asked for and stored nowhere."""
    job, settings = load(puzzle, options)
    return stream(make_solver(narrow(job, when).seeded(), settings.memory_bytes))


@checked
def solve(
    puzzle: PathLike,
    when: When = None,
    *,
    index: int = 0,
    format: str = "plain",
    svg: PathLike | None = None,
    **options: Unpack[Options],
) -> Solution | None:
    """The solution whose `solution_index` is `index`, or None. For a calendar, `when` is today unless given.

    `format`, "plain" or "color", is how the solution prints. It is also drawn to the file `svg`.
    """
    show = presenter(format, svg)
    job, settings = load(puzzle, options)
    job = narrow(job, when, "today")
    solution = solve_job(job, int(index), settings.memory_bytes)
    if solution is None and index:
        log.info("No solution has the index %d; they count from 0, and `count` says how many there are.", index)
    elif solution is None:
        log.info("%s", " ".join(["No solution.", *job.puzzle.doubts()]))
    elif taken := [f"{name} {solution.labels[name]}" for name in job.unsettled()]:
        log.info("Several targets are chosen. The first with such a solution has %s.", " and ".join(taken))
    return solution and show(solution)


def solve_job(job: Job, index: int, memory: int) -> Solution | None:
    if not 0 <= index < 2**62:
        raise InputError(f"{option('index')} counts solutions from 0, so it cannot be {index}.")
    return next(stream(make_solver(job.seeded().but(limit=index + 1), memory), index), None)


def describe(placements: Placements, placement: int) -> Placed:
    puzzle, (piece, form) = placements.puzzle, placements.forms[placements.form[placement]]
    cells = tuple(placements.cells[placement, : len(form)].tolist())
    rotation, flipped = puzzle.forms[piece][form]
    return Placed(placement, puzzle.pieces[piece].name, rotation, flipped, cells, puzzle.marks_shown(form))


def stream(solver: Solver, first: int = 0) -> Iterator[Solution]:
    """Each target's solutions from number `first` on."""
    puzzle, size, meter = solver.job.puzzle, solver.targets.size, solver.meter()
    placed = cache(lambda placement: describe(solver.placements, placement))
    span = target_span(solver) if size > 1 else 1
    for start in range(0, size, span):
        batch = solver.targets.batch(start, min(start + span, size), meter)
        for rows in Listing(solver, batch, None, meter, eager=True):
            targets = np.arange(len(batch.ids)).repeat(rows.repeats)
            last, labels = -1, {}
            for row in np.flatnonzero(rows.indices >= first):
                if targets[row] != last:
                    last, labels = targets[row], puzzle.labels(batch.codes[targets[row]])
                pieces = {
                    name: placed(int(ids[row])) for (name, _), ids in zip(puzzle.columns, rows.columns, strict=True)
                }
                yield Solution(puzzle, dict(labels), int(batch.ids[last]), int(rows.indices[row]), pieces)
