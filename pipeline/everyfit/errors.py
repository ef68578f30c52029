"""What can go wrong, in words meant for the user."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_flags = False  # a plain global, as the threads that a command starts must see it


class EveryfitError(Exception):
    """A failure whose message names the cause. The command prints it and exits with 2."""


class InputError(EveryfitError, ValueError):
    """A puzzle, job, option or folder that cannot be used as it is."""


class IncompleteRunWarning(UserWarning):
    """The run that was opened is unfinished, so its tables hold only some of the solutions."""


@contextmanager
def command_line() -> Iterator[None]:
    """Within it, `option` spells flags."""
    global _flags
    before, _flags = _flags, True
    try:
        yield
    finally:
        _flags = before


def option(keyword: str, value: object = None) -> str:
    """An option as the reader of an error or a log message would type it. Call it when the message is made.

    option("limit")           --limit      `limit`
    option("out", "DIR")      --out DIR    out=DIR
    option("no_flip", True)   --no-flip    no_flip=True
    """
    if _flags:
        return f"--{keyword.replace('_', '-')}" + ("" if value is None or value is True else f" {value}")
    return f"`{keyword}`" if value is None else f"{keyword}={value}"


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence with the nearest known word, or else with the choices."""
    choices = list(known)
    folded = {choice.casefold(): choice for choice in choices}
    for near in difflib.get_close_matches(word[:100].casefold(), folded, n=1):
        return f"Did you mean {folded[near]!r}?"
    return f"Choose from: {', '.join(choices[:40])}{', ...' if len(choices) > 40 else ''}."


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
