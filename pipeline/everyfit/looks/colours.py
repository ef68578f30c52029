"""Colours for pieces, grounds and edges. All carry their names, so no colour has to be told from another."""

from itertools import cycle

from everyfit.grids.geometry import adjacent
from everyfit.kinds.edges.puzzle import Edges
from everyfit.views.solution import Solution

# Paul Tol's "light" scheme, made for colour-blind readers and black text, and three paler tints.
PALETTE = (
    "#77AADD",
    "#EE8866",
    "#EEDD88",
    "#FFAABB",
    "#99DDFF",
    "#44BB99",
    "#BBCC33",
    "#AAAA00",
    "#DDDDDD",
    "#C2A5CF",
    "#CCEECC",
    "#D9B38C",
)
# Paler than any piece, since pieces are drawn over them.
GROUNDS = {"land": "#E9E2B4", "water": "#BFE0F7", "occupied": "#F6F6F6"}
TINTS = ("#FFF3C4", "#D5D5F5", "#CCDDAA", "#FFD9D9", "#C8F0EA", "#D6D6D6", "#F5D5B5", "#F0D5F0")


def piece_colours(solution: Solution) -> dict[str, str]:
    """Each piece keeps its own colour, unless there are so many that a neighbour has it."""
    board, colours = solution._puzzle.board, {}
    painted: dict[object, str] = {}
    for index, (name, _) in enumerate(solution._puzzle.columns):
        points = [board.point(cell) for cell in solution.pieces[name].cells] if name in solution.pieces else []
        taken = {painted.get(other) for point in points for other in adjacent(point)}
        choices = [PALETTE[(index + step) % len(PALETTE)] for step in range(len(PALETTE))]
        colours[name] = next((colour for colour in choices if colour not in taken), choices[0])
        painted |= dict.fromkeys(points, colours[name])
    return colours


def ground_colours(grounds: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """By letter. Land and water look the part, whatever their letters."""
    tints = cycle(TINTS)
    return {letter: GROUNDS.get(name.lower()) or next(tints) for letter, name in grounds}


def edge_colours(puzzle: Edges) -> dict[str, str]:
    """Labels that may meet share a colour, so a solved board shows whole diamonds."""
    partners: dict[str, list[str]] = {label: [] for piece in puzzle.pieces for label in piece.form[0][1]}
    for label, other in puzzle.pairs:
        partners[label].append(other)
    colours: dict[str, str] = {}
    palette = cycle(PALETTE)
    for first in sorted(partners):
        if first not in colours:
            colour, family = next(palette), [first]
            for label in family:
                if label not in colours:
                    colours[label] = colour
                    family += partners[label]
    return colours
