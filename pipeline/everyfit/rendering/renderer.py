"""The base class of renderers, which shows a solution as text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from everyfit.model.puzzle import Puzzle
from everyfit.model.solution import SolutionData
from everyfit.rendering.terminal import printed
from everyfit.rendering.text_rows import Styled


class Renderer(ABC):
    """Shows the solutions of one puzzle. Each kind names its subclass `RENDERER` in its module `renderer`.

    A kind with no board implements `board_text`. A kind with a board uses or subclasses `BoardRenderer`, which draws
    pictures too.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle

    @abstractmethod
    def board_text(self, solution: SolutionData) -> str:
        """Return the solution as plain text, with no heading and no final newline."""

    def board_in_colour(self, solution: SolutionData) -> Iterable[Styled]:
        """Return the solution as pairs of a text and its terminal style. Override to add colour to `board_text`."""
        return [(self.board_text(solution), "")]

    def rules(self) -> dict[str, str]:
        """Return the puzzle's rules in whole sentences, by heading, for the report, the booklet and the page's help."""
        return {}

    def plain(self, solution: SolutionData) -> str:
        """Return the heading and `board_text`, as `--format plain` prints them. Kinds do not override this."""
        return f"Solution for: {self.puzzle.heading(solution.labels)}:\n{self.board_text(solution)}"

    def in_colour(self, solution: SolutionData) -> str:
        """Return the title and `board_in_colour`, with a terminal's escape codes. Kinds do not override this."""
        return printed([(self.puzzle.title(solution.labels), "bold"), ("\n", ""), *self.board_in_colour(solution)])
