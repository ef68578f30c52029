"""Playing on the page: moves, Undo and Back, dates and boards, and links."""

import math
import random
import re
from pathlib import Path
from urllib.parse import quote, urlencode

import everyfit
from outputs import puzzles
from outputs.player import FOLLOW, cell

APRIL_8 = "#date=2026-04-08"
BOARD = "LLWLOWLOWLWWWWWL"
# In Auckland, where the browsers are.
BEFORE_MIDNIGHT = "2026-04-07T23:59:00+12:00"
AFTER_MIDNIGHT = "2026-04-08T00:01:00+12:00"
WAKE = "document.dispatchEvent(new Event('visibilitychange'))"
ANSWERS = {"hint", "solutions", "share"}
MOVES = {"hint", "undo", "take-back", "clear", "solutions"}


def test_meet_a_dead_end_and_follow_hints(player):
    assert player.open("calendar", APRIL_8)[0] == "661 solutions"
    assert (player.pieces(), player.open_cells()) == ([], ["Apr", "8", "Wed"])
    assert player.touch("8")[1] == "That cell stays open."
    headline, _ = player.touch("15 29 31 22 30")
    assert player.covered_by("V") == "15 22 29 30 31"

    # These four shut Jan in.
    assert player.swipe("Feb Aug Jul 1") == ("Dead end", "No solution remains. Take back piece S4.")
    assert "hint" not in player.usable()
    assert (player.reload()[0], player.pieces()) == ("Dead end", ["V", "S4"])
    player.tab.goto("about:blank")
    player.tab.back()
    assert (player.status()[0], player.pieces(), player.open_cells()[1]) == ("Dead end", ["V", "S4"], "8")
    assert player.tap("#take-back")[0] == headline
    assert player.tap("#undo")[0] == "Dead end"
    assert player.tap("#undo")[0] == headline

    assert player.tap(*["#hint"] * 9) == ("Solved!", "Every piece is in place.")
    assert player.touch("30")[0] == "1 solution" and "V" not in player.pieces()


def test_turn_flip_place_and_drag(player):
    player.visit(player.write("calendar"), APRIL_8)
    player.tap('[aria-label="Piece L"]', "#turn", "#flip")
    player.touch("10")
    assert player.covered_by("L") == "2 3 10 17 24"
    player.swipe("17 18 19")
    assert player.covered_by("L") == "4 5 12 19 26"
    player.slide('[aria-label="Piece I4"]', cell("23"), cell("29"))
    assert player.covered_by("I4") == "29 30 31 Sun"
    player.slide(cell("12"), "#count", "#message")
    assert player.pieces() == ["I4"]


def test_by_keyboard_place_meet_a_dead_end_and_follow_hints(player):
    player.visit(player.write("calendar"), APRIL_8)
    player.focus('[aria-label="Piece I4"]')
    player.press("Enter r ArrowRight ArrowDown")
    assert player.each("#spoken") == ["Piece I4 would cover Feb; Aug; 2; 9."]
    assert player.press("Enter") == ("Dead end", "No solution remains. Take back piece I4.")
    assert player.press("t")[0] == player.press("t")[0] == "661 solutions"
    assert player.press("u")[0] == "Dead end"

    player.focus(cell("15"))
    player.press("t Space ArrowDown Space ArrowDown Space ArrowRight Space ArrowRight Space")
    assert player.covered_by("V") == "15 22 29 30 31"
    left = player.remaining()
    player.focus("#solutions")
    player.press("Enter")
    assert player.press("ArrowLeft")[0] == f"{left} of {left}" and len(player.pieces()) == 10
    assert player.press("Escape") and player.pieces() == ["V"]
    for _ in range(9):
        player.press("h")
    assert player.status()[0] == "Solved!"


def test_undo_outlasts_what_a_browsers_history_holds(player):
    player.open({"kind": "packing", "board": "2x2", "pieces": {"D": "##"}, "count": 2})
    entries = player.get("history.length")

    def click(*ids, times):
        player.tab.run("(ids) => ids.forEach((id) => document.getElementById(id).click())", ids * times)

    click("hint", "hint", "clear", times=100)
    click("undo", times=299)
    assert len(player.pieces()) == 1 and player.get("history.length") == entries
    player.until(f"location.hash.endsWith('pieces={player.placed()[0]}') && history.state.past.length === 1")
    player.reload()
    assert player.tap("#undo")[0] == "2 solutions" and "undo" not in player.usable()


