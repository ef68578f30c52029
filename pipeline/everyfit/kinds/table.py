"""The kinds of puzzle. Each is a package with the modules `puzzle`, `compile`, `rule` and `look`.

A module loads when it is first asked for, since compiling needs numba and a rule needs pyarrow.
"""

import importlib
from collections.abc import Sequence
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from everyfit.documents import Document, choose
from everyfit.errors import InputError
from everyfit.model.board import on_board
from everyfit.model.puzzle import Puzzle

if TYPE_CHECKING:
    from everyfit.looks.painter import Painter
    from everyfit.looks.printer import Printer
    from everyfit.rules.base import BaseRule

KINDS = ("packing", "terrain", "edges", "cover")


@cache
def module_of(kind: str, name: str) -> ModuleType:
    return importlib.import_module(f"everyfit.kinds.{kind}.{name}")


def file_keys() -> list[str]:
    """Those that a puzzle file of some kind may have."""
    return list(dict.fromkeys(key for kind in KINDS for key in module_of(kind, "puzzle").FILE.__struct_fields__))


def parse_puzzle(document: Document) -> Puzzle:
    """From a plain document, such as a run holds. It logs nothing."""
    if "kind" not in document:
        raise InputError(f"The puzzle needs a `kind` at the top of its file: {', '.join(KINDS)}.")
    puzzle: Puzzle = module_of(choose(str(document["kind"]), KINDS, "kind"), "puzzle").PARSE(document)
    return puzzle


def rule_for(puzzle: Puzzle, placements: Sequence[dict[str, Any]]) -> "BaseRule":
    """`placements` are the rows of that table."""
    rule: BaseRule = module_of(puzzle.kind, "rule").RULE(puzzle, placements)
    return rule


def printer_for(puzzle: Puzzle) -> "Printer":
    printer: Printer = module_of(puzzle.kind, "look").PAINTER(puzzle)
    return printer


def painter_for(puzzle: Puzzle) -> "Painter[Any]":
    painter: Painter[Any] = module_of(puzzle.kind, "look").PAINTER(on_board(puzzle, "A picture"))
    return painter
