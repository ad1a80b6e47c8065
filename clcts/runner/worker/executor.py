"""Runs cases in the process that has the driver loaded."""

from __future__ import annotations

import ctypes
import os
import resource
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from clcts.harness.cl.api import Api
from clcts.harness.cl.describe import list_devices
from clcts.harness.cl.outcomes import Failure, Skip
from clcts.harness.fixture import Fixture
from clcts.harness.objects.session import Session
from clcts.harness.suite import Test, needs_of
from clcts.records import Status, encode
from clcts.runner.plan.catalog import load_suite

Message = dict[str, Any]

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@dataclass
class Batch:
    """Cases of one test, for one process.

    `stop` ends the batch at its first failure. `close` releases the contexts as part of the last
    case. `trace` is a file to which `clcts repro` wants the calls written.
    """

    location: str
    test: str
    labels: list[str]
    seed: int
    elements: int
    steps: list[int] | None = None
    stop: bool = True
    close: bool = False
    trace: str | None = None


def _keep_freed_memory() -> None:
    """By default glibc returns each large block to the kernel, and the next case pays to fault it
    in again. That was most of the time of a buffer case."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def _resolved(library: str) -> str:
    """The file that the dynamic linker finds for a name. Raises OSError with its reason."""
    handle = ctypes.c_void_p(ctypes.CDLL(library)._handle)
    link_map = ctypes.POINTER(ctypes.c_char_p)()
    dlinfo = getattr(ctypes.CDLL(None), "dlinfo", None)
    if dlinfo and dlinfo(handle, 2, ctypes.byref(link_map)) == 0:
        library = os.fsdecode(link_map[1])
    return os.path.realpath(library)


class Executor:
    """`send` gets a message for each case that does not pass; `progress` the index of each case."""

    def __init__(self, send: Callable[[Message], None], progress: Callable[[int], None]) -> None:
        _keep_freed_memory()
        self._send = send
        self._progress = progress
        os.environ["PYOPENCL_NO_CACHE"] = "1"  # an unusable cache folder would be fatal
        self._api = Api()
        self._session: Session | None = None

    def load(self, library: str) -> Message:
        """Has the loader load this driver and no other, and lists its devices."""
        os.environ.pop("OCL_ICD_FILENAMES", None)
        os.environ["OCL_ICD_VENDORS"] = library
        try:
            self._devices, platforms = list_devices(self._api)
            path = _resolved(library)
        except Exception as error:
            return {"problem": str(error)}
        if not platforms:
            return {"problem": "the library loads, but offers no OpenCL platform"}
        devices = [[found.platform_index, encode(found.info)] for found in self._devices]
        return {"library": path, "platforms": platforms, "devices": devices}

    def run(self, device: int, batch: Batch) -> Message:
        test = load_suite(batch.location).tests[batch.test]
        if batch.trace:
            from clcts.repro.recorder import Recorder

            self._api.trace = Recorder(Path(batch.trace))
        self._session = self._session or Session(self._api, self._devices, device)
        self._api.seconds = self._api.build_seconds = 0.0
        start, ran = perf_counter(), 0
        for index, label in enumerate(batch.labels):
            self._progress(index)
            ran += 1
            if not self._case(self._session, test, batch, index, label) and batch.stop:
                break
        else:
            if batch.close:
                self._guarded(ran - 1, self._session.close)
        costs = {
            "building": self._api.build_seconds,
            "driver": self._api.seconds - self._api.build_seconds,
            "python": perf_counter() - start - self._api.seconds,
            "peak_memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024,
        }
        return {"ran": ran, "costs": costs}

    def _case(self, session: Session, test: Test, batch: Batch, index: int, label: str) -> bool:
        """False if it went wrong. That is reported before clean-up, which may crash."""
        t = Fixture(
            session,
            test.id + label,
            batch.seed,
            batch.elements,
            batch.steps,
            lambda texts: self._send({"case": index, "steps": texts}),
        )

        def body() -> None:
            arguments = test.matrix.arguments(label)
            if reason := session.info.lacks(needs_of(arguments.values())):
                raise Skip(reason)
            test.function(t, *test.fixed, **arguments)
            if not t.count:
                raise RuntimeError("the test checked nothing")

        fine = self._guarded(index, body)
        return self._guarded(index, lambda: t.close(failed=not fine)) and fine

    def _guarded(self, index: int, action: Callable[[], None]) -> bool:
        details: list[str] = []
        try:
            action()
            return True
        except Skip as skip:
            status, message = Status.SKIP, str(skip) or "the test gave no reason"
        except MemoryError:
            status, message = Status.SKIP, "the host has too little memory"
        except Failure as failure:
            status, message, details = Status.FAIL, failure.message, failure.details
        except (Exception, SystemExit) as error:
            status, message = Status.ERROR, f"{type(error).__name__}: {error}"
            details = traceback.format_exc().splitlines()
        self._api.trace.stop()
        self._send({"case": index, "status": status.value, "message": message, "details": details})
        return status is Status.SKIP

    def close(self) -> Message:
        if self._session:
            self._guarded(0, self._session.close)
        return {"ran": 1, "costs": {}}
