"""Writing a picture or a page where the user asked."""

from pathlib import Path

from everyfit.errors import EveryfitError


def save(text: str, path: Path, make_folder: bool = False) -> None:
    try:
        if make_folder and not path.parent.exists():
            path.parent.mkdir(parents=True)
        path.write_bytes(text.encode())
    except (OSError, ValueError) as error:
        raise EveryfitError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from None
