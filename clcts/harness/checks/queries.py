"""Queries, and checks of their answers."""

from __future__ import annotations

import ctypes
import itertools
import struct
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from clcts.harness.cl.arguments import POINTER_SIZE, Handle, Live, Numbers, ctype_of, range_of
from clcts.harness.cl.constants import c_name, name_like
from clcts.harness.cl.enums import Error, Info
from clcts.harness.cl.outcomes import Failure, Skip, named
from clcts.harness.cl.queries import Query, queries
from clcts.harness.objects.event import Event
from clcts.harness.objects.host import HostBlock, HostMemory

from .errors import ErrorChecks

Answer: TypeAlias = int | Handle | str | Sequence[int | Handle] | None
Second: TypeAlias = int | Handle | None

_SPARE_BYTES = 1024
_LARGEST_ANSWER = 1 << 28
_EMPTY_BY_DEFAULT = (Info.MEM_PROPERTIES, Info.PIPE_PROPERTIES)
_OF_THE_COMMAND = (Info.EVENT_COMMAND_TYPE, Info.PROFILING_COMMAND_COMPLETE)
_WITH_TWO_SUBJECTS = (
    "clGetKernelArgInfo",
    "clGetKernelWorkGroupInfo",
    "clGetProgramBuildInfo",
    "clGetMemAllocInfoINTEL",
)


