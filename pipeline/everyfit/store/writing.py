"""Writing a run's folder so that a kill at any moment loses only the tasks under way.

A task's parts are written as scratch files and renamed into place, and then its receipt is appended. When the run is
resumed, a part with no receipt is removed, and a task whose part or receipt fails its checksum is done again.
"""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from everyfit.errors import InputError, option
from everyfit.store.damage import read_receipts, strays, table_files
from everyfit.store.disk import move, names_in, patiently, remove, save
from everyfit.store.records import (
    CLOSING,
    LOCK,
    PART_NAME,
    RECEIPTS,
    RUN_FILE,
    SCRATCH,
    TABLES,
    Receipt,
    RunRecord,
    has_receipts,
    read_record,
)


class LostRecord(NamedTuple):
    """A folder that is plainly a run's, but whose run.json cannot be used."""

    reason: str


def find_run(folder: Path) -> RunRecord | LostRecord | None:
    """Return the record of the run in a folder, or None if the folder is free for a new run.

    Raise if the folder holds anything else. Nothing on the disk is changed.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. {option('out')} needs a new or empty folder.")
    names = names_in(folder)
    if RUN_FILE not in names and not has_receipts(folder):
        # A kill before the first run.json leaves the lock, and perhaps that file half written.
        begun = LOCK in names and set(names_in(folder / SCRATCH)) <= {RUN_FILE}
        others = [name for name in names if not (begun and name in (LOCK, SCRATCH))]
        if others:
            raise InputError(
                f"{folder} holds files that are no part of a run, such as {others[0]}. Choose a new or empty folder."
            )
        return None
    found = _find_record(folder, names)
    foreign = [f"{table}.parquet" for table in TABLES if (folder / f"{table}.parquet").is_file()]
    foreign += [path for path in table_files(folder) if not _is_part(folder / path)]
    if foreign:
        raise InputError(f"{folder / foreign[0]} is no part of a run. Move it away, or choose a new or empty folder.")
    return found


def _find_record(folder: Path, names: list[str]) -> RunRecord | LostRecord:
    path = folder / RUN_FILE
    try:
        return read_record(folder)
    except InputError as error:
        # A power cut can leave both records empty, or full of zeros.
        blank = path.is_file() and not path.read_bytes().strip(b"\0 \r\n")
        if has_receipts(folder) or (blank and (LOCK in names or names == [RUN_FILE])):
            return LostRecord(str(error) if path.exists() else f"{path} is missing.")
        raise InputError(
            f"{error} Nothing else shows the folder to be a run's, so choose a new or empty one."
        ) from None


def _is_part(path: Path) -> bool:
    return bool(PART_NAME.fullmatch(path.name)) and not path.is_dir()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from writing to the folder, or raise at once if one is writing."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another everyfit is writing to {folder}. Wait for it, or choose another folder.") from None
    with lock:
        yield


class RunWriter:
    """Commits finished tasks to a run's folder. The caller must hold the folder's lock.

    Making a writer marks the run as unfinished and removes every part without a valid receipt, or with `afresh`
    every part.
    """

    def __init__(self, path: Path, record: RunRecord, afresh: bool) -> None:
        self.path = path
        self.scratch = path / SCRATCH
        self.record = record
        self.scratch.mkdir(exist_ok=True)
        # From here on the run is unfinished, and the receipts of any other job are void.
        self._save(record)
        earlier = {} if afresh else read_receipts(path, record)
        self.receipts = {
            task: receipt
            for task, receipt in earlier.items()
            if task != CLOSING and not any(part.fault(path) for part in receipt.parts)
        }
        self._replace(RECEIPTS, record.encode_receipts(self.receipts.values()))
        if record.has_checksums and any(task >= 0 for task in self.receipts):  # format 1 takes no new key
            self.record = msgspec.structs.replace(record, resumed=True)
        kept = {part.path for receipt in self.receipts.values() for part in receipt.parts}
        scratch_files = (f"{SCRATCH}/{name}" for name in names_in(self.scratch))
        for name in {*strays(path, self.receipts), *scratch_files} - kept:
            remove(path / name)
        for table in (path / f"{table}.parquet" for table in TABLES):
            if table.is_dir() and not any(table.iterdir()):
                with suppress(PermissionError):  # a file manager may be showing it
                    table.rmdir()

    def _replace(self, name: str, data: bytes) -> None:
        save(self.path / name, data, draft=self.scratch / name)

    def _save(self, record: RunRecord) -> None:
        self._replace(RUN_FILE, record.encode())

    def commit(self, receipt: Receipt, files: Mapping[str, Path | bytes]) -> None:
        """Move a task's scratch files, or the bytes that a worker sent, into place, and then append its receipt."""
        for path, file in files.items():
            if isinstance(file, bytes):
                (self.scratch / "received").write_bytes(file)
                file = self.scratch / "received"
            (self.path / path).parent.mkdir(exist_ok=True)
            move(file, self.path / path)
        with patiently(lambda: (self.path / RECEIPTS).open("ab")) as journal:
            journal.write(self.record.encode_receipts([receipt]))
        self.receipts[receipt.task] = receipt

    def finish(self, solutions: int, engine: str, seconds: float) -> None:
        """Sort the receipts, mark the run as complete and remove the scratch folder."""
        self._replace(RECEIPTS, self.record.encode_receipts(receipt for _, receipt in sorted(self.receipts.items())))
        self._save(
            msgspec.structs.replace(self.record, complete=True, solutions=solutions, engine=engine, seconds=seconds)
        )
        shutil.rmtree(self.scratch, ignore_errors=True)
