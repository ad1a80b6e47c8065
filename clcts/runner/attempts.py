"""Runs batches of cases in a worker, which is started when one is needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import TypeAlias

from clcts.harness.cases.settings import BuildPolicy, Settings
from clcts.harness.cases.suite import Test
from clcts.records import Request, Status, Stop, from_ranges, to_ranges

from .devices.discovery import Device
from .devices.drivers import with_variables
from .offline import compilation_of
from .plan.catalog import Catalog
from .worker.client import Outcome, Worker
from .worker.halt import Halt
from .worker.in_process import InProcess
from .worker.process import OUTPUT_LIMIT
from .worker.protocol import Batch, Recording

# Takes an id, the piece of a sweep, and whether that case is only about to start.
OnCase: TypeAlias = Callable[[str, int | None, bool], None]

# For each test.
HANGS = 20
ERROR_RERUNS = 2
GROUP_PATIENCE = 4
# A program is split into its kernels, and a kernel into its members.
GROUP_LEVELS = 2
# It shows what a driver does whatever the case: it only runs a small kernel on two buffers.
PLAIN_TEST, PLAIN_LABEL = "basic/test_arraycopy", "/flags=copy_host_ptr/by=kernel"


class Attempts:
    """`worker` is the one that tests share. It may be running already, with this device's driver.

    `served` has the tests that it has run, and `has_exited` says that it was closed after the last
    of those. `costs` and `output` add up from batch to batch, until the caller clears them.
    `on_case` is told of cases that are seen running, and of a batch's first before it starts.
    """

    def __init__(
        self,
        catalog: Catalog,
        request: Request,
        device: Device,
        halt: Halt,
        worker: Worker | None = None,
    ) -> None:
        self.catalog = catalog
        self.request = request
        self.device = device
        self.halt = halt
        self.worker: Worker | InProcess | None = worker
        self.settings = Settings(
            request.seed,
            request.elements,
            request.case_timeout,
            request.large,
            request.quick,
            frozenset(request.avoid),
            request.steps,
            compilation=compilation_of(request),
            records=request.submit == "command-buffer",
        )
        self.policy = BuildPolicy()
        self.served: dict[str, None] = {}
        self.has_exited = False
        self.checks_exits = True
        self.costs: Counter[str] = Counter()
        self.output = ""
        self.on_case: OnCase = lambda *_: None
        self._plain: Outcome | None = None

    def batch(self, test: Test, labels: list[str], settings: Settings) -> Batch:
        """`labels` are in the matrix's order."""
        where = self.device.index, self.catalog.location(test.suite), test.name
        places = to_ranges(map(test.matrix.place, labels))
        return Batch(*where, places, settings, self.policy, reads_log=bool(self.request.target))

    def attempt(
        self,
        test: Test,
        labels: list[str],
        settings: Settings,
        *,
        stop: bool = True,
        close: bool = False,
        recording: Recording | None = None,
    ) -> Outcome:
        """One batch. With `close` the worker's exit is part of the last case. A throwaway test gets
        that too, in a process of its own."""
        batch = replace(self.batch(test, labels, settings), stop=stop, recording=recording)
        outcome = self._send(test, batch, close)
        last = replace(batch, cases=to_ranges([test.matrix.place(labels[outcome.ran - 1])]))
        with outcome.kept_if_stopped():
            if outcome.late_crash and not self._errs_again(test, last):
                outcome.blame_the_crash()
            for _ in range(GROUP_LEVELS):
                if not self._retry_in_parts(test, last, outcome, close):
                    break
        return outcome

    def split(self, group: int) -> None:
        self.policy = replace(self.policy, split=self.policy.split | {group})

    def _retry_in_parts(self, test: Test, batch: Batch, outcome: Outcome, close: bool) -> bool:
        """For a last case in which the compiler died on a group of kernels. If it dies on a part
        alone too, that part is at fault, and the case gets another try with the group split. A
        group that was only slow gets longer, as it does the work of many cases.

        Returns whether that try has ended in a smaller group.
        """
        group, last = outcome.group, outcome.ran - 1
        if not group or outcome.cases[last].status is Status.FAIL or self.halt.why:
            return False
        probe = replace(batch, policy=replace(self.policy, probe=True), recording=None)
        settings = batch.settings
        if self._send(test, probe, False).group:
            self.split(group)
        elif outcome.cases[last].status is Status.TIMEOUT:
            settings = replace(settings, timeout=settings.timeout * GROUP_PATIENCE)
        else:
            return False
        retried = self._send(test, replace(batch, settings=settings, policy=self.policy), close)
        if not retried.group:
            self.split(group)
        outcome.group, outcome.at_exit = retried.group, retried.at_exit
        del outcome.cases[last]
        if retried.cases:
            outcome.cases[last] = retried.cases[0]
        return retried.group not in (0, group)

    def alone(self, test: Test, label: str, settings: Settings) -> Outcome:
        """One case in a process of its own, to its exit. The shared worker is left as it is."""
        output = self.output
        outcome = self.attempt(replace(test, throwaway=True), [label], settings)
        self.output = output
        return outcome

    def plain_case(self) -> Outcome:
        """How the plainest case goes, alone."""
        if self._plain is None:
            settings = replace(self.settings, seed=0)
            self._plain = self.alone(self.catalog[PLAIN_TEST], PLAIN_LABEL, settings)
        return self._plain

    def _errs_again(self, test: Test, batch: Batch) -> bool:
        """Whether a case ends in an error in each of some fresh processes. A slip in a test does.
        Python also raises where a driver has overwritten its memory, but that goes by chance."""
        output = self.output
        for _ in range(0 if self.halt.why else ERROR_RERUNS):
            found = self._send(test, replace(batch, recording=None), False).cases.get(0)
            self.output = output
            if not test.throwaway:
                self.retire()
            if not found or found.status is not Status.ERROR:
                return False
        return True

    def _send(self, test: Test, batch: Batch, close: bool) -> Outcome:
        request, start, places = self.request, perf_counter(), [*from_ranges(batch.cases)]

        def tell(index: int, is_about_to_start: bool = False) -> None:
            if index in range(len(places)):  # a driver may have written over it
                case = test.id + test.matrix.label(places[index])
                self.on_case(case, batch.settings.piece, is_about_to_start)

        tell(0, True)
        if is_own := test.throwaway and not request.in_process:
            worker = self.start()
        else:
            worker = self.worker = self.worker or self.start()
            self.has_exited = False
            self.served[test.id] = None
        try:
            worker.listing()
            self.costs.update({"starting": perf_counter() - start})
            outcome = worker.run(batch, tell)
            if (close or is_own) and self.checks_exits and not outcome.went_wrong:
                with outcome.kept_if_stopped():
                    closing = worker.close()
                outcome.output += closing.output
                if trouble := closing.cases.get(0):
                    outcome.at_exit = trouble
                    outcome.cases.setdefault(outcome.ran - 1, replace(trouble))
        finally:
            if is_own:
                worker.kill()
        if not worker.alive and request.in_process:
            self.halt.because(Stop.DRIVER_EXIT)
        elif not worker.alive and not is_own:
            self.retire()
        self.count(outcome)
        return outcome

    def count(self, outcome: Outcome) -> None:
        peak = max(outcome.costs.get("peak_memory", 0), self.costs["peak_memory"])
        hangs = sum(case.is_hang for case in outcome.cases.values())
        self.costs.update(outcome.costs, hangs=hangs)
        self.costs["peak_memory"] = int(peak)
        self.output = (self.output + outcome.output)[: 2 * OUTPUT_LIMIT]
        self.halt.note_hangs(hangs)

    @property
    def has_hung_too_often(self) -> bool:
        return self.costs["hangs"] >= HANGS

    def start(self) -> Worker | InProcess:
        request, load = self.request, self.device.driver.load
        environment = with_variables(request.environment)
        if request.in_process:
            return InProcess(environment, load, self.halt)
        return Worker(environment, request.timeout, self.halt, request.fail_on_output).load(load)

    def retire(self) -> None:
        """Ends the worker at once."""
        if self.worker and not self.request.in_process:
            self.worker.kill()
            self.worker, self.served = None, {}
