"""The instructions of OpenCL.std that compute, each judged as its built-in function is."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    FLOAT,
    FLOATS,
    UINT,
    Allowed,
    Array,
    Draws,
    Element,
    Operation,
    integer,
)
from clcts.harness.support import STD
from clcts.models import common
from clcts.models.geometry import models as geometry
from clcts.models.geometry.functions import Function as Geometric
from clcts.models.integers import functions as integers
from clcts.models.math import functions as math
from clcts.models.math.models import Build

from .building import cast, table
from .floats import as_instruction
from .integers import SCALE, TYPES, UNSIGNED
from .snippets import snippet

_WITHIN = "Every lane is within the instruction's limit."
_EXACT = "Each lane has the instruction's exact result."


def _as_std(name: str, whole: Operation) -> Operation:
    """An operation with one result, as the instruction of this name."""
    (kind,), given = whole.results.values(), ["%x", "%y", "%z"][: len(whole.operands)]
    results = {f"OpExtInst %{kind.c_name} %std {name} {' '.join(given)}": kind}
    return replace(whole, results=results, measures=False, scale=SCALE)


def _math(name: str, scalar: Element, width: int) -> Operation:
    return as_instruction(name, f"OpExtInst %{{}} %std {name}", scalar, width)


def _native(name: str, width: int) -> Operation:
    def inputs(draws: Draws) -> list[Array]:
        columns = [draws.between(0.125, 1.5) for _ in math.BY_NAME[name].operands]
        return draws.shuffled([columns], [FLOAT.dtype] * len(columns))

    return replace(_math(name, FLOAT, width), inputs=inputs)


table(
    "std",
    {x.label: partial(_math, x.label) for x in (*math.VALUED, *math.OTHERS) if x.label in STD},
    _WITHIN,
    per_kernel=3,
    scalar=FLOATS,
    width=ALL_WIDTHS,
)
table(
    "std",
    {x.label: partial(_math, x.label, FLOAT) for x in math.REDUCED},
    _WITHIN,
    per_kernel=14,
    width=ALL_WIDTHS,
)
table(
    "std",
    {x.label: partial(_native, x.label) for x in math.NATIVE},
    "It builds, runs and gives a result.",
    per_kernel=14,
    width=ALL_WIDTHS,
)


def pointer_in(space: str, kind: str) -> str:
    """Lines that make `%p` point to the work-item's own memory. A generic one is in turn private
    and global."""
    own = f"%variable = OpVariable %private_{kind} Function"
    if space == "generic":
        near, far = (
            f"(OpPtrCastToGeneric %generic_{kind} {x})" for x in ("%variable", cast(kind, "%own"))
        )
        is_odd = "(OpINotEqual %bool (OpBitwiseAnd %uint %i %uint:1) %uint:0)"
        return f"{own}\n%p = OpSelect %generic_{kind} {is_odd} {near} {far}"
    if space == "private":
        return own.replace("%variable", "%p")
    return f"%p = {cast(kind, '%own' if space == 'global' else '%mine', space)}"


def room_in(space: str, size: int) -> dict[str, Any]:
    """The fields of an operation whose `pointer_in` this space points to so many bytes."""
    return {
        "needs": ("generic",) if space == "generic" else (),
        "spare": size if space in ("global", "generic") else 0,
        "shared": size if space == "local" else 0,
    }


def _pointing(function: math.Function, scalar: Element, space: str, width: int) -> Operation:
    whole = function.operation(Build(scalar.label, scalar), width, scale=0.5)
    returned, pointed, *_ = whole.results.values()
    kind, given = pointed.c_name, " ".join(["%x", "%y"][: len(function.operands)])
    call = f"OpExtInst %{returned.c_name} %std {function.label} {given} %p"
    loaded = f"OpLoad %{kind} %p"
    texts = [
        call,
        *([f"OpSRem %{kind} ({loaded}) %{kind}:128"] if len(whole.results) > 2 else []),
        loaded,
    ]
    return replace(
        whole,
        results=dict(zip(texts, whole.results.values(), strict=True)),
        first=f"{pointer_in(space, kind)}\nOpStore %p %{kind}:-7777",
        call=call,
        measures=False,
        **room_in(space, pointed.size),
    )


table(
    "std",
    {x.label: partial(_pointing, x) for x in math.POINTING},
    "Both results are within the instruction's limit, in each storage class.",
    per_kernel=1,
    scalar=FLOATS,
    space=("private", "global", "local", "generic"),
    width=(1, 3, 16),
)

# The count of operands, the model, and the inputs.
_COMMON: dict[str, tuple[int, common.Model, Any]] = {
    "fclamp": (3, common.clamp, common.clamp_inputs),
    "degrees": (1, common.degrees, None),
    "radians": (1, common.radians, None),
    "fmax_common": (2, common.maximum, None),
    "fmin_common": (2, common.minimum, None),
    "mix": (3, common.mix, common.mix_inputs),
    "step": (2, common.step, None),
    "smoothstep": (3, common.smoothstep, common.smoothstep_inputs),
    "sign": (1, common.sign, None),
}


def _common(name: str, scalar: Element, width: int) -> Operation:
    (count, model, inputs), vector = _COMMON[name], scalar.vector(width)
    aimed = inputs and partial(inputs, scalar.dtype)
    return _as_std(name, Operation([vector] * count, {name: vector}, model, aimed))


table("std", {x: partial(_common, x) for x in _COMMON}, _WITHIN, scalar=FLOATS, width=ALL_WIDTHS)


def _geometric(function: Geometric, width: int, scalar: Element = FLOAT) -> Operation:
    return _as_std(function.label, function.operation(scalar, width))


def _lengths(prefix: str) -> dict[str, Any]:
    functions = (
        Geometric(f"{prefix}length", geometry.length),
        Geometric(f"{prefix}distance", geometry.distance, 2),
        Geometric(f"{prefix}normalize", geometry.normalize, gives_vector=True),
    )
    return {function.label: partial(_geometric, function) for function in functions}


_CROSS = {"cross": partial(_geometric, Geometric("cross", geometry.cross, 2, True))}
table("std", _CROSS, _WITHIN, scalar=FLOATS, width=(3, 4))
table("std", _lengths(""), _WITHIN, scalar=FLOATS, width=(1, 2, 3, 4))
table("std", _lengths("fast_"), _WITHIN, width=(1, 2, 3, 4))


def _integer(
    name: str, function: integers.Function, width: int, scalar: Element = UINT
) -> Operation:
    whole = function.operation(integer(scalar.size, name.startswith("s_")), width)
    return _as_std(name, whole)


def _upsample(name: str, scalar: Element, width: int) -> Operation:
    return _as_std(name, integers.upsampling(integer(scalar.size, name.startswith("s_")), width))


_INTEGERS = {
    name: partial(_integer, name, function)
    for function in integers.FUNCTIONS
    for name in (function.label, f"s_{function.label}", f"u_{function.label}")
    if name in STD
}
_OF_24_BITS = {name: _INTEGERS.pop(name) for name in list(_INTEGERS) if name.endswith("24")}
table("std", _INTEGERS, _EXACT, scalar=UNSIGNED, width=ALL_WIDTHS)
table("std", _OF_24_BITS, _EXACT, width=ALL_WIDTHS)
table(
    "std",
    {name: partial(_upsample, name) for name in ("s_upsample", "u_upsample")},
    _EXACT,
    scalar=UNSIGNED[:3],
    width=ALL_WIDTHS,
)


def _bitselect(scalar: Element, width: int) -> Operation:
    vector, raw = scalar.vector(width), integer(scalar.size, False).dtype
    whole = Operation(
        [vector] * 3,
        {"": vector},
        lambda device, x, y, z: Allowed.between(*[x & ~z | y & z] * 2),
        lambda draws: draws.operands([raw] * 3),
    )
    return _as_std("bitselect", whole)


def _select(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    return snippet(
        [vector, vector, integer(scalar.size, True).vector(width)],
        f"OpExtInst %{vector.c_name} %std select %x %y %z",
        vector,
        lambda x, y, z: np.where(z < 0 if width > 1 else z != 0, y, x),
        valid=lambda x, y, z: [x, y, np.where(z % 3 == 0, 0, z)],
    )


table("std", {"bitselect": _bitselect, "select": _select}, _EXACT, scalar=TYPES, width=ALL_WIDTHS)


def _shuffle(count: int, scalar: Element, widths: tuple[int, int]) -> Operation:
    """Only the low bits of the mask count."""
    given, kind = (scalar.vector(width) for width in widths)
    name = "shuffle2" if count > 1 else "shuffle"

    def model(*columns: Array) -> Array:
        lanes = np.hstack(columns[:-1])
        return np.take_along_axis(lanes, (columns[-1] % lanes.shape[1]).astype(np.intp), axis=1)

    return snippet(
        [*[given] * count, integer(scalar.size, False).vector(kind.width)],
        f"OpExtInst %{kind.c_name} %std {name} {' '.join(['%x', '%y', '%z'][: count + 1])}",
        kind,
        model,
    )


table(
    "std",
    {"shuffle": partial(_shuffle, 1), "shuffle2": partial(_shuffle, 2)},
    "Each lane is the one that the low bits of its mask name.",
    apart=["row", "scalar", "widths"],
    scalar=TYPES,
    widths={f"{x}_to_{y}": (x, y) for x, y in ((2, 16), (4, 4), (8, 2), (16, 8))},
)
