"""The manual's examples work."""

import re
import shlex
import shutil
from pathlib import Path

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


def test_recipes(workplace):
    names = run_page("docs/recipes.md")
    hardest = names["hardest"].iloc[0]
    assert hardest["solutions"] == everyfit.count("calendar", hardest["date"].date())
    assert 0 < len(names["cornered"]) < names["all_year"]
    assert everyfit.count("bears", names["challenges"]["board"].iloc[0]) == 1


@pytest.mark.parametrize("page", ["README.md", "docs/hints.md", "docs/exercises.md"])
def test_python_examples(workplace, page):
    assert "everyfit" in run_page(page)


def test_the_readmes_commands(workplace, cli):
    lines = [
        shlex.split(line, comments=True) for block in blocks(ROOT / "README.md", "sh") for line in block.splitlines()
    ]
    commands = [line[1:] for line in lines if line[:1] == ["everyfit"]]
    assert [cli(*command).status for command in commands] == [0] * len(commands) != []


@pytest.mark.parametrize(
    "text", blocks(ROOT / "docs/puzzle-files.md", "toml") + blocks(ROOT / "docs/commands.md", "toml")
)
def test_example_files_have_solutions(write, text):
    assert everyfit.count(write(text), all_boards=True if "terrain" in text else None) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
