"""The tables of a report, as text that any format can show. Backticks mark code."""

from typing import NamedTuple

from everyfit.timing.comparing import Comparison
from everyfit.timing.figures import NONE, megabytes, nodes_of, ratio, time_of
from everyfit.timing.ladder import GOALS
from everyfit.timing.peers import UNTIED
from everyfit.timing.records import About, Measurement, Report


class Table(NamedTuple):
    heads: list[str]
    numeric: set[int]  # the columns to align right
    rows: list[list[str]]


def _facts(row: Measurement) -> str:
    facts = [row.note]
    if row.solutions is not None and row.basis == "measured":
        facts.append(f"{int(row.solutions):,} solutions")
    if row.peak_bytes:
        facts.append(f"{megabytes(row.peak_bytes)} of memory")
    if row.disk_bytes:
        facts.append(f"{megabytes(row.disk_bytes)} on disk")
    return ", ".join(filter(None, facts))


def headline(report: Report) -> Table:
    baselines, peers = {row.key: row for row in report.section("baseline")}, report.section("peer")
    lines = []
    for row in report.section("headline"):
        others = [baselines[row.beside]] if row.beside else []
        others += [peer for peer in peers if peer.workload == row.workload]
        if not others:
            lines.append([row.title, time_of(row), NONE, NONE, NONE, _facts(row)])
        for at, other in enumerate(others):
            remark = f"{other.method}: {other.note}" if other.note and (other in peers or not other.times) else ""
            facts = "; ".join(filter(None, ["" if at else _facts(row), remark]))
            lines.append([row.title, time_of(row), other.method, time_of(other), ratio(other, row), facts])
    lines += [
        ["A peer's own work", NONE, peer.method, time_of(peer), NONE, peer.note]
        for peer in peers
        if peer.workload == UNTIED
    ]
    return Table(["Work", "everyfit", "Beside", "Its time", "Ratio", "Notes"], {1, 3, 4}, lines)


def _rungs(report: Report) -> dict[tuple[str, str, str, bool, str | None], Measurement]:
    return {(row.title, row.goal, row.method, row.prune, row.cores): row for row in report.section("ladder")}


def ladders(report: Report) -> dict[str, Table]:
    """By title."""
    heads = ["Method", "Solutions", "One core", "All cores", "Nodes", "Visited", "Work done"]
    rungs = _rungs(report)
    tables: dict[str, Table] = {}
    for (title, goal, engine, prune, cores), row in rungs.items():
        if cores == "one":
            every = rungs.get((title, goal, engine, prune, "all"))
            visited = NONE if row.nodes is None else f"{row.nodes:,}"
            tables.setdefault(title, Table(heads, {2, 3, 4, 5}, [])).rows.append(
                [
                    f"`{row.rung}`",
                    goal,
                    time_of(row),
                    time_of(every),
                    nodes_of(row),
                    visited,
                    row.note or "all",
                ]
            )
    return tables


def savings(report: Report) -> Table:
    heads = ["Work", "Engine", *(f"{goal.title()}: {what}" for goal in GOALS for what in ("nodes", "time"))]
    rungs, lines = _rungs(report), []
    for title, engine in dict.fromkeys((row.title, row.method) for row in rungs.values() if not row.prune):
        pairs = [[rungs[title, goal, engine, prune, "one"] for prune in (False, True)] for goal in GOALS]
        cells = [ratio(plain, pruned, nodes) for plain, pruned in pairs for nodes in (True, False)]
        lines.append([title, f"`{engine}`", *cells])
    return Table(heads, {2, 3, 4, 5}, lines)


def machine(about: About) -> Table:
    facts = {"Date": about.date, "Processor": about.processor, "Cores used": str(about.cores)}
    facts |= {"System": about.system} | about.versions
    return Table(["Item", "Value"], set(), [list(fact) for fact in facts.items()])


def side_by_side(comparison: Comparison) -> Table:
    lines = []
    for ours, theirs in comparison.pairs:
        nodes = "differ" if ours.nodes != theirs.nodes else NONE if ours.nodes is None else "equal"
        lines.append([ours.key, time_of(ours), time_of(theirs), ratio(theirs, ours), nodes])
    return Table(["Measurement", "This report", "The other", "Ratio", "Nodes"], {1, 2, 3}, lines)
