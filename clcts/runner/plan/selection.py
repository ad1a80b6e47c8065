"""From selectors and tags to the tests and cases to run."""

from __future__ import annotations

import difflib
import fnmatch
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from clcts.errors import UsageProblem
from clcts.harness import Tag
from clcts.harness.cases.suite import Test
from clcts.records import Planned, Request, clean, suite_of, test_of

from .catalog import Catalog
from .patterns import Patterns
from .touching import Touching, is_touched

DEFAULT_TAGS = (Tag.KHRONOS.value, Tag.EXTENDED.value)

# Stands for every case of a test, so that thousands of labels need not be spelled out.
WHOLE = "*"

# The labels of some cases, by their test's id.
Cases = dict[str, set[str]]


@dataclass
class Selection:
    """`left_out` counts the validation tests that only `--strict` would add."""

    plan: list[Planned]
    left_out: int
    whole_suites: set[str]


def spellings(test: Test) -> list[str]:
    short = test.name.removeprefix("test_")
    names = dict.fromkeys([short, test.upstream.lower()])
    return [test.id, test.name, *names, *(f"{test.suite}/{name}" for name in names)]


def _is_glob(text: str) -> bool:
    return any(mark in text for mark in "*?[")


class _Selector:
    def __init__(self, given: str) -> None:
        self.given = given
        self.text = given.strip().lower().rstrip("/")
        self.is_glob = _is_glob(self.text)
        self._pattern = re.compile(fnmatch.translate(self.text))
        # Leaving out the last axes selects every case that begins so.
        self._start = re.compile(fnmatch.translate(self.text + "/*"))

    def covers_suite(self, suite: str) -> bool:
        return bool(self._pattern.match(suite)) or self.text == f"{suite}/*"

    def could_reach(self, suite: str) -> bool:
        """Whether it might match in a suite whose tests are unknown."""
        head = suite_of(self.text)
        return fnmatch.fnmatchcase(suite, head) or _is_glob(head)

    def names(self, test: Test) -> bool:
        """Whether it is the test's very name, or one of its cases."""
        named = any(f"{self.text}/".startswith(f"{name}/") for name in spellings(test))
        return named and self.text != test.suite

    def labels(self, test: Test) -> set[str]:
        names = spellings(test)
        if self.covers_suite(test.suite) or any(map(self._pattern.match, names)):
            return {WHOLE}
        if not self.is_glob and not self.names(test):
            return set()
        return {
            label
            for label in test.matrix.labels()
            for name in names
            if self._pattern.match(name + label)
            or ("=" in self.text and self._start.match(name + label))
        }

    def find(self, catalog: Catalog) -> Cases:
        # A list may hold thousands of whole case ids, so those are looked up directly.
        test = catalog.test(test_of(self.text))
        if test and test.matrix.has(label := self.text.removeprefix(test.id)):
            return {test.id: {label}}
        # What starts with a suite's name stays in that suite, so no other is imported.
        tests = catalog.tests_of(suite_of(self.text)) or catalog.all_tests()
        return {test.id: labels for test in tests.values() if (labels := self.labels(test))}

    def match(self, catalog: Catalog) -> Cases:
        """Raises if there is none."""
        found = self.find(catalog)
        if found or any(map(self.could_reach, catalog.broken)):
            return found
        raise UsageProblem(self._no_match(catalog))

    def _no_match(self, catalog: Catalog) -> str:
        tests = list(catalog.all_tests().values())
        if named := [test for test in tests if self.names(test)]:
            names = {test.id + label: "" for test in named for label in test.matrix.labels()}
        else:
            names = {name: test.id for test in tests for name in spellings(test)}
            names |= dict.fromkeys(catalog.suites, "")
        near = difflib.get_close_matches(self.text[:200], names, n=6, cutoff=0.5)
        hints = list(dict.fromkeys(names[name] or name for name in near))[:3]
        advice = f"Did you mean {', '.join(hints)}?" if hints else "`clcts list` shows the names."
        if is_touched(catalog, self.text):
            advice = f"For the cases that use it: --touches {shlex.quote(self.given.strip())}"
        message = f"nothing matches '{clean(self.given[:200], one_line=True)}'. {advice}"
        return "\n".join([message, *catalog.broken.values()])


class _AnyOf:
    """Matches as each of its selectors would. There may be a thousand, so the ids among them are
    looked up, and the globs are tried at once."""

    def __init__(self, selectors: Sequence[str]) -> None:
        texts = {text.strip().lower().rstrip("/") for text in selectors}
        globs = set(filter(_is_glob, texts))
        globs |= {f"{text}/*" for text in globs if "=" in text}
        self._ids = texts - globs
        self._glob = re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")
        # A case is tried only under those of its test's names that some selector could start with.
        self._heads = tuple({re.split(r"[*?[/]", text)[0] for text in texts})

    def covers(self, test: Test) -> bool:
        return any(x in self._ids or self._glob.match(x) for x in (test.suite, *spellings(test)))

    def labels(self, test: Test, among: set[str]) -> set[str]:
        names = [name for name in spellings(test) if name.startswith(self._heads)]
        return {label for label in among if any(self._has(name + label) for name in names)}

    def _has(self, case_id: str) -> bool:
        start = case_id
        while self._ids and "=" in start:
            if start in self._ids:
                return True
            start = start.rpartition("/")[0]
        return bool(self._glob.match(case_id))


def _thinned(catalog: Catalog, found: Cases) -> Cases:
    """What a quick run has of a selector's cases; but if that is none, all of them."""
    kept = {
        name: {x for x in catalog[name].quick if WHOLE in labels or x in labels}
        for name, labels in found.items()
    }
    return kept if any(kept.values()) else found


