"""Solutions as plain text."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from everyfit.kinds.edges.puzzle import Edges
from everyfit.looks.symbols import EMPTY, symbols
from everyfit.views.solution import Solution


def pad(text: str, width: int, centred: bool = False) -> str:
    room = width - cell_len(text)
    before = room // 2 if centred else 0
    return " " * before + text + " " * (room - before)


def grid(solution: Solution) -> str:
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


def tile_board(rows: int, cols: int, tiles: Mapping[int, tuple[str, Sequence[str]]]) -> str:
    """`tiles` has the number and the four labels of the tile on each cell that has one."""
    label = max((cell_len(side) for _, sides in tiles.values() for side in sides), default=1)
    number = max((cell_len(name) for name, _ in tiles.values()), default=1)
    width = 2 * label + number + 4
    lines = [rule := "+" + ("-" * width + "+") * cols]
    for row in range(rows):
        shown = [tiles.get(row * cols + col, ("", ("",) * 4)) for col in range(cols)]
        for line in (
            [north for _, (north, _, _, _) in shown],
            [
                f"{pad(west, label)} {pad(name, number, True)} {' ' * (label - cell_len(east))}{east}"
                for name, (_, east, _, west) in shown
            ],
            [south for _, (_, _, south, _) in shown],
        ):
            lines.append("|" + "".join(pad(text, width, centred=True) + "|" for text in line))
        lines.append(rule)
    return "\n".join(lines)


def plain(solution: Solution) -> str:
    puzzle = solution._puzzle
    if isinstance(puzzle, Edges):
        tiles = {placed.cells[0]: (name, placed.marks) for name, placed in solution.pieces.items()}
        board = tile_board(*puzzle.board.box[1:], tiles)
    else:
        board = grid(solution)
    return f"Solution for: {puzzle.heading(solution.labels)}:\n{board}"
