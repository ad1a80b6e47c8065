"""Whether a known bug hides a planted fault that gives one of its cases another symptom."""

import re
from collections import defaultdict
from dataclasses import replace

from clcts import __version__
from clcts.records import FAILURES, Expectations, Request, test_of
from clcts.runner.expectations.verdicts import Judge
from tests.support import CATALOG

# Of a test that a fault is recorded to fail, so many more cases with a known bug meet it.
MORE_CASES = 12


def _signs(case):
    """Which call is in flight when a driver's own thread crashes goes by chance."""
    return case and [re.sub(r"^crash:\w+", "crash", text) for text in case.symptoms]


class Hiding:
    """A fault meets the case that shows each known bug of its suites. Hangs take no part."""

    def __init__(self, driver):
        self._driver = driver
        request = Request([], __version__, expectations=Expectations(known_bugs=True))
        self._judge = Judge(request, driver.device.record())
        self._bugs = self._judge.expected_bugs
        self._without = {}

    def _cases(self, fault, failed_tests):
        names = [bug.shown_by for bug in self._bugs.bugs if bug.shown_by]
        names = [name for name in names if name.partition("/")[0] in fault.suites]
        for test in map(CATALOG.test, failed_tests):
            known = [test.id + x for x in test.matrix.labels() if self._bugs.of(test.id + x)]
            names += known[:: len(known) // MORE_CASES + 1]
        return [x for x in dict.fromkeys(names) if not any(b.is_hang for b in self._bugs.of(x))]

    def _failures(self, quirks, names):
        labels = defaultdict(list)
        for name in names:
            labels[test_of(name)].append(name.removeprefix(test_of(name)))
        selection = [(CATALOG[x], sorted(labels[x], key=CATALOG[x].matrix.place)) for x in labels]
        found = self._driver.failures(quirks, selection) if selection else {}
        return {name: found.get(name) for name in names}

    def trial(self, fault, failed_tests):
        """The cases to which the fault gives another symptom, judged as with --known-bugs."""
        names = self._cases(fault, failed_tests)
        self._without |= self._failures([], [x for x in names if x not in self._without])
        changed = []
        for name, case in self._failures([fault.name], names).items():
            before = self._without[name]
            if case and case.status in FAILURES and _signs(case) != _signs(before):
                changed.append(self._judge.case(replace(case, id=name)))
        return changed
