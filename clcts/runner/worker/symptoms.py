"""What a failure has in common with others of the same cause."""

from __future__ import annotations

import re
import traceback
from pathlib import Path

from clcts import harness
from clcts.harness.cl.outcomes import Failure, error_name
from clcts.records import Symptom, clean

_HARNESS, _WORKER = (str(Path(file).parent) for file in (harness.__file__, __file__))


def general(line: str) -> str:
    """A line of a driver's without the names, places and numbers in it."""
    return re.sub(r"'[^']*'|\b0x[0-9a-f]+\b|\d+", "_", clean(line, one_line=True)).strip()[:120]


def _complaint(log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip()] or [""]
    line = next((line for line in lines if "error" in line.lower()), lines[-1])
    return general(re.sub(r"(?i)^(error: )?\S*:\d+:\d+: *(error: )?", "", line))


def symptom_of(failure: Failure) -> Symptom:
    frames = traceback.extract_tb(failure.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith((_HARNESS, _WORKER))]
    site = (own[-1].line or "")[:120] if own else ""
    if failure.call and failure.log.strip():
        return Symptom("build", failure.call, _complaint(failure.log))
    if failure.call:
        return Symptom("error", failure.call, error_name(failure.code), site)
    checks = (x.name for x in frames if x.filename.startswith(_HARNESS) and "expect_" in x.name)
    return Symptom("check", "", next(checks, frames[-1].name).lstrip("_"), site)
