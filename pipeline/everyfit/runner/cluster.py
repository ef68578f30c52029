"""Sending tasks to a Dask cluster. Every wait for the cluster has an end, except that for a task at work."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import everyfit
from everyfit.errors import EveryfitError, option
from everyfit.queries.solver import Solver
from everyfit.runner.remote import Ticket, forget, mismatch, perform

Result = TypeVar("Result")
log = logging.getLogger("everyfit")
CONNECT_SECONDS, WORKER_SECONDS, ANSWER_SECONDS, POLL_SECONDS = 4, 20, 30, 0.5
TASKS_PER_THREAD = 2  # that are out at a time, which bounds the results that the client holds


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


async def _fetch(future: Any) -> Any:
    return await future


class Cluster:
    local = False

    def __init__(self, solver: Solver, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise EveryfitError(
                f"{option('scheduler')} needs Dask. Install everyfit with its extra: everyfit[dask]."
            ) from None
        self.address, self.ticket, self._killed = address, Ticket.of(solver), distributed.KilledWorker
        self._out: dict[Future[Any], Any] = {}  # Dask's future for each result that is awaited
        self.client = _connect(distributed.Client, address)
        try:
            with self._explaining_failures():
                self._await_worker()
                self._check_versions()
        except BaseException:
            self.close()
            raise

    def _check_versions(self) -> None:
        def version() -> str | None:  # nested, so that it travels by value to where everyfit may be missing
            try:
                return str(__import__("everyfit").__version__)
            except ImportError:
                return None

        workers = self.client.run(version, on_error="ignore", callback_timeout=ANSWER_SECONDS)
        found = {f"The worker at {address}": theirs for address, theirs in workers.items()}
        found["The scheduler"] = self.client.run_on_scheduler(version, callback_timeout=ANSWER_SECONDS)
        for who, theirs in found.items():
            if theirs != everyfit.__version__:
                raise mismatch(who, theirs, everyfit.__version__)

    def _threads(self) -> int:
        return sum(self.client.nthreads(callback_timeout=ANSWER_SECONDS).values())

    def _await_worker(self) -> None:
        if self._threads():
            return
        log.info("Waiting for a worker to join %s.", self.address)
        deadline = time.monotonic() + WORKER_SECONDS
        while not self._threads():
            if time.monotonic() > deadline:
                raise self._failure(
                    f"it has had no worker for {WORKER_SECONDS} s. Start one with `dask worker {self.address}`"
                )
            time.sleep(POLL_SECONDS / 5)

    @property
    def workers(self) -> int:
        """At least 1, so that work can be cut up while the workers are away."""
        with self._explaining_failures():
            return max(1, self._threads())

    def map(self, work: Callable[[Any, Any], Result], tasks: Iterable[Any]) -> Iterator[Result]:
        unsent, pending = iter(tasks), set[Future[Result]]()
        most, counted = 0, float("-inf")
        with self._explaining_failures():
            while True:
                if time.monotonic() - counted > POLL_SECONDS:
                    most, counted = TASKS_PER_THREAD * self.workers, time.monotonic()
                pending |= {self._send(work, task) for task in islice(unsent, max(0, most - len(pending)))}
                if not pending:
                    return
                done, pending = wait(pending, POLL_SECONDS, FIRST_COMPLETED)
                if not done:
                    self._await_worker()
                while done:
                    del self._out[result := done.pop()]
                    yield result.result()

    def _send(self, work: Callable[[Any, Any], Result], task: Any) -> Future[Result]:
        """The result is fetched in the background: one that is lost with its worker may never come."""
        # As a partial, since Dask would search arguments for keys and calls of its own.
        future = self.client.submit(partial(perform, self.ticket, work, task), pure=False)
        result = asyncio.run_coroutine_threadsafe(_fetch(future), self.client.loop.asyncio_loop)
        self._out[result] = future
        return result

    def _failure(self, cause: str) -> EveryfitError:
        return EveryfitError(f"The cluster at {self.address} failed: {cause}. Finished tasks of a run are kept.")

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except EveryfitError:
            raise
        except self._killed as error:
            raise self._failure(
                f"{error.allowed_failures + 1} workers died on one task. If their logs show that memory ran out, "
                f"lower {option('memory')} or give them more"
            ) from None
        except (Exception, asyncio.CancelledError) as error:
            if self.client.status != "running":  # then a call may fail in any way
                raise self._failure("the scheduler is gone") from None
            if isinstance(error, TimeoutError):
                raise self._failure("the scheduler or a worker does not answer") from None
            if isinstance(error, OSError | CancelledError | asyncio.CancelledError):
                raise self._failure(f"{error!r:.200}") from None
            raise

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone, which has then been reported
            for result, future in self._out.items():
                result.cancel()
                future.release()
            if self.client.status == "running":
                self.client.run(forget, self.ticket.key, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        # A client that is trying to reconnect logs a traceback when it is closed.
        dask_log, quiet = logging.getLogger("distributed.client"), lambda _: False
        dask_log.addFilter(quiet)
        with suppress(Exception):
            self.client.close(timeout=CONNECT_SECONDS)
        dask_log.removeFilter(quiet)
