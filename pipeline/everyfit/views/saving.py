"""Writing a picture or a page where the user asked."""

from pathlib import Path

from everyfit.errors import EveryfitError, InputError


def save(text: str | bytes, path: Path, make_folder: bool = False) -> None:
    try:
        if make_folder and not path.parent.exists():
            path.parent.mkdir(parents=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    except (OSError, ValueError) as error:
        raise EveryfitError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from None


def check_ending(path: Path, *endings: str) -> None:
    """A slip of the shell's completion must not put a page in place of a puzzle file."""
    if path.suffix.lower() not in ("", *endings):
        raise InputError(f"Cannot write {path}: the name must end in {endings[0]}.")
