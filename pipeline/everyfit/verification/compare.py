"""`diff`: finding the solutions that one run has and another lacks, in memory that does not grow with the runs.

Two runs number their placements and order their rows differently. So each solution is reduced to a 64-bit
*fingerprint*, the sum of a hash of its target's labels and of a hash of each placement's piece and cells.

1. The first bits of a fingerprint choose one of 65,536 buckets, and one pass over each run sums up each bucket. If all
   the sums agree, the runs have the same solutions.
2. Otherwise further passes collect the fingerprints of the buckets that differ, as many as fit in memory at a time,
   and cancel those that both runs have.

With the tens digit as the bucket, for example:

    run A    12 17 25 31        buckets 1 and 3 agree, so only bucket 2 is read again:
    run B    31 17 25 28 12     25 cancels, and 28 is only in B

Different runs pass for equal with a chance of about 1 in 2**64. If either run has only counts, each solvable target
stands in for one solution, with its count in place of the placements.
"""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from everyfit.errors import EveryfitError
from everyfit.model.board import on_board
from everyfit.model.tables import Numbers, array, counts_in, spread, values
from everyfit.runtime.progress import measured
from everyfit.store.reading import RunReader

Result = TypeVar("Result")
BUCKET_BITS = 16
AT_ONCE = 1 << 23  # fingerprints of both runs; each takes about 60 bytes while they are sorted


class Difference(NamedTuple):
    labels: dict[str, Any]
    only_a: int
    only_b: int


def differences(a: RunReader, b: RunReader) -> list[Difference]:
    """List the targets whose solutions differ: those of A in order, and then those that only B has."""
    by_counts = a.job.options.count_only or b.job.options.count_only
    solutions = [] if by_counts else [_Solutions(run, _names_by_shape(a, b)) for run in (a, b)]
    sides: Sequence[_Side] = solutions or [_Counts(a), _Counts(b)]
    unequal, sizes = _unequal_buckets(sides)
    if len(unequal) and solutions and a.job.options.distinct and b.job.options.distinct:
        _add_symmetries(solutions)  # which takes time, so it is done only if needed
        unequal, sizes = _unequal_buckets(sides)
    turn = np.cumsum(sizes) // AT_ONCE
    extra = Counter[int](), Counter[int]()  # for each run, by target_id
    for buckets in np.split(unequal, np.flatnonzero(np.diff(turn)) + 1) if len(unequal) else ():
        entries = _side_by_side(partial(_entries_in, buckets), sides)
        for found, unmatched in zip(extra, _unmatched(*entries), strict=True):
            found.update(unmatched)

    table: dict[tuple[tuple[str, str], ...], tuple[dict[str, Any], list[int]]] = {}
    for column, (side, found) in enumerate(zip(sides, extra, strict=True)):
        for target, labels, count in _targets(side.run, found):
            key = tuple(sorted((name, str(label)) for name, label in labels.items()))
            table.setdefault(key, (labels, [0, 0]))[1][column] += found[target] * (count if by_counts else 1)
    rows = []
    for labels, (only_a, only_b) in table.values():
        shared = min(only_a, only_b) if by_counts else 0  # of two unequal counts, only the excess is reported
        rows.append(Difference(labels, only_a - shared, only_b - shared))
    return rows


def _hash(*key: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest())


