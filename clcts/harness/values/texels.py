"""An image on the host, as bytes and as colours, and what a sampler may read from it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from clcts.harness.cl.enums import Addressing, Filter

from .allowed import Allowed
from .data import Array, Bytes
from .floats import around
from .shape import Shape

# Which of red, green, blue and alpha each stored channel gives.
_GIVES = {"r": [0], "g": [1], "b": [2], "a": [3], "i": [0, 1, 2, 3], "l": [0, 1, 2]}


@dataclass(frozen=True)
class Sampling:
    addressing: Addressing
    filter: Filter
    normalized: bool


@dataclass(frozen=True)
class Texels:
    """`ulps` is how far a normalised integer may be off as a float, which depends on
    the profile."""

    shape: Shape
    data: Bytes
    ulps: float = 1.5

    def colours(self) -> Array:
        """What read_imagef gives, exactly, by slice, row, column and channel."""
        pixel = self.shape.pixel
        stored = (
            self.data.view(pixel.dtype).reshape(*self.shape.region[::-1], -1).astype(np.float64)
        )
        if pixel.dtype.kind != "f":
            stored = np.maximum(stored / np.iinfo(pixel.dtype).max, -1)
        colours = np.zeros((*stored.shape[:-1], 4))
        colours[..., 3] = 1
        for place, channel in enumerate(pixel.channels):
            colours[..., _GIVES[channel]] = stored[..., place : place + 1]
        return colours

    def sampled(self, how: Sampling, points: Array) -> Allowed:
        """The four floats that may be read at each point, which has a coordinate for each extent.

        Only nearest reads at unnormalised coordinates have a precision in the specification.
        """
        if how.normalized or how.filter is not Filter.NEAREST:
            raise ValueError("the model has only nearest reads at unnormalised coordinates")
        places = np.floor(points).astype(np.int64).reshape(len(points), -1)
        places = np.pad(places, ((0, 0), (0, 3 - places.shape[1])))
        inside = np.clip(places, 0, np.array(self.shape.region) - 1)
        colours = self.colours()[inside[:, 2], inside[:, 1], inside[:, 0]]
        if how.addressing is Addressing.CLAMP:
            has_alpha = bool(set(self.shape.pixel.channels) & {"a", "i"})
            colours[(inside != places).any(axis=1)] = 0, 0, 0, not has_alpha
        # Floats are read as they are stored, and so are 0 and the ends of a normalised range.
        is_exact = (self.shape.pixel.dtype.kind == "f") | (colours == np.round(colours))
        return around(colours, np.where(is_exact, 0, self.ulps), np.dtype(np.float32))
