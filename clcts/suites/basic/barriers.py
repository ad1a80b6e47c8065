"""Barriers and fences."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clcts.harness import GRID_MACROS, UINT, Array, Fixture, KernelSet, Local, Tag, Teams, axes
from clcts.harness.support import GridSizes

from . import suite

SHAPES: dict[str, GridSizes] = {
    "37": ((37,), (9,)),
    "256": ((256,), (4,)),
    "3x4x2": ((3, 4, 2), (2, 2, 3)),
}
MOST = 256


@dataclass(frozen=True)
class Wait:
    """A call, and the memory that it orders."""

    call: str
    space: str
    needs: tuple[str, ...] = ()


def _waits(function: str, more: str = "", *needs: str) -> dict[str, Wait]:
    both = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
    return {
        name: Wait(f"{function}({flags}{more})", name.split("_")[0], needs)
        for name, flags in {
            "local": "CLK_LOCAL_MEM_FENCE",
            "global": "CLK_GLOBAL_MEM_FENCE",
            "local_both": both,
            "global_both": both,
        }.items()
    }


_NEWER = "work_group_barrier"
WAITS = {
    "barrier": _waits("barrier")
    | {
        "global_run_time_flags": Wait("barrier(zero | CLK_GLOBAL_MEM_FENCE)", "global"),
        "local_after_no_flags": Wait("barrier(0), barrier(CLK_LOCAL_MEM_FENCE)", "local"),
        **{
            f"local_beside_{fence}": Wait(
                f"{fence}(CLK_LOCAL_MEM_FENCE), barrier(CLK_LOCAL_MEM_FENCE), "
                f"{fence}(CLK_GLOBAL_MEM_FENCE)",
                "local",
            )
            for fence in ("mem_fence", "read_mem_fence", "write_mem_fence")
        },
    },
    "wg_barrier": _waits(_NEWER, "", "opencl_c_2")
    | {
        f"{space}_{scope}": _waits(_NEWER, f", memory_scope_{scope}", "opencl_c_2", *needs)[space]
        for space in ("local", "global")
        for scope, needs in {"work_group": (), "device": ("scope_device",)}.items()
    },
}


def passed(teams: Teams, x: Array) -> Array:
    return x[teams.at((teams.lane + 1) % teams.sizes)]


def _rounds(count: Callable[[Teams], Array | int]) -> Callable[[Teams, Array], Array]:
    def model(teams: Teams, x: Array) -> Array:
        for k in range(4):
            x = np.where(k < count(teams), passed(teams, x) * 3 + x, x)
        return x

    return model


def _triangle(teams: Teams, x: Array) -> Array:
    return np.asarray(x + (teams.lane % 7 + 1) * (teams.lane % 7 + 2) // 2)


# What each does to `x`. `PASS(x)` gives each work-item the value of the next, between two waits.
FLOWS: dict[str, tuple[str, Callable[[Teams, Array], Array]]] = {
    "straight": ("uint y = x; PASS(y); x += 3 * y;", _rounds(lambda teams: 1)),
    "sum": (
        """shared[me] = x;
    for (uint left = size; left > 1; left = (left + 1) / 2) {
        WAIT;
        if (me < left / 2) shared[me] += shared[me + (left + 1) / 2];
    }
    WAIT;
    x = *shared;""",
        lambda teams, x: teams.combined("add", "reduce", x),
    ),
    "loop": (
        "for (uint k = 0; k < group % 4; k++) { uint y = x; PASS(y); x += 3 * y; }",
        _rounds(lambda teams: teams.team % 4),
    ),
    "loop_with_break": (
        "for (uint k = 0;; k++) { uint y = x; PASS(y); if (k == group % 3) break; x += 3 * y; }",
        _rounds(lambda teams: teams.team % 3),
    ),
    "nested_loops": (
        """for (uint j = zero; j < 2; j++)
        for (uint k = zero; k <= j; k++) { uint y = x; PASS(y); x += 3 * y; }""",
        _rounds(lambda teams: 3),
    ),
    "branch": (
        "uint y = x; if (group % 2) { PASS(y); x += 3 * y; }",
        _rounds(lambda teams: teams.team % 2),
    ),
    "both_branches": (
        "if (group % 2) { PASS(x); } else { x = ~x; PASS(x); PASS(x); }",
        lambda teams, x: np.where(
            teams.team % 2, passed(teams, x), ~passed(teams, passed(teams, x))
        ),
    ),
    "early_return": (
        "out[ITEM] = x; if (group % 3 == 0) return; uint y = x; PASS(y); x += 3 * y;",
        _rounds(lambda teams: teams.team % 3 != 0),
    ),
    "function": (
        "for (uint k = zero; k < 2; k++) x += 3 * ${name}_next(x, shared, me, size, zero);",
        _rounds(lambda teams: 2),
    ),
    "private_array": (
        "uint own[3] = {x, x, x}; own[(me + zero) % 3] = 0; PASS(x); "
        "x = 3 * x + own[(me + 1) % 3];",
        _rounds(lambda teams: 1),
    ),
    "unreached_in_for": (
        "for (uint k = 1; k <= me % 7 + 1; k++) { x += k; if (zero) WAIT; }",
        _triangle,
    ),
    "unreached_in_do": (
        "uint k = me % 7 + 1; do { if (k == 99 + zero) WAIT; x += k; } while (--k);",
        _triangle,
    ),
    "after_uneven_loop": (
        "for (uint k = 1; k <= me % 7 + 1; k++) x += k; PASS(x);",
        lambda teams, x: passed(teams, _triangle(teams, x)),
    ),
}
_PRELUDE = f"""{GRID_MACROS}
#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))
#define PASS(v) shared[me] = v; WAIT; v = shared[(me + 1) % size]; WAIT
"""


def _kernel(wait: Wait, flow: str) -> str:
    shared = "room" if wait.space == "local" else "spare + group * size"
    function = f"""uint ${{name}}_next(uint x, {wait.space} uint *shared,
    uint me, uint size, uint zero)
{{
    PASS(x);
    return x;
}}"""
    return f"""#undef WAIT
