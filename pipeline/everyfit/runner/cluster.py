"""Sending tasks to a Dask cluster through joblib."""

import logging
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

from joblib import Parallel, delayed, parallel_config

import everyfit
from everyfit.engines.solver import Solver
from everyfit.errors import EveryfitError
from everyfit.runner.pool import Result, abandon
from everyfit.runner.remote import Ticket, forget, mismatch, perform

log = logging.getLogger("everyfit")
CONNECT_SECONDS, WORKER_SECONDS = 4, 20
WAVE_BYTES = 1 << 28


def _connect(client: Callable[..., Any], address: str) -> Any:
    """Dask's own timeout does not cover a port that accepts and then says nothing, so a thread waits for it."""
    outcome: Future[Any] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return outcome.result(CONNECT_SECONDS + 1)
    except Exception as error:
        raise EveryfitError(
            f"The Dask scheduler at {address} does not answer ({str(error) or 'timed out'}). "
            "Is `dask scheduler` running there?"
        ) from None


class Cluster:
    local = False

    def __init__(self, solver: Solver, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise EveryfitError("--scheduler needs Dask. Install everyfit with its extra: everyfit[dask].") from None
        self.address, self.ticket, self._maps = address, Ticket.of(solver), list[Generator[Any, None, None]]()
        self._lost = (OSError, CancelledError, distributed.KilledWorker)
        self.client = _connect(distributed.Client, address)
        try:
            self._check()
        except BaseException:
            self.client.close()
            raise

    def _check(self) -> None:
        def version() -> str | None:  # nested, so that it travels by value to where everyfit may be missing
            try:
                return str(__import__("everyfit").__version__)
            except ImportError:
                return None

        if not self.workers:
            log.info("Waiting for a worker to join %s.", self.address)
            try:
                self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError:
                raise EveryfitError(f"No worker joined. Start one with `dask worker {self.address}`.") from None
        found = {
            f"The worker at {address}": theirs
            for address, theirs in self.client.run(version, on_error="ignore").items()
        }
        for who, theirs in (found | {"The scheduler": self.client.run_on_scheduler(version)}).items():
            if theirs != everyfit.__version__:
                raise mismatch(who, theirs, everyfit.__version__)

    @property
    def workers(self) -> int:
        with self._explaining_failures():
            return sum(self.client.nthreads().values())

    def map(self, work: Callable[[Any, Any], Result], tasks: Sequence[Any]) -> Iterator[Result]:
        """Joblib fetches results however slowly they are used, so tasks go in waves whose results fit in memory."""
        sent = largest = 0
        with self._explaining_failures():
            while sent < len(tasks):
                workers = max(2, self.workers)
                wave = tasks[sent : sent + (max(2 * workers, WAVE_BYTES // (largest + 4096)) if sent else 4 * workers)]
                with parallel_config("dask", client=self.client, wait_for_workers_timeout=0):
                    parallel = Parallel(workers, batch_size=1, return_as="generator_unordered")
                    self._maps = [parallel(delayed(perform)(self.ticket, work, task) for task in wave)]
                for result in self._maps[0]:
                    largest = max(largest, sum(map(len, getattr(result, "files", {}).values())))
                    yield result
                sent += len(wave)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        """Once the scheduler is gone, a call may fail in any way."""
        try:
            yield
        except Exception as error:
            gone = self.client.status != "running"
            if isinstance(error, EveryfitError) or not (gone or isinstance(error, self._lost)):
                raise
            cause = "the scheduler is gone" if gone else f"{error!r:.200}"
            raise EveryfitError(
                f"The cluster at {self.address} failed ({cause}). Finished tasks of a run are kept."
            ) from None

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone, which has then been reported
            abandon(self._maps)
            if self.client.status == "running":
                self.client.run(forget, self.ticket.key, on_error="ignore")
        self.client.close()
