"""Keeps every word in a printed picture large enough to read.

A renderer shrinks a word to fit its cell. On paper a short word is set at the least size all the same, and a long word
gives way to an abbreviation, such as "Sep" for "September", which a key explains.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

from rich.cells import chop_cells

from everyfit.rendering.svg_text import rewritten, written
from everyfit.rendering.text_rows import cell_len

LEAST = 11  # the smallest font size on paper, in pixels; 8 points are 10.7
SHORT = 4  # a word of no more letters is never abbreviated
ROOMY = 0.53  # the scale from which an abbreviation fits in any renderer's cell


class Printed(NamedTuple):
    svg: str
    scale: float  # the pixels on paper for one in the picture

    def too_small(self) -> list[str]:
        return [word for word, size in written(self.svg) if size * self.scale < LEAST]

    def lettered(self, abbreviations: Mapping[str, str]) -> str:
        """Return the picture with these abbreviations, and with no word under the least size."""
        least = LEAST / self.scale
        return rewritten(self.svg, lambda word, size: (abbreviations.get(word, word), max(size, least)))


def abbreviate(pictures: Iterable[Printed]) -> dict[str, str]:
    """Choose a different abbreviation for each long word that is too small in any of the pictures."""
    taken: set[str] = set()
    cramped: set[str] = set()
    for picture in pictures:
        taken.update(word for word, _ in written(picture.svg))
        cramped.update(word for word in picture.too_small() if cell_len(word) > SHORT)
    beginnings = {word: chop_cells(word, SHORT - 1)[0].strip() for word in sorted(cramped)}
    uses = Counter(beginnings.values())
    abbreviations = {}
    for word, short in beginnings.items():
        if uses[short] > 1 or short in taken:
            short = next(each for number in count(1) if (each := f"{word[0]}{number}") not in taken)
        abbreviations[word] = short
        taken.add(short)
    return abbreviations
