"""An image on the host, as bytes and as colours, and what a sampler may read from it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clcts.harness.cl.enums import ChannelOrder, Filter
from clcts.harness.values.data import Array, Bytes
from clcts.harness.values.numeric.allowed import Allowed

from .colours import border, decoded, one_code, when_read
from .sampling import Sampling, in_texels, taps
from .shape import Box, Shape

# The specification gives a filter no precision, so these bounds are ours. A weight may be off
# by so much on each axis, and the result by this share of the largest tap and by one code.
WEIGHT_ERROR, VALUE_ERROR = 2.0**-8, 2.0**-7
# What working out a coordinate in floats may add to a weight's error, for each texel from 0.
_COORDINATE_ERROR = 2.0**-22


@dataclass(frozen=True)
class Written:
    """Some texels, counted from the image's first, with the colours that they were given and the
    codes that they may now hold."""

    texels: Array
    colours: Array
    allowed: Allowed


@dataclass(frozen=True)
class Texels:
    """`data` is tightly packed. An `embedded` device converts less exactly."""

    shape: Shape
    data: Bytes
    embedded: bool = False

    @property
    def rows(self) -> Bytes:
        """The bytes, with a row for each texel. Writes go through."""
        return self.data.reshape(-1, self.shape.pixel.size)

    def view(self, box: Box) -> Bytes:
        """A box's bytes, by slice, row and byte. Writes go through."""
        (x, y, z), (width, height, depth), size = *box, self.shape.pixel.size
        whole = self.data.reshape(self.shape.byte_region[::-1])
        return whole[z : z + depth, y : y + height, x * size : (x + width) * size]

    def cut(self, box: Box) -> Texels:
        return replace(self, shape=self.shape.sized(box[1]), data=self.view(box).flatten())

    def inside(self, box: Box) -> Array:
        """A box's texels, counted from the image's first."""
        x, y, z = (np.arange(start, start + side) for start, side in zip(*box, strict=True))
        rows = z[:, None] * self.shape.height + y
        return np.asarray(rows[..., None] * self.shape.width + x).reshape(-1)

    def places(self, texels: Array) -> Array:
        """The coordinates of each, in three columns."""
        return np.stack(np.unravel_index(texels, self.shape.region[::-1])[::-1], axis=-1)

    def codes(self, texels: Array | slice = slice(None)) -> Array:
        pixel = self.shape.pixel
        return pixel.unpacked(self.data.view(f"V{pixel.size}")[texels].view(np.uint8))

    def colours(self) -> Array:
        """What a kernel reads, exactly, by slice, row, column and channel."""
        return decoded(self.shape.pixel, self.codes()).reshape(*self.shape.region[::-1], 4)

    def sampled(self, how: Sampling, points: Array, dtype: np.dtype[Any] | None = None) -> Allowed:
        """The four lanes that may be read at each point. Unless the sampler is exact, the points
        must keep `MARGIN` from where its taps change."""
        pixel = self.shape.pixel
        dtype, found = dtype or pixel.colour_dtype, taps(self.shape, how, points)
        codes = self.codes(found.texels.reshape(-1))
        colours = decoded(pixel, codes)
        colours[found.is_border.reshape(-1)] = border(pixel)
        if how.filter is Filter.NEAREST:
            allowed = when_read(pixel, codes, colours, dtype, self.embedded)
        else:
            colours = colours.reshape(*found.texels.shape, 4)
            exact = (colours * found.weights[..., None]).sum(axis=0)
            low, high = colours.min(axis=0), colours.max(axis=0)
            distance = np.abs(in_texels(self.shape, how, points))
            slip = (WEIGHT_ERROR + _COORDINATE_ERROR * distance).sum(axis=1, keepdims=True)
            reach = slip * (high - low) + VALUE_ERROR * np.maximum(high, -low) + one_code(pixel)
            reach += np.finfo(dtype).smallest_normal
            allowed = Allowed.between((exact - reach).astype(dtype), (exact + reach).astype(dtype))
        if pixel.order is ChannelOrder.sRGB:  # the specification gives it no border
            return allowed.or_anything(np.repeat(found.is_border.any(axis=0), 4))
        return allowed
