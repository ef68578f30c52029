"""A job: a puzzle, a choice of its targets, and the options that change the tables.

`Job` is the job of a puzzle with one target. A kind with several targets subclasses `Job` and `Options`, and
overrides the methods that its targets need. The rest of the code asks the job, and never which kind it is.
"""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from everyfit.errors import InputError, option, suggest
from everyfit.model.puzzle import Codes, Dates, Labels, Puzzle
from everyfit.model.solution import SolutionData
from everyfit.validation.documents import Document, validate

When = Annotated[str | datetime.date | None, "or whatever prints as one, such as a numpy date"]
# Given the names of columns, it yields a stored run's table of targets in batches.
TargetReader = Callable[[list[str]], Iterator[Any]]


class GivenPiece(msgspec.Struct, frozen=True):
    """A piece that is on the board before the search begins."""

    name: str  # of the piece's column, without `piece_`
    piece: int  # the piece's index in the puzzle; in an exact cover, the option's number
    cells: tuple[int, ...]
    marks: tuple[str, ...] = ()  # as in the placements table; empty if the piece may lie any way round


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options that every kind has. A run stores them under these names."""

    placed: tuple[GivenPiece, ...] = ()
    engine: str = "auto"
    prune: bool = True
    limit: Annotated[int, msgspec.Meta(ge=1, le=2**62)] | None = None
    distinct: bool = False
    best: bool = False
    count_only: bool = False  # a run stores each target's count, and no solutions
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] | None = None  # of targets that are drawn at random

    @property
    def listing_engine(self) -> str:
        """The engine that lists solutions. The frontier engine only counts, and leaves the listing to `auto`."""
        return "auto" if self.engine == "frontier" else self.engine


@dataclass(frozen=True)
class Job:
    """A puzzle with its options. Two jobs are equal if they give the same tables.

    A job never changes: the methods that choose something return a new job. Every method has a default, so a kind
    overrides only what it needs. A kind with options of its own sets `OPTIONS`, with a field for each of its `FLAGS`.
    A kind with pieces on a board subclasses `BoardJob`, which reads given pieces.
    """

    OPTIONS: ClassVar[type[Options]] = Options
    puzzle: Puzzle
    options: Options

    # Making a job

    @classmethod
    def parse(cls, puzzle: Puzzle, given: Document) -> Self:
        """Make a job from options as the user gave them. Override to read or check values that need the puzzle."""
        return cls(puzzle, validate(given, cls.OPTIONS))

    @classmethod
    def merge(cls, from_file: Document, overrides: Document) -> Document:
        """Combine a job file's options with the command's. Override if one option should displace others."""
        return from_file | overrides

    @classmethod
    def restore(cls, puzzle: Puzzle, stored: Document) -> Self:
        """Make a job from the options that a run stored. Override to raise ValueError if they misfit the puzzle."""
        return cls(puzzle, msgspec.convert(stored, cls.OPTIONS))

    def but(self, **options: Any) -> Self:
        """Return the job with some options changed. The new values are not checked."""
        return replace(self, options=msgspec.structs.replace(self.options, **options))

    def refuse_best(self, command: str) -> None:
        """Raise if the job keeps only its best solutions, which that command cannot do."""
        if self.options.best:
            raise InputError(f"`{command}` is about all solutions, so it does not take {option('best')}.")

    def seeded(self) -> Self:
        """Return the job with a fresh seed, if it draws its targets at random and was given no seed."""
        needs_seed = self.is_random and self.options.seed is None
        return self.but(seed=any_seed()) if needs_seed else self

    # Choosing targets

    def narrowed(self, when: str | datetime.date) -> Self:
        """Return the job for the target that a command's WHEN names. Override if a few words can name a target."""
        raise InputError(self._takes_no(when))

    def _takes_no(self, when: object) -> str:
        reason = "" if self.puzzle.label_names else " has just one target, so it"
        return f"{self.puzzle.name}{reason} takes no date or labels such as {str(when)!r}."

    def for_today(self) -> Self:
        """Return the job for today, if nothing has chosen among its targets. Override if the targets are dates."""
        return self

    def for_challenges(self, seed: int) -> Self:
        """Return the job whose targets challenges are made for. Override to supply targets where none is chosen."""
        return self

    def with_targets_listed(self, codes: Callable[[], Codes]) -> Self:
        """Return a job whose targets stay the same whatever else is changed. Override if they can be random.

        `codes()` gives the present targets.
        """
        return self

    def names_targets(self, text: str) -> bool:
        """Tell whether the text could be a choice of targets. Override to catch one that is given as `--out`."""
        return False

    # Given pieces

    def with_placed_text(self, text: str, or_today: bool) -> Self:
        """Return the job with the pieces that the text shows. Override to support `--placed`.

        With `or_today`, today is the default date.
        """
        raise NotImplementedError

    def with_placed_solution(self, solution: SolutionData) -> Self:
        """Return the job with the pieces of a solution of the same puzzle. Override to support `placed=solution`."""
        raise NotImplementedError

    def with_placed_records(self, pieces: list[GivenPiece]) -> Self:
        """Return the job with given pieces as a run records them. Override to support `--placed`."""
        raise NotImplementedError

    def with_placed_numbers(self, numbers: Iterable[object]) -> Self:
        """Return the job with the placements that have these ids. Override if users know placements by number."""
        raise InputError(f"`placed` must be a path, a grid as text, or a Solution, not {numbers!r:.80}.")

    # Questions about the targets

    @property
    def is_random(self) -> bool:
        """Whether the targets are drawn at random, from `options.seed`. Override if they can be."""
        return False

    @property
    def is_filtered(self) -> bool:
        """Whether the targets were chosen by their solutions, and so do not show how many are solvable.

        Override if an option can choose them so.
        """
        return False

    @property
    def stores_unsolvable(self) -> bool:
        """Whether a run has rows for targets with no solution. Override along with `Targets.keeps_unsolvable`."""
        return True

    @property
    def target_names(self) -> list[str]:
        """The user's name for each target, or "". Override if the user can list the targets one by one."""
        return []

    @property
    def date_ranges(self) -> Dates:
        """The real dates that choose the targets, if any do. Only a calendar overrides this."""
        return ()

    def dated_targets(self) -> list[tuple[datetime.date, int]]:
        """List the days of `date_ranges` in order, each with its target's id. Only a calendar overrides this.

        If the puzzle has further groups of labels, a day has several targets and is listed once for each.
        """
        return []

    def target_dates(self, labels: Mapping[str, Any]) -> dict[int, datetime.date]:
        """Return, by target id, the earliest of the dates that were asked for. Only a calendar overrides this.

        `labels` choose rows of a stored run. Dates among them come before those of the job.
        """
        return {}

    def target_ids(self) -> NDArray[np.int64]:
        """List the ids of the chosen targets, rising. Override if the puzzle has `choices`."""
        return np.zeros(1, np.int64)

    def chosen_labels(self) -> dict[str, list[str]]:
        """List, for each group, the labels that some chosen target has. Override if the puzzle has `choices`."""
        return {}

    def lone_labels(self) -> Labels:
        """Return the labels of the job's only target. Override if a picture of the empty board should show them."""
        return {}

    def unsettled(self) -> list[str]:
        """List the names of the labels in which the chosen targets may differ. Override if options can fix a label."""
        return self.puzzle.label_names

    def choice(self) -> str:
        """Say which labels or dates were chosen, or "" for all targets. Override if the puzzle has `choices`."""
        return ""

    def terms(self) -> dict[str, str]:
        """Return, by heading, how the kind's own options chose the targets. Override to tell this in a report."""
        return {}

    def stored_target_ids(self, labels: Mapping[str, Any], read: TargetReader) -> NDArray[np.int64] | None:
        """Find the rising ids of a run's targets that have these labels. None stands for all targets.

        The default scans the run's table of targets. Override if the ids can be computed from the labels.
        """
        if not labels:
            return None
        if not self.puzzle.label_names:
            raise InputError(f"{self.puzzle.name} has no groups of labels to choose from.")
        if unknown := labels.keys() - self.puzzle.label_names:
            name = next(iter(unknown))
            raise InputError(f"Unknown label {name!r}. {suggest(name, self.puzzle.label_names)}")
        wanted = {name: self.label_values(name, given) for name, given in labels.items()}
        found = [np.zeros(0, np.int64)]
        for rows in read(["target_id", *wanted]):
            # As text, which is how a command gives a number.
            has_label = [rows[name].to_pandas().astype(str).isin(map(str, values)) for name, values in wanted.items()]
            found.append(rows["target_id"].to_numpy()[np.all(has_label, axis=0)])
        return np.concatenate(found)

    def label_values(self, name: str, given: Any) -> list[Any]:
        """Spell one value of a label, or several, as the tables do. Override if users have other spellings."""
        return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def any_seed() -> int:
    return int.from_bytes(os.urandom(4))
