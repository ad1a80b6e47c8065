"""Reads results in any of the formats that `--baseline` and `clcts diff` take."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from clcts.errors import UsageProblem
from clcts.records import EXIT_ID, KINDS, Expectations, Planned, Verdict, clean, suite_of, test_of
from clcts.report.compare import (
    MODE,
    NO_MODE,
    SEED,
    VERSION,
    ResultSet,
    is_about_the_run,
    results_of,
)
from clcts.runner.files import bad_line, cells, numbered_lines, parse_json, read_text
from clcts.runner.plan.catalog import Catalog
from clcts.runner.plan.lists import is_heading
from clcts.runner.plan.selection import Selection, spellings
from clcts.runner.store import journal
from clcts.runner.store.folder import load_run, parse_results, replaced_run

from . import quick_rows
from .rows import ANY, OR, expanded
from .upstream_files import from_upstream

# From format 2 on, a baseline lists the cases that skipped. From 3 on, a line may have several ids
# and several statuses.
FORMAT_VERSION = 3
DEVICE_LINE = "# device: "
VERSION_MARK = "; baseline format "
CLCTS_MARK = "; clcts "
SEED_MARK = "; seed "
MODE_MARK = "; mode "

# Between the symptoms in a line's third cell.
AND = "+"
# Between the statuses of a case that varies.
EITHER = "/"

_ID = re.compile(r"[a-z0-9_][a-z0-9_./=@:-]*")
_SYMPTOMS = re.compile(r"([a-z]+):[^\s+]+(\s*\+\s*[^\s+]+)*", re.IGNORECASE)
# One of piglit's ids may hold commas and hashes. A status follows it, and perhaps a time.
_PIGLIT_LINE = re.compile(r"\s*([\w.-]+@.*),\s*([a-z()]+)\s*(,[\d. ]*)?", re.IGNORECASE)
_STATUS_HEADINGS = re.compile(r"(expected[ _]?)?(status|result|verdict|outcome)|expect(ed|ation)")


def read_baseline(path: Path, catalog: Catalog, *, or_replaced: bool = False) -> ResultSet:
    """`or_replaced` also takes a run that --force set aside for one that then did not start."""
    if or_replaced and (aside := replaced_run(path)):
        return results_of(aside)
    if path.is_dir() or path.name == journal.NAME:
        return results_of(load_run(path))
    text = read_text(path, may_be_ours=True)
    if text.lstrip()[:1] not in ("{", "["):
        return from_lines(text, path, catalog)
    document = parse_json(text, path)
    if isinstance(document, dict) and "format_version" in document:
        return results_of(parse_results(document, path))
    return from_upstream(document, path, catalog)


@cache
def _ids_by_spelling(catalog: Catalog) -> dict[str, str]:
    """A short name that two suites have means the first's."""
    tests = reversed(catalog.all_tests().values())
    return {name: test.id for test in tests for name in spellings(test)}


def full_id(name: str, catalog: Catalog) -> str:
    """An id however it is spelled, as far as it can be told."""
    name = name.lower().rstrip("/")
    if catalog.test(test_of(name)) or is_about_the_run(name) or OR in test_of(name):
        return name
    for head in test_of(name), suite_of(name):
        if found := _ids_by_spelling(catalog).get(head):
            return found + name.removeprefix(head)
    return name


