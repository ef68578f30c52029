"""Exact cover through solve, a stored run, verify, export and the report."""

import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import everyfit
from everyfit import InputError
from everyfit.store.records import Part
from naive import exact_covers

MENU = "soup 1:2|sweet | wine\nsoup wine:white\nsweet wine:red\nsweet wine:white\nsweet\nwine\nsweet wine\nsweet\n"
BOUNDS = [(1, 1)] * 5 + [(0, 1), (0, 0), (2, 2), (1, 2), (0, 3), (1, 10**20)]
SOLUTIONS, PLACEMENTS = (f"{name}.parquet/part-000000.parquet" for name in ("solutions", "placements"))
folders = itertools.count()


@st.composite
def problems(draw):
    chance = draw(st.randoms(use_true_random=True))
    primary, secondary, colours = chance.randint(1, 4), chance.randint(0, 2), chance.choice([0, 2])
    bounds = [chance.choice(BOUNDS) for _ in range(primary)] + [(0, 1)] * secondary
    items = range(len(bounds))
    options = [
        [(item, chance.randint(0, colours) * (item >= primary)) for item in chance.sample(items, min(size, len(items)))]
        for size in chance.choices([1, 1, 2, 3], k=chance.randint(0, 11))
    ]
    head = [f"{lower}:{upper}|i{item}" for item, (lower, upper) in enumerate(bounds[:primary])]
    lines = [[*head, "|", *(f"i{item}" for item in items[primary:])]]
    lines += [[f"i{item}" + f":{colour}" * bool(colour) for item, colour in option] for option in options]
    kept = [at for at, option in enumerate(options) if min(option)[0] < primary]
    expected = [[kept[at] for at in found] for found in exact_covers(bounds, [options[at] for at in kept])]
    return "\n".join(map(" ".join, lines)), sorted(expected)


@settings(max_examples=25)
@given(problem=problems(), engine=st.sampled_from(["auto", "fewest"]))
def test_random_problems_agree_with_the_slow_solver(write, tmp_path, small_is_large, problem, engine):
    (text, expected), out = problem, tmp_path / str(next(folders))
    path = write(text, "random.dlx")
    assert everyfit.count(path, engine=engine) == len(expected)
    assert everyfit.count(path, engine=engine, limit=2) == min(2, len(expected))
    one = everyfit.solve(path, engine=engine)
    assert one.options in expected if expected else one is None
    listed = [solution.options for solution in everyfit.iter_solutions(path, engine=engine)]
    assert sorted(listed) == expected
    assert everyfit.count(write(everyfit.dlx(path), "again.dlx")) == len(expected)
    everyfit.run(path, out, engine=engine)
    path.unlink()
    run = everyfit.open_run(out)
    assert list(map(list, run.solutions()["options"])) == listed
    assert list(map(" ".join, run.placements["items"])) == text.split("\n")[1:]
    assert everyfit.verify(out) == []


@pytest.fixture
def menu(write, tmp_path):
    return everyfit.run(write(MENU, "menu.dlx"), tmp_path / "run")


def test_the_tables_and_their_rows(menu, cli):
    rows = menu.solutions()
    assert list(rows) == ["target_id", "solution_index", "options"]
    assert list(menu.placements) == ["placement_id", "items"]
    assert sorted(map(list, rows["options"])) == [[0, 2], [0, 2, 3], [0, 2, 6], [0, 3], [0, 3, 6], [0, 6]]
    solution = menu.solution({"target_id": 0, "solution_index": 0, "options": [0, 2]})
    assert str(solution) == "Solution for: menu:\n0: soup wine:white\n2: sweet wine:white"
    assert solution._repr_svg_() is None
    assert cli("export", menu.path, "--all").out == "".join(f"{menu.solution(row)}\n" for row in rows.itertuples())
    for options in [0, 1], [0], [0, 99], [], 7:
        with pytest.raises(InputError, match="row"):
            menu.solution({"target_id": 0, "solution_index": 0, "options": options})


