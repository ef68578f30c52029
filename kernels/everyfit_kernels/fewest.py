"""The search that branches on the item with the fewest placements left.

It solves exact cover with bounds and colours (Knuth, The Art of Computer Programming 7.2.2.1, algorithms C and M)
on bitsets, so nothing is ever undone. A state has the live placements, which can still be added, and a move
removes those that share a row with it. Some live placement must cover any item that is short of its lower
bound, so trying each in turn misses nothing. If the item could take several, each try also gives up those
before it, so nothing is found twice. Once no item is short, the state is a solution, and any live
placement may extend it in the same way.

A state is three bitsets in the arena: the live placements; those together with the ones made, so that a covered
row never looks starved; and the key, which has a bit for each row that is covered and then each counter's uses.
"""

from typing import NamedTuple

from everyfit_kernels.bitboard import lowest, part, prefetch, rest, scramble, size, without_lowest
from everyfit_kernels.jit import Ints, Words, kernel, step
from everyfit_kernels.lanes import LANES, before, every, only, read, sizes, summed, write
from everyfit_kernels.memo import WORTH, add, home, is_zero, recall, remember, subtract
from everyfit_kernels.sheet import (
    BLOCKS,
    END,
    IDS,
    NONE,
    STRIDE,
    WORDS,
    bitset,
    condense,
    lay_out,
    padded,
    scarcest,
    starves,
)
from everyfit_kernels.walk import FINISHED, FULL, NODES, OVERFLOW, PAUSED, STARTED, STORED, TOP, Walk, is_whole, report

# A frame for each depth stands at the start of the arena.
SHEET, STATE, NEXT, LAST = range(4)  # places in the arena: its sheet (0 for the first), its state, its moves to try
ROW, OPEN, PURE = range(4, 7)  # the row that it branches on; its exact rows; whether its key says all about it
BEGAN, HOME, USUAL = range(7, 10)  # the work before it; its place in the memo or -1; the usual work at its depth
FRAME = 2 * LANES
CREDIT = 10  # what the memo has gained at its depth; below 0, the visits until it is tried again
SAVED, DEEPEST = range(11, 13)  # in the first frame: the work that the memo saved; the depths that have a USUAL
STOP = -1  # the move that ends a solution
LOOKUP, TRIAL, REST = 2, 1 << 12, 1 << 15  # the work of asking the memo, its first credit, and its pause
SMOOTHING = 4  # USUAL is 2**this times a running mean


class RowRules(NamedTuple):
    """The rows are the exact ones, the counted ones, those that are covered at most once, and one that all have."""

    sheet: Words  # of all placements
    first: Ints  # [placement] its first entry, its first counted one, its end, and its number of exact rows
    rows: Ints  # [entry]
    effects: Ints  # [entry] the row whose placements it rules out, or for a counted row its uses
    bounds: Words  # [counter] lower, upper, and the most uses of one placement
    root: Words  # the first state
    exact: int
    all_rows: int
    marks: int  # the words of a key before the counters
    open_rows: int  # exact rows of the first state
    room: int  # the most of the arena that one frame takes
    memo_from: int  # the usual work below a state, from which it is worth a look in the memo
    condense_from: int  # the same for making a smaller sheet


@step
def _move(rules: RowRules, sheet: Words, state: Words, child: Words, placement: int, row: int) -> bool:
    """Write the live and made placements after a move on a row. False if that would pass an upper bound."""
    stride, own, fits = sheet[STRIDE], rules.first[sheet[sheet[IDS] + placement]], True
    uses, bit = 2 * stride + rules.marks - rules.exact, 1 << (placement & 63)
    for word in range(0, stride, LANES):
        gone, lane = every(0), (placement >> 6) - word
        for entry in range(own[0], own[1]):
            gone = gone | read(sheet, bitset(sheet, rules.effects[entry]) + word)
        for entry in range(own[1], own[2]):
            counted = rules.rows[entry]
            spare = rules.bounds[counted - rules.exact, 1] - state[uses + counted] - rules.effects[entry]
            gone, fits = gone | read(sheet, bitset(sheet, counted) + word) & every(-(spare == 0)), fits & (spare >= 0)
        if row >= rules.exact:
            gone = gone | read(sheet, bitset(sheet, row) + word) & (before(lane) | only(lane, bit | bit - 1))
        live = read(state, word)
        write(child, word, live & ~gone)
        write(child, stride + word, read(state, stride + word) ^ live & gone | only(lane, bit))
    return fits


@step
def _mark(rules: RowRules, key: Words, child: Words, placement: int) -> None:
    own = rules.first[placement]
    for word in range(rules.marks + len(rules.bounds)):
        child[word] = key[word]
    for entry in range(own[0], own[1]):
        child[rules.rows[entry] >> 6] |= 1 << (rules.rows[entry] & 63)
    for entry in range(own[1], own[2]):
        child[rules.marks + rules.rows[entry] - rules.exact] += rules.effects[entry]


