"""The plans of `run`, `run --count-only` and `design`: what the tasks are, and what does them."""

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from everyfit.engines.engine import TargetRange
from everyfit.engines.sampling import sample
from everyfit.errors import EveryfitError
from everyfit.model.job import Job
from everyfit.queries import count_cut
from everyfit.queries.plan import plan
from everyfit.queries.solver import Solver
from everyfit.store.disk import advice, room

if TYPE_CHECKING:
    from everyfit.runner.committer import Committer
    from everyfit.runner.tasks import TaskResult

# Less than any run has needed, so that only a hopeless run is refused. Any other stops short of a full disk.
BYTES_PER_PIECE = 0.15
BYTES_PER_BOARD_CELL = 0.1


class RunPlan(ABC):
    """A job cut into tasks. Modules that write tables are imported late, while the solver prepares on another core."""

    command: ClassVar[str]
    solver: Any  # what the tasks are given: it has `job`, `budget` and `targets`
    engine: str
    spans: Sequence[Any]  # one for each task
    _order = b""  # of the cells, where that fixes the order of the rows

    @abstractmethod
    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        """`out` is where a new run will go, or None if one is being finished."""

    @property
    @abstractmethod
    def task(self) -> Callable[[Any, Any], "TaskResult"]:
        """The function that does one task, given the solver and the task."""

    @property
    def committer(self) -> "type[Committer]":
        from everyfit.runner.committer import Committer

        return Committer

    def fallback(self, keep_tasks: bool = False) -> "RunPlan | None":
        """Return the plan of a slower method, for when a task raises TooLargeError, or None if there is none.

        The job is cut anew to suit that method, unless `keep_tasks` is set.
        """
        return None

    def prepare(self) -> None:  # noqa: B027
        """Do the work that all tasks share."""

    def opening(self) -> dict[str, Any]:
        """Return the tables that are written before the first task, by name."""
        return {}

    @property
    def fingerprint(self) -> str:
        """A checksum of all that decides which rows each task has. A run is resumed only if this is unchanged."""
        crc = zlib.crc32(self.engine.encode() + self._order)
        for start, stop, prefixes in self.spans:
            crc = zlib.crc32(repr((start, stop, None if prefixes is None else prefixes.tolist())).encode(), crc)
        return f"{crc:08x}"


class EnumerationPlan(RunPlan):
    command = "run"
    solver: Solver

    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        self.solver = Solver(job, memory)
        if out:
            self._check_room(out)
        self.spans = plan(self.solver)
        self.engine = self.solver.engine.name
        self._order = self.solver.engine.search.position.tobytes()

    def prepare(self) -> None:
        self.solver.engine.prepare()

    def _check_room(self, out: Path) -> None:
        """Refuse a run that plainly will not fit on the disk."""
        solver = self.solver
        targets = solver.targets.size
        free = max(0, room(out))
        board_bytes = targets * solver.job.puzzle.code_width * BYTES_PER_BOARD_CELL if solver.job.is_random else 0

        def bytes_needed(solutions_per_target: float) -> float:
            return board_bytes + solutions_per_target * targets * solver.request.problem.longest * BYTES_PER_PIECE

        if bytes_needed(solver.engine.listing_estimate.solutions) <= free:
            return
        # Take a larger sample before refusing.
        estimates = [
            sample(solver.engine.search.listing_tree(code), 1000).solutions
            for code in solver.targets.examples(solver.budget.node_counter())
        ]
        solutions = min(sum(estimates) / len(estimates), solver.job.options.limit or math.inf)
        if bytes_needed(solutions) > free:
            raise EveryfitError(
                f"This run would not fit on the disk: about {solutions * targets:.2g} solutions for "
                f"{targets:,} target(s) need over {bytes_needed(solutions) / 1e6:,.0f} MB, and "
                f"{free / 1e6:,.0f} MB are free. {advice()}"
            )

    @property
    def task(self) -> Callable[[Any, Any], "TaskResult"]:
        from everyfit.runner.tasks import run_task

        return run_task

    @property
    def committer(self) -> "type[Committer]":
        from everyfit.runner.numbering import NumberingCommitter

        return super().committer if self.spans[0].prefixes is None else NumberingCommitter

    def opening(self) -> dict[str, Any]:
        return {"placements": self.solver.compiled.table()}


class CountOnlyPlan(RunPlan):
    command = "run"
    solver: Solver
    spans: count_cut.CountCut

    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        self.solver = Solver(job, memory)
        self.spans = count_cut.first_cut(self.solver)
        self.engine = self.spans.engine

    def fallback(self, keep_tasks: bool = False) -> RunPlan | None:
        if not self.spans.shares_work:
            return None
        slower = copy(self)
        slower.spans = replace(self.spans, shares_work=False) if keep_tasks else count_cut.search_cut(self.solver)
        slower.engine = slower.spans.engine
        return slower

    @property
    def fingerprint(self) -> str:
        return f"{zlib.crc32(count_cut.signature(self.solver, self.spans)):08x}"

    @property
    def task(self) -> Callable[[Any, Any], "TaskResult"]:
        from everyfit.runner.tasks import count_task

        return count_task

    @property
    def committer(self) -> "type[Committer]":
        from everyfit.runner.summing import SummingCommitter

        return SummingCommitter if self.spans.parts > 1 else super().committer

    def opening(self) -> dict[str, Any]:
        return {"placements": self.solver.compiled.table()}


class DesignPlan(RunPlan):
    command = "design"

    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        from everyfit.queries.design import Designer

        self.solver = Designer(job, memory)
        self.engine = self.solver.engine_name
        self.spans = [TargetRange(start, stop) for start, stop in self.solver.batches()]

    @property
    def task(self) -> Callable[[Any, Any], "TaskResult"]:
        from everyfit.runner.tasks import design_task

        return design_task


def plan_class(command: str, job: Job) -> type[RunPlan]:
    if command == DesignPlan.command:
        return DesignPlan
    return CountOnlyPlan if job.options.count_only else EnumerationPlan