def _mixed(numbers: Numbers) -> Numbers:
    """Scramble 64-bit numbers as SplitMix64 does, so that equal sums of the numbers give no equal sums of these."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray(numbers ^ numbers >> np.uint64(31))


def _text_hashes(column: Any, name: str) -> Numbers:
    """Hash each value of a named column as text: the sum of a hash of each byte with its place."""
    text = column.cast(pa.string()).combine_chunks()
    _, offsets, data = text.buffers()
    ends = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    letters = np.frombuffer(data or b"", np.uint8)[ends[0] : ends[-1]]
    ends = ends - ends[0]
    places = np.arange(len(letters)) - ends[:-1].repeat(np.diff(ends))
    running = np.append(
        np.uint64(0), _mixed((places * 256 + letters).astype(np.uint64) + np.uint64(_hash(name))).cumsum()
    )
    return _mixed(running[ends[1:]] - running[ends[:-1]])


class _Side(ABC):
    """One of the two runs, as a stream of fingerprints."""

    table: str

    def __init__(self, run: RunReader) -> None:
        self.run = run
        self.rows = sum(part.rows for each in run.receipts.values() for part in each.parts if part.table == self.table)
        self.rows_read = 0
        self.stopped = False

    @abstractmethod
    def fingerprints(self, rows: Any) -> tuple[Numbers, Numbers]:
        """Return the fingerprints of some rows, and the `target_id` of each."""

    def label_hashes(self, rows: Any) -> Numbers:
        hashes = (_text_hashes(rows[name], name) for name in self.run.puzzle.label_names)
        return sum(hashes, np.zeros(len(rows), np.uint64))

    def __iter__(self) -> Iterator[tuple[Numbers, Numbers]]:
        self.rows_read = 0
        for rows in self.run.batches(self.table):
            if self.stopped:
                return
            if len(rows):
                yield self.fingerprints(rows)
            self.rows_read += len(rows)


class _Counts(_Side):
    table = "targets"

    def fingerprints(self, rows: Any) -> tuple[Numbers, Numbers]:
        counts = counts_in(rows)
        digits = pa.chunked_array([list(map(str, counts))]) if counts.dtype == object else rows["solutions"]
        fingerprints = self.label_hashes(rows) + _text_hashes(digits, "")
        return fingerprints[counts > 0], values(rows["target_id"])[counts > 0]


class _Solutions(_Side):
    table = "solutions"

    def __init__(self, run: RunReader, names: dict[str, str]) -> None:
        super().__init__(run)
        if run.puzzle.has_board:
            board = on_board(run.puzzle).board
            keys = [(names[each.piece], list(map(board.point, each.cells)), each.marks) for each in run.placed]
            hashes = np.array([_hash(*key) for key in keys], np.uint64)
        else:
            hashes = np.array([_hash(sorted(each.marks)) for each in run.placed], np.uint64)
        self.hashes = np.append(hashes, np.uint64(0))  # a piece that is left out has the id -1
        self.symmetries: list[tuple[list[int], Numbers]] = []  # the image of each cell, and of each of `hashes`

    def own_symmetries(self) -> list[tuple[list[int], dict[int, int]]]:
        """List each symmetry but the identity, as the image of each cell and of each placement's hash."""
        (_, own), *others = self.run.checker.symmetries()
        hashes = self.hashes[:-1].tolist()
        by_number = dict(zip(own.tolist(), hashes, strict=True))
        return [
            (cells, {key: by_number.get(image, key) for key, image in zip(hashes, images.tolist(), strict=True)})
            for cells, images in others
        ]

    def fingerprints(self, rows: Any) -> tuple[Numbers, Numbers]:
        ids = values(rows["target_id"])
        starts = np.flatnonzero(np.append(True, ids[1:] != ids[:-1]))
        repeats = np.diff(starts, append=len(ids))
        targets = rows.select(["target_id", *self.run.puzzle.label_names]).take(array(starts))
        pieces: list[Numbers] = []
        for name in self.run.puzzle.solution_columns:
            placements, present = spread(rows[name])
            pieces.extend(placements if present.all() else np.where(present, placements, -1))

        def sums(hashes: Numbers) -> Numbers:
            return sum((hashes.take(column) for column in pieces), np.zeros(len(ids), np.uint64))

        least = sums(self.hashes)
        cell_values = self.run.checker.cell_values(targets) if self.symmetries else np.zeros(0)
        for cells, hashes in self.symmetries:
            keeps_target = (cell_values[:, cells] == cell_values).all(axis=1)
            if keeps_target.any():
                least = np.where(keeps_target.repeat(repeats), np.minimum(least, sums(hashes)), least)
        return least + self.label_hashes(targets).repeat(repeats), ids


def _add_symmetries(sides: list[_Solutions]) -> None:
    """Let each solution stand for its images too, since two distinct runs may keep different ones.

    Both runs take the symmetries of the run that has more. Runs on different boards share no solution in any case.
    """
    if len({tuple(on_board(side.run.puzzle).board.words) for side in sides}) > 1:
        return
    symmetries = max((side.own_symmetries() for side in sides), key=len)
    for side in sides:
        hashes = side.hashes.tolist()
        side.symmetries = [
            (cells, np.array([image.get(key, key) for key in hashes], np.uint64)) for cells, image in symmetries
        ]


