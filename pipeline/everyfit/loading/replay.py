"""Reading a stored run as a job file, so that the run's job can be done again."""

from pathlib import Path

from everyfit.validation import limits
from everyfit.validation.documents import Document, read_text

MOST_BYTES = 4 * limits.DLX_BYTES  # a record holds its whole puzzle and all its boards


def is_run(path: Path) -> bool:
    """Tell whether a path stands for a run: any folder does, and so does a `run.json` under any name."""
    return path.is_dir() or (path.suffix.lower() == ".json" and read_text(path, MOST_BYTES).lstrip().startswith("{"))


def read_run(path: Path) -> Document:
    """Return a run's puzzle and options, with the keys of a job file."""
    from everyfit.store.records import parse_record, read_record  # late, as `solve` and `count` need no store

    record = read_record(path) if path.is_dir() else parse_record(read_text(path, MOST_BYTES).encode(), path)
    info = record.info()
    options = {key: value for key, value in info["job"].items() if value is not None}
    if "board_names" in info:
        named = zip(info["board_names"], options["boards"], strict=False)
        options["boards"] = [{"name": name, "board": board} for name, board in named]
    return {"puzzle": info["puzzle"], **options}
