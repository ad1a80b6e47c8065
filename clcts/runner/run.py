"""Carries a run out, from choosing the device to the last result file."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Protocol

from clcts import system
from clcts.errors import Problem, UsageProblem
from clcts.records import DeviceRecord, Run, Stop, TestResult

from .budget import Budget
from .expectations.coverage import may_pass
from .jobs import Job
from .local import local_supervisors
from .plan.catalog import Catalog
from .plan.weights import weights
from .scheduler import AnySupervisor, Phase, Schedule, execute, took_machine_down
from .store.folder import Folder
from .store.journal import Fall, History, Journal
from .worker.halt import Halt
from .worker.process import Stopped


class Watcher(Protocol):
    def warn(self, text: str) -> None: ...
    def begin(self, run: Run, weights: Mapping[tuple[str, int], int]) -> None: ...
    def result(self, result: TestResult) -> None: ...
    def end(self, run: Run) -> None: ...


class Conductor:
    """Give `history` to finish the run that `folder` holds. A budget counts from `began`, which is
    a time of the monotonic clock."""

    def __init__(
        self,
        catalog: Catalog,
        run: Run,
        watcher: Watcher,
        folder: Folder | None,
        history: History | None = None,
        began: float = 0,
    ) -> None:
        self._catalog = catalog
        self._run = run
        self._request = run.request
        self._watcher = watcher
        self._folder = folder
        self._history = history
        self._journal: Journal | None = None
        self._halt = Halt()
        self._budget = Budget(catalog, run.request, began) if run.request.budget else None

    def conduct(self) -> int:
        """Returns the exit code."""
        self._run.stopped = Stop.NONE
        for keys in self._history.unclosed.values() if self._history else ():
            for key in keys & self._run.results.keys():
                self._run.withhold(key)
        with ExitStack() as stack:
            self._arm(stack)
            with suppress(Stopped):
                self._execute(self._prepare(stack))
            if self._halt.why is Stop.SIGNAL or self._is_unfinished():
                self._run.stopped = self._halt.why
            if self._journal:
                self._journal.stopped(self._run.stopped)
            self._end_budget()
            self._watcher.end(settled := self._run.settled())
            if self._folder:
                self._folder.write_reports(settled)
        return settled.exit_code()

    def _is_unfinished(self) -> bool:
        due = self._budget.jobs if self._budget else self._request.portions()
        return len(self._run.results) < len(due) * self._request.repeat

    def _end_budget(self) -> None:
        if not (self._budget and self._budget.is_up) or self._run.stopped or self._run.is_spent:
            return
        for name, seconds in self._budget.stalled().items():
            self._watcher.warn(f"{name} had run for {seconds:.0f} s when the time was up")
        if self._budget.has_cut_off:
            self._watcher.warn("the time was up while a worker ran, so its exit is unchecked")
        self._run.spend()
        if self._journal:
            self._journal.spent()

    def _arm(self, stack: ExitStack) -> None:
        """Has signals, --max-time and --budget halt the run."""
        for number in system.stop_signals():
            before = signal.signal(number, lambda *_: self._halt.because(Stop.SIGNAL))
            stack.callback(signal.signal, number, before)
        if self._request.max_time:
            timer = threading.Timer(self._request.max_time, self._halt.because, [Stop.MAX_TIME])
            timer.start()
            stack.callback(timer.cancel)
        if self._budget:
            stack.enter_context(self._budget.armed(self._halt))

    def _prepare(self, stack: ExitStack) -> Sequence[AnySupervisor]:
        """A new run's journal starts before any driver is loaded, so that it can be resumed from
        then on; but the run that it replaces is not forgotten until there is a device."""
        folder, request, warn = self._folder, self._request, self._watcher.warn
        if folder and not self._history:
            folder.set_aside()
            self._journal = Journal.create(folder.path, self._run)
        supervisors: Sequence[AnySupervisor]
        try:
            if request.cluster:
                from .cluster.client import cluster_supervisors

                record, supervisors = stack.enter_context(
                    cluster_supervisors(request, self._run.device, self._halt, warn)
                )
            elif request.target:
                from .target.client import target_supervisors
                from .target.falls import Falls

                falls = Falls(self._history.falls if self._history else [], self._fell)
                record, supervisors = stack.enter_context(
                    target_supervisors(self._catalog, request, falls, self._halt, warn)
                )
            else:
                device, supervisors = local_supervisors(self._catalog, request, self._halt, warn)
                hashed = bool(folder or request.expectations.devices)
                record = device.record(request.require, hashed=hashed)
        except Problem:
            if folder and self._journal:
                self._journal.close()
                folder.remove_journal()
            raise
        self._check(record)
        record.may_pass = may_pass(self._catalog, request, record)
        if folder:
            folder.remove_reports()
            folder.forget_replaced()
            if self._history:
                self._journal = Journal(folder.path, self._history.length)
                self._journal.alive()
        if self._journal:
            self._journal.device(record, request)
        self._run.device = record
        return supervisors

    def _check(self, record: DeviceRecord) -> None:
        before = self._run.device
        if before and before.identity != record.identity:
            raise UsageProblem(
                f"the driver has changed, so the run cannot be resumed:\n"
                f"  then: {before.identity}\n  now:  {record.identity}"
            )
        for other in self._request.expectations.devices:
            if other not in (record.name, record.identity):
                self._watcher.warn(
                    f"the baseline came from another device or driver: {other};"
                    f" this is {record.identity}"
                )

    def _execute(self, supervisors: Sequence[AnySupervisor]) -> None:
        guesses = weights(self._catalog, self._request)
        self._watcher.begin(self._run, guesses)
        if self._request.fail_fast and any(r.makes_red for r in self._run.results.values()):
            return
        try:
            for job in self._jobs():
                if self._outages(job) > 1:
                    self.finished(
                        took_machine_down(job, "the machine went down twice while it ran")
                    )
            in_order = len(supervisors) == 1
            schedule = Schedule(self._catalog, guesses, self._phases(), in_order, self._halt)
            if self._budget:
                self._budget.ends(schedule)
            execute(schedule, supervisors, self, self._halt)
        except Problem:
            self._run.stopped = Stop.PROBLEM
            self._watcher.end(self._run.settled())
            raise
        if self._journal:
            self._journal.alive()

    def _jobs(self, round: int | None = None) -> list[Job]:
        """Those of a round that have no result; without a round, those cut off earlier."""
        if round is None:
            cut = self._history.boots if self._history else {}
            rounds = sorted({int(key.split()[0]) for key in cut})
            return [job for n in rounds for job in self._all_jobs(n) if job.key in cut]
        return [job for job in self._all_jobs(round) if job.key not in self._run.results]

    def _all_jobs(self, round: int) -> list[Job]:
        if self._budget:
            return [] if self._run.is_spent else self._budget.jobs
        return [Job(planned, round, part) for planned, part in self._request.portions()]

    def _outages(self, job: Job) -> int:
        """How many times the machine went down under it. Not if tests run elsewhere."""
        if not self._history or self._request.cluster or self._request.target:
            return 0
        boots = self._history.boots.get(job.key, [])
        return len(set(boots) - {system.boot_id()}) if boots else 0

    def _phases(self) -> Iterator[Phase]:
        def is_alone(job: Job) -> bool:
            test = self._catalog.test(job.planned.id)
            return bool(self._outages(job) or (test and test.large and self._request.large))

        for round in range(self._request.repeat):
            jobs = self._jobs(round)
            yield Phase([job for job in jobs if not is_alone(job)])
            yield Phase([job for job in jobs if is_alone(job)], alone=True)

    def _fell(self, fall: Fall) -> None:
        if self._journal:
            self._journal.fall(fall)

    def started(self, job: Job) -> None:
        if self._budget:
            self._budget.started(job)
        if self._journal:
            self._journal.start(job.planned.id, job.round, job.part)

    def finished(self, result: TestResult) -> None:
        if self._journal:
            self._journal.result(result)
        if self._budget:
            self._budget.finished(result)
        self._run.add(result)
        self._watcher.result(result)
        if result.makes_red and self._request.fail_fast:
            self._halt.set()

    def closing(self, served: Sequence[TestResult]) -> None:
        """The last result does not count until the worker has exited. Any of them may be why it
        does not, so a resumed run then repeats them all."""
        *earlier, key = (result.key for result in served)
        if self._journal:
            self._journal.closing(key, earlier)
        self._run.withhold(key)

    def closed(self, latest: TestResult) -> None:
        if self._journal:
            self._journal.closed(latest.key)
        self._run.restore(latest.key)
