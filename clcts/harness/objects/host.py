"""Host memory that a driver may see."""

from __future__ import annotations

import ctypes
import sys

import numpy as np

from clcts import system
from clcts.harness.cl.arguments import POINTER_SIZE, SIZE_MAX, Handle, array_of
from clcts.harness.cl.outcomes import Failure, named
from clcts.harness.cl.trace import Trace
from clcts.harness.values.data import Array, Bytes, as_bytes

GUARD_SIZE = 256
GUARD_BYTE = 0xC3
_GUARD = bytes([GUARD_BYTE]) * GUARD_SIZE


class HostMemory(Handle):
    """A range of bytes. Tests read `data` and write with `store`, so that a trace sees each change.

    Slices share the memory. `root` is the block or map that it belongs to.
    """

    c_type = "unsigned char *"

    def __init__(self, trace: Trace, root: Handle, address: int, array: Bytes) -> None:
        super().__init__(address)
        self._trace = trace
        self._root = root
        self._array = array

    @property
    def root(self) -> Handle:
        return self._root

    @property
    def data(self) -> Bytes:
        view = self._array.view()
        view.flags.writeable = False
        return view

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, span: slice) -> HostMemory:
        start, _, _ = span.indices(len(self))
        return HostMemory(self._trace, self._root, int(self) + start, self._array[span])

    def store(self, data: Array) -> None:
        data = as_bytes(data)
        self._trace.step("memcpy", self, data)
        self._array[:] = data

    def poison(self, expected: Array) -> None:
        """Makes every byte differ from what should arrive."""
        expected = as_bytes(expected)
        self._trace.step("store_complement", self, expected)
        np.invert(expected, out=self._array)

    def add_address(self, base: Handle, stride: int = POINTER_SIZE, sign: int = 1) -> None:
        """Turns the offset at the start of each `stride` bytes into a pointer from `base`; with a
        `sign` of -1, back. Data and models can then be the same in every run."""
        self._trace.step("add_address", self, len(self), stride, base, sign)
        words = np.ndarray(-(-len(self) // stride), np.uintp, self._array, 0, (stride,))
        words += np.uintp(sign * int(base) & SIZE_MAX)


class HostBlock(Handle):
    """An aligned allocation between guard bytes."""

    c_type = "unsigned char *"

    def __init__(self, trace: Trace, size: int, alignment: int, skew: int = 0) -> None:
        self._whole = np.empty(size + 2 * GUARD_SIZE + alignment + skew, np.uint8)
        base = ctypes.addressof(ctypes.c_char.from_buffer(self._whole.data))
        self._start = GUARD_SIZE + -(base + GUARD_SIZE) % alignment + skew
        super().__init__(address := base + self._start)
        self._size = size
        self._trace = trace
        trace.step("host_alloc", size, alignment, skew, result=self)
        ctypes.memset(address - GUARD_SIZE, GUARD_BYTE, GUARD_SIZE)
        ctypes.memset(address + size, GUARD_BYTE, GUARD_SIZE)

    def memory(self) -> HostMemory:
        array = self._whole[self._start : self._start + self._size]
        return HostMemory(self._trace, self, int(self), array)

    @named
    def expect_guards(self) -> None:
        self._trace.step("expect_guards", self, self._size)
        for side, at in ("before", self._start - GUARD_SIZE), ("after", self._start + self._size):
            guard = self._whole[at : at + GUARD_SIZE].tobytes()
            if guard != _GUARD:
                changed = GUARD_SIZE - guard.count(GUARD_BYTE)
                raise Failure(
                    f"bytes written outside the range: {changed} changed {side}"
                    f" a host array of {self._size} bytes",
                    damage=side,
                )

    def release(self) -> None:
        self.expect_guards()


class EdgeBlock(HostBlock):
    """An allocation that starts, or else ends, at a page which cannot be touched. It has no guard
    bytes."""

    def __init__(self, trace: Trace, size: int, at_start: bool) -> None:
        self._whole = np.frombuffer(system.pages_between_holes(size), np.uint8)
        self._start = 0 if at_start else len(self._whole) - size
        Handle.__init__(self, self._whole.ctypes.data + self._start)
        self._size, self._trace = size, trace
        trace.step("edge_alloc", size, at_start, result=self)

    def release(self) -> None:
        """A stray write has crashed already."""


def memory_at(trace: Trace, root: Handle, size: int) -> HostMemory:
    """The driver's own memory, at the pointer that `root` holds."""
    room = array_of(ctypes.c_char, min(1 << size.bit_length(), sys.maxsize))
    array = np.frombuffer(room.from_address(int(root)), np.uint8, size)
    return HostMemory(trace, root, int(root), array)
