"""The results that the specification allows, lane by lane, as intervals of bit patterns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from clcts.harness.values.data import Array

from .ulps import Accuracy

# What a float that should be written holds at first, if a NaN will not do for that.
POISON = -7777


def ordered(values: Array) -> Array:
    """Unsigned numbers in the order of the values. -0 comes just before +0, and NaNs at
    the ends."""
    bits = np.ascontiguousarray(values).view(f"u{values.itemsize}")
    sign = bits.dtype.type(1 << 8 * values.itemsize - 1)
    if values.dtype.kind == "f":
        negative = bits.view(f"i{values.itemsize}") >> 8 * values.itemsize - 1
        return np.asarray(bits ^ (negative.view(bits.dtype) | sign))
    return bits ^ sign if values.dtype.kind == "i" else bits


def _is_inside(keys: Array, low: Array, high: Array) -> Array:
    inside = low <= keys
    inside &= keys <= high
    return np.asarray(inside.any(axis=0) if len(inside) > 1 else inside[0])


@dataclass(frozen=True)
class Allowed:
    """`low` and `high` have a row for each closed interval, and a column for each lane.

    `nan` says for each lane whether a NaN will do. Two more opinions are asked, of the lanes that
    are outside: `wider` adds what is too costly to work out for all, and if the bounds came from
    the host's own arithmetic, `exactly` works those of one lane out again without error.
    """

    low: Array
    high: Array
    nan: Array
    exactly: Callable[[int], Allowed] | None = None
    wider: Callable[[Array], Allowed] | None = None
    accuracy: Accuracy | None = None

    @staticmethod
    def between(low: Array, high: Array) -> Allowed:
        """A lane whose `low` is a NaN allows any NaN, and nothing else."""
        row = low.reshape(1, -1)
        nan = np.isnan(row[0]) if low.dtype.kind == "f" else np.zeros(low.size, bool)
        return Allowed(row, row if high is low else high.reshape(1, -1), nan)

    @staticmethod
    def anything(count: int, dtype: np.dtype[Any]) -> Allowed:
        if dtype.kind == "f":
            low, high = np.full(count, -np.inf, dtype), np.full(count, np.inf, dtype)
            return replace(Allowed.between(low, high), nan=np.ones(count, bool))
        limits = np.iinfo(dtype)
        return Allowed.between(np.full(count, limits.min, dtype), np.full(count, limits.max, dtype))

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.low.dtype

    def __len__(self) -> int:
        return len(self.nan)

    def __getitem__(self, lanes: slice) -> Allowed:
        places, exactly, wider = range(len(self))[lanes], self.exactly, self.wider
        if len(places) == len(self) and places.step == 1:
            return self
        return Allowed(
            self.low[:, lanes],
            self.high[:, lanes],
            self.nan[lanes],
            exactly and (lambda lane: exactly(places[lane])),
            wider and (lambda some: wider(places.start + places.step * some)),
        )

    def or_where(self, lanes: Array, other: Allowed) -> Allowed:
        """These, and in the lanes that are true also `other`."""
        if not lanes.any():
            return self
        low = np.vstack([self.low, np.where(lanes, other.low, self.low[0])])
        high = np.vstack([self.high, np.where(lanes, other.high, self.high[0])])
        return replace(self, low=low, high=high, nan=self.nan | (lanes & other.nan))

    def or_plus_zero(self) -> Allowed:
        """These, and +0 wherever -0 is allowed."""
        zero = np.zeros(1, self.dtype)
        return self.or_where((self.low == 0).any(axis=0), Allowed.between(zero, zero))

    def or_anything(self, lanes: Array) -> Allowed:
        """These, but whatever there is in the lanes that are true."""
        if not lanes.any():
            return self
        free, accuracy = Allowed.anything(1, self.dtype), self.accuracy
        return replace(
            self,
            low=np.where(lanes, free.low, self.low),
            high=np.where(lanes, free.high, self.high),
            nan=self.nan | (lanes & free.nan),
            accuracy=accuracy and replace(accuracy, counted=accuracy.counted & ~lanes),
        )

    @cached_property
    def _keys(self) -> tuple[Array, Array]:
        low = ordered(self.low)
        return low, low if self.high is self.low else ordered(self.high)

    def holds(self, values: Array) -> Array:
        """Which lanes are allowed."""
        if self.dtype.kind != "f":
            return _is_inside(values, self.low, self.high)
        inside, is_nan = _is_inside(ordered(values), *self._keys), np.isnan(values)
        return np.asarray((is_nan & self.nan) | (inside & ~is_nan))

    def poison(self) -> Array:
        """A value for each lane that is not allowed, wherever there is one."""
        return self._poison

    @cached_property
    def _poison(self) -> Array:
        if self.dtype.kind == "f":
            first, lanes = np.full(len(self), np.nan, self.dtype), np.flatnonzero(self.nan)
        else:
            first, is_one_value = ~self.low[0], self.high is self.low and len(self.low) == 1
            lanes = np.flatnonzero(() if is_one_value else self.holds(first))
        if len(lanes):
            some = Allowed(self.low[:, lanes], self.high[:, lanes], self.nan[lanes])
            first[lanes] = some._other_poison()
        first.flags.writeable = False
        return first

    def _other_poison(self) -> Array:
        if self.dtype.kind == "f":
            others = [np.full(len(self), x, self.dtype) for x in (POISON, -POISON)]
        else:
            others = [self.high.max(axis=0) + 1, self.low.min(axis=0) - 1]
            others.append(self.high.min(axis=0) + 1)  # for intervals at both ends of the type
        first = others.pop(0)
        for other in others:
            first = np.where(self.holds(first), other, first)
        return first

    def text(self, lane: int) -> str:
        pairs = zip(self.low[:, lane], self.high[:, lane], strict=True)
        shown = ((spelled(low), spelled(high)) for low, high in pairs if not np.isnan(low))
        parts = [low if low == high else f"{low} to {high}" for low, high in shown]
        return " or ".join(dict.fromkeys(parts + (["NaN"] if self.nan[lane] else [])))


def spelled(value: Any) -> str:
    """A number exactly; a float in decimal and in hexadecimal."""
    if not isinstance(value, np.floating) or not np.isfinite(value) or not value:
        return str(value)
    digits, _, exponent = float(value).hex().partition("p")
    return f"{value!s} ({digits.rstrip('0').rstrip('.')}p{exponent})"
