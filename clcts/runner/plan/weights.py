"""A guess at how long a test takes: for the order, the number of workers and the time left."""

from __future__ import annotations

from clcts.records import Planned, Request

from .catalog import Catalog
from .sweeps import pieces_of

# In ordinary cases, of about a millisecond.
TEST, PROCESS = 30, 500


def _weight(catalog: Catalog, request: Request, planned: Planned, part: int) -> int:
    """A `part` of a sweep has all its cases again for each of its pieces."""
    test = catalog.test(planned.id)
    if not test or (test.large and not request.large):
        return 1
    cases = len(planned.only or test.matrix) * (1 + len(pieces_of(test, request, part)))
    return TEST + cases * (test.effort + (PROCESS if test.throwaway else 0))


def weights(catalog: Catalog, request: Request) -> dict[tuple[str, int], int]:
    """For one round of this shard, by test and part."""
    return {(x.id, part): _weight(catalog, request, x, part) for x, part in request.portions()}
