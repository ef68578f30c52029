"""Pictures of terrain puzzles. Pieces are frames, so the ground shows through them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import cycle

from everyfit.errors import listed
from everyfit.grids.geometry import Form
from everyfit.grids.square import Squares
from everyfit.kinds.terrain.job import TerrainJob
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.model.board import Piece
from everyfit.model.job import Job
from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed
from everyfit.rendering.board_renderer import DASHED, RIM, BoardRenderer
from everyfit.rendering.svg_text import INK, LETTER_WIDTH, clean, fitted
from everyfit.validation.documents import Document, choose

# Both are drawn around the origin.
BEAR = (
    '<g fill="#6b4423"><circle cx="-10" cy="-10" r="5.5"/><circle cx="10" cy="-10" '
    'r="5.5"/><circle r="13.5"/></g><ellipse cy="5" rx="6.5" ry="5" fill="#ecd5b3"/><ellipse cy="3.4" '
    'rx="2.6" ry="1.9"/><g fill="#fff"><circle cx="-5" cy="-3.5" r="1.6"/>'
    '<circle cx="5" cy="-3.5" r="1.6"/></g>'
)
FISH = (
    '<path d="M-17 0Q-5 -17 9 -2L17 -9V9L9 2Q-5 17 -17 0Z" fill="#14508c"/>'
    '<circle cx="-9" cy="-1.5" r="1.8" fill="#fff"/>'
)
ANIMALS = {("B", "land"): "bear", ("F", "water"): "fish"}
PICTURES = {"bear": BEAR, "fish": FISH}
LARGEST = 22  # the font size of letters beside a mark, at most
# Paler than any piece, since pieces are drawn over them.
GROUNDS = {"land": "#E9E2B4", "water": "#BFE0F7", "occupied": "#F6F6F6"}
TINTS = ("#FFF3C4", "#D5D5F5", "#CCDDAA", "#FFD9D9", "#C8F0EA", "#D6D6D6", "#F5D5B5", "#F0D5F0")


def ground_colours(grounds: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Choose a colour for each ground's letter. Land and water look the part, whatever their letters."""
    tints = cycle(TINTS)
    return {letter: GROUNDS.get(name.lower()) or next(tints) for letter, name in grounds}


