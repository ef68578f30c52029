"""A cover as a solution set, and the options that its solutions must have."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import everyfit
from cover.test_cover_runs import MENU, problems
from everyfit import InputError


@pytest.fixture
def menu(write):
    return write(MENU, "menu.dlx")


@settings(max_examples=15)
@given(problem=problems().filter(lambda problem: problem[1]), chance=st.randoms(use_true_random=True))
def test_a_set_of_covers_agrees_with_the_slow_solver(write, problem, chance):
    (text, expected), engine = problem, chance.choice(["auto", "fewest"])
    found = everyfit.solution_set(write(text, "random.dlx"), engine=engine, jobs=1)
    used = sorted({option for each in expected for option in each})
    for option in [*chance.sample(used, min(len(used), 2)), None]:
        listed = [each.options for each in found]
        assert sorted(listed) == expected == sorted(each.options for each in found.sample(len(expected), 0))
        assert [found.count] == found.by_target()["solutions"].tolist() == [len(expected)]
        assert [each.options for each in found[::-1]] == listed[::-1]
        uses = found.frequencies()["solutions"]
        assert +Counter(uses.to_dict()) == Counter(option for each in expected for option in each)
        if listed:
            assert found.given(found[-1]).count == sum(set(listed[-1]) <= set(each) for each in expected)
        if option is not None:
            found, expected = found.given([option]), [each for each in expected if option in each]


@pytest.mark.parametrize(
    "placed", [[2, 3], np.array([3, 2, 2]), {2, 3}, "2 3", "[2, 3]", "# mine\n2\n3\n", "sep=;\n2.0;3"]
)
def test_ways_to_name_options(menu, placed):
    assert [each.options for each in everyfit.iter_solutions(menu, placed=placed)] == [[0, 2, 3]]


@pytest.mark.parametrize("format", ["plain", "color"])
def test_what_solve_prints_can_be_pasted_back(cli, menu, write, format):
    printed = cli("solve", menu, "--placed", "3 6", "--format", format).out
    assert cli("count", menu, "--placed", write(printed, "placed.txt")).out == "1\n"


def test_a_run_records_them_and_a_dlx_file_has_them(menu, write, tmp_path):
    run = everyfit.run(write('puzzle = "menu.dlx"\nplaced = [3]'), tmp_path / "run")
    assert sorted(map(list, run.solutions()["options"])) == [[0, 2, 3], [0, 3], [0, 3, 6]]
    assert everyfit.verify(run.path) == []
    assert everyfit.count(write(everyfit.dlx(menu, placed=[3]), "again.dlx")) == 3
    with pytest.raises(everyfit.EveryfitError, match="placed"):
        everyfit.run(menu, run.path)


def test_options_that_clash_leave_no_solution(cli, menu):
    status, _, said = cli("solve", menu, "--placed", "0 1")
    assert status == 1 and "No solution has the options as placed" in said


@pytest.mark.parametrize(
    ("placed", "message"),
    [
        ([7], "there is no option 7"),
        ([-1], "there is no option -1"),
        ([4], "option 4 has no primary item"),
        ([["soup"]], "is not the number of an option"),
        ([True], "is not the number of an option"),
        ("0\n#N/A\n", "'#N/A' is not the number"),
        (3, "a list of the options' numbers"),
        ("0: sweet\n", "option 0 is 'soup wine:white', and not 'sweet'"),
    ],
)
def test_a_wrong_option_is_named(menu, placed, message):
    with pytest.raises(InputError, match=message):
        everyfit.solution_set(menu).given(placed)
