"""Reads the result files of the Khronos binaries, upstream's golden.json, and clvk's."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from clcts.errors import UsageProblem
from clcts.records import EXIT_ID, REQUIRE, Verdict, clean
from clcts.report.compare import ResultSet
from clcts.runner.plan.catalog import Catalog


def from_upstream(document: Any, path: Path, catalog: Catalog) -> ResultSet:
    found = ResultSet(from_upstream=True)
    try:
        document = _lowered(document)
        found.device = clean(str(document.pop("system-info", {}).get("deviceName", "")))
        for title, results in _by_binary(document, path):
            suite = _suite_of(title, catalog)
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
                    found.quick.add(test_id)
                    continue
                # A binary that upstream runs in several ways counts at its worst.
                verdicts = verdict, found.entries.get(test_id, verdict)
                found.entries[test_id] = max(verdicts, key=lambda one: one.rank)
    except (AttributeError, KeyError, TypeError):
        raise UsageProblem(
            f"{path} is JSON, but not a Khronos result file, golden.json or a clvk reference file"
        ) from None
    return found


def _by_binary(document: dict[str, Any], path: Path) -> list[tuple[str, Any]]:
    if "results" in document:
        return [(re.split(r"[/\\]", document["cmd"])[-1], document["results"])]
    # clvk's older files have the suites at the top, where golden.json has its binaries.
    parts = {name: _lowered(part) for name, part in document.get("test-results", document).items()}
    if any("total" in part for part in parts.values()):
        raise UsageProblem(f"{path} has only a count for each suite, and names no test")
    if "test-results" in document or any(
        part.keys() & {"results", "retcode"} for part in parts.values()
    ):
        return [(name, part.get("results") or {}) for name, part in parts.items()]
    # By arguments. The run without any says most.
    return [
        (name, runs[key])
        for name, runs in parts.items()
        for key in runs
        if key == "" or "" not in runs
    ]


def _suite_of(title: str, catalog: Catalog) -> str:
    """From the name of a binary, or a title such as `Allocations (single maximum)`."""
    slug = _slug(title.strip().lower().removeprefix("test_").removesuffix(".exe"))
    if slug in catalog.suites:
        return slug
    names = {
        _slug(name): suite.name
        for suite in (catalog.suite(name) for name in catalog.suites if catalog.tests_of(name))
        for name in (suite.binary.rpartition("test_")[2], suite.title or suite.name)
    }
    return names.get(slug) or names.get(_slug(title.partition("(")[0]), slug)


def _lowered(document: Any) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in document.items()}


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
