import shlex
import sys
import time

import numba
import pytest

from everyfit.timing.baselines import Baselines
from everyfit.timing.measuring import Repeats, Trial, in_process, measure, timed
from everyfit.timing.peers import parse_peers, time_peer, time_xcover
from everyfit.timing.processes import COMPILING, run_program
from everyfit.timing.records import DisagreementError, Measurement
from everyfit.timing.tiles import Framed
from everyfit_kernels import cache

ONCE = Repeats(1, 1, 0)
ROW = Measurement(section="baseline", workload="w", method="m")


def peer(code, tmp_path, timeout=60):
    [parsed] = parse_peers({"p:w": shlex.join([sys.executable, "-c", code])}, ["w"], timeout)
    return time_peer(parsed, "2339", tmp_path, ONCE)


def test_cold_runs_are_left_out():
    trials = iter([Trial(99, cold=True), Trial(3), Trial(1), Trial(8)])
    row = measure(ROW, trials.__next__, Repeats(3, 5, 0))
    assert (row.times, row.seconds) == ((3, 1, 8), 3)
    assert measure(ROW, lambda: Trial(1, cold=True), ONCE).basis == "not measured"


def test_a_run_that_compiles_is_cold():
    fresh = numba.njit(lambda: 1)
    run = in_process(lambda: timed(fresh))
    assert [run().cold, run().cold] == [True, False]


@pytest.mark.parametrize("kept", [True, False])
def test_commands_announce_compiling_in_the_words_looked_for(caplog, kept):
    cache._announce.__wrapped__(kept)
    assert COMPILING in caplog.text


def test_runs_must_repeat_their_nodes():
    with pytest.raises(DisagreementError, match="nodes"):
        measure(ROW, iter([Trial(1, 5, 10), Trial(1, 5, 11)]).__next__, Repeats(2, 2, 0))


@pytest.mark.parametrize(
    ("code", "basis", "note"),
    [
        ("print('found 2,339.')", "measured", "prints the same count"),
        ("print(23390)", "measured", "does not print the same count"),
        ("raise SystemExit(3)", "not measured", "exited with status 3"),
    ],
)
def test_a_peers_outcome(tmp_path, code, basis, note):
    row = peer(code, tmp_path)
    assert (row.basis, row.note) == (basis, note)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_a_slow_peer_is_ended_with_its_children(tmp_path):
    late = tmp_path / "late"
    [slow] = parse_peers(f"p=sh -c '(sleep 1; touch {late}) & wait'", [], 0.1)
    assert time_peer(slow, None, tmp_path, ONCE).note == "did not finish in 0.1 s"
    time.sleep(1.2)
    assert not late.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="gives no peak memory")
def test_peak_memory_is_the_programs_own(tmp_path):
    small, large = (
        run_program([sys.executable, "-S", "-c", f"b'x' * {size}"], tmp_path, 60)[0].peak_bytes
        for size in (1, 100_000_000)
    )
    assert small < 50_000_000 and 100_000_000 < large < 150_000_000


def test_without_a_compiler_a_baseline_is_not_measured(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    row = measure(ROW, lambda: Baselines(tmp_path).run("calendar", [2604]), ONCE)
    assert (row.basis, row.note, row.seconds) == ("not measured", "no C compiler was found", None)


@pytest.mark.filterwarnings("ignore")
def test_xcover_counts_the_distinct_pentominoes():
    pytest.importorskip("xcover")
    assert time_xcover(ROW, ONCE).solutions == "2339"


def test_framed_tiles_follow_their_seed():
    tiles = Framed(5, 3, 5, seed=1).tiles()
    assert tiles == Framed(5, 3, 5, seed=1).tiles() != Framed(5, 3, 5, seed=2).tiles()
    assert len(set(tiles)) == 25
    assert sorted(tile.split().count("0") for tile in tiles) == [0] * 9 + [1] * 12 + [2] * 4
