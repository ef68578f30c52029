"""Two reports side by side."""

from typing import NamedTuple

from everyfit.errors import InputError, option
from everyfit.timing.records import Measurement, Report


class Comparison(NamedTuple):
    other: Report
    pairs: list[tuple[Measurement, Measurement]]  # this report's and the other's
    counted: int  # the pairs that have two node counts
    uncounted: int  # the node counts that only one report has
    differences: list[str]


def check_size(quick: bool, other: Report) -> None:
    if quick != other.about.quick:
        made = f"{'with' if other.about.quick else 'without'} {option('quick', True)}"
        raise InputError(f"The report to compare with was made {made}, so its work differs. Compare one size.")


def compare_reports(report: Report, other: Report) -> Comparison:
    """A report may lack a node count only if it was interrupted, or if another version chose its work."""
    check_size(report.about.quick, other)
    ours, theirs = ({(row.section, row.key): row for row in one.measurements} for one in (report, other))
    one_version = report.about.versions.get("everyfit") == other.about.versions.get("everyfit")
    differences, had = [], []
    for key in ours | theirs:
        rows = ours.get(key), theirs.get(key)
        nodes = [row and row.nodes for row in rows]
        had.append(2 - nodes.count(None))
        lacking = report if nodes[0] is None else other
        if nodes[0] != nodes[1] and (had[-1] == 2 or (one_version and lacking.about.finished)):
            here, there = ("no" if count is None else f"{count:,}" for count in nodes)
            differences.append(f"{key[1]}: {here} nodes here, {there} in the other report")
        counts = [row.solutions for row in rows if row and row.solutions is not None]
        if len(set(counts)) > 1:
            differences.append(f"{key[1]}: {counts[0]} solutions here, {counts[1]} in the other report")
    if 2 not in had:
        differences.append("no node count is in both reports, so nothing shows that they search alike")
    pairs = [(row, theirs[key]) for key, row in ours.items() if key in theirs]
    return Comparison(other, pairs, had.count(2), had.count(1), differences)
