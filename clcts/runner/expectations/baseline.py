"""Reads results in any of the formats that `--baseline` and `clcts diff` take."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from clcts.errors import UsageProblem
from clcts.records import Expectations, Planned, Run, Verdict, clean, suite_of, test_of
from clcts.report.compare import unrun_cases, verdicts_of
from clcts.runner.files import bad_line, cells, numbered_lines, read_text
from clcts.runner.plan.catalog import catalog
from clcts.runner.plan.lists import is_heading
from clcts.runner.plan.selection import Selection, spellings
from clcts.runner.store import journal
from clcts.runner.store.folder import load_run, parse_results

WORDS = {verdict.value.lower(): verdict for verdict in Verdict} | {
    "knownflake": Verdict.FLAKE,
    "unexpectedimprovement(pass)": Verdict.PASS,
    "unexpectedpass": Verdict.PASS,
}
_ID = re.compile(r"[a-z0-9_][a-z0-9_./=@:-]*")
_STATUS_HEADINGS = re.compile(r"(expected[ _]?)?(status|result|verdict|outcome)|expect(ed|ation)")


@dataclass
class Baseline:
    """`from_upstream` marks a file in which `pass` includes tests that skipped themselves.
    `only_failures` marks a list that says nothing of what passed. Only a run has `unrun`."""

    entries: dict[str, Verdict] = field(default_factory=dict)
    from_upstream: bool = False
    only_failures: bool = False
    device: str = ""
    unrun: dict[str, Verdict] | None = None


def read_baseline(path: Path) -> Baseline:
    if path.is_dir() or path.name == journal.NAME:
        return _of_run(load_run(path))
    text = read_text(path)
    if text.lstrip()[:1] not in ("{", "["):
        return _from_lines(text, path)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise bad_line(path, error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise UsageProblem(f"{path} is not valid JSON") from None
    if isinstance(document, dict) and "format_version" in document:
        return _of_run(parse_results(document, path))
    try:
        return _from_upstream(document, path)
    except (AttributeError, KeyError, TypeError):
        raise UsageProblem(
            f"{path} is JSON, but not a Khronos result file, golden.json or a clvk reference file"
        ) from None


def _of_run(run: Run) -> Baseline:
    device = run.device.identity if run.device else ""
    return Baseline(verdicts_of(run), device=device, unrun=unrun_cases(run))


@cache
def _ids_by_spelling() -> dict[str, str]:
    """A short name that two suites have means the first's."""
    return {
        name: test.id for test in reversed(catalog().tests.values()) for name in spellings(test)
    }


def full_id(name: str) -> str:
    """An id however it is spelled, as far as it can be told."""
    name = name.lower().rstrip("/")
    for head in test_of(name), suite_of(name):
        if head in _ids_by_spelling():
            return _ids_by_spelling()[head] + name.removeprefix(head)
    return name


def parse_line(line: str, path: Path, number: int) -> tuple[str, Verdict] | None:
    """None for a blank line, a comment or a header."""
    row = cells(line)
    if len(row) == 1 and len(words := row[0].split()) == 2:
        row = words
    if len(row) > 1 and (row[0].lower() in WORDS or _STATUS_HEADINGS.fullmatch(row[0].lower())):
        row = [row[1], row[0]]
    if not row or (len(row) > 1 and _STATUS_HEADINGS.fullmatch(row[1].lower())):
        return None
    if len(row) == 1 and is_heading(row[0]):
        return None
    if len(row) < 2:
        raise bad_line(path, number, f"expected `name,Status`, found '{line.strip()}'")
    if row[1].lower() not in WORDS:
        known = "Pass, Fail, Crash, Timeout, Skip or Flake"
        raise bad_line(path, number, f"'{row[1][:40]}' is not a status; use {known}")
    name = full_id(row[0])
    if not _ID.fullmatch(name) or name in catalog().suites:
        raise bad_line(path, number, f"'{row[0]}' is not the id of a test or a case")
    return name, WORDS[row[1].lower()]


def _from_lines(text: str, path: Path) -> Baseline:
    found = Baseline()
    lines: dict[str, int] = {}
    for number, line in numbered_lines(text):
        if device := re.match(r'\W*# device: (.*?)[",;\s]*$', line):
            found.device = clean(device[1])
        if entry := parse_line(line, path, number):
            name, verdict = entry
            if found.entries.setdefault(name, verdict) is not verdict:
                raise bad_line(path, number, f"{name} has another status on line {lines[name]}")
            lines.setdefault(name, number)
    has_times = re.search(r"[,;\t]\W*\d+[.,]\d+\W*$", text, re.MULTILINE)  # as results.csv has
    found.only_failures = Verdict.PASS not in found.entries.values() and not has_times
    return found


def _lowered(document: Any) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in document.items()}


def _from_upstream(document: Any, path: Path) -> Baseline:
    document, found = _lowered(document), Baseline(from_upstream=True)
    if "results" in document:
        suites = [(re.split(r"[/\\]", document["cmd"])[-1], document["results"])]
    elif "test-results" in document:
        parts = document["test-results"].items()
        suites = [(name, _lowered(part).get("results") or {}) for name, part in parts]
        found.device = clean(str(document.get("system-info", {}).get("deviceName", "")))
    else:  # by arguments; the run without any goes last, so that it wins
        suites = [
            (name, runs[arguments])
            for name, runs in document.items()
            for arguments in sorted(runs.keys(), reverse=True)
        ]
    for title, results in suites:
        suite = _slug(title.strip().lower().removeprefix("test_").removesuffix(".exe"))
        for name, word in results.items():
            if not isinstance(word, str) or word.strip().lower() not in WORDS:
                raise UsageProblem(clean(f"{path}: {name} has the unknown status {word!r:.40}"))
            test_id = f"{suite}/test_{_slug(name).removeprefix('test_')}"
            found.entries[test_id] = WORDS[word.strip().lower()]
    return found


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")


def _exists(any_id: str) -> bool:
    test = catalog().tests.get(test_of(any_id))
    return bool(test and (any_id == test.id or test.matrix.has(any_id.removeprefix(test.id))))


def foreign_warning(path: Path, ids: Sequence[str]) -> str:
    suites = list(dict.fromkeys(map(suite_of, ids)))
    shown = ", ".join(suites[:5]) + (f" and {len(suites) - 5} more" if len(suites) > 5 else "")
    return f"{path}: ignoring {len(ids)} entries for suites that clcts lacks ({shown})"


def apply_baselines(
    paths: Sequence[Path], selection: Selection, expectations: Expectations
) -> list[str]:
    """Fills in `expectations`, plans a missing result for each vanished id, and returns warnings.
    A later file overrides an earlier one."""
    warnings, tests = [], catalog().tests
    for path in paths:
        baseline = read_baseline(path)
        entries = baseline.entries
        if entries and not any(test_of(name) in tests for name in entries):
            raise UsageProblem(
                f"{path} has {len(entries)} entries, but none is about a test that clcts has"
            )
        if foreign := [name for name in entries if suite_of(name) not in catalog().suites]:
            warnings.append(foreign_warning(path, foreign))
        ours = {n: verdict for n, verdict in entries.items() if suite_of(n) in catalog().modules}
        expectations.entries |= ours
        expectations.devices += filter(None, [baseline.device])
        if baseline.from_upstream:
            unrun = (name for name in ours if name in tests and tests[name].passes_unrun_upstream)
            expectations.maybe_unrun += unrun
    selection.plan += [
        Planned(name, absent="the baseline lists it, but clcts has no such test or case")
        for name in expectations.entries
        if suite_of(name) in selection.whole_suites and not _exists(name)
    ]
    return warnings
