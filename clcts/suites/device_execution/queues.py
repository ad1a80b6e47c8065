"""On-device queues, several of them, the host's queues beside them, and profiling."""

from dataclasses import replace

import numpy as np

from clcts.harness import UINT, Argument, Array, Fixture, Info, Queue, QueueFlags, Source, Tag, axes

from . import suite
from .launch import (
    DEFAULT,
    ON_DEVICE,
    PRELUDE,
    SLOW,
    SLOW_FACTOR,
    device_queue,
    expect_accepted,
    run,
    statuses,
)

MOST_QUEUES = 4
MOST_LIVE_QUEUES = 1000
KERNELS = Source(
    PRELUDE
    + """
kernel void relay(queue_t a, queue_t b, queue_t c, queue_t d, uint slow, global int *status,
                  global uint *cells)
{
    global uint *cell = cells + get_global_id(0);
    clk_event_t e[3];
    queue_t all[] = {a, b, c, d}, *last = all + 2 + (slow > 0);
    status[get_global_id(0)] =
        enqueue_kernel(a, NO_WAIT, ONE, 0, NULL, &e[0], ^{ *cell = slowly(*cell, slow) + 1; });
    int s = enqueue_kernel(b, NO_WAIT, ONE, 1, e, e + 1, ^{ *cell = 3 * *cell + 2; });
    s |= enqueue_marker(c, 1, e + 1, e + 2);
    queue_t chosen = *last;
    s |= enqueue_kernel(c, NO_WAIT, ONE, 3, e, NULL, ^{
        enqueue_kernel(chosen, NO_WAIT, ONE, ^{ *cell = 3 * *cell + 3; });
    });
    for (int k = 0; k < 3; k++) release_event(e[k]);
    status[get_global_id(0)] |= s;
}

kernel void uses_default(global int *status, global uint *cell)
{
    *status = enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ *cell += 1; });
}

void level(uint depth, uint slow, global uint4 *times, global uint *cell, global int *status)
{
    clk_event_t e, gate = create_user_event();
    atomic_or(status, enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ONE, 1, &gate, &e, ^{
        *cell = slowly(*cell, slow);
        if (depth) level(depth - 1, slow, times, cell, status);
    }));
    capture_event_profiling_info(e, CLK_PROFILING_COMMAND_EXEC_TIME, times + depth);
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
    release_event(e);
}

kernel void timed_before(global uint4 *times, uint depth, uint slow, global int *status,
                         global uint *cell)
{
    *status = 0;
    level(depth, slow, times, cell, status);
}

kernel void timed_after(global uint4 *times, uint depth, uint slow, global int *status,
                        global uint *cell)
{
    clk_event_t e;
    *status = enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &e, ^{ *cell = slowly(*cell, slow); });
    *status |= enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &e, NULL, ^{
        capture_event_profiling_info(e, CLK_PROFILING_COMMAND_EXEC_TIME, times);
        release_event(e);
    });
}
"""
)


def _relayed(cells: Array) -> Array:
    return np.asarray((cells * SLOW_FACTOR + 1) * 9 + 9)


@suite.test(Tag.KHRONOS)
def test_device_info(t: Fixture) -> None:
    """The limits of on-device queues are at least the minimums, and agree with each other."""
    preferred, largest = (
        Info.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
        Info.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
    )
    t.expect_at_least(t.device_id, preferred, 16 * 1024)
    t.expect_at_least(t.device_id, largest, (64 if t.device.has("embedded") else 256) * 1024)
    t.expect_at_least(t.device_id, largest, t.query(t.device_id, preferred))
    t.expect_at_least(t.device_id, Info.DEVICE_MAX_ON_DEVICE_QUEUES, 1)
    t.expect_at_least(t.device_id, Info.DEVICE_MAX_ON_DEVICE_EVENTS, 1024)
    modes = QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueFlags.PROFILING_ENABLE
    offered = t.query(t.device_id, Info.DEVICE_QUEUE_ON_DEVICE_PROPERTIES)
    t.expect_answers(
        offered & modes == modes, "on-device queues lack profiling or out-of-order mode"
    )


