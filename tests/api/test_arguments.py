import datetime
import inspect
from pathlib import Path

import numpy as np
import pytest

import everyfit
from everyfit import bears, edges
from everyfit.api.options import Keywords
from everyfit.cli.commands import app

COMMANDS = app.commands
FORMAT_1 = Path(__file__).parents[1] / "data/format-1"
TINY = 'kind = "packing"\nboard = "2x2"\npieces = { A = "##", B = "##/#.", C = "#", D = "##/##" }'
BOARD, FREE, FISH = ["WWWL", "LWLL", "WWWW", "WLLL"], [[False] * 4] * 4, [["F", "F"]]
TILES, MATCHES, EMPTY = {1: "abcd"}, {"a": "c"}, [[0]]
RIGHT_TYPES = {
    ("primary", list),
    ("secondary", list),
    ("peer_timeout", float),
    ("timeout", float),
    ("peer", dict),
    ("matches", dict),
}


def good_calls(folder):
    """Arguments with which each public function works."""
    (pool := folder / "pool.toml").write_text(TINY)
    run = everyfit.open_run(FORMAT_1)
    return {
        everyfit.bench: [folder / "bench"],
        everyfit.challenges: ["butterflies"],
        everyfit.count: ["butterflies"],
        everyfit.cover_puzzle: [[["a"]]],
        everyfit.covers: [[["a"]]],
        everyfit.diff: [FORMAT_1, FORMAT_1],
        everyfit.dlx: ["butterflies"],
        everyfit.design: [pool, folder / "design"],
        everyfit.draw: ["butterflies"],
        everyfit.export: [FORMAT_1],
        everyfit.hint: ["butterflies"],
        everyfit.iter_solutions: ["butterflies"],
        everyfit.play: ["bears", folder / "play.html"],
        everyfit.list_puzzles: [],
        everyfit.open_run: [FORMAT_1],
        everyfit.puzzle_text: ["soma"],
        everyfit.report: [FORMAT_1, folder / "report.html"],
        everyfit.run: ["butterflies", folder / "run"],
        everyfit.run_all: [["butterflies"], folder / "runs"],
        everyfit.sample: ["butterflies"],
        everyfit.solution_set: ["butterflies"],
        everyfit.solve: ["butterflies"],
        everyfit.verify: [FORMAT_1, FORMAT_1],
        everyfit.Run: [FORMAT_1],
        run.batches: [],
        run.grids: [None],
        run.pick: [1],
        run.solution: [None],
        run.solutions: [],
        everyfit.solve("butterflies").svg: [],
        bears.fill_matrix: [[list(row) for row in FREE], FISH, 0, 0],
        bears.piece_fits: [BOARD, FISH, FREE, 0, 0],
        bears.piece_rotation: [FISH],
        bears.piece_rotations: [FISH],
        bears.solutions: [BOARD],
        bears.solutions_for_piece: [BOARD, FREE, FISH],
        edges.format_puzzle: [[[1]], [[1]], TILES],
        edges.solutions: [TILES, MATCHES],
        edges.solve: [TILES, MATCHES],
        edges.tile_fits: [(0, 0), 1, 1, EMPTY, EMPTY, TILES, MATCHES],
        edges.tile_rotations: ["abcd"],
    }


@pytest.mark.parametrize(
    "wrong", [object(), 2.5, b"bytes", [object()], {"key": object()}], ids=lambda v: type(v).__name__
)
def test_any_argument_of_the_wrong_type_gets_input_error(tmp_path, monkeypatch, wrong):
    monkeypatch.setattr("everyfit.timing.bench.run_bench", None)  # a miss must fail, and not measure for minutes
    calls = good_calls(tmp_path)
    public = [getattr(module, name) for module in (everyfit, bears, edges) for name in module.__all__]
    assert set(filter(inspect.isfunction, public)) <= set(calls)
    escaped = []
    for function, good in calls.items():
        signature = inspect.signature(function)
        names = [name for name, each in signature.parameters.items() if each.kind is not each.VAR_KEYWORD]
        more = {"options": list(Keywords.__annotations__), "labels": ["side", "target_id"]}
        for name in names + [key for each in signature.parameters if each not in names for key in more[each]]:
            if (name, type(wrong)) in RIGHT_TYPES or (function, name, type(wrong)) == (
                edges.format_puzzle,
                "matches",
                list,
            ):
                continue
            try:
                if name in names[: len(good)] or name == "table":
                    function(
                        *[wrong if each == name else value for each, value in zip(names, good or [0], strict=False)]
                    )
                else:
                    function(*good, **{name: wrong})
                escaped.append((function.__name__, name, "accepted"))
            except everyfit.InputError:
                pass
            except Exception as error:
                escaped.append((function.__name__, name, repr(error)))
    assert not escaped, "\n".join(map(str, escaped))