def test_the_empty_set_is_a_solution(write, cli):
    assert cli("solve", write("0:1|a", "empty.dlx")) == (0, "empty\n(no options)\n", "")


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        (SOLUTIONS, [0], "as its bounds and colours allow (1, first row 1)"),
        (SOLUTIONS, [], "as its bounds and colours allow"),
        (SOLUTIONS, [0, 2, 3, 6], "as its bounds and colours allow"),
        (SOLUTIONS, [0, 1], "as its bounds and colours allow"),
        (SOLUTIONS, [0, 5], "as its bounds and colours allow"),
        (SOLUTIONS, [0, 3, 4], "no primary item"),
        (SOLUTIONS, [0, 3, 3], "once each"),
        (SOLUTIONS, [0, 7], "does not exist"),
        (SOLUTIONS, [0, 3, -1], "does not exist"),
        (SOLUTIONS, "the first", "1 repeated solution"),
        (PLACEMENTS, ["sweet", "wine:white"], "1 row not as the puzzle states the option, first row 1"),
    ],
)
def test_verify_catches_a_changed_row(menu, monkeypatch, name, value, fault):
    table = pq.read_table(menu.path / name)
    rows, column = table.to_pylist(), table.column_names[-1]
    rows[1][column] = rows[0][column] if value == "the first" else value
    pq.write_table(pa.Table.from_pylist(rows, table.schema), menu.path / name)
    monkeypatch.setattr(Part, "fault", lambda *_: None)
    assert fault in "\n".join(everyfit.verify(menu.path))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MENU, "In every stored solution: 1 option. In none: 3 options."),
        ("<b>& c\n<b>&\nc", "<td>&lt;b&gt;&amp;</td>"),
        ("a b\na", "Item &#39;b&#39; is in no option."),
        ("0:1|a", "with 0 options"),
    ],
)
def test_the_report(write, tmp_path, text, words):
    run = everyfit.run(write(text, "some.dlx"), tmp_path / "run")
    assert words in everyfit.report(run.path, tmp_path / "report.html").read_text(encoding="utf-8")


def test_another_problem_is_another_job(menu, write):
    assert everyfit.run(write(MENU.replace(" ", "\t"), "same.dlx"), menu.path).complete
    with pytest.raises(InputError, match="another job"):
        everyfit.run(write(MENU.replace("1:2|", "1:3|"), "menu.dlx"), menu.path)


def test_a_dict_is_stored_whole(tmp_path):
    puzzle = {"kind": "cover", "items": ("a", 1), "options": [("a", 1), ["a"], "1"]}
    assert everyfit.run(puzzle, tmp_path).info["puzzle"]["options"] == ["a 1", "a", "1"]
    assert everyfit.verify(tmp_path) == [] and everyfit.open_run(tmp_path).info["solutions"] == 2


def test_an_estimate(write):
    path = write("a b c\n" + "a\nb\nc\n" * 5, "cube.dlx")
    assert everyfit.count(path, estimate=True)[::4] == (125, True)


def test_a_long_chain_of_forced_moves_is_not_sampled_level_by_level(monkeypatch):
    monkeypatch.setattr("everyfit.engines.tree.Tree.children", None)
    assert list(everyfit.covers([[item] for item in range(2000)])) == [list(range(2000))]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["count", "--distinct"], "--distinct needs pieces on a board, and menu, a cover puzzle, has none."),
        (["count", "--no-flip"], "--no-flip needs pieces on a board"),
        (["count", "--placed", "menu.dlx"], "'soup' is not the number of an option"),
        (["solve", "--svg", "menu.svg"], "--svg needs pieces on a board"),
        (["hint"], "A hint needs pieces on a board"),
        (["design", "--out", "designs"], "needs a packing puzzle"),
        (["count", "today"], "has just one target"),
        (["count", "--where", "a=1"], "no groups of labels"),
        (["count", "--match", "sign"], "for puzzles of tiles"),
        (["count", "--random", "3"], "for terrain puzzles"),
        (["count", "--engine", "search"], "takes no colours. Use one of: auto, fewest."),
    ],
)
def test_what_needs_a_board_is_refused(cli, write, tmp_path, monkeypatch, args, message):
    monkeypatch.chdir(tmp_path)
    status, out, err = cli(args[0], write(MENU, "menu.dlx"), *args[1:])
    assert (status, out) == (2, "") and message in err


def test_verify_catches_a_row_without_a_placed_option(write, tmp_path, monkeypatch):
    run = everyfit.run(write(MENU, "menu.dlx"), tmp_path / "run", placed=[3])
    table = pq.read_table(run.path / SOLUTIONS)
    rows = table.to_pylist()
    rows[0]["options"] = [0, 6]
    pq.write_table(pa.Table.from_pylist(rows, table.schema), run.path / SOLUTIONS)
    monkeypatch.setattr(Part, "fault", lambda *_: None)
    assert "do not have piece 3 as it was placed" in "\n".join(everyfit.verify(run.path))
