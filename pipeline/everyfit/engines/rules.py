"""A problem as the rows and the first sheet of the `fewest` kernel."""

import numpy as np

from everyfit.engines.scan import needed_copies, pack
from everyfit.engines.tree import aligned
from everyfit.problems.problem import Problem
from everyfit_kernels.fewest import RowRules
from everyfit_kernels.jit import Flags, Ints, Words
from everyfit_kernels.lanes import LANES
from everyfit_kernels.sheet import END, STRIDE, make_sheet

MEMO_FROM, CONDENSE_FROM = 6, 8  # see `RowRules`


def _bitset(flags: Flags, words: int) -> Words:
    return pack(np.pad(flags, (0, 64 * words - len(flags))))


def _shuffled(ids: Words, seed: int) -> Words:
    """By a hash of our own, as numpy's generators may change from version to version."""
    keys = (ids + (seed << 32)).astype(np.uint64)
    for _ in range(3):
        keys = (keys ^ keys >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    return ids[np.argsort(keys)] if seed else ids


def _ranks(groups: Ints, values: Ints) -> Ints:
    """The place of each value among the different ones of its group."""
    pairs, inverse = np.unique(groups.astype(np.int64) << 32 | values, return_inverse=True)
    ranks: Ints = (np.arange(len(pairs)) - np.searchsorted(pairs, pairs >> 32 << 32))[inverse]
    return ranks


class RuleBook:
    """Placements are numbered by the first cell that they cover, so that those of a cell lie in few words.

    Before them comes a stand-in for each cell that a target may leave open, which that target has made already.
    A colour is written in binary, with two rows for each digit: a placement has one and rules out the other.
    """

    def __init__(self, problem: Problem, position: Ints, shuffle: int = 0) -> None:
        matrix, cells = problem.matrix, problem.cells
        coloured = np.bincount(matrix.item, matrix.colour > 0, matrix.items) > 0
        exact = (problem.lower == problem.upper) & (problem.upper <= 1) & ~coloured
        exact[cells:] &= problem.upper[cells:] == 1
        counted = ~exact & ~coloured & (np.array([0] * cells + needed_copies(problem)) > 0)
        single = ~exact & ~coloured & (np.arange(matrix.items) < cells)
        in_order = np.concatenate([np.argsort(position), np.arange(cells, matrix.items)])
        items = np.concatenate([in_order[chosen[in_order]] for chosen in (exact, counted, single)])
        self.row = np.full(matrix.items, -1)
        self.row[items] = np.arange(len(items))
        self.exact, counters = int(exact.sum()), int(counted.sum())

        self.may_open = np.union1d(problem.open_cells, np.array([*map(int, sum(problem.groups, ()))], np.int32))
        earliest = np.append(position, matrix.items)[np.append(np.minimum(matrix.item, cells), cells)]
        ids = _shuffled(np.flatnonzero(problem.allowed), shuffle)
        ids = ids[np.argsort(np.minimum.reduceat(earliest, matrix.first)[ids], kind="stable")]
        self.placement: Ints = np.concatenate([np.full(len(self.may_open), -1), ids, [-1]]).astype(np.int32)
        number = np.full(len(matrix), -1)
        number[ids] = len(self.may_open) + np.arange(len(ids))
        size = len(self.placement) - 1

        owner, rows = number[matrix.placement], self.row[matrix.item]
        plain = (owner >= 0) & (rows >= 0)
        pairs, uses = np.unique(owner[plain] << 32 | rows[plain], return_counts=True)
        owners, rows = pairs >> 32, pairs & 0xFFFFFFFF
        is_counted = (self.exact <= rows) & (rows < self.exact + counters)
        most_uses = np.ones(counters, np.int64)
        np.maximum.at(most_uses, rows[is_counted] - self.exact, uses[is_counted])
        sides = (owner >= 0) & coloured[matrix.item]
        first_side = len(items) + len(items) % 2
        side_owners, side_rows = _sides(owner[sides], matrix.item[sides], matrix.colour[sides])
        side_rows += first_side
        self.rows = max(len(items), int(side_rows.max(initial=-1) | 1) + 1) + 1
        effects = np.concatenate([np.where(is_counted, uses, rows), side_rows ^ 1])
        owners, rows = np.concatenate([owners, side_owners]), np.concatenate([rows, side_rows])
        is_counted = np.pad(is_counted, (0, len(side_rows)))
        order = np.lexsort((is_counted, owners))
        every, some, exact_rows = (np.bincount(owners, which, size) for which in (None, is_counted, rows < self.exact))
        ends = np.cumsum(every)

        self._entries = (
            np.concatenate([owners, np.arange(size), np.arange(len(self.may_open))]),
            np.concatenate([rows, np.full(size, self.rows - 1), self.row[self.may_open]]),
        )
        counted_items = items[self.exact : self.exact + counters]
        self._rules = RowRules(
            sheet=np.zeros(LANES, np.int64),
            first=np.stack([ends - every, ends - some, ends, exact_rows], axis=1).astype(np.int32),
            rows=rows[order].astype(np.int32),
            effects=effects[order].astype(np.int32),
            bounds=np.stack([problem.lower[counted_items], problem.upper[counted_items], most_uses], axis=1),
            root=np.zeros(0, np.int64),
            exact=self.exact,
            all_rows=self.rows,
            marks=-(-self.rows // 64),
            open_rows=0,
            room=0,
            memo_from=MEMO_FROM,
            condense_from=CONDENSE_FROM,
        )
        self.key_words = self._rules.marks + counters
        self.problem, self.most_moves = problem, size if not exact_rows[len(self.may_open) :].all() else 0
        self.most_moves = max(self.most_moves, int(np.bincount(rows).max(initial=0)))
        header = self._rules.sheet
        make_sheet(header, size, self.exact, self.rows, *self._entries)
        sheet = aligned((int(header[END]),))
        sheet[:] = 0
        make_sheet(sheet, size, self.exact, self.rows, *self._entries)
        self._rules = self._rules._replace(sheet=sheet)

    def rules(self, allowed: Flags, open_cells: Ints) -> RowRules:
        """For a target. `allowed` may stop short of the last placements, which are then allowed."""
        stride, keys = int(self._rules.sheet[STRIDE]), -(-self.key_words // LANES) * LANES
        allowed = np.pad(allowed, (0, len(self.problem.matrix) + 1 - len(allowed)), constant_values=True)
        if len(open_cells):
            allowed[:-1] &= ~self.problem.matrix.touching(open_cells)
        allowed[-1] = False
        live, covered = _bitset(allowed[self.placement[:-1]], stride), np.zeros(self.rows, np.bool_)
        covered[self.row[open_cells]] = True
        root = np.concatenate(
            [live, live | _bitset(np.isin(self.may_open, open_cells), stride), _bitset(covered, keys)]
        )
        room = 3 * len(root) + self.most_moves + 4 * LANES
        return self._rules._replace(root=root, room=room, open_rows=self.exact - int(covered[: self.exact].sum()))


def _sides(owners: Words, items: Ints, colours: Ints) -> tuple[Words, Words]:
    """The placement and row, from 0, of the entries that stand for those on coloured items.

    One with no colour must be alone on its item, so it has both sides of the first digit.
    """
    items = np.unique(items, return_inverse=True)[1].astype(np.int32)
    values, given = np.zeros(len(items), np.int64), colours > 0
    values[given] = _ranks(items[given], colours[given])
    most = np.ones(items.max(initial=-1) + 1, np.int64)
    np.maximum.at(most, items, values)
    digits = np.frexp(most)[1]
    lengths = np.where(given, digits[items], 2)
    entry = np.repeat(np.arange(len(items)), lengths)
    place = np.arange(len(entry)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    rows = np.where(given[entry], 2 * place + (values[entry] >> place & 1), place)
    return owners[entry], 2 * (np.cumsum(digits) - digits)[items[entry]] + rows
