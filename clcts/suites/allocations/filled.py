"""Objects are filled, used by one kernel together, and checked, all a band at a time.

So the host needs little memory of its own, however large they are.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from clcts.harness import (
    PIXEL_SIZE,
    Bytes,
    Fixture,
    HostMemory,
    Info,
    MemFlags,
    MemType,
    Shape,
    Source,
    Tag,
    axes,
)

from . import suite

OBJECTS = {"single": 1, "multiple": 8}
DEFAULT_BYTES = 128 << 20
BAND_BYTES = 1 << 20
STEPS = 8
# A driver may keep memory for each transfer, even a blocking one, until its queue is finished.
BANDS_PER_FINISH = 256

_BODIES = {
    "buffer": ("global uint4 *", "{name}[get_global_id(0)] ^= {n} * 0x01010101u + 0x11111111u;"),
    "image2d_read": ("read_only image2d_t ", "band[{n} * size + i] = read_imageui({name}, at);"),
    "image2d_write": ("write_only image2d_t ", "write_imageui({name}, at, band[{n} * size + i]);"),
}


@cache
def _source(kind: str, count: int) -> Source:
    parameter, line = _BODIES[kind]
    objects = "".join(f"{parameter}object{n}, " for n in range(count))
    lines = "".join(f"    {line.format(name=f'object{n}', n=n)}\n" for n in range(count))
    return Source(f"""
