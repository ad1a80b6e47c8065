"""What ends a run before its time."""

from __future__ import annotations

import threading

from clcts.records import Stop

# Each costs a whole --timeout. The other workers may be in one more each when this is reached.
HANGS_PER_RUN = 40


class Halt(threading.Event):
    """Set when every worker is to stop. `why` is the first reason given."""

    def __init__(self, most_hangs: float = HANGS_PER_RUN) -> None:
        super().__init__()
        self.why = Stop.NONE
        self._most_hangs = most_hangs
        self._hangs = 0.0
        self._counting = threading.Lock()

    def because(self, why: Stop) -> None:
        self.why = self.why or why
        self.set()

    def note_hangs(self, count: float) -> None:
        with self._counting:
            self._hangs += count
        if self._hangs >= self._most_hangs:
            self.because(Stop.HANGS)
