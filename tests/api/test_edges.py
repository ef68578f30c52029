import copy

import numpy as np
import pytest

import everyfit
from everyfit import edges

TILES = dict(enumerate(map(list, ["aBCd", "adCB", "aDAb", "ABcD", "ADcb", "dcBD", "AbcD", "ACbC", "adbc"]), 1))
MATCHES = {label: label.swapcase() for label in "abcdABCD"}


def backtrack(placed, turns, tiles, matches):
    """The exercise's own solution."""
    if placed.all():
        yield placed.tolist(), turns.tolist()
        return
    position = tuple(np.argwhere(placed == 0)[0])
    for number in set(tiles) - set(placed.flat):
        for turn in range(1, 5):
            if edges.tile_fits(position, number, turn, placed, turns, tiles, matches):
                placed[position], turns[position] = number, turn
                yield from backtrack(placed, turns, tiles, matches)
                placed[position] = turns[position] = 0


def lists(boards):
    return sorted((placed.tolist(), turns.tolist()) for placed, turns in boards)


def test_rotations_go_clockwise():
    assert edges.tile_rotations(list("NESW")) == {
        1: list("NESW"),
        2: list("WNES"),
        3: list("SWNE"),
        4: list("ESWN"),
    }


def test_solutions_are_those_of_plain_backtracking():
    found = edges.solutions(TILES, MATCHES)
    assert len(found) == 8
    assert lists(found) == sorted(backtrack(np.zeros((3, 3), int), np.zeros((3, 3), int), TILES, MATCHES))
    assert lists([edges.solve(TILES, MATCHES)]) == lists(found[:1])


def test_a_partly_filled_board_is_kept_and_left_unchanged():
    placed, turns = edges.solve(TILES, MATCHES)
    placed[:2], turns[:2] = 0, 0
    before = copy.deepcopy((placed.tolist(), turns.tolist(), TILES, MATCHES))
    found = edges.solutions(TILES, MATCHES, placed, turns)
    assert (placed.tolist(), turns.tolist(), TILES, MATCHES) == before
    assert lists(found) == sorted(backtrack(placed, turns, TILES, MATCHES)) != []
    turns[2, 1] = turns[2, 1] % 4 + 1
    assert edges.solve(TILES, MATCHES, placed, turns) is None


def test_equal_tiles_keep_the_numbers_they_were_placed_with():
    tiles = {10: [1, 1, 1, 1], 20: [1, 1, 1, 1], 30: [1, 1, 1, 1]}
    found = edges.solutions(tiles, {1: 1}, [[30, 0, 0]], [[3, 0, 0]])
    assert lists(found) == [([[30, 10, 20]], [[3, 1, 1]])]


def test_the_printed_board_stays_aligned():
    tiles = {7: ["blue-head", "b", "c", "d"], 12: ["e", "f", "g", "日本"]}
    assert edges.format_puzzle([[7, 12], [0, 0]], [[1, 2], [0, 0]], tiles).splitlines()[:6] == [
        "+------------------------+------------------------+",
        "|       blue-head        |          日本          |",
        "| d         7          b | g         12         e |",
        "|           c            |           f            |",
        "+------------------------+------------------------+",
        "|                        |                        |",
    ]


def test_no_solution_says_why(cli, write):
    eight = {number: TILES[number] for number in range(1, 9)}
    with pytest.warns(UserWarning, match="8 tiles cannot fill"):
        assert edges.solve(eight, MATCHES) is None
    assert edges.format_puzzle(None, None, eight) == "No solution. 8 tiles cannot fill a square board."
    assert "cannot pair up" in edges.format_puzzle(None, None, dict.fromkeys(range(1, 5), "aaaa"), MATCHES)
    heads = 'kind = "edges"\nboard = "2x2"\nmatch = "case"\ntiles = ["A A A A", "A A A A", "A A A A"%s]'
    status, _, err = cli("solve", write(heads % ', "A A A a"'))
    assert status == 1
    assert "No solution. The labels cannot pair up" in err
    with pytest.raises(everyfit.InputError, match="4 cells, but the puzzle has 3 tiles"):
        everyfit.count(write(heads % ""))
