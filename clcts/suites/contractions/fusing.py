"""The eight ways to add or subtract a product, and the places where the pragma may stand."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    CORRECTLY_ROUNDED,
    DOUBLE,
    FLOAT,
    FLOATS,
    Allowed,
    Array,
    DeviceInfo,
    Draws,
    Element,
    Fixture,
    Operation,
    Operations,
    Reference,
    Tag,
    Tolerance,
    axes,
    converted,
    for_device,
)
from clcts.harness.support import (
    FUSED,
    default_rounding,
    is_subnormal,
    may_flush,
    portable,
    sticky_sum,
)

from . import suite

OFF, ON = (f"#pragma OPENCL FP_CONTRACT {state}\n" for state in ("OFF", "ON"))
_SUM = Reference(sticky_sum, own=np.add)


@dataclass(frozen=True)
class Form:
    """The signs of the product, of the addend, and of the whole."""

    label: str
    text: str
    product: int
    addend: int
    whole: int = 1

    def inputs(self, dtype: np.dtype[Any], d: Draws) -> list[Array]:
        """Most addends cancel the rounded product, so that what is left is what fusing keeps."""

        def aim(d: Draws) -> list[list[Array]]:
            reach, families = np.finfo(dtype).maxexp // 3, []
            for bits in 0, 0, 2, 12:
                x, y = (d.binades(-reach, reach).astype(dtype) for _ in range(2))
                families.append([x, y, d.near(-self.product * self.addend * (x * y), dtype, bits)])
            return families

        return d.operands([dtype] * 3, aim)

    def zeros(self, dtype: np.dtype[Any], d: Draws) -> list[Array]:
        """Each result is a zero: of two zeros, or of terms that cancel."""
        x, y = (d.among(np.array([0, 0, 1, 3, 0.5], dtype)) * d.signs().astype(dtype) for _ in "xy")
        z = -self.product * self.addend * (x * y)
        return [x, y, np.where(z == 0, z * d.signs(), z).astype(dtype)]

    def unfused(self, signed_zeros: bool, device: DeviceInfo, *inputs: Array) -> Allowed:
        dtype, rounding = inputs[0].dtype, default_rounding(device, inputs[0].dtype)
        rule = Tolerance(CORRECTLY_ROUNDED, operator=True, signed_zeros=signed_zeros)
        may_lose_sign = dtype.itemsize == 4 and device.has("embedded")

        def total(product: Array, z: Array) -> Allowed:
            return _SUM.allowed([self.product * product, self.addend * z], rule, device)

        def bounds(x: Array, y: Array, z: Array) -> Allowed:
            exact = portable.product(x.astype(np.float64), y)
            product = exact if dtype.itemsize == 8 else converted(exact, dtype, rounding).low[0]
            allowed = total(product, z)
            if may_lose_sign:
                allowed = allowed.or_where(product == 0, total(abs(product), z)).or_plus_zero()
            if self.whole < 0:
                allowed = Allowed(-allowed.high, -allowed.low, allowed.nan)
                allowed = allowed.or_plus_zero() if may_lose_sign else allowed
            # A product that is flushed, or overflows without infinities, is left open.
            is_tiny = (exact != 0) & (abs(exact) < np.finfo(dtype).smallest_normal)
            is_open = (is_tiny | is_subnormal(product)) & may_flush(device, dtype)
            if dtype.itemsize < 8 and not device.has(f"fp{8 * dtype.itemsize}_infinities"):
                is_open |= ~np.isfinite(x * y)
            return replace(allowed, accuracy=None).or_anything(is_open)

        return for_device(bounds, inputs, device)

    def exact(self, device: DeviceInfo, *inputs: Array) -> Allowed:
        """A zero has the sign that the operations give it. On the embedded profile, each operation
        on floats may give +0 for -0."""
        return self.unfused(True, device, *inputs)

    def either(self, device: DeviceInfo, *inputs: Array) -> Allowed:
        """Fused or not. Arithmetic on halves may also be done in float."""
        rule = Tolerance(CORRECTLY_ROUNDED, operator=True)

        def bounds(x: Array, y: Array, z: Array) -> Allowed:
            terms = [self.whole * self.product * x, y, self.whole * self.addend * z]
            allowed, every = self.unfused(False, device, x, y, z), np.ones(len(x), bool)
            if x.itemsize == 2:
                in_float = terms[0].astype(np.float32) * y + terms[2]
                once = Reference(lambda *_: in_float.astype(np.float64)).allowed(
                    terms, rule, device
                )
                allowed = allowed.or_where(every, once)
            return allowed.or_where(every, FUSED.allowed(terms, rule, device))

        return for_device(bounds, inputs, device)

    def operation(self, scalar: Element, width: int) -> Operation:
        vector = scalar.vector(width)
        inputs = partial(self.inputs, scalar.dtype)
        return Operation([vector] * 3, {self.text: vector}, self.exact, inputs, before=OFF)


_SUMS = [("x * y + z", 1, 1), ("x * y - z", 1, -1), ("z + x * y", 1, 1), ("z - x * y", -1, 1)]
FORMS = [Form(str(n), *parts) for n, parts in enumerate(_SUMS)]
FORMS += [Form(str(n), f"-({x.text})", x.product, x.addend, -1) for n, x in enumerate(FORMS, 4)]
UNFUSED = Operations(
    lambda scalar, form, width: form.operation(scalar, width),
    scalar=(FLOAT, DOUBLE),
    form=FORMS,
    width=ALL_WIDTHS,
)


def _register(scalar: Element) -> None:
    name, cases = f"test_contractions_{scalar.label}_{{}}", axes(width=ALL_WIDTHS)

    @suite.test(
        Tag.KHRONOS, each=FORMS, name=name, cases=cases, needs=scalar.needs, effort=15, sweeps=True
    )
    def unfused(t: Fixture, form: Form, width: int) -> None:
        """With contraction off at file scope, the product is rounded before the sum."""
        UNFUSED.check(t, scalar, form, width)


_register(FLOAT)
_register(DOUBLE)


@suite.test(cases=axes(scalar=(FLOAT, DOUBLE), form=FORMS, width=(1, 4)), effort=15)
def test_sign_of_zero(t: Fixture, scalar: Element, form: Form, width: int) -> None:
    """A zero has the sign that the two operations give it."""
    UNFUSED.check(t, scalar, form, width, inputs=partial(form.zeros, scalar.dtype))


# What goes at file scope, and statements that leave the result in `r`.
PLACES = {
    "block": ("", f"{{\n{OFF}r = x * y + z;\n}}"),
    "block_within_on": (ON, f"{{\n{OFF}r = x * y + z;\n}}"),
    "nested_block": ("", f"{{\n{OFF}if (i < pitch) {{ r = x * y + z; }}\n}}"),
    "after_block_of_on": (OFF, f"{{\n{ON}r = x * z + y;\n}}\nr = x * y + z;"),
    "last_of_two": (ON + OFF, "r = x * y + z;"),
    "two_statements": (OFF, "r = x * y;\nr += z;"),
    "function": (
        f"{OFF}$type sum($type x, $type y, $type z) {{ return x * y + z; }}\n{ON}",
        "r = sum(x, y, z);",
    ),
}


def _placed(place: tuple[str, str], scalar: Element, width: int) -> Operation:
    vector, (before, lines) = scalar.vector(width), place
    return replace(
        FORMS[0].operation(scalar, width),
        results={"r": vector},
        before=before.replace("$type", vector.c_name),
        first=f"{vector.c_name} r = 0;\n{lines}",
    )


PLACED = Operations(_placed, apart=["place"], place=PLACES, scalar=(FLOAT, DOUBLE), width=(1, 4))


@suite.test(cases=PLACED.axes, effort=30)
def test_pragma_scope(t: Fixture, place: tuple[str, str], scalar: Element, width: int) -> None:
    """The pragma holds until the next one, or to the end of its block."""
    PLACED.check(t, place, scalar, width)


def _allowed(pragma: str, scalar: Element, form: Form, width: int) -> Operation:
    return replace(form.operation(scalar, width), model=form.either, before=pragma, scale=1 / 4)


ALLOWED = Operations(
    _allowed, pragma={"none": "", "on": ON}, scalar=FLOATS, form=FORMS[1::3], width=(1, 4)
)


@suite.test(cases=ALLOWED.axes, effort=15)
def test_contraction_allowed(
    t: Fixture, pragma: str, scalar: Element, form: Form, width: int
) -> None:
    """The result is the fused one, or the one that is rounded twice."""
    ALLOWED.check(t, pragma, scalar, form, width)
