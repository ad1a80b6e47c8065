"""Compound assignment, increment and decrement."""

from dataclasses import replace
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    INTEGERS,
    Allowed,
    Array,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    axes,
    exactly,
)
from clcts.models.integers.numbers import fitted, promoted, unbounded, wrapped
from clcts.models.integers.operators import ARITHMETIC, BITWISE, DIVISIONS, SHIFTS, Operator

from . import suite

_UPSTREAM = ("add", "subtract", "multiply", "divide", "modulo", "and", "or", "exclusiveOr")
_TYPES = axes(scalar=INTEGERS, width=ALL_WIDTHS)


def _assignment(operator: Operator, scalar: Element, width: int) -> Operation:
    def model(device: object, x: Array, y: Array) -> list[Allowed]:
        value, undefined = operator.value(scalar, width, x, y)
        if operator.kind == "shift" and promoted(scalar, width) is scalar:
            return [exactly(value)] * 2
        working = promoted(scalar, width)
        if working.dtype.kind == "i":
            undefined = undefined | (wrapped(value, working) != value)
        return [fitted(value, scalar, undefined)] * 2

    vector, text = scalar.vector(width), operator.text.replace(" y", "= y")
    return replace(
        operator.operation(scalar, width), results={text: vector, "x": vector}, model=model
    )


def _register(operator: Operator, name: str, tag: Tag) -> None:
    calls = Operations(partial(_assignment, operator), scalar=INTEGERS, width=ALL_WIDTHS)
    test_name = f"test_integer_{name.lower()}assign"
    upstream = f"integer_{name}Assign" if tag is Tag.KHRONOS else ""

    @suite.test(
        tag, name=test_name, upstream=upstream, cases=_TYPES, family=name, effort=15, sweeps=True
    )
    def test(t: Fixture, scalar: Element, width: int) -> None:
        """The variable gets the operator's result, which is also the value of the assignment."""
        calls.check(t, scalar, width)


for each, spelling in zip([*ARITHMETIC, *DIVISIONS, *BITWISE], _UPSTREAM, strict=True):
    _register(each, spelling, Tag.KHRONOS)
for each in SHIFTS:
    _register(each, each.label, Tag.EXTENDED)


def _step(sign: str, scalar: Element, width: int) -> Operation:
    """The variable is private for the prefix, and in global memory for the suffix."""
    vector = scalar.vector(width)
    first = f"global {vector.c_name} *p = (global {vector.c_name} *)spare + i;\n*p = x;"
    results = dict.fromkeys([f"{sign * 2}x", "x", f"(*p){sign * 2}", "*p"], vector)

    def model(device: object, x: Array) -> list[Allowed]:
        stepped = fitted(unbounded(x, 1) + int(f"{sign}1"), scalar)
        return [stepped, stepped, exactly(x), stepped]

    return Operation([vector], results, model, first=first, spare=vector.size)


def _sequence(scalar: Element, width: int) -> Operation:
    """Each work-item chooses its own way."""
    vector = scalar.vector(width)
    first = (
        f"{vector.c_name} v = x, r;\nif (y & 2) r = y & 1 ? v-- : --v;\nelse r = y & 1 ? v++ : ++v;"
    )

    def model(device: object, x: Array, y: Array) -> list[Allowed]:
        before = unbounded(x, 1)
        after = before + np.where(y & 2, -1, 1)
        return [fitted(np.where(y & 1, before, after), scalar), fitted(after, scalar)]

    return Operation(
        [vector, scalar],
        {"r": vector, "v": vector},
        model,
        first=first,
        own_model=True,
        scale=1 / 4,
    )


STEPS = {
    "increment": Operations(partial(_step, "+"), scalar=INTEGERS, width=ALL_WIDTHS),
    "decrement": Operations(partial(_step, "-"), scalar=INTEGERS, width=ALL_WIDTHS),
    "full": Operations(_sequence, scalar=INTEGERS, width=ALL_WIDTHS),
}


@suite.test(Tag.KHRONOS, each=STEPS, cases=_TYPES, effort=15, sweeps=True)
def test_unary_ops(t: Fixture, calls: Operations, scalar: Element, width: int) -> None:
    """The variable changes by one. A prefix gives its new value, and a suffix the old."""
    calls.check(t, scalar, width)
