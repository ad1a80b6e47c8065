"""What each function may give. An operand has a row for each vector; a reference gets each of its
lanes as an operand of its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from math import inf
from typing import Any

import numpy as np

from clcts.harness import Allowed, Array, DeviceInfo, Reference, Tolerance
from clcts.harness.support import is_subnormal, may_flush

# The limit in ULP is the first number and the second for each lane, by the size of the type.
_LIMITS: dict[str, dict[int, tuple[float, float]]] = {
    "length": {2: (0.25, 0.5), 4: (2.75, 0.5), 8: (5.5, 1)},
    "distance": {2: (0, 2), 4: (2.5, 2), 8: (5.5, 2)},
    "normalize": {2: (1, 1), 4: (2, 1), 8: (4.5, 1)},
    "fast_length": {4: (8191.5, 1)},
    "fast_distance": {4: (8191.5, 2)},
    "fast_normalize": {4: (8192, 1)},
}


def _is_unlimited(device: DeviceInfo, x: Array) -> bool:
    return device.has("embedded") and x.itemsize < 8


def _tolerance(name: str, device: DeviceInfo, x: Array) -> Tolerance:
    base, each = _LIMITS[name][x.itemsize]
    ulps = inf if _is_unlimited(device, x) else base + each * x.shape[1]
    return Tolerance(ulps, flushes=name.startswith("fast"))


def _norm(hypot: Callable[[Any, Any], Any], lanes: Sequence[Any]) -> Any:
    return reduce(hypot, lanes[1:], abs(lanes[0]))


def _differences(lanes: Sequence[Any]) -> list[Any]:
    return [a - b for a, b in zip(lanes[: len(lanes) // 2], lanes[len(lanes) // 2 :], strict=True)]


def _is_open(name: str, device: DeviceInfo, lanes: Sequence[Array]) -> Array:
    """Infinity beside a NaN has no one length. A `fast_` function squares its lanes unguarded, and
    may lose the squares that are subnormal."""
    is_open = np.any(np.isnan(lanes), axis=0) & np.any(np.isinf(lanes), axis=0)
    if may_flush(device, lanes[0].dtype):
        is_open |= np.any([is_subnormal(x) for x in lanes], axis=0)
    if not name.startswith("fast"):
        return np.asarray(is_open)
    squares = np.array(lanes, np.float64) ** 2
    is_lost = (squares != 0) & (squares < 2**-126)
    return np.asarray(is_open | is_lost.any(axis=0) | (squares.sum(axis=0) > 2**127.99))


_LENGTH = Reference(lambda *x: _norm(np.hypot, x), lambda mpfr, *x: _norm(mpfr.hypot, x))
_DISTANCE = Reference(
    lambda *x: _norm(np.hypot, _differences(x)), lambda mpfr, *x: _norm(mpfr.hypot, _differences(x))
)
_SHARE = Reference(
    lambda own, *x: own / _norm(np.hypot, x), lambda mpfr, own, *x: own / _norm(mpfr.hypot, x)
)


def length(name: str, device: DeviceInfo, x: Array) -> Allowed:
    rule = replace(_tolerance(name, device, x), domain=lambda *v: ~_is_open(name, device, v))
    return _LENGTH.allowed(list(x.T), rule, device)


def distance(name: str, device: DeviceInfo, x: Array, y: Array) -> Allowed:
    def domain(*lanes: Array) -> Array:
        return ~_is_open(name, device, _differences(lanes))

    return _DISTANCE.allowed(
        [*x.T, *y.T], replace(_tolerance(name, device, x), domain=domain), device
    )


def normalize(name: str, device: DeviceInfo, x: Array) -> Allowed:
    """A lane that is far smaller than the others may lose precision as it is scaled."""
    limits = np.finfo(x.dtype)
    least = float(limits.smallest_normal) * (1 if x.itemsize == 2 else 2.0 ** (limits.nmant + 1))
    # Infinite lanes count as ones, and beside them the others as zeros.
    ones = np.where(np.isinf(x), np.sign(x), 0 * x)
    finite = np.where(np.isinf(x).any(axis=1, keepdims=True), ones, x)
    is_zero = (x == 0).all(axis=1).repeat(x.shape[1])
    lanes = [finite.ravel(), *(np.where(is_zero, 1, v.repeat(x.shape[1])) for v in finite.T)]

    def domain(own: Array, *v: Array) -> Array:
        is_small = (own != 0) & (abs(own / np.max(np.abs(v), axis=0)) < least)
        return np.asarray(~is_small & ~_is_open(name, device, v))

    allowed = _SHARE.allowed(lanes, replace(_tolerance(name, device, x), domain=domain), device)
    is_infinite = np.isinf(x).any(axis=1).repeat(x.shape[1])
    has_none = x.itemsize == 2 and not device.has("fp16_infinities")
    return allowed.or_anything(is_infinite & (name.startswith("fast") or has_none))


def normalize_of_zeros(device: DeviceInfo, x: Array) -> Allowed:
    return Allowed.between(x, x).or_anything((x != 0).any(axis=1).repeat(x.shape[1]))


def _absolute(device: DeviceInfo, x: Array, operations: int) -> Tolerance:
    """The table for double too has FLT_EPSILON."""
    epsilon = 2.0**-10 if x.itemsize == 2 else 2.0**-23
    if _is_unlimited(device, x):
        return Tolerance(inf)
    return Tolerance(
        0, lambda *v: np.max(np.abs(v), axis=0).astype(np.float64) ** 2 * operations * epsilon
    )


def _dot(*lanes: Any) -> Any:
    half = len(lanes) // 2
    return sum(a * b for a, b in zip(lanes[:half], lanes[half:], strict=True))


def dot(name: str, device: DeviceInfo, x: Array, y: Array) -> Allowed:
    reference = Reference(_dot, lambda mpfr, *v: _dot(*v), bits=256)
    return reference.allowed([*x.T, *y.T], _absolute(device, x, 2 * x.shape[1] - 1), device)


def _minor(a: Any, b: Any, c: Any, d: Any, largest: Any) -> Any:
    """`largest` is there for the tolerance."""
    return a * b - c * d


def cross(name: str, device: DeviceInfo, x: Array, y: Array) -> Allowed:
    """The fourth lane is a zero, whatever the operands have there."""
    is_fourth = np.arange(x.size) % x.shape[1] == 3
    largest = abs(np.hstack([x[:, :3], y[:, :3]])).max(axis=1).repeat(x.shape[1])
    after, before = [1, 2, 0, 0][: x.shape[1]], [2, 0, 1, 0][: x.shape[1]]
    factors = [x[:, after], y[:, before], x[:, before], y[:, after], largest]
    lanes = [np.where(is_fourth, 0, v.ravel()) for v in factors]
    reference = Reference(_minor, lambda mpfr, *v: _minor(*v), bits=256)
    return reference.allowed(lanes, _absolute(device, x, 3), device)
