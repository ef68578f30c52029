"""`everyfit play`: what it writes and what it refuses. The other `test_play` files play on the page."""

import re
from pathlib import Path

import pytest

import everyfit
from outputs import puzzles
from outputs.player import data_of


def data_at(path):
    return data_of(path.read_text(encoding="utf-8"))


def test_the_calendars_page_is_small_and_names_no_other_file(cli, tmp_path):
    out = tmp_path / "new/calendar.html"
    assert cli("play", "calendar", "--out", out)[:2] == (0, f"{out}\n")
    assert out.stat().st_size <= 300_000
    assert set(re.findall(r'(?:href|src)="([^#"][^"]*)"', out.read_text(encoding="utf-8"))) == {"data:,"}


@pytest.mark.parametrize(
    ("puzzle", "options", "said"),
    [
        ("soma", {}, "flat grid, and soma is built in three dimensions"),
        ("iq-puzzler-pyramid", {}, "flat grid"),
        ("butterflies", {}, "the kind of butterflies is edges"),
        ({"kind": "cover", "items": ["a"], "options": [["a"]]}, {}, "is cover"),
        ({"kind": "packing", "board": "17x16", "pieces": {"D": "##"}, "count": 136}, {}, "cells .* 272, .* is 256"),
        ({"kind": "packing", "board": "14x15", "pieces": "hexominoes"}, {}, "placements .* limit is 10,000"),
        ({"kind": "packing", "board": "2x2", "pieces": {"I": "####"}}, {}, "fits nowhere"),
        ("bears", {"random": 1001}, "boards .* 1,001"),
        ("bears", {"all_boards": True}, "leave out `?all_boards"),
        ("calendar", {"distinct": True}, "leave out `?distinct"),
        ("calendar", {"where": {"month": "Apr"}}, "leave out `?where"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(tmp_path, puzzle, options, said):
    with pytest.raises(everyfit.InputError, match=said):
        everyfit.play(puzzle, tmp_path / "page.html", **options)
    assert list(tmp_path.iterdir()) == []


def test_a_puzzle_file_is_not_written_over(write):
    file = write(puzzles.awkward_packing())
    with pytest.raises(everyfit.InputError, match=r"must end in \.html"):
        everyfit.play(file, file)
    assert file.read_text(encoding="utf-8") == puzzles.awkward_packing()


def test_the_page_offers_the_boards_that_a_run_would_draw(tmp_path):
    options = {"random": 5, "seed": 3, "exactly": 1}
    drawn = [solution.labels["board"] for solution in everyfit.iter_solutions("bears", **options)]
    assert data_at(everyfit.play("bears", tmp_path / "page.html", **options))["boards"] == drawn


def test_links_outlive_a_new_name_but_not_other_pieces(tmp_path):
    def id_of(**keys):
        document = {"kind": "packing", "board": "2x4", "pieces": {"L": "###/#.."}, "count": 2} | keys
        return data_at(everyfit.play(document, tmp_path / "page.html"))["id"]

    assert id_of() == id_of(name="Another", pieces={"J": "###/#.."}) != id_of(flip=False)


@pytest.mark.parametrize(
    ("keys", "turns", "flips"),
    [
        ({}, 4, True),
        ({"flip": False}, 4, False),
        ({"rotate": False}, 1, True),
        ({"board": "2x5"}, 2, True),  # upright it fits nowhere
        ({"grid": "hex", "pieces": {"L": "# # #/     #"}}, 6, True),
    ],
)
def test_turning_and_flipping_reach_every_form_that_fits(tmp_path, keys, turns, flips):
    document = {"kind": "packing", "board": "5x5", "pieces": {"L": "###/#.."}, "optional": True} | keys
    forms = data_at(everyfit.play(document, tmp_path / "page.html"))["forms"]

    def turned(form):
        seen = []
        while form not in seen:
            seen.append(form)
            form = forms[form]["turn"]
        return set(seen)

    assert len(turned(0)) == turns and (forms[0]["flip"] != 0) == flips
    assert turned(0) | turned(forms[0]["flip"]) == set(range(len(forms)))


def test_the_manuals_commands(cli, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/play.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"^everyfit ([^#\n]*)", manual, re.MULTILINE):
        assert cli(*command.split())[0] == 0
    assert len(data_at(tmp_path / "bears.html")["boards"]) == 50
    assert all(form["flip"] == at for at, form in enumerate(data_at(tmp_path / "one-sided.html")["forms"]))
