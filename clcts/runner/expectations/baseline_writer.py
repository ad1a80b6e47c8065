"""Writes the results of runs as a baseline, keeping what an existing file says of anything else."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from clcts.errors import UsageProblem
from clcts.records import (
    EXIT_ID,
    FAILING,
    REQUIRE,
    Cause,
    Run,
    Status,
    TestResult,
    Verdict,
    is_among,
    is_fatal,
    others_than,
    suite_of,
    test_of,
)
from clcts.report.compare import MODE, SEED, ResultSet, results_of
from clcts.runner.files import cells, numbered_lines, read_text, split_comment
from clcts.runner.plan.catalog import Catalog

from . import quick_rows
from .baseline import (
    AND,
    CLCTS_MARK,
    DEVICE_LINE,
    EITHER,
    FORMAT_VERSION,
    MODE_MARK,
    SEED_MARK,
    VERSION_MARK,
    device_line,
    from_lines,
    parse_line,
    symptoms_in,
)
from .rows import joined_cases, joined_tests
from .variation import varying

Entries = dict[str, Verdict]
_WITH_SYMPTOMS = FAILING | {Verdict.FLAKE}


class Entry(NamedTuple):
    """The ways in which an id may end, the worst last, and the symptoms of its failures."""

    ways: tuple[Verdict, ...]
    symptoms: tuple[str, ...]


def updated(
    path: Path, runs: Sequence[Run], catalog: Catalog, only_new: bool = False
) -> tuple[str, list[str]]:
    """The file's new text, and warnings. With `only_new`, no test that it has is changed."""
    text = read_text(path, may_be_ours=True) if path.is_file() else ""
    if text.lstrip()[:1] in ("{", "["):
        raise UsageProblem(f"{path} is JSON; `clcts baseline` writes `name,Status` lines")
    old = from_lines(text, path, catalog)
    if only_new and old.only_failures:
        raise UsageProblem(
            f"--only-new: {path} lists no pass, so it cannot tell which tests are new"
        )
    old.entries |= dict.fromkeys(old.partial, Verdict.MISSING)
    wanted, symptoms = old.by_test(), dict(old.symptoms)
    kept = set(wanted) if only_new else set()
    stale, unknown = wanted.keys() - {EXIT_ID}, set[str]()
    reached, failing = set[str](), set[str]()
    for run in runs:
        results = results_of(run)
        found, gone = results.by_test(), {x.id for x in run.request.plan if x.absent}
        failing |= {name for name, verdict in results.entries.items() if verdict in FAILING}
        for test in run.tests():
            if test.id == EXIT_ID or test_of(test.id) in kept:
                continue
            if test.id in gone:
                old.varies.pop(test.id, None)
                wanted.get(test_of(test.id), {}).pop(test.id, None)
            elif test.cause is Cause.NOT_RUN or test.status is Status.ERROR:
                unknown.add(test.id)
            elif test.cause is not Cause.LISTED:
                wanted[test.id] = _entries(test, wanted.get(test.id, {}), found[test.id])
                stale -= set() if test.is_partial else {test.id}
                symptoms |= _symptoms(results, found[test.id])
                reached.add(test.id)
        is_whole = not (unknown or run.is_spent)
        if (EXIT_ID in found or (is_whole and EXIT_ID not in reached)) and not only_new:
            wanted[EXIT_ID] = found.get(EXIT_ID, {})
            symptoms |= _symptoms(results, wanted[EXIT_ID])
            reached.add(EXIT_ID)
    new = {
        name: Entry((verdict,), tuple(symptoms.get(name, ()) if verdict in _WITH_SYMPTOMS else ()))
        for entries in wanted.values()
        for name, verdict in entries.items()
        if suite_of(name) != REQUIRE
    }
    for name, ways in varying(runs).items():
        if test_of(name) in reached:
            verdicts = sorted(ways.verdicts, key=lambda verdict: verdict.rank)
            new[name] = Entry(tuple(verdicts), tuple(sorted(ways.symptoms)))
    _keep_what_holds(old, new, wanted)

    warnings = (
        [f"{len(unknown - reached)} tests have no result, so their entries are as they were"]
        if unknown - reached
        else []
    )
    if red := [
        name
        for name in failing
        if test_of(name) in kept
        and old.entries.get(name, old.entries.get(test_of(name))) not in FAILING
    ]:
        warnings.append(
            f"{len(red)} failing cases, such as {min(red)}, are in tests that {path} already has,"
            " and were not taken in"
        )
    # Of a test that an older file keeps, it is not known which cases skipped.
    stale = {name for name in stale if (known := catalog.test(name)) and len(known.matrix) > 1}
    lists_skips = old.lists_skips or not stale
    if not lists_skips:
        warnings.append(
            f"{path} does not say which cases of {min(stale)} skip, so a case that begins to skip"
            " is not red until the file is updated from a run of all its tests"
        )
    version = f"{VERSION_MARK}{FORMAT_VERSION}" if lists_skips else ""
    device = old.device if only_new and old.device else results.device or old.device
    seed = _seed(old, runs[-1], reached)
    made_by = f"{CLCTS_MARK}{run.request.clcts_version}{SEED_MARK}{seed}"
    if (its := old.facts.get(MODE)) and its != results.facts[MODE]:
        raise UsageProblem(f"{path} is of the mode {its}, and the run of {results.facts[MODE]}")
    made_by += f"{MODE_MARK}{run.request.mode}" if run.request.mode else ""
    lines = [f"{DEVICE_LINE}{device}{made_by}{version}"]
    plain = {name: None if entry.ways[1:] else entry.ways[0] for name, entry in new.items()}
    quick, taken = quick_rows.rows(plain, catalog)
    lines += _merged(text, path, catalog, {x: new[x] for x in new.keys() - taken}) + quick
    return "\n".join(lines) + "\n", warnings


