"""The Arrow tables of a run: their columns, and the conversions between numpy and Arrow.

Arrays are wrapped by hand because `pyarrow.array` imports pandas, which makes a short run 40% longer.
"""

import datetime
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from everyfit.model.board import BoardPuzzle, on_board
from everyfit.model.job import Job
from everyfit.model.puzzle import Category, Codes, Column, Puzzle
from everyfit.model.solution import Placed

Numbers = NDArray[Any]
DIGITS = "solutions_digits"  # a count-only run has each count as text too, since a count may need over 64 bits


def _bits(flags: Any) -> Any:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _offsets(lengths: Any) -> Any:
    return pa.py_buffer(np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32))


def texts(words: Sequence[str]) -> Any:
    encoded = [word.encode() for word in words]
    return pa.Array.from_buffers(
        pa.string(), len(words), [None, _offsets(list(map(len, encoded))), pa.py_buffer(b"".join(encoded))]
    )


def lists(items: Any, lengths: Any) -> Any:
    """Cut a flat Arrow array into lists of these lengths."""
    return pa.Array.from_buffers(pa.list_(items.type), len(lengths), [None, _offsets(lengths)], children=[items])


def array(column: Column, known: bool = True) -> Any:
    """Wrap a column as an Arrow array. A column of numbers that is not `known` becomes all null."""
    if isinstance(column, Category):
        return pa.DictionaryArray.from_arrays(
            array(column.codes.astype(np.int16)), texts(column.names), ordered=True, safe=False
        )
    column = np.ascontiguousarray(column)
    if column.dtype.kind == "S":
        offsets = np.arange(0, column.nbytes + 1, column.itemsize, dtype=np.int32)
        return pa.Array.from_buffers(
            pa.string(), len(column), [None, pa.py_buffer(offsets), pa.py_buffer(column.view(np.uint8))]
        )
    kind = pa.from_numpy_dtype(column.dtype)
    if not known:
        return pa.nulls(len(column), kind)
    return pa.Array.from_buffers(
        kind, len(column), [None, _bits(column) if kind == pa.bool_() else pa.py_buffer(column)]
    )


def with_nulls(ids: Numbers) -> Any:
    """Wrap placement ids as an Arrow array that has null in place of -1."""
    return pa.Array.from_buffers(pa.int32(), len(ids), [_bits(ids >= 0), pa.py_buffer(np.ascontiguousarray(ids))])


def as_lists(rows: Numbers) -> Any:
    """Turn rows that are padded with -1 into an Arrow array of lists."""
    return lists(array(rows[rows >= 0]), (rows >= 0).sum(axis=1))


def table(columns: Mapping[str, Any], nullable: Collection[str] = ()) -> Any:
    """Make a table. Only `nullable` columns can hold nulls, which saves the others a flag for each value."""
    arrays = {name: column if isinstance(column, pa.Array) else array(column) for name, column in columns.items()}
    schema = pa.schema([pa.field(name, column.type, name in nullable) for name, column in arrays.items()])
    return pa.Table.from_arrays(list(arrays.values()), schema=schema)


def solutions(
    puzzle: Puzzle, ids: Numbers, codes: Codes, repeats: Numbers, indices: Numbers, pieces: Sequence[Numbers]
) -> Any:
    """Make rows of the solutions table.

    `ids`, `codes` and `repeats` have an entry for each target, and `repeats` is the number of its rows. `indices` and
    each column of `pieces` have an entry for each row.
    """
    solved = np.flatnonzero(repeats > 0)
    repeats = repeats[solved]
    labels = {
        name: Category(column.codes.repeat(repeats), column.names)
        if isinstance(column, Category)
        else column.repeat(repeats)
        for name, column in puzzle.label_columns(codes.take(solved, axis=0)).items()
    }
    columns = dict(zip(puzzle.solution_columns, pieces, strict=True))
    columns |= {name: as_lists(rows) for name, rows in columns.items() if rows.ndim == 2}
    columns |= {name: with_nulls(columns[name]) for name in puzzle.nullable_columns}
    keys = {"target_id": ids[solved].repeat(repeats), **labels, "solution_index": indices}
    return table(keys | columns, nullable=puzzle.nullable_columns)


