"""Looking for the simplest proof that a target has no solution.

The guesses are, in order: a cell that no placement covers, the `patterns`, and `elimination` modulo 2, 3 and 5. The
first guess that the checker accepts is the proof. The effort is bounded in steps and not in seconds, so every machine
finds the same proof.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from everyfit.problems.problem import Problem
from everyfit.problems.proofs.checker import Proof, ProofChecker
from everyfit.problems.proofs.elimination import eliminate
from everyfit.problems.proofs.patterns import patterns
from everyfit.runtime.budget import check_time
from everyfit_kernels.jit import Words

SAMPLE_SIZE = 24  # placements of each shape, which are enough to reject most patterns
MOST_ENTRIES = 60_000_000  # of the matrix, that may be read in checking patterns


def prove(target: Problem) -> Proof | None:
    """Return a proof that the target has no solution, or None if none is found."""
    return _first_proof(target, _guesses)


def prove_by_one_cell(target: Problem) -> Proof | None:
    """Try only the first guess, which costs far less than the rest."""
    return _first_proof(target, lambda _, checker: [_uncoverable_cell(checker)])


def _first_proof(target: Problem, guesses: Callable[[Problem, ProofChecker], Iterable[Words]]) -> Proof | None:
    if target.joints or target.groups or not target.cells:
        return None
    if len(target.matrix) * int(target.matrix.sizes.max(initial=0)) > MOST_ENTRIES:  # as rows of one length
        return None
    problem = target.remaining().tightened()
    checker = ProofChecker(problem)
    return next(filter(None, map(checker.check, guesses(problem, checker))), None)


def _uncoverable_cell(checker: ProofChecker) -> Words:
    """The first such cell weighs 1. If there is none, all weights are 0, which shows up a piece that fits nowhere."""
    covered = np.zeros(len(checker.needed) + 1, np.bool_)
    covered[checker.covers] = True
    uncoverable = checker.needed & ~covered[:-1]
    weights: Words = (uncoverable & (uncoverable.cumsum() == 1)).astype(np.int64)
    return weights


def _guesses(problem: Problem, checker: ProofChecker) -> Iterator[Words]:
    yield _uncoverable_cell(checker)
    sample = ProofChecker(problem, SAMPLE_SIZE)
    promising = filter(sample.check, _pattern_weights(problem))
    yield from islice(promising, MOST_ENTRIES // (checker.covers.size + 1))
    for prime in 2, 3, 5:
        yield from eliminate(problem, prime)


def _pattern_weights(problem: Problem) -> Iterator[Words]:
    """Yield each pattern as weights, with no repeats."""
    seen = set()
    needed = problem.lower[: problem.cells] > 0
    tight = problem.is_tight
    for dark in patterns(problem):
        check_time()
        # Where the pieces fill the board, counting the light cells, or dark less light, would say nothing new.
        for weights in [dark] if tight else [dark, ~dark, dark & needed, 2 * dark - 1]:
            key = weights.astype(np.int8).tobytes()
            if key not in seen:
                seen.add(key)
                yield weights.astype(np.int64)
