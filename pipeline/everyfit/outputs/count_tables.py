"""Gives the counts of targets as a DataFrame, or as CSV."""

import csv
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np

from everyfit.model.puzzle import Category, Column
from everyfit.queries.space import CountRows

if TYPE_CHECKING:
    import pandas as pd


def counts_frame(rows: CountRows) -> "pd.DataFrame":
    import pandas as pd

    from everyfit.model import tables

    frame = with_counts(tables.table(rows.labels), rows.counts)
    if rows.scores is not None:
        frame["score"] = pd.array(rows.scores, "Int64")
    if rows.days:
        frame.insert(0, "date", np.array(rows.days, "datetime64[s]"))
    return frame


def with_counts(table: Any, counts: Sequence[int]) -> "pd.DataFrame":
    """Convert an Arrow table to a DataFrame with a column `solutions`. Counts beyond 64 bits stay exact."""
    from everyfit.model.tables import exactly

    frame: pd.DataFrame = table.to_pandas()
    return frame.assign(solutions=exactly(counts))


def write_counts(out: TextIO, rows: CountRows) -> None:
    columns: list[tuple[str, Sequence[Any]]] = [("date", rows.days)] if rows.days else []
    columns += [(_text(name), _values(column)) for name, column in rows.labels.items()]
    columns += [("solutions", rows.counts)] + ([] if rows.scores is None else [("score", rows.scores)])
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([name for name, _ in columns])
    writer.writerows(zip(*(values for _, values in columns), strict=True))


def _values(column: Column) -> Sequence[Any]:
    if isinstance(column, Category):
        names = list(map(_text, column.names))
        return [names[code] for code in column.codes.tolist()]
    return [_text(value.decode()) if isinstance(value, bytes) else value for value in column.tolist()]


def _text(word: str) -> str:
    """Put an apostrophe before a word that a spreadsheet would take for a formula."""
    return f"'{word}" if len(word) > 1 and word[0] in "=+-@" else word
