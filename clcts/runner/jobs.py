"""A test as a unit of work, and its state while it runs."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from clcts.harness.cases.settings import Settings
from clcts.harness.cases.suite import Test
from clcts.records import (
    Bug,
    CaseResult,
    Cause,
    Planned,
    Request,
    Status,
    TestResult,
    Verdict,
    result_key,
)

from .devices.discovery import Device


@dataclass(frozen=True)
class Job:
    """One that goes `singly` has a batch for each case. The `fatal` cases have taken the machine
    down, and are only to be judged. With a budget, `part` is its turn, and the jobs of one `lot`
    share kernels."""

    planned: Planned
    round: int = 0
    part: int = 0
    singly: bool = False
    fatal: list[CaseResult] = field(default_factory=list)
    lot: str = ""

    @property
    def key(self) -> str:
        return result_key(self.planned.id, self.round, self.part)

    def result(self, status: Status) -> TestResult:
        """One that is red, and has no cases."""
        planned = self.planned
        result = TestResult(planned.id, planned.tag, status, Verdict.of(status), True)
        result.round, result.upstream = self.round, planned.upstream
        result.only = planned.only if self.lot else None
        result.parts, result.of_parts = [self.part] if self.part else [], planned.parts
        return result


@dataclass
class Running:
    """A test under way. `result` is not judged as a whole yet, `settings` have its seed and the
    piece that its sweep has got to, and `label` is its latest case. `bugs` has its cases' known
    bugs, by label. `other_seeds` has, by id, the seed of each case that ran with another.
    `passed` has the labels of those that did.

    `suspects` are the cases that may have damaged the worker which it has now. `confirmed` has the
    ways of the unexpected failures that came in a sound worker. It `is_wary` once one case has
    been seen to fail all the rest, and a suspect worker is then replaced at once.
    """

    test: Test
    result: TestResult
    settings: Settings
    bugs: dict[str, list[Bug]]
    singly: bool = False
    label: str = ""
    failures: int = 0
    lost_queues: int = 0
    unexpected: Counter[str] = field(default_factory=Counter)
    suspects: list[str] = field(default_factory=list)
    is_wary: bool = False
    confirmed: set[str] = field(default_factory=set)
    other_seeds: dict[str, int] = field(default_factory=dict)
    passed: set[str] = field(default_factory=set)


def whole_skip(test: Test, request: Request, device: Device) -> CaseResult | None:
    """How each case skips, if the test needs no worker to know that."""
    lacking = [need for need in test.needs if not device.info.has(need)]
    if lacking and not device.info.unanswered:  # if the driver would not say, the case must fail
        why = device.info.lacks(lacking)
        return CaseResult("", Status.SKIP, why, cause=Cause.LACKING, lacking=lacking)
    if test.large and not request.large:
        return CaseResult("", Status.SKIP, "it needs gigabytes of memory: add --large")
    return None
