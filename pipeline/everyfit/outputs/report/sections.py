"""Decides what a report shows for each kind of run. A template shows its section only if it is given the data."""

from typing import Any

import numpy as np

from everyfit.model.board import BoardPuzzle, on_board
from everyfit.model.solution import SolutionData
from everyfit.outputs.report import charts, facts, pictures
from everyfit.outputs.report.designs import PAGE, read_designs
from everyfit.outputs.report.distinct import SymmetricTargets
from everyfit.outputs.report.heatmaps import Heatmaps
from everyfit.outputs.report.histogram import bars
from everyfit.outputs.report.piece_maps import PieceMaps
from everyfit.outputs.report.solution_scan import SolutionScan
from everyfit.outputs.report.target_counts import Target, TargetCounts, first_targets, read_counts
from everyfit.outputs.report.timings import read_timings
from everyfit.outputs.summary import found_so_far
from everyfit.store.reading import RunReader

SAMPLES = 6  # the solutions shown when there is a single target
EXAMPLES = 4  # the boards drawn under each heading
NAMED = 2000  # the most boards to list, of those that the user gave
COMMONEST = 25  # the options listed for an exact cover problem
LARGEST_CHARTED = 10**300  # the charts work in floating point
PHONE_COLUMNS = 16  # a heatmap with more columns may be transposed on a phone


