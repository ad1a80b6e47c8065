"""Hands jobs to supervisors, each on its own thread, and their results to the caller."""

from __future__ import annotations

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from clcts.errors import JobProblem
from clcts.records import Status, TestResult, Verdict

from .plan.catalog import catalog
from .supervisor import Job
from .worker.process import Stopped

MACHINES_PER_TEST = 3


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


def _family(job: Job) -> str:
    test = catalog().tests.get(job.planned.id)
    return test.family if test else ""


def _weight(job: Job) -> int:
    """A guess at the cost, in ordinary cases."""
    test = catalog().tests.get(job.planned.id)
    if test is None:
        return 0
    return 100 + len(job.planned.only or test.matrix) * (test.effort + 1000 * test.throwaway)


class Schedule:
    """A supervisor keeps to one family of tests, so that its programs are built once. It then takes
    the heaviest family that nobody has, and at the end helps with the others."""

    def __init__(self, phases: Iterator[Phase], in_order: bool, stop: threading.Event) -> None:
        self._phases = phases
        self._in_order = in_order
        self._stop = stop
        self._changed = threading.Condition()
        self._families: dict[str, deque[Job]] = {}
        self._held: dict[int, str] = {}
        self._alone = False
        self._running = 0

    def take(self, supervisor: int) -> Job | None:
        with self._changed:
            while not self._stop.is_set():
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

    def _add(self, job: Job) -> None:
        self._families.setdefault("" if self._in_order else _family(job), deque()).append(job)

    def _pick(self, supervisor: int) -> Job:
        name = self._held.get(supervisor)
        if name not in self._families:
            free = [name for name in self._families if name not in self._held.values()]
            name = max(free or self._families, key=lambda n: sum(map(_weight, self._families[n])))
            self._held[supervisor] = name
        job = self._families[name].popleft()
        if not self._families[name]:
            del self._families[name]
        return job

    def done(self, again: Job | None = None) -> None:
        with self._changed:
            self._running -= 1
            if again:
                self._add(again)
            self._changed.notify_all()


def took_machine_down(job: Job, reason: str) -> TestResult:
    planned = job.planned
    return TestResult(planned.id, planned.tag, Status.CRASH, Verdict.CRASH, True, reason, job.round)


def execute(
    phases: Iterator[Phase],
    supervisors: Sequence[AnySupervisor],
    stop: threading.Event,
    on_start: Callable[[Job], None],
    on_result: Callable[[TestResult], None],
) -> None:
    """Runs until all is done or `stop` is set. `on_start` is called on the supervisor's thread."""
    schedule = Schedule(phases, len(supervisors) == 1, stop)
    events: queue.SimpleQueue[TestResult | Exception | None] = queue.SimpleQueue()
    lost_jobs: list[Job] = []

    def serve(number: int, supervisor: AnySupervisor) -> None:
        try:
            while job := schedule.take(number):
                try:
                    on_start(job)
                    events.put(supervisor.run(job))
                except MachineLost:
                    lost_jobs.append(job)
                    if lost_jobs.count(job) < MACHINES_PER_TEST:
                        schedule.done(again=job)
                    else:
                        why = f"{MACHINES_PER_TEST} workers were lost while running it"
                        events.put(took_machine_down(job, why))
                        schedule.done()
                    raise
                schedule.done()
            if not stop.is_set() and (amended := supervisor.close()):
                events.put(amended)
        except Stopped:
            pass
        except Exception as error:
            events.put(error)
        finally:
            supervisor.retire()
            events.put(None)

    for numbered in enumerate(supervisors):
        threading.Thread(target=serve, args=numbered, daemon=True).start()
    try:
        _collect(events, len(supervisors), stop, on_result)
    except BaseException:
        stop.set()
        raise


def _collect(
    events: queue.SimpleQueue[TestResult | Exception | None],
    supervisors: int,
    stop: threading.Event,
    on_result: Callable[[TestResult], None],
) -> None:
    ended = lost = 0
    while ended < supervisors:
        stopping = stop.is_set()
        try:
            event = events.get(timeout=3 if stopping else 0.1)
        except queue.Empty:
            if stopping:
                return  # with --in-process, a thread may be stuck in the driver
            continue
        if isinstance(event, TestResult):
            on_result(event)
        elif isinstance(event, MachineLost):
            lost += 1
        elif event:
            raise event
        else:
            ended += 1
    if lost == supervisors:
        raise JobProblem("every cluster worker that has the device was lost")
