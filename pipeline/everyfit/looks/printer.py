"""A solution as text, which is all the look that a puzzle with no board has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from everyfit.looks.rows import Styled
from everyfit.looks.terminal import printed
from everyfit.model.puzzle import Puzzle
from everyfit.model.solution import Arrangement


class Printer(ABC):
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle

    @abstractmethod
    def board_text(self, solution: Arrangement) -> str:
        """All that stands below the heading."""

    def board_in_colour(self, solution: Arrangement) -> Iterable[Styled]:
        return [(self.board_text(solution), "")]

    def plain(self, solution: Arrangement) -> str:
        return f"Solution for: {self.puzzle.heading(solution.labels)}:\n{self.board_text(solution)}"

    def in_colour(self, solution: Arrangement) -> str:
        return printed([(self.puzzle.title(solution.labels), "bold"), ("\n", ""), *self.board_in_colour(solution)])
