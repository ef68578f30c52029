"""The command: one real quick report, and the rest on invented measurements."""

import shlex
import shutil
import socket
import sys

import pandas as pd
import pytest

import everyfit
from everyfit.timing import folder
from everyfit.timing.records import agree


@pytest.fixture
def measuring(monkeypatch, made_up):
    """The reports that the next measurements give. Measuring with none left fails the test."""
    reports = []
    monkeypatch.setattr("everyfit.timing.bench.run_bench", lambda *_: reports.pop(0))
    return reports


@pytest.fixture
def earlier(tmp_path, measuring, made_up):
    measuring.append(made_up())
    return everyfit.bench(tmp_path / "earlier", quick=True).path


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def test_a_quick_report(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "xcover", None)  # it has its own test
    python = shlex.quote(sys.executable)
    peers = [
        f"echo:pentominoes-6x10={python} -c 'print(2339)'",
        f"gone={shlex.quote(str(tmp_path / 'gone'))}",
    ]
    result = everyfit.bench(tmp_path / "out", quick=True, peer=peers)
    assert sorted(contents(result.path)) == sorted(folder.FILES)

    rows = result.measurements.set_index("key", drop=False)
    assert rows.index.is_unique
    stored = rows.loc["calendar-run, everyfit"]
    assert stored.solutions == "4937780" and stored.disk_bytes > 0
    assert rows.solutions["dominoes-14x14, everyfit"] == "112202208776036178000000"
    assert rows.basis["pentominoes-6x10, xcover"] == rows.basis["peer, gone"] == "not measured"
    if shutil.which("cc"):
        assert rows.solutions["edges, edges.c"] == rows.solutions["edges, everyfit"]
        assert rows.solutions["calendar, calendar.c"] == rows.solutions["calendar-search, everyfit"]
        assert rows.basis["calendar, calendar.c"] == "extrapolated"
    ladder = rows[rows.section == "ladder"]
    assert set(ladder.workload) == {"calendar", "bears", "pentominoes", "edges"}
    assert (ladder.nodes.notna() == (ladder.cores == "one")).all()

    page = (result.path / "report.md").read_text(encoding="utf-8")
    assert page.startswith(result.summary)
    assert "echo: prints the same count" in page and "## What the flood fill saves" in page
    for data in contents(result.path).values():
        assert str(tmp_path).encode() not in data and sys.executable.encode() not in data
    assert f" {socket.gethostname()} " not in page

    # In a copy whose times all differ, just the two counts that were changed are named.
    other = shutil.copytree(result.path, tmp_path / "other")
    table = pd.read_parquet(other / folder.TABLE, dtype_backend="pyarrow").set_index("key", drop=False)
    rung = ladder[ladder.nodes.notna()].iloc[-1]
    table.loc[rung.key, "nodes"] += 1
    table.loc[stored.key, "solutions"] = "4937781"
    table["times"] = [[1.0]] * len(table)
    table.to_parquet(other / folder.TABLE, index=False)
    assert everyfit.bench(result.path, compare=other, no_measure=True).differences == [
        "calendar-run, everyfit: 4937780 solutions here, 4937781 in the other report",
        f"{rung.key}: {rung.nodes:,.0f} nodes here, {rung.nodes + 1:,.0f} in the other report",
    ]


def test_a_report_is_replaced_only_when_asked(cli, earlier, measuring, made_up):
    before = contents(earlier)
    status, _, err = cli("bench", "--out", earlier, "--quick")
    assert status == 2 and "--overwrite" in err and contents(earlier) == before
    measuring.append(made_up(nodes=7))
    assert cli("bench", "--out", earlier, "--quick", "--overwrite").status == 0
    assert folder.load(earlier) == made_up(nodes=7)


@pytest.mark.parametrize("name", ["notes.txt", "report.md", "bench.json"])
def test_someones_files_are_refused(cli, tmp_path, measuring, name):
    (tmp_path / name).write_text("{}")
    status, _, err = cli("bench", "--out", tmp_path, "--overwrite")
    assert status == 2 and name in err and contents(tmp_path) == {name: b"{}"}


def test_a_file_beside_a_report_is_refused(cli, earlier):
    (earlier / "notes.txt").write_text("mine")
    before = contents(earlier)
    assert cli("bench", "--out", earlier, "--overwrite").status == 2
    assert cli("bench", "--out", earlier / "notes.txt").status == 2
    assert cli("bench", "--out", earlier / "notes.txt" / "below").status == 2
    assert contents(earlier) == before


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--peer", "nameless"], "NAME=COMMAND"),
        (["--peer", "a="], "NAME=COMMAND"),
        (["--peer", "a=echo 'open"], "quotation"),
        (["--peer", "/bin/a=echo"], "name"),
        (["--peer", "a:pentominos-6x10=echo"], "Did you mean 'pentominoes-6x10'"),
        (["--peer", "a:y-pentomino-15x15=echo", "--quick"], "no workload"),
        (["--peer", "a=echo", "--peer", "a=true"], "twice"),
        (["--peer-timeout", "0"], "seconds"),
        (["--compare", "nowhere"], "no timing report"),
        (["--compare", "earlier"], "with --quick"),
        (["--no-measure"], "--compare"),
    ],
)
def test_bad_options_are_refused_before_measuring(cli, earlier, monkeypatch, args, message):
    monkeypatch.chdir(earlier.parent)
    status, _, err = cli("bench", "--out", "new", *args)
    assert status == 2 and message in err and not (earlier.parent / "new").exists()


def test_a_damaged_report_is_named(cli, earlier, tmp_path):
    (earlier / folder.TABLE).write_bytes(b"PAR1")
    status, _, err = cli("bench", "--out", tmp_path / "new", "--quick", "--compare", earlier)
    assert status == 2 and "damaged" in err


def test_compare_shows_times_as_ratios(cli, earlier, tmp_path, measuring, made_up):
    measuring.append(made_up(seconds=0.5))
    status, out, _ = cli("bench", "--out", tmp_path / "new", "--quick", "--compare", earlier)
    assert status == 0
    assert "| w, all, search, one core | 500 ms (1 run) | 2.00 s (1 run) | 4.00x | equal |" in out


def test_compare_names_different_nodes(cli, earlier, tmp_path, measuring, made_up):
    measuring.append(made_up(nodes=101))
    new, named = tmp_path / "new", "w, all, search, one core: 101 nodes here, 100 in the other report"
    status, _, err = cli("bench", "--out", new, "--quick", "--compare", earlier)
    assert status == 1 and named in err and "no-prune" not in err
    before = contents(new)
    assert named.encode() in before["report.md"]
    status, _, err = cli("bench", "--out", new, "--compare", earlier, "--no-measure")
    assert status == 1 and named in err and contents(new) == before


def test_disagreement_fails_and_keeps_the_earlier_report(cli, earlier, monkeypatch):
    before = contents(earlier)
    monkeypatch.setattr("everyfit.timing.bench.run_bench", lambda *_: agree("soma", {"search": 1, "sweep": 2}))
    status, _, err = cli("bench", "--out", earlier, "--overwrite")
    assert status == 1 and "search gives 1; sweep gives 2" in err and contents(earlier) == before
