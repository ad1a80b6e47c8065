"""Casts between types, and reinterpretation with as_type, unions and pointers."""

from dataclasses import replace
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    SHORT,
    UCHAR,
    UINT,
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

from . import suite

INTEGER_LIKE = {HALF: SHORT, FLOAT: INT, DOUBLE: LONG}
BOOL = replace(UCHAR, label="bool")
SAME_SIZE = {
    f"{source.label}_as_{target.label}": (source, target)
    for source in ALL_SCALARS
    for target in ALL_SCALARS
    if source.size == target.size
}


def _reinterpretations(types: tuple[Element, Element]) -> Part:
    source, target = types

    def formula(width: int, to: int) -> Formula:
        result, name = target.vector(to), f"a{width}"
        text = f"as_{result.c_name}({name})"
        return Formula(text, result, lambda v: getattr(v, name)[:, :to].view(target.dtype))

    formulas = [formula(width, width) for width in ALL_WIDTHS] + [formula(4, 3)]
    return Part(formulas, {f"a{width}": source.vector(width) for width in ALL_WIDTHS})


AS_TYPE = Formulas(_reinterpretations, types=SAME_SIZE)


@suite.test(Tag.KHRONOS, cases=AS_TYPE.axes, effort=5)
def test_astype(t: Fixture, types: tuple[Element, Element]) -> None:
    """as_type keeps the bits of each lane, and takes the first three lanes of four."""
    drawn = max(types, key=lambda scalar: scalar.dtype.kind == "f")
    operands = {
        f"a{width}": t.array(drawn, (AS_TYPE.items, width)).view(types[0].dtype)
        for width in ALL_WIDTHS
    }
    AS_TYPE.check(t, types, **operands)


def _range(scalar: Element) -> tuple[int, int]:
    limits: Any = (np.finfo if scalar.dtype.kind == "f" else np.iinfo)(scalar.dtype)
    return int(limits.min), int(limits.max)


def convertible(t: Fixture, source: Element, target: Element, count: int) -> Array:
    """Values of `source` whose conversion to `target` is defined, and gives no denormal."""
    values = t.operands(source, count)
    if source.dtype.kind != "f" and target.dtype.kind == "u":
        return values
    lows, highs = zip(_range(source), _range(target), strict=True)
    low, high = max(lows), min(highs)
    if source.dtype.kind != "f":
        inside = t.array(source, count, between=(low // 2, high // 2))
        return np.where((values >= low) & (values <= high), values, inside)
    sizes = np.exp2(t.array(DOUBLE, count, between=(-3, high.bit_length() - 0.01)))
    return np.where((values < 0) & (low < 0), -sizes, sizes).astype(source.dtype)


def _cast(text: str, target: Element, width: int = 1) -> Formula:
    def model(v: Any) -> Array | Allowed:
        lanes = np.repeat(v.a, width, axis=1)
        return rounded(lanes, target.dtype, v.device) if target.dtype.kind == "f" else lanes

    return Formula(text, target.vector(width), model)


def _widenings(source: Element, target: Element) -> Part:
    vectors = [target.vector(width) for width in ALL_WIDTHS]
    if source is not BOOL:
        return Part([_cast(f"({x.c_name})a", target, x.width) for x in vectors], {"a": source})
    formulas = [Formula(f"({target.c_name})(bool)a", target, lambda v: v.a != 0)]
    if target.dtype.kind != "f":
        every_bit = [Formula(f"({x.c_name})(bool)a", x, lambda v: -1 * (v.a != 0)) for x in vectors]
        formulas += every_bit[1:]
    return Part(formulas, {"a": UCHAR})


WIDENINGS = Formulas(_widenings, apart=["source"], source=(BOOL, *ALL_SCALARS), target=ALL_SCALARS)


@suite.test(Tag.KHRONOS, cases=WIDENINGS.axes, effort=3)
def test_explicit_s2v(t: Fixture, source: Element, target: Element) -> None:
    """A scalar that is cast to a vector is converted, and then goes in every lane."""
    values = convertible(t, source, target, WIDENINGS.items)
    if source is BOOL:
        values[::2] = 0
    WIDENINGS.check(t, source, target, a=values)


def _implicit(source: Element, target: Element) -> Part:
    vector = target.vector(4).c_name
    return Part(
        [_cast(f"{target.c_name} x = a; x", target), _cast(f"{vector} x; x = a; x", target, 4)],
        {"a": source},
    )


IMPLICIT = Formulas(_implicit, source=ALL_SCALARS, target=ALL_SCALARS)


@suite.test(cases=IMPLICIT.axes)
def test_implicit_conversion(t: Fixture, source: Element, target: Element) -> None:
    """An assignment converts a scalar's value, and widens it for a vector."""
    IMPLICIT.check(t, source, target, a=convertible(t, source, target, IMPLICIT.items))


def _pair(scalar: Element, to_integer: bool) -> tuple[Element, Element]:
    return (scalar, INTEGER_LIKE[scalar]) if to_integer else (INTEGER_LIKE[scalar], scalar)


def _conversion(scalar: Element, to_integer: bool) -> Part:
    source, target = _pair(scalar, to_integer)
    return Part([_cast(f"({target.c_name})a", target)], {"a": source})


CONVERSIONS = Formulas(_conversion, items=4099, scalar=list(INTEGER_LIKE), to_integer=(True, False))


@suite.test(
    Tag.KHRONOS,
    each={"fp2int": True, "int2fp": False},
    name="test_{}",
    cases=axes(scalar=list(INTEGER_LIKE)),
)
def test_conversion(t: Fixture, to_integer: bool, scalar: Element) -> None:
    """A cast to an integer rounds toward zero, and one from an integer in the default mode."""
    values = convertible(t, *_pair(scalar, to_integer), CONVERSIONS.items)
    CONVERSIONS.check(t, scalar, to_integer, a=values)


def _views(way: str, target: Element) -> Part:
    """The four words of `a`, as lanes of another type."""
    vector, name = target.vector(16 // target.size), target.c_name
    lanes = ", ".join(f"p[{lane}]" for lane in range(vector.width))
    text = {
        "union": f"union {{ uint4 words; {name} lanes[{vector.width}]; }} u; u.words = a; "
        f"({vector.c_name})({lanes.replace('p[', 'u.lanes[')})",
        "vector_union": f"union {{ uint4 words; {vector.c_name} all; }} u = {{a}}; u.all",
        "global": f"global const {name} *p = (global const void *)(in + 16 * i); "
        f"({vector.c_name})({lanes})",
        "through_integer": f"global const {name} *p = (global const {name} "
        "*)((uintptr_t)in + 16 * i); "
        f"({vector.c_name})({lanes})",
        "private_bytes": f"{vector.c_name} x; private uchar *to = (private uchar *)&x; "
        "private const uchar *from = (private const uchar *)&a; "
        + "".join(f"to[{k}] = from[{k}]; " for k in range(16))
        + "x",
    }[way]
    return Part([Formula(text, vector, lambda v: v.a.view(target.dtype))], {"a": UINT.vector(4)})


WAYS = "global", "through_integer", "private_bytes", "union", "vector_union"
VIEWS = Formulas(_views, apart=["way"], way=WAYS, target=ALL_SCALARS)


@suite.test(Tag.KHRONOS, cases=VIEWS.axes)
def test_pointer_cast(t: Fixture, way: str, target: Element) -> None:
    """The same bytes may be read as another type, through a pointer or a union."""
    VIEWS.check(t, way, target, a=t.random(VIEWS.items * 16 // target.size, target).view("u4"))
