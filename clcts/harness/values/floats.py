"""Floating-point inputs worth trying, and results within so many units in the last place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from clcts.harness.cl.device import DeviceInfo

from .allowed import Allowed
from .data import Array

Float: TypeAlias = np.dtype[Any]

_MPFR_BITS = 256
# What numpy's result in the wider type may itself be off by, in that type's last place.
_HOST_ULPS = 8


def edge_values(dtype: Float) -> Array:
    """Zeros, denormals, limits, infinities and NaNs; powers of two, small integers, halves and
    multiples of a quarter turn, each with its two neighbours. All come with both signs."""
    limits = np.finfo(dtype)
    step = 1 if dtype.itemsize < 8 else 7
    powers = 2.0 ** np.arange(limits.minexp - limits.nmant, limits.maxexp, step)
    turns = np.pi / 2 * np.concatenate([np.arange(1, 33), 2.0 ** np.arange(6, 40)])
    marks = [limits.smallest_normal, limits.max, 2.0**limits.nmant, np.e, np.log(2), 0.1]
    with np.errstate(all="ignore"):
        middle = np.concatenate([powers, turns, np.arange(33) / 2, marks]).astype(dtype)
        near = [np.nextafter(middle, dtype.type(to)) for to in (0, np.inf)]
    values = np.concatenate([middle, *near, np.array([np.inf, np.nan], dtype)])
    return np.concatenate([values, -values])


def within_ulps(
    function: Callable[..., Array], inputs: Sequence[Array], ulps: float, device: DeviceInfo
) -> Allowed:
    """What `device` may give for a numpy function that MPFR has too, in the type of the inputs.

    Either zero will do for a zero: a prescribed sign belongs in a check of its own.
    """
    inputs = [np.reshape(operand, -1) for operand in inputs]
    dtype = inputs[0].dtype
    wide: Float = np.dtype(np.float64 if dtype.itemsize < 8 else np.longdouble)

    def by_mpfr(lanes: slice) -> Allowed:
        some = [operand[lanes] for operand in inputs]
        return _for_device(lambda values: _exact_bounds(function, values, ulps), some, device)

    if np.finfo(wide).nmant < np.finfo(dtype).nmant + 10:
        return by_mpfr(slice(None))
    with np.errstate(all="ignore"):
        allowed = _for_device(lambda values: _bounds(function, values, ulps, wide), inputs, device)
    return replace(allowed, exactly=lambda lane: by_mpfr(slice(lane, lane + 1)))


def rounded(exact: Array, dtype: Float, device: DeviceInfo) -> Allowed:
    """Finite values of a wider type, or integers, in the device's default rounding mode."""
    exact = exact.reshape(-1)
    near = exact.astype(dtype)
    if dtype.itemsize < 8 and not device.has(f"fp{8 * dtype.itemsize}_nearest"):
        is_larger = np.abs(near) > np.abs(exact.astype(np.longdouble))
        near = np.where(is_larger, np.nextafter(near, dtype.type(0)), near)
    return Allowed.between(near, near)


def around(exact: Array, ulps: float | Array, dtype: Float, slack: float = 0) -> Allowed:
    """The values of `dtype` within `ulps` of `exact`, which is of a wider type.

    `slack` narrows the bounds by that fraction of the value, for a reference that is not exact.
    """
    limits = np.finfo(dtype)
    with np.errstate(all="ignore"):
        exponent = np.where(exact == 0, limits.minexp, np.frexp(exact - exact * slack)[1] - 1)
        exponent = np.clip(exponent, limits.minexp, limits.maxexp - 1)
        margin = np.ldexp(np.zeros_like(exact) + ulps, exponent - limits.nmant)
        margin = np.where(np.isfinite(exact), np.maximum(margin - slack * np.abs(exact), 0), 0)
        low, high = (
            _rounded(exact - margin, dtype, np.inf),
            _rounded(exact + margin, dtype, -np.inf),
        )
    return _closed(low, high)


