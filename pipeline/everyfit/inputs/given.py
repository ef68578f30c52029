"""Putting pieces on a job's board, from a grid or from a solution."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import msgspec

from everyfit.documents import read_text
from everyfit.errors import InputError, option
from everyfit.inputs.library import PathLike
from everyfit.inputs.placed import read_grid
from everyfit.kinds.packing.puzzle import Packing
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.model.board import BoardPuzzle, on_board
from everyfit.model.job import GivenPiece, Job
from everyfit.model.solution import Arrangement

Placing: TypeAlias = PathLike | Arrangement
STANDARD_INPUT = "-"


def names_file(placed: object) -> bool:
    return isinstance(placed, os.PathLike) or (
        isinstance(placed, str) and "\n" not in placed and placed != STANDARD_INPUT
    )


def with_placed(job: Job, placed: Placing, or_today: bool = False) -> Job:
    """The job with these pieces too. A piece that it has already may be shown again.

    The cells that they show as open choose among the job's targets, or else perhaps today does. Targets with a
    cell that a piece covers are left out.
    """
    puzzle = on_board(job.puzzle, option("placed"))
    if isinstance(placed, Arrangement):
        name, text = "the placed solution", ""
    elif not isinstance(placed, str | os.PathLike):
        raise InputError(f"`placed` must be a path, a grid as text, or a Solution, not {placed!r:.80}.")
    elif names_file(placed):
        name, text = os.fspath(placed), read_text(Path(placed).expanduser())
    else:
        name, text = ("standard input", read_text(None)) if placed == STANDARD_INPUT else ("the grid", str(placed))
    try:
        job, pieces = _read_solution(placed, job) if isinstance(placed, Arrangement) else read_grid(text, job, or_today)
        return _uncovered(job.but(placed=_joined(puzzle, job.options.placed, pieces)))
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None


def _read_solution(solution: Arrangement, job: Job) -> tuple[Job, list[GivenPiece]]:
    puzzle, options = on_board(job.puzzle), job.options
    if solution._puzzle != puzzle:
        raise InputError(f"it is of another puzzle, or differs in {option('no_flip')}.")
    if isinstance(puzzle, Terrain) and not (options.boards or options.random or options.all_boards):
        job = job.but(boards=(puzzle.parse_board(str(solution.labels["board"])),))
    if isinstance(puzzle, Packing):
        labels = zip(puzzle.groups, puzzle.open_cells(solution.labels).values(), strict=True)
        where = {group.name: [label] for group, label in labels}
        if puzzle.target_ids(where)[0] not in job.target_ids():
            raise InputError(f"it is for {puzzle.title(solution.labels)}, but the job has only {job.choice()}.")
        job = job.but(where=where)
    owners = dict(puzzle.columns)
    return job, [GivenPiece(name, owners[name], each.cells, each.marks) for name, each in solution.pieces.items()]


def _joined(puzzle: BoardPuzzle, earlier: Sequence[GivenPiece], further: list[GivenPiece]) -> tuple[GivenPiece, ...]:
    """A piece whose name is taken gets that of one that looks the same."""
    alike = {piece: shape.pieces for shape in puzzle.shapes for piece in shape.pieces}
    lying = {cell: given for given in earlier for cell in given.cells}
    joined = {given.name: given for given in earlier}
    for given in further:
        if under := next((lying[cell] for cell in given.cells if cell in lying), None):
            turned = given.marks and under.marks and given.marks != under.marks
            if under.cells != given.cells or under.piece not in alike[given.piece] or turned:
                raise InputError(f"piece {given.name} lies where piece {under.name} is placed already.")
            joined[under.name] = msgspec.structs.replace(under, marks=under.marks or given.marks)
            continue
        names = [(given.name, given.piece)]
        if given.name in joined:
            names = [pair for pair in puzzle.columns if pair[1] in alike[given.piece] and pair[0] not in joined]
        if not names:
            raise InputError(f"piece {given.name} is placed already, somewhere else.")
        joined[names[0][0]] = GivenPiece(*names[0], given.cells, given.marks)
    return tuple(sorted(joined.values(), key=lambda given: given.cells))


def _uncovered(job: Job) -> Job:
    puzzle, covered = job.puzzle, {cell for given in job.options.placed for cell in given.cells}
    if not isinstance(puzzle, Packing):
        return job
    where = {}
    for group in puzzle.groups:
        chosen = set(job.options.where.get(group.name, group.labels))
        free = [label for label, cell in zip(group.labels, group.cells, strict=True) if cell not in covered]
        if not (left := [label for label in free if label in chosen]):
            raise InputError(f"the pieces cover every {group.name} that is chosen, and one must stay open.")
        if len(left) < len(group.labels):
            where[group.name] = left
    job = job.but(where=where)
    if not len(job.target_ids()):
        raise InputError(f"none of the {option('dates')} is left open.")
    return job
