"""On-device queues, and how a parent kernel is run."""

from collections.abc import Sequence

import numpy as np

from clcts.harness import (
    Argument,
    Array,
    Buffer,
    Event,
    Fixture,
    Info,
    Kernel,
    Numbers,
    Queue,
    QueueFlags,
    Value,
)

ON_DEVICE = QueueFlags.ON_DEVICE | QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE
DEFAULT = ON_DEVICE | QueueFlags.ON_DEVICE_DEFAULT | QueueFlags.PROFILING_ENABLE
# The specification does not say how many commands a queue holds. No test has more than a few
# dozen pending in one of the largest size, and a refusal of so few counts as a failure.
PRELUDE = """
#define QUEUE get_default_queue()
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define ONE ndrange_1D(1)
/* Takes a while, and gives x * 3^n. */
uint slowly(uint x, uint n) { for (volatile uint k = 0; k < n; k++) x *= 3; return x; }
"""
SLOW = 20000
SLOW_FACTOR = np.uint32(pow(3, SLOW, 2**32))


def device_queue(t: Fixture, mode: QueueFlags = DEFAULT, size: int = 0) -> Queue:
    """By default of the largest size. A context has one default queue, however often it asks."""
    size = size or t.query(t.device_id, Info.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE)
    listed = Numbers("cl_ulong", Value.QUEUE_PROPERTIES, mode, Info.QUEUE_SIZE, size, 0)
    queue: Queue = t.call("clCreateCommandQueueWithProperties", t.context, t.device_id, listed)
    return queue


def statuses(t: Fixture, count: int) -> Buffer:
    """For the result of each of so many work-items' calls."""
    return t.buffer(unlike=np.zeros(count, np.int32))


def expect_accepted(t: Fixture, status: Buffer) -> None:
    t.expect_contents(
        status, np.zeros(status.size // 4, np.int32), "the results of the enqueue calls"
    )


def run(
    t: Fixture,
    kernel: Kernel,
    inputs: Sequence[Array | Argument],
    before: Array,
    expected: Array,
    items: int,
    local: int | None = None,
    queue: Queue | None = None,
) -> Event:
    """The kernel's last arguments are `status`, with a word for each work-item, and `cells`. On a
    `queue` of its own, the launch has an event."""
    device_queue(t)
    given = [t.buffer(holding=x) if isinstance(x, np.ndarray) else x for x in inputs]
    status, cells = statuses(t, items), t.buffer(holding=before)
    done = (queue or t.queue).launch(
        kernel, [*given, status, cells], items, local=local, event=bool(queue)
    )
    if queue:
        queue.finish()
    expect_accepted(t, status)
    t.expect_contents(cells, expected, "what the children wrote")
    return done
