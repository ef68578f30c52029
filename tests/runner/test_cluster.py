"""A real scheduler and workers, on loopback. They are slow to start, so tests take over those that are left."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client

import everyfit
from everyfit.loading.jobs import load_job
from everyfit.queries.solver import Solver
from everyfit.runner import cluster as product
from everyfit.runner import health, numbering
from everyfit.store.writing import RunWriter
from helpers import assert_same_tables, snapshot, start, stopping_after, tasks_done, wait_for_tasks

JOB = ["run", "calendar", "--engine", "search", "--where", "month=Apr", "--where", "weekday=Mon,Tue,Wed,Thu"]
SMALL = {"puzzle": "soma", "engine": "search"}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
needs_sigstop = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
FROZEN = pytest.param("does not answer", marks=needs_sigstop, id="frozen")
PAUSED = pytest.param("is paused for lack of memory", id="paused")


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("the cluster does not get there")


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []
        file = folder / "scheduler.json"
        self.dask("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.processes[0].poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, timeout=5, set_as_default=False)

    def dask(self, *args):
        """Each process has a working folder of its own."""
        home = self.folder / str(len(self.processes))
        home.mkdir()
        command = [sys.executable, "-m", "dask", *map(str, args), *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self):
        self.workers.append(self.dask("worker", self.address, "--nthreads", 1, "--no-nanny"))

    def resize(self, number):
        """Have so many workers, of one thread each."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) > number:
            self.workers[-1].kill()
            self.workers.pop().wait()
        while len(self.workers) < number:
            self.add_worker()
        wait_until(lambda: len(self.client.nthreads()) == number)
        return self.workers

    def address_of(self, worker):
        [address] = [address for address, pid in self.client.run(os.getpid).items() if pid == worker.pid]
        return address

    def pause(self, address, paused=True):
        """Move the threshold of the worker's memory monitor, which then pauses or resumes the worker."""

        def move(dask_worker):
            dask_worker.memory_manager.memory_pause_fraction = 1e-9 if paused else 0.8

        self.client.run(move, workers=[address])
        wait_until(lambda: (address in self.client.sync(self.client.scheduler.ncores_running)) != paused)

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def clusters():
    started = []
    yield started
    for cluster in started:
        cluster.close()


@pytest.fixture
def cluster(clusters, tmp_path_factory):
    if not clusters or clusters[-1].processes[0].poll() is not None:
        clusters.append(Cluster(tmp_path_factory.mktemp("cluster")))
    return clusters[-1]


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A quick job of many tasks, run here."""
    monkeypatch.setattr("everyfit.engines.tuning.TASK_VALUES", 20_000)
    run = everyfit.run(**SMALL, out=tmp_path / "here")
    assert run.info["tasks"] > 8
    return run.path


def test_a_time_limit_frees_the_cluster(cluster):
    cluster.resize(1)
    endless = {"kind": "packing", "board": "15x15", "pieces": "pentominoes", "count": "any"}
    with pytest.raises(everyfit.TimeLimitError):
        everyfit.count(endless, engine="search", scheduler=cluster.address, timeout=2)
    assert everyfit.count(**SMALL, scheduler=cluster.address) == 11_520  # on the one thread that the other job had


def after_the_first_result(monkeypatch, event):
    real = product.Cluster.map

    def interrupted(*args):
        results = real(*args)
        yield next(results)
        monkeypatch.setattr(product.Cluster, "map", real)
        event()
        yield from results

    monkeypatch.setattr(product.Cluster, "map", interrupted)


@contextmanager
def stalling(cluster, worker, cause, monkeypatch):
    """Gives a function that freezes or pauses the worker until the context ends, and the client's words for that."""
    address = cluster.address_of(worker)
    frozen = cause == "does not answer"

    def stall():
        # On a loaded machine a healthy worker may then count as stalled too, which must do no harm.
        monkeypatch.setattr(health, "STALL_SECONDS", 0.7)
        monkeypatch.setattr(product, "POLL_SECONDS", 0.05)
        worker.send_signal(signal.SIGSTOP) if frozen else cluster.pause(address)

    try:
        yield stall, f"The worker at {address} {cause}."
    finally:
        worker.send_signal(signal.SIGCONT) if frozen else cluster.pause(address, False)


