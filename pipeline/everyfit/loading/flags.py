"""The options that several commands share: the ones that every kind has, and the ones that each kind declares."""

from everyfit.engines.names import ENGINES
from everyfit.kinds.registry import KINDS, flags_of
from everyfit.model.flags import Flag

SOLVING = "run count solve sample"
COMMON = (
    Flag(
        "placed",
        "Keep only the solutions that have these pieces: a grid with _ for empty cells, or its file; - reads a pipe.",
        "FILE",
        commands=f"{SOLVING} hint dlx",
        python_type="str, path, Solution or list of int",
        python_help="Keep only the solutions that have these pieces: a grid with _ for empty cells, a file with such\n"
        "a grid, or a Solution. For an exact cover problem, give the numbers of options.",
    ),
    Flag(
        "limit",
        "Take at most N solutions of each target.",
        "N",
        int,
        commands="run count",
        python_help="Take at most this many solutions of each target.",
    ),
    Flag(
        "distinct",
        "Count solutions once that are turned or mirrored copies of each other.",
        commands=f"{SOLVING} design",
    ),
    Flag("best", "Keep only the solutions of each target that have its greatest score.", commands=SOLVING),
    Flag("count_only", "Store each target's count, and no solutions.", commands="run"),
    Flag(
        "no_flip",
        "Pieces may not be turned over.",
        commands=f"{SOLVING} hint play challenges design dlx",
        python_help="Pieces may not be turned over. flip=False says the same.",
    ),
    Flag("problem", "Which problem of a BurrTools file to take, from 1.", "N", int),
    Flag("matrix", "Read a CSV file as the 0/1 matrix of an exact cover, not as tiles.", commands=f"{SOLVING} dlx"),
)
METHOD = (
    Flag(
        "engine",
        f"The method: auto (the default), {', '.join(ENGINES[1:-1])} or {ENGINES[-1]}.",
        "NAME",
        commands=f"{SOLVING} design",
        section="Method",
    ),
    Flag(
        "no_prune",
        "Search without the flood fill.",
        commands=f"{SOLVING} design",
        section="Method",
        python_help="Search without the flood fill. prune=False says the same.",
    ),
)
# These options change no row of a result, and so are no part of a job.
MACHINE = (
    Flag(
        "jobs",
        "The cores to use; all by default.",
        "N",
        int,
        commands="run count sample hint design",
        section="Machine",
    ),
    Flag(
        "memory",
        "The memory for the engines' tables; 2GB by default.",
        "SIZE",
        python_type="str or int",
        python_help='The memory for the tables of the engines; "2GB" by default.',
        commands=f"{SOLVING} hint challenges design",
        section="Machine",
    ),
    Flag(
        "timeout",
        "Give up after this long, with status 124.",
        "SECONDS",
        float,
        python_help="Give up after this many seconds, and raise `TimeLimitError`.",
        commands="solve count sample hint",
        section="Machine",
    ),
    Flag(
        "scheduler", "Send the tasks to this Dask scheduler.", "ADDRESS", commands="run count design", section="Machine"
    ),
)


def all_flags() -> list[Flag]:
    return [*COMMON, *flags_of(*KINDS).values(), *METHOD, *MACHINE]


def flags_for(command: str) -> list[Flag]:
    """Return the shared options that a command takes on the command line."""
    return [flag for flag in keywords_for(command) if not flag.python_only]


def keywords_for(command: str) -> list[Flag]:
    """Return the shared options that are of use to a command's Python function."""
    return [flag for flag in all_flags() if command in flag.commands.split()]
