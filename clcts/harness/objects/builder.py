"""A second process with the same driver, which builds the binaries that a worker loads."""

from __future__ import annotations

import subprocess
from time import perf_counter
from typing import Any

from clcts import system
from clcts.harness.cl.api import Api
from clcts.harness.cl.outcomes import Failure
from clcts.harness.cl.watchdog import CALL, CALL_NUMBERS


class Builder:
    """It starts with its first build, and ends with this process. If the compiler crashes there, so
    does this process and in the same way, since that is the driver's fault wherever it runs."""

    def __init__(self, api: Api, library: str) -> None:
        self._api, self._library = api, library
        self._started: tuple[subprocess.Popen[bytes], Any] | None = None

    def _start(self) -> tuple[subprocess.Popen[bytes], Any]:
        words = system.python_calling("clcts.harness.objects.serving", "serve")
        return system.start_with_pipe([*words, self._api.loader.path, self._library])

    def binary(self, device: int, text: str, options: str) -> bytes:
        """For the device at this place in the driver's list."""
        child, pipe = self._started = self._started or self._start()
        api, start = self._api, perf_counter()
        api.watchdog.shared[CALL] = CALL_NUMBERS["clBuildProgram"]
        try:
            pipe.send((device, text, options))
            answer = pipe.recv()
        except (EOFError, ConnectionError):
            system.end_with(child.wait())
        api.watchdog.shared[CALL] = 0
        api.seconds += (seconds := perf_counter() - start)
        api.build_seconds += seconds
        if isinstance(answer, bytes):
            return answer
        if isinstance(answer, str):
            raise RuntimeError(f"in the process that builds binaries:\n{answer}")
        kind, facts = answer
        failure: Failure = kind.__new__(kind, facts["message"])
        vars(failure).update(facts)
        raise failure

    def release(self) -> None:
        if self._started:
            (child, pipe), self._started = self._started, None
            pipe.close()
            child.kill()
            child.wait()
