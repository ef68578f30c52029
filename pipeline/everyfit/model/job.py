"""A job: a puzzle, a choice of targets, and the options that change the tables."""

import os
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import msgspec

from everyfit import limits
from everyfit.documents import Document
from everyfit.model.puzzle import Puzzle

Where: TypeAlias = dict[str, list[str]]  # groups and labels as the puzzle spells and orders them


class Options(msgspec.Struct, frozen=True, kw_only=True):
    where: Where = {}
    engine: str = "auto"
    prune: bool = True
    limit: Annotated[int, msgspec.Meta(ge=1, le=2**62)] | None = None
    distinct: bool = False
    boards: tuple[str, ...] = ()
    all_boards: bool = False
    random: Annotated[int, msgspec.Meta(ge=1, le=limits.RANDOM_BOARDS)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] | None = None
    solvable: bool = False
    exactly: Annotated[int, msgspec.Meta(ge=0, le=2**62)] | None = None
    weights: dict[str, Annotated[float, msgspec.Meta(ge=0)]] = {}


@dataclass(frozen=True)
class Job:
    puzzle: Puzzle
    options: Options

    def but(self, **options: Any) -> "Job":
        return Job(self.puzzle, msgspec.structs.replace(self.options, **options))

    def seeded(self) -> "Job":
        """The job with a seed of its own, if it draws boards and was given none."""
        needs_seed = self.options.random and self.options.seed is None
        return self.but(seed=int.from_bytes(os.urandom(4))) if needs_seed else self

    def unsettled(self) -> list[str]:
        """The names of the labels in which the chosen targets may differ."""
        options = self.options
        if 1 in (len(options.boards), options.random):
            return []
        choices = self.puzzle.choices | options.where
        return [name for name in self.puzzle.label_names if name not in choices or choices[name][1:]]

    def to_record(self) -> Document:
        return {"job": msgspec.to_builtins(self.options), "puzzle": self.puzzle.document}
