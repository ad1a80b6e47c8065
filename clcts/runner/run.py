"""Carries a run out, from choosing the device to the last result file."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Protocol

from clcts.errors import Problem, UsageProblem
from clcts.records import DeviceRecord, Run, TestResult

from .plan.catalog import catalog
from .scheduler import AnySupervisor, Phase, execute, took_machine_down
from .store.folder import Folder
from .store.journal import History, Journal, boot_id
from .supervisor import Job, local_supervisors
from .worker.process import Stopped

INTERRUPTED = 130


class Watcher(Protocol):
    def warn(self, text: str) -> None: ...
    def begin(self, run: Run) -> None: ...
    def result(self, result: TestResult) -> None: ...
    def end(self, run: Run, interrupted: bool) -> None: ...


@contextmanager
def _signals_set(event: threading.Event, also: threading.Event) -> Iterator[None]:
    def handle(number: int, frame: object) -> None:
        event.set()
        also.set()

    numbers = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, handle) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


class Conductor:
    """Give `history` to finish the run that `folder` holds."""

    def __init__(
        self, run: Run, watcher: Watcher, folder: Folder | None, history: History | None = None
    ) -> None:
        self._run = run
        self._request = run.request
        self._watcher = watcher
        self._folder = folder
        self._history = history
        self._journal: Journal | None = None
        self._stop = threading.Event()
        self._interrupted = threading.Event()

    def conduct(self) -> int:
        """Returns the exit code."""
        with _signals_set(self._stop, self._interrupted), ExitStack() as stack:
            try:
                supervisors = self._prepare(stack)
            except Stopped:
                self._watcher.end(self._run, interrupted=True)
                return INTERRUPTED
            self._watcher.begin(self._run)
            try:
                self._execute(supervisors)
            except Problem:
                self._watcher.end(self._run, interrupted=True)
                raise
            self._watcher.end(self._run, self._interrupted.is_set())
            if self._folder:
                self._folder.write_reports(self._run)
        return INTERRUPTED if self._interrupted.is_set() else self._run.exit_code()

    def _prepare(self, stack: ExitStack) -> Sequence[AnySupervisor]:
        """A new run's journal starts before any driver is loaded, so that it can be resumed from
        then on; but an old run is not replaced until there is a device."""
        folder, request = self._folder, self._request
        if folder and not self._history and not folder.holds_run():
            self._journal = Journal.create(folder.path, self._run)
        supervisors: Sequence[AnySupervisor]
        try:
            if request.cluster:
                from .cluster.client import cluster_supervisors

                record, supervisors = stack.enter_context(
                    cluster_supervisors(request, self._run.device, self._stop, self._watcher.warn)
                )
            else:
                device, supervisors = local_supervisors(request, self._stop, self._watcher.warn)
                hashed = bool(folder or request.expectations.devices)
                record = device.record(request.require, hashed=hashed)
        except Problem:
            if folder and self._journal:
                folder.remove_journal()
            raise
        self._check(record)
        if folder:
            folder.remove_reports()
            if self._history:
                self._journal = Journal(folder.path, self._history.length)
                self._journal.alive()
            self._journal = self._journal or Journal.create(folder.path, self._run)
            self._journal.device(record)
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
        if self._request.fail_fast and any(r.unexpected for r in self._run.results.values()):
            return
        for job in self._jobs():
            if self._outages(job) > 1:
                self._record(took_machine_down(job, "the machine went down twice while it ran"))
        execute(self._phases(), supervisors, self._stop, self._started, self._record)
        if self._journal:
            self._journal.alive()

    def _jobs(self, round: int | None = None) -> list[Job]:
        """Those of a round that have no result; without a round, those cut off earlier."""
        share = self._request.share()
        if round is None:
            cut = [key.split(" ") for key in self._history.boots] if self._history else []
            return [Job(p, int(n)) for n, test_id in cut for p in share if p.id == test_id]
        return [Job(p, round) for p in share if Run.key(p.id, round) not in self._run.results]

    def _outages(self, job: Job) -> int:
        """How many times the machine went down under it. A cluster's tests run elsewhere."""
        if not self._history or self._request.cluster:
            return 0
        boots = self._history.boots.get(Run.key(job.planned.id, job.round), [])
        return len(set(boots) - {boot_id()}) if boots else 0

    def _phases(self) -> Iterator[Phase]:
        def is_alone(job: Job) -> bool:
            test = catalog().tests.get(job.planned.id)
            return bool(self._outages(job) or (test and test.large and self._request.large))

        for round in range(self._request.repeat):
            jobs = self._jobs(round)
            yield Phase([job for job in jobs if not is_alone(job)])
            yield Phase([job for job in jobs if is_alone(job)], alone=True)

    def _started(self, job: Job) -> None:
        if self._journal:
            self._journal.start(job.planned.id, job.round)

    def _record(self, result: TestResult) -> None:
        if self._journal:
            self._journal.result(result)
        self._run.add(result)
        self._watcher.result(result)
        if result.unexpected and self._request.fail_fast:
            self._stop.set()
