"""Solutions in colour, for a terminal."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from rich.cells import cell_len

from everyfit.looks.colours import piece_colours
from everyfit.looks.plain import pad
from everyfit.looks.symbols import EMPTY
from everyfit.model.solution import Arrangement

Styled: TypeAlias = tuple[str, str]  # text, and its style as rich spells it


def printed(parts: Iterable[Styled]) -> str:
    """With the colours that standard output can show."""
    from rich.console import Console
    from rich.text import Text

    console = Console(force_jupyter=False)
    with console.capture() as captured:
        console.print(Text.assemble(*parts), soft_wrap=True, end="")
    return captured.get()


def coloured_grid(solution: Arrangement) -> Iterator[Styled]:
    """Layers stand side by side. Without colour the names still tell the pieces apart."""
    puzzle = solution._puzzle
    colours = piece_colours(solution)
    shown = dict.fromkeys(puzzle.board.cells, (EMPTY, "dim"))
    shown |= {cell: (f"[{label}]", "bold") for cell, label in puzzle.open_cells(solution.labels).items()}
    for name, placed in solution.pieces.items():
        marks = placed.marks or [""] * len(placed.cells)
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
                yield pad(word, width, centred=True), style
            yield "  " if layer + 1 < layers else "\n" if row + 1 < rows else "", ""
