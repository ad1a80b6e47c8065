"""The built-in functions that take a generic pointer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    UINT,
    USHORT,
    Allowed,
    Array,
    Element,
    Fixture,
    Formula,
    KernelSet,
    Local,
    Part,
    Tag,
    axes,
    within_ulps,
)

from . import suite
from .cells import ITEMS, check, chosen, formulas, part, setup

# The call, whether it stores integers, and what it stores. `y` is from -12 to 12, and no integer.
MATHS: dict[str, tuple[str, bool, Callable[[Any], Array | Allowed]]] = {
    "fract": ("fract(y, p)", False, lambda v: np.floor(v.y)),
    "modf": ("modf(y, p)", False, lambda v: np.trunc(v.y)),
    "sincos": ("sincos(y, p)", False, lambda v: within_ulps(np.cos, [v.y], 4, v.device)),
    "frexp": ("frexp(y, p)", True, lambda v: np.frexp(v.y)[1]),
    "lgamma_r": (
        "lgamma_r(y, p)",
        True,
        lambda v: np.where((v.y < 0) & (np.floor(v.y) % 2 == 1), -1, 1),
    ),
    "remquo": ("remquo(y, 2, p)", True, lambda v: np.rint(v.y / 2)),
}
# What each returns, where the specification bounds that. lgamma_r has no bound.
RETURNED: dict[str, Callable[[Any], Array | Allowed]] = {
    "fract": lambda v: v.y - np.floor(v.y),
    "modf": lambda v: np.modf(v.y)[0],
    "sincos": lambda v: within_ulps(np.sin, [v.y], 4, v.device),
    "frexp": lambda v: np.frexp(v.y)[0],
    "remquo": lambda v: v.y - 2 * np.rint(v.y / 2),
}
_READ_BACK = "s == 0 ? *g : s == 1 ? *l : *q"


def _math(function: str, scalar: Element, width: int) -> Part:
    call, stores_integers, model = MATHS[function]
    vector, cell = scalar.vector(width), (INT if stores_integers else scalar).vector(width)
    call = call.replace("2", f"({vector.c_name})2")
    start = f"{setup(cell=cell)} {cell.c_name} *p = PICK({cell.c_name}); {call}"
    formulas = [Formula(f"{start}; {_READ_BACK}", cell, model)]
    formulas += [Formula(start, vector, RETURNED[function])] if function in RETURNED else []
    return part(formulas, cell, f"{(INT if stores_integers else scalar).c_name}16", {"y": vector})


def _move(function: str, scalar: Element, width: int) -> Part:
    """The cell is a vector of 16, and the smaller one lies at its end, or nearly."""
    cell, vector, at = scalar.vector(16), scalar.vector(width), max(15 - width, 0)
    start = f"{setup(cell=cell)} {scalar.c_name} *p = PICK({scalar.c_name}) + {at % width};"
    lanes = np.arange(at, at + width)
    if function == "vload":
        formula = Formula(
            f"{start} vload{width}({at // width}, p)", vector, lambda v: chosen(v)[:, lanes]
        )
    else:
        text = f"{start} vstore{width}(y, {at // width}, p); {_READ_BACK}"
        formula = Formula(
            text, cell, lambda v: np.hstack([chosen(v)[:, :at], v.y, chosen(v)[:, at + width :]])
        )
    return part([formula], cell, cell.c_name, {"y": vector})


FLOATS = HALF, FLOAT, DOUBLE
MATH = formulas(
    _math, apart=["function", "scalar"], function=list(MATHS), scalar=FLOATS, width=ALL_WIDTHS
)
MOVES = formulas(
    _move, apart=["scalar"], function=("vload", "vstore"), scalar=ALL_SCALARS, width=ALL_WIDTHS[1:]
)
CALLS = {
    f"{function}_{scalar.vector(width).label}": (table, function, scalar, width)
    for table in (MATH, MOVES)
    for function in table.axes.axes["function"]
    for scalar in (FLOATS if table is MATH else ALL_SCALARS)
    for width in ALL_WIDTHS[table is MOVES :]
}


@suite.test(Tag.KHRONOS, cases=axes(call=CALLS), effort=3)
def test_builtin_functions(t: Fixture, call: tuple[Any, str, Element, int]) -> None:
    """A built-in loads or stores through a pointer whose space differs by work-item."""
    table, function, scalar, width = call
    eighths = t.array(INT, (ITEMS, width), between=(-48, 48)) * 2 + 1
    check(t, table, function, scalar, width, y=eighths / 8)


def _halves(function: str, width: int) -> Part:
    """The cell holds the bits of sixteen halves."""
    cell, vector = USHORT.vector(16), FLOAT.vector(width)
    start, name = (
        f"{setup(cell=cell)} half *p = PICK(half);",
        function.format(width if width > 1 else ""),
    )
    if "load" in name:
        formula = Formula(
            f"{start} {name}(0, p)", vector, lambda v: chosen(v).view("f2")[:, :width]
        )
    else:
        lanes = "" if width == 16 else f".s{'01234567'[:width]}"
        text = f"{start} {name}(y, 0, p); ({_READ_BACK}){lanes}"
        formula = Formula(text, USHORT.vector(width), lambda v: v.y.astype("f2").view("u2"))
    return part([formula], cell, cell.c_name, {"y": vector})


HALF_MOVES = {
    f"{name}{width}{mode}": (f"{name}{{}}{mode}", width)
    for name in ("vload_half", "vloada_half", "vstore_half", "vstorea_half")
    for mode in ("", "_rtz")[: 1 + ("store" in name)]
    for width in ALL_WIDTHS["a_" in name :]
}
HALVES = formulas(lambda call: _halves(*call), call=HALF_MOVES)


@suite.test(cases=HALVES.axes)
def test_half_builtins(t: Fixture, call: tuple[str, int]) -> None:
    """Halves are loaded and stored as floats through a generic pointer."""
    a, b, c, y = t.array(HALF, (4, ITEMS, 16))
    cells = {"a": a.view("u2"), "b": b.view("u2"), "c": c.view("u2")}
    check(t, HALVES, call, y=y[:, : call[1]], **cells)


_RELAXED = "memory_order_relaxed, memory_scope_work_group"
COUNTERS = KernelSet(
    f"""
