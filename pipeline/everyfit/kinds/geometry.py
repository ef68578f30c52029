"""What engines are told of a board's geometry: the ways to scan it, which cells touch, and its symmetries."""

from typing import TYPE_CHECKING

import numpy as np

from everyfit.grids.geometry import SOLID_MOTIONS, Motion, adjacent, islands
from everyfit.model.puzzle import Puzzle
from everyfit.problems.problem import Layout, Symmetries
from everyfit_kernels.jit import Ints

if TYPE_CHECKING:
    from everyfit.kinds.placements import Placements


def _moved(points: Ints, motion: Motion) -> Ints:
    """Pushed into the corner."""
    moved: Ints = points[:, motion.axes] * motion.signs
    moved -= moved.min(axis=0)
    return moved


def lay_out(puzzle: Puzzle) -> Layout:
    board = puzzle.board
    points, words = np.array(list(board.words)), np.unique(list(board.words.values()), return_inverse=True)[1]
    scans: dict[bytes, Ints] = {}
    for motion in SOLID_MOTIONS:
        if board.box[0] > 1 or (motion.axes[0], motion.signs[0]) == (0, 1):
            moved = _moved(points, motion)
            places = np.ravel_multi_index(tuple(moved.T), tuple(moved.max(axis=0) + 1))
            scans.setdefault(np.column_stack([moved, words])[places.argsort()].tobytes(), places.astype(np.int32))
    number = {point: at for at, point in enumerate(board.words)}
    touching = [
        (at, number[other]) for point, at in number.items() for other in adjacent(point) if number.get(other, 0) > at
    ]
    # A piece drawn in several parts can fill several islands, so their sizes would prove nothing.
    whole = all(len(islands(point for point, _ in piece.form)) == 1 for piece in puzzle.pieces)
    return Layout(np.array(list(scans.values())), np.array(touching if whole else [], np.int32).reshape(-1, 2))


def find_symmetries(placements: "Placements") -> Symmetries:
    """The board's rotations and reflections that keep its optional cells and map the set of pieces onto itself."""
    found = [(np.arange(placements.problem.cells, dtype=np.int32), np.arange(len(placements), dtype=np.int32))]
    for motion in placements.puzzle.motions[1:]:
        if (image := _image(placements, motion)) and not any(all(map(np.array_equal, image, other)) for other in found):
            found.append(image)
    return Symmetries(*map(np.array, zip(*found, strict=True)))


def _image(placements: "Placements", motion: Motion) -> tuple[Ints, Ints] | None:
    """Where a motion takes each cell and each placement, if it is a symmetry. Only searched placements move."""
    puzzle, problem, board = placements.puzzle, placements.problem, placements.puzzle.board
    points = np.array(list(board.words))
    moved = _moved(points, motion) + points.min(axis=0)
    strides = np.array([board.box[1] * board.box[2], board.box[2], 1])
    if (moved >= board.box).any() or not np.array_equal(np.sort(moved @ strides), board.cells):
        return None
    cells = np.searchsorted(board.cells, moved @ strides).astype(np.int32)
    if (problem.lower[cells] != problem.lower[: problem.cells]).any():
        return None
    shapes = {frozenset(puzzle.forms[shape.pieces[0]]): at for at, shape in enumerate(puzzle.shapes)}
    number = {form: index for index, form in enumerate(placements.forms)}
    forms = np.arange(len(number), dtype=np.int32)
    for bounds, shape in zip(problem.copies, puzzle.shapes, strict=True):
        images = {form: puzzle.moved(form, motion) for form in puzzle.forms[shape.pieces[0]]} if bounds[1] else {}
        other = shapes.get(frozenset(images.values()))
        if images and (other is None or problem.copies[other] != bounds):
            return None
        for form, image in images.items():
            forms[number[shape.pieces[0], form]] = number[puzzle.shapes[other or 0].pieces[0], image]
    where = np.vstack([moved, np.full(3, board.volume)])
    corners = np.minimum.reduce([where[column] for column in problem.matrix.covers.T]) @ strides
    moves = placements.searched & (problem.upper[problem.cells + placements.shape] > 0)
    return cells, np.where(
        moves, placements.find(forms[placements.form], corners), np.arange(len(moves), dtype=np.int32)
    )
