"""Checking the counts of a count-only run, which has no solutions to compare them with.

A count must agree with its digits, and the counts of some targets must add up to what their tasks' receipts say.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from everyfit.model.tables import DIGITS
from everyfit.store.records import Part, Receipt


def receipt_faults(part: Part, targets: Any, receipts: Sequence[Receipt], limit: int | None) -> Iterator[str]:
    """Yield the faults of one part of the targets table. `receipts` are those of the tasks that counted its targets."""
    counts = list(map(int, targets[DIGITS].to_pylist()))
    if targets["solutions"].to_pylist() != [count if 0 <= count < 2**63 else None for count in counts]:
        yield f"{part.path}: `solutions` and `{DIGITS}` disagree."
    counted = sum((receipt.counted.solutions for receipt in receipts if receipt.counted), Fraction(0))
    if limit and len(receipts) > 1:  # the parts of one target may pass the limit together
        counted = min(counted, Fraction(limit))
    if counted != sum(counts):
        yield f"{part.path}: the counts add up to {sum(counts):,}, but the receipts of their tasks to {counted}."
