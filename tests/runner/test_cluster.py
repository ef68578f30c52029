"""A real scheduler and workers, on loopback."""

import json
import shutil
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
from distributed import Client

import everyfit
from helpers import assert_same_tables, start, tasks_done, wait_for_tasks

JOB = ["run", "calendar", "--engine", "search", "--where", "month=Apr", "--where", "weekday=Mon,Tue,Wed,Thu"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.dask("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.processes[0].poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, timeout=5, set_as_default=False)

    def dask(self, *args):
        """Each process has a folder of its own, and never hears of the run's."""
        home = self.folder / str(len(self.processes))
        home.mkdir()
        command = [sys.executable, "-m", "dask", *map(str, args), *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_workers(self, number, *args):
        present = len(self.client.nthreads())
        workers = [self.dask("worker", self.address, "--nthreads", 1, "--no-nanny", *args) for _ in range(number)]
        self.client.wait_for_workers(present + number, timeout=60)
        return workers


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.client.close()
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return everyfit.run("calendar", out=tmp_path_factory.mktemp("local"), engine="search", where=JOB[5::2]).path


def test_every_command_gives_the_local_result(cluster, tmp_path, write, monkeypatch):
    monkeypatch.setattr("everyfit.runner.plan.TASK_CELLS", 20_000)
    cluster.add_workers(2)
    jobs = [
        ("a-puzzle-a-day", {}),
        ("soma", {"engine": "search"}),
        ("bears", {"random": 9000, "seed": 1}),
        ("butterflies", {}),
    ]
    for puzzle, options in jobs:
        here = everyfit.run(puzzle, out=tmp_path / f"{puzzle} here", **options)
        there = everyfit.run(puzzle, out=tmp_path / f"{puzzle} there", scheduler=cluster.address, **options)
        assert_same_tables(here.path, there.path)
        assert not {name.split(":")[1] for name in here.timings["worker"]} & {
            name.split(":")[1] for name in there.timings["worker"]
        }
        assert everyfit.count(puzzle, scheduler=cluster.address, **options) == here.info["solutions"]
    pool = write('kind = "packing"\nboard = "4x5"\npieces = "pentominoes"')
    here, there = (
        everyfit.design(pool, out=tmp_path / str(n), scheduler=s).designs for n, s in enumerate([None, cluster.address])
    )
    pd.testing.assert_frame_equal(here, there)
    assert here["solutions"].sum() == 200


def test_a_worker_and_the_client_can_be_killed(cluster, local, tmp_path, cli):
    workers, out = cluster.add_workers(2), tmp_path / "run"
    client = start(*JOB, "--out", out, "--scheduler", cluster.address)
    wait_for_tasks(client, out, 1)
    workers[0].kill()
    wait_for_tasks(client, out, tasks_done(out) + 3)
    client.kill()
    client.communicate()
    shutil.copytree(out, tmp_path / "copy")
    assert "Resuming" in cli(*JOB, "--out", out, "--scheduler", cluster.address).err
    assert "Resuming" in cli(*JOB, "--out", tmp_path / "copy").err
    for folder in out, tmp_path / "copy":
        assert_same_tables(local, folder)
        assert everyfit.verify(folder) == []


def test_a_run_outlives_a_worker_but_not_the_scheduler(cluster, local, tmp_path):
    workers = cluster.add_workers(2)
    client = start(*JOB, "--out", tmp_path / "a", "--scheduler", cluster.address)
    wait_for_tasks(client, tmp_path / "a", 1)
    workers[1].kill()
    client.communicate(timeout=120)
    assert client.returncode == 0
    assert_same_tables(local, tmp_path / "a")

    client = start(*JOB[:4], "--out", tmp_path / "b", "--scheduler", cluster.address)
    wait_for_tasks(client, tmp_path / "b", 1)
    cluster.processes[0].kill()
    _, err = client.communicate(timeout=120)
    assert client.returncode == 2
    assert "Finished tasks of a run are kept" in err
    assert "Traceback" not in err


def test_a_worker_with_another_version_is_named(cluster, tmp_path):
    cluster.add_workers(1, "--preload", "import everyfit; everyfit.__version__ = '0.0.1'")
    with pytest.raises(everyfit.EveryfitError, match=r"worker at .* has everyfit 0\.0\.1"):
        everyfit.run("butterflies", out=tmp_path / "run", scheduler=cluster.address)
    assert not (tmp_path / "run").exists()


def test_a_scheduler_that_does_not_answer(cli, monkeypatch):
    monkeypatch.setattr("everyfit.runner.cluster.CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        status, _, err = cli("count", "butterflies", "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert status == 2
    assert "does not answer" in err


def test_a_missing_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli("count", "butterflies", "--scheduler", "tcp://127.0.0.1:1")
    assert status == 2
    assert "everyfit[dask]" in err
