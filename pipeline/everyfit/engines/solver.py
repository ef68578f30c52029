"""What the runner needs from a kind of puzzle."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple

import numpy as np

from everyfit.engines.once import once
from everyfit.engines.placements import Placements
from everyfit.engines.sampling import Size, sample
from everyfit.engines.symmetry import Share, Symmetry
from everyfit.engines.targets import Batch, Targets
from everyfit.engines.tree import Meter, Tree
from everyfit.errors import InputError
from everyfit.puzzles.job import Job
from everyfit.puzzles.model import Codes
from everyfit_kernels.jit import Flags, Ints


class Found(NamedTuple):
    """Solutions of a batch. Within a target they are in order, and a later `Found` has no earlier target."""

    targets: Ints  # positions in the batch, or -1 for a row to ignore
    paths: Ints  # placements; columns past the number of pieces mean nothing


class Solver(ABC):
    """A job made ready to search. Its choices depend on the job alone, so tables never depend on the machine."""

    engines: ClassVar[tuple[str, ...]] = ("auto", "sweep", "search", "pieces")
    lists_for_distinct: ClassVar[bool] = True  # where some solution may be its own image
    targets: Targets

    def __init__(self, job: Job, memory: int) -> None:
        self.job, self.options, self.memory = job, job.options, memory
        if job.options.engine not in self.engines:
            raise InputError(
                f"{job.puzzle.kind} puzzles have no {job.options.engine} engine. Use {' or '.join(self.engines)}."
            )
        self.placements = Placements(job.puzzle)
        self.unclaimed: list[int] = []
        self.cancelled = threading.Event()
        self.given: Flags | None = None  # the placements that agree with the pieces already on the board

    def meter(self) -> Meter:
        return Meter(cancelled=self.cancelled)

    @property
    @abstractmethod
    def usable(self) -> Flags:
        """The searched placements, less any that no solution can have."""

    @property
    @abstractmethod
    def position(self) -> Ints:
        """For each cell, how early a search reaches it."""

    @abstractmethod
    def tree(self, code: Codes, allowed: Flags) -> Tree:
        """The search for one target's solutions that have allowed placements only."""

    def paint(self, codes: Codes) -> Codes:
        """Targets as a value for each cell of the board, which is what a symmetry must keep."""
        return np.zeros((len(codes), len(self.job.puzzle.board.cells)), np.uint8)

    @property
    def engine(self) -> str:
        """The engine that lists the solutions. `sweep` shares its work, so targets have no timings."""
        return "search" if self.options.engine == "auto" else self.options.engine

    def prepare(self) -> None:  # noqa: B027
        """Do the work that all tasks share, if it is not done."""

    def claim_preparation(self) -> int:
        """The nodes of the shared work, to the first who asks."""
        with suppress(IndexError):
            return self.unclaimed.pop()
        return 0

    def find_shared(self, batch: Batch, starts: Ints | None, meter: Meter) -> tuple[int, Iterator[Found]] | None:
        """The number of solutions before the starts, and the solutions. None leaves it to the search."""
        return None

    def count_shared(self, start: int, stop: int, meter: Meter) -> int | None:
        """The solutions of a run of targets, with no regard to symmetry. None leaves it to the search."""
        return None

    def count_shares(self, code: Codes, shares: Sequence[Share], meter: Meter) -> int | None:
        """The weighted sum of the shares' counts. None leaves it to the search."""
        return None

    def fixed_tree(self, code: Codes, symmetry: int) -> Tree:
        """The search for the solutions that are their own image, unless `lists_for_distinct`."""
        raise NotImplementedError

    def shared_span(self, counting: bool) -> int:
        """The most targets that a task of the sweep should take."""
        return self.targets.size

    @once
    def symmetry(self) -> Symmetry:
        return Symmetry(self.placements, self.position, self.usable)

    def keeping(self, codes: Codes) -> Flags:
        return self.symmetry.keeping(self.paint(codes))

    def covered(self, code: Codes) -> Flags:
        """Which of the board's cells a target's solutions cover."""
        return np.ones(len(self.job.puzzle.board.cells), np.bool_)

    def distinct_only(self, batch: Batch, found: Found) -> Found:
        """One solution of each class, if the job asks for that."""
        if not self.options.distinct or len(self.symmetry.images) == 1 or not len(found.targets):
            return found
        first, last = max(0, found.targets.min()), max(0, found.targets.max())
        kept = self.keeping(batch.codes[first : last + 1])[np.maximum(found.targets - first, 0)]
        least = self.symmetry.is_least(found.paths, kept)
        return Found(found.targets[least], found.paths[least])

    @once
    def allowed(self) -> Flags:
        return self.usable if self.given is None else self.usable & self.given

    def listing_tree(self, code: Codes) -> Tree:
        distinct = self.options.distinct
        return self.tree(code, self.symmetry.for_least(self.keeping(code[None])[0]) if distinct else self.allowed)

    @once
    def size(self) -> Size:
        """A rough size for one target's search, as far as the limit lets it go."""
        sizes = [sample(self.listing_tree(code), 192) for code in self.targets.examples(self.meter())] or [Size(0, 0)]
        nodes, solutions = (sum(values) / len(sizes) for values in zip(*sizes, strict=True))
        share = min(1.0, self.options.limit / solutions) if self.options.limit and solutions else 1.0
        return Size(nodes * share, solutions * share)
