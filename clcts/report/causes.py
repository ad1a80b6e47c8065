"""Groups a run's unexpected results by what seems to cause them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from clcts.records import CaseResult, Status, TestResult, suite_of, test_of

from .signatures import WRONG_DATA, Signature, signature_of

# A value of an axis is a cause if it marks out wrong results of so many functions or commands.
WIDE = 6
# So is a test in which so many of them go wrong that are right elsewhere.
CONFINED = 3
_NAMED = 3
_WRONG = ("data", "command", "function")

Cases: TypeAlias = list[CaseResult]
Key: TypeAlias = tuple[str, ...]
# By the identity of a case, since the exits of workers share one id.
Signatures: TypeAlias = dict[int, Signature]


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
        return f"{self.cause} ({self.extent})"

    @property
    def extent(self) -> str:
        tests = list(dict.fromkeys(test_of(case.id) for case in self.cases))
        suites = list(dict.fromkeys(map(suite_of, tests)))
        place = tests[0] if len(tests) == 1 else f"{len(tests)} tests of {_some(suites, ', ')}"
        count = f"{len(self.cases):,} case{'s' if len(self.cases) > 1 else ''}"
        only = f"; only {self.traits}" if self.traits else ""
        return f"{count} in {place}{only}"


def _some(names: Sequence[str], between: str) -> str:
    return between.join([*names[:_NAMED], *(["..."] if len(names) > _NAMED else [])])


def _parts(case_id: str) -> list[str]:
    return case_id.split("/")[2:]


def _ran(test: TestResult) -> set[str]:
    unrun = (case.id for case in test.cases if case.status in (Status.SKIP, Status.MISSING))
    return set(test.case_ids()).difference(unrun)


def _wide_faults(wrong: dict[Key, Cases], ran: dict[str, set[str]]) -> list[Cases]:
    """Takes out the cases of each value, such as `width=3`, with which many things go wrong that
    are right with the other values of its axis."""
    found: list[Cases] = []
    while True:
        votes = Counter(values for cases in wrong.values() for values in _marking(cases, ran))
        values, count = (votes.most_common(1) or [((), 0)])[0]
        if count < WIDE:
            return found
        found.append([])
        for key, every in wrong.items():
            cases = [x for x in every if not set(values).isdisjoint(_parts(x.id))]
            if len(cases) < len(every) and values not in _marking(every, ran):
                continue
            found[-1] += cases
            taken = {case.id for case in cases}
            wrong[key] = [case for case in wrong[key] if case.id not in taken]
            for test in set(map(test_of, taken)):
                ran[test] = ran[test] - taken


def _marking(cases: Cases, ran: dict[str, set[str]]) -> Iterator[tuple[str, ...]]:
    """For each axis, the values with which nearly all cases fail, unless that is so with most."""
    failed = Counter(part for case in cases for part in _parts(case.id))
    tests = {test_of(case.id) for case in cases}
    tried = Counter(part for test in tests for name in ran[test] for part in _parts(name))
    for axis in {part.partition("=")[0] for part in failed}:
        values = sorted(part for part in tried if part.startswith(f"{axis}="))
        fatal = tuple(part for part in values if failed[part] > 0.9 * tried[part])
        if 0 < len(fatal) <= len(values) / 2:
            yield fatal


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


def _join_deaths(by_key: dict[Key, Cases]) -> None:
    """A crash or hang that gives no reason goes with the wrong data of its test, if there is any.
    A driver that writes where it must not shows both, and dies in whichever call comes next. For
    that reason a test's other deaths go with its first."""
    owners: dict[str, Counter[Key]] = defaultdict(Counter)
    for key, cases in by_key.items():
        for case in cases if key[0] in ("data", "command") or key[-1] == "CL_SUCCESS" else ():
            owners[test_of(case.id)][key] += 1
    joined: dict[Key, Cases] = defaultdict(list)
    for key in [key for key in by_key if key[0] == "death"]:
        for case in by_key.pop(key):
            found = owners[test_of(case.id)] = owners[test_of(case.id)] or Counter([key])
            joined[found.most_common(1)[0][0]].append(case)
    for key, cases in joined.items():
        by_key[key] += cases


