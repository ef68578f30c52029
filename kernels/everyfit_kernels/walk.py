"""What every depth-first kernel has in common: a place to stop and carry on from.

A walk goes down from each of its starts in turn and reports every path that reaches `stop` moves. With
`stop` at the full depth those are solutions; with less they are the starts of smaller walks. A kernel
returns when `found` is full or its budget of nodes is spent, and carries on when called again.
"""

from typing import NamedTuple

from everyfit_kernels.jit import Ints, Words, step

TOP, STARTED, NODES, FOUND, STORED = range(5)  # the places in `Walk.cursor`
PAUSED, FINISHED, OVERFLOW = range(3)  # what a kernel returns


class Walk(NamedTuple):
    starts: Ints  # [start] a path of slots
    stop: int
    found: Ints  # [row] a path of slots, then the start it came from; with no rows the walk only counts
    path: Ints
    stack: Words
    cursor: Words
    total: Words  # the paths found so far, as digits
    before: Words  # [depth] the total when the open state at this depth was entered; then a row to spare


@step
def report(walk: Walk) -> bool:
    """Note the current path; True if there is no room for another."""
    walk.total[0] += 1
    if not len(walk.found):
        return False
    row = walk.cursor[FOUND]
    for depth in range(walk.stop):
        walk.found[row, depth] = walk.path[depth + 1]
    walk.found[row, walk.stop] = walk.cursor[STARTED] - 1
    walk.cursor[FOUND] = row + 1
    return bool(row + 1 == len(walk.found))
