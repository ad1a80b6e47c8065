"""What a device may give for a floating-point function, by the limits and the device's habits."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import Skip
from clcts.harness.values.data import Array

from .allowed import POISON, Allowed
from .screen import Screen
from .ulps import Accuracy, Exact, Float, sticky_sum

Bounds: TypeAlias = Callable[..., Allowed]

CORRECTLY_ROUNDED = 0.5
# What a result of numpy in the wider type may be off by, in ULP of the narrower, by its size.
_DOUBT = {2: 2.0**-24, 4: 2.0**-16, 8: 2.0**-6}
_HAS_LONG_DOUBLE = bool(np.longdouble(1) + np.longdouble(2.0**-63) > 1)
# With more operands than this, the ways to flush some of them are too many to try.
_MOST_FLUSHED = 3


def _has(device: DeviceInfo, dtype: Float, habit: str) -> bool:
    return dtype.kind != "f" or dtype.itemsize == 8 or device.has(f"fp{8 * dtype.itemsize}_{habit}")


def may_flush(device: DeviceInfo, dtype: Float) -> bool:
    return not _has(device, dtype, "denormals")


def default_rounding(device: DeviceInfo, dtype: Float) -> str:
    return "rte" if _has(device, dtype, "nearest") else "rtz"


def is_subnormal(values: Array) -> Array:
    return np.asarray((values != 0) & (np.abs(values) < np.finfo(values.dtype).smallest_normal))


def _is_signalling(values: Array) -> Array:
    bits = values.view(f"u{values.itemsize}")
    quiet = bits.dtype.type(1 << np.finfo(values.dtype).nmant - 1)
    return np.asarray(np.isnan(values) & (bits & quiet == 0))


def _closed(low: Array, high: Array) -> Allowed:
    zero = low.dtype.type(0)
    return Allowed.between(np.where(low == 0, -zero, low), np.where(high == 0, zero, high))


def or_zero(allowed: Allowed, lanes: Array) -> Allowed:
    """A zero that comes of flushing has no defined sign."""
    zero = np.zeros(1, allowed.dtype)
    return allowed.or_where(lanes, _closed(zero, zero))


def _widened(bounds: Bounds, inputs: Sequence[Array], vague: Mapping[int, Array]) -> Allowed:
    """Adds the results for any of the operands as either zero, in the lanes where they are `vague`.
    A signalling NaN needs no support, so that allows anything."""
    with np.errstate(all="ignore"):
        allowed, count = bounds(*inputs), len(inputs[0])
        unjudged = np.zeros(count, bool)
        for operand in inputs:
            unjudged |= operand.dtype.kind == "f" and _is_signalling(operand)
        if len(vague) > _MOST_FLUSHED:
            return allowed.or_anything(unjudged | np.any(list(vague.values()), axis=0))
        for zeros in itertools.product((None, 0.0, -0.0), repeat=len(vague)):
            chosen = {n: zero for n, zero in zip(vague, zeros, strict=True) if zero is not None}
            if chosen and (lanes := np.all([vague[n] for n in chosen], axis=0)).any():
                some = [x[lanes] for x in inputs]
                for n, zero in chosen.items():
                    some[n][:] = zero
                other, rows = bounds(*some), np.maximum(np.cumsum(lanes) - 1, 0)
                spread = Allowed(other.low[:, rows], other.high[:, rows], other.nan[rows])
                allowed = allowed.or_where(lanes, spread)
        return allowed.or_anything(unjudged)


def for_device(
    bounds: Bounds,
    inputs: Sequence[Array],
    device: DeviceInfo,
    *,
    flushes: bool = False,
    unsigned_zeros: bool = False,
    by_mpfr: Bounds | None = None,
) -> Allowed:
    """What `bounds` allows for the inputs, or for what the device may make of them. The options are
    as in a `Tolerance`. `by_mpfr` is the same as `bounds`, but beyond doubt."""
    inputs = [np.reshape(operand, -1) for operand in inputs]
    floats = {n: x for n, x in enumerate(inputs) if x.dtype.kind == "f"}
    with np.errstate(all="ignore"):
        allowed = bounds(*inputs)
        vague = {
            n: is_subnormal(x) for n, x in floats.items() if flushes or may_flush(device, x.dtype)
        }
        if unsigned_zeros:
            vague = {n: (x == 0) | vague.get(n, False) for n, x in floats.items()}
        if accuracy := allowed.accuracy:
            is_odd = np.any([*vague.values(), *map(np.isnan, floats.values())], axis=0)
            accuracy = replace(accuracy, counted=accuracy.counted & ~is_odd)

    def widened(judge: Bounds, lanes: Array | list[int]) -> Allowed:
        return _widened(judge, [x[lanes] for x in inputs], {n: x[lanes] for n, x in vague.items()})

    return replace(
        allowed,
        accuracy=accuracy,
        wider=lambda lanes: widened(bounds, lanes),
        exactly=by_mpfr and (lambda lane: widened(by_mpfr, [lane])),
    )


@dataclass(frozen=True)
class Tolerance:
    """A limit of the specification. Each function gets the inputs, and gives a value for each lane.

    ulps: 0 for an exact result, `CORRECTLY_ROUNDED`, and infinity for no limit.
    absolute: an error that is allowed even if it is more.
    domain: outside it, anything is allowed.
    finite: so it is where an operand or the result may be infinite or NaN.
    normal: with `flushes`, so it is where one may be subnormal.
    flushes: subnormals may be flushed, whatever the device says of itself.
    unsigned_zeros: an operand that is a zero may count as the other zero.
    operator: it rounds in the device's mode, and needs the device to have infinities.
    signed_zeros: a zero of an exact or correctly rounded result has the reference's sign.
    default_mode: a correctly rounded result is rounded in the device's mode. Without this or
        `operator`, a device that truncates may also round it to nearest.
    """

    ulps: float | Callable[..., Array]
    absolute: Callable[..., Array | float] | None = None
    domain: Callable[..., Array] | None = None
    finite: bool = False
    normal: bool = False
    flushes: bool = False
    unsigned_zeros: bool = False
    operator: bool = False
    signed_zeros: bool = False
    default_mode: bool = False


@dataclass(frozen=True)
class Reference:
    """A function on the host, in up to three ways. numpy acquits, and only MPFR convicts.

    wide: for arrays of a wider type. With `long_double` false, it has no more than `double`.
    mpfr: for the module gmpy2 and one value of each operand, at so many `bits`.
    own: for arrays of the type itself, if IEEE 754 has that exact or correctly rounded.
    """

    wide: Callable[..., Array] | None = None
    mpfr: Callable[..., Any] | None = None
    own: Callable[..., Array] | None = None
    long_double: bool = True
    bits: int = 128

    def is_slow(self, dtype: Float) -> bool:
        """Whether every lane needs MPFR, even on a host that has a `long double`."""
        return not (dtype.itemsize < 8 or self.long_double or self.own)

    def exact(self, inputs: Sequence[Array], dtype: Float, by_mpfr: bool = False) -> Exact:
        has_wider = dtype.itemsize < 8 or _HAS_LONG_DOUBLE
        if self.mpfr and (by_mpfr or self.is_slow(dtype) or not has_wider):
            return Exact.by_mpfr(self.mpfr, inputs, dtype, self.bits)
        nearest = self.own(*inputs) if self.own else None
        if self.wide is None or not has_wider:
            if nearest is None:
                raise Skip("the host has no type wider than double, and the reference no MPFR form")
            return Exact.of(nearest.astype(np.float64), dtype, 0, nearest)
        wide = np.float64 if dtype.itemsize < 8 else np.longdouble
        values = self.wide(*(x.astype(wide) if x.dtype.kind == "f" else x for x in inputs))
        return Exact.of(values, dtype, _DOUBT[dtype.itemsize], nearest)

    def screen(
        self, inputs: Sequence[Array], tolerance: Tolerance, device: DeviceInfo
    ) -> Screen | None:
        """One that passes nothing which `allowed` would not, if there is such a short cut."""
        dtype, ulps = inputs[0].dtype, tolerance.ulps
        if dtype.itemsize == 8 or callable(ulps) or ulps == np.inf or tolerance.signed_zeros:
            return None
        if default_rounding(device, dtype) != "rte" or not (self.wide or self.own):
            return None
        nearest = self.own(*inputs) if self.own else None
        operands = (x.astype(np.float64) if x.dtype.kind == "f" else x for x in inputs)
        exact = np.asarray(self.wide(*operands) if self.wide else nearest, np.float64)
        return Screen(exact, exact.astype(dtype) if nearest is None else nearest, ulps)

    def allowed(self, inputs: Sequence[Array], tolerance: Tolerance, device: DeviceInfo) -> Allowed:
        """The result is of the first input's type."""
        dtype = inputs[0].dtype

        def bounds(by_mpfr: bool) -> Bounds:
            return lambda *x: _within(self.exact(x, dtype, by_mpfr), x, tolerance, device)

        judge = bounds(True) if self.mpfr else None
        return for_device(
            bounds(False),
            inputs,
            device,
            flushes=tolerance.flushes,
            unsigned_zeros=tolerance.unsigned_zeros,
            by_mpfr=judge,
        )


