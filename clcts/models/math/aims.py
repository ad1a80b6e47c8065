"""Where each function is hard: families of arguments, beside those that suit any function."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from clcts.harness import Array, Draws
from clcts.harness.support import portable

Float: TypeAlias = np.dtype[Any]
Families: TypeAlias = Iterator[tuple[Array, ...]]

_PI = math.pi, 1.2246467991473532e-16
_LOG2_10, _LOG10_2 = 3.321928094887362, 0.3010299956639812
_LEAST_TEN = -330
_TENS = np.array([float(f"1e{n}") for n in range(_LEAST_TEN, -_LEAST_TEN)])
# Among all floats and all doubles, those nearest to a multiple of a quarter turn.
_HARDEST_ANGLES = [16367173 * 2.0**72, 6381956970095103 * 2.0**797]
# Where libraries like to change from one approximation to another.
_JOINTS = [n / 16 for n in range(1, 49)] + [math.sqrt(0.5), math.sqrt(2), math.sqrt(2) - 1]
_JOINTS += [math.sqrt(1 / 3), 2 - math.sqrt(3)]
_JOINTS += [0.975, 0.84375, 1 / 0.35, 6, 9, 22, 28, *(portable.LN_2 * n / 4 for n in range(1, 9))]


def _beside(d: Draws, marks: Any, dtype: Float) -> Array:
    """Close to the marks, or at any distance."""
    chosen = d.among(marks) * d.signs()
    return d.choose(d.near(chosen, dtype), d.near(chosen, dtype, 52))


def _counts(d: Draws, bits: int) -> Array:
    """Whole numbers of either sign, as many of each length."""
    return np.asarray(np.trunc(d.binades(0, bits)))


def _exponents(d: Draws, dtype: Float) -> Array:
    """Base-2 logarithms of results: all over the range, and at its ends."""
    limits = np.finfo(dtype)
    ends = [limits.maxexp, limits.minexp, limits.minexp - limits.nmant]
    anywhere = d.between(ends[2] - 2, ends[0] + 1)
    return d.choose(anywhere, d.between(*ends[:0:-1]), d.among(ends) + d.binades(-30, 1))


def _ordinary(d: Draws, dtype: Float, digits: int | Array = 53) -> Array:
    reach = np.finfo(dtype).maxexp // 3
    return d.choose(d.binades(-reach, reach, digits), d.binades(-3, 3, digits)).astype(dtype)


def _anywhere(d: Draws, dtype: Float) -> Array:
    return d.choose(*d.numbers(dtype))


def _joints(d: Draws, dtype: Float) -> Families:
    yield (_beside(d, _JOINTS, dtype),)
    yield (d.between(-1, 1),)
    yield (_beside(d, [1], dtype),)
    yield (d.binades(-np.finfo(dtype).nmant - 3, 0),)


def _angles(d: Draws, dtype: Float) -> Families:
    yield (d.near(portable.product_by_sum(_counts(d, 12), *_PI) / 4, dtype, 3),)
    turns = _counts(d, np.finfo(dtype).nmant + 8)
    yield (d.near(portable.product_by_sum(turns, *_PI) / 2, dtype, 2),)
    yield (d.choose(d.between(-7, 7), d.between(-(2**16), 2**16), d.binades(12, 70)),)
    yield (d.choose(d.near(d.among(_HARDEST_ANGLES) * d.signs(), dtype, 1), d.between(-4, 4)),)
    yield (d.binades(-np.finfo(dtype).nmant - 3, 0),)


def _fractions(d: Draws, dtype: Float) -> Families:
    """Beside whole numbers, halves and quarters."""
    for parts in 1, 2, 4:
        yield (d.near(_counts(d, np.finfo(dtype).nmant + 3) / parts, dtype, 2),)
    yield (d.choose(d.between(-2, 2), _beside(d, np.arange(1, 17) / 4, dtype)),)


def _exponential(log2_of_base: float) -> Callable[[Draws, Float], Families]:
    def families(d: Draws, dtype: Float) -> Families:
        limits, scale = np.finfo(dtype), 1 / log2_of_base
        least = limits.minexp - limits.nmant
        ends = [limits.maxexp + 1, limits.maxexp, limits.minexp, least, least - 1, limits.nmant + 1]
        yield (_beside(d, np.array(ends) * scale, dtype),)
        yield (_exponents(d, dtype) * scale * d.among([1, 1, 1, -1]),)
        yield (d.near(np.rint(2 * d.between(least, limits.maxexp)) / 2 * scale, dtype, 4),)
        yield (d.choose(d.between(-40, 40), np.rint(d.between(-50, 50))),)
        yield from _joints(d, dtype)

    return families


def _logarithm(d: Draws, dtype: Float) -> Families:
    tens = _TENS[np.rint(_exponents(d, dtype) * _LOG10_2).astype(np.intp) - _LEAST_TEN]
    yield (d.choose(d.near(tens, dtype, 2), d.between(0.4, 2.5)),)
    yield (abs(_anywhere(d, dtype)),)
    yield from _joints(d, dtype)


def _roots(d: Draws, dtype: Float) -> Families:
    """Exact squares and cubes, and the squares of midpoints."""
    digits = np.finfo(dtype).nmant + 1
    short = abs(_ordinary(d, dtype, digits // 3)).astype(np.float64)
    low = abs(_ordinary(d, dtype))
    yield (d.near(short * short * d.choose(np.ones(1), short), dtype, 2),)
    yield (d.near(low.astype(np.float64) * np.nextafter(low, dtype.type(np.inf)), dtype, 1),)
    yield (abs(_anywhere(d, dtype)),)


def _error_function(d: Draws, dtype: Float) -> Families:
    limits = np.finfo(dtype)
    vanishes = np.sqrt((limits.nmant - limits.minexp) * portable.LN_2)
    yield (d.between(-7, 7),)
    yield (d.choose(d.between(0, vanishes), d.between(vanishes - 2, vanishes)),)
    yield from _joints(d, dtype)


def _gamma(d: Draws, dtype: Float) -> Families:
    overflows = {2: 9.2252, 4: 35.040096, 8: 171.6243769563027}[dtype.itemsize]
    yield (d.between(-overflows * 1.25, overflows * 1.05),)
    yield (_beside(d, np.arange(1, overflows * 1.25), dtype),)
    yield (d.choose(d.between(-8, 8), _beside(d, [overflows, 1, 2, 1.4616321], dtype)),)
    yield (d.near(-abs(_counts(d, np.finfo(dtype).nmant + 2)) / 2, dtype, 2),)


def _sum(d: Draws, dtype: Float) -> Families:
    """Ties and their neighbours, cancellation, and every shift of one against the other."""
    x, digits = _anywhere(d, dtype), np.finfo(dtype).nmant
    yield x, d.near(np.spacing(x) * d.among([0.5, -0.5, 1.5, -0.25, 0.25]), dtype, 2)
    yield x, d.near(x * d.signs(), dtype, 52)
    yield x, portable.product(x, d.binades(-digits - 3, digits + 3))


def _factors(d: Draws, dtype: Float) -> tuple[Array, Array]:
    """Their product has about one bit too many, so that it is often a tie."""
    digits = np.finfo(dtype).nmant + 2
    share = d.below(digits - 3) + 2
    return _ordinary(d, dtype, share), _ordinary(d, dtype, digits - share + d.below(2))


def _product(d: Draws, dtype: Float) -> Families:
    x = _ordinary(d, dtype)
    yield _factors(d, dtype)
    yield x, d.near(portable.exp2(_exponents(d, dtype), 1 / x.astype(np.float64)), dtype, 2)
    yield d.binades(np.finfo(dtype).minexp - 3, np.finfo(dtype).minexp + 1), _ordinary(d, dtype, 3)


def _quotient(d: Draws, dtype: Float) -> Families:
    limits, y, low = np.finfo(dtype), _anywhere(d, dtype), _ordinary(d, dtype)
    midpoint = low.astype(np.float64), np.spacing(low).astype(np.float64) / 2
    yield d.near(portable.product_by_sum(y, *midpoint), dtype, 1), y
    yield d.near(portable.exp2(_exponents(d, dtype), y), dtype, 2), y
    yield d.binades(0, limits.maxexp), d.binades(limits.maxexp - 4, limits.maxexp)
    yield y * _counts(d, 8), y


def _fused(d: Draws, dtype: Float) -> Families:
    limits, (a, b) = np.finfo(dtype), _factors(d, dtype)
    x, y, digits = _ordinary(d, dtype), _ordinary(d, dtype), limits.nmant
    yield x, y, d.near(-(x * y), dtype, 2)
    yield x, y, x * y * d.binades(-2 * digits - 4, digits + 4)
    # A tie, which an addend breaks that is too small for any wider type to keep.
    yield a, b, a * b * d.binades(-4 * digits, -digits - 1)
    # A product that falls just short of half the addend's last place, or just over.
    near_one = d.binades(-digits, -digits // 2, 2)
    yield 1 + near_one, np.spacing(x) / 2 * d.signs() * (1 - near_one), x
    # A product out of range, which the addend brings back or not.
    y = d.near(portable.exp2(_exponents(d, dtype), 1 / x.astype(np.float64)), dtype, 2)
    ends = d.among([limits.max, limits.smallest_normal, limits.smallest_subnormal, 0]) * d.signs()
    yield x, y * d.among([1, 2]), d.near(ends, dtype, 52)


def _remainder(d: Draws, dtype: Float) -> Families:
    digits = np.finfo(dtype).nmant
    y = _ordinary(d, dtype, digits // 3)
    yield d.near(y * _counts(d, digits) / 2, dtype, 1), y
    y = _anywhere(d, dtype)
    yield d.near(y * d.among([0.5, 1, 1.5, 2, 2.5, 127.5, 128, 128.5]) * d.signs(), dtype, 2), y
    yield portable.product(y, d.binades(-2, 2 * digits)), y


def _ratio(d: Draws, dtype: Float) -> Families:
    x, digits = _anywhere(d, dtype), np.finfo(dtype).nmant
    yield portable.product(x, d.binades(-digits - 8, digits + 8)), x
    yield portable.product(x, _beside(d, _JOINTS, dtype)), x
    factors = _exponents(d, dtype), np.stack([d.between(-1, 1), d.between(-1, 1), x])
    first, second, multiple = portable.exp2(*factors)
    yield first, second
    yield d.near(multiple, dtype, 2), x


def _power(d: Draws, dtype: Float) -> Families:
    """Worked back from the size of the result."""
    for x in abs(_anywhere(d, dtype)), abs(_beside(d, [1], dtype)), d.between(0, 4).astype(dtype):
        yield x, _exponents(d, dtype) / portable.log2(x)
    # A huge power of a base near 1, which takes the result just past an end of the normal range.
    limits, x = np.finfo(dtype), (1 + d.binades(-14, -2)).astype(dtype)
    ends = d.among([limits.maxexp, limits.minexp, limits.minexp]) + d.binades(-8, 1)
    yield x, ends / portable.log2(x)
    whole = _counts(d, np.finfo(dtype).nmant + 3) / d.among([1, 1, 1, 2])
    yield portable.exp2(_exponents(d, dtype) / whole) * d.signs(), whole
    yield d.choose(d.between(-20, 20), d.signs(), d.binades(-3, 4, 1)), _counts(d, 5) / 2


def _degrees(d: Draws) -> Array:
    extremes = d.among([2**31 - 1, -(2**31), 1 - 2**31, 2**24 + 1, -(2**24) - 1])
    return d.choose(_counts(d, 3), _counts(d, 7), _counts(d, 31), extremes)


def _whole_power(d: Draws, dtype: Float) -> Families:
    for _ in range(3):
        n = _degrees(d)
        yield d.near(portable.exp2(_exponents(d, dtype) / n) * d.signs(), dtype, 3), n


def _raised(x: Array, n: Array) -> Array:
    """To a whole power below 16 in size. It is exact wherever a double can hold it."""
    power, bits = np.ones_like(x), abs(n).astype(np.int64)
    for bit in 1, 2, 4, 8:
        power, x = np.where(bits & bit, power * x, power), x * x
    return np.where(n < 0, 1 / power, power)


def _whole_root(d: Draws, dtype: Float) -> Families:
    n = _counts(d, 4)
    yield _anywhere(d, dtype), _degrees(d)
    yield _anywhere(d, dtype), n
    yield d.near(_raised(d.binades(-2, 4, 4), n), dtype, 2), n


def _binade(x: Array) -> Array:
    """C leaves that of an infinity or a NaN open."""
    return np.where(np.isfinite(x), np.frexp(x)[1], 0)


def _scaling(d: Draws, dtype: Float) -> Families:
    """The first family ends beside a tie among the subnormal numbers, from any size."""
    limits = np.finfo(dtype)
    kept = d.below(limits.nmant)
    x = d.near(d.binades(limits.minexp, limits.maxexp, kept + 1), dtype, 1)
    yield x, limits.minexp - limits.nmant + kept - _binade(x)
    for x in _anywhere(d, dtype), _ordinary(d, dtype, 4), _ordinary(d, dtype):
        yield x, np.rint(_exponents(d, dtype)) - _binade(x) + d.below(3)


_GROUPS = {
    "sin cos tan": _angles,
    "sinpi cospi tanpi ceil floor rint round trunc fract modf": _fractions,
    "exp expm1 sinh cosh tanh": _exponential(portable.LOG2_E),
    "exp2": _exponential(1),
    "exp10": _exponential(_LOG2_10),
    "acos acospi acosh asin asinpi asinh atan atanpi atanh": _joints,
    "log log2 log10 log1p": _logarithm,
    "sqrt rsqrt cbrt": _roots,
    "erf erfc": _error_function,
    "tgamma lgamma": _gamma,
    "add subtract fdim": _sum,
    "multiply": _product,
    "divide": _quotient,
    "fma": _fused,
    "fmod remainder": _remainder,
    "atan2 atan2pi hypot": _ratio,
    "pow powr": _power,
    "pown": _whole_power,
    "rootn": _whole_root,
    "ldexp": _scaling,
}
AIMS = {name: aim for names, aim in _GROUPS.items() for name in names.split()}
