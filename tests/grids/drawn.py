"""Random puzzles on the other grids, each with its answers from the slow solver."""

from itertools import product

import numpy as np

import cases
from grids import space

BOARDS = {
    "hex": [
        " # #/# # #/ # #",
        "   #/  # #/ # # #/# # # #",
        "# # #/ # # #/  # # #",
        " # # #/# # # #/ # # #",
        "# # # #/ # # # #",
    ],
    "triangle": ["^v^/v^v", "  ^/ ^v^/^v^v^", "v^v^v/ v^v/  v", "^v^v/v^v^/^v^v", " ^v^v/^v^v", "  ^/v^v^v/^v^v^/  v"],
    "balls": ["###/###/###|##./##.|#..", "###/###|##.", "../.#|##/##|#.", "###/###/###", "tetrahedron"],
}


class Case(cases.Case):
    def read(self, solution):
        board = solution._puzzle.board
        lying = ((self.kinds[each.piece], frozenset(map(board.point, each.cells))) for each in solution.pieces.values())
        return tuple(solution.labels.values()), frozenset(lying)


def characters(text):
    return {
        (layer, row, col): letter
        for layer, rows in enumerate(text.split("|"))
        for row, line in enumerate(rows.split("/"))
        for col, letter in enumerate(line)
        if letter not in " ."
    }


def draw_flat(words, chance, gap=" "):
    """In the box that the points have, with a margin."""
    rows, cols = (range(max(point[axis] for point in words) + 1) for axis in (1, 2))
    margin = " " * chance.randrange(3)
    lines = ("".join(words.get((0, row, col), gap) for col in cols) for row in rows)
    return chance.choice("/\n").join(margin + (line if line.strip() else ".") for line in lines)


def draw_centred(words):
    rows, cols = (max(point[axis] for point in words) + 1 for axis in (1, 2))
    parity = sum(next(iter(words))) % 2
    return "\n".join(
        " ".join(words.get((0, row, col), ".") for col in range((row + parity) % 2, cols, 2)) for row in range(rows)
    )


def draw_balls(points):
    """Each layer is a row and a column smaller than the last."""
    layers, side = max(points)[0] + 1, max(max(point[1:]) + point[0] for point in points) + 1
    return "|".join(
        "/".join(
            "".join(".#"[(layer, row, col) in points] for col in range(side - layer)) for row in range(side - layer)
        )
        for layer in range(layers)
    )


def cut(chance, bodies, sizes):
    """Now and then a piece is in two parts."""
    rest, side = dict(bodies), 0.6 if len(next(iter(bodies.values()))) == 3 else 1.01
    while rest:
        part = {min(rest): rest.pop(min(rest))}
        for _ in range(chance.choice(sizes) - 1):
            reach = side * (2 if chance.random() < 0.05 else 1)
            gap = {
                cell: min(np.linalg.norm(space.centre(rest[cell]) - space.centre(body)) for body in part.values())
                for cell in rest
            }
            if near := sorted(cell for cell in rest if gap[cell] < reach):
                cell = chance.choice(near)
                part[cell] = rest.pop(cell)
        yield part


def _board(chance, grid):
    """The word on each cell, and the function that gives a cell's body."""
    text = chance.choice(BOARDS[grid])
    if text == "tetrahedron":
        rows = ((layer, row) for layer in range(3) for row in range(3 - layer))
        return {
            (layer, row, col): "#" for layer, row in rows for col in range(2 - row, 3 + row, 2)
        }, space.ball_on_three
    words = characters(text)
    inner = [point for point in words if point[1] and point[2] and point[2] < max(col for _, _, col in words)]
    if inner and chance.random() < 0.25:
        del words[chance.choice(inner)]
    (_, row, col), word = min(words.items())
    flat = {"hex": space.hexagon, "triangle": space.triangle((word == "^") == ((row + col) % 2 == 0))}
    return words, flat.get(grid, space.ball_on_four)


def packing(chance, grid, loose=False):
    """`loose` gives it ranges of copies and optional cells."""
    words, body = _board(chance, grid)
    bodies = {point: np.array(body(*point)) for point in words}
    free, groups = chance.sample(sorted(words), len(words)), {}
    centred = grid == "hex" and max(col for _, _, col in words) % 2 == 0 and chance.random() < 0.5
    for name in "gh"[: chance.choice([0, 1, 2]) * (grid != "balls")]:
        groups[name] = {(letter + name * centred): free.pop() for letter in {"g": "ab", "h": "cd"}[name]}
    labels = {point: label for group in groups.values() for label, point in group.items()}
    optional = set()
    if loose and chance.random() < 0.7:
        optional = {free.pop() for _ in free[1:3]} if grid != "balls" else set(words)
        labels |= dict.fromkeys(optional if grid != "balls" else [], "?")
    holes = {chance.choice(sorted(group.values())) for group in groups.values()}
    sizes = chance.choice([[3, 4], [4, 5]] if optional == set(words) else [[3, 4], [2], [3], [2, 3, 4], [1, 4, 5]])
    parts = list(cut(chance, {point: each for point, each in bodies.items() if point not in holes}, sizes))
    parts = parts[: 2 if optional == set(words) else None]

    table, kinds, pieces, bounds = {}, {}, {}, {}
    for name, part in zip("ABCDEFGHIJKLMNOP", parts, strict=False):
        piece = list(part.values())
        if grid == "balls":
            frames = space.square_frames(body)
            x, y, z = (np.concatenate(piece) @ np.linalg.inv(chance.choice(frames))).T
            points = np.round(np.column_stack([z * 2**0.5, y - z / 2**0.5, x - z / 2**0.5])).astype(int)
            table[name] = {"shape": draw_balls({*map(tuple, (points - points.min(axis=0)).tolist())})}
            may = [np.linalg.inv(frames[0]) @ frame for frame in frames]
            motions = may + [-motion for motion in may]
        else:
            flip, rotate = chance.random() < 0.7, chance.random() < 0.85
            shape = draw_flat({point: words[point] for point in part}, chance, chance.choice(" ."))
            table[name] = {"shape": shape, "flip": flip, "rotate": rotate}
            may, motions = space.flat_motions(flip, rotate), space.flat_motions()
        fewest, most = chance.choice([(1, 1), (0, 1), (0, 2), (1, 2)]) if loose else (1, 1)
        table[name]["count"] = f"{fewest}-{most}" if fewest < most else most
        kind = kinds[name] = space.kind_of(piece, may)
        pieces[kind] = piece, may
        bounds[kind] = tuple(np.add(bounds.get(kind, (0, 0)), (fewest, most)).tolist())

    ways = {kind: space.placements(bodies, *piece) for kind, piece in pieces.items()}
    symmetries, answers = list(space.symmetries(bodies, motions, pieces, bounds)), {}
    for chosen in product(*groups.values()):
        opened = {group[label] for group, label in zip(groups.values(), chosen, strict=True)}
        solutions = space.cover(set(words) - opened, optional, ways, bounds)
        answers[chosen] = solutions, space.classes(solutions, symmetries, [opened, optional])

    if grid == "balls":
        board = "tetrahedron 3" if body is space.ball_on_three else draw_balls(set(words))
    else:
        board = draw_centred(words | labels) if centred and groups else draw_flat(words | labels, chance)
    document = {"kind": "packing", "grid": grid, "board": board, "pieces": table}
    document["targets"] = {name: " ".join(group) for name, group in groups.items()}
    return Case(document | ({"optional": grid == "balls" or "?"} if optional else {}), kinds, answers, {})
