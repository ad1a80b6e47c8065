"""What a release and an acquire make visible. No work-item waits for another."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product

import numpy as np

from clcts.harness import (
    UINT,
    Allowed,
    AtomicFlags,
    Fixture,
    Info,
    KernelSet,
    Local,
    Source,
    Tag,
    axes,
    uints,
)

from . import suite
from .forms import NEEDS, SCOPES

REACHES = SCOPES[:4]
# How each side orders memory: by its atomic operation, or by a fence beside a relaxed one.
PAIRINGS = {
    "_".join(pair): pair
    for pair in (
        *product(("release_op", "release"), ("acquire_op", "acquire")),
        *((order, order) for order in ("acq_rel_op", "acq_rel", "seq_cst_op", "seq_cst")),
        ("release", "seq_cst"),
        ("seq_cst", "acquire"),
    )
}
_FENCE_FLAGS = {
    "seq_cst": AtomicFlags.ORDER_SEQ_CST,
    "device": AtomicFlags.SCOPE_DEVICE,
    "all_svm_devices": AtomicFlags.SCOPE_ALL_DEVICES,
}
_GROUP_START = "get_group_id(0) * get_local_size(0)"
# Of the items that share a counter: the first, their count, and an item's own place.
_TEAMS = {
    "sub_group": (
        f"{_GROUP_START} + get_sub_group_id() * get_max_sub_group_size()",
        "min(get_max_sub_group_size(),"
        " (uint)get_local_size(0) - get_sub_group_id() * get_max_sub_group_size())",
        "first + get_sub_group_local_id()",
    ),
    "work_group": (_GROUP_START, "get_local_size(0)", "get_global_id(0)"),
}


def why_not(t: Fixture, side: str, scope: str) -> str:
    """Fences have capabilities of their own, and their acquire and release need no feature."""
    order, is_fence = side.removesuffix("_op"), not side.endswith("_op")
    words = (scope,) if is_fence and order != "seq_cst" else (order, scope)
    if is_fence and t.device.has("opencl_3_0"):
        told = t.query(t.device_id, Info.DEVICE_ATOMIC_FENCE_CAPABILITIES)
        if any(word in _FENCE_FLAGS and not told & _FENCE_FLAGS[word] for word in words):
            return "the device's fences lack this order or scope"
    return t.device.lacks(need for word in words for need in NEEDS.get(word, ()))


def _last_one_copies(space: str, sides: tuple[str, ...]) -> str:
    """Each item writes a number and counts itself. The last of a team copies all its numbers."""
    narrower = min(sides[2:], key=REACHES.index)
    first, count, own = _TEAMS.get(narrower, ("0", "get_global_size(0)", "get_global_id(0)"))
    calls, fences = [], []
    for side, reach in zip(sides[:2], sides[2:], strict=True):
        order, scope = f"memory_order_{side.removesuffix('_op')}", f"memory_scope_{reach}"
        is_op, flag = side.endswith("_op"), f"CLK_{space.upper()}_MEM_FENCE"
        used = order if is_op else "memory_order_relaxed"
        calls.append(f"atomic_fetch_add_explicit(counters + first - start, 1, {used}, {scope})")
        fences.append("" if is_op else f"atomic_work_item_fence({flag}, {order}, {scope});")
    clear = "atomic_init(counters + get_local_id(0), 0), barrier(CLK_LOCAL_MEM_FENCE);"
    return f"""
kernel void $name(global const uint *from, global uint *to, {space} uint *numbers,
                  {space} atomic_uint *counters)
{{
    uint first = {first}, count = {count};
    uint own = {own}, start = {_GROUP_START if space == "local" else 0};
    {clear if space == "local" else ""}
    numbers[own - start] = from[own];
    {fences[0]}
    if ({calls[0]} == count - 1 &&
        {calls[1]} == count) {{
        {fences[1]}
        for (uint k = first; k < first + count; k++)
            to[k] = numbers[k - start];
    }}
}}"""


@cache
def _kernels(space: str, offered: tuple[tuple[str, ...], ...]) -> KernelSet:
    sides = {"_".join(each): each for each in offered}
    needs = ["subgroups"] if any("sub_group" in each for each in offered) else []
    return KernelSet(partial(_last_one_copies, space), needs=needs, sides=sides)


def _publish(
    t: Fixture, space: str, sides: tuple[str, ...], others: Sequence[tuple[str, ...]]
) -> None:
    """`sides` has two orders and then two scopes. The `others` are built with it."""

    def lacks(each: tuple[str, ...]) -> str:
        return why_not(t, each[0], each[2]) or why_not(t, each[1], each[3])

    if why := lacks(sides):
        t.skip(why)
    kernel = t.kernel(*_kernels(space, tuple(each for each in others if not lacks(each)))[sides])
    group = t.group_size(kernel, dividing=60)
    data = t.array(UINT, max(t.elements // 4 // group, 3) * group)
    copies = t.buffer(unlike=data)
    shared = [t.buffer(unlike=data), t.buffer(holding=np.zeros_like(data))]
    arguments = [
        t.buffer(holding=data),
        copies,
        *(shared if space == "global" else [Local(4 * group)] * 2),
    ]
    t.queue.launch(kernel, arguments, len(data), local=group)
    t.expect_contents(copies, data, "the numbers that the last work-item saw")


def _inclusive(t: Fixture, pairing: tuple[str, str], producer: str, consumer: str) -> None:
    others = [(*pairing, *scopes) for scopes in product(REACHES, REACHES)]
    _publish(t, "global", (*pairing, producer, consumer), others)


@suite.test(Tag.KHRONOS, cases=axes(producer=REACHES, consumer=REACHES), needs=["opencl_3_1"])
def test_inclusive_scopes_global_op(t: Fixture, producer: str, consumer: str) -> None:
    """A release and an acquire of different scopes synchronise within the narrower."""
    _inclusive(t, ("release_op", "acquire_op"), producer, consumer)


@suite.test(Tag.KHRONOS, cases=axes(producer=REACHES, consumer=REACHES), needs=["opencl_3_1"])
def test_inclusive_scopes_global_fence(t: Fixture, producer: str, consumer: str) -> None:
    """Fences of different scopes synchronise within the narrower."""
    _inclusive(t, ("release", "acquire"), producer, consumer)


DOMAINS = {
    f"{space}_{scope}": (space, scope)
    for space, scopes in (("global", REACHES), ("local", REACHES[:2]))
    for scope in scopes
}


@suite.test(cases=axes(domain=DOMAINS, pairing=PAIRINGS), effort=20)
def test_release_acquire(t: Fixture, domain: tuple[str, str], pairing: tuple[str, str]) -> None:
    """What was written before a release is seen after an acquire, by operations and by fences."""
    space, scope = domain
    others = [(*pair, scope, scope) for pair in PAIRINGS.values()]
    _publish(t, space, (*pairing, scope, scope), others)


# How a work-item raises its flag from 0 to 1 with a release, and how another sees that.
SIGNALS = {
    "store": ("atomic_store_explicit(own, 1, RELEASE)", "atomic_load_explicit(other, ACQUIRE)"),
    "exchange": (
        "atomic_exchange_explicit(own, 1, RELEASE)",
        "atomic_fetch_or_explicit(other, 0, ACQUIRE)",
    ),
    "compare": (
        "atomic_compare_exchange_strong_explicit(own, &zero, 1, memory_order_release, RELAXED)",
        "atomic_compare_exchange_strong_explicit(other, &one, 1, memory_order_acquire, RELAXED)",
    ),
}
MESSAGES = KernelSet(
    lambda signal: (
        f"""
