"""The exceptions that users see, and the helpers that word their messages."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_on_command_line = False  # a plain global, as the threads that a command starts must see it


class EveryfitError(Exception):
    """A failure whose message names the cause. The command prints it and exits with 2.

    Besides bad input, the cause may be a damaged run, a full disk, a lack of memory or a failed cluster.

    Examples
    --------
    >>> issubclass(everyfit.InputError, everyfit.EveryfitError)
    True
    """


class InputError(EveryfitError, ValueError):
    """A puzzle, job, option or folder that cannot be used as it is. It is also a `ValueError`.

    Examples
    --------
    >>> everyfit.count("somma")
    Traceback (most recent call last):
    everyfit.errors.InputError: 'somma' is no file and no built-in puzzle. Did you mean 'soma'?
    """


class TimeLimitError(EveryfitError):
    """The `timeout` ran out before there was an answer. The command exits with 124.

    Examples
    --------
    >>> everyfit.count({"kind": "packing", "board": "15x15", "pieces": "pentominoes", "count": "any"}, timeout=0.1)
    Traceback (most recent call last):
    everyfit.errors.TimeLimitError: No answer within the 0.1 s of `timeout`.
    """


class IncompleteRunWarning(UserWarning):
    """The run that was opened is unfinished, so its tables hold only some of the solutions.

    Examples
    --------
    To make `open_run` refuse an unfinished run:

    >>> import warnings
    >>> warnings.simplefilter("error", everyfit.IncompleteRunWarning)
    """


@contextmanager
def command_line() -> Iterator[None]:
    """Within this context, `option` spells an option as a flag and not as a keyword."""
    global _on_command_line
    before = _on_command_line
    _on_command_line = True
    try:
        yield
    finally:
        _on_command_line = before


@contextmanager
def prefixing_errors(place: str) -> Iterator[None]:
    """Begin the message of any `InputError` with the place that it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def option(keyword: str, value: object = None) -> str:
    """Spell an option as the user would type it. The spelling depends on the caller, so do not keep the result.

    option("limit")           --limit      `limit`
    option("out", "DIR")      --out DIR    out=DIR
    option("no_flip", True)   --no-flip    no_flip=True
    """
    if _on_command_line:
        flag = f"--{keyword.replace('_', '-')}"
        return flag if value is None or value is True else f"{flag} {value}"
    return f"`{keyword}`" if value is None else f"{keyword}={value}"


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """Return the only known word that `word` mistypes by one error, or else the only one that `word` begins.

    A looser likeness misleads: "heptiamonds" is close to "hexiamonds", and is another thing.
    """
    typed = word[:100].casefold()
    folded = {choice: choice.casefold() for choice in known}
    mistyped = [choice for choice, meant in folded.items() if _has_one_typo(typed, meant)]
    begun = [choice for choice, meant in folded.items() if len(typed) > 2 and meant.startswith(typed)]
    return next((matches[0] for matches in (mistyped, begun) if len(matches) == 1), None)


def _has_one_typo(typed: str, meant: str) -> bool:
    """Tell whether two letters are swapped, or one is added, lost or replaced.

    Another first letter or another digit is no typing error: it makes another word, or another number.
    """
    shared = len(os.path.commonprefix([typed, meant]))  # noqa: RUF071 (words, not paths)
    typed_rest, meant_rest = typed[shared:], meant[shared:]
    swapped = typed_rest[:2][::-1] + typed_rest[2:] == meant_rest
    added_or_lost = typed_rest[1:] == meant_rest or typed_rest == meant_rest[1:]
    replaced = typed_rest[1:] == meant_rest[1:] and not typed_rest[:1].isdecimal()
    return swapped or (shared > 0 and len(typed) > 2 and (added_or_lost or replaced))


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the known word that was mistyped, or else lists the choices."""
    choices = list(known)
    if meant := near_miss(word, choices):
        return f"Did you mean {meant!r}?"
    return f"Choose from: {', '.join(choices[:40])}{', ...' if len(choices) > 40 else ''}."


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Join words as a sentence does: "a, b and c"."""
    *most, last = words
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def abridged(words: list[str], most: int = 20) -> str:
    """Join the first words with commas, and say how many more there are."""
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more
