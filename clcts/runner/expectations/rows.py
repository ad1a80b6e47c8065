"""One line of a baseline for many ids, such as `suite/test_a/width=2+3/flags=*`."""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from clcts.records import suite_of, test_of
from clcts.runner.plan.catalog import Catalog

# Between the names or values in an id, and for all of an axis's values.
OR, ANY = "+", "*"
# Fewer ids than these each keep a line.
FEWEST_CASES, FEWEST_TESTS = 4, 9
MOST_IDS = 100_000

Box = tuple[frozenset[str], ...]


def expanded(name: str, catalog: Catalog) -> list[str]:
    """The ids that a line's first cell stands for. Raises ValueError if they are too many."""
    suite, *parts = re.sub(rf" *\{OR} *", OR, name).split("/")
    if len(parts) == 1:
        return [f"{suite}/{test}" for test in parts[0].split(OR)]
    test, choices = catalog.test(test_of(name)), []
    for axis, equals, values in (part.partition("=") for part in parts[1:]):
        every = test.matrix.axes.get(axis, [ANY]) if test else [ANY]
        choices.append(
            [f"/{axis}{equals}{x}" for x in (every if values == ANY else values.split(OR))]
        )
    if math.prod(map(len, choices)) > MOST_IDS:
        raise ValueError(f"it stands for more than {MOST_IDS} cases")
    return [test_of(name) + "".join(labels) for labels in itertools.product(*choices)]


def joined_tests(names: Collection[str]) -> dict[str, list[str]]:
    """A cell for each suite's tests, with the ids that it stands for."""
    suites = defaultdict(list)
    for name in sorted(names):
        suites[suite_of(name)].append(name)
    cells: dict[str, list[str]] = {}
    for suite, ids in suites.items():
        cell = f"{suite}/{OR.join(name.partition('/')[2] for name in ids)}"
        cells |= {cell: ids} if len(ids) >= FEWEST_TESTS else {name: [name] for name in ids}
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
        cell = test.id
        for (axis, every), values in zip(test.matrix.axes.items(), box, strict=True):
            listed = OR.join(value for value in every if value in values)
            cell += f"/{axis}={ANY if len(values) == len(every) > 1 else listed}"
        cells[cell] = expanded(cell, catalog)
    return cells


def _merged(boxes: set[Box], order: Sequence[int]) -> set[Box]:
    """Along each axis in turn, those that agree on all the others become one."""
    for axis in order:
        rests: dict[Box, set[str]] = defaultdict(set)
        for box in boxes:
            rests[box[:axis] + box[axis + 1 :]] |= box[axis]
        boxes = {(*rest[:axis], frozenset(values), *rest[axis:]) for rest, values in rests.items()}
    return boxes
