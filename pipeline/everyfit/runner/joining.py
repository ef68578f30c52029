"""Putting a split search together again.

A task cannot know its first `solution_index` until the tasks before it are done, so its rows wait aside
until then. They are renumbered on the way into the table, unless the task guessed right.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from everyfit.engines.engine import Span
from everyfit.model import tables
from everyfit.queries.solver import Solver
from everyfit.runner.tasks import Done, write_targets
from everyfit.store.folder import Folder
from everyfit.store.parquet import open_parquet
from everyfit.store.parts import Parts
from everyfit.store.records import WORK, Portion, part_path


def _aside(path: str) -> str:
    return path.replace("solutions.parquet", WORK)


class Joiner:
    def __init__(self, solver: Solver, spans: Sequence[Span], folder: Folder) -> None:
        self.solver, self.spans, self.folder = solver, spans, folder
        self._next, self._shares = 0, list[Portion]()
        self._advance()

    def commit(self, done: Done) -> None:
        if done.receipt.share:
            for part in done.receipt.parts:
                part.path = _aside(part.path)
            done = done._replace(files={_aside(path): file for path, file in done.files.items()})
        self.folder.commit(*done)
        self._advance()

    def _advance(self) -> None:
        while (receipt := self.folder.receipts.get(self._next)) and receipt.share:
            span, following = self.spans[self._next], self.spans[self._next + 1 : self._next + 2]
            last = not following or following[0].start != span.start
            self._shares.append(receipt.share)
            if not receipt.share.settled:
                self._settle(self._next, span if last else None)
            self._next, self._shares = self._next + 1, [] if last else self._shares

    def _settle(self, task: int, finished: Span | None) -> None:
        folder, share = self.folder, self._shares[-1]
        receipt, first = folder.receipts[task], sum(earlier.solutions for earlier in self._shares[:-1])
        path = part_path("solutions", task)
        waiting, tally = folder.path / _aside(path), receipt.tally
        kept = [part for part in receipt.parts if part.path != _aside(path)]
        moved: dict[str, Path | bytes] = {}
        with Parts(task, folder.work) as parts:
            if share.solutions and share.first_index == first:
                moved[path] = waiting
                kept += [msgspec.structs.replace(part, path=path) for part in receipt.parts if part not in kept]
            elif share.solutions:
                with open_parquet(waiting) as file:
                    for rows in map(file.read_row_group, range(file.num_row_groups)):
                        at, indices = (
                            rows.schema.get_field_index("solution_index"),
                            np.arange(first, first + len(rows)),
                        )
                        parts.write("solutions", rows.set_column(at, rows.schema.field(at), tables.array(indices)))
                        first += len(rows)
            if finished:
                batch = self.solver.targets.batch(finished.start, finished.stop, self.solver.budget.meter())
                figures = zip(*((each.solutions, each.nodes, each.seconds) for each in self._shares), strict=True)
                counts, nodes, seconds = (np.array([sum(column)]) for column in figures)
                tally = write_targets(self.solver, parts, batch, counts, (nodes, seconds))
        settled = msgspec.structs.replace(share, settled=True)
        folder.commit(
            msgspec.structs.replace(receipt, parts=kept + parts.parts, tally=tally, share=settled),
            moved | parts.files,
        )
        waiting.unlink(missing_ok=True)
