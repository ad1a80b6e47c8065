"""Host-access flags on images."""

from collections.abc import Callable

from clcts.harness import (
    PIXEL_SIZE,
    Bytes,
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

from . import suite
from .access import ACCESS, BLOCKING, FORBID_READING, FORBID_WRITING, Use

SHAPES = {
    "1d": Shape(MemType.IMAGE1D, 200),
    "2d": Shape(MemType.IMAGE2D, 200, 80),
    "3d": Shape(MemType.IMAGE3D, 200, 80, 5),
    "1d_array": Shape(MemType.IMAGE1D_ARRAY, 200, 10),
    "2d_array": Shape(MemType.IMAGE2D_ARRAY, 200, 80, 3),
}
STORAGE = {"use_host_ptr": MemFlags.USE_HOST_PTR, "copy_host_ptr": MemFlags.COPY_HOST_PTR}
TRANSFERS = "Reading, Writing and Copying Image Objects"
MAPPING = "Mapping Image Objects"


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
    Use("read", "clEnqueueReadImage", TRANSFERS, FORBID_READING, _read),
    Use("map_read", _MAP, MAPPING, FORBID_READING, _map(MapFlags.READ)),
    Use("write", "clEnqueueWriteImage", TRANSFERS, FORBID_WRITING, _write),
    Use("map_write", _MAP, MAPPING, FORBID_WRITING, _map(MapFlags.WRITE)),
    Use("fill", "clEnqueueFillImage", "Filling Image Objects", MemFlags.NONE, _fill),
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
    """What the flag allows works; the rest gives CL_INVALID_OPERATION and changes nothing."""
    data = t.random(shape.size)
    limited = t.image(shape, data, MemFlags.READ_WRITE | flags | access)
    free = t.image(shape, data, flags)
    expected = use.attempt(t, access, limited, free, data, blocking)

    t.queue.write_image(free, t.poisoned(expected))
    t.queue.copy_image(limited, free)
    t.expect_contents(free, expected, "the image")
