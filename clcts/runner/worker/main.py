"""The worker process: loads one driver, and runs the batches that its parent sends.

Messages are lines of JSON on two pipes. Passing cases send nothing: the worker only writes the
index of its case to shared memory, which tells the watchdog of progress and survives a crash.
"""

from __future__ import annotations

import ctypes
import json
import mmap
import os
import resource
import signal
import struct
import sys
from typing import Any

_PR_SET_PDEATHSIG = 1
_UNBUFFERED = 2


def _die_with(parent: int, libc: ctypes.CDLL) -> None:
    if hasattr(libc, "prctl"):
        libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def main() -> None:
    parent, commands, replies, shared = map(int, sys.argv[1:])
    libc = ctypes.CDLL(None)
    _die_with(parent, libc)
    # What the driver prints must reach the parent even if the next thing it does is crash.
    libc.setvbuf(ctypes.c_void_p.in_dll(libc, "stdout"), None, _UNBUFFERED, 0)
    # A core dump takes seconds and gigabytes. --in-process is the way to get one.
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    for descriptor in commands, replies, shared:
        os.set_inheritable(descriptor, False)
    counter = mmap.mmap(shared, 8)
    out = os.fdopen(replies, "w")

    def send(message: dict[str, Any]) -> None:
        out.write(json.dumps(message) + "\n")
        out.flush()

    from .executor import Batch, Executor

    executor = Executor(send, lambda index: struct.pack_into("q", counter, 0, index))
    send({"ready": True})
    for command in map(json.loads, os.fdopen(commands)):
        if "library" in command:
            send(executor.load(command["library"]))
        elif "batch" in command:
            send(executor.run(command["device"], Batch(**command["batch"])))
        else:
            send(executor.close())
            break
    libc.exit(0)  # runs the driver's exit handlers, and not Python's slow shutdown
