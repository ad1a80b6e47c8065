"""The interpreter's state. All work-items of a launch run in step, as the rows of arrays.

A mask says which of them are active. That is one of the orders which a device may choose, so a
kernel without races has no other result.
"""

import math
from dataclasses import dataclass

import numpy as np

from clcts.harness import Array

from .datatypes import GLOBAL, LOCAL, PRIVATE, READ_ONLY

_NOBODY, _SEVERAL = -1, -2


class Undefined(Exception):
    """The kernel's result is not defined. That is the generator's fault, never the driver's."""


@dataclass(frozen=True)
class Grid:
    """A launch: the size of a work-group and the number of them, in each dimension."""

    local: tuple[int, ...]
    groups: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.local)

    @property
    def items(self) -> int:
        return self.size * math.prod(self.groups)

    @property
    def whole(self) -> tuple[int, ...]:
        return tuple(size * count for size, count in zip(self.local, self.groups, strict=True))

    def __str__(self) -> str:
        groups, local = ("x".join(map(str, sizes)) for sizes in (self.groups, self.local))
        return f"{groups} groups of {local}"


class Memory:
    """An address space. Addresses and values have a row for each work-item."""

    def __init__(self) -> None:
        self.cells = np.zeros(0, np.int64)

    def allocate(self, count: int) -> int:
        self.cells = np.concatenate([self.cells, np.zeros(count, np.int64)])
        return len(self.cells) - count

    def load(self, addresses: Array, active: Array) -> Array:
        return self.cells.take(addresses.astype(np.intp, copy=False))

    def store(self, addresses: Array, values: Array, active: Array) -> None:
        self.cells[addresses[active]] = values[active]


class SharedMemory(Memory):
    """Memory that several items reach. It refuses a race, and a read of what nobody wrote."""

    def __init__(self, group_of: Array) -> None:
        super().__init__()
        self._group_of = group_of
        self._fences = np.zeros(len(group_of), np.int64)
        # For each cell: who used it last, and how many fences that item had passed.
        self._writes = self._reads = np.zeros((2, 0), np.int64)

    def allocate(self, count: int) -> int:
        unused = np.full((2, count), _NOBODY)
        self._writes, self._reads = (
            np.hstack([uses, unused]) for uses in (self._writes, self._reads)
        )
        return super().allocate(count)

    @property
    def written(self) -> Array:
        return np.asarray(self._writes[0] != _NOBODY)

    def fence(self, active: Array) -> None:
        self._fences += active

    def _clashes(self, uses: Array, cells: Array, items: Array) -> Array:
        user, fences = uses[:, cells]
        strangers = (user >= 0) & (self._group_of[user.clip(0)] != self._group_of[items])
        return np.asarray(strangers | (user != items) & (fences == self._fences[items]))

    def _use(self, uses: Array, cells: Array, items: Array) -> Array:
        """Records a use, and tells which of the cells now have more than one user."""
        shared = self._clashes(uses, cells, items)
        uses[0, cells], uses[1, cells] = items, self._fences[items]
        shared |= uses[0, cells] != items
        uses[0, cells[shared]] = _SEVERAL
        return shared

    def load(self, addresses: Array, active: Array) -> Array:
        cells, items = addresses[active], np.argwhere(active)
        if (self._writes[0, cells] == _NOBODY).any():
            raise Undefined("an item reads what nobody wrote")
        if self._clashes(self._writes, cells, items).any():
            raise Undefined("a read races with a write")
        self._use(self._reads, cells, items)
        return super().load(addresses, active)

    def store(self, addresses: Array, values: Array, active: Array) -> None:
        cells, items = addresses[active], np.argwhere(active)
        if (self._clashes(self._reads, cells, items) | self._use(self._writes, cells, items)).any():
            raise Undefined("a write races with another access")
        super().store(addresses, values, active)


class Machine:
    """Items are numbered group by group. No function recurs, so a variable has one home."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.items = np.arange(grid.items)
        self.group_of = self.items // grid.size
        self.everybody = np.ones(grid.items, bool)
        self.nobody = ~self.everybody
        self.active = self.everybody
        self.shared = {space: SharedMemory(self.group_of) for space in (LOCAL, GLOBAL)}
        self.memory = {PRIVATE: Memory(), READ_ONLY: Memory(), **self.shared}
        self._homes: dict[object, Array] = {}
        self._waiting: dict[str, Array] = {}

    def home(self, variable: object, space: str, cells: int) -> Array:
        """The address of a variable, for each item."""
        if variable not in self._homes:
            owners = self.group_of if space == LOCAL else self.items
            first = self.memory[space].allocate(cells * (owners[-1] + 1))
            self._homes[variable] = (first + cells * owners)[:, None]
        return self._homes[variable]

    def jump(self, label: str) -> None:
        """The active items wait at a label further on."""
        self._waiting[label] = self._waiting.get(label, self.nobody) | self.active
        self.active = self.nobody

    def land(self, label: str) -> None:
        self.active = self.active | self._waiting.pop(label, self.nobody)

    def barrier(self, spaces: tuple[str, ...]) -> None:
        groups = self.active.reshape(-1, self.grid.size)
        if (groups.any(1) != groups.all(1)).any():
            raise Undefined("only part of a group reaches a barrier")
        for space in spaces:
            self.shared[space].fence(self.active)

    def work_item_function(self, name: str, dimension: int) -> Array:
        local, groups = ((*sizes, 1, 1) for sizes in (self.grid.local, self.grid.groups))
        size, count = local[dimension], groups[dimension]
        local_id = self.items // math.prod(local[:dimension]) % size
        group_id = self.group_of // math.prod(groups[:dimension]) % count
        answers = {
            "get_local_id": local_id,
            "get_group_id": group_id,
            "get_global_id": group_id * size + local_id,
            "get_local_size": size,
            "get_num_groups": count,
            "get_global_size": count * size,
        }
        return np.full(len(self.items), answers[name], np.uint32)[:, None]
