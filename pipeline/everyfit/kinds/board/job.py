"""The job of a puzzle with pieces on a board, which can be given pieces from a grid or from a solution."""

import datetime
from collections.abc import Sequence
from typing import Self

import msgspec

from everyfit.errors import InputError, option
from everyfit.model.board import BoardPuzzle
from everyfit.model.job import GivenPiece, Job
from everyfit.model.solution import SolutionData


class BoardJob(Job):
    """A kind whose targets leave cells open overrides `narrowed_by_grid` and `open_cells`."""

    puzzle: BoardPuzzle

    def narrowed(self, when: str | datetime.date) -> Self:
        message = self._takes_no(when)
        if len(set(self.puzzle.board.words.values())) > 1:
            pegs = option("block", '"A1 B4"')
            message += f" To take cells off its board, give all their labels in quotes, as in {pegs}."
        raise InputError(message)

    def with_placed_text(self, text: str, or_today: bool) -> Self:
        from everyfit.notation.placed import find_pieces, read_words  # late, as most jobs have no grid

        words = read_words(text, self.puzzle)
        job = self.narrowed_by_grid(words, or_today)
        return job.with_pieces(find_pieces(self.puzzle, words, job.open_cells()))

    def with_placed_solution(self, solution: SolutionData) -> Self:
        owners = dict(self.puzzle.columns)
        pieces = [GivenPiece(name, owners[name], each.cells, each.marks) for name, each in solution.pieces.items()]
        return self.with_pieces(pieces)

    def with_placed_records(self, pieces: list[GivenPiece]) -> Self:
        puzzle = self.puzzle
        for given in pieces:
            if (given.name, given.piece) not in puzzle.columns:
                raise InputError(f"{puzzle.name} has no piece {given.name!r:.40} with the number {given.piece}.")
            on_board = sorted(set(given.cells).intersection(puzzle.board.cells))
            if list(given.cells) != on_board or len(on_board) != len(puzzle.pieces[given.piece].form):
                raise InputError(f"piece {given.name} needs its cells of the board, in rising order.")
        return self.with_pieces(pieces)

    def with_pieces(self, pieces: list[GivenPiece]) -> Self:
        """Return the job with these pieces too. A piece that the job has already may be shown again."""
        return self.but(placed=_joined(self.puzzle, self.options.placed, pieces))

    def narrowed_by_grid(self, words: dict[int, str], or_today: bool) -> Self:
        """Return the job for the targets that a grid shows. `words` has the grid's word on each cell."""
        return self

    def open_cells(self) -> dict[int, str]:
        """Return the cells that all the job's targets leave open, with their labels."""
        return {}


def _joined(puzzle: BoardPuzzle, earlier: Sequence[GivenPiece], further: list[GivenPiece]) -> tuple[GivenPiece, ...]:
    """Merge two lists of given pieces. A piece whose name is taken gets a free name of the same shape."""
    same_shape = {piece: shape.pieces for shape in puzzle.shapes for piece in shape.pieces}
    occupant = {cell: given for given in earlier for cell in given.cells}
    joined = {given.name: given for given in earlier}
    for given in further:
        if under := next((occupant[cell] for cell in given.cells if cell in occupant), None):
            turned = given.marks and under.marks and given.marks != under.marks
            if under.cells != given.cells or under.piece not in same_shape[given.piece] or turned:
                raise InputError(f"piece {given.name} lies where piece {under.name} is placed already.")
            joined[under.name] = msgspec.structs.replace(under, marks=under.marks or given.marks)
        elif given.name not in joined:
            joined[given.name] = given
        else:
            copies = [(name, piece) for name, piece in puzzle.columns if piece in same_shape[given.piece]]
            free = [(name, piece) for name, piece in copies if name not in joined]
            if not free:
                raise InputError(f"piece {given.name} is placed already, somewhere else.")
            name, piece = free[0]
            joined[name] = GivenPiece(name, piece, given.cells, given.marks)
    return tuple(sorted(joined.values(), key=lambda given: given.cells))
