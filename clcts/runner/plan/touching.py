"""`--touches`: from the names of calls, built-in functions, opcodes and extensions to cases."""

from __future__ import annotations

import difflib
import fnmatch
from collections.abc import Iterable, Sequence
from functools import cache

from clcts.errors import UsageProblem
from clcts.harness.cases.suite import Test
from clcts.records import clean

from .catalog import Catalog
from .touches import names_in, places_of, touched_by


@cache
def _matches(pattern: str, name: str) -> bool:
    """In any letter case. `sin` also means SPIR-V's `OpenCL.std.sin`."""
    spellings = {name.lower(), name.lower().rpartition(".")[2]}
    return any(fnmatch.fnmatchcase(x, pattern.strip().lower()) for x in spellings)


def is_touched(catalog: Catalog, pattern: str) -> bool:
    return any(_matches(pattern, name) for name in names_in(catalog.suites))


class Touching:
    """The cases that touch any of the `patterns`. It keeps in mind which of those were of use."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns
        self._used: set[str] = set()

    def labels(self, test: Test, among: set[str] | None) -> set[str]:
        found: set[str] = set()
        for names, places in touched_by(test):
            if hits := {x for x in self._patterns for name in names if _matches(x, name)}:
                labels = set(map(test.matrix.label, places_of(places)))
                labels = labels if among is None else labels & among
                self._used |= hits if labels else set()
                found |= labels
        return found

    def check(self, catalog: Catalog) -> None:
        """Raises if a pattern matches no name at all, or none has selected anything."""
        for pattern in (x for x in self._patterns if x not in self._used):
            if not is_touched(catalog, pattern):
                raise UsageProblem(_unknown(pattern, names_in(catalog.suites)))
        if not self._used:
            shown = clean(", ".join(self._patterns)[:200], one_line=True)
            raise UsageProblem(f"--touches: only cases outside this selection touch {shown}")


def _unknown(pattern: str, names: Iterable[str]) -> str:
    known = {name.lower(): name for name in names}
    near = [known[x] for x in difflib.get_close_matches(pattern[:200].lower(), known, cutoff=0.7)]
    advice = (
        f"Did you mean {', '.join(near)}?"
        if near
        else "Name an API call, a built-in function, a SPIR-V opcode or an extension."
    )
    return f"--touches: no case touches '{clean(pattern[:200], one_line=True)}'. {advice}"
