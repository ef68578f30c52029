from pathlib import Path
from random import Random

import pandas as pd
import pytest

import everyfit

POOL = Path(__file__).parents[2] / "data/pool-a-puzzle-a-day.toml"
SMALL = """
kind = "packing"
board = "a b c d/# # # #/# # # #/e . . ."
targets = { g = "a b c d e" }
[pieces]
D = { shape = "##", count = 3 }
E = "#/#"
V = { shape = "##/#.", count = 2 }
I = "###"
L = "###/#.."
Long = "######"
"""


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    return everyfit.design(POOL, out=tmp_path_factory.mktemp("design"))


def test_the_commercial_set(designs):
    assert len(designs.designs) == 792
    assert designs.designs.set_index("pieces").loc["R6 L N P U V Y Z"].tolist() == [372, 25061, 7, 216]
    assert everyfit.verify(designs.path) == []


def test_other_sets_agree_with_a_run_of_their_own(designs, write, tmp_path):
    for rank in Random(0).sample(range(1, 793), 6):
        counts = everyfit.run(write(designs.pick(rank)), out=tmp_path / str(rank)).targets["solutions"]
        assert designs.ranking.loc[rank].tolist()[1:] == [
            (counts > 0).sum(),
            counts.sum(),
            counts.min(),
            counts.max(),
        ]


def test_the_ranking_puts_the_hardest_complete_set_first(designs, cli):
    complete = designs.designs.query("min_solutions > 0")
    best = complete.loc[complete["solutions"].idxmin(), "pieces"]
    status, out, _ = cli("design", POOL, "--out", designs.path, "--top", 1)
    assert status == 0
    assert f"792 sets of pieces; {len(complete)} can" in out
    assert out.splitlines()[2].endswith(best)
    assert cli("design", POOL, "--out", designs.path, "--pick", best.lower()).out == designs.pick(1)


def test_copies_look_alikes_and_misfits(write, tmp_path):
    swept, searched = (
        everyfit.design(write(SMALL), out=tmp_path / e, engine=e, where={"g": "a,b,e"}).designs
        for e in ("auto", "search")
    )
    pd.testing.assert_frame_equal(swept, searched)
    solutions = swept.set_index("pieces")["solutions"]
    assert solutions.index.is_unique
    assert solutions["D D D V V"] == solutions["D D E V V"] > 0
    assert solutions["V V Long"] == 0


def test_bad_pools_and_picks(designs, write, tmp_path):
    with pytest.raises(everyfit.InputError, match="No set of these pieces has an area of 9"):
        everyfit.design(write('kind = "packing"\nboard = "3x3"\npieces = "tetrominoes"'), out=tmp_path / "run")
    with pytest.raises(everyfit.InputError, match="area of 11"):
        designs.pick("R6 L")
    with pytest.raises(everyfit.InputError, match="another job"):
        everyfit.run(POOL, out=designs.path)
