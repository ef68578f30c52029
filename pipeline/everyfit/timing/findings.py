"""What a report's measurements show, in a few sentences. Each is left out until its rows are measured."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from everyfit.errors import plural
from everyfit.timing.comparing import Comparison
from everyfit.timing.figures import NOISE_OF_ONE_RUN, Ratio, as_text, ratio, time_of
from everyfit.timing.records import COMMAND, OURS, Measurement, Report
from everyfit.timing.workloads import GROUPS, LOAD, SEARCH, WARM, Workload, workloads


class Result(NamedTuple):
    """A workload's measurements."""

    work: Workload
    ours: Measurement
    warm: Measurement | None
    command: Measurement | None
    others: list[Measurement]


class Findings:
    def __init__(self, report: Report) -> None:
        self.report, rows = report, report.measurements
        self.rows = {row.key: row for row in rows if row.section != "peer"}
        self.rungs = [row for row in rows if row.section == "ladder" and row.cores == "one"]
        self.results = []
        for work in workloads(report.about.quick):
            if ours := self.rows.get(f"{work.name}, {OURS}"):
                peers = [row for row in rows if row.section == "peer" and row.workload == work.name]
                others = [self.rows[ours.beside], *peers] if ours.beside else peers
                warm = ours if work.how in (*WARM, SEARCH, LOAD) else None
                command = self.rows.get(f"{work.name}, {COMMAND}") if warm else ours
                self.results.append(Result(work, ours, warm, command, others))

    def groups(self) -> dict[str, list[Result]]:
        return {title: [each for each in self.results if each.work in group] for title, group in GROUPS.items()}

    def like(self, row: Measurement, **changes: object) -> Measurement | None:
        return self.rows.get(row.but(**changes).key)

    def gain(self, rung: Measurement, nodes: bool = False) -> Ratio | None:
        """From pruning."""
        return ratio(rung, self.like(rung, prune=False), nodes) if rung.prune else None

    def paragraphs(self) -> list[str]:
        parts = self._main_job(), self._engine(), self._flood_fill(), self._wins(), self._losses()
        return [text for sentences in parts if (text := " ".join(sentences))]

    def _main_job(self) -> Iterator[str]:
        run, count = (self.rows.get(f"{name}, {OURS}") for name in ("calendar-run", "calendar"))
        if run and run.times:
            solutions, cores = int(run.solutions or 0), plural(self.report.about.cores, "core")
            yield f"**`everyfit run calendar` stores all {solutions:,} solutions in {_time(run)}**, on {cores}."
            if gain := ratio(run, plain := self.rows[str(run.beside)]):
                yield f"That is {_said(gain)} than a plain C search, which counts them on one core in {_time(plain)}."
        if count and count.times:
            yield f"everyfit counts them on one core in {_time(count)}."

    def _engine(self) -> Iterator[str]:
        run, count, search = (self.rows.get(f"calendar{name}, {OURS}") for name in ("-run", "", "-search"))
        if run and run.auto:
            yield f"**A normal run of the calendar uses the `{run.auto}` engine.**"
            if gain := ratio(count, search):
                yield f"It counts {_said(gain)} than `search`, which takes the dates one by one."
            yield "For other puzzles everyfit chooses afresh, and the tables name its choice."

    def _flood_fill(self) -> Iterator[str]:
        rungs = [row for row in self.rungs if row.goal == "all" and row.workload != "edges"]  # tiles have none
        gains = [(row, gain) for row in rungs if (gain := self.gain(row))]
        if said := [f"`{row.method}` {_said(gain)}" for row, gain in gains if row.workload == "calendar"]:
            yield f"**The flood fill** makes {_listed(said)}, at counting the calendar."
        helped = {row.workload for row, gain in gains if gain.outcome == "faster"}
        if idle := dict.fromkeys(row.workload for row, _ in gains if row.workload not in helped):
            yield f"It saves no clear time on the {_listed(idle)}."

    def _contests(self, whole: bool) -> list[tuple[Ratio, Measurement, Measurement]]:
        """Warm calls beside all other programs, or whole commands beside whole processes. The worst comes first."""
        sides = [(each.command if whole else each.warm, other) for each in self.results for other in each.others]
        fair = [(a, b) for a, b in sides if (b.section == "peer" if whole else b.method != "one core")]
        return sorted(((gain, a, b) for a, b in fair if a and (gain := ratio(a, b))), key=lambda each: each[0])

    def _wins(self) -> Iterator[str]:
        for whole, subject in (False, "**Beside other programs,** a warm call"), (True, "The whole command"):
            if tally := Counter(gain.outcome for gain, _, _ in reversed(self._contests(whole))):
                first, *rest = (f"{outcome} in {number}" for outcome, number in tally.items())
                first += f" of {plural(tally.total(), 'comparison')}"
                yield f"{subject} is {_listed([first, *rest])}."

    def _losses(self) -> Iterator[str]:
        for whole, subject in (False, "a warm call"), (True, "its whole command, start-up included,"):
            lost = defaultdict(list)
            for gain, ours, other in self._contests(whole):
                if gain.outcome == "slower":
                    lost[other.method].append(f"{ours.title} ({_time(ours)} against {_time(other)})")
            if clauses := [f"than {as_text(name)} on {_listed(works)}" for name, works in lost.items()]:
                yield f"**Where everyfit loses:** {subject} is slower {'; '.join(clauses)}."


def verdict(comparison: Comparison) -> Iterator[str]:
    if not comparison.counted:
        yield "**No node count could be compared** with the other report's."
    elif comparison.differences:
        yield f"**The counts differ** from the other report's, in {plural(len(comparison.differences), 'place')}."
    else:
        yield f"**The node counts are equal** to the other report's, all {comparison.counted} that both have."
    if comparison.uncounted:
        yield f"Node counts that only one of the two has: {comparison.uncounted}."
    ours = [ratio(other, row) for row, other in comparison.pairs if row.nodes is not None]  # everyfit on one core
    if len(values := [each.value for each in ours if each]) > 1:
        low, middle, high = statistics.quantiles(values, method="inclusive")
        noise = low < 1 < high or max(middle, 1 / middle) < NOISE_OF_ONE_RUN
        yield f"**Work on one core takes {middle:.2f} times as long here** as there{', which could be noise' * noise}."
        yield f"That is the median of {len(values)} measurements, of which half lie between {low:.2f} and {high:.2f}."


def _time(row: Measurement) -> str:
    return time_of(row, spread=False).replace("~", "about ").replace(">", "over ")


def _said(gain: Ratio) -> str:
    words = str(gain).replace("~", "about ").replace(">", "over ").replace("x ", " times ")
    return words if gain.sure else "not clearly faster or slower"


def _listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last
