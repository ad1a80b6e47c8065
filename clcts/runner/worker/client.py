"""The parent's way to run batches in a worker process."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from clcts.errors import JobProblem
from clcts.records import OUTPUT, CaseResult, Cause, Status, Symptom, WorstError, clean, is_output

from .kernel_log import KernelLog
from .process import Lost, Process, Stopped
from .protocol import Batch, Close, Done, Ended, Examined, Listing, Load, Message, Steps
from .symptoms import general, last_words

START_SECONDS = 120
LEAST_LISTING_SECONDS = 5
DETAIL_LINES = 40
LAST_LINES = 5
LINE_LENGTH = 400
TRACEBACK = "Traceback (most recent call last):"
DAMAGE = "Python raised this first, as it may where a driver has overwritten its memory:"


class CutOff(Stopped):
    """It came during a batch, in which these `cases` had not passed."""

    def __init__(self, cases: dict[int, CaseResult]) -> None:
        self.cases = cases


@dataclass
class Outcome:
    """`cases` has those of the first `ran` that did not pass, by index, still without their ids.
    `steps` has the steps of those that are sequences. `group` is a group of kernels whose build is
    what the last case went wrong in. `late_crash` is how the process died after that case had
    ended in an error. `at_exit` is what went wrong as a process of the case's own then closed."""

    ran: int = 0
    cases: dict[int, CaseResult] = field(default_factory=dict)
    steps: dict[int, list[str]] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)
    output: str = ""
    group: int = 0
    worst: list[WorstError] = field(default_factory=list)
    examined: Examined | None = None
    lost_queue: bool = False
    late_crash: Symptom | None = None
    at_exit: CaseResult | None = None

    @property
    def went_wrong(self) -> bool:
        return any(case.status is not Status.SKIP for case in self.cases.values())

    @contextmanager
    def kept_if_stopped(self) -> Iterator[None]:
        """Of nested blocks, the outermost counts."""
        try:
            yield
        except Stopped:
            raise CutOff(dict(self.cases)) from None

    def take(self, message: Message) -> bool:
        """Notes a message, and says whether it was the last."""
        if isinstance(message, Steps):
            self.steps[message.case] = message.texts
        elif isinstance(message, Ended):
            self.add(message.case, message.result)
        elif isinstance(message, Examined):
            self.examined = message
        elif isinstance(message, Done):
            self.ran, self.costs, self.group = message.ran, message.costs, message.group
            self.worst, self.lost_queue = message.worst, message.lost_queue
        return isinstance(message, Done)

    def lose(self, lost: Lost) -> None:
        self.ran, self.group = lost.case + 1, lost.group
        last = [f"  {line}" for line in self.output.splitlines() if line.strip()][-LAST_LINES:]
        details = ["the driver's last output:", *last] if last else []
        symptom = replace(lost.symptom, said=last_words(self.output))
        log = KernelLog(lost.logged).new_lines() if lost.logged else []
        case = CaseResult("", lost.status, str(lost), details, symptom=symptom, kernel_log=log)
        self.add(lost.case, case)
        is_late = (self.cases[lost.case].status, lost.status) == (Status.ERROR, Status.CRASH)
        # SIGKILL comes from outside, as when memory runs out.
        if is_late and "SIGKILL" not in lost.symptom.detail:
            self.late_crash = lost.symptom

    def blame_the_crash(self) -> None:
        """The last case's error was only an effect of what then crashed it."""
        case = self.cases[self.ran - 1]
        case.status, case.symptom = Status.CRASH, self.late_crash
        case.also = [text for text in case.also if is_output(text)]
        case.details = [DAMAGE if x == TRACEBACK else x for x in case.details]

    def as_exit(self) -> Outcome:
        """It is that of a worker's close. What comes after the last call has the call `exit`."""
        for case in self.cases.values():
            case.cause, case.message = Cause.EXIT, f"{case.message}, while the worker closed"
            if (old := case.symptom) and old.kind in ("crash", "timeout") and not old.call:
                case.symptom = Symptom.of(old.kind, "exit", old.detail)
        return self

    def printed(self, line: str) -> None:
        """A line of the output fails the last case."""
        message = f"the driver printed: {line.strip()}"
        symptom = Symptom.of(OUTPUT, "", general(line))
        case = CaseResult("", Status.FAIL, message, self.output.splitlines(), symptom=symptom)
        self.add(self.ran - 1, case, "and")

    def add(self, index: int, case: CaseResult, link: str = "then, in clean-up:") -> None:
        """If the case has gone wrong before, it takes the worse status, and both messages and
        symptoms."""
        details = case.details
        if len(details) > DETAIL_LINES:
            half = DETAIL_LINES // 2
            details = [*details[:half], f"[{len(details) - 2 * half} lines]", *details[-half:]]
        message, *details = (
            clean(x[:LINE_LENGTH], one_line=True) for x in (case.message, *details)
        )
        earlier = self.cases.get(index)
        if earlier is None or earlier.status is Status.SKIP:
            self.cases[index] = replace(case, message=message, details=details)
        elif case.status is not Status.SKIP and message != earlier.message:
            earlier.message += f"; {link} {message}"
            earlier.details += [line for line in details if line not in earlier.details]
            earlier.kernel_log += [x for x in case.kernel_log if x not in earlier.kernel_log]
            texts = [*earlier.symptoms, *case.symptoms]
            if case.status.rank > earlier.status.rank:
                earlier.status, earlier.symptom = case.status, case.symptom
            earlier.also = [x for x in dict.fromkeys(texts) if x not in earlier.symptoms[:1]]


