"""Timing the stages of a task, for the timings table."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        self.stages: dict[str, list[float]] = {}  # wall and CPU seconds, nodes, solutions
        self.worker = f"{socket.gethostname()}:{os.getpid()}:{threading.get_native_id()}"

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time the context, and add that to any earlier time of the stage with this name."""
        figures = self.stages.setdefault(name, [0, 0, 0, 0])
        wall, cpu = time.perf_counter(), time.thread_time()
        yield
        figures[0] += time.perf_counter() - wall
        figures[1] += time.thread_time() - cpu

    def set_counts(self, name: str, nodes: int, solutions: int) -> None:
        self.stages[name][2:] = nodes, solutions

    def rows(self, task: int) -> list[tuple[int, str, str, float, float, float, float]]:
        """Return the task's rows of the timings table."""
        stages = self.stages.items()
        return [(task, name, self.worker, wall, cpu, nodes, found) for name, (wall, cpu, nodes, found) in stages]
