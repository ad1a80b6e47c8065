"""Ways to make a buffer or sub-buffer other than the usual one."""

from clcts.harness import HOST_FLAGS, TAKES_HOST, Fixture, Info, MapFlags, MemFlags, Numbers, axes

from . import suite
from .kernels import xor_bytes

SIZE = 4099
PROPERTIES: dict[str, list[int]] = {"null": [], "empty": [0]}


@suite.test(cases=axes(properties=PROPERTIES, flags=HOST_FLAGS), needs=["opencl_3_0"])
def test_buffer_with_properties(t: Fixture, properties: list[int], flags: MemFlags) -> None:
    """clCreateBufferWithProperties makes the same buffer, which reports its list."""
    data, flags = t.random(SIZE), flags | MemFlags.READ_WRITE
    listed, host = Numbers("cl_ulong", *properties), t.host(data) if flags & TAKES_HOST else None
    call = "clCreateBufferWithProperties"
    buffer = t.call(call, t.context, listed if properties else None, flags, SIZE, host)
    if not host:
        t.queue.write(buffer, t.host(data))

    t.expect_info(buffer, Info.MEM_PROPERTIES, properties)
    t.expect_info(buffer, Info.MEM_FLAGS, flags)
    t.expect_contents(buffer, data)


@suite.test(cases=axes(flags=HOST_FLAGS))
def test_buffer_without_error_codes(t: Fixture, flags: MemFlags) -> None:
    """A buffer, a sub-buffer and a map can each be made with a null errcode_ret."""
    span, queue = slice(t.device.alignment, SIZE + t.device.alignment), t.queue
    data = t.random(span.stop)
    with t.without_error_codes():
        mapped = queue.map(t.buffer(flags, holding=data).sub_buffer(span), MapFlags.READ)
    t.expect_equal(mapped.memory, data[span], "the map")


# The origin and size of a sub-buffer of a parent of 9 steps and 1 byte, as steps and bytes.
REGIONS = {
    "first_byte": (0, 0, 1),
    "whole": (0, 9, 1),
    "last_byte": (9, 0, 1),
    "to_the_end": (5, 4, 1),
    "one_step": (1, 1, 0),
}


@suite.test(cases=axes(region=REGIONS, flags=HOST_FLAGS))
def test_sub_buffer_region(t: Fixture, region: tuple[int, int, int], flags: MemFlags) -> None:
    """A sub-buffer may be one byte, the last one, or its whole parent, and be made twice."""
    step, (first, steps, more) = t.device.alignment, region
    span, data = slice(first * step, (first + steps) * step + more), t.random(9 * step + 1)
    parent = t.buffer(flags, holding=data)
    part, twin = parent.sub_buffer(span), parent.sub_buffer(span)

    xor_bytes(t, t.queue, part, slice(0, part.size), 0x5A)

    data[span] ^= 0x5A
    t.expect_contents(twin, data[span], "the other sub-buffer")
    t.expect_contents(parent, data, "the parent")


@suite.test(cases=axes(made=("before", "while_queued", "while_mapped"), flags=HOST_FLAGS))
def test_sub_buffer_made_at_any_time(t: Fixture, made: str, flags: MemFlags) -> None:
    """A sub-buffer shows a change of its parent, whether it was made before or during that."""
    span = slice(t.device.alignment, t.device.alignment + SIZE)
    data = t.random(span.stop + 7)
    parent = t.buffer(flags, unlike=data)
    if made == "while_mapped":
        with t.queue.map(parent, MapFlags.WRITE) as mapped:
            part = parent.sub_buffer(span)
            mapped.memory.store(data)
    else:
        gate, early = t.context.user_event(), parent.sub_buffer(span) if made == "before" else None
        t.queue.write(parent, t.host(data), blocking=False, after=[gate])
        part = early or parent.sub_buffer(span)
        gate.set()

    t.expect_contents(part, data[span], "the sub-buffer")


NARROWED = {
    "kernel_access": (MemFlags.HOST_READ_ONLY, MemFlags.READ_ONLY),
    "host_access": (MemFlags.WRITE_ONLY, MemFlags.HOST_NO_ACCESS),
}


@suite.test(cases=axes(given=NARROWED, flags=HOST_FLAGS))
def test_sub_buffer_inherits_the_rest(
    t: Fixture, given: tuple[MemFlags, MemFlags], flags: MemFlags
) -> None:
    """A sub-buffer that is given one kind of access flag still inherits the other."""
    inherited, own = given
    host = t.host(t.random(256)) if flags & TAKES_HOST else None
    part = t.context.buffer(flags | inherited, 256, host).sub_buffer(slice(0, 100), own)
    t.expect_info(part, Info.MEM_FLAGS, flags | inherited | own)


@suite.test(cases=axes(part={"whole": slice(0, SIZE), "range": slice(1001, 3003)}))
def test_buffer_updated_in_place(t: Fixture, part: slice) -> None:
    """A write from a USE_HOST_PTR buffer's own array brings the device up to date."""
    data = t.random(SIZE)
    buffer = t.buffer(MemFlags.USE_HOST_PTR, holding=data)
    assert buffer.host is not None
    xor_bytes(t, t.queue, buffer, slice(0, SIZE), 0x0F)
    t.queue.finish()
    data ^= 0x0F
    data[part] ^= 0xFF
    buffer.host[part].store(data[part])

    t.queue.write(buffer, buffer.host[part], part.start)

    xor_bytes(t, t.queue, buffer, slice(0, SIZE), 0x50)
    t.expect_contents(buffer, data ^ 0x50)
