"""Going through a run part by part, and naming what is wrong."""

from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from everyfit.checks.repeats import RepeatFinder
from everyfit.errors import EveryfitError, InputError, plural
from everyfit.model.tables import Numbers, spread
from everyfit.progress import measured
from everyfit.store.damage import part_faults, record_faults, strays
from everyfit.store.parquet import UNREADABLE, open_parquet, read_parquet
from everyfit.store.reading import Stored
from everyfit.store.records import RUN_FILE, Part, Receipt, has_receipts

GLANCE = 1000  # solutions


def find_faults(path: Path) -> list[str]:
    """Rows are checked only if the files are those that the run wrote."""
    try:
        run = Stored(path)
    except InputError as error:
        if has_receipts(path):
            return [str(error)]
        raise
    record, receipts, faults = run.record, run.receipts, []
    if not record.complete:
        faults.append(f"The run is unfinished: {sum(task >= 0 for task in receipts)} of {record.tasks} tasks are done.")
    records, parts = list(record_faults(path, record, receipts)), list(part_faults(path, receipts))
    # A part whose receipt is lost is no fault of its own.
    extra = [] if records else [f"{name} is not one of the run's finished parts." for name in strays(path, receipts)]
    return faults + (records + parts or list(_table_faults(run, glance=False))) + extra


def contradiction(run: Stored) -> str | None:
    """A sign that a run.json without a checksum states another job than the tables hold."""
    if run.record.sealed:
        return None
    try:
        fault = next(_table_faults(run, glance=True), None)
    except EveryfitError:
        return None  # a damaged part, which is named when it is read
    return None if fault is None or any(part_faults(run.path, run.receipts)) else fault


def _table_faults(run: Stored, glance: bool) -> Iterator[str]:
    """A glance checks the placements and the targets, but only the first few solutions."""
    if not run.receipts:
        return
    if run.record.command == "design":
        yield from _design_faults(run)
        return
    try:
        if wrong := run.rules.wrong:
            rows = plural(len(wrong), "row")
            yield f"placements.parquet: {rows} not {run.rules.true_to}, first row {wrong[0]}."
        checker = _Checker(run) if run.rules.size or not wrong else None
    except UNREADABLE:
        yield f"placements.parquet does not fit the puzzle in {RUN_FILE}, so no solution could be checked."
        return
    if checker:
        yield from checker.glance() if glance else checker.faults()


def _design_faults(run: Stored) -> Iterator[str]:
    sets = run.frame("designs")
    if sets["pieces"].duplicated().any():
        yield "designs.parquet lists a set of pieces twice."
    if ((sets["min_solutions"] > 0) != (sets["solvable_targets"] == run.record.examined)).any():
        yield "designs.parquet has a row whose min_solutions and solvable_targets disagree."


