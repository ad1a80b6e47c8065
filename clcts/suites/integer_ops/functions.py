"""The integer built-in functions."""

from typing import Any

from clcts.harness import (
    ALL_WIDTHS,
    INTEGERS,
    Element,
    Fixture,
    Operations,
    Tag,
)
from clcts.models.integers.functions import FUNCTIONS, Function, upsampling

from . import suite


def _register(function: Function) -> None:
    forms: dict[str, Any] = {"form": ("vectors", "scalars")} if function.has_scalar_form else {}
    calls = Operations(function.operation, scalar=function.scalars, **forms, width=ALL_WIDTHS)
    name = "test_popcount" if function.label == "popcount" else f"test_integer_{function.label}"

    @suite.test(
        Tag.KHRONOS,
        name=name,
        cases=calls.axes,
        needs=function.needs,
        family=name,
        effort=15,
        sweeps=True,
    )
    def test(t: Fixture, **case: object) -> None:
        """Each lane has the function's exact result."""
        calls.check(t, *case.values())


for each in FUNCTIONS:
    _register(each)


UPSAMPLE = Operations(upsampling, scalar=INTEGERS[:6], width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, cases=UPSAMPLE.axes, effort=15, sweeps=True)
def test_integer_upsample(t: Fixture, scalar: Element, width: int) -> None:
    """The first operand gives the high half of each lane, and the second the low."""
    UPSAMPLE.check(t, scalar, width)
