"""Estimating a tree's size, and cutting it into starts, without searching it."""

from typing import NamedTuple

import numpy as np

from everyfit.engines.tree import ROOT, Meter, Tree
from everyfit_kernels.jit import Ints

GOLDEN = 0.6180339887498949
MOST_STARTS = 200_000


class Size(NamedTuple):
    nodes: float
    solutions: float


def sample(tree: Tree, width: int, offsets: list[float] | None = None) -> Size:
    """Go down level by level, keeping an even sample of at most `width` paths of each.

    Every path of a level has the same chance to stay, so with offsets drawn from [0, 1) the estimate is
    unbiased. Without them it is the same on every machine, which plans rely on.
    """
    paths, weight, nodes = ROOT, 1.0, 0.0
    for depth in range(tree.depth):
        if len(paths) > width:
            offset = offsets[depth] if offsets else depth * GOLDEN % 1
            stride = len(paths) / width
            picks = ((np.arange(width) + offset) * stride).astype(np.intp)
            paths, weight = paths[np.minimum(picks, len(paths) - 1)], min(weight * stride, 1e290)
        paths = tree.children(paths, Meter())[0]
        nodes += weight * len(paths)
        if not len(paths):
            break
    return Size(nodes, weight * len(paths))


def split(tree: Tree, parts: int, meter: Meter) -> list[Ints]:
    """Cut the tree by its first moves into at most `parts` runs of starts, in the order of the search.

    Many starts go into each run, which evens out their very different sizes.
    """
    starts = ROOT
    while parts > 1 and 0 < len(starts) < min(16 * parts, MOST_STARTS) and starts.shape[1] < tree.depth - 1:
        starts = tree.children(starts, meter)[0]
    return np.array_split(np.ascontiguousarray(starts), max(1, min(parts, len(starts))))
