"""A solution as plain data."""

from typing import NamedTuple


class Placed(NamedTuple):
    """A row of the placements table."""

    placement_id: int
    piece: str
    rotation: int | None
    flipped: bool | None
    cells: tuple[int, ...]
    marks: tuple[str, ...]
