"""The ranges of children, trees of them, and the queries on a block."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from clcts.harness import GRID_MACROS, Array, Fixture, Grid, Info, Source, Tag, axes

from . import suite
from .launch import PRELUDE, device_queue, expect_accepted, run, statuses

FUNCTIONS = [
    "work_dim",
    "global_id",
    "global_size",
    "global_offset",
    "local_id",
    "local_size",
    "group_id",
    "num_groups",
]
FORMS = {"global": "whole", "local": "whole, part", "offset": "start, whole, part"}
_CASES = "".join(
    f"    case {3 * dimensions + form}: range = ndrange_{dimensions}D("
    f"{', '.join(('*' if dimensions == 1 else '') + name for name in names.split(', '))}); break;\n"
    for dimensions in (1, 2, 3)
    for form, names in enumerate(FORMS.values())
)
_ANSWERS = ", ".join(f"get_{name}({'d' if name != 'work_dim' else ''})" for name in FUNCTIONS)
# A parent's order has the form of its range or 0, its first row, and the range's three arrays.
RANGES = Source(f"""{PRELUDE}{GRID_MACROS}
void record(global uint8 *rows, uint8 mask)
{{
    for (uint d = 0; d < 3; d++) rows[3 * ITEM + d] = mask & (uint8)({_ANSWERS});
}}

void enqueue_child(global const uint *orders, global int *status, global uint8 *rows)
{{
    global const uint *order = orders + 11 * get_global_id(0);
    size_t start[3], whole[3], part[3];
    for (int d = 0; d < 3; d++)
        start[d] = order[2 + d], whole[d] = order[5 + d], part[d] = order[8 + d];
    ndrange_t range = ONE;
    switch (*order) {{
{_CASES}    }}
    uint8 mask = (uint8)((uint4)~0u, (uint4)(*order % 3 ? ~0u : 0u));
    global uint8 *own = rows + 3 * order[1];
    status[get_global_id(0)] =
        *order ? enqueue_kernel(QUEUE, NO_WAIT, range, ^{{ record(own, mask); }}) : 0;
}}

kernel void parent(global const uint *orders, global int *status, global uint8 *rows)
{{
    enqueue_child(orders, status, rows);
}}
kernel void grandparent(global const uint *orders, global int *status, global uint8 *rows)
{{
    if (get_global_id(0) == 0)
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(get_global_size(0)),
                       ^{{ enqueue_child(orders, status, rows); }});
}}
kernel void widest(global uint *size, global uint8 *own)
{{
    uint8 mask = *size;
    *size = get_kernel_work_group_size(^{{ record(own, mask); }});
}}""")
LOCALS = {1: (12,), 2: (3, 4), 3: (2, 3, 2)}


@dataclass(frozen=True)
class Child:
    grid: Grid
    form: str
    offset: tuple[int, ...] = ()

    def order(self, row: int) -> list[int]:
        arrays = (
            [*sides, 0, 0, 0][:3] for sides in (self.offset, self.grid.items, self.grid.local)
        )
        return [
            3 * len(self.grid.items) + list(FORMS).index(self.form),
            row,
            *itertools.chain(*arrays),
        ]

    def answers(self) -> Array:
        """Those that depend on the local size are 0 where the driver chooses that."""
        rows = np.stack([self.grid.answers(name, self.offset) for name in FUNCTIONS], axis=2)
        rows[:, :, 4:] *= self.form != "global"
        return rows


def _need_block_group(t: Fixture, items: int) -> None:
    """A block has a limit of its own, as a kernel has."""
    device_queue(t)
    zero = np.zeros(1, np.uint32)
    t.queue.launch(t.kernel(RANGES, "widest"), [size := t.buffer(holding=zero), None], 1)
    if 0 < t.number(t.read(size, zero)) < items:
        t.skip(f"the block has no work-groups of {items} items")


def _check(t: Fixture, children: list[Child | None], kernel: str = "parent") -> None:
    _need_block_group(t, max(math.prod(child.grid.local) for child in children if child))
    orders, rows = [], list[Array]()
    for child in children:
        orders.append(child.order(sum(map(len, rows))) if child else [0] * 11)
        rows += [child.answers()] if child else []
    model = np.concatenate(rows)
    run(t, t.kernel(RANGES, kernel), [np.array(orders, np.uint32)], ~model, model, len(children))


def _draw(t: Fixture, local: tuple[int, ...], form: str = "local", rest: int = 0) -> Child:
    """Up to `rest` items follow the whole groups on each axis, if the device allows that."""
    rest = rest if t.device.has("non_uniform") else 0
    local = tuple(map(min, local, t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES)))
    t.need_group(local)
    items = tuple(side * t.rng.randint(1, 3) + min(rest, side - 1) for side in local)
    offset = tuple(t.rng.randint(1, 5000) for _ in local) if form == "offset" else ()
    return Child(Grid(items, local), form, offset)


@suite.test(Tag.KHRONOS, cases=axes(dimensions=list(LOCALS), form=list(FORMS)), effort=10)
def test_enqueue_ndrange(t: Fixture, dimensions: int, form: str) -> None:
    """A child has the sizes, offset and ids of the range that it was given."""
    _check(t, [_draw(t, LOCALS[dimensions], form, rest) for rest in (0, 0, 1, 11)])


@suite.test(cases=axes(dimensions=list(LOCALS)), needs=["non_uniform"], effort=10)
def test_enqueue_non_uniform(t: Fixture, dimensions: int) -> None:
    """A child's last work-groups may be smaller."""
    _check(t, [_draw(t, LOCALS[dimensions], "offset", rest) for rest in (1, 2, 11)])


