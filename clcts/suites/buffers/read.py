"""A kernel stores data, and the host must see it."""

from clcts.harness import (
    HALF,
    HOST_FLAGS,
    INT,
    SCALARS,
    WIDTHS,
    Element,
    Fixture,
    MapFlags,
    MemFlags,
    Tag,
    axes,
)

from . import suite
from .kernels import BY_TYPE, STRUCT, move, stored_by_kernel

CASES = axes(width=WIDTHS, flags=HOST_FLAGS)


@suite.test(Tag.KHRONOS, each=(*SCALARS, HALF), cases=CASES, family=BY_TYPE)
def test_buffer_read(t: Fixture, scalar: Element, width: int, flags: MemFlags) -> None:
    """Blocking reads show what a kernel stored: whole, in part, and in place."""
    _read_every_way(t, scalar.vector(width), flags)


@suite.test(Tag.KHRONOS, family=BY_TYPE.format("struct"))
def test_buffer_read_struct(t: Fixture) -> None:
    """Blocking reads show the structures that a kernel stored."""
    _read_every_way(t, STRUCT, MemFlags.READ_WRITE)


def _read_every_way(t: Fixture, element: Element, flags: MemFlags) -> None:
    buffer, data = stored_by_kernel(t, element, flags)
    t.expect_contents(buffer, data, "the whole read")

    span = t.random_span(len(data))
    t.expect_contents(buffer, data[span], f"a read at offset {span.start}", offset=span.start)

    assert buffer.host is not None
    t.queue.read(buffer, buffer.host)
    t.expect_equal(buffer.host, data, "the read into the creation array")


@suite.test(Tag.KHRONOS, each=SCALARS, cases=CASES, family=BY_TYPE)
def test_buffer_read_async(t: Fixture, scalar: Element, width: int, flags: MemFlags) -> None:
    """A non-blocking read waits for its events, and has the data once it completes."""
    buffer, data = stored_by_kernel(t, scalar.vector(width), flags)
    into, gate = t.poisoned(data), t.context.user_event()

    read = t.queue.read(buffer, into, blocking=False, after=[gate])
    t.queue.flush()
    t.expect_held(read, patient=False)
    gate.set()
    read.wait()

    t.expect_equal(into, data, "the read")


@suite.test(Tag.KHRONOS, each=SCALARS, cases=CASES, family=BY_TYPE)
def test_buffer_read_array_barrier(
    t: Fixture, scalar: Element, width: int, flags: MemFlags
) -> None:
    """Barriers alone put a read after a kernel, and tell the host that it is done."""
    element = scalar.vector(width)
    data = t.random(t.elements, element)
    source, buffer = t.buffer(MemFlags.COPY_HOST_PTR, holding=data), t.buffer(flags, unlike=data)
    queue = t.context.new_queue(out_of_order=t.device.has("out_of_order"))
    into, gate = t.poisoned(data), t.context.user_event()

    move(t, element, source, buffer, queue=queue, after=[gate])
    queue.barrier(event=False)
    read = queue.read(buffer, into, blocking=False)
    barrier = queue.barrier()
    queue.flush()
    t.expect_held(read, barrier, patient=False)
    gate.set()
    barrier.wait()

    t.expect_equal(into, data, "the read")


@suite.test(Tag.KHRONOS, cases=axes(range=range(8), width=(1, 2, 4)), family=BY_TYPE.format("int"))
def test_buffer_read_random_size(t: Fixture, range: int, width: int) -> None:
    """A read of a random range gives that range, in whole elements or at any byte."""
    element = INT.vector(width)
    buffer, data = stored_by_kernel(t, element, MemFlags.READ_WRITE)
    for span in t.random_span(t.elements, element.size, least=8), t.random_span(len(data)):
        t.expect_contents(buffer, data[span], f"a read at offset {span.start}", offset=span.start)


@suite.test(Tag.KHRONOS, each=SCALARS, cases=CASES, family=BY_TYPE)
def test_buffer_map_read(t: Fixture, scalar: Element, width: int, flags: MemFlags) -> None:
    """A read map shows what a kernel stored, whole and in part."""
    _map_every_way(t, scalar.vector(width), flags)


@suite.test(Tag.KHRONOS, cases=axes(flags=HOST_FLAGS), family=BY_TYPE.format("struct"))
def test_buffer_map_read_struct(t: Fixture, flags: MemFlags) -> None:
    """A read map shows the structures that a kernel stored."""
    _map_every_way(t, STRUCT, flags)


def _map_every_way(t: Fixture, element: Element, flags: MemFlags) -> None:
    buffer, data = stored_by_kernel(t, element, flags)
    for span in t.random_span(len(data)), slice(0, len(data)):
        with t.queue.map(buffer, MapFlags.READ, span) as mapped:
            t.expect_equal(mapped.memory, data[span], f"a map at offset {span.start}")
