"""A litmus test for fences: two work-items of a group hand a word to and fro.

A device reorders accesses most readily where they take different ways and different times. So
the flag may be in the other address space, each word has a cache line to itself, and the store of a
word has to wait for its load.
"""

import numpy as np

from clcts.harness import UINT, Fixture, KernelSet

from . import suite
from .ordering import why_not

WIDEST, ROUNDS, STRIDE = 128, 30, 33
# No work-item need run while another waits, so each gives up after so many looks at its flag.
PATIENCE = 3000

_PRELUDE = f"""
#define RELAXED memory_order_relaxed, memory_scope_work_group
/* A fence with both flags orders both spaces, whichever of them the atomic is in. */
#define BOTH CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE
#define global_word(pair) (words + (first + (pair)) * {STRIDE})
#define global_flag(pair) (flags + first + (pair))
#define local_word(pair) (near_words + (pair))
#define local_flag(pair) (near_flags + (pair))
"""
HANDOVERS = KernelSet(
    f"""
kernel void $name(global const uint *keys, global uint *words, global atomic_uint *flags,
                  global uint *out)
{{
    local uint near_words[{WIDEST // 2}];
    local atomic_uint near_flags[{WIDEST // 2}];
    uint pairs = get_local_size(0) / 2, first = get_group_id(0) * pairs;
    uint pair = get_local_id(0) % pairs, side = get_local_id(0) / pairs;
    uint key = keys[first + pair], stale = 0;
    $word uint *word = ${{word}}_word(pair);
    $flag atomic_uint *flag = ${{flag}}_flag(pair);
    if (side == 0) *word = key, atomic_init(flag, 0);
    barrier(BOTH);
    for (uint turn = side; turn < 2 * {ROUNDS}; turn += 2) {{
        uint looks = 0;
        while (atomic_load_explicit(flag, RELAXED) != turn && ++looks < {PATIENCE});
        if (looks == {PATIENCE}) break;
        atomic_work_item_fence(BOTH, memory_order_acquire, memory_scope_work_group);
        uint seen = *word;
        stale += seen != key + turn;
        *word = seen + 1;
        atomic_work_item_fence(BOTH, memory_order_release, memory_scope_work_group);
        atomic_store_explicit(flag, turn + 1, RELAXED);
    }}
    out[get_global_id(0)] = stale;
}}""",
    prelude=_PRELUDE,
    word=("global", "local"),
    flag=("global", "local"),
)


@suite.test(cases=HANDOVERS.axes, effort=50)
def test_fence_hands_over(t: Fixture, word: str, flag: str) -> None:
    """A work-item that sees its turn through fences sees the word as the other one left it."""
    if why := why_not(t, "release", "work_group"):
        t.skip(why)
    kernel = t.kernel(*HANDOVERS[word, flag])
    group = t.group_size(kernel, dividing=WIDEST)
    if group < 2:
        t.skip("a work-group has only one work-item")
    pairs = group // 2 * t.bounded(16 * t.device.compute_units)
    words, flags = t.buffer(size=4 * STRIDE * pairs), t.buffer(size=4 * pairs)
    grid, none = t.grid(kernel, (group,), (2 * pairs // group,)), np.zeros(2 * pairs, np.uint32)
    t.compute(kernel, [t.array(UINT, pairs), words, flags], none, grid, "the count of stale words")
