"""Figures as text. Whatever was not measured in full, or could be noise, carries a mark."""

import re
from typing import NamedTuple

from everyfit.timing.records import Measurement

MARKS = {"extrapolated": "~", "estimated": "~", "cut off": ">"}
UNITS = (("days", 86_400, 2), ("h", 3600, 2), ("min", 60, 10), ("s", 1, 1))  # seconds in it, least of it
# Runs that follow each other agree better than those of another minute, so no time is trusted closer than this.
NOISE, NOISE_OF_ONE_RUN = 1.1, 1.2


def as_text(value: object) -> str:
    """Markdown that shows as this text. Backticks mark code; two tildes would strike out what is between."""
    special = r"[\\|*\[]|<(?=[A-Za-z/!])|~(?=.*~)|&(?=#?\w+;)|(?<![^\W_])_"
    return re.sub(special, r"\\\g<0>", " ".join(str(value or "").split()))


def rounded(value: float, digits: int = 3) -> str:
    value = float(f"{value:.{digits}g}")
    if value >= 1e9:
        return f"{value:.{digits - 1}e}".replace("e+0", "e").replace("e+", "e")
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:#.{digits}g}"


def duration(seconds: float) -> str:
    for unit, length, least in UNITS:
        if seconds >= least * length:
            return f"{rounded(seconds / length)} {unit}"
    return f"{rounded(seconds * 1000)} ms"


def time_of(row: Measurement | None, spread: bool = True) -> str:
    """The median, and half the range of the runs as a share of it."""
    if not row or not (seconds := row.seconds):
        return "not measured" if row else ""
    runs = f" ±{(max(row.times) - min(row.times)) / 2 / seconds:.0%}" if len(row.times) > 1 else " (1 run)"
    return f"{MARKS.get(row.basis, '')}{duration(seconds)}{runs * spread}"


def nodes_of(row: Measurement) -> str:
    """For the whole work."""
    if row.whole_nodes is None:
        return ""
    return MARKS[row.basis] + rounded(row.whole_nodes) if row.basis in MARKS else f"{row.nodes:,}"


class Ratio(NamedTuple):
    value: float  # above 1 if ours is the smaller
    mark: str
    sure: bool = True  # noise could not turn it round

    @property
    def outcome(self) -> str:
        return "too close to call" if not self.sure else "faster" if self.value >= 1 else "slower"

    def __str__(self) -> str:
        return self.told("faster", "slower")

    def told(self, better: str, worse: str) -> str:
        size = rounded(max(self.value, 1 / self.value), 2)
        return f"{self.mark}{size}x {better if self.value >= 1 else worse}{'' if self.sure else '?'}"


def _range(row: Measurement) -> tuple[float, float]:
    seconds, noise = row.seconds or 0, NOISE if len(row.times) > 1 else NOISE_OF_ONE_RUN
    return min([*row.times, seconds / noise]), max([*row.times, seconds * noise])


def ratio(ours: Measurement | None, other: Measurement | None, nodes: bool = False) -> Ratio | None:
    """Of two times, or of two node counts. There is none if the smaller was cut off."""
    mine, theirs = (row and (row.whole_nodes if nodes else row.seconds) for row in (ours, other))
    if not (ours and other and mine and theirs) or (ours if mine <= theirs else other).basis == "cut off":
        return None
    mark = min(filter(None, (MARKS.get(row.basis) for row in (ours, other))), default="")  # ">" before "~"
    lows, highs = zip(_range(ours), _range(other), strict=True)
    return Ratio(theirs / mine, mark, nodes or max(lows) > min(highs))
