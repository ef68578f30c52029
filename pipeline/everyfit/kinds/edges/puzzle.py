"""Edge-matching puzzles: square tiles fill a grid, and touching edges must match."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeVar

from everyfit.errors import InputError, option, plural
from everyfit.grids.geometry import Form, Motion
from everyfit.grids.square import SQUARES
from everyfit.kinds.edges.labels import AS_MATRIX, split_sign, unrelated_tiles
from everyfit.kinds.edges.tilefile import with_plain_tiles
from everyfit.model.board import BoardFile, BoardPuzzle, Piece
from everyfit.notation.drawings import plain_document
from everyfit.validation import limits
from everyfit.validation.documents import Document, choose, validate

Label = TypeVar("Label")
SIDES = ((0, -1, 0), (0, 0, 1), (0, 1, 0), (0, 0, -1))  # north, east, south, west


class EdgesFile(BoardFile):
    tiles: list[str | list[str | int]] | dict[str, str | list[str | int]]
    match: str | list[str | list[str | int]] = "same"
    border: str | int | None = None


def turned(sides: Sequence[Label], turns: int) -> tuple[Label, ...]:
    """Return the labels to the north, east, south and west after some quarter turns clockwise."""
    return tuple(sides[(side - turns) % 4] for side in range(4))


@dataclass(frozen=True)
class Edges(BoardPuzzle):
    """A tile is a piece of one cell that shows its four labels."""

    kind: ClassVar[str] = "edges"
    piece_noun: ClassVar[str] = "tile"
    numbers_pieces: ClassVar[bool] = False
    pairs: frozenset[tuple[str, str]]  # in both orders
    border: str | None

    @property
    def motions(self) -> list[Motion]:
        return SQUARES.motions[:4]

    def moved(self, form: Form, motion: Motion) -> Form:
        ((point, sides),) = form
        return ((point, turned(sides, motion.turns or 0)),)

    def check_size(self) -> None:
        if len(self.pieces) != len(self.board.words):
            raise InputError(
                f"No solution is possible: the board has {plural(len(self.board.words), 'cell')}, but the "
                f"puzzle has {plural(len(self.pieces), 'tile')}. {' '.join(self._likely_title())}".strip()
            )

    def _likely_title(self) -> list[str]:
        tiles = [piece.form[0][1] for piece in self.pieces]
        return [
            f"Tile {self.pieces[index].name}, {' '.join(tiles[index])!r}, shares no label with another. Is it a title?"
            for index in unrelated_tiles(tiles)[:1]
        ]

    def warnings(self) -> list[str]:
        uses = Counter(label for piece in self.pieces for label in piece.form[0][1])
        words = [label for label in uses if not split_sign(label)[1].isdecimal()]
        found = self._likely_title() if len(self.pieces) == len(self.board.words) else []
        if uses.keys() == {"0", "1"} and not {"match", "border"} & self.document.keys():
            found.append(f"These tiles look like a 0/1 matrix. {AS_MATRIX} For tiles, say {option('match', 'same')}.")
        if len(words) == 1 == uses[words[0]]:
            found.append(f"All labels are numbers but one, {words[0]!r}, which is taken as it stands.")
        if "match" in self.document:
            return found
        for rule in ("sign", "case"):
            pairs = sorted(pair for pair in _parse_pairs(rule, set(uses)) if pair[0] != pair[1])
            if 2 * len(pairs) >= len(uses):
                found.append(
                    f"Only equal labels meet. If {pairs[0][1]} is to meet {pairs[0][0]}, write "
                    f'match = "{rule}" in a puzzle file, or give {option("match", rule)}.'
                )
        return found

    @property
    def outside(self) -> int:
        """The number of tile edges that face no other tile."""
        words = self.board.words
        return sum((0, row + down, col + right) not in words for _, row, col in words for _, down, right in SIDES)

    def mismatch(self) -> str | None:
        """Say why the labels cannot pair up, if counting them proves it."""
        have = Counter(label for piece in self.pieces for label in piece.form[0][1])
        outward = self.outside
        if self.border is not None:
            supply = have[self.border]
            if supply < outward:
                return f"The border needs {outward} edges labelled {self.border!r}, but the tiles have {supply}."
            have[self.border] -= outward
            outward = 0
        partners: dict[str, set[str]] = {label: set() for label in have}
        for label, other in self.pairs:
            partners[label].add(other)
        extra = {}
        for label, others in partners.items():
            # Labels that share a partner compete for it; leaving that out only understates the excess.
            excess = have[label] % 2 if others == {label} else have[label] - sum(have[other] for other in others)
            if excess > 0:
                extra[label] = excess
        if sum(extra.values()) <= outward:
            return None
        listed = ", ".join(f"{number} of {label!r}" for label, number in list(extra.items())[:12])
        room = f", and only {outward} can face outwards" if outward else ""
        return f"The labels cannot pair up: {plural(sum(extra.values()), 'edge')} have no partner ({listed}){room}."

    def likely_causes(self) -> list[str]:
        mismatch = self.mismatch()
        if mismatch:
            return [mismatch]
        return [] if self.pieces[0].rotate else ["Rotation is off."]


def _by_case(label: str, other: str) -> bool:
    """Both Blue and BLUE meet blue. A label with no letters, such as 0, meets itself."""
    return other == label.swapcase() or other == label.lower() != label


def _by_sign(label: str, other: str) -> bool:
    """Both 3 and +3 meet -3, and 0 meets itself."""
    minus, rest = split_sign(label)
    other_minus, other_rest = split_sign(other)
    return rest == other_rest and (minus != other_minus or rest == "0")


MATCHERS: dict[str, Callable[[str, str], bool]] = {"same": str.__eq__, "case": _by_case, "sign": _by_sign}


def split_labels(given: str | list[str | int], number: int, what: str) -> tuple[str, ...]:
    """Split a tile or a pair into its `number` labels. "a b c d", "a,b,c,d" and "abcd" are the same tile."""
    if isinstance(given, str):
        words = [word for word in re.split(r"[\s,;]+", given) if word]
        words = list(words[0]) if len(words) == 1 and len(words[0]) == number else words
    else:
        words = [str(word).strip() for word in given]
    if len(words) != number or not all(words):
        raise InputError(f"{what} needs {number} labels, but is {given!r}.")
    limits.check(max(map(len, words)), limits.NAME_LENGTH, "letters in a label")
    return tuple(words)


def _parse_pairs(match: str | list[str | list[str | int]], labels: set[str]) -> frozenset[tuple[str, str]]:
    """List, in both orders, the pairs of these labels that meet. `match` is a rule's name, or a list of pairs."""
    if isinstance(match, list):
        listed = [split_labels(pair, 2, "Each pair in `match`") for pair in match]
    else:
        meets = MATCHERS[choose(match, MATCHERS, "match")]
        families = defaultdict(list)  # only labels that differ in no more than sign and case need comparing
        for label in labels:
            families[split_sign(label)[1].upper().casefold()].append(label)
        listed = [(a, b) for family in families.values() for a in family for b in family if meets(a, b)]
    return frozenset(pair for a, b in listed if a in labels and b in labels for pair in ((a, b), (b, a)))


