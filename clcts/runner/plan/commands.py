"""The cases that one of upstream's programs stands for, given its arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from clcts.errors import UsageProblem
from clcts.harness import Suite, Tag
from clcts.harness.cases.suite import Test

from .catalog import Catalog
from .selection import WHOLE, Cases, narrowed, without
from .words import Arguments, Word, effect_of


def program_tests(catalog: Catalog, suite: str) -> dict[str, Test]:
    """Those of the suite's program, as it spells them."""
    tests = catalog.tests_of(suite).values()
    return {test.upstream: test for test in tests if test.tag is Tag.KHRONOS}


def cases_of(
    catalog: Catalog, suite: Suite, arguments: Arguments, *, any_case: bool = False
) -> tuple[Cases, list[str]]:
    """The cases, and a note for each word that is ignored and for the tests that are left with no
    case. Raises if none has one."""
    tests = _named(arguments.names, program_tests(catalog, suite.name), any_case)
    cases = {test.id: {WHOLE} for test in tests}
    if numbers := [word for word in arguments.words if word.effect.numbered]:
        cases = without(catalog, cases, _outside(numbers))
        tests = [test for test in tests if test.id in cases]
    for selectors in _narrowings(suite, arguments.words, tests):
        cases = narrowed(catalog, cases, selectors)
    cases = without(catalog, cases, [x for word in arguments.words for x in word.effect.without])
    if not cases:
        raise UsageProblem("these arguments leave no test to run")
    notes = [f"{text} is ignored: {why}" for text, why in arguments.ignored.items()]
    if emptied := [test.upstream for test in tests if test.id not in cases]:
        notes.append(f"these arguments leave no case of {', '.join(emptied)}")
    return cases, notes


def _named(names: Sequence[str], known: dict[str, Test], any_case: bool) -> list[Test]:
    if any_case:
        names = [name.lower() for name in names]
        known = {name.lower(): test for name, test in known.items()}
    chosen: list[str] = []
    for name in (name for name in names if name != "all"):
        matches = [k for k in known if (k.startswith(name[:-1]) if "*" in name else k == name)]
        if not matches:
            raise UsageProblem(f"the argument '{name}' did not match any test names")
        if twice := set(matches) & set(chosen):
            raise UsageProblem(f"test '{min(twice)}' has already been selected")
        chosen += matches
    return [test for name, test in known.items() if name in chosen or not names or "all" in names]


def _narrowings(suite: Suite, words: list[Word], tests: list[Test]) -> Iterator[Sequence[str]]:
    for choice, group in enumerate(suite.choices):
        given = [word.effect for word in words if word.choice == choice]
        effects = given or [effect_of(group.get("", ()))]
        if selectors := [selector for effect in effects for selector in effect.only]:
            yield selectors
    for word in (word for word in words if word.choice is None):
        if word.effect.only:
            yield word.effect.only
        elif axis := word.effect.at_most:
            labels = {label for test in tests for label in test.matrix.axes.get(axis, ())}
            fitting = [x for x in labels if _largest(x) <= (word.number or 0)]
            if labels and not fitting:
                raise UsageProblem(f"{word.text} leaves no case to run")
            yield [f"*/{axis}={label}" for label in fitting] or ["*"]


def _largest(label: str) -> int:
    return max(map(int, re.findall("[0-9]+", label)), default=0)


def _outside(numbers: list[Word]) -> list[str]:
    """The selectors of all that is before a start, or past a count."""
    if len(numbers) > 2:
        raise UsageProblem(f"{numbers[2].text} is a third number; give a start and a count")
    effect = numbers[0].effect
    start, *counts = (word.number or 0 for word in numbers)
    if start >= len(effect.numbered):
        raise UsageProblem(f"{start} is no place to start: the last is {len(effect.numbered) - 1}")
    end = start + counts[0] + (1 if effect.one_more else 0) if counts else len(effect.numbered)
    return [*effect.numbered[:start], *effect.numbered[end:]]
