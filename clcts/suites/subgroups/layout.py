"""Which work-items form a sub-group. That is the driver's choice, so each kernel reports it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from clcts.harness import (
    GRID_MACROS,
    UINT,
    USHORT,
    Allowed,
    Array,
    Fixture,
    Grid,
    Kernel,
    MemFlags,
    Teams,
)

PRELUDE = f"""\
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
{GRID_MACROS}\
#define GROUP ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) \\
               + get_group_id(0))
"""

# The arguments of `t.grid`: a local size, a count of groups, and the items left over.
Shape = tuple[tuple[int, ...], ...]
SHAPES: dict[str, Shape] = {
    "64": ((64,), (23,)),
    "101": ((101,), (13,)),
    "partial": ((48,), (23,), (19,)),
    "12x5": ((12, 5), (4, 5)),
}
MORE_SHAPES: dict[str, Shape] = SHAPES | {
    "1": ((1,), (23,)),
    "1024": ((1024,), (5,)),
    "3x2x7": ((3, 2, 7), (2, 3, 3)),
}
_PLACE = UINT.vector(4)


def template(statements: Iterable[str], *, diverges: bool = False, declarations: str = "") -> str:
    """A kernel that reports its layout, and runs the statement that `choice` counts to from 1.
    Each changes `x`, of the type `$element`, and may use the number `k`."""
    cases = "".join(f"        case {n}: {text} break;\n" for n, text in enumerate(statements, 1))
    return f"""
kernel void $name(uint choice, global uint4 *places, global const $element *all_x,
                  global const uint *all_k, global const uchar *active, global $element *out)
{{
    {declarations}size_t i = ITEM;
    places[i] = (uint4)((uint)GROUP, get_sub_group_id(), get_sub_group_local_id(),
                        get_max_sub_group_size());
    if (!choice)
        return;
    $element x = all_x[i];
    uint k = all_k[i];
    {"if (active[i]) " * diverges}switch (choice) {{
{cases}    }}
    out[i] = x;
}}"""


@dataclass(frozen=True)
class Layout:
    """`teams` are the sub-groups of the whole range, and `ids` has each item's in its work-group.
    `widest` is what get_max_sub_group_size returns."""

    kernel: Kernel
    grid: Grid
    teams: Teams
    ids: Array
    widest: int

    @property
    def counts(self) -> Array:
        """Of the sub-groups in each item's work-group."""
        return np.asarray(self.grid.groups.combined("max", "reduce", self.ids) + 1)

    def diverging(self, t: Fixture) -> Layout:
        """Each sub-group has one of eleven patterns of active items."""
        team, lane, sizes = self.teams.team, self.teams.lane, self.teams.sizes
        coins, last = t.array(USHORT, len(team)), lane == sizes - 1
        patterns = [
            *(lane == 0, lane != 0, last, ~last, lane % 2 == 0, lane % 2 == 1),
            *(lane < sizes // 2, lane >= sizes // 2, coins % 2 == 0, coins % 5 == 0, lane % 4 > 0),
        ]
        active = np.choose((team + t.rng.randrange(11)) % 11, patterns)
        return replace(self, teams=Teams(team, lane, active))

    def expect(
        self, t: Fixture, choice: int, x: Array, k: Array, allowed: Allowed, what: str
    ) -> None:
        """Runs the statement with this index. A failure gives an item's `x`, `k` and activity."""
        places = t.buffer(size=len(self.grid) * _PLACE.size)
        inputs = x, k.astype(np.uint32), self.teams.active.astype(np.uint8)
        what += f", in sub-groups of up to {self.widest} and with the inputs x, k and active"
        t.compute(self.kernel, [choice + 1, places, *inputs], allowed, self.grid, what)


def _ranks(keys: Array) -> Array:
    return np.asarray(np.unique(keys, return_inverse=True)[1])


def places_of(t: Fixture, kernel: Kernel, grid: Grid) -> Array:
    """Each item's group, sub-group, lane and largest size. Checks that ids and lanes count from 0
    without a gap, and that the largest size is one for all, and no less than any."""
    poison = np.full((len(grid), 4), 2**31, np.uint32)
    out = t.buffer(MemFlags.COPY_HOST_PTR, holding=poison)
    t.queue.launch(kernel, [0, out, None, None, None, None], grid.items, local=grid.local)
    seen, groups = t.read(out, poison), grid.groups
    places = seen.data.view(np.uint32).reshape(-1, 4).astype(np.int64)
    team = _ranks(groups.team << 32 | places[:, 1])
    sizes, order = np.bincount(team), np.lexsort((places[:, 2], team))
    ids = team - groups.combined("min", "reduce", team)
    lanes = np.argsort(order) - (np.cumsum(sizes) - sizes)[team]
    widest = np.full(len(grid), max(sizes.max(), places[0, 3]))
    model = np.stack([groups.team, ids, lanes, widest], axis=1).astype(np.uint32)
    t.expect_equal(seen, model, "the group, sub-group, lane and largest size of each item")
    return model


def survey(t: Fixture, kernel: Kernel, shape: Shape) -> Layout:
    """The layout, which holds for each launch of this kernel over this shape."""
    grid = t.grid(kernel, *shape)
    group, ids, lanes, widest = places_of(t, kernel, grid).astype(np.intp).T
    teams = Teams(_ranks(group * (ids.max() + 1) + ids), lanes)
    return Layout(kernel, grid, teams, ids, int(widest[0]))
