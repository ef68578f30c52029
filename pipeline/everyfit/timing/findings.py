"""Writes the sentences that open a report. A sentence is left out until the rows that it needs are measured."""

import statistics
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from everyfit.errors import listed, plural
from everyfit.timing.comparing import Comparison
from everyfit.timing.figures import NOISE_OF_ONE_RUN, Ratio, as_text, ratio, time_of
from everyfit.timing.records import COMMAND, OURS, Measurement, Report
from everyfit.timing.workloads import GROUPS, LOAD, SEARCH, WARM, Workload, workloads

# What each engine does, to follow its name in a sentence.
ENGINES = {
    "pieces": "takes the pieces in order and tries each piece everywhere",
    "search": "always fills the first empty cell",
    "fewest": "always branches on the cell or piece that has the fewest placements left",
    "sweep": "solves all dates or boards together so that they share their work",
    "frontier": "only counts, and keeps each outline of the filled cells once, with the number of ways to reach it",
}


class Result(NamedTuple):
    """All the measurements of one workload: everyfit's, and those that it is compared with."""

    work: Workload
    ours: Measurement
    warm: Measurement | None
    command: Measurement | None
    others: list[Measurement]


class Findings:
    """A report's measurements, arranged for the templates."""

    def __init__(self, report: Report) -> None:
        self.report = report
        rows = report.measurements
        self.rows = {row.key: row for row in rows if row.section != "peer"}
        self.rungs = [row for row in rows if row.section == "ladder" and row.cores == "one"]
        self.results = []
        for work in workloads(report.about.quick):
            ours = self.rows.get(f"{work.name}, {OURS}")
            if not ours:
                continue
            peers = [row for row in rows if row.section == "peer" and row.workload == work.name]
            others = [self.rows[ours.beside], *peers] if ours.beside else peers
            warm = ours if work.how in (*WARM, SEARCH, LOAD) else None
            command = self.rows.get(f"{work.name}, {COMMAND}") if warm else ours
            self.results.append(Result(work, ours, warm, command, others))

    def groups(self) -> dict[str, list[Result]]:
        return {title: [each for each in self.results if each.work in group] for title, group in GROUPS.items()}

    def like(self, row: Measurement, **changes: object) -> Measurement | None:
        """Find the measurement that differs from `row` only in these fields."""
        return self.rows.get(row.but(**changes).key)

    def gain(self, rung: Measurement, nodes: bool = False) -> Ratio | None:
        """Return what pruning gains on a rung of the ladder, in time or in nodes."""
        return ratio(rung, self.like(rung, prune=False), nodes) if rung.prune else None

    def paragraphs(self) -> list[str]:
        parts = self._main_job(), self._engine(), self._flood_fill(), self._wins()
        paragraphs = [" ".join(sentences) for sentences in parts]
        return [*filter(None, paragraphs), *self._losses()]

    def _main_job(self) -> Iterator[str]:
        run = self.rows.get(f"calendar-run, {OURS}")
        count = self.rows.get(f"calendar, {OURS}")
        if run and run.times:
            solutions = int(run.solutions or 0)
            cores = plural(self.report.about.cores, "core")
            yield f"**`everyfit run calendar` finds and stores all {solutions:,} solutions of the calendar puzzle"
            yield f"in {_time(run)}**, on {cores}."
            baseline = self.rows[str(run.beside)]
            if gain := ratio(run, baseline):
                yield f"That is {_in_words(gain)} than a plain backtracking search written in C,"
                yield f"which takes {_time(baseline)} on one core just to count the solutions."
        if count and count.times:
            yield f"When everyfit only counts the solutions, on one core, it takes {_time(count)}."

    def _engine(self) -> Iterator[str]:
        run = self.rows.get(f"calendar-run, {OURS}")
        if run and run.auto:
            yield f"**For the calendar, everyfit chooses the `{run.auto}` engine.** An engine is a method of solving,"
            yield f"and this one {ENGINES[run.auto]}."
            if gain := ratio(self.rows.get(f"calendar, {OURS}"), self.rows.get(f"calendar-search, {OURS}")):
                yield f"At counting the solutions of all dates, it is {_in_words(gain)} than the `search` engine,"
                yield f"which takes the dates one at a time, and {ENGINES['search']}."
                yield from self._on_few_dates(run.auto)
            yield "Other puzzles may get other engines, and the notes in the tables say which."

    def _on_few_dates(self, engine: str) -> Iterator[str]:
        """A quick report charts only a few dates, on which another engine may win."""
        ours, search = (self.rows.get(f"calendar, all, {name}, one core") for name in (engine, "search"))
        if self.report.about.quick and ours and (gain := ratio(ours, search)):
            yield f"The chart of this quick report is of less work: {_mid_sentence(ours.title)}."
            yield f"So few dates have little work to share, and on them `{engine}` is {_in_words(gain)} than `search`."

    def _flood_fill(self) -> Iterator[str]:
        # Edge-matching tiles are pruned in another way.
        rungs = [row for row in self.rungs if row.goal == "all" and row.workload != "edges"]
        gains = [(row, gain) for row in rungs if (gain := self.gain(row))]
        on_calendar = [(row, gain) for row, gain in gains if row.workload == "calendar"]
        if gains:
            yield "**The flood fill** is a test that an engine makes as it places pieces."
            yield "It finds the closed-off regions of empty cells,"
            yield "so that the engine can give up on a board with a region that the remaining pieces cannot fill."
        if on_calendar:
            yield f"Engines were timed with and without it on {_mid_sentence(on_calendar[0][0].title)}."
        for row, gain in on_calendar:
            # The paragraph before this one has introduced these two.
            what = "" if row.method in ("search", "sweep") else f", which {ENGINES[row.method]},"
            yield f"The `{row.method}` engine{what} is {_in_words(gain)} with the flood fill."
        helped = {row.workload for row, gain in gains if gain.outcome == "faster"}
        not_helped = dict.fromkeys(row.workload for row, _ in gains if row.workload not in helped)
        if not_helped:
            yield f"On the {listed(not_helped)}, the flood fill makes no engine clearly faster."

    def _contests(self, whole: bool) -> list[tuple[Ratio, Measurement, Measurement]]:
        """Compare our warm calls with all other programs, or our `whole` commands with the peers, the worst first."""
        contests = []
        for result in self.results:
            ours = result.command if whole else result.warm
            for other in result.others:
                is_fair = other.section == "peer" if whole else other.method != "one core"
                gain = ratio(ours, other)
                if ours and is_fair and gain:
                    contests.append((gain, ours, other))
        return sorted(contests, key=lambda contest: contest[0])

    def _wins(self) -> Iterator[str]:
        subjects = {
            False: "**Compared with other programs,** a warm call to everyfit, which leaves out start-up,",
            True: "A whole everyfit command, which includes start-up,",
        }
        for whole, subject in subjects.items():
            outcomes = Counter(gain.outcome for gain, _, _ in reversed(self._contests(whole)))
            if outcomes:
                first, *rest = (f"{outcome} in {number}" for outcome, number in outcomes.items())
                first += f" of {plural(outcomes.total(), 'comparison')}"
                yield f"{subject} is {listed([first, *rest])}."

    def _losses(self) -> Iterator[str]:
        """Yield a list of the warm calls that lose, and a list of the whole commands that lose."""
        for whole, subject in (False, "a warm call"), (True, "a whole command"):
            losses = [
                f"- {ours.title}: everyfit takes {_time(ours)}, and {as_text(other.method)} takes {_time(other)}."
                for gain, ours, other in self._contests(whole)
                if gain.outcome == "slower"
            ]
            if losses:
                yield f"**Where {subject} is slower than another program:**\n\n" + "\n".join(losses)


