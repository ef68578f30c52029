"""Lists the terms of a run, for the top of the report: every option and rule that changes the answer."""

from everyfit.errors import abridged, plural
from everyfit.kinds.registry import renderer_for
from everyfit.model.board import on_board
from everyfit.model.job import Job
from everyfit.model.puzzle import Puzzle


def terms(job: Job, is_pool: bool = False) -> dict[str, str]:
    """Return the terms by heading. With `is_pool`, the puzzle's pieces are those from which `design` makes its sets."""
    puzzle = job.puzzle
    options = job.options
    known = {
        **renderer_for(puzzle).rules(),
        **({"Pieces": "Each set is taken from the pool, and all its pieces are used."} if is_pool else {}),
        "Only": job.choice(),
        "Placed": _names([piece.name for piece in options.placed], "{}. Only solutions that keep them count."),
        **job.terms(),
        "Distinct": f"{images(puzzle)} count once." if options.distinct else "",
        "Best": f"Only the solutions with the greatest score of each {puzzle.target_noun} count."
        if options.best
        else "",
        "Stored": "Only the counts, and no solutions." if options.count_only else "",
        "Limit": f"{plural(options.limit, 'solution')} for each {puzzle.target_noun}." if options.limit else "",
    }
    return {name: value for name, value in known.items() if value}


def images(puzzle: Puzzle) -> str:
    """Name the copies of a solution that the puzzle's symmetries make."""
    mirrors = any(motion.mirrors for motion in on_board(puzzle).motions)
    return "Turned or mirrored copies of a solution" if mirrors else "Turned copies of a solution"


def _names(names: list[str], sentence: str) -> str:
    return sentence.format(abridged(names)) if names else ""
