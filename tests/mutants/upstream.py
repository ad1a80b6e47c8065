"""Runs the Khronos binaries under a quirk and says whether they notice."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
import threading
from pathlib import Path

from tests import layer
from tests.support import CATALOG

STALL_SECONDS = 90
# The binaries run without the features that the layer can supply, so these faults change nothing.
NEED_A_SUPPLY = (
    "accepts_immutable_fill",
    "maps_immutable_image",
    "kernel_writes_immutable",
    "sub_group_commit_lost",
)


def binary(folder, suite):
    """Finds a suite's executable under a build folder."""
    name = CATALOG.suite(suite).binary.rpartition("/")[2]
    for path in sorted(Path(folder).rglob(name)):
        if path.is_file() and os.access(path, os.X_OK):
            return path.resolve()
    raise SystemExit(f"no executable {name} under {folder}")


def failures(folder, suite, icd, quirks, excused=None):
    """The tests that fail, crash or stall. With `excused`, stops at the first one not in it."""
    env = {**os.environ, **layer.environment(*quirks), "OCL_ICD_VENDORS": icd}
    failed, running = [], "start-up"
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            [binary(folder, suite)],
            env=env,
            cwd=scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process,
    ):
        watchdog = threading.Timer(STALL_SECONDS, process.kill)
        for line in process.stdout:
            if started := re.fullmatch(r"(\w+)\.\.\.\n", line):
                running = started[1]
                watchdog.cancel()
                watchdog = threading.Timer(STALL_SECONDS, process.kill)
                watchdog.start()
            elif line.endswith(f"{running} FAILED\n"):
                failed.append(running)
                if excused is not None and running not in excused:
                    process.kill()
                    break
        watchdog.cancel()
    if process.returncode < 0 and running not in failed:
        failed.append(running)
    return failed


def remembered_failures(folder, suite, icd, quirks, excused=None):
    """`failures`, kept under build/ because upstream needs about two hours for all the faults."""
    key = hashlib.sha256(f"{binary(folder, suite)} {icd}".encode()).hexdigest()[:8]
    path = layer.BUILD / "upstream" / f"{'-'.join([suite, *quirks])}-{key}.json"
    if not path.exists():
        found = failures(folder, suite, icd, quirks, excused)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found))
    return json.loads(path.read_text())


def catcher(folder, icd, fault):
    """The first upstream test that fails only with this fault, or None."""
    for suite in fault.suites:
        clean = remembered_failures(folder, suite, icd, [])
        for name in remembered_failures(folder, suite, icd, [fault.name], clean):
            if name not in clean:
                return name
    return None
