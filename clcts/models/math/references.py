"""Each function's value on the host. The sign of a zero counts only where the result is exact or
correctly rounded; `prescribed` has the rest."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import Array, Reference
from clcts.harness.support import FUSED, portable, sticky_sum


def _pi(x: Array) -> Any:
    return 4 * np.arctan(x.dtype.type(1))


def _standard(name: str) -> Reference:
    """One that both numpy and MPFR have."""
    in_numpy = getattr(np, f"arc{name[1:]}" if name.startswith("a") else name)
    return Reference(in_numpy, lambda mpfr, *x: getattr(mpfr, name)(*x))


def _over_pi(name: str) -> Reference:
    return Reference(
        lambda *x: getattr(np, f"arc{name[1:]}")(*x) / _pi(x[0]),
        lambda mpfr, *x: getattr(mpfr, name)(*x) / mpfr.const_pi(),
    )


def _ieee(own: Callable[..., Any], wide: Callable[..., Any] | None = None) -> Reference:
    """An operator that Python has for MPFR's numbers too."""
    return Reference(wide or own, lambda mpfr, *x: own(*x), own, bits=FUSED.bits)


# Angles in half turns


def _half_turns(x: Array) -> Array:
    """The same angle, from -1 to 1. This is exact."""
    return np.asarray(x - 2 * np.rint(x / 2))


def _sinpi(x: Array) -> Array:
    angle = _half_turns(x)
    return np.asarray(np.sin(_pi(x) * np.where(abs(angle) > 0.5, np.sign(angle) - angle, angle)))


def _cospi(x: Array) -> Array:
    return np.asarray(np.sin(_pi(x) * (0.5 - abs(_half_turns(x)))))


def _mpfr_sinpi(mpfr: Any, x: Any) -> Any:
    return 0 * x if mpfr.is_integer(x) else mpfr.sin(mpfr.const_pi() * mpfr.fmod(x, 2))


def _mpfr_cospi(mpfr: Any, x: Any) -> Any:
    is_root = abs(mpfr.fmod(x, 1)) == 0.5
    return mpfr.zero() if is_root else mpfr.cos(mpfr.const_pi() * mpfr.fmod(x, 2))


# Powers


def _is_powr_invalid(x: Any, y: Any) -> Any:
    is_end = (x == 0) | (x == math.inf)
    return (x != x) | (y != y) | (x < 0) | (is_end & (y == 0)) | ((x == 1) & (abs(y) == math.inf))


def _rootn(x: Array, n: Array) -> Array:
    size, degree = abs(x), n.astype(x.dtype)
    root = size ** (1 / degree)
    # The rounding of 1/n is taken out again by a step of Newton's method.
    better = root + root * (size / root**degree - 1) / degree
    root = np.where(np.isfinite(better), better, root)
    is_invalid = (n == 0) | ((x < 0) & (n % 2 == 0))
    return np.where(is_invalid, np.nan, np.where(n % 2, np.copysign(root, x), root))


def _mpfr_rootn(mpfr: Any, x: Any, n: int) -> Any:
    if n == 0 or (x < 0 and n % 2 == 0):
        return mpfr.nan()
    root = mpfr.exp2(mpfr.log2(abs(x)) / n)
    return mpfr.copy_sign(root, x) if n % 2 else root


# What only Python's own library has, in double


def _each(function: Callable[[float], float], x: Array) -> Array:
    return np.fromiter(map(function, x.tolist()), np.float64, len(x))


def is_pole(x: Array) -> Array:
    """Of the gamma function."""
    return np.asarray((x <= 0) & (x == np.floor(x)))


def _tgamma(x: Array) -> Array:
    is_safe = ~is_pole(x) & (x < 171)
    values = _each(math.gamma, np.where(is_safe, x, 1))
    return np.select([is_safe, x == 0, x > 0], [values, 1 / x, np.inf], np.nan)


def _lgamma(x: Array) -> Array:
    """Near its zeros at 1 and 2, Python's has only a small absolute error; a series does better."""
    values = np.where(is_pole(x), np.inf, _each(math.lgamma, np.where(is_pole(x), 1, x)))
    for zero, slope, bend in (1, -np.euler_gamma, 0), (2, 1 - np.euler_gamma, 0.5):
        step = x - zero
        values = np.where(
            abs(step) < 2**-14, step * (slope + step * (np.pi**2 / 12 - bend)), values
        )
    return values


# Exact functions


