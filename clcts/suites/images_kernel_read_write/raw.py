"""cl_ext_image_raw10_raw12, whose texels share bytes."""

from dataclasses import replace

import numpy as np

from clcts.harness import (
    Array,
    Bytes,
    Filter,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Sampling,
    Shape,
    Tag,
    Twin,
    as_bytes,
    axes,
    expect_reads,
)
from clcts.harness.support import RAW_FORMATS, SAMPLINGS

from . import suite

BITS = dict(zip(RAW_FORMATS, (10, 12), strict=True))


def packed(codes: Array, bits: int) -> Bytes:
    """The high bytes of a few texels, and then a byte with their low bits, the first's lowest."""
    low = bits - 8
    groups = codes.reshape(-1, 8 // low).astype(np.int64)
    rests = (groups % (1 << low) << low * np.arange(8 // low)).sum(axis=1)
    return as_bytes(np.column_stack([groups >> low, rests]).astype(np.uint8))


@suite.test(
    Tag.KHRONOS,
    cases=axes(raw=RAW_FORMATS, sampler=[how for how in SAMPLINGS if how.filter is Filter.NEAREST]),
    needs=["cl_ext_image_raw10_raw12"],
)
def test_cl_ext_image_raw10_raw12(t: Fixture, raw: Format, sampler: Sampling) -> None:
    """A read gives all the bits of a densely packed texel.

    The image is made from such texels, or written from padded rows.
    """
    shape = Shape(MemType.IMAGE2D, 4 * t.rng.randint(4, 16), t.rng.randint(5, 20), pixel=raw)
    model = t.texels(shape, raw)
    codes = model.codes() % (1 << BITS[raw])
    rows = packed(codes, BITS[raw]).reshape(shape.height, -1)
    made = t.context.image(MemFlags.READ_ONLY | MemFlags.COPY_HOST_PTR, shape, t.host(rows))
    written, pitch = t.context.image(MemFlags.READ_ONLY, shape), shape.byte_region[0] + 8
    padded = t.random(shape.height * pitch).reshape(shape.height, pitch)
    padded[:, : rows.shape[1]] = rows
    t.queue.write_image(written, t.host(padded), pitches=(pitch, 0))
    for image in made, written:
        twin = Twin(t, image, replace(model, data=as_bytes(codes)))
        expect_reads(twin, sampler)
        if sampler.is_exact:
            expect_reads(twin, sampler, whole=True)
