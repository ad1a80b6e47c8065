"""Infinitely precise results, and how far a value is from one in units in the last place."""

from __future__ import annotations

import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np

from clcts import system
from clcts.harness.cl.outcomes import Skip
from clcts.harness.values.data import Array

from .portable import scaled

Float: TypeAlias = np.dtype[Any]

# Toward zero, plus infinity and minus infinity, as OpenCL C spells them; `rte` is to nearest.
ROUNDINGS = ("rte", "rtz", "rtp", "rtn")


@cache
def _gaps(dtype: Float) -> Array:
    """The distance between neighbours, by the exponent's field."""
    limits = np.finfo(dtype)
    fields = np.clip(np.arange(2**limits.nexp), 1, 2**limits.nexp - 2)
    return scaled(1, fields + limits.minexp - 1 - limits.nmant)


def _gmpy2() -> Any:
    try:
        # It takes SIGFPE as it loads, which a CPU driver may need to survive a division by zero.
        with system.keeping_handler(signal.SIGFPE):
            import gmpy2
    except ImportError as error:
        raise Skip(f"only MPFR can judge a result, and gmpy2 does not load: {error}") from None
    return gmpy2


def magnitude_bits(values: Array) -> Array:
    """Without the sign, which on some hosts `abs` gives to a NaN."""
    bits = values.view(f"u{values.itemsize}")
    return np.asarray(bits & bits.dtype.type(2 ** (8 * values.itemsize - 1) - 1))


def _finite(values: Array) -> Array:
    most = np.finfo(values.dtype).max
    return np.asarray(np.minimum(np.maximum(values, -most), most))


def _stepped(values: Array, lanes: Array, toward: float) -> Array:
    places, values = np.flatnonzero(lanes), values.copy()
    values[places] = np.nextafter(values[places], values.dtype.type(toward))
    return values


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """A rounded sum, and exactly what it lacks."""
    total = a + b
    other = total - a
    return total, (a - (total - other)) + (b - other)


def sticky_sum(a: Array, b: Array) -> Array:
    """A sum that rounds to a narrower type as the exact one does: if inexact, it ends in a 1."""
    total, lost = two_sum(a, b)
    if total.dtype != np.float64:
        return total
    is_short = (np.abs(lost) > 0) & (total.view(np.uint64) & np.uint64(1) == 0)
    return np.where(is_short, np.nextafter(total, np.copysign(np.inf, lost)), total)