def parse_line(line: str, path: Path, number: int, catalog: Catalog) -> dict[str, list[Verdict]]:
    """Its ids, each with its statuses, the worst last. Nothing for a comment or a header."""
    piglit = _PIGLIT_LINE.fullmatch(line)
    row = [piglit[1], piglit[2]] if piglit and Verdict.from_word(piglit[2]) else cells(line)
    if len(row) == 1 and len(words := row[0].split()) == 2:
        row = words
    first = row[0].lower() if len(row) > 1 else ""
    if all(map(Verdict.from_word, first.split(EITHER))) or _STATUS_HEADINGS.fullmatch(first):
        row = [row[1], row[0]]
    if not row or (len(row) > 1 and _STATUS_HEADINGS.fullmatch(row[1].lower())):
        return {}
    if len(row) == 1 and is_heading(row[0]):
        return {}
    if len(row) < 2:
        raise bad_line(path, number, f"expected `name,Status`, found '{line.strip()}'")
    verdicts = {verdict for word in row[1].split(EITHER) if (verdict := Verdict.from_word(word))}
    if not all(map(Verdict.from_word, row[1].split(EITHER))):
        known = "Pass, Fail, Crash, Timeout, Skip or Flake"
        raise bad_line(path, number, f"'{row[1][:40]}' is not a status; use {known}")
    if (
        len(row) > 3
        and Verdict.from_word(row[3])
        and catalog.test(test_of(full_id(row[2], catalog)))
    ):
        raise bad_line(path, number, "two entries are on one line")
    name = full_id(row[0], catalog)
    # Another program's ids, such as piglit's, may hold anything.
    is_ours = suite_of(name) in catalog.suites or not re.search("[@/.]", name)
    try:
        is_many = "@" not in name and (OR in name or f"={ANY}" in name)
        names = expanded(name, catalog) if is_many else [name]
    except ValueError as error:
        raise bad_line(path, number, str(error)) from None
    is_id = all(_ID.fullmatch(x.replace(f"={ANY}", "")) for x in names)
    is_id &= not (is_many and any(re.search("[=/](/|$)", x) for x in names))
    if is_ours and (not is_id or name in catalog.suites):
        raise bad_line(path, number, f"'{row[0][:200]}' is not the id of a test or a case")
    ways = sorted(verdicts, key=lambda verdict: verdict.rank)
    return {clean(one, one_line=True): ways for one in names}


def symptoms_in(line: str, path: Path, number: int) -> list[str]:
    """Any other cell after the status is a time, or a remark."""
    texts = []
    for found in filter(None, map(_SYMPTOMS.fullmatch, cells(line)[2:])):
        if (kind := found[1].lower()) in KINDS:
            texts += [clean(text.strip(), one_line=True) for text in found[0].split(AND)]
        elif meant := get_close_matches(kind, KINDS, cutoff=0.8):
            raise bad_line(path, number, f"no symptom starts with '{kind}'; use {meant[0]}")
    return texts


def device_line(line: str) -> str | None:
    """What follows the mark, if this is the line that `clcts baseline` starts a file with."""
    before, mark, rest = line.partition(DEVICE_LINE)
    return rest.rstrip('",; \t') if mark and not before.strip("\"' \t,;") else None


def from_lines(text: str, path: Path, catalog: Catalog) -> ResultSet:
    found = ResultSet()
    lines: dict[str, int] = {}
    quick: dict[str, Verdict] = {}
    has_times = has_passes = False
    for number, line in numbered_lines(text):
        if (device := device_line(line)) is not None:
            device, _, version = device.partition(VERSION_MARK)
            device, _, mode = device.partition(MODE_MARK)
            device, _, seed = device.partition(SEED_MARK)
            device, _, clcts = device.partition(CLCTS_MARK)
            found.device, found.lists_skips = clean(device), bool(version)
            found.facts = {VERSION: clcts or "an earlier version", MODE: clean(mode) or NO_MODE}
            found.facts |= {SEED: seed} if re.fullmatch("[0-9]{1,20}", seed) else {}
            if version not in ("", "2", str(FORMAT_VERSION)):
                raise bad_line(path, number, f"format {version} needs a newer clcts")
        if plain := quick_rows.unmarked(line, catalog):
            for name, ways in parse_line(plain, path, number, catalog).items():
                if ways not in ([Verdict.PASS], [Verdict.SKIP]):
                    raise bad_line(path, number, "a line with /quick can only say Pass or Skip")
                quick[name] = ways[0]
            continue
        if not (named := parse_line(line, path, number, catalog)):
            continue
        symptoms = symptoms_in(line, path, number)
        for name, ways in named.items():
            if found.entries.setdefault(name, ways[-1]) is not ways[-1]:
                raise bad_line(path, number, f"{name} has another status on line {lines[name]}")
            lines.setdefault(name, number)
            if symptoms:
                found.symptoms.setdefault(name, []).extend(symptoms)
            if len(ways) > 1:
                found.varies[name] = ways
        has_times = has_times or bool(re.fullmatch(r"\d+\.?\d*", cells(line)[-1]))
        has_passes |= [Verdict.PASS] in named.values() and "unexpected" not in line.lower()
    found.entries = quick_rows.entries_of(quick, catalog) | found.entries
    found.only_failures = not (has_passes or quick or has_times or found.lists_skips)
    for test, entries in found.by_test().items():
        # A results.csv has cases only for a test that ran in part. A baseline says `test,Missing`.
        rest = entries.pop(test, Verdict.MISSING if has_times else None)
        if entries and rest is Verdict.MISSING:
            found.partial.add(test)
            found.entries.pop(test, None)
    return found


