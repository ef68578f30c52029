"""The job of an exact cover. Its given pieces are options that every solution must have."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Self

from everyfit.errors import InputError, plural, prefixing_errors
from everyfit.kinds.cover.puzzle import Cover
from everyfit.model.job import GivenPiece, Job
from everyfit.model.solution import SolutionData

PRINTED = re.compile(r"([0-9]{1,18}): (.*?)(?: \|(?: .*)?)?")  # "12: a b x:red | name", as `solve` prints an option
WHOLE = re.compile(r"([0-9]{1,18})(\.0+)?(E\+00)?")  # 12, or 12.0 as a spreadsheet writes it
SKIPPED = re.compile(r"#( |$)|Solution for|\(no options\)|sep=")  # comments and headings, but not "#N/A"


class CoverJob(Job):
    puzzle: Cover

    def with_placed_text(self, text: str, or_today: bool) -> Self:
        return self._with_options(_read_options(text, self.puzzle))

    def with_placed_solution(self, solution: SolutionData) -> Self:
        return self._with_options(each.placement_id for each in solution.pieces.values())

    def with_placed_records(self, pieces: list[GivenPiece]) -> Self:
        return self._with_options(given.piece for given in pieces)

    def with_placed_numbers(self, numbers: Iterable[object]) -> Self:
        if not isinstance(numbers, Iterable) or isinstance(numbers, Mapping | bytes):
            raise InputError(
                f"`placed` must be a path, a list of the options' numbers, or a Solution, not {numbers!r:.80}."
            )
        with prefixing_errors("In the placed options"):
            return self._with_options(numbers)

    def _with_options(self, numbers: Iterable[object]) -> Self:
        options = len(self.puzzle.options)
        chosen = {given.piece for given in self.options.placed}
        for number in numbers:
            if not isinstance(number, Integral) or isinstance(number, bool):
                raise InputError(f"{number!r:.60} is not the number of an option.")
            if not 0 <= int(number) < options:
                raise InputError(f"there is no option {number}. The {plural(options, 'option')} count from 0.")
            if not self.puzzle.kept[int(number)]:
                raise InputError(f"option {number} has no primary item, so no solution has it.")
            chosen.add(int(number))
        return self.but(placed=tuple(GivenPiece(str(number), number, ()) for number in sorted(chosen)))


def _read_options(text: str, puzzle: Cover) -> list[int | str]:
    """Read numbers in any layout, or lines as `solve` prints them. Any other word is kept for the error message."""
    found: list[int | str] = []
    for line in map(str.strip, text.splitlines()):
        if printed := PRINTED.fullmatch(line):
            number = int(printed[1])
            found.append(number)
            if number < len(puzzle.options) and printed[2].split() != puzzle.options[number].split():
                raise InputError(f"option {number} is {puzzle.options[number]!r:.60}, and not {printed[2]!r:.60}.")
        elif not SKIPPED.match(line) and (line != puzzle.name or line.isdecimal()):
            for word in re.findall(r"""[^\s,;\[\]"']+""", line):
                whole = WHOLE.fullmatch(word)
                found.append(int(whole[1]) if whole else word)
    return found


JOB = CoverJob
