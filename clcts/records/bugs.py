"""Driver bugs that are known, ours or a team's."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .results import FAILURES, CaseResult, Status
from .symptoms import is_named, is_output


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
    """`cases` are globs of ids, and `symptoms` of a symptom's text. `ends` has every way in which
    the cases can end: memory corruption has several, and may even pass. With `most_ulps` no float
    is further from what is allowed, and with `says` the driver prints that text.

    `avoid` has the constructs that random kernels leave out while it is expected. `section` is the
    part of the specification that it breaks, and `shown_by` a case that was seen to fail. If
    it may pass, `varies` says with what. `versions`, a first and a last, replace its driver's.
    With `modes` it is expected only in a run that has one of them."""

    title: str
    cases: list[str]
    ends: list[Status] = field(default_factory=lambda: [*FAILURES])
    section: str = ""
    says: str = ""
    ticket: str = ""
    versions: list[str] = field(default_factory=list)
    symptoms: list[str] = field(default_factory=list)
    most_ulps: float | None = None
    avoid: list[str] = field(default_factory=list)
    shown_by: str = ""
    varies: str = ""
    modes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return f"{self.title} ({self.ticket})" if self.ticket else self.title

    @property
    def may_crash(self) -> bool:
        return Status.CRASH in self.ends

    @property
    def may_pass(self) -> bool:
        return Status.PASS in self.ends

    @property
    def is_hang(self) -> bool:
        """Whether it can fail only by taking the whole of --timeout."""
        is_overdue = all(text.endswith(":overdue") for text in self.symptoms or [""])
        return is_overdue or set(self.ends) - {Status.PASS} == {Status.TIMEOUT}

    def accounts_for(self, case: CaseResult, printed: str) -> bool:
        """Whether one of its cases went wrong in its way, and in no other. A match of
        --fail-on-output is in its way only if it says so."""
        ulps = case.symptom.ulps if case.symptom else None
        if self.most_ulps is not None and (ulps is None or ulps > self.most_ulps):
            return False
        if self.symptoms:
            is_known = all(is_named(text, self.symptoms) for text in case.symptoms or [""])
        else:
            is_known = bool(self.says) or not any(map(is_output, case.symptoms))
        return is_known and case.status in self.ends and self.says in printed


@dataclass
class Findings:
    """The bugs of a driver. They were confirmed on `driver_version`, and are also expected in
    `versions`. With neither they are expected in all. With a `kind`, such as `cpu`, they are
    expected only of such a device."""

    name: str
    platform: str
    driver_version: str = ""
    bugs: list[Bug] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)
    kind: str = ""
