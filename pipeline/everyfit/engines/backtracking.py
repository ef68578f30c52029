"""What all backtracking engines have in common. A subclass adds only how to make the `Tree` for a problem.

Each target gets a search of its own. This module estimates, splits and lists those searches, and hands their
counting to burnside.py.

`--distinct` lists the *lex leader* of each class of solutions: placements are ranked, and a solution is kept only
if no symmetry of its target maps it to one whose sorted ranks come earlier. The placements of one pinned piece have
the lowest ranks. So a leader has that piece on the first placement of its class, and the search tries no others.
"""

import math
import time
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from everyfit.engines import tuning
from everyfit.engines.burnside import BurnsideCounter, as_integer
from everyfit.engines.early_exit import EarlyExitTree
from everyfit.engines.engine import (
    CountTask,
    Engine,
    ListingEstimate,
    PartialCount,
    Request,
    SolutionBatch,
    SolutionStream,
    TargetRange,
    TermTask,
)
from everyfit.engines.sampling import deal, sample, split
from everyfit.engines.tree import ROOT, Tree
from everyfit.problems.problem import Problem
from everyfit.problems.proofs.prove import prove
from everyfit.problems.symmetry import Symmetry
from everyfit.problems.targets import TargetBatch
from everyfit.runtime.budget import NodeCounter
from everyfit.runtime.once import once
from everyfit_kernels.jit import Bytes, Flags, Floats, Ints, Words
from everyfit_kernels.state import FINISHED, FOUND, NODES


class Trial(NamedTuple):
    """What a short search of one target found."""

    paths: Ints  # the first solutions, as in a `SolutionBatch`
    nodes: int
    work: float
    finished: bool  # whether there are no more solutions


