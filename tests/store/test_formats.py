"""A run in each released format must open, whole, for ever. Never write these folders again."""

from pathlib import Path

import everyfit

FORMAT_1 = Path(__file__).parents[1] / "data/format-1"


def test_format_1():
    run = everyfit.open_run(FORMAT_1)
    assert run.targets[["side", "solutions"]].to_numpy().tolist() == [["left", 3], ["right", 0]]
    assert run.solutions(side="left")["solution_index"].tolist() == [0, 1, 2]
    assert (len(run.placements), run.timings["solutions"].sum()) == (8, 3)
    assert everyfit.export(FORMAT_1).startswith("Solution for: side left:")
    assert everyfit.verify(FORMAT_1) == []
