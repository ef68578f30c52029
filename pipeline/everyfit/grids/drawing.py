"""Plain drawings of boards and pieces. Stored runs hold them, so their meaning is fixed; see typed.py."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from everyfit import limits
from everyfit.errors import InputError
from everyfit.grids.geometry import Point

BOX = re.compile(r"(\d{1,9})\s*[x×]\s*(\d{1,9})(?:\s*[x×]\s*(\d{1,9}))?", re.IGNORECASE)  # noqa: RUF001


@dataclass(frozen=True)
class Drawing:
    box: Point  # layers, rows, cols
    words: dict[Point, str]  # in reading order; "#" for a plain cell

    @cached_property
    def cells(self) -> list[int]:
        return [self.cell(point) for point in self.words]

    def cell(self, point: Point) -> int:
        return (point[0] * self.box[1] + point[1]) * self.box[2] + point[2]

    def point(self, cell: int) -> Point:
        _, rows, cols = self.box
        return cell // (rows * cols), cell // cols % rows, cell % cols

    @property
    def volume(self) -> int:
        return math.prod(self.box)


def parse_drawing(text: str, what: str) -> Drawing:
    if match := BOX.fullmatch(text.strip()):
        rows, cols, layers = (int(number or 1) for number in match.groups())
        limits.check(layers * rows * cols, limits.CELLS, f"cells in {what}")
        box = (layers, rows, cols)
        words = dict.fromkeys(product(range(layers), range(rows), range(cols)), "#") if all(box) else {}
    else:
        box, words = _parse_rows(text, what)
    if not words:
        raise InputError(f"There are no cells in {what}. Draw each cell as '#'.")
    return Drawing(box, words)


def _parse_rows(text: str, what: str) -> tuple[Point, dict[Point, str]]:
    drawn = [[row.strip() for row in re.split(r"[/\r\n]", layer) if row.strip()] for layer in text.split("|")]
    spaced = any(len(row.split()) > 1 for layer in drawn for row in layer)
    grid = [[row.split() if spaced else list(row) for row in layer] for layer in drawn if layer]
    lengths = [len(row) for layer in grid for row in layer]
    box = (len(grid), max(map(len, grid), default=0), max(lengths, default=0))
    limits.check(math.prod(box), limits.DRAWING_BOX, f"cells and gaps in {what}")
    words = {
        (layer, row, col): word
        for layer, rows in enumerate(grid)
        for row, line in enumerate(rows)
        for col, word in enumerate(line)
        if word != "."
    }
    limits.check(len(words), limits.CELLS, f"cells in {what}")
    for word in words.values():
        limits.check(len(word), limits.NAME_LENGTH, f"letters in a label of {what}")
    return box, words
