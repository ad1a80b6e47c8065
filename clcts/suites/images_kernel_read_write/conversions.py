"""Every code and every tie, read and written, also as half."""

import numpy as np

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    PLAIN,
    TO_EDGE,
    UINT,
    Addressing,
    Array,
    Filter,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Run,
    Sampling,
    Shape,
    Twin,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    CODE_KINDS,
    FLOAT_FORMATS,
    OWN_MEMORY_TYPES,
    RUNS,
    expect_every_code,
    listed_format,
    portable,
    writable,
)

from . import suite

FUNCTIONS = {"float": False, "half": True}
WIDTH = 256
MOST_CODES = 4096


@suite.test(cases=axes(values=CODE_KINDS, format=FORMATS), effort=10)
def test_read_every_code(t: Fixture, values: str, format: Format) -> None:
    """Every code of 16 bits or fewer is converted as the rules say, and a sample of the others."""
    expect_every_code(t, format, values, TO_EDGE)


@suite.test(cases=axes(format=FLOAT_FORMATS), needs=["fp16"], effort=10)
def test_read_every_code_as_half(t: Fixture, format: Format) -> None:
    """So it is by read_imageh."""
    expect_every_code(t, format, "ordinary", TO_EDGE, half=True)


HALF_SAMPLINGS = (
    Sampling(Addressing.CLAMP, Filter.NEAREST, False),
    Sampling(Addressing.REPEAT, Filter.LINEAR, True),
)


@suite.test(
    cases=axes(kind=OWN_MEMORY_TYPES, sampler=HALF_SAMPLINGS, format=FLOAT_FORMATS), needs=["fp16"]
)
def test_read_half(t: Fixture, kind: MemType, sampler: Sampling, format: Format) -> None:
    """read_imageh addresses and filters as read_imagef does."""
    (twin,) = PLAIN.twins(t, kind, format, "read_only", tame=not sampler.is_exact)
    expect_reads(twin, sampler, half=True)
    if sampler.is_exact:
        expect_reads(twin, sampler, half=True, whole=True)


@suite.test(cases=axes(kind=IMAGE_TYPES, format=FLOAT_FORMATS), needs=["fp16"])
def test_write_half(t: Fixture, kind: MemType, format: Format) -> None:
    """write_imageh converts as write_imagef does."""
    expect_writes(PLAIN.twins(t, kind, format, "write_only")[0], half=True)


@suite.test(
    cases=axes(access=("write_only", "read_write"), run=RUNS[:1] + RUNS[2:4], format=FORMATS)
)
def test_write_1d_buffer(t: Fixture, access: str, run: Run, format: Format) -> None:
    """A write to a 1D buffer image stores the converted colour."""
    for twin in run.twins(t, MemType.IMAGE1D_BUFFER, format, access):
        expect_writes(twin, access=access)


def _write_all(t: Fixture, pixel: Format, values: Array, half: bool) -> None:
    """Each value goes in every lane."""
    pixel = listed_format(t, MemType.IMAGE2D, pixel, "write_only")
    count = len(values)
    lanes = values[(np.arange(count)[:, None] + np.arange(4) * (count // 4 + 1)) % count]
    shape = Shape(MemType.IMAGE2D, WIDTH, -(-count // WIDTH), pixel=pixel)
    twin = Twin.of(t, t.texels(shape, pixel), MemFlags.WRITE_ONLY | MemFlags.COPY_HOST_PTR)
    colours = writable(pixel, lanes.astype(pixel.colour_dtype))
    expect_writes(twin, colours, np.arange(count), half=half)


def _around_codes(t: Fixture, pixel: Format) -> Array:
    """Colours at the codes, and on both sides of the ties between them."""
    if pixel.dtype.kind == "f":
        halves = (t.array(UINT, MOST_CODES) % 0x7BFF).astype(np.uint16)
        halves[: 1024 + 64 : 2] = np.arange(0, 1024 + 64, 2)
        low, high = ((halves + n).view(np.float16).astype(np.float32) for n in (0, 1))
        ties = ((low + high) / 2).view(np.uint32)
        values = np.concatenate([low, *((ties + n - 1).view(np.float32) for n in range(3))])
        return np.where(t.array(UINT, len(values)) & 1, values, -values)
    top = pixel.highest.max()
    codes = np.arange(-top if pixel.dtype.kind == "i" else 0, top + 1)
    if len(codes) > MOST_CODES:
        some = codes[t.array(UINT, MOST_CODES) % len(codes)]
        codes = np.concatenate([codes[:64], codes[-64:], np.arange(64), some])
    values = (codes[:, None] + [0, 0.39, 0.5, 0.61]).reshape(-1) / top
    if not pixel.is_srgb:
        return np.asarray(values)
    with np.errstate(divide="ignore"):
        return np.concatenate([values, portable.exp2(2.3 * portable.log2(values)), values / 12.92])


@suite.test(cases=axes(function=FUNCTIONS, format=FLOAT_FORMATS), effort=10)
def test_write_rounding(t: Fixture, function: bool, format: Format) -> None:
    """A colour is stored within 0.6 of a code, or as the nearest or the next smaller half."""
    _write_all(t, format, _around_codes(t, format), function)


@suite.test(cases=axes(format=[x for x in FORMATS if x.suffix != "f"]))
def test_write_saturation(t: Fixture, format: Format) -> None:
    """An integer beyond the format's range is stored as the nearest end of it."""
    powers = 2 ** np.arange(33, dtype=np.int64)
    values = (np.concatenate([powers, -powers, 3 * powers])[:, None] + [-1, 0, 1]).reshape(-1)
    limits = np.iinfo(format.colour_dtype)
    _write_all(t, format, np.clip(values, limits.min, limits.max), False)


SPECIALS = {
    "large": [1.0001, 1.5, 2, 129, 257, 65504, 65519, 65520, 65537, 2.0**31, 2.0**32, 1e20, 3e38],
    "infinite": [np.inf, 0.25],
    "nan": [np.nan, 0.25],
    "tiny": [0, 1e-45, 1e-39, 2e-38, 1e-10, 2.0**-25, 2.0**-24, 6e-5],
}


@suite.test(cases=axes(function=FUNCTIONS, values=SPECIALS, format=FLOAT_FORMATS))
def test_write_special(t: Fixture, function: bool, values: list[float], format: Format) -> None:
    """A normalised format saturates, and from 3.1 stores a NaN as 0. Others keep what they can."""
    if not np.isfinite(values).all():
        t.need("fp16_infinities" if function else "fp32_infinities")
    _write_all(t, format, np.tile([*values, *np.negative(values)], 5), function)
