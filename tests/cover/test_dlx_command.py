"""`everyfit dlx` prints a problem with the target's solutions, in words that Knuth's programs take."""

import re

import pytest

import everyfit

AWKWARD = """kind = "packing"
name = "two\\nlines"
board = "2x4"
[pieces]
"a:very|long-name" = "##"
"a:very|long-name-too" = "#"
r0c0 = "##/#."
"\xe9\xe9\xe9\xe9\xe9" = "##"
"""
MANY = "a b | x y\n" + "".join(f"{item} x:shade{n} y:{n % 2}\n" for item in "ab" for n in range(120))


def read_back(write, text):
    words = [word for line in text.splitlines() if line[0] != "|" for word in line.split() if word != "|"]
    assert max(len(re.fullmatch(r"(?:[\d:]+\|)?([^:|]+)(?::[^:|]+)?", word)[1].encode()) for word in words) <= 8
    return everyfit.count(write(text, "printed.dlx"))


@pytest.mark.parametrize(
    ("puzzle", "when", "solutions"),
    [
        ("calendar", "2026-04-08", 661),
        ("bears", "LLWL/OWLO/WLWW/WWWL", 1),
        ("bears", "L" * 16, 0),
        ("butterflies", None, 8),
        ("soma", None, 11_520),
    ],
)
def test_built_in_puzzles(cli, write, puzzle, when, solutions):
    status, out, _ = cli("dlx", puzzle, *filter(None, [when]))
    assert status == 0 and out.startswith(f"| {puzzle}") and not re.search(r"(?m)^[^|].*:\S\S", out)
    assert read_back(write, out) == solutions


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("awkward.toml", AWKWARD),
        (
            "tiles.toml",
            'kind = "edges"\nboard = "1x3"\nmatch = ["a b", "a c", "c c"]\ntiles = ["abca", "abca", "ccbb"]',
        ),
        ("ranges.toml", 'kind = "packing"\nboard = "3x4"\ncount = "any"\npieces = "trominoes"'),
        ("gaps.toml", 'kind = "packing"\nboard = "2x4"\ncount = "0-1"\noptional = true\npieces = "tetrominoes"'),
        ("many.dlx", MANY),
        ("loose.dlx", "0:1|a 0:1|b 0|c 2:99|d | x\na x\nb x\nc\nx\nd\nd\nd a"),
        ("empty.dlx", "0:1|a"),
    ],
)
def test_names_bounds_and_colours_survive(write, name, text):
    path = write(text, name)
    assert read_back(write, everyfit.dlx(path)) == everyfit.count(path) > 0


def test_what_it_prints(write):
    text = 'kind = "packing"\nboard = "1x3"\n[pieces]\nmonomino1 = "#"\nD = "##"'
    assert everyfit.dlx(write(text)).splitlines() == [
        "| puzzle",
        "| monomi~1 is monomino1",
        "r0c0 r0c1 r0c2 monomi~1 D",
        *[f"r0c{col} monomi~1" for col in range(3)],
        "r0c0 r0c1 D",
        "r0c1 r0c2 D",
    ]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["soma", "--distinct"], "leave out --distinct"),
        (["calendar", "--where", "month=Apr"], "for one target, and 217 are chosen"),
        (["bears"], "needs boards"),
    ],
)
def test_refusals(cli, args, message):
    status, out, err = cli("dlx", *args)
    assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "a b c\na b\nb c\na c",
            "Give weight 1 to a b c; and 0 to any other item. Of the options that can be used, each option weighs "
            "an even number. So together they weigh an even number, but the items weigh 3.",
        ),
        ("a b", "No option that can be used has item a."),
        ("a 0|b\na b", "No option that can be used has item a."),
        ("a b c 2|P\na P\nb P\nc P", "a solution has 2 with P, and each weighs at most 1"),
    ],
)
def test_an_impossible_cover_gets_its_proof(cli, write, text, words):
    status, out, err = cli("count", write(text, "none.dlx"))
    assert (status, out) == (0, "0\n") and words in " ".join(err.split())
