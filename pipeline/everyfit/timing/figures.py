"""Figures as text. Whatever was not measured in full carries a mark."""

from everyfit.timing.records import Measurement

NONE = "-"
MARKS = {"extrapolated": "~", "estimated": "~", "cut off": ">"}
UNITS = (("days", 86_400, 2), ("h", 3600, 2), ("min", 60, 10), ("s", 1, 1))  # seconds in it, least of it


def rounded(value: float) -> str:
    """To three significant digits."""
    value = float(f"{value:.3g}")
    if value >= 1e9:
        return f"{value:.2e}".replace("e+0", "e").replace("e+", "e")
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    for unit, length, least in UNITS:
        if seconds >= least * length:
            return f"{rounded(seconds / length)} {unit}"
    return f"{rounded(seconds * 1000)} ms"


def megabytes(size: int) -> str:
    return f"{rounded(size / 1e6)} MB"


def time_of(row: Measurement | None) -> str:
    """The median, and half the range of the runs as a share of it."""
    if row is None:
        return NONE
    if not (seconds := row.seconds):
        return "not measured"
    spread = f"±{(max(row.times) - min(row.times)) / 2 / seconds:.0%}" if len(row.times) > 1 else "(1 run)"
    return f"{MARKS.get(row.basis, '')}{duration(seconds)} {spread}"


def nodes_of(row: Measurement) -> str:
    """For the whole work."""
    if row.whole_nodes is None:
        return NONE
    return MARKS[row.basis] + rounded(row.whole_nodes) if row.basis in MARKS else f"{row.nodes:,}"


def ratio(over: Measurement, under: Measurement, nodes: bool = False) -> str:
    """Of two times, or of two node counts. Two lower bounds have none."""
    top, bottom = (row.whole_nodes if nodes else row.seconds for row in (over, under))
    if not top or not bottom or over.basis == under.basis == "cut off":
        return NONE
    if "cut off" in (over.basis, under.basis):
        mark = ">" if over.basis == "cut off" else "<"
    else:
        mark = "" if over.basis == under.basis == "measured" else "~"
    return f"{mark}{rounded(top / bottom)}x"
