"""Reading the files that users write, and checking their keys and types."""

import csv
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec

from everyfit.errors import InputError, option, suggest
from everyfit.validation import limits

Document: TypeAlias = dict[str, Any]
Schema = TypeVar("Schema", bound=msgspec.Struct)
OPTIONS = "the options"
TYPE_WORDS = {
    "int": "a whole number",
    "float": "a decimal number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "null": "nothing",
}
FENCE = re.compile(r"(?m)^```\w*[ \t]*$")  # around what was copied from a chat or a README


def fold(word: str) -> str:
    """Return the form in which words are compared when letter case does not matter."""
    return unicodedata.normalize("NFKC", word).strip().casefold()


def read_text(path: Path | None, limit: int = limits.FILE_BYTES) -> str:
    """Read a UTF-8 file, or standard input if `path` is None, and drop any Markdown code fences."""
    name = path or "standard input"
    try:
        limits.check(path.stat().st_size if path else 0, limit, f"bytes in {name}")
        with open(path or 0, encoding="utf-8-sig", closefd=bool(path)) as file:
            text = file.read(limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it with the UTF-8 encoding.") from None
    limits.check(len(text), limit, f"bytes in {name}")
    return FENCE.sub("", text) if "```" in text else text  # the test is far quicker on a large file


def read_toml(path: Path) -> Document:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        pasted = re.search("[\xa0\u2018\u2019\u201c\u201d]", text)
        why = f" It has a {unicodedata.name(pasted[0]).lower()}: type a plain one." if pasted else ""
        raise InputError(f"{path} is not valid TOML: {error}.{why}") from None


class Format1Puzzle(dict[str, Any]):
    """The puzzle of a run in format 1. A few of its drawings would mean something else if they were typed today."""


def as_document(given: Mapping[str, Any]) -> Document:
    """Copy a dict into the types that a TOML file gives. A key whose value is None is left out."""

    def plain(value: Any) -> Any:
        if isinstance(value, str | int):
            return value
        if hasattr(value, "items") and not hasattr(value, "tolist"):
            table = {str(key): each for key, each in value.items()}
            if len(table) < len(value):
                raise InputError(f"Two of the keys {list(value)!r:.80} are the same as text.")
            return {key: plain(each) for key, each in table.items() if each is not None}
        if isinstance(value, range):
            limits.check(len(value[: limits.TARGETS + 1]), limits.TARGETS, "numbers in a range")
        if isinstance(value, list | tuple | range):
            return list(map(plain, value))
        is_datetime64 = getattr(getattr(value, "dtype", None), "kind", "") == "M"
        if is_datetime64:  # as a Python date, a month would be its first day
            return plain(value.astype(str).tolist())
        if hasattr(value, "tolist"):  # from numpy or pandas
            return plain(value.tolist())
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    try:
        return dict(plain(dict(given.items())))
    except RecursionError:
        raise InputError("The dict holds itself, or is nested too deeply.") from None


def table_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the fields of each line that has any, split at tabs, semicolons, commas or bars."""
    lines = text.splitlines()
    # The separator that most lines have comes first, since another may be part of a field.
    candidates = sorted("\t;,", key=lambda mark: -sum(mark in line.strip() for line in lines[:100]))
    for number, line in enumerate(lines, 1):
        if line.lower().startswith("sep="):  # a spreadsheet's note to itself
            continue
        separator = next((mark for mark in candidates if mark in line.strip()), "|" if "|" in line else ",")
        try:
            fields = [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        except csv.Error as error:
            raise InputError(f"Line {number} cannot be read: {error}.") from None
        if any(fields):
            yield number, fields


def split_group(given: str | list[str | int]) -> tuple[str, ...]:
    """Split labels that are typed in one line or listed: "1, 2 3" and [1, 2, 3] both give ("1", "2", "3")."""
    words = re.split(r"[,;]?\s+|[,;]", given) if isinstance(given, str) else [str(word).strip() for word in given]
    return tuple(filter(None, words))


def choose(word: str, known: Iterable[str], what: str) -> str:
    """Return the known word that the user meant, whatever its letter case."""
    choices = list(known)
    matches = [word] if word in choices else [choice for choice in choices if fold(choice) == fold(word)]
    if len(matches) != 1:
        raise InputError(f"Unknown {what} {word!r}. {suggest(word, choices)}")
    return matches[0]


def tidy_keys(table: Mapping[str, Any], known: Iterable[str], where: str) -> Document:
    """Return the table with each key in its proper spelling, such as "no_flip" for "--No-Flip"."""
    choices = list(known)
    tidied: Document = {}
    for key, value in table.items():
        name = fold(key).lstrip("-").replace("-", "_").replace(" ", "_")
        if name not in choices:
            raise InputError(f"Unknown key {key!r} in {where}. {suggest(name, choices)}")
        if name in tidied:
            raise InputError(f"The key {name!r} is given twice in {where}.")
        tidied[name] = value
    return tidied


def _in_plain_words(types: re.Match[str]) -> str:
    """Turn msgspec's "`int | str | null`" into "a whole number or text"."""
    names = [name for name in types[1].split(" | ") if name != "null"] or ["null"]
    return " or ".join(TYPE_WORDS.get(name, name) for name in names)


def validate(table: Mapping[str, Any], schema: type[Schema], where: str = OPTIONS) -> Schema:
    """Convert a table to a schema, and reword msgspec's complaint for the user. `where` names the table."""
    try:
        return msgspec.convert(tidy_keys(table, schema.__struct_fields__, where), schema, strict=False)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$.")
        problem = re.sub(r"`([a-z| ]+)`", _in_plain_words, problem) if problem.startswith("Expected") else problem
        if where == OPTIONS and key:
            name = re.split(r"\W", key)[0]
            raise InputError(f"{option(name)} cannot be {table.get(name)!r:.60}. {problem}.") from None
        place = f"{where}, `{key}" if key else where
        raise InputError(f"In {place}: {problem}.") from None


def composed(value: Any) -> Any:
    """Return the value with each accent joined to its letter, as keyboards type it."""
    if isinstance(value, dict):
        return {composed(key): composed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(composed, value))
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def beside(path: Path, named: str) -> Path:
    """Return the file that another file names, perhaps as Windows writes paths."""
    return path.parent / Path(named.strip().replace("\\", "/")).expanduser()
