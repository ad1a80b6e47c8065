"""The workstation's end of one connection to `clcts serve`."""

from __future__ import annotations

import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from clcts import __version__, system
from clcts.errors import JobProblem, UsageProblem
from clcts.records import Request, clean
from clcts.runner.plan.catalog import Catalog
from clcts.runner.worker.process import POLL_SECONDS, Stopped

from . import HELLO
from .protocol import Message, Question, Refused, Visit, Warned
from .wire import LinkLost, Wire

_Answer = TypeVar("_Answer")

START_SECONDS, LEAST_SILENCE = 30, 10
_SHOWN_LINES, _LONGEST_LINE = 4, 4096
_GREETING = re.escape(HELLO.decode()) + r"(\S+) (\S*)"
_INSTALL = f"Install clcts {__version__} there"


def silence_of(request: Request) -> float:
    """How long either end waits for the other to say anything."""
    return max((request.timeout or Request.timeout) / 2, LEAST_SILENCE)


class _Command:
    """The user's command, with a line for the target's shell. Its output is read up to a line that
    has `pattern`. It stays in our group, so that it can ask for a password."""

    def __init__(self, command: str, line: str, pattern: str) -> None:
        pipe = subprocess.PIPE
        try:
            words = [*system.split_words(command), line]
            self.process = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe)
        except ValueError as error:
            raise UsageProblem(f"--target: {error}") from None
        except OSError as error:
            raise JobProblem(f"--target: cannot run {words[0]}: {error.strerror}") from None
        self.found: re.Match[str] | None = None
        self._said: deque[str] = deque(maxlen=_SHOWN_LINES)
        self._readers = [
            threading.Thread(target=self._read, args=given, daemon=True)
            for given in [(self.process.stdout, pattern), (self.process.stderr, "(?!)")]
        ]
        for reader in self._readers:
            reader.start()

    def _read(self, stream: IO[bytes], pattern: str) -> None:
        while line := stream.readline(_LONGEST_LINE).decode(errors="replace"):
            if found := re.search(pattern, line):
                self.found = found
                self._said.clear()
                return
            self._said += [line.strip()[:200]] if line.strip() else []

    def wait(self, seconds: float, stop: threading.Event) -> bool:
        """Whether that line, or the end of the output, has come in time."""
        deadline = time.monotonic() + seconds
        while self._readers[0].is_alive() and time.monotonic() < deadline and not stop.is_set():
            self._readers[0].join(POLL_SECONDS)
        return not self._readers[0].is_alive()

    def end(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        if self.process.poll() is None:
            system.kill_tree(self.process.pid)
            self.process.wait()

    def last_words(self) -> str:
        self._readers[1].join(0.2)  # a daemon that the command has started may hold the stream
        return "".join(f"\n  {clean(line)}" for line in [*self._said])


class Link:
    """`boot` changes when the target restarts, and is empty if it does not say."""

    def __init__(self, request: Request, stop: threading.Event) -> None:
        self.command, silence = request.target or "", silence_of(request)
        self._serving = serving = _Command(self.command, "clcts serve", _GREETING)
        is_in_time = serving.wait(seconds := max(silence, START_SECONDS), stop)
        if not serving.found or serving.found[1] != __version__:
            serving.end()
            if stop.is_set():
                raise Stopped
            raise JobProblem(self._trouble(is_in_time, seconds, stop))
        assert serving.process.stdout and serving.process.stdin
        self.boot = serving.found[2]
        self._wire = Wire(serving.process.stdout, serving.process.stdin, silence)

    def _trouble(self, is_in_time: bool, seconds: float, stop: threading.Event) -> str:
        """Going by what simpler lines print. The command's exit code may be the transport's."""

        def prints(line: str, pattern: str) -> str:
            probe = _Command(self.command, line, pattern)
            probe.wait(seconds, stop)
            probe.end()
            return probe.found[1] if probe.found else ""

        said, where = self._serving.last_words(), f"the target ({self.command})"
        check = f"Check that this works, with no prompt: {self.command} 'clcts --version'"
        if not is_in_time:
            return f"{where} did not answer within {seconds:g} s. {check}{said}"
        hello = self._serving.found
        if not hello and not prints("echo clcts-reaches", r"(?<!echo )(clcts-reaches)"):
            return f"cannot reach {where}. {check}{said}"
        version = hello[1] if hello else prints("clcts --version", r"clcts (\d+\.\d\S*)\s*$")
        if version == __version__:
            return f"{where} has a clcts that cannot serve. {_INSTALL} anew.{said}"
        if version:
            return f"{where} has clcts {clean(version):.40}, not {__version__}. {_INSTALL}."
        return (
            f"clcts does not start on {where}. {_INSTALL}, on the PATH of a shell that is not"
            f" interactive.{said}"
        )

    def send(self, channel: int, message: Message) -> None:
        self._wire.send(channel, message)

    def ask(
        self,
        channel: int,
        question: Question,
        kind: type[_Answer],
        stop: threading.Event,
        hear: Callable[[Message], None],
    ) -> _Answer:
        """`hear` is given what comes before the answer. Raises `LinkLost`."""
        self.send(channel, question)
        while not isinstance(message := self._receive(channel, stop), kind):
            if isinstance(message, Refused):
                problem = UsageProblem if message.is_usage else JobProblem
                raise problem(f"on the target: {message.text:.10000}")
            hear(message)
        return message

    def _receive(self, channel: int, stop: threading.Event) -> Message:
        try:
            return self._wire.receive(channel, stop)
        except LinkLost as lost:
            raise LinkLost(f"{lost}{self._serving.last_words()}") from None

    def close(self) -> None:
        self._wire.lose("the link has closed")
        self._serving.end()


def visit_of(request: Request) -> Visit:
    for suite in request.files:
        Catalog(request.files).tests_of(suite)  # which imports it
    modules = [Path(x) for one in [*sys.modules.values()] if (x := getattr(one, "__file__", ""))]
    sources = {}
    for suite, path in request.files.items():
        folder = Path(path).parent
        beside = (x for x in modules if x.suffix == ".py" and _is_imported_from(folder, x))
        sources[suite] = {
            x.relative_to(folder).as_posix(): x.read_bytes().decode(errors="surrogateescape")
            for x in (Path(path), *beside)
        }
    return Visit(request, sources)


def _is_imported_from(folder: Path, file: Path) -> bool:
    """A folder may also hold clcts itself, or a virtual environment."""
    top = file.relative_to(folder).parts[0].removesuffix(".py") if folder in file.parents else ""
    return top != "clcts" and top in sys.modules


def warning_with(warn: Callable[[str], None]) -> Callable[[Message], None]:
    return lambda message: warn(message.text[:2000]) if isinstance(message, Warned) else None


def ask_once(
    question: Callable[[Visit], Question],
    request: Request,
    kind: type[_Answer],
    warn: Callable[[str], None],
) -> _Answer:
    """On a link of its own, which is not made again."""
    link = Link(request, never := threading.Event())
    try:
        return link.ask(0, question(visit_of(request)), kind, never, warning_with(warn))
    except LinkLost as lost:
        raise JobProblem(
            f"the target was lost, and the driver may have taken it down: {lost}"
        ) from None
    finally:
        link.close()
