"""Tasks, local sizes, empty ranges and native kernels."""

import itertools

import numpy as np

from clcts.harness import (
    GRID_MACROS,
    HOST_FLAGS,
    NATIVE_COPY,
    POINTER_SIZE,
    Arguments,
    Buffer,
    Command,
    Event,
    Fixture,
    Grid,
    Handles,
    Info,
    MemFlags,
    Queue,
    Relay,
    Source,
    Tag,
    Waits,
    axes,
    sizes,
    uints,
)

from . import suite

COUNTING = Source("""
kernel void count(global uint *out)
{
    atomic_add(out, 1);
    atomic_max(out + 1, (uint)(get_work_dim() * 100 + get_global_size(0) * 10 + get_local_size(0)));
}
""")
HINTED = Source(f"""{GRID_MACROS}
#define IDS(d) (uint4)(get_global_id(d), get_local_id(d), get_local_size(d), get_num_groups(d))
kernel __attribute__((work_group_size_hint(4, 2, 1))) void hinted(global uint4 *out)
{{
    out[3 * ITEM] = IDS(0), out[3 * ITEM + 1] = IDS(1), out[3 * ITEM + 2] = IDS(2);
}}
""")
EMPTY: dict[str, tuple[int, ...] | int] = {
    **{f"null_{count}d": count for count in (1, 2, 3)},
    **{
        "x".join(map(str, sides)): sides
        for count in (1, 2, 3)
        for sides in itertools.product((0, 3), repeat=count)
        if not all(sides)
    },
}


@suite.test(Tag.KHRONOS)
def test_enqueue_task(t: Fixture) -> None:
    """A task is one item, in one group and one dimension."""
    t.queue.task(t.kernel(COUNTING, "count"), [out := t.buffer(holding=uints([0, 0]))])
    t.expect_numbers(t.read(out, uints([1, 111])), [1, 111], "the count of items, and their shape")


@suite.test(Tag.KHRONOS, cases=axes(local=(1, 2, 8, 64, 1024)))
def test_execute_kernel_local_sizes(t: Fixture, local: int) -> None:
    """A range gives the same result in groups of any size that the kernel allows."""
    relay = Relay(t)
    group = t.group_size(relay.kernel, dividing=len(relay.model), most=local)
    t.queue.launch(relay.kernel, [relay.buffer, 5], len(relay.model), local=group)
    t.expect_contents(relay.buffer, relay.model * 3 + 5)


def _expect_ids(t: Fixture, grid: Grid, offset: tuple[int, ...]) -> None:
    names = "global_id", "local_id", "local_size", "num_groups"
    model = np.stack([grid.answers(name, offset) for name in names], axis=2)
    with t.scope():
        out = t.buffer(unlike=model)
        t.queue.launch(
            t.kernel(HINTED, "hinted"), [out], grid.items, local=grid.local, offset=offset
        )
        t.expect_contents(out, model, f"the ids in groups of {grid.local} from {offset or 0}")


@suite.test(effort=100)
def test_hinted_local_size(t: Fixture) -> None:
    """A kernel runs in groups of the size that it hints at and of others in turn, at any offset."""
    for local, offset in itertools.product([(4, 2), (2, 4), (4, 1), (4, 2)], [(), (3, 5)]):
        _expect_ids(t, t.grid(t.kernel(HINTED, "hinted"), local, (3, 2)), offset)


@suite.test(cases=axes(axis=range(3)), effort=50)
def test_ids_in_many_groups(t: Fixture, axis: int) -> None:
    """Ids and counts are the whole range's, though a driver may split more than 65535 groups."""
    local, groups = [1, 1, 1], [1, 1, 1]
    local[axis], groups[axis] = 2, t.bounded(66_000)
    _expect_ids(t, t.grid(t.kernel(HINTED, "hinted"), local, groups), (7, 8, 9))


