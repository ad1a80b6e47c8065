"""A case's side of the watchdog, which ends a worker that is silent for --timeout."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from . import facts

# The numbers that a worker shares with its parent, which outlast a crash: the index of its case,
# a count of heartbeats, the call in flight, the group of kernels that is being built, and how much
# of the kernel's log came before the case.
CASE, BEATS, CALL, GROUP, LOGGED = SHARED = range(5)
CALL_NAMES = ["", *facts.COMMANDS]
CALL_NUMBERS = {name: number for number, name in enumerate(CALL_NAMES)}
_BEAT_SECONDS = 0.2


class Watchdog:
    def __init__(self, shared: memoryview | None = None) -> None:
        self.shared = shared or memoryview(bytearray(8 * len(SHARED))).cast("q")
        self._is_busy = False
        self._beater = threading.Thread(target=self._keep_beating, daemon=True)

    def beat(self) -> None:
        self.shared[BEATS] += 1

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Beats for as long as the block takes."""
        if not self._beater.ident:
            self._beater.start()
        was_busy, self._is_busy = self._is_busy, True
        try:
            yield
        finally:
            self._is_busy = was_busy

    def _keep_beating(self) -> None:
        while True:
            time.sleep(_BEAT_SECONDS)
            if self._is_busy:
                self.beat()
