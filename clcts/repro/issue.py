"""The text of a bug report, in Markdown."""

from __future__ import annotations

import re
from collections.abc import Sequence

from clcts import __version__

from .program import Subject, without_paths

_MOST_DETAILS = 20


def _code(text: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _block(lines: Sequence[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&|~]|\b_|_\b", r"\\\g<0>", text)


def issue(title: str, extent: str, subject: Subject, program: str, section: str) -> str:
    """`extent` says which cases fail, and `program` is the name of the C file."""
    case = subject.case
    details = [line for line in case.details if not line.startswith("specification: ")]
    parts = [
        f"# {_text(title)}",
        "**Driver:** " + _text(f"{subject.platform} {subject.driver_version}, on {subject.device}"),
        f"**What was done:** the case {_code(case.id)} of clcts {__version__}. It is the smallest"
        f" of {_text(extent)}.",
        f"**Expected:** {_text(subject.summary)}",
        "**Got:**",
        _block([case.message, *details[:_MOST_DETAILS]]),
        *([f"**Specification:** {_text(section)}"] if section else []),
        f"{_code(program)} makes the same calls, and exits 1 on the bug:",
        _block([subject.command_elsewhere.replace("FILE", program, 1), subject.command]),
    ]
    return without_paths("\n\n".join(parts), subject.system) + "\n"
