"""Events and user events."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence

from clcts.harness.cl.arguments import Handles
from clcts.harness.cl.callbacks import ON_EVENT, Callback
from clcts.harness.cl.constants import Execution
from clcts.harness.cl.outcomes import DriverError

from .ownership import Fate, Owner, Resource

LATER_MILLISECONDS = 10


class Event(Resource):
    """A command's event. It is empty unless the command was asked for one."""

    c_type = "cl_event"
    release_call = "clReleaseEvent"

    def wait(self) -> None:
        wait_for([self])

    def on(self, status: Execution) -> Callback:
        """Registers a callback, and returns the record of its calls."""
        callback = Callback(self.api)
        self.owner.items.append(callback)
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

    def __init__(self, owner: Owner, fate: Fate, context: Resource) -> None:
        super().__init__(owner, fate)
        self.create("clCreateUserEvent", context)
        self._is_set = False
        self._thread: threading.Thread | None = None
        self._thread_status = 0
        owner.gates.append(self._settle)

    def set(self) -> None:
        self._is_set = True
        self.api.call("clSetUserEventStatus", self, Execution.COMPLETE)

    def fail(self, code: int) -> None:
        """Terminates whatever waits for it, so it belongs in a context of the test's own."""
        self._is_set = self.fate.terminated = True
        self.api.call("clSetUserEventStatus", self, code)

    def set_later(self) -> None:
        """Sets it from another thread, by which time this one should be in a blocking call."""
        self._is_set = True
        self.api.trace.step("set_later", self, LATER_MILLISECONDS)
        set_status = self.api.function("clSetUserEventStatus")

        def run() -> None:
            time.sleep(LATER_MILLISECONDS / 1000)
            self._thread_status = set_status(self, Execution.COMPLETE)

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def _settle(self) -> None:
        if not self._is_set:
            self.set()
        if self._thread:
            self.api.trace.step("join_later")
            self._thread.join()
            self._thread = None
            if self._thread_status:
                raise DriverError("clSetUserEventStatus", self._thread_status)

    def _release(self) -> None:
        self._settle()
        super()._release()
