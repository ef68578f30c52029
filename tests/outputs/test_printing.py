"""A booklet, printed to PDF by each browser."""

import re

import pytest

import everyfit

CHALLENGES = 14


@pytest.mark.parametrize("puzzle", ["kanoodle", "bears"])
def test_a_booklet_prints_whole_with_its_answers_on_sheets_of_their_own(tab, tmp_path, puzzle):
    pypdf = pytest.importorskip("pypdf")
    pdf = tmp_path / "booklet.pdf"
    everyfit.challenges(puzzle, number=CHALLENGES, seed=1, out=tmp_path / "booklet")
    tab.print(tmp_path / "booklet/booklet.html", pdf)
    sheets = [sheet.extract_text() for sheet in pypdf.PdfReader(pdf).pages]

    first_answers = next(at for at, text in enumerate(sheets) if re.search(r"^Answers\s*$", text, re.MULTILINE))
    efforts = [len(re.findall(r"e(?:ff|ﬀ)ort\s+\d", text)) for text in sheets]
    tasks = [len(re.findall(r"Place\s", text)) for text in sheets]
    assert sum(efforts[:first_answers]) == CHALLENGES and not any(efforts[first_answers:])
    # The effort is above a challenge's picture and the task is below it, so no challenge is split between sheets.
    assert efforts[1:] == tasks[1:] and sum(tasks) >= CHALLENGES
    # Each answer names its pieces, of which there are at least six.
    assert len(re.findall(r"\w", "".join(sheets[first_answers:]))) > 6 * CHALLENGES
    assert all(len(text.split()) > 3 for text in sheets) and len(sheets) <= 8
