"""The manual's examples work, and print what it says they do."""

import ast
import datetime
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import everyfit

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def workplace(tmp_path, monkeypatch, calendar_run):
    shutil.copytree(calendar_run.path, tmp_path / "runs/calendar")
    shutil.copytree(ROOT / "data", tmp_path / "data", ignore=shutil.ignore_patterns("runs"))
    monkeypatch.chdir(tmp_path)


def run_page(name):
    names = {}
    exec("\n".join(blocks(ROOT / name, "python")), names)
    return names


def run_commands(name, cli):
    """What each of the page's commands prints, by the command as it is written there."""
    printed = {}
    for line in "".join(blocks(ROOT / name, "sh")).splitlines():
        if (words := shlex.split(line, comments=True))[:1] == ["everyfit"]:
            status, out, err = cli(*words[1:])
            assert status == 0 and out, (line, err)
            printed[shlex.join(words[1:])] = out
    return printed


def says(name, words):
    return words in " ".join((ROOT / name).read_text(encoding="utf-8").split())


def test_the_readmes_commands(workplace, cli, calendar_run):
    printed, targets = run_commands("README.md", cli), calendar_run.targets
    today = datetime.date.today()
    heading, board = printed["solve calendar"].split("\n", 1)
    assert heading == f"{today:%a} {today.day} {today:%b}"
    assert re.findall(r"\[(\w+)]", board) == [f"{today:%b}", str(today.day), f"{today:%a}"]
    assert len(board.split()) == 50 and "_" not in board
    count, _, board = printed["hint calendar 2026-04-08"].split("\n", 2)
    assert count.startswith(f"{len(calendar_run.solutions(date='2026-04-08'))} solutions remain")
    assert len({word for word in board.split() if word[0] not in "_["}) == 1
    total = f"{targets['solutions'].sum():,} solutions"
    assert printed["run calendar --out runs/calendar"].startswith(f"{total} of calendar for {len(targets):,} targets")
    assert says("README.md", total) and says("README.md", f"{len(targets):,} dates")
    assert printed["verify runs/calendar"].startswith(f"OK: no fault in the {total}")
    assert printed["count pentominoes-6x10 --distinct"] == "2339\n"
    builtin = (ROOT / "pipeline/everyfit/loading/builtin").glob("*.toml")
    assert {line.split()[0] for line in printed["list"].splitlines()} == {path.stem for path in builtin}


def test_the_readmes_program(workplace, capsys):
    run_page("README.md")
    out = capsys.readouterr().out
    assert re.search(r"Apr +6 +Mon .* 97 ", out.splitlines()[1])
    assert everyfit.count("calendar", "2026-04-08", placed=out[out.index("Solution for") :]) == 1


def test_hints(workplace, cli, capsys, calendar_run):
    printed = run_commands("docs/hints.md", cli)
    [grid] = re.findall(r"```\n(_ .*?)```", (ROOT / "docs/hints.md").read_text(encoding="utf-8"), re.DOTALL)
    left = everyfit.count("calendar", placed=grid)
    assert printed["hint calendar --placed data/placed.txt"].startswith(f"{left} solutions remain")
    assert everyfit.count("calendar", "today", placed=printed["hint calendar --format plain"]) > 0
    run_page("docs/hints.md")
    steps = re.findall(r"(\d+) solutions? remains?\. Next, place piece (\w+)", capsys.readouterr().out)
    counts = [int(count) for count, _ in steps]
    assert counts[0] == len(calendar_run.solutions(date="2026-04-08"))
    assert counts == sorted(counts, reverse=True)
    assert sorted(f"piece_{piece}" for _, piece in steps) == sorted(
        calendar_run.solutions(target_id=0).filter(like="piece_")
    )


def test_challenges(workplace, cli):
    printed = run_commands("docs/challenges.md", cli)
    assert [out.split()[0] for out in printed.values()] == ["12", "6", "9"]
    assert len(run_page("docs/challenges.md")["table"]) == 5


def test_exercises(workplace, capsys):
    run_page("docs/exercises.md")
    assert [capsys.readouterr().out] == blocks(ROOT / "docs/exercises.md", "text")


def test_asking(workplace, cli):
    names = run_page("docs/asking.md")
    assert says("docs/asking.md", f"s.count # {names['s'].count} ")
    assert says("docs/asking.md", f"# {names['s'].given(names['hint'].board).count} solutions of that date")
    [start] = blocks(ROOT / "docs/asking.md", "text")
    assert run_commands("docs/asking.md", cli)["count calendar --by-target --dates 2027"].startswith(start)


def test_best(workplace, cli):
    page = ROOT / "docs/best.md"
    densest, fillers = (tomllib.loads(text) for text in blocks(page, "toml"))
    assert densest == tomllib.loads((ROOT / "data/densest-t.toml").read_text(encoding="utf-8"))
    assert everyfit.solve(fillers, best=True).score == -5
    _, total, distinct, _ = run_commands("docs/best.md", cli).values()
    assert says("docs/best.md", f"# {total.strip()} packings") and says("docs/best.md", f"# {distinct.strip()}, apart")
    names = run_page("docs/best.md")
    assert says("docs/best.md", f"# {names['best'].score, names['best'].proved}")
    assert says("docs/best.md", f"# {names['s'].score, names['s'].count}")
    assert says("docs/best.md", f"# {names['tomorrow'].score} pieces stay")