def connect(cluster):
    return closing(product.Cluster(Solver(load_job("soma", {})[0], 1 << 28), cluster.address))


def processes_of(run):
    return {int(name.split(":")[1]) for name in run.timings["worker"]}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return everyfit.run("calendar", out=tmp_path_factory.mktemp("local"), engine="search", where=JOB[5::2]).path


def test_every_command_gives_the_local_result(cluster, tmp_path, write, monkeypatch):
    monkeypatch.setattr("everyfit.engines.tuning.TASK_VALUES", 20_000)
    workers = {worker.pid for worker in cluster.resize(2)}
    jobs = [
        ("a-puzzle-a-day", {}),
        ("soma", {"engine": "search"}),
        ("soma", {"engine": "fewest"}),
        ("soma", {"engine": "search", "limit": 5000}),
        ("bears", {"random": 9000, "seed": 1}),
        ("butterflies", {}),
        ("calendar", {"dates": "2027-04", "placed": Path(__file__).parents[2] / "data/placed.txt"}),
        (Path(__file__).parents[1] / "data/ragged.dlx", {}),
    ]
    for number, (puzzle, options) in enumerate(jobs):
        here = everyfit.run(puzzle, out=tmp_path / f"{number} here", **options)
        there = everyfit.run(puzzle, out=tmp_path / f"{number} there", scheduler=cluster.address, **options)
        assert_same_tables(here.path, there.path, but=["nodes"] * ("fewest" in options.values()))
        assert there.info["engine"] == options.get("engine", here.info["engine"])
        assert processes_of(there) <= workers
        assert everyfit.count(puzzle, scheduler=cluster.address, **options) == here.info["solutions"]
    pool = write('kind = "packing"\nboard = "4x5"\npieces = "pentominoes"')
    here, there = (
        everyfit.design(pool, out=tmp_path / str(n), scheduler=s).designs for n, s in enumerate([None, cluster.address])
    )
    pd.testing.assert_frame_equal(here, there)
    assert here["solutions"].sum() == 200


def test_few_results_wait_for_a_slow_client(cluster, small, tmp_path, monkeypatch):
    cluster.resize(2)
    sent, ahead, submit = [], [], Client.submit
    monkeypatch.setattr(Client, "submit", lambda *args, **kwargs: sent.append(1) or submit(*args, **kwargs))
    after_the_first_result(monkeypatch, lambda: (time.sleep(0.3), ahead.append(len(sent))))
    run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert ahead == [4]
    assert len(sent) == 2 * run.info["tasks"] - 1  # a search for each task, and a renumbering for all but the first


@pytest.fixture
def at_the_client(monkeypatch):
    """The bytes of tables that reach the client, and the parts that it renumbers."""
    seen = SimpleNamespace(bytes=0, renumbered=0)
    commit, renumber = RunWriter.commit, numbering._renumber

    def counting(writer, receipt, files):
        seen.bytes += sum(len(file) for file in files.values() if isinstance(file, bytes))
        commit(writer, receipt, files)

    def renumbering(*args):
        seen.renumbered += 1
        return renumber(*args)

    monkeypatch.setattr(RunWriter, "commit", counting)
    monkeypatch.setattr(numbering, "_renumber", renumbering)
    return seen


@contextmanager
def seeing(cluster, workers, folder):
    """Make some workers take another folder for the scratch folder, or with None find no such folder."""

    def change(folder):
        from everyfit.runner.shared_folder import Probe

        Probe.real = Probe.scratch
        Probe.scratch = lambda probe: probe.real() and folder

    def restore():
        from everyfit.runner.shared_folder import Probe

        Probe.scratch = Probe.real

    addresses = list(map(cluster.address_of, workers))
    cluster.client.run(change, folder, workers=addresses)
    try:
        yield
    finally:
        cluster.client.run(restore, workers=addresses)


