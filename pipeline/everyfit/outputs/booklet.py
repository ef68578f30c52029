"""Makes a booklet of challenges, as an HTML page to print: the rules, the pieces, the challenges and the answers."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from everyfit.kinds.registry import board_renderer_for
from everyfit.model.board import BoardPuzzle
from everyfit.model.solution import SolutionData
from everyfit.outputs.lettering import ROOMY, Printed, abbreviate
from everyfit.outputs.puzzle_picture import copies_of, view_box
from everyfit.outputs.templating import template_environment
from everyfit.queries.challenges import Challenge
from everyfit.rendering.board_renderer import TRAY, BoardRenderer, opening
from everyfit.rendering.colours import piece_colours

# In pixels. This much fits within the margins of both A4 and Letter.
PAGE_WIDTH = 700
PAGE_HEIGHT = 900
BOX_PADDING = 24  # the pixels that a board's box adds to its width
LEAST_SCALE = 0.36  # at a smaller scale, cells are too small for a pencil
LARGEST_CELL = 48  # in pixels
MARKED_SCALE = 0.7  # suits the larger cells of pieces that have marks
SAMPLE = 3  # the boards whose words decide a layout
MOST_ACROSS = 4
MOST_NAMED = 12  # of the pieces that a challenge leaves to place


class PageLayout(NamedTuple):
    across: int  # the boards in a row
    width: int  # of a board, in pixels
    scale: float


class LoosePicture(NamedTuple):
    picture: Printed
    width: int  # on paper, in pixels
    copies: str  # the caption that counts the copies; empty if there is only one


def render_booklet(puzzle: BoardPuzzle, challenges: Sequence[Challenge], seed: int) -> str:
    renderer = board_renderer_for(puzzle)
    starts = [challenge.start for challenge in challenges]
    answers = [challenge.answer for challenge in challenges]
    start_layout = page_layout(renderer, starts, wanted=6, caption_height=70)
    answer_layout = page_layout(renderer, answers, wanted=12, caption_height=46)
    pieces = _loose_pieces(renderer, start_layout.scale)
    start_pictures = _pictures(renderer, starts, start_layout.scale)
    answer_pictures = _pictures(renderer, answers, answer_layout.scale)
    abbreviations = abbreviate([*(piece.picture for piece in pieces), *start_pictures, *answer_pictures])

    environment = template_environment("everyfit.outputs")
    environment.filters["lettered"] = lambda picture: Markup(picture.lettered(abbreviations))
    return environment.get_template("booklet.html").render(
        puzzle=puzzle,
        challenges=challenges,
        seed=seed,
        rules=renderer.rules(),
        open_cells=len(puzzle.open_cells(starts[0].labels)),
        hides_marks=any(any(each.answer.pieces[name].marks) for each in challenges for name in each.start.pieces),
        abbreviations=abbreviations,
        pieces=pieces,
        to_place=[_to_place(puzzle, challenge) for challenge in challenges],
        shows_target=renderer.shows_target,
        print_style=Markup(renderer.print_style()),
        tray=TRAY,
        starts=start_layout,
        start_pictures=start_pictures,
        answers=answer_layout,
        answer_pictures=answer_pictures,
    )


def page_layout(
    renderer: BoardRenderer[Any], boards: Sequence[SolutionData], wanted: int, caption_height: int
) -> PageLayout:
    """Choose the largest scale at which a page holds `wanted` of the boards with their captions.

    A page holds fewer if that gives room to a word that would be too small to read.
    """

    def too_small(layout: PageLayout) -> set[str]:
        return {word for picture in _pictures(renderer, boards[:SAMPLE], layout.scale) for word in picture.too_small()}

    *smaller, largest = (
        _fitting(renderer, on_page, caption_height) for on_page in range(min(wanted, len(boards)), 0, -1)
    )
    hopeless = too_small(largest)
    least_scale = ROOMY if hopeless else LEAST_SCALE
    return next((each for each in smaller if each.scale >= least_scale and too_small(each) <= hopeless), largest)


def _fitting(renderer: BoardRenderer[Any], on_page: int, caption_height: int) -> PageLayout:
    """Return the layout with the largest boards, of those that put so many on a page."""
    # A legend grows as the picture shrinks, so take its height at a small scale.
    _, _, width, height = view_box(renderer.for_print(ROOMY))
    largest = max(LARGEST_CELL / renderer.size, MARKED_SCALE)
    scale = 0.0
    for across in range(1, min(on_page, MOST_ACROSS) + 1):
        room_across = PAGE_WIDTH / across - BOX_PADDING
        room_down = PAGE_HEIGHT / math.ceil(on_page / across) - caption_height
        scale = max(scale, min(room_across / width, room_down / height, largest))
    pixels = max(1, int(scale * width))
    return PageLayout(min(MOST_ACROSS, PAGE_WIDTH // (pixels + BOX_PADDING)), pixels, pixels / width)


def _pictures(renderer: BoardRenderer[Any], boards: Sequence[SolutionData], scale: float) -> list[Printed]:
    on_paper = renderer.for_print(scale)
    return [Printed(on_paper.picture(board), scale) for board in boards]


def _loose_pieces(renderer: BoardRenderer[Any], scale: float) -> list[LoosePicture]:
    """Draw the pieces at the scale of the challenges, or larger if that is small."""
    scale = max(scale, ROOMY if renderer.scales else MARKED_SCALE)
    colours = piece_colours(SolutionData(renderer.puzzle, {}, 0, 0, {}))
    on_paper = renderer.for_print(scale)
    pictures = []
    for piece in filter(lambda piece: piece.count, renderer.puzzle.pieces):
        width, height, markup = on_paper.loose(piece, colours[piece.copies[0]])
        pixels = math.ceil(width * min(scale, (PAGE_WIDTH - BOX_PADDING) / width, PAGE_HEIGHT / height))
        picture = Printed(f"{opening(0, 0, width, height)}{markup}</svg>", pixels / width)
        pictures.append(LoosePicture(picture, pixels, copies_of(piece)))
    return pictures


def _to_place(puzzle: BoardPuzzle, challenge: Challenge) -> list[str]:
    """Name the pieces that a challenge leaves to place, or none if their number says enough."""
    free = Counter(
        placed.piece for name, placed in challenge.answer.pieces.items() if name not in challenge.start.pieces
    )
    # Where a solution need not have every piece, which ones it has is part of the answer.
    if puzzle.nullable_columns or len(free) > MOST_NAMED or not challenge.start.pieces:
        return []
    return [name if copies == 1 else f"{copies:,} copies of {name}" for name, copies in free.items()]
