"""Writes what the report says in words: its headline figures, its warnings and the run's details."""

import math
from decimal import Decimal

from everyfit.errors import plural
from everyfit.outputs.report.designs import Designs
from everyfit.outputs.report.target_counts import TargetCounts
from everyfit.outputs.report.terms import images, terms
from everyfit.outputs.summary import found_so_far
from everyfit.store.reading import RunReader

Z_95 = 1.96
MOST_DIGITS = 60


def percent(share: float) -> str:
    """Format a fraction as a percentage, without ever rounding it to 0% or 100%."""
    if 0.999 < share < 1:
        return "over 99.9%"
    if 0 < share < 1e-5:
        return "under 0.001%"
    return f"{100 * share:.3g}%"


def count(number: int) -> str:
    """Write a count in full, unless it is too long to take in."""
    if number < 10**MOST_DIGITS:
        return f"{number:,}"
    return f"about {Decimal(number):.5e} ({len(str(number)):,} digits)"


def seconds(time: float) -> str:
    if time >= 100:
        return f"{time:,.0f} s"
    return f"{time:.2f} s" if time >= 0.1 else f"{time * 1000:.1f} ms"


def examined(run: RunReader, counts: TargetCounts) -> int | None:
    """Return how many targets the run has examined. For an unfinished census that is unknown, so return None."""
    if run.record.complete:
        return run.record.examined
    return counts.stored if run.job.stores_unsolvable else None


def solvable_share(run: RunReader, counts: TargetCounts) -> float | None:
    """Return the fraction of targets that are solvable, or None if it is unknown or a filter decided it."""
    total = examined(run, counts)
    return counts.solvable / total if total and not run.job.is_filtered else None


def interval(share: float, draws: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval, which stays accurate for fractions near 0."""
    weight = Z_95**2 / draws
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = ((share + weight / 2 + sign * reach) / (1 + weight) for sign in (-1, 1))
    return low if share else 0, high if share < 1 else 1


def run_figures(
    run: RunReader, counts: TargetCounts, solutions: int, distinct: int | None = None
) -> list[tuple[str, str]]:
    """Return the headline figures, each as a name and a value."""
    options = run.job.options
    noun = run.puzzle.target_noun
    solutions = found_so_far(run) if options.count_only else solutions
    bound = "≥ " if counts.cut or not run.record.complete else ""
    figures = [("Distinct solutions" if options.distinct else "Solutions", bound + count(solutions))]
    if distinct is not None:
        figures.append(("Distinct solutions", f"{distinct:,}"))
    if run.record.examined > 1:
        figures.append((f"{noun}s".capitalize(), f"{run.record.examined:,}"))
        figures.append(("Solvable" if run.record.complete else "Solvable so far", f"{counts.solvable:,}"))
        if counts.solvable:
            median = counts.median
            median_bound = "≥ " if median == options.limit else ""
            figures.append(("Median, if solvable", median_bound + count(median)))
    else:
        figures += run.puzzle.sizes().items()
    return figures


def design_figures(run: RunReader, designs: Designs) -> list[tuple[str, str]]:
    noun = run.puzzle.target_noun
    targets = run.record.examined
    return [
        ("Sets of pieces" if run.record.complete else "Sets so far", f"{designs.spread.total():,}"),
        (f"{noun}s".capitalize(), f"{targets:,}"),
        (f"Sets that solve every {noun}", f"{designs.spread[targets]:,}"),
    ]


def cautions(run: RunReader, counts: TargetCounts | None) -> list[str]:
    """List what a reader must know before trusting a figure."""
    record = run.record
    options = run.job.options
    noun = run.puzzle.target_noun
    warnings = []
    if not record.complete:
        done = sum(task >= 0 for task in run.receipts)
        warnings.append(
            f"This run is unfinished: it has done {done:,} of {plural(record.tasks, 'task')}, and the page "
            "shows only what is stored. The command that began the run finishes it."
        )
    if counts and counts.cut:
        warnings.append(
            f"{plural(counts.cut, noun)} reached the limit of {plural(options.limit or 0, 'solution')} and "
            "may have more. Counts that were cut short are marked ≥."
        )
    if counts and record.examined > 1 and found_so_far(run) > 2**53:
        warnings.append("A count in a chart, or beside one, is exact only in its first 15 digits.")
    if counts and record.complete and not counts.solvable:
        warnings.append(" ".join(["The run found no solution.", *run.puzzle.likely_causes()]))
    return warnings


def copies(run: RunReader, distinct: int | None) -> str:
    """Return the note that goes under the figures, if a symmetry makes copies of solutions."""
    note = f"{images(run.puzzle)} count separately. "
    if distinct is None:
        return note + "The stored rows cannot tell how many are distinct, but everyfit count --distinct can."
    note += "Distinct solutions count them once."
    if run.puzzle.label_names:
        note += f" Only the symmetries that keep a {run.puzzle.target_noun} make copies."
    return note


def details(run: RunReader) -> dict[str, str]:
    """Return the facts for the foot of the page, leaving out those that the top already has."""
    record = run.record
    options = run.job.options
    known = {
        **{name: value for name, value in run.puzzle.details().items() if name not in terms(run.job)},
        "Engine": record.engine if options.prune else f"{record.engine}, without pruning",
        "Started": record.started,
        "Processor": record.processor,
        "Versions": ", ".join(f"{name} {version}" for name, version in record.versions.items()),
    }
    return {name: value for name, value in known.items() if value}
