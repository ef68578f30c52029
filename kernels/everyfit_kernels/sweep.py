"""The sweep's graph: every way to fill the board, whatever the pieces left and whatever the target.

A state here is the empty cells and the groups that still need an open cell. It leaves out the pieces, so
far fewer states stand for the same work. Each state has a set of bits instead, one for each choice of
pieces, which says whether exactly those can finish the board from there.
"""

from typing import NamedTuple

from everyfit_kernels.bitboard import (
    Bitboard,
    any_cell,
    load,
    lowest,
    prefetch,
    scramble,
    store,
    width,
    without_lowest,
)
from everyfit_kernels.islands import NEVER, Islands, has_dead_pocket, has_lone_cell
from everyfit_kernels.jit import Ints, Words, kernel, step
from everyfit_kernels.moves import Moves, fitting
from everyfit_kernels.walk import FINISHED, OVERFLOW, PAUSED

DEPTH, SEEN, STATES, ROOT = range(4)  # the places in `States.cursor`
DEAD, SOLVED = 0, 1  # the first two states


class Choices(NamedTuple):
    """A choice of pieces is a number made of one counter for each shape. None spans bits 5 and 6."""

    shape: Ints  # [slot] the move's row in the next two
    stride: Words  # [shape] what one more such piece adds to a choice; 0 for what needs no counting
    room: Words  # [shape] the set of choices that can take one more


class States(NamedTuple):
    """Only states that some choice can finish are kept. A child has a lower number than its parent."""

    finishes: Words  # [state] its set of choices
    first: Ints  # [state] its first edge
    edges: Ints  # [edge] child, slot
    cursor: Words


class Scratch(NamedTuple):
    seen: Words  # a hash table: empty, then (state + 1) << 8 | groups
    frames: Words  # [depth] empty, groups, then its first, next and last place in `pending`
    pending: Ints  # the child, once known, and the slot of each move of the states being visited


@step
def _place(seen: Words, empty: Bitboard, groups: int) -> int:
    """Where the state is in the hash table, or else the free place where it belongs."""
    at: int = scramble(empty, groups) & len(seen) - 1
    while True:
        tag = seen[at, width(empty)]
        if tag == 0 or (tag & 255 == groups and not any_cell(load(seen, at, empty) ^ empty)):
            return at
        at = at + 1 & len(seen) - 1


@kernel
def rehash(old: Words, new: Words, like: Bitboard, lowest_kept: int) -> None:
    """Copy the entries of the states from `lowest_kept` on."""
    for entry in range(len(old)):
        tag = old[entry, width(like)]
        if tag >> 8 > lowest_kept:
            empty = load(old, entry, like)
            at = _place(new, empty, tag & 255)
            store(new, at, empty)
            new[at, width(like)] = tag


@step
def _enter(
    moves: Moves, islands: Islands, scratch: Scratch, depth: int, board: Bitboard, empty: Bitboard, left: int
) -> None:
    """Open a frame with the state's moves. `left` has all the pieces, and the groups still to come."""
    words, every_group = width(empty), len(islands.needy) - 1
    first = last = scratch.frames[depth - 1, words + 3] if depth else 0
    cell = lowest(empty)
    hopeless = left & every_group & moves.overdue[cell]
    if not (hopeless or (islands.flood_from < NEVER and has_dead_pocket(islands, board, empty, left))):
        for bank in range(cell * moves.banks, (cell + 1) * moves.banks):
            fits = fitting(moves, bank, cell, empty, left)
            while fits:
                slot = bank << 6 | lowest(fits)
                fits = without_lowest(fits)
                child = empty ^ load(moves.takes, slot, empty)
                groups = (left ^ moves.takes[slot, words]) & every_group
                prefetch(scratch.seen, scramble(child, groups) & len(scratch.seen) - 1, 0)
                scratch.pending[last, 1] = slot
                last += not has_lone_cell(islands, child, load(islands.needy, groups, child))
    store(scratch.frames, depth, empty)
    frame = scratch.frames[depth]
    frame[words], frame[words + 1], frame[words + 2], frame[words + 3] = (
        left & every_group,
        first,
        first,
        last,
    )


@step
def _leave(choices: Choices, graph: States, pending: Ints, first: int, last: int) -> int:
    """Make a state of a frame whose children are known. Its edges come in the order the search takes."""
    state: int = graph.cursor[STATES]
    edge, finishes = graph.first[state], graph.finishes[state]
    for index in range(last - 1, first - 1, -1):
        child, slot = pending[index, 0], pending[index, 1]
        if child == DEAD:
            continue
        shape = choices.shape[slot]
        skip, shift = choices.stride[shape] >> 6, choices.stride[shape] & 63
        below, room, above = graph.finishes[child], choices.room[shape], finishes[skip:]
        gained = 0
        for word in range(len(above)):
            bits = (below[word] & room[word]) << shift
            above[word] |= bits
            gained |= bits
        graph.edges[edge, 0], graph.edges[edge, 1] = child, slot
        edge += gained != 0
    if edge == graph.first[state]:
        return DEAD
    graph.first[state + 1] = edge
    graph.cursor[STATES] = state + 1
    return state


@kernel
def explore(
    moves: Moves,
    islands: Islands,
    choices: Choices,
    graph: States,
    scratch: Scratch,
    board: Bitboard,
    left: int,
    until: int,
) -> int:
    """Build the graph depth first, and pause once `until` states have been seen."""
    words, every_group, cursor = width(board), len(islands.needy) - 1, graph.cursor
    depth, empty, groups = cursor[DEPTH], board, left & every_group
    entering = depth < 0
    while True:
        if entering:
            depth += 1
            _enter(moves, islands, scratch, depth, board, empty, left & ~every_group | groups)
            entering = False
        frame, parent = scratch.frames[depth], load(scratch.frames, depth, board)
        index, last = frame[words + 2], frame[words + 3]
        while index < last:
            slot = scratch.pending[index, 1]
            empty = parent ^ load(moves.takes, slot, board)
            groups = (frame[words] ^ moves.takes[slot, words]) & every_group
            if any_cell(empty):
                child = (scratch.seen[_place(scratch.seen, empty, groups), words] >> 8) - 1
            else:
                child = DEAD if groups else SOLVED
            if child < 0:
                entering = True
                break
            prefetch(graph.finishes, child, 0)
            scratch.pending[index, 0] = child
            index += 1
        frame[words + 2] = index
        if entering:
            continue
        cursor[DEPTH] = depth
        if cursor[SEEN] >= until:
            return PAUSED
        states = cursor[STATES]
        if states == len(graph.finishes) or graph.first[states] + 64 * moves.banks > len(graph.edges):
            return OVERFLOW
        state = DEAD
        if frame[words + 1] < last:  # a state with no move is quicker to try again than to keep
            state = _leave(choices, graph, scratch.pending, frame[words + 1], last)
            at = _place(scratch.seen, parent, frame[words])
            store(scratch.seen, at, parent)
            scratch.seen[at, words] = (state + 1) << 8 | frame[words]
            cursor[SEEN] += 1
        if depth == 0:
            cursor[ROOT] = state
            return FINISHED
        depth -= 1
        scratch.pending[scratch.frames[depth, words + 2], 0] = state
        scratch.frames[depth, words + 2] += 1
