"""The core instructions on floating-point numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    FLOATS,
    UCHAR,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Operation,
    Reference,
    Tolerance,
    exactly,
)
from clcts.harness.support import is_subnormal
from clcts.models.geometry import models as geometry
from clcts.models.geometry.functions import Function as Geometric
from clcts.models.math.functions import BY_NAME
from clcts.models.math.models import Build, Setting

from .building import table
from .integers import ORDERS, as_number, truths

OPERATORS = {"FAdd": "add", "FSub": "subtract", "FMul": "multiply", "FDiv": "divide"}


def as_instruction(name: str, text: str, scalar: Element, width: int) -> Operation:
    """The math function of this name. `text` has `{}` for the result's type."""
    function = BY_NAME[name]
    whole = function.operation(Build(scalar.label, scalar), width, scale=0.5)
    kind = next(iter(whole.results.values()))
    given = " ".join(["%x", "%y", "%z"][: len(function.operands)])
    return replace(
        whole,
        results={f"{text.format(kind.c_name)} {given}": kind},
        model=lambda *given: whole.model(*given)[:1],
        measures=False,
    )


def operator(name: str, scalar: Element, width: int) -> Operation:
    like = (OPERATORS | {"FNegate": "negation"})[name]
    return as_instruction(like, f"Op{name} %{{}}", scalar, width)


table(
    "core",
    {name: partial(operator, name) for name in (*OPERATORS, "FNegate")},
    "Every lane is within the instruction's limit.",
    scalar=FLOATS,
    width=ALL_WIDTHS,
)


def times_scalar(scalar: Element, width: int) -> Operation:
    whole = as_instruction("multiply", "OpVectorTimesScalar %{}", scalar, width)
    return replace(whole, operands=[whole.operands[0], scalar])


def _dot(scalar: Element, width: int) -> Operation:
    whole = Geometric("dot", geometry.dot, 2).operation(scalar, width)
    return replace(
        whole, results={f"OpDot %{scalar.c_name} %x %y": scalar}, scale=0.25, measures=False
    )


table(
    "core",
    {"VectorTimesScalar": times_scalar, "Dot": _dot},
    "Every lane is within the instruction's limit.",
    per_kernel=1,
    scalar=FLOATS,
    width=ALL_WIDTHS[1:],
)


def _remainder(name: str, exact: Callable[..., Array], scalar: Element, width: int) -> Operation:
    """The environment gives these no limit. So no quotient is near a whole number, and a result
    need only be nearer to the right one than any other multiple of an eighth is."""

    def inputs(d: Draws) -> list[Array]:
        y = (d.below(4) + 1.0) * d.signs()
        x = y * (d.below(8) + (d.below(7) + 1) / 8) * d.signs()
        return d.shuffled([(x, y)], [scalar.dtype] * 2)

    def model(device: DeviceInfo, *given: Array) -> Allowed:
        return Reference(own=exact).allowed(given, Tolerance(0, lambda *x: 2**-4), device)

    vector = scalar.vector(width)
    results = {f"Op{name} %{vector.c_name} %x %y": vector}
    return Operation([vector] * 2, results, model, inputs, scale=0.5, measures=False)


table(
    "core",
    {"FRem": partial(_remainder, "FRem", np.fmod), "FMod": partial(_remainder, "FMod", np.mod)},
    "The remainder has the sign of the first operand for OpFRem, and of the second for OpFMod.",
    scalar=FLOATS,
    width=ALL_WIDTHS,
)


def _relation(
    name: str, count: int, holds: Callable[..., Any], scalar: Element, width: int
) -> Operation:
    def model(device: DeviceInfo, *given: Array) -> Allowed:
        setting = Setting(device, Build(scalar.label, scalar), width)
        return setting.discrete(lambda *x: exactly(holds(*x).astype(np.uint8)), *given)

    text = as_number(f"Op{name} {truths(width)} {' '.join(['%x', '%y'][:count])}", width)
    return Operation([scalar.vector(width)] * count, {text: UCHAR.vector(width)}, model, scale=0.25)


def _unordered(x: Array, y: Array) -> Array:
    return np.asarray(np.isnan(x) | np.isnan(y))


def _with_nans(holds: Callable[..., Any], answer: bool, x: Array, y: Array) -> Array:
    return np.where(_unordered(x, y), answer, holds(x, y))


RELATIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    **{
        f"F{order}{name}": (2, partial(_with_nans, holds, order == "Unord"))
        for name, holds in {"Equal": np.equal, "NotEqual": np.not_equal, **ORDERS}.items()
        for order in ("Ord", "Unord")
    },
    "LessOrGreater": (2, partial(_with_nans, np.not_equal, False)),
    "Ordered": (2, lambda x, y: ~_unordered(x, y)),
    "Unordered": (2, _unordered),
    "IsNan": (1, np.isnan),
    "IsInf": (1, np.isinf),
    "IsFinite": (1, np.isfinite),
    "IsNormal": (1, lambda x: np.isfinite(x) & (x != 0) & ~is_subnormal(x)),
    "SignBitSet": (1, np.signbit),
}
table(
    "core",
    {name: partial(_relation, name, *row) for name, row in RELATIONS.items()},
    "Each lane is true where the relation holds, for zeros, infinities and NaNs too.",
    per_kernel=10,
    scalar=FLOATS,
    width=ALL_WIDTHS,
)