def test_back_closes_what_covers_the_game_and_otherwise_leaves(player):
    player.open("bears", f"#board={BOARD}")
    elsewhere = player.url
    player.open("bears", f"#board={BOARD}")
    player.tap("#hint")
    for opener, closer, cover in (
        ("#help-open", "#help button", "#help"),
        ("#solutions", "#solutions", "#stepping"),
        ("#edit", "#edit", "#editor"),
    ):
        closed = f"!history.state.covered && !document.querySelector('{cover}').offsetWidth"
        player.tap(opener)
        player.until("history.state.covered")
        player.tab.back()
        player.until(closed)
        player.tap(opener, closer)
        player.until(closed)
        assert len(player.pieces()) == 1
    player.tab.back()
    player.until(f"location.href.startsWith('{elsewhere}')")


def test_a_reload_hides_the_solution_and_keeps_the_moves(player):
    player.open("bears", f"#board={BOARD}")
    player.tap("#hint", "#solutions")
    player.reload()
    assert len(player.pieces()) == 1
    player.tap("#undo")
    player.until(f"location.hash.endsWith('{BOARD}')")


def test_a_typed_date_is_one_move_and_half_a_date_has_no_count(player):
    player.visit(player.write("a-puzzle-a-day"), APRIL_8)
    player.tap("#hint")
    for date in "2026-11-08", "2026-11-12":
        player.fill("#date", date)
    for date in "", "0020-11-12":
        assert player.fill("#date", date)[0] == "Not a date" and ANSWERS.isdisjoint(player.usable())
    player.fill("#date", "2027-11-13")
    assert player.open_cells() == ["Nov", "13"]
    player.tap("#undo")
    assert (player.value("#date"), len(player.pieces())) == ("2026-04-08", 1)
    player.fill("#date", "2028-03-01")
    player.tap("#day-before")
    assert player.open_cells() == ["Feb", "29"]


def test_a_board_with_years_opens_on_the_nearest_that_it_has(player):
    player.visit(player.write(Path(__file__).parents[1] / "data/cases/year.toml", clock="2099-04-08T00:00:00Z"))
    date = player.value("#date")
    assert date.endswith("-04-08") and {"8", "Apr", date[:4]} <= set(player.open_cells())
    year = int(date[:4]) + 1
    assert player.fill("#date", f"{year}-04-08") == ("Not a date", f"The board has no cell for the year {year}.")


def test_an_untouched_page_moves_on_to_the_new_day(player):
    player.open("a-puzzle-a-day", clock=BEFORE_MIDNIGHT)
    assert (player.open_cells(), player.get("location.href")) == (["Apr", "7"], player.url)
    player.get(f"(window.clock = '{AFTER_MIDNIGHT}', {WAKE})")
    assert (player.open_cells(), player.get("location.href")) == (["Apr", "8"], player.url)


def test_just_after_midnight_today_works_and_nothing_else_changes_the_date(player):
    player.open("a-puzzle-a-day", clock=BEFORE_MIDNIGHT)
    player.tap("#hint", "#today")
    assert len(player.pieces()) == 1
    player.get(f"window.clock = '{AFTER_MIDNIGHT}'")
    player.tap("#today")
    assert (player.open_cells(), player.pieces(), player.get("location.hash")) == (["Apr", "8"], [], "")
    player.tap("#undo")
    player.get(WAKE)
    assert "new day" in player.status()[1] and len(player.pieces()) == 1
    player.tap("#undo")
    assert (player.open_cells(), player.pieces()) == (["Apr", "7"], [])


def test_a_terrain_board_is_drawn_painted_or_typed(player):
    player.open("bears")
    assert player.remaining() == everyfit.count("bears", player.value("#letters")) > 0
    player.tap("#edit")
    player.fill("#letters", "llwl/owlo")
    assert player.tap("#edit") == ("Not a board", "A board needs 16 letters, and this has 8.")
    assert player.value("#letters") == "llwl/owlo" and ANSWERS.isdisjoint(player.usable())
    player.fill("#letters", BOARD[:-1].lower() + " o")
    player.tap("#brushes > :first-child", ".cell:last-child")

    player.tap("#brushes > :last-child")
    player.slide(".cell:first-child", ".cell:nth-child(4)")
    assert player.value("#letters") == "OOOO" + BOARD[4:]
    player.tap("#undo", "#edit")
    player.until(f"!history.state.covered && location.hash.endsWith('{BOARD}')")
    player.reload()
    assert player.value("#letters") == BOARD
    assert player.remaining() == everyfit.count("bears", BOARD) > 0