def parse_edges(document: Document) -> Edges:
    file = validate(document, EdgesFile, "the puzzle")
    if file.grid_name != "square":
        raise InputError("Tiles are square, so an edges puzzle can have no other `grid`.")
    board = file.read_board()
    if board.box[0] > 1:
        raise InputError("The board of an edges puzzle is flat: give it as rows x columns, such as 3x3.")
    if not file.tiles:
        raise InputError("The puzzle has no tiles.")
    limits.check(len(file.tiles), limits.PIECES, "tiles")
    named = file.tiles.items() if isinstance(file.tiles, dict) else enumerate(file.tiles, 1)
    pieces = tuple(
        Piece(str(name), (((0, 0, 0), split_labels(tile, 4, f"Tile {name}")),), flip=False, rotate=file.rotate)
        for name, tile in named
    )
    pairs = _parse_pairs(file.match, {label for piece in pieces for label in piece.form[0][1]})
    border = None if file.border is None else str(file.border).strip()
    return Edges(file.name, file.description, document, board, pieces, pairs, border)


def tidy_edges(document: Document, path: Path, warn: Callable[[str], None]) -> Document:
    return plain_document(with_plain_tiles(document, path), path, warn)


FILE = EdgesFile
TIDY = tidy_edges
PARSE = parse_edges
