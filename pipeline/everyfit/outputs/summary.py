"""Sums up a run, or two runs side by side, in a few lines for the terminal and for a notebook.

To stay quick, it reads only the receipts, any scores or timings, and at most one batch of solutions.
"""

import json
import os
from typing import TYPE_CHECKING, Any

import msgspec

from everyfit.errors import plural
from everyfit.model.solution import SolutionData
from everyfit.model.tables import values
from everyfit.outputs.notebook import caption
from everyfit.store.reading import RunReader
from everyfit.store.records import sum_totals

if TYPE_CHECKING:
    import pandas as pd

RANKING = ("Rank", "Solvable", "Solutions", "Fewest", "Most", "Pieces")
BRIEF = 42  # characters of a value that is shown beside another


def found_so_far(run: RunReader) -> int:
    """Return the run's number of solutions. An unfinished count includes the finished parts of its targets."""
    if run.record.complete or not run.job.options.count_only or run.job.options.limit:
        return sum_totals(run.receipts).solutions
    return int(sum(receipt.counted.solutions for receipt in run.receipts.values() if receipt.counted))


def run_headline(run: RunReader) -> str:
    noun = "distinct solution" if run.job.options.distinct else "solution"
    noun = f"best {noun}" if run.job.options.best else noun
    solutions = plural(found_so_far(run), noun)
    targets = plural(run.record.examined, "target")
    return f"{solutions} of {run.puzzle.name} for {targets}"


def best_score(run: RunReader) -> dict[str, str]:
    """Return the targets' best score or its range as a fact, if the run has any."""
    if not run.job.options.best:
        return {}
    scores = {score for rows in run.batches("targets", columns=["score"]) for score in rows["score"].to_pylist()}
    scores.discard(None)
    if not scores:
        return {}
    return {"Best score": f"{min(scores):,}" if len(scores) == 1 else f"from {min(scores):,} to {max(scores):,}"}


def run_outcome(run: RunReader) -> dict[str, str]:
    """Return the facts to list under the headline. An unfinished run has none yet."""
    record = run.record
    options = run.job.options
    totals = sum_totals(run.receipts)
    if not record.complete:
        return {}
    facts = {"Unsolvable": f"{record.examined - totals.targets + totals.unsolvable:,}"}
    if totals.at_limit:
        facts["At limit"] = f"{plural(totals.at_limit, 'target')}, which may have more than {options.limit:,}"
    elif totals.fewest and totals.most and record.examined > 1:
        for word, (solutions, title) in ("Hardest", totals.fewest), ("Easiest", totals.most):
            facts[word] = f"{title}, with {plural(solutions, 'solution')}"
    facts |= best_score(run)
    if options.placed:
        facts["Placed"] = plural(len(options.placed), "piece")
    if options.seed is not None:
        facts["Seed"] = str(options.seed)
    return facts


def design_headline(run: RunReader) -> str:
    sets = complete = 0
    for rows in run.batches("designs", columns=["solvable_targets"]):
        sets += len(rows)
        complete += int((rows["solvable_targets"].to_numpy() == run.record.examined).sum())
    ranked = ", ranked by distinct solutions" if run.job.options.distinct else ""
    targets = plural(run.record.examined, "target")
    return f"{plural(sets, 'set')} of pieces{ranked}; {complete:,} can solve all of the {targets}"


def best_sets(ranking: "pd.DataFrame", top: int) -> list[tuple[Any, ...]]:
    """Return the first `top` sets of pieces, as rows to go under the header `RANKING`."""
    return [(rank, *figures, pieces) for rank, pieces, *figures in ranking.head(top).itertuples()]


def closing(run: RunReader) -> dict[str, str]:
    """Return the last facts of a summary: the time or the progress, and where the tables are."""
    record = run.record
    done = sum(task >= 0 for task in run.receipts)
    if not record.complete:
        return {"Unfinished": f"{done:,} of {plural(record.tasks, 'task')} done", "Tables": str(run.path)}
    return {
        "Time": f"{record.seconds:.2f} s{record.time_note}, with the {record.engine} engine",
        "Tables": str(run.path),
    }


def early_solutions(run: RunReader, number: int) -> list[tuple[str, SolutionData]]:
    """Return up to `number` solutions from even steps through the first batch, each with a caption."""
    batches = run.batches("solutions") if "solutions" in run.tables else ()
    rows = next((batch for batch in batches if len(batch)), None)
    if rows is None:
        return []
    steps = sorted({step * len(rows) // number for step in range(number)})
    solutions = map(run.solution, rows.take(steps).to_pylist())
    return [(caption(each), each) for each in solutions]


def side_by_side(a: RunReader, b: RunReader) -> dict[str, tuple[str, str]]:
    """Return two runs' totals and times by heading, and whatever differs in their jobs and their machines."""
    facts = _figures(a), _figures(b)
    table = {name: (facts[0][name], facts[1][name]) for name in facts[0]}
    for stated in _machine, _options, _puzzle:
        ours, theirs = stated(a), stated(b)
        if stated is not _puzzle or a.puzzle != b.puzzle:  # one puzzle may be written in several ways
            for name in ours | theirs:
                if ours.get(name) != theirs.get(name):
                    table[name] = _in_brief(ours.get(name), theirs.get(name))
    return table


def _figures(run: RunReader) -> dict[str, str]:
    record = run.record
    cpu = sum(float(values(rows["cpu_s"]).sum()) for rows in run.batches("timings", columns=["cpu_s"]))
    return {
        "Folder": str(run.path),
        "Targets": f"{record.examined:,}",
        "Solutions": f"{record.solutions:,}",
        "Engine": record.engine,
        "Time": f"{record.seconds:,.2f} s{record.time_note}",
        "CPU time of tasks": f"{cpu:,.2f} s",
    }


def _machine(run: RunReader) -> dict[str, Any]:
    return {"Processor": run.record.processor, "everyfit": run.record.versions.get("everyfit")}


def _options(run: RunReader) -> dict[str, Any]:
    options = msgspec.to_builtins(run.job.options, enc_hook=str)
    return {f"Option {name}": value for name, value in options.items() if value or name in ("prune", "seed", "exactly")}


def _puzzle(run: RunReader) -> dict[str, Any]:
    return {f"Puzzle's {key}": value for key, value in run.puzzle.document.items() if key != "description"}


def _in_brief(*pair: Any) -> tuple[str, str]:
    """Show two unequal values in a few words each. Of long values, show the part where they begin to differ."""
    ours, theirs = (
        "not given" if value is None else json.dumps(value, ensure_ascii=False).strip('"') for value in pair
    )
    shared = len(os.path.commonprefix([ours, theirs]))  # noqa: RUF071 (values, not paths)
    start = max(0, shared - BRIEF // 3) if max(len(ours), len(theirs)) > BRIEF else 0

    def cut(text: str) -> str:
        return "..." * (start > 0) + text[start : start + BRIEF] + "..." * (len(text) > start + BRIEF)

    return cut(ours), cut(theirs)
