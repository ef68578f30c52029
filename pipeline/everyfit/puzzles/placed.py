"""A grid of the pieces that are already on the board."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from everyfit.errors import InputError, plural, suggest
from everyfit.puzzles.documents import fold, read_text, table_rows
from everyfit.puzzles.geometry import islands, to_form
from everyfit.puzzles.job import Job
from everyfit.puzzles.library import PathLike
from everyfit.puzzles.model import Puzzle
from everyfit.puzzles.packing import Packing
from everyfit.puzzles.symbols import EMPTY, symbols

BLANKS = (".", "x", "")


class Lying(NamedTuple):
    """A piece on the board. A grid does not show which way round a tile or a marked piece lies."""

    name: str  # of its column
    piece: int
    cells: tuple[int, ...]


def read_placed(source: PathLike, job: Job, default: Job | None = None) -> tuple[Job, list[Lying]]:
    """The pieces in a file, or in text of several lines, and the job for the one target that they are for.

    Where the job leaves the target open, the cells that the grid leaves open choose it, or else `default`.
    """
    is_text = isinstance(source, str) and "\n" in source
    text, name = (str(source), "the grid") if is_text else (read_text(Path(source).expanduser()), os.fspath(source))
    puzzle = job.puzzle
    try:
        words = _read_grid(text, puzzle)
        if isinstance(puzzle, Packing) and puzzle.groups:
            job = _choose_target(puzzle, words, job, default or job)
        return job, _find_pieces(puzzle, words, _open_cells(job))
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None


def _read_grid(text: str, puzzle: Puzzle) -> dict[int, str]:
    """The word on each cell of the board's box. Lines above the grid, such as its heading, are passed over."""
    layers, height, cols = puzzle.board.box
    if "\n+--" in text:  # a printed board of tiles, whose numbers stand in the middle of each
        middles = [line.strip()[1:-1].split("|") for line in text.splitlines() if line.startswith("|")][1::3]
        text = "\n".join(" ".join([*tile.split(), EMPTY, EMPTY][1] for tile in row) for row in middles)
    rows = []
    for line, fields in table_rows(text):
        words = fields if any(fields[1:]) or len(fields) == cols > 1 else fields[0].split()
        is_note = fields[0].startswith("#") and len(words) != cols and len(fields[0]) != cols
        if not is_note and not fold(fields[0]).startswith("solution for") and words != ["|"]:
            rows.append((line, list(words[0]) if len(words) == 1 and 1 < len(words[0]) <= cols else words))
    while len(rows) > layers * height and not _looks_like_row(rows[0][1], puzzle):
        del rows[0]
    if len(rows) != layers * height:
        raise InputError(f"the grid has {len(rows)} rows, and the board has {layers * height}.")
    grid: dict[int, str] = {}
    for row, (line, words) in enumerate(rows):
        needed = max((cell % cols + 1 for cell in puzzle.board.cells if cell // cols == row), default=0)
        if len(words) < needed or any(words[cols:]):
            raise InputError(
                f"line {line} has {len(words)} cells, and the board has {cols} in a row. "
                f"Write '{EMPTY}' for an empty cell; `--format plain` prints such a grid."
            )
        grid |= {row * cols + col: word for col, word in enumerate(words[:cols])}
    return grid


def _looks_like_row(words: list[str], puzzle: Puzzle) -> bool:
    known = {fold(word) for pair in symbols(puzzle)[0].items() for word in pair} | {EMPTY, ".", "x"}
    return 2 * sum(fold(word) in known for word in words) > len(words)


def _is_open(word: str, label: str, words: dict[int, str], puzzle: Puzzle) -> bool:
    if (name := _piece_named(word, puzzle)) is None:
        return fold(word).strip("[]") in (*BLANKS, fold(label))
    # An 8 on day 8 is the label if piece 8 has no use for the cell.
    area = next((len(piece.form) for piece in puzzle.pieces if name in piece.copies), 1)
    return word == label and list(words.values()).count(word) % area != 0


def _choose_target(puzzle: Packing, words: dict[int, str], job: Job, default: Job) -> Job:
    where = dict(job.options.where)
    for group in puzzle.groups:
        chosen = where.get(group.name, list(group.labels))
        shown = [
            label
            for label, cell in zip(group.labels, group.cells, strict=True)
            if words[cell] and _is_open(words[cell], label, words, puzzle)
        ]
        if len(shown) == 1 and shown[0] not in chosen:
            raise InputError(
                f"the grid leaves {group.name} {shown[0]} open, but the target has {', '.join(chosen)}. "
                f"Check the date, or write '{EMPTY}' for an empty cell."
            )
        if len(chosen) > 1:
            where[group.name] = shown if len(shown) == 1 else default.options.where.get(group.name, chosen)
        if len(where.setdefault(group.name, list(group.labels))) > 1:
            raise InputError(f"no one {group.name} is left open. Mark its cell with '.', or give the target.")
    return job.but(where=where)


def _open_cells(job: Job) -> dict[int, str]:
    return job.puzzle.open_cells({name: labels[0] for name, labels in job.options.where.items()})


def _piece_named(word: str, puzzle: Puzzle) -> str | None:
    """The name of a column, or of a piece that has copies."""
    names = {piece.name: piece.name for piece in puzzle.pieces} | {name: name for name, _ in puzzle.columns}
    names = {symbol: name for name, symbol in symbols(puzzle)[0].items()} | names
    matches = {names[word]} if word in names else {name for known, name in names.items() if fold(known) == fold(word)}
    return matches.pop() if len(matches) == 1 else None


def _where(puzzle: Puzzle, cell: int) -> str:
    layer, row, col = puzzle.board.point(cell)
    return f"layer {layer + 1}, " * (puzzle.board.box[0] > 1) + f"row {row + 1}, column {col + 1}"


def _find_pieces(puzzle: Puzzle, words: dict[int, str], open_cells: dict[int, str]) -> list[Lying]:
    board = puzzle.board
    drawn = {cell: re.sub(r"^.*:", "", word) for cell, word in zip(board.cells, board.words.values(), strict=True)}
    covered: dict[str, list[int]] = {}
    for cell, word in words.items():
        name, plain = _piece_named(word, puzzle), fold(word).strip("[]")
        if cell not in drawn or cell in open_cells:
            if plain in (*BLANKS, EMPTY):
                continue
            if cell in open_cells and plain == fold(open_cells[cell]):
                if name and word == open_cells[cell]:
                    covered.setdefault(name, []).append(~cell)  # a digit: the label, or else a piece's cell
                continue
        if name:
            covered.setdefault(name, []).append(cell)
        elif cell in drawn and word and plain in BLANKS:
            raise InputError(
                f"{_where(puzzle, cell)} is marked {word!r}, but the target does not leave it open. "
                f"Check the date, or write '{EMPTY}'."
            )
        elif plain not in (EMPTY, "", "#", fold(drawn.get(cell, ""))):
            raise InputError(
                f"{word!r} at {_where(puzzle, cell)} is no piece. {suggest(word, (name for name, _ in puzzle.columns))}"
            )
    owners = dict(puzzle.columns) | {piece.name: index for index, piece in enumerate(puzzle.pieces)}
    spare = [[name for name in piece.copies if name not in covered or piece.count == 1] for piece in puzzle.pieces]
    lying = []
    for name, cells in covered.items():
        piece, sure = puzzle.pieces[owners[name]], [cell for cell in cells if cell >= 0]
        if sure and len(sure) % len(piece.form):
            sure = [cell if cell >= 0 else ~cell for cell in cells]
        copies = [sure] if sure else []
        if name not in piece.copies:
            copies = [[board.cell(point) for point in island] for island in islands(map(board.point, sure))]
            if len(copies) > len(spare[owners[name]]):
                raise InputError(f"there are more of {name} than the puzzle's {piece.count}.")
        for copy, cells in enumerate(copies):
            column = name if name in piece.copies else spare[owners[name]][copy]
            lying.append(Lying(column, owners[name], tuple(sorted(cells))))
            _check_piece(puzzle, lying[-1], drawn, open_cells)
    return lying


def _check_piece(puzzle: Puzzle, lying: Lying, drawn: dict[int, str], open_cells: dict[int, str]) -> None:
    symbol, piece = symbols(puzzle)[0][lying.name], puzzle.pieces[lying.piece]
    name = f"piece {lying.name}" + (f" ({symbol})" if symbol != lying.name else "")
    for cell in lying.cells:
        if cell in open_cells:
            raise InputError(
                f"{name} covers {open_cells[cell]}, which is part of the date or target and must stay open."
            )
        if cell not in drawn:
            raise InputError(f"{name} is off the board at {_where(puzzle, cell)}.")
    outline = to_form((puzzle.board.point(cell), ()) for cell in lying.cells)
    fitting = [
        at
        for at, forms in enumerate(puzzle.forms)
        if any(to_form((point, ()) for point, _ in form) == outline for form in forms)
    ]
    if lying.piece not in fitting:
        shape = f"is that of {puzzle.pieces[fitting[0]].name}" if fitting else "is no piece"
        notes = (
            [f"It has {plural(len(lying.cells), 'cell')} and needs {len(piece.form)}."]
            if len(lying.cells) != len(piece.form)
            else puzzle.doubts()
        )
        notes += [f"Tell copies that touch apart as {', '.join(piece.copies[:2])}."] * (piece.count > 1)
        raise InputError(
            " ".join([f"the shape drawn for {name} from {_where(puzzle, lying.cells[0])} {shape}.", *notes])
        )