def verdict(comparison: Comparison) -> Iterator[str]:
    """Yield the sentences that sum up a comparison with another report."""
    if not comparison.counted:
        yield "**No node count could be compared** with the other report's."
    elif comparison.differences:
        yield f"**The counts differ** from the other report's, in {plural(len(comparison.differences), 'place')}."
    else:
        yield f"**The node counts are equal** to the other report's, all {comparison.counted} that both have."
    if comparison.uncounted:
        yield f"The comparison leaves out {plural(comparison.uncounted, 'node count')} that only one report has."
    ours = [ratio(other, row) for row, other in comparison.pairs if row.nodes is not None]  # everyfit on one core
    values = [each.value for each in ours if each]
    if len(values) > 1:
        low, middle, high = statistics.quantiles(values, method="inclusive")
        is_noise = low < 1 < high or max(middle, 1 / middle) < NOISE_OF_ONE_RUN
        caveat = ", which could be noise" if is_noise else ""
        yield f"**Work on one core takes {middle:.2f} times as long here** as there{caveat}."
        yield f"That is the median of {len(values)} measurements, of which half lie between {low:.2f} and {high:.2f}."


def _mid_sentence(title: str) -> str:
    return as_text(title[:1].lower() + title[1:])


def _time(row: Measurement) -> str:
    return time_of(row, spread=False).replace("~", "about ").replace(">", "over ")


def _in_words(gain: Ratio) -> str:
    words = str(gain).replace("~", "about ").replace(">", "over ").replace("x ", " times ")
    return words if gain.sure else "not clearly faster or slower"
