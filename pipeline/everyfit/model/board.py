"""`BoardPuzzle`, the base class of the puzzles that put pieces on a board.

cell     A place on the board, numbered row by row through the box round the board.
form     A piece in one orientation: its points, each with the marks that it shows.
shape    All the pieces that have the same forms. Swapping two of them makes no new solution.
copy     One of a piece's `count` uses. Each copy has a column in the solutions table.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, cast

import msgspec

from everyfit.errors import InputError, option, plural, suggest
from everyfit.grids.geometry import Form, Motion
from everyfit.grids.grid import Drawing
from everyfit.grids.registry import GRIDS, parse_drawing
from everyfit.grids.square import Squares
from everyfit.model.puzzle import Labels, Puzzle
from everyfit.validation import limits
from everyfit.validation.documents import choose, fold, split_group


class BoardFile(msgspec.Struct, kw_only=True):
    """The keys that the file of every puzzle on a board has."""

    kind: str
    board: str
    name: str = ""
    description: str = ""
    rotate: bool = True
    grid: str = "square"
    block: str | list[str | int] = ""

    @property
    def grid_name(self) -> str:
        return choose(self.grid, GRIDS, "grid")

    def read_board(self) -> Drawing:
        """Parse the board, and take off its blocked cells."""
        drawn = parse_drawing(self.board, "the board", GRIDS[self.grid_name])
        blocked = words_labelled(drawn, self.block, f"{option('block')} takes labels of the board's cells")
        words = {point: word for point, word in drawn.words.items() if word not in blocked}
        if not words:
            raise InputError(f"{option('block')} leaves no cell of the board.")
        return Drawing(drawn.grid, drawn.box, words)


def words_labelled(board: Drawing, labels: str | list[str | int], complaint: str) -> set[str]:
    """Find the words of a drawing that the labels name, in any letter case.

    `complaint` begins the error message for a label that names no word.
    """
    drawn = dict.fromkeys(board.words.values())
    words = set()
    for label in split_group(labels):
        matches = [label] if label in drawn else [word for word in drawn if fold(word) == fold(label)]
        if not matches:
            advice = suggest(label, drawn) if drawn.keys() - {"#"} else "The board has no labels."
            raise InputError(f"{complaint}, and no cell is drawn as {label!r}. {advice}")
        words.update(matches)
    return words


@dataclass(frozen=True)
class Piece:
    """A piece as the file gives it. A solution uses between `fewest` and `count` copies."""

    name: str
    form: Form
    count: int = 1  # the most copies that a solution has
    flip: bool = True
    rotate: bool = True
    drawing: Drawing | None = field(default=None, compare=False)
    optional_copies: int = 0  # the copies that a solution may leave out; they come last
    own_score: int | None = None

    @property
    def score(self) -> int:
        """What each copy adds to a solution's score."""
        return len(self.form) if self.own_score is None else self.own_score

    @property
    def drawn(self) -> tuple[str, ...]:
        """The word in each cell of the piece's drawing."""
        return tuple(self.drawing.words.values()) if self.drawing else ()

    @property
    def fewest(self) -> int:
        return self.count - self.optional_copies

    @property
    def copies(self) -> list[str]:
        """The names of the copies: "L" for a single one, or else "L_1", "L_2" and so on."""
        return [self.name] if self.count == 1 else [f"{self.name}_{n + 1}" for n in range(self.count)]


