"""Limits on ranges, memory and arguments are used, and not only read."""

from functools import partial

import numpy as np

from clcts.harness import (
    POINTER_SIZE,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Element,
    Fixture,
    Info,
    Local,
    Source,
    Tag,
    axes,
    uints,
)

from . import suite
from .minimums import FLOORS, MIB

KERNELS = Source(
    """
kernel void shape(global uint *out)
{
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) {
        out[0] = get_work_dim();
        for (uint d = 0; d < 3; d++)
            out[1 + d] = get_local_size(d);
    }
}

kernel void widths(global uint *out)
{
    out[0] = 8 * sizeof(size_t);
    out[1] = 8 * sizeof(out);
}

kernel void reverse(global uint *data, local uint *kept, uint count)
{
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        kept[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        data[i] = kept[count - 1 - i];
}

kernel void from_constant(constant uint *from, global uint *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}
""",
    language=None,
)


def expect_shape(t: Fixture, items: tuple[int, ...], local: tuple[int, ...]) -> None:
    expected = [len(items), *(*local, 1, 1)[:3]]
    out = t.buffer(unlike=uints(expected))
    t.queue.launch(t.kernel(KERNELS, "shape"), [out], items, local=local)
    t.expect_numbers(t.read(out, uints(expected)), expected, "the dimensions and the local sizes")


def most_arguments(t: Fixture, limit: int, size: int = POINTER_SIZE) -> int:
    """How many of this size fit beside one pointer."""
    room = int(t.query(t.device_id, Info.DEVICE_MAX_PARAMETER_SIZE))
    return min(limit, (room - POINTER_SIZE) // size, (128 if room <= 1024 else 255) - 1)


def with_each(count: int, parameter: str, line: str, first: str = "global uint *out") -> Source:
    """A kernel `each` with that many further arguments, and a line for each. # is its number."""
    parameters = "".join(f",\n    {parameter}".replace("#", str(n)) for n in range(count))
    lines = "".join(f"    {line}\n".replace("#", str(n)) for n in range(count))
    return Source(f"kernel void each({first}{parameters})\n{{\n{lines}}}\n")


@suite.test(Tag.KHRONOS)
def test_min_max_thread_dimensions(t: Fixture) -> None:
    """There are three dimensions or more, and a range may have any number of them."""
    for count in range(1, min(FLOORS["dimensions"].expect(t), 32) + 1):
        expect_shape(t, (2,) * min(count, 3) + (1,) * (count - 3), (1,) * count)


@suite.test(Tag.KHRONOS, cases=axes(axis=range(3)))
def test_min_max_work_items_sizes(t: Fixture, axis: int) -> None:
    """There is a size for each dimension, and a work-group may be that long."""
    sides = t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES)
    holds = len(sides) == t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_DIMENSIONS) and min(sides)
    t.expect_answers(holds, f"CL_DEVICE_MAX_WORK_ITEM_SIZES is {sides}")
    longest = min(sides[axis], t.kernel(KERNELS, "shape").max_group_size(t.device_id))
    local = tuple(longest if other == axis else 1 for other in range(3))
    expect_shape(t, tuple(2 * side for side in local), local)


def _reverse(t: Fixture, count: int, group: int) -> None:
    data = t.array(UINT, count)
    buffer, kernel = t.buffer(holding=data), t.kernel(KERNELS, "reverse")
    t.queue.launch(kernel, [buffer, Local(4 * count), count], group, local=group)
    t.expect_contents(buffer, data[::-1])


