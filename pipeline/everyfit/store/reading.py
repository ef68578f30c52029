"""Reading a stored run's tables."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from everyfit.errors import EveryfitError, InputError, suggest
from everyfit.kinds.checker import SolutionChecker
from everyfit.kinds.registry import checker_for
from everyfit.model import tables
from everyfit.model.solution import Placed, SolutionData
from everyfit.model.tables import Numbers, array, values
from everyfit.store.damage import read_receipts
from everyfit.store.parquet import open_parquet
from everyfit.store.records import REPAIR_ADVICE, TABLES, Part, read_record

if TYPE_CHECKING:
    import pandas as pd


class RunReader:
    """Reads a run's tables, and checks each part before it is used. The public `Run` is built on this class."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = read_record(path)
        self.receipts = read_receipts(path, self.record)
        self.job = self.record.stated_job
        self.puzzle = self.job.puzzle
        self.tables = self.record.tables
        self._checked: set[tuple[str, int, int]] = set()

    def require(self, table: str) -> None:
        """Raise unless the run has a table of this name."""
        if table not in TABLES:
            raise InputError(f"Unknown table {table!r:.80}. {suggest(table, self.tables)}")
        if table not in self.tables:
            command = self.record.command + (" --count-only" if self.job.options.count_only else "")
            raise InputError(f"{self.path} was written by `everyfit {command}`, and has no {table} table.")

    def batches(self, table: str, ids: Numbers | None = None, columns: list[str] | None = None) -> Iterator[Any]:
        """Yield the table's row groups in order. Given sorted `ids`, yield only the rows of those targets."""
        self.require(table)
        for receipt in self.receipts.values():
            if ids is not None and receipt.ids and not _any_between(ids, *receipt.ids):
                continue
            for part in receipt.parts:
                if part.table != table or not part.rows:
                    continue
                try:
                    yield from self._row_groups(part, ids, columns)
                except MemoryError:  # pyarrow's is an ArrowException, but no sign of damage
                    raise
                except (OSError, pa.ArrowException):
                    raise self._damaged(part.path) from None

    def _row_groups(self, part: Part, ids: Numbers | None, columns: list[str] | None) -> Iterator[Any]:
        self._check(part)
        with open_parquet(self.path / part.path) as file:
            for group in range(file.num_row_groups):
                if ids is None:
                    yield file.read_row_group(group, columns)
                    continue
                span = file.metadata.row_group(group).column(0).statistics
                if span is None or _any_between(ids, span.min, span.max):
                    rows = file.read_row_group(group, columns)
                    yield rows.filter(array(np.isin(values(rows["target_id"]), ids)))

    def _check(self, part: Part) -> None:
        """Compare a part with its checksum, once until the file changes. A damaged part may decode, to other rows."""
        status = (self.path / part.path).stat()
        state = part.path, status.st_size, status.st_mtime_ns
        if state not in self._checked and part.fault(self.path):
            raise self._damaged(part.path)
        self._checked.add(state)

    def _damaged(self, name: str) -> EveryfitError:
        return EveryfitError(f"{self.path / name} is missing or damaged. {REPAIR_ADVICE}")

    def frame(self, table: str, ids: Numbers | None = None, columns: list[str] | None = None) -> "pd.DataFrame":
        batches = [batch for batch in self.batches(table, ids, columns) if len(batch)]
        rows = pa.concat_tables(batches) if batches else tables.empty(table, self.job)
        return self.as_frame(rows.select(columns) if columns else rows)

    def as_frame(self, rows: Any) -> "pd.DataFrame":
        """Convert rows to pandas. The columns of pieces that may be left out stay integers, and hold nulls."""
        frame: pd.DataFrame = rows.to_pandas()
        if tables.DIGITS in rows.column_names:
            return frame.drop(columns=tables.DIGITS).assign(solutions=tables.counts_in(rows))
        spare = self.puzzle.nullable_columns.intersection(rows.column_names)
        return frame.astype(dict.fromkeys(spare, "Int32")) if spare else frame

    def target_ids(self, labels: Mapping[str, Any]) -> Numbers | None:
        """Return the sorted ids of the targets with these labels, or None if no label narrows the choice."""
        labels = dict(labels)
        chosen = [_whole_numbers(labels.pop("target_id"))] if "target_id" in labels else []
        labelled = self.job.stored_target_ids(labels, lambda columns: self.batches("targets", columns=columns))
        if labelled is not None:
            chosen.append(labelled)
        return np.intersect1d(chosen[0], chosen[-1]) if chosen else None

    @cached_property
    def checker(self) -> SolutionChecker:
        return checker_for(self.puzzle, [row for batch in self.batches("placements") for row in batch.to_pylist()])

    @cached_property
    def placed(self) -> list[Placed]:
        """The placements, indexed by their ids."""
        return [tables.placed(row) for batch in self.batches("placements") for row in batch.to_pylist()]

    def solution(self, row: Mapping[str, Any]) -> SolutionData:
        """Turn a row of the solutions table, from pyarrow or from pandas, into a solution."""
        puzzle = self.puzzle
        try:
            labels = {
                name: row[name].item() if isinstance(row[name], np.generic) else row[name]
                for name in puzzle.label_names
            }
            left_out = {name for name in puzzle.nullable_columns if _is_null(row[name])}
            ids = puzzle.pieces_of([-1 if name in left_out else row[name] for name in puzzle.solution_columns])
            if not all(0 <= each < len(self.placed) for each in ids.values()):
                raise IndexError("it names a placement that this run does not have")
            pieces = {name: self.placed[each] for name, each in ids.items()}
            return SolutionData(puzzle, labels, int(row["target_id"]), int(row["solution_index"]), pieces)
        except (KeyError, IndexError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"That is not a whole row of this run's solutions ({error}).") from None

    def first_solutions(self, limit: int | None, ids: Numbers | None = None) -> Iterator[SolutionData]:
        """Yield up to `limit` solutions of each target."""
        for rows in self.batches("solutions", ids):
            wanted = rows if limit is None else rows.filter(array(values(rows["solution_index"]) < limit))
            for batch in wanted.to_batches(4096):
                yield from map(self.solution, batch.to_pylist())


def _any_between(ids: Numbers, first: int, last: int) -> bool:
    return bool(np.searchsorted(ids, first) < np.searchsorted(ids, last, "right"))


def _is_null(value: Any) -> bool:
    """Recognise the missing values of pyarrow, numpy and pandas."""
    return value is None or (not isinstance(value, int) and str(value) in ("nan", "<NA>"))


def _whole_numbers(given: Any) -> Numbers:
    with suppress(TypeError, ValueError):
        ids = np.unique(given)
        if not (ids % 1).any():
            return ids.astype(np.int64)
    raise InputError(f"`target_id` must be a whole number, or a list of them, not {given!r:.80}.")
