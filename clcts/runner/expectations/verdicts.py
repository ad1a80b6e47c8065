"""Turns what happened into a verdict, given what was expected."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from clcts.records import (
    EXIT_ID,
    FAILING,
    FAILURES,
    Bug,
    CaseResult,
    Cause,
    DeviceRecord,
    Request,
    Status,
    TestResult,
    Verdict,
    clean,
    test_of,
)
from clcts.runner.plan.patterns import Patterns

from .known_bugs import bugs_of, neighbours


def _explaining(case: CaseResult, bugs: Iterable[Bug]) -> Bug | None:
    return next((bug for bug in bugs if case.status in bug.ends and bug.covers(case.id)), None)


def _hanging(bugs: Iterable[Bug], test_id: str, labels: Sequence[str]) -> set[str]:
    hangs = (x for x in bugs if set(x.ends) - {Status.PASS} == {Status.TIMEOUT})
    near = [bug for bug in hangs if bug.touches(test_id)]
    return {label for bug in near for label in labels if bug.covers(test_id + label)}


class Judge:
    def __init__(self, request: Request, device: DeviceRecord) -> None:
        self._expected = expected = request.expectations
        self._entries = expected.entries
        self._complete = set(expected.complete)
        self._failing = {test_of(name) for name, v in expected.entries.items() if v in FAILING}
        self._quick = {planned.id for planned in request.plan if planned.is_quick}
        self._required = request.require
        driver = device.platform, device.driver_version
        own, ours = bugs_of(*driver, expected.own_bugs), bugs_of(*driver)
        self._ours, self._bugs = ours, own + ours
        self._expected_bugs = own + ours * expected.known_bugs
        self._neighbours = neighbours(*driver)
        self._flakes = Patterns(expected.flakes)
        self.skips = Patterns(expected.skips).match

    def known_to_hang(self, test_id: str, labels: Sequence[str]) -> set[str]:
        """Those of a test's cases that a known bug must hang, or an expected one may."""
        sure = [bug for bug in self._bugs if Status.PASS not in bug.ends]
        return _hanging([*sure, *self._expected_bugs], test_id, labels)

    def might_hang(self, test_id: str, labels: Sequence[str]) -> set[str]:
        """Those that any known bug may hang, expected or not."""
        return _hanging(self._bugs, test_id, labels)

    def is_harmless(self, case: CaseResult) -> bool:
        """Whether the worker can be trusted after it: it skipped, or is a wrong answer by a known
        bug that never crashes or hangs."""
        if case.status is Status.SKIP:
            return True
        bug = case.symptom and case.symptom.is_only_an_answer and _explaining(case, self._bugs)
        return bool(bug and set(bug.ends) <= {Status.PASS, Status.FAIL})

    def _own_entry(self, case_id: str) -> Verdict | None:
        """The case's entry, unless that is also its test's."""
        return self._entries.get(case_id) if case_id != test_of(case_id) else None

    def case(self, case: CaseResult) -> CaseResult:
        """Judges a case that did not pass."""
        case.verdict = Verdict.of(case.status)
        if required := [feature for feature in case.lacking if feature in self._required]:
            case.status, case.verdict, case.unexpected = Status.FAIL, Verdict.FAIL, True
            case.message += f", and --require asks for {required[0]}"
        elif case.status is Status.SKIP:
            self._skip(case, self._own_entry(case.id))
        elif case.status not in FAILURES:
            case.unexpected = True
        else:
            listed = self._entries.get(case.id) or self._entries.get(test_of(case.id))
            # The baseline's run gave up before this case, for the crashes or hangs beside it.
            unreached = (
                self._own_entry(case.id) is Verdict.MISSING and test_of(case.id) in self._failing
            )
            if unreached and (case.is_hang or case.status is Status.CRASH):
                listed = case.verdict
            self._failure(case, listed, self._flakes.match(case.id), _explaining(case, self._bugs))
        return case

    def exit(self, case: CaseResult, has_own_result: bool, output: str) -> CaseResult:
        """Judges a worker's exit. Of all that excuses the case that it follows, only a confirmed
        bug of ours that may crash excuses this."""
        case.verdict = Verdict.of(case.status)
        listed = self._entries.get(EXIT_ID)
        if not (listed or has_own_result) and self._entries.get(case.id) is case.verdict:
            listed = case.verdict  # as failures.csv names it
        bugs = (bug for bug in self._bugs if bug.covers(EXIT_ID) and bug.says in output)
        bug = next(bugs, _explaining(case, self._ours))
        self._failure(case, listed, listed is Verdict.FLAKE or self._flakes.match(EXIT_ID), bug)
        return case

    def _skip(self, case: CaseResult, listed: Verdict | None) -> None:
        if listed in (Verdict.PASS, *FAILING) and case.cause is not Cause.LISTED:
            case.unexpected = True
            case.message += f" (the baseline says {listed.value})"

    def _failure(
        self, case: CaseResult, listed: Verdict | None, is_flaky: bool, bug: Bug | None
    ) -> None:
        if bug and case.status in bug.ends:
            case.known_bug = clean(bug.text, one_line=True)
        if listed in (case.verdict, Verdict.EXPECTED_FAIL) or (
            case.known_bug and bug in self._expected_bugs
        ):
            case.verdict = Verdict.EXPECTED_FAIL
        elif is_flaky:
            case.verdict = Verdict.KNOWN_FLAKE
        else:
            case.unexpected = True
            for other in self._neighbours:
                if _explaining(case, other.bugs):
                    case.like_bug_of = other.name

    def flake(self, case: CaseResult) -> None:
        """The case failed unexpectedly, and then passed."""
        listed = self._entries.get(case.id) or self._entries.get(test_of(case.id))
        case.unexpected = listed is not Verdict.FLAKE
        case.verdict = Verdict.FLAKE if case.unexpected else Verdict.KNOWN_FLAKE

    def _unexpected_passes(self, result: TestResult) -> list[CaseResult]:
        """The cases that passed though they were listed as failing."""
        bugs = [bug for bug in self._expected_bugs if bug.touches(result.id)]
        found = []
        for case_id in result.passed_ids() if bugs or result.id in self._failing else ():
            bug = next((bug for bug in bugs if bug.covers(case_id)), None)
            why = ""
            if bug and Status.PASS in bug.ends:
                continue
            if self._entries.get(case_id) in FAILING:
                why = f"the baseline says {self._entries[case_id].value}"
            elif bug:
                why = f"a known bug should fail it: {clean(bug.text, one_line=True)}"
            if why and not self._flakes.match(case_id):
                verdict = Verdict.UNEXPECTED_PASS
                found.append(CaseResult(case_id, Status.PASS, why, [], verdict, unexpected=True))
        return found

    def test(self, unjudged: TestResult) -> TestResult:
        """A test whose cases are judged, with its own status and verdict.

        A `reason` that it already has says why none of its cases could run.
        """
        result = replace(unjudged, cases=[*unjudged.cases], improved=[])
        (result.improved if result.lacks_parts else result.cases).extend(
            self._unexpected_passes(unjudged)
        )
        best = Status.PASS if result.passed else Status.SKIP
        result.status = max([best, *(c.status for c in result.cases)], key=lambda s: s.rank)
        left_out = sum(case.cause is Cause.LISTED for case in result.cases)
        cannot_run = bool(result.reason) and left_out < len(result.cases)
        # A quick run has each value of each axis, so if all its cases skip, so would the rest.
        all_skip = result.id in self._quick and result.status is Status.SKIP and not left_out
        is_whole = cannot_run or all_skip or not result.lacks_cases
        if result.id in self._complete and not (is_whole and result.status is Status.SKIP):
            for place, case in enumerate(result.cases):
                if case.status is Status.SKIP and case.id not in self._entries:
                    result.cases[place] = replace(case)
                    self._skip(result.cases[place], Verdict.PASS)
        red = [case for case in result.cases if case.unexpected]
        verdicts = [c.verdict for c in red] or [
            Verdict.of(best),
            *(c.verdict for c in result.cases),
        ]
        result.verdict = max(verdicts, key=lambda verdict: verdict.rank)
        result.unexpected = bool(red)
        if not cannot_run:
            result.reason = result.cases[0].message if result.status is Status.SKIP else ""
        if not red and is_whole:
            self._whole_test(result)
        if result.status is Status.SKIP and not red:
            first = result.cases[0]
            if all((c.message, c.cause) == (first.message, first.cause) for c in result.cases):
                result.cases, result.cause = [], first.cause
        return result

    def _whole_test(self, result: TestResult) -> None:
        listed = self._entries.get(result.id, Verdict.PASS if result.id in self._complete else None)
        if listed not in (Verdict.PASS, *FAILING):
            return
        if result.status is Status.SKIP:
            excused = listed is Verdict.PASS and result.id in self._expected.maybe_unrun
            if not excused:
                result.unexpected = True
                result.reason += f" (the baseline says {listed.value})"
        elif listed in FAILING and result.status is Status.PASS:
            if self._flakes.match(result.id):
                return
            why, verdict = f"the baseline says {listed.value}", Verdict.UNEXPECTED_PASS
            if result.lacks_parts:
                result.improved.append(CaseResult(result.id, Status.PASS, why, [], verdict, True))
            else:
                result.unexpected, result.verdict, result.reason = True, verdict, why