# x * y + z, rounded once. Its bits hold that sum exactly for any three doubles.
FUSED = Reference(
    lambda x, y, z: sticky_sum(x * y, z),
    lambda mpfr, x, y, z: mpfr.fma(x, y, z),
    long_double=False,
    bits=4400,
)


def _within(exact: Exact, inputs: Sequence[Array], rule: Tolerance, device: DeviceInfo) -> Allowed:
    dtype, count = exact.nearest.dtype, len(exact.nearest)
    limit = rule.ulps(*inputs) if callable(rule.ulps) else rule.ulps
    reach, counted = limit, np.ones(count, bool)
    if rule.absolute:
        reach = np.maximum(limit, rule.absolute(*inputs) * (1 - exact.doubt) / exact.unit)
        counted = np.asarray(reach == limit)
    rounding = default_rounding(device, dtype)
    if np.all(np.isinf(limit)):
        allowed = _written(exact.nearest, inputs)
    elif np.all(reach <= CORRECTLY_ROUNDED):
        values, reach = exact.rounded(rounding if rule.operator or rule.default_mode else "rte"), 0
        allowed = Allowed.between(values, values) if rule.signed_zeros else _closed(values, values)
    else:
        allowed = _closed(*exact.within(reach))
    # Beside a limit in ULP this adds only the largest number, for a result that overflows.
    may_truncate = rule.operator or dtype.itemsize == 2 or np.all(limit == CORRECTLY_ROUNDED)
    if rounding != "rte" and may_truncate:
        allowed = allowed.or_where(exact.rest != 0, Allowed.between(*[exact.rounded(rounding)] * 2))
    if rule.flushes or may_flush(device, dtype):
        is_zero = (exact.nearest == 0) & (exact.rest == 0)
        is_tiny = exact.may_be_subnormal(np.where(np.isinf(reach), 0, reach)) & ~is_zero
        allowed, counted = or_zero(allowed, is_tiny), counted & ~is_tiny
        if rule.normal:
            tiny = [is_tiny, *(is_subnormal(x) for x in inputs if x.dtype.kind == "f")]
            allowed = allowed.or_anything(np.any(tiny, axis=0))
    allowed = replace(allowed, accuracy=Accuracy(exact, limit, counted))
    needs_infinities = rule.operator or dtype.itemsize == 2
    if rule.finite or (needs_infinities and not _has(device, dtype, "infinities")):
        ends = [exact.nearest] if np.all(np.isinf(limit)) else [*allowed.low, *allowed.high]
        is_finite = np.all([np.isfinite(x) for x in (*inputs, exact.nearest, *ends)], axis=0)
        allowed = allowed.or_anything(~is_finite)
    return allowed.or_anything(~rule.domain(*inputs)) if rule.domain else allowed


