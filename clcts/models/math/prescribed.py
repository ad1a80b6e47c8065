"""The results that OpenCL C's "Edge Case Behavior" and C99's annex F.9 prescribe.

Each function gives rows of a condition and a result, and the first row that holds counts. After
them, a NaN among the arguments gives a NaN. A multiple of pi has no exact value, so where annex F.9
gives one, the function's usual limit holds.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy import copysign, inf, isfinite, isinf, nan, signbit

from clcts.harness import Array

from .references import is_pole

Rows: TypeAlias = Sequence[tuple[Array, Any]]


def _is_whole(x: Array) -> Array:
    return np.asarray(isfinite(x) & (x == np.floor(x)))


def _is_odd(x: Array) -> Array:
    return np.asarray(abs(np.fmod(x, 2)) == 1)


def _is_midway(x: Array) -> Array:
    return np.asarray(abs(np.fmod(x, 1)) == 0.5)


def _exponential(x: Array) -> Rows:
    return [(x == 0, 1), (x == -inf, 0), (x == inf, inf)]


def _logarithm(x: Array) -> Rows:
    return [(x == 0, -inf), (x == 1, 0), (x < 0, nan), (x == inf, inf)]


def _odd_and_unbounded(x: Array) -> Rows:
    return [((x == 0) | isinf(x), x)]


def _odd_and_periodic(x: Array) -> Rows:
    return [(x == 0, x), (isinf(x), nan)]


def _atan2pi(y: Array, x: Array) -> Rows:
    is_level = ((y == 0) & (x == x)) | (isfinite(y) & isinf(x))
    sizes: Rows = [
        (is_level, np.where(signbit(x), 1, 0)),
        (isinf(y) & isinf(x), np.where(x < 0, 0.75, 0.25)),
        (((x == 0) & (y == y)) | (isinf(y) & isfinite(x)), 0.5),
    ]
    return [(holds, copysign(size, y)) for holds, size in sizes]


def _atan2(y: Array, x: Array) -> Rows:
    is_level, turns = _atan2pi(y, x)[0]
    return [(is_level & (turns == 0), turns)]


def _pow(x: Array, y: Array) -> Rows:
    is_end = (x == 0) | isinf(x)
    size = np.where((abs(x) > 1) == (y > 0), inf, 0)
    return [
        ((x == 1) | (y == 0) | ((x == -1) & isinf(y)), 1),
        ((x != x) | (y != y), nan),
        (is_end | isinf(y), np.where(_is_odd(y), copysign(size, x), size)),
        ((x < 0) & ~_is_whole(y), nan),
    ]


def _of_zero(x: Array, n: Array) -> tuple[Array, Array]:
    size = np.where(n < 0, inf, 0)
    return x == 0, np.where(_is_odd(n), copysign(size, x), size)


def _powr(x: Array, y: Array) -> Rows:
    return [
        ((x != x) | (y != y) | (x < 0), nan),
        (y == 0, np.where((x == 0) | isinf(x), nan, 1)),
        (x == 0, np.where(y < 0, inf, 0)),
        (x == 1, np.where(isinf(y), nan, 1)),
    ]


def _tanpi(x: Array) -> Rows:
    return [
        (_is_whole(x), copysign(0, np.where(_is_odd(x), -x, x))),
        (_is_midway(x), np.where(_is_odd(np.floor(x)), -inf, inf)),
        (isinf(x), nan),
    ]


def _divide(x: Array, y: Array) -> Rows:
    return [((x == 0) | (y == 0) | isinf(x) | isinf(y), x / y)]


_TABLE: dict[str, Callable[..., Rows]] = {
    "acos": lambda x: [(x == 1, 0), (abs(x) > 1, nan)],
    "acospi": lambda x: [(x == 1, 0), (abs(x) > 1, nan)],
    "acosh": lambda x: [(x == 1, 0), (x < 1, nan), (x == inf, inf)],
    "asin": lambda x: [(x == 0, x), (abs(x) > 1, nan)],
    "asinpi": lambda x: [(x == 0, x), (abs(x) > 1, nan)],
    "asinh": _odd_and_unbounded,
    "atan": lambda x: [(x == 0, x)],
    "atanpi": lambda x: [(x == 0, x), (isinf(x), copysign(0.5, x))],
    "atanh": lambda x: [(x == 0, x), (abs(x) == 1, copysign(inf, x)), (abs(x) > 1, nan)],
    "atan2": _atan2,
    "atan2pi": _atan2pi,
    "cbrt": _odd_and_unbounded,
    "cos": lambda x: [(x == 0, 1), (isinf(x), nan)],
    "cosh": lambda x: [(x == 0, 1), (isinf(x), inf)],
    "cospi": lambda x: [(x == 0, 1), (_is_midway(x), 0), (isinf(x), nan)],
    "divide": _divide,
    "erf": lambda x: [(x == 0, x), (isinf(x), copysign(1, x))],
    "erfc": lambda x: [(x == -inf, 2), (x == inf, 0)],
    "exp": _exponential,
    "exp2": _exponential,
    "exp10": lambda x: [(x == -inf, 0), (x == inf, inf)],
    "expm1": lambda x: [((x == 0) | (x == inf), x), (x == -inf, -1)],
    "hypot": lambda x, y: [(isinf(x) | isinf(y), inf), (y == 0, abs(x)), (x == 0, abs(y))],
    "lgamma": lambda x: [((x == 1) | (x == 2), 0), (is_pole(x) | isinf(x), inf)],
    "log": _logarithm,
    "log2": _logarithm,
    "log10": _logarithm,
    "log1p": lambda x: [((x == 0) | (x == inf), x), (x == -1, -inf), (x < -1, nan)],
    "pow": _pow,
    "pown": lambda x, n: [(n == 0, 1), _of_zero(x, n)],
    "powr": _powr,
    "reciprocal": lambda x: _divide(np.ones_like(x), x),
    "rootn": lambda x, n: [((n == 0) | ((x < 0) & ~_is_odd(n)), nan), _of_zero(x, n)],
    "sin": _odd_and_periodic,
    "sinh": _odd_and_unbounded,
    "sinpi": lambda x: [(_is_whole(x), copysign(0, x)), (isinf(x), nan)],
    "sqrt": lambda x: [((x == 0) | (x == inf), x), (x < 0, nan)],
    "tan": _odd_and_periodic,
    "tanh": lambda x: [(x == 0, x), (isinf(x), copysign(1, x))],
    "tanpi": _tanpi,
    "tgamma": lambda x: [(x == 0, copysign(inf, x)), (is_pole(x), nan), (x == inf, inf)],
}
HAS_ROWS = frozenset(_TABLE)


def prescribed(name: str, *inputs: Array) -> tuple[Array, Array]:
    """Which lanes have a prescribed result, and those results in double."""
    wide = [x.astype(np.float64) for x in inputs]
    rows = [*_TABLE[name](*wide), (np.isnan(wide).any(axis=0), nan)]
    conditions = [holds for holds, _ in rows]
    return np.any(conditions, axis=0), np.select(conditions, [result for _, result in rows], nan)
