"""The report in Chromium. The `visit` fixture fails a test on any console error or network request."""

import pytest

from views import puzzles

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
SHAPES = "(paths) => paths.map((path) => path.getAttribute('d'))"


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
    shapes, expected = (
        page.eval_on_selector_all("#chosen-board .piece path", SHAPES),
        run.solution(rows.iloc[0]),
    )
    assert len(set(shapes)) == 10
    assert all(f'd="{shape}"' in expected.svg() for shape in shapes)

    page.click(".switch >> text=Sat")
    page.select_option("#down", "Feb")
    page.select_option("#across", "30")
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
    page.mouse.click(*page.evaluate(LOCATE, point))
    page.wait_for_selector("#chosen-title >> text=20 Mar")
    assert open_labels(page) == ["Mar", "20"]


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
        ("design", ["histogram", "workers"]),
    ],
)
def test_every_section_draws_its_charts_and_fits_a_phone(visit, name, charts):
    page = visit(name, PHONE)
    assert page.eval_on_selector_all(".chart", "(charts) => charts.map((chart) => chart.id)") == charts
    assert [page.evaluate(MARKS, chart) > 0 for chart in charts] == [True] * len(charts)
    assert page.evaluate("document.scripts.length") == 4  # the data, two of Bokeh's and the page's own
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
