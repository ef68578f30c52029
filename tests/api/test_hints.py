from pathlib import Path

import pytest

import everyfit

DATE = "Thu 8 Apr"
PLACED = Path(__file__).parents[2] / "data/placed.txt"
EMPTY = "\n".join(["_ _ _ _ _ _ X"] * 2 + ["_ _ _ _ _ _ _"] * 5 + ["X X X X _ _ _"]) + "\n"


def with_cells(**pieces):
    """The empty calendar with each symbol on some (row, column) cells."""
    rows = [row.split() for row in EMPTY.splitlines()]
    for symbol, cells in pieces.items():
        for row, col in cells:
            rows[row][col] = symbol.lstrip("_")
    return "\n".join(map(" ".join, rows))


def follow(puzzle, when):
    hints = [everyfit.hint(puzzle, when)]
    while hints[-1].piece:
        hints.append(everyfit.hint(puzzle, when, placed=hints[-1].grid()))
    return hints


@pytest.mark.parametrize("when", [DATE, "31 Feb Mon", "Mon 6 Apr"])
def test_hints_end_in_a_solution_with_the_counts_of_the_table(calendar_run, when):
    hints = follow("calendar", when)
    rows = calendar_run.solutions(**hints[0].board.labels)
    for hint in hints[:-1]:
        assert hint.remaining == len(rows)
        rows = rows[rows[f"piece_{hint.piece}"] == hint.board.pieces[hint.piece].placement_id]
    assert len(hints) == 11
    assert calendar_run.solution(rows) == hints[-1].board
    assert hints[-1].message.startswith("Solved")


@pytest.mark.parametrize(
    ("puzzle", "when"),
    [
        ("soma", None),
        ("pentominoes-4x15", None),
        ("butterflies", None),
        ("bears", "WWWL/LWLL/WWWW/WLLL"),
        (PLACED.with_name("tetrominoes-twice-5x8.toml"), None),
    ],
)
def test_hints_solve_every_kind(puzzle, when):
    hints = follow(puzzle, when)
    assert hints[0].remaining == everyfit.count(puzzle, when)
    assert hints[-1].remaining >= 1
    assert len(hints[-1].board.pieces) == len(hints) - 1 == len(everyfit.solve(puzzle, when).pieces)


def test_the_grid_can_name_the_date_and_count_takes_it(calendar_run, cli):
    rows, cells = calendar_run.solutions(date="Thu 8 Apr"), calendar_run.placements["cells"].map(tuple)
    both = (rows["piece_V"].map(cells) == (28, 35, 42, 43, 44)) & (rows["piece_I4"].map(cells) == (34, 41, 48, 55))
    assert cli("count", "calendar", "--placed", PLACED).out == f"{both.sum()}\n"
    assert cli("hint", "calendar", DATE, "--placed", PLACED).out.startswith(f"{both.sum()} solutions remain")


@pytest.mark.parametrize(
    ("puzzle", "when"),
    [("calendar", DATE), ("butterflies", None), ("soma", None), ("pentominoes-3x20", None)],
)
def test_what_solve_prints_can_be_given_back(puzzle, when):
    assert everyfit.count(puzzle, when, placed=everyfit.solve(puzzle, when).grid()) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.replace("\n", "\r\n"),
        lambda t: t.replace(" ", ","),
        lambda t: t.replace(" ", ""),
        str.lower,
    ],
)
def test_grids_as_people_type_them(write, change):
    grid = with_cells(_9=[(4, 6), (5, 6), (6, 6), (7, 6)])
    assert (
        everyfit.count("calendar", DATE, placed=write(change(grid), "grid.txt"))
        == everyfit.count("calendar", DATE, placed=grid)
        > 0
    )


def test_a_dead_end_names_the_piece_to_take_back(cli, write):
    grid = with_cells(V=[(4, 0), (5, 0), (6, 0), (6, 1), (6, 2)], U=[(0, 4), (1, 4), (2, 4), (0, 5), (2, 5)])
    hint = everyfit.hint("calendar", DATE, placed=grid)
    assert (hint.remaining, hint.take_back, list(hint.board.pieces)) == (0, ("U",), ["V"])
    status, out, _ = cli("hint", "calendar", DATE, "--placed", write(grid, "grid.txt"))
    assert status == 1
    assert "Take back piece U" in out