@suite.test(Tag.KHRONOS)
def test_min_max_work_group_size(t: Fixture) -> None:
    """A kernel's largest work-group is no larger than the device's, and meets at a barrier."""
    most = t.kernel(KERNELS, "reverse").max_group_size(t.device_id)
    t.expect_in_order(
        "1 and the two largest work-groups", 1, most, FLOORS["work_group_size"].expect(t)
    )
    group = min(most, t.device.max_group_size)
    _reverse(t, min(group, FLOORS["local_mem_size"].expect(t) // 8), group)


@suite.test(Tag.KHRONOS)
def test_min_max_kernel_preferred_work_group_size_multiple(t: Fixture) -> None:
    """A kernel has a preferred multiple, and runs in groups that are none."""
    kernel, name = t.kernel(KERNELS, "shape"), Info.KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
    t.expect_at_least(kernel, name, 1, argument=t.device_id)
    most = min(kernel.max_group_size(t.device_id), t.device.max_group_size)
    group = min(int(t.query(kernel, name, argument=t.device_id)) + 1, most)
    expect_shape(t, (2 * group,), (group,))


@suite.test(Tag.KHRONOS)
def test_min_max_address_bits(t: Fixture) -> None:
    """Addresses have 32 or 64 bits, and kernels agree."""
    t.expect_info(t.device_id, Info.DEVICE_ADDRESS_BITS, 32, 64)
    expected = [t.device.address_bits] * 2
    t.queue.task(t.kernel(KERNELS, "widths"), [out := t.buffer(unlike=uints(expected))])
    t.expect_numbers(t.read(out, uints(expected)), expected, "the bits of a size_t and a pointer")


@suite.test(Tag.KHRONOS)
def test_min_max_local_mem_size(t: Fixture) -> None:
    """A kernel may use all the local memory that it does not need itself."""
    kernel = t.fresh_kernel(KERNELS, "reverse")
    own = t.query(kernel, Info.KERNEL_LOCAL_MEM_SIZE, argument=t.device_id)
    size = min(FLOORS["local_mem_size"].expect(t) - own, t.device.max_allocation)
    _reverse(t, size // 4, t.group_size(kernel, dividing=64))


@suite.test(Tag.KHRONOS)
def test_min_max_constant_buffer_size(t: Fixture) -> None:
    """A kernel reads all of the largest constant buffer, up to 16 MiB."""
    limit = min(FLOORS["constant_buffer_size"].expect(t), t.device.max_allocation)
    size, kernel = min(limit, 16 * MIB), t.kernel(KERNELS, "from_constant")

    def read(size: int) -> None:
        data = t.array(UINT, size // 4)
        buffers = [t.buffer(holding=data), t.buffer(unlike=data)]
        t.queue.launch(kernel, buffers, len(data))
        t.expect_contents(buffers[1], data)

    # Every device has room for 64 KiB, and for an eighth of a limit that suits its memory.
    least = max(min(limit, t.device.global_memory // 4) // 8, 2**16)
    while size > least and not t.fits(partial(read, size)):
        t.note(f"the driver has no memory for {size} bytes")
        size = max(size // 2, least)
    if size <= least:
        read(size)


@suite.test(Tag.KHRONOS, effort=100)
def test_min_max_constant_args(t: Fixture) -> None:
    """Each of the most constant buffers reaches its own argument."""
    count = most_arguments(t, FLOORS["constant_args"].expect(t))
    data = t.array(UINT, count)
    out, buffers = t.buffer(unlike=data), [t.buffer(holding=data[n : n + 1]) for n in range(count)]
    source = with_each(count, "constant uint *in#", "out[#] = *in#;")
    t.queue.task(t.kernel(source, "each"), [out, *buffers])
    t.expect_contents(out, data)


@suite.test(Tag.KHRONOS, effort=100)
def test_min_max_parameter_size(t: Fixture) -> None:
    """Each of the most numbers reaches its own argument, and a structure may take more room."""
    _pass_the_most(t, ULONG if t.device.has("int64") else UINT)
    if FLOORS["parameter_size"].expect(t) > 256 * ULONG.size:
        _pass_the_largest(t)


@suite.test(cases=axes(scalar=(UCHAR, USHORT, UINT, UINT.vector(4))), effort=100)
def test_most_arguments(t: Fixture, scalar: Element) -> None:
    """Each of the most narrow or wide values reaches its own argument."""
    _pass_the_most(t, scalar)


def _pass_the_most(t: Fixture, scalar: Element) -> None:
    # A vector after the pointer may be padded.
    count = most_arguments(t, FLOORS["parameter_size"].expect(t), scalar.size) - (scalar.size > 8)
    data = t.array(scalar, count)
    source = with_each(
        count, f"{scalar.c_name} in#", "out[#] = in#;", f"global {scalar.c_name} *out"
    )
    t.queue.task(t.kernel(source, "each"), [out := t.buffer(unlike=data), *data[:, None]])
    t.expect_contents(out, data)


def _pass_the_largest(t: Fixture) -> None:
    count = (min(FLOORS["parameter_size"].expect(t), 2**16) - POINTER_SIZE) // 4
    source = Source(f"""
typedef struct {{ uint words[{count}]; }} block;

kernel void spill(global uint *out, block in)
{{
    for (int i = 0; i < {count}; i++)
        out[i] = in.words[i];
}}
""")
    data = t.array(UINT, count)
    t.queue.task(t.kernel(source, "spill"), [out := t.buffer(unlike=data), data])
    t.expect_contents(out, data)


@suite.test(effort=100)
def test_largest_argument(t: Fixture) -> None:
    """One structure may take all the room for arguments, up to 64 KiB."""
    _pass_the_largest(t)


def _use_the_ends(t: Fixture, size: int) -> None:
    buffer, ends = t.buffer(size=size), {at: t.random(4096) for at in (0, size // 2, size - 4096)}
    for at, data in ends.items():
        t.queue.write(buffer, t.host(data), at)
    for at, data in ends.items():
        t.expect_contents(buffer, data, f"the buffer from byte {at}", offset=at)


@suite.test(Tag.KHRONOS, effort=100)
def test_min_max_mem_alloc_size(t: Fixture) -> None:
    """The largest buffer that memory allows keeps data at its start, middle and end."""
    least = MIB if t.device.has("embedded") else 32 * MIB
    t.expect_at_least(t.device_id, Info.DEVICE_MAX_MEM_ALLOC_SIZE, least)
    most = min(t.device.max_allocation, t.room())
    for size in np.linspace(most, most // 4, 7, dtype=np.int64).tolist():
        if t.fits(partial(_use_the_ends, t, size)):
            return
        t.note(f"the driver has no memory for {size >> 20} MiB")
    _use_the_ends(t, most // 8)
