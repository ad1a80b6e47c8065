"""Driver bugs that are known, ours or a team's."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from .results import FAILURES, Status


def version_numbers(text: str) -> list[int]:
    """Those of its first dotted number: 3.1+debian is 3.1."""
    found = re.search(r"\d{1,18}(\.\d{1,18})*", text)
    return list(map(int, found[0].split("."))) if found else []


def is_between(version: str, versions: list[str]) -> bool:
    """Both ends count, with all that begins as the last does. An empty one is open."""
    numbers, (first, last) = version_numbers(version), map(version_numbers, versions)
    return first <= numbers and numbers[: len(last)] <= last


@dataclass
class Bug:
    """`cases` are globs of ids. `ends` has every way in which they can end: memory corruption has
    several, and may even pass. `section` is the part of the specification that it breaks. A bug of
    the driver's exit is told from any other by the text that the driver `says`. `versions`, a first
    and a last, replace those of its driver."""

    title: str
    cases: list[str]
    ends: list[Status] = field(default_factory=lambda: [*FAILURES])
    section: str = ""
    says: str = ""
    ticket: str = ""
    versions: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return f"{self.title} ({self.ticket})" if self.ticket else self.title

    def touches(self, test_id: str) -> bool:
        """False only if it covers none of the test's cases. A wildcard may span several parts."""
        stems = (re.split(r"[*?[]", pattern)[0] for pattern in self.cases)
        return any(f"{test_id}/".startswith(x) or x.startswith(f"{test_id}/") for x in stems)

    def covers(self, case_id: str) -> bool:
        """A pattern may leave out the last parts of an id."""
        return any(fnmatchcase(f"{case_id}/", f"{pattern}/*") for pattern in self.cases)


@dataclass
class Findings:
    """The bugs of a driver. They were confirmed on `driver_version`, and are also expected in
    `versions`. With neither they are expected in all."""

    name: str
    platform: str
    driver_version: str = ""
    bugs: list[Bug] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)
