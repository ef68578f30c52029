"""The disk under a folder: its room, its failures, and what other programs leave on it."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from everyfit.errors import EveryfitError, option

RESERVE = 256 << 20  # or a twentieth of a small disk
LITTER = (".ds_store", ".directory", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini")


def names_in(folder: Path) -> list[str]:
    """Without what macOS, Windows and their file managers leave in any folder that they touch."""
    names = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    return [name for name in names if name.lower() not in LITTER and not name.startswith("._")]


def advice() -> str:
    return f"Use `everyfit count` to count without storing, or {option('limit')} to store fewer."


def room(folder: Path) -> int:
    """The bytes that a run may still write."""
    usage = shutil.disk_usage(next(path for path in (folder, *folder.absolute().parents) if path.exists()))
    return usage.free - min(RESERVE, usage.total // 20)


def require_room(folder: Path, needed: int) -> None:
    if room(folder) < needed:
        raise OSError(errno.ENOSPC, "the disk is nearly full")


@contextmanager
def explaining_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot write to {folder}: {error.strerror or error}."
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            message += f" Finished tasks are kept: free some space and give the same command again. {advice()}"
        raise EveryfitError(message) from None
