"""Barriers of a sub-group, and the progress that sub-groups make on their own."""

import numpy as np

from clcts.harness import UINT, USHORT, Fixture, Info, Tag, axes, exactly
from clcts.harness.support import GridSizes
from clcts.models.subgroups.layout import SHAPES, statements, survey

from . import ORIGINS, Origin, suite

LOCAL, GLOBAL = "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"
# Where the items meet, and the barrier's arguments.
FORMS = {
    "local": ("local", LOCAL),
    "global": ("global", GLOBAL),
    "local_with_both_flags": ("local", f"{LOCAL} | {GLOBAL}"),
    "global_with_both_flags": ("global", f"{LOCAL} | {GLOBAL}"),
    "local_sub_group_scope": ("local", f"{LOCAL}, memory_scope_sub_group"),
    "global_sub_group_scope": ("global", f"{GLOBAL}, memory_scope_sub_group"),
    "local_work_group_scope": ("local", f"{LOCAL}, memory_scope_work_group"),
    "global_work_group_scope": ("global", f"{GLOBAL}, memory_scope_work_group"),
}
# The count of exchanges is the top byte of `k`, and the rest says whose value to take.
USES = {
    "once": "{}",
    "loop": "for (uint n = k >> 24; n; n--) {{ {} }}",
    "branch": "if (k >> 24) {{ {} }}",
}


def _statement(use: str, form: str) -> list[str]:
    space, arguments = FORMS[form]
    own, other = ("room[get_local_linear_id()]", "room") if space == "local" else ("out[i]", "out")
    barrier = f"sub_group_barrier({arguments});"
    exchange = f"{own} = x; {barrier} x = x * 3 + {other}[k & 0xFFFFFF]; {barrier}"
    return [USES[use].format(exchange)]


EXCHANGES = statements(
    _statement, apart=["use"], outer="local uint room[128]; ", use=tuple(USES), form=tuple(FORMS)
)


def _exchange(t: Fixture, use: str, form: str, group: GridSizes) -> None:
    layout = survey(t, group, EXCHANGES, use, form)
    teams, count = layout.teams, len(layout.teams)
    x, partner = t.array(UINT, count), teams.at(teams.some_lane(t.array(USHORT, count)))
    rounds = {
        "once": teams.team * 0 + 1,
        "loop": teams.team % 5,
        "branch": np.sign(teams.team % 3),
    }[use]
    slot = layout.grid.groups.lane[partner] if FORMS[form][0] == "local" else partner
    model = x
    for done in range(np.max(rounds)):
        model = np.where(done < rounds, model * 3 + model[partner], model)
    k = np.left_shift(rounds, 24, dtype=np.intp) | slot
    layout.expect(t, x, k, exactly(model), "x after the exchange")


USED_FORMS = {form: ("once", form) for form in FORMS} | {
    f"{space}_in_branch": ("branch", space) for space in ("local", "global")
}


@suite.test(Tag.KHRONOS, each=ORIGINS, cases=axes(form=USED_FORMS, group=SHAPES))
def test_barrier_functions(
    t: Fixture, origin: Origin, form: tuple[str, str], group: GridSizes
) -> None:
    """After the barrier an item sees what the others of its sub-group stored before it."""
    _exchange(t, *form, group)


@suite.test(cases=axes(use=("loop", "branch"), form=("local", "global"), group=SHAPES))
def test_barriers_apart(t: Fixture, use: str, form: str, group: GridSizes) -> None:
    """The sub-groups of a work-group need not reach the same barriers."""
    _exchange(t, use, form, group)


# `baton` has the turn in its low 16 bits, and above them a sum of the turns before. A sub-group
# passes a barrier while it holds the baton, so that must not wait for the other sub-groups.
_RELAY = """
            if (get_local_linear_id() == 0)
                atomic_init(&baton, 0);
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint lap = 0; lap < 2; lap++) {
                uint seen = 0, turn = lap ? k >> 16 : k & 0xFFFF;
                if (get_sub_group_local_id() == 0)
                    do
                        seen = atomic_load_explicit(&baton, memory_order_relaxed,
                                                    memory_scope_work_group);
                    while ((seen & 0xFFFF) != turn);
                x += seen;
                sub_group_barrier(CLK_LOCAL_MEM_FENCE);
                if (get_sub_group_local_id() == 0)
                    atomic_store_explicit(&baton, seen + (turn << 16) + 1, memory_order_relaxed,
                                          memory_scope_work_group);
            }"""
RELAY = statements(lambda: [_RELAY], outer="local atomic_uint baton; ")


@suite.test(Tag.KHRONOS, each=ORIGINS, throwaway=True)
def test_ifp(t: Fixture, origin: Origin) -> None:
    """Sub-groups that wait for each other, last to first and then at random, all get their turn."""
    if t.device.has("opencl_2_1"):
        name = Info.DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        if origin.label == "ext":  # the extension requires it
            t.expect_info(t.device_id, name, 1)
        if not t.query(t.device_id, name):
            t.skip("the device's sub-groups make no independent forward progress")
    layout = survey(t, ((128,), (3,)), RELAY)
    count, x = int(layout.counts[0]), t.array(UINT, len(layout.teams))
    turns = count - 1 - layout.ids, count + np.array(t.rng.sample(range(count), count))[layout.ids]
    seen = sum((turn * (turn - 1) // 2 << 16) + turn for turn in turns)
    model = np.where(layout.teams.lane, x, x + seen).astype(np.uint32)
    layout.expect(t, x, turns[0] | turns[1] << 16, exactly(model), "the sum of the batons")
