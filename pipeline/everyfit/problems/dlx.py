"""One target's problem in Knuth's DLX format, within the bounds that his own programs set on names."""

import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from everyfit.problems.joints import without_joints
from everyfit.problems.problem import Problem
from everyfit_kernels.jit import Flags, Ints

NAME_BYTES = 8
COLOURS = [*string.ascii_letters, *string.digits, *re.sub("[:|]", "", string.punctuation)]


def item_words(names: Sequence[str], most_bytes: int) -> list[str]:
    """A word of its own for each name that DLX can hold. The first to have such a name keeps it."""
    plain = [re.sub(r"[\s:|]", "_", name) or "_" for name in names]
    words, reserved, number = dict[str, None](), set(plain), 0
    for name in plain:
        word = name
        while word in words or len(word.encode()) > most_bytes or (word != name and word in reserved):
            ending = f"~{(number := number + 1)}"
            word = name.encode()[: most_bytes - len(ending)].decode(errors="ignore") + ending
        words[word] = None
    return list(words)


def _primary(problem: Problem, usable: Flags) -> Flags:
    """Items that need no cover are secondary, unless some placement would then have no primary item."""
    matrix, primary = problem.matrix, (problem.lower > 0) | (problem.upper > 1)
    coloured = np.bincount(matrix.item, matrix.colour > 0, matrix.items) > 0
    for fit in np.arange(matrix.items) >= problem.cells, np.ones(matrix.items, np.bool_):
        bare = usable & (matrix.total(primary) == 0)
        primary[matrix.item[bare[matrix.placement] & (fit & ~coloured)[matrix.item]]] = True
    return primary


def _colours(item: Ints, colour: Ints, names: Sequence[str]) -> Iterator[str]:
    """What follows each entry's item. Where there are many colours, each item numbers its own."""
    if not names or not set(names) <= set(COLOURS):
        names = COLOURS
    numbers, many = defaultdict[int, dict[int, int]](dict), colour.max(initial=0) > len(names)
    for at, own in zip(item.tolist(), colour.tolist(), strict=True):
        number = numbers[at].setdefault(own, len(numbers[at]) + 1) if many and own else own
        yield "" if not own else f":{names[number - 1] if number <= len(names) else number}"


def dlx_lines(target: Problem, names: Sequence[str], colours: Sequence[str] = ()) -> Iterator[str]:
    """`names` are those of the items, and `colours` of the colours from 1. Joints are named here."""
    problem = without_joints(target)
    matrix, names = problem.matrix, [*names, *(f"j{at}" for at in range(problem.matrix.items - len(names)))]
    usable = problem.allowed & (matrix.total(problem.upper == 0) == 0)
    entries, primary = usable[matrix.placement], _primary(problem, usable)
    shown = (np.bincount(matrix.item[entries], minlength=matrix.items) > 0) | (problem.lower > 0)
    words = item_words(names, NAME_BYTES)
    if target.joints:
        yield "| Each j item is where two tiles meet. Both give it one colour if their labels match."
    yield from (f"| {words[at]} is {names[at]}" for at in np.flatnonzero(shown) if words[at] != names[at])
    bounds = [
        "" if lower == upper == 1 else f"{upper}|" if lower == upper else f"{lower}:{upper}|"
        for lower, upper in zip(problem.lower.tolist(), problem.upper.tolist(), strict=True)
    ]
    head = [bounds[at] + words[at] for at in np.flatnonzero(shown & primary)] or ["0:1|nothing"]
    secondary = [words[at] for at in np.flatnonzero(shown & ~primary)]
    yield " ".join([*head, *["|"] * bool(secondary), *secondary])
    item = matrix.item[entries]
    spelt = map(str.__add__, map(words.__getitem__, item.tolist()), _colours(item, matrix.colour[entries], colours))
    for length in np.diff(matrix.first)[usable].tolist():
        yield " ".join(next(spelt) for _ in range(length))
