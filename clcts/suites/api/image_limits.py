"""Limits on images and samplers are used too, and the required formats are listed."""

from dataclasses import replace

import numpy as np

from clcts.harness import (
    IMAGE_TYPES,
    INT,
    UINT,
    Addressing,
    Bytes,
    ChannelOrder,
    ChannelType,
    Filter,
    Fixture,
    Format,
    Image,
    KernelSet,
    MemFlags,
    MemType,
    Shape,
    Tag,
    axes,
)

from . import suite
from .limits import most_arguments, with_each
from .minimums import FLOORS

BYTES = Format(ChannelOrder.RGBA, ChannelType.UNSIGNED_INT8)
ONE_BYTE = Format(ChannelOrder.R, ChannelType.UNSIGNED_INT8)
DOT = Shape(MemType.IMAGE2D, 1, 1)
PIXEL = UINT.vector(4)
OUT = "global uint4 *out"

_TYPES = {
    MemType.IMAGE2D: "image2d_t image, int4 at) { *out = read_imageui(image, at.xy); }",
    MemType.IMAGE3D: "image3d_t image, int4 at) { *out = read_imageui(image, at); }",
    MemType.IMAGE2D_ARRAY: "image2d_array_t image, int4 at) { *out = read_imageui(image, at); }",
    MemType.IMAGE1D_BUFFER: "image1d_buffer_t line, int4 at) { *out = read_imageui(line, at.x); }",
}
READERS = KernelSet(
    f"kernel void $name({OUT}, read_only $rest",
    rest={kind.label: text for kind, text in _TYPES.items()},
)
# The image, and which of its extents is at the limit.
SIDES = {
    "2d_width": (MemType.IMAGE2D, "width"),
    "2d_height": (MemType.IMAGE2D, "height"),
    "3d_width": (MemType.IMAGE3D, "width"),
    "3d_height": (MemType.IMAGE3D, "height"),
    "3d_depth": (MemType.IMAGE3D, "depth"),
    "array_size": (MemType.IMAGE2D_ARRAY, "depth"),
}


def _limit(t: Fixture, name: str) -> int:
    limit = FLOORS[name].expect(t, as_upstream=True)
    t.need(FLOORS[name].feature)
    return limit


def _expect_last(t: Fixture, image: Image, pixel: Bytes) -> None:
    expected, last = pixel.astype(np.uint32), [side - 1 for side in image.shape.region]
    out = t.buffer(unlike=expected)
    kernel = t.kernel(*READERS[_TYPES[image.shape.kind]])
    t.queue.task(kernel, [out, image, INT.vector(4)(*last, 0)])
    t.expect_contents(out, expected, "the last pixel, as a kernel reads it")


@suite.test(Tag.KHRONOS, each=[*SIDES])
def test_min_max_image(t: Fixture, limit: str) -> None:
    """An image with one extent at the limit holds its pixels, and a kernel reads the last."""
    kind, side = SIDES[limit]
    extents = {"width": 2, "height": 2, "depth": 1 if kind is MemType.IMAGE2D else 2}
    shape = Shape(kind, **extents | {side: _limit(t, f"image_{limit}")}, pixel=BYTES)
    data = t.random(shape.size)
    image = t.image(shape, data, MemFlags.READ_ONLY)
    t.expect_contents(image, data, "the image")
    _expect_last(t, image, data[-4:])


