"""A board and its placements as bitboards, in one order of scanning the cells."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from everyfit import limits
from everyfit.engines.placements import Placements
from everyfit.errors import InputError
from everyfit.puzzles.geometry import SOLID_MOTIONS, Point, adjacent, islands, to_form
from everyfit.puzzles.groups import Group
from everyfit.puzzles.model import Puzzle
from everyfit_kernels.bitboard import to_bitboard, to_words
from everyfit_kernels.islands import NEVER, Islands
from everyfit_kernels.jit import Flags, Ints, Words
from everyfit_kernels.moves import EMPTY_BYTES, LEFT_BYTES, Moves, tabulate
from everyfit_kernels.search import drop_dead_moves

FLOOD_SHARE = 0.6  # of the board that must be empty for a search to flood; the pieces engine always does


def words_for(bits: int) -> int:
    """Only three widths are used, so that fewer kernels need compiling."""
    return 1 if bits <= 64 else 2 if bits <= 128 else 4


def scan_orders(placements: Placements, groups: Sequence[Group]) -> list[dict[Point, int]]:
    """The bit of each cell, for each different way to scan the board that keeps the frontier short, best first."""
    board = placements.puzzle.board
    orders: dict[object, dict[Point, int]] = {}
    for motion in SOLID_MOTIONS:
        if board.box[0] > 1 or (motion.axes[0], motion.signs[0]) == (0, 1):
            form = to_form((motion(point), (word,)) for point, word in board.words.items())
            if form not in orders:
                orders[form] = dict(
                    zip(sorted(board.words, key=motion.__call__), _number([p for p, _ in form]), strict=True)
                )
    costs = [_frontier_cost(placements, groups, order) for order in orders.values()]
    ranked = sorted(zip(costs, orders.values(), strict=True), key=lambda pair: pair[0])
    return [order for cost, order in ranked if 4 * cost <= 5 * min(costs)]


def _frontier_cost(placements: Placements, groups: Sequence[Group], order: dict[Point, int]) -> int:
    """A guess at the sweep's states: more for each cell that may be filled ahead, and each group under way."""
    board = placements.puzzle.board
    rank = np.zeros(board.volume, np.int32)
    rank[[board.cell(point) for point in order]] = np.arange(len(order))
    ranks = rank[np.where(placements.cells < 0, placements.cells[:, :1], placements.cells)].T.copy()
    reached_from = np.arange(len(order), dtype=np.int32)
    np.minimum.at(reached_from, ranks.ravel(), np.tile(ranks.min(axis=0), len(ranks)))
    spans = [(min(at), max(at)) for at in (rank[list(group.cells)].tolist() for group in groups)]
    ahead = [int((reached_from[cell:] < cell).sum()) for cell in range(len(order))]
    return sum(
        (2 + number % 2) << number // 2 + sum(first < cell <= last for first, last in spans)
        for cell, number in enumerate(ahead)
    )


def _number(points: list[Point]) -> list[int]:
    """Gaps keep their bits, which makes neighbours cheap to find, unless that would cost a word."""
    _, rows, cols = (max(axis) + 1 for axis in zip(*points, strict=True))
    bits = [(layer * rows + row) * cols + col for layer, row, col in points]
    bits = [bit - bits[0] for bit in bits]
    return bits if bits[-1] < 64 * words_for(len(points)) else list(range(len(points)))


def counter_masks(puzzle: Puzzle, groups: int) -> list[int]:
    """Where in `left` each shape is counted. No counter spans two bytes, as the fit test reads bytes."""
    if len(puzzle.shapes) == 1:
        return [0]  # the area alone says how many are placed
    masks, used = [0] * len(puzzle.shapes), [groups] + [0] * len(puzzle.shapes)
    for index in sorted(range(len(masks)), key=lambda index: -puzzle.shapes[index].copies):
        bits = puzzle.shapes[index].copies.bit_length()
        byte = next(byte for byte, taken in enumerate(used) if taken + bits <= 8)
        masks[index] = (1 << bits) - 1 << 8 * byte + used[byte]
        used[byte] += bits
    if max(masks).bit_length() > limits.COUNTER_BITS:
        raise InputError(
            f"Too many different pieces: {len(masks)}. The limit is {limits.COUNTER_BITS}, where a group of "
            "targets counts as one, and a piece with n copies as the number of binary digits of n."
        )
    return masks


class Filed(NamedTuple):
    """Moves in their slots."""

    moves: Moves
    slots: Ints  # [move]


