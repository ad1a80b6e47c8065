"""For `--in-process`: what a worker does, in this process, for gdb and valgrind."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

from clcts import system
from clcts.errors import JobProblem
from clcts.harness.cl.watchdog import CASE, Watchdog
from clcts.records import Status

from .client import Outcome
from .executor import Executor
from .process import POLL_SECONDS, Lost, Stopped
from .protocol import Batch, Listing, Load, Message

_Result = TypeVar("_Result")


class InProcess:
    """A crash is not survived, and `kill` replaces nothing. The driver is called on a thread of its
    own, so that its call of exit() can end that thread alone and be reported."""

    def __init__(self, environment: Mapping[str, str], load: Load, stop: threading.Event) -> None:
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
        self._stop = stop
        self._exited = threading.Event()
        self._outcome = Outcome()
        self._watchdog = Watchdog()
        self._thread = ThreadPoolExecutor(1)
        self._executor = Executor(self._take, self._watchdog)
        system.trap_exit(self._exited.set)
        try:
            self._listing = self._call(lambda: self._executor.load(load))
        except Lost as lost:
            self._listing = Listing(problem=str(lost))
        if self._listing.problem:
            raise JobProblem(f"the driver did not load: {self._listing.problem}")

    @property
    def alive(self) -> bool:
        return not self._exited.is_set()

    def _take(self, message: Message) -> None:
        self._outcome.take(message)

    def _call(self, action: Callable[[], _Result]) -> _Result:
        future = self._thread.submit(action)
        while not wait([future], POLL_SECONDS).done:
            if not self.alive:
                raise Lost(Status.CRASH, "the driver called exit()", self._watchdog.shared)
            if self._stop.is_set():
                raise Stopped
        return future.result()

    def _command(self, action: Callable[[], Message]) -> Outcome:
        self._outcome, self._watchdog.shared[CASE] = Outcome(), 0
        try:
            with self._outcome.kept_if_stopped():
                self._take(self._call(action))
        except Lost as lost:
            self._outcome.lose(lost)
        return self._outcome

    def listing(self) -> Listing:
        return self._listing

    def run(self, batch: Batch, on_case: Callable[[int], None]) -> Outcome:
        return self._command(lambda: self._executor.run(batch))

    def close(self) -> Outcome:
        """Runs the driver's exit handlers too, so that no pass is stored ahead of their crash."""
        outcome = self._command(self._executor.close)
        if self.alive:
            with suppress(Lost):
                self._call(system.exit_as_c_does)
        return outcome.as_exit()

    def kill(self) -> None:
        """Does nothing."""
