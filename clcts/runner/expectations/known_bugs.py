"""The driver bugs that have been confirmed, by exact driver version."""

from __future__ import annotations

import json
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from clcts.records import Status, decode, test_of

DATA = Path(__file__).parents[2] / "data" / "known_bugs.json"


@dataclass
class Bug:
    """`cases` are globs of case ids. `ends` has every way in which they can end: memory corruption
    has several, and may even pass. `section` is the part of the specification that it breaks.
    A bug of the driver's exit is told from any other by the text that the driver `says`."""

    title: str
    cases: list[str]
    ends: list[Status]
    section: str = ""
    says: str = ""

    def touches(self, test_id: str) -> bool:
        return any(fnmatchcase(test_id, test_of(pattern)) for pattern in self.cases)

    def covers(self, case_id: str) -> bool:
        return any(fnmatchcase(case_id, pattern) for pattern in self.cases)


@dataclass
class Findings:
    name: str
    platform: str
    driver_version: str
    bugs: list[Bug]


@cache
def all_findings() -> list[Findings]:
    return decode(list[Findings], json.loads(DATA.read_text(encoding="utf-8"))["drivers"])


def bugs_of(platform: str, driver_version: str) -> list[Bug]:
    return [
        bug
        for findings in all_findings()
        if (findings.platform, findings.driver_version) == (platform, driver_version)
        for bug in findings.bugs
    ]