@suite.test(Tag.KHRONOS)
def test_min_max_image_buffer_size(t: Fixture) -> None:
    """An image in a buffer may be as long as the limit, and a kernel reads to its end."""
    limit, kind = _limit(t, "image_buffer_size"), MemType.IMAGE1D_BUFFER
    width = min(limit, t.device.max_allocation // 4, t.room() // 8, 2**31)

    def use(width: int) -> None:
        buffer, pixel = t.buffer(MemFlags.READ_ONLY, size=4 * width), t.random(4)
        t.queue.write(buffer, t.host(pixel), 4 * width - 4)
        shape = Shape(kind, width, pixel=BYTES)
        _expect_last(t, t.context.image(MemFlags.READ_ONLY, shape, buffer=buffer), pixel)

    def make_the_longest() -> None:
        buffer = t.buffer(MemFlags.READ_ONLY, size=limit)
        t.context.image(MemFlags.READ_ONLY, Shape(kind, limit, pixel=ONE_BYTE), buffer=buffer)

    t.kernel(*READERS[_TYPES[kind]])
    if not t.fits(lambda: use(width)):
        use(width := width // 4)
    is_untried = width < limit <= min(t.device.max_allocation, t.room())
    if is_untried and t.context.has_format(MemFlags.READ_ONLY, kind, ONE_BYTE):
        t.fits(make_the_longest)


@suite.test(Tag.KHRONOS, effort=100)
def test_min_max_read_image_args(t: Fixture) -> None:
    """Each of the most images that a kernel may read reaches its own argument."""
    data = t.array(PIXEL, count := most_arguments(t, _limit(t, "read_image_args")))
    source = with_each(
        count, "read_only image2d_t in#", "out[#] = read_imageui(in#, (int2)0);", OUT
    )
    images = [t.image(DOT, pixel, MemFlags.READ_ONLY) for pixel in data]
    t.queue.task(t.kernel(source, "each"), [out := t.buffer(unlike=data), *images])
    t.expect_contents(out, data)


def _write_each(t: Fixture, access: str, limit: int) -> None:
    data = t.array(PIXEL, count := most_arguments(t, limit))
    source = with_each(
        count, f"{access} image2d_t to#", "write_imageui(to#, (int2)0, out[#]);", OUT
    )
    flags = MemFlags.WRITE_ONLY if access == "write_only" else MemFlags.READ_WRITE
    images = [t.image(DOT, ~pixel, flags) for pixel in data]
    t.queue.task(t.kernel(source, "each"), [t.buffer(holding=data), *images])
    for n, image in enumerate(images):
        t.expect_contents(image, data[n], f"image {n}")


@suite.test(Tag.KHRONOS, effort=100)
def test_min_max_write_image_args(t: Fixture) -> None:
    """Each of the most images that a kernel may write reaches its own argument."""
    _write_each(t, "write_only", _limit(t, "write_image_args"))


@suite.test(needs=["images_read_write"], effort=100)
def test_most_read_write_images(t: Fixture) -> None:
    """Each of the most images that a kernel may both read and write reaches its own argument."""
    _write_each(t, "read_write", _limit(t, "read_write_image_args"))


@suite.test(Tag.KHRONOS, effort=100)
def test_min_max_samplers(t: Fixture) -> None:
    """Each of the most samplers reaches its own argument."""
    count = min(_limit(t, "samplers"), most_arguments(t, 255) - 1)
    # All samplers of one image must agree on whether coordinates are normalised.
    places = {Addressing.CLAMP_TO_EDGE: 3, Addressing.REPEAT: 1, Addressing.MIRRORED_REPEAT: 2}
    pixels, kinds = t.array(PIXEL, 4), t.rng.choices([*places], k=count)
    line = "out[#] = read_imageui(image, how#, (float2)(1.375f, 0.5f));"
    source = with_each(count, "sampler_t how#", line, f"{OUT}, read_only image2d_t image")
    samplers = [t.context.sampler(kind, Filter.NEAREST, normalized=True) for kind in kinds]
    expected = pixels[[places[kind] for kind in kinds]]
    out, image = t.buffer(unlike=expected), t.image(replace(DOT, width=4), pixels)
    t.queue.task(t.kernel(source, "each"), [out, image, *samplers])
    t.expect_contents(out, expected)


def _formats(orders: str, types: str) -> set[tuple[int, int]]:
    return {(ChannelOrder[o], ChannelType[kind]) for o in orders.split() for kind in types.split()}


_PLAIN = """UNORM_INT8 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16
    UNSIGNED_INT32 HALF_FLOAT FLOAT"""
ACCESS = (MemFlags.READ_ONLY, MemFlags.WRITE_ONLY, MemFlags.KERNEL_READ_AND_WRITE)


def required_formats(t: Fixture, kind: MemType, access: MemFlags) -> set[tuple[int, int]]:
    if access is MemFlags.KERNEL_READ_AND_WRITE:
        return set() if t.device.has("embedded") else _formats("R RGBA", _PLAIN)
    formats = _formats("RGBA", f"{_PLAIN} UNORM_INT16")
    if t.device.has("embedded"):
        return formats
    formats |= _formats("BGRA", "UNORM_INT8")
    if t.device.level[0] == 2:
        formats |= _formats("R RG RGBA", f"{_PLAIN} UNORM_INT16 SNORM_INT8 SNORM_INT16")
        if kind in (MemType.IMAGE2D, MemType.IMAGE2D_ARRAY):
            formats |= _formats("DEPTH", "UNORM_INT16 FLOAT")
        if access is MemFlags.READ_ONLY and kind is not MemType.IMAGE1D_BUFFER:
            formats |= _formats("sRGBA", "UNORM_INT8")
    return formats


@suite.test(Tag.KHRONOS, cases=axes(kind=IMAGE_TYPES, access=ACCESS), needs=["images"])
def test_min_image_formats(t: Fixture, kind: MemType, access: MemFlags) -> None:
    """The formats that the device's version and profile require are listed."""
    is_written = access is not MemFlags.READ_ONLY
    if access is MemFlags.KERNEL_READ_AND_WRITE:
        t.need("images_read_write")
    if kind is MemType.IMAGE3D:
        t.need("images_3d", *(["cl_khr_3d_image_writes"] if is_written else []))
    elif kind is MemType.IMAGE2D_ARRAY and is_written and t.device.has("embedded"):
        t.need("opencl_2_0" if t.device.has("opencl_2_0") else "cles_khr_2d_image_array_writes")
    lacking = required_formats(t, kind, access) - set(listed_formats(t, access, kind))
    names = [f"{ChannelOrder(o).name}/{ChannelType(c).name}" for o, c in sorted(lacking)]
    t.expect_answers(not lacking, f"required formats are not listed: {' '.join(names):.200}")


def listed_formats(t: Fixture, access: MemFlags, kind: MemType) -> list[tuple[int, int]]:
    call, count = "clGetSupportedImageFormats", t.output(4)
    t.call(call, t.context, access, kind, 0, None, count)
    (length,) = t.numbers(count, 4)
    t.expect_in_order("the count of formats and 65535", length, 0xFFFF)
    if not length:
        return []
    t.call(call, t.context, access, kind, length, listed := t.output(8 * length), None)
    numbers = t.numbers(listed, 4)
    return list(zip(numbers[::2], numbers[1::2], strict=True))


@suite.test(cases=axes(kind=IMAGE_TYPES), needs=["images"])
def test_format_list_is_cut_short(t: Fixture, kind: MemType) -> None:
    """No more formats are written than fit, and the count is of all that there are."""
    if kind is MemType.IMAGE3D:
        t.need("images_3d")
    every, first, count = listed_formats(t, MemFlags.READ_ONLY, kind), t.output(8), t.output(4)
    t.call("clGetSupportedImageFormats", t.context, MemFlags.READ_ONLY, kind, 1, first, count)
    t.expect_number("the count of formats", t.number(count), len(every))
    t.expect_answers(tuple(t.numbers(first, 4)) in every, "the first format is not in the list")


@suite.test(cases=axes(kind=IMAGE_TYPES), needs=["images"])
def test_format_list_with_room_to_spare(t: Fixture, kind: MemType) -> None:
    """A list with more room than there are formats gets them all, and their count."""
    if kind is MemType.IMAGE3D:
        t.need("images_3d")
    every, count = listed_formats(t, MemFlags.READ_ONLY, kind), t.output(4)
    room = t.output(8 * (entries := len(every) + 50))
    t.call("clGetSupportedImageFormats", t.context, MemFlags.READ_ONLY, kind, entries, room, count)
    t.expect_number("the count of formats", t.number(count), len(every))
    words = t.numbers(room[: 8 * len(every)], 4)
    found = zip(words[::2], words[1::2], strict=True)
    t.expect_answers(sorted(found) == sorted(every), "the list has other formats than before")
