"""The report in Chromium. The `visit` fixture fails a test on any console error or network request."""

import re
from datetime import date, timedelta

import pytest

from outputs import puzzles

PHONE = 390
# The place on the screen of a point of a heatmap.
LOCATE = """([id, x, y]) => {
  const view = Object.values(Bokeh.index).find((each) => each.el.parentNode.id === id);
  view.el.scrollIntoView({ block: "center" });
  const box = view.el.getBoundingClientRect();
  return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)];
}"""
# How many bars or squares the figure in a chart has.
MARKS = """(id) => {
  const view = Object.values(Bokeh.index).find((each) => each.el.parentNode.id === id);
  return view.model.renderers.reduce((sum, renderer) => sum + renderer.data_source.get_length(), 0);
}"""
# Where each piece lies in the board's own units.
BOXES = """(pieces) => pieces.map((piece) => {
  const [box, { e, f }] = [piece.querySelector("path").getBBox(), piece.parentNode.transform.baseVal[0].matrix];
  return [piece.querySelector("title").textContent, [Math.round((box.x + e) / 48), Math.round((box.y + f) / 48)]];
})"""
# In pixels on the screen.
SMALLEST = """() => Math.min(...[...document.querySelectorAll("svg:not(.shared) text")].map((text) => {
  const { a, b } = text.getScreenCTM();
  return text.getAttribute("font-size") * Math.hypot(a, b);
}))"""
OVERFLOWING = """() => [...document.querySelectorAll("html, section, section :not(svg, svg *)")]
  .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1).map((each) => each.tagName)"""


def chosen(page):
    return page.inner_text("#chosen-title"), page.inner_text("#chosen-count")


def open_labels(page):
    return page.locator("#chosen-board .open").all_text_contents()


