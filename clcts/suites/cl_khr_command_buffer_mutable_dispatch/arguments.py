"""Each kind of argument can be changed."""

from collections.abc import Sequence

import numpy as np

from clcts.harness import (
    CHAR,
    FLOAT,
    POINTER_SIZE,
    UINT,
    USHORT,
    Argument,
    Array,
    Element,
    Error,
    Fixture,
    Grid,
    Handles,
    HostMemory,
    Info,
    Local,
    MemFlags,
    MemType,
    Shape,
    Source,
    Tag,
    axes,
    uints,
)
from clcts.harness.support import (
    BufferState,
    CommandBuffer,
    MutableCommand,
    MutableFields,
    sections,
)

from . import EXTENSION, suite
from .dispatches import (
    ARGUMENTS,
    config,
    need_fields,
    new_buffer,
    record,
    settings,
    updatable,
    update,
)

_PLAIN = Source("""
kernel void sums(global uint *out, local uint *first, local uint *second, uint words)
{
    for (uint k = 0; k < words; k++)
        first[k] = k * k;
    for (uint k = 0; k < words; k++)
        second[k] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = 0;
    for (uint k = 0; k < words; k++)
        *out += first[k] + second[k];
}

kernel void copy(global uint *out, global const uint *source)
{
    out[get_global_id(0)] = source[get_global_id(0)];
}

typedef struct { global const uint *pointer; } indirect;

kernel void through(global uint *out, global const indirect *table)
{
    out[get_global_id(0)] = table->pointer[get_global_id(0)];
}
""")
ONE, ITEMS = Grid((1,), (1,)), Grid((37,), (1,))


def _recorded(
    t: Fixture,
    source: Source,
    name: str,
    arguments: Sequence[Argument],
    grid: Grid,
    fields: MutableFields = ARGUMENTS,
) -> tuple[CommandBuffer, MutableCommand]:
    need_fields(t, fields)
    buffer = new_buffer(t)
    command = record(buffer, t.fresh_kernel(source, name), arguments, grid, updatable(fields))
    buffer.finalize()
    return buffer, command


def _run(buffer: CommandBuffer) -> None:
    buffer.run(event=False)
    buffer.queue.finish()


@suite.test(
    Tag.KHRONOS, cases=axes(type=(CHAR, USHORT, UINT, FLOAT.vector(2), UINT.vector(16))), effort=30
)
def test_mutable_dispatch_pod_arguments(t: Fixture, type: Element) -> None:
    """A value of any size changes, and its neighbours stay."""
    text = f"""typedef {type.c_name} T;
kernel void keep(global T *out, T a, T b, T c) {{ out[0] = a; out[1] = b; out[2] = c; }}"""
    values = t.random(3 * type.size).reshape(3, -1) & 0x3F | 0x20
    out = t.buffer(unlike=values)
    buffer, command = _recorded(t, Source(text), "keep", [out, *values], ONE)
    for place in 1, 2, 0:
        _run(buffer)
        t.expect_contents(out, values)
        values[place] ^= 0x1F
        update(t, buffer, config(command, {1 + place: values[place]}))
    _run(buffer)
    t.expect_contents(out, values)


@suite.test(Tag.KHRONOS, cases=axes(to={"larger": (4, 1000), "smaller": (1000, 4)}))
def test_mutable_dispatch_local_arguments(t: Fixture, to: tuple[int, int]) -> None:
    """Two local arguments get their new sizes, and so do not overlap."""
    t.need_local_memory(8 * max(to) + 256)
    out, first = t.buffer(size=4), to[0]
    buffer, command = _recorded(t, _PLAIN, "sums", [out, *[Local(4 * first)] * 2, first], ONE)
    for words in to:
        if words != first:
            update(t, buffer, config(command, {1: Local(4 * words), 2: Local(4 * words), 3: words}))
        _run(buffer)
        t.expect_contents(out, uints([sum(k * k + 7 for k in range(words))]), "the sum")


def _shared(t: Fixture, data: Array | HostMemory) -> HostMemory:
    given = data if isinstance(data, HostMemory) else t.host(data)
    memory = t.context.svm(MemFlags.READ_WRITE, len(given)).memory
    t.queue.enqueue("clEnqueueSVMMemcpy", (True, memory, given, len(given)))
    return memory


