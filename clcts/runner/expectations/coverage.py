"""Which of our cases the user's patterns and the known bugs reach."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from clcts.errors import UsageProblem
from clcts.records import EXIT_ID, DeviceRecord, Findings, Request, clean, suite_of, test_of
from clcts.runner.plan.catalog import Catalog
from clcts.runner.plan.patterns import SEARCH_SECONDS, in_time, unmatched

from .bug_index import BugIndex, covers, scope_of
from .known_bugs import bugs_of

_NAMED = 3


def _ids(catalog: Catalog, suites: Iterable[str]) -> Iterator[str]:
    tests = (test for suite in suites for test in catalog.tests_of(suite).values())
    return (test.id + label for test in tests for label in test.matrix.labels())


def _warning(path: Path, dead: Sequence[str]) -> list[str]:
    if not dead:
        return []
    shown = ", ".join(f"'{text[:100]}'" for text in dead[:_NAMED])
    more = f", and at least {len(dead) - _NAMED} more" if len(dead) > _NAMED else ""
    return [clean(f"{path}: no id of clcts matches {shown}{more}", one_line=True)]


def check_patterns(
    path: Path, patterns: Sequence[str], catalog: Catalog, request: Request
) -> list[str]:
    """Warnings for a file of --skips or --flakes. The other suites are imported only if the
    selected ones leave a doubt."""
    selected = dict.fromkeys(suite_of(planned.id) for planned in request.plan)
    dead = unmatched(patterns, [EXIT_ID, *_ids(catalog, selected)])
    return _warning(path, dead and unmatched(dead, _ids(catalog, catalog.suites)))


def check_bugs(
    path: Path, drivers: Sequence[Findings], catalog: Catalog, seconds: float = SEARCH_SECONDS
) -> list[str]:
    """Warnings for a file of known bugs. Raises if one is to avoid an unknown construct."""
    bugs = [bug for findings in drivers for bug in findings.bugs]
    check_constructs(str(path), [name for bug in bugs for name in bug.avoid], catalog)
    patterns = dict.fromkeys(pattern for bug in bugs for pattern in bug.cases)
    suites = {suite_of(scope_of(pattern)) for pattern in patterns}
    by_scope: dict[str, set[str]] = defaultdict(set)
    for name in EXIT_ID, *_ids(catalog, catalog.suites if "" in suites else sorted(suites)):
        for scope in test_of(name), suite_of(name), "":
            by_scope[scope].add(name)

    def is_alive(pattern: str) -> bool:
        names = by_scope[scope_of(pattern)]
        return pattern in names or any(covers(pattern, name) for name in names)

    return _warning(path, [x for x in in_time(patterns, seconds) if not is_alive(x)])


def check_constructs(source: str, avoid: Sequence[str], catalog: Catalog) -> None:
    tests = [test for test in catalog.all_tests().values() if test.constructs] if avoid else []
    for text in dict.fromkeys(avoid):
        if not any(test.avoided(x, [text]) for test in tests for x in test.matrix.labels()):
            known = ", ".join(dict.fromkeys(name for test in tests for name in test.constructs))
            raise UsageProblem(clean(f"{source}: no kernel can avoid '{text[:100]}'; use {known}"))


def may_pass(catalog: Catalog, request: Request, device: DeviceRecord) -> list[str]:
    """The titles of the expected bugs that may pass, if the run has whole all their tests. No
    other sign would tell that they are fixed."""
    expected = request.expectations
    bugs = bugs_of(device, expected.own_bugs, request) + (
        bugs_of(device, None, request) if expected.known_bugs else []
    )
    whole = {planned.id for planned in request.plan if planned.only is None}
    begun = set(map(suite_of, whole))
    doubtful = {bug.text: None for bug in bugs if bug.may_pass}
    for bug in bugs:
        suites = {suite_of(scope_of(pattern)) for pattern in bug.cases} - {suite_of(EXIT_ID)}
        if not bug.may_pass or not suites or not suites - {""} <= begun:
            doubtful.pop(bug.text, None)
    index = BugIndex([bug for bug in bugs if bug.text in doubtful])
    for suite in catalog.suites if index.touches("") else begun:
        for test in catalog.tests_of(suite).values():
            if test.id not in whole and index.touches(test.id):
                for label in test.matrix.labels():
                    for bug in index.of(test.id + label):
                        doubtful.pop(bug.text, None)
    return [clean(title, one_line=True) for title in doubtful]
