"""`clcts serve`: the target's end. It keeps supervisors, as a local run does, and no results."""

from __future__ import annotations

import tempfile
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from clcts.errors import Problem, UsageProblem
from clcts.records import Request

from .attempts import OnCase
from .devices.discovery import inventory
from .devices.drivers import need_libraries
from .jobs import Job
from .local import as_guest, local_supervisors, with_local_paths
from .plan.catalog import Catalog
from .reproduce import reproduce
from .supervisor import Supervisor
from .target import protocol
from .target.link import silence_of
from .target.protocol import Answer, At, Logged, Message, Ran, Refused, Visit, Warned
from .target.wire import LinkLost, Wire
from .worker.halt import Halt
from .worker.kernel_log import KernelLog
from .worker.process import POLL_SECONDS, Stopped


class _Server:
    """`ending` undoes what it leaves on the disk."""

    def __init__(self, wire: Wire, ending: ExitStack) -> None:
        self._wire = wire
        self._ending = ending
        self._halt = Halt(most_hangs=float("inf"))  # the workstation counts them
        self._supervisors: list[Supervisor] = []

    def attend(self, channel: int) -> None:
        threading.Thread(target=self._attend, args=[channel], daemon=True).start()

    def _attend(self, channel: int) -> None:
        with suppress(LinkLost, Stopped):
            while True:
                question = self._wire.receive(channel, self._halt)
                try:
                    answer = self._answer(channel, question)
                except Problem as problem:
                    answer = Refused(str(problem), isinstance(problem, UsageProblem))
                except Exception:
                    answer = Refused(
                        f"a fault in clcts, not in the driver:\n{traceback.format_exc()}"
                    )
                self._wire.send(channel, answer)

    def _answer(self, channel: int, question: Message) -> Answer:
        def warn(text: str) -> None:
            self._wire.send(channel, Warned(text))

        match question:
            case protocol.List(visit):
                return inventory(self._unpacked(visit)[1])
            case protocol.Reproduce(visit):
                return reproduce(*self._unpacked(visit), warn)
            case protocol.Open(visit):
                catalog, request = self._unpacked(visit)
                device, supervisors = local_supervisors(catalog, request, self._halt, warn)
                self._supervisors = supervisors
                for number in range(1, len(supervisors)):
                    self.attend(number)
                record = device.record(request.require, hashed=True)
                return protocol.Opened(record, len(supervisors))
            case Job():
                return self._run(channel, question)
        return Ran(self._supervisors[channel].close())

    def _unpacked(self, visit: Visit) -> tuple[Catalog, Request]:
        request = visit.request
        self._wire.silence = silence_of(request)
        for suite, sources in visit.sources.items():
            scratch = tempfile.TemporaryDirectory(prefix="clcts-", ignore_cleanup_errors=True)
            folder = Path(self._ending.enter_context(scratch))
            for name, text in sources.items():
                (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode(errors="surrogateescape"))
            request.files[suite] = str(folder / next(iter(sources)))
        if "--bisect" in request.arguments:
            need_libraries(request.icd, request.loader)
        return as_guest(with_local_paths(request))

    def _run(self, channel: int, job: Job) -> Ran:
        supervisor = self._supervisors[channel]
        with (self._naming_each if job.singly else self._naming_some)(channel) as on_case:
            supervisor.attempts.on_case = on_case
            try:
                return Ran(supervisor.run(job))
            finally:
                supervisor.attempts.on_case = lambda *_: None

    @contextmanager
    def _naming_some(self, channel: int) -> Iterator[OnCase]:
        latest = ""

        def name(case: str, piece: int | None, is_about_to_start: bool) -> None:
            nonlocal latest
            if case != latest:
                self._wire.send(channel, At(latest := case, piece))

        yield name

    @contextmanager
    def _naming_each(self, channel: int) -> Iterator[OnCase]:
        """The kernel's lines go out as they come, since the machine may not last."""
        log, reading, done = KernelLog(), threading.Lock(), threading.Event()

        def name(case: str, piece: int | None, is_about_to_start: bool) -> None:
            if is_about_to_start:
                with reading:
                    log.new_lines()
                    self._wire.send(channel, At(case, piece))
                self._wire.receive(channel, self._halt)

        def forward() -> None:
            while not done.wait(POLL_SECONDS):
                with reading:
                    if lines := log.new_lines():
                        self._wire.send(channel, Logged(lines))

        threading.Thread(target=forward, daemon=True).start()
        try:
            yield name
        finally:
            done.set()


def serve(incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    """Until the link is lost. The workers end with this process."""
    wire = Wire(incoming, outgoing, silence_of(Request([], "")))
    with ExitStack() as ending:
        _Server(wire, ending).attend(0)
        while wire.check():
            time.sleep(POLL_SECONDS)