def test_given_boards_keep_their_names_and_random_stays_among_them(player, write):
    player.open("bears", boards=write(f"name,board\n<b>Easy,{BOARD}\n,{'L' * 16}\n", "boards.csv"))
    assert player.each("#boards option")[1:] == ["<b>Easy", "Board 2"]
    assert player.fill("#boards", "Board 2") == ("No solution", "Even the empty board cannot be solved.")
    for board in BOARD, "L" * 16:
        player.tap("#random")
        assert player.value("#letters") == board


def test_the_manuals_link_opens_with_whatever_a_sentence_leaves_at_its_end(player):
    link = re.search(r"calendar.html(#\S+)`", (Path(__file__).parents[2] / "docs/play.md").read_text())[1]
    status = player.open("calendar", link)
    assert len(player.pieces()) == 2 and player.remaining() > 0
    for stray in ".", ")", ").", ",", '"', ">", "”":
        player.tab.run(FOLLOW, link + stray)
        assert (player.status(), len(player.pieces())) == (status, 2)
    player.tab.run(FOLLOW, "#date=2026-04-09.")
    assert player.open_cells() == ["Apr", "9", "Thu"]


def test_a_bad_link_is_explained_and_keeps_its_date(player):
    player.open("a-puzzle-a-day", clock=BEFORE_MIDNIGHT)
    for link, day, said in (
        (f"{APRIL_8}&puzzle=000000&pieces=0", "7", "It is for another puzzle."),
        ("date=2026-02-30", "7", "“2026-02-30” is not a date."),
        ("date=<script>", "7", "“<script>” is not a date."),
        (f"{APRIL_8}&pieces={quote('<img src=x>')}", "8", "“<img src=x>” is not a piece."),
        (f"{APRIL_8}&pieces=99999", "8", "“99999” is not a piece."),
        (f"{APRIL_8}&pieces=0.0", "8", "Its pieces do not fit on the board."),
        (f"{APRIL_8}&%%<b>", "8", "“%%<b>” means nothing here."),
    ):
        player.tab.run(FOLLOW, link)
        assert player.status()[1] == f"This link has a fault. {said}"
        assert (player.open_cells(), player.pieces(), player.each("#message *")) == (["Apr", day], [], [])


def test_awkward_names_stay_text(player, write):
    player.open(write(puzzles.awkward_packing()), "#" + urlencode({"label": ["a&b", "<!--"]}, doseq=True))
    assert player.each("h1") == [player.get("document.title")] == [puzzles.BREAKOUT]
    assert player.open_cells() == ["a&b", "<!--"]
    assert player.each("#tray b") == ["<script>", "a&b", "</script>"]
    player.fill("#groups select", "<script>")
    player.tap("#hint")
    player.reload()
    assert player.open_cells() == ["<script>", "<!--"] and len(player.pieces()) == 1

    player.open(write(puzzles.awkward_terrain()))
    assert player.each("#brushes span") == ["<script>", "a&b"]
    assert "<i>" in player.each("#help")[0] and "<script>" in player.each("#help")[0]
    assert len(player.each("script")) == 3  # the tests' own, the data and the page's


def test_whatever_is_done_the_count_is_for_the_board_that_is_shown_and_undo_leads_home(player):
    chance = random.Random(1)
    start = player.open("bears", f"#board={BOARD}")
    counts = {}
    for _ in range(40):
        centres = player.centres()
        at = chance.randrange(len(centres))
        near = sorted(centres, key=lambda spot: math.dist(spot, centres[at]))[:6]
        match chance.choice(["touch", "touch", "swipe", "swipe", "button"]):
            case "touch":
                player.act([[spot] for spot in chance.sample(near, 3)])
            case "swipe":
                player.act([chance.sample(near, 3)])
            case "button":
                player.tap("#" + chance.choice(sorted(player.usable() & MOVES)))
        if player.each(".marked"):
            assert player.remaining() is None and ANSWERS.isdisjoint(player.usable())
        elif player.remaining() is not None:
            counts[tuple(player.placed())] = player.remaining()

    player.press("Escape")
    while "undo" in player.usable():
        player.each("#undo", "each.click()")
    assert (player.status(), player.pieces()) == (start, [])
    assert len(counts) > 2
    for placed, count in counts.items():
        player.follow(placed, board=BOARD)
        assert player.remaining() == count
