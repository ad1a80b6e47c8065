"""The work-item functions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clcts.harness import GRID_MACROS, Fixture, Grid, KernelSet, Source, Tag, axes

from . import suite


@dataclass(frozen=True)
class Range:
    local: tuple[int, ...]
    groups: tuple[int, ...]
    offset: tuple[int, ...] = ()


@dataclass(frozen=True)
class Function:
    """`beyond` is the result for an index that is no dimension, or None if it takes no index."""

    label: str
    beyond: int | None
    needs: tuple[str, ...] = ()


_NEWER = ("opencl_c_2",)
FUNCTIONS = {
    function.label: function
    for function in (
        Function("work_dim", None),
        Function("global_size", 1),
        Function("global_id", 0),
        Function("local_size", 1),
        Function("local_id", 0),
        Function("num_groups", 1),
        Function("group_id", 0),
        Function("global_offset", 0),
        Function("enqueued_local_size", 1, _NEWER),
        Function("global_linear_id", None, _NEWER),
        Function("local_linear_id", None, _NEWER),
    )
}
INDEXED = [function for function in FUNCTIONS.values() if function.beyond is not None]
RANGES = {"1d": Range((19,), (6,)), "2d": Range((11, 3), (2, 5)), "3d": Range((5, 2, 3), (4, 7, 6))}
OFFSET_RANGES = {
    "1d": Range((19,), (6,), (1001,)),
    "2d": Range((11, 3), (2, 5), (0, 70001)),
    "3d": Range((5, 2, 3), (4, 7, 6), (13, 2**29 + 9, 256)),
}
INDICES = 0, 1, 2, 3, 4, 256, 2**31, 2**32 - 1
# How a kernel comes by its index. `index` has `INDICES`, and `k` counts through them.
WAYS = {
    "constant": "".join(f"PUT({k}, CALL({n}u)); " for k, n in enumerate(INDICES)),
    "uniform": "for (uint k = 0; k < count; k++) PUT(k, CALL(index[k]));",
    "varying": "for (uint n = 0; n < count; n++) {\n"
    "        uint k = (n + ITEM) % count; PUT(k, CALL(index[k]));\n    }",
}
# A bit above the first 32 shows in bit 30.
_PRELUDE = f"""{GRID_MACROS}
uint folded(size_t value) {{ return value ^ (value >> 16 >> 16 != 0) << 30; }}
#define PUT(k, value) if ((k) < count) out[ITEM * count + (k)] = folded(value)
"""


def _kernel(function: Function, way: str) -> str:
    call = f"get_{function.label}({'' if function.beyond is None else 'd'})"
    return f"""#undef CALL
#define CALL(d) {call}
kernel void $name(global const uint *index, uint count, global uint *out)
{{
    {WAYS[way]}
}}"""


KERNELS = KernelSet(_kernel, prelude=_PRELUDE, per_build=33, function=FUNCTIONS, way=list(WAYS))


def _check(
    t: Fixture, function: Function, shape: Range, way: str = "uniform", count: int = 0
) -> None:
    """Asks with the first `count` indices, or else with each dimension."""
    kernel, count = t.kernel(*KERNELS[function, way]), count or len(shape.local)
    grid = t.grid(kernel, shape.local, shape.groups)
    model = np.full((len(grid), len(INDICES)), function.beyond or 0, np.uint32)
    model[:, :3] = grid.answers(function.label, shape.offset)
    model = model[:, :count]
    out, indices = t.buffer(unlike=model), t.buffer(holding=np.array(INDICES, np.uint32))

    t.queue.launch(kernel, [indices, count, out], grid.items, local=grid.local, offset=shape.offset)

    t.expect_contents(out, model, f"get_{function.label}[item][index] for {INDICES[:count]}")


@suite.test(Tag.KHRONOS, cases=axes(function=FUNCTIONS, way=list(WAYS), shape=RANGES))
def test_work_item_functions(t: Fixture, function: Function, way: str, shape: Range) -> None:
    """Every work-item gets its own ids and the range's sizes, in each dimension."""
    _check(t, function, shape, way)


