"""What changed between two sets of results."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from clcts.records import FAILING, FAILURES, Run, Status, Verdict, test_of

Verdicts = Mapping[str, Verdict]

WORSE = ("regression", "vanished", "newly skipped")
KINDS = (*WORSE, "fix", "changed", "new")

_FINE = (Verdict.PASS, Verdict.SKIP)


@dataclass(frozen=True)
class Change:
    kind: str
    id: str
    before: Verdict | None
    after: Verdict | None


def verdicts_of(run: Run) -> dict[str, Verdict]:
    """What happened, whatever was expected: failures by case id, and the rest by test."""
    found = {}
    for test in run.tests():
        cases = [case for case in test.cases if case.status not in (Status.PASS, Status.SKIP)]
        for case in cases:
            flaky = case.verdict in (Verdict.FLAKE, Verdict.KNOWN_FLAKE) and case.status in FAILURES
            found[case.id] = Verdict.FLAKE if flaky else Verdict.of(case.status)
        if not cases:
            found[test.id] = Verdict.of(test.status)
    return found


def unrun_cases(run: Run) -> dict[str, Verdict]:
    """Of the tests that ran in part: the cases that skipped, and as missing those not chosen."""
    found: dict[str, Verdict] = {}
    for test in run.tests():
        if test.only is not None:
            unchosen = set(replace(test, only=None).case_ids()) - set(test.case_ids())
            found |= dict.fromkeys(unchosen, Verdict.MISSING)
        if test.status is not Status.SKIP:
            found |= {case.id: Verdict.SKIP for case in test.cases if case.status is Status.SKIP}
    return found


def compare_runs(old: Run, new: Run) -> list[Change]:
    return compare(verdicts_of(old), verdicts_of(new), unrun_cases(old), unrun_cases(new))


def _by_test(verdicts: Verdicts) -> dict[str, dict[str, Verdict]]:
    tests: dict[str, dict[str, Verdict]] = {}
    for name, verdict in verdicts.items():
        tests.setdefault(test_of(name), {})[name] = verdict
    return tests


def compare(
    old: Verdicts,
    new: Verdicts,
    old_unrun: Verdicts | None,
    new_unrun: Verdicts | None,
    *,
    only_failures: bool = False,
    maybe_unrun: Collection[str] = (),
) -> list[Change]:
    """The `unrun_cases` of each side are None if it does not say. `only_failures` says that `new`
    leaves passes out. An old pass in `maybe_unrun` may have been a skip."""
    before, after, gaps = _by_test(old), _by_test(new), _by_test(new_unrun or {})
    changes = []
    for test in sorted(before.keys() | after.keys()):
        was, now, unrun = before.get(test, {}), after.get(test, {}), gaps.get(test, {})
        if not now and only_failures:
            now = {test: Verdict.PASS} if set(was.values()) != {Verdict.SKIP} else was
        if not now:
            changes.append(Change("vanished", test, _worst(was), None))
        elif not was and _worst(now) in _FINE:
            changes.append(Change("new", test, None, _worst(now)))
        elif was.get(test, Verdict.PASS) not in _FINE or now.get(test) not in (None, Verdict.PASS):
            # One side speaks only of the whole test, so a part that passes is no fix.
            is_part = _worst(now) is Verdict.PASS and Verdict.MISSING in unrun.values()
            worst = Verdict.MISSING if is_part else _worst(now)
            changes += _change(test, _worst(was), worst, test in maybe_unrun)
        else:
            default = was.get(test, Verdict.PASS) if was else None
            names = (was.keys() | now.keys()) - {test}
            if old_unrun is not None and default is Verdict.PASS:
                names |= unrun.keys() - old_unrun.keys()
            for name in sorted(names) or [test]:
                later = now.get(name) or unrun.get(name, Verdict.PASS)
                changes += _change(name, was.get(name, default), later, False)
    return changes


def _worst(verdicts: Verdicts) -> Verdict | None:
    return max(verdicts.values(), key=lambda verdict: verdict.rank, default=None)


def _change(
    name: str, before: Verdict | None, after: Verdict | None, maybe_unrun: bool
) -> list[Change]:
    # ExpectedFail, from a results.csv, does not say how the test failed.
    alike = Verdict.EXPECTED_FAIL in (before, after) and {before, after} <= FAILING
    if after is None or alike or (before is after and after is not Verdict.MISSING):
        return []
    if after is Verdict.SKIP:
        kind = "" if maybe_unrun and before is Verdict.PASS else "newly skipped"
    elif after is Verdict.PASS:
        kind = "new" if before in (None, Verdict.SKIP, Verdict.MISSING) else "fix"
    elif after is Verdict.MISSING:
        kind = "vanished"
    elif before is None or before is Verdict.MISSING or after.rank > before.rank:
        kind = "regression"
    else:
        kind = "changed"
    return [Change(kind, name, before, after)] if kind else []
