"""Kernel-access flags, and how a buffer takes its first contents."""

from clcts.harness import UINT, Fixture, MapFlags, MemFlags, Source, Tag, axes, uints

from . import suite
from .placement import PLACES, Place

KERNELS = Source("""
kernel void add_one_in_place(global uint *data) { data[get_global_id(0)] += 1; }

kernel void add_one(global const uint *from, global uint *to)
{
    to[get_global_id(0)] = from[get_global_id(0)] + 1;
}
""")

IN_PLACE = {
    "read_write": MemFlags.READ_WRITE,
    "copy_host": MemFlags.READ_WRITE | MemFlags.COPY_HOST_PTR,
    "alloc_ref": MemFlags.READ_WRITE | MemFlags.ALLOC_HOST_PTR,
}
APART = {
    "read_only": (MemFlags.READ_ONLY, MemFlags.READ_WRITE),
    "write_only": (MemFlags.READ_WRITE, MemFlags.WRITE_ONLY),
}
COPYING = {
    "copy_host_ptr": MemFlags.COPY_HOST_PTR,
    "alloc_copy_host_ptr": MemFlags.COPY_HOST_PTR | MemFlags.ALLOC_HOST_PTR,
    "read_only": MemFlags.COPY_HOST_PTR | MemFlags.READ_ONLY,
}
SIZES = (1, 7, 4097, 65539, 3_000_001)


@suite.test(Tag.KHRONOS, each=IN_PLACE, name="test_mem_{}_flags")
def _in_place(t: Fixture, flags: MemFlags) -> None:
    """A kernel changes a read-write buffer in place, after its creation array is overwritten."""
    data = t.random(t.elements, UINT)
    buffer = t.buffer(flags, holding=data)
    assert buffer.host is not None
    buffer.host.poison(data)

    t.queue.launch(t.kernel(KERNELS, "add_one_in_place"), [buffer], t.elements)

    t.expect_contents(buffer, uints(data.view("u4") + 1), before=data)


@suite.test(Tag.KHRONOS, each=APART, name="test_mem_{}_flags")
def _apart(t: Fixture, flags: tuple[MemFlags, MemFlags]) -> None:
    """A kernel reads one buffer and stores in another; the first stays as it was."""
    data = t.random(t.elements, UINT)
    expected = uints(data.view("u4") + 1)
    source, target = t.buffer(flags[0], holding=data), t.buffer(flags[1], unlike=expected)

    t.queue.launch(t.kernel(KERNELS, "add_one"), [source, target], t.elements)

    t.expect_contents(target, expected, "the target")
    t.expect_contents(source, data, "the source")


@suite.test(cases=axes(size=SIZES, flags=COPYING))
def test_buffer_copies_host_data(t: Fixture, size: int, flags: MemFlags) -> None:
    """COPY_HOST_PTR takes every byte at once, from any address, and never touches it again."""
    data = t.random(size)
    t.fit(size)
    host = t.host(data, skew=1)
    buffer = t.context.buffer(flags, size, host)
    host.poison(data)

    t.expect_contents(buffer, data)
    t.queue.fill(buffer, t.host(data[:1]))
    t.queue.finish()
    t.expect_equal(host, ~data, "the creation array")


@suite.test(cases=axes(size=SIZES, place=PLACES))
def test_buffer_write_frees_host_data(t: Fixture, size: int, place: Place) -> None:
    """The array of a blocking write may be overwritten once the call returns."""
    placed = place.make(t, size)
    data = ~placed.model
    host = t.host(data)

    t.queue.write(placed.buffer, host)
    host.poison(data)

    with t.queue.map(placed.buffer, MapFlags.READ) as mapped:
        t.expect_equal(mapped.memory, data, "the buffer")


ACCESS = {
    "read_only": MemFlags.READ_ONLY,
    "write_only": MemFlags.WRITE_ONLY,
    "host_read_only": MemFlags.HOST_READ_ONLY,
    "host_write_only": MemFlags.HOST_WRITE_ONLY,
    "host_no_access": MemFlags.HOST_NO_ACCESS,
}


@suite.test(cases=axes(access=ACCESS))
def test_buffer_access_flags_spare_copy_and_fill(t: Fixture, access: MemFlags) -> None:
    """Copies and fills work whatever the kernel-access and host-access flags say."""
    expected = t.random(4099)
    limited = t.buffer(access | MemFlags.COPY_HOST_PTR, unlike=expected)
    t.queue.copy(t.buffer(holding=expected), limited)
    t.queue.fill(limited, t.host(expected[:1]), slice(100, 200))
    expected[100:200] = expected[0]

    seen = t.buffer(unlike=expected)
    t.queue.copy(limited, seen)
    t.expect_contents(seen, expected)
