"""The limits on input. docs/puzzle-files.md lists them for users."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from everyfit.errors import InputError

Value = TypeVar("Value")

CELLS = 4096
PIECES = 256  # different ones, or tiles
COLUMNS = 20_000  # the most copies of all pieces
LABELS = 255  # of a group
DRAWING_BOX = 65_536  # layers x rows x columns, gaps included
PLACEMENTS = 300_000
ENTRIES = 20_000_000  # items of all placements
ITEMS_TIMES_PLACEMENTS = 2**31  # the `fewest` engine has two bits for each
ITEMS = 100_000  # of an exact cover problem
OPTIONS = 2_000_000
COVER_ENTRIES = 10_000_000  # items of all options
SCORE = 10**9  # of a piece, or the cost of an option, either side of 0
GROUPS = 8
TARGETS = 1_000_000  # from labels, or from a file of boards
DATES = 100_000
RANDOM_BOARDS = 10**10
CENSUS_BOARDS = 10**10
TILINGS = 1_000_000
GROUNDS = 16
PIECE_SETS = 1_000_000
STORED_DIGITS = 4000  # of a count in a run; Python and JSON readers refuse numbers not much longer
CHALLENGES = 10_000
SAMPLE = 1_000_000
DRAWN_PLACEMENTS = 5_000  # in one picture
NAME_LENGTH = 64
FILE_BYTES = 1 << 20
BURRTOOLS_BYTES = 16 << 20  # unpacked
BURRTOOLS_BOX = 1 << 18  # of a shape, with the space around it
BOARDS_FILE_BYTES = 64 << 20
DLX_BYTES = 64 << 20


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,}, and the limit is {limit:,}.")


def take(values: Iterable[Value], limit: int, what: str) -> list[Value]:
    """Return the values as a list. Too many are refused without reading the rest."""
    taken = list(islice(values, limit + 1))
    if len(taken) > limit:
        raise InputError(f"Too many {what}: the limit is {limit:,}.")
    return taken
