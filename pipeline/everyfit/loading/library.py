"""Finding a puzzle by name or path, and parsing it by its kind."""

import importlib
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from everyfit.errors import InputError, option, suggest
from everyfit.kinds.registry import KINDS, file_formats, kind_of, module_of, parse_puzzle
from everyfit.loading.replay import is_run, read_run
from everyfit.model.board import on_board
from everyfit.model.puzzle import Puzzle
from everyfit.validation import limits
from everyfit.validation.documents import Document, as_document, composed, fold, read_toml, tidy_keys

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Mapping[str, Any]  # a built-in name, a file, a run, or a dict with a file's keys
BUILT_IN = {
    path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("[!.]*.toml"), key=lambda p: p.stem)
}
BURRTOOLS = ".xmpuzzle"
TABLES = (".csv", ".tsv", ".txt")  # files that hold tiles, or else a 0/1 matrix
log = logging.getLogger("everyfit")


def locate(puzzle: PathLike, folder: Path = Path()) -> Path:
    """Find a puzzle's file. A built-in name wins over a file of the same name, which can be given as ./name."""
    if isinstance(puzzle, str) and fold(puzzle) in BUILT_IN:
        return BUILT_IN[fold(puzzle)]
    path = folder / Path(puzzle).expanduser()
    if not os.path.exists(path):  # noqa: PTH110 (this one is false for a name too long to be a file)
        raise InputError(f"{str(puzzle)[:200]!r} is no file and no built-in puzzle. {suggest(path.stem, BUILT_IN)}")
    return path


def exists(puzzle: str) -> bool:
    with suppress(InputError):
        return bool(locate(puzzle))
    return False


def read_source(source: Source, folder: Path, problem: int | None, matrix: bool | None) -> tuple[Path, Document]:
    """Return a source's path and document. `problem` chooses among the problems of a BurrTools file.

    `matrix` says whether a table is a 0/1 matrix, if the user did.
    A dict is taken as a file named `puzzle` in the folder.
    """
    if not isinstance(source, str | os.PathLike):
        return folder / "puzzle", _keeping_names(source, as_document)
    path = locate(source, folder)
    if is_run(path):
        return path, read_run(path)
    if path.suffix.lower() in TABLES and matrix is not False:
        return path, _read_matrix(path) if matrix else _read_table(path)
    return path, read_document(path, problem)


def _keeping_names(document: Mapping[str, Any], respell: Callable[[Any], Document]) -> Document:
    """Respell a document, except for the `names` of a cover's options, which the user must get back as they were."""
    names = document.get("names")
    if not isinstance(names, list):
        return respell(document)
    return respell({key: value for key, value in document.items() if key != "names"}) | {"names": names}


def _read_matrix(path: Path) -> Document:
    document: Document = module_of("cover", "matrixfile").read_document(path)
    return document


def _read_table(path: Path) -> Document:
    """Read a table as tiles if it can be read so, and otherwise as a 0/1 matrix if it looks like one."""
    try:
        return read_document(path)
    except InputError as as_tiles:
        if not module_of("cover", "matrixfile").looks_like_matrix(path):
            raise
        try:
            return _read_matrix(path)
        except InputError as as_matrix:
            raise InputError(f"{as_matrix} If it is not meant as a 0/1 matrix: {as_tiles}") from None


def _matrix_doubts(document: Document, path: Path, warnings: list[str]) -> list[str]:
    """Warn of tiles that may be a matrix with a header or with blanks. The tiles themselves warn of a bare matrix."""
    is_settled = {"match", "border"} & document.keys() or any("0/1 matrix" in warning for warning in warnings)
    if path.suffix.lower() not in TABLES or "tiles" not in document or is_settled:
        return []
    if not module_of("cover", "matrixfile").looks_like_matrix(path):
        return []
    return [f"It is read as tiles, but looks like a 0/1 matrix. For its exact covers, say {option('matrix', True)}."]


