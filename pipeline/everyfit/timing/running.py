"""Taking all the measurements of one report."""

import datetime
import logging
import platform
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from everyfit import machine
from everyfit.timing import figures
from everyfit.timing.headline import Headline
from everyfit.timing.ladder import climb
from everyfit.timing.peers import Peer
from everyfit.timing.records import FORMAT_VERSION, About, Report
from everyfit.timing.workloads import BenchSize, ladders

log = logging.getLogger("everyfit")


def run_bench(size: BenchSize, peers: Sequence[Peer], progress: bool) -> Report:
    """Progress is a line after each measurement, since a moving bar would take time from them."""
    start, rows = time.perf_counter(), []
    with tempfile.TemporaryDirectory(prefix="everyfit-bench-") as scratch:
        headline = Headline(size, Path(scratch), peers)
        rungs = (row for ladder in ladders(size) for row in climb(ladder, size.ladder))
        for row in chain(headline.rows(), rungs):
            rows.append(row)
            if not row.times:
                log.warning("%s is not measured: %s.", row.key, row.note)
            elif progress:
                print(
                    f"[{time.perf_counter() - start:3.0f} s] {row.key}: {figures.time_of(row)}",
                    file=sys.stderr,
                )
    others = {name: sys.modules[name].__version__ for name in ("pandas", "xcover") if sys.modules.get(name)}
    about = About(
        bench_format=FORMAT_VERSION,
        quick=size.quick,
        date=datetime.date.today().isoformat(),
        seconds=time.perf_counter() - start,
        processor=machine.processor(),
        cores=machine.cores(),
        system=platform.system(),
        versions=machine.versions() | others | headline.baselines.versions,
    )
    return Report(about, rows)
