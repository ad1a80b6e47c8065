"""Callbacks from the driver, which may come on any thread and at any time."""

from __future__ import annotations

import ctypes
import itertools
import threading
from collections.abc import Sequence
from contextlib import suppress

from .api import Api
from .arguments import Handle, Symbol
from .outcomes import DriverError
from .trace import Call

_numbers = itertools.count(1)
_arrivals = itertools.count(1)
_waiting: dict[int, Callback] = {}
_lent: dict[int, object] = {}


class Callback(Handle):
    """A record of the calls that one registered callback got. It is the callback's `user_data`.

    It makes the calls `inside` the first time. `errors` has any that the driver refused.
    """

    c_type = "struct calls *"

    def __init__(self, api: Api, inside: Sequence[Call] = ()) -> None:
        super().__init__(next(_numbers))
        self.statuses: list[int] = []
        self.subject = 0
        self.arrival = 0
        self.errors: list[DriverError] = []
        self.called = threading.Event()
        self._inside = [[(call, api.function(call.name)) for call in inside]] if inside else []
        _waiting[int(self)] = self
        api.trace.step("new_calls", result=self)
        if inside:
            api.trace.inside(self, inside)

    @property
    def is_closed(self) -> bool:
        """Commands may be waiting for calls that it has yet to make, as for a user event."""
        return bool(self._inside)

    def settle(self) -> None:
        """Makes those calls, unless another thread has taken them."""
        with suppress(IndexError):
            for call, function in self._inside.pop():
                if code := function(*call.arguments):
                    self.errors.append(DriverError(call.name, code))

    def release(self) -> None:
        _waiting.pop(int(self), None)


def _note(subject: int | None, status: int, number: int | None) -> None:
    if callback := _waiting.get(number or 0):
        callback.subject = subject or 0
        callback.arrival = next(_arrivals)
        callback.statuses.append(status)
        callback.settle()
        callback.called.set()


_MemoryCallback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_on_event = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int32, ctypes.c_void_p)(_note)
_on_destroy = _MemoryCallback(lambda memory, number: _note(memory, 0, number))
_on_returned = _MemoryCallback(lambda memory, number: _lent.pop(number, None) and None)

ON_EVENT = Symbol("on_event", ctypes.cast(_on_event, ctypes.c_void_p).value or 0)
# For whatever is given an object and `user_data`: destructors, and the end of a build.
ON_OBJECT = Symbol("(void *)on_object", ctypes.cast(_on_destroy, ctypes.c_void_p).value or 0)


def keep_until_destroyed(api: Api, memory: Handle, host: object) -> None:
    """Keeps `host` alive until the driver says that it has finished with a memory object."""
    number = next(_numbers)
    _lent[number] = host
    name = "clSetMemObjectDestructorCallback"
    if code := api.function(name)(memory, _on_returned, number):
        raise DriverError(name, code)
