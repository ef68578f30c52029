"""Measure what a task costs on a Dask cluster, with two workers on this machine. For docs/scale.md."""

import pickle
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from distributed import Client, LocalCluster

import everyfit
from everyfit.loading.jobs import load_job
from everyfit.queries.solver import Solver
from everyfit.runner.cluster import Cluster
from everyfit.runner.shared_folder import Probe

JOBS = {
    "search": {"puzzle": "calendar", "engine": "search", "where": {"month": "Jan,Feb,Mar"}},
    "sweep": {"puzzle": "calendar"},
    "count": {"puzzle": "macmahon-4x6", "engine": "search", "count_only": True},
}
EMPTY_TASKS = 1000


def empty_tasks(address):
    """Print the size of what is sent with a task, and the round trip of a task that does nothing."""
    cluster = Cluster(Solver(load_job("calendar", {})[0], 1 << 30), address)
    print(f"A task's job spec: {len(pickle.dumps(cluster.spec))} bytes")
    for _ in range(2):  # the first round warms up
        began = time.perf_counter()
        list(cluster.map(lambda solver, task: None, range(EMPTY_TASKS)))
    print(f"An empty task, there and back: {(time.perf_counter() - began) / EMPTY_TASKS * 1e3:.1f} ms")
    cluster.close()


def real_tasks(title, address, out, **job):
    """Run a job twice, and print what each task of the second, warm run cost."""
    plain_map = Cluster.map

    def weighing(*args):
        for result in plain_map(*args):
            sizes.append(len(pickle.dumps(result)))
            yield result

    for _ in range(2):
        sizes = []
        began = time.perf_counter()
        cpu = time.process_time()
        with patch.object(Cluster, "map", weighing):
            run = everyfit.run(**job, out=out, overwrite=True, scheduler=address)
    wall = time.perf_counter() - began
    cpu = time.process_time() - cpu
    tasks = run.info["tasks"]
    work = run.timings.query("stage != 'prepare'")["cpu_s"].sum()
    print(
        f"{title}: {tasks} tasks in {wall:.2f} s. For each, {work / tasks:.3f} s of work, "
        f"{sum(sizes) / tasks / 1e3:.1f} kB sent back, and {cpu / tasks * 1e3:.1f} ms of this process's CPU."
    )


def hide_the_folder():
    Probe.scratch = lambda probe: None


if __name__ == "__main__":
    # The scheduler lives in this process, so its work is counted with the client's.
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**settings) as local, tempfile.TemporaryDirectory() as folder:
        empty_tasks(local.scheduler_address)
        real_tasks("search, on threads", None, Path(folder), **JOBS["search"])
        for name, job in JOBS.items():
            real_tasks(f"{name}, with a shared folder", local.scheduler_address, Path(folder), **job)
        with Client(local) as client:
            client.run(hide_the_folder)
        for name in "search", "sweep":
            real_tasks(f"{name}, with no shared folder", local.scheduler_address, Path(folder), **JOBS[name])
