"""The operating system's own log, in which a kernel driver reports faults and resets."""

from __future__ import annotations

import re
from collections import deque
from contextlib import suppress

from clcts import system
from clcts.records import clean

SHOWN_LINES = 20
_RECORD = re.compile(r"^\d+,(\d+),[^;]*;(.{0,400})", re.MULTILINE)
_LONGEST_RECORD = 8192


class KernelLog:
    """`read` is one past the number of the last record seen. A log that cannot be read is empty."""

    def __init__(self, read: int = 0) -> None:
        self.read = read
        self._file = None
        with suppress(OSError):
            self._file = system.open_kernel_log()

    def new_lines(self) -> list[str]:
        """The last few of them."""
        lines: deque[str] = deque(maxlen=SHOWN_LINES)
        while (data := self._next()) is not None:
            for number, text in _RECORD.findall(data.decode(errors="replace")):
                if int(number) >= self.read:
                    self.read = int(number) + 1
                    lines.append(clean(text))
        return [*lines]

    def _next(self) -> bytes | None:
        try:
            return (self._file and self._file.read(_LONGEST_RECORD)) or None
        except OSError as error:
            return b"" if isinstance(error, BrokenPipeError) else None  # some were overwritten
