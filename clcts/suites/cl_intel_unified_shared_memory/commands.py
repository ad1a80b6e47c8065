"""Copies, fills, hints and kernels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    POINTER_SIZE,
    Command,
    Event,
    Fixture,
    Handles,
    HostMemory,
    Info,
    Kernel,
    MigrationFlags,
    Numbers,
    Queue,
    Source,
    Step,
    Waits,
    axes,
    keep_busy,
    repeated,
)

from . import EXTENSION, suite
from .kinds import ALLOCATED, ATOMICS, DEVICE, PLAIN, SHARED, SYSTEM, Kind, Unified, copy, fill

PATTERNS = (1, 2, 4, 8, 16, 32, 64, 128)
KERNELS = Source("""
#define ADD(name, space) kernel void name(global uchar *to, space uchar *from, uint key) \\
{ size_t i = get_global_id(0); to[i] = to[i] * 3 + key + (from ? from[i] : 77); }
ADD(add_global, global const)
ADD(add_constant, constant)

typedef struct { global uchar *pointer; } indirect;

kernel void add_through(global const indirect *table, uint count, uint key)
{
    for (uint n = 0; n < count; n++)
        table[n].pointer[get_global_id(0)] += key + n;
}

kernel void count(global uint *counters) { atomic_inc(counters + get_global_id(0) % 3); }
""")


def _copy(t: Fixture, source: Unified, target: Unified, size: int, blocking: bool = False) -> None:
    start, to = (t.rng.randint(0, len(side.model) - size) for side in (source, target))
    copy(t.queue, source.memory[start:][:size], target.memory[to:][:size], blocking=blocking)
    target.model[to:][:size] = source.model[start:][:size]


def _fill(t: Fixture, target: Unified, unit: int, span: slice, after: Waits = ()) -> Event:
    given = t.host(pattern := t.random(unit))
    event = fill(t.queue, target.memory[span], given, after=after)
    given.poison(pattern)
    target.model[span] = repeated(pattern, len(target.model[span]))
    return event


def _point(t: Fixture, kernel: Kernel, index: int, memory: HostMemory | None) -> None:
    t.call("clSetKernelArgMemPointerINTEL", kernel, index, memory)


def _add(
    t: Fixture, source: Unified | None, target: Unified, space: str = "global", skip: int = 0
) -> None:
    """From `skip` bytes into each on."""
    kernel, key = t.fresh_kernel(KERNELS, f"add_{space}"), t.rng.randrange(256)
    _point(t, kernel, 0, target.memory[skip:])
    _point(t, kernel, 1, source.memory[skip:] if source else None)
    kernel.set_argument(2, key)
    t.queue.launch(kernel, [], len(target.model) - skip)
    target.model[skip:] = target.model[skip:] * 3 + key + (source.model[skip:] if source else 77)


_SIDES = (PLAIN, *ALLOCATED[:3])


@suite.test(
    cases=axes(
        source=_SIDES,
        target=_SIDES,
        size=(1, 63, 4097, 1_000_003),
        blocking={"yes": True, "no": False},
    )
)
def test_copy(t: Fixture, source: Kind, target: Kind, size: int, blocking: bool) -> None:
    """A copy of any size, between any offsets, changes its range alone."""
    first, second = Unified(t, source, size + 300), Unified(t, target, size + 300)
    _copy(t, first, second, size, blocking)
    if blocking and target is not DEVICE:
        t.expect_equal(second.memory, second.model, "the target, as the call returned")
    second.verify("the target")
    first.verify("the source")


@suite.test(cases=axes(kind=ALLOCATED, to={"just_before": 1, "just_after": 199}))
def test_copy_within(t: Fixture, kind: Kind, to: int) -> None:
    """Ranges of one allocation that touch do not overlap."""
    one = Unified(t, kind, 300)
    copy(t.queue, one.memory[100:199], one.memory[to:][:99])
    one.model[to:][:99] = one.model[100:199]
    one.verify()


@suite.test(cases=axes(kind=ALLOCATED, pattern=PATTERNS, range=("first", "last", "all", "any")))
def test_fill(t: Fixture, kind: Kind, pattern: int, range: str) -> None:
    """A fill changes its range alone, and reads its pattern at once."""
    t.need(*["int64"] * (pattern == 128))
    spans = {"first": slice(0, pattern), "last": slice(-pattern, None), "all": slice(None)}
    one, gate = Unified(t, kind, 67 * pattern), t.context.user_event()
    _fill(t, one, pattern, spans.get(range) or t.random_span(67, pattern), [gate])
    gate.set()
    one.verify()


_USABLE = (*ALLOCATED, SYSTEM)


@suite.test(cases=axes(source=_USABLE, target=_USABLE, space=("global", "constant"), skip=(0, 129)))
def test_kernel_arguments(t: Fixture, source: Kind, target: Kind, space: str, skip: int) -> None:
    """A kernel reads and writes through pointers to the start of an allocation, or into it."""
    first, second = Unified(t, source, 701), Unified(t, target, 701)
    _add(t, first, second, space, skip)
    second.verify("the target")
    first.verify("the source")


@suite.test(cases=axes(after=("nothing", "pointer", "buffer")))
def test_null_argument(t: Fixture, after: str) -> None:
    """An argument may be NULL, whatever it was before, and then a buffer."""
    one, kernel = Unified(t, DEVICE, 64), t.fresh_kernel(KERNELS, "add_global")
    buffer = t.buffer(holding=(data := t.random(64)))
    kernel.set_arguments([one.memory, {"pointer": one.memory, "buffer": buffer}.get(after), 5])
    _point(t, kernel, 1, None)
    t.queue.launch(kernel, [], 64)
    t.queue.launch(kernel, [one.memory, buffer], 64)
    one.model = (one.model * 3 + 5 + 77) * 3 + 5 + data
    one.verify()


@suite.test(cases=axes(kind=ALLOCATED[:3], declared=("by_list", "by_flag"), count=(1, 20)))
def test_indirect_access(t: Fixture, kind: Kind, declared: str, count: int) -> None:
    """A kernel reaches allocations through a table of pointers, once they are declared."""
    used, kernel = (
        [Unified(t, kind, 101) for _ in range(count)],
        t.fresh_kernel(KERNELS, "add_through"),
    )
    table, pointers = (
        DEVICE.allocate(t, count * POINTER_SIZE).memory,
        t.host(np.full(count, 3, np.uintp)),
    )
    for n, one in enumerate(used):
        pointers[n * POINTER_SIZE :][:POINTER_SIZE].add_address(one.memory)
        one.model[3:] += 9 + n
    copy(t.queue, pointers, table)
    if declared == "by_list":
        listed = Handles([one.memory for one in used], "void *")
        t.call(
            "clSetKernelExecInfo", kernel, Info.KERNEL_EXEC_INFO_USM_PTRS_INTEL, len(table), listed
        )
    else:
        name = Info[f"KERNEL_EXEC_INFO_INDIRECT_{kind.word}_ACCESS_INTEL"]
        t.call("clSetKernelExecInfo", kernel, name, 4, Numbers("cl_uint", 1))
    t.queue.launch(kernel, [table, count, 9], 98)
    for one in used:
        one.verify()


@suite.test(cases=axes(kind=_USABLE))
def test_atomics(t: Fixture, kind: Kind) -> None:
    """Where the device has atomics on a kind of memory, none is lost."""
    kind.need(t, ATOMICS)
    one, kernel = Unified(t, kind, 12), t.fresh_kernel(KERNELS, "count")
    _point(t, kernel, 0, one.memory)
    t.queue.launch(kernel, [], 3 * (count := t.bounded(4096)))
    one.model.view(np.uint32)[:] += count
    one.verify()


def _migrate(
    queue: Queue, memory: HostMemory, flags: MigrationFlags, *, after: Waits = ()
) -> Event:
    return queue.enqueue("clEnqueueMigrateMemINTEL", (memory, len(memory), flags), after, True)


@suite.test(
    cases=axes(
        flags=(MigrationFlags.NONE, MigrationFlags.HOST),
        part={"all": slice(None), "start": slice(4500)},
        times=(1, 2),
    )
)
def test_migrate(t: Fixture, flags: MigrationFlags, part: slice, times: int) -> None:
    """Shared memory that is migrated between kernels keeps its contents."""
    t.need(*[f"{EXTENSION}@1.2.0"] * (not flags))
    one = Unified(t, SHARED, 70001)
    for _ in range(times):
        _add(t, None, one)
        _migrate(t.queue, one.memory[part], flags)
    _add(t, None, one)
    one.verify()


_TYPES = {
    "copy": Command.MEMCPY_INTEL,
    "fill": Command.MEMFILL_INTEL,
    "migrate": Command.MIGRATEMEM_INTEL,
}


@suite.test(cases=axes(command=list(_TYPES), by=("user_event", "queue", "running_kernel")))
def test_command_waits(t: Fixture, command: str, by: str) -> None:
    """Each command waits for its list and its queue, and its event tells what it is."""
    one, gate = Unified(t, SHARED if command == "migrate" else DEVICE, 1024), t.context.user_event()
    one.model = one.model if command == "migrate" else repeated(t.random(16), 1024)
    enqueue: dict[str, Callable[..., Event]] = {
        "copy": partial(copy, t.queue, t.host(one.model), one.memory, blocking=False),
        "fill": partial(fill, t.queue, one.memory, t.host(one.model[:16])),
        "migrate": partial(_migrate, t.queue, one.memory, MigrationFlags.HOST),
    }
    earlier = (
        gate
        if by == "user_event"
        else keep_busy(t, t.queue if by == "queue" else t.context.new_queue(), [gate])
    )
    event = enqueue[command](after=[] if by == "queue" else [earlier])
    t.queue.flush()
    t.expect_held(event)
    gate.set()
    event.wait()
    t.expect_complete(earlier)
    one.verify()
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, _TYPES[command])


@suite.test(cases=axes(kind=ALLOCATED[:3], user=("copy", "kernel")))
def test_blocking_free(t: Fixture, kind: Kind, user: str) -> None:
    """clMemBlockingFreeINTEL returns only when the commands that use the memory are done."""
    source, target = Unified(t, kind, 300), Unified(t, DEVICE, 300)
    busy = keep_busy(t, t.queue)
    if user == "copy":
        _copy(t, source, target, 299)
    else:
        _add(t, source, target)
    t.queue.flush()
    assert source.allocation
    source.allocation.released = True
    t.call("clMemBlockingFreeINTEL", t.context, source.allocation)
    t.expect_complete(busy)
    target.verify()


@suite.test(cases=axes(kind=ALLOCATED[:3], sequence=range(4)), effort=20)
def test_sequence(t: Fixture, kind: Kind, sequence: int) -> None:
    """Random copies, fills and kernels leave what the model says."""
    parts, steps = [Unified(t, kind, 2048), Unified(t, DEVICE, 2048)], []
    for _ in range(40):
        source, target = parts[:: t.rng.choice((1, -1))]
        unit, size = t.rng.choice(PATTERNS[:-1]), t.rng.randint(1, 2048)
        actions: dict[str, Callable[[], Any]] = {
            f"copy {size} bytes": partial(_copy, t, source, target, size),
            f"fill with {unit} bytes": partial(
                _fill, t, target, unit, t.random_span(2048 // unit, unit)
            ),
            "launch": partial(_add, t, source, target, skip=size - 1),
            "read": target.verify,
        }
        text, action = t.rng.choice(list(actions.items()))
        steps.append(Step(f"{text}, on allocation {parts.index(target)}", action))
    t.steps(steps)
    for part in parts:
        part.verify()
