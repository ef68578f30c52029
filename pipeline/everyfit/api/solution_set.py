"""`everyfit.solution_set` and `everyfit.sample`: questions about solutions that need no list of them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast, overload

from everyfit.api.explain import explain
from everyfit.api.options import Keywords, When, documents_options, load, load_with_seed, seed_or_fresh
from everyfit.api.timeout import timed
from everyfit.errors import InputError, option, plural
from everyfit.kinds.registry import board_renderer_for
from everyfit.loading.given import Placing, with_placed
from everyfit.loading.library import PathLike, Source
from everyfit.model.job import Job
from everyfit.outputs.count_tables import counts_frame, with_counts
from everyfit.outputs.saving import check_ending, save
from everyfit.outputs.solution import Solution, SolutionList, mention_empty, presenter
from everyfit.queries.solutions import stream
from everyfit.queries.solver import Solver
from everyfit.queries.space import SolutionSpace
from everyfit.runner.pool import solution_space
from everyfit.runner.settings import Settings
from everyfit.runtime.budget import explaining_memory
from everyfit.runtime.progress import watch, watched
from everyfit.validation.arguments import checked
from everyfit.validation.limits import SAMPLE, check

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("everyfit")


def open_space(job: Job, settings: Settings) -> SolutionSpace:
    """Make the space of a job's solutions, with a seed for any random boards. Nothing is counted yet."""
    if job.is_random:
        job = job.but(seed=seed_or_fresh(job.options.seed))
    return solution_space(Solver(job, settings.memory_bytes), settings)


