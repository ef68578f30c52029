"""Solutions as plain text."""

from rich.cells import cell_len

from everyfit.looks.symbols import EMPTY, symbols
from everyfit.model.solution import Arrangement


def pad(text: str, width: int, centred: bool = False) -> str:
    room = width - cell_len(text)
    before = room // 2 if centred else 0
    return " " * before + text + " " * (room - before)


def grid(solution: Arrangement) -> str:
    """A symbol and a space for each cell, and an empty line between layers."""
    puzzle = solution._puzzle
    symbol, nothing = symbols(puzzle)
    shown = dict.fromkeys(puzzle.board.cells, EMPTY) | dict.fromkeys(puzzle.open_cells(solution.labels), nothing)
    shown |= {cell: symbol[name] for name, placed in solution.pieces.items() for cell in placed.cells}
    width, (layers, rows, cols) = max(map(cell_len, symbol.values())), puzzle.board.box
    lines = [
        "".join(pad(shown.get(row * cols + col, nothing), width) + " " for col in range(cols))
        for row in range(layers * rows)
    ]
    return "\n\n".join("\n".join(lines[layer * rows : (layer + 1) * rows]) for layer in range(layers))
