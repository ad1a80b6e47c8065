"""Lines such as `suite/test_a+test_b/quick,Pass`, for tests of which only the quick cases ran.

Such a line gives way to any other, so a file still reads if a later clcts has other quick cases.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from clcts.harness.cases.suite import Test
from clcts.records import Verdict, test_of
from clcts.runner.files import split_comment
from clcts.runner.plan.catalog import Catalog

from .rows import cell_of, joined_tests

MARK = "/quick"
_PLAIN = Verdict.PASS, Verdict.SKIP


def unmarked(line: str, catalog: Catalog) -> str | None:
    """The line without its mark, if it has one."""
    found = re.search(rf"(?i)(\w+)/[^,;#]+?({MARK})\b(?!=)", split_comment(line)[0])
    if not found or found[1].lower() not in catalog.suites:
        return None
    return line[: found.start(2)] + line[found.end(2) :]


def entries_of(named: Mapping[str, Verdict], catalog: Catalog) -> dict[str, Verdict]:
    """For the tests and cases that such lines name. A case counts before its test."""
    entries = dict.fromkeys(map(test_of, named), Verdict.MISSING)
    for test in filter(None, map(catalog.test, list(entries))):
        for name in (test.id + label for label in test.quick):
            if verdict := named.get(name) or named.get(test.id):
                entries[name] = verdict
    return entries


def _cells(test: Test, labels: list[str]) -> list[str]:
    """Few cells that have these quick cases, and no other quick case."""

    def values(label: str) -> list[str]:
        return [part.partition("=")[2] for part in label.split("/")[1:]]

    def has(box: list[set[str]], point: list[str]) -> bool:
        return all(value in some for value, some in zip(point, box, strict=True))

    left = list(map(values, labels))
    others, cells = [values(label) for label in {*test.quick} - {*labels}], []
    while left:
        box = [{value} for value in left[0]]
        # An axis that has no bearing on the matter is opened whole, before any is opened in part.
        every = list(enumerate(test.matrix.axes.values()))[::-1]
        for place, more in [*every, *((n, [x]) for n, axis in every for x in axis)]:
            wider = [*box[:place], box[place] | {*more}, *box[place + 1 :]]
            box = box if any(has(wider, point) for point in others) else wider
        cells.append(cell_of(test, box))
        left = [point for point in left if not has(box, point)]
    return cells


def rows(plain: Mapping[str, Verdict | None], catalog: Catalog) -> tuple[list[str], set[str]]:
    """Lines for as many of the entries as they can stand for, and the ids of those. An entry is
    None if it varies."""
    tests: dict[str, list[str]] = defaultdict(list)  # by the rest of the line
    taken = set()
    for name in sorted(name for name, verdict in plain.items() if verdict is Verdict.MISSING):
        test = catalog.test(name)
        if not (test and test.matrix.axes) or any(
            name + label not in plain for label in test.quick
        ):
            continue
        skipped = [label for label in test.quick if plain[name + label] is Verdict.SKIP]
        if len(skipped) == len(test.quick):
            tests[f"{MARK},Skip"].append(name)
        else:
            tests[f"{MARK},Pass"].append(name)
            for cell in _cells(test, skipped):
                tests[f"{cell.removeprefix(name)}{MARK},Skip"].append(name)
        taken |= {name, *(name + x for x in test.quick if plain[name + x] in _PLAIN)}
    lines = (cell + rest for rest, names in tests.items() for cell in joined_tests(names, fewest=2))
    return sorted(lines), taken
