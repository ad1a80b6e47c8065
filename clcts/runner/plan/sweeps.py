"""For `--exhaustive`: a sweep's parts, which are jobs, and their pieces, which are batches."""

from __future__ import annotations

from collections.abc import Sequence

from clcts.errors import UsageProblem
from clcts.harness.cases.suite import Test
from clcts.harness.values.numeric.draws import PIECES
from clcts.records import Request

from .catalog import Catalog

PARTS = 64


def divide_sweeps(catalog: Catalog, request: Request) -> None:
    """Gives parts to each test that sweeps, unless --steps chooses its pieces."""
    for planned in request.plan if request.exhaustive else ():
        if (test := catalog.test(planned.id)) and test.sweeps:
            if request.steps is None:
                planned.parts = PARTS
            elif not all(1 <= step <= PIECES for step in request.steps):
                raise UsageProblem(f"--steps: the pieces of a sweep count from 1 to {PIECES}")


def pieces_of(test: Test, request: Request, part: int) -> Sequence[int]:
    """They count from 0."""
    if not (request.exhaustive and test.sweeps):
        return []
    if part:
        return range((part - 1) * PIECES // PARTS, part * PIECES // PARTS)
    return [step - 1 for step in request.steps or ()]