def test_workers_that_see_the_folder_write_and_renumber_their_parts(cluster, small, tmp_path, at_the_client):
    cluster.resize(2)
    run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert (at_the_client.bytes, at_the_client.renumbered) == (0, 0)
    assert_same_tables(small, run.path)
    assert everyfit.verify(run) == []
    assert not (run.path / ".work").exists()


@pytest.mark.parametrize("blind", [1, 2])
def test_workers_that_cannot_see_the_folder_send_bytes(cluster, small, tmp_path, at_the_client, blind, caplog):
    caplog.set_level("INFO", "everyfit")
    workers = cluster.resize(2)
    with seeing(cluster, workers[:blind], None):
        run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert at_the_client.bytes > 0
    assert caplog.text.count("cannot write to the run's folder") == 1
    assert processes_of(run) == {worker.pid for worker in workers}
    assert_same_tables(small, run.path)
    assert everyfit.verify(run) == []


def test_a_worker_that_writes_to_a_copy_of_the_folder_is_found_out(cluster, small, tmp_path, monkeypatch):
    """The worker's files are there for the worker, and not for the client."""
    cluster.resize(1)
    copy = tmp_path / "copy"
    copy.mkdir()
    monkeypatch.setattr(Path, "is_file", lambda path, real=Path.is_file: path.parent != copy and real(path))
    with seeing(cluster, cluster.workers, copy):
        run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert 0 < len(list(copy.iterdir())) <= 8
    assert_same_tables(small, run.path)


def test_a_task_that_runs_again_or_late_changes_no_part(cluster, small, tmp_path, monkeypatch):
    cluster.resize(1)
    calls, submit = [], Client.submit
    monkeypatch.setattr(
        Client, "submit", lambda client, call, **more: calls.append(call) or submit(client, call, **more)
    )
    finish = RunWriter.finish

    def repeat_all():
        before = snapshot(tmp_path / "run")
        for call in calls:
            submit(cluster.client, call, pure=False).result()
        after = snapshot(tmp_path / "run")
        assert {path: file for path, file in after.items() if path.suffix != ".tmp"} == before
        return len(after) - len(before)

    made = []
    monkeypatch.setattr(RunWriter, "finish", lambda *args: (made.append(repeat_all()), finish(*args)))
    run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert (made, repeat_all()) == ([2 * run.info["tasks"]], 0)
    assert_same_tables(small, run.path)


def test_a_count_resumes_on_the_cluster_and_off_it(cluster, tmp_path, monkeypatch):
    cluster.resize(2)
    monkeypatch.setattr("everyfit.engines.tuning.TASK_WORK", 1500)
    job = SMALL | {"out": tmp_path, "count_only": True, "distinct": True}
    for scheduler in cluster.address, None:
        with stopping_after(3):
            everyfit.run(**job, scheduler=scheduler)
    run = everyfit.run(**job, scheduler=cluster.address)
    assert run.targets["solutions"].tolist() == [240]
    assert os.getpid() in processes_of(run) - {worker.pid for worker in cluster.workers}
    assert everyfit.verify(run) == []


@pytest.mark.parametrize("cause", [FROZEN, PAUSED])
def test_a_healthy_worker_takes_over_from_a_stalled_one(cluster, small, tmp_path, monkeypatch, cause):
    healthy, other = cluster.resize(2)
    with stalling(cluster, other, cause, monkeypatch) as (stall, _):
        after_the_first_result(monkeypatch, stall)
        in_the_run = everyfit.run(**SMALL, out=tmp_path / "in the run", scheduler=cluster.address)
        at_its_start = everyfit.run(**SMALL, out=tmp_path / "at its start", scheduler=cluster.address)
    assert processes_of(at_its_start) == {healthy.pid}
    for run in in_the_run, at_its_start:
        assert_same_tables(small, run.path)
    assert len(cluster.client.nthreads()) == 2


