"""Counting the paths of the solution diagram by target.

Each move adds a share to the target's number. Many paths meet in the *lower* nodes, so each of those gets a tally
of its endings: how many add what. Near the top the tallies would be long and seldom used twice, so an *upper*
node lists its few beginnings instead. Every path has one edge from an upper node to a lower, and is counted there.
"""

from typing import NamedTuple

from everyfit_kernels.bitboard import larger, prefetch, smaller
from everyfit_kernels.diagram import MANY, Diagram
from everyfit_kernels.jit import Ints, Words, kernel, step

FEW = 16  # beginnings of an upper node, at most
ABOVE, START, END = range(3)  # the columns of `Tallies.nodes`
AHEAD = 12


class Tallies(NamedTuple):
    nodes: Ints  # [node] its beginnings, if few; and where those or its tallies lie
    beginnings: Ints  # the place in `counts` that each has reached
    endings: Words  # what they add, and their number
    latest: Ints  # [what it adds] the latest tally, -1 at first


@step
def _find_upper(diagram: Diagram, nodes: Ints, room: int) -> bool:
    """Count the beginnings, and give each upper node a place for them."""
    last, used = len(nodes) - 1, 0
    for node in range(last):
        above = nodes[node, ABOVE] = larger(nodes[node, ABOVE], 1)
        nodes[node, START] = nodes[node, END] = used
        used += above * (above <= FEW)
        if used > room:
            return False
        for edge in range(diagram.first[node], diagram.first[node + 1]):
            prefetch(nodes, diagram.child[smaller(edge + 2 * AHEAD, len(diagram.child) - 1)], 0)
            nodes[diagram.child[edge], ABOVE] = smaller(nodes[diagram.child[edge], ABOVE] + above, FEW + 1)
    nodes[last, ABOVE], nodes[last, START], nodes[last, END] = FEW + 1, 0, 1
    return True


@step
def _tally_lower(diagram: Diagram, share: Ints, tallies: Tallies) -> bool:
    nodes, _, endings, latest = tallies
    endings[0, 0], endings[0, 1], end = 0, 1, 1
    for node in range(len(nodes) - 2, -1, -1):
        if nodes[node, ABOVE] <= FEW:
            continue
        start = end
        if start + len(latest) >= len(endings):
            return False
        for edge in range(diagram.first[node], diagram.first[node + 1]):
            child, added = diagram.child[edge], share[diagram.slot[edge]]
            prefetch(nodes, diagram.child[larger(edge - 2 * AHEAD, diagram.first[0])], 0)
            for tally in range(nodes[child, START], nodes[child, END]):
                target = endings[tally, 0] + added
                endings[end, 0], endings[end, 1] = target, 0
                fresh = latest[target] < start
                at = latest[target] = end if fresh else latest[target]
                end += fresh
                endings[at, 1] = smaller(endings[at, 1] + endings[tally, 1], MANY)
        nodes[node, START], nodes[node, END] = start, end
    return True


@kernel
def count_by_target(diagram: Diagram, share: Ints, tallies: Tallies, counts: Words) -> bool:
    """Fill `counts`, which has a run of all targets for each of the first nodes. False if out of room."""
    nodes, beginnings, endings, latest = tallies
    if not (_find_upper(diagram, nodes, len(beginnings)) and _tally_lower(diagram, share, tallies)):
        return False
    for node in range(len(counts) // len(latest)):
        beginnings[nodes[node, START]] = node * len(latest)
        nodes[node, END] += 1
    for node in range(len(nodes) - 1):
        if nodes[node, ABOVE] > FEW:
            continue
        for edge in range(diagram.first[node], diagram.first[node + 1]):
            prefetch(nodes, diagram.child[smaller(edge + 2 * AHEAD, len(diagram.child) - 1)], 0)
            soon = nodes[diagram.child[smaller(edge + AHEAD, len(diagram.child) - 1)]]
            prefetch(beginnings, smaller(soon[END], len(beginnings) - 1))
            prefetch(endings, soon[START] * (soon[ABOVE] > FEW), 0)
            child, added = nodes[diagram.child[edge]], share[diagram.slot[edge]]
            for beginning in range(nodes[node, START], nodes[node, END]):
                place = beginnings[beginning] + added
                if child[ABOVE] <= FEW:
                    beginnings[child[END]] = place
                    child[END] += 1
                    continue
                for tally in range(child[START], child[END]):
                    at = place + endings[tally, 0]
                    counts[at] = smaller(counts[at] + endings[tally, 1], MANY)
    return True
