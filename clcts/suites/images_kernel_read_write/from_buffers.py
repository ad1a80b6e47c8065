"""cl_ext_image_from_buffer: an image of any type in a buffer."""

from collections.abc import Callable

import numpy as np

from clcts.harness import (
    IMAGE_TYPES,
    Buffer,
    Error,
    Fixture,
    Format,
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
    BASE_ALIGNMENT,
    CASES,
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
    model, pitches = t.texels(shape, pixel), aligned_pitches(t, shape, flags, 1)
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
def _sees_buffer(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """The host and a kernel find the buffer's data in the image, also after it is written anew."""
    twin, buffer = _in_buffer(t, kind, access, format)
    twin.expect()
    twin.model.data[:] = t.texels(twin.shape, format).data
    t.queue.write(buffer, t.host(laid_out(twin.model, twin.image.pitches)))
    twin.expect("after a write to its buffer, the image")
    if access == "read_only":
        expect_reads(twin)


@_test("image_from_buffer_fill_positive")
def _fills_buffer(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """A fill of the image is found in the buffer."""
    twin, buffer = _in_buffer(t, kind, access, format)
    twin.fill(any_box(t, twin.shape), t.colours(format, 1, beyond=False)[0])
    got = t.read(buffer, laid_out(twin.model, twin.image.pitches))
    t.expect_texels(got, twin.model, "the buffer", layout=twin.shape.layout(*twin.image.pitches))


@_test("image_from_small_buffer_negative")
def _too_small(t: Fixture, kind: MemType, access: str, format: Format) -> None:
    """A buffer that is too small for the texels is refused."""
    image = _in_buffer(t, kind, access, format)[0].image
    small = t.buffer(size=image.shape.size // 2)
    also = [] if t.device.has("opencl_3_1") else [Error.INVALID_IMAGE_DESCRIPTOR]
    with t.expect_error(
        Error.INVALID_IMAGE_SIZE, "clCreateImage", sections.CREATING_IMAGES, also=also
    ):
        t.context.image(ACCESS_FLAGS[access], image.shape, pitches=image.pitches, buffer=small)


WRONG = {"row": ROW_ALIGNMENT, "slice": SLICE_ALIGNMENT, "base": BASE_ALIGNMENT}


@_test("image_from_buffer_alignment_negative", axes(wrong=WRONG, kind=IMAGE_TYPES))
def _misaligned(t: Fixture, wrong: int, kind: MemType) -> None:
    """A pitch or a host pointer without the required alignment is refused."""
    image = _in_buffer(t, kind, "read_only", UNORM_BYTES)[0].image
    shape, (row, layer), flags = image.shape, image.pitches, MemFlags.READ_ONLY
    step = row if wrong == SLICE_ALIGNMENT else shape.pixel.size
    has_it = {ROW_ALIGNMENT: row, SLICE_ALIGNMENT: layer}.get(wrong, True)
    if not has_it or step % required(t, wrong, shape, flags) == 0:
        t.skip("such an image cannot lack this alignment")
    if wrong == ROW_ALIGNMENT:
        row, layer = row + step, layer // row * (row + step)
    layer += step if wrong == SLICE_ALIGNMENT else 0
    host = t.host(
        t.random(4 * image.parent.size if image.parent else 0),
        step if wrong == BASE_ALIGNMENT else 0,
    )
    buffer = t.context.buffer(MemFlags.USE_HOST_PTR, len(host), host)
    also = [Error.INVALID_IMAGE_DESCRIPTOR]
    with t.expect_error(
        Error.INVALID_IMAGE_FORMAT_DESCRIPTOR, "clCreateImage", sections.CREATING_IMAGES, also=also
    ):
        t.context.image(flags, shape, pitches=(row, layer), buffer=buffer)
