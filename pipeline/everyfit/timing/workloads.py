"""Lists the work that a report times.

A change to the work, here or in `puzzles/`, changes the counts. Publish the measurements again after one.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

PUZZLES = Path(__file__).with_name("puzzles")
DATE = "2026-04-08"
BASELINE_STEP = {False: 53, True: 157}  # calendar.c solves one date in this many; keyed by `quick`
# The ways to do a workload in this process. Any other `how` is a command line, which gets a process of its own.
DISTINCT = "count --distinct"
WARM = ("count", DISTINCT)
SEARCH = "the baseline's dates, by `search`"
LOAD = "one date of the last run"


def puzzle_named(name: str) -> str:
    """Return the path of the file with this name in `puzzles/`, or else the name, for a built-in puzzle."""
    return next(map(str, PUZZLES.glob(f"{name}.*")), name)


class Workload(NamedTuple):
    """One row of the report's tables."""

    name: str  # for a count, this is also the name of the puzzle
    title: str
    solutions: int | None  # the known count, which every method must give
    how: str = "count"
    beside: Literal["calendar.c", "edges.c", "xcover", "one core", None] = None  # the baseline to compare with
    cores: Literal["one", "all", None] = "one"
    size: Literal["full", "quick", "both"] = "full"  # the reports that include the workload


DOMINO_TILINGS = 112_202_208_776_036_178_000_000
DOMINO_TILINGS_20 = 1269984011256235834242602753102293934298576249856
TETROMINO_TILINGS_12 = 13664822582333502156627512
PENTOMINO_TILINGS = 25512151653366996753554249903093383391353118330183309
BEARS = "run bears --seed 1 --random"
GROUPS = {
    "Calendars and bears": [
        Workload(
            "calendar-run", "Solve and store the calendar", 4_937_780, "run calendar", "calendar.c", "all", "both"
        ),
        Workload("calendar-load", "Load one date from the stored calendar", 661, LOAD, cores=None, size="both"),
        Workload("calendar", "Count the calendar's solutions", 4_937_780, beside="calendar.c", size="both"),
        Workload("calendar-search", "Count the calendar one date at a time", None, SEARCH, "calendar.c", size="both"),
        Workload("calendar-solve", "Solve one calendar date", None, f"solve calendar {DATE}", cores=None, size="both"),
        Workload("help", "Show the help", None, "--help", cores=None, size="both"),
        Workload("hex-calendar", "Solve and store the hexagonal calendar", 1_248_866, "run hex-calendar", cores="all"),
        Workload(
            "bears-random",
            "Solve and store a million bears boards",
            51_688,
            f"{BEARS} 1000000",
            cores="all",
            size="quick",
        ),
        Workload("bears-random", "Solve and store ten million bears boards", 519_099, f"{BEARS} 10000000", cores="all"),
        Workload("bears-census", "Solve and store every bears board", 2_239_488, "run bears --all-boards", cores="all"),
    ],
    "Tiles, packings and solids": [
        Workload("edges", "Match the edges of tiles in a 6x6 frame", 256, beside="edges.c", size="both"),
        Workload("edges-long", "Match the edges of tiles in a 7x7 frame", 8, beside="one core", cores="all"),
        Workload(
            "pentominoes-6x10", "Pack the pentominoes into a 6x10 rectangle", 2339, DISTINCT, "xcover", size="both"
        ),
        Workload("iq-puzzler-pro", "Fill the flat board of IQ Puzzler Pro", 4_331_140, size="both"),
        Workload("y-pentomino-15x15", "Tile a 15x15 square with Y pentominoes", 1696, cores="all"),
        Workload("dominoes-14x14", "Tile a 14x14 square with dominoes", DOMINO_TILINGS, size="both"),
        Workload("pentominoes-2x5x6", "Pack the pentominoes into a 2x5x6 box", 264, DISTINCT, size="both"),
        Workload("pentominoes-3x4x5", "Pack the pentominoes into a 3x4x5 box", 3940, DISTINCT),
        Workload("bedlam", "Assemble the Bedlam cube", 19_186, DISTINCT),
        Workload("hexiamonds-6x6", "Pack the hexiamonds into a 6x6 rhombus", 156, DISTINCT, size="both"),
        Workload("iq-puzzler-pyramid", "Build the pyramid of IQ Puzzler Pro", 3340, DISTINCT),
        Workload("proof", "Prove that the hexominoes cannot fill a 14x15 rectangle", 0, size="both"),
    ],
    "Large counts": [
        Workload("dominoes-20x20", "Tile a 20x20 square with dominoes", DOMINO_TILINGS_20),
        Workload("tetrominoes-10x10", "Tile a 10x10 square with tetrominoes", 72_713_560_548_906_621),
        Workload("tetrominoes-12x12", "Tile a 12x12 square with tetrominoes", TETROMINO_TILINGS_12, cores="all"),
        Workload("pentominoes-any-5x60", "Tile a 5x60 rectangle with pentominoes", PENTOMINO_TILINGS, size="both"),
    ],
    "Exact cover, from DLX files": [
        Workload("dlx/queens-14", "Place 14 queens so that none attacks another", 365_596, beside="xcover"),
        Workload("dlx/langford-12", "Arrange 12 Langford pairs", 216_288, beside="xcover"),
        Workload("dlx/sudoku-16-clues", "Complete a sudoku that has 16 clues", 507_806, beside="xcover"),
        Workload("dlx/pentominoes-6x10", "Pack the pentominoes into 6x10, from a DLX file", 2339, beside="xcover"),
        # This would take xcover too long.
        Workload("dlx/y-pentomino-10x20", "Tile a 10x20 rectangle with Y pentominoes", 242_820, size="both"),
        Workload("dlx/hexiamonds-hexagon-7x8", "Pack the hexiamonds into a hexagon", 5885, beside="xcover"),
        Workload("dlx/polyhexes34-hexagon", "Pack trihexes and tetrahexes into a hexagon", 147_480, beside="xcover"),
        Workload("dlx/tetraboloes-5x7-3021", "Pack the tetraboloes into a 5x7 shape", 5274, beside="xcover"),
        Workload("dlx/debruijn-3-3", "Count the ternary de Bruijn sequences of order 3", 373_248, beside="xcover"),
        # This has bounds on items, which xcover does not support.
        Workload("dlx/dominating-queens-8", "Place 5 queens that dominate a chessboard", 4860, size="both"),
        Workload("dlx/tetrominoes-6x8", "Tile a 6x8 rectangle with tetrominoes", 420_976, size="both"),
        Workload("dlx/partridge-6", "Show that the partridge puzzle of order 6 has no solution", 0),
    ],
}


