"""Taking a job to a complete run, from an empty folder or from one that an earlier attempt left."""

import datetime
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from everyfit.errors import InputError, option
from everyfit.model.job import Job
from everyfit.runner.plans import RunPlan, plan_class
from everyfit.runner.pool import Pool, open_pool
from everyfit.runner.settings import Settings
from everyfit.runner.stopwatch import Stopwatch
from everyfit.runtime import machine
from everyfit.runtime.budget import StoppedError, TooLargeError
from everyfit.runtime.progress import measured
from everyfit.store.damage import is_finished, read_receipts
from everyfit.store.disk import explaining_failures
from everyfit.store.jobs import job_to_record
from everyfit.store.records import CLOSING, OPENING, Receipt, RunRecord, sum_totals
from everyfit.store.writing import LostRecord, RunWriter, find_run, locked

log = logging.getLogger("everyfit")
TIMINGS_AT_ONCE = 1 << 16


def complete_run(
    command: str,
    job: Job,
    out: Path,
    settings: Settings,
    overwrite: bool,
    on_plan: Callable[[RunPlan], None] | None = None,
) -> None:
    """Start, resume or repair the job's run in `out`. Raise if another job is there, unless `overwrite` is set.

    `on_plan` is called before the first task, if there is work to do.
    """
    began = time.perf_counter()
    with explaining_failures(out):
        found = find_run(out)
        earlier = found if isinstance(found, RunRecord) and not overwrite else None
        job = _same_job(job, command, earlier, out) if earlier else job.seeded()
        if earlier and is_finished(out, earlier):
            log.info("This run is already complete.")
            return

        plan = plan_class(command, job)(job, settings.memory_bytes, None if earlier else out)
        begun = _begun_plan(plan, earlier, out) if found and not overwrite else None
        plan = begun or plan
        if earlier and not begun:
            fault = "is damaged" if earlier.complete else f"was begun by everyfit {earlier.versions.get('everyfit')}"
            log.info("This run %s, and its work was cut differently, so all of it is done again.", fault)
            earlier = None
            overwrite = True
        if isinstance(found, LostRecord) and not overwrite and not begun:
            raise InputError(
                f"{found.reason} Replace the run with {option('overwrite', True)}, or choose another folder."
            )
        if on_plan:
            on_plan(plan)

        with open_pool(plan.solver, settings) as pool, locked(out):
            if find_run(out) != found:
                raise InputError(f"Another everyfit has just written to {out}. Give the command again.")
            preparation = _Preparation(plan if pool.local else None)
            _import_writers(pool, len(plan.spans))
            record = _resumed_record(earlier, plan) if earlier else _new_record(plan)
            writer = RunWriter(out, record, afresh=overwrite)
            writer = _run_with_fallback(plan, writer, pool, preparation)
            _write_closing(plan, writer, preparation)
            engines = {receipt.engine or writer.record.engine for task, receipt in writer.receipts.items() if task >= 0}
            seconds = round(time.perf_counter() - began, 3)
            writer.finish(sum_totals(writer.receipts).solutions, " and ".join(sorted(engines)), seconds)


def _begun_plan(plan: RunPlan | None, earlier: RunRecord | None, out: Path) -> RunPlan | None:
    """Return the plan that an earlier attempt followed: this one, its fallback, or None if neither.

    Receipts are valid only for their own job and plan, so they can stand in for a lost run.json.
    """
    while plan and not (plan.fingerprint == earlier.plan if earlier else read_receipts(out, _new_record(plan))):
        plan = plan.fallback()
    return plan


class _Preparation(threading.Thread):
    """Does the solver's shared work on one core while another core imports the libraries that write."""

    def __init__(self, plan: RunPlan | None) -> None:
        super().__init__(daemon=True)
        self.plan = plan
        self.watch = Stopwatch()
        self.start()

    def run(self) -> None:
        self.watch = Stopwatch()  # again, so that it names this thread as the worker
        if self.plan:
            with suppress(StoppedError), self.watch.stage("prepare"):
                self.plan.prepare()
            self.watch.set_counts("prepare", self.plan.solver.budget.claim_shared(), 0)


def _import_writers(pool: Pool, tasks: int) -> None:
    """Import pyarrow, and joblib if the tasks will fan out, while the preparation runs."""
    import everyfit.runner.committer  # noqa: F401

    if min(pool.workers, tasks) > 1:
        import joblib  # noqa: F401


