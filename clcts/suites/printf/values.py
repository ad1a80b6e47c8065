"""Operands. Each kind has fixed values, which a driver's bug meets on any seed, and random ones."""

import math
from collections.abc import Iterable

import numpy as np

from clcts.harness import DOUBLE, Array, Element, Fixture
from clcts.harness.support import portable


def _drawn(t: Fixture, count: int, first: float, last: float) -> list[float]:
    """Their logarithms are evenly spread."""
    powers = [t.rng.uniform(*portable.log2(np.array([first, last])).tolist()) for _ in range(count)]
    return list(portable.exp2(np.array(powers)).tolist())


def _both_signs(scalar: Element, sizes: Iterable[float]) -> Array:
    """Those that are normal numbers of the type."""
    limits = np.finfo(scalar.dtype)
    kept = [size for size in sizes if float(limits.tiny) <= size <= float(limits.max)]
    return np.array([size * (-1) ** place for place, size in enumerate(kept)], scalar.dtype)


def ordinary(t: Fixture, scalar: Element) -> Array:
    """Integers of every length up to the ends of the type, or floats from 1 to 60000. None is 0."""
    if scalar.dtype.kind == "f":
        fixed = 1.0, 2.0, 1.75, 3.14159, 12.375, 100.0, 271.828, 4096.0, 54321.12
        return _both_signs(scalar, [*fixed, *_drawn(t, 7, 1, 60000)])
    bits = 8 * scalar.size
    top, half = 1 << bits - 1, 1 << bits // 2
    numbers = [1, -1, 7, 8, -9, 10, 42, -42, 100, top, top - 1, top + 1, half, half - 1, -half]
    numbers += [10 ** int(math.log10(top)), 0xFEDCBA9876543210 >> 64 - bits, 0xABCDEF]
    numbers += [t.rng.getrandbits(t.rng.randint(1, bits)) or 1 for _ in range(6)]
    return np.array([n % (1 << bits) for n in numbers], f"u{scalar.size}").view(scalar.dtype)


def coarse(t: Fixture, scalar: Element) -> Array:
    """The same, where a conversion shows too few digits to tell a double from a float."""
    values = ordinary(t, scalar)
    return values.astype(np.float32).astype(values.dtype) if scalar is DOUBLE else values


def zeros(t: Fixture, scalar: Element) -> Array:
    return np.array([0.0, -0.0] if scalar.dtype.kind == "f" else [0], scalar.dtype)


def fractions(t: Fixture, scalar: Element) -> Array:
    """Below 1. Some round to 0, and some are on each side of where `%g` changes its style."""
    fixed = 0.1, 0.6, 0.3, 0.25, 0.023, 0.004, 0.00123, 0.000123, 0.000062, 0.0000023, 4e-7, 6e-7
    return _both_signs(scalar, [*fixed, *_drawn(t, 4, 1, 1e-4)])


def carries(t: Fixture, scalar: Element) -> Array:
    """Values that round up to one more digit, ties, and the neighbours of ties."""
    one = scalar.dtype.type
    ties = [0.5, 1.5, 2.5, 0.125, 1.03125]
    beside = [float(np.nextafter(one(tie), one(way))) for tie in ties for way in (0, 9)]
    nines = 0.96, 0.9996, 9.6, 9.996, 99.96, 0.00009999996, 1.999, 9.9999996
    return _both_signs(scalar, [*nines, *ties, *beside])


def style_carries(t: Fixture, scalar: Element) -> Array:
    """Values that `%g` prints with an exponent only because they round up to one more digit."""
    return _both_signs(scalar, [9.6, 99.75, 999.5, 999999.6])


def extremes(t: Fixture, scalar: Element) -> Array:
    """The ends of the type, the ends of the integer types, and exponents of each length."""
    limits = np.finfo(scalar.dtype)
    fixed = 1e5, 1e6, 789456128.0, 2.0**31, 2.0**32, 2.0**63, 2.0**64, 1e10, 1e-10, 1e100, 1e-100
    drawn = _drawn(t, 3, float(limits.tiny), 2.0 ** (limits.maxexp - 1))
    return _both_signs(scalar, [float(limits.max), float(limits.tiny), *fixed, *drawn])


def denormals(t: Fixture, scalar: Element) -> Array:
    t.need("fp64" if scalar.size == 8 else f"fp{8 * scalar.size}_denormals")
    most, sign = (1 << np.finfo(scalar.dtype).nmant) - 1, 1 << 8 * scalar.size - 1
    bits = [1, most, sign | 3, sign | most // 3, t.rng.randint(1, most)]
    return np.array(bits, f"u{scalar.size}").view(scalar.dtype)


def infinities(t: Fixture, scalar: Element) -> Array:
    t.need("fp64" if scalar.size == 8 else f"fp{8 * scalar.size}_infinities")
    return np.array([np.inf, -np.inf], scalar.dtype)


def nans(t: Fixture, scalar: Element) -> Array:
    """Of both signs, quiet and signalling."""
    bits, quiet = infinities(t, scalar).view(f"u{scalar.size}"), np.finfo(scalar.dtype).nmant - 1
    payloads = np.array([[1 << quiet], [1], [(2 << quiet) - 1]], bits.dtype)
    return np.asarray((bits | payloads).reshape(-1).view(scalar.dtype))
