"""One line of a baseline for many ids, such as `suite/test_a/width=2+3/flags=*`."""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from clcts.harness.cases.suite import Test
from clcts.records import suite_of, test_of
from clcts.runner.plan.catalog import Catalog

# Between the names or values in an id, and for all of an axis's values.
OR, ANY = "+", "*"
# Fewer ids than these each keep a line.
FEWEST_CASES, FEWEST_TESTS = 4, 9
MOST_IDS = 100_000

Box = tuple[frozenset[str], ...]


def _check_count(count: int) -> None:
    if count > MOST_IDS:
        raise ValueError(f"it stands for more than {MOST_IDS} cases")


def expanded(name: str, catalog: Catalog) -> list[str]:
    """The ids that a line's first cell stands for. Raises ValueError if they are too many."""
    suite, *parts = re.sub(rf" *\{OR} *", OR, name).split("/")
    if parts and OR in parts[0]:
        names: list[str] = []
        for one in parts[0].split(OR):
            names += expanded("/".join([suite, one, *parts[1:]]), catalog)
            _check_count(len(names))
        return names
    test, choices = catalog.test(test_of(name)), []
    for axis, equals, values in (part.partition("=") for part in parts[1:]):
        every = test.matrix.axes.get(axis, [ANY]) if test else [ANY]
        choices.append(
            [f"/{axis}{equals}{x}" for x in (every if values == ANY else values.split(OR))]
        )
    _check_count(math.prod(map(len, choices)))
    return [test_of(name) + "".join(labels) for labels in itertools.product(*choices)]


def joined_tests(names: Collection[str], fewest: int = FEWEST_TESTS) -> dict[str, list[str]]:
    """A cell for each suite's tests, with the ids that it stands for."""
    suites = defaultdict(list)
    for name in sorted(names):
        suites[suite_of(name)].append(name)
    cells: dict[str, list[str]] = {}
    for suite, ids in suites.items():
        cell = f"{suite}/{OR.join(name.partition('/')[2] for name in ids)}"
        cells |= {cell: ids} if len(ids) >= fewest else {name: [name] for name in ids}
    return cells


def joined_cases(names: Collection[str], catalog: Catalog) -> dict[str, list[str]]:
    """Few cells for some cases of one test, each with the ids that it stands for."""
    test = catalog.test(test_of(next(iter(names))))
    known = {x for x in names if test and x != test.id and test.matrix.has(x[len(test.id) :])}
    if not test or len(known) < FEWEST_CASES:
        return {name: [name] for name in names}
    cells = {name: [name] for name in names if name not in known}
    points = {tuple(frozenset([x.partition("=")[2]]) for x in n.split("/")[2:]) for n in known}
    orders = itertools.islice(itertools.permutations(range(len(test.matrix.axes))), 24)
    for box in min((_merged(points, order) for order in orders), key=len):
        cell = cell_of(test, box)
        cells[cell] = expanded(cell, catalog)
    return cells


def cell_of(test: Test, box: Sequence[Collection[str]]) -> str:
    """For the cases that have one of these values on each axis."""
    cell = test.id
    for (axis, every), values in zip(test.matrix.axes.items(), box, strict=True):
        listed = OR.join(value for value in every if value in values)
        cell += f"/{axis}={ANY if len(values) == len(every) > 1 else listed}"
    return cell


def _merged(boxes: set[Box], order: Sequence[int]) -> set[Box]:
    """Along each axis in turn, those that agree on all the others become one."""
    for axis in order:
        rests: dict[Box, set[str]] = defaultdict(set)
        for box in boxes:
            rests[box[:axis] + box[axis + 1 :]] |= box[axis]
        boxes = {(*rest[:axis], frozenset(values), *rest[axis:]) for rest, values in rests.items()}
    return boxes
