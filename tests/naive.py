"""Slow, obvious solvers that share no code with the product.

A look is a frozenset of (point, mark). A solution is a frozenset of (kind, look), where a piece's kind is
the set of all the looks it can have at the origin, so pieces that cannot be told apart are one kind.
"""

from collections import Counter
from functools import cache
from itertools import product


def parse(drawing):
    return frozenset(
        ((layer, row, col), mark)
        for layer, rows in enumerate(drawing.split("|"))
        for row, line in enumerate(rows.split("/"))
        for col, mark in enumerate(line.split() if " " in line else line)
        if mark != "."
    )


def corner(look):
    return tuple(min(point[axis] for point, _ in look) for axis in range(3))


def shift(look, by):
    return frozenset((tuple(a + b for a, b in zip(point, by, strict=True)), mark) for point, mark in look)


def home(look):
    return shift(look, [-low for low in corner(look)])


def turn(look):
    """A tile's mark is its four labels, which turn with it."""
    return frozenset(((z, x, -y), m[-1:] + m[:-1] if isinstance(m, tuple) else m) for (z, y, x), m in look)


def mirror(look):
    return frozenset(((z, y, -x), mark) for (z, y, x), mark in look)


def tip(look):
    return frozenset(((y, -z, x), mark) for (z, y, x), mark in look)


def motions(steps):
    return _motions(tuple(steps))


@cache
def _motions(steps):
    """Every motion that the steps generate, each as a list of steps."""
    probe = frozenset({((1, 2, 3), "")})
    found, queue = {probe: []}, [probe]
    for look in queue:
        for step in steps:
            if step(look) not in found:
                found[step(look)] = [*found[look], step]
                queue.append(step(look))
    return list(found.values())


def move(look, motion):
    for step in motion:
        look = step(look)
    return look


def kind_of(look, flip=True, rotate=True, solid=False):
    steps = [turn, tip] * rotate if solid else [turn] * rotate + [mirror] * flip
    return frozenset(home(move(look, motion)) for motion in motions(steps))


@cache
def starting_at(form, first):
    look = shift(form, [a - b for a, b in zip(first, min(form)[0], strict=True)])
    return look, {point for point, _ in look}


def cover(ground, kinds, fits=lambda look: True, spare=None, optional=()):
    """All ways to cover the points of `ground`, but for any `optional` ones, with the kinds, a Counter.

    Of those, the Counter `spare` may be left over.
    """
    if not ground:
        return [frozenset()] if not kinds - Counter(spare) else []
    first = min(ground)
    found = cover(ground - {first}, kinds, fits, spare, optional) if first in optional else []
    for kind in +kinds:
        for form in kind:
            look, points = starting_at(form, first)
            if points <= ground and fits(look):
                rests = cover(ground - points, kinds - Counter([kind]), fits, spare, optional)
                found += [rest | {(kind, look)} for rest in rests]
    return found


def match(points, kinds, meets, border, shown=None):
    """All ways to lay tiles on the points. `meets` has pairs of labels in both orders."""
    shown = shown or {}
    if len(shown) == len(points):
        return [frozenset((kind, frozenset({(point, sides)})) for point, (kind, sides) in shown.items())]
    z, y, x = point = min(points - shown.keys())
    around, found = [(z, y - 1, x), (z, y, x + 1), (z, y + 1, x), (z, y, x - 1)], []
    for kind in +kinds:
        for ((_, sides),) in kind:
            if all(
                (sides[side], shown[other][1][side - 2]) in meets
                if other in shown
                else other in points or border in (None, sides[side])
                for side, other in enumerate(around)
            ):
                found += match(points, kinds - Counter([kind]), meets, border, shown | {point: (kind, sides)})
    return found


def classes(solutions, painted, kinds, steps, spare=None):
    """The solutions in classes under the motions that keep the painted board and the set of pieces."""
    images = []
    for motion in motions(steps):
        by = [a - b for a, b in zip(corner(painted), corner(move(painted, motion)), strict=True)]
        if shift(move(painted, motion), by) != painted:
            continue
        kind_image = {kind: frozenset(home(move(form, motion)) for form in kind) for kind in kinds}
        if all(Counter({kind_image[kind]: n for kind, n in each.items()}) == each for each in (kinds, Counter(spare))):
            lying = {each for solution in solutions for each in solution}
            images.append({(kind, look): (kind_image[kind], shift(move(look, motion), by)) for kind, look in lying})
    return {frozenset(frozenset(map(image.get, solution)) for image in images) for solution in solutions}


def domino_tilings(rows, cols):
    """By a broken profile, in Python's own integers."""
    ways = Counter({0: 1})
    for row, col in product(range(rows), range(cols)):
        ways, before = Counter(), ways
        for filled, number in before.items():
            if filled & 1:
                ways[filled >> 1] += number
                continue
            if col + 1 < cols and not filled & 2:
                ways[filled >> 1 | 1] += number
            if row + 1 < rows:
                ways[filled >> 1 | 1 << cols - 1] += number
    return ways[0]


def exact_covers(bounds, options):
    """The rising tuples of options that keep each item's (lower, upper). An option is a list of (item, colour).

    All uses of an item with one colour other than 0 count as one.
    """

    def uses(chosen):
        entries = [entry for option in chosen for entry in options[option]]
        return Counter(item for item, _ in [e for e in entries if not e[1]] + list({e for e in entries if e[1]}))

    def fits(chosen):
        return all(number <= bounds[item][1] for item, number in uses(chosen).items())

    def extend(chosen, candidates):
        used = uses(chosen)
        if all(used[item] >= lower for item, (lower, _) in enumerate(bounds)):
            yield chosen
        fitting = [option for option in candidates if fits((*chosen, option))]
        for at, option in enumerate(fitting):
            yield from extend((*chosen, option), fitting[at + 1 :])

    return list(extend((), range(len(options))))