kernel void $name(global const uint *in, global atomic_$scalar *outer, local atomic_$scalar *inner,
                  global $scalar *out)
{{
    size_t group = get_group_id(0), i = get_global_id(0);
    atomic_$scalar *both[] = {{outer + group, inner}};
    if (get_local_id(0) == 0) for (int k = 0; k < 2; k++) atomic_init(both[k], k);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    atomic_fetch_add_explicit(both[in[i] & 1], in[i] >> 12, {_RELAXED});
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[2 * i] = atomic_load_explicit(outer + group, {_RELAXED});
    out[2 * i + 1] = atomic_load_explicit(inner, {_RELAXED});
}}""",
    scalar=(INT, UINT),
)


@suite.test(
    Tag.KHRONOS, each=("invariant", "variant"), cases=axes(scalar=(INT, UINT), group=(7, 128))
)
def test_generic_atomics(t: Fixture, choice: str, scalar: Element, group: int) -> None:
    """Atomics reach a global or a local counter, chosen by each group or by each work-item."""
    kernel = t.kernel(*COUNTERS[scalar])
    grid = t.grid(kernel, (group,), (12,))
    x, teams = t.array(UINT, len(grid)), grid.groups
    if choice == "invariant":
        x = x & ~np.uint32(1) | (teams.team % 2).astype(np.uint32)
    sums = [teams.combined("add", "reduce", (x >> 12) * (x % 2 == k)) + k for k in range(2)]
    t.compute(kernel, [x, t.buffer(size=48), Local(4)], np.stack(sums, axis=1), grid)