def select(
    catalog: Catalog,
    selectors: Sequence[str],
    *,
    tags: Collection[str] = (),
    strict: bool = False,
    exclude: Sequence[str] = (),
    quick: bool = False,
    commands: Sequence[Cases] = (),
    touches: Sequence[str] = (),
) -> Selection:
    """`commands` has the cases of upstream's command lines, which add to the selectors. Raises if a
    selector matches nothing, or nothing is left."""
    wanted = [_Selector(text) for text in dict.fromkeys(selectors or ([] if commands else ["*"]))]
    unwanted = [_Selector(text) for text in exclude]
    allowed = {*(tags or DEFAULT_TAGS), *([Tag.VALIDATION.value] if strict else [])}
    chosen: Cases = {}
    passed_over = set()
    touching = Touching(touches)

    def kept_of(found: Cases) -> Cases:
        if touches:
            among = {name: None if WHOLE in labels else labels for name, labels in found.items()}
            found = {
                name: x for name in found if (x := touching.labels(catalog[name], among[name]))
            }
        return _thinned(catalog, found) if quick else found

    for selector in wanted:
        for test_id, labels in kept_of(selector.match(catalog)).items():
            test = catalog[test_id]
            if test.tag.value in allowed or selector.names(test):
                chosen.setdefault(test_id, set()).update(labels)
            elif test.tag is Tag.VALIDATION:
                passed_over.add(test_id)
    for found in commands if Tag.KHRONOS.value in allowed else ():
        for test_id, labels in kept_of(found).items():
            chosen.setdefault(test_id, set()).update(labels)
    if touches:
        touching.check(catalog)
    for selector in unwanted:
        for test_id, labels in selector.match(catalog).items():
            kept = spelled_out(catalog[test_id], chosen.get(test_id, set()))
            chosen[test_id] = set() if WHOLE in labels else kept - labels

    plan = [
        _planned(catalog, test, chosen[test.id])
        for suite in sorted(set(map(suite_of, chosen)), key=catalog.suites.index)
        for test in catalog.tests_of(suite).values()
        if chosen.get(test.id)
    ]
    for planned in plan if quick else ():
        planned.is_quick = planned.only == catalog[planned.id].quick
    plan += [
        Planned(f"{suite}/import", broken=why)
        for suite, why in catalog.broken.items()
        if any(s.could_reach(suite) for s in wanted)
        and not any(s.covers_suite(suite) for s in unwanted)
    ]
    left_out = len(passed_over - {planned.id for planned in plan})
    if not plan:
        hint = " Validation tests need --strict." if left_out else ""
        raise UsageProblem(f"the selection is empty: --tag or --exclude left nothing.{hint}")
    if selectors:  # suites in the order asked for
        order = [s.text for s in wanted]
        plan.sort(key=lambda p: order.index(suite_of(p.id)) if suite_of(p.id) in order else 0)
    whole = {
        suite
        for suite in catalog.suites
        if suite not in catalog.broken
        and not touches
        and any(s.covers_suite(suite) for s in wanted)
        and not any(s.covers_suite(suite) for s in unwanted)
    }
    return Selection(plan, left_out, whole)


def _planned(catalog: Catalog, test: Test, labels: set[str]) -> Planned:
    planned, binary = Planned(test.id, test.tag.value), catalog.suite(test.suite).binary
    if WHOLE not in labels and len(labels) < len(test.matrix):
        planned.only = sorted(labels, key=test.matrix.place)
    if f"test_{test.upstream}" != test.name:
        planned.upstream = test.upstream
    if (program := binary.rpartition("/")[2]) != f"test_{test.suite}":
        planned.binary = program
    return planned


def narrowed(catalog: Catalog, cases: Cases, selectors: Sequence[str]) -> Cases:
    """Those that some selector matches. One that names the value of an axis leaves the tests
    without that axis as they are."""
    wanted, kept = _AnyOf(selectors), {}
    named_axes = {axis for text in selectors for axis in re.findall(r"(\w+)=", text)}
    for test_id, labels in cases.items():
        test = catalog[test_id]
        lacks_axes = named_axes and not named_axes & test.matrix.axes.keys()
        if not (lacks_axes or wanted.covers(test)):
            labels = wanted.labels(test, spelled_out(test, labels))
        if labels:
            kept[test_id] = labels
    return kept


def without(catalog: Catalog, cases: Cases, selectors: Sequence[str]) -> Cases:
    """Those that no selector matches."""
    if not selectors:
        return cases
    unwanted, kept = _AnyOf(selectors), {}
    for test_id, labels in cases.items():
        test = catalog[test_id]
        labels = set() if unwanted.covers(test) else spelled_out(test, labels)
        if labels := labels - unwanted.labels(test, labels):
            kept[test_id] = labels
    return kept


def spelled_out(test: Test, labels: set[str]) -> set[str]:
    return set(test.matrix.labels()) if WHOLE in labels else labels


def check_not_empty(catalog: Catalog, request: Request) -> None:
    """Sharding and `--skips` can leave nothing to run, which must not pass for a green run."""
    if not request.plan:
        return  # an empty --test-list
    if not request.share():
        raise UsageProblem("the selection is empty: this shard has no tests; use fewer shards")
    skips = Patterns(request.expectations.skips)
    if all(
        (test := catalog.test(planned.id))
        and all(skips.match(test.id + label) for label in planned.only or test.matrix.labels())
        for planned in request.plan
    ):
        raise UsageProblem("the selection is empty: --skips matches every case")


def check_selector(catalog: Catalog, text: str) -> None:
    """Raises if it matches nothing."""
    _Selector(text).match(catalog)


def is_selector(catalog: Catalog, text: str) -> bool:
    return bool(_Selector(text).find(catalog))
