"""The page's counts, hints and solutions, against the product's and the slow solver's."""

import datetime
import random
from dataclasses import replace

import pytest

import cases
import everyfit
from everyfit.api.options import load
from everyfit.kinds.compiled import compile_job
from everyfit.model.solution import SolutionData

EVERY_SOLUTION = """(number) => {
  document.getElementById("solutions").click();
  return Array.from({ length: number + 1 }, () => {
    const pieces = [...document.querySelectorAll("#placed .piece")];
    const shown = pieces.map((piece) => piece.firstChild.getAttribute("href") + piece.getAttribute("transform"));
    document.getElementById("next").click();
    return shown.sort().join();
  });
}"""


def compiled_of(puzzle, **options):
    return compile_job(load(puzzle, options)[0])


def stray(chance, compiled, labels, kept):
    """Some placement that fits beside these, wise or not; or none."""
    puzzle, placed = compiled.puzzle, list(map(compiled.describe, kept))
    taken = {*puzzle.open_cells(labels), *(cell for each in placed for cell in each.cells)}
    ground = dict(zip(puzzle.board.cells, labels.get("board", ""), strict=False))
    for one in map(compiled.describe, chance.sample(range(len(compiled)), len(compiled))):
        copies = sum(each.piece == one.piece for each in placed)
        suits = all(ground[cell] in puzzle.marks[m] for cell, m in zip(one.cells, one.marks, strict=False) if m)
        if suits and taken.isdisjoint(one.cells) and copies < puzzle.pieces[compiled.piece[one.placement_id]].count:
            return [one.placement_id]
    return []


@pytest.mark.parametrize("puzzle", ["calendar", "hex-calendar", "bears"])
def test_counts_equal_the_products_on_seeded_positions(player, puzzle):
    chance, compiled, counts = random.Random(1), compiled_of(puzzle), []
    player.visit(player.write(puzzle))
    for seed in range(3):
        if puzzle == "bears":
            when = everyfit.solve("bears", random=1, seed=seed, exactly=5 + 4 * seed).labels["board"]
        else:
            when = str(datetime.date(2027, 1, 1) + datetime.timedelta(chance.randrange(3000)))
        solution = everyfit.solve(puzzle, when)
        for size in (0, 1, 2) if puzzle == "bears" or not seed else (1, 2, 4):
            ids = chance.sample(solution.options, size)
            ids += stray(chance, compiled, solution.labels, ids) if size > 1 else []
            player.follow(ids, **{"board" if puzzle == "bears" else "date": when})
            placed = replace(solution, pieces={each.piece: each for each in map(compiled.describe, ids)})
            counts.append(everyfit.count(puzzle, when, placed=placed if ids else None))
            assert player.remaining() == counts[-1]
    assert 0 in counts and len(set(counts)) > 3


def flat_case(chance, make):
    while "|" in (case := make(chance)).document["board"] or not any(found for found, _ in case.answers.values()):
        pass
    return case


@pytest.mark.parametrize(
    "make",
    [
        cases.packing,
        cases.terrain,
        lambda chance: cases.loose(cases.packing, chance),
        lambda chance: cases.loose(cases.terrain, chance),
    ],
    ids=["packing", "terrain", "loose packing", "loose terrain"],
)
def test_counts_hints_and_solutions_agree_with_the_slow_solver(player, make):
    for seed in range(3):
        chance = random.Random(seed)
        check_case(player, chance, flat_case(chance, make))


def check_case(player, chance, case):
    compiled = compiled_of(case.document)
    target = max(case.answers, key=lambda each: len(case.answers[each][0]))
    solutions = case.answers[target][0]
    labels = dict(zip(["board"] if case.options else compiled.puzzle.label_names, target, strict=True))
    link = labels if case.options else {"label": target}

    def expected(ids):
        pieces = dict(enumerate(map(compiled.describe, ids)))
        looks = case.read(SolutionData(compiled.puzzle, labels, 0, 0, pieces))[1]
        return sum(looks <= solution for solution in solutions)

    player.open(case.document)
    player.follow(**link)
    assert player.remaining() == len(solutions)
    shown = player.tab.run(EVERY_SOLUTION, len(solutions))
    assert len(set(shown)) == len(solutions) and shown[0] == shown[-1]

    ids = []
    for _ in range(3):
        ids += stray(chance, compiled, labels, ids)
    player.follow(ids, **link)
    assert player.remaining() == expected(ids)
    for_help = {"hint", "take-back"}
    while offered := for_help & player.usable():
        player.each(f"#{offered.pop()}", "each.click()")
        left, before, ids = player.remaining(), ids, player.placed()
        assert left == expected(ids) > 0
        if expected(before):
            assert sorted(ids[:-1]) == sorted(before)
        elif any(expected(set(before) - {each}) for each in before):
            assert len(ids) == len(before) - 1
    assert player.status()[0] == "Solved!" and expected(ids) == 1


def test_the_memo_counts_what_could_never_be_listed(player):
    dominoes = {"kind": "packing", "board": "10x10", "pieces": {"D": "##"}, "count": "any"}
    assert player.open(dominoes)[0] == "258,584,046,368 solutions"
    # The 91st Fibonacci number is past what a page can add up exactly.
    assert player.open(dominoes | {"board": "90x2"})[0] == f"At least {2**53 - 1:,} solutions"


def test_ranges_and_optional_cells_on_a_board_that_is_worth_a_memo(player):
    board = "?####?/######/######/?####?"
    loose = {"kind": "packing", "board": board, "optional": "?", "pieces": "tetrominoes", "count": "0-2"}
    assert player.open(loose)[0] == f"{everyfit.count(loose):,} solutions"


def test_a_hint_does_not_wait_for_an_endless_count(player):
    player.visit(player.write({"kind": "packing", "board": "12x12", "pieces": "pentominoes", "optional": True}))
    player.until("document.getElementById('count').textContent.startsWith('At least')")
    player.each("#hint", "each.click()")
    player.until("document.querySelector('#placed .piece')")
    assert player.each("#count")[0].startswith(("At least", "Counting"))


def test_a_hint_is_for_the_chosen_piece_even_if_a_solution_can_do_without_it(player):
    pieces = {"O": "##/##", "I": "####", "L": "###/#..", "T": "###/.#."}
    player.open({"kind": "packing", "board": "2x4", "pieces": pieces, "count": "0-2"})
    for name in "OIL":
        player.tap(f'[aria-label^="Piece {name}"]', "#hint")
        assert (player.pieces(), player.remaining()) == ([name], 1)
        player.tap("#clear")
    assert player.tap('[aria-label^="Piece T"]', "#hint")[1] == "No solution from here uses piece T."
    assert player.pieces() == []