def _exists(any_id: str, catalog: Catalog) -> bool:
    test = catalog.test(test_of(any_id))
    return bool(test and (any_id == test.id or test.matrix.has(any_id.removeprefix(test.id))))


def is_foreign(name: str, catalog: Catalog) -> bool:
    """Whether an id is of something that clcts does not cover yet."""
    suite = suite_of(name)
    if not catalog.tests_of(suite):
        return suite not in catalog.suites and not is_about_the_run(name)
    return catalog.suite(suite).unfinished and not catalog.test(test_of(name))


def foreign_warning(path: Path, ids: Sequence[str]) -> str:
    suites = list(dict.fromkeys(map(suite_of, ids)))
    shown = ", ".join(suites[:5]) + (f" and {len(suites) - 5} more" if len(suites) > 5 else "")
    return f"{path}: ignoring {len(ids)} entries for tests that clcts lacks so far ({shown})"


def maybe_unrun(results: ResultSet, catalog: Catalog) -> list[str]:
    """The tests that upstream records as passed even when it skips them."""
    tests = map(catalog.test, results.entries) if results.from_upstream else ()
    return [test.id for test in tests if test and test.passes_unrun_upstream]


def apply_baselines(
    paths: Sequence[Path],
    catalog: Catalog,
    selection: Selection,
    expectations: Expectations,
    mode: str = "",
) -> list[str]:
    """Fills in `expectations`, plans a missing result for each vanished id, and returns warnings.
    A later file overrides an earlier one."""
    warnings, complete = [], set[str]()
    for path in paths:
        baseline = read_baseline(path, catalog, or_replaced=True)
        names = [name for name in baseline.entries if not is_about_the_run(name)]
        if names and not any(catalog.test(test_of(name)) for name in names):
            raise UsageProblem(
                f"{path} has {len(names)} entries, but none is about a test that clcts has"
            )
        if foreign := [name for name in names if is_foreign(name, catalog)]:
            warnings.append(foreign_warning(path, foreign))
        if (its := baseline.facts.get(MODE)) and its != (own := mode or NO_MODE):
            warnings.append(f"{path} came from a run in another mode: {its}; this is {own}")
        kept = {*names, EXIT_ID} - set(foreign)
        ours = {name: verdict for name, verdict in baseline.entries.items() if name in kept}
        expectations.entries |= ours
        symptoms = {name: x for name, x in expectations.symptoms.items() if name not in ours}
        expectations.symptoms = symptoms | {k: x for k, x in baseline.symptoms.items() if k in ours}
        varies = {name: x for name, x in expectations.varies.items() if name not in ours}
        expectations.varies = varies | {k: x for k, x in baseline.varies.items() if k in ours}
        if SEED in baseline.facts:
            expectations.seed = int(baseline.facts[SEED])
        expectations.devices += filter(None, [baseline.device])
        expectations.maybe_unrun += maybe_unrun(baseline, catalog)
        complete -= ours.keys()
        if baseline.lists_skips:
            expectations.entries.setdefault(EXIT_ID, Verdict.PASS)
            tests = set(map(test_of, ours)) - baseline.partial
            complete |= {test for test in tests if ours.get(test, Verdict.PASS) is Verdict.PASS}
    expectations.complete = sorted(complete)
    selection.plan += [
        Planned(name, absent="the baseline lists it, but clcts has no such test or case")
        for name in expectations.entries
        if suite_of(name) in selection.whole_suites and not _exists(name, catalog)
    ]
    return warnings
