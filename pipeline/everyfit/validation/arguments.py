"""The guard on a public function: `InputError` for an argument of the wrong type, and a message if memory runs out."""

import inspect
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import chain, repeat
from pathlib import Path
from types import GeneratorType, NoneType, UnionType
from typing import Annotated, Any, ParamSpec, TypeVar, Union, cast, get_args, get_origin

from everyfit.errors import EveryfitError, InputError
from everyfit.runtime.budget import explaining_memory

P = ParamSpec("P")
R = TypeVar("R")
TYPE_DESCRIPTIONS = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    Path: "a pathlib.Path",
    Mapping: "a dict",
    Sequence: "a list",
    Iterable: "a list",
    list: "a list",
}
NEEDED_METHODS: dict[Any, str] = {list: "__setitem__", Sequence: "__getitem__", Iterable: "__iter__"}


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Decorate a public function, so that its arguments are checked against its type hints.

    An argument need only behave as its type does: a numpy integer is an int, and an array is a list. The contents
    of a list or dict are checked only if the call fails, which costs nothing and refuses nothing that works.
    `Any` and a type in `Annotated` are left to the function, and `**options` are left to the job's schema.
    """
    parameters = inspect.signature(function).parameters.values()
    hints = {each.name: each.annotation for each in parameters if each.kind is not each.VAR_KEYWORD}
    positional = [each.name for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    rest = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), "")

    def check(given: list[tuple[str, Any]], deep: bool) -> None:
        for name, value in given:
            if name in hints and not _fits(value, hints[name], deep):
                raise InputError(f"`{name}` must be {_describe(hints[name])}, not {value!r:.80}.")

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R:
        given = [*zip(chain(positional, repeat(rest)), args, strict=False), *keywords.items()]
        check(given, deep=False)
        try:
            with explaining_memory():
                result = function(*args, **keywords)
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            if not isinstance(error, EveryfitError):
                check(given, deep=True)
            raise
        return cast(R, _guarded_generator(result)) if isinstance(result, GeneratorType) else result

    return call


def _guarded_generator(items: Iterator[R]) -> Iterator[R]:
    """Explain a lack of memory in a generator, which does its work after the call has returned."""
    with explaining_memory():
        yield from items


def _fits(value: Any, hint: Any, deep: bool) -> bool:
    """Tell whether a value behaves as the hinted type. With `deep`, check what the value holds too."""
    kind = get_origin(hint) or hint
    inner = get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, choice, deep) for choice in inner)
    if kind is bool:
        return value is None or (getattr(value, "ndim", 0) == 0 and value in (0, 1))
    if kind is int:
        return isinstance(value, numbers.Integral) or (not deep and isinstance(value, numbers.Real) and value % 1 == 0)
    if kind is float:
        return isinstance(value, numbers.Real)
    if kind is Mapping:
        pairs = value.items() if deep and hasattr(value, "items") else ()
        return hasattr(value, "items") and all(_fits(k, inner[0], True) and _fits(v, inner[1], True) for k, v in pairs)
    if kind in (Sequence, Iterable, list):
        # Text is a list of letters, and so may stand for a list, but not for a list of lists.
        is_text_for_rows = isinstance(value, str) and get_origin(inner[0]) in (Sequence, list)
        is_collection = isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0
        if is_text_for_rows or isinstance(value, bytes | Mapping) or not is_collection:
            return False
        needed = NEEDED_METHODS[kind]
        return not deep or (hasattr(value, needed) and all(_fits(item, inner[0], True) for item in value))
    if isinstance(kind, TypeVar):
        return _fits(value, kind.__bound__ or Any, deep)
    return kind in (Any, Annotated, inspect.Parameter.empty) or not isinstance(kind, type) or isinstance(value, kind)


def _describe(hint: Any) -> str:
    """Put a type into words: `list[int] | None` is "a list with each item a whole number, or None"."""
    kind = get_origin(hint) or hint
    inner = get_args(hint)
    if kind in (Union, UnionType):
        return ", or ".join(dict.fromkeys(map(_describe, inner)))
    held = _describe(inner[-1]) if inner and kind in (Mapping, Sequence, Iterable, list) else ""
    name = TYPE_DESCRIPTIONS.get(kind, "an array" if kind.__name__ == "ndarray" else "")
    return f"{name} with each item {held}" if held else name
