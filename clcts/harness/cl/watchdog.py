"""A case's side of the watchdog, which ends a worker that is silent for --timeout."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from .outcomes import Overdue

_SLICE_SECONDS = 0.05


class Watchdog:
    """`seconds` is --timeout, or 0 for none. `beat` tells the parent of progress."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.beat: Callable[[], None] = lambda: None

    def wait(self, has_happened: Callable[[float], bool], otherwise: str) -> None:
        """Waits for something that the specification gives no deadline. `has_happened` may wait for
        the seconds that it is given. This wait keeps its own time, so that it can say what is late.
        """
        deadline = time.monotonic() + (self.seconds or math.inf)
        while not has_happened(_SLICE_SECONDS):
            if time.monotonic() > deadline:
                raise Overdue(f"{otherwise} within {self.seconds:g} s")
            self.beat()
