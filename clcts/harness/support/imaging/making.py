"""The ways to make an image that holds a model's texels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clcts.harness.cases.matrix import TAKES_HOST
from clcts.harness.cl.enums import Error, Info, MemFlags, MemType
from clcts.harness.cl.outcomes import DriverError
from clcts.harness.fixture import Fixture
from clcts.harness.objects.image import Image
from clcts.harness.values.data import Bytes
from clcts.harness.values.images.formats import PIXEL_SIZE, RGBA_FORMATS, Format
from clcts.harness.values.images.shape import Shape
from clcts.harness.values.images.texels import Texels

ACCESS_FLAGS = {
    "read_only": MemFlags.READ_ONLY,
    "write_only": MemFlags.WRITE_ONLY,
    "read_write": MemFlags.READ_WRITE,
    "either": MemFlags.READ_WRITE,
}


def listed_format(t: Fixture, kind: MemType, pixel: Format, access: str = "either") -> Format:
    """The format as the driver lays it out. Skips unless it is listed for a kernel's access
    qualifier, or for `either` reading or writing."""
    t.need("images_3d" if kind is MemType.IMAGE3D else "images")
    if access == "read_write":
        t.need("images_read_write")
    flags = MemFlags.KERNEL_READ_AND_WRITE if access == "read_write" else ACCESS_FLAGS[access]
    if not t.context.has_format(flags, kind, pixel):
        t.skip("the device does not list this image format")
    if "x" not in pixel.channels:
        return pixel
    buffer = t.buffer(size=pixel.size) if kind is MemType.IMAGE1D_BUFFER else None
    probe = t.context.image(ACCESS_FLAGS[access], Shape(kind, 1, pixel=pixel), buffer=buffer)
    return replace(pixel, stores_x=t.query(probe, Info.IMAGE_ELEMENT_SIZE) == pixel.size)


def any_pitches(t: Fixture, shape: Shape, step: int = 1) -> tuple[int, int]:
    """Pitches with some padding, for making an image. Rows are a multiple of `step` texels."""
    row = -(-(shape.width + t.rng.randint(1, 9)) // step) * step * shape.pixel.size
    rows = shape.height + t.rng.randint(1, 3) if shape.rank == 3 else 1
    return row, (row * rows if shape.has_slices else 0)


def uneven_pitches(t: Fixture, shape: Shape) -> tuple[int, int]:
    """The rows are padded, or the slices, or both. The slice pitch may be left out."""
    tight, size = shape.byte_region[0], shape.pixel.size
    row = tight + size * t.rng.choice([t.rng.randint(1, 9), t.rng.randint(1, 64)])
    choices = [any_pitches(t, shape), (row, 0)]
    if shape.rank == 3:
        choices += [(row, row * shape.height), (tight, tight * (shape.height + 2))]
    return t.rng.choice(choices)


def tight_pitches(t: Fixture, shape: Shape) -> tuple[int, int]:
    """Pitches without padding, which may be given or left out."""
    row = shape.byte_region[0]
    layer = row * (shape.height if shape.rank == 3 else 1) if shape.has_slices else 0
    return t.rng.choice([(0, 0), (row, 0), (row, layer)])


def any_skew(t: Fixture, pixel: Format) -> int:
    """For the host's texels, which need only be aligned to one of them."""
    return t.rng.choice([0, 16, 48, pixel.size if pixel.size.bit_count() == 1 else 0])


def laid_out(model: Texels, pitches: tuple[int, int]) -> Bytes:
    """The model's bytes among junk, with every row and slice padded in full."""
    shape = model.shape
    layout = shape.layout(*pitches)
    size = layout.pitches(shape.byte_region)[1] * shape.depth
    if size == shape.size:
        return model.data
    data = np.full(size, 0x6B, np.uint8)
    layout.view(data, shape.byte_region)[:] = model.view(((0, 0, 0), shape.region))
    return data


def _has_2d_in_buffers(t: Fixture) -> bool:
    return t.device.level[0] == 2 or t.device.has("cl_khr_image2d_from_buffer")


def buffer_pitch_step(t: Fixture) -> int:
    """What the rows of a 2D image in a buffer must be a multiple of, in texels."""
    if not _has_2d_in_buffers(t):
        t.need("cl_khr_image2d_from_buffer")
    return max(int(t.query(t.device_id, Info.DEVICE_IMAGE_PITCH_ALIGNMENT)), 1)


def _in_buffer(
    t: Fixture, shape: Shape, flags: MemFlags, data: Bytes, pitches: tuple[int, int]
) -> Image:
    """The buffer may be longer than the image, and may have its access flag."""
    storage = flags & (TAKES_HOST | MemFlags.ALLOC_HOST_PTR)
    access = t.rng.choice([MemFlags.NONE, flags & (MemFlags.READ_ONLY | MemFlags.WRITE_ONLY)])
    if spare := t.rng.choice([0, t.rng.randint(1, 9)]):
        data = np.concatenate([data, t.random(spare * shape.pixel.size)])
    if storage & TAKES_HOST:
        texels = 0
        if storage & MemFlags.USE_HOST_PTR and _has_2d_in_buffers(t):
            texels = int(t.query(t.device_id, Info.DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT))
        host = t.host(data, alignment=texels * PIXEL_SIZE)
        buffer = t.context.buffer(storage | access, len(host), host)
    else:
        buffer = t.buffer(storage | access, holding=data)
    try:
        return t.context.image(flags ^ storage, shape, pitches=pitches, buffer=buffer)
    except DriverError as error:
        is_rare = shape.kind is MemType.IMAGE2D and shape.pixel not in RGBA_FORMATS
        refusals = Error.INVALID_IMAGE_FORMAT_DESCRIPTOR, Error.IMAGE_FORMAT_NOT_SUPPORTED
        if is_rare and error.code in refusals:
            t.skip("the device does not put 2D images of this format in a buffer")
        raise


def make_image(
    t: Fixture, model: Texels, flags: MemFlags, pitches: tuple[int, int], in_buffer: bool
) -> Image:
    """The host-pointer flags are those of the buffer, for an image in one."""
    shape, data = model.shape, laid_out(model, pitches)
    t.fit(len(data))
    if in_buffer:
        return _in_buffer(t, shape, flags, data, pitches)
    host = t.host(data, any_skew(t, shape.pixel))
    if flags & TAKES_HOST:
        return t.context.image(flags, shape, host, pitches=pitches)
    image = t.context.image(flags, shape)
    t.queue.write_image(image, host)
    t.queue.finish()
    return image
