"""Making challenges: starting positions that have exactly one solution.

The method is the one that makes sudokus, often called digging holes. Take a solution, the *answer*, and go through
its pieces in a random order. Take each off the board, unless a second solution would then appear. Taking off more
never removes a solution, so a piece that once had to stay must stay for good, and one *pass* is enough. Each test
is a search that stops at the second solution, on a board that is mostly filled, so it is quick.

Example: a strip of six cells, with straight pieces M, D and T of one, two and three cells.

    MDDTTT   the answer
    MDD...   T comes off
    M.....   D must stay, since MTTTDD would be a second solution
    .DD...   M comes off, and this is the challenge

Further passes give the other challenges of an answer: see `_starts`. The answers are a uniform sample if the job is
quick to count, and otherwise the first solutions of shuffled searches.

On a board with layers the given pieces must also stand. There a pass goes from the top down, and pieces are then put
back under any that would fall: see `_propped_up`.
"""

import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count, islice
from statistics import fmean
from typing import NamedTuple, cast

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.fewest import FewestEngine
from everyfit.engines.tree import ROOT, Tree
from everyfit.kinds.board.compile import CompiledBoard
from everyfit.model.solution import SolutionData
from everyfit.problems.problem import Problem, Symmetries
from everyfit.problems.targets import TargetBatch
from everyfit.queries.solutions import SolutionDecoder
from everyfit.queries.solver import Solver
from everyfit.queries.space import SolutionSpace
from everyfit.queries.standing import Gravity
from everyfit.runtime.budget import NodeCounter, StoppedError
from everyfit.validation import limits
from everyfit_kernels.jit import Bytes, Ints

PATIENCE = 5_000  # give up after so many searches that bring no new challenge
COUNTABLE = 3e7  # work, about a second's; past this, answers are searched for and not counted first
SEARCH_WORK = 200_000  # the cost of the Python around one shuffled search
FIRST_SAMPLE = 32  # answers; each further sample is four times as large
FIRST_NODES = 100_000  # of a shuffled search, before it starts again in another order


class Challenge(NamedTuple):
    code: Bytes  # of its target
    start: SolutionData
    answer: SolutionData
    effort: int  # the nodes that a search needs to solve it and to show that the answer is unique

    @property
    def free_pieces(self) -> int:
        return len(self.answer.pieces) - len(self.start.pieces)


class Position(NamedTuple):
    """Pieces on the board of one target. As in a grid, only their cells are fixed, and not which way round they lie."""

    target: TargetBatch
    placements: list[int]


CanonicalForm = tuple[bytes, tuple[int, ...]]  # the values of the cells, and the sorted placements
Starts = Iterator[Position | None]


