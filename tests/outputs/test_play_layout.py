"""The page on small screens, and with large text."""

import pytest

SCREENS = [(320, 568), (375, 553), (667, 331)]
# What is cut off by its own box or by the side of the screen. Pictures, and lists that scroll, are left out.
SPILLING = """[...document.querySelectorAll("html, main :is(button, input, label, p, .row, .headline)")]
  .filter((each) => each.clientWidth && !each.matches(".unseen, #choices, #choices *"))
  .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth + 1
    || (each.matches("button, #message") && each.scrollHeight > each.clientHeight + 1))
  .map((each) => each.id || each.outerHTML.slice(0, 60))"""
BOARD_BOX = "JSON.stringify((({ width, height }) => [width, height])(board.getBoundingClientRect()))"


@pytest.mark.parametrize("text", [100, 200])
@pytest.mark.parametrize("size", SCREENS, ids=str)
def test_nothing_spills_and_the_board_stays_still(player, size, text):
    page = player.write("calendar", style=f"html {{ font-size: {text}% }}")
    player.visit(page, "#date=2026-04-08&pieces=416.627", size)
    board = player.get(BOARD_BOX)
    for move in (
        player.status,
        lambda: player.tap("#solutions"),
        lambda: player.tap("#solutions", '[aria-label="Piece I4"]'),
        lambda: player.tap('[aria-label="Piece I4"]') and player.touch("22 23 24 25"),
    ):
        move()
        assert (player.get(SPILLING), player.get(BOARD_BOX)) == ([], board)
    assert "take-back" in player.usable()
    if text == 100:
        assert player.get("[innerWidth, document.documentElement.scrollHeight]") == list(size)
        assert player.each(".cell", "each.getBoundingClientRect().width")[0] >= (27 if size[0] == 320 else 34)


@pytest.mark.parametrize("text", [100, 200])
@pytest.mark.parametrize("size", SCREENS, ids=str)
def test_the_editor_fits(player, size, text):
    player.visit(player.write("bears", style=f"html {{ font-size: {text}% }}"), size=size)
    player.tap("#edit")
    player.fill("#letters", "LLW")
    assert player.get(SPILLING) == []
    assert text > 100 or player.get("document.documentElement.scrollHeight") == size[1]