@step
def _choose(rules: RowRules, sheet: Words, state: Words) -> int:
    """The row to branch on, or -1 if a counter can no longer reach its lower bound."""
    row, fewest = scarcest(sheet, state)
    row = rules.all_rows - 1 if fewest == NONE else row
    for counter in range(len(rules.bounds)):
        short = rules.bounds[counter, 0] - state[2 * sheet[STRIDE] + rules.marks + counter]
        if short > 0:
            ways, start = 1 - (short if rules.bounds[counter, 2] == 1 else 1), bitset(sheet, rules.exact + counter)
            for word in range(sheet[WORDS]):
                ways += size(sheet[start + word] & state[word])
            row, fewest = rules.exact + counter if ways < fewest else row, min(ways, fewest)
    return row if fewest > 0 else -1


@step
def _list_moves(rules: RowRules, sheet: Words, state: Words, row: int, moves: Words) -> int:
    """List the row's live placements that starve no exact row, and return their number.

    Whether one does is a coin toss to the processor, so no branch is taken on it.
    """
    start, count = bitset(sheet, row), 0
    for word in range(sheet[WORDS]):
        bits = sheet[start + word] & state[word]
        at, count = count, count + size(bits)
        while True:  # two at a time, whether there are so many or not
            moves[at], bits = word << 6 | lowest(bits), without_lowest(bits)
            moves[at + 1], bits = word << 6 | lowest(bits), without_lowest(bits)
            at += 2
            if not bits:
                break
    child, kept = rest(moves, padded(count + 1)), 0
    for at in range(count):
        moves[kept] = moves[at]
        fits = _move(rules, sheet, state, child, moves[at], row)
        kept += fits & (not starves(sheet, rest(child, sheet[STRIDE])))
    return kept


@step
def _condense_if_it_pays(rules: RowRules, sheet: Words, arena: Words, frame: Words) -> bool:
    """Put a smaller sheet after the frame's state, and the state on that sheet after it."""
    state, keys, cost = (
        rest(arena, frame[STATE]),
        len(rules.root) - 2 * rules.sheet[STRIDE],
        sheet[WORDS] * sheet[BLOCKS],
    )
    live, at = every(0), frame[STATE] + 2 * sheet[STRIDE] + keys
    for word in range(0, sheet[STRIDE], LANES):
        live = live + sizes(read(state, word))
    new, placements = rest(arena, at), summed(live)
    lay_out(new, placements, frame[OPEN], rules.all_rows)
    saving, squeezed = cost - new[WORDS] * new[BLOCKS], sheet[WORDS] * (frame[OPEN] + rules.all_rows - rules.exact)
    pays = 2 * saving >= cost and (frame[USUAL] >> SMOOTHING) * saving * LANES > rules.condense_from * squeezed
    if not pays or at + new[END] + rules.room > len(arena) - len(arena) // 4:
        return False
    key, after = rest(state, 2 * sheet[STRIDE]), rest(new, new[END])
    condense(sheet, new, state, key, rules.exact, rules.all_rows, after)
    for word in range(new[STRIDE]):
        more = placements - 64 * word
        after[word] = after[new[STRIDE] + word] = -1 if more >= 64 else (1 << max(more, 0)) - 1
    for word in range(keys):
        after[2 * new[STRIDE] + word] = key[word]
    frame[SHEET], frame[STATE] = at, at + new[END]
    return True


@step
def _shared_moves(walk: Walk) -> int:
    """How many moves the next start shares with the one before."""
    start, depth = walk.cursor[STARTED], 0
    while depth + 1 < walk.starts.shape[1] and walk.starts[start, depth] == walk.starts[start - 1, depth]:
        depth += 1
    return depth


@step
def _asks_memo(frame: Words) -> bool:
    """Small subtrees are looked up only while that pays, and now and then to see whether it has begun to."""
    credit = frame[CREDIT]
    frame[CREDIT] = TRIAL if credit == -1 else credit + 1 if credit < 0 else credit if credit >= LOOKUP else -REST
    return bool(frame[CREDIT] > 0 or frame[USUAL] >> SMOOTHING > 128)


@step
def _home(memo: Words, key: Words) -> int:
    mixed = 0
    for word in range(len(key)):
        mixed = scramble(key[word], mixed)
    return home(memo, mixed)


