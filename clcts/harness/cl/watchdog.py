"""A case's side of the watchdog, which ends a worker that is silent for --timeout."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Container

from . import facts
from .outcomes import Overdue

# The numbers that a worker shares with its parent, which outlast a crash: the index of its case,
# a count of heartbeats, the call in flight, and the group of kernels that is being built.
CASE, BEATS, CALL, GROUP = SHARED = range(4)
CALL_NAMES = ["", *facts.COMMANDS]
CALL_NUMBERS = {name: number for number, name in enumerate(CALL_NAMES)}

_SLICE_SECONDS = 0.05


class Watchdog:
    """`seconds` is --timeout, or 0 for none.

    The kernels of the groups in `apart` are built one by one. With `probing` all of them are.
    No group has a kernel whose label is in `alone`. In a quick run it has only those `wanted`.
    """

    def __init__(self, shared: memoryview | None = None) -> None:
        self.shared = shared or memoryview(bytearray(8 * len(SHARED))).cast("q")
        self.seconds = 0.0
        self.apart: Collection[int] = ()
        self.probing = False
        self.alone: frozenset[str] = frozenset()
        self.wanted: Container[str] | None = None

    def beat(self) -> None:
        self.shared[BEATS] += 1

    def wait(self, has_happened: Callable[[float], bool], otherwise: str) -> None:
        """Waits for something that the specification gives no deadline. `has_happened` may wait for
        the seconds that it is given. This wait keeps its own time, so that it can say what is late.
        """
        deadline = time.monotonic() + (self.seconds or math.inf)
        while not has_happened(_SLICE_SECONDS):
            if time.monotonic() > deadline:
                raise Overdue(f"{otherwise} within {self.seconds:g} s", damage="overdue")
            self.beat()
