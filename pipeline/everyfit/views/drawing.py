"""A picture of a puzzle as it comes out of the box: the empty board, and below it the loose pieces."""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any
from xml.etree import ElementTree

from everyfit.looks.colours import PALETTE
from everyfit.looks.painter import CAPTION, MARGIN, PALE, Painter, Sketch, opening
from everyfit.looks.text import escape, fitted
from everyfit.model.board import Piece
from everyfit.model.puzzle import Labels

GAP = 20


def view_box(painter: Painter[Any]) -> list[int]:
    """The left, top, width and height of a picture of the board."""
    return list(map(int, ElementTree.fromstring(f"{painter.frame}</svg>").attrib["viewBox"].split()))


def drawing(painter: Painter[Any], labels: Labels) -> str:
    left, top, width, height = view_box(painter)
    board = "".join([painter.frame.partition(">")[2], *painter.empty_board(labels)])
    parts = [f'<g class="board" transform="translate({-left} {-top})">{board}</g>']
    pieces = list(_pieces(painter))
    area = sum((piece.width + GAP) * (piece.height + GAP) for piece in pieces)
    room, x, y = max(width, 1.5 * math.sqrt(area)), MARGIN, height + GAP
    for piece in pieces:
        if x > MARGIN and x + piece.width > room:
            x, y = MARGIN, height + GAP
        parts.append(f'<g class="piece" transform="translate({x} {y})">{piece.markup}</g>')
        width, height = max(width, x + piece.width + MARGIN), max(height, y + piece.height)
        x += piece.width + GAP
    width, height = width + 2 * MARGIN, height + 3 * MARGIN
    paper = f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width}" height="{height}" rx="8" fill="#fff"/>'
    title = f"<title>{escape(painter.puzzle.name)}</title>"
    return "\n".join([opening(-MARGIN, -MARGIN, width, height), title, paper, *parts, "</svg>\n"])


def _pieces(painter: Painter[Any]) -> Iterator[Sketch]:
    """Each once, with its number of copies."""
    for piece, colour in zip(painter.puzzle.pieces, cycle(PALETTE)):
        if not piece.count:
            continue
        width, height, markup = painter.loose(piece, colour)
        if copies := copies_of(piece):
            markup += fitted(copies, width / 2, height + CAPTION / 2, (width + GAP / 2, CAPTION), 13, PALE)
        yield Sketch(width, height + CAPTION * bool(copies), f"<title>{escape(piece.name)}</title>{markup}")


def copies_of(piece: Piece) -> str:
    if piece.spare:
        return f"{piece.fewest:,} to {piece.count:,}"
    return f"{piece.count:,} copies" * (piece.count > 1)
