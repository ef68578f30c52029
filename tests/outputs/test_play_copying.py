"""Copying a real board onto the page. EVERYFIT_COPIES=100 copies that many solutions of each puzzle."""

import math
import os
from collections import Counter
from dataclasses import replace

import pytest

import everyfit
from outputs.player import cell

APRIL_8 = "#date=2026-04-08"
COPIES = int(os.environ.get("EVERYFIT_COPIES", "1"))
# For each puzzle, the options of its page, and those that choose the targets to sample from.
PUZZLES = {
    "calendar": ({}, {"dates": "2026-04-08..2026-04-14"}),
    "hex-calendar": ({}, {"dates": "2026-04-08..2026-04-08"}),
    "hexiamonds-6x6": ({}, {}),
    "genius-square": ({"block": "A1 B3 C5 D2 E4 F6 F1"}, {}),
    "bears": ({}, {"random": 100, "solvable": True}),
}


def walk(spots):
    """A finger's way from neighbour to neighbour over all these spots. It goes back where the piece branches."""
    step = min((math.dist(one, other) for one in spots for other in spots if one != other), default=0)
    path = [spots[0]]

    def visit(here):
        for there in spots:
            if there not in path and math.dist(here, there) < 1.1 * step:
                path.append(there)
                visit(there)
                if any(spot not in path for spot in spots):
                    path.append(here)

    visit(spots[0])
    return path


def copy(player, placement, swiped):
    """Copy one piece, and return the headline."""
    placements = [cells for form in player.data["forms"] for cells in form["placements"]]
    centres = player.centres()
    spots = [centres[at] for at in sorted(placements[placement])]
    return player.act([walk(spots)] if swiped else [[spot] for spot in spots])[0]


def choose(player, meant):
    """Touch the picture of the first piece that is not yet on the board, and return the headline."""
    forms = [number for number, form in enumerate(player.data["forms"]) for _ in form["placements"]]
    placed = player.placed()
    missing = next(each for each in meant if each not in placed)
    return player.tap(f'#choices button:has([href="#picture-{forms[missing]}"])')[0]


def in_reading_order(solution):
    return dict(sorted(solution.pieces.items(), key=lambda named: min(named[1].cells)))


def target_of(solution):
    """The solution's date or board, as a link has it."""
    labels = solution.labels
    return {"date": f"2026-04-{labels['day']:02}"} if "day" in labels else labels


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_whole_solutions_are_copied_by_swipes_and_by_touches(player, puzzle):
    options, targets = PUZZLES[puzzle]
    player.visit(player.write(puzzle, **options))
    asked = Counter(swipes=0, touches=0)
    for solution in everyfit.sample(puzzle, number=COPIES, seed=1, **options, **targets):
        target = target_of(solution)
        pieces = list(in_reading_order(solution).items())
        starts = [replace(solution, pieces=dict(pieces[:size])) for size in range(1, len(pieces) + 1)]
        counts = [everyfit.count(puzzle, *target.values(), placed=start, **options) for start in starts]
        for way in asked:
            player.follow(**target)
            was_asked = False
            for start, count in zip(starts, counts, strict=True):
                meant = [piece.placement_id for piece in start.pieces.values()]
                headline = copy(player, meant[-1], way == "swipes")
                while headline == "Which?":
                    assert {"hint", "solutions", "share"}.isdisjoint(player.usable())
                    headline = choose(player, meant)
                    was_asked = True
                assert (sorted(player.placed()), player.remaining()) == (sorted(meant), count)
            assert headline == "Solved!"
            asked[way] += was_asked
    print(f"{puzzle}: of {COPIES} solutions, the page offered a choice in {dict(asked)}")
    # Only on terrain can two pieces cover the same cells.
    assert asked["swipes"] == 0 or puzzle == "bears"


@pytest.mark.parametrize("way", ["swipe", "touch"])
def test_a_piece_does_not_join_the_one_beside_it(player, way):
    player.visit(player.write("calendar"), APRIL_8)
    for cells in "Jan Feb Aug Jul 1", "12 19 26 Mon", "13 20 21 28":
        headline, _ = getattr(player, way)(cells)
    assert (headline, player.pieces()) == ("2 solutions", ["P", "I4", "S4"])
    for left in ["P", "I4"], ["P"], []:
        player.tap("#undo")
        assert player.pieces() == left
    assert "undo" not in player.usable()


