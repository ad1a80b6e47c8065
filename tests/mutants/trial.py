"""Runs tests on a driver that has some quirks, and notes the first case of each that fails."""

import math
import threading
from dataclasses import dataclass, field

from clcts import __version__
from clcts.records import Request, Status
from clcts.runner.devices.discovery import choose, discover
from clcts.runner.devices.drivers import with_variables
from clcts.runner.expectations.known_bugs import bugs_of
from clcts.runner.supervisor import Supervisor, whole_skip
from clcts.runner.worker.halt import Halt
from tests import layer
from tests.support import CATALOG

SUPPLIES = [quirk.name for quirk in layer.quirks("SUPPLY")]
TIMEOUT_SECONDS = 20


@dataclass
class Catch:
    """`is_fresh` says that nothing had failed in the process before, so no damage was left over."""

    label: str
    message: str
    is_fresh: bool


@dataclass
class Findings:
    """By test id. `passed` has the tests with a case that passed."""

    catches: dict[str, list[Catch]] = field(default_factory=dict)
    passed: set[str] = field(default_factory=set)


class Driver:
    """One real driver. Cases that fail on it without any fault take no part in a trial."""

    def __init__(self, spec, elements):
        self.spec = spec
        self._elements = elements
        self.device = self._find(layer.environment(*SUPPLIES))
        self._bugs = bugs_of(self.device.info.platform, self.device.info.driver_version)
        self.excused = set()

    def _find(self, variables):
        found = discover(None, with_variables(variables), TIMEOUT_SECONDS, threading.Event())
        found.keep_only(None)
        return choose(found, self.spec, {})

    def is_known_bug(self, case_id):
        return any(bug.covers(case_id) for bug in self._bugs)

    def survey(self, tests):
        """Runs without a fault, and excuses what fails. Known bugs are not run at all."""
        self.excused |= {
            test.id + label
            for bug in self._bugs
            if Status.PASS not in bug.ends
            for test in tests
            for label in test.matrix.labels()
            if bug.covers(test.id + label)
        }
        found = self.run([], tests, every_case=True)
        self.excused |= {test + c.label for test, catches in found.catches.items() for c in catches}
        return found

    def run(self, quirks, tests, *, every_case=False, only=None):
        variables = layer.environment(*SUPPLIES, *quirks)
        request = Request([], __version__, elements=self._elements, timeout=TIMEOUT_SECONDS)
        request.environment = variables
        device = self._find(variables)  # a quirk may change what the device offers
        supervisor, found, is_fresh = (
            Supervisor(CATALOG, request, device, Halt(math.inf)),
            Findings(),
            True,
        )
        for test in tests:
            if whole_skip(test, request, device):
                continue
            labels = [x for x in only or test.matrix.labels() if test.id + x not in self.excused]
            while labels:
                outcome = supervisor.attempt(test, labels[:1] if test.throwaway else labels, 0)
                if outcome.ran > len(outcome.cases):
                    found.passed.add(test.id)
                for index, case in outcome.cases.items():
                    if case.status is Status.ERROR:
                        raise RuntimeError("\n".join([f"{quirks}: {test.id}", *case.details]))
                    if case.status is not Status.SKIP:
                        catch = Catch(labels[index], case.message, is_fresh or test.throwaway)
                        found.catches.setdefault(test.id, []).append(catch)
                        is_fresh = is_fresh and test.throwaway
                labels = labels[outcome.ran :] if every_case or not outcome.went_wrong else []
        supervisor.retire()
        return found

    def fails_alone(self, quirk, test_id, label):
        return bool(self.run([quirk], [CATALOG[test_id]], only=[label]).catches)
