"""Writing one task's Parquet parts, to files aside or, on a worker elsewhere, to bytes."""

import uuid
import zlib
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from everyfit.store.disk import require_room
from everyfit.store.records import Part, checksum, part_path

ROW_GROUP = 1 << 17  # the least that must be read for one target's solutions
RISING = ("target_id", "solution_index")


class Parts:
    """A context in which tables can be written batch by batch. Afterwards `parts` and `files` describe them."""

    def __init__(self, task: int, work: Path | None) -> None:
        self.task, self.work = task, work
        self.parts: list[Part] = []
        self.files: dict[str, Path | bytes] = {}
        self._open: dict[str, tuple[Any, Any]] = {}
        self._rows: dict[str, int] = {}

    def __enter__(self) -> "Parts":
        return self

    def write(self, name: str, table: Any) -> None:
        if self.work:
            require_room(self.work, table.nbytes // 4)
        if name not in self._open:
            sink = self.work / f"{uuid.uuid4().hex}.tmp" if self.work else pa.BufferOutputStream()
            self._open[name] = sink, _writer(sink, table.schema)
        self._open[name][1].write_table(table, row_group_size=ROW_GROUP)
        self._rows[name] = self._rows.get(name, 0) + len(table)

    def close(self, name: str) -> None:
        if name not in self._open:
            return
        sink, writer = self._open[name]
        writer.close()
        del self._open[name]
        path = part_path(name, self.task)
        file = self.files[path] = sink if self.work else sink.getvalue().to_pybytes()
        size, crc = (len(file), zlib.crc32(file)) if isinstance(file, bytes) else (file.stat().st_size, checksum(file))
        self.parts.append(Part(path, self._rows[name], size, crc))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            for name in [] if failure else list(self._open):
                self.close(name)
        finally:
            for sink, writer in self._open.values():
                writer.is_open = False  # or it would try again to write, when it is collected
                if isinstance(sink, Path):
                    sink.unlink(missing_ok=True)


def _writer(sink: Any, schema: Any) -> Any:
    """Splitting the bytes of placement ids packs as well as a dictionary does, in under half the time."""
    encodings = {name: "DELTA_BINARY_PACKED" for name in schema.names if name in RISING}
    encodings |= {name: "BYTE_STREAM_SPLIT" for name in schema.names if name.startswith("piece_")}
    return pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        column_encoding=encodings,
        write_statistics=[name for name in schema.names if name == "target_id"],
        write_batch_size=8192,
    )
