"""Numbers that a call or a kernel writes to host memory, and the host's own clock."""

from __future__ import annotations

import sys
import time

from clcts.harness.cl.arguments import POINTER_SIZE, Handle, Live
from clcts.harness.cl.outcomes import Failure, named
from clcts.harness.objects.host import HostMemory

from .queries import QueryChecks


class NumberChecks(QueryChecks):
    def output(self, size: int = POINTER_SIZE) -> HostMemory:
        """Guarded junk, for a call to write its answer over."""
        return self._room(size)

    def number(self, memory: HostMemory) -> int:
        """The unsigned number that fills the memory. It may differ from run to run, so it is for
        `expect_number` and `expect_in_order`."""
        return Live.of(int.from_bytes(memory.data.tobytes(), sys.byteorder), (1, memory))

    def numbers(self, memory: HostMemory, size: int = POINTER_SIZE) -> list[int]:
        """Numbers of `size` bytes that are the same in every run, for `expect_answers` too."""
        self._answers.append(memory)
        return [self.number(memory[at : at + size]) for at in range(0, len(memory), size)]

    def clock(self) -> int:
        """The host's monotonic time, in nanoseconds. On Windows only this clock is finer than a
        timer's tick."""
        memory = self._room(8)
        self._trace.step("read_clock", memory)
        return Live.of(time.perf_counter_ns(), (1, memory))

    @named
    def expect_number(self, what: str, got: int | Handle, *allowed: int | Handle) -> None:
        """An answer or a handle is one of `allowed`."""
        self._check("EXPECT_NUMBER", what, got, *allowed)
        if int(got) not in map(int, allowed):
            wanted = " or ".join(str(int(number)) for number in allowed)
            raise Failure(f"{what} is {int(got)}, expected {wanted}")

    @named
    def expect_aligned(self, pointer: Handle, alignment: int, what: str) -> None:
        self._check("expect_aligned", what, pointer, alignment)
        if int(pointer) % alignment:
            raise Failure(f"{what} is at {int(pointer):#x}, which is no multiple of {alignment}")