@needs_sigstop
def test_results_on_a_frozen_worker_do_not_hold_up_the_others(cluster, monkeypatch, caplog):
    """Dask's client has five fetches out at most, so more results than that are left on the frozen worker."""
    healthy, other = cluster.resize(2)
    address = cluster.address_of(other)
    monkeypatch.setattr(product, "TASKS_PER_THREAD", 6)
    fetch = product._fetch
    submit = Client.submit
    sent = []
    frozen = []

    def submit_to_the_other(client, call, **options):
        if len(sent) < 12:
            options["workers"] = [address]
        sent.append(submit(client, call, **options))
        if len(sent) == 12:
            wait_until(lambda: all(future.done() for future in sent))
            stall()
            frozen.append(os.waitpid(other.pid, os.WUNTRACED))
        return sent[-1]

    async def fetch_once_frozen(future):
        while not frozen:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.01 * sent.index(future))  # apart, so that none share a batch
        return await fetch(future)

    with stalling(cluster, other, "does not answer", monkeypatch) as (stall, words), connect(cluster) as pool:
        monkeypatch.setattr(Client, "submit", submit_to_the_other)
        monkeypatch.setattr(product, "_fetch", fetch_once_frozen)
        results = sorted(pool.map(lambda _, task: (task, os.getpid()), range(12)))
    assert results == [(task, healthy.pid) for task in range(12)]
    assert words in caplog.text


@needs_sigstop
def test_a_worker_that_wakes_doubles_no_result(cluster, monkeypatch, tmp_path):
    """`run`, `count` and `design` all get their results from `map`."""
    _, other = cluster.resize(2)
    real_wait = product.wait
    together = []

    def work(_, task):
        for _ in range(3000):
            if (tmp_path / "go").exists():
                break
            time.sleep(0.01)
        return task

    def wake_once_a_task_is_out_twice(results, *args):
        if not together:
            stall()
        if not together and len(results) > 4:
            other.send_signal(signal.SIGCONT)
            (tmp_path / "go").touch()
            together.extend(real_wait(results, 120).done)
        return real_wait(results, *args)

    with stalling(cluster, other, "does not answer", monkeypatch) as (stall, _), connect(cluster) as pool:
        monkeypatch.setattr(product, "wait", wake_once_a_task_is_out_twice)
        results = sorted(pool.map(work, range(8)))
    assert len(together) > 4
    assert results == list(range(8))


def test_a_worker_and_the_client_can_be_killed(cluster, local, tmp_path, cli):
    cluster.resize(2)
    out = tmp_path / "run"
    client = start(*JOB, "--out", out, "--scheduler", cluster.address)
    wait_for_tasks(client, out, 1)
    cluster.resize(1)
    wait_for_tasks(client, out, tasks_done(out) + 3)
    client.kill()
    client.communicate()
    shutil.copytree(out, tmp_path / "copy")
    assert "Resuming" in cli(*JOB, "--out", out, "--scheduler", cluster.address).err
    assert "Resuming" in cli(*JOB, "--out", tmp_path / "copy").err
    for folder in out, tmp_path / "copy":
        assert_same_tables(local, folder)
        assert everyfit.verify(folder) == []


def test_a_lone_thread_gets_every_task(cluster, small, tmp_path):
    [worker] = cluster.resize(1)
    run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert processes_of(run) == {worker.pid}
    assert_same_tables(small, run.path)


@pytest.mark.parametrize("cause", [FROZEN, PAUSED])
def test_a_run_stops_when_its_only_worker_stalls(cluster, small, tmp_path, monkeypatch, caplog, cause):
    [worker] = cluster.resize(1)
    caplog.set_level("INFO", "everyfit")
    monkeypatch.setattr(product, "WORKER_SECONDS", 0.1)
    with stalling(cluster, worker, cause, monkeypatch) as (stall, words):
        after_the_first_result(monkeypatch, stall)
        for _ in "in the run", "at its start":
            caplog.clear()
            with pytest.raises(everyfit.EveryfitError, match=r"no healthy worker for 0\.1 s\. Start one") as failure:
                everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
            assert "Waiting for a worker to recover or to join" in caplog.text
    assert words in caplog.text
    assert words in str(failure.value)
    assert_same_tables(small, everyfit.run(**SMALL, out=tmp_path / "run").path)


