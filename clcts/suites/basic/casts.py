"""Casts between types, and reinterpretation with as_type, unions and pointers."""

from dataclasses import replace
from functools import partial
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
    ULONG,
    WIDTHS,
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
from clcts.harness.support import may_flush, portable

from . import suite

INTEGER_LIKE = {HALF: SHORT, FLOAT: INT, DOUBLE: LONG}
BOOL = replace(UCHAR, label="bool")

PAIRS = {f"{x.label}_as_{y.label}": (x, y) for x in ALL_SCALARS for y in ALL_SCALARS}


def _resized(source: Element, target: Element) -> Part:
    """With another count of lanes the value is left open, but the kernel must build and run."""

    def formula(width: int, result: Element) -> Formula:
        anything = Allowed.anything(AS_TYPE.items * result.width, target.dtype)
        return Formula(f"as_{result.c_name}(a{width})", result, lambda v: anything)

    widths = {x: y for x in WIDTHS for y in WIDTHS if x * source.size == y * target.size}
    formulas = [formula(width, target.vector(to)) for width, to in widths.items()]
    after = Formula("k + 1", UINT, lambda v: v.k + 1)
    return Part([*formulas, after], {f"a{x}": source.vector(x) for x in widths} | {"k": UINT})


def _reinterpretations(types: tuple[Element, Element]) -> Part:
    source, target = types
    if source.size != target.size:
        return _resized(source, target)

    def formula(width: int, to: int) -> Formula:
        result, name = target.vector(to), f"a{width}"
        text = f"as_{result.c_name}({name})"
        return Formula(text, result, lambda v: getattr(v, name)[:, :to].view(target.dtype))

    formulas = [formula(width, width) for width in ALL_WIDTHS] + [formula(4, 3)]
    return Part(formulas, {f"a{width}": source.vector(width) for width in ALL_WIDTHS})


AS_TYPE = Formulas(_reinterpretations, types=PAIRS)


@suite.test(Tag.KHRONOS, cases=AS_TYPE.axes, effort=5)
def test_astype(t: Fixture, types: tuple[Element, Element]) -> None:
    """as_type keeps the bits of each lane, and takes the first three lanes of four."""
    if types[0].size != types[1].size:
        AS_TYPE.check(t, types)
        return
    drawn = max(types, key=lambda scalar: scalar.dtype.kind == "f")
    operands = {
        f"a{width}": t.array(drawn, (AS_TYPE.items, width)).view(types[0].dtype)
        for width in ALL_WIDTHS
    }
    AS_TYPE.check(t, types, **operands)


def _address_sized(bits: int, name: str) -> Part:
    source = ULONG if bits == 64 else UINT
    is_signed = name in ("ptrdiff_t", "intptr_t")
    formulas = [
        Formula(f"({source.c_name})as_{name}(a)", source, lambda v: v.a),
        Formula(f"as_{name}(a) < 0", INT, lambda v: v.a >> bits - 1 & is_signed),
    ]
    return Part(formulas, {"a": source})


ADDRESS_TYPES = "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"
ADDRESS_SIZED = {n: Formulas(partial(_address_sized, n), name=ADDRESS_TYPES) for n in (32, 64)}


@suite.test(cases=axes(target=ADDRESS_TYPES), effort=5)
def test_astype_address_sized(t: Fixture, target: str) -> None:
    """as_type also gives the types that are as wide as an address, signed or not."""
    ADDRESS_SIZED[t.device.address_bits].check(t, target)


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
    sizes = portable.exp2(t.array(DOUBLE, count, between=(-3, high.bit_length() - 0.01)))
    return np.where((values < 0) & (low < 0), -sizes, sizes).astype(source.dtype)


def _extremes(t: Fixture, source: Element, target: Element) -> Array:
    """Floats at the ends of either type's range and beyond, as far as the device has those."""
    values = [0.0, -0.0]
    if all(x.size == 8 or t.device.has(f"fp{8 * x.size}_infinities") for x in (source, target)):
        values += [np.inf, -np.inf, np.nan, 65519, 65520, -(2**31), *map(float, _range(source))]
    if not any(may_flush(t.device, x.dtype) for x in (source, target)):
        values += [
            n * float(np.finfo(x.dtype).smallest_subnormal)
            for x in (source, target)
            for n in (1, -3)
        ]
    with np.errstate(over="ignore"):
        return np.array(values).astype(source.dtype)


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
    elif source.dtype.kind == target.dtype.kind == "f":
        extremes = _extremes(t, source, target)
        values[: len(extremes)] = extremes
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
