"""The `frontier` engine: counting targets level by level, and deciding whether that pays.

The engine lists nothing, so a search stands beside it. The search gives the order of the solutions, and does the count
if the levels do not fit in memory or turn out too many. All methods here then raise TooLargeError.

With `--distinct`, each term of Burnside's lemma (see `burnside.py`) is one more pass. The solutions that a symmetry
maps to themselves are those of a folded board, which has a narrower frontier or half the length.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.burnside import as_integer
from everyfit.engines.engine import PartialCount, Request, TargetRange
from everyfit.engines.frontier.constraints import Constraints, loosened, with_free_gaps
from everyfit.engines.frontier.forecast import Forecast
from everyfit.engines.frontier.graph import FrontierGraph
from everyfit.engines.frontier.levels import Ordering
from everyfit.engines.frontier.order import with_other_items
from everyfit.engines.frontier.plan import Counted, CountPlan, Pays
from everyfit.engines.tree import Tree
from everyfit.problems.joints import without_joints
from everyfit.problems.problem import Problem
from everyfit.problems.symmetry import Symmetry
from everyfit.runtime import machine
from everyfit.runtime.budget import NodeCounter, TooLargeError
from everyfit.runtime.once import once
from everyfit_kernels.jit import Bytes, Ints


class FrontierEngine:
    name = "frontier"

    def __init__(self, request: Request, beats_search: Pays = lambda work, caution: True) -> None:
        """`beats_search` is asked about the work for all targets, whenever there is a new forecast."""
        self.request = request
        self.targets = request.targets
        self._beats_search = beats_search
        self._graphs: dict[tuple[bytes, bool], FrontierGraph | None] = {}  # only the latest is kept
        self._is_alone = request.targets.size == 1  # otherwise each core counts targets of its own
        self._memory = request.budget.memory // (1 if self._is_alone else machine.cores())
        self._lock = threading.Lock()  # a graph answers one question at a time
        self._running: CountPlan | None = None
        self._targets_done = 0

    def _pose(self, code: Bytes) -> Problem:
        return loosened(self.targets.pose(self.request.problem, code).tightened())

    def _plan(self, problem: Problem, node_counter: NodeCounter) -> CountPlan:
        return CountPlan.of(Constraints(problem), self._memory, node_counter)

    @once
    def _example(self) -> CountPlan | None:
        """The plan for a typical target, which a lone target's count goes on with."""
        node_counter = self.request.budget.shared_node_counter()
        codes = self.targets.examples(node_counter)
        return self._plan(self._pose(codes[0]), node_counter) if codes else None

    @property
    def forecast(self) -> Forecast:
        """The forecast for one target. It improves as a lone target's count goes on."""
        return self._example.forecast if self._example else Forecast(0, 0)

    @property
    def work_per_target(self) -> float:
        return min(self.forecast.moves, tuning.HOPELESS_WORK) * tuning.FRONTIER_MOVE_WORK + tuning.FRONTIER_TARGET_WORK

    def pays(self, moves: float, caution: float = 1) -> bool:
        """Say whether so many more moves for each target are less work than the search."""
        work = moves * tuning.FRONTIER_MOVE_WORK + (0 if self._is_alone else tuning.FRONTIER_TARGET_WORK)
        return self._beats_search(work * self.targets.size, caution)

    @property
    def is_worth_trying(self) -> bool:
        """If only the memory is in the way of a hopeless search, a try is made too, so that the count says so."""
        moves = self.forecast.moves
        return self.pays(moves) or (moves == math.inf and self._beats_search(tuning.HOPELESS_WORK, 1))

    @property
    def ran_out_of_memory(self) -> bool:
        return bool(self._running and self._running.forecast.moves == math.inf)

    def seconds_in_all(self, seconds: float) -> float | None:
        """Predict the time of a count that was cancelled after so long. Return None if this engine would not do it."""
        plan = self._running
        if not plan or not plan.moves_made or not plan.is_promising(self.pays):
            return None
        if not self._is_alone:
            return seconds * self.targets.size / max(0.5, self._targets_done)
        return seconds * max(1, plan.forecast.moves / plan.moves_made)

    def fraction_done(self) -> float | None:
        """Say how far a lone target's count is, if that is known."""
        return self._running.fraction_done if self._running and self._is_alone else None

    # Counting

    def count_tasks(self, workers: int) -> list[TargetRange]:
        return TargetRange(0, self.targets.size).cut(max(1, self.targets.size // (8 * workers)))

    def count(self, task: TargetRange, node_counter: NodeCounter, each: bool = False) -> PartialCount:
        batch = self.targets.batch(task.start, task.stop, node_counter)
        counts = [self._count_target(code, node_counter) for code in batch.codes]
        return PartialCount.of_each([(batch, counts)], each)

    def _run(self, plan: CountPlan, node_counter: NodeCounter) -> Counted:
        return plan.count(self.request.budget.threads if self._is_alone else 1, node_counter, self.pays)

    def _count_all(self, code: Bytes, node_counter: NodeCounter) -> Counted:
        """Count all solutions of a target, whatever `distinct` and the limit say."""
        self._running = (self._is_alone and self._example) or self._plan(self._pose(code), node_counter)
        return self._run(self._running, node_counter)

    def _count_target(self, code: Bytes, node_counter: NodeCounter) -> int:
        count = self._count_all(code, node_counter).totals[-1]
        if count and self.request.distinct:
            count = self._count_classes(code, count, node_counter)
        self._targets_done += 1
        return min(count, self.request.limit or count)

    @once
    def _symmetry(self) -> Symmetry:
        problem = self.request.problem
        return Symmetry(problem, np.arange(problem.cells, dtype=np.int32), problem.allowed)

    def _count_classes(self, code: Bytes, count: int, node_counter: NodeCounter) -> int:
        symmetry = self._symmetry
        _, *others = np.flatnonzero(symmetry.stabilizer(self.targets.cell_values(code[None]))[0]).tolist()
        for other in filter(symmetry.may_fix, others):
            fixed = symmetry.fixed(without_joints(self._pose(code)), other)
            count += self._run(self._plan(fixed, node_counter), node_counter).totals[-1]
        return as_integer(Fraction(count, 1 + len(others)))

    def count_by_length(self, along: Ints, node_counter: NodeCounter) -> list[int]:
        """Count a lone target's board cut to each length from 1. `along[cell]` is the cell's place in that length."""
        problem = self.targets.pose(self.request.problem, self.targets.examples(node_counter)[0])
        constraints = Constraints(loosened(problem, whole_board=False), count_pieces=True)
        cuts = np.cumsum(np.bincount(along))[:-1].tolist()
        scans = along.astype(np.int64) * (1 + problem.layout.scans.max()) + problem.layout.scans
        orderings = (Ordering(constraints, with_other_items(constraints, places), cuts) for places in scans)
        self._running = CountPlan(orderings, self._memory, node_counter)
        return [min(count, self.request.limit or count) for count in self._run(self._running, node_counter).totals]

    # Questions to the stored levels

    def _graph(self, code: Bytes, with_gaps: bool, node_counter: NodeCounter) -> FrontierGraph:
        key = code.tobytes(), with_gaps
        if key not in self._graphs:
            self._graphs = {key: None}  # which stays if the graph does not fit
            if with_gaps:
                counted = self._run(self._plan(self._with_gaps(code), node_counter), node_counter)
            else:
                counted = self._count_all(code, node_counter)
            self._graphs[key] = FrontierGraph(counted, self.request.budget.memory, node_counter)
        graph = self._graphs[key]
        if graph is None:
            raise TooLargeError
        return graph

    def _with_gaps(self, code: Bytes) -> Problem:
        """Return the target's problem with the gaps that a search makes, which numbers them before any cell is open."""
        target = self.targets.pose(self.request.problem, code)
        problem = with_free_gaps(self.request.problem)
        upper = np.append(target.upper, problem.upper[-1])
        allowed = np.concatenate([target.allowed, problem.allowed[len(target.allowed) :]])
        losses = problem.losses and problem.losses._replace(most=target.most_loss)
        lower = np.minimum(problem.lower, upper)
        return loosened(replace(problem, lower=lower, upper=upper, allowed=allowed, groups=(), losses=losses))

    def uses(self, node_counter: NodeCounter) -> Sequence[int]:
        """Count for each placement the solutions of all targets that have it."""
        uses = [0] * len(self.request.problem.matrix)
        for code in self.targets.batch(0, self.targets.size, node_counter).codes:
            with self._lock:
                own = self._graph(code, False, node_counter).uses()
            uses = [earlier + number for earlier, number in zip(uses, own, strict=False)]  # without any gaps
        return uses

    def fetch(self, code: Bytes, tree: Tree, indices: Sequence[int], node_counter: NodeCounter) -> Ints:
        """Return the solutions with these numbers in the order of the target's `tree`, as `Engine.fetch` does."""
        problem = self.request.problem
        with self._lock:
            graph = self._graph(code, bool(tree.move.max(initial=0) >= len(problem.matrix)), node_counter)
            paths = graph.paths(tree, [index for index in indices if index < graph.total], node_counter)
        return tree.placements(paths, problem.longest)
