"""Pictures of packing puzzles."""

from collections.abc import Collection
from functools import cached_property

from everyfit.kinds.packing.puzzle import Packing
from everyfit.looks.outline import Square, islands, outline
from everyfit.looks.painter import RIM, Painter
from everyfit.looks.text import FAINT, INK, fitted
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed


def _name(name: str, island: list[Square], size: int) -> str:
    """A short name goes on the middle square, and a long one along the longest row."""
    if len(name) <= 4:
        mid_x, mid_y = (sum(axis) / len(island) for axis in zip(*island, strict=True))
        run = [min(island, key=lambda square: (square[0] - mid_x) ** 2 + (square[1] - mid_y) ** 2)]
    else:
        rows = ([square for square in island if square[1] == y] for y in sorted({y for _, y in island}))
        run = max((run for row in rows for run in islands(row)), key=len)
    x, y = run[0]
    return fitted(name, (x + len(run) / 2) * size, (y + 0.5) * size, (len(run) * size - 8, size - 8), 15)


def named_shape(name: str, squares: Collection[Square], colour: str, size: int) -> str:
    """One outline. A piece that lies in several layers is named in each."""
    names = "".join(_name(name, island, size) for island in islands(squares))
    return f'<path d="{outline(squares, size, 2, 6)}" fill="{colour}" stroke="{INK}" stroke-width="1.5"/>{names}'


class PackingPainter(Painter[Packing]):
    size = 48

    @cached_property
    def words(self) -> dict[int, str]:
        board = self.puzzle.board
        drawn = {cell: word for cell, word in zip(board.cells, board.words.values(), strict=True) if word != "#"}
        return drawn | {
            cell: label for group in self.puzzle.groups for cell, label in zip(group.cells, group.labels, strict=True)
        }

    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        wanted = self.puzzle.open_cells(labels)
        return [self._cell(cell, cell in wanted) for cell in self.layout.squares if cell not in covered]

    def _cell(self, cell: int, wanted: bool) -> str:
        (x, y), word, half = self.corner(cell), self.words.get(cell), self.size // 2
        kind, box, size, lettering = (
            ("open", f'fill="{INK}"', 17, ' fill="#fff" font-weight="bold"')
            if wanted
            else ("empty", f'fill="none" stroke="{RIM}" stroke-dasharray="3 3"', 13, f' fill="{FAINT}"')
        )
        text = fitted(word, x + half, y + half, (self.size - 12,) * 2, size, lettering) if word else ""
        return f'<g class="{kind}">' + self.square(cell, 3, f'rx="8" {box}') + f"{text}</g>"

    def piece(self, name: str, placed: Placed, colour: str) -> str:
        return named_shape(name, [self.layout.squares[cell] for cell in placed.cells], colour, self.size)


PAINTER = PackingPainter
