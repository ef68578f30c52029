"""From paths, in the order a search made its moves, to rows with a column for each piece."""

from typing import NamedTuple

from everyfit_kernels.jit import Flags, Ints, Words, kernel, step


class Columns(NamedTuple):
    first: Ints  # [placement] the first column of its shape
    repeats: bool  # whether any shape has several columns


@step
def _sort(row: Ints) -> None:
    for end in range(1, len(row)):
        value, at = row[end], end
        while at and row[at - 1] > value:
            row[at] = row[at - 1]
            at -= 1
        row[at] = value


@kernel
def sort_by_target(
    targets: Ints, stored: Words, limit: int, ends: Words, places: Ints, indices: Words
) -> int:
    """Give each path its place in a stable sort by target, or -1 past the limit or with no target.

    `stored` counts each target's solutions from call to call, and `ends`, zeros at first, gets where its
    places end. `indices[place]` is the solution's number within its target. Returns the places used.
    """
    for path in range(len(targets)):
        target, places[path] = targets[path], -1
        if target >= 0 and stored[target] + ends[target] < limit:
            places[path] = ends[target]
            ends[target] += 1
    total = 0
    for target in range(len(ends)):
        for index in range(ends[target]):
            indices[total + index] = stored[target] + index
        stored[target] += ends[target]
        total = ends[target] = total + ends[target]
    for path in range(len(targets)):
        if places[path] >= 0 and targets[path]:
            places[path] += ends[targets[path] - 1]
    return total


@kernel
def arrange(columns: Columns, paths: Ints, places: Ints, table: Ints, filled: Ints) -> None:
    """Write each path of placements to `table[:, place]`. Copies of a shape come in rising order."""
    pieces = len(table)
    for path in range(len(paths)):
        place = places[path]
        if place < 0:
            continue
        if not columns.repeats:
            for index in range(pieces):
                table[columns.first[paths[path, index]], place] = paths[path, index]
            continue
        _sort(paths[path, :pieces])
        for index in range(pieces):
            filled[index] = 0
        for index in range(pieces):
            first = columns.first[paths[path, index]]
            table[first + filled[first], place] = paths[path, index]
            filled[first] += 1


@kernel
def mark_least(paths: Ints, images: Ints, applies: Flags, least: Flags, own: Ints, other: Ints) -> None:
    """Mark the solutions that rank no higher than any of their images.

    `images[symmetry, placement]` is the rank of the placement's image, and symmetry 0 changes nothing.
    `applies[path, symmetry]` says whether the symmetry keeps that path's target.
    """
    for path in range(len(paths)):
        least[path] = True
        for symmetry in range(len(images)):
            if least[path] and applies[path, symmetry]:
                row = other if symmetry else own
                for index in range(len(row)):
                    row[index] = images[symmetry, paths[path, index]]
                _sort(row)
                for index in range(len(row)):
                    if row[index] != own[index]:
                        least[path] = row[index] > own[index]
                        break
