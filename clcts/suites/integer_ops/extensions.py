"""cl_khr_extended_bit_ops and cl_khr_integer_dot_product."""

from clcts.harness import (
    ALL_WIDTHS,
    CHAR,
    INTEGERS,
    UCHAR,
    Element,
    Fixture,
    Info,
    Operations,
    Tag,
    axes,
)
from clcts.models.integers.extensions import bit_extract, bit_insert, bit_reverse, dot_product

from . import suite

_TYPES = axes(scalar=INTEGERS, width=ALL_WIDTHS)


BIT_OPS = {
    name: Operations(make, scalar=INTEGERS, width=ALL_WIDTHS)
    for name, make in (("extract", bit_extract), ("insert", bit_insert), ("reverse", bit_reverse))
}


@suite.test(Tag.KHRONOS, each=BIT_OPS, cases=_TYPES, effort=15, sweeps=True)
def test_extended_bit_ops(t: Fixture, calls: Operations, scalar: Element, width: int) -> None:
    """The right bits move, for every offset and length that fit."""
    if t.device.language < "CL3.1":
        t.need("cl_khr_extended_bit_ops")
    calls.check(t, scalar, width)


_DOT_EXTENSION = "cl_khr_integer_dot_product"
# Each form's bit among the capabilities, and the query of how it is accelerated.
_DOT_FORMS = {
    "vectors": (2, Info.DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT),
    "packed": (1, Info.DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED),
}
DOT = Operations(
    dot_product, apart=["form"], form=list(_DOT_FORMS), left=(CHAR, UCHAR), right=(CHAR, UCHAR)
)


def _has_dot_version_2(t: Fixture) -> bool:
    if not (t.device.has("opencl_3_0") or t.device.has("cl_khr_extended_versioning")):
        return False
    versions = dict(t.query(t.device_id, Info.DEVICE_EXTENSIONS_WITH_VERSION))
    return bool(versions.get(_DOT_EXTENSION, 0) >> 22 >= 2)


@suite.test(Tag.KHRONOS, cases=DOT.axes, effort=15, sweeps=True)
def test_integer_dot_product(t: Fixture, form: str, left: Element, right: Element) -> None:
    """The sum of four products is exact, and saturates only as the accumulator is added."""
    if t.device.language < "CL3.1":
        t.need(_DOT_EXTENSION)
    (bit, acceleration), is_version_2 = _DOT_FORMS[form], _has_dot_version_2(t)
    is_offered = bool(t.query(t.device_id, Info.DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES) & bit)
    if not (is_offered or is_version_2 or form == "packed"):
        t.skip("the device has dot products only of packed vectors")
    t.expect_answers(is_offered, f"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES lacks the bit {bit}")
    DOT.check(t, form, left, right)
    if is_version_2:
        t.expect_info(t.device_id, acceleration)
