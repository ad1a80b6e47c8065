"""Hands jobs to supervisors, each on its own thread, and their results to the caller."""

from __future__ import annotations

import queue
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from clcts.errors import JobProblem
from clcts.records import Status, TestResult

from .jobs import Job
from .plan.catalog import Catalog
from .worker.process import POLL_SECONDS, Stopped

MACHINES_PER_TEST = 3

_Subject = TypeVar("_Subject")


class MachineLost(Exception):
    """The supervisor's machine is gone. Its job can go to another."""


class AnySupervisor(Protocol):
    def run(self, job: Job) -> TestResult: ...
    def close(self) -> TestResult | None: ...
    def retire(self) -> None: ...


@dataclass
class Phase:
    """Jobs that end before the next phase starts. `alone` runs them one at a time."""

    jobs: list[Job]
    alone: bool = False


class Schedule:
    """A supervisor keeps to one family of tests, so that its programs are built once. It then takes
    the heaviest family that nobody has, and at the end helps with the others. Jobs that come in
    lots have those for families, and the first is taken."""

    def __init__(
        self,
        catalog: Catalog,
        weights: Mapping[tuple[str, int], int],
        phases: Iterator[Phase],
        in_order: bool,
        stop: threading.Event,
    ) -> None:
        self._catalog = catalog
        self._weights = weights
        self._phases = phases
        self._in_order = in_order
        self._stop = stop
        self._changed = threading.Condition()
        self._families: dict[str, deque[Job]] = {}
        self._loads: Counter[str] = Counter()
        self._held: dict[int, str] = {}
        self._alone = self._is_closed = False
        self._running = 0

    def take(self, supervisor: int) -> Job | None:
        with self._changed:
            while not (self._stop.is_set() or self._is_closed):
                if self._families and not (self._alone and self._running):
                    self._running += 1
                    return self._pick(supervisor)
                if self._running:
                    self._changed.wait(0.1)
                elif phase := next(self._phases, None):
                    self._alone = phase.alone
                    for job in phase.jobs:
                        self._add(job)
                else:
                    break
            return None

    def close(self) -> None:
        """Hands out no more."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _add(self, job: Job) -> None:
        test = None if self._in_order else self._catalog.test(job.planned.id)
        name = job.lot or (test.family if test else "")
        self._families.setdefault(name, deque()).append(job)
        if not job.lot:
            self._loads[name] += self._weights[job.planned.id, job.part]

    def _pick(self, supervisor: int) -> Job:
        name = self._held.get(supervisor)
        if name not in self._families:
            name = self._held[supervisor] = self._next_family()
        job = self._families[name].popleft()
        if not job.lot:
            self._loads[name] -= self._weights[job.planned.id, job.part]
        if not self._families[name]:
            del self._families[name]
        return job

    def _next_family(self) -> str:
        free = (name for name in self._families if name not in self._held.values())
        if not self._loads:
            return next(free, next(iter(self._families)))
        return max([*free] or self._families, key=self._loads.__getitem__)

    def done(self, again: Job | None = None) -> None:
        with self._changed:
            self._running -= 1
            if again:
                self._add(again)
            self._changed.notify_all()


def took_machine_down(job: Job, reason: str) -> TestResult:
    return replace(job.result(Status.CRASH), reason=reason)


class Recorder(Protocol):
    """Told of each thing as it happens, on the supervisor's thread, one call at a time."""

    def started(self, job: Job) -> None: ...
    def finished(self, result: TestResult) -> None: ...
    def closing(self, served: Sequence[TestResult]) -> None: ...
    def closed(self, latest: TestResult) -> None: ...


def execute(
    schedule: Schedule,
    supervisors: Sequence[AnySupervisor],
    recorder: Recorder,
    stop: threading.Event,
) -> None:
    """Runs until all is done or `stop` is set."""
    lost_jobs: list[Job] = []
    endings: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
    telling = threading.Lock()

    def tell(method: Callable[[_Subject], None], subject: _Subject) -> None:
        with telling:
            method(subject)

    def serve(number: int, supervisor: AnySupervisor) -> None:
        served: list[TestResult] = []
        while job := schedule.take(number):
            tell(recorder.started, job)
            try:
                result = supervisor.run(job)
            except MachineLost:
                lost_jobs.append(job)
                if not (again := lost_jobs.count(job) < MACHINES_PER_TEST):
                    why = f"{MACHINES_PER_TEST} workers were lost while running it"
                    tell(recorder.finished, took_machine_down(job, why))
                schedule.done(job if again else None)
                raise
            tell(recorder.finished, result)
            served += [result] if result.costs else []  # only a worker has costs
            schedule.done()
        if served and not stop.is_set():
            tell(recorder.closing, served)
            if amended := supervisor.close():
                tell(recorder.finished, amended)
            tell(recorder.closed, served[-1])

    def guarded(number: int, supervisor: AnySupervisor) -> None:
        ending = None
        try:
            serve(number, supervisor)
        except Exception as error:
            ending = error
            if not isinstance(error, MachineLost):
                stop.set()
        finally:
            supervisor.retire()
            endings.put(ending)

    for numbered in enumerate(supervisors):
        threading.Thread(target=guarded, args=numbered, daemon=True).start()
    ended: list[Exception | None] = []
    while len(ended) < len(supervisors):
        with suppress(queue.Empty):  # Python handles a signal only between waits
            ended.append(endings.get(timeout=POLL_SECONDS))
    for error in ended:
        if error and not isinstance(error, Stopped | MachineLost):
            raise error
    if all(isinstance(error, MachineLost) for error in ended):
        raise JobProblem("every cluster worker that has the device was lost")
