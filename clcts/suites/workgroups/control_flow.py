"""Collective functions in loops, branches and called functions, and beside local memory."""

from collections.abc import Callable

import numpy as np

from clcts.harness import GRID_MACROS, UINT, Array, Fixture, KernelSet, Teams, axes
from clcts.harness.support import GridSizes

from . import suite
from .shapes import SHAPES


def _sum(teams: Teams, x: Array, kind: str = "reduce") -> Array:
    return teams.combined("add", kind, x)


def _repeated(teams: Teams, x: Array) -> Array:
    for round in range(4):
        x = np.where(round <= teams.team % 4, x ^ _sum(teams, x, "scan_exclusive"), x)
    return x


def _until(teams: Teams, x: Array) -> Array:
    longest = teams.combined("max", "reduce", x % 6)
    return np.asarray(x * np.uint32(3) ** longest)


# What each does to `x`, in a kernel and on the host.
USES: dict[str, tuple[str, Callable[[Teams, Array], Array]]] = {
    "twice": (
        "x = work_group_reduce_add(x) - work_group_reduce_add(x >> 3);",
        lambda teams, x: _sum(teams, x) - _sum(teams, x >> 3),
    ),
    "nested": (
        "x = work_group_reduce_max(work_group_scan_inclusive_add(x));",
        lambda teams, x: teams.combined("max", "reduce", _sum(teams, x, "scan_inclusive")),
    ),
    "loop": (
        "for (uint k = 0; k <= group % 4; k++) x ^= work_group_scan_exclusive_add(x);",
        _repeated,
    ),
    "loop_condition": ("for (uint n = x % 6; work_group_any(n); n -= n > 0) x *= 3;", _until),
    "branch": (
        "x = group % 2 ? work_group_reduce_min(x) : work_group_scan_inclusive_add(x);",
        lambda teams, x: np.where(
            teams.team % 2, teams.combined("min", "reduce", x), _sum(teams, x, "scan_inclusive")
        ),
    ),
    "early_return": (
        "if (group % 3 == 1) { out[ITEM] = x; return; } x = work_group_reduce_add(x);",
        lambda teams, x: np.where(teams.team % 3 == 1, x, _sum(teams, x)),
    ),
    "function": (
        "x = total(x) ^ total(~x >> 1);",
        lambda teams, x: _sum(teams, x) ^ _sum(teams, ~x >> 1),
    ),
    "uniform_operand": (
        "x = work_group_scan_inclusive_add(group + 5) + work_group_reduce_add(1u);",
        lambda teams, x: (teams.lane + 1) * (teams.team + 5) + teams.sizes,
    ),
    "local_memory": (
        """local uint kept[1];
    if (get_local_linear_id() == 0) *kept = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = work_group_reduce_add(x), x ^= *kept;""",
        lambda teams, x: _sum(teams, x) ^ x[teams.at(teams.lane * 0)],
    ),
}
KERNELS = KernelSet(
    lambda use: (
        f"""
kernel void $name(global const uint *in, global const uint *groups, global uint *out)
{{
    uint x = in[ITEM], group = groups[ITEM];
    {USES[use][0]}
    out[ITEM] = x;
}}"""
    ),
    prelude=GRID_MACROS + "uint total(uint x) { return work_group_reduce_add(x); }\n",
    use=tuple(USES),
)


@suite.test(cases=axes(use=tuple(USES), group={k: SHAPES[k] for k in ("37", "partial", "16x5")}))
def test_work_group_control_flow(t: Fixture, use: str, group: GridSizes) -> None:
    """A collective function is right each time that a whole work-group reaches it."""
    kernel = t.kernel(*KERNELS[use])
    grid = t.grid(kernel, *group)
    x = t.array(UINT, len(grid))
    model = USES[use][1](grid.groups, x).astype(np.uint32)
    t.compute(kernel, [x, grid.groups.team.astype(np.uint32)], model, grid)
