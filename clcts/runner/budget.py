"""For `--budget`: the jobs in their fixed order, and the clock that ends the run."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from time import monotonic

from clcts.records import Request, TestResult

from .jobs import Job
from .plan.catalog import Catalog
from .plan.order import turns_of
from .scheduler import Schedule
from .worker.halt import Halt

# As shares of the budget: when the last job may start, and when those that still run are cut off.
# Workers must then exit, and the files be written, which takes about so many seconds.
LAST_START, CUT_OFF, ENDING_SECONDS = 0.98, 1.04, 0.4
# A job that is cut off after this share of the budget, and so many seconds, may have hung.
STALLED_SHARE, STALLED_SECONDS = 0.15, 3


class Budget:
    """It `is_up` once no more jobs may start, and `has_cut_off` any that still ran later."""

    def __init__(self, catalog: Catalog, request: Request, began: float) -> None:
        assert request.budget
        self._catalog, self._request = catalog, request
        self._seconds, self._began = request.budget, began or monotonic()
        self._schedule: Schedule | None = None
        self._running: dict[str, tuple[str, float]] = {}
        self.is_up = self.has_cut_off = False

    @cached_property
    def jobs(self) -> list[Job]:
        turns = enumerate(turns_of(self._catalog, self._request.share()), 1)
        return [
            Job(replace(turn.planned, only=turn.labels), part=number, lot=str(turn.lot))
            for number, turn in turns
        ]

    @contextmanager
    def armed(self, halt: Halt) -> Iterator[None]:
        def after(share: float) -> float:
            return self._began + share * self._seconds - ENDING_SECONDS - monotonic()

        timers = (
            threading.Timer(after(LAST_START), self._close, [halt]),
            threading.Timer(after(CUT_OFF), self._cut_off, [halt]),
        )
        for timer in timers:
            timer.start()
        try:
            yield
        finally:
            for timer in timers:
                timer.cancel()

    def _close(self, halt: Halt) -> None:
        self.is_up |= not halt.is_set()
        if self._schedule:
            self._schedule.close()

    def _cut_off(self, halt: Halt) -> None:
        self._close(halt)
        self.has_cut_off = not halt.is_set()
        halt.set()

    def ends(self, schedule: Schedule) -> None:
        self._schedule = schedule
        if self.is_up:
            schedule.close()

    def started(self, job: Job) -> None:
        self._running[job.key] = job.planned.id, monotonic()

    def finished(self, result: TestResult) -> None:
        self._running.pop(result.key, None)

    def stalled(self) -> dict[str, float]:
        """The tests that were cut off after a long time, each with its seconds."""
        least = max(STALLED_SHARE * self._seconds, STALLED_SECONDS)
        ages = {name: monotonic() - start for name, start in self._running.values()}
        return {name: age for name, age in ages.items() if age > least}
