"""Every OpenCL call of a test goes through here.

pyopencl's wrappers retry after some errors, raise errors of their own, edit builds and wait when
an event is dropped. A conformance test must see exactly what the driver answers, so the calls are
made with ctypes.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from .arguments import Handle, ctype_of, range_of
from .device import DeviceInfo
from .enums import Error
from .loader import Loader
from .outcomes import BadReturn, DriverError, Skip
from .signatures import Signature, revised_in, signature
from .trace import Call, Trace
from .watchdog import CALL, CALL_NUMBERS, Watchdog
from .x87 import with_usual_precision

_UNSET = 1  # not an OpenCL status, so a driver that never writes one is found out
_MOVE_NO_DATA = (
    "clEnqueueMarker",
    "clEnqueueBarrier",
    "clEnqueueWait",
    "clEnqueueCommandBuffer",
    "clCommandBarrier",
)


@dataclass
class Watch:
    """A call that is expected to return `code` or one of `also`, or with None any error; and what
    it has returned."""

    call: str
    code: int | None
    also: Sequence[int] = ()
    answers: list[int] = field(default_factory=list)


@dataclass
class _Bound:
    """`ranges` has what each integer parameter can hold, by its place."""

    function: Any
    ranges: list[tuple[int, int, int]]
    number: int


class Api:
    """Makes calls, raises on any error, and keeps count of the driver's time and `contexts`.

    `platform` and `device` are those under test, for extension functions.
    `commands` are those that the case has enqueued or recorded, other than as `scaffolding`.
    """

    def __init__(self, loader: Loader, watchdog: Watchdog) -> None:
        self.loader = loader
        self.watchdog = watchdog
        self.trace = Trace()
        self.watch: Watch | None = None
        self.deferred: list[Call] | None = None
        self.platform = 0
        self.asks_error_codes = True
        self.device: DeviceInfo | None = None
        self.commands: list[str] = []
        self.may_refuse = False
        self.seconds = 0.0
        self.build_seconds = 0.0
        self.contexts = 0
        self._bound: dict[str, _Bound] = {}

    def signature(self, name: str) -> Signature:
        """In the revision of its extension that the device has."""
        since = revised_in(name)
        return signature(name, bool(since and self.device and not self.device.has(since)))

    def _bind(self, name: str) -> _Bound:
        facts = self.signature(name)
        if not (function := self.loader.bind(facts, self.platform)):
            if facts.is_core and not self.loader.is_driver:
                raise Skip(f"the OpenCL loader is too old to have {name}: use --loader")
            if not facts.is_core and not (self.device and self.device.has(facts.provider)):
                raise Skip(f"the device lacks {facts.provider}", [facts.provider])
            why = f"the driver has no entry point {name}, which is part of {facts.provider}"
            raise BadReturn(name, "no_entry_point", why)
        ranges = [
            (place, range_of(c_type).start, range_of(c_type).stop)
            for place, c_type in enumerate(facts.parameters.values())
            if ctype_of(c_type) is not ctypes.c_void_p
        ]
        self._bound[name] = _Bound(with_usual_precision(function), ranges, CALL_NUMBERS[name])
        return self._bound[name]

    def function(self, name: str) -> Any:
        """The bare function, for the harness's own bookkeeping. Nothing is traced or checked."""
        return (self._bound.get(name) or self._bind(name)).function

    def _make(
        self, name: str, arguments: Sequence[Any], result: Handle | None, *more: object
    ) -> Any:
        bound = self._bound.get(name) or self._bind(name)
        for place, least, end in bound.ranges:
            if not least <= arguments[place] < end:
                raise OverflowError(f"{arguments[place]} does not fit argument {place} of {name}")
        if self.watch and self.watch.call == name and not self.watch.answers:
            self.trace.expect_error(self.watch.code, self.watch.also)
        if self.may_refuse:
            self.trace.ignore_error()
        self.trace.call(name, arguments, result)
        if name.startswith(("clEnqueue", "clCommand")) and not name.startswith(_MOVE_NO_DATA):
            self.commands.append(name)
        shared = self.watchdog.shared
        shared[CALL] = bound.number
        start = perf_counter()
        answer = bound.function(*arguments, *more)
        self.seconds += perf_counter() - start
        shared[CALL] = 0
        return answer

    def _returned(self, name: str, code: int) -> None:
        self.trace.returned(code)
        if self.watch and self.watch.call == name:
            self.watch.answers.append(code)

    def call(self, name: str, *arguments: object) -> None:
        """Makes a call that returns a status, or nothing."""
        if self.deferred is not None:
            self.deferred.append(Call(name, arguments))
            return
        code = self._make(name, arguments, None) or 0
        self._returned(name, code)
        if code:
            raise DriverError(name, code)

    def create(self, result: Handle, name: str, *arguments: object) -> None:
        """Makes a call that returns a pointer, and stores that in `result`.

        clLinkProgram may return a program though it fails, and `result` then has that too.
        """
        if self.deferred is not None:
            raise ValueError(f"{name} makes something, so it cannot be left to a callback")
        code = ctypes.c_int32(_UNSET)
        has_code = signature(name).has_error_code
        if asks := has_code and self.asks_error_codes:
            pointer = self._make(name, arguments, result, ctypes.byref(code))
        else:
            pointer = self._make(name, [*arguments, *([None] if has_code else [])], result)
            code.value = 0 if pointer else Error.MEM_OBJECT_ALLOCATION_FAILURE
        self._returned(name, code.value)
        if code.value == _UNSET:
            raise BadReturn(name, "no_status", f"{name} did not set errcode_ret")
        if pointer and (not code.value or name == "clLinkProgram"):
            result._as_parameter_ = pointer
        if code.value:
            error = DriverError(name, code.value)
            if not asks:
                error.message = f"{name} returned NULL"
            is_strict = (
                name.startswith("clEnqueueMap") or not self.watch or self.watch.code is not None
            )
            if pointer and not int(result) and is_strict:
                raise BadReturn(name, "not_null", f"{error.message}, but not NULL", code.value)
            raise error
        if not pointer:
            raise BadReturn(name, "null", f"{name} returned NULL with CL_SUCCESS")

    @contextmanager
    def scaffolding(self) -> Iterator[None]:
        """The block's commands only load data or read it back, and get no blame."""
        count = len(self.commands)
        yield
        del self.commands[count:]

    @contextmanager
    def untraced(self) -> Iterator[None]:
        """For calls that a helper of the C program makes in its own way."""
        trace, self.trace = self.trace, Trace()
        try:
            yield
        finally:
            self.trace = trace
