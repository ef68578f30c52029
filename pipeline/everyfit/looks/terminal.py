"""Solutions in colour, for a terminal."""

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from everyfit.kinds.edges.puzzle import Edges
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.looks.colours import piece_colours
from everyfit.looks.plain import pad, plain
from everyfit.looks.symbols import EMPTY
from everyfit.views.solution import Solution


def in_colour(solution: Solution) -> str:
    """With the colours that standard output can show."""
    console = Console(force_jupyter=False)
    with console.capture() as captured:
        console.print(coloured(solution), soft_wrap=True, end="")
    return captured.get()


def coloured(solution: Solution) -> Text:
    """Layers stand side by side. Without colour the names still tell the pieces apart."""
    puzzle = solution._puzzle
    text = Text.assemble((puzzle.title(solution.labels), "bold"), "\n")
    if isinstance(puzzle, Edges):
        return text.append(plain(solution).partition("\n")[2])
    colours = piece_colours(solution)
    shown = dict.fromkeys(puzzle.board.cells, (EMPTY, "dim"))
    shown |= {cell: (f"[{label}]", "bold") for cell, label in puzzle.open_cells(solution.labels).items()}
    for name, placed in solution.pieces.items():
        marks = placed.marks if isinstance(puzzle, Terrain) else [""] * len(placed.cells)
        for cell, mark in zip(placed.cells, marks, strict=True):
            shown[cell] = f"{name} {mark}".strip(), f"#000000 on {colours[name]}"
    width, (layers, rows, cols) = (
        max(4, *(cell_len(word) + 1 for word, _ in shown.values())),
        puzzle.board.box,
    )
    for row in range(rows):
        for layer in range(layers):
            for col in range(cols):
                word, style = shown.get(puzzle.board.cell((layer, row, col)), ("", ""))
                text.append(pad(word, width, centred=True), style)
            text.append("  " if layer + 1 < layers else "\n" if row + 1 < rows else "")
    return text
