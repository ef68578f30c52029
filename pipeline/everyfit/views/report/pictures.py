"""The boards on the page, as many as its size allows."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from everyfit.kinds.table import painter_for
from everyfit.looks.text import clean
from everyfit.model.board import BoardPuzzle
from everyfit.model.solution import Arrangement
from everyfit.views.report.counts import Counts, Target

# With the charting library, the counts and the maps of the pieces, these keep a page under 5 MB.
ALBUM_BYTES, GALLERY_BYTES = 1_500_000, 1_200_000
EXAMPLES = 4  # of each sort of board


class Figure(NamedTuple):
    solution: Arrangement
    svg: Markup


def album(puzzle: BoardPuzzle, solutions: Iterable[Arrangement]) -> tuple[dict[str, Any], dict[int, int]]:
    """Boards as lists of shared fragments, for the page's script; and the number of each target's board."""
    painter, room = painter_for(puzzle), ALBUM_BYTES
    fragments: dict[str, int] = {}
    boards: list[tuple[str, list[int]]] = []
    numbers = {}
    for solution in solutions:
        parts = painter.fragments(solution)
        new = [part for part in parts if part not in fragments]
        title = clean(puzzle.title(solution.labels), 200)
        room -= len(htmlsafe_json_dumps([title, *new])) + 6 * len(parts)
        if room < 0:
            break
        numbers[solution.target_id] = len(boards)
        boards.append((title, [fragments.setdefault(part, len(fragments)) for part in parts]))
    return {"frame": painter.frame, "fragments": list(fragments), "boards": boards}, numbers


def gallery(puzzle: BoardPuzzle, solutions: Iterable[Arrangement]) -> list[Figure]:
    painter, room, figures = painter_for(puzzle), GALLERY_BYTES, []
    for solution in solutions:
        svg = painter.picture(solution)
        if (room := room - len(svg.encode())) < 0:
            break
        figures.append(Figure(solution, Markup(svg)))
    return figures


def examples(counts: Counts) -> dict[str, list[Target]]:
    """Boards of a terrain puzzle that are worth a look, under their headings."""
    hardest = counts.hardest[:EXAMPLES]
    return {
        "Fewest solutions": hardest,
        "Most solutions": [target for target in counts.easiest if target not in hardest][:EXAMPLES],
        "No solution": counts.unsolvable[:EXAMPLES],
    }
