"""The solution diagram: the part of the sweep's graph that one set of pieces really uses.

A node is a state with the pieces left. Every path from the first node to the last is a solution, so a
walk meets no dead end, and solutions can be counted and numbered without listing them.
"""

from typing import NamedTuple

from everyfit_kernels.bitboard import prefetch
from everyfit_kernels.jit import Flags, Ints, Words, kernel, step
from everyfit_kernels.sweep import ROOT, SOLVED, Choices, States

MANY = (1 << 62) - 1  # counts of paths stop here


class Diagram(NamedTuple):
    """A child has a higher number than its parent. Edge 0 leads to the first node from nowhere."""

    first: Ints  # [node] its first edge
    child: Ints  # [edge]
    slot: Ints  # [edge]


@step
def _can_finish(choices: Choices, graph: States, edge: int, choice: int) -> int:
    """The choice that is left after the edge's move, or -1 if it cannot finish the board."""
    shape = choices.shape[graph.edges[edge, 1]]
    rest: int = choice - choices.stride[shape]
    at = max(rest, 0)
    possible = (choices.room[shape, at >> 6] & graph.finishes[graph.edges[edge, 0], at >> 6]) >> (at & 63)
    return rest if possible & 1 else -1


@step
def _look_ahead(graph: States, waiting: Ints, state: int) -> None:
    """Start to fetch what the state's turn will read, which is scattered over more than the cache holds."""
    if waiting[state] >= 0:
        for edge in range(graph.first[state], graph.first[state + 1]):
            prefetch(graph.finishes, graph.edges[edge, 0], 0)


@kernel
def extract(
    choices: Choices, graph: States, pieces: int, diagram: Diagram, waiting: Ints, wanted: Ints, node_of: Ints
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
            choice = wanted[arrival] if state != SOLVED else 0  # one last node, whatever is left over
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


@kernel
def count_uses(diagram: Diagram, offered: Flags, below: Words, above: Words, uses: Words) -> None:
    """For each slot, the paths that make its move. `above` and `uses` start as zeros, and `below` is exact."""
    above[0] = 1
    for node in range(len(below) - 1):
        for edge in range(diagram.first[node], diagram.first[node + 1]):
            child, slot = diagram.child[edge], diagram.slot[edge]
            ways = above[node] * offered[slot] * (below[child] > 0)
            above[child] += ways
            uses[slot] += ways * below[child]


class Paths(NamedTuple):
    """The paths of a diagram that make offered moves only."""

    offered: Flags  # [slot]
    below: Words  # [node] from `count_paths`
    placement: Ints  # [slot] -1 for a move that leaves a cell open or empty
    share: Ints  # [slot] what the move adds to the target's number


@step
def _copy_endings(rows: Ints, source: int, row: int, count: int, change: Ints) -> None:
    for offset in range(count):
        old, new = rows[source + offset], rows[row + offset]
        for column in range(len(change)):
            new[column] = old[column] + change[column]


@kernel
def list_paths(diagram: Diagram, paths: Paths, rank: int, rows: Ints, listed: Ints, stack: Ints, path: Ints) -> None:
    """Fill `rows` with the paths from number `rank` onwards, which must be enough. The target comes last.

    Most nodes are reached many times and walked once. `listed[node]`, zeros at first, has 1 + the row at
    which its endings start, the target's number so far and the pieces placed; later visits with as many pieces
    copy those rows and change their beginning.
    `stack[depth]` is the next edge, the last, the target so far and the pieces placed.
    """
    pieces, change = rows.shape[1] - 1, path[1]
    row = depth = 0
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = diagram.first[0], diagram.first[1], 0, 0
    while row < len(rows):
        edge = stack[depth, 0]
        if edge == stack[depth, 1]:
            depth -= 1
            continue
        stack[depth, 0] = edge + 1
        slot, child = diagram.slot[edge], diagram.child[edge]
        below = paths.below[child] * paths.offered[slot]
        if rank >= below:
            rank -= below
            continue
        target, placed = stack[depth, 2] + paths.share[slot], stack[depth, 3]
        path[0, placed] = paths.placement[slot]
        placed += paths.placement[slot] >= 0
        if child == len(paths.below) - 1:
            for column in range(pieces):
                rows[row, column] = path[0, column] if column < placed else -1
            rows[row, pieces] = target
            row += 1
        elif listed[child, 0] and listed[child, 2] == placed:
            source, count = listed[child, 0] - 1, min(below, len(rows) - row)
            for column in range(pieces):
                change[column] = (path[0, column] - rows[source, column]) * (column < placed)
            change[pieces] = target - listed[child, 1]
            _copy_endings(rows, source, row, count, change)
            row += count
        else:
            if rank == 0:
                listed[child, 0], listed[child, 1], listed[child, 2] = row + 1, target, placed
            depth += 1
            stack[depth, 0], stack[depth, 1] = diagram.first[child], diagram.first[child + 1]
            stack[depth, 2], stack[depth, 3] = target, placed
            for ahead in range(diagram.first[child], diagram.first[child + 1]):
                prefetch(listed, diagram.child[ahead], 0)
                prefetch(paths.below, diagram.child[ahead])
                prefetch(diagram.first, diagram.child[ahead])


@kernel
def count_by_target(diagram: Diagram, share: Ints, ends: Ints, tallies: Words, place: Ints) -> bool:
    """From the last node back, tally each node's paths by what they add to the target's number.

    A tally is (that number, paths). Node n's run from `ends[n + 1]` to `ends[n]`, so the first node's are
    the counts of the targets. `place`, -1 at first, has each number's latest tally. False if out of room.
    """
    last = len(ends) - 2
    tallies[0, 0], tallies[0, 1], ends[last + 1], ends[last] = 0, 1, 0, 1
    end = 1
    for node in range(last - 1, -1, -1):
        start = end
        if start + len(place) >= len(tallies):
            return False
        for edge in range(diagram.first[node], diagram.first[node + 1]):
            child, added = diagram.child[edge], share[diagram.slot[edge]]
            prefetch(tallies, ends[diagram.child[max(edge - 12, 0)] + 1], 0)
            for tally in range(ends[child + 1], ends[child]):
                target = tallies[tally, 0] + added
                tallies[end, 0], tallies[end, 1] = target, 0
                fresh = place[target] < start
                at = place[target] = end if fresh else place[target]
                end += fresh
                tallies[at, 1] = min(tallies[at, 1] + tallies[tally, 1], MANY)
        ends[node] = end
    return True