def _queues(t: Fixture, default: QueueFlags = DEFAULT) -> list[Queue]:
    """The default and as many others as there may be; then those again, up to `MOST_QUEUES`."""
    count = min(t.query(t.device_id, Info.DEVICE_MAX_ON_DEVICE_QUEUES), MOST_QUEUES)
    queues = [device_queue(t, default), *(device_queue(t, ON_DEVICE) for _ in range(count - 1))]
    return [queues[n % count] for n in range(MOST_QUEUES)]


@suite.test(Tag.KHRONOS, cases=axes(mode={"default": DEFAULT, "plain": ON_DEVICE}))
def test_device_queue(t: Fixture, mode: QueueFlags) -> None:
    """As many on-device queues as the device says have the properties that they were made with."""
    t.context = t.new_context()
    largest = t.query(t.device_id, Info.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE)
    preferred = t.query(t.device_id, Info.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE)
    most = min(t.query(t.device_id, Info.DEVICE_MAX_ON_DEVICE_QUEUES), MOST_LIVE_QUEUES)
    for number in range(most):
        size = preferred - 1024 if number else largest
        own_mode = ON_DEVICE if number else mode
        with (queue := device_queue(t, own_mode, size)).retained():
            t.expect_info(queue, Info.QUEUE_PROPERTIES, own_mode)
        t.expect_in_order(
            "the size asked for, the queue's and the largest",
            size,
            t.query(queue, Info.QUEUE_SIZE),
            largest,
        )
        t.expect_info(queue, Info.QUEUE_DEVICE, t.device_id)
        t.expect_info(queue, Info.QUEUE_CONTEXT, t.context)


@suite.test(Tag.KHRONOS, cases=axes(parents=(1, 9)), effort=20)
def test_enqueue_multi_queue(t: Fixture, parents: int) -> None:
    """Queues may be arguments and be captured, and an event of one holds a child in another."""
    t.context = t.new_context()  # for a default queue that does not profile
    cells, queues = t.array(UINT, parents), _queues(t, DEFAULT ^ QueueFlags.PROFILING_ENABLE)
    run(t, t.kernel(KERNELS, "relay"), [*queues, SLOW], cells, _relayed(cells), parents)


@suite.test(Tag.KHRONOS, effort=20)
def test_host_multi_queue(t: Fixture) -> None:
    """Parents in several of the host's queues are pending together, each with its children."""
    programs = KERNELS, replace(KERNELS, options="-D ANOTHER_PROGRAM")
    kernels, queues, jobs = [t.kernel(source, "relay") for source in programs * 2], _queues(t), []
    for cells in t.array(UINT, (MOST_QUEUES, 3)):
        jobs.append((t.context.new_queue(), statuses(t, 3), t.buffer(holding=cells), cells))
    for (host, status, buffer, _), kernel, queue in zip(jobs, kernels, queues, strict=True):
        host.launch(kernel, [*[queue] * MOST_QUEUES, SLOW, status, buffer], 3)
        host.flush()
    for host, status, buffer, cells in jobs:
        host.finish()
        expect_accepted(t, status)
        t.expect_contents(buffer, _relayed(cells), "what the children wrote")


@suite.test(Tag.KHRONOS, cases=axes(order=("in_order", "event", "other_queue")), effort=20)
def test_host_queue_order(t: Fixture, order: str) -> None:
    """What follows a kernel on the host follows all of its children too."""
    kernel, queue, cells = t.kernel(KERNELS, "relay"), device_queue(t), t.array(UINT, 5)
    first = t.context.new_queue(out_of_order=order == "event")
    second = t.context.new_queue() if order == "other_queue" else first
    buffer, results = t.buffer(holding=cells), [statuses(t, 5), statuses(t, 5)]
    arguments: list[list[Argument]] = [
        [*[queue] * MOST_QUEUES, SLOW, status, buffer] for status in results
    ]

    event = first.launch(kernel, arguments[0], 5, event=True)
    first.flush()
    second.launch(kernel, arguments[1], 5, after=[event] if order != "in_order" else [])
    second.finish()

    for status in results:
        expect_accepted(t, status)
    t.expect_contents(buffer, _relayed(_relayed(cells)), "what the children wrote")


