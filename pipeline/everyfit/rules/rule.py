"""Whether rows of the solutions table answer their targets."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from everyfit.kinds.edges.puzzle import Edges
from everyfit.kinds.packing.puzzle import Packing
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.model.puzzle import Labels
from everyfit.model.tables import Numbers
from everyfit.rules.shapes import Shapes


def label_positions(column: Any, labels: list[Any]) -> Numbers:
    """Where each value stands among the labels, or -1."""
    known = {label: at for at, label in enumerate(labels)}
    return np.array([known.get(value, -1) for value in column.to_pylist()], np.int64)


def _words(flags: Numbers) -> Numbers:
    """Rows of flags as rows of 64-bit words."""
    padded = np.zeros((len(flags), -(-flags.shape[1] // 64) * 64), np.bool_)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1).view(np.uint64)


class Rule:
    def __init__(self, shapes: Shapes) -> None:
        self.puzzle, self.shapes = shapes.puzzle, shapes
        self.index: dict[tuple[int, ...], int] = {point: at for at, point in enumerate(self.puzzle.board.words)}
        covers = np.zeros((len(shapes.looks), len(self.index)), np.bool_)
        for row, look in zip(covers, shapes.looks, strict=True):
            row[[self.index[point] for point, _ in look]] = True
        self.covers, self.masks = covers, _words(covers)
        numbers = {piece.name: at for at, piece in enumerate(self.puzzle.pieces)}
        self.owners = np.array([numbers.get(name, -1) for name in shapes.pieces], np.int64)

    def allow(self, labels: Labels, placements: Sequence[int]) -> bool:
        """Whether these placements, one for each piece, answer the target with these labels."""
        puzzle = self.puzzle
        if isinstance(puzzle, Terrain):
            known = puzzle.parse_board(str(labels["board"])) == labels["board"]
        else:
            groups = puzzle.groups if isinstance(puzzle, Packing) else ()
            known = all(labels[group.name] in (group.numbers or group.labels) for group in groups)
        if not known:
            return False
        painted = self.painted(pa.Table.from_pylist([{"target_id": 0, **labels}]))
        rules = self.broken(list(np.array(placements)[:, None]), painted, np.zeros(1, np.int64))
        return not any(broken.any() for _, broken in rules)

    def painted(self, targets: Any) -> Numbers:
        """For each row of targets a value for each cell: its ground's letter, or 1 if it stays open."""
        puzzle = self.puzzle
        painted = np.zeros((len(targets), len(self.index)), np.uint8)
        if isinstance(puzzle, Terrain):
            boards = targets["board"].to_numpy().astype(f"S{len(self.index)}")
            return np.asarray(boards.view(np.uint8).reshape(painted.shape))
        for group in puzzle.groups if isinstance(puzzle, Packing) else ():
            cells = np.array([puzzle.board.cells.index(cell) for cell in group.cells])
            painted[
                np.arange(len(targets)),
                cells[label_positions(targets[group.name], group.numbers or list(group.labels))],
            ] = 1
        return painted

    def broken(self, pieces: list[Numbers], painted: Numbers, target: Numbers) -> Iterator[tuple[str, Numbers]]:
        """Each rule, with the rows that break it. `target` is each row's row of `painted`."""
        puzzle = self.puzzle
        strangers, overlaps = np.zeros((2, len(target)), np.bool_)
        covered = np.zeros((len(target), self.masks.shape[1]), np.uint64)
        for (_, piece), ids in zip(puzzle.columns, pieces, strict=True):
            strangers |= self.owners[ids] != piece
            masks = self.masks[ids]
            overlaps |= (covered & masks).any(axis=1)
            covered |= masks
        yield "put a piece in another piece's column", strangers
        wanted = _words(painted != 1)
        yield (
            "do not cover their target's board exactly once",
            overlaps | (covered != wanted[target]).any(axis=1),
        )
        if isinstance(puzzle, Terrain):
            yield "put a mark on the wrong ground", self._misplaced(puzzle, pieces, painted, target)
        if isinstance(puzzle, Edges):
            yield "have edges that do not match", self._mismatched(puzzle, pieces)

    @cached_property
    def _marked(self) -> dict[str, Numbers]:
        """For each terrain mark, the cells on which each placement shows it."""
        assert isinstance(self.puzzle, Terrain)
        marked = {mark: np.zeros_like(self.covers) for mark in self.puzzle.marks}
        for mark, rows in marked.items():
            for row, look in zip(rows, self.shapes.looks, strict=True):
                row[[self.index[point] for point, shown in look if shown == (mark,)]] = True
        return {mark: _words(rows) for mark, rows in marked.items()}

    @cached_property
    def _sides(self) -> tuple[Numbers, Numbers]:
        """The labels of edges, and which of them each placement shows on each side."""
        shown = [next(iter(look))[1] if look else ("",) * 4 for look in self.shapes.looks]
        names, sides = np.unique(shown, return_inverse=True)
        return names, sides.reshape(-1, 4)

    def _misplaced(self, puzzle: Terrain, pieces: list[Numbers], painted: Numbers, target: Numbers) -> Numbers:
        wrong = np.zeros(len(target), np.bool_)
        for mark, letters in puzzle.marks.items():
            masks, forbidden = self._marked[mark], _words(~np.isin(painted, list(letters.encode())))[target]
            for ids in pieces:
                wrong |= (masks[ids] & forbidden).any(axis=1)
        return wrong

    def _mismatched(self, puzzle: Edges, pieces: list[Numbers]) -> Numbers:
        (names, sides), cells = self._sides, self.covers.argmax(axis=1)
        meets = np.array([[(a, b) in puzzle.pairs for b in names.tolist()] for a in names.tolist()])
        grid, wrong = (
            np.zeros((len(self.index), len(pieces[0])), np.int64),
            np.zeros(len(pieces[0]), np.bool_),
        )
        for ids in pieces:
            grid[cells[ids], np.arange(len(ids))] = ids
        for (layer, row, col), at in self.index.items():
            for side, other in enumerate([(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]):
                if (layer, *other) in self.index:
                    wrong |= ~meets[sides[grid[at], side], sides[grid[self.index[layer, *other]], side - 2]]
                elif puzzle.border is not None:
                    wrong |= (names != puzzle.border)[sides[grid[at], side]]
        return wrong
