"""Which known bugs a driver is expected to have."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from clcts.records import Bug, Findings, Status, is_between, version_numbers

from .bug_files import read_bugs

DATA = Path(__file__).parents[2] / "data" / "known_bugs.json"


@cache
def all_findings() -> list[Findings]:
    return read_bugs(DATA)


def _of_platform(platform: str, drivers: Sequence[Findings] | None) -> list[Findings]:
    name = platform.strip().casefold()
    listed = all_findings() if drivers is None else drivers
    return [one for one in listed if one.platform.strip().casefold() == name]


def bugs_of(platform: str, version: str, drivers: Sequence[Findings] | None = None) -> list[Bug]:
    """By default ours. One that was confirmed on another version may also pass."""
    own, borrowed = [], []
    for findings in _of_platform(platform, drivers):
        for bug in findings.bugs:
            versions = bug.versions or findings.versions
            if not findings.driver_version:
                own += [bug] * is_between(version, versions or ["", ""])
            elif findings.driver_version == version:
                own.append(bug)
            elif versions and is_between(version, versions):
                borrowed.append(replace(bug, ends=[*bug.ends, Status.PASS]))
    titles = {bug.title for bug in own}
    return own + [bug for bug in borrowed if bug.title not in titles]


def neighbours(platform: str, version: str) -> list[Findings]:
    """Our findings for the versions just before and after one that has none."""
    found = sorted(_of_platform(platform, None), key=lambda x: version_numbers(x.driver_version))
    if any(one.driver_version == version for one in found):
        return []
    place = sum(version_numbers(one.driver_version) <= version_numbers(version) for one in found)
    return found[max(place - 1, 0) : place + 1]
