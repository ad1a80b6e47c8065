"""Carries a run out, from choosing the device to the last result file."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Protocol

from clcts.errors import Problem, UsageProblem
from clcts.harness.fixture import COPIES
from clcts.harness.session import host_memory
from clcts.records import DeviceRecord, Request, Run, TestResult

from .catalog import catalog
from .discovery import Device, Discovery, choose, discover
from .drivers import with_variables
from .folder import Folder
from .journal import History, Journal, boot_id
from .pool import AnySlot, Phase, execute, took_machine_down
from .process import Stopped
from .slot import Job, Slot
from .workers import Worker

INTERRUPTED = 130

# Measured: see docs/performance.md.
MOST_JOBS = 6
WORKER_MEMORY = 512 * 2**20
LARGEST_ELEMENT = 128


class Watcher(Protocol):
    def warn(self, text: str) -> None: ...
    def begin(self, run: Run) -> None: ...
    def result(self, result: TestResult) -> None: ...
    def end(self, run: Run, interrupted: bool) -> None: ...


def job_count(request: Request) -> int:
    """As asked, or by the cores; but never more than the host's memory allows."""
    if request.in_process:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = request.jobs or min(cores or 1, MOST_JOBS)
    each = WORKER_MEMORY + request.elements * LARGEST_ELEMENT * COPIES
    return max(1, min(wanted, len(request.share()), host_memory() // each))


def local_slots(
    request: Request, stop: threading.Event, warn: Callable[[str], None]
) -> tuple[Device, list[Slot]]:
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
    return device, [Slot(request, device, stop, worker) for worker in workers]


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
                slots = self._prepare(stack)
            except Stopped:
                self._watcher.end(self._run, interrupted=True)
                return INTERRUPTED
            self._watcher.begin(self._run)
            try:
                self._execute(slots)
            except Problem:
                self._watcher.end(self._run, interrupted=True)
                raise
            self._watcher.end(self._run, self._interrupted.is_set())
            if self._folder:
                self._folder.write_reports(self._run)
        return INTERRUPTED if self._interrupted.is_set() else self._run.exit_code()

    def _prepare(self, stack: ExitStack) -> Sequence[AnySlot]:
        """A new run's journal starts before any driver is loaded, so that it can be resumed from
        then on; but an old run is not replaced until there is a device."""
        folder, request = self._folder, self._request
        if folder and not self._history and not folder.holds_run():
            self._journal = Journal.create(folder.path, self._run)
        slots: Sequence[AnySlot]
        try:
            if request.cluster:
                from .cluster import cluster_slots

                record, slots = stack.enter_context(
                    cluster_slots(request, self._run.device, self._stop, self._watcher.warn)
                )
            else:
                device, slots = local_slots(request, self._stop, self._watcher.warn)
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
        return slots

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

    def _execute(self, slots: Sequence[AnySlot]) -> None:
        if self._request.fail_fast and any(r.unexpected for r in self._run.results.values()):
            return
        for job in self._jobs():
            if self._outages(job) > 1:
                self._record(took_machine_down(job, "the machine went down twice while it ran"))
        execute(self._phases(), slots, self._stop, self._started, self._record)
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
