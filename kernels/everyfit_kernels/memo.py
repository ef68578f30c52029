"""A fixed-size table of the solutions below states, which threads share without waiting.

An entry is a header, the words of a state, and a count in 62-bit digits.
The header holds a version, odd while a write is under way, and the entry's worth, which is the nodes that it
saves. A reader that sees it change takes the entry as missing, so a count is never torn. Entries come in
pairs: one keeps what was dearest to find, one what came last.
"""

from typing import Any

from numba import types

from everyfit_kernels.bitboard import WORD, instruction, larger, smaller
from everyfit_kernels.jit import Words, step

DIGIT_BITS = 62
DIGIT = (1 << DIGIT_BITS) - 1
WORTH = (1 << 24) - 1
VERSION = WORTH + 1


@instruction(returns=types.int64)
def _header(builder: Any, table: Any, entry: Any) -> Any:
    builder.fence("acquire")
    return builder.load_atomic(table(entry, WORD(0)), "acquire", 8)


@instruction(returns=types.boolean)
def _claim(builder: Any, table: Any, entry: Any, old: Any, new: Any) -> Any:
    claimed = builder.extract_value(builder.cmpxchg(table(entry, WORD(0)), old, new, "acquire"), 1)
    builder.fence("release")
    return claimed


@instruction(returns=types.void)
def _publish(builder: Any, table: Any, entry: Any, header: Any) -> None:
    builder.store_atomic(header, table(entry, WORD(0)), "release", 8)


@step
def home(table: Words, mixed: int) -> int:
    """The first of a state's two entries, from its scrambled bits."""
    return int((mixed >> 31) * (len(table) >> 1) >> 32) << 1


@step
def recall(table: Words, pair: int, state: Words, count: Words) -> int:
    """Copy the state's count, if the table has it. Returns its worth, or else 0."""
    for entry in range(pair, pair + 2):
        header = _header(table, entry)
        differs = header & VERSION
        for word in range(len(state)):
            differs |= table[entry, 1 + word] ^ state[word]
        if not differs:
            for digit in range(len(count)):
                count[digit] = table[entry, 1 + len(state) + digit]
            return int(header & WORTH) if _header(table, entry) == header else 0
    return 0


@step
def remember(table: Words, pair: int, state: Words, count: Words, nodes: int) -> None:
    worth = smaller(larger(nodes, 1), WORTH)
    entry = pair + (_header(table, pair) & WORTH > worth)
    header = _header(table, entry)
    if header & VERSION or not _claim(table, entry, header, header + VERSION):
        return
    for word in range(len(state)):
        table[entry, 1 + word] = state[word]
    for digit in range(len(count)):
        table[entry, 1 + len(state) + digit] = count[digit]
    _publish(table, entry, (header & ~WORTH) + 2 * VERSION + worth)


@step
def is_zero(count: Words) -> bool:
    digits = 0
    for digit in range(len(count)):
        digits |= count[digit]
    return digits == 0


@step
def add(total: Words, count: Words) -> bool:
    """Add to `total`; False if it has too few digits."""
    carry = 0
    for digit in range(len(total)):
        carry += total[digit] + count[digit]
        total[digit] = carry & DIGIT
        carry >>= DIGIT_BITS
    return carry == 0


@step
def subtract(total: Words, before: Words, count: Words) -> None:
    borrow = 0
    for digit in range(len(total)):
        borrow += total[digit] - before[digit]
        count[digit] = borrow & DIGIT
        borrow >>= DIGIT_BITS
