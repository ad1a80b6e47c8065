"""Ids, atomics and barriers in the smaller work-groups at a range's far edges."""

from collections.abc import Callable

import numpy as np

from clcts.harness import UINT, Fixture, Local, Tag, axes

from . import suite
from .ranges import RANGES, Launch, Range

BY_AXIS = (
    "global_id", "global_offset", "global_size", "local_id", "local_size", "enqueued_local_size",
    "group_id", "num_groups",
)  # fmt: skip
FUNCTIONS = (*BY_AXIS, "work_dim", "global_linear_id", "local_linear_id")

_TELL = "".join(
    f"        out[({n} * ITEMS + ITEM) * 3 + d] = get_{name}({'d' if name in BY_AXIS else ''});\n"
    for n, name in enumerate(FUNCTIONS)
)
KERNELS = f"""
#define ROW (get_group_id(2) * get_num_groups(1) + get_group_id(1))
#define GROUP (ROW * get_num_groups(0) + get_group_id(0))
#define SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))

KERNEL(ids) global uint *out BEGIN
    for (uint d = 0; d < 3; d++) {{
{_TELL}    }}
}}

KERNEL(atomics) global const uint *x, global atomic_uint *sums, global uint *out BEGIN
    local atomic_uint sum;
    if (get_local_linear_id() == 0)
        atomic_init(&sum, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&sum, x[ITEM], memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add_explicit(sums + GROUP, x[ITEM], memory_order_relaxed, memory_scope_work_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ITEM] = atomic_load_explicit(&sum, memory_order_relaxed, memory_scope_work_group);
}}

KERNEL(barriers) global uint *x, local uint *near, global uint *out BEGIN
    size_t lane = get_local_linear_id(), mirror = 0;
    for (int d = 2; d >= 0; d--)
        mirror = mirror * get_global_size(d) + AXIS(d)
            + get_local_size(d) - 1 - 2 * get_local_id(d);
    near[lane] = x[ITEM];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[ITEM] = 3 * near[(lane + 1) % SIZE];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ITEM] = x[mirror];
}}
"""


def basic(t: Fixture, range: Range) -> None:
    """Every work-item has the right ids, its own group's size and the enqueued size."""
    launch = Launch(t, KERNELS, "ids", range)
    junk = np.full((len(FUNCTIONS), len(launch.grid), 3), 2**32 - 1, np.uint32)
    grid = launch.run([out := t.buffer(holding=junk)])
    for n, name in enumerate(FUNCTIONS):
        model = grid.answers(name, range.offset)
        t.expect_contents(out, model, f"get_{name}, by item and axis", offset=n * model.nbytes)


def atomics(t: Fixture, range: Range) -> None:
    """Each work-item, and no other, adds to its group's sums in local and global memory."""
    launch = Launch(t, KERNELS, "atomics", range)
    x, model = t.array(UINT, (2, len(launch.grid)))
    sums, out = t.buffer(holding=model), t.buffer(holding=x)
    teams = launch.run([t.buffer(holding=x), sums, out]).groups
    np.add.at(model, teams.team, x)
    t.expect_contents(sums, model, "the sums in global memory")
    t.expect_contents(out, teams.combined("add", "reduce", x), "the sums in local memory")


def barriers(t: Fixture, range: Range) -> None:
    """Values pass between the work-items of each group, through local and global memory."""
    launch = Launch(t, KERNELS, "barriers", range)
    x = t.array(UINT, len(launch.grid))
    most = (
        launch.kernel.max_group_size(t.device_id)
        if range.is_chosen
        else launch.grid.groups.sizes[0]
    )
    t.need_local_memory(4 * most)
    teams = launch.run(
        [t.buffer(holding=x), Local(4 * int(most)), out := t.buffer(holding=x)]
    ).groups
    t.expect_contents(out, 3 * x[teams.at((teams.sizes - teams.lane) % teams.sizes)])


def _register(check: Callable[[Fixture, Range], None]) -> None:
    for name, ranges in RANGES.items():
        full_name = f"test_non_uniform_{name}_{check.__name__}"
        suite.test(Tag.KHRONOS, name=full_name, cases=axes(range=ranges), effort=10)(check)


for _check in basic, atomics, barriers:
    _register(_check)

COLLECTIVES = """
KERNEL(collect) global const uint *x, global uint *out BEGIN
    out[2 * ITEM] = work_group_reduce_add(x[ITEM]);
    out[2 * ITEM + 1] = work_group_scan_exclusive_add(x[ITEM]);
}"""
COPIES = """
KERNEL(copy) global const uint *x, local uint *near, global uint *out BEGIN
    event_t event = async_work_group_copy(near, x, 67, 0);
    wait_group_events(1, &event);
    out[ITEM] = near[66 - ITEM % 67];
}"""
UNEVEN = {name: RANGES[name[-2:]][name[:-3]] for name in ("rest_x_1d", "rest_xy_2d", "primes_3d")}


@suite.test(cases=axes(range=UNEVEN), needs=["non_uniform", "collectives"])
def test_collectives_in_partial_groups(t: Fixture, range: Range) -> None:
    """A reduction and a scan take in the work-items that a smaller group has."""
    launch = Launch(t, COLLECTIVES, "collect", range)
    x, teams = t.array(UINT, len(launch.grid)), launch.grid.groups
    model = np.stack([teams.combined("add", k, x) for k in ("reduce", "scan_exclusive")], axis=1)
    launch.run([t.buffer(holding=x), out := t.buffer(unlike=model)])
    t.expect_contents(out, model)


@suite.test(cases=axes(range=UNEVEN), needs=["non_uniform"])
def test_async_copy_in_partial_groups(t: Fixture, range: Range) -> None:
    """A smaller group still copies every element."""
    launch, x = Launch(t, COPIES, "copy", range), t.array(UINT, 67)
    model = np.resize(x[::-1], len(launch.grid))
    launch.run([t.buffer(holding=x), Local(x.nbytes), out := t.buffer(unlike=model)])
    t.expect_contents(out, model)
