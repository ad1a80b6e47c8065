"""A case's side of the watchdog, which ends a worker that is silent for --timeout."""

from __future__ import annotations

from . import facts

# The numbers that a worker shares with its parent, which outlast a crash: the index of its case,
# a count of heartbeats, the call in flight, the group of kernels that is being built, and how much
# of the kernel's log came before the case.
CASE, BEATS, CALL, GROUP, LOGGED = SHARED = range(5)
CALL_NAMES = ["", *facts.COMMANDS]
CALL_NUMBERS = {name: number for number, name in enumerate(CALL_NAMES)}


class Watchdog:
    def __init__(self, shared: memoryview | None = None) -> None:
        self.shared = shared or memoryview(bytearray(8 * len(SHARED))).cast("q")

    def beat(self) -> None:
        self.shared[BEATS] += 1
