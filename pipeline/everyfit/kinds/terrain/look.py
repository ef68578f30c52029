"""Pictures of terrain puzzles. Pieces are frames, so the ground shows through them."""

from functools import cached_property
from itertools import cycle

from everyfit.documents import choose
from everyfit.grids.square import Squares
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.looks.painter import RIM, Painter
from everyfit.looks.text import INK, fitted
from everyfit.model.board import Piece
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed

# Both are drawn around the origin.
BEAR = (
    '<title>bear</title><g fill="#6b4423"><circle cx="-10" cy="-10" r="5.5"/><circle cx="10" cy="-10" '
    'r="5.5"/><circle r="13.5"/></g><ellipse cy="5" rx="6.5" ry="5" fill="#ecd5b3"/><ellipse cy="3.4" '
    'rx="2.6" ry="1.9"/><g fill="#fff"><circle cx="-5" cy="-3.5" r="1.6"/>'
    '<circle cx="5" cy="-3.5" r="1.6"/></g>'
)
FISH = (
    '<title>fish</title><path d="M-17 0Q-5 -17 9 -2L17 -9V9L9 2Q-5 17 -17 0Z" fill="#14508c"/>'
    '<circle cx="-9" cy="-1.5" r="1.8" fill="#fff"/>'
)
ANIMALS = {("B", "land"): BEAR, ("F", "water"): FISH}
KEY_LINE, KEY_WIDTH = 22, 90
# Paler than any piece, since pieces are drawn over them.
GROUNDS = {"land": "#E9E2B4", "water": "#BFE0F7", "occupied": "#F6F6F6"}
TINTS = ("#FFF3C4", "#D5D5F5", "#CCDDAA", "#FFD9D9", "#C8F0EA", "#D6D6D6", "#F5D5B5", "#F0D5F0")


def ground_colours(grounds: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """By letter. Land and water look the part, whatever their letters."""
    tints = cycle(TINTS)
    return {letter: GROUNDS.get(name.lower()) or next(tints) for letter, name in grounds}


class TerrainPainter(Painter[Terrain]):
    size = 72

    @cached_property
    def _colours(self) -> dict[str, str]:
        return ground_colours(self.puzzle.grounds)

    @property
    def _has_corners(self) -> bool:
        """Whether words have room in a cell's corners. If not, they go above and below its mark."""
        return isinstance(self.puzzle.board.grid, Squares)

    def key(self, top: int) -> tuple[str, int]:
        named = [(letter, name) for letter, name in self.puzzle.grounds if name]
        width = self.layout.width
        across = max(1, width // KEY_WIDTH) if all(len(name) < 13 for _, name in named) else 1
        step, entries = width // across, []
        for index, (letter, name) in enumerate(named):
            x, y = index % across * step, top + 2 + index // across * KEY_LINE
            entries += [
                f'<rect x="{x}" y="{y}" width="16" height="16" rx="3" fill="{self._colours[letter]}" stroke="{RIM}"/>',
                fitted(letter, x + 8, y + 8, (14, 14), 10),
                fitted(name, x + 21, y + 8, (step - 24, KEY_LINE), 12, ' text-anchor="start"'),
            ]
        return "".join(entries), -(-len(named) // across) * KEY_LINE

    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        grounds = []
        for (cell, (x, y)), letter in zip(self.layout.centres.items(), str(labels["board"]), strict=True):
            ground = self.cell(cell, 0, 0, f'fill="{self._colours[letter]}" stroke="#fff"')
            x, y = (x + 20, y + 21) if self._has_corners else (x, y + 23)
            grounds.append(f'<g class="ground">{ground}{fitted(letter, x, y, (14, 14), 10)}</g>')
        return grounds

    def empty_board(self, labels: Labels) -> list[str]:
        return self.beneath(labels, set()) if labels else super().empty_board(labels)

    def board_words(self, labels: Labels) -> dict[int, str]:
        return dict(zip(self.layout.centres, str(labels["board"]), strict=True)) if labels else {}

    def drawn_marks(self, piece: Piece) -> tuple[str, ...]:
        return tuple("" if word == "#" else choose(word, self.puzzle.marks, "mark") for word in piece.drawn)

    def _mark(self, cell: int, mark: str) -> str:
        x, y = self.layout.centres[cell]
        # A user's own B or F is an animal only if it keeps to the animal's ground.
        if animal := ANIMALS.get((mark, dict(self.puzzle.grounds).get(self.puzzle.marks[mark], ""))):
            return f'<g transform="translate({x:g} {y:g})">{animal}</g>'
        return fitted(mark, x, y, (48, 26), 22, ' font-weight="bold"')

    def piece(self, name: str, placed: Placed, colour: str) -> str:
        (x, y), width = self.layout.centres[min(placed.cells)], min(56, 10 + 8 * len(name))
        x, y = x - (32 if self._has_corners else width // 2), y - 32
        # The band is the piece's colour, and the dark edge is there for those who cannot tell colours apart.
        return (
            f'<path d="{self.layout.shape(placed.cells, 2, 9)}" fill="none" stroke="{INK}" stroke-width="2"/>'
            f'<path d="{self.layout.shape(placed.cells, 5, 7)}" fill="none" stroke="{colour}" stroke-width="4.5"/>'
            f'<rect x="{x:g}" y="{y:g}" width="{width}" height="17" rx="6" fill="{colour}"/>'
            + fitted(name, x + width / 2, y + 8.5, (width - 4, 16), 13, ' font-weight="bold"')
            + "".join(self._mark(cell, mark) for cell, mark in zip(placed.cells, placed.marks, strict=True) if mark)
        )


PAINTER = TerrainPainter
