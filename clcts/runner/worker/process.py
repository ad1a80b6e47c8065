"""The parent's end of a worker process: its pipes, its output and its death."""

from __future__ import annotations

import mmap
import os
import re
import selectors
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress

from clcts import system
from clcts.harness.cl.watchdog import BEATS, CALL, CALL_NAMES, CASE, GROUP, SHARED
from clcts.records import BUILDING_CALLS, Status, Symptom

from .protocol import Message, dumps, loads

OUTPUT_LIMIT = 8192
POLL_SECONDS = 0.05

_LAUNCH = "import sys; sys.path[:] = {!r}; from clcts.runner.worker.main import main; main()"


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
        self._unsent = b""
        self._partial = b""
        self._output = bytearray()
        self._dropped = 0
        their_lifeline, self._lifeline = os.pipe()
        their_commands, self._commands = os.pipe()
        self._replies, their_replies = os.pipe()
        self._printed, their_output = os.pipe()
        with tempfile.TemporaryFile() as shared:
            shared.write(bytes(8 * len(SHARED)))
            shared.flush()
            self._counter = memoryview(mmap.mmap(shared.fileno(), 0)).cast("q")
            passed = their_lifeline, their_commands, their_replies, shared.fileno()
            launch = _LAUNCH.format([os.path.abspath(entry) for entry in sys.path])
            self._child = subprocess.Popen(
                [sys.executable, "-u", "-c", launch, *map(str, passed)],
                env={"OPENBLAS_NUM_THREADS": "1", **environment},
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=passed,
                start_new_session=True,
            )
        self._selector = selectors.PollSelector()
        os.set_blocking(self._commands, False)
        for theirs in their_lifeline, their_commands, their_replies, their_output:
            os.close(theirs)
        for ours in self._replies, self._printed:
            os.set_blocking(ours, False)
            self._selector.register(ours, selectors.EVENT_READ)
        self._open = True

    @property
    def _progress(self) -> tuple[int, int]:
        return self._counter[CASE], self._counter[BEATS]

    def send(self, message: Message) -> None:
        """Never waits: what the pipe cannot take goes out during `receive`, under its watchdog."""
        self._counter[CASE] = self._counter[GROUP] = 0
        self._unsent += dumps(message)
        self._write()

    def _write(self) -> None:
        try:
            while self._unsent:
                self._unsent = self._unsent[os.write(self._commands, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:  # `receive` will say how it died
            self._unsent = b""

    def receive(self, timeout: float) -> Message:
        """The next message. Raises `Lost` if the worker dies, or is silent for too long."""
        seen, since = self._progress, time.monotonic()
        while not self._messages:
            exited = self._child.poll() is not None
            self._read(0 if exited else POLL_SECONDS)
            if self._messages:
                break
            if exited:
                raise self._death()
            if self._progress != seen:
                seen, since = self._progress, time.monotonic()
            self._check(since, timeout)
        return self._messages.popleft()

    def wait_for_exit(self, timeout: float) -> None:
        """Raises `Lost` unless the worker ends well."""
        since = time.monotonic()
        while self._child.poll() is None:
            self._read(POLL_SECONDS)
            self._check(since, timeout)
        if self._child.returncode:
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
        code = self._child.returncode
        if code >= 0:
            return Lost(Status.CRASH, f"the process exited with status {code}", self._counter)
        known = {member.value: member.name for member in signal.Signals}
        return Lost(Status.CRASH, f"killed by {known.get(-code, f'signal {-code}')}", self._counter)

    def _read(self, wait: float) -> None:
        """Takes replies, then output, so that all that was printed before a reply is in hand."""
        self._write()
        is_calm = self._selector.get_map() and not self._unsent
        self._selector.select(wait if is_calm else min(wait, 0.002))
        *lines, self._partial = (self._partial + self._take(self._replies)).split(b"\n")
        self._messages.extend(map(loads, lines))
        self._keep(self._take(self._printed))

    def _keep(self, printed: bytes) -> None:
        self._output += printed
        if printed and self._watched and self.matched is None:
            lines = self._output.decode(errors="backslashreplace").splitlines()
            self.matched = next((line for line in lines if re.search(self._watched, line)), None)
        if (excess := len(self._output) - OUTPUT_LIMIT) > 0:
            del self._output[OUTPUT_LIMIT // 2 : OUTPUT_LIMIT // 2 + excess]
            self._dropped += excess

    def _take(self, descriptor: int) -> bytes:
        if descriptor not in self._selector.get_map():
            return b""
        try:
            data = os.read(descriptor, 1 << 20)
        except BlockingIOError:
            return b""
        if not data:
            self._selector.unregister(descriptor)
        return data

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
        if not self._open:
            return
        self._open = False
        system.kill_group(self._child.pid)
        with suppress(subprocess.TimeoutExpired):  # a process stuck in a kernel driver cannot die
            self._child.wait(2)
        self._keep(self._take(self._printed))
        for descriptor in self._lifeline, self._commands, self._replies, self._printed:
            os.close(descriptor)
