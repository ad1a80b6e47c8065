"""The worker process: loads one driver, and runs the batches that its parent sends.

It keeps its progress in shared memory, which the watchdog reads and which survives a crash.
"""

from __future__ import annotations

import gc
import sys

from clcts import system


def main() -> None:
    parent = system.become_worker(sys.argv[1:])
    gc.disable()  # what imports make is there to stay
    from clcts.harness.cl.watchdog import Watchdog

    from .executor import Executor
    from .protocol import Batch, Load, Message, Ready, dumps, loads

    gc.freeze()
    gc.enable()

    def send(message: Message) -> None:
        parent.reply(dumps(message))

    executor = Executor(send, Watchdog(memoryview(parent.shared).cast("q")))
    send(Ready())
    for command in map(loads, parent.commands):
        if isinstance(command, Load):
            send(executor.load(command))
        elif isinstance(command, Batch):
            send(executor.run(command))
        else:
            send(executor.close())
            break
    system.exit_as_c_does()
