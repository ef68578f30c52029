"""The contents of run.json, which says what a run is, and of receipts.jsonl, which says which tasks are finished.

Each record carries a checksum of its values, so its spacing and line ends may change. The checksum of a receipt also
takes in the job and the plan, so that the receipt is valid in no other run. The keys are listed in docs/tables.md.
"""

import json
import re
import zlib
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from everyfit.errors import InputError
from everyfit.model.job import Job
from everyfit.store.jobs import FORMAT_1_OPTIONS, job_from_record
from everyfit.validation.documents import Format1Puzzle

FORMAT_VERSION = 2
RUN_FILE = "run.json"
RECEIPTS = "receipts.jsonl"
SCRATCH = ".work"
LOCK = ".lock"
TABLES_OF = {"run": ("targets", "solutions", "placements", "timings"), "design": ("designs", "timings")}
TABLES = sorted({table for tables in TABLES_OF.values() for table in tables})
PART_NAME = re.compile(r"part-\d{6,}\.parquet")
REPAIR_ADVICE = "The command that made the run mends it."
# The task numbers on the receipts for the parts that are written before the first task, and after the last.
OPENING = -1
CLOSING = -2


class _Strict(msgspec.Struct, forbid_unknown_fields=True):
    """Refuses unknown keys, so that a damaged key does not pass for a missing one."""


class Part(_Strict):
    """One Parquet file of a table."""

    path: str  # relative to the run's folder
    rows: int
    bytes: int
    crc32: int

    @property
    def table(self) -> str:
        return self.path.partition(".parquet")[0]

    def fault(self, folder: Path) -> str | None:
        """Say what is wrong with the file, or return None if it is as the run wrote it."""
        path = folder / self.path
        try:
            if path.stat().st_size != self.bytes or checksum(path) != self.crc32:
                return f"{self.path} is damaged: it is not the file that the run wrote."
        except FileNotFoundError:
            return f"{self.path} is missing."
        except OSError as error:
            return f"{self.path} cannot be read: {error.strerror}."
        return None


class TaskTotals(_Strict, omit_defaults=True):
    """What a task found, for the summary."""

    solutions: int = 0
    targets: int = 0
    unsolvable: int = 0
    at_limit: int = msgspec.field(default=0, name="cut")  # targets that reached the limit
    fewest: tuple[int, str] | None = None  # the count and title of the solvable target with the fewest solutions
    most: tuple[int, str] | None = None


class SplitResult(_Strict):
    """What a task found, when one target's search is split between several tasks."""

    first_index: int  # the `solution_index` that the task gave its first row, which may be a guess
    solutions: int
    nodes: int
    seconds: float
    numbered: bool = msgspec.field(default=False, name="settled")  # the rows have their final indices, in the table


class Counted(_Strict, omit_defaults=True, gc=False):
    """What a task of a count-only run did. Such tasks may be millions, so they write no timings of their own."""

    worker: str
    wall_s: float
    cpu_s: float
    nodes: int
    numerator: int  # of what the task adds to the count, which need not be whole if it has only a part of a target
    denominator: int = 1

    @property
    def solutions(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)


class Receipt(_Strict, omit_defaults=True):
    """One line of receipts.jsonl, which says that a task is finished."""

    task: int
    parts: list[Part]
    totals: TaskTotals = msgspec.field(default_factory=TaskTotals, name="tally")
    ids: tuple[int, int] | None = None  # the first and last target
    split: SplitResult | None = msgspec.field(default=None, name="share")
    counted: Counted | None = None
    engine: str | None = None  # set only if the task fell back on another engine than the run's


class RunRecord(_Strict, kw_only=True, dict=True):
    """The contents of run.json."""

    format_version: int = FORMAT_VERSION
    complete: bool = False
    command: str  # a key of TABLES_OF
    job: dict[str, Any]
    puzzle: dict[str, Any]
    board_names: list[str] | msgspec.UnsetType = msgspec.UNSET  # by target_id; no part of the job
    engine: str
    examined: int  # the number of targets
    tasks: int
    plan: str  # a checksum of how the job was cut into tasks
    solutions: int | None = None
    seconds: float = 0.0  # of the command that finished the run
    resumed: bool | msgspec.UnsetType = msgspec.UNSET  # true if earlier commands did some of the tasks
    started: str
    versions: dict[str, str]
    processor: str

    @property
    def has_checksums(self) -> bool:
        return self.format_version > 1

    @property
    def tables(self) -> tuple[str, ...]:
        lacks = "solutions" if self.stated_job.options.count_only else None
        return tuple(table for table in TABLES_OF[self.command] if table != lacks)

    @property
    def time_note(self) -> str:
        """The words that must follow `seconds` wherever that time is shown."""
        return " since resuming" if self.resumed is True else ""

    @cached_property
    def stated_job(self) -> Job:
        return job_from_record({"job": self.job, "puzzle": self.puzzle})

    @cached_property
    def _job_crc(self) -> int:
        return _json_crc(_plain([self.format_version, self.command, self.job, self.puzzle, self.plan]))

    def info(self) -> dict[str, Any]:
        """Return the record as plain data, from which the job can be loaded again."""
        info: dict[str, Any] = msgspec.to_builtins(self)
        return info | {"puzzle": Format1Puzzle(info["puzzle"])} if self.format_version == 1 else info

    def encode(self) -> bytes:
        return msgspec.json.format(self._encode(self, 0)) + b"\n"

    def encode_receipts(self, receipts: Iterable[Receipt]) -> bytes:
        return b"".join(self._encode(receipt, self._job_crc) + b"\n" for receipt in receipts)

    def _encode(self, record: _Strict, start: int) -> bytes:
        data = _plain(record)
        return msgspec.json.encode(data | {"crc32": _json_crc(data, start)} if self.has_checksums else data)

    def decode_receipt(self, line: bytes) -> Receipt | None:
        """Read a line of receipts.jsonl, or return None if it is damaged or belongs to another job."""
        try:
            data = msgspec.json.decode(line, type=dict[str, Any])
            if self.has_checksums and data.pop("crc32", None) != _json_crc(data, self._job_crc):
                return None
            receipt = msgspec.convert(data, Receipt)
        except (msgspec.MsgspecError, UnicodeError):
            return None
        return receipt if all(_is_part_path(part.path) for part in receipt.parts) else None


