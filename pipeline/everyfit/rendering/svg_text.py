"""Makes users' words safe for markup, and fits them into boxes in a picture."""

import html
import math
import re
from collections.abc import Callable

from everyfit.rendering.text_rows import cell_len

INK = "#1d2430"
FAINT = "#6a6458"
LONGEST = 600  # names of groups, grounds and marks have no limit of their own
LETTER_WIDTH = 0.64  # as a fraction of the font size
LINE_HEIGHT = 1.1  # as a multiple of the font size
LEGIBLE = 6.5  # the font size below which a long text is broken into lines
# XML cannot hold most of these even as references, and UTF-8 cannot hold a surrogate.
UNWRITABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
# What `fitted` writes. The groups are x, y, the font size, the other attributes, and the lines.
TEXT = re.compile(r'<text x="([^"]*)" y="([^"]*)" font-size="([^"]*)"([^>]*)>(.*?)</text>', re.DOTALL)
NEW_LINE = re.compile("</?tspan[^>]*>")


def clean(text: str, longest: int = LONGEST) -> str:
    """Shorten text to `longest` characters, and replace the characters that a file cannot hold."""
    return re.sub(UNWRITABLE, "\ufffd", text if len(text) <= longest else text[: longest - 1] + "…")


def escape(text: str) -> str:
    return html.escape(clean(text))


def fitted(text: str, x: float, y: float, room: tuple[float, float], size: float, attributes: str = "") -> str:
    """Draw text centred on (x, y), with a font size of at most `size`.

    The text shrinks to fit the width and height in `room`. A long text breaks into lines rather than become illegible.
    """
    from rich.cells import chop_cells  # late, as a solution that is only printed needs no rich

    text = clean(text)
    width, height = room
    length = max(1, cell_len(text))
    sizes = {  # the largest font size for each number of lines
        count: min(size, width / (LETTER_WIDTH * math.ceil(length / count)), height / (LINE_HEIGHT * count))
        for count in range(1, 7)
    }
    count = 1 if sizes[1] >= LEGIBLE or length < 12 else max(sizes, key=sizes.__getitem__)
    size = sizes[count]
    lines = chop_cells(text, max(2, math.ceil(length / count))) if count > 1 else [text]
    return _text(lines, x, y, size, attributes)


def _drop(lines: int, size: float) -> float:
    """Return how far the first baseline lies below the middle. Not every viewer knows `dominant-baseline`."""
    return size * (0.35 - LINE_HEIGHT * (lines - 1) / 2)


def _text(lines: list[str], x: float, y: float, size: float, attributes: str) -> str:
    top = y + _drop(len(lines), size)
    body = html.escape(lines[0]) + "".join(
        f'<tspan x="{x:g}" dy="{LINE_HEIGHT}em">{html.escape(line)}</tspan>' for line in lines[1:]
    )
    return f'<text x="{x:g}" y="{round(top, 1):g}" font-size="{size:.3g}"{attributes}>{body}</text>'


def _word(lines: str) -> str:
    return html.unescape(NEW_LINE.sub("", lines))


def written(markup: str) -> list[tuple[str, float]]:
    """List the words that `fitted` has drawn in a picture, each with its font size."""
    return [(_word(lines), float(size)) for _, _, size, _, lines in TEXT.findall(markup) if lines]


def rewritten(markup: str, change: Callable[[str, float], tuple[str, float]]) -> str:
    """Change the words of a picture and their font sizes. A changed word takes one line, with the same middle."""

    def redraw(found: re.Match[str]) -> str:
        x, top, size, attributes, lines = found.groups()
        before = _word(lines), float(size)
        word, new_size = change(*before)
        if (word, new_size) == before:
            return found[0]
        y = float(top) - _drop(1 + lines.count("<tspan"), float(size))
        return _text([word], float(x), y, new_size, attributes)

    return TEXT.sub(redraw, markup)
