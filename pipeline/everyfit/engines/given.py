"""Solving with some pieces already on the board."""

from collections.abc import Sequence

import numpy as np

from everyfit.engines.kinds import make_solver
from everyfit.engines.placements import Placements
from everyfit.engines.solver import Solver
from everyfit.errors import InputError
from everyfit.puzzles.job import Job
from everyfit.puzzles.placed import Lying
from everyfit_kernels.jit import Flags


def covering(placements: Placements, lying: Lying) -> Flags:
    """The searched placements of the piece's shape that have exactly its cells."""
    shape = next(at for at, shape in enumerate(placements.puzzle.shapes) if lying.piece in shape.pieces)
    same = (placements.cells[:, : len(lying.cells)] == lying.cells).all(axis=1)
    return np.asarray(placements.searched & (placements.shape == shape) & same)


def forcing(placements: Placements, choices: Sequence[Flags]) -> Flags:
    """The placements left when one of each choice must be made. A choice has one shape and one set of cells."""
    given, used = placements.searched.copy(), [0] * len(placements.puzzle.shapes)
    for choice in choices:
        first = choice.argmax()
        given &= choice | ~placements.touching(placements.cells[first])
        used[placements.shape[first]] += 1
    spent = np.array([number >= shape.copies for number, shape in zip(used, placements.puzzle.shapes, strict=True)])
    return np.asarray(given & (~spent[placements.shape] | np.logical_or.reduce([~given, *choices])))


def solver_with(job: Job, pieces: Sequence[Lying], memory: int) -> Solver:
    if job.options.distinct:
        raise InputError("--distinct does not go with pieces already placed, which the board's symmetries would move.")
    solver = make_solver(job, memory)
    solver.given = forcing(solver.placements, [covering(solver.placements, lying) for lying in pieces])
    return solver
