"""Turns what happened into a verdict, given what was expected."""

from __future__ import annotations

from collections.abc import Sequence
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
    is_output,
    others_than,
    test_of,
)
from clcts.runner.plan.patterns import Patterns

from .bug_index import BugIndex
from .known_bugs import bugs_of, neighbours


def _explaining(case: CaseResult, bugs: Sequence[Bug], output: str) -> Bug | None:
    """What the driver says is in its output, or in the build log among the case's details."""
    printed = "\n".join([output, *case.details])
    return next((bug for bug in bugs if bug.accounts_for(case, printed)), None)


def _signs(bug: Bug) -> str:
    """How one of its cases would have gone wrong."""
    signs = [" or ".join(bug.symptoms or [end.value for end in bug.ends if end in FAILURES])]
    if bug.most_ulps is not None:
        signs.append(f"at most {bug.most_ulps:g} ULP outside the range")
    if bug.says:
        signs.append(f"with the output '{bug.says}'")
    return clean(", ".join(signs), one_line=True)[:300]


class Judge:
    """`avoided` has the constructs that random kernels are to leave out."""

    def __init__(self, request: Request, device: DeviceRecord) -> None:
        self._expected = expected = request.expectations
        self._entries = expected.entries
        self._complete = set(expected.complete)
        self._failing = {test_of(name) for name, v in expected.entries.items() if v in FAILING}
        # A budget's turn has only some of a test's quick cases.
        self._quick = {x.id for x in request.plan if x.is_quick and not request.budget}
        self._required = request.require
        own, ours = (bugs_of(device, x, request) for x in (expected.own_bugs, None))
        self._known = BugIndex(own + ours)
        self.expected_bugs = self._known if expected.known_bugs else BugIndex(own)
        self._is_expected = set(map(id, self.expected_bugs.bugs))
        self._neighbours = {other.name: BugIndex(other.bugs) for other in neighbours(device)}
        self._flakes = Patterns(expected.flakes)
        self.skips = Patterns(expected.skips).match
        named = (name for bug in self.expected_bugs.bugs for name in bug.avoid)
        self.avoided = sorted({*request.avoid, *named})

    def bugs_by_label(self, test_id: str, labels: Sequence[str]) -> dict[str, list[Bug]]:
        """For those of a test's cases that have any, expected or not."""
        if not self._known.touches(test_id):
            return {}
        return {label: bugs for label in labels if (bugs := self._known.of(test_id + label))}

    def is_sure_to_hang(self, bug: Bug) -> bool:
        """Whether it must hang its cases, or is expected and may."""
        return bug.is_hang and (id(bug) in self._is_expected or not bug.may_pass)

    def is_listed_hang(self, case_id: str) -> bool:
        return self._entries.get(case_id) is Verdict.TIMEOUT

    def may_be_flake(self, case: CaseResult) -> bool:
        """Whether the baseline would excuse it, if it passed again."""
        return self._entry(case.id)[0] is Verdict.FLAKE

    def listed_passes(self, result: TestResult) -> list[str]:
        """The ids of its passes that the baseline would call unexpected."""
        names = result.passed_ids() if result.id in self._failing else ()
        listed = (name for name in names if self._entries.get(name) in FAILING)
        return [x for x in listed if not (self._may_end(x, Verdict.PASS) or self._flakes.match(x))]

    def _own_entry(self, case_id: str) -> Verdict | None:
        """The case's entry, unless that is also its test's."""
        return self._entries.get(case_id) if case_id != test_of(case_id) else None

    def case(self, case: CaseResult, output: str = "") -> CaseResult:
        """Judges a case that did not pass, during which the driver printed `output`."""
        case.verdict = Verdict.of(case.status)
        if required := [feature for feature in case.lacking if feature in self._required]:
            case.status, case.verdict, case.unexpected = Status.FAIL, Verdict.FAIL, True
            case.message += f", and --require asks for {required[0]}"
        elif case.status is Status.SKIP:
            self._skip(case, self._own_entry(case.id))
        elif case.status not in FAILURES:
            case.unexpected = True
        else:
            self._failure(case, self._known.of(case.id), output)
        return case

    def exit(self, case: CaseResult, output: str, suspects: Sequence[str] = ()) -> CaseResult:
        """Judges a worker's exit. Nothing that excuses a case excuses this, except a bug of one of
        the `suspects` which has the very symptom."""
        case.verdict = Verdict.of(case.status)
        bugs = self._known.of(EXIT_ID)
        bugs += [bug for name in suspects for bug in self._known.of(name) if bug.symptoms]
        self._failure(case, bugs, output)
        if case.unexpected:  # no rerun can show that an exit is a flake
            self.flake(case, is_seen=False)
        return case

    def _skip(self, case: CaseResult, listed: Verdict | None) -> None:
        is_allowed = case.cause is Cause.LISTED or self._may_end(case.id, Verdict.SKIP)
        if listed in (Verdict.PASS, *FAILING) and not is_allowed:
            case.unexpected = True
            case.message += f" (the baseline says {listed.value})"

    def _entry(self, case_id: str) -> tuple[Verdict | None, list[str]]:
        """The case's or else its test's, with the symptoms that it has."""
        name = case_id if case_id in self._entries else test_of(case_id)
        return self._entries.get(name), self._expected.symptoms.get(name, [])

    def _is_listed(self, case: CaseResult) -> bool:
        """Whether the baseline has a failure's status."""
        listed, _ = self._entry(case.id)
        # The baseline's run gave up before this case, for the crashes or hangs beside it.
        if self._own_entry(case.id) is Verdict.MISSING and test_of(case.id) in self._failing:
            return case.is_hang or case.status is Status.CRASH
        return listed in (case.verdict, Verdict.EXPECTED_FAIL) or self._may_end(
            case.id, case.verdict
        )

    def _may_end(self, name: str, verdict: Verdict) -> bool:
        """Whether that is among the ways of a case that varies, or of its test."""
        own = name if name in self._entries else test_of(name)
        return verdict in self._expected.varies.get(own, ())

    def _failure(self, case: CaseResult, bugs: Sequence[Bug], output: str) -> None:
        _, symptoms = self._entry(case.id)
        is_listed, bug = self._is_listed(case), _explaining(case, bugs, output)
        if bug:
            case.known_bug = clean(bug.text, one_line=True)
        if id(bug) in self._is_expected or (is_listed and not others_than(case.symptoms, symptoms)):
            case.verdict = Verdict.EXPECTED_FAIL
        elif self._flakes.match(case.id) and not others_than(case.symptoms, []):
            case.verdict = Verdict.KNOWN_FLAKE
        else:
            case.unexpected = True
            if is_listed:
                case.expected = f"the baseline has {' and '.join(symptoms) or 'one failure'}"
            elif bugs and not bug:
                case.expected = f"its known bug has {_signs(bugs[0])}"
            for name, other in self._neighbours.items():
                if _explaining(case, other.of(case.id), output):
                    case.like_bug_of = name

    def flake(self, case: CaseResult, is_seen: bool = True) -> None:
        """The case failed unexpectedly. If the flake `is_seen`, it then passed."""
        listed, symptoms = self._entry(case.id)
        reports = [text for text in case.symptoms if is_output(text)]
        if listed is Verdict.FLAKE and not others_than(reports, symptoms):
            case.unexpected, case.verdict = False, Verdict.KNOWN_FLAKE
        elif is_seen:
            case.verdict = Verdict.FLAKE

    def _unexpected_passes(self, result: TestResult) -> list[CaseResult]:
        """The cases that passed though they were listed as failing."""
        found = []
        is_touched = self.expected_bugs.touches(result.id) or result.id in self._failing
        for case_id in result.passed_ids() if is_touched else ():
            bug = next(iter(self.expected_bugs.of(case_id)), None)
            why = ""
            if (bug and bug.may_pass) or self._may_end(case_id, Verdict.PASS):
                continue
            if self._entries.get(case_id) in FAILING:
                why = f"the baseline says {self._entries[case_id].value}"
            elif bug:
                why = f"a known bug should fail it: {clean(bug.text, one_line=True)}"
            if why and not self._flakes.match(case_id):
                verdict = Verdict.UNEXPECTED_PASS
                found.append(CaseResult(case_id, Status.PASS, why, [], verdict, unexpected=True))
        return found

    def _spared(self, result: TestResult) -> list[str]:
        names = result.passed_ids() if self.expected_bugs.touches(result.id) else ()
        bugs = (bug for name in names for bug in self.expected_bugs.of(name) if bug.may_pass)
        return sorted({clean(bug.text, one_line=True) for bug in bugs})

    def test(self, unjudged: TestResult) -> TestResult:
        """A test whose cases are judged, with its own status and verdict.

        A `reason` that it already has says why none of its cases could run.
        """
        result = replace(unjudged, cases=[*unjudged.cases], improved=[])
        result.spared = self._spared(unjudged)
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
            is_alike = all(
                (c.message, c.cause) == (first.message, first.cause) for c in result.cases
            )
            if is_alike and first.cause is not Cause.NOT_COMPILED:  # the summary counts those
                result.cases, result.cause = [], first.cause
        return result

    def _whole_test(self, result: TestResult) -> None:
        listed = self._entries.get(result.id, Verdict.PASS if result.id in self._complete else None)
        if listed not in (Verdict.PASS, *FAILING) or self._may_end(result.id, result.verdict):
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
