"""Runs one command with the driver's caches cold, and measures it."""

import json
import math
import os
import re
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from clcts.records import DeviceRecord, Run
from clcts.runner.store.folder import load_run

CLCTS = (sys.executable, "-m", "clcts")
_BARE = """
from clcts.runner.expectations import known_bugs
known_bugs.all_findings = list
import clcts.__main__
"""
CACHES = ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR")


@dataclass
class Measurement:
    """`peak_bytes` is that of the largest process, and `own_bytes` that of the first. `code` is
    its exit code, the negative of a signal, or None if it was stopped."""

    seconds: float
    peak_bytes: int
    own_bytes: int
    code: int | None
    output: str

    @property
    def passed(self) -> bool:
        return self.code == 0


def _high_water(pid: int) -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) << 10 if found else 0


def measure(
    command: Sequence[object],
    variables: Mapping[str, str] = {},
    folder: Path | None = None,
    limit: float = math.inf,
) -> Measurement:
    """The command is stopped after `limit` seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, **dict.fromkeys(CACHES, scratch), **variables}
        log = Path(scratch, "log")
        start = time.perf_counter()
        with log.open("w") as file:
            words = list(map(str, command))
            child = subprocess.Popen(words, env=environment, cwd=folder, stdout=file, stderr=file)
        ended, own, is_late = os.pidfd_open(child.pid), 0, False
        while not select.select([ended], [], [], 0.05)[0]:
            own = max(own, _high_water(child.pid))
            if is_late := time.perf_counter() - start > limit:
                child.kill()
                break
        os.close(ended)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        code = None if is_late else child.returncode
        return Measurement(seconds, usage.ru_maxrss << 10, own, code, log.read_text("latin-1"))


def recorded(*arguments: object, variables: Mapping[str, str] = {}) -> tuple[Run, Measurement]:
    """The results of `clcts run`, which hold what each test cost, and what it took in all. Without
    --known-bugs ours are hidden, as they are for a new driver."""
    program = CLCTS if "--known-bugs" in arguments else (sys.executable, "-c", _BARE)
    with tempfile.TemporaryDirectory() as folder:
        done = measure([*program, "run", *arguments, "--out", folder], variables)
        if not Path(folder, "results.json").exists():
            raise SystemExit(done.output)
        return load_run(Path(folder)), done


def place_in_driver(device: DeviceRecord, vendors: Path) -> dict[str, str]:
    """The variables that make a Khronos binary choose this device.

    Its driver is registered in the empty folder `vendors`, a form that every loader takes.
    """
    listing = subprocess.check_output([*CLCTS, "devices", "--json", "--icd", device.library])
    devices = json.loads(listing)["devices"]
    chosen = next(listed for listed in devices if listed["name"] == device.name)
    alike = [listed for listed in devices if listed["kind"] == chosen["kind"]]
    (vendors / "driver.icd").write_text(f"{chosen['library']}\n")
    return {
        "OCL_ICD_VENDORS": f"{vendors}/",
        "OCL_ICD_FILENAMES": "",
        "CL_DEVICE_TYPE": chosen["kind"],
        "CL_DEVICE_INDEX": str(alike.index(chosen)),
    }


def spread(seconds: Sequence[float]) -> str:
    return f"{statistics.median(seconds):7.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"
