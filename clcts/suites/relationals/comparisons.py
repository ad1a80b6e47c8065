"""The floating-point comparisons, as functions and as operators."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    FLOATS,
    INT,
    Allowed,
    Array,
    DeviceInfo,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    axes,
    exactly,
    for_device,
    integer,
)

from . import suite


@dataclass(frozen=True, eq=False)
class Comparison:
    label: str
    operator: str
    holds: Callable[[Array, Array], Any]
    is_function: bool = True


COMPARISONS = [
    Comparison("isequal", "x == y", np.equal),
    Comparison("isnotequal", "x != y", np.not_equal),
    Comparison("isgreater", "x > y", np.greater),
    Comparison("isgreaterequal", "x >= y", np.greater_equal),
    Comparison("isless", "x < y", np.less),
    Comparison("islessequal", "x <= y", np.less_equal),
    Comparison("islessgreater", "(x < y) || (x > y)", lambda x, y: (x < y) | (x > y)),
]
# A compiler must not turn a negated comparison into its opposite, for which a NaN is false too.
LOGIC = [
    Comparison("not_less", "!(x < y)", lambda x, y: ~(x < y), False),
    Comparison("not_greater_equal", "!(x >= y)", lambda x, y: ~(x >= y), False),
    Comparison("equals_itself", "x == x", lambda x, y: x == x, False),
    Comparison("logical_and", "x && y", np.logical_and, False),
    Comparison("logical_or", "x || y", np.logical_or, False),
]


def _compare(comparison: Comparison, scalar: Element, width: int) -> Operation:
    """True is 1 in an int for a scalar; in a vector, all the bits of a lane of the same size."""
    result, true = (INT, 1) if width == 1 else (integer(scalar.size, True), -1)
    texts = [comparison.operator]
    if comparison.is_function:
        texts.append(f"{comparison.label}(x, y)")

    def bounds(x: Array, y: Array) -> Allowed:
        return exactly((true * comparison.holds(x, y)).astype(result.dtype))

    def model(device: DeviceInfo, x: Array, y: Array) -> list[Allowed]:
        allowed = for_device(bounds, [x, y], device)
        if scalar.size == 8 or device.has(f"fp{8 * scalar.size}_infinities"):
            return [allowed] * len(texts)
        if scalar.size == 2:
            return [allowed.or_anything(~(np.isfinite(x) & np.isfinite(y)))] * len(texts)
        return [allowed.or_anything(np.isnan(x) | np.isnan(y)), allowed][: len(texts)]

    results = dict.fromkeys(texts, result.vector(width))
    return Operation([scalar.vector(width)] * 2, results, model, own_model=width == 1)


COMPARE = Operations(
    _compare, apart=["scalar"], comparison=COMPARISONS + LOGIC, scalar=FLOATS, width=ALL_WIDTHS
)
_TYPES = axes(scalar=FLOATS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, each=COMPARISONS, cases=_TYPES, effort=15, sweeps=True)
def test_relational(t: Fixture, comparison: Comparison, scalar: Element, width: int) -> None:
    """The function and its operator agree with IEEE 754, for zeros, infinities and NaNs too."""
    COMPARE.check(t, comparison, scalar, width)


@suite.test(cases=axes(comparison=LOGIC, scalar=FLOATS, width=ALL_WIDTHS), effort=15)
def test_logic_of_floats(t: Fixture, comparison: Comparison, scalar: Element, width: int) -> None:
    """A NaN is unordered and true, and either zero is false."""
    COMPARE.check(t, comparison, scalar, width)