def targets(
    job: Job,
    ids: Numbers,
    codes: Codes,
    counts: Numbers,
    timed: tuple[Numbers, Numbers] | None,
    scores: Sequence[int | None] | None,
) -> Any:
    """Make rows of the targets table. `timed` has each target's nodes and seconds, if those were measured."""
    limit = job.options.limit
    nodes, seconds = timed or (ids, np.empty(len(ids)))
    nullable = ["nodes", "seconds", "score"]
    columns = {
        "target_id": ids,
        **job.puzzle.label_columns(codes),
        **job.puzzle.target_facts(codes),
        "solutions": counts,
        "exhausted": counts < limit if limit else np.ones(len(ids), np.bool_),
        "nodes": array(nodes, known=bool(timed)),
        "seconds": array(seconds, known=bool(timed)),
    }
    if scores is not None:
        columns["score"] = _int64s(np.array([score or 0 for score in scores]), known=counts > 0)
    if job.options.count_only:
        columns["solutions"] = _int64s(counts, known=counts < 2**63)
        columns[DIGITS] = texts(list(map(str, counts.tolist())))
        nullable.append("solutions")
    return table(columns, nullable)


def _int64s(numbers: Numbers, known: Numbers) -> Any:
    data = np.where(known, numbers, 0).astype(np.int64)
    return pa.Array.from_buffers(pa.int64(), len(data), [_bits(known), pa.py_buffer(data)])


def exactly(counts: Sequence[int]) -> Numbers:
    """Make an array of counts. It holds Python's integers if 64 bits are too few."""
    return np.array(counts, np.int64 if max(counts, default=0) < 2**63 else object)


def counts_in(targets: Any) -> Numbers:
    """Return the counts in rows of the targets table, as `exactly` does."""
    if not targets["solutions"].null_count:
        return values(targets["solutions"])
    return exactly(list(map(int, targets[DIGITS].to_pylist())))


def dates_of(ids: Numbers, dates: Mapping[int, datetime.date]) -> Numbers:
    """Make the column `date` for rows with these target ids. `dates` must have a date for each of them."""
    known = np.array(sorted(dates))
    days = np.array([dates[target] for target in known.tolist()], "datetime64[s]")
    return days[np.searchsorted(known, ids)]


def placements(puzzle: BoardPuzzle, form: Numbers, corner: Numbers, cells: Numbers) -> Any:
    """Make the placements table of a board. `form` counts through all pieces' forms, and -1 pads `cells`."""
    forms = [
        (piece, orientation, shown)
        for piece, orientations in enumerate(puzzle.forms)
        for shown, orientation in orientations.items()
    ]
    flat = not puzzle.board.grid.solid
    layer, row, col = (axis.astype(np.int32) for axis in np.unravel_index(corner, puzzle.board.box))
    marks = [puzzle.marks_shown(shown) for _, _, shown in forms]
    shown = [marks[index] for index in form.tolist()]
    columns = {
        "placement_id": np.arange(len(form), dtype=np.int32),
        "piece": Category(
            np.array([piece for piece, _, _ in forms])[form], tuple(piece.name for piece in puzzle.pieces)
        ),
        "rotation": array(
            np.array([orientation.rotation or 0 for _, orientation, _ in forms], np.int32)[form], known=flat
        ),
        "flipped": array(np.array([bool(orientation.flipped) for _, orientation, _ in forms])[form], known=flat),
        "layer": layer,
        "row": row,
        "col": col,
        "cells": as_lists(cells),
        "marks": lists(texts([mark for row in shown for mark in row]), list(map(len, shown))),
    }
    return table(columns, nullable=("rotation", "flipped"))