class TerrainRenderer(BoardRenderer[Terrain]):
    size = 72
    scales = False
    shows_target = True

    @cached_property
    def _colours(self) -> dict[str, str]:
        return ground_colours(self.puzzle.grounds)

    @property
    def _has_corners(self) -> bool:
        """Whether words have room in a cell's corners. If not, they go above and below its mark."""
        return isinstance(self.puzzle.board.grid, Squares)

    @cached_property
    def _letters(self) -> int:
        return min(LARGEST, round(self.letters(13)))

    def key(self, top: int) -> tuple[str, int]:
        named = [(letter, name) for letter, name in self.puzzle.grounds if name]
        width = self.layout.width
        letters = round(self.letters(12))
        entries = []
        box = letters + 5
        line = letters + 10
        longest = max((len(name) for _, name in named), default=0)
        across = max(1, int(width // (box + 8 + LETTER_WIDTH * letters * longest)))
        for index, (letter, name) in enumerate(named):
            x, y = index % across * (width // across), top + 2 + index // across * line
            room = (width // across - box - 8, line)
            fill = self._colours[letter]
            entries += [
                f'<rect x="{x}" y="{y}" width="{box}" height="{box}" rx="3" fill="{fill}" stroke="{RIM}"/>',
                fitted(letter, x + box / 2, y + box / 2, (box, box), letters),
                fitted(name, x + box + 5, y + box / 2, room, letters, ' text-anchor="start"'),
            ]
        return "".join(entries), -(-len(named) // across) * line

    def beneath(self, labels: Labels, covered: set[int]) -> list[str]:
        grounds = []
        for (cell, (x, y)), letter in zip(self.layout.centres.items(), str(labels["board"]), strict=True):
            ground = self.cell(cell, 0, 0, f'fill="{self._colours[letter]}" stroke="#fff"')
            if cell in self.puzzle.optional and cell not in covered:
                ground += self.cell(cell, 4, 8, f'class="optional" {DASHED}')
            x, y = (x + 19, y + 20) if self._has_corners else (x, y + 23)
            grounds.append(f'<g class="ground">{ground}{fitted(letter, x, y, (26, 26), self._letters)}</g>')
        return grounds

    def empty_board(self, labels: Labels) -> list[str]:
        return self.beneath(labels, set()) if labels else super().empty_board(labels)

    def board_words(self, labels: Labels) -> dict[int, str]:
        return self.puzzle.grounds_of(labels) if labels else {}

    def drawn_marks(self, piece: Piece) -> tuple[str, ...]:
        return tuple("" if word == "#" else choose(word, self.puzzle.marks, "mark") for word in piece.drawn)

    def _animal(self, mark: str) -> str | None:
        """A user's own B or F is an animal only if it keeps to the animal's ground."""
        return ANIMALS.get((mark, dict(self.puzzle.grounds).get(self.puzzle.marks[mark], "")))

    def _grounds_in_words(self, letters: str) -> str:
        names = dict(self.puzzle.grounds)
        return listed((names[letter] or letter for letter in letters), "or") if letters else "no ground"

    def print_style(self) -> str:
        return (
            f'[fill="{GROUNDS["water"]}"] {{ fill: #86BCE8; }}\n'
            ".ground path { stroke: #777; }\n"
            "#challenges .ground text { font-weight: bold; }\n"
            '.piece > path[stroke-width="2"] { stroke-width: 5; }'
        )

    def rules(self) -> dict[str, str]:
        names = [f"{letter} is {name}" for letter, name in self.puzzle.grounds if name]
        grounds = "The letter on a cell is its ground" + (f": {listed(names)}." if names else ".")
        return super().rules() | {"Grounds": grounds, "Marks": " ".join(self._mark_rules())}

    def _mark_rules(self) -> Iterator[str]:
        puzzle = self.puzzle
        used = {mark for piece in puzzle.pieces if piece.count for mark in puzzle.marks_shown(piece.form)}
        marks = {mark: letters for mark, letters in puzzle.marks.items() if mark in used}
        if marks:
            yield "The marks on the pieces must keep to their grounds."
        for mark, letters in marks.items():
            animal = self._animal(mark)
            yield f"{f'A {animal}' if animal else f'The mark {mark}'} may lie on {self._grounds_in_words(letters)}."
        has_blanks = "" in used
        if has_blanks:
            yield "A blank part of a piece may lie on any ground."
        unmarked = "".join(letter for letter in puzzle.letters if letter not in "".join(marks.values()))
        if marks and unmarked:
            cell = f"A cell that is {self._grounds_in_words(unmarked)}"
            if not has_blanks:
                yield f"{cell} cannot be covered."
            elif puzzle.optional:
                yield f"{cell} can be covered only by a blank."
            else:
                yield f"{cell} must be covered too, by a blank."

    def play_data(self, job: Job) -> Document:
        assert isinstance(job, TerrainJob)
        grounds = [
            {"letter": letter, "name": clean(name or letter), "colour": self._colours[letter]}
            for letter, name in self.puzzle.grounds
        ]
        return {"grounds": grounds, "boards": list(job.options.boards)}

    def grounds_needed(self, form: Form) -> list[str]:
        return [self.puzzle.lies_on(mark) for _, mark in form]

    def _mark(self, cell: int, mark: str) -> str:
        x, y = self.layout.centres[cell]
        if animal := self._animal(mark):
            return f'<g transform="translate({x:g} {y:g})"><title>{animal}</title>{PICTURES[animal]}</g>'
        return fitted(mark, x, y, (56, 30), self.letters(22), ' font-weight="bold"')

    def piece(self, name: str, placed: Placed, colour: str) -> str:
        x, y = self.layout.centres[min(placed.cells)]
        letters = self._letters
        width, height = min(62, round(10 + LETTER_WIDTH * letters * len(name))), letters + 4
        x, y = x - (32 if self._has_corners else width // 2), y - 32
        # The band is the piece's colour, and the dark edge is there for those who cannot tell colours apart.
        return (
            f'<path d="{self.layout.shape(placed.cells, 2, 9)}" fill="none" stroke="{INK}" stroke-width="2"/>'
            f'<path d="{self.layout.shape(placed.cells, 5, 7)}" fill="none" stroke="{colour}" stroke-width="4.5"/>'
            f'<rect x="{x:g}" y="{y:g}" width="{width}" height="{height}" rx="6" fill="{colour}"/>'
            + fitted(name, x + width / 2, y + height / 2, (width - 4, height), letters, ' font-weight="bold"')
            + "".join(self._mark(cell, mark) for cell, mark in zip(placed.cells, placed.marks, strict=True) if mark)
        )


RENDERER = TerrainRenderer
