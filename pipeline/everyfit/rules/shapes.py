"""Whether placements are true to their pieces, and which of them look the same."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations, product
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from everyfit.model.board import BoardPuzzle, Piece
from everyfit.model.tables import Numbers

# Each point with its marks: none, a terrain mark, or a tile's four labels.
Look: TypeAlias = frozenset[tuple[tuple[int, ...], tuple[str, ...]]]
TURN = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
MIRROR = np.diag([1, 1, -1])


class Way(NamedTuple):
    matrix: Numbers
    turns: int | None
    flipped: bool | None

    def move(self, look: Look, to: Sequence[int] | None = None, by: Sequence[int] = (0, 0, 0)) -> Look:
        """The look moved this way, and then shifted `by`, or so that its corner comes `to` a point."""
        points, marks = zip(*look, strict=True)
        moved = np.array(points) @ self.matrix.T
        moved += by if to is None else to - moved.min(axis=0)
        turns = self.turns or 0
        turned = (mark[-turns:] + mark[:-turns] if len(mark) == 4 else mark for mark in marks)
        return frozenset(zip(map(tuple, moved.tolist()), turned, strict=True))


def ways(puzzle: BoardPuzzle, flips: Sequence[bool]) -> list[Way]:
    """The first leaves everything as it is."""
    if puzzle.board.box[0] > 1:
        axes = product(permutations(range(3)), product((1, -1), repeat=3))
        return [Way(np.diag(signs)[list(order)], None, None) for order, signs in axes]
    power = np.linalg.matrix_power
    return [Way(power(TURN, turns) @ power(MIRROR, flip), turns, flip) for flip in flips for turns in range(4)]


def _may(piece: Piece, way: Way) -> bool:
    if way.turns is None:
        return bool(np.linalg.det(way.matrix) > 0 and (piece.rotate or np.trace(way.matrix) == 3))
    return (piece.rotate or not way.turns) and (piece.flip or not way.flipped)


class Shapes:
    """The placements table, taken apart. Rows that cannot be read at all are `wrong`, and cover nothing."""

    flips: ClassVar[Sequence[bool]] = (False, True)

    def __init__(self, puzzle: BoardPuzzle, rows: Sequence[dict[str, Any]]) -> None:
        self.puzzle, self.ways = puzzle, ways(puzzle, self.flips)
        self.forms = {
            piece.name: {way.move(frozenset(piece.form), to=(0, 0, 0)): None for way in self.ways if _may(piece, way)}
            for piece in puzzle.pieces
        }
        self._stated = {
            (piece.name, way.turns, way.flipped): way.move(frozenset(piece.form), to=(0, 0, 0))
            for piece in puzzle.pieces
            for way in self.ways
            if _may(piece, way) and way.turns is not None
        }
        self.pieces = [row["piece"] for row in rows]
        self.looks = [self._look(row) for row in rows]
        self.wrong = [
            at for at, row in enumerate(rows) if row["placement_id"] != at or not self._is_true(row, self.looks[at])
        ]
        for at in self.wrong:
            self.looks[at] = frozenset()

    def marks(self, row: dict[str, Any]) -> list[tuple[str, ...]]:
        """What a row shows on each of its cells."""
        return [(mark,) * bool(mark) for mark in row["marks"] or [""] * len(row["cells"])]

    def _look(self, row: dict[str, Any]) -> Look:
        return frozenset(zip(map(self.puzzle.board.point, row["cells"]), self.marks(row), strict=False))

    def _is_true(self, row: dict[str, Any], look: Look) -> bool:
        corner = row["layer"], row["row"], row["col"]
        form = frozenset((tuple(a - b for a, b in zip(point, corner, strict=True)), mark) for point, mark in look)
        stated = self._stated.get((row["piece"], row["rotation"], row["flipped"]))
        on_board = len(look) == len(row["cells"]) and all(point in self.puzzle.board.words for point, _ in look)
        return (
            on_board and form in self.forms.get(row["piece"], ()) and (form == stated or self.puzzle.board.box[0] > 1)
        )

    def symmetries(self) -> Iterator[tuple[list[int], Numbers]]:
        """For each symmetry, where it takes each of the board's cells, and a number for each placement's image.

        Placements have the same number if they show the same and their pieces could be swapped.
        """
        points = list(self.puzzle.board.words)
        kinds = {name: frozenset(forms) for name, forms in self.forms.items()}
        numbers: dict[object, int] = {}

        def census(sets: Iterable[frozenset[Look]]) -> list[int]:
            ids = (numbers.setdefault(forms, len(numbers)) for forms in sets)
            return sorted(kind for kind, piece in zip(ids, self.puzzle.pieces, strict=True) for _ in range(piece.count))

        for way in self.ways:
            moved = np.array(points) @ way.matrix.T
            shift = np.min(points, axis=0) - moved.min(axis=0)
            images = list(map(tuple, (moved + shift).tolist()))
            turned = {name: frozenset(way.move(form, to=(0, 0, 0)) for form in forms) for name, forms in kinds.items()}
            if set(images) == set(points) and census(turned.values()) == census(kinds.values()):
                keys = [
                    (turned[piece], way.move(look, by=shift)) if look else None
                    for piece, look in zip(self.pieces, self.looks, strict=True)
                ]
                yield (
                    [points.index(image) for image in images],
                    np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.uint64),
                )
