"""Votes and broadcasts."""

import numpy as np

from clcts.harness import DOUBLE, GRID_MACROS, INT, USHORT, Element, Fixture, KernelSet, Tag, axes
from clcts.harness.support import GridSizes

from . import suite
from .shapes import SHAPES, TYPES

VOTES = KernelSet(
    """
kernel void $name(global const int *x, global int *out)
{
    out[ITEM] = work_group_$vote(x[ITEM]) != 0;
}""",
    prelude=GRID_MACROS,
    vote=("all", "any"),
)


def _vote(t: Fixture, vote: str, group: GridSizes, only_ones: bool) -> None:
    kernel, operation = t.kernel(*VOTES[vote]), {"all": "logical_and", "any": "logical_or"}[vote]
    grid = t.grid(kernel, *group)
    x = t.team_operands(INT, grid.groups, operation)
    x = (x != 0).astype(x.dtype) if only_ones else x
    t.compute(kernel, [x], grid.groups.combined(operation, "reduce", x), grid)


@suite.test(Tag.KHRONOS, each=("all", "any"), cases=axes(group=SHAPES))
def test_work_group(t: Fixture, vote: str, group: GridSizes) -> None:
    """The vote is right where none, one, all but one and all of a group say yes."""
    _vote(t, vote, group, only_ones=True)


@suite.test(cases=VOTES.axes)
def test_work_group_vote_nonzero(t: Fixture, vote: str) -> None:
    """Any number but 0 is a yes."""
    _vote(t, vote, SHAPES["37"], only_ones=False)


def _broadcast(dimensions: int, scalar: Element) -> str:
    ids = ", ".join(f"from[3 * i + {axis}]" for axis in range(dimensions))
    return f"""
kernel void $name(global const $scalar *x, global const uint *from, global $scalar *out)
{{
    size_t i = ITEM;
    out[i] = work_group_broadcast(x[i], {ids});
}}"""


BROADCASTS = KernelSet(_broadcast, prelude=GRID_MACROS, dimensions=(1, 2, 3), scalar=TYPES)
RANGES: dict[str, GridSizes] = {
    "odd": ((3, 7, 5), (5, 2, 2), (), (10, 3, 6)),
    "partial": ((5, 4, 3), (4, 2, 1), (2, 3, 2)),
}
# By the count of dimensions, a local size that spans many sub-groups.
LARGE = {1: (1024,), 2: (32, 16), 3: (8, 8, 8)}


@suite.test(
    Tag.KHRONOS,
    each=(1, 2, 3),
    name="test_work_group_broadcast_{}d",
    upstream="work_group_broadcast_{}D",
    cases=axes(scalar=TYPES),
    effort=10,
)
def test_broadcast(t: Fixture, dimensions: int, scalar: Element) -> None:
    """Each group gets the value of the work-item that it names: the first, the last or another."""
    for shape in (LARGE[dimensions], (5, 2, 1)), RANGES["odd"]:
        _check_broadcast(t, dimensions, scalar, shape)


@suite.test(cases=axes(dimensions=(1, 2, 3), scalar=(INT, DOUBLE)))
def test_work_group_broadcast_partial(t: Fixture, dimensions: int, scalar: Element) -> None:
    """A smaller group names its work-items by its own local size."""
    _check_broadcast(t, dimensions, scalar, RANGES["partial"])


def _check_broadcast(t: Fixture, dimensions: int, scalar: Element, group: GridSizes) -> None:
    kernel = t.kernel(*BROADCASTS[dimensions, scalar])
    grid = t.grid(kernel, *(part[:dimensions] for part in group))
    teams, x = grid.groups, t.array(scalar, len(grid))
    anyone = teams.some_lane(t.array(USHORT, len(grid))[teams.team])
    source = teams.at(np.choose(np.minimum(teams.team, 2), [0, teams.sizes - 1, anyone]))
    t.compute(kernel, [x, grid.local_ids[source].astype(np.uint32)], x[source], grid)