def _same_job(job: Job, command: str, record: RunRecord, out: Path) -> Job:
    """Return the recorded job, which has the seed if the user gave none. Raise if the user's job is another."""
    recorded = record.stated_job
    given = job if job.options.seed is not None else job.but(seed=recorded.options.seed)
    if given == recorded and command == record.command:
        return recorded
    if command != record.command:
        difference = "command"
    elif given.puzzle != recorded.puzzle:
        difference = f"the puzzle, or {option('no_flip')}"
    else:
        ours, theirs = msgspec.structs.asdict(given.options), msgspec.structs.asdict(recorded.options)
        difference = ", ".join(key for key, value in ours.items() if value != theirs.get(key))
    raise InputError(
        f"{out} holds another job (it differs in: {difference}). Repeat its options, choose another folder, "
        f"or replace it with {option('overwrite', True)}."
    )


def _resumed_record(record: RunRecord, plan: RunPlan) -> RunRecord:
    """Mark a record as unfinished. Its sizes are set again, since in format 1 they may be what is damaged."""
    sizes = {"examined": plan.solver.targets.size, "tasks": len(plan.spans)}
    return msgspec.structs.replace(record, complete=False, solutions=None, engine=plan.engine, **sizes)


def _new_record(plan: RunPlan) -> RunRecord:
    return RunRecord(
        command=plan.command,
        **job_to_record(plan.solver.job),
        engine=plan.engine,
        examined=plan.solver.targets.size,
        tasks=len(plan.spans),
        plan=plan.fingerprint,
        started=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        versions=machine.versions(),
        processor=machine.processor(),
    )


def _run_with_fallback(plan: RunPlan, writer: RunWriter, pool: Pool, preparation: _Preparation) -> RunWriter:
    """Do the tasks. If they give up, change to the plan's slower method, and return the writer of that attempt."""
    try:
        _run_tasks(plan, writer, pool, preparation)
    except TooLargeError:
        is_begun = any(task >= 0 for task in writer.receipts)
        slower = plan.fallback(keep_tasks=is_begun)
        if not slower:
            raise
        log.info("The %s engine lacks the memory or the speed for this count, so a search takes over.", plan.engine)
        if not is_begun:
            writer = RunWriter(writer.path, _new_record(slower), afresh=True)
        _run_tasks(slower, writer, pool, preparation)
    return writer


def _run_tasks(plan: RunPlan, writer: RunWriter, pool: Pool, preparation: _Preparation) -> None:
    """Write the opening parts, and do every task that has no receipt."""
    if OPENING not in writer.receipts:
        _write(writer, OPENING, plan.opening().items())
    committer = plan.committer(plan.solver, plan.spans, writer, pool)
    if committer.tasks_done:
        log.info("Resuming: %s of %s tasks are done.", f"{committer.tasks_done:,}", f"{len(plan.spans):,}")
    preparation.join()
    with measured(committer.fraction_done if len(plan.spans) > 1 else None):
        committer.run(plan.task)


def _write_closing(plan: RunPlan, writer: RunWriter, preparation: _Preparation) -> None:
    """Write the timings that no task has written. A table with no rows gets a part too, to open with its columns."""
    from everyfit.model import tables

    def timings() -> Iterator[tuple[int, str, str, float, float, float, float]]:
        yield from preparation.watch.rows(OPENING)
        for task in sorted(writer.receipts):
            if done := writer.receipts[task].counted:
                yield task, "search", done.worker, done.wall_s, done.cpu_s, done.nodes, int(done.solutions)

    def closing_tables() -> Iterator[tuple[str, Any]]:
        filled = {part.table for receipt in writer.receipts.values() for part in receipt.parts}
        rows = timings()
        while batch := list(islice(rows, TIMINGS_AT_ONCE)):
            filled.add("timings")
            yield "timings", tables.timings(batch)
        yield from ((name, tables.empty(name, plan.solver.job)) for name in writer.record.tables if name not in filled)

    _write(writer, CLOSING, closing_tables())


def _write(writer: RunWriter, task: int, named_tables: Iterable[tuple[str, Any]]) -> None:
    """Write the opening parts, which are numbered 0, or the closing parts, which are numbered after the last task."""
    from everyfit.store.parts import PartWriter

    with PartWriter(0 if task == OPENING else writer.record.tasks, writer.scratch) as parts:
        for name, table in named_tables:
            parts.write(name, table)
    writer.commit(Receipt(task, parts.parts), parts.files)
