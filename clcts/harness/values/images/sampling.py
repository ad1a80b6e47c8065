"""Which texels a sampler takes for a point, and points that any sampler can be judged on."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from clcts.harness.cl.enums import Addressing, Filter
from clcts.harness.values.data import Array

from .shape import Shape

_WRAPPING = (Addressing.REPEAT, Addressing.MIRRORED_REPEAT)
# How near, in texels, a point may come to where an inexact sampler changes its taps.
MARGIN = 1 / 8
# How far, in texels, a nearest sampler with normalised coordinates may miss its point.
MISS = 0.1
_TINY = 2.0**-30
# How far from a texel's corner a point may lie, for a filter to be held to the tight bound. Weights
# of 8 bits meet that bound here, and not everywhere.
FRACTIONS = np.array([0, _TINY, 0.25, 0.3, 0.5 - 2.0**-25, 0.5, 0.9, 1 - 2.0**-24])
# On a longer side a float is too coarse for those fractions, and only 0 is used.
_LONGEST_SIDE = 512


@dataclass(frozen=True)
class Sampling:
    addressing: Addressing
    filter: Filter
    normalized: bool

    @property
    def label(self) -> str:
        coordinates = "normalized" if self.normalized else "unnormalized"
        return f"{self.filter.label}_{coordinates}_{self.addressing.label}"

    @property
    def c_name(self) -> str:
        return (
            f"CLK_NORMALIZED_COORDS_{str(self.normalized).upper()}"
            f" | CLK_ADDRESS_{self.addressing.name} | CLK_FILTER_{self.filter.name}"
        )

    @property
    def is_exact(self) -> bool:
        """Whether the specification gives it a precision."""
        return self.filter is Filter.NEAREST and not self.normalized


SAMPLINGS = tuple(
    Sampling(addressing, filter, normalized)
    for filter in Filter
    for normalized in (False, True)
    for addressing in Addressing
    if normalized or addressing not in _WRAPPING
)
TO_EDGE = Sampling(Addressing.CLAMP_TO_EDGE, Filter.NEAREST, False)
# What a read without a sampler does.
SAMPLERLESS = Sampling(Addressing.NONE, Filter.NEAREST, False)


@dataclass(frozen=True)
class Taps:
    """A row for each tap, and a column for each point. `texels` counts from the image's first."""

    texels: Array
    is_border: Array
    weights: Array


def in_texels(shape: Shape, how: Sampling, points: Array) -> Array:
    """The unnormalised coordinates, without a layer. They are worked out by the specification's
    formulas, in the points' own precision."""
    places = points[:, : shape.dimensions]
    if how.addressing is Addressing.REPEAT:
        places = places - np.floor(places)
    elif how.addressing is Addressing.MIRRORED_REPEAT:
        places = np.abs(places - 2 * np.rint(places / 2))
    if how.normalized:
        places = places * np.array(shape.region[: shape.dimensions], places.dtype)
    return places.astype(np.float64)


def _addressed(cells: Array, side: int, addressing: Addressing) -> Array:
    if addressing is Addressing.REPEAT:
        return cells % side
    if addressing is Addressing.MIRRORED_REPEAT:
        return np.asarray(np.minimum(cells % (2 * side), ~cells % (2 * side)))
    return np.asarray(np.minimum(np.maximum(cells, 0), side - 1))


def taps(shape: Shape, how: Sampling, points: Array, miss: float | Array = 0) -> Taps:
    """For a sampler that takes each coordinate as `miss` texels more."""
    is_linear = how.filter is Filter.LINEAR
    starts = in_texels(shape, how, points) + miss
    if is_linear:
        starts = (starts - 0.5).astype(points.dtype).astype(np.float64)
    firsts = np.floor(starts).astype(np.int64)
    steps = np.array([*itertools.product(range(2 if is_linear else 1), repeat=shape.dimensions)])
    size = len(steps), len(points)
    texels, is_border, weights = np.zeros(size, np.int64), np.zeros(size, bool), np.ones(size)
    stride = 1
    for axis, side in enumerate(shape.region[: shape.dimensions]):
        cells = firsts[:, axis] + steps[:, axis, None]
        inside = _addressed(cells, side, how.addressing)
        texels += stride * inside
        stride *= side
        if how.addressing is Addressing.CLAMP:
            is_border |= inside != cells
        if is_linear:
            weights *= 1 - np.abs(starts[:, axis] - cells)
    if shape.is_array:
        layers = np.rint(points[:, shape.dimensions]).astype(np.int64)
        texels += stride * np.clip(layers, 0, shape.region[shape.dimensions] - 1)
    return Taps(texels, is_border, weights)


