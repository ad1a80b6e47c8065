"""The trigonometric functions."""

import numpy as np

from clcts.harness import DOUBLE, FLOAT, HALF, Element, Expression, Fixture, Tag, within_ulps

from . import suite

SIN = Expression("sin(x)", scalar=(HALF, FLOAT, DOUBLE), width=(1, 2, 3, 4, 8, 16))


@suite.test(Tag.KHRONOS, cases=SIN.axes, effort=50)
def test_sin(t: Fixture, scalar: Element, width: int) -> None:
    """sin is within its bound in every lane."""
    for x in t.floats(scalar):
        allowed = within_ulps(np.sin, [x], 2 if scalar is HALF else 4, t.device)
        t.expect_within(t.evaluate(SIN[scalar, width], [x], unlike=allowed), allowed, inputs=[x])
