"""Learns from several runs of one driver which cases vary, and in what ways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from clcts.records import FAILING, CaseResult, Run, Status, TestResult, Verdict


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
        if (test.passed or test.cases) and test.status is not Status.ERROR:
            takes.setdefault(test.id, []).append(test)
    found: dict[str, Ways] = {}
    for tests in takes.values():
        if len(tests) > 1 and any(test.cases for test in tests):
            found |= _of_test(tests)
    return found


def _ways(case: CaseResult) -> Ways:
    verdicts = {Verdict.of(case.status)}
    if case.verdict in (Verdict.FLAKE, Verdict.KNOWN_FLAKE):
        verdicts.add(Verdict.PASS)
    return Ways(verdicts, set(case.symptoms))


def _of_test(tests: Sequence[TestResult]) -> dict[str, Ways]:
    takes = [
        {name: Ways({Verdict.PASS}) for name in test.passed_ids()}
        | {case.id: _ways(case) for case in test.cases}
        for test in tests
    ]
    cases: dict[str, Ways] = {}
    for name, ways in (pair for take in takes for pair in take.items()):
        cases.setdefault(name, Ways()).add(ways)
    varied = {
        name: ways
        for name, ways in cases.items()
        if len(ways.verdicts) > 1 or any(take.get(name, ways) != ways for take in takes)
    }
    # What one unsteady failure has done, any of them may do.
    unsteady = Ways()
    for ways in varied.values():
        unsteady.add(Ways(ways.verdicts & FAILING, ways.symptoms))
    failing = [{name for name, ways in take.items() if ways.verdicts & FAILING} for take in takes]
    flips = any(len(ways.verdicts & FAILING) > 1 for ways in varied.values())
    for name in set().union(*failing) if flips else ():
        if not unsteady.symptoms.isdisjoint(cases[name].symptoms):
            varied[name] = cases[name]
    for name in _where_it_moves(failing, takes):
        varied[name] = cases[name]
        varied[name].add(Ways({Verdict.PASS} | unsteady.verdicts))
    for name in (name for name, ways in cases.items() if Verdict.MISSING in ways.verdicts):
        # clcts gave up before it, so it may end as any of the test's failures did.
        varied[name] = Ways({*cases[name].verdicts, Verdict.PASS} - {Verdict.MISSING})
        for other in set().union(*failing):
            varied[name].add(Ways(cases[other].verdicts & FAILING, cases[other].symptoms))
    for ways in varied.values():
        if ways.verdicts & FAILING:
            ways.add(unsteady)
    return varied


def _where_it_moves(failing: list[set[str]], takes: list[dict[str, Ways]]) -> Iterator[str]:
    """If one run fails cases that another passes, and the other way round too, the failure goes by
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