#define WAIT ({wait.call})
{function if flow == "function" else ""}
kernel void $name(global const uint *in, local uint *room, global uint *spare, uint zero,
                  global uint *out)
{{
    uint group = LINEAR(get_group_id, get_num_groups), me = LINEAR(get_local_id, get_local_size);
    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2), x = in[ITEM];
    {wait.space} uint *shared = {shared};
    {FLOWS[flow][0]}
    out[ITEM] = x;
}}"""


def _check(t: Fixture, kernels: KernelSet, wait: Wait, flow: str, shape: GridSizes) -> None:
    kernel = t.kernel(*kernels[wait, flow])
    grid = t.grid(kernel, *shape)
    x = t.array(UINT, len(grid))
    model = FLOWS[flow][1](grid.groups, x).astype(np.uint32)
    t.compute(kernel, [x, Local(4 * MOST), ~x, 0], model, grid)


def _wait_test(name: str) -> None:
    kernels = KernelSet(_kernel, prelude=_PRELUDE, wait=WAITS[name], flow=["sum"])

    @suite.test(Tag.KHRONOS, name=f"test_{name}", cases=axes(wait=WAITS[name], group=SHAPES))
    def test(t: Fixture, wait: Wait, group: GridSizes) -> None:
        """Each group adds its values up in a tree, with a barrier at each level."""
        _check(t, kernels, wait, "sum", group)


_wait_test("barrier")
_wait_test("wg_barrier")

PLAIN = {space: WAITS["barrier"][space] for space in ("local", "global")}
FLOW_KERNELS = KernelSet(_kernel, prelude=_PRELUDE, wait=PLAIN, flow=list(FLOWS))


@suite.test(cases=axes(wait=PLAIN, flow=list(FLOWS), group={k: SHAPES[k] for k in ("37", "3x4x2")}))
def test_barrier_control_flow(t: Fixture, wait: Wait, flow: str, group: GridSizes) -> None:
    """A barrier holds wherever a whole group reaches it, and does nothing where none does."""
    _check(t, FLOW_KERNELS, wait, flow, group)
