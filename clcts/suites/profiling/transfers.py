"""Upstream's transfers and kernels: each has the right result, and times that can be true."""

from collections.abc import Callable

import numpy as np

from clcts.harness import (
    SCALARS,
    UINT,
    WIDTHS,
    ChannelOrder,
    ChannelType,
    Element,
    Event,
    Fixture,
    Format,
    MemType,
    Queue,
    Shape,
    Source,
    Tag,
    axes,
    packed_bytes,
)
from clcts.harness.support import UINT_BYTES

from . import suite
from .times import profile

TYPES = {scalar.label: scalar for scalar in SCALARS} | {"struct": packed_bytes(8)}
CHANNELS = {
    "float": ChannelType.UNORM_INT8,
    "char": ChannelType.SIGNED_INT8,
    "uchar": ChannelType.UNSIGNED_INT8,
}
FLAT = Shape(MemType.IMAGE2D, 67, 61)

KERNELS = Source(
    """
kernel void spread(global const uint *from, global uint *to)
{
    size_t row = get_global_id(1) * get_global_size(0), x = get_global_id(0);
    to[row + x] = from[row + x] * 3 + from[row + (x + 1) % get_global_size(0)];
}
"""
)
FROM_IMAGE = Source(
    """
kernel void unpack(read_only image3d_t from, global uchar4 *to)
{
    const sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    to[(z * get_global_size(1) + y) * get_global_size(0) + x] =
        convert_uchar4(read_imageui(from, plain, (int4)(x, y, z, 0)));
}
"""
)


def _profile_behind_kernel(t: Fixture, enqueue: Callable[[Queue], Event]) -> None:
    """The kernel has no event, so a driver may hand both to the device in one batch."""
    data, kernel = t.array(UINT, (16, 64)), t.kernel(KERNELS, "spread")
    buffers = [t.buffer(holding=data), t.buffer(size=data.nbytes)]

    def both(queue: Queue) -> Event:
        queue.launch(kernel, buffers, (64, 16))
        return enqueue(queue)

    profile(t, both)


@suite.test(Tag.KHRONOS, each=TYPES, cases=axes(width=WIDTHS))
def test_read_array(t: Fixture, scalar: Element, width: int) -> None:
    """A read of a buffer, behind a kernel."""
    data = t.random(t.elements, scalar.vector(width))
    buffer, into = t.buffer(holding=data), t.poisoned(data)
    _profile_behind_kernel(t, lambda queue: queue.read(buffer, into, blocking=False))
    t.expect_equal(into, data)


@suite.test(Tag.KHRONOS, each=TYPES, cases=axes(width=WIDTHS))
def test_write_array(t: Fixture, scalar: Element, width: int) -> None:
    """A write to a buffer."""
    data = t.random(t.elements, scalar.vector(width))
    buffer, host = t.buffer(unlike=data), t.host(data)
    profile(t, lambda queue: queue.write(buffer, host, blocking=False))
    t.expect_contents(buffer, data)


@suite.test(Tag.KHRONOS, each=CHANNELS)
def test_read_image(t: Fixture, channel: ChannelType) -> None:
    """A read of an image, behind a kernel."""
    shape = Shape(MemType.IMAGE2D, 67, 61, pixel=Format(ChannelOrder.RGBA, channel))
    data = t.random(shape.size)
    image, into = t.image(shape, data), t.poisoned(data)
    _profile_behind_kernel(t, lambda queue: queue.read_image(image, into, blocking=False))
    t.expect_equal(into, data)


@suite.test(Tag.KHRONOS, each=CHANNELS)
def test_write_image(t: Fixture, channel: ChannelType) -> None:
    """A write to an image."""
    shape = Shape(MemType.IMAGE2D, 67, 61, pixel=Format(ChannelOrder.RGBA, channel))
    data = t.random(shape.size)
    image, host = t.image(shape, ~data), t.host(data)
    profile(t, lambda queue: queue.write_image(image, host, blocking=False))
    t.expect_contents(image, data, "the image")


@suite.test(Tag.KHRONOS, each={"array": False, "partial_array": True}, cases=axes(draw=range(4)))
def test_copy(t: Fixture, is_part: bool, draw: int) -> None:
    """A copy between buffers."""
    data, model = t.random(t.elements, UINT), t.random(t.elements, UINT)
    source, target = t.buffer(holding=data), t.buffer(holding=model)
    span = t.random_span(t.elements, 4) if is_part else slice(0, len(data))
    to = t.rng.randint(0, len(data) - len(data[span]))
    profile(t, lambda queue: queue.copy(source, target, span, to, event=True))
    model[to : to + len(data[span])] = data[span]
    t.expect_contents(target, model)


@suite.test(Tag.KHRONOS, each={"image": True, "array_to_image": False}, name="test_copy_{}")
def _copy_to_image(t: Fixture, from_image: bool) -> None:
    """A copy to an image, behind a kernel."""
    data = t.random(FLAT.size)
    target = t.image(FLAT, ~data)
    source = t.image(FLAT, data) if from_image else t.buffer(holding=data)
    _profile_behind_kernel(t, lambda queue: queue.copy_image(source, target, event=True))
    t.expect_contents(target, data, "the image")


@suite.test(Tag.KHRONOS)
def test_execute(t: Fixture) -> None:
    """A kernel over a range in two dimensions."""
    data = t.array(UINT, (96, 256))
    expected = data * 3 + np.roll(data, -1, axis=1)
    buffers, kernel = (
        [t.buffer(holding=data), t.buffer(unlike=expected)],
        t.kernel(KERNELS, "spread"),
    )
    profile(t, lambda queue: queue.launch(kernel, buffers, (256, 96), event=True))
    t.expect_contents(buffers[1], expected)


@suite.test(Tag.KHRONOS, needs=["images_3d"], effort=20)
def test_execute_multipass(t: Fixture) -> None:
    """A kernel over a million items in three dimensions, which a driver may run in passes."""
    kernel = t.kernel(FROM_IMAGE, "unpack")
    grid = t.grid(kernel, (16, 4, 2), (16, 32, 16))
    width, height, depth = grid.items
    shape = Shape(MemType.IMAGE3D, width, height, depth, UINT_BYTES)
    data = t.random(shape.size)
    image, target = t.image(shape, data), t.buffer(unlike=data)
    kernel.set_arguments([image, target])
    profile(t, lambda queue: queue.launch(kernel, [], grid.items, local=grid.local, event=True))
    t.expect_contents(target, data)
