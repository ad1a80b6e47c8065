"""Builds and runs a reproducer, to see that it fails and how short it can be."""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from clcts.repro.cuts import CUTS
from clcts.repro.tidy import Draft

# The program gives up on a call by itself. This is for one that cannot even do that.
SECONDS = 120
PASSED = "PASS"


def last_line(program: str, command: str, environment: Mapping[str, str]) -> str:
    """What the program ends by saying, if that is `PASSED` or a failure. `FILE` stands for it in
    the `command`. Without a C compiler or the OpenCL headers there is nothing."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bug.c").write_text(program, encoding="utf-8")
        words = ["timeout", "--signal=KILL", str(SECONDS), "sh", "-c"]
        done = subprocess.run(
            [*words, command.replace("FILE", "bug.c", 1)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            check=False,
        )
    found = re.search(rf"(?s)(FAIL: .*|{PASSED})\n\Z", done.stdout)
    return found[1] if found else ""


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
