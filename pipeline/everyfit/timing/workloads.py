"""The work that a report times, at its two sizes. A change here changes the node counts."""

from typing import Any, NamedTuple

from everyfit.budget import Meter
from everyfit.documents import Document
from everyfit.engines.tree import SLICE
from everyfit.inputs.jobs import load_job
from everyfit.kinds.table import parse_puzzle
from everyfit.model.job import Job, Options
from everyfit.queries.solver import Solver
from everyfit.timing.ladder import Ladder, Slow
from everyfit.timing.measuring import Repeats
from everyfit.timing.samples import MEMORY
from everyfit.timing.tiles import Framed

DATE = "2026-04-08"
EDGES = Framed(side=6, ring_colours=3, inner_colours=5, seed=4)
LONG_EDGES = Framed(side=7, ring_colours=5, inner_colours=6, seed=1)
Y_PENTOMINO: Document = {
    "kind": "packing",
    "board": "15x15",
    "pieces": {"Y": {"shape": "####/.#..", "count": 45}},
}
DOMINOES: Document = {"kind": "packing", "board": "14x14", "pieces": {"D": {"shape": "##", "count": 98}}}
ENGINES = ("pieces", "search", "fewest", "sweep")


class BenchSize(NamedTuple):
    quick: bool
    headline: Repeats
    ladder: Repeats
    calendar_step: int  # the baseline takes every so many targets
    random_boards: int


DEFAULT = BenchSize(False, Repeats(3, 7, 1.0), Repeats(2, 5, 0.2), 53, 10_000_000)
QUICK = BenchSize(True, Repeats(1, 3, 0.3), Repeats(1, 3, 0.03), 157, 1_000_000)


def _job(puzzle: str, **options: Any) -> Job:
    return load_job(puzzle, options)[0]


def _solvable_boards(number: int) -> list[str | int]:
    """Drawn beforehand, since drawing them takes the sweep's index, whatever the engine."""
    job = _job("bears", random=number, seed=1, solvable=True)
    codes = Solver(job, MEMORY).targets.batch(0, number, Meter()).codes
    return [job.puzzle.labels(code)["board"] for code in codes]


def _slices(count: int) -> int:
    """A budget that ends a search after this many slices, which is when budgets are looked at."""
    return count * SLICE - SLICE // 2


def ladders(size: BenchSize) -> list[Ladder]:
    if size.quick:
        dates, days = _job("calendar", where={"month": "Apr", "day": 8}), "8 April"
        boards, tiles, brief = 50, EDGES._replace(inner_colours=6), Slow(1, _slices(1), _slices(1))
        calendar = {("pieces", "first"): brief._replace(targets=2), ("pieces", "all"): brief}
        calendar["search", "all"] = calendar["fewest", "all"] = Slow(3)
        pentominoes = {("pieces", "first"): brief, ("pieces", "all"): brief}
    else:
        dates, days = _job("calendar"), "all dates"
        boards, tiles = 500, EDGES
        calendar = {
            ("pieces", "first"): Slow(4, _slices(5), _slices(5)),
            ("pieces", "all"): Slow(1, _slices(6), _slices(20)),
            ("search", "all"): Slow(16),
            ("fewest", "all"): Slow(16),
        }
        pentominoes = {
            ("pieces", "first"): Slow(1, _slices(20), _slices(6)),
            ("pieces", "all"): Slow(1, _slices(6), _slices(1)),
        }
    bears = _job("bears", boards=_solvable_boards(boards))
    return [
        Ladder("calendar", f"Calendar, {days}", dates, ENGINES, calendar),
        Ladder("bears", f"Bears, {boards} solvable boards", bears, ENGINES),
        Ladder(
            "pentominoes",
            "Pentominoes 6x10, distinct",
            _job("pentominoes-6x10", distinct=True),
            ENGINES,
            pentominoes,
        ),
        Ladder(
            "edges",
            tiles.title,
            Job(parse_puzzle({"name": "edges"} | tiles.document()), Options()),
            ("search", "auto"),
        ),
    ]
