"""Names the targets that sets of pieces fail to solve, and says why no set can solve some of them."""

import textwrap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from everyfit.errors import plural
from everyfit.kinds.board.pools import parse_set
from everyfit.model.puzzle import Codes, Puzzle
from everyfit.model.solution import SolutionData

if TYPE_CHECKING:
    from everyfit.queries.failures import Failures, Obstacle
    from everyfit.rendering.proof_board import Colouring

SETS = 10  # of the best, whose failures are named
PROOFS = 6  # the most that are shown
PHRASES = 40  # the most in one list of targets


class Explanation(NamedTuple):
    heading: str  # names the targets
    colouring: "Colouring | None"  # on the board of the first target
    words: str


def name_targets(puzzle: Puzzle, codes: Codes, rows: ArrayLike, most: int = PHRASES) -> str:
    """Name some rows of a job's `codes` in at most so many phrases, such as "every date with day 31 and weekday Sa"."""
    is_wanted = np.zeros(len(codes), np.bool_)
    is_wanted[np.asarray(rows)] = True
    is_left = is_wanted.copy()
    phrases: list[str] = []
    while is_left.any() and len(phrases) < most:
        code = codes[is_left.argmax()]
        # Leave out one label after another, as long as the rest match only wanted targets.
        needed = np.ones(len(code), np.bool_)
        for group in range(len(code)):
            needed[group] = False
            needed[group] = not is_wanted[(codes == code)[:, needed].all(axis=1)].all()
        matches = (codes == code)[:, needed].all(axis=1)
        labels = puzzle.labels(code)
        shared = " and ".join(f"{name} {labels[name]}" for name, kept in zip(labels, needed, strict=True) if kept)
        every = f"every {puzzle.target_noun}" + (f" with {shared}" if shared else "")
        phrases.append(every if matches.sum() > 1 else puzzle.title(labels))
        is_left &= ~matches
    more = [f"and {int(is_left.sum()):,} more"] if is_left.any() else []
    return "; ".join(phrases + more)


def wrap_names(text: str, width: int, indent: int = 0) -> str:
    """Break a line that lists targets, but only between two phrases."""
    glued = text.replace(" ", "\0").replace(";\0", "; ")
    lines = textwrap.fill(glued, width, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


def impossible_headline(failures: "Failures") -> str:
    size = len(failures.targets.ids)
    noun = failures.pool.target_noun
    if size == 1:
        return f"No set of these pieces can solve the {noun}."
    return f"No set of these pieces can solve the following {len(failures.impossible):,} of the {plural(size, noun)}."


def explanations(failures: "Failures") -> list[Explanation]:
    """Explain the first obstacles, and name the targets of the rest."""
    explained = [_explanation(failures, obstacle) for obstacle in failures.obstacles[:PROOFS]]
    if rest := [row for obstacle in failures.obstacles[PROOFS:] for row in obstacle.rows]:
        words = "These have proofs of their own. Choose one of them alone to see its proof."
        explained.append(Explanation(_heading(failures, rest), None, words))
    return explained


def _heading(failures: "Failures", rows: list[int]) -> str:
    names = name_targets(failures.pool, failures.targets.codes, rows)
    return f"{plural(len(rows), failures.pool.target_noun)}: {names}."


def _explanation(failures: "Failures", obstacle: "Obstacle") -> Explanation:
    # Late, as the summary of a run needs neither.
    from everyfit.outputs.proof_text import argument, in_two_colours
    from everyfit.rendering.proof_board import Colouring

    pool = failures.pool
    heading = _heading(failures, obstacle.rows)
    proof, island = obstacle.reason
    if proof:
        weights = proof.weights
        copies = [{pool.pieces[at].name: pool.pieces[at].count for at in shape.pieces} for shape in pool.shapes]
        words = argument(proof, copies)
    elif island is not None:
        weights = island.astype(np.int64)
        words = f"The {int(island.sum())} dark cells are walled off, and no pieces of the pool fill them exactly."
    else:
        return Explanation(heading, None, "A full search, free to take any pieces of the pool, finds no solution.")
    first = obstacle.rows[0]
    labels = pool.labels(failures.targets.codes[first])
    left_open = pool.open_cells(labels)
    colouring = Colouring(
        SolutionData(pool, labels, int(failures.targets.ids[first]), 0, {}),
        {cell: int(weight) for cell, weight in zip(pool.board.cells, weights, strict=True) if cell not in left_open},
        {},
        numbered=proof is not None and not in_two_colours(proof),
    )
    return Explanation(heading, colouring, words)


def set_failures(failures: "Failures", best: list[tuple[str, int]]) -> dict[int, str]:
    """Name, by rank, the targets that the best sets fail, but for the impossible ones.

    `best` has each set's pieces and its number of solvable targets.
    """
    named = {}
    for rank, (pieces, solvable) in enumerate(best[:SETS], 1):
        rows = np.setdiff1d(failures.of_set(parse_set(failures.pool, pieces), solvable), failures.impossible)
        if len(rows):
            named[rank] = name_targets(failures.pool, failures.targets.codes, rows)
    return named
