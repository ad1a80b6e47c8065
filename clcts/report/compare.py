"""What changed between two sets of results."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from clcts.records import (
    EXIT_ID,
    FAILING,
    FAILURES,
    REQUIRE,
    CaseResult,
    Cause,
    Run,
    Status,
    TestResult,
    Verdict,
    is_output,
    others_than,
    suite_of,
    test_of,
)

Verdicts = Mapping[str, Verdict]

WORSE = ("regression", "vanished", "newly skipped")
UNLISTED = "no longer listed, so passing, expected or not run"
KINDS = (*WORSE, "fix", UNLISTED, "changed", "new")
VERSION, SELECTION, SHARD, SEED, MODE = "clcts", "selection", "shard", "seed", "mode"
NO_MODE = "the default"

_FINE = (Verdict.PASS, Verdict.SKIP)


@dataclass
class ResultSet:
    """What a run or a file says happened, whatever was expected, by test id or case id.

    A case without an entry passed, unless its test is in `partial`, and it did not run; or the set
    does not have `lists_skips`, and it may have skipped. `only_failures` marks a list that says
    nothing of other tests. In a file `from_upstream`, a test that passed may have skipped itself.

    It may have the `symptoms` of its failures. A run also has each test's `axes`, and `facts`.
    What a quick run or a budget leaves out of a `thinned` test has not vanished. An id that
    `varies` may end in any of those ways, and its entry is the worst of them.
    """

    entries: dict[str, Verdict] = field(default_factory=dict)
    partial: set[str] = field(default_factory=set)
    thinned: set[str] = field(default_factory=set)
    lists_skips: bool = False
    only_failures: bool = False
    from_upstream: bool = False
    device: str = ""
    symptoms: dict[str, list[str]] = field(default_factory=dict)
    varies: dict[str, list[Verdict]] = field(default_factory=dict)
    axes: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)

    def by_test(self) -> dict[str, dict[str, Verdict]]:
        tests: dict[str, dict[str, Verdict]] = {}
        for name, verdict in self.entries.items():
            tests.setdefault(test_of(name), {})[name] = verdict
        return tests


@dataclass(frozen=True)
class Change:
    kind: str
    id: str
    before: Verdict | None
    after: Verdict | None
    note: str = ""


def is_about_the_run(name: str) -> bool:
    """Whether an id stands for something that is no test."""
    return name == EXIT_ID or suite_of(name) == REQUIRE


def happened(case: CaseResult) -> Verdict:
    flaky = case.verdict in (Verdict.FLAKE, Verdict.KNOWN_FLAKE) and case.status in FAILURES
    return Verdict.FLAKE if flaky else Verdict.of(case.status)


def results_of(run: Run) -> ResultSet:
    found = ResultSet(lists_skips=True, device=run.device.identity if run.device else "")
    found.entries = dict.fromkeys(run.unmet(), Verdict.FAIL)
    found.facts = _facts(run)
    quick = {planned.id for planned in run.request.plan if planned.is_quick}
    for test in run.tests():
        found.entries |= _entries(test)
        for case in test.cases:
            # A flake may fail in any way, short of a match of --fail-on-output.
            if own := [x for x in case.symptoms if happened(case) in FAILING or is_output(x)]:
                texts = found.symptoms.setdefault(case.id, [])
                texts += [text for text in own if text not in texts]
        found.axes[test.id] = test.axes
        if (test.only is not None or test.lacks_parts) and test.cause is not Cause.NOT_RUN:
            found.partial.add(test.id)
    found.thinned = quick & found.partial
    if run.is_spent:
        found.thinned = found.partial | {x.id for x in run.request.share()} - found.axes.keys()
    return found


def _facts(run: Run) -> dict[str, str]:
    request, device = run.request, run.device
    deeper = [name for name in ("quick", "large", "exhaustive") if getattr(request, name)]
    deeper += [f"a budget of {request.budget:g} s"] if request.budget else []
    facts = {
        "device": device and device.name,
        "driver": device and f"{device.platform} {device.driver_version}",
        "library": device and device.library_sha256[:12],
        SEED: str(request.seed),
        "depth": ", ".join([f"{request.elements} elements", *deeper]),
        MODE: request.mode or NO_MODE,
        SHARD: "{} of {}".format(*request.shard) if request.shard else "none",
        SELECTION: request.selection,
        VERSION: request.clcts_version,
    }
    return {name: value for name, value in facts.items() if value}


def other_differences(old: ResultSet, new: ResultSet) -> dict[str, tuple[str, str]]:
    """Of the facts that both have."""
    pairs = {name: (value, new.facts.get(name, value)) for name, value in old.facts.items()}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def _is_added(name: str, old: ResultSet, new: ResultSet) -> bool:
    """Whether the old side lacks a test or a case only because its clcts did."""
    if axes := old.axes.get(test_of(name)):
        pairs = [part.partition("=")[::2] for part in name.split("/")[2:]]
        return any(value not in axes.get(axis, ()) for axis, value in pairs)
    differing = other_differences(old, new).keys()
    if differing & {SELECTION, SHARD} or old.only_failures or is_about_the_run(name):
        return False
    return VERSION in differing or (SELECTION in old.facts and SELECTION in new.facts)


def _other_symptom(name: str, old: ResultSet, new: ResultSet) -> str:
    """Both texts, if the new side has one that the old would not excuse."""
    was, now = old.symptoms.get(name), new.symptoms.get(name)
    if was and now and others_than(now, was):
        return f"was {' and '.join(was)}; is {' and '.join(now)}"
    return ""


def _entries(test: TestResult) -> dict[str, Verdict]:
    if test.cause is Cause.NOT_RUN or not (test.cases or test.passed or test.status is Status.SKIP):
        return {test.id: Verdict.of(test.status)}
    if test.id == EXIT_ID:
        return {EXIT_ID: happened(test.cases[0])}
    cases = {case.id: happened(case) for case in test.cases if case.status is not Status.PASS}
    if test.lacks_parts and test.status is not Status.SKIP:  # a case may fail in another part
        return cases or {test.id: Verdict.MISSING}
    if test.only is not None:
        rest = Verdict.PASS if test.passed else Verdict.SKIP
        return dict.fromkeys(test.case_ids(), rest) | cases
    if any(verdict is not Verdict.SKIP for verdict in cases.values()):
        return cases
    return {test.id: Verdict.PASS} | cases if test.passed else {test.id: Verdict.SKIP}


def compare(
    old: ResultSet, new: ResultSet, maybe_unrun: Collection[str] = (), *, is_list: bool = True
) -> list[Change]:
    """An old pass of a test in `maybe_unrun` may have been a skip. Unless `is_list`, a whole test
    that a set of failures leaves out has vanished."""
    before, after = old.by_test(), new.by_test()
    changes: list[Change] = []
    for test in sorted(before.keys() | after.keys()):
        was, now = before.get(test, {}), after.get(test, {})
        if only_failures := new.only_failures and (is_list or bool(now)):
            pairs = _with_failures(test, was, now)
        elif not (was and now):
            pairs = _with_nothing(test, was, now)
        elif any(side.get(test, Verdict.PASS) is not Verdict.PASS for side in (was, now)):
            # One side speaks only of the whole test, so a part that passes is no fix.
            is_part = _worst(now) is Verdict.PASS and test in new.partial
            whole = test, _worst(was), Verdict.MISSING if is_part else _worst(now)
            pairs = iter([whole, *_beyond_the_failure(test, was, now)])
        else:
            pairs = _by_case(test, was, now, old, new)
        for name, first, second in pairs:
            if second in (None, Verdict.MISSING) and test in new.thinned and name not in now:
                continue
            kind = "" if second in old.varies.get(name, ()) else _kind(first, second)
            if second is None and (only_failures or is_about_the_run(name)):
                kind = UNLISTED
            is_unknown = first is None or bool(old.axes.get(test))
            if kind == "regression" and is_unknown and _is_added(name, old, new):
                kind, first = "new", None
            note = _other_symptom(name, old, new)
            kind = "regression" if note else kind
            if kind and not (second is Verdict.SKIP and first in _FINE and name in maybe_unrun):
                changes.append(Change(kind, name, first, second, note))
    return changes


Pairs = Iterator[tuple[str, Verdict | None, Verdict | None]]


def _with_nothing(test: str, was: Verdicts, now: Verdicts) -> Pairs:
    if was or _worst(now) in _FINE:
        yield test, _worst(was), _worst(now)
    else:
        yield from ((name, None, now[name]) for name in sorted(now) if now[name] not in _FINE)


def _with_failures(test: str, was: Verdicts, now: Verdicts) -> Pairs:
    """What such a list leaves out has not been shown to pass."""
    for name, verdict in sorted(now.items()):
        wider = _worst(was) if name == test else was.get(test, Verdict.PASS if was else None)
        yield name, was.get(name, wider), verdict
    for name, verdict in sorted(was.items()):
        if verdict not in _FINE and not now.keys() & ({name, test} if name != test else now.keys()):
            yield name, verdict, None


def _beyond_the_failure(test: str, was: Verdicts, now: Verdicts) -> Pairs:
    """The cases that fail now, of those that a test's old failure was said not to be about."""
    for name in sorted(was) if was.get(test) in FAILING else ():
        if was[name] in _FINE and (verdict := now.get(name, now.get(test))) in FAILING:
            yield name, was[name], verdict


