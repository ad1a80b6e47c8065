"""Runs one test at a time, replacing its worker whenever the driver may have damaged it."""

from __future__ import annotations

import os
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter

from clcts.harness import Tag
from clcts.harness.fixture import COPIES
from clcts.harness.objects.session import host_memory
from clcts.harness.suite import Test
from clcts.records import (
    FAILURES,
    SKIPPED_ON_REQUEST,
    CaseResult,
    Planned,
    Request,
    Status,
    TestResult,
    Verdict,
)

from .devices.discovery import Device, Discovery, choose, discover
from .devices.drivers import with_variables
from .expectations.verdicts import Judge
from .plan.catalog import catalog
from .shrink import shrink
from .worker.client import InProcess, Outcome, Worker
from .worker.executor import Batch
from .worker.process import OUTPUT_LIMIT

# For each test. Beyond these a new process for every failure would turn seconds into hours.
RERUNS = 2
REPLACEMENTS = 3
LOSSES = 3
WITH_DETAILS = 10


@dataclass(frozen=True)
class Job:
    planned: Planned
    round: int = 0


def needs_no_worker(planned: Planned, request: Request, device: Device) -> str:
    """Why the whole test skips, if it does."""
    test = catalog().tests[planned.id]
    return device.info.lacks(test.needs) or (
        "it needs gigabytes of memory: add --large" if test.large and not request.large else ""
    )


