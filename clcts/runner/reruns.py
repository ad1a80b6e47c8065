"""Runs a failed case again, to see whether it is a flake, and to say more about it."""

from __future__ import annotations

import math
from dataclasses import replace

from clcts.harness.cases.settings import Settings
from clcts.harness.cases.suite import Test
from clcts.records import CaseResult, Status, clean

from .attempts import Attempts
from .devices.drivers import with_variables
from .shrink import shrink
from .worker.client import Worker
from .worker.protocol import Examined

# For each test.
RERUNS = 2
EXAMINATION_SECONDS = 10


class Reruns:
    """For the cases of one test."""

    def __init__(self, attempts: Attempts, test: Test) -> None:
        self._attempts = attempts
        self._request = attempts.request
        self._test = test
        self._count = 0
        self._sites: dict[tuple[str, str], str] = {}

    def passes_again(
        self, label: str, settings: Settings, case: CaseResult, steps: list[str] | None
    ) -> bool:
        """Whether it passes in a fresh process. A sequence that does not is shrunk."""
        attempts = self._attempts
        if self._count >= RERUNS or self._request.in_process or attempts.has_hung_too_often:
            return False
        self._count += 1
        attempts.retire()
        output = attempts.output
        again = attempts.attempt(self._test, [label], settings)
        attempts.retire()
        if again.cases and steps and self._request.steps is None and not case.is_hang:
            self.shrink(label, replace(settings, piece=None), case, steps)
        attempts.output = output
        return not again.cases

    def shrink(self, label: str, settings: Settings, case: CaseResult, steps: list[str]) -> None:
        """Gives `case` the fewest steps that still fail in a fresh process."""

        def failure(kept: list[int]) -> CaseResult | None:
            outcome = self._attempts.attempt(self._test, [label], replace(settings, steps=kept))
            found = outcome.cases.get(0)
            return found if found and found.status is case.status else None

        kept = shrink(range(1, len(steps) + 1), lambda kept: failure(kept) is not None)
        self._attempts.retire()
        if confirmed := failure(kept):
            listed = [f"  {number}. {steps[number - 1]}" for number in kept[:20]]
            heading = f"shrunk from {len(steps)} steps to {len(kept)}:"
            case.steps, case.message, case.symptom = kept, confirmed.message, confirmed.symptom
            case.details, case.pictures = [*confirmed.details, heading, *listed], confirmed.pictures
        self._attempts.retire()

    def locate(self, label: str, settings: Settings, case: CaseResult) -> None:
        """Adds where a crash or a hang happens. One case stands for those like it."""
        symptom = case.symptom
        if not symptom or case.status is Status.FAIL or self._request.in_process:
            return
        if (key := (symptom.call, symptom.detail)) not in self._sites:
            if settings.piece is None and case.steps is not None:
                settings = replace(settings, steps=case.steps)
            found = self._examine(label, settings)
            self._sites[key] = ""
            # One that is late, and did not hang in that call before, has only not got so far.
            is_crash = case.status is Status.CRASH
            if found and (not found.is_late if is_crash else found.call == symptom.call):
                case.details += [clean(line, one_line=True) for line in found.lines]
                self._sites[key] = clean(found.site, one_line=True)
        symptom.site = self._sites[key]

    def _examine(self, label: str, settings: Settings) -> Examined | None:
        """Runs it once more, to see where it stops. That decides no verdict."""
        attempts, request = self._attempts, self._request
        seconds = math.ceil(min(request.timeout or EXAMINATION_SECONDS, EXAMINATION_SECONDS))
        timeout = 2 * seconds + 5
        batch = attempts.batch(self._test, [label], replace(settings, timeout=timeout))
        worker = Worker(with_variables(request.environment), timeout, attempts.halt)
        try:
            worker.load(attempts.device.driver.load)
            return worker.run(replace(batch, examine=seconds)).examined
        finally:
            worker.kill()
