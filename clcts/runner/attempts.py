"""Runs batches of cases in a worker, which is started when one is needed."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from time import perf_counter

from clcts.harness.cases.suite import Test
from clcts.records import (
    CaseResult,
    Request,
    Status,
    Stop,
    to_ranges,
)

from .devices.discovery import Device
from .devices.drivers import with_variables
from .plan.catalog import Catalog
from .shrink import shrink
from .worker.client import Outcome, Worker
from .worker.halt import Halt
from .worker.in_process import InProcess
from .worker.process import OUTPUT_LIMIT
from .worker.protocol import Batch, Examined, Recording

EXAMINATION_SECONDS = 10
FEWEST_ELEMENTS = 8
ERROR_RERUNS = 2
GROUP_PATIENCE = 4
# It shows what a driver does whatever the case: it only runs a small kernel on two buffers.
PLAIN_TEST, PLAIN_LABEL = "basic/test_arraycopy", "/flags=copy_host_ptr/by=kernel"


def _only(test: Test, batch: Batch, label: str) -> Batch:
    """The same batch with one of its cases."""
    return replace(batch, cases=to_ranges([test.matrix.place(label)]))


class Attempts:
    """`worker` may be one that is already running, with this device's driver loaded."""

    def __init__(
        self,
        catalog: Catalog,
        request: Request,
        device: Device,
        halt: Halt,
        worker: Worker | None = None,
    ) -> None:
        self._catalog = catalog
        self._request = request
        self._device = device
        self._halt = halt
        self._worker: Worker | InProcess | None = worker
        self._exit_checked = False
        self._served: dict[str, None] = {}
        self._apart: list[int] = []
        self._alone: list[str] = []
        self._costs: Counter[str] = Counter()
        self._output = ""
        self._avoid = request.avoid
        self._plain: Outcome | None = None
        self._checks_exits = True

    def attempt(
        self,
        test: Test,
        labels: list[str],
        seed: int,
        *,
        stop: bool = True,
        close: bool = False,
        steps: list[int] | None = None,
        recording: Recording | None = None,
        piece: int | None = None,
        timeout: float | None = None,
    ) -> Outcome:
        """One batch, whose `labels` are in the matrix's order. With `close` the worker's exit is
        part of the last case. A throwaway test gets that too, in a process of its own.
        `timeout` replaces the request's."""
        batch = replace(
            self._batch(test, labels, seed, steps, piece), stop=stop, recording=recording
        )
        batch.timeout = timeout or batch.timeout
        if recording and recording.brevity > 2:
            batch = replace(batch, elements=min(batch.elements, FEWEST_ELEMENTS))
        outcome = self._send(test, batch, close)
        last = outcome.ran - 1
        if outcome.late_crash and not self._errs_again(test, batch, labels[last]):
            outcome.blame_the_crash()
        if outcome.group and outcome.cases[last].status is not Status.FAIL and not self._halt.why:
            # The compiler died on a group of kernels. If it dies on one alone too, that one is at
            # fault, and the case gets another try with the group taken apart.
            # A group that was only slow gets longer, as it does the work of many cases.
            again = _only(test, batch, labels[last])
            if self._send(test, replace(again, probing=True, recording=None), False).group:
                self._apart.append(outcome.group)
            elif outcome.cases[last].status is Status.TIMEOUT:
                again.timeout *= GROUP_PATIENCE
            else:
                return outcome
            retried = self._send(test, again, close)
            if not retried.group and outcome.group not in self._apart:
                self._apart.append(outcome.group)
            outcome.group, outcome.at_exit = retried.group, retried.at_exit
            del outcome.cases[last]
            if retried.cases:
                outcome.cases[last] = retried.cases[0]
        return outcome

    def alone(self, test: Test, label: str, seed: int, piece: int | None = None) -> Outcome:
        """One case in a process of its own, to its exit. The shared worker is left as it is."""
        output = self._output
        batch = self._batch(test, [label], seed, None, piece)
        outcome = self._send(replace(test, throwaway=True), batch, True)
        self._output = output
        return outcome

    def plain_case(self) -> Outcome:
        """How the plainest case goes, alone."""
        if self._plain is None:
            self._plain = self.alone(self._catalog[PLAIN_TEST], PLAIN_LABEL, 0)
        return self._plain

    def _errs_again(self, test: Test, batch: Batch, label: str) -> bool:
        """Whether a case ends in an error in each of some fresh processes. A slip in a test does.
        Python also raises where a driver has overwritten its memory, but that goes by chance."""
        again = replace(_only(test, batch, label), recording=None)
        output = self._output
        for _ in range(0 if self._halt.why else ERROR_RERUNS):
            found = self._send(test, again, False).cases.get(0)
            self._output = output
            if not test.throwaway:
                self.retire()
            if not found or found.status is not Status.ERROR:
                return False
        return True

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
            case.steps, case.message, case.symptom = kept, confirmed.message, confirmed.symptom
            case.details, case.pictures = [*confirmed.details, heading, *listed], confirmed.pictures
        self.retire()

    def examine(
        self, test: Test, label: str, seed: int, piece: int | None, case: CaseResult
    ) -> Examined | None:
        """Runs a case that crashed or hung once more, to see where. That decides no verdict."""
        request = self._request
        seconds = math.ceil(min(request.timeout or EXAMINATION_SECONDS, EXAMINATION_SECONDS))
        batch = self._batch(test, [label], seed, case.steps if piece is None else None, piece)
        batch.timeout, batch.examine = 2 * seconds + 5, seconds
        worker = Worker(with_variables(request.environment), batch.timeout, self._halt)
        try:
            worker.load(self._device.driver.load)
            return worker.run(batch).examined
        finally:
            worker.kill()

    def _batch(
        self, test: Test, labels: list[str], seed: int, steps: list[int] | None, piece: int | None
    ) -> Batch:
        request = self._request
        return Batch(
            self._device.index,
            self._catalog.location(test.suite),
            test.name,
            to_ranges(map(test.matrix.place, labels)),
            seed,
            request.elements,
            request.timeout,
            request.steps if steps is None else steps,
            apart=self._apart,
            alone=self._alone,
            piece=piece,
            large=request.large,
            quick=request.quick,
            avoid=self._avoid if test.constructs else [],
        )

    def _send(self, test: Test, batch: Batch, close: bool) -> Outcome:
        request, start = self._request, perf_counter()
        if apart := test.throwaway and not request.in_process:
            worker = self._start()
        else:
            worker = self._worker = self._worker or self._start()
            self._exit_checked = False
            self._served[test.id] = None
        try:
            worker.listing()
            self._costs.update({"starting": perf_counter() - start})
            outcome = worker.run(batch)
            if (close or apart) and self._checks_exits and not outcome.went_wrong:
                closing = worker.close()
                outcome.output += closing.output
                if trouble := closing.cases.get(0):
                    outcome.at_exit = trouble
                    outcome.cases.setdefault(outcome.ran - 1, replace(trouble))
        finally:
            if apart:
                worker.kill()
        if not worker.alive and request.in_process:
            self._halt.because(Stop.DRIVER_EXIT)
        elif not worker.alive and not apart:
            self.retire()
        self._count(outcome)
        return outcome

    def _count(self, outcome: Outcome) -> None:
        peak = max(outcome.costs.get("peak_memory", 0), self._costs["peak_memory"])
        hangs = sum(case.is_hang for case in outcome.cases.values())
        self._costs.update(outcome.costs, hangs=hangs)
        self._costs["peak_memory"] = int(peak)
        self._output = (self._output + outcome.output)[: 2 * OUTPUT_LIMIT]
        self._halt.note_hangs(hangs)

    def _start(self) -> Worker | InProcess:
        request, load = self._request, self._device.driver.load
        environment = with_variables(request.environment)
        if request.in_process:
            return InProcess(environment, load, self._halt)
        return Worker(environment, request.timeout, self._halt, request.fail_on_output).load(load)

    def retire(self) -> None:
        """Ends the worker at once."""
        if self._worker and not self._request.in_process:
            self._worker.kill()
            self._worker, self._served = None, {}
