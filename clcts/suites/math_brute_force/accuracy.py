"""Each function on aimed inputs, and beside it the results that are prescribed for it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import ALL_WIDTHS, FLOAT, Array, Draws, Fixture, Operation, Operations, Tag, axes
from clcts.models.math.functions import (
    BY_NAME,
    NATIVE,
    OTHERS,
    POINTING,
    REDUCED,
    ROUNDED,
    VALUED,
    Function,
)
from clcts.models.math.models import PLAIN, Build
from clcts.models.math.prescribed import HAS_ROWS

from . import suite

RELAXED = Build(
    "float_relaxed", FLOAT, "-cl-fast-relaxed-math", flushes=True, finite=True, relaxed=True
)
SPACES = ("global", "local", "private", "generic")
_FLOAT = PLAIN[1]


def _register(function: Function, builds: Sequence[Build], has_edges: bool) -> None:
    """Its two tests share their kernels."""
    places: dict[str, Any] = {"space": SPACES} if function.call else {}

    def make(scalar: Build, width: int, space: str = "private") -> Operation:
        return function.operation(scalar, width, space)

    calls = Operations(make, scalar=builds, **places, width=ALL_WIDTHS)
    name, family = f"test_{function.label}", f"math {function.label}"

    @suite.test(Tag.KHRONOS, name=name, cases=calls.axes, family=family, effort=20, sweeps=True)
    def accuracy(t: Fixture, **case: object) -> None:
        """Every lane is within the function's limit."""
        calls.check(t, *case.values())

    if has_edges:
        strict = axes(scalar=[x for x in builds if not x.relaxed], **places, width=ALL_WIDTHS)

        @suite.test(name=f"{name}_edge_cases", cases=strict, family=family, effort=5, sweeps=True)
        def edge_cases(t: Fixture, scalar: Build, width: int, **place: str) -> None:
            """A result that is prescribed has exactly that value, and a zero its sign."""
            model = partial(function.model, scalar, width, True)
            calls.check(t, scalar, *place.values(), width, model=model, scale=0.5, volume=2**26)


for each in (*VALUED, *POINTING, *OTHERS):
    # Nothing is prescribed for rsqrt, and a relaxed build has no NaN to make.
    every = PLAIN if each.label == "nan" else (*PLAIN, RELAXED)
    _register(each, every, each not in OTHERS and each.label != "rsqrt")
for each in REDUCED:
    _register(each, [_FLOAT], each.like in HAS_ROWS)
for each in ROUNDED:
    _register(each, [_FLOAT], True)


# Those for which the text adds to C99's rules.
_LISTED = """acospi asinpi atanpi atan2pi ceil cospi exp10 fdim fmod nextafter pow pown powr rint
    rootn round sinpi tanpi trunc"""
LISTED = Operations(
    lambda function, scalar: function.operation(scalar, 1, scale=0.5),
    function=[BY_NAME[name] for name in _LISTED.split()],
    scalar=PLAIN,
)


@suite.test(Tag.KHRONOS, cases=LISTED.axes, effort=20)
def test_math_edge_cases(t: Fixture, function: Function, scalar: Build) -> None:
    """The scalar functions give the results that OpenCL C prescribes, bit for bit."""
    LISTED.check(t, function, scalar, model=partial(function.model, scalar, 1, True))


NATIVES = Operations(
    lambda function, width: function.operation(_FLOAT, width), function=NATIVE, width=ALL_WIDTHS
)


@suite.test(cases=NATIVES.axes, effort=10)
def test_native(t: Fixture, function: Function, width: int) -> None:
    """It builds, runs and gives a result. Its error between 1/8 and 1.5 is recorded."""

    def inputs(draws: Draws) -> list[Array]:
        columns = [draws.between(0.125, 1.5) for _ in function.operands]
        return draws.shuffled([columns], [np.dtype("f4")] * len(columns))

    NATIVES.check(t, function, width, inputs=inputs)
