"""A slow solver for the other grids. Its geometry is that of real space, with sines and square roots.

A cell is known by its (layer, row, col) in a drawing. Its body is its centre, or a triangle's three corners.
"""

from collections import Counter
from itertools import product
from math import cos, pi, sin, sqrt

import numpy as np

HEIGHT = sqrt(3) / 2


def hexagon(layer, row, col):
    return [(col / 2, row * HEIGHT, 0)]


def triangle(first_is_up):
    def body(layer, row, col):
        tip, base = (row, row + 1) if ((row + col) % 2 == 0) == first_is_up else (row + 1, row)
        return [(col / 2, tip * HEIGHT, 0), ((col - 1) / 2, base * HEIGHT, 0), ((col + 1) / 2, base * HEIGHT, 0)]

    return body


def ball_on_four(layer, row, col):
    return [(col + layer / 2, row + layer / 2, layer * sqrt(1 / 2))]


def ball_on_three(layer, row, col):
    return [(col / 2, (row + layer * 2 / 3) * HEIGHT, layer * sqrt(2 / 3))]


def key(body):
    return frozenset(map(tuple, np.round(np.asarray(body) + 1e-7, 3).tolist()))


def centre(body):
    return np.mean(body, axis=0)


def flat_motions(flip=True, rotate=True):
    """Points are rows, and y runs down, so the angles are clockwise."""
    angles = [pi / 3 * turns for turns in range(6 if rotate else 1)]
    turned = [np.array([[cos(a), sin(a), 0], [-sin(a), cos(a), 0], [0, 0, 1]]) for a in angles]
    return [np.diag([sign, 1, 1]) @ turn for sign in ([1, -1] if flip else [1]) for turn in turned]


def square_frames(body):
    """The 24 ways to lay a square layer in a stack: along two of a ball's neighbours that are at a right angle."""
    cells = [cell for cell in product(range(-2, 3), repeat=3) if body is ball_on_four or sum(cell[1:]) % 2 == 0]
    kissing = [vector for cell in cells if np.isclose(np.linalg.norm(vector := centre(body(*cell))), 1)]
    return [np.array([x, y, np.cross(x, y)]) for x, y in product(kissing, repeat=2) if abs(x @ y) < 1e-6]


def placements(bodies, piece, motions):
    """The sets of cells that the piece's bodies can cover. `bodies` has those of the board, by cell."""
    cells, found = {key(body): cell for cell, body in bodies.items()}, set()
    for motion, body in product(motions, bodies.values()):
        moved = np.array(piece) @ motion
        found.add(frozenset(cells.get(key(part)) for part in moved + centre(body) - centre(moved[0])))
    return frozenset(each for each in found if None not in each)


def kind_of(piece, motions):
    """All the forms that it can take, so pieces that cannot be told apart are one kind."""
    return frozenset(
        frozenset(map(key, moved - moved.mean(axis=(0, 1)))) for moved in np.array(piece) @ np.array(motions)[:, None]
    )


def cover(free, optional, ways, bounds, used=frozenset()):
    """Each solution is a set of (kind, cells). `ways` has each kind's placements, and `bounds` its fewest and most."""
    uses = Counter(kind for kind, _ in used)
    if not free:
        return [used] if all(uses[kind] >= fewest for kind, (fewest, _) in bounds.items()) else []
    first = min(free)
    found = cover(free - {first}, optional, ways, bounds, used) if first in optional else []
    for kind, (_, most) in bounds.items():
        for cells in ways[kind] if uses[kind] < most else []:
            if first in cells and cells <= free:
                found += cover(free - cells, optional, ways, bounds, used | {(kind, cells)})
    return found


def symmetries(bodies, motions, pieces, bounds):
    """Where each takes the cells and the kinds. `pieces` has each kind's bodies and the motions that it may make."""
    cells, middle = {key(body): cell for cell, body in bodies.items()}, np.mean([*bodies.values()], axis=(0, 1))
    for motion in motions:
        image = {cell: cells.get(key((body - middle) @ motion + middle)) for cell, body in bodies.items()}
        kinds = {kind: kind_of(piece, [own @ motion for own in may]) for kind, (piece, may) in pieces.items()}
        if None not in image.values() and all(bounds.get(kinds[kind]) == bounds[kind] for kind in bounds):
            yield image, kinds


def classes(solutions, symmetries, kept):
    """`kept` are the sets of cells that a symmetry must leave as they are."""
    moves = [(image, kinds) for image, kinds in symmetries if all({*map(image.get, each)} == each for each in kept)]
    return {
        frozenset(
            frozenset((kinds[kind], frozenset(map(image.get, cells))) for kind, cells in solution)
            for image, kinds in moves
        )
        for solution in solutions
    }
