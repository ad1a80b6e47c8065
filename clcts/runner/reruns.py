"""Runs a failed case again, to see whether it is a flake, and to say more about it."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from clcts.harness.cases.settings import BuildPolicy, Settings
from clcts.harness.cases.suite import Test
from clcts.records import CaseResult, Status, clean

from .attempts import Attempts
from .devices.drivers import with_variables
from .isolation import Health, health_after
from .shrink import shrink
from .worker.client import Worker
from .worker.protocol import Examined

# Reruns may take this share of a run's time, and unless it has a budget at least so many seconds.
SHARE, LEAST_SECONDS = 0.1, 30
EXAMINATION_SECONDS = 10


@dataclass(frozen=True)
class Failed:
    """A case with all that it takes to run it again. `steps` has their texts, for a sequence."""

    test: Test
    label: str
    settings: Settings
    policy: BuildPolicy
    case: CaseResult
    steps: Sequence[str] = ()


class Reruns:
    """For all of a run's supervisors on one machine. One case stands for those of its suite that
    have its symptom. Wrong answers run again in one worker, and others each in a new one."""

    def __init__(self, new_attempts: Callable[[], Attempts]) -> None:
        self._new_attempts = new_attempts
        self._for_answers = new_attempts()
        self._request = self._for_answers.request
        self._lock, self._answers_lock = threading.Lock(), threading.Lock()
        self._began, self._spent = time.monotonic(), 0.0
        self._sites: dict[tuple[str, ...], str] = {}

    def _seconds_left(self) -> float:
        least = SHARE * self._request.budget if self._request.budget else LEAST_SECONDS
        return max(SHARE * (time.monotonic() - self._began), least) - self._spent

    def look_into(self, failed: Failed, *, may_be_excused: bool) -> bool:
        """Returns whether the case passes again. It is shrunk, or told where it stops, if there is
        time. One that `may_be_excused` as a flake always runs again, as that decides the exit code.
        """
        case, start = failed.case, time.monotonic()
        key = failed.test.suite, case.status.value, *case.symptoms
        if self._request.in_process:
            return False
        with self._lock:
            is_first, seconds = key not in self._sites, self._seconds_left()
            is_due = is_first and seconds > EXAMINATION_SECONDS * case.is_hang
            if is_due:
                self._sites[key] = ""
        case.is_unexamined = is_first and not is_due
        passes = (may_be_excused or (is_due and not case.is_hang)) and self._passes(failed)
        if is_due:
            self._sites[key] = self._explain(failed, passes, seconds)
            with self._lock:
                self._spent += time.monotonic() - start
        if case.symptom and case.status is not Status.FAIL:
            case.symptom.site = self._sites.get(key, "")
        return passes

    def retire(self) -> None:
        with self._answers_lock:
            self._for_answers.retire()

    @contextmanager
    def _own_worker(self, failed: Failed) -> Iterator[Attempts]:
        attempts = self._new_attempts()
        attempts.policy = failed.policy
        try:
            yield attempts
        finally:
            attempts.retire()

    def _passes(self, failed: Failed) -> bool:
        test, labels = failed.test, [failed.label]
        if health_after(test, failed.case) is not Health.SOUND:
            with self._own_worker(failed) as attempts:
                return not attempts.attempt(test, labels, failed.settings).cases
        with self._answers_lock:
            self._for_answers.policy = failed.policy
            outcome = self._for_answers.attempt(test, labels, failed.settings)
            if outcome.lost_queue or any(health_after(test, x) for x in outcome.cases.values()):
                self._for_answers.retire()
        return not outcome.cases

    def _explain(self, failed: Failed, passes: bool, seconds: float) -> str:
        """Shrinks a sequence, and returns where a crash or a hang happens."""
        case, settings = failed.case, failed.settings
        if failed.steps and not (passes or case.is_hang) and self._request.steps is None:
            with self._own_worker(failed) as attempts:
                shrink_case(attempts, failed, seconds)
            if case.steps is not None and settings.piece is None:
                settings = replace(settings, steps=case.steps)
        if not case.symptom or case.status is Status.FAIL:
            return ""
        found = self._examine(replace(failed, settings=settings))
        # One that is late, and did not hang in that call before, has only not got so far.
        is_crash = case.status is Status.CRASH
        if not found or (found.is_late if is_crash else found.call != case.symptom.call):
            return ""
        case.details += [clean(line, one_line=True) for line in found.lines]
        return clean(found.site, one_line=True)

    def _examine(self, failed: Failed) -> Examined | None:
        """Runs it once more, to see where it stops. That decides no verdict."""
        attempts, request = self._for_answers, self._request
        seconds = math.ceil(min(request.timeout or EXAMINATION_SECONDS, EXAMINATION_SECONDS))
        settings = replace(failed.settings, timeout=2 * seconds + 5)
        batch = attempts.batch(failed.test, [failed.label], settings)
        worker = Worker(with_variables(request.environment), settings.timeout, attempts.halt)
        try:
            worker.load(attempts.device.driver.load)
            return worker.run(replace(batch, policy=failed.policy, examine=seconds)).examined
        finally:
            worker.kill()


def shrink_case(attempts: Attempts, failed: Failed, seconds: float = math.inf) -> None:
    """Gives the case the fewest steps that still fail in a fresh process."""
    case, steps = failed.case, failed.steps

    def failure(kept: list[int]) -> CaseResult | None:
        settings = replace(failed.settings, steps=kept, piece=None)
        found = attempts.attempt(failed.test, [failed.label], settings).cases.get(0)
        return found if found and found.status is case.status else None

    kept = shrink(range(1, len(steps) + 1), lambda kept: failure(kept) is not None, seconds)
    attempts.retire()
    if confirmed := failure(kept):
        listed = [f"  {number}. {steps[number - 1]}" for number in kept[:20]]
        heading = f"shrunk from {len(steps)} steps to {len(kept)}:"
        case.steps, case.message, case.symptom = kept, confirmed.message, confirmed.symptom
        case.details, case.pictures = [*confirmed.details, heading, *listed], confirmed.pictures
    attempts.retire()