@pytest.mark.parametrize(
    ("status", "executing", "beats", "stalls"),
    [
        ("running", 1, True, False),
        ("running", 0, True, False),
        ("running", 1, False, True),
        ("paused", 1, True, False),
        ("paused", 1, False, True),
        ("paused", 0, True, True),
    ],
)
def test_a_long_task_is_not_a_stall(monkeypatch, caplog, status, executing, beats, stalls):
    def report(now, status, heartbeat):
        monkeypatch.setattr(health, "time", SimpleNamespace(monotonic=lambda: now))
        metrics = {"task_counts": {"executing": executing}}
        workers.update({"w": {"status": status, "last_seen": heartbeat, "nthreads": 2, "metrics": metrics}})

    workers = health.WorkerHealth()
    for now in range(60):
        report(now, status, now if beats else 0)
        assert bool(workers.stalled) == (stalls and now > health.STALL_SECONDS)
    assert len(caplog.records) == stalls
    report(60, "running", 60)
    assert (workers.healthy, workers.stalled) == ({"w": 2}, {})


def test_a_run_waits_for_its_last_worker_to_be_replaced(cluster, small, tmp_path, monkeypatch):
    [first] = cluster.resize(1)
    after_the_first_result(monkeypatch, lambda: (cluster.resize(0), cluster.add_worker()))
    run = everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    assert processes_of(run) == {first.pid, cluster.workers[0].pid}
    assert_same_tables(small, run.path)


def test_a_worker_with_another_version_is_named(cluster, tmp_path):
    def pretend(version):
        __import__("everyfit").__version__ = version

    cluster.resize(1)
    cluster.client.run(pretend, "0.0.1")
    with pytest.raises(everyfit.EveryfitError, match=r"worker at .* has everyfit 0\.0\.1"):
        everyfit.run("butterflies", out=tmp_path / "run", scheduler=cluster.address)
    cluster.client.run(pretend, everyfit.__version__)
    assert not (tmp_path / "run").exists()


def test_a_run_stops_when_no_worker_returns(cluster, small, tmp_path, monkeypatch):
    cluster.resize(1)
    monkeypatch.setattr(product, "WORKER_SECONDS", 0.2)
    after_the_first_result(monkeypatch, lambda: cluster.resize(0))
    for _ in "in the run", "at its start":
        with pytest.raises(everyfit.EveryfitError, match=r"no worker for 0\.2 s\. Start one"):
            everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
        assert tasks_done(tmp_path / "run") >= 1
    assert_same_tables(small, everyfit.run(**SMALL, out=tmp_path / "run").path)


def test_a_task_that_kills_its_workers(cluster, cli):
    def poison():
        from everyfit.runner import remote

        remote.perform = lambda *_: os._exit(1)

    cluster.resize(4)
    cluster.client.run(poison)
    status, _, err = cli("count", "butterflies", "--limit", 1, "--scheduler", cluster.address)
    assert status == 2
    assert "4 workers died on one task" in err
    assert "lower --memory" in err
    assert [worker.wait(10) for worker in cluster.workers] == [1] * 4


@needs_sigstop
def test_a_scheduler_that_freezes(cluster, small, tmp_path, monkeypatch):
    def freeze():
        monkeypatch.setattr(product, "ANSWER_SECONDS", 0.3)
        monkeypatch.setattr(product, "CONNECT_SECONDS", 0.3)
        cluster.processes[0].send_signal(signal.SIGSTOP)

    cluster.resize(1)
    after_the_first_result(monkeypatch, freeze)
    try:
        with pytest.raises(everyfit.EveryfitError, match="does not answer"):
            everyfit.run(**SMALL, out=tmp_path / "run", scheduler=cluster.address)
    finally:
        cluster.processes[0].send_signal(signal.SIGCONT)


def test_a_run_does_not_outlive_the_scheduler(cluster, tmp_path):
    cluster.resize(1)
    client = start(*JOB[:4], "--out", tmp_path / "run", "--scheduler", cluster.address)
    wait_for_tasks(client, tmp_path / "run", 1)
    cluster.processes[0].kill()
    _, err = client.communicate(timeout=120)
    assert client.returncode == 2
    assert "Finished tasks of a run are kept" in err
    assert "Traceback" not in err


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
