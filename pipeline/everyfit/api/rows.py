"""Takes rows of a table in the forms in which users hold them."""

from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

from everyfit.errors import InputError, plural
from everyfit.model.solution import Placed
from everyfit.validation import limits

if TYPE_CHECKING:
    import pandas as pd

    from everyfit.kinds.compiled import CompiledPuzzle


def as_frame(rows: Any, source: str) -> "pd.DataFrame":
    """Make a DataFrame of one row or of several. `source` names the call that gives such rows, for the message."""
    import pandas as pd

    if hasattr(rows, "to_pandas"):  # from pyarrow or polars
        rows = rows.to_pandas()
    if isinstance(rows, pd.DataFrame):
        return rows
    listed = rows if isinstance(rows, list) else [rows]
    records = [row._asdict() if hasattr(row, "_asdict") else row for row in listed]
    if not all(isinstance(record, Mapping | pd.Series) for record in records):
        raise InputError(f"Give rows of {source}, as a DataFrame or as one row, not {rows!r:.60}.")
    return pd.DataFrame([dict(record) for record in records])


def captioned_placements(rows: Any, compiled: "CompiledPuzzle") -> list[tuple[Placed, str]]:
    """Return the placement that each row of `frequencies` names, with a caption."""
    frame = as_frame(rows, "frequencies()")
    if not len(frame):
        raise InputError("There are no rows to draw.")
    if "placement_id" not in frame and "placement_id" in frame.index.names:
        frame = frame.reset_index()
    if "placement_id" not in frame:
        raise InputError("The rows need their column `placement_id`, which says what to draw.")
    limits.check(len(frame), limits.DRAWN_PLACEMENTS, "placements to draw")
    captioned = []
    for row in frame.to_dict("records"):
        placed = _placement(row, compiled)
        uses = row.get("solutions")
        count = f" in {plural(int(uses), 'solution')}" if isinstance(uses, Integral) else ""
        captioned.append((placed, f"Piece {placed.piece}{count}"))
    return captioned


def _placement(row: Mapping[Any, Any], compiled: "CompiledPuzzle") -> Placed:
    """Look up a row's placement, and compare it with the row's `piece` and `cells`, if the row has them."""
    number = row["placement_id"]
    if number in range(len(compiled.problem.matrix)):
        placed = compiled.describe(int(number))
        if row.get("piece", placed.piece) == placed.piece and tuple(row.get("cells", placed.cells)) == placed.cells:
            return placed
    raise InputError(
        f"The row with placement_id {number!r:.40} is no placement of this set. Each puzzle numbers its own "
        "placements, so give rows to the set that they came from."
    )
