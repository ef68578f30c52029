"""`everyfit.count`."""

import logging
from typing import TYPE_CHECKING, Literal, Unpack, overload

from everyfit.api.options import Keywords, When
from everyfit.api.proofs import explain
from everyfit.api.sets import SolutionSet, solution_set
from everyfit.arguments import checked
from everyfit.errors import InputError, option
from everyfit.inputs.library import Source
from everyfit.progress import watched
from everyfit.runner import estimating
from everyfit.runner.estimating import Estimate

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("everyfit")


@overload
def count(
    puzzle: Source,
    when: When = None,
    *,
    estimate: Literal[False] = False,
    by_target: Literal[False] = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> int: ...
@overload
def count(
    puzzle: Source, when: When = None, *, estimate: Literal[True], progress: bool = False, **options: Unpack[Keywords]
) -> Estimate: ...
@overload
def count(
    puzzle: Source, when: When = None, *, by_target: Literal[True], progress: bool = False, **options: Unpack[Keywords]
) -> "pd.DataFrame": ...
@checked
@watched("Counting")
def count(
    puzzle: Source,
    when: When = None,
    *,
    estimate: bool = False,
    by_target: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> "int | Estimate | pd.DataFrame":
    """The exact number of solutions of all the chosen targets.

    With `by_target` it is a table of each target's, and with `estimate` a quick `Estimate`.
    """
    if by_target:
        return each_counted(puzzle, when, estimate=estimate, **options).by_target()
    solutions = solution_set(puzzle, when, **options)
    if estimate:
        guess = estimating.estimate(solutions._solver, solutions._settings)
        if guess.exact and not guess.solutions:
            explain(solutions._solver, progress)
        return guess
    if not solutions.count:
        explain(solutions._solver, progress)
        if causes := solutions._job.puzzle.likely_causes():
            log.info("No solution. %s", " ".join(causes))
    return solutions.count


def each_counted(puzzle: Source, when: When = None, *, estimate: bool, **options: Unpack[Keywords]) -> SolutionSet:
    if estimate:
        raise InputError(f"{option('estimate', True)} is for the total, not for {option('by_target', True)}.")
    return solution_set(puzzle, when, **options)