def _seed(old: ResultSet, run: Run, reached: set[str]) -> str:
    """One with which the listed failures come. The old one stays while any of them rests on it."""
    failing = {test_of(name) for name, verdict in old.entries.items() if verdict in FAILING}
    seeds = {str(case.seed) for test in run.tests() for case in test.cases}
    was = old.facts.get(SEED, "")
    return was if was and (failing - reached or was in seeds) else str(run.request.seed)


def _symptoms(results: ResultSet, found: Entries) -> dict[str, list[str]]:
    """For the failures. An entry that the run did not reach keeps what it had."""
    return {
        name: results.symptoms.get(name, []) for name, v in found.items() if v in _WITH_SYMPTOMS
    }


def _entries(test: TestResult, old: Entries, found: Entries) -> Entries:
    """All that the file is to say of one test."""
    listed = {case.id for case in test.cases if case.cause is Cause.LISTED}
    found = {name: verdict for name, verdict in found.items() if name not in listed}
    unreached = {n: old[n] for n, v in found.items() if v is Verdict.MISSING and n in old}
    if not test.is_partial:
        return found | unreached
    # Some of its cases say nothing of the whole. `test,Missing` marks the rest as never run.
    passed = dict.fromkeys([] if test.lacks_parts else test.passed_ids(), Verdict.PASS)
    found.pop(test.id, None)
    entries = (old or {test.id: Verdict.MISSING}) | passed | found | unreached
    if entries.get(test.id) in (Verdict.MISSING, Verdict.SKIP):
        return entries
    return {
        n: v for n, v in entries.items() if n == test.id or v is not Verdict.PASS or old.get(n) is v
    } or {test.id: Verdict.PASS}


