"""Seeded sets of framed tiles, for timing edge matching."""

import random
from typing import NamedTuple

from everyfit.documents import Document


class Framed(NamedTuple):
    """A square board cut into tiles. Colour 0 is the border, and the outer ring has colours of its own."""

    side: int
    ring_colours: int
    inner_colours: int
    seed: int

    @property
    def title(self) -> str:
        return f"Edges, framed {self.side}x{self.side} with {self.ring_colours + self.inner_colours} colours"

    def tiles(self) -> list[str]:
        """North, east, south and west of each. No two are alike, as the baseline would count their swaps."""
        draw = random.Random(self.seed).random  # the one method whose stream Python keeps across versions
        while True:
            tiles = self._cut([draw() for _ in range(2 * self.side * (self.side - 1))])
            turned = [[tile[turn:] + tile[:turn] for turn in range(4)] for tile in tiles]
            if len({turn for turns in turned for turn in turns}) == 4 * len(tiles):
                return [" ".join(map(str, tile)) for tile in sorted(map(min, turned))]

    def _cut(self, keys: list[float]) -> list[tuple[int, ...]]:
        """Deal the colours evenly to the joints, in the order of the keys. Cells have even coordinates."""
        span, last = range(2 * self.side - 1), 2 * self.side - 2
        joints = [(row, col) for row in span for col in span if (row + col) % 2]
        dealt = [joint for _, joint in sorted(zip(keys, joints, strict=True))]
        ring = [joint for joint in dealt if {0, last} & set(joint)]
        inner = [joint for joint in dealt if joint not in ring]
        colour = {joint: 1 + at % self.ring_colours for at, joint in enumerate(ring)}
        colour |= {joint: 1 + self.ring_colours + at % self.inner_colours for at, joint in enumerate(inner)}
        return [
            tuple(colour.get((row + down, col + right), 0) for down, right in ((-1, 0), (0, 1), (1, 0), (0, -1)))
            for row in span[::2]
            for col in span[::2]
        ]

    def document(self) -> Document:
        board = f"{self.side}x{self.side}"
        return {"kind": "edges", "board": board, "match": "same", "border": "0", "tiles": self.tiles()}