class Sections:
    """Reads a run, and gathers the values for the templates and the data for the page's script."""

    def __init__(self, run: RunReader) -> None:
        self.run = run
        self.noun = run.puzzle.target_noun
        self.shown: dict[str, Any] = {}  # for the templates
        self.charts: dict[str, Any] = {}  # by the id of the element that holds each
        self.data: dict[str, Any] = {"charts": self.charts}  # for the page's script
        if run.record.command == "design":
            self._designs()
        elif run.puzzle.has_board:
            self._solutions()
        else:
            self._options()
        if run.puzzle.has_board:
            self.shown["loose"] = pictures.loose_pieces(on_board(run.puzzle))
        timings = read_timings(run)
        if timings.stages:
            self.shown["timings"] = timings
            self.charts["workers"] = charts.worker_times(timings)

    def _designs(self) -> None:
        """Add the sections of a design run."""
        run = self.run
        designs = read_designs(self.run)
        self.shown.update(
            figures=facts.design_figures(run, designs),
            cautions=facts.cautions(run, None),
            designs=designs,
            page=PAGE,
        )
        if designs.best:
            self.data["ranking"] = {"sets": designs.best, "page": PAGE}
            self._histogram(designs.spread, f"{self.noun}s solved", "set")

    def _solutions(self) -> None:
        """Add the sections of a run of a puzzle with a board."""
        run = self.run
        puzzle = self.run.puzzle
        options = self.run.job.options
        symmetric = None if options.distinct or options.placed or options.count_only else SymmetricTargets(run)
        counts = read_counts(run, None if symmetric is None else symmetric.add)
        several = run.record.examined > 1
        has_charts = several and found_so_far(run) < LARGEST_CHARTED
        if has_charts and puzzle.choices:
            scan = self._heatmaps(on_board(puzzle))
        elif several:
            scan = self._example_boards(counts)
        else:
            scan = self._single_target(counts)
        distinct = symmetric.distinct(scan.uses) if symmetric and run.record.complete and not counts.cut else None
        self.shown.update(
            breadth=pictures.page_renderer(puzzle).layout.width,
            copies=facts.copies(run, distinct) if symmetric else "",
            spoils=not several and bool(puzzle.date_units),
            figures=facts.run_figures(run, counts, scan.solutions, distinct),
            cautions=facts.cautions(run, counts),
            counts=counts,
            maps=PieceMaps(run, scan) if scan.solutions else None,
        )
        if has_charts and counts.solvable:
            self._histogram({value: n for value, n in counts.spread.items() if value}, "solutions", self.noun)

    def _options(self) -> None:
        """Add the sections of a run of an exact cover problem, which has no board."""
        run = self.run
        counts = read_counts(self.run)
        scan = SolutionScan(run, np.zeros(0, np.int64), SAMPLES)
        self.shown.update(
            figures=facts.run_figures(run, counts, scan.solutions), cautions=facts.cautions(run, counts), counts=counts
        )
        if scan.solutions:
            self.shown["chosen"] = {
                "samples": list(scan.kept()),
                "commonest": [
                    (run.placed[at], scan.uses[at] / scan.solutions)
                    for at in np.argsort(-scan.uses, kind="stable")[:COMMONEST]
                    if scan.uses[at]
                ],
                "always": int((scan.uses == scan.solutions).sum()),
                "never": int((scan.uses == 0).sum()),
            }

    def _histogram(self, spread: dict[int, int], across: str, noun: str) -> None:
        found = bars(spread, self.run.job.options.limit)
        self.shown["spread"] = {"bars": found, "across": across, "noun": noun}
        self.charts["histogram"] = charts.histogram(found, across, noun)

    def _heatmaps(self, puzzle: BoardPuzzle) -> SolutionScan:
        """Add the heatmaps, for targets that are choices of labels."""
        grid = Heatmaps(self.run, puzzle)
        scan = SolutionScan(self.run, grid.drawn, 0)
        album = pictures.Album(puzzle, scan.kept())
        across, down = grid.across, grid.down
        turned = len(across) > max(PHONE_COLUMNS, len(down))
        self.shown["grid"] = grid
        self.charts["heatmap-wide"] = charts.heatmap(across, down, narrow=False)
        narrow_axes = (down, across) if turned else (across, down)
        self.charts["heatmap-narrow"] = charts.heatmap(*narrow_axes, narrow=True)
        self.data["explorer"] = {
            "across": across,
            "down": down,
            "turned": turned,
            "noun": self.noun,
            "solution": "distinct solution" if self.run.job.options.distinct else "solution",
            "layers": grid.layers(album.numbers),
            "sparse": grid.sparse,
            "dates": grid.dates(),
            "album": album.data(),
        }
        return scan

    def _example_boards(self, counts: TargetCounts) -> SolutionScan:
        """Add the hardest, the easiest and some unsolvable boards, for targets that are boards."""
        run = self.run
        by_heading = counts.extremes | {"No solution": counts.unsolvable}
        examples = {heading: listed[:EXAMPLES] for heading, listed in by_heading.items()}
        targets = [target for listed in examples.values() for target in listed]
        scan = SolutionScan(run, np.array([target.id for target in targets], np.int64), 0)
        bare = self._bare(targets)
        drawn = pictures.gallery(on_board(run.puzzle), [*scan.kept(), *bare])
        share = facts.solvable_share(run, counts)
        total = facts.examined(run, counts)
        self.shown.update(
            examples=examples,
            given=first_targets(run, NAMED) if run.job.target_names else [],
            boards={figure.solution.target_id: figure.svg for figure in drawn},
            share=share,
            is_census=not run.job.stores_unsolvable,
            examined=total,
            interval=facts.interval(share, total) if share is not None and total and run.job.is_random else None,
        )
        return scan

    def _single_target(self, counts: TargetCounts) -> SolutionScan:
        run = self.run
        scan = SolutionScan(run, np.zeros(0, np.int64), SAMPLES)
        bare = self._bare(counts.unsolvable + counts.easiest)
        self.shown["samples"] = pictures.gallery(on_board(run.puzzle), [*scan.kept(), *bare])
        return scan

    def _bare(self, targets: list[Target]) -> list[SolutionData]:
        """Return an empty board for each of the targets of which the run has no solution to show."""
        shown = (target for target in targets if self.run.job.options.count_only or not target.solutions)
        return [SolutionData(self.run.puzzle, target.labels, target.id, 0, {}) for target in shown]
