"""Each function with vectors alone, and with the scalars that it may take beside them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from clcts.harness import (
    ALL_WIDTHS,
    FLOATS,
    Array,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    axes,
)
from clcts.models import common as models

from . import suite


@dataclass(frozen=True, eq=False)
class Form:
    """`operands` has `v` for each vector, and `s` for each scalar."""

    label: str
    function: str
    operands: str
    model: models.Model
    inputs: Callable[..., list[Array]] | None = None


FORMS = [
    Form("clamp", "clamp", "vvv", models.clamp, models.clamp_inputs),
    Form("clamp_scalar_bounds", "clamp", "vss", models.clamp, models.clamp_inputs),
    Form("degrees", "degrees", "v", models.degrees),
    Form("radians", "radians", "v", models.radians),
    Form("sign", "sign", "v", models.sign),
    Form("fmax", "fmax", "vv", models.fmax),
    Form("fmaxf", "fmax", "vs", models.fmax),
    Form("fmin", "fmin", "vv", models.fmin),
    Form("fminf", "fmin", "vs", models.fmin),
    Form("max", "max", "vv", models.maximum),
    Form("maxf", "max", "vs", models.maximum),
    Form("min", "min", "vv", models.minimum),
    Form("minf", "min", "vs", models.minimum),
    Form("mix", "mix", "vvv", models.mix, models.mix_inputs),
    Form("mixf", "mix", "vvs", models.mix, models.mix_inputs),
    Form("step", "step", "vv", models.step),
    Form("stepf", "step", "sv", models.step),
    Form("smoothstep", "smoothstep", "vvv", models.smoothstep, models.smoothstep_inputs),
    Form("smoothstepf", "smoothstep", "ssv", models.smoothstep, models.smoothstep_inputs),
]


def _call(form: Form, scalar: Element, width: int) -> Operation:
    return Operation(
        [scalar.vector(width if kind == "v" else 1) for kind in form.operands],
        {f"{form.function}({', '.join('xyz'[: len(form.operands)])})": scalar.vector(width)},
        form.model,
        form.inputs and partial(form.inputs, scalar.dtype),
        measures=form.function in ("degrees", "radians"),
    )


CALLS = Operations(_call, apart=["form"], form=FORMS, scalar=FLOATS, width=ALL_WIDTHS)
_NAMED = {form.label: form for form in FORMS}
_TYPES = axes(scalar=FLOATS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, each=FORMS, name="test_{}", cases=_TYPES, effort=15, sweeps=True)
def common_function(t: Fixture, form: Form, scalar: Element, width: int) -> None:
    """Every lane for which the function is defined is within its limit."""
    CALLS.check(t, form, scalar, width)


@suite.test(cases=_TYPES, effort=15)
def test_sign_of_zero(t: Fixture, scalar: Element, width: int) -> None:
    """sign gives a zero back with its sign."""
    CALLS.check(t, _NAMED["sign"], scalar, width, model=models.sign_of_zero)


# A form, and which of its operands are NaNs.
NANS = {
    "clamp_value": ("clamp", [0]),
    "clamp_bounds": ("clamp", [1, 2]),
    "clamp_value_with_scalars": ("clamp_scalar_bounds", [0]),
    "step": ("step", [0, 1]),
    "stepf": ("stepf", [0, 1]),
}


@suite.test(each=NANS, name="test_nan_in_{}", cases=_TYPES, effort=15)
def nans(t: Fixture, which: tuple[str, list[int]], scalar: Element, width: int) -> None:
    """By the functions' formulas, clamp passes over a NaN, and a NaN is below no edge."""
    form = _NAMED[which[0]]
    CALLS.check(t, form, scalar, width, model=partial(form.model, nans=which[1]))