def _round(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def divided(x: Array, y: Array) -> tuple[Array, Array]:
    """IEEE's remainder, and the low seven bits of its quotient with that one's sign."""
    size, step = abs(x).astype(np.float64), abs(y).astype(np.float64)
    within_128 = np.fmod(size, 128 * step)
    rest = np.fmod(within_128, 2 * step)
    count = np.rint((within_128 - rest) / step)
    is_over = rest > step - rest
    rest = np.where(is_over, rest - step, rest)
    is_over_again = is_over & (rest >= step - rest)
    rest = np.where(is_over_again, rest - step, rest)
    quotient = (
        np.nan_to_num(count + is_over + is_over_again) % 128 * np.where((x < 0) ^ (y < 0), -1, 1)
    )
    return np.where(np.signbit(x), -rest, rest).astype(x.dtype), quotient.astype(np.int32)


def _nextafter(x: Array, y: Array) -> Array:
    """Of two zeros it is the second, which numpy's for half is not."""
    return np.where(x == y, y, np.nextafter(x, y))


def _logb(x: Array) -> Array:
    exponent = (np.frexp(x)[1] - 1).astype(x.dtype)
    return np.where(x == 0, -np.inf, np.where(np.isfinite(x), exponent, abs(x))).astype(x.dtype)


def _by_magnitude(order: Callable[..., Any], tie: Callable[..., Any]) -> Reference:
    def own(x: Array, y: Array) -> Array:
        return np.select([order(abs(x), abs(y)), order(abs(y), abs(x))], [x, y], tie(x, y))

    return Reference(own=own)


def _fraction(x: Array) -> Array:
    """fract before its rounding and its upper limit."""
    return np.where(np.isinf(x), 0, sticky_sum(x, -np.floor(x)))


def _fract(x: Array) -> Array:
    below_one = np.nextafter(x.dtype.type(1), x.dtype.type(0))
    is_kept = np.isinf(x) | (x == 0)
    return np.where(
        is_kept, np.copysign(np.zeros_like(x), x), np.minimum(x - np.floor(x), below_one)
    )


def _ldexp(x: Array, k: Array) -> Array:
    """Beyond the limit on `k` every result is the same. A wider type does not overflow before."""
    most = 400 if x.dtype == np.float64 else 4000
    return np.asarray(np.ldexp(x, np.clip(k, -most, most)))


_STANDARD = """acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp exp2 expm1 hypot log log10
    log1p log2 sin sinh tan tanh"""
_EXACT = "ceil copysign fabs floor fmax fmin fmod rint trunc"

REFERENCES = {
    **{name: _standard(name) for name in _STANDARD.split()},
    **{f"{name}pi": _over_pi(name) for name in ("acos", "asin", "atan", "atan2")},
    "sinpi": Reference(_sinpi, _mpfr_sinpi, bits=192),
    "cospi": Reference(_cospi, _mpfr_cospi, bits=192),
    "tanpi": Reference(
        lambda x: _sinpi(x) / _cospi(x),
        lambda mpfr, x: _mpfr_sinpi(mpfr, x) / _mpfr_cospi(mpfr, x),
        bits=192,
    ),
    "exp10": Reference(lambda x: 10**x, lambda mpfr, x: mpfr.exp10(x)),
    "rsqrt": Reference(lambda x: 1 / np.sqrt(x), lambda mpfr, x: 1 / mpfr.sqrt(x)),
    "pow": Reference(np.power, lambda mpfr, x, y: x**y),
    "pown": Reference(lambda x, n: x ** n.astype(x.dtype), lambda mpfr, x, n: x ** mpfr.mpfr(n)),
    "powr": Reference(
        lambda x, y: np.where(_is_powr_invalid(x, y), np.nan, abs(x) ** y),
        lambda mpfr, x, y: mpfr.nan() if _is_powr_invalid(x, y) else abs(x) ** y,
    ),
    "rootn": Reference(_rootn, _mpfr_rootn),
    "erf": Reference(lambda x: _each(math.erf, x), lambda mpfr, x: mpfr.erf(x), None, False, 80),
    "erfc": Reference(lambda x: _each(math.erfc, x), lambda mpfr, x: mpfr.erfc(x), None, False, 80),
    "tgamma": Reference(_tgamma, lambda mpfr, x: mpfr.gamma(x), None, False, 80),
    "lgamma": Reference(_lgamma, lambda mpfr, x: mpfr.lgamma(x)[0], None, False, 80),
    "add": _ieee(lambda x, y: x + y, sticky_sum),
    "subtract": _ieee(lambda x, y: x - y, lambda x, y: sticky_sum(x, -y)),
    "multiply": _ieee(lambda x, y: x * y),
    "divide": _ieee(lambda x, y: x / y),
    "reciprocal": _ieee(lambda x: 1 / x),
    "sqrt": Reference(np.sqrt, lambda mpfr, x: mpfr.sqrt(x), np.sqrt),
    "fma": FUSED,
    "fdim": Reference(
        lambda x, y: np.where(x <= y, 0, sticky_sum(x, -y)),
        lambda mpfr, x, y: 0 if x <= y else x - y,
        lambda x, y: np.where(x <= y, x.dtype.type(0), x - y),
        bits=FUSED.bits,
    ),
    "ldexp": Reference(
        _ldexp,
        lambda mpfr, x, k: x * mpfr.exp2(min(max(k, -4000), 4000)),
        lambda x, k: portable.scaled(x, k).astype(x.dtype),
    ),
    "fract": Reference(_fraction, own=_fract),
    **{name: Reference(own=getattr(np, name)) for name in _EXACT.split()},
    "nextafter": Reference(own=_nextafter),
    "round": Reference(own=_round),
    "remainder": Reference(own=lambda x, y: divided(x, y)[0]),
    "logb": Reference(own=_logb),
    "frexp": Reference(own=lambda x: np.frexp(x)[0]),
    "modf": Reference(own=lambda x: np.modf(x)[0]),
    "maxmag": _by_magnitude(np.greater, np.fmax),
    "minmag": _by_magnitude(np.less, np.fmin),
    "negation": Reference(own=np.negative),
    "assignment": Reference(own=np.copy),
}
