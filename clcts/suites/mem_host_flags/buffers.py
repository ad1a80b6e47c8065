"""Host-access flags on buffers and sub-buffers."""

from collections.abc import Callable

from clcts.harness import (
    HOST_FLAGS,
    TAKES_HOST,
    Buffer,
    Bytes,
    Error,
    Fixture,
    Layout,
    MapFlags,
    MemFlags,
    MigrationFlags,
    Source,
    Tag,
    axes,
    repeated,
)
from clcts.harness.support import sections

from . import suite
from .access import ACCESS, BLOCKING, FORBID_READING, FORBID_WRITING, Use, expect_in_place, refusals

REGION = (200, 8, 5)
SIZE = 200 * 8 * 5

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
            expect_in_place(t, mapped.memory, buffer)
            if flags is not MapFlags.WRITE_INVALIDATE_REGION:
                t.expect_equal(mapped.memory, data, "the map")
            if flags is MapFlags.READ:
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
_INVALIDATE = _map(MapFlags.WRITE_INVALIDATE_REGION)
USES = (
    Use("read", "clEnqueueReadBuffer", sections.BUFFER_TRANSFERS, FORBID_READING, _read),
    Use(
        "read_rect",
        "clEnqueueReadBufferRect",
        sections.BUFFER_TRANSFERS,
        FORBID_READING,
        _read_rect,
    ),
    Use("map_read", _MAP, sections.MAPPING_BUFFERS, FORBID_READING, _map(MapFlags.READ)),
    Use("write", "clEnqueueWriteBuffer", sections.BUFFER_TRANSFERS, FORBID_WRITING, _write),
    Use(
        "write_rect",
        "clEnqueueWriteBufferRect",
        sections.BUFFER_TRANSFERS,
        FORBID_WRITING,
        _write_rect,
    ),
    Use("map_write", _MAP, sections.MAPPING_BUFFERS, FORBID_WRITING, _map(MapFlags.WRITE)),
    Use(
        "map_invalidate",
        _MAP,
        sections.MAPPING_BUFFERS,
        FORBID_WRITING,
        _INVALIDATE,
        is_upstreams=False,
    ),
    Use(
        "copy_and_fill", "clEnqueueCopyBuffer", sections.BUFFER_TRANSFERS, MemFlags.NONE, _on_device
    ),
)


_BOTH_WAYS = _map(MapFlags.READ | MapFlags.WRITE)
REFUSALS = refusals(
    [
        *USES,
        Use(
            "map_both", _MAP, sections.MAPPING_BUFFERS, FORBID_READING | FORBID_WRITING, _BOTH_WAYS
        ),
    ]
)
FLAG_PLACES = ("parent", "both", "sub_buffer")

INVERT = Source("kernel void invert(global uchar *data) { data[get_global_id(0)] ^= 0xff; }")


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
    """What the flag allows works; the rest is refused and changes nothing."""
    data = t.random(SIZE)
    limited = _loaded(t, flags | access, data)
    expected = use.attempt(t, access, limited, t.buffer(holding=data), data, blocking)
    _expect_holds(t, limited, expected)


@suite.test(
    Tag.KHRONOS,
    each=ACCESS,
    name="test_mem_host_{}_subbuffer",
    cases=axes(use=USES, flags=HOST_FLAGS, blocking=BLOCKING, on=FLAG_PLACES),
)
def _sub_buffer(
    t: Fixture, access: MemFlags, use: Use[Buffer], flags: MemFlags, blocking: bool, on: str
) -> None:
    """The same for a sub-buffer, whether it inherits the flag, repeats it or adds it."""
    _try(t, access, use, flags, blocking, on, None)


def _limited(
    t: Fixture, access: MemFlags, flags: MemFlags, on: str
) -> tuple[Buffer, Buffer, Bytes, slice]:
    """A parent, the part of it that has the flag, the parent's contents, and where that
    part lies."""
    start = 0 if on == "buffer" else t.device.alignment
    span = slice(start, start + SIZE)
    whole = t.random(span.stop + (100 if start else 0))
    parent = _loaded(t, flags if on == "sub_buffer" else flags | access, whole)
    if on == "buffer":
        return parent, parent, whole, span
    part = parent.sub_buffer(span, MemFlags.NONE if on == "parent" else access)
    part.host = parent.host[span] if parent.host else None
    return parent, part, whole, span


def _try(
    t: Fixture,
    access: MemFlags,
    use: Use[Buffer],
    flags: MemFlags,
    blocking: bool,
    on: str,
    code: Error | None,
) -> None:
    parent, limited, whole, span = _limited(t, access, flags, on)
    data = whole[span].copy()
    whole[span] = use.attempt(t, access, limited, t.buffer(holding=data), data, blocking, code)
    _expect_holds(t, parent, whole)


@suite.test(
    Tag.VALIDATION, cases=axes(rule=REFUSALS, on=("buffer", *FLAG_PLACES), blocking=BLOCKING)
)
def test_mem_host_buffer_errors(
    t: Fixture, rule: tuple[Use[Buffer], MemFlags], on: str, blocking: bool
) -> None:
    """What a flag forbids gives CL_INVALID_OPERATION, on a buffer or sub-buffer of any storage."""
    for flags in HOST_FLAGS.values():
        with t.scope():
            _try(t, rule[1], rule[0], flags, blocking, on, Error.INVALID_OPERATION)


@suite.test(
    cases=axes(by=("kernel", "copy_rect", "migrate"), access=ACCESS, on=("buffer", *FLAG_PLACES))
)
def test_mem_host_flags_spare_the_device(t: Fixture, by: str, access: MemFlags, on: str) -> None:
    """Kernels, rectangular copies and migrations work whatever the host may do."""
    parent, limited, whole, span = _limited(t, access, MemFlags.COPY_HOST_PTR, on)
    if by == "kernel":
        t.queue.launch(t.kernel(INVERT, "invert"), [limited], SIZE)
        whole[span] ^= 0xFF
    elif by == "copy_rect":
        whole[span] ^= 0xFF
        t.queue.copy_rect(t.buffer(holding=whole[span]), Layout(), limited, Layout(), REGION)
    else:
        t.queue.migrate([parent], MigrationFlags.NONE)
    _expect_holds(t, parent, whole)


@suite.test(cases=axes(access=ACCESS, of=("parent", "sibling")))
def test_mem_host_flag_stays_on_its_sub_buffer(t: Fixture, access: MemFlags, of: str) -> None:
    """A sub-buffer's flag does not limit its parent, or another sub-buffer of the same bytes."""
    parent, _, whole, span = _limited(t, access, MemFlags.NONE, "sub_buffer")
    free = parent if of == "parent" else parent.sub_buffer(slice(0, len(whole)))
    t.expect_contents(free, whole)
    whole[span] ^= 0xFF
    t.queue.write(free, t.host(whole))
    _expect_holds(t, parent, whole)
