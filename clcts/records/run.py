"""A whole run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from enum import Enum

from .ids import suite_of
from .request import Request
from .results import CaseResult, Cause, Status, TestResult, Verdict
from .turns import Reach, by_test

FORMAT_VERSION = 3

# Ids for what is no test: a worker's orderly exit, and each --require that is not met.
EXIT_ID = "driver/exit"
REQUIRE = "require"


class Stop(str, Enum):
    """Why a run ended before its time."""

    NONE = ""
    SIGNAL = "signal"
    MAX_TIME = "max_time"
    HANGS = "hangs"
    DRIVER_EXIT = "driver_exit"
    PROBLEM = "problem"


@dataclass
class DeviceRecord:
    """`unmet` says, for each `--require` that the device does not meet, why not. `may_pass` has
    the titles of the expected bugs that may pass, and all of whose cases are selected. `untested`
    has the extensions that it advertises and that no test exercises. `host` is the kind of machine
    that it is on, such as `aarch64-linux-gnu` or `win-amd64`."""

    spec: str
    name: str
    vendor: str
    platform: str
    version: str
    c_version: str
    driver_version: str
    library: str
    library_sha256: str = ""
    unmet: list[str] = field(default_factory=list)
    may_pass: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    host: str = ""

    @property
    def kind(self) -> str:
        return self.spec.partition(":")[0]

    @property
    def identity(self) -> str:
        """Development builds share version strings, so the library's hash is part of it."""
        build = f", library {self.library_sha256[:12]}" if self.library_sha256 else ""
        return f"{self.name} ({self.platform} {self.driver_version}{build})"


@dataclass
class Run:
    """If its budget `is_spent`, what it did not reach is not missing."""

    request: Request
    device: DeviceRecord | None = None
    started: str = ""
    results: dict[str, TestResult] = field(default_factory=dict)
    stopped: Stop = Stop.NONE
    withheld: dict[str, TestResult] = field(default_factory=dict)
    is_spent: bool = False

    def add(self, result: TestResult) -> None:
        """A later result for the same test, round and part replaces an earlier one."""
        self.results[result.key] = result

    def withhold(self, key: str) -> None:
        """Takes a result back until it is restored or replaced. A red one stands."""
        if not self.results[key].makes_red:
            self.withheld[key] = self.results.pop(key)

    def restore(self, key: str) -> None:
        if result := self.withheld.pop(key, None):
            self.results.setdefault(key, result)

    def spend(self) -> None:
        """Nothing will run again, so what was withheld counts."""
        self.is_spent = True
        for key in [*self.withheld]:
            self.restore(key)

    def in_order(self) -> list[TestResult]:
        place = {test.id: index for index, test in enumerate(self.request.plan)}
        return sorted(self.results.values(), key=lambda r: (r.round, place.get(r.id, 0), r.parts))

    def settled(self) -> Run:
        """The same, but with a budget's turns joined."""
        if not self.request.budget:
            return self
        return replace(self, results={x.key: x for x in by_test(self.in_order())})

    def reach(self) -> Reach | None:
        if not self.request.budget:
            return None
        ran, share = [*self.results.values()], self.request.share()
        names = [{test.id for test in ran}, {test.id for test in share}]
        cases = [sum(test.size for test in ran), sum(test.size for test in share)]
        suites = [len(set(map(suite_of, some))) for some in names]
        return Reach(self.request.budget, self.is_spent, cases, [*map(len, names)], suites)

    def tests(self) -> list[TestResult]:
        """One result for each planned test, its rounds and parts joined. One that lacks any, and is
        not already worse, is missing. Last comes `driver/exit`, if a worker's exit went wrong."""
        joined: dict[str, TestResult] = {}
        rounds: dict[str, int] = {}
        for result in by_test(self.in_order()) if self.request.budget else self.in_order():
            earlier = joined.get(result.id)
            joined[result.id] = earlier.joined(result) if earlier else result
            rounds[result.id] = rounds.get(result.id, 0) + max(len(result.parts), 1)
        tests = []
        for planned in self.request.share():
            if self.is_spent and planned.id not in joined:
                continue
            test = joined.get(planned.id) or TestResult(
                planned.id, planned.tag, Status.PASS, Verdict.PASS
            )
            test, due = test.settled(), self.request.repeat * len(self.request.parts_of(planned))
            lacks_turns = not self.is_spent and test.size < planned.size
            if (rounds.get(planned.id, 0) < due or lacks_turns) and not test.unexpected:
                test = replace(
                    test,
                    status=Status.MISSING,
                    verdict=Verdict.MISSING,
                    unexpected=True,
                    reason="not run",
                    cause=Cause.NOT_RUN,
                )
            tests.append(replace(test, upstream=planned.upstream) if planned.upstream else test)
        exits = [one for test in tests for one in test.exits]
        return [*tests, _exit_test(exits)] if exits else tests

    def unmet(self) -> dict[str, str]:
        """The reason for each --require that is not met, by an id made from it."""
        reasons = self.device.unmet if self.device else []
        return {f"{REQUIRE}/{re.sub(r'[^a-z0-9]+', '_', why.lower())}": why for why in reasons}

    def exit_code(self) -> int:
        if self.stopped is Stop.SIGNAL:
            return 130
        tests = self.tests()
        if any(test.status is Status.ERROR for test in tests):
            return 3
        is_lost = any(x.cause is Cause.NOT_COMPILED for test in tests for x in test.cases)
        if is_lost and all(test.status is Status.SKIP for test in tests):
            return 3
        if self.is_spent and not any(test.passed or test.makes_red for test in tests):
            return int(bool(self.unmet())) or 3  # nothing was checked
        return int(any(test.unexpected for test in tests) or bool(self.unmet()))


def _exit_test(exits: list[CaseResult]) -> TestResult:
    """It has one case for each way in which they went wrong, the worst first."""
    ranked = sorted(exits, key=lambda one: (not one.unexpected, -one.status.rank))
    ways: dict[tuple[object, ...], CaseResult] = {}
    for one in ranked:
        ways.setdefault((one.verdict, *one.symptoms), one)
    worst = ranked[0]
    test = TestResult(EXIT_ID, "", worst.status, worst.verdict, worst.unexpected, upstream=EXIT_ID)
    return replace(test, cases=list(ways.values()))
