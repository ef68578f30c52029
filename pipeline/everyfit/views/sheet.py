"""Counts by target as CSV."""

import csv
import datetime
from collections.abc import Mapping, Sequence
from typing import Any, TextIO

from everyfit.model.puzzle import Category, Column


def write_counts(
    out: TextIO, days: Sequence[datetime.date], labels: Mapping[str, Column], counts: Sequence[int]
) -> None:
    columns = [("date", days)] * bool(days) + [(_text(name), _values(column)) for name, column in labels.items()]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*(name for name, _ in columns), "solutions"])
    writer.writerows(zip(*(values for _, values in columns), counts, strict=True))


def _values(column: Column) -> Sequence[Any]:
    if isinstance(column, Category):
        names = list(map(_text, column.names))
        return [names[code] for code in column.codes.tolist()]
    return [_text(value.decode()) if isinstance(value, bytes) else value for value in column.tolist()]


def _text(word: str) -> str:
    """A spreadsheet would take some words for a formula."""
    return "'" * (len(word) > 1 and word[0] in "=+-@") + word
