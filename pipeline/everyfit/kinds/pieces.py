"""The pieces of a packing or terrain file."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

import msgspec

from everyfit import limits
from everyfit.documents import choose, validate
from everyfit.errors import InputError
from everyfit.grids.geometry import to_points
from everyfit.grids.grid import Drawing
from everyfit.grids.sets import SETS
from everyfit.grids.table import GRIDS, parse_drawing
from everyfit.model.board import BoardPuzzle, Piece


class PieceTable(msgspec.Struct):
    shape: str
    count: Annotated[int, msgspec.Meta(ge=1, le=limits.CELLS)] = 1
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
    grid: str,
    board: Drawing,
    flip: bool,
    rotate: bool,
    mark: Callable[[str], tuple[str, ...]],
) -> tuple[Piece, ...]:
    """`mark` turns the word drawn in a cell into what that cell shows."""
    given = piece_table(given, grid)
    if not given:
        raise InputError("The puzzle has no pieces.")
    limits.check(len(given), limits.PIECES, "different pieces")
    pieces = []
    for name, value in given.items():
        what = f"piece {name!r}"
        spec = validate(value if isinstance(value, dict) else {"shape": value}, PieceTable, what)
        drawing = parse_drawing(spec.shape, what, GRIDS[grid])
        points = to_points(board.grid.motion_from(drawing.grid)(list(drawing.words)))
        try:
            form = board.grid.form(zip(points, map(mark, drawing.words.values()), strict=True))
        except InputError as error:
            raise InputError(f"In {what}: {error}") from None
        may_flip, may_rotate = (a if a is not None else b for a, b in ((spec.flip, flip), (spec.rotate, rotate)))
        pieces.append(Piece(name.strip(), form, spec.count, may_flip, may_rotate, drawing))
    limits.check(sum(len(piece.form) for piece in pieces), limits.CELLS, "cells in the pieces")
    return tuple(pieces)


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
