"""The few lines that end a run."""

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
    lines.append(f"Time        {record.seconds:.2f} s, with the {record.engine} engine")
    lines.append(f"Tables      {run.path}")
    return "\n".join(lines)
