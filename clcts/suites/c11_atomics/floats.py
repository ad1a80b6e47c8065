"""Floating-point updates with zeros, limits, infinities and NaNs, and with sums that round."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from clcts.harness import (
    CORRECTLY_ROUNDED,
    Allowed,
    Array,
    DeviceInfo,
    Element,
    Reference,
    Tolerance,
)
from clcts.harness.support import may_flush, sticky_sum

from .launches import Launches

_SUM = Reference(sticky_sum, own=np.add)
_LIKE_AN_OPERATOR = Tolerance(CORRECTLY_ROUNDED, operator=True, signed_zeros=True)


def _signalling_nan(like: Array) -> Array:
    return np.asarray(np.full(1, np.inf, like.dtype).view(f"u{like.itemsize}") + 1)


def _extreme(choose: np.ufunc, x: Array, y: Array, device: DeviceInfo) -> Allowed:
    """Either zero may be the lesser. A NaN is passed over, but a signalling one need not be."""
    chosen = choose(np.where(np.isnan(x), y, x), np.where(np.isnan(y), x, y))
    zeros, signalling = (x == 0) & (y == 0), _signalling_nan(x)
    allowed = Allowed.between(np.where(zeros, -abs(x), chosen), np.where(zeros, abs(x), chosen))
    signals = (x.view(signalling.dtype) == signalling) | (y.view(signalling.dtype) == signalling)
    return replace(allowed, nan=allowed.nan | signals)


FLOAT_RESULTS: dict[str, Callable[[Array, Array, DeviceInfo], Allowed]] = {
    "fetch_add": lambda x, y, device: _SUM.allowed([x, y], _LIKE_AN_OPERATOR, device),
    "fetch_sub": lambda x, y, device: _SUM.allowed([x, -y], _LIKE_AN_OPERATOR, device),
    "fetch_min": partial(_extreme, np.minimum),
    "fetch_max": partial(_extreme, np.maximum),
}


def _specials(scalar: Element, device: DeviceInfo) -> Array:
    """Those that the device has."""
    limits = np.finfo(scalar.dtype)
    numbers = [0.0, -0.0, 1.5, -1.5, 2.2, limits.max, limits.min, limits.smallest_normal]
    if not may_flush(device, scalar.dtype):
        numbers.append(limits.smallest_subnormal)
    if scalar.size < 8 and not device.has(f"fp{8 * scalar.size}_infinities"):
        return np.array(numbers, scalar.dtype)
    values = np.array([*numbers, np.inf, -np.inf, np.nan], scalar.dtype)
    return np.append(values, _signalling_nan(values).view(scalar.dtype))


def check_special_floats(launches: Launches) -> None:
    """Each pair of special values meets in a cell of its own."""
    t, plan = launches.t, launches.plan("alone")
    specials = _specials(launches.scalar, t.device)
    count, places = len(specials), np.arange(plan.cells.size).reshape(plan.cells.shape)
    for start in range(0, count**2, places.size):
        pairs, (x, y) = start + places, np.zeros((2, len(plan.initial)), specials.dtype)
        x[plan.cells], y[plan.cells] = specials[pairs % count], specials[pairs // count % count]
        with np.errstate(all="ignore"):
            allowed = FLOAT_RESULTS[launches.key](x, y, t.device)
        plan.operands[:] = y[plan.cells]
        launches.launch(cells := launches.cells(x), plan, plan.operands)
        t.expect_within(launches.finals(cells, x), allowed, "the cells", inputs=[x, y])
