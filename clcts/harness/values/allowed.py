"""The results that the specification allows, lane by lane, as intervals of bit patterns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .data import Array


def ordered(values: Array) -> Array:
    """Unsigned numbers in the order of the values. -0 comes just before +0, and NaNs at
    the ends."""
    bits = np.ascontiguousarray(values).view(f"u{values.itemsize}")
    sign = bits.dtype.type(1 << 8 * values.itemsize - 1)
    if values.dtype.kind == "f":
        return np.where(bits & sign, ~bits, bits | sign)
    return bits ^ sign if values.dtype.kind == "i" else bits


@dataclass(frozen=True)
class Allowed:
    """`low` and `high` have a row for each closed interval, and a column for each lane.

    `nan` says for each lane whether a NaN will do. If the bounds came from the host's own
    arithmetic, `exactly` works those of one lane out again without error.
    """

    low: Array
    high: Array
    nan: Array
    exactly: Callable[[int], Allowed] | None = None

    @staticmethod
    def between(low: Array, high: Array) -> Allowed:
        """A lane whose `low` is a NaN allows any NaN, and nothing else."""
        low, high = low.reshape(1, -1), high.reshape(1, -1)
        return Allowed(low, high, np.isnan(low[0]))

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
        return Allowed(self.low[:, lanes], self.high[:, lanes], self.nan[lanes])

    def or_where(self, lanes: Array, other: Allowed) -> Allowed:
        """These, and in the lanes that are true also `other`."""
        if not lanes.any():
            return self
        low = np.vstack([self.low, np.where(lanes, other.low, self.low[0])])
        high = np.vstack([self.high, np.where(lanes, other.high, self.high[0])])
        return Allowed(low, high, self.nan | (lanes & other.nan))

    def holds(self, values: Array) -> Array:
        """Which lanes are allowed."""
        keys = ordered(values)
        inside = ((ordered(self.low) <= keys) & (keys <= ordered(self.high))).any(axis=0)
        return np.where(np.isnan(values), self.nan, inside)

    def poison(self) -> Array:
        """A value for each lane that is not allowed, wherever there is one."""
        if self.dtype.kind == "f":
            first, *others = (np.full(len(self), x, self.dtype) for x in (np.nan, -7777, 7777))
        else:
            first, *others = ~self.low[0], self.high.max(axis=0) + 1, self.low.min(axis=0) - 1
        for other in others:
            first = np.where(self.holds(first), other, first)
        return first

    def text(self, lane: int) -> str:
        pairs = zip(self.low[:, lane], self.high[:, lane], strict=True)
        shown = ((spelled(low), spelled(high)) for low, high in pairs if not np.isnan(low))
        parts = [low if low == high else f"{low} to {high}" for low, high in shown]
        return " or ".join(dict.fromkeys(parts + ["NaN"] * bool(self.nan[lane])))


def spelled(value: Any) -> str:
    """A number exactly; a float in decimal and in hexadecimal."""
    if not isinstance(value, np.floating) or not np.isfinite(value) or not value:
        return str(value)
    digits, _, exponent = float(value).hex().partition("p")
    return f"{value!s} ({digits.rstrip('0').rstrip('.')}p{exponent})"
