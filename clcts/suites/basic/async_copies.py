"""Copies that a work-group makes between global and local memory, and prefetch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    UCHAR,
    UINT,
    Array,
    Element,
    Fixture,
    Formula,
    Formulas,
    KernelSet,
    Layout,
    Local,
    Part,
    Tag,
    axes,
)
from clcts.harness.support import GridSizes

from . import suite

ROWS: GridSizes = (11,), (5,)
TYPES = axes(scalar=ALL_SCALARS, width=ALL_WIDTHS)
STRIDES = {"none": 0, "7": 7}
DIRECTIONS = {"global_to_local": ("l", "g"), "local_to_global": ("g", "l")}


def _kernel(statement: str, events: int, widths: Sequence[int], scalar: Element) -> str:
    """In the statement, `g` and `l` point to the group's global and local memory, `n` has numbers
    from the host, and `e` is for events. Local memory comes from `kept`, and goes back there."""
    vectors = [scalar.vector(width) for width in widths]
    blocks = "".join(
        f"    if (width == {vector.width}) {{\n"
        f"        global {vector.c_name} *g = (global void *)(memory + group * global_size);\n"
        f"        local {vector.c_name} *l = (local void *)room;\n        {statement}\n    }}\n"
        for vector in vectors
    )
    return f"""
