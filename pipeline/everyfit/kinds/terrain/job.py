"""The job of a terrain puzzle, whose targets are boards: listed ones, random ones, or every possible board."""

import datetime
import math
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec

from everyfit.errors import InputError, option, plural
from everyfit.kinds.board.job import BoardJob
from everyfit.kinds.terrain.boardfile import board_text, name_of, read_boards, with_name
from everyfit.kinds.terrain.puzzle import Terrain
from everyfit.model.job import Options
from everyfit.model.puzzle import Codes, Labels, Puzzle
from everyfit.model.solution import SolutionData
from everyfit.validation import limits
from everyfit.validation.documents import Document, choose

SOURCES = ("board", "boards", "random", "all_boards")
RANDOM_OPTIONS = ("seed", "solvable", "exactly", "weights")


class TerrainOptions(Options, frozen=True, kw_only=True):
    boards: tuple[str, ...] = ()
    all_boards: bool = False
    random: Annotated[int, msgspec.Meta(ge=1, le=limits.RANDOM_BOARDS)] | None = None
    solvable: bool = False
    exactly: Annotated[int, msgspec.Meta(ge=0, le=2**62)] | None = None
    weights: dict[str, Annotated[float, msgspec.Meta(ge=0)]] = {}  # noqa: RUF012


class TerrainJob(BoardJob):
    OPTIONS = TerrainOptions
    puzzle: Terrain
    options: TerrainOptions

    @classmethod
    def parse(cls, puzzle: Puzzle, given: Document) -> Self:
        assert isinstance(puzzle, Terrain)
        given = _without_blanks(given)
        _check_sources(given)
        rest = {key: value for key, value in given.items() if key != "board"}
        boards = _parse_boards(puzzle, [given["board"]] if "board" in given else given.get("boards"))
        job = super().parse(puzzle, rest | {"boards": boards if _given(given, SOURCES) else puzzle.drawn_ground})
        options = job.options
        weights = _parse_weights(puzzle, options.weights)
        if options.all_boards:
            limits.check(job.size, limits.CENSUS_BOARDS, "boards for a census")
        if options.distinct and options.exactly is not None:
            raise InputError(
                f"{option('exactly')} counts all of a board's solutions, so it does not go with {option('distinct')}."
            )
        if options.solvable and options.exactly == 0:
            raise InputError(f"No board goes with both {option('solvable', True)} and {option('exactly', 0)}.")
        return job.but(weights=weights)

    @classmethod
    def merge(cls, from_file: Document, overrides: Document) -> Document:
        """A source of boards in the command replaces the file's source, and the options that went with it."""
        dropped: tuple[str, ...] = ()
        if _given(overrides, SOURCES):
            dropped = SOURCES if "random" in overrides else SOURCES + RANDOM_OPTIONS
        return {key: value for key, value in from_file.items() if key not in dropped} | overrides

    @property
    def size(self) -> int:
        """The number of boards, which is 0 until a source is chosen."""
        if self.options.all_boards:
            return int(len(self.puzzle.grounds) ** len(self.puzzle.board.cells))
        return self.options.random or len(self.options.boards)

    def narrowed(self, when: str | datetime.date) -> Self:
        if self.size and self.options.boards != (self.puzzle.drawn_ground or None):
            raise InputError(f"Choose the target with {str(when)!r}, or with options or a job file, but not with both.")
        return self.but(boards=(self.puzzle.parse_board(str(when)),))

    def for_challenges(self, seed: int) -> Self:
        """With no boards chosen, challenges get an endless supply of boards that have just one solution."""
        return self if self.size else self.but(random=limits.RANDOM_BOARDS, exactly=1, seed=seed)

    def with_targets_listed(self, codes: Callable[[], Codes]) -> Self:
        if not self.is_random:
            return self
        boards = tuple(str(self.puzzle.labels(code)["board"]) for code in codes())
        return self.but(boards=boards, random=None, seed=None, solvable=False, exactly=None, weights={})

    def with_placed_text(self, text: str, or_today: bool) -> Self:
        try:
            return super().with_placed_text(text, or_today)
        except InputError as error:
            if marked := _marked_cell(text, self.puzzle):
                raise InputError(
                    f"{marked!r} is a piece with its mark, as the coloured board shows it. A grid has one word for "
                    f"each cell; {option('format', 'plain')} prints one."
                ) from error
            raise

    def with_placed_solution(self, solution: SolutionData) -> Self:
        job = self if self.size else self.narrowed(str(solution.labels["board"]))
        return super(TerrainJob, job).with_placed_solution(solution)

    @property
    def is_random(self) -> bool:
        return bool(self.options.random)

    @property
    def is_filtered(self) -> bool:
        return self.options.solvable or self.options.exactly is not None

    @property
    def stores_unsolvable(self) -> bool:
        return not self.options.all_boards

    @property
    def target_names(self) -> list[str]:
        return list(map(name_of, self.options.boards))

    def lone_labels(self) -> Labels:
        return {"board": self.options.boards[0]} if len(self.options.boards) == 1 else {}

    def unsettled(self) -> list[str]:
        return [] if self.size == 1 else ["board"]

    def terms(self) -> dict[str, str]:
        weights = ", ".join(f"{letter} {weight:g}" for letter, weight in self.options.weights.items())
        return {"Boards": self._source_in_words(), "Weights": weights}

    def _source_in_words(self) -> str:
        options = self.options
        if options.all_boards:
            return "Every possible board."
        if not options.random:
            return f"{len(options.boards):,} given." if options.boards else ""
        words = f"{options.random:,} at random, with seed {options.seed}."
        if self.is_filtered:
            wanted = "a solution" if options.exactly is None else f"exactly {plural(options.exactly, 'solution')}"
            words += f" Only boards with {wanted} were drawn, so they do not show how common such boards are."
        return words

    def label_values(self, name: str, given: Any) -> list[Any]:
        """A list may be the rows of one board, or several boards."""
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        several = is_list and all(isinstance(item, str) and len(item) >= self.puzzle.code_width for item in given)
        return [self.puzzle.parse_board(board_text(board)) for board in (given if several else [given])]


