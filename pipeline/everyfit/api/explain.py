"""Telling the user why a target has no solution."""

import logging
import textwrap
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from everyfit.kinds.board.compile import CompiledBoard
from everyfit.kinds.registry import board_renderer_for
from everyfit.loading.library import PathLike
from everyfit.model.solution import SolutionData
from everyfit.outputs.saving import check_ending, save
from everyfit.problems.proofs.prove import prove
from everyfit.queries.solver import Solver
from everyfit.runtime.budget import StoppedError

if TYPE_CHECKING:
    from everyfit.queries.failures import Failures

log = logging.getLogger("everyfit")
LINE_WIDTH = 100


def explain(solver: Solver, coloured: bool, svg: PathLike | None = None) -> None:
    """If the job has a single target, look for a proof that it has no solution. Log the proof, and draw it to `svg`."""
    with suppress(StoppedError):  # the answer stands, even if no time is left to explain it
        _explain(solver, coloured, svg)


def _explain(solver: Solver, coloured: bool, svg: PathLike | None) -> None:
    compiled = solver.compiled
    targets = solver.targets
    if targets.size != 1 or not (svg or log.isEnabledFor(logging.INFO)):
        return
    batch = targets.batch(0, 1, solver.budget.node_counter())
    if not len(batch.ids):
        return
    target = targets.pose(solver.request.problem, batch.codes[0])
    proof = prove(target)
    if not proof:
        return
    from everyfit.outputs.proof_text import argument, argument_by_items, in_two_colours

    if not compiled.puzzle.has_board:
        words = argument_by_items(proof, compiled.item_names())
        log.info("Proof that there is no solution:\n%s", textwrap.fill(words, LINE_WIDTH, break_on_hyphens=False))
        return
    from everyfit.rendering.proof_board import Colouring, colouring_picture, colouring_text

    compiled = cast(CompiledBoard, compiled)
    puzzle = compiled.puzzle
    pieces = solver.job.options.placed
    copies_placed = Counter(piece.piece for piece in pieces)
    copies_left = [
        {puzzle.pieces[at].name: puzzle.pieces[at].count - copies_placed[at] for at in shape.pieces}
        for shape in puzzle.shapes
    ]
    is_free = target.remaining().upper
    # A grid does not show which way round a piece lies, so take a placement that suits the ground.
    placements = [compiled.describe(int(ways[target.allowed[ways].argmax()])) for ways in compiled.given]
    named = {piece.name: placement for piece, placement in zip(pieces, placements, strict=True)}
    labels = puzzle.labels(batch.codes[0])
    colouring = Colouring(
        SolutionData(puzzle, labels, int(batch.ids[0]), 0, named),
        {cell: int(proof.weights[at]) for at, cell in enumerate(puzzle.board.cells) if is_free[at]},
        puzzle.grounds_of(labels),
        numbered=not in_two_colours(proof),
    )
    words = argument(proof, copies_left)
    board = colouring_text(colouring, coloured)
    heading = "Proof that no solution has the pieces as placed:" if pieces else "Proof that there is no solution:"
    log.info("%s\n%s%s", heading, board, textwrap.fill(words, LINE_WIDTH, break_on_hyphens=False))
    if svg is not None:
        check_ending(Path(svg), ".svg")
        save(colouring_picture(colouring, board_renderer_for(puzzle), f"No solution. {words}"), Path(svg).expanduser())


def explain_pool(failures: "Failures", coloured: bool) -> None:
    """Warn of the targets that no set of a pool can solve, with the proofs."""
    if not log.isEnabledFor(logging.WARNING) or not failures.obstacles:
        return
    from everyfit.outputs.failure_text import explanations, impossible_headline, wrap_names
    from everyfit.rendering.proof_board import colouring_text

    paragraphs = [impossible_headline(failures)]
    for heading, colouring, words in explanations(failures):
        board = colouring_text(colouring, coloured) if colouring else ""
        paragraphs.append(f"{wrap_names(heading, LINE_WIDTH)}\n{board}{textwrap.fill(words, LINE_WIDTH)}")
    log.warning("%s\n", "\n\n".join(paragraphs))
