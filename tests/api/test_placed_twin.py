"""`placed` against the slow solvers: of all their solutions, those that have each piece on its cells."""

from itertools import cycle, islice, product
from random import Random

import pytest
from hypothesis import given, settings

import cases
import everyfit
import naive

# Each puzzle meets each engine, and every question meets `auto` in its hint.
KINDS = {
    "packing": (cases.packing, ["sweep", "search", "pieces"]),
    "terrain": (cases.terrain, ["sweep", "search", "pieces"]),
    "edges": (cases.edges, ["search", "fewest"]),
}


def points_of(look):
    return frozenset(point for point, _ in look)


def outlines(solution):
    """A grid does not show which way round a piece lies."""
    return {(kind, points_of(look)) for kind, look in solution}


def having(solutions, placed):
    return [solution for solution in solutions if set(placed) <= outlines(solution)]


class Question:
    """One target of a random puzzle, with some pieces on the board."""

    def __init__(self, case, chance):
        self.case, document = case, case.document
        solvable = [labels for labels, (solutions, _) in case.answers.items() if solutions]
        labels = chance.choice(solvable if solvable and chance.random() < 0.9 else list(case.answers))
        self.solutions = case.answers[labels][0]
        drawn = naive.parse(document["board"])
        self.box = [range(max(point[axis] for point, _ in drawn) + 1) for axis in range(3)]
        self.ground = {point for point, word in drawn if word not in labels}
        if document["kind"] == "terrain":
            self.options = {"board": labels[0]}
        else:
            self.options = {"where": dict(zip(document["targets"], labels, strict=True))} if labels else {}
        self.placed = self.place(chance)

    def columns(self):
        for name, kind in self.case.kinds.items():
            copies = self.case.document["pieces"][name]["count"] if "pieces" in self.case.document else 1
            yield from [(name, kind)] if copies == 1 else [(f"{name}_{n + 1}", kind) for n in range(copies)]

    def place(self, chance):
        """By column, a kind and its points. Most follow one solution; the others lie wherever there is room."""
        columns, free, placed = list(self.columns()), set(self.ground), {}
        model = outlines(chance.choice(self.solutions)) if self.solutions else set()
        straying = chance.choice([0, 0.3, 1])
        for name, kind in chance.sample(columns, len(columns))[: chance.choice([0, 1, 1, 2, 2, 3, None])]:
            spots = {points for other, points in model if other == kind}
            if not spots or chance.random() < straying:
                spots = {points_of(naive.shift(form, by)) for form in kind for by in product(*self.box)}
            if spots := sorted(sorted(points) for points in spots if points <= free):
                placed[name] = kind, frozenset(chance.choice(spots))
                free -= placed[name][1]
        return placed

    def grid(self):
        words = dict.fromkeys(self.ground, "_") | {p: name for name, (_, points) in self.placed.items() for p in points}
        layers, rows, cols = self.box
        return "".join(" ".join(words.get((z, y, x), ".") for x in cols) + "\n" for z in layers for y in rows)

    def solvable_without(self, names):
        return bool(having(self.solutions, [self.placed[name] for name in self.placed.keys() - set(names)]))


def check_hint(question, hint):
    """Returns what sort of hint it was."""
    placed, shown = question.placed, question.case.read(hint.board)[1]
    if not question.solutions:
        assert (hint.piece, hint.take_back, shown) == (None, (), frozenset())
        return "no solution"
    assert any(shown <= solution for solution in question.solutions)
    assert hint.board.pieces.keys() == (placed.keys() - set(hint.take_back) | {hint.piece}) - {None}
    assert {placed[name] for name in placed.keys() - set(hint.take_back)} <= outlines(shown)
    if hint.remaining:
        assert hint.take_back == ()
        assert hint.piece not in placed
        assert (hint.piece is None) == (len(placed) == len(question.solutions[0]))
        return "next piece" if hint.piece else "solved"
    assert hint.piece is None
    assert (len(hint.take_back) == 1) == any(question.solvable_without([name]) for name in placed)
    assert not any(question.solvable_without(set(hint.take_back) - {name}) for name in hint.take_back)
    return "take one back" if len(hint.take_back) == 1 else "take several back"


def check_question(question, path, engine):
    """Returns what the question tried."""
    options, expected = {"jobs": 1, **question.options}, len(having(question.solutions, question.placed.values()))
    assert everyfit.count(path, placed=question.grid(), engine=engine, **options) == expected
    hint = everyfit.hint(path, placed=question.grid(), **options)
    assert hint.remaining == expected
    followed = having(question.solutions, outlines(question.case.read(hint.board)[1]))
    assert everyfit.count(path, placed=hint.grid(), **options) == len(followed)
    return {check_hint(question, hint), "some solutions" if 0 < expected < len(question.solutions) else "all or none"}


@pytest.mark.parametrize("kind", KINDS)
def test_counts_and_hints_are_those_of_the_slow_solver(kind):
    (make, engines), tried = KINDS[kind], set()

    @settings(max_examples=15)
    @given(seed=cases.SEEDS)
    def check(seed):
        chance = Random(seed)
        case = make(chance)
        with case.file() as path:
            for engine in islice(cycle(engines), 4):
                tried.update(check_question(Question(case, chance), path, engine))

    check()
    assert tried >= {"next piece", "solved", "take one back", "take several back", "some solutions"}
