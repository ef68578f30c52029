"""What one job may spend, and how its work is counted and stopped."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field


class StoppedError(Exception):
    """The work was cancelled, or has used up its nodes."""


class TooLargeError(Exception):
    """An engine's tables do not fit, and another must do the work."""


@dataclass
class Meter:
    """Counts nodes, and ends the work when it should."""

    nodes: int = 0
    most: int | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def spend(self, nodes: int = 0) -> None:
        self.nodes += nodes
        if self.cancelled.is_set() or (self.most is not None and self.nodes > self.most):
            raise StoppedError


class Budget:
    """The threads of a job share one."""

    def __init__(self, memory: int) -> None:
        self.memory, self.cancelled = memory, threading.Event()
        self._shared: list[Meter] = []

    def meter(self) -> Meter:
        return Meter(cancelled=self.cancelled)

    def renew(self) -> None:
        """Let new work begin after a cancel. Meters that exist stay cancelled."""
        self.cancelled = threading.Event()

    def shared_meter(self) -> Meter:
        """For work that serves all tasks."""
        self._shared.append(meter := self.meter())
        return meter

    def claim_shared(self) -> int:
        """The nodes of that work, to the first who asks."""
        with suppress(IndexError):
            return self._shared.pop().nodes
        return 0
