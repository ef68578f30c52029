"""The symmetry group of a compiled board, as permutations of its cells and of its placements.

A rotation or reflection of the grid is a symmetry if it maps the board onto itself, optional cells onto optional cells,
and each shape onto a shape with the same copies and score. A 6x10 board of pentominoes has four symmetries.
"""

from typing import TYPE_CHECKING

import numpy as np

from everyfit.grids.geometry import Motion, Transform
from everyfit.problems.problem import Symmetries
from everyfit_kernels.jit import Ints, Words

if TYPE_CHECKING:
    from everyfit.kinds.board.compile import CompiledBoard


def find_symmetries(compiled: "CompiledBoard") -> Symmetries:
    """Find generators by testing motions, and the rest of the group by composing them, which is far quicker."""
    identity, *motions = compiled.puzzle.motions
    group = [
        (
            identity.transform,
            np.arange(compiled.problem.cells, dtype=np.int32),
            np.arange(len(compiled), dtype=np.int32),
        )
    ]
    known = {_key(identity.transform)}
    generators = []
    for motion in motions:
        permutations = None if _key(motion.transform) in known else _permutations(compiled, motion)
        if permutations is None:
            continue
        generators.append((motion.transform, *permutations))
        for transform, cells, placements in group:  # the list grows until it is closed under the generators
            for generator, to_cells, to_placements in generators:
                product = transform @ generator
                if _key(product) not in known:
                    known.add(_key(product))
                    group.append((product, to_cells[cells], to_placements[placements]))
    # Two motions may permute alike, as on a board of one row.
    different = {(cells.tobytes(), placements.tobytes()): (cells, placements) for _, cells, placements in group}
    return Symmetries(*map(np.array, zip(*different.values(), strict=True)))


def _key(transform: Transform) -> bytes:
    return (np.round(transform, 3) + 0.0).tobytes()  # adding 0.0 turns -0.0 into 0.0


def cell_images(compiled: "CompiledBoard") -> list[Ints]:
    """Return the image of each cell under each motion that keeps the board, but the identity. Pieces play no part."""
    moved = (_moved_points(compiled, motion) for motion in compiled.puzzle.motions[1:])
    cells = compiled.puzzle.board.cells
    return [
        np.searchsorted(cells, points @ compiled.strides).astype(np.int32) for points in moved if points is not None
    ]


def _moved_points(compiled: "CompiledBoard", motion: Motion) -> Words | None:
    """Return the point that each cell moves to, or None if the motion does not map the board onto itself."""
    board = compiled.puzzle.board
    points = np.array(list(board.words))
    moved = motion(points)
    shift = points.min(axis=0) - moved.min(axis=0)
    if shift.sum() % board.grid.period:
        return None
    moved += shift
    if (moved >= board.box).any() or not np.array_equal(np.sort(moved @ compiled.strides), board.cells):
        return None
    return moved


def _permutations(compiled: "CompiledBoard", motion: Motion) -> tuple[Ints, Ints] | None:
    """Return the image of each cell and of each placement, or None if the motion is no symmetry."""
    problem = compiled.problem
    board = compiled.puzzle.board
    strides = compiled.strides

    moved = _moved_points(compiled, motion)
    if moved is None:
        return None
    cells = np.searchsorted(board.cells, moved @ strides).astype(np.int32)
    keeps_optional_cells = (problem.lower[cells] == problem.lower[: problem.cells]).all()
    forms = _form_images(compiled, motion) if keeps_optional_cells else None
    if forms is None:
        return None

    # A placement is known by its form and its corner. The far point at the end is what the padding -1 selects.
    padded = np.vstack([moved, np.full(3, board.volume)])
    corners = np.minimum.reduce([padded[column] for column in problem.matrix.covers.T]) @ strides
    images = compiled.find(forms[compiled.form], corners)
    unmoved = np.arange(len(compiled), dtype=np.int32)
    return cells, np.where(compiled.searched, images, unmoved)


def _form_images(compiled: "CompiledBoard", motion: Motion) -> Ints | None:
    """Return the index of each searched form's image, or None if the motion changes the set of pieces."""
    puzzle = compiled.puzzle
    copies = compiled.problem.copies
    firsts = [shape.pieces[0] for shape in puzzle.shapes]
    shape_with = {(frozenset(puzzle.forms[at]), puzzle.pieces[at].score): index for index, at in enumerate(firsts)}
    forms = np.arange(len(compiled.forms), dtype=np.int32)
    for (fewest, most), shape in zip(copies, puzzle.shapes, strict=True):
        if not most:
            continue
        piece = shape.pieces[0]
        images = {form: puzzle.moved(form, motion) for form in puzzle.forms[piece]}
        other = shape_with.get((frozenset(images.values()), puzzle.pieces[piece].score))
        if other is None or copies[other] != (fewest, most):
            return None
        other_piece = puzzle.shapes[other].pieces[0]
        for form, image in images.items():
            forms[compiled.form_index[piece, form]] = compiled.form_index[other_piece, image]
    return forms
