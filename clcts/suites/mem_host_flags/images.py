"""Host-access flags on images."""

from collections.abc import Callable
from dataclasses import replace

from clcts.harness import (
    PIXEL_SIZE,
    Bytes,
    Error,
    Fixture,
    Image,
    Info,
    MapFlags,
    MemFlags,
    MemType,
    Shape,
    Tag,
    axes,
    repeated,
)
from clcts.harness.support import sections

from . import suite
from .access import ACCESS, BLOCKING, FORBID_READING, FORBID_WRITING, Use, expect_in_place, refusals

SHAPES = {
    "1d": Shape(MemType.IMAGE1D, 200),
    "2d": Shape(MemType.IMAGE2D, 200, 80),
    "3d": Shape(MemType.IMAGE3D, 200, 80, 5),
    "1d_array": Shape(MemType.IMAGE1D_ARRAY, 200, 10),
    "2d_array": Shape(MemType.IMAGE2D_ARRAY, 200, 80, 3),
}
STORAGE = {"use_host_ptr": MemFlags.USE_HOST_PTR, "copy_host_ptr": MemFlags.COPY_HOST_PTR}
# What a descriptor holds for the extents that the image's type lacks.
UNUSED_EXTENTS = {"image_height": 1, "image_depth": 1, "image_array_size": 10}


def _read(t: Fixture, image: Image, data: Bytes, blocking: bool) -> Bytes:
    host = t.poisoned(data)
    t.queue.read_image(image, host, blocking=blocking, event=True).wait()
    t.expect_equal(host, data, "the read")
    return data


def _write(t: Fixture, image: Image, data: Bytes, blocking: bool) -> Bytes:
    t.queue.write_image(image, t.host(~data), blocking=blocking)
    return ~data


def _map(flags: MapFlags) -> Callable[[Fixture, Image, Bytes, bool], Bytes]:
    def run(t: Fixture, image: Image, data: Bytes, blocking: bool) -> Bytes:
        with t.queue.map_image(image, flags, blocking=blocking, event=True) as mapped:
            mapped.event.wait()
            expect_in_place(t, mapped.memory, image)
            for row, place in mapped.rows:
                if flags is not MapFlags.WRITE_INVALIDATE_REGION:
                    t.expect_equal(row, data[place], "the map")
                if flags is not MapFlags.READ:
                    row.store(~data[place])
        return data if flags is MapFlags.READ else ~data

    return run


def _map_part(t: Fixture, image: Image, data: Bytes, blocking: bool) -> Bytes:
    """The middle of the first row, for writing if the host may only write."""
    is_write_only = t.query(image, Info.MEM_FLAGS) & MemFlags.HOST_WRITE_ONLY
    flags, box = MapFlags.WRITE if is_write_only else MapFlags.READ, ((10, 0, 0), (60, 1, 1))
    span = slice(10 * PIXEL_SIZE, 70 * PIXEL_SIZE)
    with t.queue.map_image(image, flags, blocking=blocking, event=True, box=box) as mapped:
        mapped.event.wait()
        expect_in_place(t, mapped.memory, image, span.start)
        t.expect_equal(mapped.memory, data[span], "the map")
    return data


def _copy_into(t: Fixture, image: Image, data: Bytes, blocking: bool) -> Bytes:
    t.queue.copy_image(t.image(image.shape, ~data, MemFlags.COPY_HOST_PTR), image)
    return ~data


def _fill(t: Fixture, image: Image, data: Bytes, blocking: bool) -> Bytes:
    pixel = t.random(PIXEL_SIZE)
    t.queue.fill_image(image, t.host(pixel))
    return repeated(pixel, len(data))