kernel void $name(global const uint *from, global uint *numbers, global atomic_uint *flags,
                  global uint2 *out)
{{
    size_t i = get_global_id(0), n = get_global_size(0), k = (i + n / 2 + 1) % n;
    global atomic_uint *own = flags + i, *other = flags + k;
    uint zero = 0, one = 1;
    numbers[i] = from[i];
    {SIGNALS[signal][0]};
    out[i].x = {SIGNALS[signal][1]} ? numbers[k] : from[i];
    other = own, one = 1;
    out[i].y = {SIGNALS[signal][1]};
}}"""
    ),
    prelude="".join(
        f"#define {order.upper()} memory_order_{order}, memory_scope_device\n"
        for order in ("relaxed", "release", "acquire")
    ),
    signal=list(SIGNALS),
)


@suite.test(cases=MESSAGES.axes, needs=["order_acq_rel", "scope_device"], effort=20)
def test_message_passing(t: Fixture, signal: str) -> None:
    """A work-item that sees another's flag sees its number too. One that does not keeps its own."""
    x = t.array(UINT, max(t.elements, 4))
    either, raised = np.stack([x, np.roll(x, -(len(x) // 2 + 1))]), np.ones((2, len(x)), np.uint32)
    options = np.stack([either, raised], axis=2).reshape(2, -1)
    allowed = Allowed(options, options, np.zeros(2 * len(x), bool))
    t.compute(t.kernel(*MESSAGES[signal]), [x, ~x, np.zeros_like(x)], allowed, len(x))


# Each side lingers a little for the other, so that they meet, but goes on without it.
_STORE_THEN_LOAD = """
#define RELAXED memory_order_relaxed, memory_scope_device
kernel void meet(global atomic_uint *flags, global ushort *seen, uint rounds)
{
    uint side = get_global_id(0) % 2, first = get_global_id(0) / 2 * rounds;
    for (uint k = first; k < first + rounds; k++) {
        global atomic_uint *own = flags + 2 * k + side, *other = flags + 2 * k + 1 - side;
        for (uint n = 0; n < 200 && k > first && !atomic_load_explicit(other - 2, RELAXED); n++);
        STEP
    }
}"""
STEPS = {
    "operations": "atomic_store(own, 1), seen[2 * k + side] = atomic_load(other);",
    "fence": """atomic_store_explicit(own, 1, RELAXED);
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
        seen[2 * k + side] = atomic_load_explicit(other, RELAXED);""",
}


@suite.test(cases=axes(by=tuple(STEPS)), effort=50)
def test_sequential_consistency(t: Fixture, by: str) -> None:
    """Of two work-items that each store and then load, at least one sees the other's store."""
    if why := why_not(t, "seq_cst" if by == "fence" else "seq_cst_op", "device"):
        t.skip(why)
    pairs, rounds = t.device.compute_units, max(t.elements // t.device.compute_units, 8)
    options = np.array([[1], [1 << 16], [1 << 16 | 1]], np.uint32).repeat(pairs * rounds, axis=1)
    allowed = Allowed(options, options, np.zeros(pairs * rounds, bool))
    flags, seen = t.buffer(holding=uints([0] * 2 * pairs * rounds)), t.buffer(unlike=allowed)
    kernel = t.kernel(Source(_STORE_THEN_LOAD.replace("STEP", STEPS[by])), "meet")
    t.queue.launch(kernel, [flags, seen, rounds], 2 * pairs, local=1)
    t.expect_within(seen, allowed, "what the two sides saw, as the halves of a number")
