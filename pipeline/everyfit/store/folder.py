"""Writing a run's folder so that a kill at any moment loses only the tasks under way.

A task's parts are written aside and renamed into place, and then its receipt is appended. A part with no
receipt is removed when the run goes on, and a task whose part fails its checksum is done again.
"""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from everyfit.errors import InputError
from everyfit.store.records import (
    CLOSING,
    LOCK,
    PART_NAME,
    RECEIPTS,
    RUN_FILE,
    TABLES,
    WORK,
    Receipt,
    Record,
    read_receipts,
    read_record,
)

LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # what file managers leave in any folder they show


def _names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir() if path.name not in LITTER) if folder.is_dir() else []


def find_run(folder: Path) -> Record | None:
    """The run in a folder, or None if it is free for one. Changes nothing, and raises for any other folder."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. --out needs a new or empty folder.")
    names = _names(folder)
    if RUN_FILE in names:
        record = read_record(folder)
        tables = [f"{table}.parquet" for table in TABLES]
        foreign = [
            f"{table}/{name}" for table in tables for name in _names(folder / table) if not PART_NAME.fullmatch(name)
        ]
        foreign += [table for table in tables if (folder / table).is_file()]
        if not foreign:
            return record
    else:
        # A kill before the first run.json leaves the lock, and perhaps that file half written.
        begun = LOCK in names and set(_names(folder / WORK)) <= {RUN_FILE}
        foreign = [name for name in names if not (begun and name in (LOCK, WORK))]
    if foreign:
        raise InputError(
            f"{folder} holds files that are no part of a run, such as {foreign[0]}. Choose a new or empty folder."
        )
    return None


def intact_receipts(folder: Path) -> dict[int, Receipt]:
    return {
        task: receipt
        for task, receipt in read_receipts(folder).items()
        if not any(part.fault(folder) for part in receipt.parts)
    }


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another everyfit is writing to {folder}. Wait for it, or choose another folder.") from None
    with lock:
        yield


class Folder:
    """A run being written. The caller holds the lock."""

    def __init__(self, path: Path, record: Record, replaces: Record | None) -> None:
        self.path, self.work, self.record = path, path / WORK, record
        self.work.mkdir(exist_ok=True)
        if replaces:
            # In this order, no moment shows one job's parts as another's, or a gutted run as complete.
            self._save(msgspec.structs.replace(replaces, complete=False))
            (path / RECEIPTS).unlink(missing_ok=True)
        self._save(record)
        self.receipts = intact_receipts(path)
        self.receipts.pop(CLOSING, None)
        self._replace(RECEIPTS, msgspec.json.Encoder().encode_lines(self.receipts.values()))
        kept = {path / part.path for receipt in self.receipts.values() for part in receipt.parts}
        for table in (path / f"{table}.parquet" for table in TABLES):
            for name in _names(table):
                if table / name not in kept:
                    (table / name).unlink()
            if table.is_dir() and not any(table.iterdir()):
                table.rmdir()
        for file in set(self.work.iterdir()) - kept:
            file.unlink()

    def _replace(self, name: str, data: bytes) -> None:
        with (self.work / name).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        (self.work / name).replace(self.path / name)

    def _save(self, record: Record) -> None:
        self._replace(RUN_FILE, msgspec.json.format(msgspec.json.encode(record)) + b"\n")

    def commit(self, receipt: Receipt, files: Mapping[str, Path | bytes]) -> None:
        """Put files, written aside or sent by a worker, at their paths, and then record them."""
        for path, file in files.items():
            if isinstance(file, bytes):
                (self.work / "received").write_bytes(file)
                file = self.work / "received"
            (self.path / path).parent.mkdir(exist_ok=True)
            file.replace(self.path / path)
        with (self.path / RECEIPTS).open("ab") as journal:
            journal.write(msgspec.json.encode(receipt) + b"\n")
        self.receipts[receipt.task] = receipt

    def finish(self, solutions: int, seconds: float) -> None:
        self._replace(
            RECEIPTS,
            msgspec.json.Encoder().encode_lines(receipt for _, receipt in sorted(self.receipts.items())),
        )
        self._save(msgspec.structs.replace(self.record, complete=True, solutions=solutions, seconds=seconds))
        shutil.rmtree(self.work)