class Worker:
    """A process for the driver that `load` names. A crash or timeout ends its being `alive`.
    Output that matches `fails_on` fails a batch's last case, so each batch should then have one."""

    def __init__(
        self,
        environment: Mapping[str, str],
        timeout: float,
        stop: threading.Event,
        fails_on: str | None = None,
    ):
        try:
            self._process = Process(environment, stop, fails_on)
        except OSError as error:
            raise JobProblem(f"could not start a worker process: {error}") from error
        self._timeout = timeout
        self._listing: Listing | None = None
        self.alive = True

    def load(self, load: Load) -> Worker:
        """Does not wait, so that several workers can start at once."""
        self._process.send(load)
        return self

    def listing(self) -> Listing:
        if self._listing is None:
            try:
                self._process.receive(START_SECONDS)
            except Lost as lost:
                said = self.output().strip().rpartition("\n")[2]
                raise JobProblem(f"a worker process did not start ({lost}): {said}") from None
            try:
                limit = self._timeout and max(self._timeout, LEAST_LISTING_SECONDS)
                reply = self._process.receive(limit)
            except Lost as lost:
                reply = Listing(problem=f"{lost} while listing devices", status=lost.status)
            assert isinstance(reply, Listing)
            if reply.ends_run:
                raise JobProblem(clean(reply.problem, one_line=True))
            if (line := self._process.matched) is not None:
                said = clean(line[:LINE_LENGTH], one_line=True)
                raise JobProblem(f"--fail-on-output matches before any case has run: {said}")
            self._listing = reply
        return self._listing

    def output(self) -> str:
        return clean(self._process.take_output())

    def run(self, batch: Batch, on_case: Callable[[int], None] = lambda index: None) -> Outcome:
        return self._command(batch, batch.device, batch.settings.timeout, on_case)

    def close(self) -> Outcome:
        """Releases the contexts and ends the process. Whatever goes wrong is case 0's."""
        return self._command(Close(), 0, self._timeout, lambda index: None).as_exit()

    def _command(
        self, command: Batch | Close, device: int, timeout: float, on_case: Callable[[int], None]
    ) -> Outcome:
        outcome, listing, ending = Outcome(), self.listing(), None
        try:
            if device >= len(listing.devices):
                raise Lost(
                    listing.status, listing.problem or "the driver no longer lists the device"
                )
            self._process.send(command)
            with outcome.kept_if_stopped():
                while not outcome.take(self._process.receive(timeout, on_case)):
                    pass
            if isinstance(command, Close):
                self.alive = False
                self._process.wait_for_exit(timeout)
        except Lost as lost:
            self.kill()
            ending = lost
        matched, outcome.output = self._process.matched, self.output()
        if ending:
            outcome.lose(ending)
        if matched is not None:
            outcome.printed(matched)
        return outcome

    def kill(self) -> None:
        self.alive = False
        self._process.kill()
