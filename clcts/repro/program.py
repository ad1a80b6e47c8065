"""Puts a recording, and the helpers that it uses, together as one C file."""

from __future__ import annotations

import json
import math
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from clcts import __version__
from clcts.errors import JobProblem
from clcts.harness import Error
from clcts.harness.cl.signatures import provider_of
from clcts.records import CaseResult, Status

from . import literals
from .declarations import declarations

# In an order in which each uses only those before it.
_HELPERS = [
    Path(__file__).with_name("helpers") / f"{name}.c"
    for name in ("calls", "data", "printed", "kernels", "queries", "events", "programs", "shared")
]
_MARKER = re.compile(r"^/\* helper: ([\w ]+) \*/\n", re.MULTILINE)


@dataclass
class Subject:
    """The case, how it went, and where. `index` is the device's place in its driver."""

    case: CaseResult
    summary: str
    command: str
    platform: str
    device: str
    driver_version: str
    library: str
    index: int
    timeout: float
    variables: dict[str, str]
    link: str


def assemble(subject: Subject, recording: str) -> str:
    """Raises if the program could not show what the case shows."""
    parts: dict[str, list[str]] = {k: [] for k in ("top", "body", "end", "refusal", "omission")}
    marks: dict[str, int] = {}
    for line in recording.split("\n")[:-1]:
        kind, text = json.loads(line)
        if kind == "mark":
            marks = {name: len(lines) for name, lines in parts.items()}
        elif kind == "rewind":
            parts = {name: lines[: marks[name]] for name, lines in parts.items()}
        else:
            parts[kind].append(text)
    case = subject.case
    obstacles = parts["refusal"] or (parts["omission"] if case.status is Status.PASS else [])
    if obstacles or not parts["body"]:
        why = obstacles[0] if obstacles else f"it made no call ({case.message})"
        raise JobProblem(f"{case.id} cannot be written as a C program that could fail: {why}")

    body = [f"    {_wrapped(line)}".rstrip() for line in parts["body"]]
    if case.status is not Status.PASS:
        body.append("\n    /* The case went no further on the driver that showed the bug. */")
    if case.status is Status.CRASH:
        body.append("    alarm(0);\n    sleep(1); /* the crash may be on a driver's thread */")
    main = "\n".join(
        [
            *parts["top"],
            "int main(int argc, char **argv)\n{",
            *(
                f"    setenv({literals.string(name)}, {literals.string(value)}, 0);"
                for name, value in subject.variables.items()
            ),
            "    start(argc > 1 ? argv[1] : NULL);",
            "",
            *body,
            "    finish();\n}\n",
        ]
    )
    settings = {
        "PLATFORM_NAME": literals.string(subject.platform),
        "DEVICE_NAME": literals.string(subject.device),
        "DEVICE_INDEX": subject.index,
        "DRIVER_LIBRARY": literals.string(subject.library),
        "TIMEOUT_SECONDS": math.ceil(subject.timeout),
    }
    defines = "".join(f"#define {name} {value}\n" for name, value in settings.items())
    main = declarations(main) + main
    return "\n".join([_header(subject), defines, _helpers(main), main])


def _wrapped(line: str) -> str:
    """Breaks a long statement after a comma, unless that could be inside a string."""
    if len(line) <= 96 or '"' in line or line.startswith("/*"):
        return line
    lines = textwrap.wrap(line, 96, subsequent_indent=" " * 8, break_long_words=False)
    return "\n".join(lines)


def _header(subject: Subject) -> str:
    case = subject.case
    outcome = "It passed." if case.status is Status.PASS else f"{case.status.value}: {case.message}"
    lines = [
        case.id,
        subject.summary,
        "",
        f"Recorded by clcts {__version__} on {subject.device}",
        f"({subject.platform} {subject.driver_version}) from:",
        f"  {subject.command}",
        outcome,
        *(f"  {line}" for line in case.details),
        "",
        f"Build: cc bug.c {subject.link}    (before glibc 2.34, add -pthread -ldl)",
        "Run:   ./a.out [part of another platform's or device's name]",
        "It exits 1 if the driver is wrong, crashes or hangs; 0 if not; 2 without the device.",
        "Set OCL_ICD_VENDORS to try another build of the driver.",
    ]
    return "".join(["/*\n", *(f" * {literals.comment(x)}".rstrip() + "\n" for x in lines), " */"])


def _helpers(main: str) -> str:
    """The preamble, and each helper that something after it names."""
    preamble, *rest = _MARKER.split(
        "\n".join(path.read_text(encoding="utf-8") for path in _HELPERS)
    )
    kept, used = [], main
    for names, text in reversed(list(zip(rest[::2], rest[1::2], strict=True))):
        if any(re.search(rf"\b{name}\b", used) for name in names.split()):
            kept.append(text)
            used += text
    core = (f"CL_{error.name}" for error in Error)
    names = " ".join(f"NAMED({name})" for name in core if provider_of(name).startswith("opencl_"))
    cases = "\n".join(textwrap.wrap(names, 96, initial_indent="    ", subsequent_indent="    "))
    return "".join([preamble, *reversed(kept)]).replace("    /* every error */", cases)
