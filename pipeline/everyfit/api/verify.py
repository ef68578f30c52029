"""`everyfit.verify`: checking stored runs."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from everyfit.errors import InputError
from everyfit.loading.library import PathLike
from everyfit.runtime.progress import retitle, watched
from everyfit.store.disk import names_in
from everyfit.store.records import RUN_FILE, has_receipts
from everyfit.validation.arguments import checked
from everyfit.verification.faults import find_faults


@checked
@watched("Verifying")
def verify(folder: PathLike | Iterable[PathLike], *others: PathLike, progress: bool = False) -> list[str]:
    """Check a run from its tables alone, with code that the solver does not share.

    Every solution must obey the puzzle's rules, none may appear twice, and the counts and checksums must agree.
    The check does not search again, so it cannot show that the solver missed no solution. For that, run the job with
    another engine, and compare the two runs with `diff`.

    Parameters
    ----------
    folder : path, Run, or a list of them
        The folder that `run` or `design` wrote. A folder that `run_all` wrote stands for all its runs.
    others : path or Run
        Further runs to check.
    progress : bool
        Show a progress line, in a terminal or a notebook, if the work takes over a second.

    Returns
    -------
    list of str
        A sentence for each fault. An empty list is a pass. With several runs, each sentence begins with its folder.

    Examples
    --------
    >>> run = everyfit.run("calendar", "april", dates="2026-04-08", limit=3)
    >>> everyfit.verify("april")
    []
    """
    folders = runs_in([*([folder] if isinstance(folder, str | os.PathLike) else folder), *others])
    return [fault for _, faults in verify_each(folders) for fault in faults]


def runs_in(folders: Iterable[PathLike]) -> list[Path]:
    """List the folders to check. A folder that holds runs, and is none itself, stands for each folder within it."""
    found = []
    for folder in (Path(each).expanduser() for each in folders):
        inner = [folder / name for name in names_in(folder) if (folder / name).is_dir() and name[0] != "."]
        is_batch = not _is_run(folder) and any(map(_is_run, inner))
        found += inner if is_batch else [folder]
    if not found:
        raise InputError("There is no folder to verify.")
    return found


def _is_run(folder: Path) -> bool:
    return (folder / RUN_FILE).exists() or has_receipts(folder)


def verify_each(folders: list[Path]) -> Iterator[tuple[Path, list[str]]]:
    """Yield each run's faults. Among several folders, one that holds no run is a fault and stops nothing."""
    if len(folders) == 1:
        yield folders[0], find_faults(folders[0])
        return
    for number, folder in enumerate(folders, 1):
        retitle(f"Verifying {folder.name[:30]} ({number} of {len(folders)})")
        try:
            faults = find_faults(folder)
        except InputError as error:
            faults = [str(error)]
        yield folder, [f"{folder}: {fault}" for fault in faults]