class ChallengeMaker:
    """Iterate over a maker for challenges that differ, also under symmetry. No answer is used twice until all are used.

    With `free_pieces`, each challenge leaves that many pieces to place. Otherwise no more pieces can be taken off.
    """

    def __init__(self, solver: Solver, seed: int, free_pieces: int | None = None) -> None:
        self.solver = solver
        self.compiled = cast(CompiledBoard, solver.compiled)
        self.seed = seed
        self.free_pieces = free_pieces
        self.gave_up = False  # if not, an iteration that has ended gave every challenge
        self._engine = FewestEngine(solver.request)
        self._searches = 0
        self._fruitless_work = 0.0  # of the shuffled searches since the last new answer
        self._symmetries = solver.request.problem.symmetries()
        self._lookalikes = cache(self._find_lookalikes)
        board = self.compiled.puzzle.board
        layers = np.array([layer for layer, _, _ in board.words])
        self.gravity = Gravity(board) if np.ptp(layers) else None
        cell_images, placement_images = self._symmetries
        is_upright = (layers[cell_images] == layers).all(axis=1)
        self._upright_symmetries = Symmetries(cell_images[is_upright], placement_images[is_upright])

    def __iter__(self) -> Iterator[Challenge]:
        seen: set[CanonicalForm] = set()
        searches_at_last = 0
        for answer, start in self._attempts():
            if answer and start and self._is_new(start, seen, self._symmetries):
                yield self._challenge(answer, start)
                searches_at_last = self._searches
            elif self._searches - searches_at_last > PATIENCE:
                self.gave_up = True
                return

    def _attempts(self) -> Iterator[tuple[Position | None, Position | None]]:
        """Yield an answer and a start for it. A failed attempt yields None, so that the caller can give up."""
        seen: set[CanonicalForm] = set()
        seen_upright: set[CanonicalForm] = set()
        waiting: deque[tuple[Position, Starts]] = deque()
        work = self.solver.counting_engine.counting_work if self.solver.targets.size <= limits.TARGETS else math.inf
        solutions = self._sampled_solutions() if work <= COUNTABLE else self._searched_solutions(work)
        for solution in solutions:
            answer = self._as_answer(solution) if solution else None
            if not answer or not self._is_new(answer, seen_upright, self._upright_symmetries):
                yield None, None
                continue
            starts = self._starts(answer, len(seen_upright))
            waiting.append((answer, starts))
            if self._is_new(answer, seen, self._symmetries):
                self._fruitless_work = 0
                yield answer, next(starts)
            else:  # an earlier answer on its side, in which other pieces can stand; it waits for its turn
                yield None, None
        # Every answer has had its first pass. Now they take turns, until each has no pass left.
        while waiting:
            answer, starts = waiting.popleft()
            for start in islice(starts, 1):
                waiting.append((answer, starts))
                yield answer, start

    def _random(self, *purpose: str | int) -> int:
        """Return a random number of 128 bits. It is a hash, since the libraries' generators may change."""
        return int.from_bytes(hashlib.shake_128(repr((self.seed, *purpose)).encode()).digest(16))

    def _sampled_solutions(self) -> Iterator[Position]:
        """Yield every solution, in a uniformly random order. A longer sample begins with the shorter one."""
        space = SolutionSpace(self.solver)
        targets, _ = space.by_target
        taken = 0
        while solutions := space.sample(4 * taken or FIRST_SAMPLE, self.seed)[taken:]:
            taken += len(solutions)
            for solution in solutions:
                at = int(np.searchsorted(targets.ids, solution.target_id))
                yield Position(targets.part(at, at + 1), [placed.placement_id for placed in solution.pieces.values()])

    def _searched_solutions(self, counting_work: float) -> Iterator[Position | None]:
        """Yield the first solutions of shuffled searches. A search that takes too long is dropped for a longer one.

        Where solutions are few, the same ones keep coming. Once that has cost as much as counting, sample instead.
        """
        request = self.solver.request
        most_nodes = FIRST_NODES
        for draw in count():
            if self._fruitless_work > counting_work:
                yield from self._sampled_solutions()
                return
            at = self._random("target", draw) % request.targets.size
            target = request.targets.batch(at, at + 1, NodeCounter())  # empty if an unsolvable target is not kept
            engine = FewestEngine(request, shuffle=1 + self._random("order", draw) % 2**30)
            trees = [engine.tree(engine.pose(code)) for code in target.codes]
            node_counter = NodeCounter(most=most_nodes)
            try:
                found = [solution for tree in trees for solution in _first_solutions(tree, 1, node_counter)]
            except StoppedError:
                most_nodes += most_nodes // 4
                continue
            finally:
                setting_up = tuning.SETUP_WORK_PER_ENTRY * len(engine.builder.problem.matrix.item) + SEARCH_WORK
                self._fruitless_work += setting_up + sum(node_counter.nodes * tree.node_work for tree in trees)
            if not found and request.targets.size == 1:
                return
            self._searches += 1
            yield Position(target, found[0]) if found else None

    def _cells(self, placement: int) -> list[int]:
        return [cell for cell in self.compiled.cells[placement].tolist() if cell >= 0]

    def _height(self, placement: int) -> float:
        """Return the mean layer of a placement's cells."""
        return fmean(self.compiled.puzzle.board.point(cell)[0] for cell in self._cells(placement))

    def _find_lookalikes(self, placement: int) -> Ints:
        """Return the placements that a grid cannot tell from this one: the same piece on the same cells."""
        return self.compiled.covering(int(self.compiled.piece[placement]), self._cells(placement))

    def _tree(self, target: Problem, placements: Sequence[int]) -> Tree:
        """Make the search for the solutions that have these pieces on these cells."""
        self._searches += 1
        problem = target.having([self._lookalikes(placement) for placement in placements])
        # The engine's own tree would let a placed piece's optional cells stay empty.
        tree = self._engine.fixed_tree(problem) if len(target.optional_cells) else self._engine.tree(problem)
        tree.use_private_memo()
        return tree

    def _as_answer(self, solution: Position) -> Position | None:
        """Add any further pieces that fit. Return None if even the full grid can be read as two solutions."""
        target = self._engine.pose(solution.target.codes[0])
        placements = solution.placements
        while True:
            found = _first_solutions(self._tree(target, placements), 2, NodeCounter())
            if len(found) <= 1:
                return Position(solution.target, sorted(found[0]))
            fullest = max(found, key=len)
            if len(fullest) == len(placements):
                return None
            placements = fullest

    def _starts(self, answer: Position, number: int) -> Starts:
        """Make one pass after another over the answer's pieces, and yield each pass's start, or None if it will not do.

        A pass takes off all the pieces that it can. For each of those, a later pass leaves that piece on and goes on
        from there, so in the end every start is met. A set of free pieces is a bitset over `pieces`.
        """
        target = self._engine.pose(answer.target.codes[0])
        pieces = sorted(answer.placements, key=partial(self._random, "pieces", number))
        pieces.sort(key=self._height, reverse=True)
        ambiguous: list[int] = []  # sets of free pieces that let in a second solution, as any superset then does

        def still_placed(free: int) -> list[int]:
            return [piece for index, piece in enumerate(pieces) if not free >> index & 1]

        @cache
        def is_unique(free: int) -> bool:
            if any(free & known == known for known in ambiguous):
                return False
            if self._tree(target, still_placed(free)).count(ROOT, NodeCounter(), most=2) == 1:
                return True
            ambiguous.append(free)
            return False

        @cache
        def stands(free: int) -> bool:
            return not self.gravity or self.gravity.can_stand(list(map(self._cells, still_placed(free))))

        passes = deque([(0, 0)])  # the pieces that are off already, and the first piece to try
        while passes:
            free, first = passes.popleft()
            for index in range(first, len(pieces)):
                if free.bit_count() != self.free_pieces and is_unique(free | 1 << index):
                    passes.append((free, index + 1))
                    free |= 1 << index
            if self.free_pieces:
                will_do = free.bit_count() == self.free_pieces and stands(free)
            elif self.gravity:
                free = _propped_up(free, len(pieces), stands, is_unique)
                will_do = free > 0 and stands(free)
            else:  # a piece that this pass had to skip must not be able to come off
                skipped = (index for index in range(first) if not free >> index & 1)
                will_do = free > 0 and not any(is_unique(free | 1 << index) for index in skipped)
            yield Position(answer.target, still_placed(free)) if will_do else None

    def _is_new(self, position: Position, seen: set[CanonicalForm], symmetries: Symmetries) -> bool:
        """Add the position to `seen`, and say whether neither it nor an image of it was there before."""
        form = self._canonical_form(position, symmetries)
        is_new = form not in seen
        seen.add(form)
        return is_new

    def _canonical_form(self, position: Position, symmetries: Symmetries) -> CanonicalForm:
        """Return the least image of the board and its pieces, which is the same for all symmetric positions."""
        cell_values = self.solver.targets.cell_values(position.target.codes)[0]
        cell_images, placement_images = symmetries
        moved = np.empty((len(cell_images), len(position.placements)), np.int32)
        for index, placement in enumerate(position.placements):
            moved[:, index] = placement_images[:, self._lookalikes(placement)].min(axis=1)
        boards = (cell_values[np.argsort(image)].tobytes() for image in cell_images)
        return min(zip(boards, map(tuple, np.sort(moved).tolist()), strict=True))

    def _challenge(self, answer: Position, start: Position) -> Challenge:
        code = answer.target.codes[0]
        path = np.full((1, self.compiled.problem.longest), -1, np.int32)
        path[0, : len(answer.placements)] = answer.placements
        [solution] = SolutionDecoder(self.solver).of_paths(answer.target, path, [0])
        taken = {self.compiled.describe(placement).cells for placement in start.placements}
        # A start must not give away which way round its pieces lie.
        shown = {
            name: placed._replace(marks=("",) * len(placed.marks))
            for name, placed in solution.pieces.items()
            if placed.cells in taken
        }
        node_counter = NodeCounter()
        self._tree(self._engine.pose(code), start.placements).count(ROOT, node_counter)
        return Challenge(code, replace(solution, pieces=shown), solution, node_counter.nodes - len(shown))


def _propped_up(free: int, pieces: int, stands: Callable[[int], bool], is_unique: Callable[[int], bool]) -> int:
    """Put free pieces back, the lowest first, until the start stands. Then take off all that can be spared.

    `free` is a bitset over the pieces, from the top down. Taking one piece off may let another go that held it up.
    """
    while free and not stands(free):
        free ^= 1 << free.bit_length() - 1
    before = None
    while free != before:
        before = free
        for index in range(pieces):
            if stands(free | 1 << index) and is_unique(free | 1 << index):
                free |= 1 << index
    return free


def _first_solutions(tree: Tree, wanted: int, node_counter: NodeCounter) -> list[list[int]]:
    tree.use_private_memo()
    found: list[list[int]] = []
    for paths in tree.paths(ROOT, tree.depth, node_counter, wanted, wanted):
        found += [row[row >= 0].tolist() for row in tree.placements(paths, tree.depth)]
        if len(found) >= wanted:
            break
    return found
