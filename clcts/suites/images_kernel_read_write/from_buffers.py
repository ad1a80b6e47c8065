"""cl_ext_image_from_buffer: an image of any type in a buffer."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    Buffer,
    Error,
    Fixture,
    Format,
    Image,
    Info,
    Matrix,
    MemFlags,
    MemType,
    Tag,
    Twin,
    any_box,
    axes,
    expect_reads,
)
from clcts.harness.support import (
    ACCESS_FLAGS,
    UNORM_BYTES,
    any_shape,
    laid_out,
    listed_format,
    sections,
)

from . import suite
from .requirements import (
    ACCESS,
    BASE_ALIGNMENT,
    CASES,
    EVERY_FORMAT,
    ROW_ALIGNMENT,
    SIZE,
    SLICE_ALIGNMENT,
    aligned_pitches,
    required,
)


def _test(upstream: str, cases: Matrix = CASES) -> Callable[[Callable[..., None]], object]:
    needs = ["cl_ext_image_requirements_info", "cl_ext_image_from_buffer"]
    name = f"test_{upstream.lower()}"
    return suite.test(Tag.KHRONOS, name=name, upstream=upstream, cases=cases, needs=needs)


def _in_buffer(t: Fixture, kind: MemType, access: str, pixel: Format) -> tuple[Twin, Buffer]:
    shape, flags = any_shape(t, kind, listed_format(t, kind, pixel, access)), ACCESS_FLAGS[access]
    shape = replace(shape, unused=t.rng.choice([0, 20]))
    model, pitches = t.texels(shape, shape.pixel), aligned_pitches(t, shape, flags, 1)
    data = laid_out(model, pitches)
    size = max(int(required(t, SIZE, shape, flags, pitches)), len(data))
    buffer = t.buffer(holding=np.resize(data, size))
    return Twin(t, t.context.image(flags, shape, pitches=pitches, buffer=buffer), model), buffer


@_test("memInfo_image_from_buffer_positive")
def _names_buffer(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """The image names its buffer."""
    twin, buffer = _in_buffer(t, kind, access, format)
    t.expect_info(twin.image, Info.MEM_ASSOCIATED_MEMOBJECT, buffer)


@_test("imageInfo_image_from_buffer_positive")
def _tells_pitches(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """The image tells the pitches that it was given."""
    image = _in_buffer(t, kind, access, format)[0].image
    t.expect_info(image, Info.IMAGE_SLICE_PITCH, image.pitches[1])
    if image.pitches[0]:
        t.expect_info(image, Info.IMAGE_ROW_PITCH, image.pitches[0])


@_test("image_from_buffer_read_positive")
def _fills_buffer(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """A kernel finds the buffer's data in the image, and a fill of that is found in the buffer."""
    twin, buffer = _in_buffer(t, kind, access, format)
    if access != "write_only":
        expect_reads(twin)
    twin.fill(any_box(t, twin.shape), t.colours(format, 1, beyond=False)[0])
    got = t.read(buffer, laid_out(twin.model, twin.image.pitches))
    t.expect_texels(got, twin.model, "the buffer", layout=twin.shape.layout(*twin.image.pitches))


@_test("image_from_buffer_fill_positive", EVERY_FORMAT)
def _sees_buffer(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """What a write or a fill gives the buffer is found in the image, and in a copy of that."""
    twin, buffer = _in_buffer(t, kind, access, format)
    pixel = twin.shape.pixel
    other = Twin.of(t, t.texels(twin.shape, pixel), ACCESS_FLAGS[access])
    twin.expect()
    for way in "write", "fill":
        if way == "write":
            twin.model.data[:] = t.texels(twin.shape, pixel).data
            t.queue.write(buffer, t.host(laid_out(twin.model, twin.image.pitches)))
        else:
            twin.model.data[:] = t.rng.randint(0x10, 0x70)  # an ordinary number in any float
            t.queue.fill(buffer, t.host(twin.model.data[:1]))
        t.queue.finish()
        other.copy(twin, twin.whole, (0, 0, 0))
        twin.expect(f"after a {way} of its buffer, the image")
        other.expect(f"after a {way} of the source's buffer, the target of a copy")


@_test("image_from_small_buffer_negative")
def _too_small(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """A buffer that is too small for the texels is refused."""
    image = _in_buffer(t, kind, access, format)[0].image
    small = t.buffer(size=image.shape.size // 2)
    with t.expect_error(Error.INVALID_IMAGE_SIZE, "clCreateImage", sections.CREATING_IMAGES):
        t.context.image(ACCESS_FLAGS[access], image.shape, pitches=image.pitches, buffer=small)


WRONG = {"row": ROW_ALIGNMENT, "slice": SLICE_ALIGNMENT, "base": BASE_ALIGNMENT}


def _refuses_misaligned(t: Fixture, wrong: int, image: Image, flags: MemFlags) -> bool:
    """Makes an image like this one, but off by a texel or a row, or by a byte if that would still
    be aligned. Returns false if it cannot lack the alignment."""
    shape, (row, layer) = image.shape, image.pitches
    alignment = required(t, wrong, shape, flags)
    if alignment == 1 or not {ROW_ALIGNMENT: row, SLICE_ALIGNMENT: layer}.get(wrong, True):
        return False
    unit = row if wrong == SLICE_ALIGNMENT else shape.pixel.size
    step = unit if unit % alignment else 1
    if wrong == ROW_ALIGNMENT:
        row, layer = row + step, layer // row * (row + step)
    layer += step if wrong == SLICE_ALIGNMENT else 0
    host = t.host(
        t.random(4 * image.parent.size if image.parent else 0),
        step if wrong == BASE_ALIGNMENT else 0,
    )
    buffer = t.context.buffer(MemFlags.USE_HOST_PTR, len(host), host)
    # A pitch must also be a whole number of texels or rows.
    also = [Error.INVALID_IMAGE_DESCRIPTOR] if step != unit and wrong != BASE_ALIGNMENT else []
    with t.expect_error(
        Error.INVALID_IMAGE_FORMAT_DESCRIPTOR, "clCreateImage", sections.CREATING_IMAGES, also=also
    ):
        t.context.image(flags, shape, pitches=(row, layer), buffer=buffer)
    return True


@_test("image_from_buffer_alignment_negative", axes(wrong=WRONG, kind=IMAGE_TYPES))
def _misaligned(t: Fixture, wrong: int, kind: MemType) -> None:
    """A pitch or a host pointer without the required alignment is refused, in each format."""
    listed_format(t, kind, UNORM_BYTES, "read_only")
    refused = []
    for pixel in FORMATS:
        if usable := [x for x in ACCESS if t.context.has_format(ACCESS_FLAGS[x], kind, pixel)]:
            access = t.rng.choice(usable)
            with t.scope():
                image = _in_buffer(t, kind, access, pixel)[0].image
                refused.append(_refuses_misaligned(t, wrong, image, ACCESS_FLAGS[access]))
    if not any(refused):
        t.skip("such an image cannot lack this alignment")
