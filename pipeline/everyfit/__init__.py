"""Find every solution of a placement puzzle: packing, terrain, edge matching or exact cover.

A puzzle is the name of a built-in one, a TOML file, or a dict with a file's keys. A puzzle may pose many problems,
which are called targets: each date of a calendar is one. A placement is one piece in one orientation and position.

Solve         count, solve, iter_solutions, sample, solution_set, hint
Store         run, run_all, open_run, verify, diff, export, report
Make          challenges, design, draw, play
Exact cover   covers, cover_puzzle, dlx
Look around   list_puzzles, puzzle_text, bench
Exercises     the modules bears and edges

Each function's docstring lists its options, as in `help(everyfit.count)`. Bad input raises `InputError`, and messages
go to the logger "everyfit". The names in `__all__` are the public ones, and they stay.

Examples
--------
>>> import everyfit
>>> everyfit.count("calendar", "2027-01-01")
1744
>>> everyfit.count({"kind": "packing", "board": "3x20", "pieces": "pentominoes"}, distinct=True)
2
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from everyfit import bears, edges
    from everyfit.api.builtin_puzzles import list_puzzles, puzzle_text
    from everyfit.api.challenges import challenges
    from everyfit.api.count import count
    from everyfit.api.design import design
    from everyfit.api.diff import diff
    from everyfit.api.draw import draw
    from everyfit.api.exact_cover import cover_puzzle, covers, dlx
    from everyfit.api.export import export
    from everyfit.api.hint import Hint, hint
    from everyfit.api.play import play
    from everyfit.api.report import report
    from everyfit.api.run import run
    from everyfit.api.run_all import run_all
    from everyfit.api.solution_set import SolutionSet, sample, solution_set
    from everyfit.api.solve import iter_solutions, solve
    from everyfit.api.stored_run import Run, open_run
    from everyfit.api.verify import verify
    from everyfit.errors import EveryfitError, IncompleteRunWarning, InputError, TimeLimitError
    from everyfit.outputs.solution import Solution
    from everyfit.runner.estimator import Estimate
    from everyfit.timing.bench import bench

__version__ = "0.3.0"
__all__ = [
    "Estimate",
    "EveryfitError",
    "Hint",
    "IncompleteRunWarning",
    "InputError",
    "Run",
    "Solution",
    "SolutionSet",
    "TimeLimitError",
    "__version__",
    "bears",
    "bench",
    "challenges",
    "count",
    "cover_puzzle",
    "covers",
    "design",
    "diff",
    "dlx",
    "draw",
    "edges",
    "export",
    "hint",
    "iter_solutions",
    "list_puzzles",
    "open_run",
    "play",
    "puzzle_text",
    "report",
    "run",
    "run_all",
    "sample",
    "solution_set",
    "solve",
    "verify",
]

# Libraries such as pandas take longer to import than most commands take to run, so each name loads on first use.
_NAMES_BY_MODULE = {
    "api.challenges": ["challenges"],
    "api.count": ["count"],
    "api.exact_cover": ["cover_puzzle", "covers", "dlx"],
    "api.design": ["design"],
    "api.diff": ["diff"],
    "api.draw": ["draw"],
    "api.hint": ["Hint", "hint"],
    "api.play": ["play"],
    "api.builtin_puzzles": ["list_puzzles", "puzzle_text"],
    "api.report": ["report"],
    "api.export": ["export"],
    "api.run": ["run"],
    "api.run_all": ["run_all"],
    "api.solution_set": ["SolutionSet", "sample", "solution_set"],
    "api.solve": ["iter_solutions", "solve"],
    "api.stored_run": ["Run", "open_run"],
    "api.verify": ["verify"],
    "errors": ["EveryfitError", "IncompleteRunWarning", "InputError", "TimeLimitError"],
    "runner.estimator": ["Estimate"],
    "timing.bench": ["bench"],
    "outputs.solution": ["Solution"],
}


def __getattr__(name: str) -> Any:
    if name in ("bears", "edges"):
        return importlib.import_module(f"everyfit.{name}")
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(importlib.import_module(f"everyfit.{module}"), name)
    raise AttributeError(f"module 'everyfit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
