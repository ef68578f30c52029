"""A report's folder: checking that it is free, writing it, and reading it back."""

import tempfile
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from everyfit.errors import InputError, option
from everyfit.store.disk import explaining_failures, names_in
from everyfit.store.parquet import open_file, read_parquet
from everyfit.timing.records import FORMAT_VERSION, About, Measurement, Report

ABOUT, TABLE, MARKDOWN, HTML = FILES = ("bench.json", "measurements.parquet", "report.md", "report.html")
SCHEMA = pa.schema(
    dict.fromkeys(("key", "section", "workload", "method", "goal"), pa.string())
    | {"prune": pa.bool_(), "cores": pa.string(), "basis": pa.string()}
    | {"seconds": pa.float64(), "times": pa.list_(pa.float64())}
    | {"nodes": pa.int64(), "whole_nodes": pa.float64(), "solutions": pa.string()}
    | dict.fromkeys(("peak_bytes", "disk_bytes"), pa.int64())
    | dict.fromkeys(("title", "beside", "note"), pa.string())
)


class _Marker(msgspec.Struct):
    bench_format: int


def _format(folder: Path) -> int | None:
    """None if the folder holds no report."""
    try:
        return msgspec.json.decode((folder / ABOUT).read_bytes(), type=_Marker).bench_format
    except (OSError, msgspec.DecodeError):
        return None


def claim(folder: Path, overwrite: bool) -> None:
    """Raise now, rather than after minutes of measuring, if the report may not or cannot go here."""
    with explaining_failures(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. {option('out')} needs a new or empty folder.")
        ours = FILES if _format(folder) is not None else ()
        for name in names_in(folder):
            if not (name in ours and (folder / name).is_file()):
                raise InputError(
                    f"{folder} holds files that are no part of a timing report, such as {name}. "
                    "Choose a new or empty folder."
                )
        if ours and not overwrite:
            raise InputError(
                f"{folder} holds a timing report. Replace it with {option('overwrite', True)}, "
                "or choose another folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def save(folder: Path, report: Report, markdown: str, html: str) -> None:
    rows = [msgspec.structs.asdict(row) | {"key": row.key, "seconds": row.seconds} for row in report.measurements]
    with explaining_failures(folder):
        # In this order, a write that is cut short leaves a folder that is ours, and no mix of two reports.
        for name in TABLE, MARKDOWN, HTML:
            (folder / name).unlink(missing_ok=True)
        (folder / ABOUT).write_bytes(msgspec.json.format(msgspec.json.encode(report.about)) + b"\n")
        with open_file(folder / TABLE, "wb") as file:
            pq.write_table(pa.Table.from_pylist(rows, SCHEMA), file)
        (folder / MARKDOWN).write_bytes(markdown.encode())
        (folder / HTML).write_bytes(html.encode())


def load(folder: Path) -> Report:
    if (version := _format(folder)) is None:
        raise InputError(f"{folder} holds no timing report. `everyfit bench --out DIR` writes one.")
    if version != FORMAT_VERSION:
        raise InputError(f"The report in {folder} has format {version}, and this everyfit reads {FORMAT_VERSION}.")
    try:
        about = msgspec.json.decode((folder / ABOUT).read_bytes(), type=About)
        return Report(about, msgspec.convert(read_parquet(folder / TABLE).to_pylist(), list[Measurement]))
    except (OSError, msgspec.DecodeError, pa.ArrowException) as error:
        raise InputError(f"The timing report in {folder} is damaged: {error}") from None
