"""The image model, against the specification's formulas written out one number at a time."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from clcts.harness import FORMATS, IMAGE_TYPES, Addressing, Filter, MemType, Sampling, Shape, Texels
from clcts.harness.support import (
    FLOAT_FORMATS,
    OWN_MEMORY_TYPES,
    SAMPLERLESS,
    SAMPLINGS,
    aimed_points,
    formats_of,
    when_written,
)
from clcts.harness.values.images.colours import CODE_REACH, FILL_REACH, decoded, nonlinear
from clcts.harness.values.images.sampling import FRACTIONS, in_texels, taps
from clcts.suites.images_kernel_read_write.raw import packed

SEEDS = st.integers(0, 2**32 - 1).map(np.random.default_rng)
SIDES = st.tuples(*[st.integers(2, 9)] * 3)


def one(names):
    return formats_of(*names.split())[0]


def read(pixel, words, points=((0, 0),), how=SAMPLERLESS, dtype=None):
    data = np.array(words, pixel.dtype).view("u1")
    texels = Texels(Shape(MemType.IMAGE2D, len(data) // pixel.size, pixel=pixel), data)
    return texels.sampled(how, np.array(points), dtype)


@pytest.mark.parametrize(
    ("names", "stored", "colour", "border_alpha"),
    [
        ("BGRA UNORM_INT8", [255, 0, 51, 255], [0.2, 0, 1, 1], 0),
        ("ARGB SIGNED_INT8", [-1, 2, 3, -128], [2, 3, -128, -1], 0),
        ("ABGR UNSIGNED_INT8", [1, 2, 3, 255], [255, 3, 2, 1], 0),
        ("R SNORM_INT16", [-32768], [-1, 0, 0, 1], 1),
        ("R UNSIGNED_INT32", [9], [9, 0, 0, 1], 1),
        ("A UNSIGNED_INT16", [9], [0, 0, 0, 9], 0),
        ("RA FLOAT", [2.5, -3], [2.5, 0, 0, -3], 0),
        ("RGx FLOAT", [2.5, -3, 7], [2.5, -3, 0, 1], 0),
        ("INTENSITY HALF_FLOAT", [0.5], [0.5] * 4, 0),
        ("LUMINANCE SNORM_INT8", [127], [1, 1, 1, 1], 1),
        ("sBGRA UNORM_INT8", [10, 188, 255, 51], [1, 0.502886, 10 / 255 / 12.92, 0.2], 0),
        ("RGB UNORM_SHORT_565", [0b11111_000001_00010], [1, 1 / 63, 2 / 31, 1], 1),
        ("RGBx UNORM_SHORT_555", [0b1_00001_11111_00010], [1 / 31, 1, 2 / 31, 1], 0),
        ("RGB UNORM_INT_101010", [3 << 30 | 1 << 20 | 1023], [1 / 1023, 0, 1, 1], 1),
        ("RGBA UNORM_INT_101010_2", [1023 << 22 | 5 << 2 | 1], [1, 0, 5 / 1023, 1 / 3], 0),
        ("ABGR UNORM_INT_2_101010_EXT", [2 << 30 | 1023], [1, 0, 0, 2 / 3], 0),
        ("RG UNORM_INT12X4_EXT", [0xFFF7, 0x0018], [1, 1 / 4095, 0, 1], 1),
        ("R UNSIGNED_INT10X6_EXT", [5 << 6 | 63], [5, 0, 0, 1], 1),
    ],
)
def test_a_texel_and_the_border(names, stored, colour, border_alpha):
    pixel = one(names)
    for edge, beyond in (
        (Addressing.CLAMP, [0, 0, 0, border_alpha]),
        (Addressing.CLAMP_TO_EDGE, colour),
    ):
        allowed = read(pixel, stored, [[0.9, 0], [1, 0.5]], Sampling(edge, Filter.NEAREST, False))
        colours = np.array(colour + beyond, pixel.colour_dtype)
        assert allowed.holds(colours).all()
        assert not allowed.holds(
            colours + colours.dtype.type(0.03 if pixel.suffix == "f" else 1)
        ).any()


@given(st.sampled_from(["UNORM_INT8", "UNORM_INT16", "SNORM_INT8", "SNORM_INT16"]), SEEDS)
def test_a_normalised_read_has_one_and_a_half_ulps(kind, rng):
    pixel = one(f"R {kind}")
    limits = np.iinfo(pixel.dtype)
    code = int(rng.choice([limits.min, limits.max, 0, *rng.integers(limits.min, limits.max, 5)]))
    exact, allowed = max(Fraction(code, limits.max), -1), read(pixel, [code])[:1]
    ulp = Fraction(2) ** (math.frexp(exact)[1] - 24)
    for step in range(-3, 4):
        near = (np.array([exact], "f4").view("i4") + step).view("f4")
        is_exact = exact in (0, 1, -1)
        fits = (
            not step if is_exact else abs(Fraction(float(near[0])) - exact) <= ulp * Fraction(3, 2)
        )
        assert allowed.holds(near)[0] == fits


def test_an_srgb_read_is_within_half_a_code():
    def light(code):
        c = code / 255
        return c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4

    for code in range(1, 255):
        allowed = read(one("sRGBA UNORM_INT8"), [code] * 4)
        for away, fits in (0.49, True), (-0.49, True), (0.51, False), (-0.51, False):
            colour = np.array([light(code + away)] * 3 + [(code + away) / 255], "f4")
            assert allowed.holds(colour).tolist() == [fits] * 3 + [False]


def test_only_a_float_may_be_flushed_when_read_as_one():
    zero = np.zeros(1, "f4")
    assert read(one("R FLOAT"), [1e-40])[:1].holds(zero)
    assert not read(one("R HALF_FLOAT"), [1e-6])[:1].holds(zero)
    assert not read(one("R FLOAT"), [-0.0])[:1].holds(zero)


@pytest.mark.filterwarnings("error")
def test_a_signalling_nan_is_read_without_a_warning_that_would_pass_for_the_drivers():
    codes = np.array([0x7D00], "u2").view("f2")
    assert read(one("R HALF_FLOAT"), codes)[:1].holds(np.array([np.nan], "f4"))


@pytest.mark.filterwarnings("ignore:invalid value")
@given(st.sampled_from(FORMATS), SEEDS)
def test_a_texels_own_colour_is_written_as_its_codes(pixel, rng):
    codes = pixel.unpacked(rng.integers(0, 256, 16 * pixel.size, "u1"))
    assert pixel.unpacked(pixel.packed(codes)).tobytes() == codes.tobytes()
    colours = decoded(pixel, codes).astype(pixel.colour_dtype)
    assert when_written(pixel, colours).holds(codes.reshape(-1)).all()
    filled = when_written(pixel, colours, CODE_REACH, language="")
    assert filled.holds(codes.reshape(-1)).all()
    if pixel.is_normalized and pixel.dtype.kind == "u" and "x" not in pixel.channels:
        assert (filled.low == filled.high).all()


@given(
    st.sampled_from(["UNORM_INT8", "UNORM_INT16", "SNORM_INT8", "SNORM_INT16"]),
    st.floats(-1.5, 1.5, width=32) | st.floats(width=32),
)
def test_a_normalised_write_is_within_0_6_and_a_fill_within_1(kind, colour):
    pixel = one(f"R {kind}")
    limits, given = np.iinfo(pixel.dtype), np.full((1, 4), colour, "f4")
    assume(colour > -1 or not limits.min)
    exact = 0 if math.isnan(colour) else max(min(colour, 1), -bool(limits.min)) * limits.max
    for code in range(max(round(exact) - 2, limits.min), min(round(exact) + 2, limits.max) + 1):
        stored = np.array([code], pixel.dtype)
        written = when_written(pixel, given, language="CL3.1")
        assert written.holds(stored)[0] == (abs(code - exact) <= 0.6)
        neighbours = math.floor(exact + 1e-9), math.ceil(exact - 1e-9)
        filled = when_written(pixel, given, FILL_REACH, language="")
        assert filled.holds(stored)[0] == (code in neighbours or not math.isfinite(colour))


@pytest.mark.parametrize(
    ("language", "colour", "count"),
    [("CL3.1", math.nan, 1), ("CL3.0", math.nan, 256), ("CL1.2", math.inf, 1), ("", math.nan, 256)],
)
def test_only_opencl_c_3_1_says_what_a_nan_is_stored_as(language, colour, count):
    allowed = when_written(one("R UNORM_INT8"), np.full((256, 4), colour, "f4"), language=language)
    assert allowed.holds(np.arange(256, dtype="u1")).sum() == count


@pytest.mark.parametrize(
    ("names", "colour", "codes"),
    [
        ("R SNORM_INT8", -2.0, [-128, -127]),
        ("R SIGNED_INT8", -129, [-128]),
        ("R UNSIGNED_INT8", 2**32 - 1, [255]),
        ("R UNSIGNED_INT10X6_EXT", 1024, [1023]),
        ("sRGBA UNORM_INT8", 0.5, [187, 188]),
        ("R HALF_FLOAT", 1 + 3 * 2.0**-11, [1 + 2.0**-10, 1 + 2.0**-9]),
        ("R HALF_FLOAT", 1 + 2.0**-11, [1]),
        ("R HALF_FLOAT", 65520.0, [65504, math.inf]),
        ("R HALF_FLOAT", 2.0**-20, [0, 2.0**-20]),
    ],
)
def test_what_a_write_may_store(names, colour, codes):
    pixel = one(names)
    allowed = when_written(pixel, np.full((1, 4), colour, pixel.colour_dtype))[:1]
    every = (
        np.arange(256**pixel.dtype.itemsize).astype(f"u{pixel.dtype.itemsize}").view(pixel.dtype)
    )
    assert sorted(set(every[allowed.holds(every)].tolist())) == codes


def specified_taps(how, s, size):
    """(index, weight) on one axis. An index outside the image is the border."""
    is_linear, mode = how.filter is Filter.LINEAR, how.addressing
    if mode is Addressing.REPEAT:
        u = (s - math.floor(s)) * size
    elif mode is Addressing.MIRRORED_REPEAT:
        u = abs(s - 2 * round(0.5 * s)) * size
    else:
        u = s * size if how.normalized else s
    first = math.floor(u - 0.5 * is_linear)
    a = u - 0.5 - first
    for i, weight in [(first, 1 - a), (first + 1, a)] if is_linear else [(first, 1)]:
        if mode is Addressing.REPEAT:
            i += size if i < 0 else -size if i > size - 1 else 0
        elif mode is Addressing.CLAMP:
            i = min(max(i, -1), size)
        elif mode is not Addressing.NONE:
            i = min(max(i, 0), size - 1)
        yield i, weight


def specified_colour(texels, how, point, weigh=lambda weight: weight):
    shape, colours, total = texels.shape, texels.colours(), np.zeros(4)
    axes = [
        [*specified_taps(how, float(point[n]), shape.region[n])] for n in range(shape.dimensions)
    ]
    if shape.is_array:
        layer = round(float(point[shape.dimensions]))
        axes.append([(min(max(layer, 0), shape.region[shape.dimensions] - 1), 1)])
    for corner in itertools.product(*axes, *[[(0, 1)]] * (3 - shape.rank)):
        place = [index for index, _ in corner]
        is_inside = all(0 <= i < side for i, side in zip(place, shape.region, strict=True))
        assert is_inside or how.addressing is Addressing.CLAMP
        if is_inside:
            total += math.prod(weigh(weight) for _, weight in corner) * colours[tuple(place[::-1])]
    return total


def sampled_image(kind, sides, how, rng):
    shape = Shape.of(kind, sides, one("RGBA UNORM_INT16"))
    texels = Texels(shape, rng.integers(0, 256, shape.size, "u1"))
    points = aimed_points(shape, how, rng.integers(0, 2**32, (24, 4), "u4"))
    return texels, points, texels.sampled(how, points)


@pytest.mark.parametrize("how", SAMPLINGS, ids=lambda how: how.label)
@settings(max_examples=10)
@given(st.sampled_from(OWN_MEMORY_TYPES), SIDES, SEEDS)
def test_a_read_is_the_specifications(how, kind, sides, rng):
    """So is one whose weights have 8 bits, and none that is off by a twentieth."""
    texels, points, allowed = sampled_image(kind, sides, how, rng)
    for weigh in float, lambda weight: round(weight * 256) / 256:
        colours = np.array(
            [specified_colour(texels, how, at, weigh) for at in points], "f4"
        ).ravel()
        assert allowed.holds(colours).all()
    if how.filter is Filter.NEAREST:  # on an edge, the other texel may be that much brighter
        assert not allowed.holds(colours + np.float32(0.05)).reshape(-1, 4).all(axis=1).any()
    else:
        assert not allowed.holds(colours + np.float32(0.05)).any()


@given(st.sampled_from(OWN_MEMORY_TYPES), SIDES, st.sampled_from(SAMPLINGS), SEEDS)
def test_an_inexact_sampler_may_miss_by_a_tenth_of_a_texel(kind, sides, how, rng):
    """A filter then keeps its taps, and a nearest read gives a texel that is allowed."""
    assume(how.normalized)
    texels, points, allowed = sampled_image(kind, sides, how, rng)
    shape, used = texels.shape, texels.shape.dimensions
    moved = points.astype("f8")
    away = rng.choice([-0.099, 0.099], (len(points), used))
    moved[:, :used] = (in_texels(shape, how, points) + away) / shape.region[:used]
    if how.filter is Filter.LINEAR:
        assert (taps(shape, how, moved).texels == taps(shape, how, points).texels).all()
    else:
        colours = np.array([specified_colour(texels, how, at) for at in moved], "f4")
        assert allowed.holds(colours.ravel()).all()


FILTERS = [how for how in SAMPLINGS if how.filter is Filter.LINEAR]


def filtered(texels, how, points, bits):
    """From a filter that works out coordinates exactly, and rounds each axis's weight to so many
    bits. The format has alpha, so its border is 0."""

    def weigh(weight):
        return round(weight * 2**bits) / 2**bits

    return np.array([specified_colour(texels, how, at, weigh) for at in points], "f4").ravel()


def stark_image(pixel, kind, sides, rng):
    """Each channel is at an end of its range, which is the worst for a weight's error."""
    shape, is_float = Shape.of(kind, sides, pixel), pixel.dtype.kind == "f"
    top = 1 if is_float else pixel.highest
    ends = np.where(rng.random((shape.count, 4)) < 0.5, top, 0 if pixel.dtype.kind == "u" else -top)
    return Texels(shape, pixel.packed(ends))