class BacktrackingEngine(Engine):
    times_targets = True
    counts_fixed = True  # whether it has `fixed_tree`; if not, `distinct` may have to list solutions to count them

    def __init__(self, request: Request) -> None:
        self.request = request
        self.problem = request.problem
        self.targets = request.targets
        self._infeasible: dict[bytes, bool] = {}
        self.whole_search: Trial | None = None  # `choose` sets this if a trial gets through the lone target

    @staticmethod
    def rivals(request: Request) -> bool:
        """Say whether `auto` should weigh this engine against an earlier search that takes the request too."""
        return False

    @abstractmethod
    def tree(self, target: Problem) -> Tree:
        """Make the search for a problem that `pose` gave."""

    def fixed_tree(self, fixed: Problem) -> Tree:
        """Make the search for a problem with the same items and other placements, as `Symmetry.fixed` gives."""
        raise NotImplementedError

    def tree_without_memo(self, target: Problem) -> Tree | None:
        """Make the same search as `tree`, with no memo and with no sample taken. Return None if that cannot be done."""
        return None

    @property
    def search(self) -> "BacktrackingEngine":
        """The engine whose tree gives the order of the solutions. For a `FallbackEngine` that is another."""
        return self

    @property
    def usable(self) -> Flags:
        """The allowed placements, less any that no solution can have."""
        return self.problem.allowed

    @property
    def position(self) -> Ints:
        """For each cell, how early the search reaches it. This is part of a stored plan's fingerprint."""
        return np.arange(self.problem.cells, dtype=np.int32)

    @once
    def symmetry(self) -> Symmetry:
        return Symmetry(self.problem, self.position, self.usable)

    @once
    def burnside(self) -> BurnsideCounter:
        return BurnsideCounter(self)

    def stabilizer(self, codes: Bytes) -> Flags:
        """Say for each target and each symmetry whether the symmetry maps the target onto itself."""
        return self.symmetry.stabilizer(self.targets.cell_values(codes))

    def pose(self, code: Bytes, allowed: Flags | None = None) -> Problem:
        """Return one target's problem, with the `allowed` placements or else all usable ones."""
        return self.targets.pose(self.problem.restrict(self.usable if allowed is None else allowed), code)

    def is_infeasible(self, code: Bytes) -> bool:
        """Say whether a proof shows that the target has no solution. A proof is looked for only once."""
        key = code.tobytes()
        if key not in self._infeasible:
            self._infeasible[key] = self.request.prune and prove(self.targets.pose(self.problem, code)) is not None
        return self._infeasible[key]

    # Estimating and splitting

    def trial(self, code: Bytes, wanted: int) -> Trial | None:
        """Search for the first `wanted` solutions, but give up sooner than sampling the tree would end.

        The trial is measured in nodes and not in time, so it ends the same way on every machine.
        """
        tree = self.tree_without_memo(self.pose(code))
        if tree is None or not tuning.TRIAL_NODES_PER_LEVEL:
            return None
        most_nodes = min(tuning.TRIAL_NODES_PER_LEVEL * tree.depth, math.ceil(tuning.SLICE_WORK / 2 / tree.node_work))
        most_rows = max(1, tuning.BATCH_VALUES // (tree.depth + 1))
        state = tree.begin(ROOT, tree.depth, min(wanted, most_rows))
        status = tree.advance(state, most_nodes)
        paths = tree.placements(state.found[: state.cursor[FOUND]], self.problem.longest)
        nodes = int(state.cursor[NODES])
        return Trial(paths, nodes, nodes * tree.node_work, status == FINISHED)

    @once
    def lone_trial(self) -> Trial | None:
        """The trial of a lone target, which takes no notice of `distinct`."""
        codes = self.targets.batch(0, 1, self.request.budget.node_counter()).codes
        return self.trial(codes[0], tuning.TRIAL_SOLUTIONS) if len(codes) else None

    @once
    def unlimited_estimate(self) -> ListingEstimate:
        """The estimate for all solutions of a typical target, with no memo."""
        if self.whole_search:
            return ListingEstimate(self.whole_search.work, len(self.whole_search.paths))
        codes = self.targets.examples(self.request.budget.node_counter())
        estimates = [_estimate(self.listing_tree(code)) for code in codes]
        if not estimates:
            return ListingEstimate(0, 0)
        work, solutions = zip(*estimates, strict=True)
        return ListingEstimate(sum(work) / len(codes), sum(solutions) / len(codes))

    @property
    def listing_estimate(self) -> ListingEstimate:
        return self.unlimited_estimate.up_to(self.request.limit)

    @property
    def counting_work(self) -> float:
        return self.targets.size * (self.unlimited_estimate.work + tuning.TARGET_SETUP_WORK)

    def targets_per_task(self) -> int:
        return max(1, int(tuning.TASK_WORK / (self.listing_estimate.work + tuning.TARGET_SETUP_WORK)))

    def split(self, code: Bytes, parts: int, fraction: float = 1) -> list[Ints]:
        """Cut a target's listing into lists of prefixes, as `sampling.split` does."""
        if parts > 1 and self.targets.size > 1 and self.is_infeasible(code):
            parts = 1
        return split(self.listing_tree(code), parts, self.request.budget.node_counter(), fraction)

    # Listing

    def listing_tree(self, code: Bytes) -> Tree:
        """Make the search that lists a target. With `distinct`, it lacks placements that no lex leader has."""
        allowed = self.symmetry.for_least(self.stabilizer(code[None])[0]) if self.request.distinct else None
        return self.tree(self.pose(code, allowed))

    def find(self, batch: TargetBatch, prefixes: Ints | None, node_counter: NodeCounter) -> SolutionStream:
        nodes = np.zeros(len(batch.ids), np.int64)
        seconds = np.zeros(len(batch.ids))
        stream = self._search(batch, ROOT if prefixes is None else prefixes, node_counter, nodes, seconds)
        return SolutionStream(self.name, stream, timings=(nodes, seconds))

    def _search(
        self, batch: TargetBatch, prefixes: Ints, node_counter: NodeCounter, nodes: Words, seconds: Floats
    ) -> Iterator[SolutionBatch]:
        """Search one target after another, and note the `nodes` and `seconds` of each."""
        for target, code in enumerate(batch.codes):
            nodes_before = node_counter.nodes
            clock = time.perf_counter()
            batches = self._solutions(code, prefixes, node_counter)
            stream = (SolutionBatch(np.full(len(paths), target, np.int32), paths) for paths in batches)
            for found in self.wanted_only(batch, stream):
                seconds[target] += time.perf_counter() - clock
                yield found
                clock = time.perf_counter()  # the reader's time is not the target's
            seconds[target] += time.perf_counter() - clock
            nodes[target] = node_counter.nodes - nodes_before

    def _solutions(self, code: Bytes, prefixes: Ints, node_counter: NodeCounter) -> Iterator[Ints]:
        """Yield one target's solutions below the prefixes, in batches. A finished trial is not repeated."""
        limit = self.request.limit
        if self.whole_search and prefixes.shape == ROOT.shape and not limit:
            node_counter.spend(self.whole_search.nodes)
            if len(self.whole_search.paths):
                yield self.whole_search.paths
            return
        tree = EarlyExitTree(self.listing_tree(code), partial(self.is_infeasible, code))
        for paths in tree.paths(prefixes, tree.depth, node_counter, min(limit or 256, 256), limit):
            yield tree.placements(paths, self.problem.longest)

    def wanted_only(self, batch: TargetBatch, stream: Iterable[SolutionBatch]) -> Iterator[SolutionBatch]:
        """Pass on one target's solutions as far as `distinct` wants them, until the limit is reached."""
        wanted = self.request.limit or math.inf
        for found in stream:
            found = self.distinct_only(batch, found)
            yield found
            wanted -= len(found.targets)
            if wanted <= 0:
                return

    def distinct_only(self, batch: TargetBatch, found: SolutionBatch) -> SolutionBatch:
        """Keep only the lex leader of each class of solutions, if the request asks for `distinct`."""
        if not self.request.distinct or len(self.symmetry.images) == 1 or not len(found.targets):
            return found
        first = max(0, found.targets.min())
        last = max(0, found.targets.max())
        stabilizers = self.stabilizer(batch.codes[first : last + 1])
        is_leader = self.symmetry.is_least(found.paths, stabilizers[np.maximum(found.targets - first, 0)])
        return SolutionBatch(found.targets[is_leader], found.paths[is_leader])

    def fetch(self, target: TargetBatch, indices: Sequence[int], node_counter: NodeCounter) -> Ints:
        tree = self.listing_tree(target.codes[0])
        if self.request.distinct or indices[-1] < tuning.FETCH_BY_COUNTING_FROM or not tree.has_memo:
            return super().fetch(target, indices, node_counter)
        found = (tree.path_at(index, node_counter) for index in indices)
        paths = np.array([path for path in found if path is not None], np.int32)
        return tree.placements(paths.reshape(-1, tree.depth + 1), self.problem.longest)

    # Counting

    def count_tasks(self, span: TargetRange, workers: int) -> Sequence[CountTask]:
        if self.targets.size > 1:
            return span.cut(self.targets.span(self.targets_per_task()))
        if self.whole_search and not self.request.limit:
            return [span]
        if self.burnside.lone_sum:
            return self.burnside.lone_tasks(workers)
        codes = self.targets.batch(0, 1, self.request.budget.node_counter()).codes
        parts = self.split(codes[0], self.listing_estimate.tasks) if len(codes) else []
        return [TargetRange(0, 1, prefixes) for prefixes in parts]

    def count(self, task: CountTask, node_counter: NodeCounter, each: bool = False) -> PartialCount:
        if isinstance(task, TermTask):
            return PartialCount(self.burnside.count_term(task, node_counter))
        assert isinstance(task, TargetRange)
        batch = self.targets.batch(task.start, task.stop, node_counter)
        targets = (batch.part(at, at + 1) for at in range(len(batch.ids)))
        counts = [self.count_target(target, node_counter, task.prefixes) for target in targets]
        return PartialCount.of_each([(batch, counts)], each)

    def count_target(
        self, target: TargetBatch, node_counter: NodeCounter, prefixes: Ints | None = None, solutions: int | None = None
    ) -> int:
        """Count one target, up to the limit. `solutions` is its count without `distinct`, if that is known.

        Only a target that must be listed to be counted is ever given `prefixes`.
        """
        if self.whole_search and not self.request.limit:
            node_counter.spend(self.whole_search.nodes)
            return len(self.whole_search.paths)
        code = target.codes[0]
        total = self.burnside.sum_for(code)
        if total is not None:
            return as_integer(self.burnside.evaluate(code, total, node_counter, solutions))
        count = sum(len(found.targets) for found in self.find(target, prefixes, node_counter).stream)
        return min(count, self.request.limit or count)

    def count_part(self, target: TargetBatch, part: int, parts: int, node_counter: NodeCounter) -> Fraction:
        """Return what one of a target's `parts` adds to its count, up to the limit. See `sampling.deal`."""
        code = target.codes[0]
        total = self.burnside.sum_for(code)
        if total is not None:
            return self.burnside.evaluate(code, total, node_counter, None, part, parts)
        [prefixes] = self.prefixes_of(code, part, parts, node_counter)
        return Fraction(self.count_target(target, node_counter, prefixes))

    def prefixes_of(self, code: Bytes, part: int, parts: int, node_counter: NodeCounter) -> list[Ints]:
        """Return the prefixes that `count_part` searches, for each tree of the target's count."""
        total = self.burnside.sum_for(code)
        if total is None:
            return [deal(self.listing_tree(code), part, parts, node_counter)]
        trees = (self.burnside.term(code, total, term)[1] for term in range(total.terms))
        return [deal(tree, part, parts, node_counter) for tree in trees]

    @once
    def work_per_count(self) -> float:
        """A guess at the work of counting one target, with what the memo and a lone target's symmetries save."""
        codes = self.targets.examples(self.request.budget.node_counter())
        if not codes or self.whole_search:
            return 0
        has_memo = self.listing_tree(codes[0]).has_memo
        work = self.counting_work / self.targets.size if has_memo else self.unlimited_estimate.work
        if self.targets.size == 1 and self.symmetry.pinned is not None and not self.request.distinct:
            work /= int(self.stabilizer(codes[0][None]).sum())
        return work


def _estimate(tree: Tree) -> ListingEstimate:
    """A narrow sample can miss the few branches that hold nearly all, so a wide one follows if it costs little."""
    found = sample(tree, 192)
    if tuning.WIDE_SAMPLE_NODES * tree.depth**1.5 < found.nodes < tuning.HOPELESS_WORK:
        found = max(found, sample(tree, 1536))
    return ListingEstimate(found.nodes * tree.node_work, found.solutions)
