"""Several jobs in one `run`, and several runs in one `verify`."""

import pandas as pd
import pytest

import everyfit
from helpers import snapshot, stopping_after

DOMINOES = {"kind": "packing", "board": "2x4", "pieces": "dominoes", "count": "any"}


def test_a_job_that_fails_stops_no_other(cli, write, tmp_path):
    jobs = write('puzzle = "soma"\ndistinct = true', "a.toml"), write("kind = 3", "bad.toml"), "butterflies"
    out = tmp_path / "runs"
    status, table, err = cli("run", *jobs, "--out", out)
    assert status == 2
    assert [line.split()[:3] for line in table.splitlines()] == [
        ["Job", "Targets", "Solutions"],
        ["a", "1", "240"],
        ["bad", "failed"],
        ["butterflies", "1", str(everyfit.count("butterflies"))],
    ]
    assert "bad failed: " in err
    assert "1 of 3 jobs failed: bad." in err

    before = snapshot(out)
    write('puzzle = "soma"\nlimit = 3', "bad.toml")
    status, _, err = cli("run", *jobs, "--out", out)
    assert status == 0
    assert "a: This run is already complete." in err
    assert before.items() < snapshot(out).items()


def test_the_same_call_resumes(tmp_path):
    with stopping_after(1):
        everyfit.run_all({"one": DOMINOES, "two": "soma"}, tmp_path, limit=4)
    before = snapshot(tmp_path / "one")
    table = everyfit.run_all({"one": DOMINOES, "two": "soma", "three": "somma"}, tmp_path, limit=4)
    assert snapshot(tmp_path / "one") == before
    assert table["solutions"].tolist() == [4, 4, pd.NA]
    assert table["error"].notna().tolist() == [False, False, True]
    assert table["folder"].tolist() == [tmp_path / name for name in ("one", "two", "three")]


def test_runs_replay_under_their_names_and_job_files_give_their_folders(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jobs = [write(f'puzzle = "soma"\nlimit = {n}\nout = "v1.{n}"', f"{n}.toml") for n in (1, 2)]
    first, second = everyfit.run_all(jobs)["folder"]
    assert everyfit.run_all([first, second / "run.json"], "again")["job"].tolist() == ["v1.1", "v1.2"]
    assert everyfit.diff("v1.2", "again/v1.2").empty


@pytest.mark.parametrize(
    ("jobs", "words"),
    [
        (["soma", "other/Soma.toml"], "Two jobs are named"),
        ({"../up": "soma"}, "cannot be '../up'"),
        ([DOMINOES], "needs a name"),
        (DOMINOES, "must be a list of jobs"),
        ("soma", "must be a list of jobs"),
        ([], "lists no job"),
        (["calendar", "2026-04-08"], "To choose targets"),
        (["calendar", "Thu", "8", "Apr"], "To choose targets"),
    ],
)
def test_a_batch_that_cannot_be_right_is_not_begun(jobs, words, tmp_path):
    with pytest.raises(everyfit.InputError, match=words):
        everyfit.run_all(jobs, tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


def test_a_batch_is_not_put_into_a_run(tmp_path):
    everyfit.run(DOMINOES, tmp_path)
    with pytest.raises(everyfit.InputError, match="holds a run"):
        everyfit.run_all(["soma"], tmp_path)


def test_verify_takes_several_runs(tmp_path, cli):
    a, b = everyfit.run_all({"a": DOMINOES, "b": DOMINOES}, tmp_path)["folder"]
    assert everyfit.verify(a, b, a) == everyfit.verify([a, b]) == everyfit.verify(tmp_path) == []
    assert cli("verify", a, b).out.count("OK") == cli("verify", tmp_path).out.count("OK") == 2
    (a / "solutions.parquet/part-000000.parquet").unlink()
    status, out, _ = cli("verify", a, tmp_path / "none", b)
    assert status == 1
    first, second, third = out.splitlines()
    assert first == f"{a}: solutions.parquet/part-000000.parquet is missing."
    assert "is not a run" in second
    assert third.startswith("OK")
    assert everyfit.verify(tmp_path) == [first]
