"""Each work-item has a cell in each address space, and a generic pointer to one of them.

`CELLS(T)` declares the pointers `g`, `l` and `q` to a global, a local and a private cell, and fills
those from the operands `a`, `b` and `c`. The number `s` says which is meant: 0, 1 or 2.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from clcts.harness import UINT, Array, Element, Fixture, Formula, Formulas, Part

ITEMS = 11
# How `s` is known: as a constant, or only at run time, and then differing by work-item or not.
# With `variable` the global cell is a variable of the program, and not in a buffer.
SPACES = {
    "global": "0",
    "local": "1",
    "private": "2",
    "uniform": "*(global const uint *)in",
    "varying": "k",
    "variable": "k",
}
_PRELUDE = """
#define CELLS(T) global T *g = (global T *)spare + i; \\
    local T *l = (local T *)room + get_local_id(0); \\
    T own = c; private T *q = &own; *g = a; *l = b
#define PICK(T) (s == 0 ? (T *)g : s == 1 ? (T *)l : (T *)q)
"""


def formulas(make: Callable[..., Part], prelude: str = "", **more: Any) -> Formulas:
    """The last axis must be `space`, unless the space always varies."""

    def with_needs(**case: object) -> Part:
        made = make(**case)
        extra = ("program_variables",) if case.get("space") == "variable" else ()
        return replace(made, needs=made.needs + extra)

    return Formulas(with_needs, items=ITEMS, spare=512 * ITEMS, prelude=_PRELUDE + prelude, **more)


def part(
    formulas: Iterable[Formula],
    cell: Element = UINT,
    room: str = "uint4",
    more: dict[str, Element] | None = None,
    **rest: Any,
) -> Part:
    """`room` is a type as large as any cell of the kernel."""
    operands = {"k": UINT, **dict.fromkeys("abcx", cell), **(more or {})}
    return Part(list(formulas), operands, outer=f"local {room} room[{ITEMS}];", **rest)


def setup(space: str = "varying", cell: Element = UINT) -> str:
    moved = f" static global uint kept[{ITEMS}]; g = kept + i; *g = a;"
    return f"CELLS({cell.c_name}); uint s = {SPACES[space]};{moved if space == 'variable' else ''}"


def chosen(v: Any) -> Array:
    """What the cell that is meant holds."""
    return np.asarray(np.choose(v.k.astype(np.intp), [v.a, v.b, v.c]))


def after_store(cell: int, value: Callable[[Any], Array]) -> Callable[[Any], Array]:
    """What one of the cells holds, once the value is stored in the one that is meant."""
    return lambda v: np.where(v.k == cell, value(v), (v.a, v.b, v.c)[cell])


def check(t: Fixture, table: Formulas, *case: object, **given: Array) -> None:
    """Gives `k` the spaces that the case's last value stands for."""
    t.need_local_memory(128 * ITEMS)
    choices = np.roll(np.arange(ITEMS) % 3, t.rng.randrange(3))
    if case[-1] in ("global", "local", "private"):
        table.check(t, *case, k=np.array(int(SPACES[str(case[-1])])), **given)
    elif case[-1] == "uniform":
        for space in range(3):
            table.check(t, *case, k=np.array(space), **given)
    else:
        table.check(t, *case, k=choices, **given)
