"""The work that a report times. A change here, or in `puzzles/`, changes the counts, so publish again after it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

PUZZLES = Path(__file__).with_name("puzzles")
DATE = "2026-04-08"
BASELINE_STEP = {False: 53, True: 157}  # calendar.c takes every so many dates; by `quick`
WARM = ("count", "count --distinct")  # done in this process; any other command gets its own
SEARCH, LOAD = "the baseline's dates, by `search`", "one date of the last run"  # these are no commands


def puzzle_named(name: str) -> str:
    """The file in `puzzles/`, or else the built-in puzzle."""
    return next(map(str, PUZZLES.glob(f"{name}.*")), name)


class Workload(NamedTuple):
    name: str  # and that of its puzzle, if it is a count
    title: str
    solutions: int | None  # the known count, which every method must give
    how: str = "count"
    beside: Literal["calendar.c", "edges.c", "xcover", "one core", None] = None
    cores: Literal["one", "all", None] = "one"
    size: Literal["full", "quick", "both"] = "full"


W, DISTINCT, DOMINOES = Workload, WARM[1], 112_202_208_776_036_178_000_000
BEARS = "run bears --seed 1 --random"
GROUPS = {
    "Calendars and bears": [
        W("calendar-run", "Store the calendar", 4_937_780, "run calendar", "calendar.c", "all", "both"),
        W("calendar-load", "Open that run and load one date", 661, LOAD, cores=None, size="both"),
        W("calendar", "Count the calendar", 4_937_780, beside="calendar.c", size="both"),
        W("calendar-search", "Count it date by date", None, SEARCH, "calendar.c", size="both"),
        W("calendar-solve", "Solve one date", None, f"solve calendar {DATE}", cores=None, size="both"),
        W("help", "Show the help", None, "--help", cores=None, size="both"),
        W("hex-calendar", "Store the hexagonal calendar", 1_248_866, "run hex-calendar", cores="all"),
        W("bears-random", "Store a million bears boards", 51_688, f"{BEARS} 1000000", cores="all", size="quick"),
        W("bears-random", "Store ten million bears boards", 519_099, f"{BEARS} 10000000", cores="all"),
        W("bears-census", "Store all bears boards", 2_239_488, "run bears --all-boards", cores="all"),
    ],
    "Tiles, packings and solids": [
        W("edges", "Framed tiles 6x6", 256, beside="edges.c", size="both"),
        W("edges-long", "Framed tiles 7x7", 8, beside="one core", cores="all"),
        W("pentominoes-6x10", "Pentominoes 6x10", 2339, DISTINCT, "xcover", size="both"),
        W("iq-puzzler-pro", "IQ Puzzler Pro", 4_331_140, size="both"),
        W("y-pentomino-15x15", "Y pentomino 15x15", 1696, cores="all"),
        W("dominoes-14x14", "Dominoes 14x14", DOMINOES, size="both"),
        W("pentominoes-2x5x6", "Pentominoes 2x5x6", 264, DISTINCT, size="both"),
        W("pentominoes-3x4x5", "Pentominoes 3x4x5", 3940, DISTINCT),
        W("bedlam", "Bedlam cube", 19_186, DISTINCT),
        W("hexiamonds-6x6", "Hexiamonds 6x6", 156, DISTINCT, size="both"),
        W("iq-puzzler-pyramid", "IQ Puzzler Pro's pyramid", 3340, DISTINCT),
        W("proof", "Hexominoes 14x15, impossible", 0, size="both"),
    ],
    "Exact cover, from DLX files": [
        W("dlx/queens-14", "14 queens", 365_596, beside="xcover"),
        W("dlx/langford-12", "Langford pairs 12", 216_288, beside="xcover"),
        W("dlx/sudoku-16-clues", "Sudoku with 16 clues", 507_806, beside="xcover"),
        W("dlx/pentominoes-6x10", "Pentominoes 6x10 as DLX", 2339, beside="xcover"),
        W("dlx/y-pentomino-10x20", "Y pentomino 10x20", 242_820, size="both"),  # too long for xcover
        W("dlx/hexiamonds-hexagon-7x8", "Hexiamonds in a hexagon", 5885, beside="xcover"),
        W("dlx/polyhexes34-hexagon", "Polyhexes in a hexagon", 147_480, beside="xcover"),
        W("dlx/tetraboloes-5x7-3021", "Tetraboloes 5x7", 5274, beside="xcover"),
        W("dlx/debruijn-3-3", "De Bruijn sequences", 373_248, beside="xcover"),
        W("dlx/dominating-queens-8", "Dominating queens 8x8", 4860, size="both"),  # xcover takes no bounds
        W("dlx/tetrominoes-6x8", "Tetrominoes 6x8", 420_976, size="both"),
        W("dlx/partridge-6", "Partridge 6", 0),
    ],
}


def workloads(quick: bool) -> list[Workload]:
    return [work for group in GROUPS.values() for work in group if work.size in ("both", "quick" if quick else "full")]


class Slow(NamedTuple):
    """How much of the work a slow engine does: some targets, each for so many slices without and with pruning."""

    targets: int
    plain: int | None = None
    pruned: int | None = None


PACKING = ("pieces --no-prune", "pieces", "search --no-prune", "search", "fewest", "sweep --no-prune", "sweep")
TILES = ("search --no-prune", "search", "auto --no-prune", "auto")


class Ladder(NamedTuple):
    name: str
    title: str
    puzzle: str
    options: Mapping[str, Any] = {}
    slow: Mapping[str, Slow] = {}  # by engine and goal
    rungs: tuple[str, ...] = PACKING  # the last does the whole work, and the others are checked against it


def ladders(quick: bool) -> list[Ladder]:
    if quick:
        days, where, boards, tiles = "8 April", {"month": "Apr", "day": 8}, 50, "edges-quick"
        dates = {"pieces first": Slow(2, 1, 1), "pieces all": Slow(1, 1, 1)}
        box = dict.fromkeys(dates, Slow(1, 1, 1))
    else:
        days, where, boards, tiles = "all dates", {}, 500, "edges"
        dates = {"pieces first": Slow(4, 5, 5), "pieces all": Slow(1, 6, 20)}
        box = {"pieces first": Slow(1, 20, 6), "pieces all": Slow(1, 6, 1)}
    dates |= dict.fromkeys(("search all", "fewest all"), Slow(3 if quick else 16))
    return [
        Ladder("calendar", f"Calendar, {days}", "calendar", {"where": where}, dates),
        Ladder("bears", f"Bears, {boards} solvable boards", "bears", {"random": boards, "seed": 1, "solvable": True}),
        Ladder("pentominoes", "Pentominoes 6x10, distinct", "pentominoes-6x10", {"distinct": True}, box),
        Ladder("edges", f"Framed tiles 6x6, {9 if quick else 8} colours", tiles, rungs=TILES),
    ]