def test_the_message_names_the_argument_and_its_type(tmp_path):
    with pytest.raises(everyfit.InputError, match="`overwrite` must be True or False, not 'no'"):
        everyfit.run("soma", tmp_path, overwrite="no")
    with pytest.raises(everyfit.InputError, match="`puzzle` must be text, or a path, or a dict, not None"):
        everyfit.count(None)


def test_what_behaves_as_the_right_type_will_do():
    days = datetime.date(2026, 4, 8), datetime.datetime(2026, 4, 8, 9), np.datetime64("2026-04-08"), 20260408
    found = {everyfit.solve("a-puzzle-a-day", day, index=np.int8(1), prune=np.True_) for day in days}
    assert found == {everyfit.solve(np.str_("a-puzzle-a-day"), "8 Apr", index=1.0)}
    assert everyfit.count("butterflies", limit="3", estimate=0, progress=np.False_) == 3
    grid = np.array([list(row) for row in BOARD])
    assert everyfit.count("bears", grid.tolist()) * 2 == len(bears.solutions(grid)) > 0
    assert bears.piece_fits(grid, (("F", "F"),), np.zeros((4, 4), int), np.int64(0), 0)
    assert bears.piece_rotation([[1, 2]]) == [[1], [2]]
    assert edges.tile_fits(np.array([0, 0]), np.int64(1), 1, np.zeros((1, 1)), EMPTY, TILES, MATCHES.items())


def test_messages_name_flags_on_the_command_line_and_keywords_in_python(cli):
    assert "--jobs needs at least 1" in cli("count", "soma", "--jobs", 0).err
    assert "--limit cannot be 0" in cli("count", "soma", "--limit", 0).err
    for options, message in (
        ({"jobs": 0}, "`jobs` needs at least 1"),
        ({"limit": 0}, "`limit` cannot be 0"),
        ({"all_boards": True, "solvable": True}, "`solvable` goes with random=N"),
    ):
        with pytest.raises(everyfit.InputError, match=message):
            everyfit.count("bears", **{"all_boards": True} | options)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_has_its_keyword(name):
    parameters = inspect.signature(getattr(everyfit, {"list": "puzzle_text"}.get(name, name))).parameters
    keywords = {*parameters, *(Keywords.__annotations__ if "options" in parameters else ())}
    several = {"puzzles": "puzzle", "folders": "folder"}
    names = (param.opts[0].lstrip("-").replace("-", "_") for param in COMMANDS[name].params)
    assert {several.get(each, each) for each in names} <= keywords


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_shows_no_type_after_a_flag(cli, name):
    out = cli(*name.split(), "--help").out
    assert "help" in out
    assert "bool" not in out.lower()


def test_the_keywords_for_output_do_what_their_flags_do(cli, write, tmp_path):
    for format in "plain", "color":
        for function in everyfit.solve, everyfit.hint:
            result = function("soma", format=format, svg=tmp_path / "board.svg")
            assert f"{result}\n" == cli(function.__name__, "soma", "--format", format).out
            assert (tmp_path / "board.svg").read_text() == getattr(result, "board", result).svg()
    assert str(everyfit.solve("soma")) == everyfit.solve("soma").grid() != str(everyfit.solve("soma", format="color"))
    pool, out = write(TINY), tmp_path / "run"
    assert [len(everyfit.design(pool, out, top=top).ranking) for top in (None, 1)] == [2, 1]
    assert everyfit.design(pool, out, pick=2) == cli("design", pool, "--out", out, "--pick", 2).out
    assert everyfit.export(FORMAT_1, all=True) == cli("export", FORMAT_1, "--all").out != everyfit.export(FORMAT_1)
