"""`everyfit.design`: ranking the sets of pieces that can be drawn from a pool."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack, overload

from everyfit.api.explain import explain_pool
from everyfit.api.options import Keywords, documents_options
from everyfit.api.run import store_run
from everyfit.errors import InputError, option
from everyfit.loading.library import PathLike, Source
from everyfit.outputs.saving import check_ending, save_puzzle
from everyfit.runner.plans import RunPlan
from everyfit.runtime.progress import watched
from everyfit.validation.arguments import checked

if TYPE_CHECKING:
    from everyfit.api.stored_run import Run
    from everyfit.queries.failures import Failures


@overload
def design(
    puzzle: Source,
    out: PathLike | None = None,
    *,
    top: int | None = None,
    pick: None = None,
    overwrite: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> "Run": ...
@overload
def design(
    puzzle: Source,
    out: PathLike | None = None,
    *,
    top: int | None = None,
    pick: int | str,
    pick_out: PathLike | None = None,
    overwrite: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> str: ...
@documents_options("design")
@checked
@watched("Designing")
def design(
    puzzle: Source,
    out: PathLike | None = None,
    *,
    top: int | None = None,
    pick: int | str | None = None,
    pick_out: PathLike | None = None,
    overwrite: bool = False,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> "Run | str":
    """Rank the sets of pieces that can be drawn from a pool, to design a puzzle.

    Every set that has the right area is counted on every target. The sets that solve the most targets rank first,
    and among those the sets with the fewest solutions. With `distinct`, those are distinct solutions. The same call
    finishes an interrupted search.

    Before the search, a warning names the targets that no set can solve, with the proof.

    Parameters
    ----------
    puzzle : str, path or dict
        A packing puzzle with more pieces than its board can hold. Its pieces are the pool.
    out : path
        The folder for the tables. A job file may give the folder instead.
    top : int, optional
        Keep only this many sets in the result's `ranking`.
    pick : int or str, optional
        A rank, or the names of some pieces. Return that set's puzzle file instead of the run.
    pick_out : path, optional
        A `.toml` file to write the picked set to.
    overwrite : bool
        Replace the run that is in `out`. Other files are never touched.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.

    Returns
    -------
    Run or str
        The run, with its `designs`, `ranking`, `unsolved` and `pick`. With `pick`, the text of a puzzle file.

    Raises
    ------
    InputError
        If the puzzle or an option cannot be used, or `out` holds another job's run.

    Examples
    --------
    >>> pool = {"kind": "packing", "board": "2x2", "pieces": {"I": "##", "L": "##/#.", "M": "#", "O": "##/##"}}
    >>> everyfit.design(pool, "pool").ranking["pieces"].tolist()
    ['O', 'L M']
    >>> text = everyfit.design(pool, "pool", pick=2, pick_out="second.toml")
    >>> everyfit.count("second.toml")
    4
    """
    if top is not None and top < 0:
        raise InputError(f"{option('top')} cannot be {top}.")
    if pick_out is not None:
        if pick is None:
            raise InputError(f"{option('pick_out')} goes with {option('pick', 'SET')}.")
        check_ending(Path(pick_out), ".toml")  # now, and not after a long search
    examined: list[Failures] = []

    def name_impossible_targets(plan: RunPlan) -> None:
        from everyfit.queries.failures import Failures

        examined.append(Failures(plan.solver.job, plan.solver.budget.memory))
        explain_pool(examined[0], progress)

    run = store_run("design", puzzle, {**options, "out": out}, overwrite, progress, name_impossible_targets)
    if examined:
        run._failures = examined[0]
    elif pick is None and run.designs["solvable_targets"].max() < run._stored.record.examined:  # it was complete
        explain_pool(run._failures, progress)
    if pick is not None:
        text = run.pick(pick)
        save_puzzle(text, pick_out, ".toml", puzzle)
        return text
    if top is not None:
        run.ranking = run.ranking.head(int(top))
    return run
