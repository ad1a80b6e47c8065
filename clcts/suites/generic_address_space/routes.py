"""Ways for a pointer to become generic and to travel, after which it must mean the same object."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clcts.harness import UINT, Fixture, Formula, Part, Tag, axes

from . import suite
from .cells import ITEMS, SPACES, after_store, check, chosen, formulas, part, setup


@dataclass(frozen=True)
class Route:
    """`text` declares `p`. `before` is at program scope."""

    text: str
    before: str = ""
    needs: tuple[str, ...] = ()


_CHAIN = """__attribute__((noinline)) uint *third(uint *p, uint by) { return p + by; }
uint *second(uint by, void *p) { return third(p, by); }
__attribute__((noinline)) uint *first(uint *p) { return second(1, p) - 1; }"""
_NAMED = "{ global uint *g; local uint *l; private uint *q; }"


def _members(kind: str) -> dict[str, Route]:
    """In a structure or union that lies in each space."""
    types = f"typedef {kind} {{ char tag; uint *any; }} Any; typedef {kind} {_NAMED} Named;"
    places = {
        "private": ("{0} one; private {0} *at = &one;", ()),
        "local": ("local {0} *at = (local {0} *)(room + 1) + get_local_id(0);", ()),
        "global": ("global {0} *at = (global {0} *)(spare + " + f"{64 * ITEMS}) + i;", ()),
        "program_scope": (
            "static global {0} all[" + f"{ITEMS}]; global {{0}} *at = all + i;",
            ("program_variables",),
        ),
    }
    uses = {
        "generic": ("Any", "at->any = PICK(uint); uint *p = ((volatile Any *)at)->any;"),
        "named": (
            "Named",
            "uint *p; if (s == 0) at->g = g; else if (s == 1) at->l = l; else at->q = q; "
            "Named copy = *at; if (s == 0) p = copy.g; else if (s == 1) p = copy.l; "
            "else p = copy.q;",
        ),
    }
    return {
        f"{member}_in_{name}": Route(f"{types} {place.format(holder)} {use}", needs=needs)
        for name, (place, needs) in places.items()
        for member, (holder, use) in uses.items()
    }


ROUTES = {
    "casting": {
        "assigned": Route("uint *p = g; if (s) p = l; if (s == 2) p = q;"),
        "back_and_forth": Route(
            "uint *any = PICK(uint), *p; if (s == 0) p = (global uint *)any; "
            "else if (s == 1) p = (local uint *)any; else p = (private uint *)any;"
        ),
    },
    "conditional_casting": {
        "branches": Route("uint *p; if (s == 0) p = g; else if (s == 1) p = l; else p = q;"),
        "switch": Route("uint *p = q; switch (s) { case 0: p = g; break; case 1: p = l; };"),
        "loop": Route(
            "uint *p = g, *next = l, *last = q; "
            "for (uint n = 0; n < s + 3 * (x & 1); n++) { uint *old = p; "
            "p = next, next = last, last = old; };"
        ),
    },
    "ternary_operator_casting": {
        "one_generic": Route("uint *p = s == 0 ? g : s == 1 ? l : (uint *)q;"),
        "with_null": Route("uint *p = s < 3 ? PICK(uint) : NULL;"),
    },
    "chain_casting": {"calls": Route("uint *p = first(PICK(uint));", _CHAIN)},
    "language_struct": _members("struct"),
    "language_union": _members("union"),
    "generic_variable_volatile": {
        "pointer": Route("uint *volatile p = PICK(uint);"),
        "object": Route("volatile uint *p = PICK(uint);"),
    },
    "generic_variable_const": {
        "pointer": Route("uint *const p = PICK(uint);"),
        "object": Route("const uint *fixed = PICK(const uint); uint *p = (uint *)fixed;"),
    },
    "generic_advanced_casting": {
        "void": Route("void *volatile any = PICK(void); uint *p = any;"),
        "bytes": Route("uchar *bytes = PICK(uchar) + x % 4; uint *p = (uint *)(bytes - x % 4);"),
        "integer": Route(
            "volatile uintptr_t bits = (uintptr_t)PICK(uint); uint *p = (uint *)bits;"
        ),
        "array": Route("uint *all[] = {g, l, q}, **at = all + s, *p = *at;"),
    },
}
# True for the space that is meant, if the pointer converts to that very cell.
_CONVERTS = "s == 0 ? to_global(p) == g : s == 1 ? to_local(p) == l : to_private(p) == q"


def _uses(route: Route, space: str) -> Part:
    def model(v: Any) -> Any:
        cells = [after_store(cell, lambda v: chosen(v) ^ v.x)(v) for cell in range(3)]
        return np.hstack([*cells, np.ones_like(v.x)])

    text = f"{setup(space)} {route.text} *p ^= x; (uint4)(*g, *l, *q, {_CONVERTS})"
    return part(
        [Formula(text, UINT.vector(4), model)],
        room="uint16",
        before=route.before,
        needs=route.needs,
    )


def _test(name: str, routes: dict[str, Route]) -> None:
    table = formulas(_uses, route=routes, space=list(SPACES))

    @suite.test(Tag.KHRONOS, name=f"test_{name}", cases=table.axes, effort=3)
    def test(t: Fixture, route: Route, space: str) -> None:
        """The pointer reads and writes its own object alone, and converts back to its address."""
        check(t, table, route, space)


for _name, _routes in ROUTES.items():
    _test(_name, _routes)

_EVERY = {
    f"{name.split('_')[-1]}_{key}": route
    for name, some in ROUTES.items()
    for key, route in some.items()
}
_PLAIN = {
    key: _EVERY[key]
    for key in (
        "casting_assigned",
        "casting_loop",
        "casting_calls",
        "struct_generic_in_local",
        "casting_array",
    )
}
UNOPTIMISED = formulas(_uses, options="-cl-opt-disable", route=_PLAIN, space=list(SPACES))


@suite.test(cases=axes(route=_PLAIN, space=list(SPACES)))
def test_unoptimised(t: Fixture, route: Route, space: str) -> None:
    """The same holds where no optimiser works out which space a pointer is in."""
    check(t, UNOPTIMISED, route, space)
