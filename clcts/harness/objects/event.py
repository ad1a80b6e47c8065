"""Events and user events."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from clcts.harness.cl.arguments import Handles
from clcts.harness.cl.callbacks import ON_EVENT, Callback
from clcts.harness.cl.enums import Execution
from clcts.harness.cl.outcomes import DriverError, Skip
from clcts.harness.cl.trace import Call

from .ownership import ContextState, Owner, Resource

LATER_MILLISECONDS = 10
GUARD_MILLISECONDS = 250


class Event(Resource):
    """A command's event. It is empty unless the command was asked for one. If it `stands_in`, it is
    that of a command buffer that holds the command."""

    c_type = "cl_event"
    stands_in = False
    release_call = "clReleaseEvent"

    def wait(self) -> None:
        wait_for([self])

    def on(self, status: Execution, inside: Sequence[Call] = ()) -> Callback:
        """Registers a callback, and returns the record of its calls. `inside`, from `t.deferred`,
        has the calls that it is to make."""
        callback = Callback(self.api, inside)
        self.owner.items.append(callback)
        if inside:
            self.owner.gates.append(callback)
        self.api.call("clSetEventCallback", self, status, ON_EVENT, callback)
        return callback


def wait_list(events: Sequence[Event]) -> Handles:
    if not all(map(int, events)):
        raise ValueError("a command has no event to wait for: enqueue it with event=True")
    return Handles(events)


def wait_for(events: Sequence[Event]) -> None:
    """One clWaitForEvents call."""
    events[0].api.call("clWaitForEvents", len(events), wait_list(events))


class UserEvent(Event):
    """A gate for commands. If the test does not set it, clean-up does."""

    def __init__(self, owner: Owner, state: ContextState, context: Resource) -> None:
        super().__init__(owner, state)
        self.create("clCreateUserEvent", context)
        self.is_closed = True
        self._is_forced = self._may_be_forced = False
        self._thread: threading.Thread | None = None
        self._thread_status = 0
        owner.gates.append(self)

    def set(self) -> None:
        """Does nothing if the harness has had to set it."""
        self.is_closed = False
        if self._may_be_forced and self.api.deferred is None:
            self.api.trace.step("set_unless_forced", self)
            with self.api.untraced():
                self._set(Execution.COMPLETE)
        else:
            self._set(Execution.COMPLETE)

    def _set(self, status: int) -> None:
        if not self._is_forced:
            self.api.call("clSetUserEventStatus", self, status)

    def fail(self, code: int) -> None:
        """Terminates whatever waits for it, so it belongs in a context of the test's own."""
        if self._is_forced:
            raise Skip("clFlush waits for the work on this driver, so the user event had to be set")
        self.is_closed, self.state.terminated = False, True
        self._set(code)

    def set_later(self) -> None:
        """Sets it from another thread, by which time this one should be in a blocking call."""
        self.is_closed = False
        self.api.trace.step("set_later", self, LATER_MILLISECONDS)
        if not self._is_forced:
            self._thread = threading.Timer(LATER_MILLISECONDS / 1000, self._set_from_thread)
            self._thread.daemon = True
            self._thread.start()

    def _set_from_thread(self) -> None:
        self._thread_status = self.api.function("clSetUserEventStatus")(self, Execution.COMPLETE)

    def settle(self) -> None:
        if self.is_closed:
            self.set()
            self._is_forced = True
        if self._thread:
            self.api.trace.step("join_later")
            self._thread.join()
            self._thread = None
        if status := self._thread_status:
            self._thread_status = 0
            raise DriverError("clSetUserEventStatus", status)

    def _release(self) -> None:
        if self.api.deferred is None:
            self.settle()
        super()._release()

    def _force(self) -> None:
        self.is_closed, self._is_forced, self.owner.forced = False, True, True
        self._set_from_thread()


class FlushGuard:
    """clFlush may wait for the work, and so for a user event that this thread has yet to set. If it
    does not return in time, another thread sets them, one at a time.

    That time halves whenever it runs out, so that such a driver does not cost it in every case.
    """

    seconds = GUARD_MILLISECONDS / 1000

    @classmethod
    @contextmanager
    def guarding(cls, gates: Sequence[UserEvent]) -> Iterator[None]:
        returned, trace = threading.Event(), gates[0].api.trace

        def watch() -> None:
            for gate in gates:
                if returned.wait(cls.seconds):
                    return
                gate._force()

        for gate in gates:
            gate._may_be_forced = True
        trace.step("open_if_stuck", len(gates), Handles(gates), GUARD_MILLISECONDS)
        thread = threading.Thread(target=watch, daemon=True)
        thread.start()
        try:
            yield
        finally:
            returned.set()
            thread.join()
        trace.step("not_stuck")
        was_stuck = not gates[0].is_closed
        cls.seconds = max(cls.seconds / 2, 0.002) if was_stuck else GUARD_MILLISECONDS / 1000