@dataclass(frozen=True)
class Exact:
    """`nearest` is each result rounded to its type. The result itself is `rest` times its ULP,
    `unit`, above that; or above the largest finite number, if it overflows. `rest` may be out by
    `doubt`. Callers silence numpy's warnings."""

    nearest: Array
    rest: Array
    unit: Array
    doubt: float = 0

    @staticmethod
    def of(wide: Array, dtype: Float, doubt: float = 0, nearest: Array | None = None) -> Exact:
        """From values of a wider type, or from integers."""
        if wide.dtype.kind != "f":
            return Exact._of_integers(wide, dtype)
        nearest = wide.astype(dtype) if nearest is None else nearest
        return Exact._beside(nearest, wide - _finite(nearest), doubt)

    @staticmethod
    def _of_integers(numbers: Array, dtype: Float) -> Exact:
        if numbers.itemsize < 8:
            return Exact.of(numbers.astype(np.float64), dtype)
        low = numbers & numbers.dtype.type(2**32 - 1)
        halves = (numbers - low).astype(np.float64), low.astype(np.float64)
        if dtype.itemsize < 8:
            return Exact.of(sticky_sum(*halves), dtype)
        return Exact._beside(*two_sum(*halves), 0)

    @staticmethod
    def _beside(nearest: Array, offset: Array, doubt: float) -> Exact:
        dtype = nearest.dtype
        bits = magnitude_bits(nearest)
        # Up to and including a power of two, the unit is that of the numbers below it.
        digits, gaps = bits.dtype.type(np.finfo(dtype).nmant), _gaps(dtype)
        above, below = (gaps.take((x >> digits).astype(np.intp)) for x in (bits, bits - (bits > 0)))
        unit = np.where(offset * np.sign(nearest) > doubt * above, above, below)
        return Exact(nearest, (offset / unit).astype(np.float64), unit, doubt)

    @staticmethod
    def by_mpfr(
        function: Callable[..., Any], inputs: Sequence[Array], dtype: Float, bits: int
    ) -> Exact:
        """`function` gets the module gmpy2, and a value of each input."""
        gmpy2, limits, rows = _gmpy2(), np.finfo(dtype), []
        least, most, digits = int(limits.minexp), int(limits.maxexp) - 1, int(limits.nmant)
        columns = (
            map(gmpy2.mpfr, x.tolist()) if x.dtype.kind == "f" else x.tolist() for x in inputs
        )
        with gmpy2.context(precision=bits):
            largest = gmpy2.mpfr(float(limits.max))
            for operands in zip(*columns, strict=True):
                value = gmpy2.mpfr(function(gmpy2, *operands))
                exponent, fraction = gmpy2.frexp(value) if gmpy2.is_regular(value) else (least, 0)
                if gmpy2.is_infinite(value):
                    exponent = most + 1
                exponent = min(max(exponent - 1 - (abs(fraction) == 0.5), least), most)
                unit = 2.0 ** (exponent - digits)
                nearest = gmpy2.rint(value / unit) * unit
                anchor = min(max(nearest, -largest), largest)
                rows.append((float(nearest), float((value - anchor) / unit), unit))
        nearest, rest, units = np.array(rows).reshape(-1, 3).T
        return Exact(nearest.astype(dtype), rest, units)

    @cached_property
    def _anchor(self) -> Array:
        return _finite(self.nearest).astype(np.float64)

    def _distances(self, values: Array) -> Array:
        """Infinity counts as the step after the largest finite number."""
        steps = (_finite(values).astype(np.float64) - self._anchor) / self.unit
        beyond = np.flatnonzero(np.isinf(values))
        steps[beyond] += np.sign(values[beyond]) * _gaps(values.dtype)[-1] / self.unit[beyond]
        return np.asarray(steps - self.rest)

    def errors(self, values: Array) -> Array:
        """In ULP. A due infinity or NaN has none, and a NaN on one side alone an infinite one."""
        errors = np.abs(self._distances(values))
        errors[np.isnan(errors)] = np.inf
        is_due = np.isinf(values) & (values == self.nearest)
        return np.where(is_due | (np.isnan(values) & np.isnan(self.nearest)), 0, errors)

    def within(self, ulps: float | Array) -> tuple[Array, Array]:
        """The least and the greatest value that is certainly so close, or correctly rounded."""
        reach, dtype = np.maximum(ulps - self.doubt, 0), self.nearest.dtype
        low = (self._anchor + (self.rest - reach) * self.unit).astype(dtype)
        high = (self._anchor + (self.rest + reach) * self.unit).astype(dtype)
        low = _stepped(low, self._distances(low) < -reach, np.inf)
        high = _stepped(high, self._distances(high) > reach, -np.inf)
        return np.minimum(low, self.nearest), np.maximum(high, self.nearest)

    def rounded(self, rounding: str) -> Array:
        """In one of the `ROUNDINGS`. Only for a result that has no doubt."""
        if rounding == "rte":
            return self.nearest
        anchor, is_finite = _finite(self.nearest), np.isfinite(self.rest)
        if rounding == "rtz":
            moved = _stepped(anchor, self.rest * np.sign(anchor) < 0, 0)
        else:
            way = 1 if rounding == "rtp" else -1
            moved = _stepped(anchor, self.rest * way > 0, way * np.inf)
        return np.where(is_finite, moved, self.nearest)

    def may_be_subnormal(self, ulps: float | Array) -> Array:
        """Whether a value so close, before any rounding, is below the least normal number."""
        excess = np.abs(self._anchor) - float(np.finfo(self.nearest.dtype).smallest_normal)
        return np.asarray(excess / self.unit + self.rest * np.sign(self._anchor) < ulps)

    def text(self, lane: int) -> str:
        nearest = float(self.nearest[lane])
        if not np.isfinite(nearest) or not self.rest[lane]:
            return nearest.hex()
        return f"{nearest.hex()} {self.rest[lane]:+.3f} ULP"


@dataclass(frozen=True)
class Accuracy:
    """What errors are measured against. Only the `counted` lanes have a meaningful one: no
    flushing, and no absolute tolerance. `limit` is in ULP, and may be infinite."""

    exact: Exact
    limit: float | Array
    counted: Array

    def limit_at(self, lane: int) -> float:
        return float(np.broadcast_to(self.limit, self.counted.shape)[lane])

    def errors(self, values: Array) -> Array:
        """-1 in the lanes that do not count."""
        with np.errstate(all="ignore"):
            return np.where(self.counted, self.exact.errors(values), -1)