def _names_by_shape(*runs: RunReader) -> dict[str, str]:
    """Give one name to the pieces that either run cannot tell apart, since such pieces may swap their names."""
    names: dict[str, str] = {}
    for puzzle in (on_board(run.puzzle) for run in runs if run.puzzle.has_board):
        names = {piece.name: piece.name for piece in puzzle.pieces} | names
        for shape in puzzle.shapes:
            alike = {names[puzzle.pieces[piece].name] for piece in shape.pieces}
            names = {piece: min(alike) if name in alike else name for piece, name in names.items()}
    return names


def _side_by_side(work: Callable[[_Side], Result], sides: Sequence[_Side]) -> list[Result]:
    rows = max(1, sum(side.rows for side in sides))
    with measured(lambda: sum(side.rows_read for side in sides) / rows), ThreadPoolExecutor(len(sides)) as pool:
        try:
            return list(pool.map(work, sides))
        except BaseException:
            for side in sides:
                side.stopped = True  # or Ctrl-C would wait for the whole pass
            raise


def _bucket(fingerprints: Numbers) -> Numbers:
    return (fingerprints >> np.uint64(64 - BUCKET_BITS)).view(np.int64)


def _bucket_sums(side: _Side) -> tuple[Numbers, Numbers]:
    """Return each bucket's sum, and its number of fingerprints."""
    sums = np.zeros(1 << BUCKET_BITS, np.uint64)
    sizes = np.zeros(1 << BUCKET_BITS, np.int64)
    for fingerprints, _ in side:
        buckets = _bucket(fingerprints)
        np.add.at(sums, buckets, _mixed(fingerprints + np.uint64(1)))  # plus 1, since the empty solution has 0
        sizes += np.bincount(buckets, minlength=len(sizes))
    return sums, sizes


def _unequal_buckets(sides: Sequence[_Side]) -> tuple[Numbers, Numbers]:
    """Return the buckets whose sums differ, and how many fingerprints each has in both runs together."""
    (sums_a, sizes_a), (sums_b, sizes_b) = _side_by_side(_bucket_sums, sides)
    unequal = np.flatnonzero(sums_a != sums_b)
    return unequal, (sizes_a + sizes_b)[unequal]


def _entries_in(buckets: Numbers, side: _Side) -> tuple[Numbers, Numbers]:
    """Return the sorted fingerprints of some buckets, and the `target_id` of each."""
    is_wanted = np.isin(np.arange(1 << BUCKET_BITS), buckets)
    kept = [(np.zeros(0, np.uint64), np.zeros(0, np.int64))]
    for fingerprints, ids in side:
        wanted = is_wanted[_bucket(fingerprints)]
        kept.append((fingerprints[wanted], ids[wanted]))
    fingerprints, ids = map(np.concatenate, zip(*kept, strict=True))
    order = fingerprints.argsort()
    return fingerprints[order], ids[order]


def _unmatched(a: tuple[Numbers, Numbers], b: tuple[Numbers, Numbers]) -> Iterator[dict[int, int]]:
    """Yield, for each run, how many of each target's fingerprints the other run lacks. A repeat needs its own match."""
    for (own, ids), (other, _) in (a, b), (b, a):
        repeat = np.arange(len(own)) - own.searchsorted(own)
        matches = other.searchsorted(own, "right") - other.searchsorted(own)
        targets, times = np.unique(ids[repeat >= matches], return_counts=True)
        yield dict(zip(targets.tolist(), times.tolist(), strict=True))


def _targets(run: RunReader, ids: Counter[int]) -> Iterator[tuple[int, dict[str, Any], int]]:
    """Yield the id, the labels and the count of each of these targets."""
    missing = len(ids)
    for rows in run.batches("targets", np.array(sorted(ids), np.int64)):
        missing -= len(rows)
        labels = rows.select(["target_id", *run.puzzle.label_names]).to_pylist()
        for row, count in zip(labels, counts_in(rows).tolist(), strict=True):
            yield row.pop("target_id"), row, count
    if missing:
        raise EveryfitError(f"The solutions and the targets of {run.path} disagree. `everyfit verify` says where.")
