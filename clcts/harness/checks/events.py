"""Checks of commands' states, and of callbacks."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Sequence

from clcts.harness.cl.arguments import Handle, Handles, Symbol
from clcts.harness.cl.callbacks import Callback
from clcts.harness.cl.constants import c_name, name_like
from clcts.harness.cl.enums import Execution, Info
from clcts.harness.cl.outcomes import DriverError, Failure, error_name, named
from clcts.harness.objects.event import Event

from .queries import QueryChecks

HOLD_MILLISECONDS = 2
# A reproducer has one case in which to show the bug, perhaps on a busy machine.
REPRODUCER_HOLD_MILLISECONDS = 100
_ANY_STATUS = Symbol("ANY_STATUS", 0)


class EventChecks(QueryChecks):
    @named
    def expect_complete(self, *events: Event) -> None:
        for event in events:
            self.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, Execution.COMPLETE)

    @named
    def expect_held(self, *events: Event, patient: bool = True) -> None:
        """These commands have not started. `patient` first gives a wrong driver time to start."""
        if patient:
            self._trace.step("pause_for", REPRODUCER_HOLD_MILLISECONDS)
            time.sleep(HOLD_MILLISECONDS / 1000)
        for event in events:
            self._check("expect_held", event)
            status = self._status(event)
            if status not in (Execution.QUEUED, Execution.SUBMITTED) and not self._owner.forced:
                found = name_like(status, Execution.COMPLETE)
                raise Failure(f"a command did not wait for its events: its status is {found}")

    def _status(self, event: Event) -> int:
        status = ctypes.c_int32()
        name = Info.EVENT_COMMAND_EXECUTION_STATUS
        if code := self._api.function("clGetEventInfo")(event, name, 4, ctypes.byref(status), None):
            raise DriverError("clGetEventInfo", code)
        return status.value

    @named
    def expect_reaches(self, event: Event, status: Execution) -> None:
        """The command gets at least this far, without error, while the host only polls."""
        self._check("expect_reaches", event, status)
        if (found := self._awaited(event, status, f"a command did not reach {c_name(status)}")) < 0:
            raise Failure(f"a flushed command ended with {error_name(found)}")

    def _awaited(self, event: Event, status: Execution, otherwise: str) -> int:
        def has_reached(seconds: float) -> bool:
            is_early = self._status(event) > status
            time.sleep(0.001 if is_early else 0)
            return not is_early

        self._wait(has_reached, otherwise)
        return self._status(event)

    @named
    def expect_not_queued(self, *events: Event) -> None:
        """For terminated commands, whose exact status is up to the driver."""
        for event in events:
            self._check("expect_not_queued", event)
            if self._status(event) == Execution.QUEUED:
                raise Failure("a command is still CL_QUEUED after its user event failed")

    @named
    def expect_terminated(self, *events: Event) -> None:
        """Each comes to have a negative status, while the host only polls."""
        for event in events:
            self._check("expect_terminated", event)
            if (
                found := self._awaited(event, Execution.COMPLETE, "a command was not terminated")
            ) == 0:
                raise Failure(
                    f"a command has {c_name(Execution(found))} though its wait list failed"
                )

    @named
    def expect_called(self, callback: Callback, subject: Handle, status: int | None = 0) -> None:
        """It comes once, for `subject`, with `status`: any negative one if that is negative, and
        any at all if it is None. The calls that it makes succeed."""
        self._check("expect_called", callback, subject, _ANY_STATUS if status is None else status)
        self._wait(callback.called.wait, "a callback was not called")
        got, *more = callback.statuses
        if more:
            raise Failure(f"a callback was called {1 + len(more)} times", damage="again")
        if callback.subject != int(subject):
            why = "a callback was given another object than it was registered on"
            raise Failure(why, damage="object")
        if callback.errors:
            raise Failure(f"inside a callback, {callback.errors[0].message}", damage="inside")
        if status is not None and (got >= 0 if status < 0 else got != status):
            wanted = "an error" if status < 0 else c_name(status)
            name = name_like(got, Execution.COMPLETE)
            raise Failure(f"a callback was given {name}, expected {wanted}", damage="status")

    @named
    def expect_freed(self, callback: Callback, queue: Handle, pointers: Sequence[Handle]) -> None:
        """`ON_SVM_FREE` comes once, for this queue, with the count and these pointers."""
        self.expect_called(callback, queue, len(pointers))
        self._check("expect_freed", callback, len(pointers), Handles(pointers, "void *"))
        if callback.freed != list(map(int, pointers)):
            raise Failure("the callback was given other pointers than were to be freed")

    @named
    def expect_not_called(self, callback: Callback, what: str) -> None:
        self._check("expect_not_called", what, callback)
        if callback.statuses and not self._owner.forced:
            raise Failure(f"{what} was called too early")

    @named
    def expect_called_before(self, first: Callback, second: Callback, what: str) -> None:
        self._check("expect_called_before", what, first, second)
        if not 0 < first.arrival < second.arrival:
            raise Failure(f"{what} came in the wrong order")
