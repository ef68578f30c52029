"""Challenges as one page to print: the pieces, the challenges, and the answers at the back."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from everyfit.errors import plural
from everyfit.kinds.placements import Placements
from everyfit.kinds.table import painter_for
from everyfit.looks.colours import piece_colours
from everyfit.looks.painter import MARGIN, Painter, opening
from everyfit.looks.text import clean
from everyfit.model.solution import Arrangement
from everyfit.queries.challenges import Challenge

PAGE = 700  # the pixels across A4 or Letter, within the margins
START_SCALE, ANSWER_SCALE = 0.55, 0.38  # the least, unless one board fills the width


class LoosePicture(NamedTuple):
    svg: Markup
    copies: str  # empty for just one


def render_booklet(placements: Placements, challenges: Sequence[Challenge], seed: int) -> str:
    puzzle, painter = placements.puzzle, painter_for(placements.puzzle)
    environment = Environment(
        loader=PackageLoader("everyfit.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(plural=plural, clean=clean, picture=lambda board: Markup(painter.picture(board)))
    width = painter.layout.width + 2 * MARGIN
    return environment.get_template("booklet.html").render(
        puzzle=puzzle,
        challenges=challenges,
        seed=seed,
        pieces=list(_loose(placements, painter)),
        one_sided=puzzle.details()["Flipping"],
        unturned=any(any(each.answer.pieces[name].marks) for each in challenges for name in each.start.pieces),
        across=_across(width * START_SCALE, 3),
        answers_across=_across(width * ANSWER_SCALE, 4),
    )


def _across(width: float, most: int) -> int:
    return max(1, min(most, int(PAGE / width)))


def _loose(placements: Placements, painter: Painter[Any]) -> Iterator[LoosePicture]:
    """Each piece is cut out of a picture of the board, in the first of its forms that lies in the fewest layers."""
    puzzle, layout = placements.puzzle, painter.layout
    colours = piece_colours(Arrangement(puzzle, {}, 0, 0, {}))
    forms = np.unique(placements.form, return_index=True)[1]
    for index, piece in enumerate(puzzle.pieces):
        ways = [placements.describe(int(first)) for first in forms[placements.piece[forms] == index]]
        if not ways or not piece.count:
            continue
        placed = min(ways, key=lambda way: len({puzzle.board.point(cell)[0] for cell in way.cells}))
        corners = painter.size * np.array([corner for cell in placed.cells for corner in layout.corners[cell]])
        left, top = np.floor(corners.min(axis=0)).astype(int).tolist()
        width, height = np.ceil(corners.max(axis=0) - (left, top)).astype(int).tolist()
        drawn = painter.piece(piece.name, placed, colours[piece.copies[0]])
        copies = f"{piece.fewest} to {piece.count}" if piece.spare else f"{piece.count} copies" * (piece.count > 1)
        yield LoosePicture(Markup(f"{opening(left, top, width, height)}{drawn}</svg>"), copies)
