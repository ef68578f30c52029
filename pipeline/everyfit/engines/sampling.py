"""Estimating a tree's size, and cutting the tree into tasks, without searching it.

The estimate is Knuth's ("Estimating the efficiency of backtrack programs", 1975), with many paths at once in place
of one. If a level has 12 paths and 4 are kept, each stands for 3. If those 4 have 10 children, the next level is
taken to have 30.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.tree import ROOT, Tree
from everyfit.runtime.budget import NodeCounter, StoppedError
from everyfit_kernels.jit import Ints

GOLDEN_RATIO = 0.6180339887498949  # the fractional parts of its multiples are spread evenly


class Sample(NamedTuple):
    nodes: float
    solutions: float  # above 0 only if the sample met one, or stopped at a vast tree, which may be full of them


def _search_if_narrow(tree: Tree) -> Sample | None:
    """A long chain of forced moves is far sooner searched than sampled. Stopping a move short keeps the memo out."""
    node_counter = NodeCounter(most=16 * tree.depth)
    ends = 0
    with suppress(StoppedError):
        for paths in tree.paths(ROOT, tree.depth - 1, node_counter, rows=16):
            ends += len(paths)
            if ends > tuning.DEEP_TREE:
                return None
        return Sample(node_counter.nodes, ends)
    return None


def sample(
    tree: Tree, width: int, offsets: list[float] | None = None, node_counter: NodeCounter | None = None
) -> Sample:
    """Go down level by level, keeping an evenly spaced sample of at most `width` paths of each.

    Every path of a level has the same chance to stay, so with `offsets` drawn from [0, 1) the estimate is
    unbiased. Without offsets the estimate is the same on every machine, which plans rely on.
    """
    if tree.depth > tuning.VERY_DEEP_TREE and not offsets:
        searched = _search_if_narrow(tree)
        if searched:
            return searched
    width = min(width, max(2, width * tuning.DEEP_TREE**2 // tree.depth**2))
    paths = ROOT
    weight = 1.0  # for how many paths of its level each kept path stands
    nodes = solutions = 0.0
    for depth in range(tree.depth):
        if len(paths) > width:
            offset = offsets[depth] if offsets else depth * GOLDEN_RATIO % 1
            stride = len(paths) / width
            picks = ((np.arange(width) + offset) * stride).astype(np.intp)
            paths = paths[np.minimum(picks, len(paths) - 1)]
            weight = min(weight * stride, 1e290)
        paths = tree.children(paths, node_counter or NodeCounter())
        ended = paths[:, -1] < 0
        if ended.any():
            solutions += weight * int(ended.sum())
            paths = paths[~ended]
        nodes += weight * len(paths)
        if not len(paths):
            return Sample(nodes, solutions)
        if nodes > tuning.VAST_NODES and not offsets:
            return Sample(nodes, nodes)
    return Sample(nodes, solutions + weight * len(paths))


def split(tree: Tree, parts: int, node_counter: NodeCounter, fraction: float = 1) -> list[Ints]:
    """Cut the tree by its first moves into about `parts` lists of prefixes, in the order of the search.

    Many prefixes go into each list, which evens out their very different sizes. With a limit, only the first
    `fraction` of the tree is likely to be needed. That fraction then makes about `parts` lists, twice the fraction is
    cut as finely, and what each level leaves behind is one more list.
    """
    deepest = min(tree.depth - 1, tuning.VERY_DEEP_TREE)
    enough = min(16 * parts, tuning.MOST_PREFIXES)
    prefixes = ROOT
    behind: list[Ints] = []
    while parts > 1 and 0 < fraction * len(prefixes) < enough and prefixes.shape[1] < deepest:
        prefixes = np.ascontiguousarray(tree.children(prefixes, node_counter))
        kept = max(math.ceil(2 * fraction * len(prefixes)), 32 * parts)
        if kept < len(prefixes):
            behind.insert(0, prefixes[kept:])
            fraction = fraction * len(prefixes) / kept
            prefixes = prefixes[:kept]
    lists = max(1, min(math.ceil(parts / fraction), 2 * parts, len(prefixes)))
    return np.array_split(prefixes, lists) + behind


def deal(tree: Tree, part: int, parts: int, node_counter: NodeCounter) -> Ints:
    """Return the prefixes of one of the tree's `parts`, a power of two, without working out the other parts.

    The prefixes of one level are dealt out in turn like cards, and the part's hand is deepened and dealt again, until
    there are enough parts. Neighbouring prefixes have similar sizes, so dealing gives more even parts than `split`.
    But the parts are in no order, so they serve only to count.
    """
    deepest = min(tree.depth - 1, tuning.VERY_DEEP_TREE)
    prefixes = ROOT
    while parts > 1:
        ways = min(parts, tuning.DEAL_WAYS)
        while 0 < len(prefixes) < ways * tuning.DEAL_PREFIXES and prefixes.shape[1] < deepest:
            prefixes = tree.children(prefixes, node_counter)
        part, hand = divmod(part, ways)
        prefixes = prefixes[hand::ways]
        parts //= ways
    return np.ascontiguousarray(prefixes)
