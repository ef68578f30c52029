"""A packing puzzle as a problem."""

from dataclasses import replace

import numpy as np

from everyfit.budget import Budget
from everyfit.kinds.packing.puzzle import Packing
from everyfit.kinds.placements import Placements
from everyfit.problems.problem import Problem
from everyfit.problems.targets import LabelTargets


class CompiledPacking(Placements):
    puzzle: Packing

    def _problem(self) -> Problem:
        cells = self.puzzle.board.cells
        groups = tuple(tuple(np.searchsorted(cells, group.cells).tolist()) for group in self.puzzle.groups)
        return replace(super()._problem(), groups=groups)

    def targets(self, problem: Problem, budget: Budget) -> LabelTargets:
        return LabelTargets(problem, self.job.target_ids())


COMPILED = CompiledPacking