class Supervisor:
    """`worker` may be one that is already running, with this device's driver loaded."""

    def __init__(
        self,
        request: Request,
        device: Device,
        stop: threading.Event,
        worker: Worker | None = None,
    ) -> None:
        self._request = request
        self._device = device
        self._stop = stop
        self._worker: Worker | InProcess | None = worker
        self._judge = Judge(request.expectations, device.record(request.require))
        self._latest: tuple[TestResult, str] | None = None
        self._costs: Counter[str] = Counter()
        self._output = ""

    def run(self, job: Job) -> TestResult:
        planned, start = job.planned, perf_counter()
        result = TestResult(planned.id, planned.tag, Status.MISSING, Verdict.MISSING, True)
        result.round, result.only = job.round, planned.only
        test = catalog().tests.get(planned.id)
        if planned.absent or planned.broken or test is None:
            result.status = Status.ERROR if planned.broken else Status.MISSING
            result.reason = planned.broken or planned.absent or "this clcts has no such test"
            return result
        result.unexpected = False
        result.axes = {name: list(axis) for name, axis in test.matrix.axes.items()}
        self._costs, self._output = Counter(), ""
        seed = self._request.seed_of(job.round)
        reason = needs_no_worker(planned, self._request, self._device)
        result.reason, labels = reason, []
        for label in planned.only or test.matrix.labels():
            why = SKIPPED_ON_REQUEST if self._judge.skips(test.id + label) else reason
            if why:
                result.cases.append(self._judge.case(CaseResult(test.id + label, Status.SKIP, why)))
            else:
                labels.append(label)
        self._run_cases(test, labels, seed, result)
        result.output, result.costs = self._output[:OUTPUT_LIMIT], dict(self._costs)
        result.seconds = perf_counter() - start
        return self._judged(result, seed)

    def _judged(self, result: TestResult, seed: int) -> TestResult:
        for case in self._judge.test(result).cases:
            case.seed = seed
        return result

    def _run_cases(self, test: Test, labels: list[str], seed: int, result: TestResult) -> None:
        request = self._request
        failures = reruns = losses = 0
        damaged = False
        while labels:
            careful = failures < REPLACEMENTS or test.tag is Tag.VALIDATION or request.fail_fast
            some = labels[:1] if test.throwaway else labels
            outcome = self.attempt(test, some, seed, stop=careful, close=request.isolate)
            self._latest = result, labels[outcome.ran - 1]
            result.passed += outcome.ran - len(outcome.cases)
            damaged = outcome.went_wrong
            if damaged and careful:
                self.retire()
            for index, case in outcome.cases.items():
                case.id = test.id + labels[index]
                result.cases.append(self._judge.case(case))
                failures += case.status is not Status.SKIP
                if failures > WITH_DETAILS:
                    case.details = []
                if not case.unexpected or case.status not in FAILURES:
                    continue
                losses += case.status is not Status.FAIL
                if reruns < RERUNS and not request.in_process:
                    reruns += 1
                    self._rerun(test, labels[index], seed, case, outcome.steps.get(index))
            labels = labels[outcome.ran :]
            if request.fail_fast and any(case.unexpected for case in result.cases):
                left = {test.id + label for label in labels}
                ran = [case_id for case_id in result.case_ids() if case_id not in left]
                result.only = [case_id.removeprefix(test.id) for case_id in ran]
                break
            if losses >= LOSSES:
                why = f"not run after {LOSSES} crashes or timeouts"
                missing = (CaseResult(test.id + label, Status.MISSING, why) for label in labels)
                result.cases += map(self._judge.case, missing)
                break
        if damaged or failures > REPLACEMENTS:
            self.retire()

    def _rerun(
        self, test: Test, label: str, seed: int, case: CaseResult, steps: list[str] | None
    ) -> None:
        """Runs a failed case again in a fresh process, and shrinks it if it is a sequence."""
        self.retire()
        output = self._output
        again = self.attempt(test, [label], seed, close=True)
        self.retire()
        if not again.cases:
            self._judge.flake(case)
        elif steps and self._request.steps is None and case.status is not Status.TIMEOUT:
            self.shrink(test, label, seed, case, steps)
        self._output = output

    def shrink(self, test: Test, label: str, seed: int, case: CaseResult, steps: list[str]) -> None:
        """Gives `case` the fewest steps that still fail in a fresh process."""

        def failure(kept: list[int]) -> CaseResult | None:
            found = self.attempt(test, [label], seed, steps=kept).cases.get(0)
            return found if found and found.status is case.status else None

        kept = shrink(range(1, len(steps) + 1), lambda kept: failure(kept) is not None)
        self.retire()
        if confirmed := failure(kept):
            listed = [f"  {number}. {steps[number - 1]}" for number in kept[:20]]
            heading = f"shrunk from {len(steps)} steps to {len(kept)}:"
            case.steps, case.message = kept, confirmed.message
            case.details = [*confirmed.details, heading, *listed]
        self.retire()

    def attempt(
        self,
        test: Test,
        labels: list[str],
        seed: int,
        *,
        stop: bool = True,
        close: bool = False,
        steps: list[int] | None = None,
        trace: str | None = None,
    ) -> Outcome:
        """One batch. A throwaway test gets a process of its own, and the usual one is kept."""
        request = self._request
        location = catalog().modules[test.suite]
        steps = request.steps if steps is None else steps
        close = (close or test.throwaway) and not request.in_process
        batch = Batch(
            location, test.name, labels, seed, request.elements, steps, stop, close, trace
        )
        start = perf_counter()
        if test.throwaway and not request.in_process:
            worker: Worker | InProcess = self._start()
        else:
            worker = self._worker = self._worker or self._start()
        try:
            worker.listing()
            self._costs["starting"] += perf_counter() - start  # type: ignore[assignment]
            outcome = worker.run(self._device.index, batch)
        finally:
            if worker is not self._worker:
                worker.kill()
        if self._worker and not self._worker.alive:
            self.retire()
        peak = max(outcome.costs.get("peak_memory", 0), self._costs["peak_memory"])
        self._costs.update(outcome.costs)
        self._costs["peak_memory"] = int(peak)
        self._output = (self._output + outcome.output)[: 2 * OUTPUT_LIMIT]
        return outcome

    def _start(self) -> Worker | InProcess:
        request = self._request
        environment, library = with_variables(request.environment), self._device.driver.library
        if request.in_process:
            return InProcess(environment, library)
        return Worker(environment, request.timeout, self._stop).load(library)

    def retire(self) -> None:
        """Ends the worker at once."""
        if self._worker and not self._request.in_process:
            self._worker.kill()
            self._worker = self._latest = None

    def close(self) -> TestResult | None:
        """Ends the worker in good order. If that goes wrong, the last case that it ran takes the
        blame, and that test's corrected result is returned."""
        worker, latest = self._worker, self._latest
        case = worker.close().cases.get(0) if worker and latest else None
        self.retire()
        if not case or not latest:
            return None
        result, label = latest
        case.id, case.message = result.id + label, f"{case.message}, while the worker closed"
        others = [other for other in result.cases if other.id != case.id]
        passed = max(result.passed - (len(others) == len(result.cases)), 0)
        amended = replace(result, passed=passed, reason="", cases=[*others, self._judge.case(case)])
        return self._judged(amended, self._request.seed_of(result.round))


# Measured: see docs/performance.md.
MOST_JOBS = 6
WORKER_MEMORY = 512 * 2**20
LARGEST_ELEMENT = 128


def job_count(request: Request) -> int:
    """As asked, or by the cores; but never more than the host's memory allows."""
    if request.in_process:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = request.jobs or min(cores or 1, MOST_JOBS)
    each = WORKER_MEMORY + request.elements * LARGEST_ELEMENT * COPIES
    return max(1, min(wanted, len(request.share()), host_memory() // each))


def local_supervisors(
    request: Request, stop: threading.Event, warn: Callable[[str], None]
) -> tuple[Device, list[Supervisor]]:
    environment = with_variables(request.environment)
    # These start while the devices are listed, and are told of their driver once it is chosen.
    spares = [Worker(environment, request.timeout, stop) for _ in range(job_count(request) - 1)]
    found, device = Discovery(), None
    try:
        found = discover(request.icd, environment, request.timeout, stop)
        device = choose(found, request.device, environment)
    finally:
        first = found.keep_only(None if request.in_process else device)
        while spares and device is None:
            spares.pop().kill()
    for line in found.problem_lines():
        warn(line)
    workers = [first, *(spare.load(device.driver.library) for spare in spares)]
    return device, [Supervisor(request, device, stop, worker) for worker in workers]
