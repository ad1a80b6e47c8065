"""The conversions between a format's codes and colours, and how exact each must be."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from clcts.harness.cl.enums import ChannelType
from clcts.harness.values.data import Array
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.numeric.floats import around, converted, is_subnormal, or_zero

from .formats import Format

# How far, in codes, what is stored may be from the exact value. A fill has no stated bound, so
# either neighbour will do, unless the colour is a code's own.
WRITE_REACH, FILL_REACH, CODE_REACH = 0.6, 1 - 1e-9, 0.5
# Either of these may turn a float into a half.
HALF_ROUNDINGS = ("rte", "rtz")

# Which of red, green, blue and alpha each stored channel gives. It is written from the first.
_GIVES = {"r": [0], "g": [1], "b": [2], "a": [3], "i": [0, 1, 2, 3], "l": [0, 1, 2], "d": [0]}
# The conversion rules leave these out.
_WITHOUT_RULES = (ChannelType.UNORM_SHORT_565, ChannelType.UNORM_SHORT_555)


def linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def nonlinear(light: Array) -> Array:
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def _is_curved(pixel: Format) -> Array:
    return np.array([pixel.is_srgb and channel != "a" for channel in pixel.channels])


def is_ignored(pixel: Format, texels: int) -> Array:
    """For each channel of so many texels, whether its value is free."""
    return np.tile([channel == "x" for channel in pixel.channels], texels)


def spread(pixel: Format, values: Array, alpha: float = 1) -> Array:
    """Rows of channels as rows of red, green, blue and alpha."""
    colours = np.zeros((len(values), 4), values.dtype)
    colours[:, 3] = alpha
    for place, channel in enumerate(pixel.channels):
        colours[:, _GIVES.get(channel, [])] = values[:, place : place + 1]
    return colours


def border(pixel: Format) -> list[int]:
    is_clear = set(pixel.channels) & {"a", "i"} or pixel.order.name.endswith("x")
    return [0, 0, 0, int(not is_clear)]


def decoded(pixel: Format, codes: Array, nudge: float = 0) -> Array:
    """The exact colours of rows of codes, or of the values that are `nudge` codes from them."""
    with np.errstate(invalid="ignore"):
        values = codes.astype(np.float64)
    if pixel.is_normalized:
        values = np.clip((values + nudge) / pixel.highest, -(pixel.dtype.kind == "i"), 1)
    if pixel.is_srgb:
        values = np.where(_is_curved(pixel), linear(values), values)
    return spread(pixel, values)


def one_code(pixel: Format) -> Array:
    """The largest step between the colours of neighbouring codes."""
    if not pixel.is_normalized:
        return np.zeros(4)
    top = pixel.highest[None]
    return np.ravel(decoded(pixel, top) - decoded(pixel, top - 1))


def when_read(
    pixel: Format, codes: Array, colours: Array, dtype: np.dtype[Any], embedded: bool
) -> Allowed:
    """What a read of single texels may give. `colours` are theirs, or the border's."""
    if not pixel.is_normalized:
        with np.errstate(invalid="ignore"):
            values = colours.astype(dtype).reshape(-1)
        allowed = Allowed.between(values, values)
        if pixel.dtype.kind != "f":
            return allowed
        # From half to float nothing is lost, on the full profile.
        may_flush = pixel.dtype == dtype or embedded
        return or_zero(allowed, may_flush & is_subnormal(colours.astype(pixel.dtype).reshape(-1)))
    is_exact = colours == np.round(colours)
    allowed = around(colours, np.where(is_exact, 0, 2 if embedded else 1.5), dtype)
    if pixel.is_srgb or pixel.type in _WITHOUT_RULES:
        is_vague = (colours == decoded(pixel, codes)) & ~(is_exact & (colours == 0))
        is_vague[:, 3] = False
        low, high = (decoded(pixel, codes, nudge).astype(dtype) for nudge in (-0.5, 0.5))
        allowed = allowed.or_where(is_vague.reshape(-1), Allowed.between(low, high))
    return or_zero(allowed, (np.abs(colours) < np.finfo(dtype).smallest_normal).reshape(-1))


def when_written(
    pixel: Format,
    colours: Array,
    reach: float = WRITE_REACH,
    *,
    language: str = "CL3.0",
    roundings: Sequence[str] = HALF_ROUNDINGS,
) -> Allowed:
    """The codes that may be stored for rows of colours, by a kernel in this version of OpenCL C;
    with no `language`, by a fill.

    For a normalised format the environment specification leaves NaNs and infinities open. OpenCL C
    has infinities saturate, and from 3.1 on a NaN give 0.
    """
    values = colours[:, [_GIVES.get(channel, [0])[0] for channel in pixel.channels]]
    if pixel.dtype.kind == "f":
        flat = np.ascontiguousarray(values).reshape(-1)
        allowed = converted(flat, pixel.dtype, roundings[0], flushes=True)
        for rounding in roundings[1:] if pixel.dtype.itemsize < flat.itemsize else ():
            other = converted(flat, pixel.dtype, rounding, flushes=True)
            allowed = allowed.or_where(~np.isnan(flat), other)
    else:
        low, high = _whole_codes(pixel, values.astype(np.float64), reach)
        allowed = Allowed.between(low.astype(pixel.dtype), high.astype(pixel.dtype))
        if pixel.is_normalized and language < "CL3.1":
            is_open = np.isnan(values) if language else ~np.isfinite(values)
            allowed = allowed.or_anything(is_open.reshape(-1))
    return allowed.or_anything(is_ignored(pixel, len(colours)))


def _whole_codes(pixel: Format, values: Array, reach: float) -> tuple[Array, Array]:
    is_signed = pixel.dtype.kind == "i"
    if not pixel.is_normalized:
        codes = np.clip(values, -pixel.highest - 1 if is_signed else 0, pixel.highest)
        return codes, codes
    inside = np.clip(np.where(np.isnan(values), 0, values), -is_signed, 1)
    if pixel.is_srgb:
        inside = np.where(_is_curved(pixel), nonlinear(inside), inside)
    reach = FILL_REACH if pixel.type in _WITHOUT_RULES and reach == WRITE_REACH else reach
    exact = inside * pixel.highest
    # The two lowest signed codes both stand for -1.
    return np.ceil(exact - reach) - (is_signed & (values <= -1)), np.floor(exact + reach)


def when_kept(pixel: Format, codes: Array, copied: bool) -> Allowed:
    """What may be found for rows of stored codes. A copy may go by way of their colours."""
    low = high = codes.reshape(-1)
    if copied and pixel.is_normalized and pixel.dtype.kind == "i":
        least = np.iinfo(pixel.dtype).min
        low, high = np.where(low == least + 1, least, low), np.maximum(high, least + 1)
    allowed = Allowed.between(low.astype(pixel.dtype), high.astype(pixel.dtype))
    if copied and pixel.dtype.kind == "f":
        allowed = or_zero(allowed, is_subnormal(low))
    return allowed.or_anything(is_ignored(pixel, len(codes)))


def writable(pixel: Format, colours: Array) -> Array:
    """With equal lanes wherever one channel stands for several, since any may be the one stored."""
    colours[:, _GIVES.get(pixel.channels, [0]) if pixel.channels in "il" else [0]] = colours[:, :1]
    return colours
