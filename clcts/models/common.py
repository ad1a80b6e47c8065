"""Each function's inputs, and what it may give for them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

import numpy as np

from clcts.harness import Allowed, Array, DeviceInfo, Draws, Reference, Tolerance

Float: TypeAlias = np.dtype[Any]
Model: TypeAlias = Callable[..., Allowed]


def _exact(own: Callable[..., Array], domain: Callable[..., Array] | None = None) -> Model:
    return lambda device, *x: Reference(own=own).allowed(x, Tolerance(0, domain=domain), device)


def _are_finite(x: Array, y: Array) -> Array:
    return np.asarray(np.isfinite(x) & np.isfinite(y))


def _sign(x: Array) -> Array:
    return np.where(x == 0, x, np.nan_to_num(np.sign(x)))


fmax, fmin = _exact(np.fmax), _exact(np.fmin)
maximum, minimum = _exact(np.fmax, _are_finite), _exact(np.fmin, _are_finite)
_CLAMP = Reference(own=lambda x, low, high: np.fmin(np.fmax(x, low), high))
_STEP = Reference(own=lambda edge, x: (~(x < edge)).astype(x.dtype))
sign = _exact(_sign)


def _has_nans(inputs: Sequence[Array], places: Collection[int]) -> Array:
    """Whether some of these operands are NaNs and no others; with no places, whether none is."""
    is_nan = np.isnan(inputs)
    others = np.delete(is_nan, list(places), axis=0).any(axis=0)
    return np.asarray(~others & (is_nan.any(axis=0) | (not places)))


def clamp(device: DeviceInfo, *inputs: Array, nans: Collection[int] = ()) -> Allowed:
    rule = Tolerance(0, domain=lambda *x: ~(x[1] > x[2]) & _has_nans(x, nans))
    return _CLAMP.allowed(inputs, rule, device)


def step(device: DeviceInfo, *inputs: Array, nans: Collection[int] = ()) -> Allowed:
    return _STEP.allowed(inputs, Tolerance(0, domain=lambda *x: _has_nans(x, nans)), device)


def sign_of_zero(device: DeviceInfo, x: Array) -> Allowed:
    rule = Tolerance(0, domain=lambda x: x == 0, signed_zeros=True)
    return Reference(own=_sign).allowed([x], rule, device)


def _scaled(wide: Callable[[Array], Array], mpfr: Callable[..., Any]) -> Model:
    return lambda device, x: Reference(wide, mpfr).allowed([x], Tolerance(2), device)


degrees = _scaled(
    lambda x: x * (45 / np.arctan(x.dtype.type(1))), lambda mpfr, x: x * 180 / mpfr.const_pi()
)
radians = _scaled(
    lambda x: x * (np.arctan(x.dtype.type(1)) / 45), lambda mpfr, x: x * mpfr.const_pi() / 180
)


def clamp_inputs(dtype: Float, draws: Draws) -> list[Array]:
    x, y, z = draws.operands([dtype] * 3)
    return [x, np.where(y > z, z, y), np.where(y > z, y, z)]


def _has_limit(device: DeviceInfo, dtype: Float) -> bool:
    return dtype.itemsize == 4 and not device.has("embedded")


def _is_short(*inputs: Array) -> Array:
    """Whether all are quarters of at most 4, for which no step of either formula rounds. Where the
    specification sets no limit, the formula still binds the driver for these."""
    return np.asarray(np.all([(abs(x) <= 4) & (x * 4 == np.rint(x * 4)) for x in inputs], axis=0))


def _quarters(d: Draws, low: int, high: int) -> Array:
    return np.asarray((d.below(4 * (high - low) + 1) + 4 * low) / 4)


def mix_inputs(dtype: Float, d: Draws) -> list[Array]:
    """The limit is absolute, so the operands are small."""

    def values() -> Array:
        return d.choose(d.between(-256, 256), d.binades(-20, 4), _quarters(d, -4, 4))

    def weights() -> Array:
        near_ends = d.near(d.among([0.0, 1.0]), dtype, 52)
        return np.asarray(np.minimum(d.choose(d.between(0, 1), d.between(0, 1), near_ends), 1))

    short = [[_quarters(d, -4, 4), _quarters(d, -4, 4), _quarters(d, 0, 1)] for _ in range(2)]
    return d.shuffled([*([values(), values(), weights()] for _ in range(6)), *short], [dtype] * 3)


def mix(device: DeviceInfo, *inputs: Array) -> Allowed:
    dtype = inputs[0].dtype
    domain = None if _has_limit(device, dtype) else _is_short
    tolerance = Tolerance(0, lambda *x: 2**-5 if dtype.itemsize == 2 else 1e-3, domain)
    reference = Reference(lambda x, y, a: x + (y - x) * a, lambda mpfr, x, y, a: x + (y - x) * a)
    return reference.allowed(inputs, tolerance, device)


def smoothstep_inputs(dtype: Float, d: Draws) -> list[Array]:
    """Most lie between the edges, which rise by a normal number."""
    limits, families = np.finfo(dtype), []
    for size in 0, 0, 2, limits.maxexp // 2, -limits.maxexp // 4, 1:
        low = (d.between(-1, 1) * 2.0**size).astype(dtype)
        high = (low + abs(d.binades(-5, 2)) * 2.0**size).astype(dtype)
        within = low + (high - low) * d.between(-0.1, 1.1)
        beside, far = d.near(d.choose(low, high), dtype, 4), d.binades(-8, limits.maxexp - 2)
        families.append([low, high, d.choose(within, within, within, beside, far)])
    for _ in range(2):
        low = _quarters(d, -2, 2)
        families.append([low, low + d.among([0.5, 1, 2]), _quarters(d, -4, 4)])
    return d.shuffled(families, [dtype] * 3)


def _hermite(share: Any) -> Any:
    return share * share * (3 - 2 * share)


_SMOOTHSTEP = Reference(
    lambda low, high, x: _hermite(np.clip((x - low) / (high - low), 0, 1)),
    lambda mpfr, low, high, x: _hermite(min(max((x - low) / (high - low), 0), 1)),
)


def smoothstep(device: DeviceInfo, *inputs: Array) -> Allowed:
    dtype = inputs[0].dtype

    def is_outside(low: Array, high: Array, x: Array) -> Array:
        return np.asarray((x <= low) | (x >= high))

    def domain(low: Array, high: Array, x: Array) -> Array:
        is_bound = is_outside(low, high, x) | _is_short(low, high, x) | _has_limit(device, dtype)
        return np.asarray(is_bound & (low < high))

    tolerance = Tolerance(0, lambda *x: 2**-7 if dtype.itemsize == 2 else 1e-5, domain)
    return _SMOOTHSTEP.allowed(inputs, tolerance, device)
