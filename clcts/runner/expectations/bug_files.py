"""Reads a file of known bugs."""

from __future__ import annotations

import math
from dataclasses import fields
from pathlib import Path
from typing import Any

from clcts.errors import UsageProblem
from clcts.records import (
    DEVICE_KINDS,
    KINDS,
    MODES,
    Bug,
    Findings,
    Status,
    clean,
    decode,
    is_among,
    version_numbers,
)
from clcts.runner.files import parse_json, read_text

FORMAT_VERSION = 1
_ENDS = (Status.PASS, Status.FAIL, Status.CRASH, Status.TIMEOUT)


def _check_fields(entry: Any, kind: type[Bug | Findings]) -> None:
    """A field that is misspelt would otherwise widen what is excused."""
    known = [field.name for field in fields(kind)]
    if not isinstance(entry, dict):
        raise ValueError(f"expected an object, found {entry!r:.40}")
    if unknown := entry.keys() - known:
        raise ValueError(f"there is no field '{min(unknown):.40}'; use {', '.join(known)}")
    if missing := {"title", "cases", "platform"}.intersection(known) - entry.keys():
        raise ValueError(f"it needs the field '{min(missing)}'")
    versions = entry.get("versions", [])
    if not versions:
        return
    if not (isinstance(versions, list) and [type(end) for end in versions] == [str, str]):
        raise ValueError('versions are a first and a last, such as ["3.1", "7"]; "" is open')
    first, last = map(version_numbers, versions)
    if (
        any(end.strip() and not version_numbers(end) for end in versions)
        or first[: len(last)] > last
    ):
        raise ValueError(f"the versions {versions} are no range of numbers")


def _bug(entry: Any) -> Bug:
    _check_fields(entry, Bug)
    if isinstance(ends := entry.get("ends"), list):
        entry = entry | {"ends": [str(end).strip().lower() for end in ends]}
    bug = decode(Bug, entry)
    bug.cases = [pattern.strip().lower().rstrip("/") for pattern in bug.cases]
    bug.symptoms = [pattern.strip().rstrip(":") for pattern in bug.symptoms]
    bug.avoid = [name.strip().lower() for name in bug.avoid]
    bug.modes = [mode.strip().lower() for mode in bug.modes]
    if not set(bug.modes) <= set(modes := [x for some in MODES.values() for x in some[1:]]):
        raise ValueError(f"the modes of a bug are among {', '.join(modes)}")
    for pattern in bug.symptoms:
        if (
            not any(is_among(kind, [pattern.partition(":")[0]]) for kind in KINDS)
            and pattern[:1] != "*"
        ):
            raise ValueError(f"the symptom '{pattern:.60}' starts with none of {', '.join(KINDS)}")
    if bug.most_ulps is not None and not 0 <= bug.most_ulps < math.inf:
        raise ValueError("most_ulps is a number that is 0 or more")
    if not (bug.title.strip() and bug.cases and all(bug.cases)):
        raise ValueError("a bug needs a title, which gives the reason, and some cases")
    if not bug.ends or not set(bug.ends) <= set(_ENDS):
        raise ValueError(f"the ends of a bug are among {', '.join(end.value for end in _ENDS)}")
    return bug


def read_bugs(path: Path) -> list[Findings]:
    document, where, found = parse_json(read_text(path), path), "", []
    try:
        if not isinstance(document, dict) or not isinstance(document.get("drivers"), list):
            raise ValueError("expected an object with `format_version` and a list of `drivers`")
        if (version := document.get("format_version")) != FORMAT_VERSION:
            raise ValueError(f"its format_version is {version!r:.20}; this clcts reads 1")
        for n, entry in enumerate(document["drivers"], 1):
            where = f"driver {n}: "
            _check_fields(entry, Findings)
            found.append(decode(Findings, {"name": "", **entry, "bugs": []}))
            found[-1].kind = found[-1].kind.strip().lower()
            if found[-1].kind not in ("", *DEVICE_KINDS):
                raise ValueError(f"its kind is one of {', '.join(DEVICE_KINDS)}")
            if not isinstance(entry.get("bugs"), list):
                raise ValueError("it needs a list of bugs")
            for m, bug in enumerate(entry["bugs"], 1):
                where = f"driver {n}, bug {m}: "
                found[-1].bugs.append(_bug(bug))
    except ValueError as error:
        raise UsageProblem(clean(f"{path}: {where}{error}", one_line=True)) from None
    return found
