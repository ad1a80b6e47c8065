"""Kernels that have a work-item for each texel of an image."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from clcts.harness import (
    INT,
    TO_EDGE,
    Argument,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Shape,
    Source,
    Twin,
    Written,
)
from clcts.harness.support import (
    FOUR_UINTS,
    SAMPLERLESS,
    UINT_BYTES,
    ImageWords,
    formats_of,
    image_source,
    listed_format,
    need_access,
    when_written,
    whole_points,
)

from .images import FLAT, SOLID, USUAL, image_test

BYTES, SHORTS, FLOATS = USUAL
BOTH_ORDERS = formats_of("RGBA BGRA", "UNORM_INT8")


@cache
def _source(parameters: str, statement: str) -> Source:
    """The statement has the texel `at`, which is number `i`, and the sampler `how`."""
    return image_source(f"""
constant sampler_t how = {TO_EDGE.c_name};
kernel void each(int4 size, {parameters})
{{
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    size_t i = (at.z * size.y + at.y) * size.x + at.x;
    if (at.x < size.x && at.y < size.y) {{
        {statement};
    }}
}}""")


def _launch(t: Fixture, source: Source, shape: Shape, arguments: Sequence[Argument]) -> None:
    kernel = t.kernel(source, "each")
    across, down, _ = local = t.grid(kernel, (16, 2, 1), (1, 1, 1)).local
    items = -(-shape.width // across) * across, -(-shape.height // down) * down, shape.depth
    t.queue.launch(kernel, [INT.vector(4)(*shape.region, 0), *arguments], items, local=local)


def _twin(t: Fixture, shape: Shape, pixel: Format, access: str = "read_only") -> Twin:
    model = t.texels(shape, listed_format(t, shape.kind, pixel, access), tame=True)
    need_access(t, model.shape, access)
    flags = MemFlags.READ_ONLY if access == "read_only" else MemFlags.READ_WRITE
    return Twin.of(t, model, flags | MemFlags.COPY_HOST_PTR)


def _offered(t: Fixture, kind: MemType, formats: Sequence[Format], flags: MemFlags) -> list[Format]:
    """The embedded profile need not have BGRA, which comes after RGBA."""
    is_full, (first, *rest) = not t.device.has("embedded"), formats
    return [first, *(x for x in rest if is_full or t.context.has_format(flags, kind, x))]


def _expect_read(t: Fixture, twins: Sequence[Twin]) -> None:
    """One kernel reads the images, which have one size, each into a buffer of its own."""
    parameters, statements = [], []
    for n, twin in enumerate(twins):
        words = ImageWords.of(twin.shape)
        parameters.append(f"read_only {words.c_type} in{n}, global {words.colour} *out{n}")
        statements.append(f"out{n}[i] = {words.read(f'in{n}', 'at', 'how')}")
    points = whole_points(twins[0], np.arange(twins[0].shape.count))
    allowed = [twin.model.sampled(SAMPLERLESS, points) for twin in twins]
    outs = [t.buffer(MemFlags.COPY_HOST_PTR, unlike=one) for one in allowed]
    arguments = [x for twin, out in zip(twins, outs, strict=True) for x in (twin.image, out)]
    _launch(t, _source(", ".join(parameters), "; ".join(statements)), twins[0].shape, arguments)
    for n, (twin, out, one) in enumerate(zip(twins, outs, allowed, strict=True)):
        t.expect_colours(t.read(out, one), one, twin.model, SAMPLERLESS, points, f"a read of in{n}")


@image_test(
    {
        "readimage": (FLAT, BOTH_ORDERS),
        "readimage_int16": (FLAT, [SHORTS]),
        "readimage_fp32": (FLAT, [FLOATS]),
        "readimage3d": (SOLID, BOTH_ORDERS),
        "readimage3d_int16": (SOLID, [SHORTS]),
        "readimage3d_fp32": (SOLID, [FLOATS]),
        "image_r8": (FLAT, formats_of("R", "UNSIGNED_INT8")),
    }
)
def _read(t: Fixture, images: tuple[MemType, Sequence[Format]]) -> None:
    """Each item reads its texel."""
    kind, formats = images
    shape = Shape.of(kind, (64, 32, 8) if kind is SOLID else (128, 128, 1))
    for pixel in _offered(t, kind, formats, MemFlags.READ_ONLY):
        _expect_read(t, [_twin(t, shape, pixel)])


@image_test(
    {"image_param": FLAT},
    format=formats_of("RGBA", "UNORM_INT8 UNORM_INT16 FLOAT") + BOTH_ORDERS[1:],
)
def _read_in_turn(t: Fixture, kind: MemType, format: Format) -> None:
    """One kernel is given images of many sizes in turn."""
    for width in 64, 100, 128, 250, 17:
        _expect_read(t, [_twin(t, Shape(kind, width, t.rng.randint(9, 40)), format)])


@image_test({"mri_one": [BYTES] * 7, "mri_multiple": USUAL})
def _read_several(t: Fixture, formats: Sequence[Format]) -> None:
    """One kernel reads several images."""
    _expect_read(t, [_twin(t, Shape(FLAT, 96, 50), pixel) for pixel in formats])


@image_test(
    {"writeimage": BOTH_ORDERS, "writeimage_int16": [SHORTS], "writeimage_fp32": [FLOATS]},
    flags=(MemFlags.WRITE_ONLY, MemFlags.READ_WRITE),
)
def _written(t: Fixture, formats: Sequence[Format], flags: MemFlags) -> None:
    """Each item writes its texel."""
    shape = Shape(FLAT, 128, 128)
    source = _source(
        "write_only image2d_t to, global const float4 *from", "write_imagef(to, at.xy, from[i])"
    )
    for pixel in _offered(t, FLAT, formats, MemFlags.WRITE_ONLY):
        twin = Twin.of(t, t.texels(shape, listed_format(t, FLAT, pixel, "write_only")), flags)
        colours = t.colours(pixel, shape.count, beyond=False)
        _launch(t, source, shape, [twin.image, t.buffer(holding=colours)])
        twin.expect(written=Written(np.arange(shape.count), colours, when_written(pixel, colours)))


@image_test(
    {
        "imagedim_pow2": [(2**x, 2**y) for x in range(0, 12, 2) for y in range(0, 12 - x, 3)],
        "imagedim_non_pow2": [
            (2**x + d, 2 ** (12 - x) - d) for x in range(2, 11, 2) for d in (-1, 1)
        ],
        "imagenpot": [(2**x + 1, 2**x - 1) for x in range(1, 9)],
    }
)
def _sizes(t: Fixture, sizes: Sequence[tuple[int, int]]) -> None:
    """A kernel copies one image to another, for many widths and heights."""
    source = _source(
        "read_only image2d_t from, write_only image2d_t to",
        "write_imagef(to, at.xy, read_imagef(from, how, at.xy))",
    )
    for size in sizes:
        with t.scope():
            shape = Shape(FLAT, *size)
            first, second = _twin(t, shape, BYTES), _twin(t, shape, BYTES, "write_only")
            _launch(t, source, shape, [first.image, second.image])
            second.model.data[:] = first.model.data
            second.expect()


@image_test(
    {
        "image_multipass_integer_coord": "at.xy",
        "image_multipass_float_coord": "convert_float2(at.xy) + 0.5f",
    }
)
def _in_passes(t: Fixture, place: str) -> None:
    """Two images take turns to be read and written, as a sum of others builds up in them."""
    source = _source(
        "read_only image2d_t sum, read_only image2d_t more, write_only image2d_t to",
        f"write_imageui(to, at.xy, read_imageui(sum, how, {place}) / 2"
        f" + read_imageui(more, how, {place}) / 2)",
    )
    shape = Shape(FLAT, 100, 70)
    first, second = (_twin(t, shape, UINT_BYTES, "write_only") for _ in range(2))
    for more in [_twin(t, shape, UINT_BYTES) for _ in range(8)]:
        _launch(t, source, shape, [first.image, more.image, second.image])
        second.model.data[:] = first.model.data // 2 + more.model.data // 2
        first, second = second, first
    first.expect("the sum")


@image_test({"rw_image_access_qualifier": FOUR_UINTS})
def _in_place(t: Fixture, pixel: Format) -> None:
    """Each item changes its texel twice, with an image fence between."""
    twin = _twin(t, Shape(FLAT, 100, 70), pixel, "read_write")
    source = _source(
        "read_write image2d_t image",
        """write_imageui(image, at.xy, ~read_imageui(image, at.xy));
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
        write_imageui(image, at.xy, read_imageui(image, at.xy) ^ 0x0F0F0F0F)""",
    )
    _launch(t, source, twin.shape, [twin.image])
    twin.model.data[:] = ~twin.model.data ^ 0x0F
    twin.expect()