# Which parents enqueue, and whether their children differ.
PATTERNS = {
    "single": (99, False),
    "some_equal": (3, False),
    "some_different": (3, True),
    "all_equal": (1, False),
    "all_different": (1, True),
}


@suite.test(
    Tag.KHRONOS,
    cases=axes(dimensions=("1", "2", "3", "mixed", "nested"), pattern=PATTERNS),
    effort=10,
)
def test_enqueue_wg_size(t: Fixture, dimensions: str, pattern: tuple[int, bool]) -> None:
    """The children of neighbouring work-items each keep their own local size."""
    (every, differs), children = pattern, list[Child | None]()
    for parent in range(24):
        local = LOCALS[int(dimensions) if dimensions.isdigit() else parent // every % 3 + 1]
        local = tuple(t.rng.randint(1, side) if differs else side for side in local)
        rest = t.rng.randrange(3) if differs else 0
        children.append(_draw(t, local, rest=rest) if parent % every == 0 else None)
    _check(t, children, "grandparent" if dimensions == "nested" else "parent")


# A node has its first child's number and their count. Each child is one work-item of one launch.
TREE = Source(
    PRELUDE
    + """
void visit(global const uint2 *nodes, uint n, uint given, global int *status, global uint *cells)
{
    uint first = nodes[n].x, count = nodes[n].y, own = cells[n] = given * 3 + n + 1;
    if (count)
        atomic_or(status, enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(count), ^{
            visit(nodes, first + get_global_id(0), own + cells[n], status, cells);
        }));
}

kernel void root(global const uint2 *nodes, uint x, global int *status, global uint *cells)
{
    *status = 0;
    visit(nodes, 0, x, status, cells);
}"""
)


@suite.test(Tag.KHRONOS, cases=axes(pattern=PATTERNS), effort=20)
def test_enqueue_nested_blocks(t: Fixture, pattern: tuple[int, bool]) -> None:
    """Children enqueue children, at least four deep, and the first kernel ends only after all."""
    (every, differs), x = pattern, t.rng.getrandbits(32)
    nodes, values, depths = [], [3 * x + 1], [9 if every > 3 else 4]
    places = [0]
    for n, place in enumerate(places):
        drawn = t.rng.randint(1, 4) if differs else 3
        count = drawn if place % every == 0 and depths[n] > 0 else 0
        nodes.append((len(values), count))
        values += [6 * values[n] + len(values) + k + 1 for k in range(count)]
        depths += [depths[n] - 1] * count
        places += [k * 3 // 2 for k in range(count)]
    model = np.array([value % 2**32 for value in values], np.uint32)
    run(t, t.kernel(TREE, "root"), [np.array(nodes, np.uint32), x], ~model, model, 1)


BLOCKS = {"plain": ("void", ""), "local": ("local void *p", ", 4")}


def _asker(block: tuple[str, str], asks: str, answers: str) -> Source:
    """`size` is the block's limit. A child of two such groups counts its work-items."""
    text = f"""{PRELUDE}
kernel void ask(uint widest, global int *status, global uint *out)
{{
    void (^block)({block[0]}) = ^({block[0]}) {{
        atomic_inc(out);
        if (get_global_id(0) == 0) out[1] = get_local_size(0), vstore2((uint2)({answers}), 1, out);
    }};
    uint size = min(out[4] = get_kernel_work_group_size(block), widest);
    ndrange_t range = ndrange_1D(2 * size, size);
    vstore2((uint2)({asks}), 0, out + 5);
    *status = enqueue_kernel(QUEUE, NO_WAIT, range, block{block[1]});
}}"""
    return Source(text, needs=("subgroups",) if "sub_group" in asks else ())


def _ask(t: Fixture, source: Source) -> list[int]:
    device_queue(t)
    zeros = np.zeros(7, np.uint32)
    status, out = statuses(t, 1), t.buffer(holding=zeros)
    t.queue.launch(t.kernel(source, "ask"), [t.device.max_group_size, status, out], 1)
    expect_accepted(t, status)
    got = t.read(out, zeros)
    return [t.number(got[at : at + 4]) for at in range(0, len(got), 4)]


@suite.test(cases=axes(block=BLOCKS), effort=50)
def test_block_work_group_size(t: Fixture, block: tuple[str, str]) -> None:
    """A block runs in groups as large as its query says, and that is within the device's limit."""
    source = _asker(block, "get_kernel_preferred_work_group_size_multiple(block)", "0")
    most = t.query(t.device_id, Info.DEVICE_MAX_WORK_GROUP_SIZE)
    count, local, _, _, size, multiple, _ = _ask(t, source)
    t.expect_in_order("1, the block's limit and the device's", 1, size, most)
    t.expect_in_order("1 and the preferred multiple", 1, multiple)
    t.expect_number("the child's local size", local, min(size, t.device.max_group_size))
    t.expect_number("the child's work-items", count, local + local)


@suite.test(needs=["subgroups"], throwaway=True, effort=10000)
def test_block_sub_groups(t: Fixture) -> None:
    """The sub-group queries on a block give what the child then sees."""
    names = "sub_group_count", "max_sub_group_size"
    asks = ", ".join(f"get_kernel_{name}_for_ndrange(range, block)" for name in names)
    for block in BLOCKS.values():
        answers = _ask(t, _asker(block, asks, "get_num_sub_groups(), get_max_sub_group_size()"))
        for name, seen, told in zip(names, answers[2:4], answers[5:], strict=True):
            t.expect_number(f"get_kernel_{name}_for_ndrange", told, seen)
            t.expect_in_order(f"1 and the {name}", 1, told)
