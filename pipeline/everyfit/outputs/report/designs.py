"""Reads the sets of pieces that a design run found, in the order of their ranks, and the targets that they fail."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from everyfit.kinds.registry import board_renderer_for
from everyfit.outputs import failure_text
from everyfit.outputs.report.target_counts import tally
from everyfit.rendering.proof_board import colouring_picture
from everyfit.store.reading import RunReader

FIGURES = ("solvable_targets", "solutions", "min_solutions", "max_solutions")
LISTED = 1000  # sets on the page; or all the sets that solve every target, if those are more
SETS_BYTES = 3_000_000  # the most that the sets may add to the page
PAGE = 50  # the rows that are shown at a time


@dataclass
class Designs:
    spread: Counter[int] = field(default_factory=Counter)  # how many sets solve each number of targets
    best: list[list[str | int]] = field(default_factory=list)  # the pieces, and then the `FIGURES`


def read_designs(run: RunReader) -> Designs:
    batches = list(run.batches("designs", columns=["pieces", *FIGURES]))
    if not batches:
        return Designs()
    rows = pa.concat_tables(batches)
    room = SETS_BYTES
    solvable = rows["solvable_targets"].to_numpy()
    solutions = rows["solutions"].to_numpy()
    designs = Designs(Counter(tally(solvable)))
    # The sort is stable, so ties fall as they do in `Run.ranking`.
    ranked = np.lexsort((solutions, -solvable))[: max(LISTED, designs.spread[run.record.examined])]
    for batch in rows.take(ranked).to_batches(LISTED):
        for row in batch.to_pylist():
            values = list(row.values())
            room -= len(htmlsafe_json_dumps(values, separators=(",", ":"))) + 1
            if room < 0:
                return designs
            designs.best.append(values)
    return designs


class FailureSection(NamedTuple):
    headline: str
    proofs: list[tuple[str, Markup, str]]  # the targets, a picture if there is one, and the reason
    by_rank: dict[int, str]  # the other targets that each of the best sets fails


def find_failures(run: RunReader, designs: Designs) -> FailureSection | None:
    """Work out which targets fail, since the run stores only how many do. Return None if there are none to name."""
    best = [(str(pieces), int(solvable)) for pieces, solvable, *_ in designs.best[: failure_text.SETS]]
    size = run.record.examined
    if all(solvable == size for _, solvable in best) or (size == 1 and designs.spread[1]):
        return None
    from everyfit.queries.failures import Failures  # late, as no other part of a report needs a kernel

    failures = Failures(run.job)
    renderer = board_renderer_for(run.puzzle)
    proofs = [
        (heading, Markup(colouring_picture(colouring, renderer, "") if colouring else ""), words)
        for heading, colouring, words in failure_text.explanations(failures)
    ]
    by_rank = failure_text.set_failures(failures, best) if size > 1 else {}
    return FailureSection(failure_text.impossible_headline(failures), proofs, by_rank) if proofs or by_rank else None