@suite.test(
    Tag.KHRONOS,
    cases=axes(capture={"after": ("after", 0), "before": ("before", 0), "nested": ("before", 8)}),
    effort=20,
)
def test_enqueue_profiling(t: Fixture, capture: tuple[str, int]) -> None:
    """A child's time to its end is within its time to completion, which covers its own child's."""
    (when, depth), cell = capture, t.array(UINT, 1)
    unset = np.full((depth + 1, 2), 2**62, np.uint64)
    kernel, times = t.kernel(KERNELS, f"timed_{when}"), t.buffer(holding=unset)
    model = cell * np.uint32(pow(int(SLOW_FACTOR), depth + 1, 2**32))
    start = t.clock()
    host = t.context.new_queue(profiling=True)
    parent = run(t, kernel, [times, depth, SLOW], cell, model, 1, queue=host)
    longest, got = t.clock() - start + 10**9, t.read(times, unset)
    ends = [t.query(parent, Info[f"PROFILING_COMMAND_{x}"]) for x in ("END", "COMPLETE")]
    t.expect_in_order("the parent's end and its completion", *ends)
    inner, is_fine = 0, t.query(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION) <= 1000
    for at in range(0, len(got), 16):
        end, complete = t.number(got[at : at + 8]), t.number(got[at + 8 : at + 16])
        t.expect_in_order(
            "the times to the end and to completion, and a second more than the host's",
            end,
            complete,
            longest,
        )
        t.expect_in_order("the times to completion of a child and of its parent", inner, complete)
        if is_fine:
            t.expect_in_order("1 ns and the time that a slow child took", 1, end)
        inner = complete
    if depth and is_fine:
        t.expect_in_order("1 ns and the time that eight slow descendants took", 1, complete - end)


@suite.test(effort=20)
def test_parent_completes_after_children(t: Fixture) -> None:
    """On the host, a parent's time of completion covers those of its descendants."""
    kernel, queue = t.kernel(KERNELS, "timed_before"), t.context.new_queue(profiling=True)
    device_queue(t)
    unset = np.full((4, 2), 2**62, np.uint64)
    times, status = t.buffer(holding=unset), statuses(t, 1)
    arguments: list[Argument] = [times, 3, 50 * SLOW, status, t.buffer(holding=t.array(UINT, 1))]
    event = queue.launch(kernel, arguments, 1, event=True)
    event.wait()
    expect_accepted(t, status)
    end, complete = (t.query(event, Info[f"PROFILING_COMMAND_{x}"]) for x in ("END", "COMPLETE"))
    slack = 2 * t.query(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION)
    child = t.number(t.read(times, unset)[-8:])
    t.expect_in_order("the parent's end and its completion", end, complete)
    t.expect_in_order(
        "the child's time and the parent's wait for it", child, complete - end + slack
    )


@suite.test(Tag.VALIDATION, effort=100)
def test_no_default_queue(t: Fixture) -> None:
    """Without a default queue an enqueue to it fails; once there is one, the same kernel works."""
    t.context = t.new_context()
    kernel, cell = t.kernel(KERNELS, "uses_default"), t.array(UINT, 1)
    status, buffer = t.buffer(holding=np.zeros(1, np.int32)), t.buffer(holding=cell)
    t.queue.launch(kernel, [status, buffer], 1)
    t.expect_in_order("1 and the call's result, as unsigned", 1, t.number(t.read(status, cell)))
    t.expect_contents(buffer, cell, "the cell of the child that must not run")
    run(t, kernel, [], cell, cell + 1, 1)