@pytest.mark.parametrize("how", FILTERS, ids=lambda how: how.label)
@pytest.mark.parametrize(
    "names", ["RGBA UNORM_INT8", "RGBA SNORM_INT16", "RGBA FLOAT", "sRGBA UNORM_INT8"]
)
def test_weights_of_8_bits_meet_the_tight_bound_and_those_of_5_do_not(names, how):
    rng = np.random.default_rng(8)
    for kind in MemType.IMAGE1D_ARRAY, MemType.IMAGE2D, MemType.IMAGE3D:
        texels = stark_image(one(names), kind, (23, 6, 5), rng)
        points = aimed_points(texels.shape, how, rng.integers(0, 2**32, (160, 4), "u4"), tight=True)
        allowed = texels.sampled(how, points, tight=True)
        assert allowed.holds(filtered(texels, how, points, 8)).all()
        assert not allowed.holds(filtered(texels, how, points, 5)).all()


@pytest.mark.parametrize("names", ["R SNORM_INT16", "sRGBA UNORM_INT8"])
def test_weights_of_8_bits_meet_the_tight_bound_for_the_worst_eight_taps(names):
    pixel, how = one(names), Sampling(Addressing.CLAMP_TO_EDGE, Filter.LINEAR, False)
    points = np.array([[1 + f, 1 - f, 1 + f, 0] for f in (*FRACTIONS, *-FRACTIONS)], "f4")
    points[:, :3] = (points[:, :3] - 0.5) % 1 + 0.5
    high = pixel.highest[0]
    rounded = points.copy()
    rounded[:, :3] = np.round(points[:, :3] * 256) / 256
    for ends in itertools.product([high, 0 if pixel.is_srgb else -high], repeat=8):
        codes = np.repeat(np.array(ends)[:, None], len(pixel.channels), axis=1)
        texels = Texels(Shape(MemType.IMAGE3D, 2, 2, 2, pixel), pixel.packed(codes))
        found = taps(texels.shape, how, rounded)
        colours = (texels.colours().reshape(-1, 4)[found.texels] * found.weights[..., None]).sum(0)
        assert texels.sampled(how, points, tight=True).holds(colours.astype("f4").ravel()).all()


