"""Turns what happened into a verdict, given what was expected."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from clcts.records import (
    FAILING,
    FAILURES,
    SKIPPED_ON_REQUEST,
    CaseResult,
    DeviceRecord,
    Expectations,
    Status,
    TestResult,
    Verdict,
    test_of,
)
from clcts.runner.plan.selection import is_listed

from .known_bugs import Bug, bugs_of


class Judge:
    def __init__(self, expectations: Expectations, device: DeviceRecord) -> None:
        self._expected = expectations
        self._entries = expectations.entries
        self._unmet = device.unmet
        self._bugs = bugs_of(device.platform, device.driver_version)
        self._flakes = [re.compile(text, re.IGNORECASE) for text in expectations.flakes]
        self._skips = [re.compile(text, re.IGNORECASE) for text in expectations.skips]

    def skips(self, case_id: str) -> bool:
        return is_listed(self._skips, case_id)

    def _bug(self, case_id: str) -> Bug | None:
        return next((bug for bug in self._bugs if bug.covers(case_id)), None)

    def case(self, case: CaseResult) -> CaseResult:
        """Judges a case that did not pass."""
        case.verdict = Verdict.of(case.status)
        if case.status is Status.SKIP and case.message in self._unmet:
            case.status, case.verdict, case.unexpected = Status.FAIL, Verdict.FAIL, True
            case.message += ", which --require asks for"
        elif case.status is Status.SKIP:
            listed = self._entries.get(case.id) if case.id != test_of(case.id) else None
            if listed in (Verdict.PASS, *FAILING) and case.message != SKIPPED_ON_REQUEST:
                case.unexpected = True
                case.message += f" (the baseline says {listed.value})"
        elif case.status not in FAILURES:
            case.unexpected = True
        else:
            self._failure(case)
        return case

    def _failure(self, case: CaseResult) -> None:
        bug = self._bug(case.id)
        if bug and case.status in bug.ends:
            case.known_bug = bug.title
        listed = self._entries.get(case.id) or self._entries.get(test_of(case.id))
        if listed in (case.verdict, Verdict.EXPECTED_FAIL) or (
            case.known_bug and self._expected.known_bugs
        ):
            case.verdict = Verdict.EXPECTED_FAIL
        elif is_listed(self._flakes, case.id):
            case.verdict = Verdict.KNOWN_FLAKE
        else:
            case.unexpected = True

    def flake(self, case: CaseResult) -> None:
        """The case failed unexpectedly, and then passed."""
        listed = self._entries.get(case.id) or self._entries.get(test_of(case.id))
        case.unexpected = listed is not Verdict.FLAKE
        case.verdict = Verdict.FLAKE if case.unexpected else Verdict.KNOWN_FLAKE

    def _unexpected_passes(self, result: TestResult) -> list[CaseResult]:
        """The cases that passed though they were listed as failing."""
        bugs = self._bugs if self._expected.known_bugs else []
        bugs = [b for b in bugs if any(fnmatchcase(result.id, test_of(glob)) for glob in b.cases)]
        if not result.passed or not (bugs or self._entries):
            return []
        recorded = {case.id for case in result.cases}
        found = []
        for case_id in result.case_ids():
            bug = next((bug for bug in bugs if bug.covers(case_id)), None)
            why = ""
            if bug and Status.PASS in bug.ends:
                continue
            if self._entries.get(case_id) in FAILING:
                why = f"the baseline says {self._entries[case_id].value}"
            elif bug:
                why = f"a known bug should fail it: {bug.title}"
            if why and case_id not in recorded and not is_listed(self._flakes, case_id):
                verdict = Verdict.UNEXPECTED_PASS
                found.append(CaseResult(case_id, Status.PASS, why, [], verdict, unexpected=True))
        return found

    def test(self, result: TestResult) -> TestResult:
        """Gives a test whose cases are judged its own status and verdict.

        A `reason` that it already has says why none of its cases could run.
        """
        result.cases = [case for case in result.cases if case.status is not Status.PASS]
        result.cases += self._unexpected_passes(result)
        best = Status.PASS if result.passed else Status.SKIP
        result.status = max([best, *(c.status for c in result.cases)], key=lambda s: s.rank)
        red = [case for case in result.cases if case.unexpected]
        verdicts = [c.verdict for c in red] or [
            Verdict.of(best),
            *(c.verdict for c in result.cases),
        ]
        result.verdict = max(verdicts, key=lambda verdict: verdict.rank)
        result.unexpected = bool(red)
        left_out = sum(case.message == SKIPPED_ON_REQUEST for case in result.cases)
        cannot_run = bool(result.reason) and left_out < len(result.cases)
        if not cannot_run:
            result.reason = result.cases[0].message if result.status is Status.SKIP else ""
        if not red and (cannot_run or (result.only is None and not left_out)):
            self._whole_test(result)
        if not result.passed and result.status is Status.SKIP and not red:
            same = all(case.message == result.cases[0].message for case in result.cases)
            result.cases = [] if same else result.cases
        return result

    def _whole_test(self, result: TestResult) -> None:
        listed = self._entries.get(result.id)
        if listed not in (Verdict.PASS, *FAILING):
            return
        if result.status is Status.SKIP:
            excused = listed is Verdict.PASS and result.id in self._expected.maybe_unrun
            if not excused:
                result.unexpected = True
                result.reason += f" (the baseline says {listed.value})"
        elif listed in FAILING and result.status is Status.PASS:
            result.unexpected = not is_listed(self._flakes, result.id)
            if result.unexpected:
                result.verdict = Verdict.UNEXPECTED_PASS
                result.reason = f"the baseline says {listed.value}"
