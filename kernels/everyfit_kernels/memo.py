"""A fixed-size table of the solutions below states, which threads share without waiting.

An entry is a header, `left`, `empty` and a count in 62-bit digits. The header holds a version, odd while
a write is under way, and the entry's worth. A reader that sees it change takes the entry as missing, so
a count is never torn. Entries come in pairs: one keeps what was dearest to find, one what came last.
"""

from typing import Any

from numba import types

from everyfit_kernels.bitboard import WORD, Bitboard, instruction, scramble, width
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


@instruction(returns=types.int64)
def _word(builder: Any, bits: Any, index: Any) -> Any:
    word = builder.extract_value(bits, 0)
    for other in range(1, bits.type.count):
        chosen = builder.icmp_signed("==", index, WORD(other))
        word = builder.select(chosen, builder.extract_value(bits, other), word)
    return word


@step
def home(table: Words, empty: Bitboard, left: int) -> int:
    """The first of the state's two entries."""
    return int((scramble(empty, left) >> 31) * (len(table) >> 1) >> 32) << 1


@step
def recall(table: Words, pair: int, empty: Bitboard, left: int, count: Words) -> bool:
    """Copy the state's count, if the table has it."""
    for entry in range(pair, pair + 2):
        header = _header(table, entry)
        differs = (header & VERSION) | (table[entry, 1] ^ left)
        for word in range(width(empty)):
            differs |= table[entry, 2 + word] ^ _word(empty, word)
        if not differs:
            for digit in range(len(count)):
                count[digit] = table[entry, 2 + width(empty) + digit]
            return bool(_header(table, entry) == header)
    return False


@step
def remember(table: Words, empty: Bitboard, left: int, count: Words, nodes: int) -> None:
    entry, worth = home(table, empty, left), min(nodes, WORTH)
    entry += _header(table, entry) & WORTH > worth
    header = _header(table, entry)
    if header & VERSION or not _claim(table, entry, header, header + VERSION):
        return
    table[entry, 1] = left
    for word in range(width(empty)):
        table[entry, 2 + word] = _word(empty, word)
    for digit in range(len(count)):
        table[entry, 2 + width(empty) + digit] = count[digit]
    _publish(table, entry, (header & ~WORTH) + 2 * VERSION + worth)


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