_MAP = "clEnqueueMapImage"
USES = (
    Use("read", "clEnqueueReadImage", sections.IMAGE_TRANSFERS, FORBID_READING, _read),
    Use("map_read", _MAP, sections.MAPPING_IMAGES, FORBID_READING, _map(MapFlags.READ)),
    Use("write", "clEnqueueWriteImage", sections.IMAGE_TRANSFERS, FORBID_WRITING, _write),
    Use("map_write", _MAP, sections.MAPPING_IMAGES, FORBID_WRITING, _map(MapFlags.WRITE)),
    Use("fill", "clEnqueueFillImage", sections.FILLING_IMAGES, MemFlags.NONE, _fill),
    Use("copy_into", "clEnqueueCopyImage", sections.IMAGE_TRANSFERS, MemFlags.NONE, _copy_into),
)
_PART = Use("map_part", _MAP, sections.MAPPING_IMAGES, MemFlags.HOST_NO_ACCESS, _map_part)
_INVALIDATE = _map(MapFlags.WRITE_INVALIDATE_REGION)
REFUSALS = refusals(
    [*USES, Use("map_invalidate", _MAP, sections.MAPPING_IMAGES, FORBID_WRITING, _INVALIDATE)]
)


@suite.test(
    Tag.KHRONOS,
    each=ACCESS,
    name="test_mem_host_{}_image",
    cases=axes(use=[*USES, _PART], shape=SHAPES, flags=STORAGE, blocking=BLOCKING),
    needs=["images"],
)
def _image(
    t: Fixture, access: MemFlags, use: Use[Image], shape: Shape, flags: MemFlags, blocking: bool
) -> None:
    """What the flag allows works; the rest is refused and changes nothing."""
    _try(t, access, use, shape, flags, blocking, None)


@suite.test(
    Tag.VALIDATION, cases=axes(rule=REFUSALS, shape=SHAPES, blocking=BLOCKING), needs=["images"]
)
def test_mem_host_image_errors(
    t: Fixture, rule: tuple[Use[Image], MemFlags], shape: Shape, blocking: bool
) -> None:
    """What a flag forbids gives CL_INVALID_OPERATION, on an image of any type."""
    small = replace(shape, width=20)
    _try(t, rule[1], rule[0], small, MemFlags.COPY_HOST_PTR, blocking, Error.INVALID_OPERATION)


@suite.test(cases=axes(access=ACCESS, shape=SHAPES), needs=["images"])
def test_mem_host_flags_spare_buffer_image_copies(
    t: Fixture, access: MemFlags, shape: Shape
) -> None:
    """Data goes from a buffer to an image and on to a buffer, though all three have the flag."""
    small, flags = replace(shape, width=20), MemFlags.COPY_HOST_PTR | access
    data = t.random(small.size)
    image, target = t.image(small, ~data, flags), t.buffer(flags, unlike=data)

    t.queue.copy_image(t.buffer(flags, holding=data), image)
    t.queue.copy_image(image, target)

    seen = t.buffer(unlike=data)
    t.queue.copy(target, seen)
    t.expect_contents(seen, data)


def _limited(t: Fixture, shape: Shape, data: Bytes, flags: MemFlags) -> Image:
    used, host = shape.descriptor().fields, t.host(data)
    unused = {name: extent for name, extent in UNUSED_EXTENTS.items() if name not in used}
    descriptor = shape.descriptor(0, 0, None, **unused)
    image = t.context.image_by("clCreateImage", shape, flags, shape.format(), descriptor, host)
    image.adopt(flags, host)
    return image


def _try(
    t: Fixture,
    access: MemFlags,
    use: Use[Image],
    shape: Shape,
    flags: MemFlags,
    blocking: bool,
    code: Error | None,
) -> None:
    data = t.random(shape.size)
    free = t.image(shape, data, flags)
    limited = _limited(t, shape, data, MemFlags.READ_WRITE | flags | access)
    expected = use.attempt(t, access, limited, free, data, blocking, code)

    t.queue.write_image(free, t.poisoned(expected))
    t.queue.copy_image(limited, free)
    t.expect_contents(free, expected, "the image")
