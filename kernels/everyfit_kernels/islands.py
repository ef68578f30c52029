"""Flood-fill pruning. An island is dead only if nothing that is left adds up to its size."""

from typing import NamedTuple

from everyfit_kernels.bitboard import (
    Bitboard,
    above,
    any_cell,
    down,
    load,
    lowest,
    size,
    up,
    width,
    without_lowest,
)
from everyfit_kernels.jit import Words, step

NEVER = 1 << 16  # more cells than any board has


class Islands(NamedTuple):
    links: Words  # [link] the cells that have a neighbour some way higher, then how far; at least two
    needy: Words  # [groups left] the cells that nothing could fill if they stood alone
    groups: Words  # [group] its cells
    counters: Words  # [shape] the mask of its counter in `left`, 0 if it has none
    areas: Words  # [shape]
    flood_from: int  # a search floods only while this many cells are empty; below, it costs more than it saves


@step
def _along(islands: Islands, link: int, cells: Bitboard) -> Bitboard:
    linked, distance = load(islands.links, link, cells), islands.links[link, width(cells)]
    reached: Bitboard = (down(cells, distance) & linked) | up(cells & linked, distance)
    return reached


@step
def neighbours(islands: Islands, cells: Bitboard) -> Bitboard:
    reached = _along(islands, 0, cells) | _along(islands, 1, cells)
    link = 2
    while link < len(islands.links):
        reached = reached | _along(islands, link, cells)
        link += 1
    return reached


@step
def has_lone_cell(islands: Islands, empty: Bitboard, needy: Bitboard) -> bool:
    """The first step of every flood fill at once: is there a dead island of one cell?"""
    return bool(any_cell(empty & needy & ~neighbours(islands, empty)))


@step
def flood(islands: Islands, empty: Bitboard, reached: Bitboard) -> Bitboard:
    """The empty cells that connect to those reached already."""
    while True:
        shore = neighbours(islands, reached) & empty & ~reached
        reached = reached | shore
        if not any_cell(shore):
            return reached


@step
def _sums(islands: Islands, left: int) -> int:
    """Bit n is set if some of the pieces left have n cells in all, for n below 63."""
    sums = 1
    for shape in range(len(islands.areas)):
        counter = islands.counters[shape]
        copies = (left & counter) >> lowest(counter) if counter else 63
        while copies and islands.areas[shape] < 63:
            sums |= sums << islands.areas[shape]
            copies -= 1
    return sums


@step
def has_dead_island(islands: Islands, empty: Bitboard, left: int) -> bool:
    sums = 0
    while any_cell(empty):
        island = flood(islands, empty, empty ^ without_lowest(empty))
        possible = sums = sums or _sums(islands, left)
        for group in range(len(islands.groups)):
            if left >> group & 1 and any_cell(island & load(islands.groups, group, empty)):
                possible |= possible << 1
        if size(island) < 63 and not possible >> size(island) & 1:
            return True
        empty = empty ^ island
    return False


@step
def has_dead_pocket(islands: Islands, board: Bitboard, empty: Bitboard, left: int) -> bool:
    """The same test, for a board filled from its low end. Flooding from the untouched end is quicker."""
    mainland = flood(islands, empty, empty & above(board ^ empty))
    return has_dead_island(islands, empty ^ mainland, left)
