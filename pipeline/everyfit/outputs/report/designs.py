"""Reads the sets of pieces that a design run found, in the order of their ranks."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from jinja2.utils import htmlsafe_json_dumps

from everyfit.outputs.report.target_counts import tally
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
