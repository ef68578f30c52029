"""The pieces of a packing or terrain file."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from everyfit import limits
from everyfit.documents import choose, validate
from everyfit.errors import InputError
from everyfit.grids.geometry import to_points
from everyfit.grids.grid import Drawing
from everyfit.grids.sets import SETS
from everyfit.grids.table import GRIDS, parse_drawing
from everyfit.kinds.leeway import PiecesFile, cut_to_fit, parse_count
from everyfit.model.board import BoardPuzzle, Piece


class PieceTable(msgspec.Struct):
    shape: str
    count: int | str | None = None
    flip: bool | None = None
    rotate: bool | None = None


def piece_table(given: str | list[str] | Mapping[str, Any], grid: str | None = None) -> Mapping[str, Any]:
    """The pieces by name, with named sets spelt out. Those must suit the `grid`, if one is given."""
    if isinstance(given, Mapping):
        return given
    names = given.replace(",", " ").replace("+", " ").split() if isinstance(given, str) else given
    sets = [choose(name, SETS, "set of pieces") for name in names]
    if len(set(sets)) < len(sets):
        raise InputError("A set of pieces is named twice. For copies, list the pieces with a `count`.")
    for chosen in sets:
        if grid and grid not in SETS[chosen].grids:
            raise InputError(f'For {chosen}, the file needs grid = "{SETS[chosen].grids[0]}".')
    return {name: shape for chosen in sets for name, shape in SETS[chosen].pieces().items()}


def parse_pieces(
    given: str | list[str] | Mapping[str, Any],
    file: PiecesFile,
    board: Drawing,
    mark: Callable[[str], tuple[str, ...]],
) -> tuple[Piece, ...]:
    """`mark` turns the word drawn in a cell into what that cell shows."""
    given = piece_table(given, file.grid_name)
    if not given:
        raise InputError("The puzzle has no pieces.")
    limits.check(len(given), limits.PIECES, "different pieces")
    pieces, usual = [], parse_count(file.count, "the puzzle")
    for name, value in given.items():
        what = f"piece {name!r}"
        spec = validate(value if isinstance(value, dict) else {"shape": value}, PieceTable, what)
        drawing = parse_drawing(spec.shape, what, GRIDS[file.grid_name])
        points = to_points(board.grid.motion_from(drawing.grid)(list(drawing.words)))
        try:
            form = board.grid.form(zip(points, map(mark, drawing.words.values()), strict=True))
        except InputError as error:
            raise InputError(f"In {what}: {error}") from None
        may_flip = file.flip if spec.flip is None else spec.flip
        may_rotate = file.rotate if spec.rotate is None else spec.rotate
        fewest, spare = usual if spec.count is None else parse_count(spec.count, what)
        pieces.append(Piece(name.strip(), form, fewest + spare, may_flip, may_rotate, drawing, spare))
    limits.check(sum(len(piece.form) for piece in pieces), limits.CELLS, "cells in the pieces")
    if not any(piece.count for piece in pieces):
        raise InputError("The puzzle has no pieces: the `count` of each is 0.")
    return cut_to_fit(pieces, board)


def restrictions(puzzle: BoardPuzzle) -> list[str]:
    """Sentences on the settings that keep some piece from a form it could otherwise take."""
    held: dict[str, list[str]] = {}
    grid = puzzle.board.grid
    for piece, forms in zip(puzzle.pieces, puzzle.forms, strict=True):
        for motion in [grid.motions[1]] + [grid.motions[grid.turns]] * (not grid.solid):
            setting = "Flipping" if motion.mirrors and not grid.solid else "Rotation"
            allowed = piece.flip if setting == "Flipping" else piece.rotate
            if not allowed and puzzle.moved(piece.form, motion) not in forms:
                held.setdefault(setting, []).append(piece.name)
    return [f"{setting} is off for {', '.join(names[:20])}." for setting, names in held.items()]
