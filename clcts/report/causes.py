"""Groups a run's unexpected results by what seems to cause them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from clcts.records import FAILURES, CaseResult, Status, Symptom, TestResult, suite_of, test_of

# A value of an axis makes a group if it marks out at least this share of the wrong results.
LEAST_SHARE = 0.1
# Wrong results that nothing marks out are grouped by suite, or in more suites than this by check.
MOST_SUITES = 3
_NAMED = 3
_OTHERS = {
    Status.ERROR: "a fault in clcts or in a test",
    Status.PASS: "a pass, where a failure was expected",
    Status.SKIP: "a skip that was not expected",
}

Cases: TypeAlias = list[CaseResult]


@dataclass
class Group:
    """`traits` are the values of axes that all its cases have, where others ran too."""

    cause: str
    cases: Cases
    traits: str = ""

    @cached_property
    def smallest(self) -> CaseResult:
        """Of those that have their details: the fewest steps, and the least numbers in its id."""

        def size(case: CaseResult) -> tuple[bool, bool, int, int]:
            numbers = map(int, re.findall(r"=(\d+)", case.id))
            return not case.details, case.steps is None, sum(numbers), len(case.id)

        return min(self.cases, key=size)

    @property
    def title(self) -> str:
        tests = list(dict.fromkeys(test_of(case.id) for case in self.cases))
        suites = list(dict.fromkeys(map(suite_of, tests)))
        place = tests[0] if len(tests) == 1 else f"{len(tests)} tests of {_some(suites, ', ')}"
        count = f"{len(self.cases):,} case{'s' if len(self.cases) > 1 else ''}"
        only = f"; only {self.traits}" if self.traits else ""
        return f"{count} in {place}: {self.cause}{only}"


def _some(names: Sequence[str], between: str) -> str:
    return between.join([*names[:_NAMED], *(["..."] if len(names) > _NAMED else [])])


def _parts(case_id: str) -> list[str]:
    return case_id.split("/")[2:]


def _cause(case: CaseResult) -> str:
    """Empty for a wrong result."""
    if case.status not in FAILURES:
        return _OTHERS[case.status]
    symptom = case.symptom or Symptom("check" if case.status is Status.FAIL else case.status.value)
    call = f" in {symptom.call}" if symptom.call else ""
    return {
        "check": "",
        "error": f"{symptom.call} returned {symptom.detail}",
        "build": f"a build failed with: {symptom.detail}",
        "output": f"the driver printed: {symptom.detail}",
        "timeout": f"a hang{call}",
    }.get(
        symptom.kind,
        f"{symptom.detail or 'a crash'}{call}" + (f" at {symptom.site}" if symptom.site else ""),
    )


def _ran(test: TestResult) -> set[str]:
    unrun = (case.id for case in test.cases if case.status in (Status.SKIP, Status.MISSING))
    return set(test.case_ids()).difference(unrun)


def _telling(wrong: Iterable[str], ran: set[str]) -> dict[str, int]:
    """The values with which a test's cases go wrong over twice as often as without."""
    failed, tried = (Counter(part for x in ids for part in _parts(x)) for ids in (wrong, ran))
    total = sum(x in ran for x in wrong)
    return {
        part: count
        for part, count in failed.items()
        if count * (len(ran) - tried[part]) > 2 * (total - count) * tried[part]
    }


@dataclass
class _Marked:
    """Cases that some values of one axis mark out, in these tests."""

    parts: list[str]
    tests: set[str]
    cases: Cases

    def is_akin(self, part: str, tests: set[str], count: int) -> bool:
        """Another value of the axis, in the same tests and about as often, has the same cause."""
        is_same_axis = part.partition("=")[0] == self.parts[0].partition("=")[0]
        is_as_common = count > len(self.cases) / len(self.parts) / 3
        return is_same_axis and is_as_common and len(tests & self.tests) > len(tests) / 2