def options(lines: Sequence[str]) -> Any:
    """Make the placements table of a puzzle with no board, from each option's line of items."""
    items = texts([word for option in lines for word in option.split()])
    lengths = [len(option.split()) for option in lines]
    return table({"placement_id": np.arange(len(lines), dtype=np.int32), "items": lists(items, lengths)})


def placed(row: Mapping[str, Any]) -> Placed:
    """Read a row of either form of the placements table."""
    if "items" in row:
        return Placed.option(row["placement_id"], row["items"])
    cells, marks = tuple(row["cells"]), tuple(row["marks"])
    return Placed(row["placement_id"], row["piece"], row["rotation"], row["flipped"], cells, marks)


def values(column: Any) -> Numbers:
    """Convert a column as `to_numpy` does, but without importing pandas for integers and booleans."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if column.null_count or not (pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)):
        return np.asarray(column.to_numpy(zero_copy_only=False))
    return values(column.cast(pa.uint8())).view(np.bool_) if column.type == pa.bool_() else np.from_dlpack(column)


def ids_in(column: Any) -> Numbers:
    """List all the placement ids in a column of the solutions table."""
    return values(column.combine_chunks().flatten() if pa.types.is_list(column.type) else column.drop_null())


def spread(column: Any) -> tuple[Numbers, Numbers]:
    """Return a column of the solutions table as two arrays [place in the list, row]: the ids, and which are present.

    A column that holds no lists has just one place.
    """
    if pa.types.is_list(column.type):
        lengths = np.diff(values(column.combine_chunks().offsets))
        present = np.arange(max(1, int(lengths.max(initial=0)))) < lengths[:, None]
    elif column.null_count:
        present = values(column.is_valid())[:, None]
    else:
        return values(column)[None], np.ones((1, len(column)), np.bool_)
    ids = np.zeros(present.shape, np.int64)
    ids[present] = ids_in(column)
    return ids.T, present.T


def timings(rows: Sequence[tuple[int, str, str, float, float, float, float]]) -> Any:
    """Make the timings table. A row has a task, a stage, a worker, wall and CPU seconds, nodes and solutions."""
    tasks, stages, workers, *figures = zip(*rows, strict=True) if rows else [()] * 7
    columns = {"task": np.array(tasks, np.int64), "stage": texts(stages), "worker": texts(workers)}
    dtypes = {"wall_s": np.float64, "cpu_s": np.float64, "nodes": np.int64, "solutions": np.int64}
    for (name, dtype), column in zip(dtypes.items(), figures, strict=True):
        columns[name] = np.array([min(figure, 2**63 - 1) for figure in column], dtype)
    return table(columns)


def designs(pieces: Sequence[str], figures: Sequence[Sequence[int]]) -> Any:
    """Make rows of the designs table, from each set's name and its four figures."""
    names = ("solvable_targets", "solutions", "min_solutions", "max_solutions")
    return table(
        {
            "pieces": texts(pieces),
            **dict(zip(names, np.array(figures, np.int64).reshape(-1, 4).T, strict=True)),
        }
    )


def empty(name: str, job: Job) -> Any:
    """Make the table of this name with its columns and no rows."""
    puzzle = job.puzzle
    int64s = np.zeros(0, np.int64)
    int32s = np.zeros(0, np.int32)
    rows = np.zeros((0, 1), np.int32)
    board = on_board(puzzle) if puzzle.has_board else None
    pieces = [int32s if board else rows] * len(puzzle.solution_columns)
    return {
        "solutions": lambda: solutions(puzzle, int64s, puzzle.no_codes, int64s, int64s, pieces),
        "targets": lambda: targets(job, int64s, puzzle.no_codes, int64s, None, [] if job.options.best else None),
        "placements": lambda: placements(board, int32s, int32s, rows) if board else options([]),
        "timings": lambda: timings([]),
        "designs": lambda: designs([], []),
    }[name]()