@kernel
def fewest(rules: RowRules, memo: Words, walk: Walk, budget: int) -> int:
    """Walk on for `budget` nodes. Above the floor, moves are those of the starts, on the first sheet.

    How much work a state takes is learnt depth by depth. That decides where the memo is asked and where a
    sheet is condensed, neither of which changes what is found or its order.
    """
    arena, cursor, floor, count = walk.stack[0], walk.cursor, walk.starts.shape[1], walk.before[-1]
    depth, nodes, status = cursor[TOP] - 1, cursor[NODES], PAUSED
    end, keys, key_words = nodes + budget, len(rules.root) - 2 * rules.sheet[STRIDE], rules.marks + len(rules.bounds)
    entering = depth < 0
    if entering:
        depth, at = 0, len(walk.path) * FRAME
        for word in range(len(rules.root)):
            arena[at + word] = rules.root[word]
        arena[SHEET], arena[STATE], arena[OPEN], arena[PURE] = 0, at, rules.open_rows, 1
        arena[SAVED], arena[DEEPEST] = 0, 0
        if not len(walk.starts) or starves(rules.sheet, rest(rules.root, rules.sheet[STRIDE])):
            return FINISHED
        cursor[STARTED] = floor == 0
    while entering or nodes < end:
        frame = rest(arena, depth * FRAME)
        sheet = rest(arena, frame[SHEET]) if frame[SHEET] else rules.sheet
        if entering:
            entering = False
            if frame[STATE] + rules.room > len(arena):
                return FULL
            if depth == arena[DEEPEST]:
                frame[USUAL], frame[CREDIT], arena[DEEPEST] = 16 * rules.condense_from << SMOOTHING, TRIAL, depth + 1
            usual = frame[USUAL] >> SMOOTHING
            if floor <= depth < walk.stop - 1 and usual > rules.condense_from and sheet[WORDS] * sheet[BLOCKS] > 1:
                sheet = rest(arena, frame[SHEET]) if _condense_if_it_pays(rules, sheet, arena, frame) else sheet
            state, first = rest(arena, frame[STATE]), frame[STATE] + 2 * sheet[STRIDE] + keys
            key, pair = part(state, 2 * sheet[STRIDE], key_words), -1
            if len(memo) and frame[PURE] and usual >= rules.memo_from and depth >= floor and _asks_memo(frame):
                pair = _home(memo, key)
                prefetch(memo, pair, 0)
            plain = depth < floor and frame[OPEN] > 0 and not len(rules.bounds)
            row = frame[ROW] = 0 if plain else _choose(rules, sheet, state)
            last, arena[first] = first + (row == rules.all_rows - 1), STOP
            if depth >= floor and row >= 0:
                last += _list_moves(rules, sheet, state, row, rest(arena, last))
            frame[NEXT], frame[LAST], frame[BEGAN], frame[HOME] = first, last, nodes + arena[SAVED], -1
            if pair >= 0 and last > first + 1:
                worth = recall(memo, pair, key, count)
                frame[CREDIT] = min(frame[CREDIT] + worth - LOOKUP, REST) if frame[CREDIT] > 0 else frame[CREDIT]
                if worth and (not len(walk.found) or is_zero(count)):  # a listing can skip only what has no solution
                    frame[NEXT], arena[SAVED] = last, arena[SAVED] + worth
                    if not add(walk.total, count):
                        return OVERFLOW
                else:
                    frame[HOME] = pair
                    for digit in range(len(count)):
                        walk.before[depth, digit] = walk.total[digit]
        state = rest(arena, frame[STATE])
        if depth < floor:
            if cursor[STARTED] == len(walk.starts):
                status = FINISHED
                break
            if frame[NEXT] < 0 and _shared_moves(walk) < depth:
                depth = _shared_moves(walk)
                continue
            move, frame[NEXT] = walk.starts[cursor[STARTED], depth], -1
            cursor[STARTED] += move == STOP or depth + 1 == floor
        elif frame[NEXT] < frame[LAST]:
            move = arena[frame[NEXT]]
            frame[NEXT] += 1
            nodes += move != STOP
        else:
            work = min(nodes + arena[SAVED] - frame[BEGAN], WORTH)
            frame[USUAL] += work - (frame[USUAL] >> SMOOTHING)
            if frame[HOME] >= 0 and len(memo):
                key = part(state, 2 * sheet[STRIDE], key_words)
                subtract(walk.total, walk.before[depth], count)
                remember(memo, _home(memo, key), key, count, work)
                cursor[STORED] += 1
            if depth == 0:
                status = FINISHED
                break
            depth -= 1
            continue
        if move == STOP:
            if report(walk, depth):
                break
            continue
        placement = walk.path[depth + 1] = sheet[sheet[IDS] + move]
        if depth + 1 == walk.stop:
            if not is_whole(walk) and report(walk, depth + 1):
                break
            continue
        row, below, at = frame[ROW], rest(frame, FRAME), padded(frame[LAST])
        _move(rules, sheet, state, rest(arena, at), move, row)
        _mark(rules, rest(state, 2 * sheet[STRIDE]), rest(arena, at + 2 * sheet[STRIDE]), placement)
        below[SHEET], below[STATE], below[OPEN] = frame[SHEET], at, frame[OPEN] - rules.first[placement, 3]
        below[PURE] = frame[PURE] and row < rules.exact
        depth, entering = depth + 1, True
    cursor[TOP], cursor[NODES] = depth + 1, nodes
    return status