def test_two_wrong_pieces_are_both_taken_back():
    grid = with_cells(U=[(0, 4), (1, 4), (2, 4), (0, 5), (2, 5)], L4=[(4, 1), (5, 1), (6, 1), (4, 0)])
    assert set(everyfit.hint("calendar", DATE, placed=grid).take_back) == {"U", "L4"}


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (with_cells(I4=[(2, 0), (2, 1), (2, 2), (4, 4)]), "is no piece"),
        (with_cells(V=[(2, 0), (2, 1), (2, 2), (2, 3)]), "is that of I4"),
        (with_cells(I4=[(0, 0), (0, 1), (0, 2), (0, 3)]), "covers Apr"),
        (with_cells(I4=[(0, 6), (1, 6), (2, 6), (3, 6)]), "off the board"),
        (with_cells(Q=[(0, 0)]), "'Q' at row 1, column 1 is no piece"),
        (with_cells(X=[(0, 0)]), "leaves month Jan open, but the target has Apr"),
        (with_cells(X=[(0, 0), (0, 1)]), "does not leave it open"),
        ("_ _\n_ _\n", "2 rows, and the board has 8"),
    ],
)
def test_a_bad_grid_is_explained(grid, message):
    with pytest.raises(everyfit.InputError, match=message):
        everyfit.hint("calendar", DATE, placed=grid)


V, I4 = [(4, 0), (5, 0), (6, 0), (6, 1), (6, 2)], [(4, 6), (5, 6), (6, 6), (7, 6)]


@pytest.mark.parametrize(
    "pieces",
    [{"a": V, "b": I4}, {"a": V + I4}, {"_1": V, "_2": I4}, {"a": V, "V": I4}, {"V": V, "🟥": I4}],
    ids=lambda pieces: " ".join(pieces),
)
def test_pieces_in_letters_of_ones_own_are_known_by_shape(pieces):
    own, named = (everyfit.hint("calendar", DATE, placed=with_cells(**each)) for each in (pieces, {"V": V, "I4": I4}))
    assert own == named


def test_a_shape_that_settles_nothing_is_explained():
    with pytest.raises(everyfit.InputError, match="may be any of 3, 4, 5, 6"):
        everyfit.count("bears", "WWWL/LWLL/WWWW/WLLL", placed="a a _ _\na _ _ _\n_ _ _ _\n_ _ _ _")
    with pytest.raises(everyfit.InputError, match="shape of I4, which is on the board already"):
        everyfit.count("calendar", DATE, placed=with_cells(I4=I4, a=[(2, 0), (2, 1), (2, 2), (2, 3)]))


@pytest.mark.parametrize("symbol", ["V", "7", "a"])
def test_a_board_may_be_typed_over_even_where_a_digit_covers_its_own_label(symbol):
    covered = [(2, 6), (3, 6), (4, 6), (4, 5), (4, 4)]
    rows = [row.split() for row in everyfit.puzzle_text("calendar").split('"""')[1].strip().splitlines()]
    for row, col in covered:
        rows[row][col] = symbol
    expected = everyfit.count("calendar", DATE, placed=with_cells(V=covered))
    assert everyfit.count("calendar", DATE, placed="\n".join(map(" ".join, rows))) == expected > 0
    rows[0][3] = rows[3][0] = rows[7][4] = "."
    assert everyfit.count("calendar", placed="\n".join(map(" ".join, rows))) == expected


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("rows_after", [0, 2])
def test_a_spreadsheet_keeps_its_empty_rows(mark, rows_after):
    grid = with_cells(I4=[(4, 6), (5, 6), (6, 6), (7, 6)])
    saved = grid.replace("_", "").replace(" ", mark) + (mark * 6 + "\n") * rows_after
    assert everyfit.count("calendar", DATE, placed=saved) == everyfit.count("calendar", DATE, placed=grid) > 0


@pytest.mark.parametrize("top", [1, 2])
def test_x_is_no_letter_for_a_piece(top):
    with pytest.raises(everyfit.InputError, match="'X' is reserved"):
        everyfit.count("calendar", DATE, placed=with_cells(X=[(top + row, 1) for row in range(4)]))
