"""Random puzzles, each with its answers from the slow solvers."""

import os
import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple

import tomli_w
from hypothesis import strategies as st

import naive

SEEDS = st.integers(0, 2**32)


def examples(number):
    """`make test-bounds` tries so many random puzzles on the kernels, and `make test` half as many."""
    return number if os.environ.get("NUMBA_BOUNDSCHECK") else number // 2


class Case(NamedTuple):
    document: dict
    kinds: dict  # by piece name
    answers: dict  # by a target's labels: its solutions, and their classes
    options: dict

    @contextmanager
    def file(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "case.toml"
            path.write_text(tomli_w.dumps(self.document), encoding="utf-8")
            yield path

    def read(self, solution):
        """One of the product's solutions, in the slow solvers' terms."""
        board, looks = solution._puzzle.board, set()
        for placed in solution.pieces.values():
            marks = [placed.marks] if "tiles" in self.document else [m or "#" for m in placed.marks or [""] * 99]
            looks.add(
                (
                    self.kinds[placed.piece],
                    frozenset(zip(map(board.point, placed.cells), marks, strict=False)),
                )
            )
        return tuple(solution.labels.values()), frozenset(looks)


def draw(words, spaced=False):
    layers, rows, cols = (range(max(point[axis] for point in words) + 1) for axis in range(3))
    return "|".join(
        "/".join((" " * spaced).join(words.get((z, y, x), ".") for x in cols) for y in rows) for z in layers
    )


def cut(chance, points, sizes):
    """Cut the points into pieces, so that there is a solution."""
    rest, pieces = set(points), []
    while rest:
        piece = [min(rest)]
        rest.remove(piece[0])
        for _ in range(chance.choice(sizes) - 1):
            reach = 2 if chance.random() < 0.02 else 1  # now and then a piece in two parts
            near = sorted(
                p for p in rest if any(sum(abs(a - b) for a, b in zip(p, q, strict=True)) <= reach for q in piece)
            )
            if near:
                piece.append(chance.choice(near))
                rest.remove(piece[-1])
        pieces.append(piece)
    return pieces


def _pieces(chance, looks, flip, rotate, solid, extra=False):
    """Equal drawings become copies, or stay pieces of their own that look the same.

    An `extra` piece has no copies, and may be another's twin or mirror image, or fit nowhere.
    """
    table, kinds = {}, {}
    drawings = [draw(dict(naive.home(look))) for look in looks]
    counted = Counter(drawings).items() if chance.random() < 0.7 else [(drawing, 1) for drawing in drawings]
    if extra:
        twin, long = chance.choice(looks), naive.parse("#####/#....")
        counted = [*counted, (draw(dict(naive.home(chance.choice([twin, naive.mirror(twin), long])))), 0)]
        chance.shuffle(counted)
    for name, (drawing, count) in zip("ABCDEFGHIJKLMNOPQRSTUVW", counted, strict=False):
        own = flip and chance.random() < 0.9
        table[name] = {"shape": drawing, "count": count, "flip": own}
        kinds[name] = naive.kind_of(naive.parse(drawing), own, rotate, solid)
    return table, kinds, Counter(kinds[name] for name in table for _ in range(table[name]["count"]))


def _loosen(chance, table, kinds, cells):
    """Give the pieces ranges. Returns each kind's most copies, and those of them that are spare."""
    fewest, spare = Counter(), Counter()
    for name, piece in table.items():
        low = max(0, piece["count"] - chance.choice([0, 0, 1, 9]))
        many = len(naive.parse(piece["shape"])) > 1 or cells < 7  # or there would be too many solutions
        high = piece["count"] + chance.choice([0, 0, 1, 2, 99] if many else [0, 1])
        piece["count"] = low if low == high else "any" if high > 99 and not low else f"{low}-{high}"
        fewest[kinds[name]] += low
        spare[kinds[name]] += high - low
    room = cells - sum(len(next(iter(kind))) * number for kind, number in fewest.items())
    spare = +Counter({kind: min(n, max(1, room // len(next(iter(kind))))) for kind, n in spare.items()})
    return fewest + spare, spare


def _optional(chance, points):
    """None, all, some, or some that a half turn keeps."""
    some = set(chance.sample(sorted(points), chance.randint(1, 3)))
    far = [max(point[axis] for point in points) for axis in range(3)]
    opposite = {(z, far[1] - y, far[2] - x) for z, y, x in some}
    return chance.choice([set(), set(points), some, some | (opposite & set(points))])


def _board(chance, boxes):
    points = set(product(*map(range, chance.choice(boxes))))
    return points - set(chance.sample(sorted(points)[1:-1], chance.choice([0, 0, 0, 1, 2])))


SMALL_BOXES = [(1, 3, 3), (1, 2, 4), (1, 2, 3), (2, 2, 2), (1, 1, 7)]


def packing(chance, loose=False):
    boxes = [(1, 3, 4), (1, 4, 4), (1, 2, 6), (1, 5, 3), (1, 3, 3), (2, 2, 3), (1, 1, 8)]
    points = _board(chance, SMALL_BOXES if loose else boxes)
    solid = max(points)[0] > 0
    words, groups = dict.fromkeys(points, "#"), {}
    free = chance.sample(sorted(points), len(points))
    for name in "gh"[: chance.choice([0, 0, 1, 2]) * (max(points)[2] > 0)]:
        groups[name] = {f"{name}{n}": free.pop() for n in range(chance.randint(1, 3 if len(points) > 5 else 2))}
        words |= {point: label for label, point in groups[name].items()}
    holes = {chance.choice(sorted(group.values())) for group in groups.values()}
    parts = cut(chance, points - holes, chance.choice([[3, 4, 5], [2], [3], [2, 3, 4], [4], [1, 4, 5]]))
    flip, rotate = chance.random() < 0.8, chance.random() < 0.9
    looks = [frozenset((point, "#") for point in part) for part in parts]
    optional = _optional(chance, points) if loose else set()
    looks = [look for look in looks if not {point for point, _ in look} <= optional or chance.random() < 0.6] or looks
    table, kinds, pieces = _pieces(chance, looks, flip, rotate, solid, loose)
    pieces, spare = _loosen(chance, table, kinds, len(points)) if loose else (pieces, None)
    words |= {point: "?" for point in optional if words[point] == "#"}
    answers = {}
    for labels in product(*groups.values()):
        opened = {group[label] for group, label in zip(groups.values(), labels, strict=True)}
        solutions = naive.cover(points - opened, pieces, spare=spare, optional=optional)
        painted = frozenset((point, (point in opened) + 2 * (point in optional)) for point in points)
        answers[labels] = (
            solutions,
            naive.classes(solutions, painted, pieces, [naive.turn, naive.mirror] + [naive.tip] * solid, spare),
        )
    targets = {name: " ".join(group) for name, group in groups.items()}
    document = {
        "kind": "packing",
        "board": draw(words, bool(groups)),
        "rotate": rotate,
        "optional": optional == points or " ".join(sorted({words[point] for point in optional})),
        "targets": targets,
        "pieces": table,
    }
    return Case(document, kinds, answers, {})


def terrain(chance, loose=False):
    points = sorted(_board(chance, SMALL_BOXES[1:3] if loose else [(1, 3, 3), (1, 2, 4), (1, 3, 4), (2, 2, 2)]))
    solid, marks = max(points)[0] > 0, {"a": "P", "b": "QR", "#": "PQR"}
    parts = cut(chance, points, [2, 3])
    looks = [frozenset((point, chance.choice("aab#" if loose else "ab###")) for point in part) for part in parts]
    table, kinds, pieces = _pieces(chance, looks, chance.random() < 0.5, True, solid, loose)
    pieces, spare = _loosen(chance, table, kinds, len(points)) if loose else (pieces, None)
    optional = _optional(chance, points) if loose else set()
    shown = {point: mark for look in looks for point, mark in look}
    boards = {"".join(chance.choice(marks[shown[point]]) for point in points) for _ in range(3)}
    boards |= {letter * len(points) for letter in "PQ"} | {"".join(chance.choices("PQR", k=len(points)))}
    answers = {}
    for board in sorted(boards):
        ground = dict(zip(points, board, strict=True))
        solutions = naive.cover(
            set(points), pieces, lambda look, g=ground: all(g[p] in marks[m] for p, m in look), spare, optional
        )
        steps = [naive.turn, naive.mirror] + [naive.tip] * solid
        painted = frozenset((point, letter + "?" * (point in optional)) for point, letter in ground.items())
        answers[board,] = solutions, naive.classes(solutions, painted, pieces, steps, spare)
    board = draw(dict.fromkeys(points, "#") | dict.fromkeys(optional, "?"))
    document = {
        "kind": "terrain",
        "board": board,
        "optional": ["?"] * bool(optional),
        "grounds": "PQR",
        "marks": {"a": "P", "b": "Q R"},
        "pieces": table,
    }
    return Case(document, kinds, answers, {"boards": sorted(boards)})


def loose(make, chance):
    """A packing or terrain puzzle with ranges and optional cells, and few enough solutions to list often."""
    while True:
        case = make(chance, loose=True)
        if sum(len(solutions) for solutions, _ in case.answers.values()) < 250:
            return case


def edges(chance):
    points = _board(chance, [(1, 2, 2), (1, 2, 3), (1, 3, 2), (1, 1, 4), (1, 3, 3)])
    rule, pairs = chance.choice(
        [
            ("same", ["aa", "bb", "cc", "dd"][: 4 if len(points) > 6 else chance.randint(1, 3)]),
            ("case", ["aA", "bB", "cC"][: 3 if len(points) > 6 else chance.randint(1, 2)]),
            (None, ["aa", "bc", "bd", "ef"]),
        ]
    )
    border, rotate, sides = chance.choice([None, "a", "0"]), chance.random() < 0.8, {}
    meets = {pair for a, b in pairs for pair in ((a, b), (b, a))} | ({("0", "0")} if rule else set())
    for z, y, x in sorted(points):
        for side, other in enumerate([(z, y - 1, x), (z, y, x + 1), (z, y + 1, x), (z, y, x - 1)]):
            if other not in points:
                sides[(z, y, x), side] = border or chance.choice(pairs)[0]
            elif ((z, y, x), side) not in sides:
                sides[(z, y, x), side], sides[other, (side + 2) % 4] = chance.sample(chance.choice(pairs), 2)
    tiles = [[sides[point, side] for side in range(4)] for point in chance.sample(sorted(points), len(points))]
    if chance.random() < 0.15:
        tiles[0][0] = chance.choice(pairs)[1]
    kinds = {
        str(n): naive.kind_of(frozenset({((0, 0, 0), tuple(tile))}), False, rotate) for n, tile in enumerate(tiles, 1)
    }
    pieces = Counter(kinds.values())
    solutions = naive.match(points, pieces, meets, border)
    answers = {(): (solutions, naive.classes(solutions, frozenset((p, "") for p in points), pieces, [naive.turn]))}
    document = {
        "kind": "edges",
        "board": draw(dict.fromkeys(points, "#")),
        "match": rule or [list(p) for p in pairs],
        "rotate": rotate,
        "tiles": tiles,
    }
    return Case(document | ({"border": border} if border else {}), kinds, answers, {})
