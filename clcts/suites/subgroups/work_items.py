"""The ids and sizes that a work-item is told, and what the host is told of them."""

import numpy as np

from clcts.harness import POINTER_SIZE, Argument, Fixture, Grid, Info, Tag, axes, exactly, sizes
from clcts.harness.support import GridSizes
from clcts.models.subgroups.layout import (
    MORE_SHAPES,
    Layout,
    places_of,
    report_places,
    statements,
    survey,
)

from . import ORIGINS, Origin, suite

FUNCTIONS = (
    *("sub_group_size", "max_sub_group_size", "num_sub_groups", "enqueued_num_sub_groups"),
    *("sub_group_id", "sub_group_local_id"),
)
ASK = statements(lambda function: [f"x = get_{function}();"], function=FUNCTIONS)


def _expect(t: Fixture, layout: Layout, function: str) -> None:
    teams, counts = layout.teams, layout.counts
    models = teams.sizes, layout.widest, counts, counts[0], layout.ids, teams.lane
    model = np.broadcast_to(models[FUNCTIONS.index(function)], len(teams)).astype(np.uint32)
    layout.expect(t, ~model, model, exactly(model), f"get_{function}()")


@suite.test(Tag.KHRONOS, each=ORIGINS, cases=axes(function=FUNCTIONS, group=MORE_SHAPES))
def test_work_item_functions(t: Fixture, origin: Origin, function: str, group: GridSizes) -> None:
    """Sizes and counts agree with the ids, which are the same in each whole work-group."""
    layout = survey(t, group, ASK, function)
    _expect(t, layout, function)
    if function == "sub_group_size" and len(layout.grid.local) == 1:
        _expect_equal_sizes(t, layout)
    if function == "sub_group_local_id":
        _expect_same_mapping(t, layout, layout.grid)


@suite.test(Tag.KHRONOS, each=ORIGINS, cases=axes(group=MORE_SHAPES))
def test_sub_group_info(t: Fixture, origin: Origin, group: GridSizes) -> None:
    """The host is told the largest size and the count of the sub-groups that a launch has."""
    layout = survey(t, group, ASK, "num_sub_groups")
    local = len(layout.grid.local) * POINTER_SIZE, sizes(*layout.grid.local)
    for name, seen in (
        (Info.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, layout.widest),
        (Info.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, int(layout.counts[0])),
    ):
        answer, size = t.output(), t.output()
        t.call(origin.query, layout.kernel, t.device_id, name, *local, POINTER_SIZE, answer, size)
        t.expect_number(f"the size of CL_{name.name}", t.number(size), POINTER_SIZE)
        t.expect_number(f"CL_{name.name}", t.number(answer), seen)
    _expect(t, layout, "num_sub_groups")
    if len(layout.grid.local) == 1:
        what = f"the count of sub-groups of up to {layout.widest} in {layout.grid.local[0]} items"
        t.expect_number(what, t.number(answer), -(-layout.grid.local[0] // layout.widest))


def _expect_equal_sizes(t: Fixture, layout: Layout) -> None:
    groups, teams = layout.grid.groups, layout.teams
    size = groups.combined("max", "reduce", teams.sizes)
    model = np.minimum(size, groups.sizes - layout.ids * size).clip(0).astype(np.uint32)
    what = "get_sub_group_size(), which only the last sub-group may have smaller"
    layout.expect(t, ~model, layout.ids, exactly(model), what)


def _expect_same_mapping(t: Fixture, layout: Layout, grid: Grid) -> None:
    """Each whole work-group of `grid` maps its local ids as the layout's first does."""
    first, places = layout.grid.groups.table[0], places_of(t, layout.kernel, grid)
    is_whole = grid.groups.sizes == len(first)
    mapping = np.stack([layout.ids, layout.teams.lane], axis=1)[first]
    places[is_whole, 1:3] = mapping[grid.groups.lane[is_whole]]
    report_places(t, layout.kernel, grid, out := t.buffer(unlike=places))
    t.expect_contents(out, places, "the group, sub-group, lane and largest size of each item")


@suite.test(cases=axes(group={k: MORE_SHAPES[k] for k in ("12x5", "3x2x7")}))
def test_only_the_last_is_smaller(t: Fixture, group: GridSizes) -> None:
    """The sub-groups of a work-group have one size, apart from that with the highest id."""
    _expect_equal_sizes(t, survey(t, group, ASK, "sub_group_size"))


@suite.test(cases=axes(group=MORE_SHAPES))
def test_mapping_is_invariant(t: Fixture, group: GridSizes) -> None:
    """A local id has one sub-group and lane, in every whole work-group and in another launch."""
    layout = survey(t, (group[0], (1, 1, 1)[: len(group[0])]), ASK, "sub_group_id")
    _expect_same_mapping(t, layout, t.grid(layout.kernel, *group[:2]))


@suite.test()
def test_task_is_one_sub_group(t: Fixture) -> None:
    """A task is lane 0 of sub-group 0, which is its only one and has one item."""
    zero = t.buffer(holding=np.zeros(1, np.uint32))
    for choice, answer in enumerate((1, None, 1, 1, 0, 0)):
        if answer is not None:
            out = t.buffer(unlike=(model := np.array([answer], np.uint32)))
            arguments: list[Argument] = [choice, 0, t.buffer(size=16), zero, zero, None, out]
            t.queue.task(ASK.kernel(t.context, choice), arguments)
            t.expect_contents(out, model, f"get_{FUNCTIONS[choice]}()")
