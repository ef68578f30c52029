"""The solver for each kind of puzzle."""

from everyfit.engines.edges import EdgesSolver
from everyfit.engines.packing import PackingSolver
from everyfit.engines.solver import Solver
from everyfit.engines.terrain import TerrainSolver
from everyfit.puzzles.job import Job
from everyfit_kernels.jit import Flags

SOLVERS: dict[str, type[Solver]] = {"packing": PackingSolver, "terrain": TerrainSolver, "edges": EdgesSolver}


def make_solver(job: Job, memory: int, given: Flags | None = None) -> Solver:
    """Raises if the puzzle plainly cannot be solved."""
    job.puzzle.check_size()
    solver = SOLVERS[job.puzzle.kind](job, memory)
    solver.placements.check_fits()
    solver.given = given
    return solver
