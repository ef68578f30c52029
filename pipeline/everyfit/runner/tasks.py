"""Doing one task of a run: find its solutions, write its parts and return its receipt."""

import socket
import threading
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from everyfit.errors import InputError
from everyfit.model import tables
from everyfit.model.tables import Numbers
from everyfit.problems.targets import TargetBatch
from everyfit.queries import count_cut
from everyfit.queries.listing import NO_LIMIT, Listing
from everyfit.queries.solver import Solver
from everyfit.runner.shared_folder import Probe
from everyfit.runner.stopwatch import Stopwatch
from everyfit.runtime.budget import NodeCounter, StoppedError
from everyfit.store.parts import PartWriter
from everyfit.store.records import Counted, Receipt, SplitResult, TaskTotals
from everyfit.validation import limits
from everyfit_kernels.jit import Floats, Words

if TYPE_CHECKING:
    from everyfit.queries.design import Designer


class Task(NamedTuple):
    index: int  # type: ignore[assignment]
    span: Any  # what to do: the targets to solve, or for `design` the sets of pieces to count
    folder: Path | Probe  # the scratch folder, or on a cluster the way to find it
    unwanted: threading.Event | None = None  # set once earlier tasks have reached the limit

    def scratch(self) -> Path | None:
        """Return where to write the parts, or None if they must be returned as bytes."""
        return self.folder if isinstance(self.folder, Path) else self.folder.scratch()


class TaskResult(NamedTuple):
    receipt: Receipt
    files: dict[str, Path | bytes]  # as `PartWriter.files`
    host: str = socket.gethostname()  # of the process that made the result


def run_task(solver: Solver, task: Task) -> TaskResult:
    """Do a task of `run`. A task that turns out to be past the limit stops early and returns no parts."""
    node_counter = NodeCounter(cancelled=task.unwanted) if task.unwanted else solver.budget.node_counter()
    try:
        return _run(solver, task, node_counter)
    except StoppedError:
        if task.unwanted and task.unwanted.is_set():
            return TaskResult(Receipt(task.index, []), {})
        raise


def _run(solver: Solver, task: Task, node_counter: NodeCounter) -> TaskResult:
    span = task.span
    watch = Stopwatch()
    node_counter.spend()  # raises if the task is cancelled already
    with watch.stage("prepare"):
        solver.engine.prepare()
    watch.set_counts("prepare", solver.budget.claim_shared(), 0)
    with PartWriter(task.index, task.scratch()) as parts:
        with watch.stage("search"):
            batch = solver.targets.batch(span.start, span.stop, node_counter)
            listing = Listing(solver, batch, span.prefixes, node_counter)
        source = listing.source
        if source.first_index < (solver.request.limit or NO_LIMIT):
            _write_solutions(listing, parts, watch)
        counts = listing.counts
        watch.set_counts("search", node_counter.nodes, int(counts.sum()))
        receipt = Receipt(task.index, [])
        with watch.stage("write"):
            parts.close("solutions")
            timings = source.timings if solver.engine.times_targets else None
            if span.prefixes is None:
                receipt.totals = write_targets(solver, parts, batch, counts, timings)
            else:  # the committer writes the target's row, once all its tasks are done
                nodes, seconds = source.timings or ([0], [0.0])
                receipt.split = SplitResult(source.first_index, int(counts[0]), int(nodes[0]), float(seconds[0]))
        parts.write("timings", tables.timings(watch.rows(task.index)))
    receipt.parts = parts.parts
    receipt.ids = _first_and_last(batch)
    if source.engine != solver.engine.name:
        receipt.engine = source.engine
    return TaskResult(receipt, parts.files)


def _first_and_last(batch: TargetBatch) -> tuple[int, int] | None:
    return (int(batch.ids[0]), int(batch.ids[-1])) if len(batch.ids) else None


def _write_solutions(listing: Listing, parts: PartWriter, watch: Stopwatch) -> None:
    """Search and write by turns, and time the two apart."""
    puzzle = listing.solver.job.puzzle
    blocks = iter(listing)
    while True:
        with watch.stage("search"):
            rows = next(blocks, None)
        if rows is None:
            return
        if len(rows.indices):
            with watch.stage("write"):
                parts.write("solutions", tables.solutions(puzzle, listing.batch.ids, listing.batch.codes, *rows))


