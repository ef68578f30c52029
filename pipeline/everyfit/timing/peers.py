"""Other people's solvers: any program that the user names, and xcover."""

import logging
import re
import shlex
import shutil
import warnings
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from everyfit.errors import InputError, suggest
from everyfit.inputs.jobs import load_job
from everyfit.kinds.placements import Placements
from everyfit.timing.measuring import Repeats, Trial, in_process, measure, timed
from everyfit.timing.processes import run_program
from everyfit.timing.records import Measurement

log = logging.getLogger("everyfit")
NAME = re.compile(r"\w[\w ./+-]{0,39}")
UNTIED = "peer"  # the workload of a peer that names none


class Peer(NamedTuple):
    name: str
    workload: str
    command: list[str]
    timeout: float


def parse_peers(
    given: str | Iterable[str] | Mapping[str, str], workloads: Collection[str], timeout: float
) -> list[Peer]:
    """From NAME=COMMAND or NAME:WORKLOAD=COMMAND. A missing program is worth a warning, not the report."""
    if not 0 < timeout <= 86_400:
        raise InputError(f"--peer-timeout takes seconds, above 0 and up to a day, not {timeout}.")
    if isinstance(given, Mapping):
        given = [f"{label}={command}" for label, command in given.items()]
    peers: dict[tuple[str, str], Peer] = {}
    for text in [given] if isinstance(given, str) else given:
        label, _, line = text.partition("=")
        name, tied, workload = (part.strip() for part in label.partition(":"))
        try:
            command = shlex.split(line)
        except ValueError as error:
            raise InputError(f"Cannot read the command of the peer {name!r}: {error}.") from None
        if not command or not name:
            raise InputError(f"--peer takes NAME=COMMAND or NAME:WORKLOAD=COMMAND, not {text!r}.")
        if not NAME.fullmatch(name):
            raise InputError(f"A peer's name is up to 40 letters, digits, spaces and ./+-, not {name!r}.")
        workload = workload.lower() if tied else UNTIED
        if tied and workload not in workloads:
            raise InputError(f"This report has no workload {workload!r}. {suggest(workload, workloads)}")
        if (name, workload) in peers:
            raise InputError(f"The peer {label.strip()!r} is given twice. Give each its own name.")
        if command[0].startswith("~/"):
            command[0] = str(Path(command[0]).expanduser())
        if not shutil.which(command[0]):
            log.warning("The peer %s will not be measured: %s is no program.", name, command[0])
        peers[name, workload] = Peer(name, workload, command, timeout)
    return list(peers.values())


def time_peer(peer: Peer, solutions: str | None, scratch: Path, repeats: Repeats) -> Measurement:
    """A peer's output has no known form, so all that can be said is whether our count is in it."""
    numbers: set[str] = set()

    def run() -> Trial:
        trial, printed = run_program(peer.command, scratch, peer.timeout)
        numbers.update(re.findall(r"\d+", printed), re.findall(r"\d+", printed.replace(",", "")))
        return trial

    row = Measurement(section="peer", workload=peer.workload, method=peer.name, cores=None)
    row = measure(row, run, repeats)
    if not row.times or solutions is None:
        return row
    return row.but(note=f"{'prints' if solutions in numbers else 'does not print'} the same count")


def time_xcover(row: Measurement, repeats: Repeats) -> Measurement:
    try:
        with warnings.catch_warnings(action="ignore"):  # its first import compiles, and warns of casts
            from xcover import covers
    except ImportError:
        return row.skipped("xcover is not installed")
    options, items = _pentomino_cover()

    def count() -> int:
        return sum(1 for _ in covers(options, primary=items, secondary=[]))

    return measure(row, in_process(lambda: timed(count)), repeats)


def _pentomino_cover() -> tuple[list[list[int | str]], list[int | str]]:
    """6x10 as exact cover. Keeping the X to one quarter leaves one solution of each class, as is usual."""
    placements = Placements(load_job("pentominoes-6x10", {})[0])
    puzzle, (_, rows, cols) = placements.puzzle, placements.puzzle.board.box
    options = []
    for piece, cells in zip(placements.piece.tolist(), placements.cells.tolist(), strict=True):
        name, (row, col) = puzzle.pieces[piece].name, divmod(cells[2], cols)  # the centre of an X
        if name != "X" or (2 * row < rows and 2 * col < cols):
            options.append([name, *cells])
    return options, [*range(rows * cols), *(piece.name for piece in puzzle.pieces)]
