"""Orders a suite's cases by what each adds for its cost. It knows nothing of any bug.

A case has traits, each with a worth that falls whenever a case covers it. Each pass takes the cases
whose worth for a second reaches a bar, and the next pass halves the bar. A program is paid for once
in a pass, by all the cases that share it.
"""

import heapq
import itertools
import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from clcts.harness import Tag
from clcts.harness.cases.matrix import needs_of

from .watching import Seen

WORTH = {
    "function": 8,  # a test's code, which is one way of checking
    "test": 3,
    "name": 2,  # a call, an opcode, or a built-in function without its types
    "overload": 0.3,
    "value": 1.5,  # of an axis, in any test of one function
    "value in test": 0.5,
    "trait": 0.5,  # a kind of argument, an error code, a check, a keyword or an operator
    "pair": 0.1,  # of values
    "case": 0.01,
}
# What is left of a trait's worth each time, and of a case's if it needs more than its test does.
AGAIN, OPTIONAL = 0.25, 0.4
FIRST_BAR, PASSES = 1024, 12
# The least seconds for a case, and what the runner adds for each turn of a test.
CASE_SECONDS, TURN_SECONDS = 0.0005, 0.004
# For a case that has a process to itself.
PROCESS_SECONDS = 0.25
_TYPES = re.compile(r"u?(char|short|int|long)\d*|(half|float|double)\d*(?=_|$)|\d+$")


@dataclass
class _Case:
    test: object
    place: int
    seen: Seen
    traits: np.ndarray
    is_plain: bool


@dataclass
class _Lot:
    worth: float
    seconds: float
    cases: list


def _traits(test, label, seen):
    code = test.function.__code__
    function, values = (code.co_filename, code.co_firstlineno), label.split("/")[1:]
    yield from (("function", function), ("test", test.name), ("case", test.name, label))
    for name in seen.names:
        yield "name", name if name.startswith("cl") else _TYPES.sub("", name)
        yield "overload", name
    for value in values:
        yield from (("value", function, value), ("value in test", test.name, value))
    yield from (("pair", function, pair) for pair in itertools.combinations(values, 2))
    yield from (("trait", trait) for trait in seen.traits)


class _Ordering:
    def __init__(self, tests, found):
        typical = statistics.median([x.seconds for x in found.values()] or [0.01])
        numbers, self.left = {}, defaultdict(list)
        for test in tests:
            labels = list(test.matrix.labels())
            needs = [frozenset(needs_of(test.matrix.arguments(x).values())) for x in labels]
            common = frozenset.intersection(*needs)
            for place, label in enumerate(labels):
                seen = found.get(test.id + label)
                # A device may skip such a case, so it must not stand in for the others.
                scope = (needs[place] - common) if seen else "never ran"
                seen = seen or Seen(seconds=typical * test.effort)
                keys = {(scope, *trait) for trait in _traits(test, label, seen)}
                traits = np.array(sorted(numbers.setdefault(key, len(numbers)) for key in keys))
                case = _Case(test, place, seen, traits, not scope)
                self.left[test.family, frozenset(seen.programs)].append(case)
        self._worth = np.array(
            [WORTH[kind] * (OPTIONAL if scope else 1) for scope, kind, *_ in numbers]
        )

    def _gain(self, case):
        return float(self._worth[case.traits].sum())

    @staticmethod
    def _cost(case, paid):
        shared = sum(seconds for key, seconds in case.seen.other.items() if key not in paid)
        turn = 0 if case.test.name in paid else TURN_SECONDS
        own = max(case.seen.seconds, CASE_SECONDS) + PROCESS_SECONDS * case.test.throwaway
        return own + shared + turn

    def _tried(self, cases, bar, built, most):
        """The best of some cases that share programs, if those then pay for the programs too."""
        programs = {key: x for case in cases for key, x in case.seen.programs.items()}
        lot = _Lot(0, sum(x for key, x in programs.items() if key not in built), [])
        paid, before = set(built), []
        heap = [(-self._gain(case) / self._cost(case, ()), n) for n, case in enumerate(cases)]
        heapq.heapify(heap)
        while heap and len(lot.cases) < most:
            case = cases[number := heapq.heappop(heap)[1]]
            gain, cost = self._gain(case), self._cost(case, paid)
            if gain < bar * cost:
                continue
            if heap and gain / cost < -heap[0][0] / 1.5:
                heapq.heappush(heap, (-gain / cost, number))
                continue
            before.append((case.traits, self._worth[case.traits]))
            self._worth[case.traits] *= AGAIN
            paid |= {case.test.name, *case.seen.other}
            lot.worth, lot.seconds = lot.worth + gain, lot.seconds + cost
            lot.cases.append(case)
        if lot.cases and lot.worth >= bar * lot.seconds:
            built |= paid | programs.keys()
            return lot
        for traits, worth in reversed(before):
            self._worth[traits] = worth
        return None

    def _promise(self, case):
        return self._gain(case) / (self._cost(case, ()) + sum(case.seen.programs.values()))

    def _remove(self, key, lot):
        taken = set(map(id, lot.cases))
        self.left[key] = [case for case in self.left[key] if id(case) not in taken]
        if not self.left[key]:
            del self.left[key]

    def first(self):
        """A lot of the one best case."""
        every = ((key, case) for key, cases in self.left.items() for case in cases)
        key, case = max(every, key=lambda pair: (pair[1].is_plain, self._promise(pair[1])))
        self._remove(key, lot := self._tried([case], 0, set(), 1))
        return lot

    def lots(self, bar):
        """Those of one pass. What shares a program is in one, as is a family's without any."""
        built, lots = set(), {}
        for key in sorted(self.left, key=lambda key: -max(map(self._promise, self.left[key]))):
            if lot := self._tried(self.left[key], bar, built, math.inf):
                self._remove(key, lot)
                family, programs = key
                earlier = next((lots[x] for x in programs or [family] if x in lots), None)
                if earlier:
                    earlier.cases += lot.cases
                    earlier.worth += lot.worth
                    earlier.seconds += lot.seconds
                lots |= dict.fromkeys(programs or [family], earlier or lot)
                yield from [] if earlier else [lot]


def _ranked(tests, found, first_pass):
    ordering = _Ordering(tests, found)
    if not first_pass:
        yield 0, ordering.first()
    for number in range(max(first_pass, 1), PASSES + 2):
        bar = FIRST_BAR / 2 ** (number - 1) if number <= PASSES else 0
        for lot in list(ordering.lots(bar)):
            # Within a pass, the lots that are furthest above its bar come first.
            yield number + min(bar * lot.seconds / lot.worth, 0.99), lot


def ordered(tests, found):
    """Lots, each with its rank, its seconds, and the places of its tests' cases. The tests that
    need an option do not stand in for the others."""
    kinds = defaultdict(list)
    for test in tests:
        kinds[PASSES + 1 if test.large else int(test.tag is Tag.VALIDATION)].append(test)
    lots = []
    for rank, lot in (x for first, some in kinds.items() for x in _ranked(some, found, first)):
        places = defaultdict(list)
        for case in lot.cases:
            places[case.test.name].append(case.place)
        lots.append((round(rank, 2), round(lot.seconds, 4), places))
    return sorted(lots, key=lambda lot: lot[0])
