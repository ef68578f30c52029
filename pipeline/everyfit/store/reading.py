"""A stored run, as users query it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pyarrow as pa

from everyfit.arguments import checked
from everyfit.checks.rules import Rules
from everyfit.checks.shapes import Shapes
from everyfit.errors import EveryfitError, InputError
from everyfit.puzzles.boardfile import board_text
from everyfit.puzzles.groups import target_ids
from everyfit.puzzles.packing import Packing, parse_packing
from everyfit.puzzles.pools import parse_set, set_document, set_text
from everyfit.puzzles.terrain import Terrain
from everyfit.puzzles.when import parse_where
from everyfit.store import tables
from everyfit.store.damage import MENDING, read_receipts, record_faults
from everyfit.store.parquet import open_parquet
from everyfit.store.records import TABLES_OF, Part, read_record
from everyfit.store.tables import Numbers
from everyfit.views.solution import Placed, Solution

if TYPE_CHECKING:
    import pandas as pd


class Stored:
    """A run's records and parts, for the package's own readers."""

    def __init__(self, path: Path) -> None:
        self.path, self.record = path, read_record(path)
        self.receipts, self.job = read_receipts(path, self.record), self.record.stated_job
        self.puzzle, self.tables = self.job.puzzle, TABLES_OF[self.record.command]
        self._checked: set[tuple[str, int, int]] = set()

    def batches(self, table: str, ids: Numbers | None = None, columns: list[str] | None = None) -> Iterator[Any]:
        """The table's row groups in order; with rising `ids`, only the rows of those targets."""
        if table not in self.tables:
            raise InputError(f"{self.path} was written by `everyfit {self.record.command}`, and has no {table} table.")

        def holds(first: int, last: int) -> bool:
            return ids is None or bool(np.searchsorted(ids, first) < np.searchsorted(ids, last, "right"))

        for receipt in self.receipts.values():
            for part in receipt.parts:
                if part.table != table or not part.rows or (receipt.ids and not holds(*receipt.ids)):
                    continue
                try:
                    self._check(part)
                    with open_parquet(self.path / part.path) as file:
                        for group in range(file.num_row_groups):
                            span = file.metadata.row_group(group).column(0).statistics if ids is not None else None
                            if span is None or holds(span.min, span.max):
                                rows = file.read_row_group(group, columns)
                                yield (rows if ids is None else rows.filter(np.isin(rows["target_id"].to_numpy(), ids)))
                except (OSError, pa.ArrowException):
                    raise self._damaged(part.path) from None

    def _check(self, part: Part) -> None:
        """A changed byte may well decode, to other rows. Each state of a file is checked once."""
        status = (self.path / part.path).stat()
        state = part.path, status.st_size, status.st_mtime_ns
        if state not in self._checked and part.fault(self.path):
            raise self._damaged(part.path)
        self._checked.add(state)

    def _damaged(self, name: str) -> EveryfitError:
        return EveryfitError(f"{self.path / name} is missing or damaged. {MENDING}")

    def frame(self, table: str, ids: Numbers | None = None) -> "pd.DataFrame":
        batches = [batch for batch in self.batches(table, ids) if len(batch)]
        frame: pd.DataFrame = (pa.concat_tables(batches) if batches else tables.empty(table, self.puzzle)).to_pandas()
        return frame

    def target_ids(self, labels: Mapping[str, Any]) -> Numbers | None:
        """The rising ids of the targets with these labels, or None for all."""
        labels, puzzle = dict(labels), self.puzzle
        chosen = [_whole_numbers(labels.pop("target_id"))] if "target_id" in labels else []
        if isinstance(puzzle, Terrain) and "board" in labels:
            given = labels.pop("board")
            many = (
                isinstance(given, Iterable)
                and not isinstance(given, str)
                and all(isinstance(item, str) and len(item) >= len(puzzle.board.cells) for item in given)
            )
            boards = [puzzle.parse_board(board_text(board)) for board in (given if many else [given])]
            found = [
                rows["target_id"].to_numpy()[rows["board"].to_pandas().isin(boards)]
                for rows in self.batches("targets", columns=["target_id", "board"])
            ]
            chosen.append(np.concatenate([np.zeros(0, np.int64), *found]))
        if (where := parse_where(puzzle, labels)) and isinstance(puzzle, Packing):
            for name, held in self.job.options.where.items():
                if not set(where.get(name, held)) & set(held):
                    raise InputError(f"This run has only {name} {', '.join(held)}, and not {', '.join(where[name])}.")
            chosen.append(target_ids(puzzle.groups, where))
        return np.intersect1d(chosen[0], chosen[-1]) if chosen else None

    @cached_property
    def rules(self) -> Rules:
        return Rules(Shapes(self.puzzle, [row for batch in self.batches("placements") for row in batch.to_pylist()]))

    @cached_property
    def placed(self) -> list[Placed]:
        rows = (row for batch in self.batches("placements") for row in batch.to_pylist())
        return [
            Placed(
                row["placement_id"],
                row["piece"],
                row["rotation"],
                row["flipped"],
                tuple(row["cells"]),
                tuple(row["marks"]),
            )
            for row in rows
        ]

    def solution(self, row: Mapping[str, Any]) -> Solution:
        puzzle = self.puzzle
        try:
            labels = {
                name: row[name].item() if isinstance(row[name], np.generic) else row[name]
                for name in puzzle.label_names
            }
            ids = {name: int(row[f"piece_{name}"]) for name, _ in puzzle.columns}
            if not all(0 <= each < len(self.placed) for each in ids.values()):
                raise IndexError("it names a placement that this run does not have")
            pieces = {name: self.placed[each] for name, each in ids.items()}
            return Solution(puzzle, labels, int(row["target_id"]), int(row["solution_index"]), pieces)
        except (KeyError, IndexError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"That is not a whole row of this run's solutions ({error}).") from None

    def first_solutions(self, limit: int | None, ids: Numbers | None = None) -> Iterator[Solution]:
        """Up to `limit` solutions of each target."""
        for rows in self.batches("solutions", ids):
            wanted = rows if limit is None else rows.filter(rows["solution_index"].to_numpy() < limit)
            for batch in wanted.to_batches(4096):
                yield from map(self.solution, batch.to_pylist())


