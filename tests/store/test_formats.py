"""A run in each released format must open, whole, for ever. Never write these folders again."""

from pathlib import Path

import pytest

import everyfit
from everyfit.store.records import FORMAT_VERSION

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_opens(version):
    folder = DATA / f"format-{version}"
    run = everyfit.open_run(folder)
    assert run.info["format_version"] == version
    assert run.targets[["side", "solutions"]].to_numpy().tolist() == [["left", 3], ["right", 0]]
    assert run.solutions(side="left")["solution_index"].tolist() == [0, 1, 2]
    assert (len(run.placements), run.timings["solutions"].sum()) == (8, 3)
    assert everyfit.export(folder).startswith("Solution for: side left:")
    assert everyfit.export(folder) == run.solution(run.solutions().iloc[0]).grid() + "\n"
    assert everyfit.verify(folder) == []