@pytest.mark.parametrize("pixel", FLOAT_FORMATS, ids=lambda pixel: pixel.label)
def test_the_tight_bound_is_no_looser_than_upstreams(pixel):
    """That passes an error below a floor, or up to a share of the largest tap."""
    rng, how = np.random.default_rng(7), Sampling(Addressing.REPEAT, Filter.LINEAR, True)
    shape = Shape(MemType.IMAGE2D, 9, 7, pixel=pixel)
    # Without its second bit from the top, no byte is part of an infinity.
    mask = 0xBF if pixel.dtype.kind == "f" else 0xFF
    texels = Texels(shape, rng.integers(0, 256, shape.size, "u1") & mask)
    points = aimed_points(shape, how, rng.integers(0, 2**32, (64, 4), "u4"), tight=True)
    found, allowed = taps(shape, how, points), texels.sampled(how, points, tight=True)
    colours = texels.colours().reshape(-1, 4)[found.texels]
    exact, name = (colours * found.weights[..., None]).sum(axis=0), pixel.type.name
    floor = 0 if "101010" in name or "FLOAT" in name else 1 / pixel.highest[0]
    share = (2**-7 + 2**-22) * np.abs(colours).max(axis=0)
    for end in allowed.low, allowed.high:
        ends = end.reshape(-1, 4).astype("f8")
        if pixel.is_srgb:
            error = np.abs(nonlinear(np.maximum(ends, 0)) - nonlinear(exact))[:, :3]
            assert (255 * error < 0.6001).all()
        else:
            error = np.abs(ends - exact)
            assert ((error < floor) | (error <= np.maximum(share, 1.001 * 2.0**-126))).all()


