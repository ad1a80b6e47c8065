"""A second process with the same driver, which builds the binaries that a worker loads."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from multiprocessing.connection import Connection, Pipe
from time import perf_counter

from clcts.harness.cl.api import Api
from clcts.harness.cl.outcomes import Failure
from clcts.harness.cl.watchdog import CALL, CALL_NUMBERS

_LAUNCH = "import sys; sys.path[:] = {}; from clcts.harness.objects.serving import serve; serve()"


class Builder:
    """It starts with its first build, and ends with this process. If the compiler crashes there, so
    does this process and in the same way, since that is the driver's fault wherever it runs."""

    def __init__(self, api: Api, library: str) -> None:
        self._api, self._library = api, library
        self._started: tuple[subprocess.Popen[bytes], Connection] | None = None

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        ours, theirs = Pipe()
        launch = _LAUNCH.format([os.path.abspath(entry) for entry in sys.path])
        words = [sys.executable, "-c", launch, str(theirs.fileno()), self._api.loader.path]
        with theirs:
            return subprocess.Popen([*words, self._library], pass_fds=[theirs.fileno()]), ours

    def binary(self, device: int, text: str, options: str) -> bytes:
        """For the device at this place in the driver's list."""
        child, pipe = self._started = self._started or self._start()
        api, start = self._api, perf_counter()
        api.watchdog.shared[CALL] = CALL_NUMBERS["clBuildProgram"]
        try:
            pipe.send((device, text, options))
            answer = pipe.recv()
        except (EOFError, ConnectionError):
            if (status := child.wait()) < 0:
                if -status != signal.SIGKILL:
                    signal.signal(-status, signal.SIG_DFL)
                signal.raise_signal(-status)
            os._exit(status)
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
