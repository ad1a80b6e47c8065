"""The overloads of the atomic functions, and a kernel that keeps its cells in either space."""

from dataclasses import dataclass
from functools import cache

from clcts.harness import FLOAT, INT, LONG, UINT, ULONG, Element

SPACES = ("global", "local")
# More than any device runs in lockstep.
GROUP = 256


@dataclass(frozen=True)
class Overload:
    label: str
    function: str
    scalar: Element
    space: str
    needs: tuple[str, ...]


@cache
def overloads(key: str) -> list[Overload]:
    part = "extended" if key in ("min", "max", "and", "or", "xor") else "base"
    found = []
    for prefix, scalars in (
        ("atomic", (INT, UINT, *([FLOAT] if key == "xchg" else []))),
        ("atom", (INT, UINT, LONG, ULONG)),
    ):
        for scalar in scalars:
            for space in SPACES:
                cells = "int64" if scalar.size == 8 else f"{space}_int32"
                extension = (f"cl_khr_{cells}_{part}_atomics",) if prefix == "atom" else ()
                needs = scalar.needs + extension
                label = f"{prefix}_{space}_{scalar.label}"
                found.append(Overload(label, f"{prefix}_{key}", scalar, space, needs))
    return found


def kernel_text(overload: Overload, body: str) -> str:
    """In `body`, `CELL(k)` points to cell k of the buffer, `i` is the item and `n` their count.
    A work-group has two cells for each item. In global memory an item may use any group's."""
    scalar, own = overload.scalar.c_name, "get_group_id(0) * count"
    each = "for (uint k = get_local_id(0); k < count; k += get_local_size(0))"
    cell, before, after = "(all + (k))", "", ""
    if overload.space == "local":
        cell, barrier = "(cells + (k) % count)", "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        before = f"    {each}\n        cells[k] = all[{own} + k];\n{barrier}"
        after = f"{barrier}    {each}\n        all[{own} + k] = cells[k];\n"
    return f"""
#undef CELL
#define CELL(k) {cell}
kernel void $name(global {scalar} *all, global const uint *which, global const {scalar} *x,
                  global {scalar} *olds, local {scalar} *cells, uint use)
{{
    typedef {scalar} T;
    uint i = get_global_id(0), n = get_global_size(0), count = 2 * get_local_size(0);
{before}{body}{after}}}"""
