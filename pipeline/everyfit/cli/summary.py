"""The few lines that end a run."""

from everyfit.api.stored import Run
from everyfit.errors import plural
from everyfit.store.reading import Stored
from everyfit.store.records import total


def run_summary(run: Stored) -> str:
    record, options, tally = run.record, run.job.options, total(run.receipts)
    noun = "distinct solution" if options.distinct else "solution"
    lines = [f"{plural(tally.solutions, noun)} of {run.puzzle.name} for {plural(record.examined, 'target')}"]
    lines.append(f"Unsolvable  {record.examined - tally.targets + tally.unsolvable:,}")
    if tally.cut:
        lines.append(f"At limit    {plural(tally.cut, 'target')}, which may have more than {options.limit:,}")
    elif tally.fewest and tally.most and record.examined > 1:
        for word, (solutions, title) in ("Hardest", tally.fewest), ("Easiest", tally.most):
            lines.append(f"{word:<12}{title}, with {plural(solutions, 'solution')}")
    if options.seed is not None:
        lines.append(f"Seed        {options.seed}")
    return "\n".join([*lines, *_closing(run)])


def design_summary(run: Run, top: int) -> str:
    record, ranking = run._stored.record, run.ranking
    complete = int((ranking["solvable_targets"] == record.examined).sum())
    lines = [
        f"{plural(len(ranking), 'set')} of pieces; "
        f"{complete:,} can solve all of the {plural(record.examined, 'target')}"
    ]
    lines.append(f"{'Rank':>6} {'Solvable':>9} {'Solutions':>14} {'Fewest':>10} {'Most':>10}  Pieces")
    for rank, (pieces, solvable, solutions, fewest, most) in enumerate(ranking.head(top).itertuples(index=False), 1):
        lines.append(f"{rank:>6,} {solvable:>9,} {solutions:>14,} {fewest:>10,} {most:>10,}  {pieces}")
    return "\n".join([*lines, *_closing(run._stored)])


def _closing(run: Stored) -> list[str]:
    return [
        f"Time        {run.record.seconds:.2f} s, with the {run.record.engine} engine",
        f"Tables      {run.path}",
    ]
