"""What a linear filter may give. The specification sets no precision, so there are two bounds:
upstream's, which is tight and holds only at chosen points, and a loose one for any point."""

from __future__ import annotations

import numpy as np

from clcts.harness.cl.enums import ChannelType
from clcts.harness.values.data import Array

from .colours import linear, nonlinear, one_code
from .formats import Format

# A weight may be off by so much on each axis, and the result by this share of the largest tap.
WEIGHT_ERROR, VALUE_ERROR = 2.0**-8, 2.0**-7
# What working out a coordinate in floats may add to a weight's error, for each texel from 0.
_COORDINATE_ERROR = 2.0**-22
_SRGB_ERROR = 0.6 / 255
# Of the packed types, only these may be off by a code. It has 5 bits in every lane.
_FIVE_BITS = (ChannelType.UNORM_SHORT_565, ChannelType.UNORM_SHORT_555)


def loose_bounds(
    pixel: Format, exact: Array, taps: Array, tiny: float, places: Array
) -> tuple[Array, Array]:
    """The errors of the weights and of the result, one code and a flush, all added up. `taps` has a
    row of colours for each tap, `tiny` is the least normal result, and `places` are in texels."""
    low, high = taps.min(axis=0), taps.max(axis=0)
    slip = (WEIGHT_ERROR + _COORDINATE_ERROR * np.abs(places)).sum(axis=1, keepdims=True)
    reach = slip * (high - low) + VALUE_ERROR * np.maximum(high, -low) + one_code(pixel) + tiny
    return exact - reach, exact + reach


def tight_bounds(pixel: Format, exact: Array, taps: Array, tiny: float) -> tuple[Array, Array]:
    """The error of the result or just under one code, whichever is more. An sRGB colour is judged
    by the code that it would have."""
    code = 0.0
    if pixel.type in _FIVE_BITS:
        code = 1 / 31
    elif pixel.is_normalized and not pixel.is_packed:
        code = 1 / pixel.highest[0]
    reach = np.maximum(VALUE_ERROR * np.abs(taps).max(axis=0), max(code * (1 - 2.0**-16), tiny))
    low, high = exact - reach, exact + reach
    if pixel.is_srgb:
        curved = nonlinear(exact[:, :3])
        low[:, :3] = linear(curved - _SRGB_ERROR)
        high[:, :3] = linear(curved + _SRGB_ERROR)
    return low, high
