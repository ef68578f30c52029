"""The command, on invented measurements."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import everyfit
from everyfit.timing import folder
from everyfit.timing.records import agree

RUNG = "calendar, all, search, one core"


@pytest.fixture
def measuring(monkeypatch):
    """The reports that the next measurements give. Measuring with none left fails the test."""
    reports = []

    def run_bench(*_):
        yield reports.pop(0)

    monkeypatch.setattr("everyfit.timing.bench.run_bench", run_bench)
    return reports


@pytest.fixture
def earlier(tmp_path, measuring, made_up):
    measuring.append(made_up())
    return everyfit.bench(tmp_path / "earlier", quick=True).path


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def cut(report, rows, **about):
    return replace(report, about=replace(report.about, **about), measurements=report.measurements[:rows])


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
        (["--peer", "a:calendar-load=echo"], "no workload"),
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


def test_only_a_comparison_needs_no_folder(cli, earlier, tmp_path, measuring, made_up, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for refused in [], ["--compare", earlier, "--no-measure"]:
        status, _, err = cli("bench", "--quick", *refused)
        assert status == 2 and "--out DIR" in err
    measuring.append(made_up())
    status, _, err = cli("bench", "--quick", "--compare", earlier)
    (kept,) = tmp_path.glob("everyfit-report-*")
    assert status == 0 and str(kept) in err and folder.load(kept) == made_up()


def test_compare_shows_times_as_ratios(cli, earlier, tmp_path, measuring, made_up):
    measuring.append(made_up(seconds=0.5))
    status, out, _ = cli("bench", "--out", tmp_path / "new", "--quick", "--compare", earlier)
    assert status == 0
    assert f"| {RUNG} | 500 ms (1 run) | 2.00 s (1 run) | 4.0x faster | equal |" in out
    assert "**The node counts are equal** to the other report's, all 5 that both have." in out
    assert "takes 0.25 times as long here** as there" in out


def test_compare_names_different_counts(cli, earlier, tmp_path, measuring, made_up):
    report = made_up(nodes=101)
    report.measurements[1] = report.measurements[1].but(solutions="6")
    measuring.append(report)
    new, named = tmp_path / "new", f"{RUNG}: 101 nodes here, 100 in the other report"
    status, _, err = cli("bench", "--out", new, "--quick", "--compare", earlier)
    assert status == 1 and named in err and "no-prune" not in err
    assert "calendar-run, everyfit: 6 solutions here, 5 in the other report" in err
    before = contents(new)
    assert named.encode() in before["report.md"]
    status, _, err = cli("bench", "--out", new, "--compare", earlier, "--no-measure")
    assert status == 1 and named in err and contents(new) == before


@pytest.mark.parametrize(
    ("rows", "about", "fault"),
    [
        (-1, {}, "no nodes here, 100 in the other report"),
        (-1, {"finished": False}, None),
        (-1, {"versions": {"everyfit": "9"}}, None),
        (2, {"finished": False}, "no node count is in both"),
        (2, {"versions": {"everyfit": "9"}}, "no node count is in both"),
    ],
)
def test_a_missing_count_needs_a_reason_and_none_at_all_fails(
    earlier, tmp_path, measuring, made_up, rows, about, fault
):
    measuring.append(cut(made_up(), rows, **about))
    result = everyfit.bench(tmp_path / "new", quick=True, compare=earlier)
    assert [fault in text for text in result.differences] == ([True] if fault else [])
    assert ("are equal" in result.summary) == (not fault)


def test_a_folder_of_release_0_1_0_is_compared_and_replaced(tmp_path, measuring):
    old = shutil.copytree(Path(__file__).with_name("bench-0.1.0"), tmp_path / "old")
    measuring.append(folder.published(quick=True))
    result = everyfit.bench(old, quick=True, compare=old, overwrite=True)
    assert "from everyfit 0.1.0" in result.summary and f"| {RUNG} | ~" in result.summary
    assert not [text for text in result.differences if " no " in f" {text}" or "solutions" in text]
    assert folder.load(old) == folder.published(quick=True)


def test_a_report_in_a_folder_named_published_comes_first(cli, earlier, measuring, made_up, monkeypatch):
    monkeypatch.chdir(earlier.parent)
    assert cli("bench", "--out", earlier, "--compare", "Published", "--no-measure").status == 1
    shutil.copytree(earlier, "published")
    status, _, err = cli("bench", "--out", earlier, "--compare", "published", "--no-measure")
    assert status == 0 and "not the one that everyfit ships" in err


@pytest.mark.parametrize("name", ["earlier", "new"])
def test_disagreement_fails_and_leaves_the_folder_as_it_was(cli, earlier, monkeypatch, made_up, name):
    def run_bench(*_):
        yield cut(made_up(), 2, finished=False)
        agree("soma", {"search": 1, "sweep": 2})

    before = contents(earlier) if name == "earlier" else {}
    monkeypatch.setattr("everyfit.timing.bench.run_bench", run_bench)
    status, _, err = cli("bench", "--out", earlier.with_name(name), "--overwrite")
    assert status == 1 and "search gives 1; sweep gives 2" in err and contents(earlier.with_name(name)) == before


ENDLESS = """
import sys, time
from everyfit.cli.main import main
from everyfit.timing import bench, folder

def rows(_):
    yield from folder.published(quick=True).measurements[:4]
    time.sleep(100)

bench.TimedJobs.rows = rows
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_killed_bench_keeps_what_it_measured(cli, tmp_path, measuring, made_up, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    out, rows = tmp_path / "out", folder.published(quick=True).measurements[:4]
    command = [sys.executable, "-c", ENDLESS, "bench", "--quick", "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bench:
        assert any(rows[-1].key in line for line in bench.stderr)
        bench.send_signal(signal.SIGKILL)
    assert folder.load(out).measurements == rows
    assert "This report is not finished" in (out / folder.HTML).read_text(encoding="utf-8")
    status, said, _ = cli("bench", "--out", out, "--compare", "published", "--no-measure")
    assert status == 0 and "not finished" in said and "are equal" in said
    (out / folder.DRAFT).write_bytes(b"half a file")
    measuring.append(made_up())
    assert sorted(contents(everyfit.bench(out, overwrite=True).path)) == sorted(folder.FILES)
