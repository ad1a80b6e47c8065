"""Whether a worker is kept after what it has run."""

from __future__ import annotations

from enum import Enum, auto

from clcts.harness.cases.suite import Tag, Test
from clcts.records import CaseResult, Request, Status

# For each test. Beyond these a new process for every failure would turn seconds into hours.
REPLACEMENTS = 3


class Next(Enum):
    """What is done with the worker. One that is closed has its exit checked."""

    KEEP = auto()
    CLOSE = auto()
    KILL = auto()


class Isolation:
    """For one test. A harm is a failure that may have damaged the worker, which `is_suspect` if it
    has gone on after one. `confirmed` has the symptoms of unexpected failures in a sound worker."""

    def __init__(self, test: Test, request: Request) -> None:
        self._test = test
        self._request = request
        self._harms = 0
        self._piece_had_harm = False
        self._is_damaged = False
        self.is_suspect = False
        self.confirmed: set[str] = set()
        self.lost_queues = 0

    @property
    def stops_at_failure(self) -> bool:
        """Whether the next batch ends at its first failure, so that the worker can be replaced."""
        is_careful = self._harms < REPLACEMENTS or self._test.tag is Tag.VALIDATION
        return (is_careful and not self._test.only_computes) or self._request.fail_fast

    def may_be_victim(self, case: CaseResult) -> bool:
        """Whether it goes wrong in a new way, perhaps for the damage of an earlier failure."""
        is_new = case.status is not Status.FAIL or not self.confirmed >= {*case.symptoms}
        return self.is_suspect and case.unexpected and is_new and not case.is_hang

    def after_batch(self, harms: int, is_unexpected: bool, lost_queue: bool) -> Next:
        stopped_at_failure = self.stops_at_failure
        self._harms += harms
        self._piece_had_harm |= harms > 0
        if self._test.throwaway:
            return Next.KEEP
        self._is_damaged |= harms > 0
        if lost_queue:  # every later case there would fail, and so would its exit
            self.lost_queues += 1
            self._is_damaged = False
            return Next.KILL
        if stopped_at_failure and (self._is_damaged or is_unexpected):
            self._is_damaged = False
            return Next.CLOSE
        return Next.KEEP

    def after_cases(self, is_sweeping: bool) -> Next:
        """Once all the cases have run, or all have run on one piece of a sweep."""
        is_due = self._harms > REPLACEMENTS or self._request.isolate
        closes = self._is_damaged or (is_due and (self._piece_had_harm or not is_sweeping))
        self._is_damaged = self._piece_had_harm = False
        return Next.CLOSE if closes else Next.KEEP
