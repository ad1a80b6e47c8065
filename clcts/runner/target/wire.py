"""Either end of a pair of streams that carries messages, and may go silent."""

from __future__ import annotations

import queue
import threading
import time
from contextlib import suppress
from typing import IO

from clcts.errors import JobProblem
from clcts.runner.worker.process import POLL_SECONDS, Stopped

from . import MARK
from .protocol import Beat, Message, dumps, loads

CHANNELS = 256
LINE_LIMIT = 64 * 2**20
BEAT_SECONDS = 1
_MOST_WAITING = 64


class LinkLost(Exception):
    """The other end has gone, or has been silent for too long."""


class Wire:
    """Messages that came before the link was lost are still delivered."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], silence: float) -> None:
        self.silence = silence
        self._heard = time.monotonic()
        self._ending: Exception | None = None
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._inboxes = [queue.Queue[Message](_MOST_WAITING) for _ in range(CHANNELS)]
        threading.Thread(target=self._read, args=[incoming], daemon=True).start()
        threading.Thread(target=self._write, args=[outgoing], daemon=True).start()

    def _read(self, incoming: IO[bytes]) -> None:
        """A message that is cut off by the link's end may be followed by the transport's words."""
        damage = ""
        with suppress(OSError):
            while line := incoming.readline(LINE_LIMIT):
                text = line.partition(MARK)[2]
                if len(line) == LINE_LIMIT:
                    damage = f"it is longer than the limit of {LINE_LIMIT >> 20} MiB"
                if damage and (text or len(line) == LINE_LIMIT):
                    self._ending = JobProblem(f"the target sent what is no message: {damage}")
                    break
                try:
                    if text:
                        self._deliver(*loads(text))
                except ValueError as error:
                    damage = f"{error!s:.200}"
        self.lose("the link has closed")

    def _deliver(self, channel: int, message: Message) -> None:
        if channel not in range(CHANNELS):
            raise ValueError("there is no such channel")
        if not isinstance(message, Beat):
            self._inboxes[channel].put(message)
        self._heard = time.monotonic()

    def _write(self, outgoing: IO[bytes]) -> None:
        with suppress(OSError), outgoing:
            while True:
                try:
                    text = self._outbox.get(timeout=BEAT_SECONDS)
                except queue.Empty:
                    text = dumps(0, Beat())
                if not text:
                    return
                outgoing.write(MARK + text + b"\n")
                outgoing.flush()

    def send(self, channel: int, message: Message) -> None:
        """Never waits."""
        self._outbox.put(dumps(channel, message))

    def receive(self, channel: int, stop: threading.Event) -> Message:
        while not stop.is_set():
            ending = self._ending
            with suppress(queue.Empty):
                return self._inboxes[channel].get(not ending, POLL_SECONDS)
            if ending:
                raise ending
            self.check()
        raise Stopped

    def check(self) -> bool:
        """Whether the link still holds."""
        if time.monotonic() - self._heard > self.silence:
            self.lose(f"it has been silent for {self.silence:g} s")
        return not self._ending

    def lose(self, why: str) -> None:
        """The other end then finds its input closed."""
        self._ending = self._ending or LinkLost(why)
        self._outbox.put(b"")
