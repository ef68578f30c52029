"""An exact cover as text: each option's number and items."""

from everyfit.looks.printer import Printer
from everyfit.model.solution import Arrangement


class CoverPrinter(Printer):
    def board_text(self, solution: Arrangement) -> str:
        width = max(map(len, solution.pieces), default=0)
        lines = [f"{number:>{width}}: {' '.join(option.marks)}" for number, option in solution.pieces.items()]
        return "\n".join(lines) or "(no options)"


PAINTER = CoverPrinter
