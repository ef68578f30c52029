"""The grids that a file may name, and the boards that need no drawing."""

import re

from everyfit import limits
from everyfit.errors import InputError
from everyfit.grids.balls import BALLS
from everyfit.grids.grid import Drawing, Grid
from everyfit.grids.hex import HEXAGONS
from everyfit.grids.reading import BOX
from everyfit.grids.square import SQUARES
from everyfit.grids.triangle import TRIANGLES

GRIDS: dict[str, Grid] = {"square": SQUARES, "hex": HEXAGONS, "triangle": TRIANGLES[0], "balls": BALLS}
NAMED = re.compile(
    rf"({'|'.join(name for grid in GRIDS.values() for name in grid.boards)})\s+(\d{{1,9}})", re.IGNORECASE
)


def parse_drawing(text: str, what: str, grid: Grid = SQUARES) -> Drawing:
    """A board or a piece: drawn, or given by its size or its name."""
    if size := BOX.fullmatch(text.strip()):
        drawing = _sized(grid, what, *(int(number or 1) for number in size.groups()))
    elif grid.boards and (named := NAMED.fullmatch(text.strip())):
        check_name(named[1].lower(), what, grid)
        drawing = grid.boards[named[1].lower()](int(named[2]))
    else:
        drawing = grid.read(text, what)
    if not drawing.words:
        raise InputError(f"There are no cells in {what}. Draw each cell as {grid.symbol((0, 0, 0))!r}.")
    return drawing


def _sized(grid: Grid, what: str, rows: int, cols: int, layers: int) -> Drawing:
    limits.check(layers * rows * cols, limits.CELLS, f"cells in {what}")
    if not layers * rows * cols:
        return Drawing(grid, (0, 0, 0), {})
    if layers > 1 and not isinstance(grid, type(SQUARES)):
        raise InputError(
            f"Only on the square grid can {what} be a box with layers. Give its rows and columns, or draw it."
        )
    return SQUARES.parallelogram(rows, cols, layers) if layers > 1 else grid.parallelogram(rows, cols)


def check_name(name: str, what: str, grid: Grid) -> None:
    if name not in grid.boards:
        others = " or ".join(f'"{word}"' for word, other in GRIDS.items() if name in other.boards)
        raise InputError(f"For {what} to be a {name}, the file needs grid = {others}.")
