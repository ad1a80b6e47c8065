"""What a failure has in common with others of the same cause."""

from __future__ import annotations

import contextlib
import re
import traceback
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clcts import harness
from clcts.harness.cl.outcomes import BadReturn, Failure, error_name
from clcts.records import LAUNCHING_CALLS, Symptom, clean

_NOT_THE_TEST = (*(str(Path(x).parent) for x in (harness.__file__, __file__)), contextlib.__file__)
_FEW_KINDS = 3
_LAST_WORDS = (
    r"Assertion (?:`|failed: )(.*?)(?:' failed\.)?(?:\n|$)",
    r"panicked at .*\n(.+)",
    r"(?i)(?:LLVM ERROR|fatal error|fatal): *(.+)",
    r"(?:what\(\): +|terminate called |libc\+\+abi: )(.+)",
    r"\*\*\* (.+) \*\*\*",
    r'(Running pass "[\w-]+")',
)


def general(line: str) -> str:
    """A line of a driver's without the names, places and numbers in it."""
    return re.sub(r"'[^']*'|\b0x[0-9a-f]+\b|\d+", "_", clean(line, one_line=True)).strip()[:120]


def last_words(output: str) -> str:
    """Why the driver says that it died: a failed assertion, a panic, or a fatal error."""
    for pattern in _LAST_WORDS:
        if found := re.findall(pattern, output):
            return clean(found[-1], one_line=True).strip()[:120]
    return ""


def at_fault(commands: Sequence[str]) -> str:
    """The latest of a case's commands. None is named if it may only have looked at what another
    did: if it is a kernel that came after another kind, or one of many kinds."""
    if not commands or len({*commands}) > (1 if commands[-1] in LAUNCHING_CALLS else _FEW_KINDS):
        return ""
    return commands[-1]


def _complaint(log: str) -> str:
    """Its first error, or else its last words before any stray bytes."""
    clear = re.split(r"\\x[0-9a-f]{2}|[\0-\x08\x0e-\x1a\x7f]", log)[0].splitlines()
    last = next((line for line in reversed(clear) if re.search("[A-Za-z]{4}", line)), "")
    line = next((line for line in log.splitlines() if "error" in line.lower()), last)
    return general(re.sub(r"(?i)^(error: )?\S*:\d+:\d+: *(error: )?", "", line))


def _site(failure: Failure) -> str:
    """The innermost line of the test itself."""
    frames = traceback.extract_tb(failure.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_NOT_THE_TEST)]
    return (own[-1].line or "")[:120] if own else ""


def symptom_of(failure: Failure) -> Symptom:
    if failure.call and failure.log.strip():
        return Symptom.of("build", failure.call, _complaint(failure.log))
    if isinstance(failure, BadReturn) and not failure.code:
        symptom = Symptom.of("error", failure.call, failure.damage.replace("_", " "))
    elif failure.call:
        symptom = Symptom.of("error", failure.call, error_name(failure.code), failure.damage)
    else:
        symptom = Symptom.of("check", "", failure.check or "own_check", failure.damage)
    return replace(symptom, site=_site(failure), ulps=failure.ulps)
