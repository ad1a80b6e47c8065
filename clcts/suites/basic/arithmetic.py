"""Sums, differences and products."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    UINT,
    ULONG,
    Allowed,
    Array,
    Element,
    Fixture,
    Formula,
    Formulas,
    Part,
    Tag,
    axes,
    rounded,
)
from clcts.harness.support import portable

from . import suite

ITEMS = 1031
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
UNSIGNED = {INT: UINT, LONG: ULONG}


def _integers(scalar: Element, width: int) -> Part:
    vector = scalar.vector(width)

    def formula(sign: str) -> Formula:
        return Formula(f"a {sign} b", vector, lambda v: OPERATORS[sign](v.a, v.b))

    mad = Formula("a * b + c", vector, lambda v: v.a * v.b + v.c)
    return Part([*map(formula, OPERATORS), mad], dict.fromkeys("abc", vector))


INTEGERS = Formulas(
    _integers, apart=["scalar"], items=ITEMS, scalar=(INT, UINT, LONG, ULONG), width=(1, 2, 4)
)


@suite.test(
    Tag.KHRONOS,
    each={s.vector(w).label: (s, w) for s in UNSIGNED for w in (1, 2, 4)},
    cases=axes(sign=("signed", "unsigned")),
)
def test_intmath(t: Fixture, kind: tuple[Element, int], sign: str) -> None:
    """Unsigned arithmetic wraps around, and signed arithmetic that fits is exact."""
    (scalar, width), bits = kind, 8 * kind[0].size
    scalar = scalar if sign == "signed" else UNSIGNED[scalar]
    a, b, c = t.operands(scalar, (3, ITEMS, width))
    if sign == "signed":  # the product and c have two bits to spare
        shifts = t.array(scalar, (ITEMS, width), between=(2, bits))
        a, b, c = a >> shifts, b >> bits + 1 - shifts, c >> 2
    INTEGERS.check(t, scalar, width, a=a, b=b, c=c)


def _floats(scalar: Element, width: int) -> Part:
    def model(function: Callable[[Array, Array], Array]) -> Callable[[Any], Allowed]:
        # A double holds the exact result for the narrower types, and rounds its own correctly.
        return lambda v: rounded(function(v.a.astype(np.float64), v.b), scalar.dtype, v.device)

    vector = scalar.vector(width)
    formulas = [Formula(f"a {sign} b", vector, model(f)) for sign, f in OPERATORS.items()]
    return Part(formulas, dict.fromkeys("ab", vector))


FLOATS = Formulas(
    _floats, apart=["scalar"], items=ITEMS, scalar=(HALF, FLOAT, DOUBLE), width=ALL_WIDTHS
)


@suite.test(Tag.KHRONOS, cases=FLOATS.axes, effort=5)
def test_fpmath(t: Fixture, scalar: Element, width: int) -> None:
    """Sums, differences and products are rounded correctly."""
    shape, (low, high) = (2, ITEMS, width), (-3, 7) if scalar is HALF else (-12, 12)
    sizes = portable.exp2(t.array(DOUBLE, shape, between=(low, high)))
    a, b = np.copysign(sizes, t.array(INT, shape))
    FLOATS.check(t, scalar, width, a=a, b=b)
