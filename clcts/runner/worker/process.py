"""The parent's end of a worker process: its pipes, its output and its death."""

from __future__ import annotations

import re
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence

from clcts import system
from clcts.harness.cl.watchdog import BEATS, CALL, CALL_NAMES, CASE, GROUP, LOGGED, SHARED
from clcts.records import BUILDING_CALLS, Status, Symptom

from .protocol import Message, dumps, loads

OUTPUT_LIMIT = 8192
POLL_SECONDS = 0.05


class Stopped(Exception):
    """The run is being stopped."""


class Lost(Exception):
    """The worker crashed or hung, and is gone. `shared` is what it last noted of its progress."""

    def __init__(
        self, status: Status, how: str, shared: Sequence[int] = (0,) * len(SHARED)
    ) -> None:
        call = CALL_NAMES[shared[CALL]] if 0 <= shared[CALL] < len(CALL_NAMES) else ""
        is_slow = status is Status.TIMEOUT and call in BUILDING_CALLS
        doubt = "; the compiler may only be slow, which a longer --timeout shows" if is_slow else ""
        super().__init__(f"{how} in {call}{doubt}" if call else how)
        self.symptom = Symptom.of(status.value, call, how if status is Status.CRASH else "")
        self.status = status
        self.case = shared[CASE]
        self.group = shared[GROUP]
        self.logged = shared[LOGGED]


class Process:
    """It dies with this process, however that ends, and so does whatever the driver started.

    `matched` is the first line of its output that has the pattern `watched`.
    """

    def __init__(
        self, environment: Mapping[str, str], stop: threading.Event, watched: str | None = None
    ) -> None:
        self._watched = watched
        self.matched: str | None = None
        self._stop = stop
        self._messages: deque[Message] = deque()
        self._partial = b""
        self._output = bytearray()
        self._dropped = 0
        words = system.python_calling("clcts.runner.worker.main", "main")
        variables = {"OPENBLAS_NUM_THREADS": "1", **environment}
        self._child = system.Child(words, variables, 8 * len(SHARED))
        self._counter = memoryview(self._child.shared).cast("q")
        self._open = True

    @property
    def _progress(self) -> tuple[int, int]:
        return self._counter[CASE], self._counter[BEATS]

    def send(self, message: Message) -> None:
        """Never waits. If the worker is dead, `receive` will say how it died."""
        self._counter[CASE] = self._counter[GROUP] = 0
        self._child.send(dumps(message))

    def receive(
        self, timeout: float, on_case: Callable[[int], None] = lambda index: None
    ) -> Message:
        """The next message. Raises `Lost` if the worker dies, or is silent for too long. Meanwhile
        `on_case` is told where it is."""
        seen, since = self._progress, time.monotonic()
        while not self._messages:
            exited = self._child.process.poll() is not None
            self._read(0 if exited else POLL_SECONDS)
            if self._messages:
                break
            if exited:
                raise self._death()
            if self._progress != seen:
                seen, since = self._progress, time.monotonic()
            on_case(seen[0])
            self._check(since, timeout)
        return self._messages.popleft()

    def wait_for_exit(self, timeout: float) -> None:
        """Raises `Lost` unless the worker ends well."""
        since = time.monotonic()
        while self._child.process.poll() is None:
            self._read(POLL_SECONDS)
            self._check(since, timeout)
        if self._child.process.returncode:
            raise self._death()
        self.kill()

    def _check(self, since: float, timeout: float) -> None:
        if self._stop.is_set():
            self.kill()
            raise Stopped
        if timeout and time.monotonic() - since > timeout:
            self.kill()
            raise Lost(Status.TIMEOUT, f"no answer within {timeout:g} s", self._counter)

    def _death(self) -> Lost:
        self.kill()
        code = self._child.process.returncode
        cause = system.ending(code)
        how = f"killed by {cause}" if cause else f"the process exited with status {code}"
        return Lost(Status.CRASH, how, self._counter)

    def _read(self, wait: float) -> None:
        replies, printed = self._child.receive(wait)
        *lines, self._partial = (self._partial + replies).split(b"\n")
        self._messages.extend(map(loads, lines))
        self._keep(printed)

    def _keep(self, printed: bytes) -> None:
        self._output += printed
        if printed and self._watched and self.matched is None:
            lines = self._output.decode(errors="backslashreplace").splitlines()
            self.matched = next((line for line in lines if re.search(self._watched, line)), None)
        if (excess := len(self._output) - OUTPUT_LIMIT) > 0:
            del self._output[OUTPUT_LIMIT // 2 : OUTPUT_LIMIT // 2 + excess]
            self._dropped += excess

    def take_output(self) -> str:
        """What the worker has printed since the last call; of too much, the start and the end."""
        if self._dropped:
            gap = f"\n[{self._dropped} bytes left out]\n".encode()
            self._output[OUTPUT_LIMIT // 2 : OUTPUT_LIMIT // 2] = gap
        text = self._output.decode(errors="backslashreplace")
        self._output.clear()
        self._dropped, self.matched = 0, None
        return text

    def kill(self) -> None:
        """Also kills whatever the driver started."""
        if self._open:
            self._open = False
            self._keep(self._child.kill())
