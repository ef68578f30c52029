"""Going through a run part by part, and naming what is wrong."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from everyfit.checks.repeats import Repeats
from everyfit.checks.rules import Rules, label_positions
from everyfit.checks.shapes import Shapes
from everyfit.errors import InputError, plural
from everyfit.puzzles.groups import target_ids
from everyfit.puzzles.packing import Packing
from everyfit.store.reading import Stored
from everyfit.store.records import CLOSING, OPENING, RECEIPTS, RUN_FILE, Part, Receipt
from everyfit.store.tables import Numbers

UNREADABLE = (OSError, pa.ArrowException, KeyError, TypeError, ValueError)


def find_faults(path: Path) -> list[str]:
    try:
        run = Stored(path)
    except InputError as error:
        if (path / RECEIPTS).is_file():
            return [str(error)]
        raise
    faults = list(_file_faults(run))
    if run.record.command == "design":
        return faults or list(_design_faults(run))
    try:
        rows = pq.read_table(path / "placements.parquet").to_pylist()
        shapes = Shapes(run.puzzle, rows)
    except UNREADABLE:
        return [*faults, "placements.parquet cannot be read, so no solution could be checked."]
    if shapes.wrong:
        faults.append(
            f"placements.parquet: {plural(len(shapes.wrong), 'row')} not in the piece's true shape, "
            f"first row {shapes.wrong[0]}."
        )
    return faults + (list(_Checker(run, shapes).faults()) if rows else [])


def _file_faults(run: Stored) -> Iterator[str]:
    missing = sorted({OPENING, CLOSING, *range(run.record.tasks)} - run.receipts.keys())
    if not run.record.complete:
        yield f"The run is unfinished: {sum(task >= 0 for task in run.receipts)} of {run.record.tasks} tasks are done."
    elif missing:
        yield f"{RECEIPTS} is damaged: it lacks {plural(len(missing), 'task')}."
    parts = [part for receipt in run.receipts.values() for part in receipt.parts]
    yield from filter(None, (part.fault(run.path) for part in parts))
    known = {run.path / part.path for part in parts}
    for file in sorted(run.path.glob("*.parquet/*")):
        if file not in known and file.parent.stem in run.tables and not file.name.startswith((".", "_")):
            yield f"{file.relative_to(run.path).as_posix()} is not one of the run's finished parts."


def _design_faults(run: Stored) -> Iterator[str]:
    sets = run.frame("designs")
    if sets["pieces"].duplicated().any():
        yield "designs.parquet lists a set of pieces twice."
    if ((sets["min_solutions"] > 0) != (sets["solvable_targets"] == run.record.examined)).any():
        yield "designs.parquet has a row whose min_solutions and solvable_targets disagree."


class _Checker:
    def __init__(self, run: Stored, shapes: Shapes) -> None:
        self.run, self.rules, self.repeats = run, Rules(shapes), Repeats(shapes, run.job.options.distinct)
        self.targets = self.solutions = 0
        self.last_id = -1
        puzzle = run.puzzle
        self.wanted = target_ids(puzzle.groups, run.job.options.where) if isinstance(puzzle, Packing) else None

    def faults(self) -> Iterator[str]:
        record, options = self.run.record, self.run.job.options
        tasks = [receipt for task, receipt in self.run.receipts.items() if task >= 0]
        for _, receipts in groupby(tasks, key=lambda receipt: receipt.ids):
            yield from self._check_group(list(receipts))
        if record.complete and self.solutions != record.solutions:
            yield f"The tables hold {plural(self.solutions, 'solution')}, but {RUN_FILE} says {record.solutions}."
        if record.complete and self.targets != record.examined and not options.all_boards:
            yield f"The tables hold {plural(self.targets, 'target')}, but the job has {record.examined:,}."

    def _check_group(self, receipts: list[Receipt]) -> Iterator[str]:
        """The tasks that share some targets: one, or all the parts of a split search."""
        parts = [part for receipt in receipts for part in receipt.parts if (self.run.path / part.path).is_file()]
        listing = next((part for part in parts if part.table == "targets"), None)
        if listing is None:
            return
        part = listing
        try:
            targets = pq.read_table(self.run.path / part.path)
            yield from self._target_faults(part, targets)
            counts, painted = np.zeros(len(targets), np.int64), self.rules.painted(targets)
            for part in (part for part in parts if part.table == "solutions"):
                with pq.ParquetFile(self.run.path / part.path) as file:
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
        ids, puzzle, options = targets["target_id"].to_numpy(), self.run.puzzle, self.run.job.options
        if (np.diff(ids, prepend=self.last_id) <= 0).any():
            yield f"{part.path}: a target is repeated or out of order."
        self.targets, self.last_id = self.targets + len(ids), int(ids.max(initial=self.last_id))
        agrees = True
        if isinstance(puzzle, Packing) and self.wanted is not None:
            numbers = np.zeros(len(ids), np.int64)
            for group in puzzle.groups:
                numbers = numbers * len(group.labels) + label_positions(
                    targets[group.name], group.numbers or list(group.labels)
                )
            agrees = bool((numbers == ids).all() and np.isin(ids, self.wanted).all())
        elif options.boards:
            agrees = targets["board"].to_pylist() == list(options.boards[ids[0] : ids[-1] + 1])
        if not agrees:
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
        pieces = [rows[f"piece_{name}"].to_numpy().astype(np.int64) for name, _ in puzzle.columns]
        placements = len(self.rules.masks)
        yield (
            "name a placement that does not exist",
            np.any([(ids < 0) | (ids >= placements) for ids in pieces], axis=0),
        )
        pieces = [np.clip(column, 0, placements - 1) for column in pieces]
        first = int(target.min())
        painted, target = painted[first : target.max() + 1], target - first
        yield from self.rules.broken(pieces, painted, target)
        self.repeats.add(ids, pieces, painted, target)
