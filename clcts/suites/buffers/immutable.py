"""Valid use of cl_ext_immutable_memory_objects."""

from clcts.harness import (
    HOST_FLAGS,
    INT,
    SCALARS,
    TAKES_HOST,
    WIDTHS,
    Element,
    Fixture,
    MapFlags,
    MemFlags,
    Source,
    Tag,
    axes,
)

from . import suite

EXTENSION = ("cl_ext_immutable_memory_objects",)
IMMUTABLE_FLAGS = {
    f"immutable_{label}": flags | MemFlags.IMMUTABLE_EXT
    for label, flags in HOST_FLAGS.items()
    if flags & TAKES_HOST
}

FROM_CONSTANT = Source("""
#define MOVE(T) kernel void move_##T(constant T *from, global T *to) \\
    { size_t i = get_global_id(0); to[i] = from[i]; }
MOVE(int) MOVE(int2) MOVE(int4) MOVE(int8) MOVE(int16)
""")


@suite.test(
    Tag.KHRONOS, each=SCALARS, cases=axes(width=WIDTHS, flags=IMMUTABLE_FLAGS), needs=EXTENSION
)
def test_immutable_buffer_map(t: Fixture, scalar: Element, width: int, flags: MemFlags) -> None:
    """A read map of an immutable buffer shows the data that it was made from."""
    data = t.random(t.elements, scalar.vector(width))
    buffer = t.buffer(flags, holding=data)
    for span in slice(0, len(data)), t.random_span(len(data)):
        with t.queue.map(buffer, MapFlags.READ, span) as mapped:
            t.expect_equal(mapped.memory, data[span], f"a map at offset {span.start}")


@suite.test(
    Tag.KHRONOS,
    cases=axes(width=WIDTHS, source=IMMUTABLE_FLAGS, target=HOST_FLAGS),
    needs=EXTENSION,
)
def test_write_from_immutable_buffer_to_buffer(
    t: Fixture, width: int, source: MemFlags, target: MemFlags
) -> None:
    """A kernel copies from an immutable buffer, as large as a constant argument may be."""
    element = INT.vector(width)
    count = min(t.elements, t.device.max_constant_size // element.size)
    data = t.random(count, element)
    buffers = t.buffer(source, holding=data), t.buffer(target, unlike=data)

    t.queue.launch(t.kernel(FROM_CONSTANT, f"move_{element.c_name}"), buffers, count)

    t.expect_contents(buffers[1], data, "the kernel's copy")
