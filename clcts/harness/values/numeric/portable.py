"""Arithmetic that gives the same bits on every host, for making inputs.

IEEE 754 fixes sums, products, quotients and square roots. It does not fix `exp2`, `log2` or `**`,
which differ between C libraries and between processors, nor the sign of a NaN that arithmetic
makes. Callers silence numpy's warnings.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from clcts.harness.cl import x87
from clcts.harness.values.data import Array

LN_2, LOG2_E = 0.6931471805599453, 1.4426950408889634
_TINY = float(np.finfo(np.float64).smallest_normal)
_STEPS = 256


def _power_of_two(exponents: Array) -> Array:
    return np.asarray((exponents + 1023) << 52).view(np.float64)


def scaled(values: Array | float, exponents: Array | int) -> Array:
    """`ldexp` as doubles. Windows' own truncates a subnormal result."""
    exponents = np.asarray(exponents, np.int64)
    if exponents.min(initial=0) >= -1022 and exponents.max(initial=0) <= 1023:
        return np.asarray(np.asarray(values, np.float64) * _power_of_two(exponents))
    fractions, own = np.frexp(np.asarray(values, np.float64))
    total = np.clip(exponents + own, -2000, 2000)
    half = total >> 1
    return np.asarray(fractions * _power_of_two(half) * _power_of_two(total - half))


def product(x: Array, y: Array) -> Array:
    """`x * y`, where that may be a subnormal double. x87 rounds those twice at any precision."""
    results = np.asarray(x * y)
    if x87.IS_IN_USE and results.dtype == np.float64:
        is_tiny = abs(results) <= _TINY
        pairs = zip(*(v[is_tiny].tolist() for v in np.broadcast_arrays(x, y)), strict=True)
        exact = [float(Fraction(a) * Fraction(b)) for a, b in pairs]
        results[is_tiny] = np.copysign(exact, results[is_tiny])
    return results


def _halves(values: Array | float) -> tuple[Any, Any]:
    high = values * (2.0**27 + 1)
    high = high - (high - values)
    return high, values - high


def product_by_sum(x: Array, high: Array | float, low: Array | float) -> Array:
    """`x * (high + low)`, as if that sum were exact. `high` is of an ordinary size."""
    fractions, exponents = np.frexp(x.astype(np.float64))
    (a, b), (c, d), rounded = _halves(fractions), _halves(high), fractions * high
    rest = a * c - rounded + a * d + b * c + b * d + fractions * low
    return scaled(np.where(abs(rest) > 0, rounded + rest, rounded), exponents)


@cache
def _roots_of_two() -> Array:
    """2 to the power of each multiple of 1/256, below 1."""
    root = 2 << 128
    for _ in range(_STEPS.bit_length() - 1):
        root = math.isqrt(root << 128)
    return np.array([root**n / (1 << 128 * n) for n in range(_STEPS)])


def exp2(powers: Array | float, factor: Array | None = None) -> Array:
    """Within 2 ULP, as doubles, and exact for a whole power. With a `factor`, only the product need
    be in range."""
    steps = np.clip(np.asarray(powers, np.float64), -4000, 4000) * _STEPS
    whole = np.rint(steps)
    x, places = (steps - whole) * (LN_2 / _STEPS), np.fmax(whole, -(2**30)).astype(np.intp)
    roots, exponents = _roots_of_two()[places & _STEPS - 1], places >> _STEPS.bit_length() - 1
    values = roots + roots * (x + x * x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    if factor is None:
        return scaled(values, exponents)
    fractions, own = np.frexp(factor.astype(np.float64))
    return scaled(values * fractions, exponents + own)


def log2(values: Array | float) -> Array:
    """Within 4 ULP, as doubles, and exact for a power of two."""
    values = np.asarray(values, np.float64)
    fractions, exponents = np.frexp(values)
    is_low = fractions < math.sqrt(0.5)
    fractions = fractions + fractions * is_low
    x = (fractions - 1) / (fractions + 1)
    square, series = x * x, np.zeros_like(x)
    for odd in range(21, 1, -2):
        series += 1 / odd
        series *= square
    results = np.asarray((exponents - is_low) + (x + x * series) * (2 * LOG2_E))
    is_end = ~((values > 0) & (values < np.inf))
    results[is_end] = np.log2(values[is_end])
    return results


def with_plain_nans(values: Array) -> Array:
    """Each NaN becomes the one that x86 makes, which is negative and has no payload."""
    if values.dtype.kind != "f" or not (is_nan := np.isnan(values)).any():
        return values
    return np.where(is_nan, -np.full(1, np.nan, values.dtype), values)
