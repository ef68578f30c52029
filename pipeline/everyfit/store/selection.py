"""Some rows and columns of a run's table, as DataFrames. The column `date` is not stored, and is added here."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from everyfit.errors import InputError, suggest
from everyfit.model import tables
from everyfit.store.reading import RunReader
from everyfit.validation.documents import fold

if TYPE_CHECKING:
    import pandas as pd

LABELLED = ("solutions", "targets")  # the tables whose rows belong to targets


class Selection:
    """The rows of the targets that have these `labels`, with the `columns` in the order given. None is all columns."""

    def __init__(
        self, run: RunReader, table: str, labels: Mapping[str, Any], columns: str | Iterable[Any] | None = None
    ) -> None:
        self._run = run
        self._table = table
        names = None if columns is None else [columns] if isinstance(columns, str) else list(columns)
        if names is not None and self._are_labels(names):
            labels = {**labels, "columns": columns if isinstance(columns, str) else names}
            names = None
        if labels and table not in LABELLED:
            raise InputError(f"The {table} table has no labels to choose by.")
        self._ids = run.target_ids(labels)
        self._dates = run.job.target_dates(labels) if table in LABELLED else {}
        if not self._dates and names and "date" in names and "date" in labels:
            self._dates = run.job.target_dates({"dates": labels["date"]})
        self._wanted = None if names is None else self._checked(names)

    @property
    def _stored_columns(self) -> list[str]:
        return list(tables.empty(self._table, self._run.job).column_names)

    def _are_labels(self, names: list[Any]) -> bool:
        """A puzzle may have a group that is called "columns", and then the keyword chooses its labels too."""
        return "columns" in map(fold, self._run.puzzle.label_names) and not set(names) <= set(self._stored_columns)

    def _checked(self, names: list[Any]) -> list[str]:
        known = [name for name in self._stored_columns if name != tables.DIGITS] + (["date"] if self._dates else [])
        if not names:
            raise InputError("`columns` names no column. Leave it out to get them all.")
        for name in names:
            if name in known:
                continue
            if name == "date" and self._table in LABELLED and self._run.puzzle.date_units:
                raise InputError("There is a column 'date' only with `dates`, given here or when the run was made.")
            raise InputError(f"The {self._table} table has no column {name!r:.80}. {suggest(str(name), known)}")
        return list(dict.fromkeys(names))

    @property
    def _to_read(self) -> list[str] | None:
        """The wanted columns that are stored, and `target_id` if it has to choose the rows or to give their dates."""
        if self._wanted is None:
            return None
        needs_id = self._ids is not None or "date" in self._wanted
        names = [name for name in self._wanted if name != "date"]
        if "solutions" in names and tables.DIGITS in self._stored_columns:  # which has the counts past 64 bits
            names.append(tables.DIGITS)
        return [*names, "target_id"] if needs_id and "target_id" not in names else names

    def frame(self) -> "pd.DataFrame":
        return self._finished(self._run.frame(self._table, self._ids, self._to_read))

    def frames(self) -> Iterator["pd.DataFrame"]:
        batches = self._run.batches(self._table, self._ids, self._to_read)
        return (self._finished(self._run.as_frame(batch)) for batch in batches if len(batch))

    def _finished(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        if self._dates and (self._wanted is None or "date" in self._wanted):
            frame["date"] = tables.dates_of(frame["target_id"].to_numpy(), self._dates)
        return frame if self._wanted in (None, list(frame)) else frame.reindex(columns=self._wanted)
