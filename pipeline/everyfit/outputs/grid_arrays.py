"""Turns rows of the solutions table into an array with a board for each row.

A cell holds the number of the piece's column, counted among the piece columns, or -1. With the columns piece_O and
piece_M, the board "###/##." may be:

    0  0  1
    0  0 -1
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from everyfit.errors import InputError, abridged
from everyfit.model.board import BoardPuzzle
from everyfit.model.solution import Placed

if TYPE_CHECKING:
    import pandas as pd

CELLS_AT_ONCE = 1 << 18  # so that the boards being filled stay in the cache
FOREIGN = (
    "Those rows are no solutions of this run. Each run numbers its own placements, so give rows to the run that they "
    "came from."
)


def grid_array(puzzle: BoardPuzzle, placements: Sequence[Placed], rows: "pd.DataFrame") -> NDArray[np.int16]:
    """Return an array [solution, layer, row, col], with no layer on a flat board. `rows` may lack some pieces."""
    present = [(place, name) for place, name in enumerate(puzzle.solution_columns) if name in rows]
    if not present:
        raise InputError(f"The rows have none of the columns of pieces: {abridged(puzzle.solution_columns)}.")
    owners = np.array([placed.piece for placed in placements], str)
    ids = {
        place: _placement_ids(rows[name], owners == puzzle.pieces[puzzle.columns[place][1]].name)
        for place, name in present
    }

    # One more cell takes the padding, and one more placement, which covers nothing, stands for a piece left out.
    volume = puzzle.board.volume
    areas = np.array([len(placed.cells) for placed in placements] + [0])
    cells = np.full((len(areas), areas.max()), volume)
    cells[np.arange(areas.max()) < areas[:, None]] = [cell for placed in placements for cell in placed.cells]

    grids = np.empty((len(rows), volume), np.int16)
    step = max(1, CELLS_AT_ONCE // volume)
    for start in range(0, len(rows), step):
        part = grids[start : start + step]
        boards = np.full((len(part), volume + 1), -1, np.int16)
        first_cells = np.arange(0, boards.size, volume + 1)[:, None]
        area = 0
        for place, column in ids.items():
            chosen = column[start : start + step]
            boards.ravel()[cells.take(chosen, axis=0) + first_cells] = place
            area += areas.take(chosen).sum()
        part[:] = boards[:, :-1]
        if np.count_nonzero(part >= 0) != area:  # some pieces overlap
            raise InputError(FOREIGN)
    box = puzzle.board.box
    return grids.reshape(len(rows), *(box if box[0] > 1 else box[1:]))


def _placement_ids(column: "pd.Series", is_own: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Return a piece's column with -1 for null. Raise unless `is_own` has a flag for each of its placements."""
    try:
        numbers = column.dropna().to_numpy(np.float64)
    except (TypeError, ValueError):
        raise InputError(f"The column {column.name} must hold the numbers of placements.") from None
    in_range = bool(((numbers >= 0) & (numbers < len(is_own))).all())
    if not in_range or not is_own[numbers.astype(np.int32)].all():
        raise InputError(FOREIGN)
    ids = np.full(len(column), -1, np.int32)
    ids[column.notna().to_numpy()] = numbers
    return ids
