"""The convert_ functions, casts and assignments, and conversions of constants."""

from functools import partial

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    FLOATS,
    INTEGERS,
    UCHAR,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    exactly,
    for_device,
)
from clcts.harness.support import ROUNDINGS
from clcts.models import conversions as models
from clcts.models.conversions import Target

from . import suite

TARGETS = [
    *(Target(scalar, saturates) for scalar in INTEGERS for saturates in (False, True)),
    *map(Target, FLOATS),
]


def _call(target: Target, rounding: str, width: int, operand: str = "x") -> str:
    suffix = "_sat" if target.saturates else ""
    suffix += "" if rounding == "default" else f"_{rounding}"
    return f"convert_{target.scalar.vector(width).c_name}{suffix}({operand})"


def _conversion(source: Element, target: Target, rounding: str, width: int) -> Operation:
    """A plain scalar conversion is also made by a cast, and by an assignment."""
    texts = [_call(target, rounding, width)]
    if width == 1 and rounding == "default" and not target.saturates:
        texts += [f"({target.scalar.c_name})x", "x"]
    # Between integers a rounding changes nothing, so a small sample will do for each.
    is_idle = rounding != "default" and "f" not in source.dtype.kind + target.scalar.dtype.kind
    model = models.unchanged if source is target.scalar else partial(models.model, target, rounding)
    return Operation(
        [source.vector(width)],
        dict.fromkeys(texts, target.scalar.vector(width)),
        lambda device, x: [model(device, x)] * len(texts),
        partial(models.inputs, source, target.scalar),
        own_model=len(texts) > 1,
        scale=1 / 8 if is_idle else 1,
    )


CONVERSIONS = Operations(
    _conversion,
    apart=["source", "target"],
    source=ALL_SCALARS,
    target=TARGETS,
    rounding=("default", *ROUNDINGS),
    width=ALL_WIDTHS,
)


@suite.test(Tag.KHRONOS, cases=CONVERSIONS.axes, effort=10, sweeps=True)
def test_conversions(
    t: Fixture, source: Element, target: Target, rounding: str, width: int
) -> None:
    """Each lane is rounded and saturated as asked, wherever the result is defined."""
    CONVERSIONS.check(t, source, target, rounding, width)


def _literals(source: Element) -> Array:
    if source.dtype.kind == "f":
        return np.array([2.5, -1.5, 1 + 2**-11 + 2**-24 + 2**-40, -3e4], source.dtype)
    limits = np.iinfo(source.dtype)
    return np.array([limits.max, limits.min + 1, limits.max // 2 + 2, 100], source.dtype)


def _folded(source: Element, target: Target) -> Operation:
    values, roundings = _literals(source), ROUNDINGS
    literal = source.vector(4).literal(*values.tolist())
    return Operation(
        [source.vector(4)],
        {_call(target, rounding, 4, literal): target.scalar.vector(4) for rounding in roundings},
        lambda device, x: [models.model(target, rounding, device, x) for rounding in roundings],
        lambda draws: [values],
    )


FOLDED = Operations(
    _folded,
    apart=["source"],
    source=(*INTEGERS[4:], *FLOATS),
    target=[x for x in TARGETS if x.saturates or x.scalar in FLOATS],
)


@suite.test(cases=FOLDED.axes, effort=10)
def test_constant_folding(t: Fixture, source: Element, target: Target) -> None:
    """A literal is converted as a value from memory is, in each rounding."""
    FOLDED.check(t, source, target)


def _mode_kept(source: Element, target: Element, rounding: str) -> Operation:
    """Some devices set a rounding mode for the conversion, and must then set it back."""
    first = Target(target)

    def model(device: DeviceInfo, x: Array, y: Array) -> list[Allowed]:
        return [models.model(first, rounding, device, x), models.model(first, "default", device, y)]

    def inputs(draws: Draws) -> list[Array]:
        (x,) = models.inputs(source, target, draws)
        return [x, x[::-1]]

    results = {
        _call(first, rounding, 2): target.vector(2),
        _call(first, "default", 2, "y"): target.vector(2),
    }
    return Operation([source.vector(2)] * 2, results, model, inputs, scale=1 / 4)


MODE_KEPT = Operations(
    _mode_kept, source=(*INTEGERS[4:], *FLOATS[1:]), target=FLOATS, rounding=ROUNDINGS[1:]
)


@suite.test(cases=MODE_KEPT.axes, effort=10)
def test_rounding_does_not_last(
    t: Fixture, source: Element, target: Element, rounding: str
) -> None:
    """A conversion after one with a rounding of its own has the default again."""
    MODE_KEPT.check(t, source, target, rounding)


def _to_bool(source: Element) -> Operation:
    def model(device: DeviceInfo, x: Array) -> Allowed:
        return for_device(lambda x: exactly((x != 0).astype(np.uint8)), [x], device)

    return Operation([source], {"(bool)x": UCHAR}, model)


TO_BOOL = Operations(_to_bool, source=ALL_SCALARS)


@suite.test(cases=TO_BOOL.axes, effort=5)
def test_to_bool(t: Fixture, source: Element) -> None:
    """Anything but a zero becomes 1: a fraction, a NaN, and a number whose low bits are clear."""
    TO_BOOL.check(t, source)
