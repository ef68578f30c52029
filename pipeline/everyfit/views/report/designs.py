"""What a design run found: its best sets, and the pool that they come from."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import numpy as np
from markupsafe import Markup

from everyfit.kinds.table import painter_for
from everyfit.looks.colours import PALETTE
from everyfit.looks.painter import opening
from everyfit.model.board import BoardPuzzle, Piece
from everyfit.store.reading import Stored
from everyfit.views.report.counts import tally
from everyfit.views.report.pictures import GALLERY_BYTES

LISTED, SIZE = 25, 24


@dataclass
class Designs:
    spread: Counter[int] = field(default_factory=Counter)  # sets, by the targets that they solve
    best: list[dict[str, Any]] = field(default_factory=list)


def read_designs(run: Stored) -> Designs:
    designs = Designs()
    for rows in run.batches("designs"):
        solvable, solutions = rows["solvable_targets"].to_numpy(), rows["solutions"].to_numpy()
        designs.spread.update(tally(solvable))
        designs.best += rows.take(np.lexsort((solutions, -solvable))[:LISTED]).to_pylist()
        # Both sorts are stable, so ties fall as they do in `Run.ranking`.
        designs.best.sort(key=lambda row: (-row["solvable_targets"], row["solutions"]))
        del designs.best[LISTED:]
    return designs


def pool_pictures(pool: BoardPuzzle) -> list[tuple[Piece, Markup]]:
    painter, pictures, room = painter_for(pool), [], GALLERY_BYTES
    for piece, colour in zip(pool.pieces, cycle(PALETTE)):
        width, height, shape = painter.loose(piece, colour, SIZE)
        if (room := room - len(shape.encode())) < 0:
            break
        pictures.append((piece, Markup(f"{opening(0, 0, width, height)}{shape}</svg>")))
    return pictures
