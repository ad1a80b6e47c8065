"""Kernels that use much of a resource, in work-groups as large as the driver says they allow."""

import numpy as np

from clcts.harness import UINT, Array, Fixture, Info, KernelSet, Local, axes

from . import suite

ROUNDS = 3


def _kernel(values: int, kept: str) -> str:
    """All the values are live in each round, as separate variables or in an array."""
    in_array = kept == "array"
    names = [f"v[{n}]" if in_array else f"v{n}" for n in range(values)]
    declared = f"uint v[{values}];" if in_array else f"uint {', '.join(names)};"
    starts = " ".join(f"{name} = x * {2 * n + 1};" for n, name in enumerate(names))
    steps = " ".join(f"{name} += {names[n - 1]} ^ k;" for n, name in enumerate(names))
    pause = {
        "variables": "",
        "across_barriers": "barrier(CLK_LOCAL_MEM_FENCE);",
        "array": f"v[x % {values}] += k;",
    }[kept]
    return f"""
kernel void $name(global const uint *in, uint rounds, global uint *out)
{{
    uint x = in[get_global_id(0)];
    {declared}
    {starts}
    for (uint k = 0; k < rounds; k++) {{
        {steps}
        {pause}
    }}
    out[get_global_id(0)] = {" ^ ".join(names)};
}}"""


def _model(x: Array, values: int, kept: str) -> Array:
    v = x * np.arange(1, 2 * values, 2, dtype=np.uint32)[:, None]
    for k in range(ROUNDS):
        for n in range(values):
            v[n] += v[n - 1] ^ k
        if kept == "array":
            v[x % values, np.arange(len(x))] += k
    return np.asarray(np.bitwise_xor.reduce(v))


GREEDY = KernelSet(
    _kernel, per_build=1, values=(40, 150), kept=("variables", "across_barriers", "array")
)


@suite.test(cases=GREEDY.axes, effort=200)
def test_many_values_at_the_limit(t: Fixture, values: int, kept: str) -> None:
    """A kernel with many live values runs in work-groups of its CL_KERNEL_WORK_GROUP_SIZE."""
    kernel = t.kernel(*GREEDY[values, kept])
    grid = t.grid(kernel, (kernel.max_group_size(t.device_id),), (2,))
    x = t.array(UINT, len(grid))
    t.compute(kernel, [x, ROUNDS], _model(x, values, kept), grid)


TURNING = KernelSet(
    """
kernel void $name(global const uint *in, local uint *room, uint count, global uint *out)
{
    local uint own[$words];
    uint me = get_local_id(0), size = get_local_size(0), sum = 0;
    for (uint k = me; k < $words; k += size) own[k] = in[get_group_id(0)] + k;
    for (uint k = me; k < count; k += size) room[k] = 3 * k;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = size - 1 - me; k < $words; k += size) sum += own[k];
    for (uint k = size - 1 - me; k < count; k += size) sum ^= room[k];
    out[get_global_id(0)] = sum;
}""",
    words=(4, 128),
)
# For the driver to align the two arrays.
SPARE_BYTES = 256
MOST_BYTES = 2**20


@suite.test(cases=axes(words=(4, 128)), effort=50)
def test_local_memory_at_both_limits(t: Fixture, words: int) -> None:
    """A kernel runs in its largest work-groups with all the local memory that it leaves over."""
    kernel = t.fresh_kernel(*TURNING[words])
    used = t.query(kernel, Info.KERNEL_LOCAL_MEM_SIZE, argument=t.device_id)
    left = t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE) - used - SPARE_BYTES
    count = max(min(int(left), MOST_BYTES) // 4, 1)
    kernel.set_argument(1, Local(4 * count))
    grid = t.grid(kernel, (kernel.max_group_size(t.device_id),), (3,))
    size, x = grid.local[0], t.array(UINT, 3)
    sums = np.zeros((3, size), np.uint32)
    for k in range(words):
        sums[:, size - 1 - k % size] += x + k
    room = np.zeros(-(-count // size) * size, np.uint32)
    room[:count] = 3 * np.arange(count)
    sums ^= np.bitwise_xor.reduce(room.reshape(-1, size))[::-1]
    t.compute(kernel, [x, Local(4 * count), count], sums.ravel(), grid)
