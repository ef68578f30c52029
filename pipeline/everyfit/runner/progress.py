"""The progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(shown: bool, title: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Gives the function to call when a task is done."""
    if not shown or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    name = TextColumn("{task.description}", markup=False)
    columns = (
        name,
        BarColumn(),
        MofNCompleteColumn(),
        "tasks,",
        TimeElapsedColumn(),
        "gone,",
        TimeRemainingColumn(),
        "left",
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, speed_estimate_period=3600) as bar:
        task = bar.add_task(title, total=total, completed=done)
        yield lambda: bar.advance(task)