kernel void touch({objects}global uint4 *band, int top)
{{
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    size_t size = get_global_size(0) * get_global_size(1);
    int2 at = (int2)(get_global_id(0), top + get_global_id(1));
{lines}}}
""")


class Bands:
    """The data of each band of each object. All are cut from one array, at different places."""

    def __init__(self, t: Fixture, objects: int, size: int, band: int) -> None:
        self._t, self._objects, self.band, self.count = t, objects, band, size // band
        self._model = t.random(band + objects * self.count * PIXEL_SIZE)
        self._host = t.host(self._model)

    def __iter__(self) -> Iterator[int]:
        for number in range(self.count):
            self._t.progress()
            if number and not number * self._objects % BANDS_PER_FINISH:
                self._t.queue.finish()
                self._t.spare_the_host()
            yield number

    def _span(self, thing: int, number: int) -> slice:
        start = (number * self._objects + thing) * PIXEL_SIZE
        return slice(start, start + self.band)

    def model(self, thing: int, number: int) -> Bytes:
        return self._model[self._span(thing, number)]

    def host(self, thing: int, number: int) -> HostMemory:
        return self._host[self._span(thing, number)]


def _buffers(t: Fixture, count: int, size: int, blocking: bool) -> None:
    bands = Bands(t, count, size, min(BAND_BYTES, size // PIXEL_SIZE * PIXEL_SIZE))
    size = bands.count * bands.band
    buffers = [t.buffer(size=size) for _ in range(count)]
    for number in bands:
        for n, buffer in enumerate(buffers):
            t.queue.write(buffer, bands.host(n, number), number * bands.band, blocking=blocking)
    t.queue.launch(t.kernel(_source("buffer", count), "touch"), [*buffers, None, 0], size // 16)
    for number in bands:
        for n, buffer in enumerate(buffers):
            at, model = number * bands.band, bands.model(n, number) ^ np.uint8(0x11 + n)
            t.expect_contents(buffer, model, f"buffer {n} from byte {at}", offset=at)


def _images(
    t: Fixture, count: int, size: int, blocking: bool, kind: str, widest: int = 16384
) -> None:
    width = min(t.query(t.device_id, Info.DEVICE_IMAGE2D_MAX_WIDTH), widest, size // 1024)
    most_rows = int(t.query(t.device_id, Info.DEVICE_IMAGE2D_MAX_HEIGHT))
    row, is_read = int(width) * PIXEL_SIZE, kind == "image2d_read"
    rows = max(min(BAND_BYTES, size // 8) // row, 1)
    bands = Bands(t, count, min(size, most_rows * row), rows * row)
    shape = Shape(MemType.IMAGE2D, int(width), bands.count * rows)
    flags = MemFlags.READ_ONLY if is_read else MemFlags.WRITE_ONLY
    images = [t.context.image(flags, shape) for _ in range(count)]
    between, kernel = t.buffer(size=count * bands.band), t.kernel(_source(kind, count), "touch")

    def box(number: int) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
        return (0, number * rows, 0), (shape.width, rows, 1)

    for number in bands:
        for n, image in enumerate(images):
            if is_read:
                t.queue.write_image(
                    image, bands.host(n, number), blocking=blocking, box=box(number)
                )
            else:
                t.queue.write(between, bands.host(n, number), n * bands.band, blocking=blocking)
        if not is_read:
            t.queue.launch(kernel, [*images, between, number * rows], (shape.width, rows))
    for number in bands:
        if is_read:
            t.queue.launch(kernel, [*images, between, number * rows], (shape.width, rows))
        for n, image in enumerate(images):
            model, what = bands.model(n, number), f"image {n} from row {number * rows}"
            if is_read:
                t.expect_contents(between, model, what, offset=n * bands.band)
                continue
            with t.scope():
                t.queue.read_image(image, got := t.poisoned(model), box=box(number))
                t.expect_equal(got, model, what)


Filler = Callable[[Fixture, int, int, bool], None]

KINDS: dict[str, Filler] = {
    "buffer": _buffers,
    "image2d_read": partial(_images, kind="image2d_read"),
    "image2d_write": partial(_images, kind="image2d_write"),
}


def _fill(t: Fixture, kind: str, count: int, total: int, blocking: bool) -> None:
    """Tries smaller sizes while the driver runs out of memory, down to an eighth."""
    if kind != "buffer":
        t.need("images")
    if kind == "image2d_write":
        count = min(count, int(t.query(t.device_id, Info.DEVICE_MAX_WRITE_IMAGE_ARGS)) or 1)
    t.kernel(_source(kind, count), "touch")
    size = min(min(total, t.room() - count * BAND_BYTES) // count, t.device.max_allocation)
    for step in range(STEPS, 1, -1):
        if t.fits(partial(KINDS[kind], t, count, size * step // STEPS, blocking)):
            if step < STEPS or total > DEFAULT_BYTES:
                t.note(f"reached {count} of up to {size * step // STEPS >> 20} MiB")
            return
    KINDS[kind](t, count, size // STEPS, blocking)


@suite.test(Tag.KHRONOS, each=[*KINDS], name="test_{}", cases=axes(objects=OBJECTS), effort=300)
def _blocking(t: Fixture, kind: str, objects: int) -> None:
    """Objects of 128 MiB in all, filled by blocking writes, keep every byte apart."""
    _fill(t, kind, objects, DEFAULT_BYTES, True)


@suite.test(
    Tag.KHRONOS, each=[*KINDS], name="test_{}_non_blocking", cases=axes(objects=OBJECTS), effort=300
)
def _non_blocking(t: Fixture, kind: str, objects: int) -> None:
    """Objects of 128 MiB in all, filled by writes that nothing waits for, keep every byte apart."""
    _fill(t, kind, objects, DEFAULT_BYTES, False)


@suite.test(
    cases=axes(kind=("image2d_read", "image2d_write"), width=(251, 2039)),
    needs=["images"],
    effort=300,
)
def test_tall_images(t: Fixture, kind: str, width: int) -> None:
    """An image of 64 MiB that is square, or as tall as may be, keeps every byte apart."""
    size = min(DEFAULT_BYTES // 2, t.room() // 2, t.device.max_allocation)
    if not t.fits(partial(_images, t, 1, size, True, kind, width)):
        t.skip("the driver ran out of memory")


@suite.test(cases=axes(kind=[*KINDS], objects=OBJECTS), large=True)
def test_allocation_large(t: Fixture, kind: str, objects: int) -> None:
    """The largest allocation, and as much memory as is safe to take, keep every byte apart."""
    _fill(t, kind, objects, t.device.global_memory, True)
