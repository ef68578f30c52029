"""The painter for each kind of puzzle."""

from collections.abc import Callable
from typing import Any

from everyfit.documents import Document, choose
from everyfit.errors import InputError
from everyfit.kinds.edges.look import EdgesPainter
from everyfit.kinds.edges.puzzle import EdgesFile, parse_edges
from everyfit.kinds.packing.look import PackingPainter
from everyfit.kinds.packing.puzzle import PackingFile, parse_packing
from everyfit.kinds.terrain.look import TerrainPainter
from everyfit.kinds.terrain.puzzle import TerrainFile, parse_terrain
from everyfit.looks.painter import Painter
from everyfit.model.puzzle import Puzzle

PAINTERS: dict[str, Callable[[Any], Painter[Any]]] = {
    "packing": PackingPainter,
    "terrain": TerrainPainter,
    "edges": EdgesPainter,
}


def painter_for(puzzle: Puzzle) -> Painter[Any]:
    return PAINTERS[puzzle.kind](puzzle)


KINDS: dict[str, Callable[[Document], Puzzle]] = {
    "packing": parse_packing,
    "terrain": parse_terrain,
    "edges": parse_edges,
}
KEYS = dict.fromkeys(key for file in (PackingFile, TerrainFile, EdgesFile) for key in file.__struct_fields__)


def parse_puzzle(document: Document) -> Puzzle:
    """From a plain document, such as a run holds. It logs nothing."""
    if "kind" not in document:
        raise InputError(f"The puzzle needs a `kind` at the top of its file: {', '.join(KINDS)}.")
    return KINDS[choose(str(document["kind"]), KINDS, "kind")](document)
