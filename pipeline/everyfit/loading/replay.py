"""Reading a stored run as a job file, so that the run's job can be done again."""

from pathlib import Path

from everyfit.validation.documents import Document


def run_folder(path: Path) -> Path | None:
    """Return the run's folder that a path stands for, or None. Any folder stands for a run, and so does a run.json."""
    if path.is_dir():
        return path
    return path.parent if path.name.lower() == "run.json" else None


def read_run(folder: Path) -> Document:
    """Return a run's puzzle and options, with the keys of a job file."""
    from everyfit.store.records import read_record  # late, as `solve` and `count` need no store

    info = read_record(folder).info()
    options = {key: value for key, value in info["job"].items() if value is not None}
    if "board_names" in info:
        named = zip(info["board_names"], options["boards"], strict=False)
        options["boards"] = [{"name": name, "board": board} for name, board in named]
    return {"puzzle": info["puzzle"], **options}
