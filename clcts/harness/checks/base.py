"""What every check does."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from clcts.harness.cl.outcomes import Overdue
from clcts.harness.objects.session import Session

_SLICE_SECONDS = 0.05


class Measured(NamedTuple):
    """The worst error of some results, and its limit, in ULP. Either may be infinite."""

    name: str
    ulps: float
    limit: float
    inputs: str


class Checking:
    """`count` says how many checks have been made. Each tells the trace the name of its C function
    in repro/helpers/, and then raises `Failure` if it must."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._settings = session.settings
        self._api = session.api
        self._owner = session.case
        self._trace = session.api.trace
        self.count = 0
        self.measured: list[Measured] = []

    def _check(self, name: str, *arguments: object) -> None:
        self.count += 1
        self._trace.step(name, *arguments)

    def _wait(self, has_happened: Callable[[float], bool], otherwise: str) -> None:
        """Waits for something that the specification gives no deadline. `has_happened` may wait for
        the seconds that it is given. This wait keeps its own time, so that it can say what is late.
        """
        seconds = self._settings.timeout
        deadline = time.monotonic() + (seconds or math.inf)
        while not has_happened(_SLICE_SECONDS):
            if time.monotonic() > deadline:
                raise Overdue(f"{otherwise} within {seconds:g} s", damage="overdue")
            self._api.watchdog.beat()
