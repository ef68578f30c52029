"""`everyfit.diff`: comparing the solutions of two stored runs."""

import warnings
from typing import TYPE_CHECKING, NamedTuple

from everyfit.api.stored_run import open_run
from everyfit.errors import IncompleteRunWarning, InputError
from everyfit.loading.library import PathLike
from everyfit.model.tables import exactly
from everyfit.outputs.summary import side_by_side
from everyfit.runtime.progress import watched
from everyfit.store.reading import RunReader
from everyfit.validation.arguments import checked
from everyfit.verification.compare import Difference, differences

if TYPE_CHECKING:
    import pandas as pd


class Comparison(NamedTuple):
    a: RunReader
    b: RunReader
    differences: list[Difference]

    @property
    def label_names(self) -> list[str]:
        return list(dict.fromkeys(self.a.puzzle.label_names + self.b.puzzle.label_names))


@checked
@watched("Comparing")
def diff(a: PathLike, b: PathLike, *, progress: bool = False) -> "pd.DataFrame":
    """Find the targets for which two runs have different solutions.

    Targets are matched by their labels, and solutions by their pieces and cells, so the engines and the order of the
    rows do not matter. The tables are read in batches, and may be larger than memory. If either run was made with
    `count_only`, the counts are compared.

    Parameters
    ----------
    a, b : path or Run
        The folders of two finished runs.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.

    Returns
    -------
    pandas.DataFrame
        A row for each target that differs: its labels, and the numbers of solutions that are `only_a` and `only_b`.
        It is empty if the runs have the same solutions. Its `attrs["runs"]` has a pair of texts for the times, the
        engines, and each thing in which the jobs differ.

    Raises
    ------
    EveryfitError
        If a run is unfinished or damaged, or was written by `design`.

    Examples
    --------
    >>> swept = everyfit.run("calendar", "swept", dates="2027-01-01", engine="sweep")
    >>> everyfit.diff(swept, everyfit.run("calendar", "searched", dates="2027-01-01", engine="search")).empty
    True
    >>> everyfit.diff(swept, everyfit.run("calendar", "first", dates="2027-01-01", limit=1000))
      month  day weekday  only_a  only_b
    0   Jan    1     Fri     744       0
    """
    import pandas as pd

    comparison = compare(a, b)
    found = comparison.differences
    table = pd.DataFrame([each.labels for each in found], columns=comparison.label_names, index=range(len(found)))
    table["only_a"] = exactly([each.only_a for each in found])
    table["only_b"] = exactly([each.only_b for each in found])
    table.attrs["runs"] = side_by_side(comparison.a, comparison.b)
    return table


def compare(a: PathLike, b: PathLike) -> Comparison:
    """Do the work of `diff` without importing pandas, for the command line."""
    runs = _finished(a), _finished(b)
    return Comparison(*runs, differences(*runs))


def _finished(folder: PathLike) -> RunReader:
    with warnings.catch_warnings(action="ignore", category=IncompleteRunWarning):
        run = open_run(folder)._stored
    if "targets" not in run.tables:
        raise InputError(f"{run.path} was written by `everyfit design`, and holds no solutions to compare.")
    if not run.record.complete:
        raise InputError(f"The run in {run.path} is unfinished. Finish it with the command that began it.")
    return run