def workloads(quick: bool) -> list[Workload]:
    return [work for group in GROUPS.values() for work in group if work.size in ("both", "quick" if quick else "full")]


class Sample(NamedTuple):
    """The part of the work that a slow engine does.

    It takes `targets` targets, and gives each at most `unpruned` or `pruned` slices of the search. None sets no limit.
    """

    targets: int
    unpruned: int | None = None
    pruned: int | None = None


PACKING = ("pieces --no-prune", "pieces", "search --no-prune", "search", "fewest", "sweep --no-prune", "sweep")
TILINGS = ("search", "fewest", "sweep", "frontier")
TILES = ("search --no-prune", "search", "auto --no-prune", "auto")


class Ladder(NamedTuple):
    """One piece of work, and the rungs to time on it."""

    name: str
    title: str
    puzzle: str
    options: Mapping[str, Any] = {}
    slow: Mapping[str, Sample] = {}  # the samples for slow engines, by "ENGINE GOAL"
    rungs: tuple[str, ...] = PACKING  # the last does the whole work, and the others are checked against it
    goals: tuple[str, ...] = ("first", "all")


def ladders(quick: bool) -> list[Ladder]:
    if quick:
        days = "only 7 dates, 8 April on each weekday"
        where = {"month": "Apr", "day": 8}
        boards = 50
        tiles = "edges-quick"
        dates = {"pieces first": Sample(2, 1, 1), "pieces all": Sample(1, 1, 1)}
        box = dict.fromkeys(dates, Sample(1, 1, 1))
    else:
        days = "all dates"
        where = {}
        boards = 500
        tiles = "edges"
        dates = {"pieces first": Sample(4, 5, 5), "pieces all": Sample(1, 6, 20)}
        box = {"pieces first": Sample(1, 20, 6), "pieces all": Sample(1, 6, 1)}
    dates |= dict.fromkeys(("search all", "fewest all"), Sample(3 if quick else 16))
    return [
        Ladder("calendar", f"The calendar, for {days}", "calendar", {"where": where}, dates),
        Ladder(
            "bears", f"The bears, on {boards} solvable boards", "bears", {"random": boards, "seed": 1, "solvable": True}
        ),
        Ladder(
            "pentominoes",
            "Distinct packings of the pentominoes in a 6x10 rectangle",
            "pentominoes-6x10",
            {"distinct": True},
            box,
        ),
        Ladder(
            "tilings",
            "Tilings of an 8x8 square with tetrominoes",
            "tetrominoes-8x8",
            slow=dict.fromkeys(("search all", "fewest all") if quick else ("search all",), Sample(1, pruned=2)),
            rungs=TILINGS,
            goals=("all",),
        ),
        Ladder("edges", f"Edge-matching tiles in a 6x6 frame, with {9 if quick else 8} colours", tiles, rungs=TILES),
    ]
