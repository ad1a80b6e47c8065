"""The worker process: loads one driver, and runs the batches that its parent sends.

It keeps its progress in shared memory, which the watchdog reads and which survives a crash.
"""

from __future__ import annotations

import gc
import mmap
import os
import sys

from clcts import system


def main() -> None:
    lifeline, commands, replies, shared = descriptors = list(map(int, sys.argv[1:]))
    system.become_worker(lifeline)
    for descriptor in descriptors[1:]:
        os.set_inheritable(descriptor, False)

    gc.disable()  # what imports make is there to stay
    from clcts.harness.cl.watchdog import Watchdog

    from .executor import Executor
    from .protocol import Batch, Load, Message, Ready, dumps, loads

    gc.freeze()
    gc.enable()
    out = os.fdopen(replies, "wb")

    def send(message: Message) -> None:
        out.write(dumps(message))
        out.flush()

    executor = Executor(send, Watchdog(memoryview(mmap.mmap(shared, 0)).cast("q")))
    send(Ready())
    for command in map(loads, os.fdopen(commands, "rb")):
        if isinstance(command, Load):
            send(executor.load(command))
        elif isinstance(command, Batch):
            send(executor.run(command))
        else:
            send(executor.close())
            break
    system.exit_as_c_does()
