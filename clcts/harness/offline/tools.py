"""Runs a compiler or a validator."""

from __future__ import annotations

import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from clcts import system
from clcts.harness.cl.outcomes import NotCompiled

_BEAT_SECONDS = 0.2
_LOG_BYTES = 2**16


def words_of(command: str) -> list[str]:
    """A file's path, or else a command with its first arguments."""
    return [command] if Path(command).is_file() else system.split_words(command)


@dataclass(frozen=True)
class Tools:
    """A program gets so many `seconds`, or with 0 any time. That is not the driver's time, so
    `beat` is called while it runs."""

    seconds: float = 0
    beat: Callable[[], None] = lambda: None

    def run(self, role: str, words: Sequence[str | Path]) -> str:
        """Returns what it printed. `role` says whose fault a failure is."""
        with tempfile.TemporaryFile() as output:
            try:
                child = subprocess.Popen(
                    words, stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )
            except OSError as error:
                raise NotCompiled(f"the {role} does not start: {error}", is_final=True) from None
            start = time.monotonic()
            while not _has_ended(child):
                self.beat()
                if 0 < self.seconds < time.monotonic() - start:
                    system.kill_tree(child.pid)  # a compiler is often a script around another
                    child.wait()
                    raise NotCompiled(f"the {role} took over {self.seconds:g} s", is_final=True)
            output.seek(0)
            log = output.read(_LOG_BYTES).decode(errors="replace")
        if child.returncode:
            raise NotCompiled(f"the {role} failed: {_complaint(log, child.returncode)}", log)
        return log


def _has_ended(child: subprocess.Popen[bytes]) -> bool:
    try:
        child.wait(_BEAT_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return True


def _complaint(log: str, status: int) -> str:
    """Its first error without the place, so that cases which fail alike say the same."""
    lines = [line for line in log.splitlines() if line.strip()]
    ending = system.ending(status) or f"status {status}"
    first = next((x for x in lines if "error" in x.lower()), lines[0] if lines else ending)
    return re.sub(r"^(\S*:\d+:\d+: )?(fatal )?error: (line \d+: )?", "", first).strip()[:160]