class Scan:
    """Its moves are the searched placements, and then one for each labelled cell, which leaves it open."""

    def __init__(self, placements: Placements, groups: Sequence[Group], order: dict[Point, int], prune: bool) -> None:
        puzzle = self.puzzle = placements.puzzle
        self.placements, self.groups, self.order = placements, groups, order
        self.bits = max(order.values()) + 1
        self.words = words_for(self.bits)
        self.board = sum(1 << bit for bit in order.values())
        self.bit: Ints = np.full(puzzle.board.volume + 1, -1, np.int32)  # [cell]
        self.bit[[puzzle.board.cell(point) for point in order]] = list(order.values())
        self.counters = counter_masks(puzzle, len(groups))
        self.units = [mask & -mask for mask in self.counters]
        self.all_pieces = sum(unit * shape.copies for unit, shape in zip(self.units, puzzle.shapes, strict=True))
        self.all_groups = (1 << len(groups)) - 1
        self.islands = self._islands(order, prune)

        self.ids: Ints = np.flatnonzero(placements.searched).astype(np.int32)
        labelled = np.array(
            [(cell, 1 << at) for at, group in enumerate(groups) for cell in group.cells], np.int64
        ).reshape(-1, 2)
        cells = np.full((len(self.ids) + len(labelled), placements.cells.shape[1]), -1, np.int32)
        cells[: len(self.ids)], cells[len(self.ids) :, 0] = placements.cells[self.ids], labelled[:, 0]
        amounts = np.concatenate([np.array(self.units, np.int64)[placements.shape[self.ids]], labelled[:, 1]])
        self.moves, self.slots = self.file(cells, amounts)
        self.placement: Ints = np.full(len(self.moves.takes), -1, np.int32)  # [slot]
        self.placement[self.slots[: len(self.ids)]] = self.ids

    def file(self, cells: Ints, amounts: Words) -> Filed:
        """File moves, given as board cells and amounts from `left`, with all of them on offer."""
        bits = self.bit[cells]
        anchors = np.where(bits < 0, self.bits, bits).min(axis=1, initial=self.bits)
        order = np.argsort(anchors, kind="stable")
        place = np.empty(len(cells), np.int64)
        place[order] = np.arange(len(cells)) - np.searchsorted(anchors[order], anchors[order])
        banks = int(place.max(initial=0)) // 64 + 1
        slots = (anchors * banks * 64 + place).astype(np.int32)
        covered = np.zeros((len(cells), 64 * self.words + 1), np.bool_)
        covered[np.arange(len(cells))[:, None], bits] = True
        takes = np.zeros((self.bits * banks * 64, self.words + 1), np.int64)
        takes[slots, :-1], takes[slots, -1] = pack(covered[:, :-1]).reshape(len(cells), self.words), amounts
        left_bytes = max(LEFT_BYTES, -(-max(self.counters).bit_length() // 8))
        span = max(EMPTY_BYTES, int((bits.max(axis=1, initial=0) - anchors).max(initial=0)) // 8 + 1)
        allows = np.zeros((self.bits * banks, left_bytes + span, 256), np.int64)
        moves = Moves(takes, allows, np.zeros(0, np.int64), np.zeros(0, np.int64), banks, left_bytes)
        tabulate(moves, bits, slots, self._every_counter)
        return Filed(self.offer(moves, slots), slots)

    @cached_property
    def _every_counter(self) -> Words:
        return np.array([1 << group for group in range(len(self.groups))] + self.counters, np.int64)

    def offer(self, moves: Moves, slots: Ints) -> Moves:
        """The moves with just these slots on offer."""
        offered = np.zeros(len(moves.takes), np.bool_)
        offered[slots] = True
        taken = np.bitwise_or.reduce((moves.takes[:, -1] * offered).reshape(self.bits, -1), axis=1)
        to_come = np.bitwise_or.accumulate(taken[::-1])[::-1]
        overdue = ((to_come[:, None] & self._every_counter == 0) * self._every_counter).sum(axis=1)
        return moves._replace(offered=pack(offered), overdue=overdue)

    def chosen(self, allowed: Flags, open_cells: Sequence[int]) -> Ints:
        """The slots of the allowed placements, and of the moves that leave one of these cells open."""
        opened = np.array([cell in open_cells for group in self.groups for cell in group.cells], np.bool_)
        return self.slots[np.concatenate([allowed[self.ids], opened])]

    def offering(self, allowed: Flags, open_cells: Sequence[int] = ()) -> Moves:
        return self.offer(self.moves, self.chosen(allowed, open_cells))

    def playable(self, allowed: Flags, taken: Sequence[int] = (), prune: bool = True) -> Flags:
        """The allowed placements that fit when these cells are taken, and if pruning leave no dead island."""
        moves, playable = self.offering(allowed), np.zeros(len(allowed), np.bool_)
        islands = self.islands if prune else self.islands._replace(flood_from=NEVER)
        drop_dead_moves(
            moves,
            islands,
            to_bitboard(self.board ^ self.mask(taken), self.words),
            self.all_pieces + self.all_groups,
        )
        playable[self.placement[np.unpackbits(moves.offered.view(np.uint8), bitorder="little").view(np.bool_)]] = True
        return playable

    def mask(self, cells: Sequence[int] | Ints) -> int:
        return sum(1 << int(self.bit[cell]) for cell in cells if cell >= 0)

    def _islands(self, order: dict[Point, int], prune: bool) -> Islands:
        links: dict[int, int] = {}
        for point, bit in order.items():
            for other in adjacent(point):
                if (distance := order.get(other, -1) - bit) > 0:
                    links[distance] = links.get(distance, 0) | 1 << bit
        # A piece drawn in several parts can fill several islands, so their sizes would prove nothing.
        whole = all(len(islands(point for point, _ in piece.form)) == 1 for piece in self.puzzle.pieces)
        prune = prune and whole and max(links, default=0) < 64
        linked = [*links.items(), (1, 0), (1, 0)][: max(2, len(links))] if prune else [(1, 0)] * 2
        areas = [shape.area for shape in self.puzzle.shapes]
        groups = [self.mask(group.cells) for group in self.groups]
        social = [self.board if prune and min(areas) > 1 else 0]
        for cells in groups:
            social += [mask & ~cells for mask in social]
        return Islands(
            links=np.array([[*to_words(cells, self.words), distance] for distance, cells in linked], np.int64),
            social=np.array([to_words(cells, self.words) for cells in social]),
            groups=np.array([to_words(cells, self.words) for cells in groups], np.int64).reshape(-1, self.words),
            counters=np.array(self.counters, np.int64),
            areas=np.array(areas, np.int64),
            flood_from=int(FLOOD_SHARE * len(order)) if prune else NEVER,
        )


def pack(flags: Flags) -> Words:
    return np.packbits(flags, axis=None, bitorder="little").view(np.int64)
