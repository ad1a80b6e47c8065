"""Seeded operands for arithmetic, aimed at where implementations go wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from clcts.harness.values.data import Array

from .portable import LN_2, scaled, with_plain_nans
from .ulps import magnitude_bits

DType: TypeAlias = np.dtype[Any]
Families: TypeAlias = Iterable[Sequence[Array]]

# A sweep has this many pieces, and a sample at most so many lanes.
PIECES = 8192
MOST_LANES = 2**20
# Every width divides it.
WHOLE_VECTORS = 48
_SCATTER = np.uint64(0x9E3779B1)
# In a sweep of 32 bits, so many neighbours have the same sign and exponent. Otherwise every vector
# would take a function's slowest path, on the device and on the host.
_RUN, _TOP_BITS = 1024, 9


def edge_values(dtype: DType) -> Array:
    """Zeros, denormals, limits, infinities and NaNs; powers of two, small integers, halves and
    multiples of a quarter turn, each with its two neighbours. All come with both signs."""
    limits = np.finfo(dtype)
    step = 1 if dtype.itemsize < 8 else 7
    powers = scaled(1, np.arange(limits.minexp - limits.nmant, limits.maxexp, step))
    turns = np.pi / 2 * np.concatenate([np.arange(1, 33), scaled(1, np.arange(6, 40))])
    marks = [limits.smallest_normal, limits.max, 2.0**limits.nmant, np.e, LN_2, 0.1]
    with np.errstate(all="ignore"):
        middle = np.concatenate([powers, turns, np.arange(33) / 2, marks]).astype(dtype)
        near = [np.nextafter(middle, dtype.type(to)) for to in (0, np.inf)]
    values = np.concatenate([middle, *near, np.array([np.inf, np.nan], dtype)])
    return np.concatenate([values, -values])


@cache
def _specials(dtype: DType) -> Array:
    """Few enough to cross with each other. The most telling come first."""
    if dtype.kind != "f":
        bits = 8 * dtype.itemsize
        top, half = 1 << bits - 1, 1 << bits // 2
        sizes = [0, 1, top, top - 1, 2, half, half - 1, top + 1, 3, top >> 1, bits, bits - 1, 7]
        sizes += [half + 1, half >> 1, bits + 1, top // 3 * 2 + 1, (top >> 1) - 1, 10, top - 2]
        values = np.array(sizes, np.uint64).astype(dtype)
        return np.stack([values, -values], axis=1).ravel()
    limits, one = np.finfo(dtype), dtype.type(1)
    least, whole = limits.smallest_normal, 2.0**limits.nmant
    marks = [0, np.inf, np.nan, 1, limits.max, least, limits.smallest_subnormal, 0.5, 2, 3]
    marks += [one + limits.eps, one - limits.epsneg, least - limits.smallest_subnormal, 1.5, 2.5]
    marks += [whole, whole + 1, 2 * whole - 1, 2 * whole, whole - 0.5, 0.25, 4, 5, 0.1, 100, 1000]
    marks += [limits.max / 2, 2 * least, np.sqrt(limits.max), np.sqrt(least), limits.eps, np.pi]
    values = np.array(marks, dtype)
    return np.stack([values, -values], axis=1).ravel()


def _quiet(values: Array) -> Array:
    if values.dtype.kind != "f":
        return values
    bits = values.view(f"u{values.itemsize}")
    quiet = np.isnan(values).astype(bits.dtype) << bits.dtype.type(np.finfo(values.dtype).nmant - 1)
    return np.asarray((bits | quiet).view(values.dtype))


def _in_runs(piece: int) -> Array:
    """A run for each value of the top bits, and other low bits in each piece."""
    odd, low_bits = np.uint32(_SCATTER), 32 - _TOP_BITS
    tops = np.arange(2**_TOP_BITS, dtype=np.uint32) * odd
    lows = np.arange(_RUN * piece, _RUN * (piece + 1), dtype=np.uint32) * odd
    places = np.add.outer(tops * odd, lows)
    places &= np.uint32(2**low_bits - 1)
    places |= tops[:, None] << np.uint32(low_bits)
    return np.asarray(places.ravel())


class Draws:
    """Each method gives `n` values, an eighth of the `count` that `operands` gives at least.
    `piece` is which of the `PIECES` of a sweep they are for, or None for a sample. Callers silence
    numpy's warnings."""

    def __init__(self, key: int, count: int, piece: int | None = None) -> None:
        self.key, self.count, self.piece = key, count, piece
        self.n = count // 8
        self._generator = np.random.PCG64(key)  # numpy promises the raw stream, and nothing else

    def bits(self, dtype: DType) -> Array:
        """Any bit patterns."""
        return np.asarray(self._generator.random_raw(self.n)).view(dtype)[: self.n]

    def below(self, limit: int | Array) -> Array:
        """Whole numbers from 0."""
        words = self.bits(np.dtype("i8"))
        if isinstance(limit, int) and not limit & limit - 1:
            return np.asarray(np.bitwise_and(words, limit - 1, out=words))
        words &= 2**63 - 1
        return np.asarray(words - words // limit * limit)  # numpy divides faster than it takes %

    def between(self, low: float | Array, high: float | Array) -> Array:
        """Evenly spread doubles."""
        share = self.bits(np.dtype("u8")) / 2.0**64
        return np.asarray(low * (1 - share) + high * share)

    def among(self, values: Sequence[float] | Array) -> Array:
        return np.asarray(np.take(values, self.below(len(values)).astype(np.intp), axis=0))

    def signs(self) -> Array:
        return np.asarray(1 - 2 * self.below(2))

    def choose(self, *options: Array) -> Array:
        """Each lane from one of them."""
        table = np.empty((len(options), self.n), np.result_type(*options))
        for row, option in zip(table, options, strict=True):
            row[:] = option
        rows = self.below(len(options)).astype(np.intp)
        return np.asarray(table.take(rows * self.n + np.arange(self.n)))

    def binades(self, low: float, high: float, digits: int | Array = 53) -> Array:
        """Doubles of either sign, with exponents from `low` up to `high`, and with at most so many
        significant bits."""
        shift = 53 - np.minimum(np.maximum(digits, 1), 53)
        whole = (self.below(2**52) | 2**52) & np.int64(-1) << shift
        exponents = self.below(int(high) - int(low)) + int(low)
        return scaled(self.signs() * whole * 2.0**-52, exponents)

    def steps(self, bits: int) -> Array:
        """Whole numbers of either sign below 2**bits, as many of each length. Many are 0 or 1."""
        return np.asarray(self.signs() * (self.below(2**bits) >> self.below(bits + 1)))

    def near(self, values: Array, dtype: DType, bits: int = 12) -> Array:
        """The values in this type, each moved by fewer than 2**bits neighbours. A NaN counts as
        beyond minus infinity, whatever its sign."""
        return self._moved(with_plain_nans(np.asarray(values)), dtype, bits)

    def _moved(self, values: Array, dtype: DType, bits: int) -> Array:
        values = np.broadcast_to(values, self.n).astype(dtype)
        if dtype.kind != "f":
            return np.asarray(values + self.steps(bits).astype(dtype))
        code, infinity = f"i{dtype.itemsize}", np.array(np.inf, dtype)
        steps = self.steps(min(bits, np.finfo(dtype).nmant))
        moved = np.clip(magnitude_bits(values).view(code) + steps, 0, infinity.view(code))
        return np.asarray(np.copysign(moved.astype(code).view(dtype), values))

    def numbers(self, dtype: DType) -> Iterator[Array]:
        """Kinds of value that suit any function."""
        yield _quiet(self.bits(dtype))
        if dtype.kind != "f":
            bits = 8 * dtype.itemsize
            powers = np.uint64(1) << self.below(bits).astype(np.uint64)
            yield self.bits(dtype) >> self.below(bits).astype(dtype)
            yield self.near(self.choose(powers, -powers), dtype, 2)
            yield self.bits(dtype) << self.below(bits).astype(dtype)
            return
        limits = np.finfo(dtype)
        yield self.binades(-8, min(12, limits.maxexp // 2)).astype(dtype)
        yield self.binades(-6, limits.nmant + 2, self.below(limits.nmant) + 1).astype(dtype)
        tiny = self.binades(limits.minexp - limits.nmant, limits.minexp + 4)
        huge = self.binades(limits.maxexp - 3, limits.maxexp)
        powers = self.near(self.binades(limits.minexp, limits.maxexp, 1), dtype, 3)
        yield self.choose(tiny, huge, powers, powers).astype(dtype)

    def _families(self, dtypes: Sequence[DType]) -> Iterator[Sequence[Array]]:
        yield from zip(*map(self.numbers, dtypes), strict=True)
        if len(dtypes) > 1:
            mixed = [self.choose(*self.numbers(dtype)) for dtype in dtypes]
            yield [self.choose(x, x, self.among(_specials(x.dtype))) for x in mixed]
        if len(dtypes) > 1 and dtypes[0] == dtypes[1]:
            first, *rest = (self.choose(*self.numbers(dtype)) for dtype in dtypes)
            flipped = first
            if first.dtype.kind != "f":
                flipped = first ^ (1 << self.below(8 * first.itemsize)).astype(first.dtype)
            close = self._moved(self.choose(first, first, -first), dtypes[0], 3)
            yield [first, self.choose(close, close, flipped), *rest[1:]]

    def _crossed(self, dtypes: Sequence[DType]) -> list[Array]:
        if len(dtypes) == 1:
            more = [edge_values(dtypes[0])] if dtypes[0].kind == "f" else []
            return [np.concatenate([np.tile(_specials(dtypes[0]), 16), *more])]
        most = int(2 ** (13 / len(dtypes))) // 2 * 2
        return [x.ravel() for x in np.meshgrid(*(_specials(dtype)[:most] for dtype in dtypes))]

    def _every(self, dtypes: Sequence[DType]) -> list[Array] | None:
        """All combinations of bit patterns, or this piece's share, if they are few enough.
        Neighbours are unrelated, but for the top bits of a `_RUN`."""
        bits = 8 * sum(dtype.itemsize for dtype in dtypes)
        if bits > (16 if self.piece is None else 32):
            return None
        if self.piece is None:
            places = self._order(max(2**bits, 4096)).astype(np.uint64)
        elif bits == 32:
            places = _in_runs(self.piece)
        else:
            share = max(2**bits // PIECES, WHOLE_VECTORS)
            places = np.arange(share * self.piece, share * (self.piece + 1), dtype=np.uint64)
            places *= _SCATTER  # odd, so that no two low parts become one
        columns: list[Array] = []
        for dtype in dtypes:
            skipped = places.dtype.type(8 * sum(column.itemsize for column in columns))
            own = places >> skipped if skipped else places
            columns.append(own.astype(f"u{dtype.itemsize}", copy=False).view(dtype))
        return columns

    def _order(self, count: int) -> Array:
        keys = np.asarray(self._generator.random_raw(count))
        keys &= np.uint64(2**64 - 2**32)
        keys |= np.arange(count, dtype=np.uint64)
        keys.sort()
        return keys.astype(np.uint32)

    def shuffled(self, families: Families, dtypes: Sequence[DType]) -> list[Array]:
        """A column for each operand, from families that each have one. Whole vectors of any width
        fit, and their lanes are unrelated."""
        parts = zip(*(np.broadcast_arrays(*family) for family in families), strict=True)
        columns = [
            _quiet(np.concatenate(part, dtype=dtype, casting="unsafe"))
            for part, dtype in zip(parts, dtypes, strict=True)
        ]
        count = len(columns[0])
        order = np.resize(self._order(count), count + -count % WHOLE_VECTORS).astype(np.intp)
        return [column.take(order) for column in columns]

    def operands(
        self, dtypes: Sequence[DType], aim: Callable[[Draws], Families] = lambda draws: ()
    ) -> list[Array]:
        """A column of each type: every combination if there are few. Otherwise special values
        crossed with each other, the families of `aim`, and kinds of value that suit anything."""
        if columns := self._every(dtypes):
            return [np.concatenate([x, x[: -len(x) % WHOLE_VECTORS]]) for x in columns]
        families: list[Sequence[Array]] = []
        while len(families) * self.n < self.count:
            families += ([with_plain_nans(np.asarray(x)) for x in family] for family in aim(self))
            families += self._families(dtypes)
        return self.shuffled([self._crossed(dtypes), *families], dtypes)
