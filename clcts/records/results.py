"""How cases and tests went."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field, replace
from enum import Enum

SKIPPED_ON_REQUEST = "listed in --skips"


class Status(str, Enum):
    """What happened, from best to worst."""

    SKIP = "skip"
    PASS = "pass"
    MISSING = "missing"
    FAIL = "fail"
    TIMEOUT = "timeout"
    CRASH = "crash"
    ERROR = "error"

    @property
    def rank(self) -> int:
        return Status._member_names_.index(self.name)


FAILURES = (Status.FAIL, Status.TIMEOUT, Status.CRASH)


class Verdict(str, Enum):
    """What happened, in the light of what was expected. The words are deqp-runner's."""

    SKIP = "Skip"
    PASS = "Pass"
    KNOWN_FLAKE = "KnownFlake"
    EXPECTED_FAIL = "ExpectedFail"
    UNEXPECTED_PASS = "UnexpectedImprovement(Pass)"
    FLAKE = "Flake"
    MISSING = "Missing"
    FAIL = "Fail"
    TIMEOUT = "Timeout"
    CRASH = "Crash"

    @property
    def rank(self) -> int:
        return Verdict._member_names_.index(self.name)

    @staticmethod
    def of(status: Status) -> Verdict:
        """A fault in clcts is no verdict on the driver, so it counts as a missing result."""
        return Verdict.MISSING if status is Status.ERROR else Verdict[status.name]


FAILING = frozenset({Verdict.EXPECTED_FAIL, *map(Verdict.of, FAILURES)})


@dataclass
class CaseResult:
    id: str
    status: Status
    message: str = ""
    details: list[str] = field(default_factory=list)
    verdict: Verdict = Verdict.PASS
    unexpected: bool = False
    known_bug: str = ""
    seed: int = 0
    steps: list[int] | None = None


@dataclass
class TestResult:
    """`cases` holds those that did not simply pass. `only` lists the cases that were selected,
    without the test's id, unless all were. `reason` explains a result that no case does."""

    id: str
    tag: str
    status: Status
    verdict: Verdict
    unexpected: bool = False
    reason: str = ""
    round: int = 0
    axes: dict[str, list[str]] = field(default_factory=dict)
    only: list[str] | None = None
    passed: int = 0
    cases: list[CaseResult] = field(default_factory=list)
    output: str = ""
    seconds: float = 0.0
    costs: dict[str, float] = field(default_factory=dict)

    @property
    def short_name(self) -> str:
        """As upstream names it."""
        return self.id.partition("/")[2].removeprefix("test_")

    def case_ids(self) -> list[str]:
        if self.only is not None:
            return [self.id + label for label in self.only]
        parts = [[f"/{name}={label}" for label in axis] for name, axis in self.axes.items()]
        return [self.id + "".join(labels) for labels in itertools.product(*parts)]

    def joined(self, later: TestResult) -> TestResult:
        """Two rounds as one: each case, and the test, at its worst."""

        def badness(result: CaseResult | TestResult) -> tuple[bool, int, int]:
            return result.unexpected, result.status.rank, result.verdict.rank

        cases = {case.id: case for case in sorted(later.cases + self.cases, key=badness)}
        worst = max(self, later, key=badness)
        return replace(
            worst,
            status=max(self.status, later.status, key=lambda status: status.rank),
            passed=min(self.passed, later.passed),
            cases=list(cases.values()),
            seconds=self.seconds + later.seconds,
        )