def room_for(area: int, pieces: Sequence[Piece], board: Drawing) -> int:
    """Count the optional copies of this area that fit beside the required copies.

    The result is at least 1, so that a range of counts stays a range.
    """
    required_area = sum(piece.fewest * len(piece.form) for piece in pieces)
    return max(1, (len(board.words) - required_area) // area)


class Orientation(NamedTuple):
    rotation: int | None
    flipped: bool | None


class Shape(NamedTuple):
    """Pieces that cannot be told apart: they have the same forms and the same score."""

    pieces: list[int]  # their indices in the puzzle
    fewest: int  # copies in a solution, of all these pieces together
    most: int
    area: int  # of one copy


@dataclass(frozen=True)
class BoardPuzzle(Puzzle):
    """A board and the pieces to put on it.

    This class implements all of `Puzzle`'s abstract methods. A kind overrides `open_cells` or `grounds_of` to say what
    a target does to the board, and `motions` and `moved` if its pieces move in their own way.
    """

    has_board: ClassVar[bool] = True
    piece_noun: ClassVar[str] = "piece"
    numbers_pieces: ClassVar[bool] = True  # whether a plain grid may show a digit in place of a name
    board: Drawing
    pieces: tuple[Piece, ...]
    optional: frozenset[int] = field(default=frozenset(), kw_only=True)  # the cells that may stay empty

    def __post_init__(self) -> None:
        limits.check(sum(piece.fewest for piece in self.pieces), limits.CELLS, "pieces")
        limits.check(sum(piece.count for piece in self.pieces), limits.COLUMNS, "copies that the ranges allow")
        for name, uses in Counter(name for name, _ in self.columns).items():
            limits.check(len(name), limits.NAME_LENGTH, "letters in a piece's name")
            if uses > 1:
                raise InputError(f"Two pieces are named {name!r}. Give each its own name.")
            if name.split() != [name] or name in (".", "_", "|") or not name.isprintable():
                raise InputError(f"The name {name!r} could not be told apart in a grid. Use one word.")
            if set(name) & set(self.board.grid.sides((0, 0, 0))):
                raise InputError(f"The name {name!r} could not be told from a cell's sides. Leave out the slash.")

    @property
    def blocked(self) -> set[str]:
        """The labels of the cells that `block` took off the board, in lower case."""
        return set(map(fold, split_group(self.document.get("block", ""))))

    @cached_property
    def columns(self) -> list[tuple[str, int]]:
        """For each column of a solution, the copy's name and the piece's index."""
        return [(name, index) for index, piece in enumerate(self.pieces) for name in piece.copies]

    @property
    def solution_columns(self) -> list[str]:
        return [f"piece_{name}" for name, _ in self.columns]

    def pieces_of(self, values: Sequence[Any]) -> dict[str, int]:
        pairs = zip(self.columns, map(int, values), strict=True)
        return {name: placement for (name, _), placement in pairs if placement != -1}

    def score_of(self, piece: str) -> int:
        return self._scores[piece]

    @cached_property
    def _scores(self) -> dict[str, int]:
        return {piece.name: piece.score for piece in self.pieces}

    @cached_property
    def _number_of_pieces(self) -> str:
        """How many pieces a solution has, as far as the counts and the board's area tell: "12", or "at most 12"."""
        pieces = self.pieces
        fewest = most = sum(piece.fewest for piece in pieces)
        room = len(self.board.cells) - sum(piece.fewest * len(piece.form) for piece in pieces)
        for area, optional_copies in sorted((len(piece.form), piece.optional_copies) for piece in pieces):
            more = min(optional_copies, max(0, room) // area)
            most += more
            room -= more * area
        return f"{fewest:,}" if fewest == most else f"at most {most:,}"

    def sizes(self) -> dict[str, str]:
        return {"Pieces": self._number_of_pieces, "Cells": f"{len(self.board.cells):,}"}

    def details(self) -> dict[str, str]:
        grid = self.board.grid
        layers, rows, cols = self.board.box
        if isinstance(grid, Squares):
            size = f"{rows}x{cols}x{layers}" if layers > 1 else f"{rows}x{cols}"
        else:
            size = grid.name.split()[0]
        pieces = "1 piece" if self._number_of_pieces == "1" else f"{self._number_of_pieces} pieces"
        return {
            "Puzzle": f"{self.kind}, {pieces} on {plural(len(self.board.cells), 'cell')} ({size})",
            "Optional": plural(len(self.optional), "cell") if self.optional else "",
        }

    @cached_property
    def nullable_columns(self) -> frozenset[str]:
        return frozenset(f"piece_{name}" for piece in self.pieces for name in piece.copies[piece.fewest :])

    @property
    def motions(self) -> list[Motion]:
        """The rotations and reflections that might be symmetries of the board. The first is the identity."""
        return self.board.grid.motions

    def moved(self, form: Form, motion: Motion) -> Form:
        """Return a form after a motion. Override if the marks turn too, as a tile's labels do."""
        return self.board.grid.moved(form, motion)

    @cached_property
    def forms(self) -> list[dict[Form, Orientation]]:
        """For each piece its distinct forms, each with the first orientation that gives it."""
        return [self._forms(piece) for piece in self.pieces]

    def _forms(self, piece: Piece) -> dict[Form, Orientation]:
        forms: dict[Form, Orientation] = {}
        for index, motion in enumerate(self.motions):
            if motion.turns is None:  # a solid, which no hand can mirror
                orientation = Orientation(None, None)
                possible = not motion.mirrors and (piece.rotate or index == 0)
            else:
                orientation = Orientation(motion.turns, motion.mirrors)
                possible = (piece.rotate or not orientation.rotation) and (piece.flip or not orientation.flipped)
            if possible:
                forms.setdefault(self.moved(piece.form, motion), orientation)
        return forms

    @cached_property
    def shapes(self) -> list[Shape]:
        alike: dict[tuple[frozenset[Form], int], list[int]] = {}
        for index, forms in enumerate(self.forms):
            alike.setdefault((frozenset(forms), self.pieces[index].score), []).append(index)
        return list(map(self._shape, alike.values()))

    def _shape(self, group: list[int]) -> Shape:
        pieces = [self.pieces[index] for index in group]
        fewest = sum(piece.fewest for piece in pieces)
        area = len(pieces[0].form)
        optional_copies = min(sum(piece.optional_copies for piece in pieces), self.room_for(area))
        return Shape(group, fewest, fewest + optional_copies, area)

    def room_for(self, area: int) -> int:
        return room_for(area, self.pieces, self.board)

    def is_plentiful(self, shape: Shape) -> bool:
        """Tell whether the board runs out before the shape's copies do."""
        return shape.most - shape.fewest == self.room_for(shape.area)

    def marks_shown(self, form: Form) -> tuple[str, ...]:
        """Return the `marks` column of a placement that has this form."""
        return tuple(label for _, mark in form for label in mark)

    @property
    def group_cells(self) -> list[tuple[int, ...]]:
        """The cells of each group of labels. A target leaves one cell of each group open."""
        return []

    def grounds_of(self, labels: Labels) -> dict[int, str]:
        """Return the letter of each cell's ground, if a target gives the cells grounds."""
        return {}

    def open_cells(self, labels: Labels) -> dict[int, str]:
        """Return the cells that a target leaves uncovered, with the label that each shows."""
        return {}


def on_board(puzzle: Puzzle, what: str = "This") -> BoardPuzzle:
    """Return the puzzle as a `BoardPuzzle`, or raise an error that says that `what` needs a board."""
    if not puzzle.has_board:
        raise InputError(f"{what} needs pieces on a board, and {puzzle.name}, a {puzzle.kind} puzzle, has none.")
    return cast(BoardPuzzle, puzzle)
