"""`everyfit.challenges`: starting positions that have one solution, as a table and as a booklet."""

import logging
import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from everyfit.api.options import Keywords, When, documents_options, load_with_seed
from everyfit.errors import InputError, option, plural
from everyfit.loading.library import PathLike, Source
from everyfit.model import tables
from everyfit.model.board import on_board
from everyfit.model.job import Job
from everyfit.outputs.booklet import render_booklet
from everyfit.outputs.saving import save
from everyfit.queries.challenges import Challenge, ChallengeMaker
from everyfit.queries.solver import Solver
from everyfit.rendering.plain_grid import grid
from everyfit.runtime.progress import measured, watched
from everyfit.validation import limits
from everyfit.validation.arguments import checked

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("everyfit")
COLUMNS = ("placed", "free_pieces", "effort")


@documents_options("challenges")
@checked
@watched("Making challenges")
def challenges(
    puzzle: Source,
    when: When = None,
    *,
    number: int = 24,
    free_pieces: int | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    **options: Unpack[Keywords],
) -> "pd.DataFrame":
    """Make starting positions that have exactly one solution, as in the booklet of a puzzle toy.

    Each challenge is a random solution from which pieces are removed while the solution stays unique.

    Parameters
    ----------
    puzzle : str, path or dict
        The name of a built-in puzzle, a puzzle file or a job file, or a dict with the keys of either file.
    when : str or date, optional
        One target: a date such as "2026-04-08" or "today", labels such as "Thu 8 Apr", or a terrain board.
        By default, all the puzzle's targets are chosen.
    number : int
        How many challenges to make, up to 10,000. The result has fewer if no more are found.
    free_pieces : int, optional
        How many pieces the player is left to place. By default, no further piece can be removed from a challenge.
    out : path, optional
        A folder for `challenges.parquet`, which holds the table, and for `booklet.html`, which is ready to print.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.
    seed : int, optional
        The same seed gives the same challenges.

    Returns
    -------
    pandas.DataFrame
        A row for each challenge, easiest first: the target's labels, the grid `placed`, `free_pieces`, and `effort`,
        which is the number of moves that a search makes to find the solution and to rule out any other. With
        `dates`, the last column is the earliest `date` that the target stands for.

    Raises
    ------
    InputError
        If the puzzle or an option cannot be used, or the puzzle has no board.

    Examples
    --------
    >>> table = everyfit.challenges("calendar", "2026-04-08", number=2, free_pieces=3, seed=1)
    >>> table["free_pieces"].tolist()
    [3, 3]
    >>> everyfit.count("calendar", "2026-04-08", placed=table["placed"][0])
    1
    """
    for name, value in ("number", number), ("free_pieces", free_pieces):
        if value is not None and value < 1:
            raise InputError(f"{option(name)} must be at least 1, not {value}.")
    limits.check(int(number), limits.CHALLENGES, "challenges")
    folder = None if out is None else Path(out).expanduser()
    if folder and os.path.isfile(folder):  # noqa: PTH113 (false for a name too long to be a file)
        raise InputError(f"{folder} is a file, and {option('out')} takes a folder.")
    job, settings, seed = load_with_seed(puzzle, options, when)
    job.refuse_best("challenges")
    board = on_board(job.puzzle, "A challenge")
    if job.options.placed:
        raise InputError(f"Challenges choose their own pieces to place, so they take no {option('placed')}.")
    clashes = [name for name in COLUMNS if name in board.label_names]
    if clashes:
        raise InputError(f"The table of challenges has a column {clashes[0]!r}. Give that group another name.")
    solver = Solver(job.for_challenges(seed).but(limit=None, distinct=False), settings.memory_bytes)
    most = solver.request.problem.longest
    if free_pieces and free_pieces > most:
        raise InputError(f"{option('free_pieces')} cannot be {free_pieces}: no solution has over {most:,} pieces.")

    maker = ChallengeMaker(solver, seed, free_pieces and int(free_pieces))
    found: list[Challenge] = []
    with measured(lambda: len(found) / number):
        found.extend(islice(maker, int(number)))
    found.sort(key=lambda challenge: (challenge.effort, challenge.free_pieces))
    if len(found) < number:
        log.warning("%s", _shortfall(maker, len(found), int(number)))
    table = _table(job, found)
    if folder and found:
        page = render_booklet(board, found, seed)
        stream = pa.BufferOutputStream()
        pq.write_table(table, stream)
        save(stream.getvalue().to_pybytes(), folder / "challenges.parquet", make_folder=True)
        save(page, folder / "booklet.html")
    frame: pd.DataFrame = table.to_pandas()
    if dates := job.target_dates({}):
        sizes = [len(labels) for labels in board.choices.values()]
        ids = [np.ravel_multi_index(tuple(challenge.code), sizes) for challenge in found]
        frame["date"] = tables.dates_of(np.array(ids, np.int64), dates)
    return frame


def _shortfall(maker: ChallengeMaker, found: int, number: int) -> str:
    """Say why fewer challenges were found than were asked for."""
    what = f"only {plural(found, 'challenge')}" if found else "no challenge"
    if maker.free_pieces:
        what += f" with {plural(maker.free_pieces, 'free piece')}"
    if maker.gravity:
        what += " whose given pieces can stand"
    if maker.gave_up:
        return f"Found {what} of the {number:,} asked for, and then none for a long while. There may be more."
    causes = [] if found else maker.compiled.puzzle.likely_causes()
    return " ".join([f"There {'are' if found > 1 else 'is'} {what}, and you asked for {number:,}.", *causes])


def _table(job: Job, found: Sequence[Challenge]) -> Any:
    codes = np.stack([challenge.code for challenge in found]) if found else job.puzzle.no_codes
    columns = (
        tables.texts([grid(challenge.start) + "\n" for challenge in found]),
        np.array([challenge.free_pieces for challenge in found], np.int64),
        np.array([challenge.effort for challenge in found], np.int64),
    )
    return tables.table(job.puzzle.label_columns(codes) | dict(zip(COLUMNS, columns, strict=True)))
