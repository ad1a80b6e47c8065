"""any, all, bitselect and select."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    INT,
    INTEGERS,
    Allowed,
    Array,
    Draws,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    axes,
    exactly,
    integer,
)

from . import suite


def _reduction(name: str, reduce: Callable[..., Any], scalar: Element, width: int) -> Operation:
    def inputs(d: Draws) -> list[Array]:
        """The top bits are all alike, alike but for one lane, or random. The rest is anything."""
        dtype, lanes = scalar.dtype, np.arange(width)
        rows = np.stack([d.choose(*d.numbers(dtype)) for _ in lanes], axis=1)
        is_odd = lanes == d.below(width + 1)[:, None]
        tops = np.where(d.below(4)[:, None] == 0, rows < 0, is_odd ^ (d.below(2)[:, None] == 0))
        return [np.where(tops, rows | np.iinfo(dtype).min, rows & np.iinfo(dtype).max)]

    def model(device: object, x: Array) -> Allowed:
        return exactly(reduce(x < 0, axis=1).astype(np.int32))

    return Operation([scalar.vector(width)], {f"{name}(x)": INT}, model, inputs, own_inputs=True)


_SIGNED = INTEGERS[::2]
REDUCTIONS = {
    name: Operations(partial(_reduction, name, reduce), scalar=_SIGNED, width=ALL_WIDTHS)
    for name, reduce in (("any", np.any), ("all", np.all))
}


@suite.test(
    Tag.KHRONOS,
    each=REDUCTIONS,
    cases=axes(scalar=_SIGNED, width=ALL_WIDTHS),
    effort=10,
    sweeps=True,
)
def test_relational(t: Fixture, calls: Operations, scalar: Element, width: int) -> None:
    """Only the top bit of each lane counts, whichever lane decides."""
    calls.check(t, scalar, width)


def _bitselect(scalar: Element, width: int) -> Operation:
    vector, raw = scalar.vector(width), integer(scalar.size, False).dtype
    return Operation(
        [vector] * 3,
        {"bitselect(x, y, z)": vector},
        lambda device, x, y, z: exactly(x & ~z | y & z),
        lambda draws: draws.operands([raw] * 3),
    )


BITSELECT = Operations(_bitselect, scalar=ALL_SCALARS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, cases=BITSELECT.axes, effort=10, sweeps=True)
def test_relational_bitselect(t: Fixture, scalar: Element, width: int) -> None:
    """Each bit is chosen on its own, in a floating-point type too."""
    BITSELECT.check(t, scalar, width)


def _select(is_signed: bool, scalar: Element, width: int) -> Operation:
    def model(device: object, x: Array, y: Array, z: Array) -> Allowed:
        return exactly(np.where(z != 0 if width == 1 else z.view(f"i{z.itemsize}") < 0, y, x))

    vector, condition = scalar.vector(width), integer(scalar.size, is_signed).vector(width)
    results = {"select(x, y, z)": vector}
    return Operation([vector, vector, condition], results, model, own_model=width == 1)


SELECTS = {
    name: Operations(partial(_select, name == "signed"), scalar=INTEGERS, width=ALL_WIDTHS)
    for name in ("signed", "unsigned")
}


@suite.test(Tag.KHRONOS, each=SELECTS, cases=SELECTS["signed"].axes, effort=10, sweeps=True)
def test_relational_select(t: Fixture, calls: Operations, scalar: Element, width: int) -> None:
    """A scalar condition chooses by being other than zero, and a vector's lane by its top bit."""
    calls.check(t, scalar, width)