def _whole_numbers(given: Any) -> Numbers:
    with suppress(TypeError, ValueError):
        ids = np.unique(given)
        if not (ids % 1).any():
            return ids.astype(np.int64)
    raise InputError(f"`target_id` must be a whole number, or a list of them, not {given!r:.80}.")


class Run:
    """A job's results in a folder. Get one from `everyfit.run` or `everyfit.open_run`."""

    @checked
    def __init__(self, path: Path) -> None:
        self._stored = stored = Stored(path)
        for fault in record_faults(path, stored.record, stored.receipts):
            raise EveryfitError(f"The run in {path} has a file missing or damaged. {fault} {MENDING}")

    def __repr__(self) -> str:
        return f"<Run of {self._stored.puzzle.name} in {self.path}{'' if self.complete else ', unfinished'}>"

    @property
    def path(self) -> Path:
        return self._stored.path

    @property
    def complete(self) -> bool:
        return self._stored.record.complete

    @property
    def info(self) -> dict[str, Any]:
        """What run.json holds."""
        info: dict[str, Any] = msgspec.to_builtins(self._stored.record)
        return info

    @cached_property
    def targets(self) -> "pd.DataFrame":
        return self._stored.frame("targets")

    @cached_property
    def timings(self) -> "pd.DataFrame":
        return self._stored.frame("timings")

    @cached_property
    def placements(self) -> "pd.DataFrame":
        return self._stored.frame("placements")

    @cached_property
    def designs(self) -> "pd.DataFrame":
        """The piece sets of a run that `design` wrote."""
        return self._stored.frame("designs")

    @cached_property
    def ranking(self) -> "pd.DataFrame":
        """`designs` indexed by rank from 1: most targets solved first, and among those the fewest solutions."""
        ranked = self.designs.sort_values(["solvable_targets", "solutions"], ascending=[False, True], kind="stable")
        return ranked.set_axis(range(1, len(ranked) + 1)).rename_axis("rank")

    @checked
    def pick(self, chosen: int | str) -> str:
        """The text of a puzzle file for one of a design run's sets, given by its rank or its pieces' names."""
        ranking, pool = self.ranking, self._stored.puzzle
        assert isinstance(pool, Packing)
        if not isinstance(chosen, str) or chosen.strip().isdecimal():
            if int(chosen) not in ranking.index:
                raise InputError(f"Ranks run from 1 to {len(ranking)}, so there is none of {chosen}.")
            chosen = str(ranking["pieces"][int(chosen)])
        pieces = parse_set(pool, chosen)
        parse_packing(set_document(pool, pieces)).check_size()
        return set_text(pool, pieces)

    def solutions(self, /, **labels: Any) -> "pd.DataFrame":
        """The solutions of the targets with these labels, this `date` or this `target_id`; lists give several."""
        return self._stored.frame("solutions", self._stored.target_ids(labels))

    @checked
    def batches(self, table: str = "solutions", /, **labels: Any) -> Iterable["pd.DataFrame"]:
        """A table in pieces that fit in memory. Labels choose rows of `solutions` and `targets`."""
        if labels and table not in ("solutions", "targets"):
            raise InputError(f"The {table} table has no labels to choose by.")
        ids = self._stored.target_ids(labels)
        return (batch.to_pandas() for batch in self._stored.batches(table, ids) if len(batch))

    def solution(self, row: Any) -> Solution:
        """A row of `solutions`, as something to print or draw. A row that is no solution here is refused."""
        if getattr(row, "ndim", 1) == 2:
            if len(row) != 1:
                raise InputError(f"Give one row of the solutions, such as rows.iloc[0], not {len(row)}.")
            row = row.iloc[0]
        solution = self._stored.solution(row._asdict() if isinstance(row, tuple) and hasattr(row, "_asdict") else row)
        if not self._stored.rules.allow(solution.labels, [placed.placement_id for placed in solution.pieces.values()]):
            raise InputError(
                f"That row is no solution of the run in {self.path}. Each run numbers its own placements, so give "
                "a row to the run that it came from."
            )
        return solution
