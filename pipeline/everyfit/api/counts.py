"""`everyfit.count`."""

import logging
from typing import TYPE_CHECKING, Literal, Unpack, overload

from everyfit.api.options import Keywords, When, load
from everyfit.api.proofs import explain
from everyfit.api.sets import open_family
from everyfit.arguments import checked
from everyfit.errors import InputError, option
from everyfit.inputs.library import Source
from everyfit.progress import watched
from everyfit.queries.family import CountRows
from everyfit.runner import estimating
from everyfit.runner.estimating import Estimate
from everyfit.views.sheet import counts_frame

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
        return counts_frame(count_rows(puzzle, when, estimate=estimate, **options))
    job, settings = load(puzzle, options, when)
    family = open_family(job, settings)
    if estimate:
        guess = estimating.estimate(family.solver, settings)
        if guess.exact and not guess.solutions:
            explain(family.solver, progress)
        return guess
    if not family.count:
        explain(family.solver, progress)
        if causes := job.puzzle.likely_causes():
            log.info("No solution. %s", " ".join(causes))
    return family.count


def count_rows(puzzle: Source, when: When = None, *, estimate: bool, **options: Unpack[Keywords]) -> CountRows:
    """What `by_target` gives, with no need of pandas."""
    if estimate:
        raise InputError(f"{option('estimate', True)} is for the total, not for {option('by_target', True)}.")
    return open_family(*load(puzzle, options, when)).count_rows()
