"""The ranges that are tried, and how a kernel is launched over one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from clcts.harness import GRID_MACROS, Argument, Fixture, Grid, Info, Kernel, Source

LARGEST = 2**16


@dataclass(frozen=True)
class Range:
    """The first three are for `t.grid`. If `is_chosen`, the launch gives no local size. If
    `is_required`, the kernel has it as an attribute."""

    local: tuple[int, ...]
    groups: tuple[int, ...]
    rest: tuple[int, ...]
    offset: tuple[int, ...] = ()
    is_chosen: bool = False
    is_required: bool = False


def _ranges(dimensions: int) -> dict[str, Range]:
    local, ones = ((48,), (12, 5), (4, 3, 5))[dimensions - 1], (1,) * dimensions
    corners = {
        "rest_" + "".join(name for name, has in zip("xyz", uneven, strict=False) if has): Range(
            local,
            (2,) * dimensions,
            tuple((side - 1) * has for side, has in zip(local, uneven, strict=True)),
        )
        for uneven in product((0, 1), repeat=dimensions)
        if any(uneven)
    }
    primes = ((10007,), (101, 67), (23, 19, 17))[dimensions - 1]
    return corners | {
        "past_largest": Range((LARGEST,) * dimensions, ones, ones),
        "wide": Range(((1000,), (32, 32), (8, 8, 16))[dimensions - 1], ones, (999, 7, 5)),
        "primes": Range(((61,), (7, 11), (3, 5, 7))[dimensions - 1], (3, 2, 2), (17, 3, 2)),
        "below_local": Range(local, (0,) * dimensions, (3, 2, 2)),
        "chosen": Range(ones, primes, (), is_chosen=True),
    }


RANGES = {f"{n}d": _ranges(n) for n in (1, 2, 3)} | {
    "other": {
        "offset_1d": Range((48,), (3,), (5,), (1001,)),
        "offset_2d": Range((12, 5), (2, 3), (5, 2), (7, 2**20 + 3)),
        "offset_3d": Range((4, 3, 5), (2, 2, 2), (3, 1, 2), (9, 10, 11)),
        "offset_chosen": Range((1, 1), (131, 37), (), (5, 3), is_chosen=True),
        "required_1d": Range((4,), (5,), (3,), is_required=True),
        "required_2d": Range((2, 2), (3, 3), (1, 1), (3, 5), is_required=True),
        "required_3d": Range((2, 1, 2), (3, 3, 2), (1, 0, 1), is_required=True),
    }
}

# Each kernel starts with these, and so notes the local size that the driver chose.
_PRELUDE = """
#define KERNEL(name) kernel void ATTRIBUTE name(global uint *chosen,
#define BEGIN ) { \\
    for (uint d = 0; d < 3 && ITEM == 0; d++) chosen[d] = get_enqueued_local_size(d);
"""


class Launch:
    """`grid` is known only after a first launch, if the driver chooses the local size."""

    def __init__(self, t: Fixture, text: str, name: str, shape: Range) -> None:
        sides = ", ".join(map(str, [*shape.local, 1, 1][:3]))
        attribute = f"__attribute__((reqd_work_group_size({sides})))" if shape.is_required else ""
        if shape.is_required:
            t.need_group(shape.local)
        self.t, self.shape = t, shape
        source = Source(f"#define ATTRIBUTE {attribute}\n{GRID_MACROS}{_PRELUDE}{text}")
        self.kernel: Kernel = t.kernel(source, name)
        if t.device.has("non_uniform"):
            self.grid = t.grid(self.kernel, shape.local, shape.groups, shape.rest)
        else:  # the range is rounded up to whole groups
            rests = zip(shape.groups, (*shape.rest, 0, 0, 0), strict=False)
            self.grid = t.grid(self.kernel, shape.local, [n + bool(rest) for n, rest in rests])

    def run(self, arguments: Sequence[Argument]) -> Grid:
        t, shape, grid = self.t, self.shape, self.grid
        told = np.array([*grid.local, 1, 1][:3], np.uint32)
        chosen = t.buffer(unlike=told)
        local = None if shape.is_chosen else grid.local
        t.queue.launch(
            self.kernel, [chosen, *arguments], grid.items, local=local, offset=shape.offset
        )
        if not shape.is_chosen:
            t.expect_contents(chosen, told, "the enqueued local size")
            return grid
        sides = t.numbers(t.read(chosen, told), 4)
        most = self.kernel.max_group_size(t.device_id)
        limits = t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES)
        for side, limit in zip(sides, limits, strict=False):
            t.expect_in_order("1, a chosen local size and the limit", 1, side, min(most, limit))
        return Grid(grid.items, tuple(map(int, sides[: len(grid.items)])))
