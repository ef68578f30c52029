"""What every kind of puzzle has, and the few questions that each answers in its own way."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from everyfit import limits
from everyfit.documents import Document
from everyfit.errors import InputError
from everyfit.grids.drawing import Drawing
from everyfit.grids.geometry import FLAT_MOTIONS, SOLID_MOTIONS, Form, Motion, to_form

# One row per target: the position of its label in each group, or the ground of each cell.
Codes: TypeAlias = NDArray[np.uint8]
Labels: TypeAlias = Mapping[str, str | int]


class Category(NamedTuple):
    """A column of ordered labels."""

    codes: NDArray[Any]
    names: tuple[str, ...]


Column: TypeAlias = Category | NDArray[Any]


class PuzzleFile(msgspec.Struct, kw_only=True):
    """The keys that every kind of puzzle file has."""

    kind: str
    board: str
    name: str = ""
    description: str = ""
    rotate: bool = True


@dataclass(frozen=True)
class Piece:
    name: str
    form: Form
    count: int = 1
    flip: bool = True
    rotate: bool = True
    drawn: tuple[str, ...] = field(default=(), compare=False)  # the word in each cell of its drawing

    @property
    def copies(self) -> list[str]:
        return [self.name] if self.count == 1 else [f"{self.name}_{n + 1}" for n in range(self.count)]


class Orientation(NamedTuple):
    rotation: int | None
    flipped: bool | None


class Shape(NamedTuple):
    """Pieces that cannot be told apart, by their position in the puzzle."""

    pieces: list[int]
    copies: int
    area: int


@dataclass(frozen=True)
class Puzzle(ABC):
    """Two puzzles are equal if they give the same tables."""

    kind: ClassVar[str]
    name: str = field(compare=False)
    description: str = field(compare=False)
    document: Document = field(compare=False, repr=False)  # parses to this puzzle with no other file
    board: Drawing
    pieces: tuple[Piece, ...]

    def __post_init__(self) -> None:
        limits.check(sum(piece.count for piece in self.pieces), limits.CELLS, "pieces")
        for name, uses in Counter(name for name, _ in self.columns).items():
            limits.check(len(name), limits.NAME_LENGTH, "letters in a piece's name")
            if uses > 1:
                raise InputError(f"Two pieces are named {name!r}. Give each its own name.")
            if name.split() != [name] or name in (".", "_", "|") or not name.isprintable():
                raise InputError(f"The name {name!r} could not be told apart in a grid. Use one word.")

    @cached_property
    def columns(self) -> list[tuple[str, int]]:
        """The name of each copy of each piece, with the piece's position."""
        return [(name, index) for index, piece in enumerate(self.pieces) for name in piece.copies]

    @property
    def motions(self) -> list[Motion]:
        """The motions that might be symmetries of the board."""
        return SOLID_MOTIONS if self.board.box[0] > 1 else FLAT_MOTIONS

    def moved(self, form: Form, motion: Motion) -> Form:
        return to_form((motion(point), mark) for point, mark in form)

    @cached_property
    def forms(self) -> list[dict[Form, Orientation]]:
        """For each piece its distinct forms, each with the first orientation that gives it."""
        return [self._forms(piece) for piece in self.pieces]

    def _forms(self, piece: Piece) -> dict[Form, Orientation]:
        forms: dict[Form, Orientation] = {}
        for index, motion in enumerate(self.motions):
            if self.board.box[0] > 1:
                way, possible = Orientation(None, None), not motion.mirrors and (piece.rotate or index == 0)
            else:
                way = Orientation(index % 4, motion.mirrors)
                possible = (piece.rotate or not way.rotation) and (piece.flip or not way.flipped)
            if possible:
                forms.setdefault(self.moved(piece.form, motion), way)
        return forms

    @cached_property
    def shapes(self) -> list[Shape]:
        alike: dict[frozenset[Form], list[int]] = {}
        for index, forms in enumerate(self.forms):
            alike.setdefault(frozenset(forms), []).append(index)
        return [
            Shape(group, sum(self.pieces[index].count for index in group), len(self.pieces[group[0]].form))
            for group in alike.values()
        ]

    def marks_shown(self, form: Form) -> tuple[str, ...]:
        """The `marks` column of a placement."""
        return tuple(label for _, mark in form for label in mark)

    @abstractmethod
    def check_size(self) -> None:
        """Raise if the pieces are too many or too few for the board. A pool for `design` is not asked."""

    def warnings(self) -> list[str]:
        """Sentences on what the file seems to mean and does not say. They are logged when a file is read."""
        return []

    def likely_causes(self) -> list[str]:
        """Sentences on what may be why there is no solution."""
        return []

    @property
    def choices(self) -> dict[str, list[str]]:
        """The labels that `where` may choose from, by group."""
        return {}

    def label_columns(self, codes: Codes) -> dict[str, Column]:
        """The labels of targets, as the tables hold them."""
        return {}

    def target_facts(self, codes: Codes) -> dict[str, Column]:
        """Further columns for `targets` alone."""
        return {}

    def labels(self, code: Codes) -> dict[str, str | int]:
        """The labels of one target."""
        labels: dict[str, str | int] = {}
        for name, column in self.label_columns(code[None]).items():
            value = column.names[column.codes[0]] if isinstance(column, Category) else column[0].item()
            labels[name] = value.decode() if isinstance(value, bytes) else value
        return labels

    @cached_property
    def label_names(self) -> list[str]:
        return list(self.label_columns(np.zeros((0, len(self.board.words)), np.uint8)))

    def open_cells(self, labels: Labels) -> dict[int, str]:
        """The cells that a target leaves uncovered, with the label that each shows."""
        return {}

    def title(self, labels: Labels) -> str:
        """A target in words."""
        return " ".join(map(str, labels.values())) or self.name

    def heading(self, labels: Labels) -> str:
        """A target as the plain layout names it."""
        return self.title(labels)
