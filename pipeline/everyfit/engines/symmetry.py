"""The board's rotations and reflections that map the set of pieces onto itself."""

from typing import NamedTuple

import numpy as np

from everyfit.engines.placements import Placements
from everyfit.puzzles.geometry import Motion, to_form
from everyfit.puzzles.model import Codes
from everyfit_kernels.jit import Flags, Ints
from everyfit_kernels.rows import mark_least


class Share(NamedTuple):
    """Each solution made of the allowed placements stands for `weight` solutions."""

    weight: int
    allowed: Flags


class Symmetry:
    """Symmetry 0 changes nothing. Only the searched placements have images."""

    def __init__(self, placements: Placements, position: Ints, usable: Flags) -> None:
        """`position[cell]` says how early a search reaches the cell; a solution has only `usable` placements."""
        self.placements, self.usable, puzzle = placements, usable, placements.puzzle
        found = [(np.array(puzzle.board.cells, np.int32), np.arange(len(placements), dtype=np.int32))]
        for motion in puzzle.motions[1:]:
            if (image := self._image(motion)) and not any(all(map(np.array_equal, image, other)) for other in found):
                found.append(image)
        self.cells: Ints = np.array([cells for cells, _ in found])  # [symmetry, index in board.cells]
        self.images: Ints = np.array([images for _, images in found])  # [symmetry, placement]

        # The pinned piece is the single one with the fewest places that every symmetry maps to itself.
        shape = placements.shape
        swapped = set(shape[(shape[self.images] != shape).any(axis=0)].tolist())
        singles = [index for index, kind in enumerate(puzzle.shapes) if kind.copies == 1 and index not in swapped]
        places = np.bincount(shape[usable], minlength=len(puzzle.shapes))
        self.pinned: Flags | None = shape == min(singles, key=places.__getitem__) if singles else None
        earliest = np.where(placements.cells < 0, position.max(), position[placements.cells]).min(axis=1)
        order = np.lexsort((earliest,) if self.pinned is None else (earliest, ~self.pinned))
        self.ranks: Ints = np.argsort(order).astype(np.int32)[self.images]

    def _image(self, motion: Motion) -> tuple[Ints, Ints] | None:
        placements, puzzle, board = self.placements, self.placements.puzzle, self.placements.puzzle.board
        if to_form((motion(point), ()) for point in board.words) != to_form((point, ()) for point in board.words):
            return None
        shapes = {frozenset(puzzle.forms[shape.pieces[0]]): shape for shape in puzzle.shapes}
        number = {form: index for index, form in enumerate(placements.forms)}
        forms = np.arange(len(number), dtype=np.int32)
        for shape in puzzle.shapes:
            moved = {form: puzzle.moved(form, motion) for form in puzzle.forms[shape.pieces[0]]}
            other = shapes.get(frozenset(moved.values()))
            if other is None or other.copies != shape.copies:
                return None
            for form, image in moved.items():
                forms[number[shape.pieces[0], form]] = number[other.pieces[0], image]
        points = np.array([motion(point) for point in board.words])
        points += np.array(list(board.words)).min(axis=0) - points.min(axis=0)
        strides = np.array([board.box[1] * board.box[2], board.box[2], 1])
        where = np.full((board.volume + 1, 3), board.volume)
        where[board.cells] = points
        corners = np.minimum.reduce([where[column] for column in placements.cells.T]) @ strides
        images = placements.find(forms[placements.form], corners)
        return (points @ strides).astype(np.int32), np.where(
            placements.searched, images, np.arange(len(images), dtype=np.int32)
        )

    def keeping(self, painted: Codes) -> Flags:
        """For targets given as a value for each cell of the board, which symmetries keep each."""
        moves = np.searchsorted(self.cells[0], self.cells)
        return np.stack([(painted[:, move] == painted).all(axis=1) for move in moves], axis=1)

    def is_least(self, paths: Ints, kept: Flags) -> Flags:
        """Which solutions are the ones that `distinct` keeps of their class. `kept` has a row for each."""
        least, (own, other) = (
            np.empty(len(paths), np.bool_),
            np.empty((2, len(self.placements.puzzle.columns)), np.int32),
        )
        mark_least(np.ascontiguousarray(paths), self.ranks, np.ascontiguousarray(kept), least, own, other)
        return least

    def for_least(self, kept: Flags) -> Flags:
        """The placements that such a solution can have."""
        return self.usable & (True if self.pinned is None else ~self.pinned | self._leads(kept))

    def _leads(self, kept: Flags) -> Flags:
        return np.asarray(self.ranks[0] == self.ranks[kept].min(axis=0))

    def shares(self, kept: Flags, first_cell: int) -> list[Share]:
        """Smaller searches whose weighted counts add up to the count.

        Every solution has exactly one placement of the pinned piece, or else one on `first_cell`. Of
        each set of those that symmetries exchange, one is searched and stands for all.
        """
        if kept.sum() == 1:
            return [Share(1, self.usable)]
        pinned = self.pinned
        if pinned is None:
            pinned = self.placements.touching([first_cell])
            kept = kept & (self.cells[:, np.searchsorted(self.cells[0], first_cell)] == first_cell)
        leads = pinned & self.usable & self._leads(kept)
        weights = kept.sum() // (self.ranks[kept] == self.ranks[0]).sum(axis=0)
        shares = []
        for weight in sorted(set(weights[leads].tolist()), reverse=True):
            chosen, others = leads & (weights == weight), self.usable & ~pinned
            if chosen.sum() == 1:
                others &= ~self.placements.touching(self.placements.cells[chosen][0])
            shares.append(Share(weight, chosen | others))
        return shares

    def may_fix(self, symmetry: int) -> bool:
        """False if no solution can be its own image, because some single piece never is."""
        shape, images = self.placements.shape, self.images[symmetry]
        staying = set(shape[self.usable & (images == np.arange(len(images)))].tolist())
        staying |= set(shape[shape[images] != shape].tolist())
        return all(kind.copies > 1 or index in staying for index, kind in enumerate(self.placements.puzzle.shapes))
