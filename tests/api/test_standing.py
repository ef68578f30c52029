"""Given pieces on a board with layers must be able to stand."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings

import cases
import everyfit
from everyfit.api.options import load
from everyfit.queries import standing

BOX = {"kind": "packing", "board": "2x2x3", "pieces": {"L": "###/#..", "V": "##/#.", "I": "###", "D": "##"}}


def board_of(puzzle):
    return load(puzzle, {})[0].puzzle.board


def pieces_in(puzzle, placed):
    return [piece.cells for piece in load(puzzle, {"placed": placed})[0].options.placed]


@pytest.mark.parametrize(
    ("side", "stands"),
    [
        ("", True),
        ("A../...", False),
        ("AAA/.B.", True),
        ("AAA/B..", False),
        ("AA./B..", False),  # on the very edge
        ("AAA/B.C", True),
        ("AA./A..", True),
        ("AAA/A..", False),
        ("..C/AAA/.B.", True),  # A is three times as heavy
        ("..C/..C/..C/AAA/.B.", False),
        ("C../C../AA./B..", True),  # a counterweight
        ("AAA/ABA/.B.", True),
    ],
)
def test_cubes_seen_from_the_side(side, stands):
    board = board_of(BOX | {"board": "1x3x5"})
    pieces = {}
    for layer, row in enumerate(reversed(side.split("/"))):
        for col, name in enumerate(row):
            pieces.setdefault(name, []).append(board.cell((layer, 0, col)))
    assert standing.Gravity(board).can_stand([cells for name, cells in pieces.items() if name != "."]) == stands


@pytest.mark.parametrize("drawing", ["pyramid 2", "tetrahedron 2"])
def test_a_ball_needs_its_whole_hollow(drawing):
    board = board_of(BOX | {"grid": "balls", "board": drawing})
    *bottom, top = board.cells
    gravity = standing.Gravity(board)
    assert gravity.can_stand([bottom, [top]]) and gravity.can_stand([bottom[:1], [*bottom[1:], top]])
    assert not gravity.can_stand([bottom[1:], [top]]) and not gravity.can_stand([[bottom[0], top]])


def test_a_place_off_the_board_holds_nothing_up():
    board = board_of(BOX | {"board": "#.#|###"})
    left, right, *lintel = board.cells
    gravity = standing.Gravity(board)
    assert gravity.can_stand([[left], [right], lintel]) and not gravity.can_stand([[left], [right], lintel[1:2]])


@settings(max_examples=30)
@given(seed=cases.SEEDS)
def test_the_simplex_method_agrees_with_trying_every_basis(seed):
    chance = random.Random(seed)
    matrix = np.array([[chance.randint(-2, 3) for _ in range(5)] for _ in range(3)], float)
    totals = np.array([chance.randint(1, 4), chance.randint(0, 1), 0], float)

    def solves(columns):
        found = np.linalg.lstsq(matrix[:, columns], totals)[0]
        return np.allclose(matrix[:, columns] @ found, totals) and found.min() > -1e-9

    expected = any(solves(columns) for size in (1, 2, 3) for columns in combinations(range(5), size))
    assert standing._is_feasible(matrix, totals) == expected


@pytest.mark.parametrize(("puzzle", "free"), [("soma", None), ("soma", 5), ("iq-puzzler-pyramid", None)])
def test_each_start_stands_and_has_one_solution(puzzle, free):
    board = board_of(puzzle)
    table = everyfit.challenges(puzzle, number=4, seed=1, free_pieces=free)
    assert len(table) == 4
    for placed in table["placed"]:
        pieces = pieces_in(puzzle, placed)
        assert standing.Gravity(board).can_stand(pieces) and everyfit.count(puzzle, placed=placed) == 1
        filled = {board.point(cell) for cells in pieces for cell in cells}
        for points in ({*map(board.point, cells)} for cells in pieces):
            below = {(layer - 1, row, col) for layer, row, col in points}
            assert min(points)[0] == 0 or below & filled - points


@pytest.mark.parametrize("free", [None, 2])
def test_too_few_are_one_of_every_class_that_can_stand_some_way_up(free, caplog):
    board = board_of(BOX)
    gravity = standing.Gravity(board)
    solutions = [
        frozenset(each.cells for each in solution.pieces.values())
        for solution in everyfit.sample(BOX, number=everyfit.count(BOX), seed=1)
    ]

    def will_do(start):
        return sum(start <= solution for solution in solutions) == 1 and gravity.can_stand(list(start))

    def least_image(start):
        images = []
        for motion in board.grid.motions:
            moved = motion(list(board.words))
            image = dict(zip(board.cells, map(tuple, (moved - moved.min(axis=0)).tolist()), strict=True))
            images.append(tuple(sorted(tuple(sorted(map(image.get, cells))) for cells in start)))
            if set(image.values()) != set(board.words):
                images.pop()
        return min(images)

    starts = {frozenset(start) for each in solutions for size in range(4) for start in combinations(each, size)}
    expected = {
        least_image(start)
        for start in starts
        if will_do(start) and (len(start) == 4 - free if free else not any(will_do(start - {one}) for one in start))
    }
    table = everyfit.challenges(BOX, number=500, seed=1, free_pieces=free)
    assert sorted(least_image(pieces_in(BOX, placed)) for placed in table["placed"]) == sorted(expected)
    assert len(expected) > 2 and "whose given pieces can stand" in caplog.text
