"""The sets of pieces that `design` tries. A pool is a puzzle with more pieces than its board needs."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

import tomli_w

from everyfit.errors import InputError
from everyfit.grids.sets import piece_table
from everyfit.model.board import BoardPuzzle
from everyfit.validation import limits
from everyfit.validation.documents import Document, choose, fold

PieceSet: TypeAlias = tuple[int, ...]  # how many of each of the pool's pieces


def piece_sets(pool: BoardPuzzle) -> list[PieceSet]:
    """List every set with the right area. Neighbours in the list differ in few pieces, so they can share work."""
    areas = [len(piece.form) for piece in pool.pieces]
    wanted = len(pool.board.cells) - len(pool.group_cells)
    with_area = Counter(areas)
    order = sorted(
        range(len(areas)), key=lambda index: (with_area[areas[index]] > 1, -with_area[areas[index]], areas[index])
    )

    def choices(depth: int, area: int) -> list[tuple[int, int]]:
        """List each number of copies that the piece at this depth can have, with the area then left."""
        size = areas[order[depth]]
        return [(n, area - n * size) for n in range(min(pool.pieces[order[depth]].count, area // size), -1, -1)]

    @cache
    def completions(depth: int, area: int) -> int:
        """Count the ways in which the pieces from this depth on make up the area."""
        if depth == len(order):
            return int(area == 0)
        return sum(completions(depth + 1, rest) for _, rest in choices(depth, area))

    def extend(depth: int, area: int) -> Iterator[PieceSet]:
        if depth == len(order):
            yield tuple(taken)
            return
        for number, rest in choices(depth, area):
            if completions(depth + 1, rest):
                taken[order[depth]] = number
                yield from extend(depth + 1, rest)

    limits.check(completions(0, wanted), limits.PIECE_SETS, "sets of pieces")
    if not wanted or not completions(0, wanted):
        pool_area = sum(area * piece.count for area, piece in zip(areas, pool.pieces, strict=True))
        raise InputError(
            f"No set of these pieces has an area of {wanted}, the cells to cover. The whole pool has {pool_area}."
        )
    taken = [0] * len(areas)
    return list(extend(0, wanted))


def set_name(pool: BoardPuzzle, chosen: PieceSet) -> str:
    return " ".join(piece.name for piece, number in zip(pool.pieces, chosen, strict=True) for _ in range(number))


def parse_set(pool: BoardPuzzle, text: str) -> PieceSet:
    names = [piece.name for piece in pool.pieces]
    chosen = Counter(choose(word, names, "piece") for word in text.split())
    for piece in pool.pieces:
        if chosen[piece.name] > piece.count:
            raise InputError(f"The pool has only {piece.count} of piece {piece.name!r}.")
    return tuple(chosen[name] for name in names)


def set_document(pool: BoardPuzzle, chosen: PieceSet) -> Document:
    """Return the pool's document with just these pieces."""
    pieces = {}
    for (name, given), piece, number in zip(
        piece_table(pool.document["pieces"]).items(), pool.pieces, chosen, strict=True
    ):
        if number == piece.count:
            pieces[name] = given
        elif number:
            keys = given if isinstance(given, dict) else {"shape": given}
            pieces[name] = {key: value for key, value in keys.items() if fold(key) != "count"} | {"count": number}
    description = pool.description or f"The pieces {set_name(pool, chosen)} of {pool.name}."
    return pool.document | {"description": description, "pieces": pieces}


def set_text(pool: BoardPuzzle, chosen: PieceSet) -> str:
    return tomli_w.dumps(set_document(pool, chosen), multiline_strings=True)
