"""The headline: the product's main jobs, each timed next to its baseline and its peers."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import tomli_w

import everyfit
from everyfit.documents import Document
from everyfit.inputs.jobs import load_job
from everyfit.queries.solver import Solver
from everyfit.timing import workloads
from everyfit.timing.baselines import Baselines
from everyfit.timing.measuring import Trial, in_process, measure, timed
from everyfit.timing.peers import UNTIED, Peer, time_peer, time_xcover
from everyfit.timing.processes import run_command, store_run
from everyfit.timing.records import Measurement, agree
from everyfit.timing.samples import MEMORY, TimedTargets
from everyfit.timing.workloads import DATE, BenchSize

Rows = Iterator[Measurement]


def peer_workloads(size: BenchSize) -> list[str]:
    """The rows that a peer can stand beside: those whose puzzle another program can be given."""
    slow = [] if size.quick else ["bears-census", "y-pentomino-15x15"]
    return ["calendar", "calendar-solve", "pentominoes-6x10", "iq-puzzler-pro", "dominoes-14x14", *slow]


def _row(workload: str, title: str, **fields: Any) -> Measurement:
    return Measurement(section="headline", workload=workload, method="everyfit", title=title, **fields)


def _baseline(workload: str, method: str) -> Measurement:
    return Measurement(section="baseline", workload=workload, method=method)


class Headline:
    def __init__(self, size: BenchSize, scratch: Path, peers: Sequence[Peer]) -> None:
        self.size, self.scratch, self.peers = size, scratch, peers
        self.baselines = Baselines(scratch)

    def rows(self) -> Rows:
        for group in self._calendar, self._commands, self._bears, self._edges, self._packing:
            for row in group():
                yield row
                if row.section == "headline":
                    yield from self._peers(row.workload, row.solutions)
        yield from self._peers(UNTIED, None)
        if not self.size.quick:
            yield self._compiling()

    def _peers(self, workload: str, solutions: str | None) -> Rows:
        for peer in self.peers:
            if peer.workload == workload:
                yield time_peer(peer, solutions, self.scratch, self.size.headline)

    def _measure(self, row: Measurement, run: Callable[[], Trial]) -> Measurement:
        return measure(row, run, self.size.headline)

    def _count(self, row: Measurement, puzzle: str | Document, distinct: bool = False) -> Measurement:
        source = self.scratch / "puzzle.toml"
        if not isinstance(puzzle, str):
            source.write_text(tomli_w.dumps(puzzle))
        given, jobs = puzzle if isinstance(puzzle, str) else source, 1 if row.cores == "one" else -1
        return self._measure(
            row, in_process(lambda: timed(lambda: everyfit.count(given, distinct=distinct, jobs=jobs)))
        )

    def _store(self, workload: str, *args: str) -> Measurement:
        title = f"`everyfit run {' '.join(args)}`" + " (other work: a yardstick only)" * (args[0] != "calendar")
        row = _row(workload, title, cores="all", beside=self._yardstick.key)
        return self._measure(row, lambda: store_run(args, self.scratch / workload))

    @cached_property
    def _yardstick(self) -> Measurement:
        step = self.size.calendar_step
        row = _baseline("calendar", "calendar.c").but(basis="extrapolated", note=f"1 target in {step}")
        return self._measure(row, lambda: self.baselines.run("calendar", [step]))

    def _calendar(self) -> Rows:
        yardstick = self._yardstick
        yield yardstick
        yield (stored := self._store("calendar-run", "calendar"))
        row = _row("calendar", '`count("calendar", jobs=1)`', beside=yardstick.key)
        yield (counted := self._count(row, "calendar"))
        agree("the calendar", {"run": stored.solutions, "count": counted.solutions})

        job = load_job("calendar", {})[0]
        sweep = Solver(job, MEMORY)
        same = TimedTargets(job.but(engine="search"), range(0, sweep.targets.size, self.size.calendar_step))
        row = _row("calendar-search", "Calendar, `search` engine, one core", beside=yardstick.key)
        yield (searched := same.measure(row, sweep, self.size.headline))
        agree("the baseline's dates", {"search": searched.solutions, "calendar.c": yardstick.solutions})

    def _commands(self) -> Rows:
        for workload, args in ("calendar-solve", ["solve", "calendar", DATE]), ("help", ["--help"]):
            row = _row(workload, f"`everyfit {' '.join(args)}`", cores=None)
            yield self._measure(row, partial(run_command, args, self.scratch))

        def load() -> int:
            return len(everyfit.open_run(self.scratch / "calendar-run").solutions(date=DATE))

        row = _row("calendar-load", "Open a run and load one date", cores=None)
        yield (loaded := self._measure(row, in_process(lambda: timed(load))))
        agree(DATE, {"the run": loaded.solutions, "count": str(everyfit.count("calendar", DATE))})

    def _bears(self) -> Rows:
        boards = self.size.random_boards
        yield (drawn := self._store("bears-random", "bears", "--random", str(boards), "--seed", "1"))
        counted = everyfit.count("bears", random=boards, seed=1)
        agree("random bears", {"run": drawn.solutions, "count": str(counted)})
        if not self.size.quick:
            yield (census := self._store("bears-census", "bears", "--all-boards"))
            counted = everyfit.count("bears", all_boards=True)
            agree("the census", {"run": census.solutions, "count": str(counted)})

    def _edges(self) -> Rows:
        tiles, long = workloads.EDGES, workloads.LONG_EDGES
        text = "\n".join(tiles.tiles())
        yield (
            plain := self._measure(
                _baseline("edges", "edges.c"), lambda: self.baselines.run("edges", [tiles.side] * 2, text)
            )
        )
        row = _row("edges", f"{tiles.title}, one core", beside=plain.key)
        yield (ours := self._count(row, tiles.document()))
        agree("the framed tiles", {"count": ours.solutions, "edges.c": plain.solutions})
        if not self.size.quick:
            yield (one := self._count(_baseline("edges-long", "one core"), long.document()))
            title = f"{long.title}, all cores"
            yield (every := self._count(_row("edges-long", title, cores="all", beside=one.key), long.document()))
            agree("the longer edges search", {"one core": one.solutions, "all cores": every.solutions})

    def _packing(self) -> Rows:
        yield (xcover := time_xcover(_baseline("pentominoes-6x10", "xcover"), self.size.headline))
        row = _row("pentominoes-6x10", "Pentominoes 6x10, distinct, one core", beside=xcover.key)
        yield (ours := self._count(row, "pentominoes-6x10", distinct=True))
        agree("the pentominoes", {"count": ours.solutions, "xcover": xcover.solutions})
        yield self._count(_row("iq-puzzler-pro", "IQ Puzzler Pro, one core"), "iq-puzzler-pro")
        if not self.size.quick:
            row = _row("y-pentomino-15x15", "Y pentomino on 15x15, all cores", cores="all")
            yield self._count(row, workloads.Y_PENTOMINO)
        yield self._count(_row("dominoes-14x14", "Dominoes on 14x14, one core"), workloads.DOMINOES)

    def _compiling(self) -> Measurement:
        """The calendar job once more, as a new installation would run it."""
        cache = {"NUMBA_CACHE_DIR": str(self.scratch / "empty-cache")}
        trial = store_run(["calendar"], self.scratch / "cold", cache)
        row = Measurement(section="compile", workload="calendar-run", method="empty cache", cores="all")
        return row.but(times=(trial.seconds,), solutions=str(trial.solutions), peak_bytes=trial.peak_bytes)
