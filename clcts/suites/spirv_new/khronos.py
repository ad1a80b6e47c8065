"""Upstream's tests that need only operands and results. They share a kernel for each version."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from clcts.harness import (
    CHAR,
    DOUBLE,
    FLOAT,
    FLOATS,
    HALF,
    INT,
    LONG,
    SHORT,
    UCHAR,
    UINT,
    USHORT,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Operation,
    Tag,
    Tolerance,
)
from clcts.harness.support import ROUNDINGS
from clcts.models.math.limits import standard
from clcts.models.math.references import REFERENCES

from . import control, memory, values
from .conversions import Pair, conversion
from .floats import OPERATORS, operator, times_scalar
from .integers import ARITHMETIC, arithmetic
from .snippets import Sections, register, snippet

_FLOATS = [*((x, 1) for x in FLOATS), (FLOAT, 4), (DOUBLE, 2)]
_INTEGERS = (SHORT, 1), (INT, 1), (LONG, 1), (INT, 4)
# With it a quotient may be a product with a reciprocal, and each step may be out.
_FAST_DIVISION_ULPS = 16


def _fast(name: str, scalar: Element, width: int) -> Operation:
    """On operands of which the decoration's promises are true."""
    whole, like = operator(name, scalar, width), OPERATORS[name]

    def inputs(d: Draws) -> list[Array]:
        return d.shuffled([[d.binades(-3, 4), d.binades(-3, 4)]], [scalar.dtype] * 2)

    def model(device: DeviceInfo, *given: Array) -> Allowed:
        rule = (
            Tolerance(_FAST_DIVISION_ULPS) if like == "divide" else standard(like, scalar, device)
        )
        return REFERENCES[like].allowed(given, rule, device)

    ((text, kind),) = whole.results.items()
    results = {f"{text} @FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast": kind}
    return replace(whole, results=results, inputs=inputs, model=model)


def _without_wrap(text: str, exact: Callable[..., Any], scalar: Element, need: str) -> Operation:
    """No operands overflow, and many come close."""
    limits = np.iinfo(scalar.dtype)

    def valid(x: Array, y: Array) -> list[Array]:
        y = y & 31 if "Shift" in text else y
        for _ in range(32):
            result = exact(x.astype(object), y.astype(object))
            x = np.where((result < limits.min) | (result > limits.max), x >> 1 ^ (x == -1) * x, x)
        result = exact(x.astype(object), y.astype(object))
        return [x, np.where((result < limits.min) | (result > limits.max), 0, y)]

    text += " @NoSignedWrap" if limits.min else " @NoUnsignedWrap"
    return snippet([scalar] * 2, text, scalar, exact, valid=valid, needs=(need,))


_WRAPPING: dict[str, tuple[str, Callable[..., Any]]] = {
    "fadd": ("OpIAdd %uint %x %y", np.add),
    "fsub": ("OpISub %uint %x %y", np.subtract),
    "fmul": ("OpIMul %uint %x %y", np.multiply),
    "fshiftleft": ("OpShiftLeftLogical %uint %x %y", np.left_shift),
    "fnegate": ("OpSNegate %uint %x", lambda x, y: -x),
}
_NO_WRAP = {
    "ext_cl_khr_spirv": "cl_khr_spirv_no_integer_wrap_decoration",
    "spirv14": "spirv_1_4",
}
_SATURATED = {HALF: (CHAR, UCHAR), FLOAT: (CHAR, UCHAR, SHORT, USHORT), DOUBLE: (INT, UINT)}

_NUMBERS: Sections = {
    "Every lane is within the instruction's limit.": {
        **{
            f"op_{name.lower()}_{scalar.vector(width).label}_{way}": make(name, scalar, width)
            for name in OPERATORS
            for scalar, width in _FLOATS
            for way, make in (("regular", operator), ("fast", _fast))
        },
        **{f"op_neg_{x.vector(n).label}": operator("FNegate", x, n) for x, n in _FLOATS[:4]},
        **{f"op_vector_times_scalar_{x.label}": times_scalar(x, 4) for x in FLOATS},
    },
    "Each lane has the low bits of the exact result.": {
        f"op_{label}_{x.vector(n).label}": arithmetic(name, *ARITHMETIC[name], x, n)
        for label, name in (("neg", "SNegate"), ("not", "Not"))
        for x, n in _INTEGERS
    },
    "Each number is rounded as the decoration says.": {
        f"decorate_fp_rounding_mode_{how}_{x.label}_{y.label}": conversion(Pair(x, y), how)
        for how in ROUNDINGS
        for x, y in zip(FLOATS, (SHORT, INT, LONG), strict=True)
    },
    "A number out of range becomes the nearest in range, and a NaN becomes 0.": {
        f"decorate_saturated_conversion_{pair.label}": conversion(pair, "sat")
        for pair in (Pair(x, y) for x, targets in _SATURATED.items() for y in targets)
    },
    "A promise that nothing wraps changes no result.": {
        f"{prefix}_no_integer_wrap_decoration_{name}_{x.label}": _without_wrap(*row, x, need)
        for prefix, need in _NO_WRAP.items()
        for name, row in _WRAPPING.items()
        for x in ((INT,) if name == "fnegate" else (INT, UINT))
    },
}
register(
    Tag.KHRONOS, "khronos", {**_NUMBERS, **values.KHRONOS, **control.KHRONOS, **memory.KHRONOS}
)
