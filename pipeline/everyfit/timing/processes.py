"""Timing whole processes: other programs, and everyfit's own commands."""

import json
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from everyfit.errors import EveryfitError
from everyfit.store.records import read_record
from everyfit.timing.measuring import Trial, UnavailableError

log = logging.getLogger("everyfit")
LAUNCHER = Path(__file__).with_name("launcher.py")
OUTPUT_TAIL = 1 << 16  # a peer may print every solution
COMMAND_TIMEOUT = 900
COMPILING = "Compiling kernels"  # how a command announces it


def run_program(
    command: Sequence[str], scratch: Path, timeout: float, environment: Mapping[str, str] | None = None
) -> tuple[Trial, str]:
    """The wall time and peak memory of a program, and the end of what it printed."""
    output = scratch / "output.txt"
    with subprocess.Popen(
        [sys.executable, "-I", "-S", str(LAUNCHER), str(timeout), str(output), *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **(environment or {})},
    ) as launcher:
        assert launcher.stdout
        result = json.loads(launcher.stdout.read() or '{"failure": "was interrupted"}')
    with output.open("rb") as file:
        file.seek(max(0, output.stat().st_size - OUTPUT_TAIL))
        printed = file.read().decode(errors="replace")
    if "failure" in result:
        for line in printed.strip().splitlines()[-3:]:
            log.warning("  | %s", line[:300])
        raise UnavailableError(result["failure"])
    return Trial(result["seconds"], peak_bytes=result["peak_bytes"]), printed


def run_command(args: Sequence[str], scratch: Path, environment: Mapping[str, str] | None = None) -> Trial:
    """One of everyfit's commands. Unlike a peer, it must not fail."""
    try:
        trial, printed = run_program([sys.executable, "-m", "everyfit", *args], scratch, COMMAND_TIMEOUT, environment)
    except UnavailableError as error:
        raise EveryfitError(f"`everyfit {' '.join(args)}` {error}.") from None
    return trial._replace(cold=COMPILING in printed)


def store_run(args: Sequence[str], out: Path, environment: Mapping[str, str] | None = None) -> Trial:
    """`everyfit run`, from nothing, into a folder of the scratch folder."""
    shutil.rmtree(out, ignore_errors=True)
    trial = run_command(["run", *args, "--out", str(out)], out.parent, environment)
    size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    return trial._replace(solutions=read_record(out).solutions, disk_bytes=size)
