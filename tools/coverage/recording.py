"""Runs a suite's cases under a `Watcher`, each on the first driver that can."""

import math
import os
import pickle
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from clcts import __version__, system
from clcts.records import Request, Status
from clcts.runner.attempts import Attempts
from clcts.runner.expectations.bug_index import BugIndex
from clcts.runner.expectations.known_bugs import bugs_of
from clcts.runner.jobs import whole_skip
from clcts.runner.local import local_supervisors
from clcts.runner.worker.halt import Halt
from tests import layer

from .watching import FOLDER_VARIABLE, PRETEND_VARIABLE, Seen

TIMEOUT_SECONDS, PRETENDING_SECONDS = 15, 3
# Other drivers' times are scaled, so that this test takes as long as on the first.
YARDSTICK = "commonfns/test_sign"
_SUPPLIES = [quirk.name for quirk in layer.quirks("SUPPLY")]


class _Watched(Attempts):
    def batch(self, *arguments):
        return replace(super().batch(*arguments), observer="tools.coverage.watching:watcher")


def _loaded(folder):
    for path in Path(folder).iterdir():
        with path.open("rb") as file, suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(file)


def seconds_of(seen):
    """For all these cases together."""
    shared = {key: x for one in seen for key, x in (one.programs | one.other).items()}
    return sum(one.seconds for one in seen) + sum(shared.values())


class Driver:
    """With all that the test layer supplies."""

    def __init__(self, catalog, library):
        self._catalog = catalog
        self._request = request = Request([], __version__, timeout=TIMEOUT_SECONDS, icd=library)
        request.environment = layer.environment(*_SUPPLIES)
        self._device, (supervisor,) = local_supervisors(catalog, request, Halt(), print)
        supervisor.retire()
        self._bugs = BugIndex(bugs_of(self._device.record()))
        request.avoid = sorted({name for bug in self._bugs.bugs for name in bug.avoid})
        test = catalog[YARDSTICK]
        self.pace = seconds_of(self.run([(test, [*test.matrix.labels()])]).values())

    def hangs(self, case_id):
        return any(bug.is_hang for bug in self._bugs.of(case_id))

    def crashes(self, case_id):
        return any(bug.may_crash and not bug.may_pass for bug in self._bugs.of(case_id))

    def run(self, selection, pretends=False):
        """What was seen of each case that did not skip or crash, by its id. A case that hangs has
        only its time. If the device `pretends` to have everything, all cases are kept."""
        left_out, hung = set(), {}
        with tempfile.TemporaryDirectory() as folder:
            ours = {FOLDER_VARIABLE: folder, "POCL_KERNEL_CACHE": "0", "PYTHONPATH": os.getcwd()}
            ours |= {PRETEND_VARIABLE: "1"} if pretends else {}
            request = replace(self._request, environment=self._request.environment | ours)
            request.timeout = PRETENDING_SECONDS if pretends else TIMEOUT_SECONDS
            attempts = _Watched(self._catalog, request, self._device, Halt(math.inf))
            try:
                for test, labels in selection:
                    for label, case in self._troubles(attempts, test, labels, pretends):
                        left_out.update([test.id + label] if case.status is Status.SKIP else [])
                        if case.is_hang:
                            hung[test.id + label] = Seen(seconds=TIMEOUT_SECONDS)
            finally:
                attempts.retire()
            every = {seen.id: seen for seen in _loaded(folder)}
        return every if pretends else hung | {k: x for k, x in every.items() if k not in left_out}

    def _troubles(self, attempts, test, labels, pretends):
        hanging = {label for label in labels if self.hangs(test.id + label)}
        attempts.policy = replace(attempts.policy, alone=frozenset(hanging))
        labels = [x for x in labels if pretends or not (x in hanging or self.crashes(test.id + x))]
        while labels and (pretends or not whole_skip(test, self._request, self._device)):
            some = labels[:1] if test.throwaway else labels
            outcome = attempts.attempt(test, some, attempts.settings, stop=False)
            yield from ((labels[index], case) for index, case in outcome.cases.items())
            if outcome.group:
                attempts.split(outcome.group)
            if outcome.lost_queue:
                attempts.retire()
            labels = labels[outcome.ran :]


def record(tests, drivers):
    """A case costs what it does on the first driver, a known hang there included."""
    found = {}
    for driver in drivers:
        labels = ([x for x in test.matrix.labels() if test.id + x not in found] for test in tests)
        scale = drivers[0].pace / driver.pace
        for name, seen in driver.run(zip(tests, labels, strict=True)).items():
            seen.seconds = TIMEOUT_SECONDS if drivers[0].hangs(name) else seen.seconds * scale
            seen.programs = {key: x * scale for key, x in seen.programs.items()}
            seen.other = {key: x * scale for key, x in seen.other.items()}
            found[name] = seen
    return found | drivers[0].run([(test, _unseen(test, found)) for test in tests], pretends=True)


def _unseen(test, found):
    """Cases that no driver ran, enough of them to have each value that the others lack."""
    labels, chosen = [*test.matrix.labels()], []
    values = {value for x in labels if test.id + x in found for value in x.split("/")}
    for label in () if test.large else labels:
        if not values.issuperset(label.split("/")):
            values.update(label.split("/"))
            chosen.append(label)
    return chosen


def record_all(catalog, suites, libraries):
    """Each suite's name, with what was seen of its cases."""
    drivers = [Driver(catalog, library) for library in libraries]
    tests = [list(catalog.tests_of(suite).values()) for suite in suites]
    with ThreadPoolExecutor(min(system.cores(), 8)) as pool:
        yield from zip(suites, pool.map(lambda some: record(some, drivers), tests), strict=True)
