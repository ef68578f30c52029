"""Two reports side by side."""

from typing import NamedTuple

from everyfit.errors import InputError
from everyfit.timing.records import Measurement, Report


class Comparison(NamedTuple):
    other: Report
    pairs: list[tuple[Measurement, Measurement]]  # this report's and the other's
    differences: list[str]


def check_size(quick: bool, other: Report) -> None:
    if quick != other.about.quick:
        made = "with" if other.about.quick else "without"
        raise InputError(
            f"The report to compare with was made {made} --quick, so its work is different. "
            "Compare reports of one size."
        )


def compare_reports(report: Report, other: Report) -> Comparison:
    check_size(report.about.quick, other)
    ours, theirs = ({(row.section, row.key): row for row in one.measurements} for one in (report, other))
    differences = []
    for key in ours | theirs:
        rows = ours.get(key), theirs.get(key)
        here, there = (f"{row.nodes:,}" if row and row.nodes is not None else "no" for row in rows)
        if here != there:
            differences.append(f"{key[1]}: {here} nodes here, {there} in the other report")
        # A baseline that only one machine could run has a count in only one report.
        counts = [row.solutions for row in rows if row and row.solutions is not None]
        if len(set(counts)) > 1:
            differences.append(f"{key[1]}: {counts[0]} solutions here, {counts[1]} in the other report")
    return Comparison(other, [(row, theirs[key]) for key, row in ours.items() if key in theirs], differences)