def _rounded(values: Array, dtype: Float, toward: float) -> Array:
    """Rounds in one direction. Infinity counts as the value after the largest finite one."""
    near = values.astype(dtype)
    beyond = np.ldexp(values.dtype.type(1), np.finfo(dtype).maxexp)
    place = np.where(np.isinf(near), np.copysign(beyond, values), near)
    bound = np.clip(values, -beyond, beyond)
    passed = place < bound if toward > 0 else place > bound
    return np.where(passed, np.nextafter(near, dtype.type(toward)), near)


def _closed(low: Array, high: Array) -> Allowed:
    zero = low.dtype.type(0)
    return Allowed.between(np.where(low == 0, -zero, low), np.where(high == 0, zero, high))


def _bounds(
    function: Callable[..., Array], inputs: Sequence[Array], ulps: float, wide: Float
) -> Allowed:
    exact = function(*(operand.astype(wide) for operand in inputs))
    return around(exact, ulps, inputs[0].dtype, _HOST_ULPS * float(np.finfo(wide).eps))


def _exact_bounds(function: Callable[..., Array], inputs: Sequence[Array], ulps: float) -> Allowed:
    import gmpy2

    dtype = inputs[0].dtype
    limits = np.finfo(dtype)
    exact_function = getattr(gmpy2, function.__name__.replace("arc", "a"))
    low, high = np.empty_like(inputs[0]), np.empty_like(inputs[0])

    def exponent(value: Any) -> int:
        found = gmpy2.get_exp(value) - 1 if value else limits.minexp
        return int(min(max(found, limits.minexp), limits.maxexp - 1))

    def rounded(value: Any, to_whole: Callable[[Any], Any]) -> float:
        unit = gmpy2.exp2(exponent(value) - limits.nmant)
        return float(to_whole(value / unit) * unit)

    with gmpy2.context(precision=_MPFR_BITS), np.errstate(all="ignore"):
        for lane, operands in enumerate(zip(*(x.tolist() for x in inputs), strict=True)):
            exact = exact_function(*map(gmpy2.mpfr, operands))
            if not gmpy2.is_finite(exact):
                low[lane] = high[lane] = float(exact)
                continue
            margin = ulps * gmpy2.exp2(exponent(exact) - limits.nmant)
            low[lane] = rounded(exact - margin, gmpy2.ceil)
            high[lane] = rounded(exact + margin, gmpy2.floor)
    return _closed(low, high)


def _for_device(
    bounds: Callable[[Sequence[Array]], Allowed], inputs: Sequence[Array], device: DeviceInfo
) -> Allowed:
    """Adds what a device without denormals, or without infinities and NaNs, may give as well."""
    dtype, allowed = inputs[0].dtype, bounds(inputs)
    name, least = f"fp{8 * dtype.itemsize}", np.finfo(dtype).smallest_normal
    if dtype.itemsize == 8:
        return allowed
    if not device.has(f"{name}_denormals"):
        tiny = [(operand != 0) & (np.abs(operand) < least) for operand in inputs]
        for choice in range(1, 3 ** len(inputs)):  # each operand as it is, as +0 or as -0
            ways = [choice // 3**place % 3 for place in range(len(inputs))]
            lanes = np.logical_and.reduce([t for t, way in zip(tiny, ways, strict=True) if way])
            if lanes.any():
                zeros = (np.where(lanes, dtype.type((0, 0.0, -0.0)[way]), x) if way else x
                         for x, way in zip(inputs, ways, strict=True))  # fmt: skip
                allowed = allowed.or_where(lanes, bounds(list(zeros)))
        may_flush = ((allowed.low < least) & (allowed.high > -least)).any(axis=0)
        zero = np.zeros(len(allowed), dtype)
        allowed = allowed.or_where(may_flush, _closed(zero, zero))
    if not device.has(f"{name}_infinities"):
        values = np.vstack([*inputs, allowed.low, allowed.high])
        undefined = ~np.isfinite(values).all(axis=0)
        allowed = allowed.or_where(undefined, Allowed.anything(len(allowed), dtype))
    return allowed