def read_document(path: Path, problem: int | None = None) -> Document:
    """Read a file in the format that the end of its name gives. On failure, say if another format would do."""
    try:
        return _read_as(path.suffix.lower(), path, problem)
    except InputError as error:
        if other := _other_format(path):
            ending, description = other
            advice = f"{path.name} reads as {description}: if it is meant so, end its name in {ending}."
            # Tiles with a slip in them can pass for DLX, and the other way round. The other formats are unmistakable.
            raise InputError(f"{advice} Otherwise: {error}" if ending in (".dlx", ".txt") else advice) from None
        raise


def _read_as(ending: str, path: Path, problem: int | None = None) -> Document:
    if ending == BURRTOOLS:
        from everyfit.loading.burrtools import burrtools_document

        return burrtools_document(path, problem)
    for each in file_formats():
        if ending in each.endings:
            document: Document = importlib.import_module(each.module).read_document(path)
            return document
    return read_toml(path)


def _other_format(path: Path) -> tuple[str, str] | None:
    """Find the ending and the description of another format that a small file can be read in."""
    if not path.is_file() or path.stat().st_size > limits.FILE_BYTES:
        return None
    kinds_formats = [(each.endings, each.description) for each in reversed(file_formats())]
    for endings, description in [((".toml",), "TOML"), ((BURRTOOLS,), "a BurrTools file"), *kinds_formats]:
        if path.suffix.lower() not in endings:
            with suppress(InputError):
                document = _read_as(endings[0], path)
                # Almost any line would do as a DLX file's items, or as one tile.
                is_trivial = document.get("options") == [] or (endings[0] == ".txt" and len(document["tiles"]) == 1)
                if document and not is_trivial:
                    return endings[0], description
    return None


def _keys_of(*kinds: str) -> list[str]:
    return list(dict.fromkeys(key for kind in kinds for key in module_of(kind, "puzzle").FILE.__struct_fields__))


def tidy_puzzle_keys(document: Document, path: Path) -> Document:
    """Return the document with its keys in their proper spelling, and with a name."""
    if any(fold(key) == "primary" for key in document):
        raise InputError("A cover lists its primary items in `items`. Only `everyfit.covers` calls them `primary`.")
    kind = document.get("kind")
    known = _keys_of(kind) if kind in KINDS else []
    if not set(document) <= set(known):  # only then are the other kinds worth loading
        known = _keys_of(*KINDS)
    return {"name": path.stem} | tidy_keys(document, known, "the puzzle")


def load_puzzle(document: Document, path: Path, flip: bool, as_typed: bool = True) -> Puzzle:
    """Make the puzzle of the file at `path`, with all that it refers to read in, and log what may be slips.

    Unless the document is `as_typed` by a user, it is read as a run reads its own puzzle, with nothing respelt.
    """
    warnings: list[str] = []
    typed = document
    try:
        if not flip and "pieces" in document:
            document = _without_flips(document)
        if as_typed:
            tidy = module_of(kind_of(document), "puzzle").TIDY
            document = tidy(_keeping_names(document, composed), path, warnings.append)
        puzzle = parse_puzzle(document)
    except (InputError, RecursionError) as error:
        raise InputError(f"{path.name}: {error}") from None
    if path.suffix.lower() == BURRTOOLS:
        from everyfit.loading.burrtools import counted_differently

        warnings += counted_differently(on_board(puzzle))
    warnings += puzzle.warnings()
    for warning in warnings + _matrix_doubts(typed, path, warnings):
        log.warning("%s: %s", path.name, warning)
    return puzzle


def _without_flips(document: Document) -> Document:
    """Forbid flips for the whole puzzle, also where a piece has its own key `flip`."""

    def without_flip(piece: Any) -> Any:
        return {key: value for key, value in piece.items() if fold(key) != "flip"} if isinstance(piece, dict) else piece

    pieces = document.get("pieces")
    if isinstance(pieces, dict):
        document["pieces"] = {name: without_flip(piece) for name, piece in pieces.items()}
    return document | {"flip": False}
