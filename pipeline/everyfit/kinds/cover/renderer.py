"""An exact cover as text: each option's number and items, and its name if it has one."""

from everyfit.kinds.cover.names import text_of
from everyfit.kinds.cover.puzzle import Cover
from everyfit.model.solution import SolutionData
from everyfit.rendering.renderer import Renderer


class CoverRenderer(Renderer):
    puzzle: Cover

    def board_text(self, solution: SolutionData) -> str:
        width = max(map(len, solution.pieces), default=0)
        lines = [f"{number:>{width}}: {' '.join(option.marks)}" for number, option in solution.pieces.items()]
        if self.puzzle.names is not None:
            names = [text_of(self.puzzle.names[option.placement_id]) for option in solution.pieces.values()]
            lines = [" ".join([line, "|", *name.split()]) for line, name in zip(lines, names, strict=True)]
        return "\n".join(lines) or "(no options)"

    def rules(self) -> dict[str, str]:
        puzzle = self.puzzle
        primary = puzzle.items[: puzzle.primary_items]
        has_secondary = len(primary) < len(puzzle.items)
        is_exact = all(item.lower == item.upper == 1 for item in primary)
        how_many = "exactly one of them" if is_exact else "as many of them as its bounds allow"
        rules = {"Goal": f"Choose options so that each {'primary ' if has_secondary else ''}item is in {how_many}."}
        if has_secondary:
            unless = ", unless they all give it the same colour" if puzzle.entries.colour.any() else ""
            rules["Secondary"] = f"A secondary item may be in at most one of the chosen options{unless}."
        return rules


RENDERER = CoverRenderer
