"""`everyfit.solution_set` and `everyfit.sample`."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from everyfit.api.options import Keywords, When, load
from everyfit.api.proofs import explain
from everyfit.arguments import checked
from everyfit.errors import InputError, option, plural
from everyfit.inputs.given import Placing, with_placed
from everyfit.inputs.library import Source
from everyfit.inputs.when import dated_targets
from everyfit.limits import SAMPLE, check
from everyfit.model.job import Job, any_seed
from everyfit.model.puzzle import Column
from everyfit.progress import watch, watched
from everyfit.queries.solver import Solver
from everyfit.runner.counting import family_of
from everyfit.runner.settings import Settings
from everyfit.views.notebook import card
from everyfit.views.solution import Solution, presenter

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("everyfit")


class SolutionSet:
    """All the solutions of the chosen targets, in the order of a run's rows. None is listed until it is asked for."""

    def __init__(self, job: Job, settings: Settings, progress: bool = False) -> None:
        self._job, self._settings, self._progress = job.seeded(), settings, progress
        if self._job.options.seed != job.options.seed:
            log.info("The seed is %d.", self._job.options.seed)
        self._solver = Solver(self._job, settings.memory_bytes)
        self._family = family_of(self._solver, settings)

    @property
    def count(self) -> int:
        """Exact at any size, which `len` could not be."""
        with watch("Counting", self._progress):
            return self._family.count

    def by_target(self) -> "pd.DataFrame":
        """The labels and the `solutions` of each target; with `dates`, of each `date`."""
        from everyfit.model import tables

        days, labels, counts = self._by_target()
        frame = _with_counts(tables.table(labels), counts)
        if self._job.options.dates:
            frame.insert(0, "date", np.array(days, "datetime64[s]"))
        return frame

    def frequencies(self) -> "pd.DataFrame":
        """Every placement, with the number of `solutions` that use it."""
        with watch("Counting", self._progress):
            uses = self._family.uses
        table = self._solver.compiled.table()
        kept = [name for name in ("placement_id", "piece", "cells", "items") if name in table.column_names]
        return _with_counts(table.select(kept), uses)

    @checked
    def __getitem__(self, number: int) -> Solution:
        """The solution in that row of a run. A negative number counts from the end."""
        with watch("Solving", self._progress):
            total = sum(self._family.by_target[1])
            if not -total <= number < total:
                raise IndexError(f"There is no solution {number:,} in a set of {total:,}.")
            return Solution._of(self._family.at(int(number) % total))

    @checked
    def sample(self, number: int = 1, seed: int | None = None) -> list[Solution]:
        """So many different solutions, drawn uniformly; all of them, shuffled, if there are no more."""
        if number < 0:
            raise InputError(f"{option('number')} cannot be negative.")
        check(number, SAMPLE, "solutions in a sample")
        with watch("Sampling", self._progress):
            return list(map(Solution._of, self._family.sample(int(number), any_seed() if seed is None else int(seed))))

    def given(self, placed: Placing) -> "SolutionSet":
        """The solutions that have these pieces too. `placed` is as for `hint`."""
        job = self._job
        if job.options.limit:
            raise InputError(f"With {option('limit')} the set is only each target's first solutions: leave it out.")
        if job.options.solvable or job.options.exactly is not None:  # drawn again, they would be other boards
            boards = tuple(str(job.puzzle.labels(code)["board"]) for code in self._family.by_target[0].codes)
            job = job.but(boards=boards, random=None, seed=None, solvable=False, exactly=None, weights={})
        return SolutionSet(with_placed(job, placed), self._settings, self._progress)

    def __bool__(self) -> bool:
        return self.count > 0

    def __repr__(self) -> str:
        """It counts nothing, since that may take long."""
        return f"<SolutionSet of {self._job.puzzle.name} for {self._targets()}>"

    def _repr_html_(self) -> str:
        puzzle, (batch, counts) = self._job.puzzle, self._family.by_target
        facts: dict[str, object] = {"Solutions": sum(counts)}
        if len(counts) > 1:
            for name, extreme in ("Fewest", min(counts)), ("Most", max(counts)):
                facts[name] = f"{extreme:,}, for {puzzle.title(puzzle.labels(batch.codes[counts.index(extreme)]))}"
        boards = [(puzzle.title(each.labels), each) for each in self._family.sample(3, 0)]
        return card(f"Solutions of {puzzle.name} for {self._targets()}", facts, boards)

    def _targets(self) -> str:
        return plural(self._solver.targets.size, self._job.puzzle.target_noun)

    def _by_target(self) -> tuple[list[Any], dict[str, Column], list[int]]:
        """The dates, if any were chosen, the labels and the counts."""
        with watch("Counting", self._progress):
            batch, counts = self._family.by_target
        dated = dated_targets(self._job)
        rows = np.searchsorted(batch.ids, [target for _, target in dated]) if dated else np.arange(len(counts))
        labels = self._job.puzzle.label_columns(batch.codes[rows])
        return [day for day, _ in dated], labels, [counts[row] for row in rows.tolist()]


def _with_counts(table: Any, counts: Sequence[int]) -> "pd.DataFrame":
    """Counts past 64 bits stay exact, as Python's integers."""
    frame: pd.DataFrame = table.to_pandas()
    return frame.assign(solutions=np.array(counts, np.int64 if max(counts, default=0) < 2**63 else object))


@checked
def solution_set(
    puzzle: Source, when: When = None, *, progress: bool = False, **options: Unpack[Keywords]
) -> SolutionSet:
    """The solutions that `count` counts, to be asked about without listing them."""
    return SolutionSet(*load(puzzle, options, when), progress)


@checked
@watched("Sampling")
def sample(
    puzzle: Source,
    when: When = None,
    *,
    number: int = 1,
    format: str = "plain",
    progress: bool = False,
    **options: Unpack[Keywords],
) -> list[Solution]:
    """So many different solutions, drawn uniformly from those of all the chosen targets.

    `seed` fixes the draw, and that of `random` boards too. `format` is as in `solve`.
    """
    show, seed = presenter(format, None), options.get("seed")
    if seed is None:
        log.info("The seed is %d.", seed := any_seed())
    job, settings = load(puzzle, options | {"seed": seed if options.get("random") else None}, when)
    solutions = SolutionSet(job, settings)
    drawn = solutions.sample(number, seed)
    if number and not drawn:
        explain(solutions._solver, format.lower() == "color")
        log.info("%s", " ".join(["No solution.", *job.puzzle.likely_causes()]))
    elif len(drawn) < number:
        log.info("That is all of them: %s.", plural(len(drawn), "solution"))
    return list(map(show, drawn))
