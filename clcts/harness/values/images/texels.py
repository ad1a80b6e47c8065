"""An image on the host, as bytes and as colours, and what a sampler may read from it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clcts.harness.cl.enums import ChannelOrder, Filter
from clcts.harness.values.data import Array, Bytes
from clcts.harness.values.numeric.allowed import Allowed

from .colours import border, decoded, when_read
from .filtering import loose_bounds, tight_bounds
from .sampling import MISS, Sampling, Taps, in_texels, taps
from .shape import Box, Shape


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

    def sampled(
        self, how: Sampling, points: Array, dtype: np.dtype[Any] | None = None, tight: bool = False
    ) -> Allowed:
        """The four lanes that may be read at each point. Unless the sampler is exact, the points
        must be like those of `aimed_points`, with the same `tight`."""
        shape, dtype = self.shape, dtype or self.shape.pixel.colour_dtype
        if how.filter is Filter.LINEAR:
            return self._filtered(how, points, dtype, tight)
        if how.is_exact:
            return self._nearest(taps(shape, how, points), dtype)
        return self._nearby(how, points, dtype)

    def _tapped(self, found: Taps) -> tuple[Array, Array]:
        """The codes and the colours, with a row for each tap of each point."""
        codes = self.codes(found.texels.reshape(-1))
        colours = decoded(self.shape.pixel, codes)
        colours[found.is_border.reshape(-1)] = border(self.shape.pixel)
        return codes, colours

    def _with_open_border(self, allowed: Allowed, found: Taps) -> Allowed:
        """The specification gives sRGB no border."""
        if self.shape.pixel.order is ChannelOrder.sRGB:
            return allowed.or_anything(np.repeat(found.is_border.any(axis=0), 4))
        return allowed

    def _nearest(self, found: Taps, dtype: np.dtype[Any]) -> Allowed:
        allowed = when_read(self.shape.pixel, *self._tapped(found), dtype, self.embedded)
        return self._with_open_border(allowed, found)

    def _nearby(self, how: Sampling, points: Array, dtype: np.dtype[Any]) -> Allowed:
        """Either texel, for the points that are on an edge. Only those are converted twice."""
        count, places = len(points), in_texels(self.shape, how, points)
        on_edge = (np.floor(places - MISS) != np.floor(places + MISS)).any(axis=1)
        twice = np.concatenate([points, points[on_edge]])
        misses = np.where(np.arange(len(twice)) < count, -MISS, MISS)
        both = self._nearest(taps(self.shape, how, twice, misses[:, None]), dtype)
        rows = np.where(on_edge, count + on_edge.cumsum() - 1, 0)
        lanes = (4 * rows[:, None] + np.arange(4)).reshape(-1)
        others = Allowed(both.low[:, lanes], both.high[:, lanes], both.nan[lanes])
        return both[: 4 * count].or_where(np.repeat(on_edge, 4), others)

    def _filtered(self, how: Sampling, points: Array, dtype: np.dtype[Any], tight: bool) -> Allowed:
        pixel, found = self.shape.pixel, taps(self.shape, how, points)
        colours = self._tapped(found)[1].reshape(*found.texels.shape, 4)
        exact = (colours * found.weights[..., None]).sum(axis=0)
        tiny = float(np.finfo(dtype).smallest_normal)
        if tight:
            low, high = tight_bounds(pixel, exact, colours, tiny)
        else:
            places = in_texels(self.shape, how, points)
            low, high = loose_bounds(pixel, exact, colours, tiny, places)
        allowed = Allowed.between(low.astype(dtype), high.astype(dtype))
        return self._with_open_border(allowed, found)
