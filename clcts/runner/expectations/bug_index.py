"""Finds the known bugs that have a case, among however many."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import translate
from functools import cache
from itertools import product

from clcts.records import Bug, suite_of, test_of

_WILDCARD = re.compile(r"[*?[]")


def scope_of(pattern: str) -> str:
    """The test or the suite that has all of a pattern's cases; empty if there is no telling."""
    scopes = test_of(pattern), suite_of(pattern)
    return next((scope for scope in scopes if not _WILDCARD.search(scope)), "")


def _key(pattern: str) -> tuple[str, str]:
    """Its scope, and what each of its cases has: all of the pattern, or one part of an id."""
    if not _WILDCARD.search(pattern):
        return scope_of(pattern), pattern
    plain = [part for part in pattern.split("/")[1:] if re.fullmatch(r"[\w=]+", part)]
    return scope_of(pattern), plain[-1] if plain else ""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(translate(f"{pattern}/*"))


def covers(pattern: str, case_id: str) -> bool:
    """A pattern may leave out the last parts of an id, and a wildcard may span several."""
    if not _WILDCARD.search(pattern):
        return f"{case_id}/".startswith(f"{pattern}/")
    return bool(_compiled(pattern).match(f"{case_id}/"))


class BugIndex:
    def __init__(self, bugs: Sequence[Bug]) -> None:
        self.bugs = bugs
        self._patterns: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        for number, bug in enumerate(bugs):
            for pattern in bug.cases:
                self._patterns[_key(pattern)].append((number, pattern))
        self._scopes = {scope for scope, _ in self._patterns}

    def _scopes_of(self, any_id: str) -> set[str]:
        return self._scopes.intersection([test_of(any_id), suite_of(any_id), ""])

    def touches(self, test_id: str) -> bool:
        """False only if no bug has any of the test's cases."""
        return bool(self._scopes_of(test_id))

    def of(self, case_id: str) -> list[Bug]:
        """In the order in which they were given."""
        parts = case_id.split("/")
        starts = ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]
        numbers = {
            number
            for key in product(self._scopes_of(case_id), {"", *parts, *starts})
            for number, pattern in self._patterns.get(key, ())
            if covers(pattern, case_id)
        }
        return [self.bugs[number] for number in sorted(numbers)]
