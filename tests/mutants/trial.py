"""Runs tests on a driver that has some quirks, and finds the cases that fail because of them."""

import math
from dataclasses import dataclass

from clcts import __version__
from clcts.harness import Tag
from clcts.records import Request, Status
from clcts.runner.expectations.bug_index import BugIndex
from clcts.runner.expectations.known_bugs import bugs_of
from clcts.runner.jobs import whole_skip
from clcts.runner.local import local_supervisors
from clcts.runner.worker.halt import Halt
from tests import layer
from tests.support import CATALOG

SUPPLIES = [quirk.name for quirk in layer.quirks("SUPPLY")]
LEGAL = {quirk.name for quirk in layer.quirks("LEGAL")}
# PoCL's late crash may land in any of these, but seldom does. Without them the suite has no case.
SELDOM_STRUCK = ["device_partition/*"]
TIMEOUT_SECONDS = 15


@dataclass
class Catch:
    case: str
    message: str


class Driver:
    """One real driver. Cases that have a known bug there, or fail without a quirk, take no part.
    If it is `quick`, a test has only the cases and kernels of a quick run."""

    def __init__(self, spec, elements, quick=False):
        self._quick = quick
        self.spec = spec
        self._elements = elements
        self._sound = {}
        self.device, attempts = self._start([], None)
        attempts.retire()
        bugs = bugs_of(self.device.record())
        self.bugs = BugIndex([bug for bug in bugs if bug.cases != SELDOM_STRUCK])

    def _start(self, quirks, library):
        """The device is found anew, since a quirk may change what it offers."""
        request = Request([], __version__, elements=self._elements, timeout=TIMEOUT_SECONDS)
        request.device, request.icd, request.quick = self.spec, library, self._quick
        request.environment = layer.environment(*SUPPLIES, *quirks)
        if LEGAL.intersection(quirks):  # it may change a random kernel to one that a bug strikes
            request.avoid = sorted({name for bug in self.bugs.bugs for name in bug.avoid})
        self._request = request
        device, (supervisor,) = local_supervisors(CATALOG, request, Halt(math.inf), print)
        return device, supervisor.attempts

    def outcomes(self, quirks, selection):
        """For each test and its labels, or None for all: its cases in turn, each with how it went.

        A pass is None. Sending True ends the test.
        """
        device, attempts = self._start(quirks, self.device.library)
        try:
            for test, labels in selection:
                if whole_skip(test, self._request, device):
                    continue
                labels = labels or (test.quick if self._quick else test.matrix.labels())
                labels = [x for x in labels if not self.bugs.of(test.id + x)]
                while labels:
                    outcome = attempts.attempt(
                        test, labels[:1] if test.throwaway else labels, attempts.settings
                    )
                    ran, labels = labels[: outcome.ran], labels[outcome.ran :]
                    if outcome.went_wrong:
                        attempts.retire()
                    for index, label in enumerate(ran):
                        case = outcome.cases.get(index)
                        if case and case.status is Status.ERROR:
                            raise RuntimeError("\n".join([f"{quirks}: {test.id}", *case.details]))
                        if (yield test.id + label, case):
                            labels = []
                            yield
                            break
        finally:
            attempts.retire()

    def failures(self, quirks, selection):
        """Each of these cases that does not pass, known bug or not."""
        device, attempts = self._start(quirks, self.device.library)
        found = {}
        try:
            for test, labels in selection:
                while labels and not whole_skip(test, self._request, device):
                    some = labels[:1] if test.throwaway else labels
                    outcome = attempts.attempt(test, some, attempts.settings, stop=False)
                    found |= {test.id + labels[n]: case for n, case in outcome.cases.items()}
                    labels = labels[outcome.ran :]
        finally:
            attempts.retire()
        return found

    def passes(self, selection):
        """The cases that pass without a quirk."""
        found = {name: case is None for name, case in self.outcomes([], selection)}
        self._sound |= found
        return [name for name, is_sound in found.items() if is_sound]

    def trust(self, names):
        """Notes cases that have passed in another run without a quirk."""
        self._sound |= dict.fromkeys(names, True)

    def catches(self, quirk, selection):
        """The first case of each test that fails only with the quirk. A process in which a case has
        failed runs no other."""
        cases = self.outcomes([quirk], selection)
        for name, case in cases:
            if case and case.status is not Status.SKIP:
                if name not in self._sound:
                    self.passes([only(name)])
                if self._sound.get(name):
                    yield Catch(name, case.message)
                    cases.send(True)


def only(case_id):
    """A selection's entry for one case, or None if there is no such case."""
    test = CATALOG.test("/".join(case_id.split("/")[:2]))
    label = test and case_id.removeprefix(test.id)
    return (test, [label]) if test and test.matrix.has(label) else None


def tests_of(quirk):
    """`khronos` tests first and `validation` last, so that a catch shows which tag is needed."""
    tests = [test for suite in quirk.suites for test in CATALOG.tests_of(suite).values()]
    words = set(quirk.name.split("_"))

    def promise(test):
        return list(Tag).index(test.tag), -len(words & set(test.name.split("_")))

    return [(test, None) for test in sorted(tests, key=promise)]
