"""Builds and runs a reproducer, to see that it fails and how short it can be."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from clcts import system
from clcts.repro.cuts import CUTS
from clcts.repro.tidy import Draft

# The program gives up on a call by itself. This is for one that cannot even do that.
SECONDS = 120
PASSED = "PASS"


class Command(NamedTuple):
    """`FILE` among its words stands for the program's."""

    words: list[str]
    variables: dict[str, str]


def last_line(program: str, commands: Sequence[Command], environment: Mapping[str, str]) -> str:
    """What the program ends by saying, if that is `PASSED` or a failure. Without a C compiler or
    the OpenCL headers there is nothing."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "bug.c").write_text(program, encoding="utf-8")
        for (name, *words), variables in commands:
            path = os.path.join(folder, name) if os.path.dirname(name) else name
            words = [path, *("bug.c" if word == "FILE" else word for word in words)]
            try:
                said = _output(words, folder, {**environment, **variables})
            except OSError:
                return ""
    found = re.search(rf"(?s)(FAIL: .*|{PASSED})\n\Z", said)
    return found[1] if found else ""


def _output(words: list[str], folder: str, environment: Mapping[str, str]) -> str:
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        nothing = subprocess.DEVNULL
        child = subprocess.Popen(
            words, cwd=folder, env=environment, stdin=nothing, stdout=output, stderr=nothing
        )
        try:
            child.wait(SECONDS)
        except subprocess.TimeoutExpired:
            system.kill_tree(child.pid)
            child.wait()
        output.seek(0)
        return output.read()


def _gist(said: str) -> str:
    """Less the arguments of a call and the value that came, which may be anything."""
    return re.sub(r"(?s)\(.*\)| is \w+", "", said)


def shortest(draft: Draft, said: str, run: Callable[[Draft], str]) -> Draft:
    """With each cut after which the program still fails as it `said`."""
    boldest = draft
    for cut in CUTS:
        boldest = cut(boldest, said)
    if boldest == draft or _gist(run(boldest)) == _gist(said):
        return boldest
    for cut in CUTS:
        shorter = cut(draft, said)
        if shorter != draft and _gist(run(shorter)) == _gist(said):
            draft = shorter
    return draft