def test_batches(workplace, cli, capsys):
    shutil.copytree(ROOT / "configs", "configs")
    batch, verified, _, compared, counted = run_commands("docs/batches.md", cli).values()
    for out, shown in zip((batch, compared), blocks(ROOT / "docs/batches.md", "text"), strict=True):
        assert re.sub(r"[\d.]+ s", "", out).split() == re.sub(r"[\d.]+ s", "", shown).split()
    assert verified.count("OK") == 3
    assert counted.startswith("9,356 solutions")
    run_page("docs/batches.md")
    assert capsys.readouterr().out.split()[:5] == ["only_a", "only_b", "0", "230", "0"]


def test_tables(workplace):
    names = run_page("docs/tables.md")
    assert len(names["april"]) == names["targets"].query("month == 'Apr'")["solutions"].sum()


def test_when_an_item_of_covers_has_a_colour():
    page = (ROOT / "docs/exact-cover.md").read_text(encoding="utf-8")
    names = {"covers": everyfit.covers, "options": [["a", "x:red"], ["b", "x:red"]]}
    rows = re.findall(r"^\| `(covers\(.*\))` \|.*\| (.*) \|$", page, re.MULTILINE)
    assert len(rows) == 4
    for call, shown in rows:
        assert list(eval(call, names)) == {"`[0, 1]`": [[0, 1]], "none": []}[shown]


def test_exact_cover(workplace, cli, capsys, write):
    names = run_page("docs/exact-cover.md")
    solved, stored, digits, count, squares, *placed = capsys.readouterr().out.splitlines()
    assert says("docs/exact-cover.md", f"# {solved}") and solved in stored
    grid = np.array(list(digits)).reshape(9, 9)
    units = [*grid, *grid.T, *grid.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)]
    assert all(sorted(unit) == list("123456789") for unit in units)
    assert re.fullmatch("".join(names["clues"]), digits)
    ranks, files = np.array(ast.literal_eval(squares)).T
    assert [len(set(line)) for line in (ranks, files, ranks + files, ranks - files)] == [8] * 4
    assert count == "92" and says("docs/exact-cover.md", "# 92")
    assert placed == ["4", "1"] and says("docs/exact-cover.md", "# 4 have")
    [menu] = blocks(ROOT / "docs/exact-cover.md", "dlx")
    assert says("docs/exact-cover.md", f"this file has {everyfit.count(write(menu, 'menu.dlx'))} solutions")
    assert run_commands("docs/exact-cover.md", cli)["count date.dlx"] == "661\n"


def test_recipes(workplace, capsys):
    names = run_page("docs/recipes.md")
    out, hardest = capsys.readouterr().out, names["hardest"].iloc[0]
    assert re.search(r"2027-10-27 +Wed +129\n", out)
    assert hardest["solutions"] == everyfit.count("calendar", hardest["date"].date()) == 129
    assert 0 < len(names["cornered"]) < names["all_year"]
    cornered = names["run"].solution(names["cornered"].iloc[0])
    assert 0 in cornered.pieces["V"].cells and str(cornered) in out
    board = names["challenges"]["board"].iloc[0]
    assert everyfit.count("bears", board) == 1 and str(everyfit.solve("bears", board)) in out
    assert re.search(r"\nWed .* 661\.0\n", out)  # the middle one of 6, 7 and 8 April
    solutions = [names["run"].solution(row) for row in names["rows"].itertuples()]
    (pair, share), *_ = names["touching"].items()
    board = solutions[0]._puzzle.board
    points = [[set(map(board.point, each.pieces[piece].cells)) for piece in pair] for each in solutions]
    assert share == np.mean([any(b & set(board.grid.adjacent(point)) for point in a) for a, b in points])
    assert names["pieces_moved"].tolist() == [len(set(solutions[0].options) - set(each.options)) for each in solutions]


def test_the_design_search_finds_what_the_page_says(workplace, cli):
    ranking = run_commands("docs/design.md", cli)["design data/pool-a-puzzle-a-day.toml --out runs/pool"]
    sets, complete, targets = re.findall(r"\d+", ranking.splitlines()[0])
    _, _, solutions, fewest, most, pieces = ranking.splitlines()[2].split(maxsplit=5)
    rows = {
        "sets with the right area": sets,
        "targets": targets,
        "sets that solve every target": complete,
        "the hardest of those sets": f"`{pieces}`: {solutions} solutions, {fewest} to {most} for a target",
    }
    for heading, cell in rows.items():
        assert says("docs/design.md", f"| {heading} | {cell} |")
    assert f"{everyfit.count('hardest.toml'):,}" == solutions


@pytest.mark.parametrize(
    "text",
    [text for page in ("puzzle-files", "grids", "commands") for text in blocks(ROOT / f"docs/{page}.md", "toml")],
)
def test_example_files_have_solutions(write, text):
    assert everyfit.count(write(text), all_boards=True if "terrain" in text else None) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_lead_to_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
        assert anchor in anchors(page.parent / name if name else page), f"{name}#{anchor}"
