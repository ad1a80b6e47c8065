"""Passes the lanes that are plainly right, so that intervals are made only for the rest."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clcts.harness.values.data import Array

from .allowed import POISON

# An error must be so many ULP inside its limit, which is more than any doubt of a reference.
MARGIN = 1 / 16
# So many lanes at a time stay in the processor's cache.
_BLOCK = 2**14
_EXPONENT = np.uint64(0x7FF << 52)
# Just above a power of two, the smaller unit below it is taken.
_NEARLY_ALL = 1 - 2.0**-20


@dataclass(frozen=True)
class Screen:
    """For a type narrower than double: the `exact` results in double, and the `nearest` to each,
    which is always right. So is whatever is well within `ulps`."""

    exact: Array
    nearest: Array
    ulps: float

    def poison(self) -> Array:
        return self._poison

    @cached_property
    def _poison(self) -> Array:
        values = np.full_like(self.nearest, np.nan)
        values[np.isnan(self.nearest)] = POISON
        return values

    def errors(self, values: Array) -> Array:
        """In ULP, and never less than they are. It is infinite where `Allowed` must judge."""
        limits, errors = np.finfo(values.dtype), np.empty(len(values))
        least, scale = float(limits.smallest_normal), 2.0**limits.nmant
        with np.errstate(all="ignore"):
            for first in range(0, len(values), _BLOCK):
                lanes = slice(first, first + _BLOCK)
                exact, own = self.exact[lanes], errors[lanes]
                powers = exact * _NEARLY_ALL
                powers.view(np.uint64)[:] &= _EXPONENT
                np.clip(powers, least, 2.0 ** (limits.maxexp - 1), out=powers)
                np.abs(np.subtract(values[lanes], exact, out=own), out=own)
                own /= powers
                own *= scale
            is_plain = errors < self.ulps - MARGIN
            if self.ulps <= 0.5:  # `nearest` is then the rule, which for fract is not the closest
                is_plain &= values == self.nearest
            odd = np.flatnonzero(~is_plain)
            got, nearest = values[odd], self.nearest[odd]
            is_due = (got == nearest) | (np.isnan(got) & np.isnan(nearest))
            errors[odd] = np.where(is_due, np.where(np.isfinite(got), errors[odd], 0), np.inf)
        return errors
