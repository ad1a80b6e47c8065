"""The limits of OpenCL C's "Relative Error as ULPs"."""

from collections.abc import Callable
from dataclasses import replace
from math import inf, pi

import numpy as np

from clcts.harness import CORRECTLY_ROUNDED, DOUBLE, FLOAT, Array, DeviceInfo, Element, Tolerance

_CR = CORRECTLY_ROUNDED
OPERATORS = ("add", "subtract", "multiply", "divide", "reciprocal")

# For float, float in the embedded profile, double, half, and half in the embedded profile.
# A function that is not here is exact.
_ROWS = {
    "add subtract multiply fdim fma fract ldexp": (_CR, _CR, _CR, _CR, _CR),
    "divide reciprocal": (2.5, 3, _CR, 1, 1),
    "sqrt": (3, 4, _CR, 1.5, 1.5),
    "rsqrt": (2, 4, 2, 1, 1),
    "cbrt": (2, 4, 2, 2, 2),
    "log1p": (2, 4, 2, 2, 3),
    "exp exp2 exp10 expm1 log log2 log10": (3, 4, 3, 2, 3),
    "sin cos sinpi cospi": (4, 4, 4, 2, 2),
    "acos asin acosh asinh cosh sinh hypot": (4, 4, 4, 2, 3),
    "acospi asinpi atan atanpi atanh tanh": (5, 5, 5, 2, 3),
    "tan": (5, 5, 5, 2.5, 3),
    "atan2 atan2pi tanpi": (6, 6, 6, 2, 3),
    "erf erfc tgamma": (16, 16, 16, 4, 4),
    "pow pown powr rootn": (16, 16, 16, 4, 5),
    "lgamma": (inf, inf, inf, inf, inf),
}
_LIMITS = {name: row for names, row in _ROWS.items() for name in names.split()}


def standard(name: str, scalar: Element, device: DeviceInfo) -> Tolerance:
    column = 2 if scalar is DOUBLE else (0 if scalar is FLOAT else 3) + device.has("embedded")
    # The embedded profile binds fdim and fract to the mode only where float is truncated.
    is_bound = name == "fma" or (name in ("fdim", "fract") and not device.has("fp32_nearest"))
    ulps = _LIMITS[name][column] if name in _LIMITS else 0
    return Tolerance(ulps, operator=name in OPERATORS, default_mode=is_bound)


def reduced(name: str) -> Tolerance:
    """That of a `half_` function."""

    def is_in_range(x: Array) -> Array:
        return np.asarray(~np.isfinite(x) | (abs(x) <= 2**16))

    return Tolerance(
        8192, domain=is_in_range if name in ("sin", "cos", "tan") else None, flushes=True
    )


def _sized(low: float, high: float) -> Callable[..., Array]:
    return lambda *inputs: np.all([(abs(x) >= low) & (abs(x) <= high) for x in inputs], axis=0)


def _is_tame_power(x: Array, y: Array) -> Array:
    return np.asarray((x != 0) & (abs(y.astype(np.float64)) <= 1024))


def _tangent(scale: float) -> Tolerance:
    """A quotient of a sine and a cosine that may each be out by 2**-11."""

    def cosine(x: Array) -> Array:
        return np.asarray(abs(np.cos(x.astype(np.float64) * scale)))

    return Tolerance(
        8192,
        lambda x: 2**-11 * (1.01 + 1 / cosine(x)) / (cosine(x) - 2**-10),
        lambda x: (abs(x) <= 3.14 / scale) & (cosine(x) > 2**-4),
    )


def relaxed(name: str, device: DeviceInfo) -> Tolerance:
    """For float with -cl-unsafe-math-optimizations.

    A function may be derived from others, and then 8192 ULP do not bind it. So its domain here is
    where the derivation keeps to that too, or to the absolute error that is given.
    """
    usual = standard(name, FLOAT, device)
    base, derived = 3 + device.has("embedded"), 8192
    groups = {
        "reciprocal": replace(usual, domain=_sized(2**-126, 2**126)),
        "divide": replace(usual, domain=_sized(2**-62, 2**62)),
        "acos asin atan": Tolerance(4096),
        "acospi asinpi atanpi": Tolerance(2 * 4096 + 4),
        "atan2": Tolerance(derived, domain=_sized(2**-62, 2**62)),
        "atan2pi": Tolerance(2 * derived + 4, domain=_sized(2**-62, 2**62)),
        "sin cos": Tolerance(0, lambda x: 2**-11, lambda x: abs(x.astype(np.float64)) <= pi),
        "sinpi cospi": Tolerance(0, lambda x: 2**-11, _sized(0, 1)),
        "tan": _tangent(1),
        "tanpi": _tangent(pi),
        "exp exp2": Tolerance(lambda x: base + np.floor(np.minimum(abs(x), 1000) * 2.0)),
        "exp10 cbrt": Tolerance(derived),
        "expm1": Tolerance(derived, lambda x: 2**-20),
        "cosh sinh": Tolerance(derived, domain=_sized(0, 88)),
        "tanh": Tolerance(derived, domain=_sized(0, 40)),
        "log log2 log10": Tolerance(base, lambda x: np.where((x >= 0.5) & (x <= 2), 2**-21, 0)),
        "log1p atanh": Tolerance(derived, lambda x: 2**-20),
        "acosh": Tolerance(derived, domain=_sized(1 + 2**-8, 2**60)),
        "asinh": Tolerance(derived, lambda x: 2**-19, lambda x: (x > -8) & (x < 2**60)),
        "pow pown powr": Tolerance(derived, domain=_is_tame_power),
        "rootn": Tolerance(derived),
    }
    return next((rule for names, rule in groups.items() if name in names.split()), usual)