def _plain(value: object) -> Any:
    """Return the value as it will be read back from JSON."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _json_crc(data: object, start: int = 0) -> int:
    """Compute a checksum of the format, with Python's own JSON: msgspec may come to spell numbers differently."""
    return zlib.crc32(json.dumps(data).encode(), start)


def checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def part_path(table: str, task: int) -> str:
    return f"{table}.parquet/part-{max(task, 0):06}.parquet"


def read_record(folder: Path) -> RunRecord:
    """Read run.json, or raise an error that tells a damaged file from a missing one and from a later format."""
    try:
        text = (folder / RUN_FILE).read_bytes()
    except OSError as error:
        if isinstance(error, FileNotFoundError) and has_receipts(folder):
            raise InputError(f"{folder / RUN_FILE} is missing. {REPAIR_ADVICE}") from None
        if isinstance(error, FileNotFoundError) and (inner := next(folder.glob(f"*/{RUN_FILE}"), None)):
            raise InputError(f"{folder} is not a run, but holds runs, such as {inner.parent}.") from None
        raise InputError(f"{folder} is not a run: cannot read its {RUN_FILE} ({error.strerror}).") from None
    return parse_record(text, folder / RUN_FILE)


def parse_record(text: bytes, path: Path) -> RunRecord:
    try:
        data = msgspec.json.decode(text, type=dict[str, Any])
        version = data.get("format_version")
        stated_crc = None if version == 1 else data.pop("crc32", None)
        # A changed digit of the version is damage, and no sign of a later release.
        written_as_current = stated_crc == _json_crc(data | {"format_version": FORMAT_VERSION})
        if written_as_current or not isinstance(version, int) or version <= FORMAT_VERSION:
            record = msgspec.convert(data, RunRecord)
            if version != 1 and not (written_as_current and version == FORMAT_VERSION):
                raise ValueError("it does not have its checksum")
            _check_job(record)
            return record
    except (msgspec.MsgspecError, ValueError) as error:
        reason = str(error).rstrip(".") if text.strip() else "it is empty"
        raise InputError(f"{path} is damaged, or was not written by everyfit: {reason}.") from None
    raise InputError(f"{path} has format version {version}, from a later everyfit. Upgrade to open it.")


def _check_job(record: RunRecord) -> None:
    if record.command not in TABLES_OF:
        raise ValueError("its command is unknown")
    if not record.has_checksums and not record.job.keys() <= FORMAT_1_OPTIONS.keys():
        raise ValueError("one of its options is unknown, or of a later format")
    _ = record.stated_job  # raises if the job cannot be read


def receipt_lines(folder: Path) -> list[bytes]:
    try:
        return [line for line in (folder / RECEIPTS).read_bytes().splitlines() if line.strip()]
    except OSError:
        return []


def has_receipts(folder: Path) -> bool:
    """Tell whether the folder has receipts of any job, which mark it as a run's even without its run.json."""
    return any(re.match(rb'\{"task":-?\d+,"parts":\[', line) for line in receipt_lines(folder))


def _is_part_path(path: str) -> bool:
    folder, _, name = path.partition("/")
    return (folder == SCRATCH or folder.removesuffix(".parquet") in TABLES) and bool(PART_NAME.fullmatch(name))


def sum_totals(receipts: dict[int, Receipt]) -> TaskTotals:
    tasks = [receipts[task].totals for task in sorted(receipts)]
    return TaskTotals(
        solutions=sum(task.solutions for task in tasks),
        targets=sum(task.targets for task in tasks),
        unsolvable=sum(task.unsolvable for task in tasks),
        at_limit=sum(task.at_limit for task in tasks),
        fewest=min((task.fewest for task in tasks if task.fewest), key=lambda pair: pair[0], default=None),
        most=max((task.most for task in tasks if task.most), key=lambda pair: pair[0], default=None),
    )
