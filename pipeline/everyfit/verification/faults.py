"""Going through a run part by part, and saying in a sentence each what is wrong with it."""

import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from everyfit.errors import EveryfitError, InputError, plural
from everyfit.model.tables import Numbers, array, counts_in, placed, spread, values
from everyfit.runtime.progress import measured
from everyfit.store.damage import part_faults, record_faults, strays
from everyfit.store.parquet import UNREADABLE, open_parquet, read_parquet
from everyfit.store.reading import RunReader
from everyfit.store.records import RUN_FILE, Part, Receipt, has_receipts
from everyfit.verification.counts import receipt_faults
from everyfit.verification.repeats import Fingerprints, repeated

SPOT_CHECK_ROWS = 1000
BATCH_ROWS = 1 << 17
THREADS = min(4, os.cpu_count() or 1)  # each holds a group's fingerprints, and all share the interpreter


def find_faults(path: Path) -> list[str]:
    """List the faults of the run in a folder. Rows are checked only if the files are those that the run wrote."""
    try:
        run = RunReader(path)
    except InputError as error:
        if has_receipts(path):
            return [str(error)]
        raise
    faults = []
    if not run.record.complete:
        done = sum(task >= 0 for task in run.receipts)
        faults.append(f"The run is unfinished: {done} of {run.record.tasks} tasks are done.")
    in_records = list(record_faults(path, run.record, run.receipts))
    in_parts = list(part_faults(path, run.receipts))
    faults += in_records + in_parts or _table_faults(run, spot_check=False)
    if not in_records:  # a part whose receipt is lost is no fault of its own
        faults += [f"{name} is not one of the run's finished parts." for name in strays(path, run.receipts)]
    return faults


def contradiction(run: RunReader) -> str | None:
    """Look quickly for a sign that a run.json without a checksum states another job than the tables hold."""
    if run.record.has_checksums:
        return None
    try:
        fault = next(_table_faults(run, spot_check=True), None)
    except EveryfitError:
        return None  # a damaged part, which is reported when it is read
    return None if fault is None or any(part_faults(run.path, run.receipts)) else fault


def _table_faults(run: RunReader, spot_check: bool) -> Iterator[str]:
    """Yield the faults in the rows. A spot check reads all placements and targets, but only the first solutions."""
    if not run.receipts:
        return
    if run.record.command == "design":
        yield from _design_faults(run)
        return
    try:
        wrong = run.checker.wrong
        if wrong:
            rows = plural(len(wrong), "row")
            yield f"placements.parquet: {rows} not {run.checker.true_to}, first row {wrong[0]}."
            if not run.checker.size:
                return
        verifier = _RowVerifier(run)
    except MemoryError:
        raise
    except UNREADABLE:
        yield f"placements.parquet does not fit the puzzle in {RUN_FILE}, so no solution could be checked."
        return
    yield from verifier.spot_check() if spot_check else verifier.faults()


def _design_faults(run: RunReader) -> Iterator[str]:
    sets = run.frame("designs")
    if sets["pieces"].duplicated().any():
        yield "designs.parquet lists a set of pieces twice."
    if ((sets["min_solutions"] > 0) != (sets["solvable_targets"] == run.record.examined)).any():
        yield "designs.parquet has a row whose min_solutions and solvable_targets disagree."


@dataclass
class _Group:
    """The parts that hold some targets and all their solutions: those of one task, or of a whole split search."""

    targets_part: Part
    receipts: list[Receipt]
    # The group's check fills in the rest.
    targets: int = 0
    solutions: int = 0
    first_id: int = -1  # stays -1 if the ids do not rise
    last_id: int = -1

    @property
    def solution_parts(self) -> list[Part]:
        return [part for receipt in self.receipts for part in receipt.parts if part.table == "solutions"]


