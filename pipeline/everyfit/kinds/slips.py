"""Slips that a packing file shows: the likeliest cause of a wrong area, unheeded colours and broken pieces."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from everyfit.errors import InputError, plural
from everyfit.grids.square import Squares
from everyfit.model.board import BoardPuzzle

AS_GAP = "Only '.' is a gap: draw '.' in its place."
SOME_PIECES = 'If only some of the pieces are to be used, give a range, such as count = "0-1" at the top of the file.'
SOME_CELLS = 'If cells may stay empty, add optional = true; for as many of each piece as fit, count = "any".'


def check_area(puzzle: BoardPuzzle, groups: Sequence[Sequence[int]] = ()) -> None:
    """A target leaves one cell of each of the `groups` uncovered."""
    cells, optional, shapes = len(puzzle.board.words), puzzle.optional, puzzle.shapes
    least, most = sum(s.fewest * s.area for s in shapes), sum(s.most * s.area for s in shapes)
    room, needed = cells - len(groups), cells - len(optional) - sum(not optional.issuperset(group) for group in groups)
    too_large = least > room
    if not too_large and (most >= needed or any(map(puzzle.is_plentiful, shapes))):
        return
    area, wanted = (least, room) if too_large else (most, needed)
    bound = "" if least == most else "at least " if too_large else "at most "
    less = f"{cells - wanted} {'left open' if wanted == room else 'that may stay empty'}"
    board = f"{wanted} to cover ({cells}, less {less})" if wanted < cells else cells
    counts = [piece.fewest if too_large else piece.count for piece in puzzle.pieces]
    sizes = ", ".join(
        f"{piece.name} {len(piece.form)}" + f" x {count}" * (count != 1)
        for piece, count in zip(puzzle.pieces, counts, strict=True)
    )
    unlisted = _unlisted(puzzle, optional.union(*groups))
    cause = next(_causes(puzzle, unlisted, area - wanted)) + " " if least == most else ""
    raise InputError(
        f"No solution is possible: the pieces have an area of {bound}{area} cells, but the board has {board}. "
        f"{cause}The pieces' areas are: {sizes}. {SOME_PIECES if too_large else SOME_CELLS}"
    )


def ignored_colours(puzzle: BoardPuzzle, labelled: Collection[int]) -> list[str]:
    """A warning if the drawings tell cells apart, which packing does not."""
    board = _unlisted(puzzle, labelled)
    colours = set(_mixed(puzzle))
    if len(board) > 1 and (colours or any(word in board for p in puzzle.pieces for word in p.drawn if word != "#")):
        colours |= set(board)
    if not colours:
        return []
    return [
        f"Packing ignores {_listed(sorted(colours - {'#'}))}: all but '.' are plain cells, and any cell may lie on "
        'any. If colours must match, use kind = "terrain".'
    ]


def broken_pieces(puzzle: BoardPuzzle) -> list[str]:
    """A warning for pieces in separate parts. They are allowed, but more often a row has slipped."""
    islands = puzzle.board.grid.islands
    broken = [piece.name for piece in puzzle.pieces if len(islands(point for point, _ in piece.form)) > 1]
    return [f"The cells of {_listed(broken)} do not all join. Each piece still moves as one."] if broken else []


def _unlisted(puzzle: BoardPuzzle, labelled: Collection[int]) -> Counter[str]:
    """The words on the board's cells that are in no group."""
    board = puzzle.board
    return Counter(word for cell, word in zip(board.cells, board.words.values(), strict=True) if cell not in labelled)


def _mixed(puzzle: BoardPuzzle) -> Counter[str]:
    """The area that each word has in the pieces that are drawn with several, unless they are marks."""
    pieces = [p for p in puzzle.pieces if len(set(p.drawn)) > 1 and not any(mark for _, mark in p.form)]
    return Counter(word for piece in pieces for word in piece.drawn * piece.count)


def _listed(words: list[str]) -> str:
    *others, last = map(repr, words[:6])
    return ", ".join([*others, last, "..."]) if words[6:] else f"{', '.join(others)} and {last}" if others else last


def _causes(puzzle: BoardPuzzle, board: Counter[str], excess: int) -> Iterator[str]:
    """Those whose mend gives exactly the right area come first."""
    mixed, cells = _mixed(puzzle), len(puzzle.board.words)
    labels = [word for word, uses in board.items() if uses == 1 and word != "#"]
    # Of two symbols that would do, the one in a corner is the likelier gap, and '#' the likelier cell.
    corners = [piece.drawn[-1] for piece in puzzle.pieces]
    for word in sorted(mixed | board, key=lambda word: (word == "#", word not in corners)):
        on_board = board[word] if board[word] < cells and (word not in labels or len(labels) < 3) else 0
        for place, change in (
            ("in the pieces", mixed[word]),
            ("on the board", -on_board),
            ("in the pieces and on the board", mixed[word] - on_board),
        ):
            if change == excess:
                yield f"{word!r} {place} was taken for a cell. {AS_GAP}"
    if isinstance(puzzle.board.grid, Squares) and puzzle.board.volume - cells - board["#"] == excess and board["#"]:
        yield "'#' on the board was taken for a cell, and '.' for a gap. If '#' is a wall, swap the two."
    if len(labels) > 1 and -len(labels) // 2 <= excess < 0:
        yield (
            f"The board has labelled cells, such as {_listed(labels[:3])}, "
            + (
                "that are in no group of [targets]."
                if sum(board.values()) < cells
                else "but the file has no [targets]."
            )
            + ' To leave one cell of a group open, list its labels there, as in month = "Jan Feb Mar".'
        )
    yield from _piece_causes(puzzle, excess)
    if odd := sorted({*mixed, *(board if len(board) > 1 else ())} - {"#"}):
        yield f"Each of {_listed(odd)} was taken for one cell. Only '.' is a gap, and a box is written as \"6x10\"."
    if excess < 0:
        yield f"A piece or a `count` may be missing, for {plural(-excess, 'more cell')}."
    yield f"That is {plural(excess, 'cell')} too many. To choose among the pieces, use `design`."


def _piece_causes(puzzle: BoardPuzzle, excess: int) -> Iterator[str]:
    pieces, areas = puzzle.pieces, Counter(len(piece.form) for piece in puzzle.pieces)
    usual, most = areas.most_common(1)[0]
    for piece in pieces:
        if most == len(pieces) - 1 > 1 and (len(piece.form) - usual) * piece.count == excess:
            yield f"Piece {piece.name} has {plural(len(piece.form), 'cell')}, where all the others have {usual}."
    for shape in puzzle.shapes:
        if shape.pieces[1:] and shape.area == excess:
            yield f"Pieces {' and '.join(pieces[at].name for at in shape.pieces[:2])} are alike: is one listed twice?"
    for piece in pieces:
        fewer, rest = divmod(excess, len(piece.form))
        if not rest and fewer < piece.count and (len(pieces) == 1 or piece.count > 1):
            yield f"With count = {piece.count - fewer} for piece {piece.name}, the areas would agree."
    if abs(excess) in areas:
        yield f"One piece of {plural(abs(excess), 'cell')} seems to be {'missing' if excess < 0 else 'too many'}."
