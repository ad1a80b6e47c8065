"""The host loads a buffer, a kernel copies it, and the copy must be what was loaded."""

from collections.abc import Callable

from clcts.harness import (
    HALF,
    HOST_FLAGS,
    SCALARS,
    TAKES_HOST,
    WIDTHS,
    Buffer,
    Bytes,
    Element,
    Fixture,
    MapFlags,
    MemFlags,
    Tag,
    axes,
)

from . import suite
from .kernels import BY_TYPE, STRUCT, move

CASES = axes(width=WIDTHS, source=HOST_FLAGS, target=HOST_FLAGS)
STRUCT_CASES = axes(source=HOST_FLAGS, target=HOST_FLAGS)

Load = Callable[[Fixture, Buffer, Bytes, int], None]


def _write(t: Fixture, buffer: Buffer, data: Bytes, offset: int) -> None:
    t.queue.write(buffer, t.host(data), offset)


def _write_async(t: Fixture, buffer: Buffer, data: Bytes, offset: int) -> None:
    t.queue.write(buffer, t.host(data), offset, blocking=False).wait()


def _write_in_place(t: Fixture, buffer: Buffer, data: Bytes, offset: int) -> None:
    """From the very array that the buffer uses."""
    assert buffer.host
    (part := buffer.host[offset : offset + len(data)]).store(data)
    t.queue.write(buffer, part, offset, blocking=False).wait()


def _write_mapped(t: Fixture, buffer: Buffer, data: Bytes, offset: int) -> None:
    mapped = t.queue.map(buffer, MapFlags.WRITE, slice(offset, offset + len(data)))
    mapped.memory.store(data)
    mapped.unmap()


def _round_trip(
    t: Fixture, load: Load, element: Element, source: MemFlags, target: MemFlags
) -> None:
    """Loads the whole buffer, then part of it again with the opposite bits."""
    data = t.random(t.elements, element)
    is_first_use = load is _write_mapped and not source & TAKES_HOST
    loaded = t.buffer(source, size=len(data)) if is_first_use else t.buffer(source, unlike=data)
    is_in_place = load is _write_async and source & MemFlags.USE_HOST_PTR
    (_write_in_place if is_in_place else load)(t, loaded, data, 0)

    span = t.random_span(len(data) // 2 or 1)
    shift = t.rng.randint(0, len(data) - span.stop)
    span = slice(span.start + shift, span.stop + shift)
    data[span] ^= 0xFF
    load(t, loaded, data[span], span.start)

    copied = t.buffer(target, unlike=data)
    move(t, element, loaded, copied)
    got = t.poisoned(data)
    if load is _write_async:
        t.queue.read(copied, got, blocking=False).wait()
    else:
        t.queue.read(copied, got)
    t.expect_equal(got, data, "the kernel's copy")


@suite.test(Tag.KHRONOS, each=(*SCALARS, HALF), cases=CASES, family=BY_TYPE)
def test_buffer_write(
    t: Fixture, scalar: Element, width: int, source: MemFlags, target: MemFlags
) -> None:
    """A kernel sees blocking writes, whole and partial."""
    _round_trip(t, _write, scalar.vector(width), source, target)


@suite.test(Tag.KHRONOS, cases=STRUCT_CASES, family=BY_TYPE.format("struct"))
def test_buffer_write_struct(t: Fixture, source: MemFlags, target: MemFlags) -> None:
    """A kernel sees blocking writes of structures."""
    _round_trip(t, _write, STRUCT, source, target)


@suite.test(Tag.KHRONOS, each=SCALARS, cases=CASES, family=BY_TYPE)
def test_buffer_write_async(
    t: Fixture, scalar: Element, width: int, source: MemFlags, target: MemFlags
) -> None:
    """A kernel sees non-blocking writes, whole and partial."""
    _round_trip(t, _write_async, scalar.vector(width), source, target)


@suite.test(Tag.KHRONOS, each=SCALARS, cases=CASES, family=BY_TYPE)
def test_buffer_map_write(
    t: Fixture, scalar: Element, width: int, source: MemFlags, target: MemFlags
) -> None:
    """A kernel sees what was written through maps, whole and partial."""
    _round_trip(t, _write_mapped, scalar.vector(width), source, target)


@suite.test(Tag.KHRONOS, cases=STRUCT_CASES, family=BY_TYPE.format("struct"))
def test_buffer_map_write_struct(t: Fixture, source: MemFlags, target: MemFlags) -> None:
    """A kernel sees structures that were written through maps."""
    _round_trip(t, _write_mapped, STRUCT, source, target)
