from xml.etree import ElementTree

import pytest

from everyfit.timing import figures, folder, pages
from everyfit.timing.comparing import compare_reports
from everyfit.timing.records import COMMAND, Measurement, Report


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
    ("ours", "other", "text"),
    [
        (row("measured", 2), row("measured", 6), "3.0x faster"),
        (row("measured", 6), row("measured", 2), "3.0x slower"),
        (row("measured", 2), row("extrapolated", 6), "~3.0x faster"),
        (row("estimated", 2), row("measured", 6), "~3.0x faster"),
        (row("extrapolated", 2), row("cut off", 6), ">3.0x faster"),
        (row("cut off", 6), row("measured", 2), ">3.0x slower"),
        (row("cut off", 2), row("measured", 6), "None"),
        (row("measured", 6), row("cut off", 2), "None"),
        (row("cut off", 2), row("cut off", 6), "None"),
        (row("measured", 2), row("not measured"), "None"),
        (row("measured", 1, 1, 2.1), row("measured", 2, 2), "2.0x faster?"),  # their runs overlap
        (row("measured", 1, 1), row("measured", 1.1, 1.1), "1.1x faster?"),  # steady, but within the machine's noise
        (row("measured", 1, 1), row("measured", 1.3, 1.3), "1.3x faster"),
        (row("measured", 1.3), row("measured", 1), "1.3x slower?"),  # one run shows no spread
    ],
)
def test_ratios_carry_their_marks(ours, other, text):
    assert str(figures.ratio(ours, other)) == text


def opening(report):
    return pages.markdown(report).split("![")[0]


def test_the_page_answers_before_it_lists(made_up):
    text = opening(made_up())
    assert "all 5 solutions of the calendar puzzle in 2.00 s**, on 2 cores. That is 4.0 times faster than a" in text
    assert "chooses the `sweep` engine" in text and "`search` engine is 3.0 times faster with the flood" in text
    assert "|" not in text and "is slower" not in text and "no engine clearly" not in text
    assert "On the calendar, the flood fill makes no engine clearly faster" in opening(made_up(seconds=5.5))


@pytest.mark.parametrize("quick", [False, True])
def test_the_opening_says_which_dates_it_means_and_explains_its_terms(quick):
    report = folder.published(quick)
    text = opening(report)
    assert "At counting the solutions of all dates, it is" in text
    assert ("is of less work: the calendar, for only 7 dates" in text) == ("only 7" in pages.chart(report)) == quick
    assert text.partition("flood fill")[2].startswith("** is a test that")
    assert text.partition("`pieces`")[2].startswith(" engine, which takes the pieces in order")


def test_a_loss_to_a_peer_is_told_beside_the_whole_command(made_up):
    report = made_up()
    peer = Measurement(section="peer", workload="calendar", method="swift", times=(4.0,))
    report.measurements.extend([report.measurements[2].but(method=COMMAND, times=(12.0,)), peer])
    assert "leaves out start-up, is faster in 2 of 2 comparisons." in opening(report)
    assert "includes start-up, is slower in 1 of 1" in opening(report)
    assert (
        "command is slower than another program:**\n\n- Count: everyfit takes 12.0 s, and swift takes 4.00 s."
        in opening(report)
    )
    assert "| swift: 4.00 s (1 run) | 2.0x faster | 3.0x slower |" in pages.markdown(report)
    report.measurements[-1] = peer.but(times=(1.0,))
    assert (
        "call is slower than another program:**\n\n- Count: everyfit takes 2.00 s, and swift takes 1.00 s."
        in opening(report)
    )


def test_a_report_has_pages_wherever_it_stops():
    whole = folder.published(quick=False)
    rungs = next(at for at, row in enumerate(whole.measurements) if row.section == "ladder")
    for rows in (*range(1, 6), *range(rungs - 1, rungs + 4), rungs + 15):
        report = Report(whole.about, whole.measurements[:rows])
        files = pages.page_files(report, compare_reports(report, whole))
        bars = ElementTree.fromstring(files[folder.CHART]).findall("*[@height='16']")
        assert len(bars) == sum(row.cores == "one" for row in report.measurements[rungs:])
        assert (b"<svg" in files[folder.HTML]) == bool(bars) and b"None" not in files[folder.MARKDOWN]


def test_a_report_in_which_nothing_could_be_measured_has_pages():
    whole = folder.published(quick=False)
    report = Report(whole.about, [row.skipped("no luck").but(times=()) for row in whole.measurements])
    page = pages.page_files(report, compare_reports(report, whole))[folder.HTML].decode()
    assert "not measured" in page and "no luck" in page and "x faster" not in page


def test_text_is_escaped(made_up):
    report = made_up(processor="<script>a&b|c\n\n# ![d](e) __f__ &lt;")
    files = pages.page_files(report, compare_reports(report, report))
    html = files[folder.HTML].decode()
    assert "<script>" not in html and "<img" not in html and "<code>search</code>" in html
    assert html.count("&lt;script&gt;a&amp;b|c # ![d](e) __f__ &amp;lt;") == 3