def _cells(side: int, choices: Array, numbers: Array, far: int) -> Array:
    """Most are in or beside the image, many at its ends, and a few up to `far` away."""
    if not far:
        ends = np.array([0, side - 1])
        return np.where(choices < 2, ends[numbers & 1], numbers % side)
    ends = np.array([-2, -1, 0, 1, side - 2, side - 1, side, side + 1])
    near = np.where(choices < 2, ends[numbers & 7], numbers % (side + 6) - 3)
    return np.asarray(np.where(choices == 7, numbers % (2 * far) - far, near))


def _on_edges(side: int, numbers: Array, is_bounded: bool) -> Array:
    """Between two texels, and often where the image ends or repeats."""
    if is_bounded:
        return np.asarray(numbers % max(side - 1, 1) + (1 if side > 1 else 0.5))
    ends = np.array([0, -_TINY, side, -side, 2 * side])
    choices, others = numbers & 7, (numbers >> 3) % side
    return np.asarray(np.where(choices < len(ends), ends[choices % len(ends)], others))


def _near_corners(shape: Shape, axis: int, cells: Array, numbers: Array, is_bounded: bool) -> Array:
    """A point has the same fraction on each axis, forward on one and backward on the next."""
    side, is_long = shape.region[axis], max(shape.region[: shape.dimensions]) > _LONGEST_SIDE
    fractions = 0 if is_long else FRACTIONS[numbers & 7] * np.where(numbers & 8, 1, -1)
    places = np.clip(cells, -10, side + 9) + fractions * (-1) ** axis
    if is_bounded:
        places = np.clip(places, 0.75, side - 0.75)
    return np.asarray(places, np.float32)


def aimed_points(
    shape: Shape, how: Sampling, bits: Array, whole: bool = False, tight: bool = False
) -> Array:
    """A point of four coordinates for each four random words. They are integers if `whole`, and
    suit a filter's tight bound if `tight`. Those that the image lacks hold junk, which is to be
    ignored."""
    numbers, choices = (bits >> 12).astype(np.int64), bits & 7
    shares = (bits >> 3 & 511) / 512
    points = (numbers % 199 - 99).astype(np.float64)
    is_bounded, is_linear = how.addressing is Addressing.NONE, how.filter is Filter.LINEAR
    for axis, side in enumerate(shape.region[: shape.rank]):
        is_layer, share = axis == shape.dimensions, shares[:, axis]
        far = 0 if is_bounded else 2**18 if how.is_exact else 3 * side
        # Without addressing, the second tap must be inside too.
        span = side - (is_bounded and is_linear and not is_layer)
        cells = _cells(span, choices[:, axis], numbers[:, axis], far)
        within = MARGIN + share * (1 - 2 * MARGIN)
        if whole:
            places = cells
        elif is_layer:
            places = cells if is_bounded else cells + (within - 0.5)
        elif how.is_exact:
            below = np.nextafter((cells + 1).astype(np.float32), np.float32(-np.inf))
            ends = np.where(share < 0.125, cells, np.minimum(below, cells + 1 - _TINY))
            places = np.where(share < 0.25, ends, cells + within)
        elif not is_linear:
            # A point is on an edge along one axis at most.
            edges = _on_edges(side, numbers[:, axis], is_bounded)
            places = np.where(choices[:, 3] == axis, edges, cells + within)
        elif tight:
            places = _near_corners(shape, axis, cells, numbers[:, 3], is_bounded)
        else:
            is_centre = not how.normalized and share < 0.1
            places = cells + np.where(is_centre, 0, within) + 0.5
        points[:, axis] = places / side if how.normalized and not is_layer else places
    return points.astype(np.int32 if whole else np.float32)
