"""Lists the terms of a run, for the top of the report: every option and rule that changes the answer."""

from everyfit.errors import abridged, plural
from everyfit.model.board import BoardPuzzle, Piece, on_board
from everyfit.model.job import Job
from everyfit.model.puzzle import Puzzle


def terms(job: Job) -> dict[str, str]:
    puzzle = job.puzzle
    options = job.options
    known = {
        "Only": job.choice(),
        **(_rules(on_board(puzzle)) if puzzle.has_board else {}),
        **puzzle.terms(),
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


def _rules(puzzle: BoardPuzzle) -> dict[str, str]:
    pieces = [piece for piece in puzzle.pieces if piece.count]
    mirrors = not puzzle.board.grid.solid and any(motion.mirrors for motion in puzzle.motions)

    def barred(held: list[Piece], verb: str) -> str:
        if len(held) == len(pieces):
            return f"Off: no piece may be {verb}."
        return _names([piece.name for piece in held], "Off for {}.")

    return {
        "Flipping": barred([piece for piece in pieces if mirrors and not piece.flip], "turned over"),
        "Rotation": barred([piece for piece in pieces if not piece.rotate], "turned"),
        "Optional": f"{plural(len(puzzle.optional), 'cell')} may stay empty." if puzzle.optional else "",
    }