def _by_axis_value(wrong: Cases, ran: dict[str, set[str]]) -> tuple[list[Cases], Cases]:
    """Takes out the cases of the most telling value, again and again. Returns the rest too."""
    groups: list[_Marked] = []
    least = max(LEAST_SHARE * len(wrong), 2)
    ran = {test: set(ids) for test, ids in ran.items()}
    while wrong:
        by_test = defaultdict(list)
        for case in wrong:
            by_test[test_of(case.id)].append(case.id)
        telling = {test: _telling(ids, ran[test]) for test, ids in by_test.items()}
        votes = Counter[str]()
        for counts in telling.values():
            votes.update(counts)
        part, count = (votes.most_common(1) or [("", 0)])[0]
        tests = {test for test in telling if part in telling[test]}
        if group := next((x for x in groups if x.is_akin(part, tests, count)), None):
            group.parts.append(part)
        elif count >= least:
            groups.append(group := _Marked([part], tests, []))
        else:
            break
        # A test whose cases all have the value cannot tell for or against it.
        tests = tests | {x for x in by_test if all(part in _parts(name) for name in ran[x])}
        taken = {name for test in tests for name in by_test[test] if part in _parts(name)}
        group.cases += (case for case in wrong if case.id in taken)
        wrong = [case for case in wrong if case.id not in taken]
        for test in tests:
            ran[test] -= taken
    return [group.cases for group in groups], wrong


def _traits(cases: Cases, ran: dict[str, set[str]]) -> str:
    tried = {
        part for test in {test_of(x.id) for x in cases} for x in ran[test] for part in _parts(x)
    }
    seen = Counter(part for case in cases for part in _parts(case.id))
    traits = []
    for axis in dict.fromkeys(part.partition("=")[0] for part in seen):
        own, every = ([x for x in parts if x.startswith(f"{axis}=")] for parts in (seen, tried))
        if sum(seen[x] for x in own) == len(cases) > 1 and len(own) <= min(_NAMED, len(every) - 1):
            traits.append(f"{axis}={' or '.join(x.partition('=')[2] for x in own)}")
    return " with ".join(traits)


def _wrong_results(cases: Cases) -> str:
    checks = Counter(case.symptom.detail for case in cases if case.symptom)
    names = _some([name for name, _ in checks.most_common()], ", ")
    return f"wrong results in {names}" if checks else "wrong results"


def _subject(case: CaseResult) -> str:
    """The image suites share their calls and checks, so they count as one."""
    return re.sub(r"^images_.*", "images", suite_of(case.id))


def groups_of(tests: Sequence[TestResult]) -> list[Group]:
    """The largest first."""
    by_cause: dict[str, Cases] = defaultdict(list)
    ran = {}
    for test in tests:
        if red := [x for x in test.cases if x.unexpected and x.status is not Status.MISSING]:
            ran[test.id] = _ran(test)
            for case in red:
                by_cause[_cause(case)].append(case)
    marked, rest = _by_axis_value(by_cause.pop("", []), ran)
    is_wide = len(set(map(_subject, rest))) > MOST_SUITES
    others: dict[str, Cases] = defaultdict(list)
    for case in rest:
        others[case.symptom.detail if is_wide and case.symptom else _subject(case)].append(case)
    causes = [*by_cause.items(), *((_wrong_results(x), x) for x in (*marked, *others.values()))]
    groups = [Group(cause, cases, _traits(cases, ran)) for cause, cases in causes]
    return sorted(groups, key=lambda group: -len(group.cases))


def like_known_bugs(tests: Sequence[TestResult]) -> list[str]:
    """A sentence for each neighbouring version whose bugs some red cases match."""
    red = [case for test in tests for case in test.cases if case.unexpected]
    return [
        f"{count} of the {len(red)} red cases match the known bugs of {name},"
        " a neighbouring version."
        for name, count in Counter(case.like_bug_of for case in red if case.like_bug_of).items()
    ]