@given(st.sampled_from(IMAGE_TYPES), SIDES, st.sampled_from(FORMATS), SEEDS, st.data())
def test_a_box_its_bytes_and_its_texels_agree(kind, sides, pixel, rng, data):
    shape = Shape.of(kind, sides, pixel)
    texels = Texels(shape, rng.integers(0, 256, shape.size, "u1"))
    origin = tuple(data.draw(st.integers(0, side - 1)) for side in shape.region)
    region = tuple(
        data.draw(st.integers(1, n - x)) for n, x in zip(shape.region, origin, strict=True)
    )
    inside = texels.inside((origin, region))
    assert texels.cut((origin, region)).data.tobytes() == texels.rows[inside].tobytes()
    assert tuple(texels.places(inside[0])) == origin


@pytest.mark.parametrize(
    ("kind", "third", "origin"),
    [
        ("1D", (4, 1, 1), (1, 2, 0, 0)),
        ("1D_ARRAY", (4, 3, 1), (1, 0, 2, 0)),
        ("2D", (4, 1, 1), (1, 0, 2, 0)),
        ("2D_ARRAY", (4, 1, 9), (1, 0, 0, 2)),
        ("3D", (4, 1, 2), (1, 0, 0, 2)),
    ],
)
def test_a_mip_level_halves_all_but_the_layers(kind, third, origin):
    shape = Shape.of(MemType[f"IMAGE{kind}"], (19, 3, 9))
    assert shape.level(2).region == third
    assert Shape(**vars(shape) | {"levels": 3}).origin((1, 0, 0), 2) == origin


def test_the_packing_of_raw_texels():
    assert packed(np.array([0x3FF, 0x001, 0x202, 0x004]), 10).tolist() == [
        255,
        0,
        128,
        1,
        0b00100111,
    ]
    assert packed(np.array([0xABC, 0x123]), 12).tolist() == [0xAB, 0x12, 0x3C]
