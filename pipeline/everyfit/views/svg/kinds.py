"""The painter for each kind of puzzle."""

from collections.abc import Callable
from typing import Any

from everyfit.puzzles.model import Puzzle
from everyfit.views.svg.edges import EdgesPainter
from everyfit.views.svg.packing import PackingPainter
from everyfit.views.svg.painter import Painter
from everyfit.views.svg.terrain import TerrainPainter

PAINTERS: dict[str, Callable[[Any], Painter[Any]]] = {
    "packing": PackingPainter,
    "terrain": TerrainPainter,
    "edges": EdgesPainter,
}


def painter_for(puzzle: Puzzle) -> Painter[Any]:
    return PAINTERS[puzzle.kind](puzzle)
