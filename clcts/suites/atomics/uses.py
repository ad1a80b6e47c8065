"""Atomics as programs use them: to hand out places, in branches and loops, and in structures."""

import numpy as np

from clcts.harness import UINT, Fixture, Local, Source, Tag, Updates, axes, packed_bytes, uints

from . import suite

USES = Source(
    """
kernel void append(global uint *counts, global const uint *bins, global const uint *values,
                   global uint2 *lists, uint room)
{
    size_t i = get_global_id(0);
    uint place = atomic_add(counts + bins[i], 1);
    if (place < room)
        lists[bins[i] * room + place] = (uint2)(bins[i], values[i]);
}

kernel void in_branch(global uint *cell, global const uint *x, global uint *olds)
{
    size_t i = get_global_id(0);
    if (x[i] & 16)
        olds[i] = atomic_add(cell, x[i]);
    else if (x[i] & 32)
        olds[i] = atomic_sub(cell, -x[i]);
    else
        olds[i] = atomic_add(cell + 1, x[i]);
}

kernel void in_loop(global uint *cells, global const uint *x)
{
    uint value = x[get_global_id(0)];
    for (uint k = 0; k < value % 7; k++) {
        atomic_inc(cells);
        atomic_xor(cells + 1 + k, value);
        if (value >> (8 + k) & 1)
            break;
    }
}

typedef struct { uchar before[3]; uint count; ushort after; } tally;

kernel void in_struct(global tally *all, global const uint *x, local tally *own)
{
    uint value = x[get_global_id(0)];
    if (get_local_id(0) == 0)
        own[1] = (tally){{1, 2, 3}, 0, 4};
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&own[1].count, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(&all[1].count, own[1].count + own[1].before[2] + own[1].after);
}
"""
)


def _append(t: Fixture, bins: int) -> None:
    room = -(-t.elements // bins)
    chosen = np.argsort(t.array(UINT, bins * room), kind="stable").astype(np.uint32) % bins
    values = t.array(UINT, bins * room)
    model = np.stack([chosen, values], axis=1)[np.argsort(chosen, kind="stable")]
    counts, lists = t.buffer(holding=uints([0] * bins)), t.buffer(unlike=model)
    inputs = t.buffer(holding=chosen), t.buffer(holding=values)
    t.queue.launch(t.kernel(USES, "append"), [counts, *inputs, lists, room], len(values))
    t.expect_contents(counts, uints([room] * bins), "the counts")
    t.expect_packets(t.read(lists, model), model, packed_bytes(8), "the lists' entries")


@suite.test(Tag.KHRONOS)
def test_atomic_add_index(t: Fixture) -> None:
    """A counter gives each work-item a place of its own in a list."""
    _append(t, 1)


@suite.test(Tag.KHRONOS, cases=axes(bins=(2, 17, 1021)))
def test_atomic_add_index_bin(t: Fixture, bins: int) -> None:
    """Counters give each work-item a place of its own in the list that it chose."""
    _append(t, bins)


@suite.test()
def test_atomic_in_branch(t: Fixture) -> None:
    """Only the work-items that take a branch take part in its update."""
    initial, x = t.array(UINT, 2), t.array(UINT, (1, t.elements))
    cells, olds = t.buffer(holding=initial), t.buffer(unlike=x)
    t.queue.launch(t.kernel(USES, "in_branch"), [cells, t.buffer(holding=x), olds], t.elements)
    plan = Updates(initial, ["an addition"], ["add"], (x & 48 == 0).astype(int), x)
    t.expect_history(plan, t.read(olds, x), t.read(cells, initial))


@suite.test()
def test_atomic_in_loop(t: Fixture) -> None:
    """An update in a loop happens once in each round that a work-item makes."""
    model, x = t.array(UINT, 8), t.array(UINT, t.elements)
    cells = t.buffer(holding=model)
    t.queue.launch(t.kernel(USES, "in_loop"), [cells, t.buffer(holding=x)], t.elements)
    for k in range(6):
        x = x[k < x % 7]
        model[:1] += np.uint32(len(x))
        model[1 + k] ^= np.bitwise_xor.reduce(x)
        x = x[x >> 8 + k & 1 == 0]
    t.expect_contents(cells, model)


@suite.test()
def test_atomic_in_struct(t: Fixture) -> None:
    """An update of a member leaves the members beside it alone, in global and local memory."""
    kernel = t.kernel(USES, "in_struct")
    group = t.group_size(kernel, dividing=60)
    model, x = t.array(UINT, (3, 3)), t.array(UINT, 9 * group)
    tallies = t.buffer(holding=model)
    t.queue.launch(kernel, [tallies, t.buffer(holding=x), Local(24)], len(x), local=group)
    model[1, 1] = (int(model[1, 1]) + sum(x.tolist()) + 9 * 7) % 2**32
    t.expect_contents(tallies, model)
