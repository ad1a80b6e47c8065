"""Puts a recording, and the helpers that it uses, together as one C file."""

from __future__ import annotations

import json
import math
import re
import textwrap
from dataclasses import dataclass

from clcts import __version__
from clcts.errors import JobProblem
from clcts.records import CaseResult, Status

from . import literals
from .declarations import declarations
from .layout import WIDTH, helpers
from .needs import requirements
from .tidy import Draft, tidied, to_the_point

_MOST_DETAILS = 12
# The lines that a file may begin with, and what shows that it needs each.
_OPENING = {
    "#define CL_TARGET_OPENCL_VERSION 300": "",
    "#define CL_USE_DEPRECATED_OPENCL_1_0_APIS": "clSetCommandQueueProperty",
    "#define CL_USE_DEPRECATED_OPENCL_1_1_APIS": (
        r"cl(CreateImage[23]D|Enqueue(Marker|Barrier|WaitForEvents)|UnloadCompiler"
        r"|GetExtensionFunctionAddress)\("
    ),
    "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS": r"cl(Create(CommandQueue|Sampler)|EnqueueTask)\(",
    "#define CL_USE_DEPRECATED_OPENCL_2_2_APIS": "clSetProgramReleaseCallback",
    "#include <CL/cl.h>": "",
    "#include <pthread.h> /* before glibc 2.34, link with -pthread */": "pthread_",
    **{f"#include <{name}.h>": "" for name in ("stdio", "stdlib", "string", "unistd")},
}
# What each system has before those, and after them.
_OPENINGS = {
    "posix": {"#define _GNU_SOURCE": ""}
    | _OPENING
    | {
        "#include <dlfcn.h> /* before glibc 2.34, link with -ldl */": "dlsym",
        "#include <malloc.h>": "mallopt",
        "#include <sys/mman.h>\n#include <sys/wait.h>": "",
    },
    "windows": {"#define __USE_MINGW_ANSI_STDIO 1\n#define _WIN32_WINNT 0x600": ""}
    | {"#define WIN32_LEAN_AND_MEAN\n#include <windows.h>": ""}
    | _OPENING
    | {"#include <signal.h>": ""},
}


@dataclass
class Subject:
    """The case, how it went, and where. `index` is the device's place in its driver. The program
    is for that `system`, and `FILE` stands for it in the `command_elsewhere` that builds and runs
    it."""

    case: CaseResult
    summary: str
    command: str
    platform: str
    device: str
    driver_version: str
    index: int
    timeout: float
    variables: dict[str, str]
    command_elsewhere: str
    features: list[str]
    system: str


@dataclass
class Reproduction:
    """A C program and what it is of. `FILE` stands for the program in the `command`."""

    program: str
    subject: Subject
    command: str


def parts_of(recording: str) -> dict[str, list[str]]:
    """Its lines by their kind, less those that were rewound."""
    kinds = "top", "body", "end", "refusal", "omission"
    parts: dict[str, list[str]] = {kind: [] for kind in kinds}
    needs = []
    marks: dict[str, int] = {}
    for line in recording.split("\n")[:-1]:
        kind, text = json.loads(line)
        if kind == "mark":
            marks = {name: len(lines) for name, lines in parts.items()}
        elif kind == "rewind":
            parts = {name: lines[: marks[name]] for name, lines in parts.items()}
        elif kind == "need":
            needs.append(text)
        else:
            parts[kind].append(text)
    return parts | {"need": needs}


def draft_of(case: CaseResult, parts: dict[str, list[str]]) -> Draft:
    """Raises if a program could not show what the case shows."""
    obstacles = parts["refusal"] or (parts["omission"] if case.status is Status.PASS else [])
    if obstacles or not parts["body"]:
        why = obstacles[0] if obstacles else f"it made no call ({case.message})"
        raise JobProblem(f"{case.id} cannot be written as a C program that could fail: {why}")
    return to_the_point(Draft(parts["top"], parts["body"], parts["need"]), case)


def assemble(subject: Subject, draft: Draft) -> str:
    main = _main(subject, tidied(draft))
    settings = {
        "PLATFORM_NAME": literals.string(subject.platform),
        "DEVICE_NAME": literals.string(subject.device),
        "DEVICE_INDEX": str(subject.index),
        "TIMEOUT_SECONDS": str(math.ceil(subject.timeout)),
    }
    above, below = helpers(main, subject.system)
    includes = "".join(
        f"{line}\n"
        for line, sign in _OPENINGS[subject.system].items()
        if re.search(sign, above + main + below)
    )
    below = re.sub(rf"\b({'|'.join(settings)})\b", lambda name: settings[name[0]], below)
    return "\n".join([_header(subject), includes + above, main, below])


def _main(subject: Subject, draft: Draft) -> str:
    variables = (map(literals.string, pair) for pair in subject.variables.items())
    body = [*(f"setenv({name}, {value}, 0);" for name, value in variables), "start(argv[1]);"]
    if draft.poisons_heap and subject.system == "posix":
        body.insert(0, "mallopt(M_PERTURB, 0xa5); /* junk in new and freed memory */")
    body += requirements(draft.needs, "\n".join([*draft.top, *draft.body]), subject.features)
    body += draft.body
    if subject.case.status is Status.CRASH:
        body.append("alarm(0), sleep(1); /* the crash may be on a driver's thread */")
    body.append('end(0, "PASS");')
    lines = [*draft.top, "int main(int argc, char **argv) {", *(f"    {_wrapped(x)}" for x in body)]
    main = "\n".join([*lines, "}\n"])
    return declarations(main) + main


def without_paths(text: str, system: str) -> str:
    """Each absolute path becomes its last name, so that nothing tells of the user's machine."""
    text = re.sub(r"'/[^']*/([^'/]*)'", r"'\1'", text)
    if system == "windows":
        drive, name = r"(?:\b|(?<=-I))[A-Za-z]:|(?<![\w\\])\\\\[\w.$-]+", r'[^\\/:*?"<>|;,\n]+'
        text = re.sub(rf"(?:{drive})(?:\\+(?:{name}\\+)+|/(?:[^\s/]+/)+)", "", text)
    return re.sub(r"(?:file://|(?<=-I)|(?<![\w./)\]*:]))/(?:[\w.@+~-]+/)+", "", text)


def _wrapped(line: str) -> str:
    """Breaks a long statement after a comma, unless that could be inside a string."""
    if len(line) <= WIDTH or '"' in line or line.startswith("/*"):
        return line
    lines = textwrap.wrap(line, WIDTH, subsequent_indent=" " * 8, break_long_words=False)
    return "\n".join(lines)


def _header(subject: Subject) -> str:
    case = subject.case
    outcome = "It passed." if case.status is Status.PASS else f"{case.status.value}: {case.message}"
    lines = [
        f"{case.id}: {subject.summary}",
        outcome,
        *(f"  {line}" for line in case.details[: _MOST_DETAILS if len(case.details) > 4 else 1]),
        f"On {subject.device} ({subject.platform} {subject.driver_version}), by clcts"
        f" {__version__}: {subject.command}",
        f"{subject.command_elsewhere.replace('FILE', 'bug.c', 1)} [part of a device's name]"
        "   Exits 1 if the driver is wrong, and 2 without a device that can run this.",
    ]
    lines = [literals.comment(without_paths(line, subject.system)) for line in lines]
    return "/* " + "\n * ".join(lines) + " */"