def test_choosing_a_date_shows_its_count_and_its_board(visit, stored):
    run, page = stored("calendar"), visit("calendar")
    rows = run.solutions(date="2026-04-08")
    page.fill("#date", "2026-04-08")
    assert chosen(page) == ("Wed 8 Apr", f"{len(rows):,} solutions")
    assert open_labels(page) == ["Apr", "8", "Wed"]
    assert dict(page.eval_on_selector_all("#chosen-board .piece", BOXES)) == {
        name: [min(cell % 7 for cell in placed.cells), placed.cells[0] // 7]
        for name, placed in run.solution(rows.iloc[0]).pieces.items()
    }

    page.select_option("#across", "25")
    page.select_option("#down", "Dec")
    assert (chosen(page)[0], page.input_value("#date")) == ("Fri 25 Dec", "2026-12-25")
    page.click(".switch >> text=Sat")
    assert (chosen(page)[0], page.input_value("#date")) == ("Sat 25 Dec", "")
    assert re.fullmatch("In 2026 this day is Friday,? 25 December 2026.", page.inner_text("#chosen-note"))

    page.select_option("#down", "Feb")
    page.select_option("#across", "30")
    page.click(".switch >> text=Sat")
    assert chosen(page) == (
        "Sat 30 Feb",
        f"{len(run.solutions(month='Feb', day=30, weekday='Sat')):,} solutions",
    )
    assert page.inner_text("#chosen-note") == "No year has this date."

    page.click(".switch >> text=All")
    assert chosen(page) == ("30 Feb", f"{len(run.solutions(month='Feb', day=30)):,} solutions over 7 dates")

    page.click("#hardest button >> nth=0")
    assert chosen(page) == ("Mon 6 Apr", "97 solutions")


@pytest.mark.parametrize(("width", "point"), [(1280, ["heatmap-wide", 19, 2]), (PHONE, ["heatmap-narrow", 2, 19])])
def test_a_tap_on_the_heatmap_chooses_a_date(visit, width, point):
    page = visit("limited", width)
    page.set_viewport_size({"width": width, "height": 450})  # too low for the board and the heatmap
    spot, before = page.evaluate(LOCATE, point), page.locator(f"#{point[0]}").bounding_box()
    page.mouse.click(*spot)
    page.wait_for_selector("#chosen-title >> text=20 Mar")
    assert open_labels(page) == ["Mar", "20"]
    page.evaluate("async () => { for (let n = 0; n < 6; n++) await new Promise(requestAnimationFrame); }")
    assert page.locator(f"#{point[0]}").bounding_box() == before


def test_a_calendar_on_a_phone_from_today_to_another_date_and_back(visit, stored):
    visit.clock.set_system_time("2027-03-04T12:00")
    page = visit("calendar", PHONE)
    page.set_viewport_size({"width": PHONE, "height": 700})
    pieces = page.locator("#chosen-board .piece")
    assert (chosen(page)[0], open_labels(page), pieces.count()) == ("Thu 4 Mar", ["Mar", "4", "Thu"], 0)
    page.click("#reveal")
    assert pieces.count() == 10

    counts = {(row.weekday, row.day, row.month): row.solutions for row in stored("calendar").targets.itertuples()}
    for year, length in (2027, 365), (2028, 366):
        days = (date(year, 1, 1) + timedelta(n) for n in range(length))
        hardest = sorted(((f"{day:%a}", day.day, f"{day:%b}") for day in days), key=counts.get)[:10]
        assert page.locator("#year-dates tr").all_inner_texts() == [
            f"{' '.join(map(str, labels))}\t{counts[labels]}" for labels in hardest
        ]
        page.select_option("#year", "2028")

    page.evaluate("scrollTo(0, 0)")
    page.fill("#date", "2026-04-08")
    for part in "#date", "#chosen-board":
        box = page.locator(part).bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= 700
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("body[data-ready]")
    assert (chosen(page)[0], page.input_value("#date"), pieces.count()) == ("Wed 8 Apr", "2026-04-08", 10)

    page.focus("#date")
    page.keyboard.type("0431")
    assert (chosen(page)[0], pieces.count()) == ("Not a date yet", 0)
    for address, title in ("at=7,0,2026", "Sat 1 Jan"), ("date=<img src=x>", "No such date"), ("at=8,0,1", "Thu 4 Mar"):
        page.evaluate("(address) => { location.hash = address; }", address)
        page.wait_for_selector(f"#chosen-title >> text={title}")
    assert pieces.count() == 0


def test_a_chosen_weekday_stays_and_an_empty_field_is_no_mistake(visit):
    visit.clock.set_system_time("2027-03-04T12:00")  # a Thursday, so the click changes nothing
    page = visit("calendar")
    page.click(".switch >> text=Thu")
    page.select_option("#across", "9")
    page.select_option("#down", "Apr")
    assert (chosen(page)[0], page.input_value("#date")) == ("Thu 9 Apr", "")
    page.focus("#date")
    page.keyboard.press("Shift")
    assert chosen(page)[0] == "Thu 9 Apr"

    page.fill("#date", "2026-04-08")
    page.select_option("#across", "10")
    assert chosen(page)[0] == "Fri 10 Apr"
    page.fill("#date", "")
    assert chosen(page)[0] == "No date chosen"
    page.fill("#date", "2026-04-08")
    for key in "Backspace", "Tab", "Backspace", "Tab", "Backspace":
        page.keyboard.press(key)
    assert chosen(page)[0] == "No date chosen"


def test_a_run_of_some_dates_opens_on_the_first_and_knows_their_weekdays(visit):
    visit.clock.set_system_time("2026-06-01T12:00")
    page = visit("dated")
    assert (chosen(page)[0], page.locator(".switch").count()) == ("Sat 30 Jan", 0)
    assert "The run has 4 of the 365 dates of 2027." in page.inner_text("#year-note")
    page.mouse.click(*page.evaluate(LOCATE, ["heatmap-wide", 1, 1]))
    page.wait_for_selector("#chosen-title >> text=Tue 2 Feb")
    assert page.input_value("#date") == "2027-02-02"
    page.select_option("#down", "Jan")
    assert chosen(page) == ("2 Jan", "Not part of this run")


def test_a_years_table_begins_with_the_dates_that_cannot_be_solved(visit, stored):
    visit.clock.set_system_time("2028-06-01T12:00")
    none = stored("no-weekday").targets.query("real_date and solutions == 0")
    rows = visit("no-weekday").locator("#year-dates tr").all_inner_texts()
    assert rows[:10] == [f"{row.day} {row.month}\t0" for row in none[:10].itertuples()]
    assert [row.endswith("\t0") for row in rows[10:]] == [False] * 10


def test_a_board_with_years_opens_on_its_next_date_and_finds_a_leap_year(visit):
    visit.clock.set_system_time("2026-06-01T12:00")
    page = visit("years")
    assert chosen(page)[0] == "Sun 28 Feb 2027"
    page.select_option("#across", "29")
    assert (chosen(page)[0], page.input_value("#year")) == ("Tue 29 Feb 2028", "2028")


def test_every_set_of_a_design_can_be_reached_and_searched(visit, stored):
    page, sets = visit("design-of-many"), stored("design-of-many").ranking.pieces.tolist()
    shown = []
    for index in range(page.locator("#rows option").count()):
        page.select_option("#rows", index=index)
        shown += page.locator("#sets .set").all_inner_texts()
    assert shown == sets and len(sets) > 50
    page.fill("#wanted", "d, D -o")
    assert page.locator("#sets .set").all_inner_texts() == [each for each in sets if "D D" in each and "o" not in each]
    page.fill("#wanted", "<b>")
    assert (page.inner_text("#matches"), page.locator("#sets tr").count()) == ("No set here has a piece <b>.", 0)


def test_a_part_of_a_calendar_in_another_language(visit):
    page = visit("spanish")
    page.fill("#date", "2026-04-05")
    assert chosen(page) == ("Dom 5 Abr", "≥ 3 solutions")
    page.fill("#date", "2026-04-08")
    assert (chosen(page), open_labels(page)) == (("2026-04-08", "Not part of this run"), [])


def test_unsolvable_and_uncounted_targets_differ(visit):
    page = visit("one-group")
    page.select_option("#across", "b")
    assert (chosen(page), open_labels(page)) == (("open b", "No solution"), [])
    assert chosen(visit("just-begun"))[1] == "Not counted yet"


def test_further_groups_are_chosen_from_a_list(visit):
    page = visit("many-layers")
    page.select_option("#layer", "c2, d0")
    page.select_option("#down", "b1")
    assert chosen(page) == ("g0 a0, g1 b1, g2 c2, g3 d0", "1 solution")
    assert open_labels(page) == ["a0", "b1", "c2", "d0"]


def test_names_stay_text(visit):
    page = visit("awkward-packing")
    assert page.inner_text("h1") == puzzles.BREAKOUT
    assert page.locator("#across option, #down option").all_text_contents() == puzzles.SHOWN
    assert {"<script>", "a&b", "</script>"} <= set(page.locator("#chosen-board text").all_text_contents())
    for x, label in enumerate(puzzles.SHOWN[:4]):
        page.mouse.move(*page.evaluate(LOCATE, ["heatmap-wide", x, 0]))
        page.locator(".bk-tooltip-content", has_text=f"<b> {label}, c&d <!--: ").wait_for()
    assert page.evaluate("window.broken") is None


@pytest.mark.parametrize(
    ("name", "charts"),
    [
        ("limited", ["heatmap-wide", "heatmap-narrow", "histogram", "workers"]),
        ("random", ["histogram", "workers"]),
        ("layers", ["workers"]),
        ("awkward-edges", ["workers"]),
        ("tiles", ["workers"]),
        ("long", ["workers"]),
        ("design", ["histogram", "workers"]),
    ],
)
def test_every_section_draws_its_charts_and_fits_a_phone(visit, name, charts):
    page = visit(name, PHONE)
    assert page.eval_on_selector_all(".chart", "(charts) => charts.map((chart) => chart.id)") == charts
    assert [page.evaluate(MARKS, chart) > 0 for chart in charts] == [True] * len(charts)
    assert page.evaluate("document.scripts.length") == 4  # the data, two of Bokeh's and the page's own
    assert page.evaluate(OVERFLOWING) == []
    if name not in ("awkward-edges", "design"):  # their long names must shrink to fit
        assert page.evaluate(SMALLEST) >= 10.5
