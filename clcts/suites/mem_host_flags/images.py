"""Host-access flags on images."""

from collections.abc import Callable
from dataclasses import replace

from clcts.harness import (
    PIXEL_SIZE,
    Bytes,
    Error,
    Fixture,
    Image,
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
from .access import ACCESS, BLOCKING, FORBID_READING, FORBID_WRITING, Use, refusals

SHAPES = {
    "1d": Shape(MemType.IMAGE1D, 200),
    "2d": Shape(MemType.IMAGE2D, 200, 80),
    "3d": Shape(MemType.IMAGE3D, 200, 80, 5),
    "1d_array": Shape(MemType.IMAGE1D_ARRAY, 200, 10),
    "2d_array": Shape(MemType.IMAGE2D_ARRAY, 200, 80, 3),
}
STORAGE = {"use_host_ptr": MemFlags.USE_HOST_PTR, "copy_host_ptr": MemFlags.COPY_HOST_PTR}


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
            for row, place in mapped.rows:
                if flags is MapFlags.READ:
                    t.expect_equal(row, data[place], "the map")
                else:
                    row.store(~data[place])
        return data if flags is MapFlags.READ else ~data

    return run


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
)
_INVALIDATE = _map(MapFlags.WRITE_INVALIDATE_REGION)
REFUSALS = refusals(
    [*USES, Use("map_invalidate", _MAP, sections.MAPPING_IMAGES, FORBID_WRITING, _INVALIDATE)]
)


@suite.test(
    Tag.KHRONOS,
    each=ACCESS,
    name="test_mem_host_{}_image",
    cases=axes(use=USES, shape=SHAPES, flags=STORAGE, blocking=BLOCKING),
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
    limited = t.image(shape, data, MemFlags.READ_WRITE | flags | access)
    free = t.image(shape, data, flags)
    expected = use.attempt(t, access, limited, free, data, blocking, code)

    t.queue.write_image(free, t.poisoned(expected))
    t.queue.copy_image(limited, free)
    t.expect_contents(free, expected, "the image")
