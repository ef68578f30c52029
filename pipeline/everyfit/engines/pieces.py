"""The `pieces` engine's tree."""

from collections.abc import Sequence

import numpy as np

from everyfit.engines.scan import Scan
from everyfit.engines.tree import Tree
from everyfit_kernels.bitboard import to_bitboard
from everyfit_kernels.jit import Flags
from everyfit_kernels.pieces import Turns, try_pieces
from everyfit_kernels.walk import Walk


class PiecesTree(Tree):
    def __init__(self, scan: Scan, allowed: Flags, open_cells: Sequence[int]) -> None:
        offered, shapes = allowed[scan.ids], scan.puzzle.shapes
        self.scan, self.placement = scan, scan.ids[offered]
        self.depth = len(scan.puzzle.columns)
        self.stack_shape = (self.depth + 1, scan.words + 2)
        self.empty = to_bitboard(scan.board ^ scan.mask(open_cells), scan.words)
        bounds = np.searchsorted(scan.placements.shape[self.placement], np.arange(len(shapes) + 1))
        turns = [
            (-1 if copy else bounds[at], bounds[at + 1])
            for at, shape in enumerate(shapes)
            for copy in range(shape.copies)
        ]
        first, end = np.array(turns, np.int32).T.copy()
        self.turns = Turns(scan.moves.takes[scan.slots[: len(scan.ids)][offered]], first, end)

    def advance(self, walk: Walk, budget: int) -> int:
        return try_pieces(self.turns, self.scan.islands, self.empty, self.scan.all_pieces, walk, budget)
