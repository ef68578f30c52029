"""The search that always fills the lowest empty cell."""

from typing import NamedTuple

from everyfit_kernels.bitboard import (
    Bitboard,
    any_cell,
    load,
    lowest,
    prefetch,
    size,
    store,
    width,
    without_lowest,
)
from everyfit_kernels.islands import NEVER, Islands, has_dead_island, has_dead_pocket, has_lone_cell
from everyfit_kernels.jit import Words, kernel, step
from everyfit_kernels.memo import add, home, recall, remember, subtract
from everyfit_kernels.moves import Moves, fitting
from everyfit_kernels.walk import FINISHED, NODES, OVERFLOW, PAUSED, STARTED, STORED, TOP, Walk, report


class Memo(NamedTuple):
    table: Words
    above: int  # states at this depth and below are quicker to search again than to look up


@step
def _put(stack: Words, top: int, empty: Bitboard, left: int, note: int) -> None:
    store(stack, top, empty)
    stack[top, width(empty)] = left
    stack[top, width(empty) + 1] = note


@step
def _begin(moves: Moves, walk: Walk, empty: Bitboard, left: int) -> None:
    """Make the moves of the next start, and put the state they lead to on the stack."""
    depth, slot = walk.starts.shape[1], 0
    for index in range(depth):
        slot = walk.path[index + 1] = walk.starts[walk.cursor[STARTED], index]
        empty = empty ^ load(moves.takes, slot, empty)
        left -= moves.takes[slot, width(empty)]
    walk.cursor[STARTED] += 1
    _put(walk.stack, 0, empty, left, slot << 16 | depth)


@step
def _branch(moves: Moves, islands: Islands, stack: Words, top: int, empty: Bitboard, left: int, depth: int) -> int:
    """Stack the state's children. A dead child is written over, which is cheaper than a branch."""
    cell, social = lowest(empty), load(islands.social, 0, empty)
    if left & moves.overdue[cell]:
        return top
    bank = cell * moves.banks
    while True:
        fits = fitting(moves, bank, cell, empty, left)
        while fits:
            slot = bank << 6 | lowest(fits)
            fits = without_lowest(fits)
            child = empty ^ load(moves.takes, slot, empty)
            _put(stack, top, child, left - moves.takes[slot, width(empty)], slot << 16 | depth + 1)
            top += not has_lone_cell(islands, child, social)
        bank += 1
        if bank == (cell + 1) * moves.banks:
            return top


@kernel
def search(moves: Moves, islands: Islands, memo: Memo, board: Bitboard, pieces: int, walk: Walk, budget: int) -> int:
    """Walk on for `budget` nodes.

    The stack holds states still to visit, each with a note of its slot and depth, so paths come in
    falling order of slots. Under the children of a state that is worth remembering lies the state itself
    with a negative note: when that surfaces, all that the total has gained since belongs to the state.
    """
    stack, cursor, words, count = walk.stack, walk.cursor, width(board), walk.before[-1]
    top, nodes, status = cursor[TOP], cursor[NODES], PAUSED
    end = nodes + budget
    while nodes < end:
        if top == 0:
            if cursor[STARTED] == len(walk.starts):
                status = FINISHED
                break
            _begin(moves, walk, board, pieces)
            top = 1
            nodes -= 1  # the walk that found a start has counted it
        top -= 1
        empty, left, note = load(stack, top, board), stack[top, words], stack[top, words + 1]
        if note < 0:
            subtract(walk.total, walk.before[~note & 0xFFFF], count)
            remember(memo.table, empty, left, count, nodes - (~note >> 16))
            cursor[STORED] += 1
            continue
        nodes += 1
        depth, cells = note & 0xFFFF, size(empty)
        walk.path[depth] = note >> 16
        if depth == walk.stop or not any_cell(empty):
            if report(walk):
                break
        elif cells >= islands.flood_from and has_dead_pocket(islands, board, empty, left):
            continue
        elif depth >= memo.above:
            top = _branch(moves, islands, stack, top, empty, left, depth)
        else:
            pair = home(memo.table, empty, left)
            prefetch(memo.table, pair, 0)
            above = _branch(moves, islands, stack, top + 1, empty, left, depth)
            if above == top + 1:
                continue
            if recall(memo.table, pair, empty, left, count):
                if not len(walk.found):
                    if add(walk.total, count):
                        continue
                    status = OVERFLOW
                    break
                if count[0] == 0:  # a listing can skip only what has no solution
                    continue
            for digit in range(len(walk.total)):
                walk.before[depth, digit] = walk.total[digit]
            stack[top, words + 1] = ~(nodes << 16 | depth)
            top = above
    cursor[TOP], cursor[NODES] = top, nodes
    return status


@kernel
def drop_dead_moves(moves: Moves, islands: Islands, board: Bitboard, left: int) -> None:
    """Stop offering the moves that do not fit the board as it is, or would leave a dead island on it."""
    for bank in range(len(moves.offered)):
        fits = moves.offered[bank] = fitting(moves, bank, bank // moves.banks, board, left)
        while fits and islands.flood_from < NEVER:
            slot = bank << 6 | lowest(fits)
            fits = without_lowest(fits)
            empty = board ^ load(moves.takes, slot, board)
            if has_dead_island(islands, empty, left - moves.takes[slot, width(board)]):
                moves.offered[bank] &= ~(1 << (slot & 63))
