import json
import os
import shutil
import warnings
from functools import cache
from pathlib import Path

import msgspec
import pytest

import everyfit
from everyfit.store.records import OPENING, read_record
from outputs import browsers, puzzles
from outputs.player import Player

DATA = Path(__file__).parents[1] / "data"
BROWSERS = os.environ.get("EVERYFIT_BROWSERS", "chromium").split()
# The puzzle, as a built-in name, a path or the text of a file, and the options of the run.
RUNS = {
    "no-weekday": ("a-puzzle-a-day", {"no_flip": True}),
    "spanish": (puzzles.spanish(), {"where": {"mes": ["Feb", "Abr"], "semana": ["Lun", "Dom"]}, "limit": 3}),
    "limited": ("a-puzzle-a-day", {"limit": 40}),
    "one-date": ("a-puzzle-a-day", {"where": {"month": "Apr", "day": 8}}),
    "one-group": (puzzles.CHEQUERED, {}),
    "many-layers": (puzzles.strip(4, 3), {}),
    "too-many-layers": (puzzles.strip(4, 9), {}),
    "layers": ("soma", {"distinct": True}),
    "largest": (puzzles.LARGEST, {"limit": 20}),
    "hopeless": (puzzles.HOPELESS, {}),
    "random": ("bears", {"random": 3000, "seed": 1}),
    "filtered": ("bears", {"random": 20, "seed": 1, "solvable": True, "limit": 1}),
    "dry-board": ("bears", {"board": "LLLL/LLLL/LLLL/LLLL"}),
    "tiles": ("butterflies", {}),
    "awkward-packing": (puzzles.awkward_packing(), {}),
    "awkward-terrain": (puzzles.awkward_terrain(), {"all_boards": True}),
    "awkward-edges": (puzzles.awkward_edges(), {}),
    "design": (puzzles.POOL, {}),
    "design-of-many": (puzzles.ROOMY_POOL, {}),
    "dated": ("calendar", {"dates": "2027-01-30..2027-02-02"}),
    "years": (DATA / "cases/year.toml", {"where": {"month": "Feb", "day": [28, 29]}, "limit": 1}),
    "named": ("bears", {"boards": DATA.parents[1] / "data/bears-boards.csv"}),
    "long": ("pentominoes-3x20", {}),
}
# Finished runs, and how many tasks' receipts survive a kill, the opening's included.
UNFINISHED = {
    "unfinished": ("too-many-layers", 2),
    "just-begun": ("no-weekday", 0),
    "unfinished-census": ("awkward-terrain", 2),
    "unfinished-design": ("design", 1),
}


@pytest.fixture(params=[*RUNS, *UNFINISHED])
def every_name(request):
    return request.param


@pytest.fixture(scope="session")
def stored(request, tmp_path_factory):
    """The run of a name, made once. Tests must not change it."""

    @cache
    def make(name):
        if name == "calendar":
            return request.getfixturevalue("calendar_run")
        folder = tmp_path_factory.mktemp(name)
        if name in UNFINISHED:
            whole, kept = UNFINISHED[name]
            return interrupted(shutil.copytree(make(whole).path, folder / "run"), kept)
        puzzle, options = RUNS[name]
        if "\n" in str(puzzle):
            (folder / f"{name}.toml").write_text(puzzle, encoding="utf-8")
            puzzle = folder / f"{name}.toml"
        return (everyfit.design if name.startswith("design") else everyfit.run)(puzzle, out=folder / "run", **options)

    return make


def interrupted(folder, kept):
    record, receipts = folder / "run.json", folder / "receipts.jsonl"
    record.write_bytes(msgspec.structs.replace(read_record(folder), complete=False, solutions=None).encode())
    lines = receipts.read_bytes().splitlines(keepends=True)
    receipts.write_bytes(b"".join(line for line in lines if OPENING <= json.loads(line)["task"] < OPENING + kept))
    with pytest.warns(everyfit.IncompleteRunWarning):
        return everyfit.open_run(folder)


@pytest.fixture(scope="session")
def reported(stored):
    """The path of a named run's report."""

    @cache
    def make(name):
        with warnings.catch_warnings(action="ignore", category=everyfit.IncompleteRunWarning):
            return everyfit.report(stored(name).path, stored(name).path.parent / f"{name}.html")

    return make


@pytest.fixture(scope="module")
def browser():
    if "chromium" not in BROWSERS:
        pytest.skip("This test is for Chromium alone.")
    chromium = browsers.program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="session")
def firefox():
    with browsers.firefox() as tab:
        yield tab


@pytest.fixture(scope="session")
def webkit():
    with browsers.webkit() as tab:
        yield tab


@pytest.fixture(scope="module")
def chromium(browser):
    return browsers.PlaywrightTab(browser)


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in BROWSERS])
def tab(request):
    """A tab in each browser. Tests share it, since a new one takes longer than most of them."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def player(tab, tmp_path):
    """Plays at a phone's size. The test fails on any error in the page's script."""
    tab.resize(*browsers.PHONE)
    player = Player(tab, tmp_path)
    yield player
    player.check_for_errors()


@pytest.fixture
def visit(browser, reported):
    """Open a named run's report. The test fails on any console error, and on any request but the page's."""
    troubles = []
    page = browser.new_page(offline=True)
    page.on("console", lambda said: said.type in ("error", "warning") and troubles.append(said.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))

    def show(name, width=1280):
        page.set_viewport_size({"width": width, "height": 1000})
        page.goto(reported(name).as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    show.clock = page.clock
    yield show
    page.close()
    assert troubles == []
