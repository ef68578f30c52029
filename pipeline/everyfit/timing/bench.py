"""`everyfit.bench`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from everyfit.arguments import checked
from everyfit.errors import InputError, option
from everyfit.inputs.library import PathLike
from everyfit.store.parquet import read_parquet
from everyfit.timing import folder, sections, writing
from everyfit.timing.comparing import check_size, compare_reports
from everyfit.timing.headline import peer_workloads
from everyfit.timing.peers import parse_peers
from everyfit.timing.running import run_bench
from everyfit.timing.workloads import DEFAULT, QUICK

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Bench:
    """A timing report on disk."""

    path: Path
    differences: list[str]  # the counts that are not those of the report compared with
    summary: str = field(repr=False)  # the headline and the comparison, as Markdown

    @property
    def measurements(self) -> "pd.DataFrame":
        frame: pd.DataFrame = read_parquet(self.path / folder.TABLE).to_pandas()
        return frame


@checked
def bench(
    out: PathLike,
    quick: bool = False,
    *,
    peer: str | Iterable[str] | Mapping[str, str] | None = None,
    peer_timeout: float = 120,
    compare: PathLike | None = None,
    no_measure: bool = False,
    overwrite: bool = False,
    progress: bool = False,
) -> Bench:
    """Time the methods, and write the report to the folder `out`. Raises if they disagree.

    A `peer` is "NAME=COMMAND" or "NAME:WORKLOAD=COMMAND". `compare` is the folder of another report; with
    `no_measure` it is compared with the report already in `out`, and nothing is written.
    """
    if not str(out).strip():
        raise InputError(f"Give the folder for the report with {option('out', 'DIR')}.")
    if no_measure and (compare is None or peer or overwrite):
        raise InputError(
            f"{option('no_measure')} goes with {option('compare', 'DIR')}, "
            f"and not with {option('peer')} or {option('overwrite')}."
        )
    path, size = Path(out).expanduser(), QUICK if quick else DEFAULT
    other = None if compare is None else folder.load(Path(compare).expanduser())
    if no_measure:
        report = folder.load(path)
    else:
        if other:
            check_size(size.quick, other)
        peers = parse_peers(peer or (), peer_workloads(size), peer_timeout)
        folder.claim(path, overwrite)
        report = run_bench(size, peers, progress)
    comparison = compare_reports(report, other) if other else None
    shown = [sections.compared(comparison)] if comparison else []
    if not no_measure:
        pages = sections.sections(report, comparison)
        folder.save(path, report, writing.markdown(pages), writing.html(pages))
        shown.insert(0, sections.opening(report))
    return Bench(path, comparison.differences if comparison else [], writing.markdown(shown))
