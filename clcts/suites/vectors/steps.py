"""vec_step."""

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    INT,
    Element,
    Fixture,
    Formula,
    Formulas,
    Part,
    Tag,
    axes,
)

from . import suite

FORMS = {
    "type": "vec_step({})",
    "var": "{} v; vec_step(v)",
    "typedef_type": "typedef {} Named; vec_step(Named)",
    "typedef_var": "typedef {} Named; Named v; vec_step(v)",
}
USES = {
    "expression": "{} v[2] = {{0}}; int k = 0, step = vec_step(v[k++]); step + k",
    "array_size": "char lanes[vec_step({})]; sizeof lanes",
}


def _step(form: str, scalar: Element, width: int) -> Part:
    return Part(
        [Formula(form.format(scalar.vector(width).c_name), INT, 4 if width == 3 else width)]
    )


STEPS = Formulas(
    _step, apart=["form"], items=1, form=FORMS | USES, scalar=ALL_SCALARS, width=ALL_WIDTHS
)


@suite.test(Tag.KHRONOS, each=FORMS, cases=axes(scalar=ALL_SCALARS, width=ALL_WIDTHS))
def test_step(t: Fixture, form: str, scalar: Element, width: int) -> None:
    """vec_step is the number of lanes, and 4 for a vector of three."""
    STEPS.check(t, form, scalar, width)


@suite.test(cases=axes(form=USES, scalar=ALL_SCALARS, width=ALL_WIDTHS))
def test_step_constant(t: Fixture, form: str, scalar: Element, width: int) -> None:
    """vec_step is a constant, and does not evaluate its operand."""
    STEPS.check(t, form, scalar, width)
