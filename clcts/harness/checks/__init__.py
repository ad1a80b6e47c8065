"""The checks that a test can make. Each tells the trace, then raises `Failure` if it must."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from clcts.harness.cl.api import Api
from clcts.harness.cl.arguments import POINTER_SIZE, Handle, Numbers
from clcts.harness.cl.callbacks import Callback
from clcts.harness.cl.constants import Error, Execution, Info, c_name, error_name, name_like
from clcts.harness.cl.outcomes import DriverError, Failure
from clcts.harness.objects.event import Event
from clcts.harness.objects.host import HostBlock, HostMemory
from clcts.harness.values.data import Bytes
from clcts.harness.values.elements import Element
from clcts.system import memcmp

from . import diagnosis, packets

Answer: TypeAlias = int | Handle | None

HOLD_MILLISECONDS = 2


_QUERIES = {
    "DEVICE": "clGetDeviceInfo",
    "MEM": "clGetMemObjectInfo",
    "PIPE": "clGetPipeInfo",
    "EVENT": "clGetEventInfo",
    "KERNEL": "clGetKernelArgInfo",
}
_ANSWER_SIZES = {
    Info.MEM_FLAGS: 8,
    Info.KERNEL_ARG_TYPE_QUALIFIER: 8,
    Info.MEM_PROPERTIES: 0,
    Info.PIPE_PROPERTIES: 0,
    **dict.fromkeys(
        (Info.MEM_SIZE, Info.MEM_HOST_PTR, Info.MEM_CONTEXT, Info.MEM_OFFSET),
        POINTER_SIZE,
    ),
    **dict.fromkeys(
        (Info.MEM_ASSOCIATED_MEMOBJECT, Info.EVENT_COMMAND_QUEUE, Info.EVENT_CONTEXT),
        POINTER_SIZE,
    ),
}


class Checks:
    """The `expect_` half of the fixture. `count` says how many checks have been made."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._trace = api.trace
        self.count = 0

    def _check(self, name: str, *arguments: object) -> None:
        self.count += 1
        self._trace.step(name, *arguments)

    def expect_equal(
        self,
        got: HostMemory,
        expected: Bytes,
        what: str = "the data",
        *,
        before: Bytes | None = None,
        span: slice | None = None,
    ) -> None:
        """Bit for bit. `before` and `span`, the range meant to change, sharpen the diagnosis."""
        if not isinstance(got, HostMemory):
            raise TypeError("`got` must be host memory, such as `t.read` or a map gives")
        if len(got) != len(expected) or expected.dtype != np.uint8:
            raise ValueError(f"{len(got)} bytes cannot be compared with {expected.nbytes}")
        expected = np.ascontiguousarray(expected)
        self._check("expect_equal", what, got, expected)
        if memcmp()(got, expected.__array_interface__["data"][0], len(got)):
            seen = got.data.copy()  # a driver that is late may still be writing
            if np.array_equal(seen, expected):
                raise Failure(f"{what}: the bytes arrived late, while they were being compared")
            raise diagnosis.explain(what, seen, expected, before, span)

    def expect_count(self, numbers: HostMemory, value: int, count: int, what: str) -> None:
        """Exactly `count` of the `uint`s in `numbers` equal `value`."""
        self._check("expect_count", what, numbers, len(numbers) // 4, value, count)
        found = np.count_nonzero(numbers.data.view(np.uint32) == value)
        if found != count:
            raise Failure(f"{what}: {found}, expected {count}")

    def expect_numbers(self, got: HostMemory, expected: Sequence[int], what: str) -> None:
        """The `uint`s in `got` are these."""
        self._check("expect_numbers", what, got, len(expected), Numbers("cl_uint", *expected))
        found = got.data.view(np.uint32).tolist()
        if found != list(expected):
            raise Failure(f"{what}: got {found}, expected {list(expected)}")

    def expect_packets(
        self,
        got: HostMemory,
        sent: Bytes,
        packet: Element,
        what: str = "the packets read",
        *,
        accepted: HostMemory | None = None,
        received: HostMemory | None = None,
    ) -> None:
        """The same packets in any order, padding apart.

        `accepted` and `received` hold a `uint` for each packet of `sent` and of `got`; only those
        with 0 take part.
        """
        mask = np.full(packet.size, 0xFF, np.uint8)
        mask[list(packet.padding)] = 0
        self._check(
            "expect_packets", what, got, received, len(got) // packet.size, sent, accepted,
            packet.size, mask.tobytes() if packet.padding else None,
        )  # fmt: skip

        def rows(data: Bytes, statuses: HostMemory | None) -> Bytes:
            table = data.reshape(-1, packet.size)
            if statuses is not None:
                table = table[statuses.data.view(np.uint32) == 0]
            return table & mask if packet.padding else table

        packets.compare(what, rows(got.data, received), rows(sent, accepted))

    def expect_info(
        self, subject: Handle, name: Info, *allowed: Answer, argument: int | None = None
    ) -> None:
        """A query answers with the specified size and, if any are given, one of `allowed`.

        `argument` is the index for a query about a kernel's argument.
        """
        size = _ANSWER_SIZES.get(name, 4)
        block = HostBlock(self._trace, POINTER_SIZE + size, 8)
        answer = block.memory()
        answer.store(np.full(len(answer), 0xA5, np.uint8))
        size_ret, value = answer[:POINTER_SIZE], answer[POINTER_SIZE:]
        subjects = (subject,) if argument is None else (subject, argument)
        call = _QUERIES[name.name.split("_")[0]]
        self._api.call(call, *subjects, name, size, value if size else None, size_ret)
        self._expect_one_of(f"the size of {c_name(name)}", size_ret, [size])
        if allowed:
            self._expect_one_of(c_name(name), value, allowed)
        block.release()

    def _expect_one_of(self, what: str, got: HostMemory, allowed: Sequence[Answer]) -> None:
        self._check("EXPECT_ONE_OF", what, got, len(got), *allowed)
        found = int(got.data.view(f"i{len(got)}")[0])
        numbers = [0 if value is None else int(value) for value in allowed]
        if found in numbers:
            return
        if isinstance(allowed[0], int):
            names = " or ".join(c_name(value) for value in allowed if isinstance(value, int))
            raise Failure(f"{what} is {name_like(found, allowed[0])}, expected {names}")
        raise Failure(f"{what} is {found:#x}, expected {numbers[0]:#x}")

    def expect_address(self, got: HostMemory, expected: HostMemory, what: str) -> None:
        self._check("expect_address", what, got, expected)
        if int(got) != int(expected):
            raise Failure(f"{what} is {int(got):#x}, expected {int(expected):#x}")

    def expect_complete(self, *events: Event) -> None:
        for event in events:
            self.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, Execution.COMPLETE)

    def expect_held(self, *events: Event, patient: bool = True) -> None:
        """These commands have not started. `patient` first gives a wrong driver time to start."""
        if patient:
            self._trace.step("pause_for", HOLD_MILLISECONDS)
            time.sleep(HOLD_MILLISECONDS / 1000)
        name = Info.EVENT_COMMAND_EXECUTION_STATUS
        for event in events:
            try:
                self.expect_info(event, name, Execution.QUEUED, Execution.SUBMITTED)
            except Failure as failure:
                failure.message = f"a command did not wait for its events: {failure.message}"
                raise

    def _status(self, event: Event) -> int:
        status = ctypes.c_int32()
        name = Info.EVENT_COMMAND_EXECUTION_STATUS
        if code := self._api.function("clGetEventInfo")(event, name, 4, ctypes.byref(status), None):
            raise DriverError("clGetEventInfo", code)
        return status.value

    def expect_reaches(self, event: Event, status: Execution) -> None:
        """The command gets at least this far, without error, while the host only polls."""
        self._check("expect_reaches", event, status)

        def has_reached(seconds: float) -> bool:
            if (found := self._status(event)) < 0:
                raise Failure(f"a flushed command ended with {error_name(found)}")
            time.sleep(0.001 * (found > status))
            return found <= status

        self._api.watchdog.wait(has_reached, f"a flushed command did not reach {c_name(status)}")

    def expect_not_queued(self, *events: Event) -> None:
        """For terminated commands, whose exact status is up to the driver."""
        for event in events:
            self._check("expect_not_queued", event)
            if self._status(event) == Execution.QUEUED:
                raise Failure("a command is still CL_QUEUED after its user event failed")

    def expect_called(self, callback: Callback, subject: Handle, status: int = 0) -> None:
        """It comes once, for `subject`, with `status`; any negative one if that is negative."""
        self._check("expect_called", callback, subject, status)
        self._api.watchdog.wait(callback.called.wait, "a callback was not called")
        got, *more = callback.statuses
        if more:
            raise Failure(f"a callback was called {1 + len(more)} times")
        if callback.subject != int(subject):
            raise Failure("a callback was given another object than it was registered on")
        if got >= 0 if status < 0 else got != status:
            wanted = "an error" if status < 0 else c_name(status)
            name = name_like(got, Execution.COMPLETE)
            raise Failure(f"a callback was given {name}, expected {wanted}")

    def expect_not_called(self, callback: Callback, what: str) -> None:
        self._check("expect_not_called", what, callback)
        if callback.statuses:
            raise Failure(f"{what} was called too early")

    def expect_called_before(self, first: Callback, second: Callback, what: str) -> None:
        self._check("expect_called_before", what, first, second)
        if not 0 < first.arrival < second.arrival:
            raise Failure(f"{what} came in the wrong order")

    @contextmanager
    def expect_error(self, code: Error, call: str, section: str) -> Iterator[None]:
        """The block's first OpenCL call, `call`, returns `code`, as `section` specifies."""
        self.count += 1
        self._trace.comment(f'The specification, "{section}", requires {c_name(code)}.')
        self._trace.expect_error(code)
        got, details = 0, []
        try:
            yield
        except Failure as failure:
            if isinstance(failure, DriverError) and failure.call == call:
                got, details = failure.code, failure.details
            elif call in failure.message or not code:
                raise
            # Otherwise the call was accepted, and that is the failure to report.
        if got != code:
            raise Failure(
                f"{call} returned {error_name(got)}, expected {error_name(code)}",
                [f'specification: "{section}"', *details],
            )

    def expect_that(self, holds: bool, otherwise: str) -> None:
        """Any other condition. `clcts repro` cannot write this one in C."""
        self.count += 1
        self._trace.opaque_check(otherwise, holds)
        if not holds:
            raise Failure(otherwise)

    def expect_at_least(self, device: Handle, name: Info, least: int) -> None:
        """A `cl_uint` limit of the device is no less than the specification's minimum."""
        self._check("expect_at_least", c_name(name), device, name, least)
        value = Numbers("cl_uint", 0)
        if code := self._api.function("clGetDeviceInfo")(device, name, 4, value, None):
            raise DriverError("clGetDeviceInfo", code)
        if value[0] < least:
            raise Failure(f"{c_name(name)} is {value[0]}, below the minimum of {least}")
