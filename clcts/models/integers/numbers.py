"""Exact arithmetic on arrays of integers, and what OpenCL C makes of its results."""

from collections.abc import Iterator, Sequence

import numpy as np

from clcts.harness import INT, Allowed, Array, Draws, Element, exactly


def bits(scalar: Element) -> int:
    return 8 * scalar.dtype.itemsize


def unbounded(values: Array, degree: int = 2) -> Array:
    """In a type that holds any product of so many of them, and a few sums of those."""
    return values.astype(np.int64 if 8 * values.itemsize * degree < 62 else object)


def promoted(scalar: Element, width: int) -> Element:
    """The type in which an operator works. A vector's lanes are not promoted."""
    return INT if width == 1 and scalar.size < 4 else scalar


def wrapped(exact: Array, scalar: Element) -> Array:
    """The low bits."""
    low = exact & 2**64 - 1 if exact.dtype == object else exact
    return low.astype(np.uint64).astype(scalar.dtype)


def saturated(exact: Array, scalar: Element) -> Array:
    limits = np.iinfo(scalar.dtype)
    return np.asarray(np.minimum(np.maximum(exact, limits.min), limits.max))


def fitted(exact: Array, scalar: Element, undefined: Array | bool = False) -> Allowed:
    """An unsigned result wraps around. C99 leaves a signed one open if it is out of range."""
    values = wrapped(exact, scalar)
    overflows = scalar.dtype.kind == "i" and values != exact
    return exactly(values, np.asarray(overflows | undefined))


def quotient(x: Array, y: Array) -> Array:
    """Toward zero. A divisor of 0 counts as 1."""
    size = abs(x) // abs(np.where(y == 0, 1, y))
    return np.where((x < 0) != (y < 0), -size, size)


def at_the_limits(d: Draws, scalar: Element, count: int) -> Iterator[Sequence[Array]]:
    """So many operands, whose sum, difference, product or quotient is beside a carry or a bound."""
    dtype, limits = scalar.dtype, np.iinfo(scalar.dtype)
    if count == 1:
        return
    x, y, z = (d.choose(*d.numbers(dtype)) for _ in range(3))
    ends = d.among(np.array([limits.min, limits.max, 0], dtype))
    small = d.bits(dtype) >> (d.below(bits(scalar) // 2) + bits(scalar) // 2).astype(dtype)
    small = small | (small == 0).astype(dtype)
    families = [
        (x, d.near(d.choose(ends - x, x - ends), dtype, 2), z),
        (d.near(ends // small, dtype, 2), small, d.choose(z, small)),
        (d.near(x // small * small, dtype, 2), small, z),
        (x, small, d.near(ends - x * small, dtype, 2)),
        (y >> dtype.type(bits(scalar) // 2), small, d.near(ends, dtype, bits(scalar) - 2)),
    ]
    yield from (family[:count] for family in families)


def operands(scalar: Element, count: int, draws: Draws) -> list[Array]:
    return draws.operands([scalar.dtype] * count, lambda d: at_the_limits(d, scalar, count))
