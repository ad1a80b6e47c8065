"""Images that hold every code of a format."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clcts.harness.cl.enums import MemFlags, MemType
from clcts.harness.cl.outcomes import named
from clcts.harness.fixture import Fixture
from clcts.harness.values.data import Array
from clcts.harness.values.elements import UINT
from clcts.harness.values.images.formats import Format
from clcts.harness.values.images.sampling import Sampling
from clcts.harness.values.images.shape import Shape
from clcts.harness.values.numeric.draws import edge_values
from clcts.harness.values.numeric.floats import is_subnormal

from .launches import expect_reads, whole_points
from .making import listed_format
from .twin import Twin

_WIDTH = 256
CODE_KINDS = ("ordinary", "tiny", "infinite")


def _codes(t: Fixture, pixel: Format, values: str) -> Array:
    bits = int(pixel.bits.max())
    if bits <= 16:
        codes = np.arange(1 << bits).astype(f"u{pixel.dtype.itemsize}").view(pixel.dtype)
    else:
        powers = np.uint32(1) << np.arange(32, dtype=np.uint32)
        some = [powers, powers - 1, ~powers, t.array(UINT, 2048), t.array(UINT, 64) & 0x807FFFFF]
        codes = np.concatenate([*some, edge_values(np.dtype("f4")).view("u4")]).view(pixel.dtype)
    if pixel.dtype.kind != "f":
        return codes if values == "ordinary" else t.skip("only floats have such values")
    if values == "infinite":
        t.need("fp32_infinities")
    is_tiny, is_infinite = is_subnormal(codes), ~np.isfinite(codes)
    chosen = {"ordinary": ~is_tiny & ~is_infinite, "tiny": is_tiny, "infinite": is_infinite}
    return np.asarray(codes[chosen[values]])


def every_code(t: Fixture, pixel: Format, values: str) -> Twin:
    """`values` is `ordinary`, or for floats `tiny` or `infinite`. Each code of up to 10 bits is in
    every channel, and each of the others in one."""
    pixel = listed_format(t, MemType.IMAGE2D, pixel, "read_only")
    codes, channels = _codes(t, pixel, values), len(pixel.channels)
    count = len(codes) if len(codes) <= 1024 else -(-len(codes) // channels)
    shape = Shape(MemType.IMAGE2D, _WIDTH, -(-count // _WIDTH), pixel=pixel)
    starts = t.rng.randrange(len(codes)) + np.arange(channels) * (len(codes) // channels + 1)
    rows = codes[(np.arange(shape.count)[:, None] + starts - np.arange(channels)) % len(codes)]
    if pixel.has_fields:
        rows = rows % (pixel.highest + 1)
    model = replace(t.texels(shape, pixel), data=pixel.packed(rows))
    return Twin.of(t, model, MemFlags.READ_ONLY | MemFlags.COPY_HOST_PTR)


@named
def expect_every_code(
    t: Fixture, pixel: Format, values: str, how: Sampling | None = None, half: bool = False
) -> None:
    """A kernel reads all of such an image."""
    twin = every_code(t, pixel, values)
    expect_reads(twin, how, whole_points(twin, np.arange(twin.shape.count)), half=half)