@suite.test(Tag.KHRONOS, needs=["svm"])
def test_mutable_dispatch_svm_arguments(t: Fixture) -> None:
    """A pointer to shared memory changes to another, which may lie inside its allocation."""
    first, second = t.array(UINT, (2, 64))
    out = t.buffer(unlike=first[:37])
    buffer, command = _recorded(t, _PLAIN, "copy", [out, _shared(t, first)], ITEMS)
    _run(buffer)
    t.expect_contents(out, first[:37])
    update(t, buffer, config(command, {1: _shared(t, second)[20:]}))
    _run(buffer)
    t.expect_contents(out, second[5:42])


@suite.test(needs=["svm"])
def test_exec_info(t: Fixture) -> None:
    """An update may name further shared memory that the kernel reaches through pointers."""
    data, fields = t.array(UINT, 37), MutableFields.EXEC_INFO_KHR
    out, target, pointer = t.buffer(unlike=data), _shared(t, data), t.host(np.zeros(1, np.uintp))
    pointer.add_address(target)
    buffer, command = _recorded(t, _PLAIN, "through", [out, _shared(t, pointer)], ITEMS, fields)
    row = Info.KERNEL_EXEC_INFO_SVM_PTRS, POINTER_SIZE, Handles([target], "void *")
    update(t, buffer, config(command) | settings("num_exec_infos", "exec_info_list", [row]))
    _run(buffer)
    t.expect_contents(out, data)


_IMAGES = {"1d": Shape(MemType.IMAGE1D, 37), "2d": Shape(MemType.IMAGE2D, 7, 5)}


@suite.test(
    Tag.KHRONOS,
    name="test_mutable_dispatch_image_{}_arguments",
    each=_IMAGES,
    cases=axes(argument=("source", "target")),
    needs=["images"],
    effort=30,
)
def test_image(t: Fixture, shape: Shape, argument: str) -> None:
    """An image that is read, or one that is written, gives way to another."""
    kind, place = ("image1d_t", "(int)get_global_id(0)")
    if shape.height > 1:
        kind, place = "image2d_t", "(int2)((int)get_global_id(0), (int)get_global_id(1))"
    text = f"""kernel void move(read_only {kind} source, write_only {kind} target)
{{ write_imageui(target, {place}, read_imageui(source, {place}) + 1); }}"""
    models = [t.array(UINT, shape.size // 4) for _ in range(3)]
    images = [t.image(shape, model) for model in models]
    buffer, command = _recorded(t, Source(text), "move", images[:2], Grid(shape.region[:2], (1, 1)))
    source, target = (2, 1) if argument == "source" else (0, 2)
    update(t, buffer, config(command, {int(argument == "target"): images[2]}))
    _run(buffer)
    models[target] = models[source] + 1
    for image, model in zip(images, models, strict=True):
        t.expect_contents(image, model, "an image")


@suite.test(Tag.KHRONOS, needs=[f"{EXTENSION}@0.9.5"], cases=axes(recorded=(0, 1)))
def test_mutable_dispatch_defer_arguments(t: Fixture, recorded: int) -> None:
    """A buffer cannot run until an update has given the last argument that its kernel lacks."""
    data = t.array(UINT, 37)
    given = [out := t.buffer(unlike=data), t.buffer(holding=data)]
    buffer, command = _recorded(t, _PLAIN, "copy", given[:recorded], ITEMS)
    for place in range(recorded, 2):
        t.expect_info(buffer, Info.COMMAND_BUFFER_STATE_KHR, BufferState.FINALIZED_KHR)
        section = sections.ENQUEUING_COMMAND_BUFFERS
        with t.expect_error(Error.INVALID_OPERATION, "clEnqueueCommandBufferKHR", section):
            buffer.run()
        update(t, buffer, config(command, {place: given[place]}))
    t.expect_info(buffer, Info.COMMAND_BUFFER_STATE_KHR, BufferState.EXECUTABLE_KHR)
    _run(buffer)
    t.expect_contents(out, data)
