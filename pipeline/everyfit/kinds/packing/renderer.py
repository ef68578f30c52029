"""Pictures of packing puzzles."""

from functools import cached_property

from everyfit.kinds.packing.puzzle import Packing
from everyfit.rendering.board_renderer import BoardRenderer


class PackingRenderer(BoardRenderer[Packing]):
    @cached_property
    def words(self) -> dict[int, str]:
        board = self.puzzle.board
        drawn = {cell: word for cell, word in zip(board.cells, board.words.values(), strict=True) if word != "#"}
        return drawn | {
            cell: label for group in self.puzzle.groups for cell, label in zip(group.cells, group.labels, strict=True)
        }

    def print_style(self) -> str:
        return '.piece > path[stroke-width="1.5"] { stroke-width: 2.5; }'


RENDERER = PackingRenderer
