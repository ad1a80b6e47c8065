"""What changed between two sets of results."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from clcts.records import FAILURES, Run, Status, Verdict, test_of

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


def _by_test(verdicts: Verdicts) -> dict[str, dict[str, Verdict]]:
    tests: dict[str, dict[str, Verdict]] = {}
    for name, verdict in verdicts.items():
        tests.setdefault(test_of(name), {})[name] = verdict
    return tests


def compare(
    old: Verdicts, new: Verdicts, *, only_failures: bool = False, maybe_unrun: Collection[str] = ()
) -> list[Change]:
    """`only_failures` says that `new` leaves passes out. An old pass in `maybe_unrun` may have
    been a skip."""
    before, after = _by_test(old), _by_test(new)
    changes = []
    for test in sorted(before.keys() | after.keys()):
        was, now = before.get(test, {}), after.get(test, {})
        if not now and only_failures:
            now = {test: Verdict.PASS} if set(was.values()) != {Verdict.SKIP} else was
        if not now:
            changes.append(Change("vanished", test, _worst(was), None))
        elif not was and _worst(now) in _FINE:
            changes.append(Change("new", test, None, _worst(now)))
        elif (test in was and was[test] not in _FINE) or (
            test in now and now[test] != Verdict.PASS
        ):
            # One side speaks only of the whole test.
            changes += _change(test, _worst(was), _worst(now), test in maybe_unrun)
        else:
            default = was.get(test, Verdict.PASS) if was else None
            for name in sorted((was.keys() | now.keys()) - {test}) or [test]:
                changes += _change(name, was.get(name, default), now.get(name, Verdict.PASS), False)
    return changes


def _worst(verdicts: Verdicts) -> Verdict | None:
    return max(verdicts.values(), key=lambda verdict: verdict.rank, default=None)


def _change(
    name: str, before: Verdict | None, after: Verdict | None, maybe_unrun: bool
) -> list[Change]:
    if before is after or after is None:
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