class _Checker:
    def __init__(self, run: Stored) -> None:
        self.run, self.rules, self.repeats = run, run.rules, RepeatFinder(run.rules, run.job.options.distinct)
        self.targets = self.solutions = 0
        self.last_id = -1
        placed = run.job.options.placed
        self.given = {each.name: run.rules.lying_as(each) for each in placed}

    def faults(self) -> Iterator[str]:
        record, options = self.run.record, self.run.job.options
        tasks = [receipt for task, receipt in self.run.receipts.items() if task >= 0]
        rows = sum(part.rows for receipt in tasks for part in receipt.parts if part.table == "solutions")
        with measured(lambda: self.solutions / max(1, rows)):
            for _, receipts in groupby(tasks, key=lambda receipt: receipt.ids):
                yield from self._check_group(list(receipts))
        if record.complete and self.solutions != record.solutions:
            yield f"The tables hold {plural(self.solutions, 'solution')}, but {RUN_FILE} says {record.solutions}."
        if record.complete and self.targets != record.examined and not options.all_boards:
            yield f"The tables hold {plural(self.targets, 'target')}, but the job has {record.examined:,}."

    def glance(self) -> Iterator[str]:
        unseen = True
        try:
            for receipt in self.run.receipts.values():
                for part in (part for part in receipt.parts if part.table == "targets" and part.rows):
                    if part.fault(self.run.path):
                        return
                    targets = read_parquet(self.run.path / part.path)
                    yield from self._target_faults(part, targets)
                    for rows in islice(self.run.batches("solutions", targets["target_id"].to_numpy()), unseen):
                        counts, unseen = np.zeros(len(targets), np.int64), False
                        found = self._row_faults(rows[:GLANCE], targets, self.rules.painted(targets), counts)
                        yield from (f"solutions.parquet: rows {rule}." for rule, broken in found if broken.any())
        except UNREADABLE:
            yield "The tables do not have the puzzle's columns."

    def _check_group(self, receipts: list[Receipt]) -> Iterator[str]:
        """The tasks that share some targets: one, or all the parts of a split search."""
        parts = [part for receipt in receipts for part in receipt.parts]
        listing = next((part for part in parts if part.table == "targets"), None)
        if listing is None:
            return
        part = listing
        try:
            targets = read_parquet(self.run.path / part.path)
            yield from self._target_faults(part, targets)
            counts, painted = np.zeros(len(targets), np.int64), self.rules.painted(targets)
            for part in (part for part in parts if part.table == "solutions"):
                with open_parquet(self.run.path / part.path) as file:
                    found: dict[str, list[int]] = {}
                    start = 0
                    for batch in file.iter_batches(1 << 17):
                        for rule, broken in self._row_faults(pa.table(batch), targets, painted, counts):
                            if broken.any():
                                found.setdefault(rule, [0, start + int(broken.argmax())])[0] += int(broken.sum())
                        start += len(batch)
                self.solutions += start
                for rule, (number, first) in found.items():
                    yield f"{part.path}: rows {rule} ({number:,}, first row {first:,})."
            if len(repeated := self.repeats.take()):
                yield f"{part.path}: {plural(len(repeated), 'repeated solution')}, first in target {repeated.min()}."
            stated = targets["solutions"].to_numpy()
            if len(wrong := np.flatnonzero(counts != stated)):
                at = int(wrong[0])
                yield (
                    f"{listing.path}: the counts of {plural(len(wrong), 'target')} disagree with the solutions. Target "
                    f"{targets['target_id'][at]} should have {stated[at]:,} and has {counts[at]:,}."
                )
        except UNREADABLE as error:
            self.repeats.take()
            yield f"{part.path} cannot be read as a part of its table ({str(error)[:80].strip()})."

    def _target_faults(self, part: Part, targets: Any) -> Iterator[str]:
        ids, options = targets["target_id"].to_numpy(), self.run.job.options
        if (np.diff(ids, prepend=self.last_id) <= 0).any():
            yield f"{part.path}: a target is repeated or out of order."
        self.targets, self.last_id = self.targets + len(ids), int(ids.max(initial=self.last_id))
        if not self.rules.are_asked_for(targets, options):
            yield f"{part.path}: the targets' labels are not those of the job."
        counts, limit = targets["solutions"].to_numpy(), options.limit or np.inf
        if (counts > limit).any() or (targets["exhausted"].to_numpy() != (counts < limit)).any():
            yield f"{part.path}: `solutions` and `exhausted` disagree with the job's limit."

    def _row_faults(self, rows: Any, targets: Any, painted: Numbers, counts: Numbers) -> Iterator[tuple[str, Numbers]]:
        puzzle, known, ids = self.run.puzzle, targets["target_id"].to_numpy(), rows["target_id"].to_numpy()
        target = np.minimum(np.searchsorted(known, ids), len(known) - 1)
        strange = known[target] != ids
        for name in puzzle.label_names:
            strange |= rows[name].to_pandas().to_numpy() != targets[name].to_pandas().to_numpy()[target]
        yield "do not have their target's id and labels", strange
        expected = counts[target] + np.arange(len(rows)) - np.searchsorted(target, target)
        yield (
            "are out of order, or have the wrong solution_index",
            rows["solution_index"].to_numpy() != expected,
        )
        counts += np.bincount(target, minlength=len(counts))
        last, pieces, unknown = self.rules.size - 1, list[Numbers](), np.zeros(len(rows), np.bool_)
        for numbers, given in (spread(rows[name]) for name in puzzle.solution_columns):
            unknown |= (given & ((numbers < 0) | (numbers > last))).any(axis=0)
            pieces.extend(np.where(given, np.clip(numbers, 0, last), -1))
        yield "name a placement that does not exist", unknown
        first = int(target.min())
        painted, target = painted[first : target.max() + 1], target - first
        yield from self.rules.broken(pieces, painted, target)
        for name, lying in self.given.items():
            yield f"do not have piece {name} as it was placed", ~np.any([lying[column] for column in pieces], axis=0)
        self.repeats.add(ids, pieces, painted, target)
