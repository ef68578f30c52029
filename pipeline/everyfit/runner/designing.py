"""One task of a design run."""

from everyfit.model import tables
from everyfit.queries.design import Designer
from everyfit.runner.stopwatch import Stopwatch
from everyfit.runner.tasks import Done, Task
from everyfit.store.parts import Parts
from everyfit.store.records import Receipt, Tally


def design_task(solver: Designer, task: Task) -> Done:
    sets, meter, watch = solver.sets[task.span.start : task.span.stop], solver.budget.meter(), Stopwatch()
    with watch.stage("search"):
        figures = solver.count_sets(sets, meter)
    solutions = sum(row[1] for row in figures)
    watch.found("search", meter.nodes, min(solutions, 2**63 - 1))
    with Parts(task.index, task.work) as parts:
        with watch.stage("write"):
            parts.write("designs", tables.designs(solver.names(sets), figures))
            parts.close("designs")
        parts.write("timings", tables.timings(task.index, watch.worker, watch.stages))
    return Done(Receipt(task.index, parts.parts, Tally(solutions)), parts.files)