class _RowVerifier:
    """Checks the targets and solutions tables, one group on each thread."""

    def __init__(self, run: RunReader) -> None:
        self.run = run
        self.checker = run.checker
        self.fingerprints = Fingerprints(run.checker, run.job.options.distinct)
        self.given = {piece.name: run.checker.lying_as(piece) for piece in run.job.options.placed}
        self.scores = _scores(run) if run.job.options.best else None
        self.last_id = -1
        self.stopped = False
        self.groups = []
        tasks = (receipt for receipt in run.receipts.values() if receipt.task >= 0)
        for _, same_targets in groupby(tasks, lambda receipt: receipt.ids):
            receipts = list(same_targets)
            parts = (part for receipt in receipts for part in receipt.parts)
            if targets_part := next((part for part in parts if part.table == "targets"), None):
                self.groups.append(_Group(targets_part, receipts))

    def faults(self) -> Iterator[str]:
        record = self.run.record
        groups = self.groups
        rows = max(1, sum(part.rows for group in groups for part in group.solution_parts))
        with measured(lambda: sum(group.solutions for group in groups) / rows), ThreadPoolExecutor(THREADS) as pool:
            try:
                found = pool.map(lambda group: list(self._group_faults(group)), groups)
                for group, faults in zip(groups, found, strict=True):
                    yield from self._order_faults(group)
                    yield from faults
            finally:
                self.stopped = True  # or Ctrl-C would wait for the groups under way
        solutions = sum(group.solutions for group in groups)
        if record.complete and solutions != record.solutions:
            yield f"The tables hold {plural(solutions, 'solution')}, but {RUN_FILE} says {record.solutions}."
        targets = sum(group.targets for group in groups)
        if record.complete and targets != record.examined and self.run.job.stores_unsolvable:
            yield f"The tables hold {plural(targets, 'target')}, but the job has {record.examined:,}."

    def spot_check(self) -> Iterator[str]:
        checked_solutions = False
        try:
            for group in self.groups:
                if not group.targets_part.rows:
                    continue
                if group.targets_part.fault(self.run.path):
                    return
                targets = self._read_targets(group)
                yield from self._order_faults(group)
                yield from self._target_faults(group.targets_part, targets)
                if checked_solutions:
                    continue
                rows = next(self.run.batches("solutions", values(targets["target_id"])), None)
                if rows is not None:
                    checked_solutions = True
                    counts = np.zeros(len(targets), np.int64)
                    found = self._row_faults(
                        rows[:SPOT_CHECK_ROWS], targets, self.checker.cell_values(targets), counts, []
                    )
                    yield from (f"solutions.parquet: rows {rule}." for rule, broken in found if broken.any())
        except MemoryError:
            raise
        except UNREADABLE:
            yield "The tables do not have the puzzle's columns."

    def _group_faults(self, group: _Group) -> Iterator[str]:
        """Check one group. Groups are checked side by side, so this changes nothing but `group`."""
        part = group.targets_part  # the part being read, which an error is blamed on
        fingerprints: list[Numbers] = []
        try:
            targets = self._read_targets(group)
            yield from self._target_faults(part, targets)
            if self.run.job.options.count_only:
                group.solutions = sum(counts_in(targets).tolist())
                yield from receipt_faults(part, targets, group.receipts, self.run.job.options.limit)
                return
            counts = np.zeros(len(targets), np.int64)
            cell_values = self.checker.cell_values(targets)
            for part in group.solution_parts:
                first_breach: dict[str, int] = {}  # by rule
                breaches = Counter[str]()
                rows_read = 0
                with open_parquet(self.run.path / part.path) as file:
                    for batch in file.iter_batches(BATCH_ROWS, use_threads=len(self.groups) < THREADS):
                        if self.stopped:
                            return
                        rows = pa.Table.from_batches([batch])
                        for rule, broken in self._row_faults(rows, targets, cell_values, counts, fingerprints):
                            if broken.any():
                                first_breach.setdefault(rule, rows_read + int(broken.argmax()))
                                breaches[rule] += int(broken.sum())
                        rows_read += len(batch)
                group.solutions += rows_read
                for rule, first in first_breach.items():
                    yield f"{part.path}: rows {rule} ({breaches[rule]:,}, first row {first:,})."
            repeats = repeated(fingerprints)
            if len(repeats):
                yield f"{part.path}: {plural(len(repeats), 'repeated solution')}, first in target {repeats.min()}."
            yield from _count_faults(group.targets_part, targets, counts)
        except MemoryError:
            raise
        except UNREADABLE as error:
            yield f"{part.path} cannot be read as a part of its table ({str(error)[:80].strip()})."

    def _read_targets(self, group: _Group) -> Any:
        targets = read_parquet(self.run.path / group.targets_part.path)
        ids = values(targets["target_id"])
        if len(ids):
            group.targets = len(ids)
            group.first_id = -1 if (np.diff(ids) <= 0).any() else ids[0]
            group.last_id = int(ids.max())
        return targets

    def _order_faults(self, group: _Group) -> Iterator[str]:
        if group.targets and group.first_id <= self.last_id:
            yield f"{group.targets_part.path}: a target is repeated or out of order."
        self.last_id = max(self.last_id, group.last_id)

    def _target_faults(self, part: Part, targets: Any) -> Iterator[str]:
        options = self.run.job.options
        if not self.checker.are_asked_for(targets, options):
            yield f"{part.path}: the targets' labels are not those of the job."
        counts = counts_in(targets)
        limit = options.limit or np.inf
        if (counts > limit).any() or (values(targets["exhausted"]) != (counts < limit)).any():
            yield f"{part.path}: `solutions` and `exhausted` disagree with the job's limit."
        if options.best and (values(targets["score"].is_valid()) != (counts > 0)).any():
            yield f"{part.path}: `score` must be null for just the targets with no solution."

    def _row_faults(
        self, rows: Any, targets: Any, cell_values: Numbers, counts: Numbers, fingerprints: list[Numbers]
    ) -> Iterator[tuple[str, Numbers]]:
        """Yield each rule with a flag for each row that breaks it, and add the rows to `counts` and `fingerprints`."""
        known_ids = values(targets["target_id"])
        ids = values(rows["target_id"])
        target = np.minimum(_search(known_ids, ids), len(known_ids) - 1)  # each solution's row in `targets`
        mislabelled = known_ids[target] != ids
        for name in self.run.puzzle.label_names:
            labels = targets[name].take(array(target))
            if not rows[name].equals(labels):
                mislabelled |= rows[name].to_pandas().to_numpy() != labels.to_pandas().to_numpy()
        yield "do not have their target's id and labels", mislabelled

        expected = counts[target] + np.arange(len(rows)) - _search(target, target)
        yield "are out of order, or have the wrong solution_index", values(rows["solution_index"]) != expected
        counts += np.bincount(target, minlength=len(counts))

        pieces, unknown = self._placement_ids(rows)
        yield "name a placement that does not exist", unknown

        first = int(target.min())
        cell_values = cell_values[first : target.max() + 1]  # only the targets of these rows
        target = target - first
        yield from self.checker.violations(pieces, cell_values, target)
        for name, lying in self.given.items():
            yield f"do not have piece {name} as it was placed", ~np.any([lying[column] for column in pieces], axis=0)
        if self.scores is not None:
            stated = values(targets["score"].fill_null(0))[first + target]
            yield (
                "do not have their target's score",
                np.sum([self.scores[column] for column in pieces], axis=0) != stated,
            )
        fingerprints.append(self.fingerprints.of(ids, pieces, cell_values, target))

    def _placement_ids(self, rows: Any) -> tuple[list[Numbers], Numbers]:
        """Return each piece's column of ids, clipped and with -1 for none, and the rows that needed clipping."""
        last = self.checker.size - 1
        pieces: list[Numbers] = []
        unknown = np.zeros(len(rows), np.bool_)
        for name in self.run.puzzle.solution_columns:
            ids, present = spread(rows[name])
            if ids.min() < 0 or ids.max() > last:
                unknown |= (present & ((ids < 0) | (ids > last))).any(axis=0)
                ids = np.clip(ids, 0, last)
            pieces.extend(ids if present.all() else np.where(present, ids, -1))
        return pieces, unknown


def _scores(run: RunReader) -> Numbers:
    """Return each placement's score as the puzzle states it, and a last 0 for the id -1."""
    rows = (row for batch in run.batches("placements") for row in batch.to_pylist())
    return np.array([*(run.puzzle.score_of(placed(row).piece) for row in rows), 0], np.int64)


def _count_faults(part: Part, targets: Any, counts: Numbers) -> Iterator[str]:
    stated = values(targets["solutions"])
    wrong = np.flatnonzero(counts != stated)
    if len(wrong):
        first = int(wrong[0])
        yield (
            f"{part.path}: the counts of {plural(len(wrong), 'target')} disagree with the solutions. "
            f"Target {targets['target_id'][first]} should have {stated[first]:,} and has {counts[first]:,}."
        )


def _search(among: Numbers, keys: Numbers) -> Numbers:
    """Return `np.searchsorted(among, keys)`. If `among` is sorted, search only once for each run of equal keys."""
    if (among[1:] < among[:-1]).any():
        return np.searchsorted(among, keys)
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return np.searchsorted(among, keys[starts]).repeat(np.diff(starts, append=len(keys)))
