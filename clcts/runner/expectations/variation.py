"""Learns from several runs of one driver which cases vary, and in what ways."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from clcts.records import (
    EXIT_ID,
    FAILING,
    CaseResult,
    Cause,
    Run,
    Status,
    TestResult,
    Verdict,
    is_output,
)
from clcts.report.compare import happened
from clcts.report.signatures import DATA_CHECKS

STRAY_BYTES = "check:expect_guards"
_DATA = tuple(f"check:{name}" for name in DATA_CHECKS)


@dataclass
class Ways:
    """How a case may end."""

    verdicts: set[Verdict] = field(default_factory=set)
    symptoms: set[str] = field(default_factory=set)

    def add(self, other: Ways) -> None:
        self.verdicts |= other.verdicts
        self.symptoms |= other.symptoms


def varying(runs: Sequence[Run]) -> dict[str, Ways]:
    """By id, for the cases that did not end alike each time, and for those like them."""
    takes: dict[str, list[TestResult]] = {}
    for test in (test for run in runs for test in run.tests()):
        has_run = test.passed or test.cases or test.status is Status.SKIP
        is_usable = test.status is not Status.ERROR and test.cause is not Cause.LISTED
        if has_run and is_usable and not test.lacks_parts:
            takes.setdefault(test.id, []).append(test)
    found: dict[str, Ways] = {}
    for name, tests in takes.items():
        skips = {test.status is Status.SKIP for test in tests if not test.is_partial}
        if len(skips) > 1:
            found[name] = Ways({Verdict.SKIP, Verdict.PASS})
        if len(skips) > 1 or (len(tests) > 1 and any(test.cases for test in tests)):
            found |= _of_test(tests)
    if any(STRAY_BYTES in ways.symptoms for ways in found.values()):
        # A worker may die of stray bytes only as it exits.
        found[EXIT_ID] = Ways({Verdict.PASS, Verdict.CRASH}, {"crash:exit"})
        for case in (case for test in takes.get(EXIT_ID, ()) for case in test.cases):
            found[EXIT_ID].add(_ways(case))
    return found


def _take(test: TestResult) -> dict[str, Ways]:
    if test.status is Status.SKIP:
        return {name: Ways({Verdict.SKIP}) for name in test.case_ids()}
    passed = {name: Ways({Verdict.PASS}) for name in test.passed_ids()}
    return passed | {case.id: _ways(case) for case in test.cases}


def _ways(case: CaseResult) -> Ways:
    verdict = happened(case)
    own = (x for x in case.symptoms if verdict is not Verdict.FLAKE or is_output(x))
    return Ways({verdict}, set(own))


def _of_test(tests: Sequence[TestResult]) -> dict[str, Ways]:
    takes = [_take(test) for test in tests]
    cases: dict[str, Ways] = {}
    for name, ways in (pair for take in takes for pair in take.items()):
        cases.setdefault(name, Ways()).add(ways)
    varied = {
        name: ways
        for name, ways in cases.items()
        if len(ways.verdicts) > 1 or any(take.get(name, ways) != ways for take in takes)
    }
    # What one unsteady failure has done, any of them may do.
    unsteady = _failures_of(varied.values())
    failing = [{name for name, ways in take.items() if ways.verdicts & FAILING} for take in takes]
    ever_failing = set[str]().union(*failing)
    if any(len(ways.verdicts & FAILING) > 1 for ways in varied.values()):
        varied |= {x: cases[x] for x in ever_failing if unsteady.symptoms & cases[x].symptoms}
    if any(map(_overwrites_memory, varied.values())):
        # Where stray bytes land is chance, and so is whether the process survives them.
        unsteady.symptoms.add(STRAY_BYTES)
        varied |= {x: cases[x] for x in ever_failing if Verdict.CRASH in cases[x].verdicts}
    for name in _where_it_moves(failing, takes):
        varied[name] = cases[name]
        varied[name].add(Ways({Verdict.PASS} | unsteady.verdicts))
    for name in (name for name, ways in cases.items() if Verdict.MISSING in ways.verdicts):
        # clcts gave up before it, so it may end as any of the test's failures did.
        varied[name] = Ways({*cases[name].verdicts, Verdict.PASS} - {Verdict.MISSING})
        varied[name].add(_failures_of(cases[other] for other in ever_failing))
    for ways in varied.values():
        if ways.verdicts & FAILING:
            ways.add(unsteady)
        _settle_flake(ways)
    return varied


def _overwrites_memory(ways: Ways) -> bool:
    """Whether a case gave wrong data in one run and crashed in another."""
    return Verdict.CRASH in ways.verdicts and any(x.startswith(_DATA) for x in ways.symptoms)


def _failures_of(some: Iterable[Ways]) -> Ways:
    found = Ways()
    for ways in some:
        found.add(Ways(ways.verdicts & FAILING, ways.symptoms))
    return found


def _settle_flake(ways: Ways) -> None:
    """A `Flake` is excused only if it passes again, so it cannot stand beside a lasting failure."""
    if Verdict.FLAKE in ways.verdicts and ways.verdicts <= {Verdict.FLAKE, Verdict.PASS}:
        ways.verdicts = {Verdict.FLAKE}
    elif Verdict.FLAKE in ways.verdicts:
        ways.verdicts = {*ways.verdicts, Verdict.PASS} - {Verdict.FLAKE}


def _where_it_moves(failing: list[set[str]], takes: list[dict[str, Ways]]) -> Iterator[str]:
    """If two runs each fail cases that another passes, and not the same ones, the failure goes by
    the data. It may then strike any case that has the values which it kept to in every run."""
    passing = [{x for x, ways in take.items() if Verdict.PASS in ways.verdicts} for take in takes]
    moved = [own & set().union(*passing) for own in failing]
    moved = [some for some in moved if some]
    if len(moved) < 2 or all(some == moved[0] for some in moved):
        return
    values = [
        [set(x) for x in zip(*(name.split("/") for name in some), strict=True)] for some in moved
    ]
    kept = [
        axis[0] if axis.count(axis[0]) == len(axis) else None for axis in zip(*values, strict=True)
    ]
    for name in set().union(*passing, *failing):
        if all(not some or part in some for part, some in zip(name.split("/"), kept, strict=True)):
            yield name
