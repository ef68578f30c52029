"""The lines that the commands `run`, `design` and `diff` print at the end."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from everyfit.api.explain import LINE_WIDTH
from everyfit.api.stored_run import Run
from everyfit.errors import plural
from everyfit.outputs.failure_text import SETS, name_targets, set_failures, wrap_names
from everyfit.outputs.summary import (
    RANKING,
    best_sets,
    closing,
    design_headline,
    run_headline,
    run_outcome,
    side_by_side,
)
from everyfit.runtime.progress import watched
from everyfit.store.reading import RunReader
from everyfit.store.records import sum_totals

if TYPE_CHECKING:
    from everyfit.api.diff import Comparison
    from everyfit.api.run_all import Outcome

LISTED = 20  # of the targets that differ
NAME_WIDTH = 12


def run_summary(run: RunReader) -> str:
    facts = run_outcome(run) | closing(run)
    return "\n".join([run_headline(run), *_lines(facts)])


def design_summary(run: Run, top: int) -> str:
    """Return the headline, a table of the `top` sets of pieces, the targets that they fail, and the closing facts."""
    header = "{:>6} {:>9} {:>14} {:>10} {:>10}  {}".format(*RANKING)
    rows = ["{:>6,} {:>9,} {:>14,} {:>10,} {:>10,}  {}".format(*row) for row in best_sets(run.ranking, top)]
    failing = _lines(_failure_facts(run, top, progress=True))
    wrapped = [wrap_names(line, LINE_WIDTH, NAME_WIDTH) for line in failing]
    return "\n".join([design_headline(run._stored), header, *rows, *wrapped, *_lines(closing(run._stored))])


@watched("Finding the targets that fail")
def _failure_facts(run: Run, top: int, *, progress: bool) -> dict[str, str]:
    """Name the targets that no set solves, and the others that the best sets fail. A lone target needs no name."""
    size = run._stored.record.examined
    solvable = run.ranking["solvable_targets"]
    if size == 1 or (solvable.head(max(1, min(top, SETS))) == size).all():
        return {}
    failures = run._failures
    facts = {}
    if solvable.max() < size and len(rows := failures.impossible):
        rest = size - len(rows)
        facts["Impossible"] = name_targets(failures.pool, failures.targets.codes, rows)
        if rest:
            facts["The rest"] = f"{plural(int((solvable == rest).sum()), 'set')} can solve all of the other {rest:,}"
    best = list(zip(run.ranking["pieces"].head(top), solvable.head(top), strict=True))
    also = "also " if facts else ""
    return facts | {f"Rank {rank}": f"{also}fails {names}" for rank, names in set_failures(failures, best).items()}


def batch_summary(outcomes: Sequence["Outcome"]) -> str:
    rows = [("Job", "Targets", "Solutions", "Time", "Engine", "Tables")]
    for job, folder, record, _ in outcomes:
        if record:
            figures = f"{record.examined:,}", f"{record.solutions:,}", f"{record.seconds:.2f} s{record.time_note}"
            rows.append((job, *figures, record.engine, str(folder)))
        else:
            rows.append((job, "", "failed", "", "", ""))
    return "\n".join(_columns(rows, "<>>><<"))


def diff_summary(comparison: "Comparison") -> str:
    """Return the two runs side by side, then the first targets that differ, and last the verdict."""
    a, b, found = comparison
    facts = [("", "A", "B"), *((name, *pair) for name, pair in side_by_side(a, b).items())]
    lines = [*_columns(facts, "<<<"), ""]
    compared = "counts" if a.job.options.count_only or b.job.options.count_only else "solutions"
    if not found:
        return "\n".join([*lines, f"The runs have the same {compared}."])
    names = comparison.label_names
    if names:
        rows = [(*names, "only_a", "only_b")]
        for labels, only_a, only_b in found[:LISTED]:
            rows.append((*(str(labels.get(name, "")) for name in names), f"{only_a:,}", f"{only_b:,}"))
        more = [f"and {len(found) - LISTED:,} more, which everyfit.diff lists in Python"] * (len(found) > LISTED)
        lines += [*_columns(rows, "<" * len(names) + ">>"), *more, ""]
    if compared == "solutions" and any(sum_totals(run.receipts).at_limit for run in (a, b)):
        lines.append("Some targets reached a --limit, and engines differ in which solutions come first.")
    in_a = plural(sum(each.only_a for each in found), "solution")
    in_b = sum(each.only_b for each in found)
    lines.append(f"The {compared} differ for {plural(len(found), 'target')}: {in_a} only in A, {in_b:,} only in B.")
    return "\n".join(lines)


def _columns(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """Pad the cells of each column to one width. An alignment is < or >, as in a format."""
    formats = [
        f"{side}{max(map(len, column))}" for side, column in zip(alignments, zip(*rows, strict=True), strict=True)
    ]
    return ["  ".join(map(format, row, formats)).rstrip() for row in rows]


def _lines(facts: dict[str, str]) -> list[str]:
    return [f"{name:<{NAME_WIDTH}}{value}" for name, value in facts.items()]
