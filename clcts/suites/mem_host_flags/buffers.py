"""Host-access flags on buffers and sub-buffers."""

from collections.abc import Callable

from clcts.harness import (
    HOST_FLAGS,
    TAKES_HOST,
    Buffer,
    Bytes,
    Fixture,
    Layout,
    MapFlags,
    MemFlags,
    Tag,
    axes,
    repeated,
)

from . import suite
from .access import ACCESS, BLOCKING, FORBID_READING, FORBID_WRITING, Use

REGION = (200, 8, 5)
SIZE = 200 * 8 * 5
TRANSFERS = "Reading, Writing and Copying Buffer Objects"
MAPPING = "Mapping Buffer Objects"

Run = Callable[[Fixture, Buffer, Bytes, bool], Bytes]


def _read(t: Fixture, buffer: Buffer, data: Bytes, blocking: bool) -> Bytes:
    host = t.poisoned(data)
    t.queue.read(buffer, host, blocking=blocking, event=True).wait()
    t.expect_equal(host, data, "the read")
    return data


def _read_rect(t: Fixture, buffer: Buffer, data: Bytes, blocking: bool) -> Bytes:
    host = t.poisoned(data)
    sides = buffer, Layout(), host, Layout()
    t.queue.read_rect(*sides, REGION, blocking=blocking, event=True).wait()
    t.expect_equal(host, data, "the read")
    return data


def _write(t: Fixture, buffer: Buffer, data: Bytes, blocking: bool) -> Bytes:
    t.queue.write(buffer, t.host(~data), blocking=blocking)
    return ~data


def _write_rect(t: Fixture, buffer: Buffer, data: Bytes, blocking: bool) -> Bytes:
    t.queue.write_rect(buffer, Layout(), t.host(~data), Layout(), REGION, blocking=blocking)
    return ~data


def _map(flags: MapFlags) -> Run:
    def run(t: Fixture, buffer: Buffer, data: Bytes, blocking: bool) -> Bytes:
        with t.queue.map(buffer, flags, blocking=blocking, event=True) as mapped:
            mapped.event.wait()
            if flags is MapFlags.READ:
                t.expect_equal(mapped.memory, data, "the map")
                return data
            mapped.memory.store(~data)
            return ~data

    return run


def _on_device(t: Fixture, buffer: Buffer, data: Bytes, blocking: bool) -> Bytes:
    """A copy and a fill, which no flag forbids."""
    expected = ~data
    t.queue.copy(t.buffer(holding=expected), buffer)
    t.queue.fill(buffer, t.host(data[:8]), slice(800, 1600))
    expected[800:1600] = repeated(data[:8], 800)
    return expected


_MAP = "clEnqueueMapBuffer"
USES = (
    Use("read", "clEnqueueReadBuffer", TRANSFERS, FORBID_READING, _read),
    Use("read_rect", "clEnqueueReadBufferRect", TRANSFERS, FORBID_READING, _read_rect),
    Use("map_read", _MAP, MAPPING, FORBID_READING, _map(MapFlags.READ)),
    Use("write", "clEnqueueWriteBuffer", TRANSFERS, FORBID_WRITING, _write),
    Use("write_rect", "clEnqueueWriteBufferRect", TRANSFERS, FORBID_WRITING, _write_rect),
    Use("map_write", _MAP, MAPPING, FORBID_WRITING, _map(MapFlags.WRITE)),
    Use("map_invalidate", _MAP, MAPPING, FORBID_WRITING, _map(MapFlags.WRITE_INVALIDATE_REGION)),
    Use("copy_and_fill", "clEnqueueCopyBuffer", TRANSFERS, MemFlags.NONE, _on_device),
)


def _loaded(t: Fixture, flags: MemFlags, data: Bytes) -> Buffer:
    """The host may not write to it, so it takes its data at creation or from a copy."""
    if flags & TAKES_HOST:
        return t.buffer(flags | MemFlags.READ_WRITE, holding=data)
    buffer = t.buffer(flags | MemFlags.READ_WRITE, size=len(data))
    t.queue.copy(t.buffer(holding=data), buffer)
    return buffer


def _expect_holds(t: Fixture, buffer: Buffer, expected: Bytes) -> None:
    seen = t.buffer(unlike=expected)
    t.queue.copy(buffer, seen)
    t.expect_contents(seen, expected)


@suite.test(
    Tag.KHRONOS,
    each=ACCESS,
    name="test_mem_host_{}_buffer",
    cases=axes(use=USES, flags=HOST_FLAGS, blocking=BLOCKING),
)
def _buffer(
    t: Fixture, access: MemFlags, use: Use[Buffer], flags: MemFlags, blocking: bool
) -> None:
    """What the flag allows works; the rest gives CL_INVALID_OPERATION and changes nothing."""
    data = t.random(SIZE)
    limited = _loaded(t, flags | access, data)
    expected = use.attempt(t, access, limited, t.buffer(holding=data), data, blocking)
    _expect_holds(t, limited, expected)


@suite.test(
    Tag.KHRONOS,
    each=ACCESS,
    name="test_mem_host_{}_subbuffer",
    cases=axes(use=USES, flags=HOST_FLAGS, blocking=BLOCKING, on=("parent", "both", "sub_buffer")),
)
def _sub_buffer(
    t: Fixture, access: MemFlags, use: Use[Buffer], flags: MemFlags, blocking: bool, on: str
) -> None:
    """The same for a sub-buffer, whether it inherits the flag, repeats it or adds it."""
    span = slice(t.device.alignment, t.device.alignment + SIZE)
    whole = t.random(span.stop + 100)
    parent = _loaded(t, flags if on == "sub_buffer" else flags | access, whole)
    limited = parent.sub_buffer(span, MemFlags.NONE if on == "parent" else access)
    data = whole[span].copy()
    whole[span] = use.attempt(t, access, limited, t.buffer(holding=data), data, blocking)
    _expect_holds(t, parent, whole)
