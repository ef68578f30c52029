"""The outline of a set of squares."""

from collections.abc import Collection, Iterator

Square = tuple[int, int]  # x, y
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # each a right turn from the last, as y points down
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))  # where a square's side with that step begins


def _loops(squares: Collection[Square]) -> Iterator[list[tuple[Square, int, int]]]:
    """The corners of each boundary, with the steps in and out. The inside is always to the right."""
    sides = {
        ((x + right, y + down), step)
        for x, y in squares
        for step, (right, down) in enumerate(CORNERS)
        if (x + STEPS[step - 1][0], y + STEPS[step - 1][1]) not in squares
    }
    unseen = set(sides)
    for side in sorted(sides):
        loop = []
        while side in unseen:
            unseen.remove(side)
            (x, y), step = side
            end = x + STEPS[step][0], y + STEPS[step][1]
            # Right comes first, which keeps apart two squares that share only a corner.
            side = next((end, (step + turn) % 4) for turn in (1, 0, 3) if (end, (step + turn) % 4) in sides)
            if side[1] != step:
                loop.append((end, step, side[1]))
        if loop:
            yield loop


def outline(squares: Collection[Square], size: int, inset: int, radius: int) -> str:
    """Path data for the squares as one shape, holes included, drawn `inset` within their edge."""
    path = []
    for loop in _loops(set(squares)):
        for index, ((x, y), before, after) in enumerate(loop):
            (in_x, in_y), (out_x, out_y) = STEPS[before], STEPS[after]
            x = x * size - inset * (in_y + out_y) - radius * in_x
            y = y * size + inset * (in_x + out_x) - radius * in_y
            path.append(f"M{x} {y}" if index == 0 else f"H{x}" if in_x else f"V{y}")
            path.append(f"q{radius * in_x} {radius * in_y} {radius * (in_x + out_x)} {radius * (in_y + out_y)}")
        path.append("Z")
    return "".join(path)


def islands(squares: Collection[Square]) -> Iterator[list[Square]]:
    """The groups of squares that touch along a side."""
    left = set(squares)
    while left:
        island = [min(left)]
        left.remove(island[0])
        for x, y in island:
            touching = sorted(left.intersection((x + right, y + down) for right, down in STEPS))
            left.difference_update(touching)
            island += touching
        yield island
