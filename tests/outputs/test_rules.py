"""The rules in words, which come from the puzzle and not from its description."""

import html

import pytest

import everyfit
from everyfit.kinds.registry import parse_puzzle, renderer_for
from everyfit.loading.jobs import load_job

TRAY = {"kind": "packing", "board": "3x4", "pieces": {"L": "###/#..", "P": "##/##/#.", "V": "##/#."}}
FIELD = {"kind": "terrain", "board": "1x2", "grounds": {"G": "grass", "R": "rock"}, "marks": {"s": "G", "unused": "R"}}
TILES = {"kind": "edges", "board": "1x2", "tiles": ["a b a b", "a a b b"]}
COVER = {"kind": "cover", "items": "a", "options": ["a"]}


def rules_of(puzzle):
    return renderer_for(load_job(puzzle, {})[0].puzzle if isinstance(puzzle, str) else parse_puzzle(puzzle)).rules()


def tray(**changes):
    """The tray, with further keys for some pieces."""
    return TRAY | {"pieces": {name: {"shape": shape} | changes.get(name, {}) for name, shape in TRAY["pieces"].items()}}


@pytest.mark.parametrize(
    ("puzzle", "heading", "said"),
    [
        ("bears", "Marks", "A bear may lie on land. A fish may lie on water. A blank part of a piece may lie on any"),
        ("bears", "Marks", "A cell that is occupied must be covered too, by a blank."),
        ("bears", "Grounds", "L is land, W is water and O is occupied."),
        ("bears", "Turning", "Each piece may be turned, but not flipped over."),
        ("butterflies", "Match", "one of these pairs: A meets a, B meets b, C meets c and D meets d."),
        ("macmahon-4x6", "Match", "their edges must have the same label."),
        ("macmahon-4x6", "Border", "Every edge that touches no other tile must show 0."),
        ("hex-calendar", "Goal", "a grid of hexagons. Cover every cell, except those that stay open."),
        ("hex-calendar", "Open", "put no piece on its month, day or weekday."),
        ("hexiamonds-6x6", "Goal", "a grid of triangles. Cover every cell."),
        ("iq-puzzler-pyramid", "Layers", "each layer from above, the bottom layer first. Balls rest in the hollows"),
        ("soma", "Turning", "Each piece may be turned any way in space."),
        (TRAY | {"board": "2x2x3", "rotate": False}, "Turning", "Each piece must lie as drawn"),
        (TRAY | {"optional": True}, "Optional", "Any cell may stay empty."),
        (TRAY | {"board": "x###/####/####/x...", "optional": "x"}, "Optional", "The 2 cells with a dashed edge"),
        (TRAY | {"board": "a b # #/# # # #/# # # #", "targets": {"gap": "a b"}}, "Open", "the chosen cell open."),
        (TRAY | {"count": "0-1"}, "Pieces", "Use each piece once or not at all."),
        (TRAY | {"count": "any"}, "Pieces", "as often as you like, or not at all. Swapping two identical pieces"),
        (tray(V={"count": 2}), "Pieces", "Use the piece V twice. Use each other piece once."),
        (tray(V={"count": "1-2"}) | {"board": "6x6"}, "Pieces", "Use the piece V from 1 to 2 times."),
        (tray(V={"count": 0}, P={"count": 0}), "Pieces", "Use the piece L once."),
        (tray(L={"flip": False}), "Turning", "The piece L may be turned, but not flipped over. Each other piece may"),
        (tray(P={"rotate": False}), "Turning", "The piece P may be flipped over from left to right, but not turned."),
        (tray(V={"shape": "#.##"}), "Parts", "The separate parts of V keep their distance"),
        (FIELD | {"pieces": {"A": "s s"}}, "Marks", "The mark s may lie on grass. A cell that is rock cannot be"),
        (FIELD | {"pieces": {"A": "s #"}, "optional": True}, "Marks", "rock can be covered only by a blank."),
        (TILES | {"rotate": False}, "Turning", "Each tile must lie as drawn"),
        (TILES | {"match": ["a a"]}, "Match", "one of these pairs: a meets a."),
        (COVER, "Goal", "each item is in exactly one of them."),
        (COVER | {"items": "1:2|a"}, "Goal", "as many of them as its bounds allow."),
        (COVER | {"secondary": "b", "options": ["a b:1"]}, "Secondary", "unless they all give it the same colour."),
    ],
)
def test_a_rule_is_stated(puzzle, heading, said):
    assert said in rules_of(puzzle)[heading]


def test_a_plain_puzzle_has_no_further_rules():
    assert list(rules_of(TRAY)) == ["Goal", "Pieces", "Turning"]


def test_the_booklet_the_help_and_the_report_have_the_same_rules(tmp_path, reported):
    everyfit.challenges("bears", number=1, seed=1, out=tmp_path)
    everyfit.play("bears", out=tmp_path / "play.html")
    for path in tmp_path / "booklet.html", tmp_path / "play.html", reported("dry-board"):
        page = html.unescape(path.read_text(encoding="utf-8"))
        assert [rule for rule in rules_of("bears").values() if rule not in page] == []
