"""How cases and tests went."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from .symptoms import Symptom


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


class Cause(str, Enum):
    """Why a result has its status, where that decides anything. Messages are only for people."""

    NONE = ""
    LACKING = "lacking"  # skipped, as the device lacks a feature
    LISTED = "listed"  # skipped, as --skips lists it
    NOT_COMPILED = "not_compiled"  # skipped, as the offline compiler or the validator failed
    NOT_RUN = "not_run"  # missing, as the run ended first
    GAVE_UP = "gave_up"  # missing, after too many crashes or hangs
    OVERDUE = "overdue"  # failed, after waiting for the whole of --timeout
    EXIT = "exit"  # went wrong while its worker closed


# Such a case would have run on this device.
LEFT_OUT = (Cause.LISTED, Cause.NOT_COMPILED)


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

    @staticmethod
    def from_word(word: str) -> Verdict | None:
        """What happened, according to a word in a file of ours, deqp-runner's or upstream's."""
        improved = re.fullmatch(r"unexpectedimprovement\((\w+)\)", word := word.strip().lower())
        return _WORDS.get(improved[1] if improved else word)


_WORDS = {verdict.value.lower(): verdict for verdict in Verdict} | {
    "knownflake": Verdict.FLAKE,
    "unexpectedpass": Verdict.PASS,
    "warn": Verdict.PASS,
}

FAILING = frozenset({Verdict.EXPECTED_FAIL, *map(Verdict.of, FAILURES)})


@dataclass
class Pictures:
    """Part of an image, from the texel at `corner`. Each picture is rows of `width` RGBA pixels, in
    Base64: first the colours, and then as many rows for alpha."""

    corner: list[int]
    width: int
    expected: str
    actual: str
    difference: str


@dataclass
class CaseResult:
    """`lacking` has the features that a skipped case needs. `package` is whose test it is, for an
    `error` in a suite that is not ours. `like_bug_of` is a neighbouring driver version, one of
    whose known bugs it matches. `also` has the texts of its further symptoms, from its clean-up
    or from --fail-on-output. `expected` says how it would have had to fail to be excused. It
    `avoided` some constructs, as --avoid would. It `is_unexamined` if it was to be run again, but
    the time for that was spent. `kernel_log` has the lines that a target logged while it ran.

    A worker's exit has the tests that the worker `served`, and the case that it came `after`. It
    `recurs` if that case alone has the same effect."""

    id: str
    status: Status
    message: str = ""
    details: list[str] = field(default_factory=list)
    verdict: Verdict = Verdict.PASS
    unexpected: bool = False
    known_bug: str = ""
    seed: int = 0
    steps: list[int] | None = None
    cause: Cause = Cause.NONE
    lacking: list[str] = field(default_factory=list)
    package: str = ""
    pictures: Pictures | None = None
    symptom: Symptom | None = None
    like_bug_of: str = ""
    also: list[str] = field(default_factory=list)
    expected: str = ""
    avoided: list[str] = field(default_factory=list)
    served: list[str] = field(default_factory=list)
    after: str = ""
    recurs: bool = False
    is_unexamined: bool = False
    kernel_log: list[str] = field(default_factory=list)

    @property
    def symptoms(self) -> list[str]:
        """The texts of them all."""
        return [self.symptom.text, *self.also] if self.symptom and self.symptom.text else []

    @property
    def is_hang(self) -> bool:
        return self.status is Status.TIMEOUT or self.cause is Cause.OVERDUE


def result_key(test_id: str, round: int, part: int = 0) -> str:
    return f"{round} {test_id} {part}" if part else f"{round} {test_id}"


@dataclass
class WorstError:
    """The largest error of a function and its limit, in ULP, with the case and the inputs that gave
    it. None stands for infinity."""

    name: str
    ulps: float | None
    limit: float | None
    case: str
    inputs: str

    @property
    def size(self) -> float:
        return math.inf if self.ulps is None else self.ulps


def worst_of(errors: Iterable[WorstError]) -> list[WorstError]:
    """One for each name."""
    worst: dict[str, WorstError] = {}
    for error in errors:
        worst[error.name] = max(worst.get(error.name, error), error, key=lambda x: x.size)
    return list(worst.values())


@dataclass
class TestResult:
    """`cases` holds those that did not simply pass. `only` lists the cases that were selected,
    without the test's id, unless all were. `reason` and `cause` explain a result that no case does.
    Of a sweep that has `of_parts`, it covers the `parts` that are listed. `improved` then has the
    unexpected passes, which count only if they come in every part. In a run with a budget, `parts`
    has the number of its turn.

    `exits` are those of workers that went wrong during the test or just after it. They have no
    part in its own status. `avoided` has the constructs that any of its kernels left out.
    `victims` has the symptom of each case that went wrong after another had, and then passed in a
    fresh process. `spared` has the titles of the bugs that may pass, and did in some case.
    """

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
    cause: Cause = Cause.NONE
    upstream: str = ""
    worst: list[WorstError] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)
    of_parts: int = 0
    improved: list[CaseResult] = field(default_factory=list)
    exits: list[CaseResult] = field(default_factory=list)
    avoided: list[str] = field(default_factory=list)
    victims: dict[str, str] = field(default_factory=dict)
    spared: list[str] = field(default_factory=list)

    @property
    def makes_red(self) -> bool:
        """Whether it does so to the run, itself or by an exit."""
        return self.unexpected or any(one.unexpected for one in self.exits)

    @property
    def key(self) -> str:
        return result_key(self.id, self.round, min(self.parts, default=0))

    @property
    def lacks_parts(self) -> bool:
        return len(self.parts) < self.of_parts

    @property
    def short_name(self) -> str:
        """As upstream names it."""
        return self.upstream or self.id.partition("/")[2].removeprefix("test_")

    @property
    def lacks_cases(self) -> bool:
        return self.only is not None or any(case.cause in LEFT_OUT for case in self.cases)

    @property
    def is_partial(self) -> bool:
        """Whether some of its cases or parts were left out, but not all."""
        return self.lacks_cases or self.lacks_parts

    def settled(self) -> TestResult:
        """With the unexpected passes among its cases, if it has all its parts."""
        if self.lacks_parts or not self.improved:
            return self
        verdict = self.verdict if self.unexpected else Verdict.UNEXPECTED_PASS
        cases = self.cases + self.improved
        return replace(self, cases=cases, improved=[], verdict=verdict, unexpected=True)

    def passed_ids(self) -> list[str]:
        others = {case.id for case in self.cases if case.status is not Status.PASS}
        return [name for name in self.case_ids() if name not in others] if self.passed else []

    def case_ids(self) -> list[str]:
        if self.only is not None:
            return [self.id + label for label in self.only]
        parts = [[f"/{name}={label}" for label in axis] for name, axis in self.axes.items()]
        return [self.id + "".join(labels) for labels in itertools.product(*parts)]

    @property
    def size(self) -> int:
        """How many cases it has."""
        return math.prod(map(len, self.axes.values())) if self.only is None else len(self.only)

    def joined(self, later: TestResult) -> TestResult:
        """Two rounds or parts as one: each case, and the test, at its worst."""
        ranked = sorted(later.cases + self.cases, key=badness)
        cases = {case.id: case for case in ranked}
        worst = max(self, later, key=badness)
        others = {case.id for case in cases.values() if case.status is not Status.PASS}
        improved = {case.id for case in later.improved}
        return replace(
            worst,
            status=max(self.status, later.status, key=lambda status: status.rank),
            passed=min(self.passed, later.passed, max(len(worst.case_ids()) - len(others), 0)),
            improved=[case for case in self.improved if case.id in improved],
            only=None if None in (self.only, later.only) else worst.only,
            cases=list(cases.values()),
            seconds=self.seconds + later.seconds,
            costs=costs_of([self, later]),
            worst=worst_of(self.worst + later.worst),
            parts=sorted({*self.parts, *later.parts}),
            exits=self.exits + later.exits,
            victims=self.victims | later.victims,
        )


def badness(result: CaseResult | TestResult) -> tuple[bool, int, int]:
    return result.unexpected, result.status.rank, result.verdict.rank


def costs_of(results: Sequence[TestResult]) -> dict[str, float]:
    return {
        name: (max if name == "peak_memory" else sum)(x.costs.get(name, 0) for x in results)
        for name in dict.fromkeys(name for result in results for name in result.costs)
    }