def _keep_what_holds(old: ResultSet, new: dict[str, Entry], tests: dict[str, Entries]) -> None:
    """An old entry stays if it excuses all that the runs had, and no more except by a glob. One
    that varies stays for any of its ways, since a run or two cannot show that it is steady."""
    for name, verdict in old.entries.items():
        was = Entry(tuple(old.varies.get(name, [verdict])), tuple(old.symptoms.get(name, ())))
        unlisted = Entry((tests.get(test_of(name), {}).get(test_of(name), Verdict.PASS),), ())
        now, listed = new.get(name, unlisted), list(was.symptoms)
        is_told = not now.symptoms or (bool(listed) and not others_than(now.symptoms, listed))
        if name in old.varies:
            holds = (is_told or not listed) and {*now.ways} <= {*was.ways}
        else:
            is_tight = all(
                is_among(x, now.symptoms) or is_fatal(x) or re.search(r"[*?[]", x) for x in listed
            )
            holds = (
                name in new and now.ways == was.ways and is_told and (is_tight or not now.symptoms)
            )
        if holds:
            new[name] = was


def _rows(names: Collection[str], new: dict[str, Entry], catalog: Catalog) -> dict[str, list[str]]:
    """Few lines for these entries, each with its ids."""
    alike = defaultdict(list)
    for name in names:
        is_plain = name == test_of(name) and new[name].ways == (Verdict.PASS,)
        alike["" if is_plain else test_of(name), new[name]].append(name)
    rows = {}
    for (test, entry), ids in alike.items():
        rest = [EITHER.join(way.value for way in entry.ways), AND.join(entry.symptoms)]
        for cell, own in (joined_cases(ids, catalog) if test else joined_tests(ids)).items():
            rows[",".join(filter(None, [cell, *rest]))] = own
    return dict(sorted(rows.items()))


def _merged(text: str, path: Path, catalog: Catalog, new: dict[str, Entry]) -> list[str]:
    """The old lines, in their order and with their comments, and then the added entries. Lines are
    joined only if nothing that a person wrote is on them or between them."""
    blocks: list[list[tuple[str, dict[str, Entry]]]] = [[]]
    for number, line in numbered_lines(text.rstrip("\n")) if text.strip() else ():
        if quick_rows.unmarked(line, catalog):
            remarks = [*(f"# {cell}" for cell in cells(line)[2:]), split_comment(line)[1]]
            blocks += [[(remark, {}) for remark in remarks if remark], []] if any(remarks) else []
        elif device_line(line) is None:
            named = parse_line(line, path, number, catalog)
            symptoms = tuple(symptoms_in(line, path, number)) if named else ()
            own = line, {name: Entry(tuple(ways), symptoms) for name, ways in named.items()}
            has_remark = len(cells(line)) > (3 if symptoms else 2)
            if named and not (has_remark or split_comment(line)[1]):
                blocks[-1].append(own)
            else:
                blocks += [[own], []]
    added = new.keys() - {name for block in blocks for _, entries in block for name in entries}
    if len(blocks) == 1:
        return _block(blocks[0], added, new, catalog)
    lines = [line for block in blocks for line in _block(block, set(), new, catalog)]
    return lines + list(_rows(added, new, catalog))


def _block(
    old: list[tuple[str, dict[str, Entry]]],
    added: set[str],
    new: dict[str, Entry],
    catalog: Catalog,
) -> list[str]:
    """A joined line takes the place of its first. One that has not changed keeps its spelling."""
    rows = _rows(
        {name for _, entries in old for name in entries if name in new} | added, new, catalog
    )
    row_of, lines = {name: row for row, names in rows.items() for name in names}, []
    for line, entries in old:
        is_same, comment = entries.items() <= new.items(), split_comment(line)[1]
        own = [x for x in dict.fromkeys(row_of[x] for x in entries if x in row_of) if x in rows]
        names = {name for row in own for name in rows.pop(row)}
        if is_same and names == entries.keys():
            lines.append(line)
        elif own or comment:
            lines += [f"{row}  {comment}".rstrip() for row in own] or [comment]
    return lines + list(rows)