def _by_case(test: str, was: Verdicts, now: Verdicts, old: ResultSet, new: ResultSet) -> Pairs:
    rests = [Verdict.MISSING if test in side.partial else Verdict.PASS for side in (old, new)]
    if rests == [Verdict.PASS, Verdict.MISSING]:
        yield test, Verdict.PASS, Verdict.MISSING
    for name in sorted((was.keys() | now.keys()) - {test}):
        first, second = was.get(name, rests[0]), now.get(name, rests[1])
        unsaid = (name not in was and not old.lists_skips) or (
            name not in now and not new.lists_skips
        )
        if not (unsaid and {first, second} == set(_FINE)):
            yield name, first, second


def _worst(verdicts: Verdicts) -> Verdict | None:
    return max(verdicts.values(), key=lambda verdict: verdict.rank, default=None)


def _kind(before: Verdict | None, after: Verdict | None) -> str:
    # ExpectedFail, from a results.csv, does not say how the test failed.
    alike = Verdict.EXPECTED_FAIL in (before, after) and {before, after} <= FAILING
    if before is after or alike:
        return ""
    if before is Verdict.MISSING:  # nothing was known, so nothing can have got worse
        return "new" if after is Verdict.PASS else "changed"
    if after is None or after is Verdict.MISSING:
        return "vanished"
    if before is None:
        return "new" if after in _FINE else "regression"
    if after is Verdict.SKIP:
        return "newly skipped"
    if after is Verdict.PASS:
        return "new" if before is Verdict.SKIP else "fix"
    return "regression" if after.rank > before.rank else "changed"
