"""The functions and operators by upstream's names, each with its call and its results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import numpy as np

from clcts.harness import (
    CORRECTLY_ROUNDED,
    INT,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Operation,
    Tolerance,
    integer,
)
from clcts.harness.support import Screen, Screened, is_subnormal

from . import limits, models
from .aims import AIMS
from .models import Build, Model, Setting, Valued, truth
from .references import REFERENCES


@dataclass(frozen=True, eq=False)
class Function:
    """`results` has expressions, each with its kind and model. A kind is `f` for the operands'
    type, `i` for int, `u` for the unsigned type of that size, and `t` for a truth value.

    `like` names the reference that its inputs are aimed at. A function with a result through a
    pointer has that `call`: it leaves `r`, and `p` of the kind `pointed`.
    """

    label: str
    operands: str
    results: Mapping[str, tuple[str, Model]]
    like: str = ""
    call: str = ""
    pointed: str = ""
    options: str = ""
    needs: tuple[str, ...] = ()

    @property
    def has_truth(self) -> bool:
        return any(kind == "t" for kind, _ in self.results.values())

    def element(self, kind: str, scalar: Element, width: int) -> Element:
        if kind == "f":
            return scalar.vector(width)
        is_int = kind == "i" or (kind == "t" and width == 1)
        return (INT if is_int else integer(scalar.size, kind == "t")).vector(width)

    def inputs(self, scalar: Element, draws: Draws) -> list[Array]:
        dtypes = [self.element(kind, scalar, 1).dtype for kind in self.operands]
        aim = AIMS.get(self.like, lambda draws, dtype: iter(()))
        return draws.operands(dtypes, lambda draws: aim(draws, scalar.dtype))

    def model(
        self, build: Build, width: int, edges: bool, device: DeviceInfo, *inputs: Array
    ) -> list[Allowed]:
        setting = Setting(device, build, width, edges)
        return [model(setting, *inputs) for _, model in self.results.values()]

    def screens(self, build: Build, device: DeviceInfo, *inputs: Array) -> list[Screen] | None:
        every = [model for _, model in self.results.values()]
        valued = [model for model in every if isinstance(model, Valued)]
        setting = Setting(device, build, 1)
        screens = [x.screen(setting, *inputs) for x in valued] if valued == every else [None]
        return [*filter(None, screens)] if all(screens) else None

    def operation(
        self, build: Build, width: int, space: str = "private", scale: float = 4
    ) -> Operation:
        scalar, reference = build.scalar, REFERENCES.get(self.like)
        scale = min(scale, 1) if self.has_truth else scale
        pointed = self.element(self.pointed or "f", scalar, width)
        return Operation(
            [self.element(kind, scalar, width) for kind in self.operands],
            {text: self.element(kind, scalar, width) for text, (kind, _) in self.results.items()},
            Screened(partial(self.model, build, width, False), partial(self.screens, build)),
            partial(self.inputs, scalar),
            own_model=self.has_truth and width == 1,
            first=self.call
            and _calling(self.call, self.element(self._returns, scalar, width), pointed, space),
            options=" ".join(filter(None, (self.options, build.options))),
            needs=(*self.needs, *(["generic"] if space == "generic" else [])),
            spare=pointed.size if space in ("global", "generic") else 0,
            shared=pointed.size if space in ("local", "generic") else 0,
            scale=scale / 8 if reference and reference.is_slow(scalar.dtype) else scale,
            volume=2**32,
            call=self.call,
        )

    @property
    def _returns(self) -> str:
        return next(iter(self.results.values()))[0]


def _calling(call: str, returned: Element, pointed: Element, space: str) -> str:
    """What `p` points to is poisoned first."""
    kind = pointed.c_name
    places = {
        "private": "&own",
        "global": f"(global {kind} *)spare + i",
        "local": f"(local {kind} *)shared + get_local_id(0)",
    }
    if space == "generic":
        own, far, near = (f"({kind} *)({place})" for place in places.values())
        pointer = f"{kind} *p = i % 3 == 0 ? {own} : i % 3 == 1 ? {far} : {near};"
    else:
        pointer = f"{space} {kind} *p = {places[space]};"
    lines = [f"{kind} own;"] if space in ("private", "generic") else []
    return "\n".join([*lines, pointer, f"*p = ({kind})(-7777);", f"{returned.c_name} r = {call};"])


def _call(name: str, operands: str) -> str:
    return f"{name}({', '.join('xyz'[: len(operands)])})"


def _plain(name: str, operands: str = "f", text: str = "", model: Model | None = None) -> Function:
    return Function(
        name, operands, {text or _call(name, operands): ("f", model or Valued(name))}, name
    )


def _pointing(
    name: str, like: str, operands: str, kind: str, through: Mapping[str, Model]
) -> Function:
    results: dict[str, tuple[str, Model]] = {"r": ("f", Valued(like))}
    results |= {text: (kind, model) for text, model in through.items()}
    return Function(name, operands, results, like, f"{_call(name, operands)[:-1]}, p)", kind)


def _relation(name: str, operands: str, holds: Callable[..., Any]) -> Function:
    return Function(name, operands, {_call(name, operands): ("t", truth(holds))})


def _prefixed(prefix: str, limit: Callable[[str], Tolerance]) -> list[Function]:
    functions = []
    for name in [
        "cos",
        "divide",
        "exp",
        "exp10",
        "exp2",
        "log",
        "log10",
        "log2",
        "powr",
        "recip",
        "rsqrt",
        "sin",
        "sqrt",
        "tan",
    ]:
        like, operands = (
            name.replace("recip", "reciprocal"),
            "ff" if name in ("divide", "powr") else "f",
        )
        results = {_call(prefix + name, operands): ("f", Valued(like, limit(like)))}
        functions.append(Function(prefix + name, operands, results, like))
    return functions


def _correctly_rounded(name: str, operands: str, text: str) -> Function:
    results = {text: ("f", Valued(name, Tolerance(CORRECTLY_ROUNDED, operator=name == "divide")))}
    options = "-cl-fp32-correctly-rounded-divide-sqrt"
    return Function(
        f"{name}_cr", operands, results, name, options=options, needs=("fp32_exact_division",)
    )


_UNARY = """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc
    exp exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb rint round rsqrt sin sinh sinpi
    sqrt tan tanh tanpi tgamma trunc"""
_BINARY = "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag pow powr remainder"
_OPERATORS = {"add": "x + y", "subtract": "x - y", "multiply": "x * y", "divide": "x / y"}

# Those with one result of the operands' type.
VALUED = [
    *map(_plain, _UNARY.split()),
    *(_plain(name, "ff") for name in _BINARY.split()),
    *(_plain(name, "fi") for name in ("ldexp", "pown", "rootn")),
    *(_plain(name, "ff", text) for name, text in _OPERATORS.items()),
    _plain("reciprocal", text="1 / x"),
    _plain("negation", text="-x"),
    _plain("assignment", text="x"),
    _plain("nextafter", "ff", model=models.nextafter),
    _plain("fma", "fff"),
]
POINTING = [
    _pointing("fract", "fract", "f", "f", {"*p": Valued("floor")}),
    _pointing("modf", "modf", "f", "f", {"*p": Valued("trunc")}),
    _pointing("sincos", "sin", "f", "f", {"*p": Valued("cos")}),
    _pointing("frexp", "frexp", "f", "i", {"*p": models.exponent}),
    _pointing("lgamma_r", "lgamma", "f", "i", {"*p": models.gamma_sign}),
    _pointing(
        "remquo",
        "remainder",
        "ff",
        "i",
        {"*p % 128": models.low_quotient, "*p": models.whole_quotient},
    ),
]
# They have nothing prescribed beyond what their accuracy check asks.
OTHERS = [
    Function("mad", "fff", {"mad(x, y, z)": ("f", models.mad)}, "fma"),
    Function("nan", "u", {"nan(x)": ("f", models.nan)}),
    Function(
        "ilogb",
        "f",
        {
            "ilogb(x)": ("i", models.ilogb),
            "ilogb(x) ^ FP_ILOGB0": ("i", models.zero_where(lambda x: x == 0)),
            "ilogb(x) ^ FP_ILOGBNAN": ("i", models.zero_where(np.isnan)),
        },
    ),
    Function("not", "f", {"!x": ("t", truth(lambda x: x == 0, is_operator=True))}),
    _relation("isequal", "ff", np.equal),
    _relation("isnotequal", "ff", np.not_equal),
    _relation("isgreater", "ff", np.greater),
    _relation("isgreaterequal", "ff", np.greater_equal),
    _relation("isless", "ff", np.less),
    _relation("islessequal", "ff", np.less_equal),
    _relation("islessgreater", "ff", lambda x, y: (x < y) | (x > y)),
    _relation("isordered", "ff", lambda x, y: ~np.isnan(x) & ~np.isnan(y)),
    _relation("isunordered", "ff", lambda x, y: np.isnan(x) | np.isnan(y)),
    _relation("isfinite", "f", np.isfinite),
    _relation("isinf", "f", np.isinf),
    _relation("isnan", "f", np.isnan),
    _relation("isnormal", "f", lambda x: np.isfinite(x) & (x != 0) & ~is_subnormal(x)),
    _relation("signbit", "f", np.signbit),
]
# Only for float.
REDUCED = _prefixed("half_", limits.reduced)
NATIVE = _prefixed("native_", lambda name: Tolerance(inf, flushes=True))
ROUNDED = [_correctly_rounded("divide", "ff", "x / y"), _correctly_rounded("sqrt", "f", "sqrt(x)")]

ALL: Sequence[Function] = [*VALUED, *POINTING, *OTHERS]
BY_NAME = {function.label: function for function in (*ALL, *REDUCED, *NATIVE, *ROUNDED)}
