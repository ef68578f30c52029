"""The solution diagram: the part of the sweep's graph that one set of pieces really uses.

A node is a state with the pieces left. Every path from the first node to the last is a solution, so a
walk meets no dead end, and solutions can be counted and numbered without listing them.
"""

from typing import NamedTuple

from everyfit_kernels.bitboard import prefetch
from everyfit_kernels.jit import Flags, Ints, Words, kernel, step
from everyfit_kernels.sweep import ROOT, SOLVED, Choices, Graph

MANY = (1 << 62) - 1  # counts of paths stop here


class Diagram(NamedTuple):
    """A child has a higher number than its parent. Edge 0 leads to the first node from nowhere."""

    first: Ints  # [node] its first edge
    child: Ints  # [edge]
    slot: Ints  # [edge]


@step
def _can_finish(choices: Choices, graph: Graph, edge: int, choice: int) -> int:
    """The choice that is left after the edge's move, or -1 if it cannot finish the board."""
    shape = choices.shape[graph.edges[edge, 1]]
    rest: int = choice - choices.stride[shape]
    at = max(rest, 0)
    possible = (choices.room[shape, at >> 6] & graph.finishes[graph.edges[edge, 0], at >> 6]) >> (at & 63)
    return rest if possible & 1 else -1


@step
def _look_ahead(graph: Graph, waiting: Ints, state: int) -> None:
    """Start to fetch what the state's turn will read, which is scattered over more than the cache holds."""
    if waiting[state] >= 0:
        for edge in range(graph.first[state], graph.first[state + 1]):
            prefetch(graph.finishes, graph.edges[edge, 0])


@kernel
def extract(
    choices: Choices, graph: Graph, pieces: int, diagram: Diagram, waiting: Ints, wanted: Ints, node_of: Ints
) -> int:
    """Fill the diagram, and return its number of nodes, or -1 if it has no room.

    States are taken from the root down. Until its state's turn, an edge waits in a list that starts at
    `waiting[state]` and runs through `diagram.child`, with the choice it leads to in `wanted`.
    """
    root = graph.cursor[ROOT]
    waiting[root], diagram.child[0], wanted[0] = 0, -1, pieces
    nodes, edges = 0, 1
    for state in range(root, SOLVED - 1, -1):
        _look_ahead(graph, waiting, max(state - 6, SOLVED))
        arrival, oldest = waiting[state], nodes
        while arrival >= 0:
            choice = wanted[arrival]
            if node_of[choice] < oldest:
                if edges + graph.first[state + 1] - graph.first[state] + 2 > len(wanted):
                    return -1
                node_of[choice], diagram.first[nodes] = nodes, edges
                nodes += 1
                for edge in range(graph.first[state], graph.first[state + 1]):
                    rest, child = _can_finish(choices, graph, edge, choice), graph.edges[edge, 0]
                    # Written in any case and kept only if it leads somewhere: the branch is unpredictable.
                    diagram.child[edges], diagram.slot[edges] = waiting[child], graph.edges[edge, 1]
                    wanted[edges] = rest
                    waiting[child] = edges if rest >= 0 else diagram.child[edges]
                    edges += rest >= 0
            following = diagram.child[arrival]
            diagram.child[arrival] = node_of[choice]
            arrival = following
    diagram.first[nodes] = edges
    return nodes


@kernel
def count_paths(diagram: Diagram, offered: Flags, paths: Words) -> None:
    """For each node, the paths to the end that make offered moves only."""
    paths[len(paths) - 1] = 1
    for node in range(len(paths) - 2, -1, -1):
        total = 0
        for edge in range(diagram.first[node], diagram.first[node + 1]):
            total = min(total + paths[diagram.child[edge]] * offered[diagram.slot[edge]], MANY)
        paths[node] = total


class Paths(NamedTuple):
    """The paths of a diagram that make offered moves only."""

    offered: Flags  # [slot]
    below: Words  # [node] from `count_paths`
    placement: Ints  # [slot] -1 for a move that leaves a labelled cell open
    share: Ints  # [slot] what the move adds to the target's number


@kernel
def list_paths(diagram: Diagram, paths: Paths, rank: int, targets: Ints, rows: Ints, stack: Words) -> None:
    """Fill `targets` and `rows` with the paths from number `rank` onwards, which must be enough.

    The stack has, for each depth, a node with more paths to come: its edge to try next, the target so far,
    the pieces placed and the paths to come. A node's last path takes it off, so a path ends with one pop.
    """
    top = edge = target = placed = 0
    edge, to_come = diagram.first[0], paths.below[0]
    for row in range(len(targets)):
        while edge < diagram.first[-1]:
            slot, child = diagram.slot[edge], diagram.child[edge]
            below = paths.below[child] * paths.offered[slot]
            if below < MANY and to_come < MANY:
                to_come -= below
            if rank >= below:
                rank -= below
                edge += 1
                continue
            stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = edge + 1, target, placed, to_come
            top += to_come > 0
            rows[row, placed] = paths.placement[slot]
            placed += paths.placement[slot] >= 0
            target += paths.share[slot]
            edge, to_come = diagram.first[child], below
        targets[row] = target
        if row + 1 < len(targets):
            top -= 1
            edge, target, placed, to_come = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
            for index in range(rows.shape[1]):
                rows[row + 1, index] = rows[row, index]
