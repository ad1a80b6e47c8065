"""Callbacks from the driver, which may come on any thread and at any time."""

from __future__ import annotations

import ctypes
import itertools
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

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
        self.freed: list[int] = []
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

    def repeat(self) -> None:
        """Makes those calls over and over, until one is refused or `called` is set."""
        calls, is_first = self._inside[0], True
        while not self.errors and (is_first or not self.called.is_set()):
            self._inside, is_first = [calls], False
            self.settle()

    def release(self) -> None:
        _waiting.pop(int(self), None)


def _note(subject: int | None, status: int, number: int | None) -> None:
    if callback := _waiting.get(number or 0):
        callback.subject = subject or 0
        callback.arrival = next(_arrivals)
        callback.statuses.append(status)
        callback.settle()
        callback.called.set()


def _note_freed(queue: int | None, count: int, pointers: int | None, number: int | None) -> None:
    if callback := _waiting.get(number or 0):
        callback.freed = list((ctypes.c_size_t * count).from_address(pointers)) if pointers else []
    _note(queue, count, number)


def _copy(arguments: int) -> None:
    source, target, size = (ctypes.c_size_t * 3).from_address(arguments)
    ctypes.memmove(target, source, size)


def _symbol(name: str, function: Any) -> Symbol:
    return Symbol(name, ctypes.cast(function, ctypes.c_void_p).value or 0)


_POINTER = ctypes.c_void_p
_on_svm_free = ctypes.CFUNCTYPE(None, _POINTER, ctypes.c_uint32, _POINTER, _POINTER)(_note_freed)
_native_copy = ctypes.CFUNCTYPE(None, _POINTER)(_copy)
_MemoryCallback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_on_event = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int32, ctypes.c_void_p)(_note)
_ContextCallback = ctypes.CFUNCTYPE(None, _POINTER, _POINTER, ctypes.c_size_t, _POINTER)
_on_error = _ContextCallback(lambda text, details, size, number: None)
_on_destroy = _MemoryCallback(lambda memory, number: _note(memory, 0, number))
_on_returned = _MemoryCallback(lambda memory, number: _lent.pop(number, None) and None)

ON_EVENT = _symbol("on_event", _on_event)
# For whatever is given an object and `user_data`: destructors, and the end of a build.
ON_OBJECT = _symbol("(void *)on_object", _on_destroy)
ON_SVM_FREE = _symbol("on_svm_free", _on_svm_free)
# A context's `pfn_notify`. It does nothing, as a driver need never call it.
ON_ERROR = _symbol("on_error", _on_error)
# A native kernel. Its arguments are two pointers and a size.
NATIVE_COPY = _symbol("native_copy", _native_copy)


def keep_until_destroyed(api: Api, memory: Handle, host: object) -> None:
    """Keeps `host` alive until the driver says that it has finished with a memory object."""
    number = next(_numbers)
    _lent[number] = host
    name = "clSetMemObjectDestructorCallback"
    if code := api.function(name)(memory, _on_returned, number):
        raise DriverError(name, code)
