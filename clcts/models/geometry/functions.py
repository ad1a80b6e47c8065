"""Vectors of several kinds, and the call of a geometric function on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    Allowed,
    Array,
    Draws,
    Element,
    Operation,
)
from clcts.harness.support import portable


def _vectors(d: Draws, dtype: np.dtype[Any], width: int, low: float, high: float) -> Array:
    """The largest lane has an exponent in this range. Others are as large, far smaller, or 0."""
    sizes, digits = abs(d.binades(low, high, 1)), np.finfo(dtype).nmant
    leader, is_even = d.below(width), d.below(2) == 0

    def lane(n: int) -> Array:
        other = d.choose(d.binades(-digits - 2, 0), d.binades(-3, 1, 2), np.zeros(d.n))
        return np.where(leader == n, d.binades(0, 1), np.where(is_even, d.between(-2, 2), other))

    return np.stack([lane(n) * sizes for n in range(width)], axis=1).astype(dtype)


def _ordinary(d: Draws, dtype: np.dtype[Any], width: int) -> Array:
    """No product overflows, and the largest does not underflow."""
    reach = np.finfo(dtype).maxexp // 3
    return np.vstack([_vectors(d, dtype, width, *ends) for ends in ((0, 4), (6 - reach, reach))])


def extreme(d: Draws, dtype: np.dtype[Any], width: int) -> Array:
    """Their squares overflow or underflow, or nearly do."""
    limits = np.finfo(dtype)
    top, least = limits.maxexp, limits.minexp
    ranges = [(least, top), (top - 3, top), (least - limits.nmant, least + 3)]
    ranges += [(top // 2 - 2, top // 2 + 2), (least // 2 - limits.nmant // 2, least // 2 + 2)]
    return np.vstack([_vectors(d, dtype, width, *ends) for ends in ranges])


def _among(sizes: Sequence[float], d: Draws, dtype: np.dtype[Any], width: int) -> Array:
    return np.stack([d.among(sizes) * d.signs() for _ in range(width)], axis=1).astype(dtype)


special = partial(_among, [0, 0, 0, 0, np.inf, np.inf, np.nan, 1, 3])
_infinite = partial(_among, [0, 0, 0, np.inf, 1, 3])
_zeros = partial(_among, [0.0])
# By the ends of their labels.
KINDS: dict[str, Callable[..., Array]] = {
    "": _ordinary,
    "extremes": extreme,
    "infinities": _infinite,
    "zeros": _zeros,
}


def _with_wild_fourth(d: Draws, x: Array) -> Array:
    """In half the rows, lane 3 spoils any product that it takes part in. A device may have no
    infinite halves."""
    sizes = [float(np.finfo(x.dtype).max), *([np.inf, np.nan] if x.itemsize > 2 else [])]
    wild, is_kept = (np.resize(v, len(x)) for v in (d.among(sizes) * d.signs(), d.below(2)))
    return np.column_stack([x[:, :3], np.where(is_kept, x[:, 3], wild)]).astype(x.dtype)


@dataclass(frozen=True, eq=False)
class Function:
    label: str
    model: Callable[..., Allowed]
    count: int = 1
    gives_vector: bool = False
    widths: Sequence[int] = (1, 2, 3, 4)

    def inputs(
        self, kind: Callable[..., Array], scalar: Element, width: int, d: Draws
    ) -> list[Array]:
        """Some second operands are nearly parallel to the first, opposite, or at right angles."""
        x = kind(d, scalar.dtype, width)
        if self.count == 1:
            return [x]
        y, ways = kind(d, scalar.dtype, width), np.arange(len(x))[:, None] % 6
        # The square of an ordinary difference does not underflow.
        digits = 3 if kind is _ordinary and scalar.size == 2 else np.finfo(x.dtype).nmant
        nudged = portable.product(x, 1 + np.resize(d.binades(-digits, -2), x.shape))
        turned = x[:, ::-1] * np.resize([1, -1], width)
        y = np.select([ways == 0, ways == 1, ways == 2], [nudged, -nudged, turned], y)
        if kind is _infinite:  # no difference is a NaN
            y = np.where(np.isinf(x), 0, y)
        pair = [x, y.astype(x.dtype)]
        is_padded = self.label == "cross" and width == 4
        return [_with_wild_fourth(d, v) for v in pair] if is_padded else pair

    def operation(self, scalar: Element, width: int) -> Operation:
        vector = scalar.vector(width)
        return Operation(
            [vector] * self.count,
            {
                f"{self.label}({', '.join('xy'[: self.count])})": vector
                if self.gives_vector
                else scalar
            },
            partial(self.model, self.label),
            partial(self.inputs, _ordinary, scalar, width),
            own_inputs=True,
            scale=2,
        )
