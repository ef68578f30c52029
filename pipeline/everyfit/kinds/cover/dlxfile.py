"""Reading a file in Knuth's DLX format."""

import unicodedata
from pathlib import Path

from everyfit import limits
from everyfit.documents import Document, read_text
from everyfit.errors import InputError
from everyfit.kinds.cover.puzzle import DECLARED, parse_items, parse_options


def dlx_document(path: Path) -> Document:
    """It is checked here, where a fault can be given its line."""
    lines = unicodedata.normalize("NFC", read_text(path, limits.DLX_BYTES)).split("\n")
    numbers = [at for at, line in enumerate(lines) if line.lstrip()[:1] not in "|"]
    if not numbers:
        raise InputError(f"{path.name} has no line that names the items. Lines that start with '|' are skipped.")
    names, options = lines[numbers[0]].split(), [lines[at] for at in numbers[1:]]
    bar = names.index("|") if "|" in names else len(names)
    primary, secondary = names[:bar], names[bar + 1 :]
    comment = " Comments start with '|', not '#'."
    try:
        items = parse_items(primary, secondary)
    except InputError as error:
        joined = "|" not in names and any("|" in name and not DECLARED.fullmatch(name) for name in names)
        advice = comment if names[0][0] == "#" else " Put spaces round the '|' before the secondary items." * joined
        raise InputError(f"{path.name}: Line {numbers[0] + 1}, which names the items: {error}{advice}") from None
    try:
        parse_options(items, options, lambda number: f"Line {numbers[number + 1] + 1}")
    except InputError as error:
        title = options and {item.name for item in items}.isdisjoint(options[0].split())
        advice = f" Line {numbers[0] + 1} names the items; if it is a comment, start it with '|'." if title else ""
        if any(lines[at].split()[0] == "#" for at in numbers):
            advice = comment
        raise InputError(f"{path.name}: {error}{advice}") from None
    return {"kind": "cover", "items": primary, "secondary": secondary, "options": options}