@pytest.mark.parametrize(
    ("way", "cells"), [("touch", "20 21 28"), ("swipe", "20 21 28"), ("swipe", "13 20 21 28")], ids=str
)
def test_a_piece_that_a_touch_has_enlarged_is_put_right_after_undo_or_by_a_swipe(player, way, cells):
    player.visit(player.write("calendar"), APRIL_8)
    player.touch("Jan Feb Aug Jul 1 12 19 26 Mon 13 20")
    player.tap("#undo")
    assert player.pieces() == ["P", "L"]
    assert (getattr(player, way)(cells)[0], player.pieces()) == ("2 solutions", ["P", "I4", "S4"])


def test_a_whole_piece_is_counted_at_once_and_part_of_one_never(player):
    assert player.open("calendar", f"{APRIL_8}&pieces=416.627")[0] == "26 solutions"
    assert player.touch("22 23 24")[0] == "3 cells marked"
    assert {"hint", "solutions", "share"}.isdisjoint(player.usable())
    assert player.touch("7")[1] == "No piece that is left fits on all those cells."
    assert player.touch("23")[0] == "2 cells marked"
    assert player.touch("23 25")[0] == "Dead end"
    assert player.covered_by("I4") == "22 23 24 25"
    player.until(f"location.hash.endsWith('627.{player.placed()[-1]}')")

    # A cell that lies apart begins another piece, and Undo unmarks it.
    assert player.touch("7")[0] == "1 cell marked"
    assert player.tap("#undo")[0] == "Dead end"
    assert player.covered_by("I4") == "22 23 24 25"


def test_a_piece_may_take_two_swipes_and_a_second_one_never_drags_it(player):
    player.visit(player.write("calendar"), APRIL_8)
    assert player.swipe("15 16 17")[0] == "3 cells marked"
    player.swipe("16 23 30")
    assert player.covered_by("T") == "15 16 17 23 30"
    player.swipe("16 23 30")
    assert player.covered_by("T") == "15 16 17 23 30"

    player.swipe("4 7")  # so quick that it skips two cells
    assert player.covered_by("I4") == "4 5 6 7"
    player.swipe("7 14")
    assert (player.pieces(), player.covered_by("L")) == (["T", "L"], "4 5 6 7 14")

    # A swipe that is no piece changes nothing, and a stray touch does not spoil the next.
    assert player.swipe("Jan Mar Sep Jul")[1] == "No piece that is left fits on all those cells."
    player.touch("1")
    player.swipe("Jul Jan Mar")
    assert (player.pieces(), player.covered_by("L4")) == (["T", "L", "L4"], "Jan Feb Mar Jul")


def test_a_double_tap_counts_once_and_gives_no_hint(player):
    player.visit(player.write("calendar"), APRIL_8)
    player.touch("Feb Aug Jul")
    assert player.double_tap(cell("1"))[0] == "Dead end"
    assert player.double_tap("#take-back")[0] == "661 solutions"
    player.swipe("15 29 31")
    assert player.double_tap(cell("30"))[0] == "661 solutions"
    assert player.double_tap('[aria-label="Piece L"]')[1].startswith("Touch where piece L goes")
    player.double_tap(cell("18"))
    assert player.pieces() == ["L"]

    player.tap("#help-open")
    player.double_tap("#help button")
    assert player.pieces() == ["L"]
    player.double_tap("#undo")
    assert player.pieces() == ["V"]
    player.tap("#clear")
    player.double_tap("#hint")
    assert len(player.pieces()) == 1


def test_touches_that_can_be_read_in_many_ways_wait_for_a_choice(player):
    pieces = {"o": "#", "D": "##"}
    player.open({"kind": "packing", "board": "1x12", "pieces": pieces, "count": "any"})
    headline, message = player.act([[spot] for spot in player.centres()])
    assert (headline, message) == ("Which?", "First touch the picture of your piece.")
    player.tap('#tray [aria-label^="Piece D"]')
    assert player.pieces() == ["D"]

    # A swipe over the cells in question answers it too.
    player.tap("#clear")
    player.act([[spot] for spot in player.centres()[:2]])
    player.act([player.centres()[:2]])
    assert player.pieces() == ["D"]
