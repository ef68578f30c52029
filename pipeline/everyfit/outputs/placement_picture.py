"""Draws placements side by side, each alone on the empty board, with a caption."""

import math
import zlib
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from everyfit.model.puzzle import Labels
from everyfit.model.solution import Placed
from everyfit.outputs.puzzle_picture import GAP, view_box
from everyfit.rendering.board_renderer import CAPTION, MARGIN, BoardRenderer, opening
from everyfit.rendering.colours import PALETTE
from everyfit.rendering.svg_text import escape, fitted

PAGE = 900  # the width that the boards share, in pixels
SMALLEST_SCALE = 0.5
NARROWEST = 170  # of a board's place, so that its caption has room


def placement_picture(renderer: BoardRenderer[Any], labels: Labels, placements: Sequence[tuple[Placed, str]]) -> str:
    """Return an SVG file of the placements, each given with its caption. `labels` is empty if no target is chosen."""
    left, top, width, height = view_box(renderer)
    scale = min(1, max(SMALLEST_SCALE, NARROWEST / width))
    board_width = math.ceil(width * scale)
    board_height = math.ceil(height * scale)
    room = max(NARROWEST, board_width)
    across = max(1, min(len(placements), PAGE // (room + GAP)))
    down = math.ceil(len(placements) / across)

    cells = renderer.beneath(labels, set()) if labels else renderer.empty_board(labels)
    board = "".join([renderer.frame.partition(">")[2], *cells])
    name = f"board-{zlib.crc32(board.encode()):08x}"  # pictures that share a page share their ids
    parts = [f'<defs><g id="{name}">{board}</g></defs>']
    colours = dict(zip((piece.name for piece in renderer.puzzle.pieces), cycle(PALETTE)))
    for index, (placed, caption) in enumerate(placements):
        x = index % across * (room + GAP)
        y = index // across * (board_height + CAPTION + GAP)
        position = f"translate({x + (room - board_width) // 2} {y}) scale({scale:.3f}) translate({-left} {-top})"
        piece = renderer.titled(placed.piece, placed, colours[placed.piece])
        parts.append(f'<g transform="{position}"><use href="#{name}"/>{piece}</g>')
        parts.append(fitted(caption, x + room / 2, y + board_height + CAPTION / 2, (room, CAPTION), 13))

    width = across * (room + GAP) - GAP + 2 * MARGIN
    height = down * (board_height + CAPTION + GAP) - GAP + 2 * MARGIN
    paper = f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width}" height="{height}" rx="8" fill="#fff"/>'
    title = f"<title>Placements of {escape(renderer.puzzle.name)}</title>"
    return "\n".join([opening(-MARGIN, -MARGIN, width, height), title, paper, *parts, "</svg>\n"])
