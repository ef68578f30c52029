"""Puzzles that fill the kernels' tables: many banks, many words, many digits."""

import math
from random import Random

import pytest

import everyfit
import naive


def packing(board, pieces):
    return f'kind = "packing"\nboard = "{board}"\n[pieces]\n{pieces}'


def dominoes(rows, cols):
    return packing(f"{rows}x{cols}", f'D = {{ shape = "##", count = {rows * cols // 2} }}')


@pytest.mark.parametrize(("rows", "cols"), [(10, 10), (2, 128), (9, 20)])
@pytest.mark.parametrize("engine", ["auto", "sweep"])
def test_domino_counts_are_exact(write, rows, cols, engine):
    assert everyfit.count(write(dominoes(rows, cols)), engine=engine) == naive.domino_tilings(cols, rows)


def test_counts_are_exact_beyond_64_bits(write):
    assert everyfit.count(write(dominoes(14, 14))) == 112202208776036178000000


def test_little_memory_is_slower_and_still_right(write):
    assert everyfit.count(write(dominoes(12, 12)), memory="1MB") == 53060477521960000
    assert everyfit.count("a-puzzle-a-day", memory="1MB") == 25061


def test_distinct_domino_tilings_of_the_chessboard(write):
    assert everyfit.count(write(dominoes(8, 8)), distinct=True) == 1629189


def test_a_board_of_256_single_cells(write):
    assert everyfit.count(write(packing("16x16", 'M = { shape = "#", count = 256 }'))) == 1
    two = 'M = { shape = "#", count = 254 }\nD = "##"'
    assert everyfit.count(write(packing("16x16", two))) == 2 * 16 * 15


def test_a_sparse_board_in_a_large_box(write):
    stairs = "/".join("." * row + "##" for row in range(128))
    assert everyfit.count(write(packing(stairs, 'D = { shape = "##", count = 128 }'))) == 1


def test_a_piece_that_spans_many_words(write):
    comb = "/".join(["#" * 16] + ["#" + "." * 15] * 15)
    assert everyfit.count(write(packing("16x16", f'L = "{comb}"\nQ = "15x15"'))) == 4


def test_many_different_pieces(write):
    """Rods of 1 to 18 cells lie in a row in any order."""
    rods = "\n".join(f'R{n} = "1x{n}"' for n in range(1, 19))
    assert everyfit.count(write(packing("1x171", rods))) == math.factorial(18)


@pytest.mark.parametrize("side", [7, 16])
def test_a_large_board_of_tiles(write, tmp_path, side):
    """Nearly every joint has a label of its own, so there is one picture, in four rotations."""
    chance = Random(side)
    across, down = ([[chance.randrange(1, 10**6) for _ in range(side + 1)] for _ in range(side + 1)] for _ in range(2))
    for at in range(side):
        across[at][0] = across[at][side] = down[0][at] = down[side][at] = 0
    tiles = [[down[r][c], across[r][c + 1], down[r + 1][c], across[r][c]] for r in range(side) for c in range(side)]
    chance.shuffle(tiles)
    path = write(f'kind = "edges"\nboard = "{side}x{side}"\nborder = 0\ntiles = {tiles}')
    assert everyfit.count(path) == 4
    run = everyfit.run(path, out=tmp_path / "run")
    found, placements = run.solutions().filter(like="piece_").to_numpy().tolist(), run.placements
    assert len(set(map(tuple, found))) == len(found) == 4
    for ids in found:
        sides = {row.cells[0]: row.marks for row in placements.iloc[ids].itertuples()}
        assert sorted(sides) == list(range(side * side))
        assert all(sides[cell][1] == sides[cell + 1][3] for cell in range(side * side - 1))
        assert all(sides[cell][2] == sides[cell + side][0] for cell in range(side * side - side))
    assert side > 7 or everyfit.verify(run.path) == []  # it would judge each of 262,144 placements
