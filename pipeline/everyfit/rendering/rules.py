"""States the rules that all puzzles with a board share, from the parsed puzzle and never from its description.

The booklet, the help of the page to play on, and the report all get them through `BoardRenderer.rules`, to which a
kind adds its own. So each rule must be true on all three, and must read well without its heading.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from everyfit.errors import listed
from everyfit.model.board import BoardPuzzle, Piece

# By whether a flat piece may be turned, and whether it may be flipped.
FLAT_MOVES = {
    (True, True): "may be turned, and flipped over",
    (True, False): "may be turned, but not flipped over",
    (False, True): "may be flipped over from left to right, but not turned",
    (False, False): "must lie as drawn, neither turned nor flipped over",
}


def board_rules(puzzle: BoardPuzzle) -> dict[str, str]:
    """Return the rules by heading, leaving out those that do not apply."""
    rules = {
        "Goal": _goal(puzzle),
        "Open": _open_cells(puzzle),
        "Optional": _optional_cells(puzzle),
        "Layers": _layers(puzzle),
        f"{puzzle.piece_noun.capitalize()}s": _counts(puzzle),
        "Turning": _moves(puzzle),
        "Parts": _parts(puzzle),
    }
    return {heading: rule for heading, rule in rules.items() if rule}


def _pieces(puzzle: BoardPuzzle) -> list[Piece]:
    return [piece for piece in puzzle.pieces if piece.count]


def _leaves_open(puzzle: BoardPuzzle) -> int:
    """Count the cells that the first target leaves open."""
    return len(puzzle.open_cells(puzzle.labels(np.zeros(puzzle.code_width, np.uint8))))


def _is_all_optional(puzzle: BoardPuzzle) -> bool:
    return len(puzzle.optional) == len(puzzle.board.cells)


def _goal(puzzle: BoardPuzzle) -> str:
    board = puzzle.board
    noun = puzzle.piece_noun
    is_stack = board.box[0] > 1
    exceptions = []
    if _leaves_open(puzzle):
        exceptions.append("stay open")
    if puzzle.optional:
        exceptions.append("may stay empty")
    but = f", except those that {listed(exceptions, 'or')}" if exceptions else ""
    task = f"Fit the {noun}s in." if _is_all_optional(puzzle) else f"{'Fill' if is_stack else 'Cover'} every cell{but}."
    shape = f"{'stack' if is_stack else 'grid'} of {board.grid.name.split()[0]}"
    return f"The board is a {shape}. {task} No {noun} may overlap another or stick out."


def _open_cells(puzzle: BoardPuzzle) -> str:
    groups = list(puzzle.choices)
    if puzzle.date_units:
        return f"Leave the date open: put no piece on its {listed(groups, 'or')}."
    if len(groups) > 1:
        return f"Leave the chosen cells open: one each for {listed(groups)}."
    cells = _leaves_open(puzzle)
    return f"Leave the chosen {'cell' if cells == 1 else 'cells'} open." if cells else ""


def _optional_cells(puzzle: BoardPuzzle) -> str:
    cells = len(puzzle.optional)
    if _is_all_optional(puzzle):
        return "Any cell may stay empty."
    subject = "The cell" if cells == 1 else f"The {cells:,} cells"
    return f"{subject} with a dashed edge may be covered or stay empty." if cells else ""


def _layers(puzzle: BoardPuzzle) -> str:
    board = puzzle.board
    if board.box[0] == 1:
        return ""
    rule = f"The board has {board.box[0]} layers. A picture shows each layer from above, the bottom layer first."
    if board.grid.round:
        rule += " Balls rest in the hollows of the layer below, which shows faintly."
    return f"{rule} A piece may reach through several layers."


def _by_piece(puzzle: BoardPuzzle, phrase_of: Callable[[Piece], str]) -> list[tuple[str, str]]:
    """Group the pieces that share a phrase. Return a subject in the singular for each group, with the phrase.

    The largest group comes last, and is not listed by name.
    """
    groups = defaultdict(list)
    for piece in _pieces(puzzle):
        groups[phrase_of(piece)].append(piece.name)
    noun = puzzle.piece_noun
    ordered = sorted(groups.items(), key=lambda group: len(group[1]))
    told: list[tuple[str, str]] = []
    for phrase, names in ordered:
        if len(names) == 1:
            subject = f"the {noun} {names[0]}"
        elif phrase == ordered[-1][0]:
            subject = f"each other {noun}" if told else f"each {noun}"
        else:
            subject = f"each of {listed(names)}"
        told.append((subject, phrase))
    return told


def _counts(puzzle: BoardPuzzle) -> str:
    def how_often(piece: Piece) -> str:
        if not piece.optional_copies:
            return _times(piece.count)
        if piece.count > 1 and piece.optional_copies >= puzzle.room_for(len(piece.form)):
            return f"at least {_times(piece.fewest)}" if piece.fewest else "as often as you like, or not at all"
        if piece.fewest:
            return f"from {piece.fewest:,} to {piece.count:,} times"
        return "once or not at all" if piece.count == 1 else f"up to {piece.count:,} times, or not at all"

    sentences = [f"Use {subject} {phrase}." for subject, phrase in _by_piece(puzzle, how_often)]
    if any(shape.most > 1 for shape in puzzle.shapes):
        sentences.append(f"Swapping two identical {puzzle.piece_noun}s makes no new solution.")
    return " ".join(sentences)


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def _moves(puzzle: BoardPuzzle) -> str:
    can_flip = any(motion.mirrors for motion in puzzle.motions)

    def moves(piece: Piece) -> str:
        if puzzle.board.grid.solid:
            return "may be turned any way in space" if piece.rotate else FLAT_MOVES[False, False]
        return FLAT_MOVES[piece.rotate, piece.flip and can_flip]

    return " ".join(f"{subject[0].upper()}{subject[1:]} {phrase}." for subject, phrase in _by_piece(puzzle, moves))


def _parts(puzzle: BoardPuzzle) -> str:
    islands = puzzle.board.grid.islands
    names = [piece.name for piece in _pieces(puzzle) if len(islands(point for point, _ in piece.form)) > 1]
    return f"The separate parts of {listed(names, 'or')} keep their distance, and move as one piece." if names else ""