def _join_unnamed(wrong: dict[Key, Cases], signatures: Signatures) -> None:
    """Wrong data for which no command stands out goes with the rest of its test's."""
    owners: dict[str, Counter[Key]] = defaultdict(Counter)
    for key, cases in wrong.items():
        for case in cases if key[0] != "data" else ():
            owners[test_of(case.id)][key] += 1
    for key, cases in list(wrong.items()):
        if owners[key[1]] and all(signatures[id(x)].title == WRONG_DATA for x in cases):
            wrong[owners[key[1]].most_common(1)[0][0]] += wrong.pop(key)


def _confined_faults(wrong: dict[Key, Cases], signatures: Signatures) -> list[Cases]:
    """Takes out the cases of each test in which several things go wrong, and only there. The fault
    then lies in what that test does with them, such as a build option."""
    named = [(x, signatures[id(x)]) for cases in wrong.values() for x in cases]
    named = [(case, own) for case, own in named if own.key[0] in ("command", "function")]
    tests_of: dict[str, set[str]] = defaultdict(set)
    for case, own in named:
        tests_of[own.subject].add(test_of(case.id))
    confined: dict[str, Cases] = defaultdict(list)
    for case, own in named:
        if len(tests_of[own.subject]) == 1:
            confined[test_of(case.id)].append(case)
    found = [x for x in confined.values() if len({signatures[id(y)].key for y in x}) >= CONFINED]
    taken = {id(case) for cases in found for case in cases}
    for key, cases in wrong.items():
        wrong[key] = [case for case in cases if id(case) not in taken]
    return found


def _cause(signatures: list[Signature]) -> str:
    """The commonest title, of those that say most."""
    alive = [x for x in signatures if x.key[0] != "death"]
    named = [x for x in alive if x.title != WRONG_DATA]
    title = Counter(x.title for x in named or alive or signatures).most_common(1)[0][0]
    return f"{title}, and the process dies" if 0 < len(alive) < len(signatures) else title


def _several(signatures: list[Signature]) -> str:
    names = Counter(x.key[1] for x in signatures if x.key[0] in ("command", "function"))
    return f"{_some([name for name, _ in names.most_common()], ', ')} go wrong"


def _join_alike(groups: list[Group]) -> list[Group]:
    """Those of one suite with the same title, and the same values that mark them out."""
    joined: dict[object, Group] = {}
    for number, group in enumerate(groups):
        key = (group.cause, group.traits, suite_of(group.cases[0].id)) if group.traits else number
        joined.setdefault(key, Group(group.cause, [], group.traits)).cases += group.cases
    return list(joined.values())


def groups_of(tests: Sequence[TestResult]) -> list[Group]:
    """The largest first."""
    by_key: dict[Key, Cases] = defaultdict(list)
    ran, signatures = {}, {}
    for test in tests:
        if red := [x for x in test.cases if x.unexpected and x.status is not Status.MISSING]:
            ran[test.id] = _ran(test)
            for case in red:
                signatures[id(case)] = signature_of(case)
                by_key[signatures[id(case)].key].append(case)

    def group(cases: Cases, cause: Callable[[list[Signature]], str]) -> Group:
        return Group(cause([signatures[id(case)] for case in cases]), cases, _traits(cases, ran))

    _join_deaths(by_key)
    wrong = {key: by_key.pop(key) for key in list(by_key) if key[0] in _WRONG}
    _join_unnamed(wrong, signatures)
    groups = [group(x, lambda _: "many results are wrong") for x in _wide_faults(wrong, dict(ran))]
    groups += [group(cases, _several) for cases in _confined_faults(wrong, signatures)]
    groups += [group(cases, _cause) for cases in [*wrong.values(), *by_key.values()] if cases]
    return sorted(_join_alike(groups), key=lambda group: -len(group.cases))


def like_known_bugs(tests: Sequence[TestResult]) -> list[str]:
    """A sentence for each neighbouring version whose bugs some red cases match."""
    red = [case for test in tests for case in test.cases if case.unexpected]
    return [
        f"{count} of the {len(red)} red cases match the known bugs of {name},"
        " a neighbouring version."
        for name, count in Counter(case.like_bug_of for case in red if case.like_bug_of).items()
    ]