def _given(options: Document, keys: Iterable[str]) -> list[str]:
    return [key for key in keys if options.get(key, False) is not False]


def _without_blanks(given: Document) -> Document:
    """Drop the empty `weights`, and the empty `boards` beside another source, that a run records."""
    blanks: Document = {"weights": {}, "boards": []} if len(_given(given, SOURCES)) > 1 else {"weights": {}}
    return {
        key: value for key, value in given.items() if not (isinstance(value, dict | list) and value == blanks.get(key))
    }


def _check_sources(given: Document) -> None:
    sources = _given(given, SOURCES)
    if len(sources) > 1:
        raise InputError(f"Give one source of boards, not both {option(sources[0])} and {option(sources[1])}.")
    random_options = _given(given, RANDOM_OPTIONS)
    if random_options and sources != ["random"]:
        raise InputError(f"{option(random_options[0])} goes with {option('random', 'N')}.")
    if re.search(r"\.\w+$", str(given.get("board", ""))):
        raise InputError(f"{option('board')} takes one board. For a file, use {option('boards', given['board'])}.")


def _marked_cell(text: str, puzzle: Terrain) -> str | None:
    """Find a piece's name followed by a mark, such as "A B", as the coloured board prints a cell.

    The coloured board's wider spaces tell it from a grid that has a mark in place of a piece's letter.
    """
    if not re.search(r"\S  +\S", text):
        return None
    names = dict(puzzle.columns)
    pairs = re.findall(r"(?=(?<!\w)(\w+) (\w+))", text)
    return next((f"{name} {mark}" for name, mark in pairs if name in names and mark in puzzle.marks), None)


def _parse_boards(puzzle: Terrain, given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    if isinstance(given, str | os.PathLike):
        if not os.path.exists(Path(given).expanduser()):  # noqa: PTH110 (false for a name too long to be a file)
            raise InputError(
                f"There is no file {str(given)[:200]!r}. "
                f"{option('boards')} takes a file, and {option('board')} one board."
            )
        return read_boards(Path(given).expanduser(), puzzle)
    if not hasattr(given, "__len__") or not len(given):
        raise InputError("`boards` must be a file, or a list of at least one board.")
    limits.check(len(given), limits.TARGETS, "boards")
    return tuple(_parse_board(puzzle, board) for board in given)


def _parse_board(puzzle: Terrain, given: Any) -> str:
    if isinstance(given, dict) and given.keys() == {"name", "board"}:
        return with_name(_parse_board(puzzle, given["board"]), str(given["name"]))
    return puzzle.parse_board(board_text(given))


def _parse_weights(puzzle: Terrain, given: dict[str, float]) -> dict[str, float]:
    names = {name: letter for letter, name in puzzle.grounds if name} | {letter: letter for letter in puzzle.letters}
    weights = {names[choose(key, names, "ground")]: weight for key, weight in given.items()}
    if given and (len(weights) < len(puzzle.letters) or not 0 < sum(weights.values()) < math.inf):
        raise InputError(f"`weights` needs a number for each of {', '.join(puzzle.letters)}, not all of them 0.")
    return {letter: weights[letter] for letter in puzzle.letters if weights}


JOB = TerrainJob