class SolutionSet:
    """All the solutions of the chosen targets, in the order of a run's rows. Get one from `everyfit.solution_set`.

    Each answer is worked out when you first ask for it. A quick answer takes about as long as `everyfit.count`.
    A slow answer has to list solutions, which can take far longer.

    ===================  ======================================  ===============================================
    question             quick                                   slow
    ===================  ======================================  ===============================================
    s.count, s.given()   always
    s.by_target()        nearly always                           for millions of terrain boards
    s[k], s[a:b],        for packing, terrain and exact cover    with `distinct`, the engine "search" or
    s.sample(n)          puzzles, as the counts lead straight    "pieces", or edge matching: one target's
                         to a solution                           solutions are listed up to the one wanted
    s.frequencies()      for a packing puzzle that the sweep     otherwise, or with `distinct`, `limit`, or
                         solves, with targets chosen by `when`   differently named pieces of the same shape:
                         or `where`, or all of them; and for a   all solutions are listed
                         count by the frontier engine
    for solution in s    if you stop early                       if you loop over many solutions
    ===================  ======================================  ===============================================

    A set has no `len`, because a count may be too large for `len`.

    Examples
    --------
    >>> dominoes = {"kind": "packing", "board": "8x8", "pieces": {"D": {"shape": "##", "count": 32}}}
    >>> solutions = everyfit.solution_set(dominoes)
    >>> solutions.count
    12988816
    >>> solutions[10_000_000].solution_index
    10000000
    >>> next(iter(solutions)) == solutions[0]
    True
    """

    def __init__(self, job: Job, settings: Settings, progress: bool = False) -> None:
        self._space = open_space(job, settings)
        self._solver = self._space.solver
        self._job = self._solver.job
        self._settings = settings
        self._progress = progress

    @contextmanager
    def _working(self, title: str) -> Iterator[None]:
        """Show the progress line if it is wanted, and explain a lack of memory."""
        with explaining_memory(), watch(title, self._progress):
            yield

    @property
    def count(self) -> int:
        """The exact number of solutions, however large.

        Examples
        --------
        >>> everyfit.solution_set("calendar", "2027-01-01").count
        1744
        """
        with self._working("Counting"):
            return self._space.count

    @property
    def score(self) -> int | None:
        """The score of the solutions in a set that was made with `best` and has one target. None if it has none.

        Raises
        ------
        InputError
            If the set was made without `best`, or has several targets. `by_target` gives the score of each.

        Examples
        --------
        >>> fill = {"kind": "packing", "board": "5x5", "pieces": "T4", "count": "any", "optional": True}
        >>> everyfit.solution_set(fill, best=True).score
        20
        """
        solver = self._solver
        if not self._job.options.best or solver.targets.size > 1:
            raise InputError(f"A set has one score only with {option('best', True)} and one target. See by_target().")
        with self._working("Solving"):
            codes = solver.targets.examples(solver.budget.node_counter())
            if solver.best and codes:  # the score needs no count
                return solver.best.score(codes[0])
            return next(iter(self._space.count_rows().scores or ()), None)

    def by_target(self) -> "pd.DataFrame":
        """Count each target's solutions.

        Returns
        -------
        pandas.DataFrame
            Each target's labels and its number of `solutions`. With `dates`, a row for each `date`.
            With `best`, the column `score` has each target's best score.

        Examples
        --------
        >>> everyfit.solution_set("calendar", "2027-01-01").by_target()
          month  day weekday  solutions
        0   Jan    1     Fri       1744
        """
        with self._working("Counting"):
            return counts_frame(self._space.count_rows())

    def frequencies(self) -> "pd.DataFrame":
        """Count the solutions that use each placement. The class's docstring says when that is slow.

        Returns
        -------
        pandas.DataFrame
            A row for every placement, with `placement_id`, `piece`, `cells` and `solutions`. For an exact cover
            problem, `items` replaces `piece` and `cells`. `draw` shows rows as pictures.

        Examples
        --------
        >>> dominoes = {"kind": "packing", "board": "2x3", "pieces": {"D": {"shape": "##", "count": 3}}}
        >>> sorted(everyfit.solution_set(dominoes).frequencies()["solutions"])
        [1, 1, 1, 1, 1, 2, 2]
        """
        with self._working("Counting"):
            uses = self._space.uses
            table = self._solver.compiled.table()
            kept = [name for name in ("placement_id", "piece", "cells", "items") if name in table.column_names]
            return with_counts(table.select(kept), uses)

    @checked
    def draw(self, rows: Any, svg: PathLike | None = None) -> str:
        """Draw the placements in some rows of `frequencies`, each alone on the board, with its number of solutions.

        Parameters
        ----------
        rows : pandas.DataFrame, or one row
            Rows from this set's `frequencies`, in the order in which to draw them.
        svg : path, optional
            An `.svg` file to write the picture to.

        Returns
        -------
        str
            The SVG text. A notebook shows it as a picture.

        Raises
        ------
        InputError
            If the puzzle has no board, or a row is no placement of this set.

        Examples
        --------
        >>> solutions = everyfit.solution_set("calendar", "2026-04-08")
        >>> commonest = solutions.frequencies().nlargest(4, "solutions")
        >>> solutions.draw(commonest, "commonest.svg").count('class="piece"')
        4
        """
        # Late, as a count draws nothing.
        from everyfit.api.rows import captioned_placements
        from everyfit.outputs.notebook import Svg
        from everyfit.outputs.placement_picture import placement_picture

        puzzle = self._job.puzzle
        renderer = board_renderer_for(puzzle)
        if svg is not None:
            check_ending(Path(svg), ".svg")
        placements = captioned_placements(rows, self._solver.compiled)
        targets = self._solver.targets
        codes = targets.examples(self._solver.budget.node_counter()) if targets.size == 1 else []
        text = placement_picture(renderer, puzzle.labels(codes[0]) if codes else {}, placements)
        if svg is not None:
            save(text, Path(svg).expanduser())
        return Svg(text)

    @overload
    def __getitem__(self, row: int) -> Solution: ...
    @overload
    def __getitem__(self, row: slice) -> list[Solution]: ...
    def __getitem__(self, row: int | slice) -> Solution | list[Solution]:
        """Return the solution in a row of a run, or a list for a slice. A negative row counts from the end."""
        given = [each for each in (row.start, row.stop, row.step) if each is not None] if type(row) is slice else [row]
        if not all(isinstance(each, Integral) for each in given):
            raise InputError(f"A set of solutions takes whole numbers, as in s[0] or s[:10], not {row!r:.60}.")
        with self._working("Solving"):
            numbers = self._space.numbers
            if isinstance(row, slice):
                chosen = numbers[row]
                length = -((chosen.start - chosen.stop) // chosen.step)  # `len` could overflow
                check(length, SAMPLE, "solutions in a slice")
                return SolutionList(map(Solution._of, self._space.fetch(chosen)))
            if not -numbers.stop <= int(row) < numbers.stop:
                raise IndexError(f"There is no solution {row:,} in a set of {numbers.stop:,}.")
            return Solution._of(self._space.fetch([numbers[row]])[0])

    @checked
    def __iter__(self) -> Iterator[Solution]:
        """List the solutions in order, which needs no count."""
        return cast(Iterator[Solution], stream(self._solver, holder=Solution))

    @checked
    def sample(self, number: int = 1, seed: int | None = None) -> list[Solution]:
        """Draw different solutions uniformly at random.

        Parameters
        ----------
        number : int
            How many solutions to draw. If the set has fewer, you get them all, shuffled.
        seed : int, optional
            The same seed gives the same solutions on any machine.

        Returns
        -------
        list of Solution
            A notebook shows the list as pictures.

        Examples
        --------
        >>> solutions = everyfit.solution_set("calendar", "2026-04-08")
        >>> len(solutions.sample(3))
        3
        >>> solutions.sample(3, seed=1) == solutions.sample(3, seed=1)
        True
        """
        with self._working("Sampling"):
            return SolutionList(map(Solution._of, self._space.sample(_sample_size(number), seed_or_fresh(seed))))

    def given(self, placed: Placing) -> "SolutionSet":
        """Narrow the set to the solutions that also have some pieces.

        Parameters
        ----------
        placed : str, path, Solution or list of int
            A grid with _ for empty cells, a file with such a grid, or a `Solution`. For an exact cover problem,
            the numbers of options. A `Solution` also chooses the target, and so do a grid's uncovered labels.

        Returns
        -------
        SolutionSet

        Raises
        ------
        InputError
            If the pieces cannot be read, or the set was made with `best`, `distinct` or `limit`.

        Examples
        --------
        >>> solutions = everyfit.solution_set("calendar", "2026-04-08")
        >>> solutions.given(everyfit.hint("calendar", "2026-04-08").board).count
        63
        """
        job = self._job
        if job.options.limit:
            raise InputError(f"With {option('limit')} the set is only each target's first solutions: leave it out.")
        if job.options.best:
            raise InputError("A set of best solutions cannot be narrowed. Make a new set with `placed`.")
        if job.is_filtered:  # drawn again with the pieces in place, they would be other targets
            job = job.with_targets_listed(lambda: self._space.by_target[0].codes)
        return SolutionSet(with_placed(job, placed), self._settings, self._progress)

    def __bool__(self) -> bool:
        return self.count > 0

    def __repr__(self) -> str:
        """Describe the set without counting it, since a count may take long."""
        return f"<SolutionSet of {self._job.puzzle.name} for {self._targets()}>"

    def _repr_html_(self) -> str:
        from everyfit.outputs.notebook import card  # late, as a count draws nothing

        puzzle = self._job.puzzle
        batch, counts = self._space.by_target
        facts: dict[str, object] = {"Solutions": sum(counts)}
        if len(counts) > 1:
            for name, extreme in ("Fewest", min(counts)), ("Most", max(counts)):
                facts[name] = f"{extreme:,}, for {puzzle.title(puzzle.labels(batch.codes[counts.index(extreme)]))}"
        boards = [(puzzle.title(each.labels), each) for each in self._space.sample(3, 0)]
        return card(f"Solutions of {puzzle.name} for {self._targets()}", facts, boards)

    def _targets(self) -> str:
        return plural(self._solver.targets.size, self._job.puzzle.target_noun)


def _sample_size(number: int) -> int:
    if number < 0:
        raise InputError(f"{option('number')} cannot be negative.")
    check(number, SAMPLE, "solutions in a sample")
    return int(number)


@documents_options("count")
@checked
def solution_set(
    puzzle: Source, when: When = None, *, progress: bool = False, **options: Unpack[Keywords]
) -> SolutionSet:
    """Return the set of solutions that `count` counts, to index, sample and query without listing it.

    Parameters
    ----------
    puzzle : str, path or dict
        The name of a built-in puzzle, a puzzle file or a job file, or a dict with the keys of either file.
    when : str or date, optional
        One target: a date such as "2026-04-08" or "today", labels such as "Thu 8 Apr", or a terrain board.
        By default, all the puzzle's targets are chosen.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.

    Returns
    -------
    SolutionSet
        Nothing is searched until you ask the set a question. `help(everyfit.SolutionSet)` says which are quick.

    Raises
    ------
    InputError
        If the puzzle or an option cannot be used.

    Examples
    --------
    >>> solutions = everyfit.solution_set("calendar", "2027-01-01")
    >>> solutions.count
    1744
    >>> solutions[-1].solution_index
    1743
    """
    return SolutionSet(*load(puzzle, options, when), progress)


@documents_options("sample")
@checked
@watched("Sampling")
@timed
def sample(
    puzzle: Source,
    when: When = None,
    *,
    number: int = 1,
    format: str = "plain",
    progress: bool = False,
    **options: Unpack[Keywords],
) -> list[Solution]:
    """Draw different solutions uniformly at random from the solutions of all the chosen targets.

    A draw picks a row number and finds that solution, as `SolutionSet` does. So a target with more solutions comes
    up more often.

    Parameters
    ----------
    puzzle : str, path or dict
        The name of a built-in puzzle, a puzzle file or a job file, or a dict with the keys of either file.
    when : str or date, optional
        One target: a date such as "2026-04-08" or "today", labels such as "Thu 8 Apr", or a terrain board.
        By default, all the puzzle's targets are chosen.
    number : int
        How many solutions to draw. If there are fewer, you get them all.
    format : {"plain", "color"}
        How a solution prints: as a plain grid, or as a coloured board.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.
    seed : int, optional
        The same seed gives the same solutions, and the same `random` boards, on any machine.

    Returns
    -------
    list of Solution
        A notebook shows the list as pictures.

    Raises
    ------
    InputError
        If the puzzle or an option cannot be used.

    Examples
    --------
    >>> drawn = everyfit.sample("calendar", "2026-04-08", number=3, seed=1)
    >>> len(set(drawn))
    3
    """
    show = presenter(format, None)
    number = _sample_size(number)
    job, settings, seed = load_with_seed(puzzle, options, when)
    space = open_space(job, settings)
    drawn = space.sample(number, seed)
    mention_empty(drawn)
    if number and not drawn:
        explain(space.solver, format.lower() == "color")
        log.info("%s", " ".join(["No solution.", *job.puzzle.likely_causes()]))
    elif len(drawn) < number:
        log.info("That is all of them: %s.", plural(len(drawn), "solution"))
    return SolutionList(map(show, drawn))
