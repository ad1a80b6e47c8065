"""Which known bugs a driver is expected to have."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from clcts.records import Bug, DeviceRecord, Findings, Request, Status, is_between, version_numbers

from .bug_files import read_bugs

DATA = Path(__file__).parents[2] / "data" / "known_bugs.json"
# Where ours were confirmed. Another host's build of a driver may give the same version.
_OUR_HOST = re.compile("(x86_64-linux.*|linux-x86_64)?")


@cache
def all_findings() -> list[Findings]:
    return read_bugs(DATA)


def _of_device(device: DeviceRecord, drivers: Sequence[Findings] | None) -> list[Findings]:
    """For any version of its driver."""
    name = device.platform.strip().casefold()
    return [
        one
        for one in (all_findings() if drivers is None else drivers)
        if one.platform.strip().casefold() == name and one.kind in ("", device.kind)
    ]


def _in_modes(bugs: Sequence[Bug], modes: set[str]) -> Iterator[Bug]:
    for bug in bugs:
        if not bug.modes and modes and not bug.may_pass:
            yield replace(bug, ends=[*bug.ends, Status.PASS])
        elif not bug.modes or not modes.isdisjoint(bug.modes):
            yield bug


def bugs_of(
    device: DeviceRecord, drivers: Sequence[Findings] | None = None, request: Request | None = None
) -> list[Bug]:
    """By default ours, in the default modes. One that was confirmed on another version or kind
    of host may also pass, and so may one that names no mode in a run that has one."""
    own, borrowed, version = [], [], device.driver_version
    for findings in _of_device(device, drivers):
        for bug in _in_modes(findings.bugs, set(request.modes.values() if request else ())):
            versions = bug.versions or findings.versions
            if not findings.driver_version:
                if not versions or is_between(version, versions):
                    own.append(bug)
            elif findings.driver_version == version:
                own.append(bug)
            elif versions and is_between(version, versions):
                borrowed.append(replace(bug, ends=[*bug.ends, Status.PASS]))
    titles = {bug.title for bug in own}
    if drivers is None and not _OUR_HOST.fullmatch(device.host):
        own = [replace(bug, ends=[*bug.ends, Status.PASS]) for bug in own]
    return own + [bug for bug in borrowed if bug.title not in titles]


def neighbours(device: DeviceRecord) -> list[Findings]:
    """Our findings for the versions just before and after one that has none."""

    def version(findings: Findings) -> list[int]:
        return version_numbers(findings.driver_version or findings.versions[0])

    if bugs_of(device):
        return []
    found = sorted(_of_device(device, None), key=version)
    place = sum(version(one) <= version_numbers(device.driver_version) for one in found)
    return found[max(place - 1, 0) : place + 1]