def write_targets(
    solver: Solver, parts: PartWriter, batch: TargetBatch, counts: Numbers, timings: tuple[Words, Floats] | None
) -> TaskTotals:
    """Write the batch's rows of the targets table, and return their totals. `timings` are nodes and seconds."""
    puzzle = solver.job.puzzle
    limit = solver.job.options.limit
    ids, codes = batch
    solvable = np.flatnonzero(counts > 0)

    def count_and_title(row: int) -> tuple[int, str]:
        return int(counts[row]), puzzle.title(puzzle.labels(codes[row]))

    fewest = most = None
    if len(solvable):
        fewest = count_and_title(int(solvable[counts[solvable].argmin()]))
        most = count_and_title(int(solvable[counts[solvable].argmax()]))
    if not solver.targets.keeps_unsolvable and len(solvable) < len(ids):
        ids = ids[solvable]
        codes = codes.take(solvable, axis=0)
        counts = counts[solvable]
        timings = timings and (timings[0][solvable], timings[1][solvable])
    if len(ids):
        parts.write(
            "targets", tables.targets(solver.job, ids, codes, counts, timings, solver.best_scores(codes, counts))
        )
        parts.close("targets")
    at_limit = int((counts >= limit).sum()) if limit else 0
    total = counts.sum(dtype=object if solver.job.options.count_only else None)  # which may need over 64 bits
    return TaskTotals(int(total), len(ids), len(ids) - len(solvable), at_limit, fewest, most)


def count_task(solver: Solver, task: Task) -> TaskResult:
    """Do a task of `run --count-only`. A part of one target's search writes nothing, and gives only its receipt."""
    span = task.span
    node_counter = solver.budget.node_counter()
    watch = Stopwatch()
    receipt = Receipt(task.index, [])
    files = {}
    with watch.stage("search"):
        if span.parts > 1:
            batch = solver.targets.batch(span.start, span.stop, node_counter)
            share = count_cut.count_part(solver, batch, span, node_counter)
            _check_digits(share.numerator)
        else:
            batch, counts, receipt.engine, timings = count_cut.count_targets(solver, span, node_counter)
            _check_digits(max(counts, default=0))
            with PartWriter(task.index, task.scratch()) as parts:
                receipt.totals = write_targets(solver, parts, batch, tables.exactly(counts), timings)
            share = Fraction(receipt.totals.solutions)
            receipt.parts = parts.parts
            files = parts.files
    wall, cpu, *_ = (round(seconds, 6) for seconds in watch.stages["search"])
    nodes = node_counter.nodes + solver.budget.claim_shared()
    receipt.counted = Counted(watch.worker, wall, cpu, nodes, share.numerator, share.denominator)
    receipt.ids = _first_and_last(batch)
    return TaskResult(receipt, files)


def _check_digits(count: int) -> None:
    if count >= 10**limits.STORED_DIGITS:
        raise InputError(f"A run stores no count of over {limits.STORED_DIGITS:,} digits. `everyfit count` prints it.")


def design_task(designer: "Designer", task: Task) -> TaskResult:
    """Do a task of `design`, which counts the solutions of some sets of pieces."""
    sets = designer.sets[task.span.start : task.span.stop]
    node_counter = designer.budget.node_counter()
    watch = Stopwatch()
    with watch.stage("search"):
        figures = designer.count_sets(sets, node_counter)
    solutions = sum(row[1] for row in figures)
    watch.set_counts("search", node_counter.nodes, solutions)
    with PartWriter(task.index, task.scratch()) as parts:
        with watch.stage("write"):
            parts.write("designs", tables.designs(designer.names(sets), figures))
            parts.close("designs")
        parts.write("timings", tables.timings(watch.rows(task.index)))
    return TaskResult(Receipt(task.index, parts.parts, TaskTotals(solutions)), parts.files)