def _written(nearest: Array, inputs: Sequence[Array]) -> Allowed:
    """Anything; but for operands and results of ordinary sizes, not the poison left as it was."""
    dtype = nearest.dtype
    is_plain = np.all([(np.abs(x) >= 2**-4) & (np.abs(x) <= 16) for x in (nearest, *inputs)], 0)
    before, after = (np.nextafter(dtype.type(POISON), dtype.type(to)) for to in (-np.inf, np.inf))
    free = Allowed.anything(len(nearest), dtype)
    lower = replace(free, high=np.where(is_plain, before, free.high))
    return lower.or_where(is_plain, replace(free, low=np.full_like(free.low, after)))


def within_ulps(
    function: Callable[..., Array], inputs: Sequence[Array], ulps: float, device: DeviceInfo
) -> Allowed:
    """What `device` may give for a numpy function that MPFR has too, in the type of the inputs.

    Either zero will do for a zero: a prescribed sign belongs in a check of its own.
    """
    name = function.__name__.replace("arc", "a")
    reference = Reference(function, lambda mpfr, *x: getattr(mpfr, name)(*x))
    finite = not _has(device, inputs[0].dtype, "infinities")
    return reference.allowed(inputs, Tolerance(ulps, finite=finite), device)


def converted(values: Array, dtype: Float, rounding: str, flushes: bool = False) -> Allowed:
    """Floats or integers in another floating-point type, in one of the `ROUNDINGS`. With `flushes`
    a subnormal result may be zero."""
    with np.errstate(all="ignore"):
        wide = values.astype(np.float64) if values.dtype.kind == "f" else values
        exact = Exact.of(wide.reshape(-1), dtype)
        allowed = Allowed.between(*[exact.rounded(rounding)] * 2)
        return or_zero(allowed, flushes & exact.may_be_subnormal(0) & (values.reshape(-1) != 0))


def rounded(exact: Array, dtype: Float, device: DeviceInfo) -> Allowed:
    """Finite values of a wider type, or integers, in the device's default rounding mode."""
    with np.errstate(all="ignore"):
        values = Exact.of(exact.reshape(-1), dtype).rounded(default_rounding(device, dtype))
    return Allowed.between(values, values)


def around(exact: Array, ulps: float | Array, dtype: Float) -> Allowed:
    """The values of `dtype` within `ulps` of `exact`, which is of a wider type."""
    with np.errstate(all="ignore"):
        reach = np.broadcast_to(ulps, exact.shape).reshape(-1)
        return _closed(*Exact.of(exact.reshape(-1), dtype).within(reach))
