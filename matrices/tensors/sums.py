"""Sums along a dimension. Floats are rounded once, and finite entries never overflow silently."""

from itertools import batched

from matrices.protocols import Vector
from matrices.scalars.conversion import promote
from matrices.scalars.exceptions import TranslatedExceptions, require_no_overflow


def sum_batches(entries: Vector, count: int) -> Vector:
    """Return the sum of each batch of ``count`` entries."""
    with TranslatedExceptions(entries):
        domain, entries = promote(entries)
        totals = list(map(domain.add_all, batched(entries, count, strict=True)))
    if not (domain.is_rational or domain.are_finite(totals)):
        for total, batch in zip(totals, batched(entries, count, strict=True)):
            require_no_overflow([total], domain, list(batch))
    return totals
