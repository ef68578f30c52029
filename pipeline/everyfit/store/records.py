"""The two small files that say what a run is and which of its parts are finished. See docs/tables.md."""

import re
import zlib
from pathlib import Path
from typing import Any

import msgspec

from everyfit.errors import InputError

FORMAT_VERSION = 1
RUN_FILE, RECEIPTS, WORK, LOCK = "run.json", "receipts.jsonl", ".work", ".lock"
TABLES_OF = {"run": ("targets", "solutions", "placements", "timings"), "design": ("designs", "timings")}
TABLES = sorted({table for tables in TABLES_OF.values() for table in tables})
PART_NAME = re.compile(r"part-\d{6,}\.parquet")
OPENING, CLOSING = -1, -2  # the receipts for what no task writes


class Part(msgspec.Struct):
    path: str  # from the run's folder
    rows: int
    bytes: int
    crc32: int

    @property
    def table(self) -> str:
        return self.path.partition(".parquet")[0]

    def fault(self, folder: Path) -> str | None:
        path = folder / self.path
        if not path.is_file():
            return f"{self.path} is missing."
        if path.stat().st_size != self.bytes or checksum(path) != self.crc32:
            return f"{self.path} is damaged: it is not the file that the run wrote."
        return None


class Tally(msgspec.Struct, omit_defaults=True):
    """What a task found, for the summary."""

    solutions: int = 0
    targets: int = 0
    unsolvable: int = 0
    cut: int = 0  # targets that reached the limit
    fewest: tuple[int, str] | None = None  # of the solvable, with its title
    most: tuple[int, str] | None = None


class Share(msgspec.Struct):
    """What a task did of one target's search."""

    first_index: int
    solutions: int
    nodes: int
    seconds: float
    settled: bool = False  # its rows are numbered and in the table


class Receipt(msgspec.Struct, omit_defaults=True):
    task: int
    parts: list[Part]
    tally: Tally = msgspec.field(default_factory=Tally)
    ids: tuple[int, int] | None = None  # the first and last target
    share: Share | None = None


class Record(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    complete: bool = False
    command: str  # a key of TABLES_OF
    job: dict[str, Any]
    puzzle: dict[str, Any]
    engine: str
    examined: int  # targets
    tasks: int
    plan: str  # a checksum of how the work was cut
    solutions: int | None = None
    seconds: float = 0.0  # of the command that finished the run
    started: str
    versions: dict[str, str]
    processor: str


def checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def part_path(table: str, task: int) -> str:
    return f"{table}.parquet/part-{max(task, 0):06}.parquet"


def read_record(folder: Path) -> Record:
    try:
        data = msgspec.json.decode((folder / RUN_FILE).read_bytes(), type=dict[str, Any])
        if isinstance(version := data.get("format_version"), int) and version > FORMAT_VERSION:
            raise InputError(f"{folder} has format version {version}, from a later everyfit. Upgrade to open it.")
        return msgspec.convert(data, Record)
    except OSError as error:
        raise InputError(f"{folder} is not a run: cannot read its {RUN_FILE} ({error.strerror}).") from None
    except msgspec.MsgspecError as error:
        raise InputError(f"{folder / RUN_FILE} is damaged, or was not written by everyfit: {error}.") from None


def read_receipts(folder: Path) -> dict[int, Receipt]:
    """The last receipt of each task, in order. A line that a kill cut short is no receipt."""
    receipts, path = {}, folder / RECEIPTS
    decoder = msgspec.json.Decoder(Receipt)
    for line in path.read_bytes().splitlines() if path.is_file() else []:
        try:
            receipt = decoder.decode(line)
        except (msgspec.MsgspecError, UnicodeError):
            continue
        if all(_is_ours(part.path) for part in receipt.parts):
            receipts[receipt.task] = receipt
    return dict(sorted(receipts.items()))


def _is_ours(path: str) -> bool:
    folder, _, name = path.partition("/")
    return (folder == WORK or folder.removesuffix(".parquet") in TABLES) and bool(PART_NAME.fullmatch(name))


def total(receipts: dict[int, Receipt]) -> Tally:
    tallies = [receipts[task].tally for task in sorted(receipts)]
    return Tally(
        solutions=sum(tally.solutions for tally in tallies),
        targets=sum(tally.targets for tally in tallies),
        unsolvable=sum(tally.unsolvable for tally in tallies),
        cut=sum(tally.cut for tally in tallies),
        fewest=min((tally.fewest for tally in tallies if tally.fewest), key=lambda pair: pair[0], default=None),
        most=max((tally.most for tally in tallies if tally.most), key=lambda pair: pair[0], default=None),
    )
