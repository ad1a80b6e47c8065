"""Reads the result files of the Khronos binaries, upstream's golden.json, and clvk's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from clcts.errors import UsageProblem
from clcts.records import EXIT_ID, FAILING, REQUIRE, Verdict, clean
from clcts.report.compare import ResultSet
from clcts.runner.plan.catalog import Catalog
from clcts.runner.plan.commands import cases_of
from clcts.runner.plan.selection import WHOLE, Cases, spelled_out
from clcts.runner.plan.words import parse


@dataclass(frozen=True)
class _Run:
    """One run of a binary. The `main` one also speaks for the cases that no run chose."""

    suite: str
    arguments: str = ""
    is_main: bool = True


def from_upstream(document: Any, path: Path, catalog: Catalog) -> ResultSet:
    found = ResultSet(from_upstream=True)
    said: dict[str, list[tuple[_Run, Verdict]]] = {}
    try:
        document = _lowered(document)
        found.device = clean(str(document.pop("system-info", {}).get("deviceName", "")))
        for run, results in _runs(document, path, catalog):
            suite = run.suite
            ids = {test.upstream.lower(): test.id for test in catalog.tests_of(suite).values()}
            for name, word in results.items():
                if not (verdict := isinstance(word, str) and Verdict.from_word(word)):
                    raise UsageProblem(clean(f"{path}: {name} has the unknown status {word!r:.40}"))
                test_id = ids.get(
                    name.strip().lower(), f"{suite}/test_{_slug(name).removeprefix('test_')}"
                )
                if name.startswith(f"{REQUIRE}_the_device_"):
                    test_id = name.replace("_", "/", 1)
                elif name == EXIT_ID.replace("/", "_"):  # the word does not say how it failed
                    test_id, verdict = EXIT_ID, Verdict.EXPECTED_FAIL
                labels = document.get("passed_in_part", {}).get(name)
                if labels and verdict is Verdict.PASS:  # from a quick run of ours
                    found.entries |= {clean(f"{test_id}/{x}"): verdict for x in labels}
                    found.partial.add(test_id)
                    found.thinned.add(test_id)
                    continue
                said.setdefault(test_id, []).append((run, verdict))
    except (AttributeError, KeyError, TypeError):
        raise UsageProblem(
            f"{path} is JSON, but not a Khronos result file, golden.json or a clvk reference file"
        ) from None
    for test_id, verdicts in said.items():
        found.entries[test_id] = max((x for _, x in verdicts), key=lambda one: one.rank)
        if found.entries[test_id] in FAILING and catalog.test(test_id):
            # Such an entry excuses no failure, and lets the case pass or skip.
            others = _not_failed(test_id, verdicts, catalog)
            found.entries |= {test_id + label: Verdict.SKIP for label in others}
    return found


def _not_failed(test_id: str, verdicts: list[tuple[_Run, Verdict]], catalog: Catalog) -> list[str]:
    """The labels of the cases that a test's failure under some runs is not about."""
    if all(run.is_main and verdict in FAILING for run, verdict in verdicts):
        return []
    test = catalog[test_id]
    chosen = {
        run: spelled_out(test, _chosen(run, catalog).get(test_id, set())) for run, _ in verdicts
    }
    every = set(test.matrix.labels())
    fine = [chosen[run] for run, verdict in verdicts if verdict not in FAILING]
    failed = set[str]()
    for run in (run for run, verdict in verdicts if verdict in FAILING):
        mine = chosen[run] or every
        # Each filter's run has the writes too. If one passed, the other did not fail for those.
        failed |= mine.difference(*(x for x in fine if not (x <= mine or mine <= x)))
        if run.is_main:
            failed |= every.difference(*chosen.values())
    return [label for label in test.matrix.labels() if label not in failed]


@cache
def _chosen(run: _Run, catalog: Catalog) -> Cases:
    """Every case, if the shim would not take the arguments."""
    suite = catalog.suite(run.suite)
    try:
        arguments = parse(run.arguments.split(), suite, any_case=True)
        return cases_of(catalog, suite, arguments, any_case=True)[0]
    except UsageProblem:
        return {test_id: {WHOLE} for test_id in catalog.tests_of(run.suite)}


def _runs(document: dict[str, Any], path: Path, catalog: Catalog) -> list[tuple[_Run, Any]]:
    if "results" in document:
        return [(_run_of(re.split(r"[/\\]", document["cmd"])[-1], catalog), document["results"])]
    # clvk's older files have the suites at the top, where golden.json has its binaries.
    parts = {name: _lowered(part) for name, part in document.get("test-results", document).items()}
    if any("total" in part for part in parts.values()):
        raise UsageProblem(f"{path} has only a count for each suite, and names no test")
    if "test-results" in document or any(
        part.keys() & {"results", "retcode"} for part in parts.values()
    ):
        return [(_run_of(name, catalog), part.get("results") or {}) for name, part in parts.items()]
    return [
        (_Run(_run_of(name, catalog).suite, arguments, not arguments or len(runs) == 1), results)
        for name, runs in parts.items()
        for arguments, results in runs.items()
    ]


def _run_of(title: str, catalog: Catalog) -> _Run:
    """From the name of a binary, or a title such as `Allocations (single maximum)`."""
    slug = _slug(title.strip().lower().removeprefix("test_").removesuffix(".exe"))
    if slug in catalog.suites:
        return _Run(slug)
    runs: dict[str, _Run] = {}
    for suite in (catalog.suite(name) for name in catalog.suites if catalog.tests_of(name)):
        for name in suite.binary.rpartition("test_")[2], suite.title or suite.name:
            runs[_slug(name)] = _Run(suite.name)
        for name, arguments in suite.titles.items():
            runs[_slug(name)] = _Run(suite.name, arguments, is_main=name == suite.title)
    return runs.get(slug) or runs.get(_slug(title.partition("(")[0]), _Run(slug))


def _lowered(document: Any) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in document.items()}


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
