"""The fixed order of `--budget`, for any selection."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clcts.harness.cases.suite import Test
from clcts.records import Planned

from .catalog import Catalog
from .touches import places_of, recorded

# A turn should be short, since one that the end cuts off is lost. This is on the recording machine.
TURN_SECONDS = 0.3
# For a test that was not recorded: the ranks of its first case, its quick cases and the rest, and a
# guess at a case's seconds for each unit of its effort.
UNRECORDED_RANKS = 0, 3, 7
EFFORT_SECONDS = 0.005


@dataclass
class Turn:
    """Some cases of a test; all of them if `labels` is None. The turns of a `lot` share kernels."""

    planned: Planned
    labels: list[str] | None
    lot: int


@dataclass
class _Lot:
    """Each of its cases takes so many `seconds`."""

    rank: float
    seconds: float
    places: dict[str, list[int]]


def _lots(tests: Sequence[Test]) -> Iterator[_Lot]:
    """Of one suite."""
    suite = recorded(tests[0].suite)
    known = {test.name: test.id for test in tests if suite.has(test)}
    for rank, seconds, texts in suite.lots:
        places = {name: sorted(places_of(text)) for name, text in texts.items()}
        each = seconds / sum(map(len, places.values()))
        yield _Lot(rank, each, {known[name]: x for name, x in places.items() if name in known})
    for test in (test for test in tests if test.name not in known):
        quick = [*map(test.matrix.place, test.quick)]
        rest = sorted({*range(len(test.matrix))} - {*quick})
        for rank, some in zip(UNRECORDED_RANKS, (quick[:1], quick[1:], rest), strict=True):
            yield _Lot(rank, EFFORT_SECONDS * test.effort, {test.id: some})


def turns_of(catalog: Catalog, plan: Sequence[Planned]) -> Iterator[Turn]:
    """They have each planned case once. A smaller selection leaves the order as it is."""
    planned, suites = {one.id: one for one in plan}, dict[str, list[Test]]()
    for one in plan:
        if not (one.absent or one.broken) and (test := catalog.test(one.id)):
            suites.setdefault(test.suite, []).append(test)
        else:
            yield Turn(one, None, 0)
    lots = [lot for suite in sorted(suites) for lot in _lots(suites[suite])]
    wanted = {one.id: set(one.only) for one in plan if one.only is not None}
    for number, lot in enumerate(sorted(lots, key=lambda lot: lot.rank), 1):
        most = math.ceil(TURN_SECONDS / lot.seconds)
        for name, places in lot.places.items():
            matrix = catalog[name].matrix
            labels = [x for x in map(matrix.label, places) if x in wanted.get(name, [x])]
            for first in range(0, len(labels), most):
                some = labels[first : first + most]
                yield Turn(planned[name], None if len(some) == len(matrix) else some, number)


def note_sizes(catalog: Catalog, plan: Sequence[Planned]) -> None:
    for planned in plan:
        test = None if planned.absent else catalog.test(planned.id)
        planned.size = len(planned.only or test.matrix) if test else 1
