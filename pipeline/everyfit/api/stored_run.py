"""`everyfit.Run` and `everyfit.open_run`: a stored run, as users query it."""

import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from everyfit.api.rows import as_frame
from everyfit.errors import EveryfitError, IncompleteRunWarning, InputError
from everyfit.kinds.board.pools import PieceSet, parse_set, set_document, set_text
from everyfit.kinds.registry import parse_puzzle
from everyfit.loading.library import PathLike
from everyfit.model import tables
from everyfit.model.board import on_board
from everyfit.outputs import summary
from everyfit.outputs.grid_arrays import grid_array
from everyfit.outputs.notebook import card
from everyfit.outputs.solution import Solution
from everyfit.runner.settings import Settings
from everyfit.runtime.budget import explaining_memory
from everyfit.store.damage import record_faults
from everyfit.store.reading import RunReader
from everyfit.store.records import REPAIR_ADVICE, RUN_FILE
from everyfit.store.selection import Selection
from everyfit.validation.arguments import checked

if TYPE_CHECKING:
    import pandas as pd

    from everyfit.queries.failures import Failures


class Run:
    """A job's results in a folder. Get one from `everyfit.run`, `everyfit.design` or `everyfit.open_run`.

    Each table is read when you first ask for it, as a pandas DataFrame.

    Parameters
    ----------
    path : pathlib.Path
        The run's folder.

    Examples
    --------
    >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
    >>> rows = run.solutions(month="Apr")
    >>> len(rows)
    3
    >>> print(run.solution(rows.iloc[0]))
    Solution for: 8/4 [4]:
    ...
    """

    @checked
    def __init__(self, path: Path) -> None:
        self._stored = RunReader(path)
        fault = next(iter(record_faults(path, self._stored.record, self._stored.receipts)), None)
        if fault:
            raise EveryfitError(f"The run in {path} has a file missing or damaged. {fault} {REPAIR_ADVICE}")

    @explaining_memory()
    def _read(self, table: str) -> "pd.DataFrame":
        return Selection(self._stored, table, {}).frame()

    def __repr__(self) -> str:
        return f"<Run of {self._stored.puzzle.name} in {self.path}{'' if self.complete else ', unfinished'}>"

    def __fspath__(self) -> str:
        """Let a run stand for its folder, as in `everyfit.verify(run)`."""
        return str(self.path)

    def _repr_html_(self) -> str:
        run = self._stored
        try:
            if "designs" in run.tables:
                table = [summary.RANKING, *summary.best_sets(self.ranking, 10)]
                return card(f"{run.puzzle.name}: {summary.design_headline(run)}", summary.closing(run), table=table)
            heading = summary.run_headline(run)
            if not self.complete:
                heading += " so far"
            return card(heading, summary.run_outcome(run) | summary.closing(run), summary.early_solutions(run, 3))
        except EveryfitError as error:  # its files have changed since it was opened
            return card(repr(self), {"Fault": error})

    @property
    def path(self) -> Path:
        """The run's folder.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.path.name
        'april'
        """
        return self._stored.path

    @property
    def complete(self) -> bool:
        """Whether the run is finished. The tables of an unfinished run hold only some of the solutions.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.complete
        True
        """
        return self._stored.record.complete

    @property
    def info(self) -> dict[str, Any]:
        """The contents of `run.json`: the puzzle, the job's options, the engine, the totals and the versions.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.info["solutions"]
        3
        """
        return self._stored.record.info()

    @cached_property
    def targets(self) -> "pd.DataFrame":
        """A row for each target, with `target_id`, the labels, `solutions`, `exhausted`, `nodes` and `seconds`.

        If the run was made with `dates`, the last column is `date`. A target that stands for several of the dates
        still has one row, with the earliest.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.targets[["month", "day", "solutions", "exhausted", "date"]]
          month  day  solutions  exhausted       date
        0   Apr    8          3      False 2026-04-08
        """
        return self._read("targets")

    @cached_property
    def timings(self) -> "pd.DataFrame":
        """A row for each stage of each task, with its `worker`, `wall_s`, `cpu_s`, `nodes` and `solutions`.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> "search" in set(run.timings["stage"])
        True
        """
        return self._read("timings")

    @cached_property
    def placements(self) -> "pd.DataFrame":
        """A row for each placement, with its `placement_id`, `piece`, orientation, position and `cells`.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.placements["piece"].nunique()
        10
        """
        return self._read("placements")

    @cached_property
    def designs(self) -> "pd.DataFrame":
        """A row for each set of pieces, with its numbers of solutions. Only a run that `design` wrote has this table.

        Examples
        --------
        >>> pool = {"kind": "packing", "board": "2x2", "pieces": {"I": "##", "L": "##/#.", "M": "#", "O": "##/##"}}
        >>> sorted(everyfit.design(pool, "pool").designs["pieces"])
        ['L M', 'O']
        """
        return self._read("designs")

    @cached_property
    @explaining_memory()
    def ranking(self) -> "pd.DataFrame":
        """`designs`, indexed by rank from 1: most targets solved first, and among those the fewest solutions.

        Examples
        --------
        >>> pool = {"kind": "packing", "board": "2x2", "pieces": {"I": "##", "L": "##/#.", "M": "#", "O": "##/##"}}
        >>> everyfit.design(pool, "pool").ranking["solutions"].to_dict()
        {1: 1, 2: 4}
        """
        ranked = self.designs.sort_values(["solvable_targets", "solutions"], ascending=[False, True], kind="stable")
        return ranked.set_axis(range(1, len(ranked) + 1)).rename_axis("rank")

    @checked
    def pick(self, chosen: int | str) -> str:
        """Return the text of a puzzle file for one set of pieces of a run that `design` wrote.

        The file keeps all else from the pool's file, with its name and description.

        Parameters
        ----------
        chosen : int or str
            The set's rank, or the names of its pieces.

        Raises
        ------
        InputError
            If there is no such set.

        Examples
        --------
        >>> pool = {"kind": "packing", "board": "2x2", "pieces": {"I": "##", "L": "##/#.", "M": "#", "O": "##/##"}}
        >>> run = everyfit.design(pool, "pool")
        >>> run.pick(2) == run.pick("L M")
        True
        """
        pieces = self._piece_set(chosen)
        return set_text(on_board(self._stored.puzzle), pieces)

    @checked
    def unsolved(self, chosen: int | str | None = None) -> "pd.DataFrame":
        """List the targets that a set of pieces does not solve, for a run that `design` wrote.

        The run stores only how many there are, so this may count the set's solutions again.

        Parameters
        ----------
        chosen : int or str, optional
            The set's rank, or the names of its pieces. By default, list the targets that `design` proves no set solves.

        Returns
        -------
        pandas.DataFrame
            A row for each such target, with `target_id` and the labels, and `date` if the run was made with `dates`.

        Raises
        ------
        InputError
            If there is no such set.

        Examples
        --------
        >>> pool = {"kind": "packing", "board": "a b c d", "targets": {"hole": "a b c d"}}
        >>> run = everyfit.design(pool | {"pieces": {"I": "###", "D": "##", "M": "#"}}, "pool")
        >>> run.unsolved("I")["hole"].tolist()
        ['b', 'c']
        >>> len(run.unsolved())
        0
        """
        self._stored.require("designs")
        failures = self._failures
        rows = failures.impossible if chosen is None else failures.of_set(self._piece_set(chosen))
        ids, codes = failures.targets
        frame: pd.DataFrame = tables.table(
            {"target_id": ids[rows], **failures.pool.label_columns(codes[rows])}
        ).to_pandas()
        dates = self._stored.job.target_dates({})
        return frame.assign(date=tables.dates_of(ids[rows], dates)) if dates else frame

    @cached_property
    def _failures(self) -> "Failures":
        from everyfit.queries.failures import Failures  # late, as reading a run needs no kernel

        return Failures(self._stored.job, Settings().memory_bytes)

    def _piece_set(self, chosen: int | str) -> PieceSet:
        """Find the set that has this rank or these names."""
        ranking = self.ranking
        pool = on_board(self._stored.puzzle)
        if not isinstance(chosen, str) or chosen.strip().isdecimal():
            if int(chosen) not in ranking.index:
                raise InputError(f"Ranks run from 1 to {len(ranking)}, so there is none of {chosen}.")
            chosen = str(ranking["pieces"][int(chosen)])
        pieces = parse_set(pool, chosen)
        parse_puzzle(set_document(pool, pieces)).check_size()
        return pieces

    @checked
    def solutions(self, /, *, columns: str | Iterable[str] | None = None, **labels: Any) -> "pd.DataFrame":
        """Read the solutions of some targets, or of all. Only the necessary parts of the table are read.

        Parameters
        ----------
        columns : str or list of str, optional
            Read only these columns, and give them in this order.
        **labels
            A label or a list of labels for any group, or `date`, `dates`, `board` or `target_id`.

        Returns
        -------
        pandas.DataFrame
            A row for each solution: `target_id`, the labels, `solution_index`, and for each piece a column
            `piece_<name>` with its `placement_id`. With `dates`, given here or when the run was made, the last
            column is `date`: the earliest of those dates that the row's target stands for.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.solutions(month="Apr", day=[8, 9])["solution_index"].tolist()
        [0, 1, 2]
        >>> list(run.solutions(columns=["date", "piece_L"]))
        ['date', 'piece_L']
        """
        return Selection(self._stored, "solutions", labels, columns).frame()

    @checked
    def batches(
        self, table: str = "solutions", /, *, columns: str | Iterable[str] | None = None, **labels: Any
    ) -> Iterable["pd.DataFrame"]:
        """Read a table in batches, for a run that is larger than memory.

        Parameters
        ----------
        table : str
            "solutions", "targets", "placements", "timings" or "designs".
        columns : str or list of str, optional
            Read only these columns, and give them in this order.
        **labels
            Choose rows of the first two tables, as for `solutions`.

        Yields
        ------
        pandas.DataFrame

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> sum(len(batch) for batch in run.batches(day=8))
        3
        """
        self._stored.require(table)
        return Selection(self._stored, table, labels, columns).frames()

    @checked
    def grids(self, rows: Any) -> NDArray[np.int16]:
        """Turn rows of `solutions` into an array that says which piece covers each cell.

        Parameters
        ----------
        rows : pandas.DataFrame, or one row
            Rows from this run. Pieces whose columns are missing are left off the board.

        Returns
        -------
        numpy.ndarray
            Indexed by [solution, row, col], or by [solution, layer, row, col] if the board has layers. A value is the
            place of the piece's column among all the run's piece columns, from 0, or -1 where no piece lies.

        Raises
        ------
        InputError
            If the puzzle has no board, or the rows are plainly from another run.

        Examples
        --------
        >>> run = everyfit.run({"kind": "packing", "board": "###/##.", "pieces": {"O": "##/##", "M": "#"}}, "small")
        >>> run.grids(run.solutions()).tolist()
        [[[0, 0, 1], [0, 0, -1]]]
        """
        puzzle = on_board(self._stored.puzzle, "A grid")
        return grid_array(puzzle, self._stored.placed, as_frame(rows, "run.solutions()"))

    def solution(self, row: Any) -> Solution:
        """Turn a row of `solutions` into a `Solution`, to print or draw.

        Parameters
        ----------
        row : pandas.Series, dict, named tuple or DataFrame of one row
            A row from this run.

        Raises
        ------
        InputError
            If the row breaks the puzzle's rules, as a row from another run usually does.

        Examples
        --------
        >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
        >>> run.solution(run.solutions().iloc[2]).solution_index
        2
        """
        if isinstance(row, int):
            raise InputError(f"Give a row of the solutions, such as run.solutions().iloc[{row}], not its number.")
        if getattr(row, "ndim", 1) == 2:
            if len(row) != 1:
                raise InputError(f"Give one row of the solutions, such as rows.iloc[0], not {len(row)}.")
            row = row.iloc[0]
        if isinstance(row, tuple) and hasattr(row, "_asdict"):
            row = row._asdict()
        solution = self._stored.solution(row)
        checker = self._stored.checker
        if not checker.allow(solution.labels, checker.in_columns(solution)):
            raise InputError(
                f"That row is no solution of the run in {self.path}. Each run numbers its own placements, so give "
                "a row to the run that it came from."
            )
        return Solution._of(solution)


@checked
def open_run(folder: PathLike) -> Run:
    """Open a stored run.

    Parameters
    ----------
    folder : path
        The folder that `run` or `design` wrote.

    Returns
    -------
    Run
        An unfinished run opens too, with an `IncompleteRunWarning`, and its `complete` is False.

    Raises
    ------
    EveryfitError
        If the folder holds no run, or a file of the run is missing or damaged.

    Examples
    --------
    >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
    >>> len(everyfit.open_run("april").solutions())
    3
    """
    from everyfit.verification.faults import contradiction  # late, as `run` needs none of the verifier

    run = Run(Path(folder).expanduser())
    if fault := contradiction(run._stored):
        raise InputError(f"{run.path / RUN_FILE} is damaged: it does not agree with the tables. {fault}")
    if not run.complete:
        message = (
            f"The run in {run.path} is unfinished, so its tables are incomplete. The command that began it finishes it."
        )
        warnings.warn(message, IncompleteRunWarning, stacklevel=3)
    return run
