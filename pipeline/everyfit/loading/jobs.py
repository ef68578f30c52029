"""Making a job from a puzzle file or a job file, and from the options given with it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from everyfit.engines.names import ENGINES
from everyfit.errors import InputError, option, prefixing_errors
from everyfit.kinds.registry import KINDS, flags_of, job_class, kind_of
from everyfit.loading.flags import MACHINE, all_flags
from everyfit.loading.given import names_file, with_placed
from everyfit.loading.library import BURRTOOLS, TABLES, Source, load_puzzle, read_source, tidy_puzzle_keys
from everyfit.model.board import on_board
from everyfit.model.job import Job, When
from everyfit.validation.documents import Document, Format1Puzzle, beside, choose, fold, split_group, tidy_keys

SETTINGS = ("out", *(flag.name for flag in MACHINE))  # a job file may give these too, but they are no part of a job
PUZZLE_KEYS = ("kind", "pieces", "tiles", "items", "options")  # a file with none of these is a job file


def load_job(
    source: Source, given: Mapping[str, Any], when: When = None, or_today: bool = False
) -> tuple[Job, Document]:
    """Return the job that a built-in name, a puzzle, a job file or a stored run describes, and its settings.

    The options in `given` override a job file, and None means not given. `when` names one target. With `or_today`,
    a calendar takes today if nothing else chooses a date.
    """
    overrides = _tidy_options({key: value for key, value in given.items() if value is not None}, "the options")
    from_file: Document = {}
    path, document = read_source(source, Path(), _problem_number(overrides), _is_matrix(overrides))
    keys = set(map(fold, document))
    if "puzzle" in keys or keys.isdisjoint(PUZZLE_KEYS):
        source, from_file = _read_job_file(path, document)
        chosen = from_file | overrides
        path, document = read_source(source, path.parent, _problem_number(chosen), _is_matrix(chosen))
    with prefixing_errors(path.name):
        document = tidy_puzzle_keys(document, path)
        kind = kind_of(document)
    options = _for_kind(job_class(kind).merge(from_file, overrides), kind, document["name"])

    if options.pop("problem", None) is not None and path.suffix.lower() != BURRTOOLS:
        raise InputError(f"{option('problem')} is for BurrTools files, whose names end in {BURRTOOLS}.")
    if _as_bool("matrix", options.pop("matrix", False)) and path.suffix.lower() not in TABLES:
        raise InputError(f"{option('matrix')} is for files of 0 and 1, whose names end in {', '.join(TABLES)}.")
    flip = _as_bool("flip", options.pop("flip", True))
    edits = _pop_edits(options, kind, document)
    puzzle = load_puzzle(document | edits, path, flip, as_typed=bool(edits) or not isinstance(source, Format1Puzzle))
    if not flip:
        on_board(puzzle, option("no_flip", True))

    settings = {key: options.pop(key) for key in SETTINGS if key in options}
    placed = options.pop("placed", None)
    options["engine"] = choose(str(options.get("engine", "auto")), ENGINES, "engine")
    job = job_class(kind).parse(puzzle, options)
    if job.options.distinct:
        on_board(puzzle, option("distinct"))
    if when is not None:
        job = job.narrowed(when)
    if placed is not None:
        return with_placed(job, placed, or_today), settings
    if or_today:
        job = job.for_today()
    return job, settings


def _tidy_options(table: Mapping[str, Any], where: str, extra: tuple[str, ...] = ()) -> Document:
    """Return the options under their proper names, with `no_flip` and `no_prune` as `flip` and `prune`."""
    known = [*(flag.name for flag in all_flags()), "flip", "prune", "out", *extra]
    options = tidy_keys(table, known, where)
    for key, value in options.items():
        if isinstance(value, np.generic) and not isinstance(value, np.datetime64):  # which may be a whole month
            options[key] = value.item()
    for key in "flip", "prune":
        if f"no_{key}" in options:
            options[key] = not _as_bool(f"no_{key}", options.pop(f"no_{key}"))
    return options


def _read_job_file(path: Path, document: Document) -> tuple[Source, Document]:
    """Return a job file's puzzle and its options, with their paths taken from the file's folder."""
    options = _tidy_options(document, path.name, ("puzzle",))
    puzzle = options.pop("puzzle", None)
    if not isinstance(puzzle, str | dict):
        raise InputError(f"{path} needs a `kind` if it is a puzzle, or the name or path of a `puzzle` if a job.")
    for flag in all_flags():
        value = options.get(flag.name)
        if isinstance(value, str) and (flag.type is Path or (flag.name == "placed" and names_file(value, path.parent))):
            options[flag.name] = beside(path, value)
    if isinstance(puzzle, str):
        puzzle = puzzle.strip().replace("\\", "/")
    return puzzle, options


def _for_kind(options: Document, kind: str, name: object) -> Document:
    """Return the options without those of other kinds, which must be off or empty."""
    foreign = {key: flag for key, flag in flags_of(*KINDS).items() if key not in flags_of(kind)}
    for key, value in options.items():
        is_off = value is False or (isinstance(value, Mapping | list | tuple) and not value)
        if key in foreign and not is_off:
            raise InputError(foreign[key].refusal.format(option=option(key), name=name, kind=kind))
    return {key: value for key, value in options.items() if key not in foreign}


def _pop_edits(options: Document, kind: str, document: Document) -> Document:
    """Take out the options that stand for keys of the puzzle's file. A repeatable one adds to the file's labels."""
    edits = {}
    for key, flag in flags_of(kind).items():
        if flag.edits_puzzle and key in options:
            value = options.pop(key)
            edits[key] = _labels(document.get(key, "")) + _labels(value) if flag.repeatable else value
    return edits


def _labels(given: Any) -> list[str]:
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [label for text in texts for label in split_group(str(text))]


def _problem_number(options: Document) -> int | None:
    try:
        number: int | None = msgspec.convert(options.get("problem"), int | None, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"{option('problem')} is a number from 1, not {options['problem']!r:.40}.") from None
    return number


def _is_matrix(options: Document) -> bool | None:
    return _as_bool("matrix", options["matrix"]) if "matrix" in options else None


def _as_bool(key: str, value: Any) -> bool:
    try:
        return msgspec.convert(value, bool, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"{option(key)} is true or false, not {value!r:.40}.") from None
