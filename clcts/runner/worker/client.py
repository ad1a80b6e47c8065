"""Something that runs batches: a worker process, or with `--in-process` this one."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from clcts.errors import JobProblem
from clcts.records import CaseResult, Status, clean

from .executor import Batch, Executor, Message
from .process import Lost, Process

START_SECONDS = 120
LEAST_LISTING_SECONDS = 5
DETAIL_LINES = 40
LINE_LENGTH = 400


@dataclass
class Outcome:
    """`cases` has those of the first `ran` that did not pass, by index, still without their ids.
    `steps` has the steps of those that are sequences."""

    ran: int = 0
    cases: dict[int, CaseResult] = field(default_factory=dict)
    steps: dict[int, list[str]] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)
    output: str = ""

    @property
    def went_wrong(self) -> bool:
        return any(case.status is not Status.SKIP for case in self.cases.values())

    def take(self, message: Message) -> bool:
        """Notes a message, and says whether it was the last."""
        if "steps" in message:
            self.steps[message["case"]] = message["steps"]
        elif "case" in message:
            status = Status(message["status"])
            self.add(message["case"], status, message["message"], message["details"])
        else:
            self.ran, self.costs = message["ran"], message["costs"]
        return "ran" in message

    def add(self, index: int, status: Status, message: str, details: list[str]) -> None:
        """If the case has gone wrong before, it takes the worse status and both messages."""
        if len(details) > DETAIL_LINES:
            half = DETAIL_LINES // 2
            details = [*details[:half], f"[{len(details) - 2 * half} lines]", *details[-half:]]
        message, *details = (clean(x[:LINE_LENGTH], one_line=True) for x in (message, *details))
        earlier = self.cases.get(index)
        if earlier is None or earlier.status is Status.SKIP:
            self.cases[index] = CaseResult("", status, message, details)
        elif status is not Status.SKIP and message != earlier.message:
            earlier.message += f"; then, in clean-up: {message}"
            earlier.details += details
            earlier.status = max(earlier.status, status, key=lambda status: status.rank)


class Worker:
    """A process for the driver that `load` names. A crash or timeout ends its being `alive`."""

    def __init__(self, environment: Mapping[str, str], timeout: float, stop: threading.Event):
        try:
            self._process = Process(environment, stop)
        except OSError as error:
            raise JobProblem(f"could not start a worker process: {error}") from error
        self._timeout = timeout
        self._listing: Message | None = None
        self.alive = True

    def load(self, library: str) -> Worker:
        """Does not wait, so that several workers can start at once."""
        self._process.send({"library": library})
        return self

    def listing(self) -> Message:
        """The driver's devices, or a `problem`."""
        if self._listing is None:
            try:
                self._process.receive(START_SECONDS)
            except Lost as lost:
                said = clean(self._process.take_output()).strip().rpartition("\n")[2]
                raise JobProblem(f"a worker process did not start ({lost}): {said}") from None
            try:
                limit = self._timeout and max(self._timeout, LEAST_LISTING_SECONDS)
                self._listing = self._process.receive(limit)
            except Lost as lost:
                problem = f"{lost} while listing devices"
                self._listing = {"problem": problem, "status": lost.status.value}
        return self._listing

    def output(self) -> str:
        return clean(self._process.take_output())

    def run(self, device: int, batch: Batch) -> Outcome:
        listing = self.listing()
        if device < len(listing.get("devices", ())):
            return self._command({"device": device, "batch": vars(batch)}, batch.close)
        self.kill()
        outcome = Outcome(1, output=self.output())
        problem = listing.get("problem", "the driver no longer lists the device")
        outcome.add(0, Status(listing.get("status", "crash")), problem, [])
        return outcome

    def close(self) -> Outcome:
        """Releases the contexts and ends the process. Whatever goes wrong is case 0's."""
        return self._command({}, True)

    def _command(self, command: Message, exits: bool) -> Outcome:
        outcome = Outcome()
        try:
            self._process.send(command)
            while not outcome.take(self._process.receive(self._timeout)):
                pass
            if exits and not outcome.went_wrong:
                self.alive = False
                if command:
                    self._process.send({})
                self._process.wait_for_exit(self._timeout)
        except Lost as lost:
            self.alive = False
            outcome.ran = outcome.ran or self._process.progress + 1
            outcome.add(outcome.ran - 1, lost.status, str(lost), [])
        outcome.output = self.output()
        return outcome

    def kill(self) -> None:
        self.alive = False
        self._process.kill()


class InProcess:
    """The same with no process between: nothing is survived, and `kill` replaces nothing."""

    alive = True

    def __init__(self, environment: Mapping[str, str], library: str) -> None:
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
        self._outcome = Outcome()
        self._executor = Executor(self._take, lambda index: None)
        self._listing = self._executor.load(library)
        if "problem" in self._listing:
            raise JobProblem(f"the driver did not load: {self._listing['problem']}")

    def _take(self, message: Message) -> None:
        self._outcome.take(message)

    def _command(self, action: Callable[[], Message]) -> Outcome:
        self._outcome = Outcome()
        self._take(action())
        return self._outcome

    def listing(self) -> Message:
        return self._listing

    def run(self, device: int, batch: Batch) -> Outcome:
        return self._command(lambda: self._executor.run(device, batch))

    def close(self) -> Outcome:
        return self._command(self._executor.close)

    def kill(self) -> None:
        """Does nothing."""
