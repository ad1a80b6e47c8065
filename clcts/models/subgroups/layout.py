"""Which work-items form a sub-group. That is the driver's choice, so each kernel reports it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clcts.harness import (
    GRID_MACROS,
    UINT,
    USHORT,
    Allowed,
    Argument,
    Array,
    Buffer,
    Fixture,
    Grid,
    Kernel,
    MemFlags,
    Teams,
    axes,
)
from clcts.harness.support import NO_PART, Frame, GridSizes, Groups, Member

_PRELUDE = f"""\
{GRID_MACROS}\
#define GROUP ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) \\
               + get_group_id(0))
"""

SHAPES: dict[str, GridSizes] = {
    "64": ((64,), (23,)),
    "101": ((101,), (13,), (), (1005,)),
    "partial": ((48,), (23,), (19,)),
    "12x5": ((12, 5), (4, 5)),
}
MORE_SHAPES: dict[str, GridSizes] = SHAPES | {
    "1": ((1,), (23,)),
    "1024": ((1024,), (5,)),
    "3x2x7": ((3, 2, 7), (2, 3, 3)),
    "lone_1x37": ((1, 37), (1, 1), (), (3, 50)),
    "partial_12x5": ((12, 5), (2, 2), (7, 3)),
    "partial_4x3x5": ((4, 3, 5), (2, 1, 1), (1, 2, 3), (7, 2, 11)),
}
_PLACE = UINT.vector(4)


def statements(
    make: Callable[..., Sequence[str]],
    *,
    apart: Sequence[str] = (),
    most: int = 32,
    diverges: bool = False,
    prelude: str = "",
    outer: str = "",
    attribute: str = "",
    **values: Iterable[object],
) -> Groups:
    """Kernels that report their layout, and run one statement. `make` gives those of the case with
    some values: `choice` picks the case, and `nth` one of them. Each changes `x`, and may use the
    number `k`. The type of `x` is the axis `element`, or else `uint`."""
    element = "$element" if "element" in values else "uint"
    head = f"""
{attribute}kernel void $name(uint choice, uint nth, global uint4 *places,
    global const {element} *all_x, global const uint *all_k, global const uchar *active,
    global {element} *out)
{{
    {outer}size_t i = ITEM;
    places[i] = (uint4)((uint)GROUP, get_sub_group_id(), get_sub_group_local_id(),
                        get_max_sub_group_size());
    if (choice == {NO_PART}u)
        return;
    {element} x = all_x[i];
    uint k = all_k[i];
    {"if (active[i]) " if diverges else ""}switch (choice) {{
"""
    frame = Frame(head, "        case {part}: {text} break;\n", "    }\n    out[i] = x;\n}")

    def member(**case: object) -> Member | None:
        if len(texts := make(**case)) > 1:
            texts = [f"if (nth == {n}) {{ {text} }}" for n, text in enumerate(texts)]
        return Member(" else ".join(texts), frame, ["subgroups"]) if texts else None

    return Groups(axes(**values), member, apart=apart, most=most, prelude=_PRELUDE + prelude)


@dataclass(frozen=True)
class Layout:
    """`teams` are the sub-groups of the whole range, and `ids` has each item's in its work-group.
    `widest` is what get_max_sub_group_size returns."""

    kernel: Kernel
    choice: int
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
        self, t: Fixture, x: Array, k: Array, allowed: Allowed, what: str, nth: int = 0
    ) -> None:
        """Runs a statement of the case. A failure gives an item's `x`, `k` and activity."""
        places = t.buffer(size=len(self.grid) * _PLACE.size)
        inputs = x, k.astype(np.uint32), self.teams.active.astype(np.uint8)
        what += f", in sub-groups of up to {self.widest} and with the inputs x, k and active"
        t.compute(self.kernel, [self.choice, nth, places, *inputs], allowed, self.grid, what)


def _ranks(keys: Array) -> Array:
    return np.asarray(np.unique(keys, return_inverse=True)[1])


def report_places(t: Fixture, kernel: Kernel, grid: Grid, out: Buffer) -> None:
    arguments: list[Argument] = [NO_PART, 0, out, None, None, None, None]
    t.queue.launch(kernel, arguments, grid.items, local=grid.local, offset=grid.offset)


def places_of(t: Fixture, kernel: Kernel, grid: Grid) -> Array:
    """Each item's group, sub-group, lane and largest size. Checks that ids and lanes count from 0
    without a gap, and that the largest size is one for all, and no less than any."""
    poison = np.full((len(grid), 4), 2**31, np.uint32)
    out = t.buffer(MemFlags.COPY_HOST_PTR, holding=poison)
    report_places(t, kernel, grid, out)
    seen, groups = t.read(out, poison), grid.groups
    places = seen.data.view(np.uint32).reshape(-1, 4).astype(np.int64)
    team = _ranks(groups.team.astype(np.int64) << 32 | places[:, 1])
    sizes, order = np.bincount(team), np.lexsort((places[:, 2], team))
    ids = team - groups.combined("min", "reduce", team)
    lanes = np.argsort(order) - (np.cumsum(sizes) - sizes)[team]
    widest = np.full(len(grid), max(sizes.max(), places[0, 3]))
    model = np.stack([groups.team, ids, lanes, widest], axis=1).astype(np.uint32)
    t.expect_equal(seen, model, "the group, sub-group, lane and largest size of each item")
    return model


def survey(t: Fixture, shape: GridSizes, groups: Groups, *case: object) -> Layout:
    """The layout, which holds for each launch of this case's kernel over this shape."""

    def launch_idle(kernel: Kernel) -> None:
        grid = t.grid(kernel, *SHAPES["64"])  # not the case's, whose failure would be everyone's
        report_places(t, kernel, grid, t.buffer(size=len(grid) * _PLACE.size))
        t.queue.finish()

    kernel = groups.kernel(t.context, choice := groups.place(*case), launch_idle)
    if t.brevity > 2:
        shape = shape[0], (1,) * len(shape[0]), *shape[2:]
    grid = t.grid(kernel, *shape)
    group, ids, lanes, widest = places_of(t, kernel, grid).astype(np.intp).T
    teams = Teams(_ranks(group * (ids.max() + 1) + ids), lanes)
    return Layout(kernel, choice, grid, teams, ids, int(widest[0]))
