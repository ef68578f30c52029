import pytest

from everyfit.timing import figures, writing
from everyfit.timing.records import Measurement
from everyfit.timing.sections import sections


def row(basis, *times):
    return Measurement(section="ladder", workload="w", method="m", basis=basis, times=times)


@pytest.mark.parametrize(
    ("measurement", "text"),
    [
        (row("measured", 0.09, 0.1, 0.11), "100 ms ±10%"),
        (row("extrapolated", 114.2), "~114 s (1 run)"),
        (row("estimated", 259_200), "~3.00 days (1 run)"),
        (row("cut off", 2, 2), ">2.00 s ±0%"),
        (row("not measured"), "not measured"),
    ],
)
def test_times_carry_their_marks(measurement, text):
    assert figures.time_of(measurement) == text


@pytest.mark.parametrize(
    ("over", "under", "text"),
    [
        ("measured", "measured", "3.00x"),
        ("extrapolated", "measured", "~3.00x"),
        ("measured", "estimated", "~3.00x"),
        ("cut off", "extrapolated", ">3.00x"),
        ("measured", "cut off", "<3.00x"),
        ("cut off", "cut off", "-"),
    ],
)
def test_ratios_carry_the_marks_of_their_parts(over, under, text):
    assert figures.ratio(row(over, 6), row(under, 2)) == text


def test_the_page_opens_with_the_headline_and_shows_the_savings(made_up):
    lines = writing.markdown(sections(made_up(), None)).splitlines()
    assert "| plain.c | 8.00 s (1 run) | 4.00x |" in [line for line in lines if line.startswith("|")][2]
    assert "| Work | `search` | 9.00x | 3.00x | 9.00x | 3.00x |" in lines


def test_text_is_escaped(made_up):
    pages = sections(made_up(processor="<script>a&b|c"), None)
    html = writing.html(pages)
    assert "<script>" not in html and "&lt;script&gt;a&amp;b|c" in html and "<code>search</code>" in html
    assert r"| Processor | \<script>a&b\|c |" in writing.markdown(pages)
