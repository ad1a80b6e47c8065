"""A run with a budget comes back to a test in turns, each time for other cases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .results import CaseResult, Status, TestResult, Verdict, badness, costs_of, worst_of


@dataclass
class Reach:
    """How far a budget of so many `seconds` went: of each kind, how many ran and were selected.
    It `is_spent` if the time ended the run."""

    seconds: float
    is_spent: bool
    cases: list[int]
    tests: list[int]
    suites: list[int]

    def __str__(self) -> str:
        counts = {"cases": self.cases, "tests": self.tests, "suites": self.suites}
        cases, tests, suites = (f"{ran} of {of} {kind}" for kind, (ran, of) in counts.items())
        return f"{self.seconds:g} s reached {cases}, in {tests} and {suites}"


def _cases(turn: TestResult) -> list[CaseResult]:
    """A turn in which all skip alike has no record of each."""
    if turn.cases or turn.status is not Status.SKIP:
        return turn.cases
    alike = CaseResult("", Status.SKIP, turn.reason, verdict=Verdict.SKIP, cause=turn.cause)
    return [replace(alike, id=name) for name in turn.case_ids()]


def _joined(turns: Sequence[TestResult]) -> TestResult:
    worst = max(turns, key=badness)
    axes = next((turn.axes for turn in turns if turn.axes), {})
    places = {f"{name}={x}": place for name, axis in axes.items() for place, x in enumerate(axis)}
    labels = {label for turn in turns for label in turn.only or ()}
    is_whole = not labels or len(labels) == replace(worst, axes=axes, only=None).size
    all_skip = {(x.status, x.reason, bool(x.cases)) for x in turns} == {
        (Status.SKIP, worst.reason, False)
    }
    only = sorted(labels, key=lambda label: [places.get(x, 0) for x in label.split("/")])
    return replace(
        worst,
        status=max((turn.status for turn in turns), key=lambda status: status.rank),
        axes=axes,
        only=None if is_whole else only,
        passed=sum(turn.passed for turn in turns),
        cases=[] if all_skip else [case for turn in turns for case in _cases(turn)],
        output="".join(dict.fromkeys(turn.output for turn in turns)),
        seconds=sum(turn.seconds for turn in turns),
        costs=costs_of(turns),
        worst=worst_of(error for turn in turns for error in turn.worst),
        parts=[],
        exits=[one for turn in turns for one in turn.exits],
        avoided=sorted({name for turn in turns for name in turn.avoided}),
        victims={name: symptom for turn in turns for name, symptom in turn.victims.items()},
        spared=sorted({title for turn in turns for title in turn.spared}),
    )


def by_test(results: Iterable[TestResult]) -> list[TestResult]:
    """One result for each test, with the cases of all its turns."""
    turns: dict[str, list[TestResult]] = {}
    for result in results:
        turns.setdefault(result.id, []).append(result)
    return [_joined(own) if own[-1].parts else own[-1] for own in turns.values()]