def _launch_nothing(
    t: Fixture, queue: Queue, size: tuple[int, ...] | int, after: Waits
) -> tuple[Event, Buffer]:
    kernel, out = (
        t.kernel(COUNTING, "count"),
        t.buffer(MemFlags.COPY_HOST_PTR, holding=uints([0, 0])),
    )
    kernel.set_arguments([out])
    shape = (
        (size, None, None, None) if isinstance(size, int) else (len(size), None, sizes(*size), None)
    )
    return queue.enqueue("clEnqueueNDRangeKernel", (kernel, *shape), after, True), out


@suite.test(
    Tag.KHRONOS,
    cases=axes(size=EMPTY, queue={"in_order": False, "out_of_order": True}),
    needs=["opencl_2_1"],
)
def test_zero_sized_enqueue(t: Fixture, size: tuple[int, ...] | int, queue: bool) -> None:
    """An empty range waits for its list, runs nothing, and has the event of a kernel."""
    own = t.context.new_queue(out_of_order=queue)
    free = _launch_nothing(t, own, size, ())
    held = _launch_nothing(t, own, size, [gate := t.context.user_event()])
    own.flush()
    t.expect_held(held[0])
    gate.set()
    for event, out in free, held:
        event.wait()
        t.expect_complete(event)
        t.expect_info(event, Info.EVENT_COMMAND_TYPE, Command.NDRANGE_KERNEL)
        t.expect_contents(out, uints([0, 0]))


@suite.test(cases=axes(size={"null": 1, "zero": (3, 0)}), needs=["opencl_2_1"])
def test_empty_range_waits(t: Fixture, size: tuple[int, ...] | int) -> None:
    """An empty range waits for its list, and so does whatever waits for it."""
    relay, gate, other = Relay(t), t.context.user_event(), t.context.new_queue()
    event, _ = _launch_nothing(t, other, size, [gate])
    later = relay.turn(after=[event])
    other.flush()
    t.queue.flush()
    t.expect_held(later)
    gate.set()
    relay.verify()


def native_copy(t: Fixture, source: Buffer, target: Buffer) -> Arguments:
    """The arguments of clEnqueueNativeKernel for a copy, by their names."""
    t.need("native_kernels")
    memory = t.host(np.array([0, 0, source.size], np.uintp))
    places = [memory[at : at + POINTER_SIZE] for at in (0, POINTER_SIZE)]
    for place, buffer in zip(places, (source, target), strict=True):
        place.add_address(buffer)
    return {
        "user_func": NATIVE_COPY,
        "args": memory,
        "cb_args": len(memory),
        "num_mem_objects": 2,
        "mem_list": Handles([source, target]),
        "args_mem_loc": Handles(places, "const void *"),
    }


@suite.test(Tag.KHRONOS)
def test_native_kernel(t: Fixture) -> None:
    """A host function is given pointers to the contents of its buffers."""
    data = t.random(4099)
    source, target = t.buffer(holding=data), t.buffer(unlike=data)
    t.queue.enqueue("clEnqueueNativeKernel", [*native_copy(t, source, target).values()])
    t.expect_contents(target, data)


@suite.test(cases=axes(on=("buffers", "sub_buffers"), flags=HOST_FLAGS))
def test_native_kernel_waits(t: Fixture, on: str, flags: MemFlags) -> None:
    """A native kernel waits, sees what was written meanwhile, and has a copy of its arguments."""
    start = t.device.alignment if on == "sub_buffers" else 0
    data, model = t.random(start + 500), t.random(start + 500)
    whole = [t.buffer(flags, unlike=data), t.buffer(flags, holding=model)]
    source, target = (x.sub_buffer(slice(start, start + 500)) if start else x for x in whole)
    arguments, gate, other = (
        native_copy(t, source, target),
        t.context.user_event(),
        t.context.new_queue(),
    )
    fed = other.write(whole[0], t.host(data), blocking=False, after=[gate])
    event = t.queue.enqueue("clEnqueueNativeKernel", [*arguments.values()], [fed], True)
    arguments["args"].store(np.zeros(3, np.uintp))
    t.expect_held(event)
    gate.set()
    other.flush()
    model[start:] = data[start:]
    t.expect_contents(whole[1], model)
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, Command.NATIVE_KERNEL)
