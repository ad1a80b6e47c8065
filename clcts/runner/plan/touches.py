"""What each case touches, and its place in the order of `--budget`, as tools/coverage records them.

docs/coverage.md has the format of the files.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from clcts.harness.cases.matrix import needs_of
from clcts.harness.cases.suite import Test
from clcts.harness.objects.program import extensions_of

FORMAT_VERSION = 1
FOLDER = Path(__file__).parents[2] / "data" / "touches"


def spelled(places: Iterable[int]) -> str:
    """Places in a matrix, as words such as `7`, and `0:12:3` for a range with a step."""
    left, words = dict.fromkeys(sorted(places)), []
    while left:
        first, *others = (place for place, _ in zip(left, range(8), strict=False))
        runs = (_run(first, other - first, left) for other in others)
        run = max(runs, key=len, default=range(0))
        run = run if len(run) > 2 else range(first, first + 1)
        words.append(f"{first}:{run.stop}:{run.step}" if len(run) > 1 else str(first))
        for place in run:
            del left[place]
    return " ".join(words)


def _run(first: int, step: int, places: dict[int, None]) -> range:
    last = first
    while last + step in places:
        last += step
    return range(first, last + 1, step)


def places_of(text: str) -> Iterator[int]:
    for word in text.split():
        yield from range(*map(int, word.split(":"))) if ":" in word else [int(word)]


def shape_of(test: Test) -> str:
    """It changes with the axes, and so whenever places come to mean other cases."""
    axes = [[name, *axis] for name, axis in test.matrix.axes.items()]
    return f"{zlib.crc32(json.dumps(axes).encode()):08x}"


@dataclass
class Recorded:
    """Of one suite. `tests` has each one's shape, and its names by the places that touch them.
    Each of the `lots` has a rank, its seconds, and some places of tests that share kernels."""

    format_version: int = FORMAT_VERSION
    tests: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)
    lots: list[tuple[float, float, dict[str, str]]] = field(default_factory=list)

    def has(self, test: Test) -> bool:
        return test.name in self.tests and self.tests[test.name][0] == shape_of(test)


@cache
def recorded(suite: str) -> Recorded:
    """Empty for a suite that is not ours."""
    path = FOLDER / f"{suite}.json"
    return Recorded(**json.loads(path.read_bytes())) if path.exists() else Recorded()


def declared(test: Test) -> dict[str, set[int]]:
    """The places of the cases that need each extension."""
    found: dict[str, set[int]] = {}
    for place, label in enumerate(test.matrix.labels()):
        needs = *test.needs, *needs_of(test.matrix.arguments(label).values())
        for name in extensions_of(need.partition("@")[0] for need in needs):
            found.setdefault(name, set()).add(place)
    return found


def touched_by(test: Test) -> Iterator[tuple[list[str], str]]:
    """Names, with the places of the cases that touch them. Of a test that was not recorded, only
    the extensions that it needs are known."""
    if (suite := recorded(test.suite)).has(test):
        return ((names.split(), places) for places, names in suite.tests[test.name][1].items())
    return (([name], spelled(places)) for name, places in declared(test).items())


def names_in(suites: Iterable[str]) -> set[str]:
    tests = (test for suite in suites for test in recorded(suite).tests.values())
    return {name for _, touches in tests for names in touches.values() for name in names.split()}
