"""The ways to make an image that holds a model's texels."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clcts.harness.cl.enums import Info, MemFlags, MemType
from clcts.harness.fixture import Fixture
from clcts.harness.objects.image import Image
from clcts.harness.values.data import Bytes
from clcts.harness.values.formats import Format
from clcts.harness.values.matrix import TAKES_HOST
from clcts.harness.values.shape import Shape
from clcts.harness.values.texels import Texels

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
    t.need(*["images_read_write"] * (access == "read_write"))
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
    return row, row * rows * shape.has_slices


def laid_out(t: Fixture, model: Texels, pitches: tuple[int, int]) -> Bytes:
    """The model's bytes among junk, with every row and slice padded in full."""
    shape = model.shape
    if not any(pitches):
        return model.data
    layout = shape.layout(*pitches)
    data = np.full(layout.pitches(shape.byte_region)[1] * shape.depth, 0x6B, np.uint8)
    layout.view(data, shape.byte_region)[:] = model.view(((0, 0, 0), shape.region))
    return data


def buffer_pitch_step(t: Fixture) -> int:
    """What the rows of a 2D image in a buffer must be a multiple of, in texels."""
    if t.device.level[0] != 2:
        t.need("cl_khr_image2d_from_buffer")
    return max(int(t.query(t.device_id, Info.DEVICE_IMAGE_PITCH_ALIGNMENT)), 1)


def make_image(
    t: Fixture, model: Texels, flags: MemFlags, pitches: tuple[int, int], in_buffer: bool
) -> Image:
    """The host-pointer flags are those of the buffer, for an image in one."""
    shape, data = model.shape, laid_out(t, model, pitches)
    storage = flags & (TAKES_HOST | MemFlags.ALLOC_HOST_PTR)
    t.fit(len(data))
    if in_buffer:
        buffer = t.buffer(storage, holding=data)
        return t.context.image(flags ^ storage, shape, pitches=pitches, buffer=buffer)
    if flags & TAKES_HOST:
        return t.context.image(flags, shape, t.host(data), pitches=pitches)
    image = t.context.image(flags, shape)
    t.queue.write_image(image, t.host(data))
    t.queue.finish()
    return image
