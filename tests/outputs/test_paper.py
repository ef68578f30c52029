"""Booklets and reports on paper, and booklets on a phone, in Chromium."""

import re
import tomllib

import pytest

import everyfit
from everyfit.kinds.registry import board_renderer_for
from everyfit.loading.jobs import load_job
from outputs import puzzles

A4 = {"width": 703, "height": 1020}  # in pixels, within the margins
EIGHT_POINTS = 8 * 96 / 72
MONTHS = {
    "kind": "packing",
    "board": "September November Novelty x/# # # #",
    "optional": "x",
    "targets": {"month": "September November Novelty"},
    "pieces": {"D": {"shape": "##", "count": 2}, "gap": "#.#"},
}
BOOKLETS = {
    **{name: name for name in ("bears", "butterflies", "hex-calendar", "hexiamonds-6x6", "iq-puzzler-pyramid", "soma")},
    "long-labels": MONTHS,
    "long-edges": tomllib.loads(puzzles.awkward_edges()),
    "wide": {"kind": "packing", "board": "1x62", "pieces": {"long": "#" * 30, "I": "#" * 32}},
}
# The least font size of any visible text, in pixels.
SMALLEST = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((each) => each.getClientRects().length && [...each.childNodes].some((node) => node.data?.trim()))
  .map((each) => {
    const { a, b } = each.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(each).fontSize) * Math.hypot(a, b);
  }))"""
# A browser shrinks all pages if anything is wider than the paper.
FITS = "() => document.documentElement.scrollWidth <= innerWidth"


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page(offline=True)
    yield page
    page.close()


def booklet(folder, name, number=2):
    everyfit.challenges(BOOKLETS[name], number=number, seed=1, out=folder)
    return folder / "booklet.html"


@pytest.mark.parametrize("name", BOOKLETS)
def test_a_printed_booklet_has_its_answers_and_no_small_text(page, tmp_path, name):
    page.set_viewport_size(A4)
    page.emulate_media(media="print")
    page.goto(booklet(tmp_path, name).as_uri())
    assert page.evaluate(SMALLEST) >= EIGHT_POINTS and page.evaluate(FITS)
    assert page.locator("#answers svg:visible").count() == page.locator("#challenges svg").count() > 0


def test_long_words_get_a_key_and_the_pictures_show_what_the_rules_name(tmp_path):
    head, starts, _ = booklet(tmp_path, "long-labels").read_text(encoding="utf-8").split("<h2>")
    assert "<b>N1</b> is Novelty, <b>N2</b> is November, <b>Sep</b> is September." in head
    assert ">Sep</text>" in starts and 'class="optional"' in starts and "The dark cell stays open." in head
    assert not re.search(r"D_\d(?!</title>)", starts)  # the loose piece is called D


def test_a_caption_is_nearer_to_its_own_layer_of_balls_than_to_the_row_above():
    renderer = board_renderer_for(load_job("iq-puzzler-pyramid", {})[0].puzzle).for_print(0.5)
    caption = float(re.search(r'y="([\d.]+)"[^>]*>[^<]*top<', renderer.frame)[1])
    *_, (_, top_ball) = renderer.layout.centres.values()
    assert 0 < top_ball - caption < 1.5 * renderer.size


def test_a_phone_shows_one_board_across_and_only_the_answer_that_is_asked_for(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 553})
    page.emulate_media(media="screen")
    page.goto(booklet(tmp_path, "butterflies", 4).as_uri())
    answers = page.locator("#answers svg:visible")
    assert answers.count() == 0
    page.get_by_label("Show answer 2").check()
    assert answers.count() == 1 and answers.bounding_box()["width"] > 250
    assert page.evaluate(SMALLEST) >= 12 and page.evaluate(FITS)


@pytest.mark.parametrize(("name", "width"), [("limited", 1280), ("awkward-packing", 390)])
def test_a_printed_report_keeps_its_keys_and_rows_and_has_no_small_text(visit, name, width):
    page = visit(name, width)
    heatmaps = page.locator("#heatmaps .chart:visible")
    drawn = [each.get_attribute("id") for each in heatmaps.all()]
    assert max(page.eval_on_selector_all(".chart", "(all) => all.map((each) => each.clientWidth)")) <= A4["width"]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size(A4)
    assert page.evaluate(SMALLEST) >= EIGHT_POINTS and page.evaluate(FITS)
    assert [each.get_attribute("id") for each in heatmaps.all()] == drawn
    assert page.locator("#heatmap-title:visible").count() == len(drawn)
    styles = "(all, name) => [...new Set(all.map((each) => getComputedStyle(each)[name]))]"
    assert page.eval_on_selector_all("i", styles, "printColorAdjust") == ["exact"]
    assert page.eval_on_selector_all("tr, figure", styles, "breakInside") == ["avoid"]
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".paper").count() == 0
