"""A range of work-items, and the ids that each should have."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clcts.harness.values.data import Array

from .teams import Teams

# In a kernel: `ITEM` is the work-item's row in the arrays of a `Grid`, and `ITEMS` their count.
GRID_MACROS = """\
#define AXIS(d) (get_global_id(d) - get_global_offset(d))
#define ITEM ((AXIS(2) * get_global_size(1) + AXIS(1)) * get_global_size(0) + AXIS(0))
#define ITEMS (get_global_size(0) * get_global_size(1) * get_global_size(2))
"""
# The arguments of `t.grid`: a local size, a count of groups, the items left over, and an offset.
GridSizes = tuple[tuple[int, ...], ...]


def _linear(ids: Array, sizes: Array) -> Array:
    return np.asarray((ids[:, 2] * sizes[..., 1] + ids[:, 1]) * sizes[..., 0] + ids[:, 0])


def _three(sides: tuple[int, ...]) -> Array:
    return np.array([*sides, 1, 1][:3])


@dataclass(frozen=True)
class Grid:
    """The arrays have a row for each item, by its global linear id, and ids have three columns.
    Where `local` does not divide `items`, the last work-groups are smaller. `offset` is the global
    offset, if there is one."""

    items: tuple[int, ...]
    local: tuple[int, ...]
    offset: tuple[int, ...] = ()

    def __len__(self) -> int:
        return math.prod(self.items)

    @cached_property
    def ids(self) -> Array:
        """Without any offset."""
        return np.indices(tuple(_three(self.items)[::-1]))[::-1].reshape(3, -1).T

    @property
    def group_ids(self) -> Array:
        return np.asarray(self.ids // _three(self.local))

    @property
    def local_ids(self) -> Array:
        return np.asarray(self.ids % _three(self.local))

    @property
    def local_sizes(self) -> Array:
        rest = _three(self.items) - self.group_ids * _three(self.local)
        return np.asarray(np.minimum(_three(self.local), rest))

    @cached_property
    def groups(self) -> Teams:
        """The work-groups, with local linear ids as their lanes."""
        counts = -(-_three(self.items) // _three(self.local))
        return Teams(_linear(self.group_ids, counts), _linear(self.local_ids, self.local_sizes))

    def answers(self, function: str, offset: tuple[int, ...] = ()) -> Array:
        """What a work-item function such as `local_size` returns, with a column for each axis.
        An `offset` replaces the grid's own."""
        start = np.array([*(offset or self.offset), 0, 0, 0][:3])
        answers = {
            "global_id": self.ids + start,
            "global_offset": start,
            "global_size": _three(self.items),
            "local_id": self.local_ids,
            "local_size": self.local_sizes,
            "enqueued_local_size": _three(self.local),
            "group_id": self.group_ids,
            "num_groups": self.group_ids[-1] + 1,
            "work_dim": len(self.items),
            "global_linear_id": np.arange(len(self))[:, None],
            "local_linear_id": self.groups.lane[:, None],
        }
        return np.broadcast_to(answers[function], self.ids.shape).astype(np.uint32)
