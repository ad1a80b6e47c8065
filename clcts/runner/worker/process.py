"""The parent's end of a worker process: its pipes, its output and its death."""

from __future__ import annotations

import json
import mmap
import os
import selectors
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from clcts.records import Status

OUTPUT_LIMIT = 8192
POLL_SECONDS = 0.05

_LAUNCH = "import sys; sys.path[:] = {!r}; from clcts.runner.worker.main import main; main()"


class Stopped(Exception):
    """The run is being stopped."""


class Lost(Exception):
    """The worker crashed or hung, and is gone."""

    def __init__(self, status: Status, how: str) -> None:
        super().__init__(how)
        self.status = status


class Process:
    """It is killed when the thread that made it ends, so that thread must outlive its use."""

    def __init__(self, environment: Mapping[str, str], stop: threading.Event) -> None:
        self._stop = stop
        self._messages: deque[dict[str, Any]] = deque()
        self._partial = b""
        self._output = bytearray()
        self._dropped = 0
        their_commands, self._commands = os.pipe()
        self._replies, their_replies = os.pipe()
        self._printed, their_output = os.pipe()
        with tempfile.TemporaryFile() as shared:
            shared.write(bytes(8))
            shared.flush()
            self._counter = mmap.mmap(shared.fileno(), 8)
            passed = their_commands, their_replies, shared.fileno()
            launch = _LAUNCH.format([os.path.abspath(entry) for entry in sys.path])
            self._child = subprocess.Popen(
                [sys.executable, "-u", "-c", launch, *map(str, (os.getpid(), *passed))],
                env={"OPENBLAS_NUM_THREADS": "1", **environment},
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=passed,
                start_new_session=True,
            )
        self._selector = selectors.PollSelector()
        for theirs in their_commands, their_replies, their_output:
            os.close(theirs)
        for ours in self._replies, self._printed:
            os.set_blocking(ours, False)
            self._selector.register(ours, selectors.EVENT_READ)
        self._open = True

    @property
    def progress(self) -> int:
        return int(struct.unpack_from("q", self._counter)[0])

    def send(self, message: Mapping[str, Any]) -> None:
        struct.pack_into("q", self._counter, 0, 0)
        data = (json.dumps(message) + "\n").encode()
        with suppress(BrokenPipeError):  # `receive` will say how it died
            while data:
                data = data[os.write(self._commands, data) :]

    def receive(self, timeout: float) -> dict[str, Any]:
        """The next message. Raises `Lost` if the worker dies, or stays on one case too long."""
        seen, since = self.progress, time.monotonic()
        while not self._messages:
            exited = self._child.poll() is not None
            self._read(0 if exited else POLL_SECONDS)
            if self._messages:
                break
            if exited:
                raise self._death()
            if self.progress != seen:
                seen, since = self.progress, time.monotonic()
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
            raise Lost(Status.TIMEOUT, f"no answer within {timeout:g} s")

    def _death(self) -> Lost:
        self.kill()
        code = self._child.returncode
        if code >= 0:
            return Lost(Status.CRASH, f"the process exited with status {code}")
        known = {member.value: member.name for member in signal.Signals}
        return Lost(Status.CRASH, f"killed by {known.get(-code, f'signal {-code}')}")

    def _read(self, wait: float) -> None:
        """Takes replies, then output, so that all that was printed before a reply is in hand."""
        self._selector.select(wait if self._selector.get_map() else min(wait, 0.002))
        *lines, self._partial = (self._partial + self._take(self._replies)).split(b"\n")
        self._messages.extend(map(json.loads, lines))
        self._output += self._take(self._printed)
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
        self._dropped = 0
        return text

    def kill(self) -> None:
        """Also kills whatever the driver started."""
        if not self._open:
            return
        self._open = False
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):  # a process stuck in a kernel driver cannot die
            self._child.wait(2)
        self._output += self._take(self._printed)[-OUTPUT_LIMIT:]
        for descriptor in self._commands, self._replies, self._printed:
            os.close(descriptor)
