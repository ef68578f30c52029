"""Where a board's cells lie in a picture."""

from typing import NamedTuple

from everyfit.grids.grid import Drawing
from everyfit.looks.outline import Square

WIDEST = 24  # in cells; further layers go underneath


class PictureLayout(NamedTuple):
    """All in cells."""

    squares: dict[int, Square]  # by cell
    corners: list[Square]  # of the layers
    width: int
    height: int


def lay_out(board: Drawing) -> PictureLayout:
    """Layers stand side by side, a cell apart."""
    layers, rows, cols = board.box
    across = max(1, (WIDEST + 1) // (cols + 1))
    corners = [(layer % across * (cols + 1), layer // across * (rows + 1)) for layer in range(layers)]
    squares = {
        cell: (corners[layer][0] + col, corners[layer][1] + row)
        for cell, (layer, row, col) in zip(board.cells, board.words, strict=True)
    }
    return PictureLayout(squares, corners, max(x for x, _ in corners) + cols, corners[-1][1] + rows)