# In SPIR-V these are a vector's lanes, so it is the offline compiler that must check the index.
@suite.test(
    Tag.KHRONOS,
    cases=axes(function=INDEXED, way=("uniform", "varying"), shape=OFFSET_RANGES),
    needs=["source"],
)
def test_work_item_functions_out_of_range(
    t: Fixture, function: Function, way: str, shape: Range
) -> None:
    """For an index that is no dimension of the range, a size is 1, and an id or offset is 0."""
    _check(t, function, shape, way, len(INDICES))


@suite.test(Tag.KHRONOS, cases=axes(function=INDEXED, shape=OFFSET_RANGES), needs=["source"])
def test_work_item_functions_out_of_range_hardcoded(
    t: Fixture, function: Function, shape: Range
) -> None:
    """The same holds where the index is a constant."""
    _check(t, function, shape, "constant", len(INDICES))


BOTH = RANGES | {f"{name}_offset": shape for name, shape in OFFSET_RANGES.items()}


@suite.test(
    Tag.KHRONOS,
    each={
        "get_global_offset": FUNCTIONS["global_offset"],
        "enqueued_local_size": FUNCTIONS["enqueued_local_size"],
        "global_linear_id": FUNCTIONS["global_linear_id"],
        "local_linear_id": FUNCTIONS["local_linear_id"],
    },
    name="test_{}",
    cases=axes(shape=BOTH),
)
def test_function(t: Fixture, function: Function, shape: Range) -> None:
    """The function is right with a global offset and without one."""
    _check(t, function, shape)


@suite.test(Tag.KHRONOS, cases=axes(function=list(FUNCTIONS.values())[:7], shape=OFFSET_RANGES))
def test_global_work_offsets(t: Fixture, function: Function, shape: Range) -> None:
    """A global offset moves the global ids, and nothing else."""
    _check(t, function, shape)


@suite.test(cases=axes(function=[FUNCTIONS["global_id"], FUNCTIONS["global_offset"]]))
def test_offset_in_top_bit(t: Fixture, function: Function) -> None:
    """An offset of 2^31 or more is not taken for a negative one."""
    _check(t, function, Range((5, 2), (4, 3), (7, 2**31 + 9)))


LINEAR = [function for function in FUNCTIONS.values() if "linear" in function.label]


@suite.test(Tag.KHRONOS, cases=axes(function=LINEAR, dimensions=(1, 2, 3)), effort=5)
def test_get_linear_ids(t: Fixture, function: Function, dimensions: int) -> None:
    """Linear ids follow from the others, for a random range and offset."""
    rng = t.rng_across("function")
    local, groups, offset = (
        tuple(rng.randint(1, most) for _ in range(dimensions)) for most in (9, 5, 10000)
    )
    _check(t, function, Range(local, groups, offset))


# As OpenCL C 1.x, in which work-groups are uniform.
CHOSEN = Source(
    GRID_MACROS
    + """
kernel void ids(global uint *out)
{
    for (uint d = 0; d < 3; d++) {
        out[3 * ITEM + d] = get_local_size(d);
        out[3 * (ITEMS + ITEM) + d] = get_local_id(d);
        out[3 * (2 * ITEMS + ITEM) + d] = get_num_groups(d);
        out[3 * (3 * ITEMS + ITEM) + d] = get_group_id(d);
    }
}""",
    language=None,
)
WHOLE = {"1d": (1260,), "prime": (1031,), "2d": (36, 35), "3d": (12, 10, 9)}


@suite.test(cases=axes(items=WHOLE), effort=10)
def test_ids_in_chosen_groups(t: Fixture, items: Sequence[int]) -> None:
    """Where the driver chooses the local size, it divides the range and the other ids follow it."""
    junk = np.zeros((4, int(np.prod(items)), 3), np.uint32)
    out = t.buffer(holding=junk)
    t.queue.launch(t.kernel(CHOSEN, "ids"), [out], tuple(items))
    local = t.numbers(t.read(out, junk[0, 0]), 4)[: len(items)]
    for side, whole in zip(local, items, strict=True):
        t.expect_number("a chosen size", side, *(n for n in range(1, whole + 1) if whole % n == 0))
    grid = Grid(tuple(items), tuple(map(int, local)))
    names = "local_size", "local_id", "num_groups", "group_id"
    t.expect_contents(out, np.stack([grid.answers(name) for name in names]), f"{names}")
