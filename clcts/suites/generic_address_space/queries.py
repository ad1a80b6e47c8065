"""to_global, to_local, to_private, get_fence, and comparisons of pointers."""

from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    UINT,
    Array,
    Element,
    Fixture,
    Formula,
    Part,
    Tag,
    axes,
)

from . import suite
from .cells import SPACES, after_store, check, chosen, formulas, part, setup

NAMES = {"global": "g", "local": "l", "private": "q"}
OTHER_TYPES = "bool", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"
_FENCES = "(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE)"
_FUNCTIONS = (
    "".join(
        f"__attribute__((noinline)) const {name} uint *as_{name}_cell(const uint *p) {{ "
        f"return to_{name}(p); }}\n"
        for name in NAMES
    )
    + "__attribute__((noinline)) cl_mem_fence_flags fence_of(const uint *p) { "
    "return get_fence(p); }\n"
)


def _named(text: str) -> str:
    """The expression for the space that is meant. `@` is that, and `$` its named pointer."""
    each = (text.replace("$", name).replace("@", space) for space, name in NAMES.items())
    return "s == 0 ? {} : s == 1 ? {} : {}".format(*each)


def _conversions(place: str, space: str) -> Part:
    """Only the conversion to the pointer's own space."""
    call = "as_@_cell(p)" if place == "function" else "to_@(p)"
    text = f"{setup(space)} uint *p = PICK(uint); x + ({_named(call + ' == $')})"
    texts = [text]
    if place == "variable":  # a named pointer is converted to a generic one for the call
        texts.append(f"{setup(space)} x + ({_named('to_@($) == $')})")
    if space == "variable":
        fixed = "static const global uint fixed = 1; const uint *p = &fixed;"
        texts.append(f"{fixed} x + *{call.replace('@', 'global')}")
    return part(Formula(text, UINT, lambda v: v.x + 1) for text in texts)


def _nulls(space: str) -> Part:
    def formula(call: str) -> Formula:
        nulls = ", ".join(f"!{call.format(name)}(p)" for name in NAMES)
        text = f"{setup(space)} uint *p = PICK(uint); (uint3)({nulls})"
        return Formula(text, UINT.vector(3), lambda v: v.k != np.arange(3))

    return part(map(formula, ("to_{}", "as_{}_cell")))


def _fence(place: str, space: str) -> Part:
    """Any flags will do, so bits of `x` show that the result was stored."""
    calls = (
        ["fence_of(p)"] if place == "function" else ["get_fence(p)", f"({_named('get_fence($)')})"]
    )
    texts = (f"{setup(space)} uint *p = PICK(uint); x ^ ({call} & ~{_FENCES})" for call in calls)
    return part(Formula(text, UINT, lambda v: v.x) for text in texts)


PLACES = "function", "variable"
CONVERSIONS = formulas(_conversions, _FUNCTIONS, place=PLACES, space=list(SPACES))
FENCES = formulas(_fence, _FUNCTIONS, place=PLACES, space=list(SPACES))
EACH_SPACE = axes(space=list(SPACES))


@suite.test(Tag.KHRONOS, each=PLACES, name="test_{}_to_address_space", cases=EACH_SPACE)
def test_to_address_space(t: Fixture, place: str, space: str) -> None:
    """A conversion to the pointer's own space gives the same address."""
    check(t, CONVERSIONS, place, space)


NULLS = formulas(_nulls, _FUNCTIONS, space=[*NAMES, "varying"])


@suite.test(cases=NULLS.axes)
def test_to_other_space(t: Fixture, space: str) -> None:
    """A conversion to any other space gives NULL."""
    check(t, NULLS, space)


@suite.test(Tag.KHRONOS, each=PLACES, name="test_{}_get_fence", cases=EACH_SPACE)
def test_get_fence(t: Fixture, place: str, space: str) -> None:
    """get_fence gives valid flags."""
    check(t, FENCES, place, space)


# `p` is the generic pointer. Each has its value beside it.
COMPARISONS = {
    "equal": (_named("p == $ && $ == p && !(p != $)"), 1),
    "next": (_named("p + 1 == $ || p == $ + 1"), 0),
    "order": (_named("p <= $ && p < $ + 1 && $ + 1 > p && !(p > $)"), 1),
    "difference": (_named("(p + 1) - $"), 1),
    "not_null": ("p == NULL || !p || p == 0", 0),
    "null_converted": (_named("(uint *)(@ uint *)NULL == NULL"), 1),
    "null_at_run_time": (_named("(uint *)(k < 3 ? NULL : $) == NULL"), 1),
    "null_back": (_named("(@ uint *)(k < 3 ? NULL : p) == NULL"), 1),
    "null_to_space": (_named("to_@(k < 3 ? NULL : p) == NULL"), 1),
}


def _comparison(relation: str, space: str) -> Part:
    text, value = COMPARISONS[relation]
    return part(
        [Formula(f"{setup(space)} uint *p = PICK(uint); x + ({text})", UINT, lambda v: v.x + value)]
    )


COMPARED = formulas(_comparison, relation=list(COMPARISONS), space=list(SPACES))


@suite.test(Tag.KHRONOS, cases=COMPARED.axes)
def test_compare_pointers(t: Fixture, relation: str, space: str) -> None:
    """A generic pointer compares with a named one by its object, and null stays null."""
    check(t, COMPARED, relation, space)


def _negated(name: str) -> Formula:
    """For a type that has no `Element`: the cell's value, and what its negation leaves there."""

    def model(v: Any) -> Array:
        old = chosen(v)
        return np.hstack([old != 0 if name == "bool" else old, old == 0])

    start = f"CELLS({name}); uint s = k; {name} *p = PICK({name}), old = *p; *p = !old;"
    return Formula(f"{start} (uint2)(old, s == 0 ? *g : s == 1 ? *l : *q)", UINT.vector(2), model)


def _typed(scalar: Element, width: int) -> Part:
    cell = scalar.vector(width)
    start, name = setup(cell=cell), cell.c_name
    before = (
        f"__attribute__((noinline)) {name} swap_{name}({name} *p, {name} x) {{ {name} "
        f"old = *p; *p = x; return old; }}"
    )
    call = f"swap_{name}(PICK({name}), x)"
    stored = after_store(1, lambda v: v.x)
    own = _named(f"to_@(PICK({name})) == $")
    return part(
        [
            Formula(f"{start} {call}", cell, chosen),
            Formula(f"{start} {call}; *l", cell, stored),
            Formula(f"{start} {call}; s == 0 ? *g : s == 1 ? *l : *q", cell, lambda v: v.x),
            Formula(f"{start} {own}", UINT, 1),
            *map(_negated, OTHER_TYPES if cell == UINT else ()),
        ],
        cell,
        f"{scalar.c_name}16",
        before=before,
    )


TYPED = formulas(_typed, apart=["scalar"], scalar=ALL_SCALARS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, cases=TYPED.axes, effort=5)
def test_generic_variable_gentype(t: Fixture, scalar: Element, width: int) -> None:
    """Each type is loaded and stored through a pointer whose space differs by work-item."""
    check(t, TYPED, scalar, width)
