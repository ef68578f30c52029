"""What a notebook shows: a picture for SVG text, or a card with a heading, a few facts, and some boards."""

import base64
from collections.abc import Iterable, Mapping, Sequence

from everyfit.kinds.registry import board_renderer_for, renderer_for
from everyfit.model.solution import SolutionData
from everyfit.rendering.svg_text import clean, escape

# A notebook's file keeps all that the notebook shows, so a card is limited in size.
PICTURE_BYTES = 500_000
LINES = 12  # of a solution that is shown as text


class Svg(str):
    """The text of an SVG file, which a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)


def card(
    heading: str,
    facts: Mapping[str, object] | None = None,
    boards: Iterable[tuple[str, SolutionData]] = (),
    table: Sequence[Sequence[object]] = (),
) -> str:
    """Return HTML for `_repr_html_`. All the text that is given is escaped.

    Each board comes with its caption. The first row of `table` is its header.
    """
    named = "".join(f"<tr>{_cell('th', name)}{_cell('td', value)}</tr>" for name, value in (facts or {}).items())
    listed = "".join(
        f"<tr>{''.join(_cell('td' if at else 'th', value) for value in row)}</tr>" for at, row in enumerate(table)
    )
    tables = "".join(f'<table style="margin:0 0 8px">{rows}</table>' for rows in (named, listed) if rows)
    figures = ""
    room = PICTURE_BYTES
    for words, board in boards:
        if room <= 0:
            figures += "<p>The rest are left out, to keep the notebook small.</p>"
            break
        shown = _board(board)
        room -= len(shown)
        figures += (
            '<figure style="display:inline-block;vertical-align:top;margin:0 16px 8px 0">'
            f"{shown}<figcaption>{escape(words)}</figcaption></figure>"
        )
    # The classes keep a name with dollar signs from being set as TeX.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(heading)}</b></p>{tables}{figures}</div>'


def caption(solution: SolutionData) -> str:
    return f"{solution._puzzle.title(solution.labels)}, solution {solution.solution_index:,}"


def _cell(tag: str, value: object) -> str:
    text, side = (f"{value:,}", "right") if isinstance(value, int) else (str(value), "left")
    return f'<{tag} style="text-align:{side};padding:2px 8px">{escape(text)}</{tag}>'


def _board(board: SolutionData) -> str:
    """Show a solution as an <img>, since an untrusted notebook drops inline SVG. With no board, show its text."""
    puzzle = board._puzzle
    if not puzzle.has_board:
        lines = renderer_for(puzzle).board_text(board).splitlines()
        shown = [clean(line, 100) for line in lines[:LINES]]
        if len(lines) > LINES:
            shown.append("…")
        return "<pre>" + "\n".join(map(escape, shown)) + "</pre>"
    data = base64.b64encode(board_renderer_for(puzzle).picture(board).encode()).decode()
    title = escape(puzzle.title(board.labels))
    return f'<img src="data:image/svg+xml;base64,{data}" alt="{title}" style="max-width:100%;max-height:320px">'
