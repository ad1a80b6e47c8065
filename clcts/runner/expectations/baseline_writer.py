"""Writes a run's results as a baseline, keeping what an existing file says of anything else."""

from __future__ import annotations

import re
from pathlib import Path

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
from clcts.report.compare import ResultSet, results_of
from clcts.runner.files import numbered_lines, read_text, split_comment
from clcts.runner.plan.catalog import Catalog

from .baseline import (
    AND,
    CLCTS_MARK,
    DEVICE_LINE,
    FORMAT_VERSION,
    VERSION_MARK,
    device_line,
    from_lines,
    parse_line,
)

Entries = dict[str, Verdict]
_WITH_SYMPTOMS = FAILING | {Verdict.FLAKE}


def updated(
    path: Path, run: Run, catalog: Catalog, only_new: bool = False
) -> tuple[str, list[str]]:
    """The file's new text, and warnings. With `only_new`, no test that it has is changed."""
    text = read_text(path, may_be_ours=True) if path.is_file() else ""
    if text.lstrip()[:1] in ("{", "["):
        raise UsageProblem(f"{path} is JSON; `clcts baseline` writes `name,Status` lines")
    old, results = from_lines(text, path, catalog), results_of(run)
    if only_new and old.only_failures:
        raise UsageProblem(
            f"--only-new: {path} lists no pass, so it cannot tell which tests are new"
        )
    old.entries |= dict.fromkeys(old.partial, Verdict.MISSING)
    wanted, found = old.by_test(), results.by_test()
    gone = {planned.id for planned in run.request.plan if planned.absent}
    unknown, stale = 0, wanted.keys() - {EXIT_ID}
    symptoms = dict(old.symptoms)
    for test in run.tests():
        if test.id == EXIT_ID:
            continue
        if only_new and test_of(test.id) in wanted:
            continue
        if test.id in gone:
            wanted.get(test_of(test.id), {}).pop(test.id, None)
        elif test.cause is Cause.NOT_RUN or test.status is Status.ERROR:
            unknown += 1
        elif test.cause is not Cause.LISTED:
            wanted[test.id] = _entries(test, wanted.get(test.id, {}), found[test.id])
            stale -= set() if test.is_partial else {test.id}
            symptoms |= _symptoms(results, found[test.id])
    if (EXIT_ID in found or not unknown) and not only_new:
        wanted[EXIT_ID] = found.get(EXIT_ID, {})
        symptoms |= _symptoms(results, wanted[EXIT_ID])
    new = {
        name: v
        for entries in wanted.values()
        for name, v in entries.items()
        if suite_of(name) != REQUIRE
    }

    warnings = (
        [f"{unknown} tests have no result, so their entries are as they were"] if unknown else []
    )
    kept = old.by_test().keys() if only_new else set()
    if red := [
        name
        for test in kept & found.keys()
        for name, v in found[test].items()
        if v in FAILING and old.entries.get(name, old.entries.get(test)) not in FAILING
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
    lines = [f"{DEVICE_LINE}{device}{CLCTS_MARK}{run.request.clcts_version}{version}"]
    lines += _merged(text, path, catalog, old, new, symptoms)
    return "\n".join(lines) + "\n", warnings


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


def _merged(
    text: str,
    path: Path,
    catalog: Catalog,
    old: ResultSet,
    new: Entries,
    symptoms: dict[str, list[str]],
) -> list[str]:
    """The old lines, in their order and with their comments, and then the added entries. A line
    stays as it is if it excuses all that the run had, and no more except by a glob."""

    def row(name: str) -> str:
        texts = symptoms.get(name) if new[name] in _WITH_SYMPTOMS else None
        return ",".join([name, new[name].value, *([AND.join(texts)] if texts else [])])

    def is_current(name: str, verdict: Verdict, listed: list[str]) -> bool:
        texts = symptoms.get(name, []) if verdict in _WITH_SYMPTOMS else []
        is_tight = all(is_among(x, texts) or is_fatal(x) or re.search(r"[*?[]", x) for x in listed)
        is_told = bool(listed) and is_tight and not others_than(texts, listed)
        return new.get(name) is verdict and (is_told or not texts)

    lines = []
    for number, line in numbered_lines(text.rstrip("\n")) if text.strip() else ():
        if device_line(line) is not None:
            continue
        entry, comment = parse_line(line, path, number, catalog), split_comment(line)[1]
        if entry is None or is_current(*entry, old.symptoms.get(entry[0], [])):
            lines.append(line)
        elif entry[0] in new:
            lines.append(f"{row(entry[0])}  {comment}".rstrip())
        elif comment:
            lines.append(comment)
    return lines + [row(name) for name in sorted(new.keys() - old.entries.keys())]
