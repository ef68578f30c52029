"""The text of a report around its tables, written once for Markdown and HTML."""

from typing import NamedTuple

from everyfit.timing import tables
from everyfit.timing.comparing import Comparison
from everyfit.timing.figures import duration
from everyfit.timing.records import Report
from everyfit.timing.tables import Table
from everyfit.timing.workloads import DEFAULT, QUICK

MARKS = (
    "Ratio is the other time over everyfit's, so above 1 everyfit is faster. Times are medians, ± half the "
    "range of the runs. `~` marks a figure that is extrapolated or estimated. `>` and `<` mark a bound, "
    "from a search that was cut off."
)
LADDER = (
    "Each method counts the same work: the first solution of every target, and then all. `pieces` takes the "
    "pieces in order and tries each everywhere. `search` fills the first empty cell, and `fewest` the "
    "one with the fewest placements left. `sweep` shares its work "
    "between targets. `--no-prune` turns the flood fill off. For edges, `search` goes row by row and `auto` "
    "picks its order of cells.",
    "Times and Nodes are for the whole work. Visited is the exact number of nodes that one core went "
    "through, which is the same on every machine. A node is a placement made; in the sweep of a packing "
    "puzzle it is a state.",
)
SAVINGS = (
    "The nodes and the time without pruning over those with it, on one core and the same targets. Below 1, "
    "pruning costs more than it saves. Edges have no flood fill: there pruning rules out tiles by their "
    "labels and by counting."
)
METHOD = [
    "Rows that start with `everyfit` are whole commands in a new process, start-up and Parquet included, "
    "and `run` uses all cores. Memory is the peak resident size. The other rows are warm calls in one "
    "process, set-up included. All are wall times.",
    "`calendar.c` and `edges.c` are plain C searches that ship with everyfit. They only count, and give the "
    "CPU time of their search on one core. `calendar.c` takes an even sample of the dates and scales up; the "
    "`search` row takes the same dates. For bears it is only a yardstick of the machine's speed.",
    "xcover runs warm in the same process, on a ready list of placements with the X kept to one quarter of "
    "the board. A program given with `--peer` is timed as a whole process, start-up included, while "
    "everyfit's count beside it is warm and in-process. That favours everyfit where times are short.",
    "The framed tile sets and the bears' boards are generated from fixed seeds.",
    "Slow rungs take a seeded sample of the targets, with a budget of nodes for each, and are scaled up. The "
    "spread shows the noise of the timing, not the error of the sample, which is large for a few targets. "
    "Where a search for all solutions is cut off, its nodes are estimated by sampling the tree, and its time "
    "from the rate up to the cut.",
    "On all cores, each core does the whole of a sample. One target's search is not split when a limit or a "
    "budget may end it, so those rungs have no time on all cores.",
    "Small work is one task, and gains nothing from more cores. Nor does "
    "the sweep of a packing puzzle, whose graph is built on one.",
    "Every count that finished was checked against the other methods for the same work, where there are "
    "any. A difference stops the command. Of a `--peer`, the report says only whether the same count is "
    "near the end of its output.",
]


class Section(NamedTuple):
    title: str
    before: tuple[str, ...] = ()
    table: Table | None = None
    after: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    level: int = 2


def opening(report: Report) -> Section:
    about = report.about
    command = f"everyfit bench --out DIR{' --quick' * about.quick}"
    source = f"This page is the output of `{command}` on {about.processor}."
    rough = " A quick report has less work and fewer runs, so its times are rough." * about.quick
    return Section("Performance", (source + rough,), tables.headline(report), (MARKS,), level=1)


def compared(comparison: Comparison) -> Section:
    about, differences = comparison.other.about, comparison.differences
    source = (
        f"The other report is of {about.date}, from everyfit {about.versions.get('everyfit')} on "
        f"{about.processor}. Ratio is its time over this report's."
    )
    verdict = "These counts differ:" if differences else "All node counts are equal."
    return Section("Comparison", (source,), tables.side_by_side(comparison), (verdict,), tuple(differences))


def _compiling(report: Report) -> Section:
    text = "A run that compiles or loads a kernel is thrown away, so no other time here holds any compiling."
    warm = {row.workload: row.seconds for row in report.section("headline")}
    for row in report.section("compile"):
        if row.seconds and (usual := warm[row.workload]):
            text += (
                f" With an empty cache, one `everyfit run calendar` took {duration(row.seconds)}: "
                f"compiling added {duration(row.seconds - usual)}."
            )
    return Section("Compiling", (text + " A quick report does not time it." * report.about.quick,))


def _method(report: Report) -> Section:
    size = QUICK if report.about.quick else DEFAULT
    runs = (
        f"Rows of the first table are run {size.headline.least} to {size.headline.most} times and rungs "
        f"{size.ladder.least} to {size.ladder.most} times, the shorter ones more often. "
        f"The whole report took {duration(report.about.seconds)}."
    )
    return Section("Method", points=(runs, *METHOD))


def sections(report: Report, comparison: Comparison | None) -> list[Section]:
    return [
        opening(report),
        *([compared(comparison)] if comparison else []),
        Section("The ladder", LADDER),
        *(Section(title, table=table, level=3) for title, table in tables.ladders(report).items()),
        Section("What the flood fill saves", (SAVINGS,), tables.savings(report)),
        _compiling(report),
        _method(report),
        Section("Machine", table=tables.machine(report.about)),
    ]
