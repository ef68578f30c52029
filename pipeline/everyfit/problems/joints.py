"""Writing the rule of edge matching as coloured items, for solvers that know nothing of tiles.

A *joint* is a side that two cells share. The reduction is Knuth's, to exact cover with colours (The Art of Computer
Programming, section 7.2.2.1): each joint becomes an item, and the tiles on its two sides must give it one colour.

Labels need not meet their equals: a head may meet a tail. So the labels that meet the same partners form a *class*.
The tile on a joint's first side colours the joint with the class that it *shows*, and the other tile with the class
that it *needs* to see. If head is class 1 and tail is class 2:

    first tile   colour      second tile   colour
    head         1           tail          1          head meets tail, as both say 1
    tail         2           head          2          head and head would say 1 and 2

If some label meets several classes, no single colour can say what that label needs. Then a joint has an item for
each class. The first tile gives the item of its own class the colour 1, "here", and the second tile gives the items
of all classes that it cannot meet the colour 2, "not here".
"""

from dataclasses import replace

import numpy as np

from everyfit.problems.matrix import Matrix
from everyfit.problems.problem import Problem
from everyfit.validation import limits
from everyfit_kernels.jit import Flags, Words

HERE = 1
NOT_HERE = 2


def _colour_tables(meets: Flags) -> tuple[Words, Words]:
    """Return what each label shows and what it needs: a colour for each item of a joint, or 0 to leave the item out."""
    partners, label_class = np.unique(meets, axis=0, return_inverse=True)  # partners[class, label]
    label_class = label_class.ravel()  # numpy 2.0.0 gives it a second axis
    if partners.sum(axis=0).max() <= 1:
        # A label with no partner needs a colour that no label shows.
        needed_class = np.where(partners.any(axis=0), partners.argmax(axis=0), len(partners))
        return label_class[:, None] + 1, needed_class[:, None] + 1
    is_own_class = label_class[:, None] == np.arange(len(partners))
    return np.where(is_own_class, HERE, 0), np.where(partners.T, 0, NOT_HERE)


def without_joints(problem: Problem) -> Problem:
    """Return a problem with the same placements and solutions, and with coloured items in place of the joints."""
    joints = problem.joints
    if joints is None:
        return problem
    matrix = problem.matrix
    faces, cells = np.divmod(np.arange(len(matrix)), problem.cells)
    shows, needs = _colour_tables(joints.meets)
    items_per_joint = shows.shape[1]
    limits.check(4 * items_per_joint * len(matrix), limits.ENTRIES, "entries for the tiles' joints")
    side_items = []
    side_colours = []
    for side in range(4):
        neighbour = joints.neighbours[cells, side]
        is_first = side < 2  # each cell numbers the joints on its sides 0 and 1
        joint = 2 * (cells if is_first else neighbour) + side % 2
        colours = (shows if is_first else needs)[joints.labels[faces, side]] * (neighbour >= 0)[:, None]
        side_colours.append(colours)
        side_items.append(np.where(colours > 0, joint[:, None] * items_per_joint + np.arange(items_per_joint), -1))
    # Number the items that are used, after the problem's own.
    added = np.hstack(side_items)
    used = np.unique(added[added >= 0])
    added = np.where(added < 0, -1, matrix.items + np.searchsorted(used, added))
    own_rows = matrix.rows()
    rows = np.hstack([own_rows, added])
    row_colours = np.hstack([np.zeros_like(own_rows), *side_colours])
    return replace(
        problem,
        matrix=Matrix.of_rows(matrix.items + len(used), matrix.cells, rows, row_colours),
        lower=np.concatenate([problem.lower, np.zeros(len(used), np.int32)]),
        upper=np.concatenate([problem.upper, np.ones(len(used), np.int32)]),
        joints=None,
    )