kernel void $name(global uchar *memory, uint global_size, global uchar *kept, uint local_size,
                  local {vectors[-1].c_name} *room, constant uint *n, uint width)
{{
    uint group = LINEAR(get_group_id, get_num_groups), me = LINEAR(get_local_id, get_local_size);
    uint step = get_local_size(0) * get_local_size(1) * get_local_size(2);
    local uchar *bytes = (local uchar *)room;
    event_t e[{events}];
    kept += group * local_size;
    for (uint k = me; k < local_size; k += step) bytes[k] = kept[k];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
{blocks}    wait_group_events({events}, e);
    for (uint k = step - 1 - me; k < local_size; k += step) kept[k] = bytes[k];
}}"""


def _kernels(statement: str, events: int = 1, only: Element | None = None) -> KernelSet:
    """For each type, or `only` for one scalar."""
    return KernelSet(
        partial(_kernel, statement, events, (1,) if only else ALL_WIDTHS),
        prelude="#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))\n",
        scalar=[only] if only else ALL_SCALARS,
    )


def _run(
    t: Fixture,
    kernels: KernelSet,
    kind: tuple[Element, int],
    sizes: tuple[int, int],
    numbers: Sequence[int],
    model: Callable[[dict[str, Array]], object],
    shape: GridSizes = ROWS,
    with_padding: bool = False,
) -> None:
    """`sizes` counts a group's elements in global and in local memory. The model changes `g` and
    `l`, which have a row of elements for each group."""
    kernel, element = t.kernel(*kernels[kind[0]]), kind[0].vector(kind[1])
    grid = t.grid(kernel, *shape)
    groups = len(grid.groups.table)
    t.need_local_memory(sizes[1] * element.size)
    outer, inner = (t.array(element, (groups, size)) for size in sizes)
    memory, kept = t.buffer(holding=outer), t.buffer(holding=inner)
    given = t.buffer(holding=np.array(numbers, np.uint32))
    arguments = [memory, outer[0].nbytes, kept, inner[0].nbytes, Local(inner[0].nbytes), given]

    t.queue.launch(kernel, [*arguments, kind[1]], grid.items, local=grid.local, offset=grid.offset)

    model({"g": outer, "l": inner})
    compared = None if with_padding else element
    t.expect_contents(memory, outer, f"global memory, with n = {list(numbers)}", element=compared)
    t.expect_contents(kept, inner, f"local memory, with n = {list(numbers)}", element=compared)


def _assign(to: str, at: slice, source: str, start: slice, memory: dict[str, Array]) -> None:
    memory[to][:, at] = memory[source][:, start]


PLAIN = {
    way: _kernels("*e = async_work_group_copy({} + 1, {} + 1, n[0], 0);".format(*way))
    for way in DIRECTIONS.values()
}
STRIDED = {
    way: _kernels("*e = async_work_group_strided_copy({} + 1, {} + 1, n[0], n[1], 0);".format(*way))
    for way in DIRECTIONS.values()
}


def _copy(
    t: Fixture,
    way: tuple[str, str],
    kind: tuple[Element, int],
    count: int,
    stride: int = 0,
    shape: GridSizes = ROWS,
    with_padding: bool = False,
) -> None:
    step = stride or 1
    spans = {"l": slice(1, 1 + count), "g": slice(1, 1 + count * step, step)}
    model = partial(_assign, way[0], spans[way[0]], way[1], spans[way[1]])
    kernels = (STRIDED if stride else PLAIN)[way]
    _run(
        t, kernels, kind, (count * step + 2, count + 2), [count, stride], model, shape, with_padding
    )


@suite.test(Tag.KHRONOS, each=DIRECTIONS, cases=TYPES, effort=5)
def test_async_copy(t: Fixture, way: tuple[str, str], scalar: Element, width: int) -> None:
    """Each group copies its own elements, fewer or more than it has work-items, and no others."""
    for count in 5, t.rng.randint(34, 43):
        _copy(t, way, (scalar, width), count)


@suite.test(Tag.KHRONOS, each=DIRECTIONS, cases=TYPES, effort=5)
def test_async_strided_copy(t: Fixture, way: tuple[str, str], scalar: Element, width: int) -> None:
    """The stride applies to global memory, and the gaps there are left alone."""
    for stride, count in {1: 6, 3: 29, 4: 5, 5: 12}.items():
        _copy(t, way, (scalar, width), count, stride)


@suite.test(cases=axes(way=DIRECTIONS, stride=STRIDES))
def test_async_copy_fourth_lane(t: Fixture, way: tuple[str, str], stride: int) -> None:
    """A vector of three is copied as one of four."""
    for scalar in UCHAR, UINT:
        _copy(t, way, (scalar, 3), 13, stride, with_padding=True)


SHAPES: dict[str, GridSizes] = {
    "one_item": ((1,), (3,)),
    "large": ((256,), (2,)),
    "2d": ((4, 3), (2, 3)),
    "3d": ((3, 2, 4), (2, 1, 3)),
    "lone_column": ((1, 7), (1, 1), (), (3, 50)),
    "partial_2d": ((4, 3), (2, 1), (3, 2)),
    "partial_3d": ((3, 2, 4), (1, 1, 1), (2, 1, 3), (7, 2, 11)),
}


@suite.test(cases=axes(way=DIRECTIONS, stride=STRIDES, count=(0, 1, 24, 1001), shape=SHAPES))
def test_async_copy_groups(
    t: Fixture, way: tuple[str, str], stride: int, count: int, shape: GridSizes
) -> None:
    """A group of any shape shares the work, for any count."""
    _copy(t, way, (UINT, 1), count, stride, shape)


def _swap(memory: dict[str, Array]) -> None:
    memory["l"][:, :20], memory["g"][:, 20:] = memory["g"][:, :20], memory["l"][:, 20:]


def _doubled_in_place(memory: dict[str, Array]) -> None:
    memory["l"][:, :10] = memory["g"][:, 30:] * 2
    memory["g"][:] *= 2


_COPY = "async_work_group_copy"
SEQUENCES = {
    "shared_event": (f"*e = {_COPY}(l, g, *n, 0); {_COPY}(g + *n, l + *n, *n, *e);", 1, _swap),
    "returned_event": (f"*e = {_COPY}(g + *n, l + *n, *n, {_COPY}(l, g, *n, 0));", 1, _swap),
    "two_events": (
        f"e[0] = {_COPY}(l, g, *n, 0); e[1] = {_COPY}(g + *n, l + *n, *n, 0);",
        2,
        _swap,
    ),
    "chain_in_loop": (
        f"*e = {_COPY}(g + *n, l + *n, *n, (event_t)0); "
        f"for (uint k = 0; k < *n; k += 4) *e = {_COPY}(l + k, g + k, 4, *e);",
        1,
        _swap,
    ),
    "tiles": (
        f"""for (uint at = 0; at < 2 * *n; at += 10) {{
            *e = {_COPY}(l, g + at, 10, 0); wait_group_events(1, e);
            for (uint k = me; k < 10; k += step) l[k] *= 2;
            barrier(CLK_LOCAL_MEM_FENCE);
            *e = {_COPY}(g + at, l, 10, 0);
            if (at + 10 < 2 * *n) wait_group_events(1, e);
            barrier(CLK_LOCAL_MEM_FENCE);
        }}""",
        1,
        _doubled_in_place,
    ),
}
SEQUENCE_KERNELS = {name: _kernels(text, n, UINT) for name, (text, n, _) in SEQUENCES.items()}


@suite.test(cases=axes(sequence=list(SEQUENCES)), effort=50)
def test_async_copy_events(t: Fixture, sequence: str) -> None:
    """A wait covers each copy that shares one of its events."""
    _run(t, SEQUENCE_KERNELS[sequence], (UINT, 1), (40, 40), [20], SEQUENCES[sequence][2])


@dataclass(frozen=True)
class Fence:
    """Two copies of 20 elements. The second starts at these places, and so overlaps the first
    in each memory where its place is below 20."""

    first: tuple[str, str]
    flags: str
    places: dict[str, int]

    @property
    def statement(self) -> str:
        to, source = self.first
        return (
            f"*e = {_COPY}({to}, {source}, *n, 0); async_work_group_copy_fence({self.flags}); "
            f"{_COPY}({source} + {self.places[source]}, {to} + {self.places[to]}, *n, *e);"
        )

    def model(self, memory: dict[str, Array]) -> None:
        to, source = self.first
        spans = {name: slice(at, at + 20) for name, at in self.places.items()}
        _assign(to, slice(20), source, slice(20), memory)
        _assign(source, spans[source], to, spans[to], memory)


FENCES = {
    f"{order}_aliased_{name}": Fence(first, flags, places)
    for order, first in {
        "export_after_import": ("l", "g"),
        "import_after_export": ("g", "l"),
    }.items()
    for name, (flags, places) in {
        "global": ("CLK_GLOBAL_MEM_FENCE", {"g": 3, "l": 20}),
        "local": ("CLK_LOCAL_MEM_FENCE", {"g": 20, "l": 3}),
        "global_and_local": ("CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE", {"g": 7, "l": 3}),
    }.items()
}
FENCE_KERNELS = {fence.statement: _kernels(fence.statement) for fence in FENCES.values()}


@suite.test(Tag.KHRONOS, each=FENCES, cases=TYPES, needs=["cl_khr_async_work_group_copy_fence"])
def test_async_work_group_copy_fence(t: Fixture, fence: Fence, scalar: Element, width: int) -> None:
    """A copy after the fence sees what the one before it wrote, and does not disturb its reads."""
    _run(t, FENCE_KERNELS[fence.statement], (scalar, width), (41, 41), [20], fence.model)


# `n` has the offsets, the element's size, the region, and the line and plane of each side.
BOXES = {
    (way, dimensions): _kernels(
        f"*e = async_work_group_copy_{dimensions}D{dimensions}D({way[0]}, n[0], {way[1]}, n[1], "
        + ", ".join(f"n[{k}]" for k in range(2, 10) if dimensions == 3 or k not in (5, 7, 9))
        + ", 0);",
        only=UCHAR,
    )
    for way in DIRECTIONS.values()
    for dimensions in (2, 3)
}


# The elements to spare after each line and after each plane.
Margins = tuple[int, int]


def _box_test(dimensions: int, margins: dict[str, Margins]) -> None:
    @suite.test(
        Tag.KHRONOS,
        each=DIRECTIONS,
        name=f"test_async_copy_{{}}{dimensions}d",
        upstream=f"async_copy_{{}}{dimensions}D",
        cases=axes(size=(*range(1, 9), 13, 16, 32, 47, 64), source=margins, target=margins),
        needs=["cl_khr_extended_async_copies"],
    )
    def test(t: Fixture, way: tuple[str, str], size: int, source: Margins, target: Margins) -> None:
        """A box of elements of any size moves between two sets of offset, line and plane."""
        width, height, depth = 5, 3, 1 if dimensions == 2 else 2
        sides = [
            (t.rng.randint(0, 3), width + line, (width + line) * height + plane)
            for line, plane in (source, target)
        ]
        region = width * size, height, depth
        layouts = [
            Layout((at * size, 0, 0), line * size, plane * size) for at, line, plane in sides
        ]

        def model(memory: dict[str, Array]) -> None:
            for to, start in zip(memory[way[0]], memory[way[1]], strict=True):
                layouts[1].view(to, region)[:] = layouts[0].view(start, region)

        ends = dict(zip(way[::-1], (layout.end(region) + size for layout in layouts), strict=True))
        numbers = [
            sides[1][0],
            sides[0][0],
            size,
            width,
            height,
            depth,
            *sides[0][1:],
            *sides[1][1:],
        ]
        _run(t, BOXES[way, dimensions], (UCHAR, 1), (ends["g"], ends["l"]), numbers, model)


MARGINS = {"tight": (0, 0), "padded": (3, 3)}
_box_test(2, MARGINS)
_box_test(3, MARGINS | {"padded_lines": (3, 0), "padded_planes": (0, 3)})


def _prefetched(scalar: Element, width: int) -> Part:
    vector = scalar.vector(width)
    text = f"prefetch((global const {vector.c_name} *)in + i / 2, i % 4); a"
    return Part([Formula(text, vector, lambda v: v.a)], {"a": vector})


PREFETCHES = Formulas(_prefetched, scalar=ALL_SCALARS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, cases=TYPES)
def test_prefetch(t: Fixture, scalar: Element, width: int) -> None:
    """prefetch takes each type, and changes no result."""
    PREFETCHES.check(t, scalar, width)