def _decoded(query: Query, data: bytes) -> Any:
    if query.c_type == "char":
        return data[:-1].decode(errors="backslashreplace")
    if query.c_type == "cl_name_version":
        pairs = struct.iter_unpack("I64s", data)
        return [(name.split(b"\0")[0].decode(errors="backslashreplace"), n) for n, name in pairs]
    items = (ctype_of(query.c_type) * (len(data) // query.unit)).from_buffer_copy(data)
    if query.c_type == "char*":
        return [ctypes.string_at(item).decode(errors="backslashreplace") for item in items]
    return items[0] or 0 if query.count is None else [item or 0 for item in items]


class QueryChecks(ErrorChecks):
    """`argument` is a query's second subject: a kernel argument's index, a device, or a pointer."""

    @cached_property
    def _answers(self) -> list[HostMemory]:
        """Those of this case that are the same in every run."""
        return []

    def _room(self, size: int) -> HostMemory:
        block = HostBlock(self._trace, size, 8)
        self._owner.items.append(block)
        memory = block.memory()
        if size:
            memory.store(np.full(size, 0xA5, np.uint8))
        return memory

    def _ask(
        self, subject: Handle, query: Query, argument: Second
    ) -> tuple[HostMemory, HostMemory]:
        """The answer, and the `size_t` that holds its size. Checks that it has the
        specified type."""
        subjects = (subject, argument) if query.call in _WITH_TWO_SUBJECTS else (subject,)
        what, room = c_name(query.name), query.size
        if query.name in _OF_THE_COMMAND and isinstance(subject, Event) and subject.stands_in:
            raise Skip(f"it is about {what} of a command, and this run records the command")
        try:
            if not room:  # with room to spare, so that the C program fits another driver
                needed = Numbers("size_t", 0)
                self._api.call(query.call, *subjects, query.name, 0, None, needed)
                room = min(needed[0], _LARGEST_ANSWER) + _SPARE_BYTES
            both = self._room(8 + room)
            size_ret, value = both[:POINTER_SIZE], both[8:]
            self._api.call(query.call, *subjects, query.name, room, value, size_ret)
        except Failure as failure:
            failure.message += f" for {what}"
            failure.damage = what
            raise
        size = int(size_ret.data.view(np.uintp)[0])
        if query.size:
            self._expect_size(what, size_ret, query.size)
        else:
            is_text = query.c_type == "char"
            self._check("expect_list", what, value, size_ret, room, query.unit, is_text)
            if size > room or size % query.unit:
                why = f"the size of {what} is {size}, for items of {query.unit} bytes"
                raise Failure(why, damage=f"{what}:size")
            if (is_text and value.data[:size].tobytes().find(0) != size - 1) or (
                is_text and not size
            ):
                why = f"{what} is not a string that ends at its size of {size}"
                raise Failure(why, damage=f"{what}:size")
        if not (query.is_pointer or query.call == "clGetEventProfilingInfo"):
            self._answers.extend([size_ret, value[:size]])
        return value[:size], size_ret

    @named
    def query(self, subject: Handle, name: Info, *, argument: Second = None) -> Any:
        """The answer, once its size is checked: a number, a string, a list of numbers, or a list of
        names with their versions. A handle is a number."""
        query = queries()[name]
        value, _ = self._ask(subject, query, argument)
        answer = _decoded(query, value.data.tobytes())
        return Live.of(answer, (1, value)) if query.count is None else answer

    @named
    def expect_info(
        self, subject: Handle, name: Info, *allowed: Answer, argument: Second = None
    ) -> None:
        """A query answers with the specified size and, if any are given, one of `allowed`.

        The properties of a memory object are empty unless some are given.
        """
        query, what = queries()[name], c_name(name)
        value, size_ret = self._ask(subject, query, argument)
        if name in _EMPTY_BY_DEFAULT and not allowed:
            allowed = ([],)
        if query.count is None and allowed:
            is_signed = not query.is_pointer and range_of(query.c_type).start < 0
            self._expect_one_of(what, value, allowed, is_signed, damage=what)
        elif allowed:
            self._expect_sequence(query, value, size_ret, allowed)

    @named
    def expect_any_form(self, subject: Handle, name: Info, *, argument: Second = None) -> None:
        """A query gives the same answer whichever of its outputs are asked for, and whether its
        destination is just large enough or larger."""
        query, what = queries()[name], c_name(name)
        value, _ = self._ask(subject, query, argument)
        subjects = (subject, argument) if query.call in _WITH_TWO_SUBJECTS else (subject,)
        size = len(value)
        # A destination of no bytes may be called too small, even for an empty answer.
        for room, is_sized in (None, True), (size or None, False), (size + 24, True):
            again = None if room is None else self._room(room)
            size_ret = self._room(POINTER_SIZE) if is_sized else None
            self._api.call(query.call, *subjects, name, room or 0, again, size_ret)
            if size_ret:
                self._expect_size(what, size_ret, size)
            # A count may change by itself, and the rest of a name's array is not specified.
            if again and "REFERENCE_COUNT" not in what and query.c_type != "cl_name_version":
                self._check("expect_equal", what, again, value, size)
                if again.data[:size].tobytes() != value.data.tobytes():
                    why = f"{what} is another answer in a destination of {room} bytes"
                    raise Failure(why, damage=what)

    @named
    def expect_members(self, subject: Handle, name: Info, members: Sequence[Handle]) -> None:
        """A query lists these handles, in any order."""
        places = {handle: place for place, handle in enumerate(self.query(subject, name))}
        self.expect_info(subject, name, sorted(members, key=lambda one: places.get(int(one), 0)))

    @named
    def expect_no_answer(
        self, subject: Handle, name: Info, code: Error, section: str, *, argument: Second = None
    ) -> None:
        """A query is refused, though its destination is large enough."""
        self._refused(subject, name, argument, _SPARE_BYTES, code, section)

    @named
    def expect_too_small(
        self, subject: Handle, name: Info, section: str, *, argument: Second = None
    ) -> None:
        """A destination that is a byte short, or has no bytes, gives CL_INVALID_VALUE. Nothing is
        written beyond it."""
        size = len(self._ask(subject, queries()[name], argument)[0])
        if not size:
            raise Skip("the answer is empty, so no destination is too small")
        for room in {size - 1, 0}:
            self._refused(subject, name, argument, room, Error.INVALID_VALUE, section)

    def _refused(
        self, subject: Handle, name: Info, argument: Second, room: int, code: Error, section: str
    ) -> None:
        call, value = queries()[name].call, self._room(room)
        subjects = (subject, argument) if call in _WITH_TWO_SUBJECTS else (subject,)
        with self.expect_error(code, call, section):
            self._api.call(call, *subjects, name, room, value, None)

    def _expect_size(self, what: str, size_ret: HostMemory, size: int) -> None:
        self._expect_one_of(f"the size of {what}", size_ret, [size], False, damage=f"{what}:size")

    def _expect_one_of(
        self, what: str, got: HostMemory, allowed: Sequence[Any], is_signed: bool, damage: str
    ) -> None:
        self._check("EXPECT_ONE_OF", what, got, len(got), *allowed)
        found = int(got.data.view(f"{'ui'[is_signed]}{len(got)}")[0])
        numbers = [0 if value is None else int(value) for value in allowed]
        if found in numbers:
            return
        if isinstance(allowed[0], int):
            names = " or ".join(c_name(value) for value in allowed if isinstance(value, int))
            why = f"{what} is {name_like(found, allowed[0])}, expected {names}"
            raise Failure(why, damage=damage)
        raise Failure(f"{what} is {found:#x}, expected {numbers[0]:#x}", damage=damage)

    def _expect_sequence(
        self, query: Query, got: HostMemory, size_ret: HostMemory, allowed: Sequence[Any]
    ) -> None:
        found = _decoded(query, got.data.tobytes())
        c_type = "size_t" if query.is_pointer else query.c_type
        plain = [
            x if isinstance(x, str) else list(Numbers(c_type, *x)._as_parameter_) for x in allowed
        ]
        one = allowed[plain.index(found) if found in plain else 0]
        if isinstance(one, str):
            self._check(
                "expect_answer", c_name(query.name), got, size_ret, one, len(one.encode()) + 1
            )
        else:
            items = Numbers(c_type, *one)
            self._check(
                "expect_answer", c_name(query.name), got, size_ret, items if one else "", items.size
            )
        if found not in plain:
            wanted = " or ".join(f"{one!r:.150}" for one in plain)
            what = c_name(query.name)
            raise Failure(f"{what} is {found!r:.150}, expected {wanted}", damage=what)

    @named
    def expect_at_least(
        self, device: Handle, name: Info, least: int, *, argument: Second = None
    ) -> None:
        """A number that any object reports is no less than the specification's minimum."""
        value = self.query(device, name, argument=argument)
        self._check("EXPECT_IN_ORDER", f"{least} and {c_name(name)}", least, value)
        if value < least:
            why = f"{c_name(name)} is {int(value)}, below the minimum of {int(least)}"
            raise Failure(why, damage=c_name(name))

    @named
    def expect_in_order(self, what: str, *numbers: int | Handle) -> None:
        """None is less than the one before. They may be answers, or sums and
        differences of those."""
        self._check("EXPECT_IN_ORDER", what, *numbers)
        if any(first > second for first, second in itertools.pairwise(map(int, numbers))):
            raise Failure(f"{what} are out of order: {', '.join(str(int(n)) for n in numbers)}")

    @named
    def expect_answers(self, holds: object, otherwise: str) -> None:
        """Any condition on what `query` has answered in this case. The C program fails for as long
        as the driver gives those very answers."""
        self.count += 1
        if holds or not self._answers:
            self._trace.opaque_check(otherwise, bool(holds))
        if holds:
            return
        for answer in filter(len, self._answers):
            self._trace.step("note_if_changed", answer, answer.data.copy())
        self._trace.step("expect_change", otherwise)
        raise Failure(otherwise)
