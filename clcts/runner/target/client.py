"""Supervisors on a target, which outlast its link and its reboots."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from clcts.errors import JobProblem, Problem
from clcts.records import EXIT_ID, DeviceRecord, Request, TestResult, test_of
from clcts.runner.jobs import Job
from clcts.runner.plan.catalog import Catalog
from clcts.runner.store.journal import Fall
from clcts.runner.worker.halt import Halt
from clcts.runner.worker.kernel_log import SHOWN_LINES
from clcts.runner.worker.process import Stopped

from .falls import Falls
from .link import Link, visit_of, warning_with
from .protocol import At, Close, Go, Logged, Message, Open, Opened, Ran
from .wire import CHANNELS, LinkLost

RETURN_SECONDS = 300
RETRY_SECONDS = 1


class Target:
    """`link` is replaced when it is lost."""

    def __init__(
        self,
        catalog: Catalog,
        request: Request,
        falls: Falls,
        halt: Halt,
        warn: Callable[[str], None],
    ) -> None:
        self.catalog = catalog
        self.falls = falls
        self.halt = halt
        self._request = request
        self._warn = warn
        self._mending = threading.Lock()
        self._turns = threading.Condition()
        self._running = self._waiting_to_be_alone = 0
        try:
            self.link, self.opened = self._connect(warn)
        except LinkLost as lost:
            raise JobProblem(f"the target was lost as it listed its devices: {lost}") from None
        self._request = replace(request, jobs=self.opened.supervisors)

    def _connect(self, warn: Callable[[str], None]) -> tuple[Link, Opened]:
        question, link = Open(visit_of(self._request)), Link(self._request, self.halt)
        try:
            return link, link.ask(0, question, Opened, self.halt, warning_with(warn))
        except BaseException:
            link.close()
            raise

    def mend(self, link: Link, lost: LinkLost, where: str) -> None:
        """Returns once there is a link in this one's place."""
        with self._mending:
            if self.link is link:
                link.close()
                waiting = f"waiting up to {RETURN_SECONDS} s for it"
                self._warn(f"lost the target in {where}, {waiting}: {lost}")
                self.link = self._awaited()
                has_restarted = self.link.boot != link.boot
                self._warn(f"the target {'has restarted' if has_restarted else 'is back'}")

    def _awaited(self) -> Link:
        """Just after a restart, its driver may not be ready."""
        deadline, before = time.monotonic() + RETURN_SECONDS, self.opened
        while True:
            try:
                link, now = self._connect(lambda warning: None)
                if now.device.identity != before.device.identity:
                    why = f"it has {now.device.identity}, and had {before.device.identity}"
                elif now.supervisors < before.supervisors:
                    why = f"it has room for fewer than {before.supervisors} workers"
                else:
                    return link
                link.close()
            except (Problem, LinkLost) as problem:
                why = str(problem)
            if time.monotonic() > deadline:
                self.halt.set()
                raise JobProblem(
                    f"the target did not come back within {RETURN_SECONDS} s. If the run has --out,"
                    f" `clcts resume` goes on from here. The last try: {why}"
                )
            if self.halt.wait(RETRY_SECONDS):
                raise Stopped

    @contextmanager
    def turn(self, alone: bool = False) -> Iterator[Link]:
        """While one that is `alone` lasts, there is no other."""
        size = CHANNELS if alone else 1

        def may_begin() -> bool:
            is_wanted = self._waiting_to_be_alone and not alone
            return self._running + size <= CHANNELS and not is_wanted

        with self._turns:
            self._waiting_to_be_alone += alone
            self._turns.wait_for(may_begin)
            self._waiting_to_be_alone -= alone
            self._running += size
        try:
            with self._mending:
                link = self.link
            yield link
        finally:
            with self._turns:
                self._running -= size
                self._turns.notify_all()


class TargetSupervisor:
    """A test under which the target was lost runs again alone, and names each case before it
    starts. Only a case that was named so is ever blamed."""

    def __init__(self, target: Target, channel: int) -> None:
        self._target = target
        self._channel = channel
        self._latest: tuple[Job, Link] | None = None

    def _ask(self, link: Link, question: Job | Close, job: Job) -> TestResult | None:
        """Before it raises `LinkLost`, it has noted the fall and waited for another link."""
        target = self._target
        fall = Fall(job.key, link.boot, "" if question is job else EXIT_ID, None, job.singly, [])

        def hear(message: Message) -> None:
            if isinstance(message, At):
                if message.case == EXIT_ID or test_of(message.case) == job.planned.id:
                    fall.case, fall.piece, fall.kernel_log = message.case, message.piece, []
                if job.singly:
                    link.send(self._channel, Go())
            elif isinstance(message, Logged):
                fall.kernel_log = [*fall.kernel_log, *message.lines][-SHOWN_LINES:]

        try:
            result = link.ask(self._channel, question, Ran, target.halt, hear).result
        except LinkLost as lost:
            if target.halt.wait(0.2):  # Ctrl-C also ends the user's command
                raise Stopped from None
            if any(case.id == fall.case for case in job.fatal if job.singly):
                raise JobProblem(f"the target keeps going down in {job.planned.id}") from None
            target.falls.add(fall)
            target.mend(link, lost, fall.case or job.planned.id)
            raise
        if (result or question is job) and not self._is_of(job, result):
            raise JobProblem(
                f"the target's result is not one of {job.planned.id}. Install the same clcts, and"
                " the same packages of suites, on both machines."
            )
        return result and replace(result, tag=job.planned.tag, upstream=job.planned.upstream)

    def _is_of(self, job: Job, result: TestResult | None) -> bool:
        test = self._target.catalog.test(job.planned.id)
        if not result or (result.key, result.of_parts) != (job.key, job.planned.parts):
            return False
        if not (test and result.axes.keys() == test.matrix.axes.keys()):
            return not (result.axes or result.cases)
        named = [case.id for case in (*result.cases, *result.improved)]
        named += [test.id + label for label in result.only or ()]
        known = {test.id + label for label in test.matrix.labels()} if named else set()
        axes = {name: list(axis) for name, axis in test.matrix.axes.items()}
        return result.axes == axes and known.issuperset(named)

    def run(self, job: Job) -> TestResult:
        target = self._target
        while True:
            with suppress(LinkLost), target.turn(alone=target.falls.struck(job)) as link:
                job = target.falls.prepared(job, link.boot)
                result = self._ask(link, job, job)
                assert result
                self._latest = (job, link) if result.costs else self._latest
                downs = sum(case.id != EXIT_ID for case in job.fatal)
                target.halt.note_hangs(result.costs.get("hangs", 0) + downs)
                return result

    def close(self) -> TestResult | None:
        """If its last worker was lost with a link, another runs the last test again."""
        target, again = self._target, None
        while self._latest:
            job, its_link = self._latest
            with suppress(LinkLost), target.turn(alone=job.singly) as link:
                if link is its_link:
                    result = self._ask(link, Close(), job) or again
                    return result if result and result.exits else None
            self._latest = None
            again = self.run(job)
        return None

    def retire(self) -> None:
        """The target's processes all end with the link."""


@contextmanager
def target_supervisors(
    catalog: Catalog, request: Request, falls: Falls, halt: Halt, warn: Callable[[str], None]
) -> Iterator[tuple[DeviceRecord, list[TargetSupervisor]]]:
    target = Target(catalog, request, falls, halt, warn)
    try:
        count = min(max(target.opened.supervisors, 1), CHANNELS)
        yield target.opened.device, [TargetSupervisor(target, n) for n in range(count)]
    finally:
        target.link.close()
