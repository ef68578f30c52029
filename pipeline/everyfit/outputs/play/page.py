"""Assembles the page as one file: the board and the pieces as SVG, the data, the styles and the scripts."""

import re
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from everyfit.kinds.board.compile import CompiledBoard
from everyfit.kinds.registry import board_renderer_for
from everyfit.model.job import Job
from everyfit.outputs.play.data import first_placements, page_data
from everyfit.outputs.templating import join_modules, read_static, template_environment
from everyfit.rendering.board_renderer import MARGIN, BoardRenderer
from everyfit.rendering.svg_text import fitted

PACKAGE = "everyfit.outputs.play"
WIDTH = 440  # the pixels that a board should fit in
SMALLEST_CELL = 28  # in pixels
UPRIGHT = 1.25  # on a short screen, a board with less width to its height has the pieces beside it
EXPORT = re.compile(r"^export ", re.MULTILINE)


def render_play(compiled: CompiledBoard, job: Job) -> str:
    """Return the page's HTML. The job lists any targets that the page is to offer."""
    puzzle = compiled.puzzle
    renderer = board_renderer_for(compiled.puzzle)
    if renderer.scales:
        # With smaller cells a wide board keeps its names legible on a phone.
        size = int(WIDTH / renderer.layout.layer_width)
        renderer = renderer.on(puzzle.board, max(SMALLEST_CELL, min(renderer.size, size)))
    layout = renderer.layout
    data = page_data(compiled, renderer, job)
    script = EXPORT.sub("", join_modules(PACKAGE, "main.js"))
    forms = [
        (
            layout.shape(placed.cells, 2, 6),
            Markup(renderer.piece(placed.piece, placed, data["pieces"][piece]["colour"])),
        )
        for (piece, _), placed in first_placements(compiled).items()
    ]
    return (
        template_environment(PACKAGE)
        .get_template("play.html")
        .render(
            puzzle=puzzle,
            data=data,
            names=job.target_names,
            box=(-MARGIN, -MARGIN, layout.width + 2 * MARGIN, layout.height + 2 * MARGIN),
            upright=layout.width < UPRIGHT * layout.height,
            rim=layout.outline(puzzle.board.cells, -6, 10),
            cells=list(_cells(renderer)),
            forms=forms,
            rules=list(renderer.rules().values()),
            flips=any(form["flip"] != at for at, form in enumerate(data["forms"])),
            style=Markup(read_static(PACKAGE, "play.css")),
            script=Markup(script),
        )
    )


def _cells(renderer: BoardRenderer[Any]) -> Iterator[dict[str, Any]]:
    layout = renderer.layout
    room = (0.8 * renderer.layout.size,) * 2
    for cell, centre in layout.centres.items():
        word = renderer.words.get(cell)
        yield {
            "whole": layout.rough(cell),
            "face": layout.shape([cell], layout.size / 24, layout.size / 8),
            "word": Markup(fitted(word, *centre, room, 17) if word else ""),
            "optional": cell in renderer.puzzle.optional,
        }
