"""Calls whose arguments are constants, which a compiler may fold or pack in a way of its own."""

import copy
import math
from collections.abc import Sequence

import numpy as np

from clcts.harness import Element

from .calls import Call

NOT_FINITE = math.inf, -math.inf, math.nan


def _numbers(scalar: Element) -> Sequence[float]:
    if scalar.dtype.kind == "f":
        return 0.1, -27.1828, 50000, 0, -0.375
    limits = np.iinfo(scalar.dtype)
    return 77, limits.min or limits.max, 0, limits.max - 5, 1


def as_literal(call: Call, turn: int, numbers: Sequence[float] = ()) -> Call:
    """Its lanes take the `numbers` one after another, from this `turn` on. By default those suit
    each argument's type."""
    rows = []
    for scalar, lanes in call.arguments:
        assert isinstance(scalar, Element)
        pool = np.array(numbers or _numbers(scalar), scalar.dtype)
        rows.append(pool.take(range(turn, turn + lanes), mode="wrap").tolist())
        turn += lanes
    literal = copy.copy(call)
    literal.constants = rows
    return literal


def and_literals(calls: Sequence[Call], count: int, numbers: Sequence[float] = ()) -> list[Call]:
    """The calls, and so many more in which they take turns with constants."""
    return [*calls, *(as_literal(calls[n % len(calls)], n, numbers) for n in range(count))]
