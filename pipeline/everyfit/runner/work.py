"""What `run` and `design` each put into a folder."""

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from everyfit.engines.design import DesignSolver
from everyfit.engines.kinds import make_solver
from everyfit.engines.sampling import sample
from everyfit.engines.solver import Solver
from everyfit.errors import EveryfitError
from everyfit.puzzles.job import Job
from everyfit.runner.plan import Span, plan
from everyfit.store.disk import ADVICE, room

if TYPE_CHECKING:
    from everyfit.runner.tasks import Done

# Less than any run has needed, so that only a hopeless one is refused. The rest stop short of a full disk.
BYTES_PER_PIECE, BYTES_PER_BOARD_CELL = 0.15, 0.1


class Work(ABC):
    """Modules that write tables are imported late, while the solver prepares on another core."""

    command: ClassVar[str]
    solver: Solver
    spans: list[Span]

    @abstractmethod
    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        """`out` is where a new run will go, or None if one is being finished."""

    @property
    @abstractmethod
    def task(self) -> Callable[[Any, Any], "Done"]: ...

    def opening(self) -> dict[str, Any]:
        """The tables that no task writes."""
        return {}

    @property
    def fingerprint(self) -> str:
        """Changes with anything that gives a task other rows."""
        crc = zlib.crc32(self.solver.position.tobytes())
        for start, stop, starts in self.spans:
            crc = zlib.crc32(repr((start, stop, None if starts is None else starts.tolist())).encode(), crc)
        return f"{crc:08x}"


class Enumeration(Work):
    command = "run"

    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        self.solver = make_solver(job, memory)
        if out:
            self._check_room(out)
        self.spans = plan(self.solver)

    def _check_room(self, out: Path) -> None:
        solver, puzzle, free = self.solver, self.solver.job.puzzle, max(0, room(out))
        boards = (solver.options.random or 0) * len(puzzle.board.cells) * BYTES_PER_BOARD_CELL
        each = solver.targets.size * len(puzzle.columns) * BYTES_PER_PIECE
        if boards + solver.size.solutions * each <= free:
            return
        closer = [sample(solver.listing_tree(code), 1000).solutions for code in solver.targets.examples(solver.meter())]
        solutions = min(sum(closer) / len(closer), solver.options.limit or math.inf)
        if boards + solutions * each > free:
            raise EveryfitError(
                f"This run would not fit on the disk: about {solutions * solver.targets.size:.2g} solutions for "
                f"{solver.targets.size:,} target(s) need over {(boards + solutions * each) / 1e6:,.0f} MB, and "
                f"{free / 1e6:,.0f} MB are free. {ADVICE}"
            )

    @property
    def task(self) -> Callable[[Any, Any], "Done"]:
        from everyfit.runner.tasks import run_task

        return run_task

    def opening(self) -> dict[str, Any]:
        from everyfit.store import tables

        placements = self.solver.placements
        return {
            "placements": tables.placements(placements.puzzle, placements.form, placements.corner, placements.cells)
        }


class Design(Work):
    command = "design"

    def __init__(self, job: Job, memory: int, out: Path | None) -> None:
        self.solver = solver = DesignSolver(job, memory)
        self.spans = [Span(start, stop) for start, stop in solver.families()]

    @property
    def task(self) -> Callable[[Any, Any], "Done"]:
        from everyfit.runner.designing import design_task

        return design_task
