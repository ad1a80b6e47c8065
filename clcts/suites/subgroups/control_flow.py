"""Collective functions where the sub-groups of one work-group go different ways."""

from collections.abc import Callable

import numpy as np

from clcts.harness import UINT, Array, Fixture, Teams, axes, exactly
from clcts.harness.support import GridSizes
from clcts.models.subgroups.layout import SHAPES, statements, survey

from . import suite


def _sum(teams: Teams, x: Array, kind: str = "reduce") -> Array:
    return teams.combined("add", kind, x)


def _repeated(teams: Teams, x: Array) -> Array:
    for done in range(3):
        x = np.where(done < teams.team % 4, x ^ _sum(teams, x, "scan_exclusive"), x)
    return x


# What each does to `x`, in a kernel and on the host. `k` is the number of the sub-group.
USES: dict[str, tuple[str, Callable[[Teams, Array], Array]]] = {
    "nested": (
        "x = sub_group_reduce_max(sub_group_scan_inclusive_add(x)) - sub_group_broadcast(x, 0);",
        lambda teams, x: (
            teams.combined("max", "reduce", _sum(teams, x, "scan_inclusive"))
            - x[teams.at(teams.lane * 0)]
        ),
    ),
    "loop": ("for (uint n = k % 4; n; n--) x ^= sub_group_scan_exclusive_add(x);", _repeated),
    "loop_condition": (
        "for (uint n = x % 37 / 7; sub_group_any(n > 0); n -= n > 0) x *= 3;",
        lambda teams, x: x * np.uint32(3) ** teams.combined("max", "reduce", x % 37 // 7),
    ),
    "branch": (
        "x = k % 2 ? sub_group_reduce_min(x) : sub_group_scan_inclusive_add(x);",
        lambda teams, x: np.where(
            teams.team % 2, teams.combined("min", "reduce", x), _sum(teams, x, "scan_inclusive")
        ),
    ),
    "early_return": (
        "if (k % 3 == 1) { out[i] = x; return; } x = sub_group_reduce_add(x);",
        lambda teams, x: np.where(teams.team % 3 == 1, x, _sum(teams, x)),
    ),
    "function": (
        "x = total(x) ^ total(~x >> 1);",
        lambda teams, x: _sum(teams, x) ^ _sum(teams, ~x >> 1),
    ),
    "uniform_operand": (
        "x = sub_group_scan_inclusive_add(nth + 5) + sub_group_reduce_add(1u);",
        lambda teams, x: (teams.lane + 1) * 5 + teams.sizes,
    ),
    "work_group_barrier": (
        "x = sub_group_reduce_add(x); barrier(CLK_LOCAL_MEM_FENCE); x = total(x >> 3);",
        lambda teams, x: _sum(teams, _sum(teams, x) >> 3),
    ),
    "after_divergence": (
        "for (uint n = x % 5; n; n--) x *= 3; x = sub_group_reduce_add(x);",
        lambda teams, x: _sum(teams, x * np.uint32(3) ** (x % 5)),
    ),
}
KERNELS = statements(
    lambda use: [USES[use][0]],
    apart=["use"],
    prelude="uint total(uint x) { return sub_group_reduce_add(x); }\n",
    use=tuple(USES),
)


@suite.test(cases=axes(use=tuple(USES), group=SHAPES))
def test_control_flow(t: Fixture, use: str, group: GridSizes) -> None:
    """A collective function is right each time that a whole sub-group reaches it."""
    layout = survey(t, group, KERNELS, use)
    x = t.array(UINT, len(layout.teams))
    model = USES[use][1](layout.teams, x).astype(np.uint32)
    layout.expect(t, x, layout.teams.team, exactly(model), "x")
