"""Enqueues that must fail, and a child that must be terminated."""

import numpy as np

from clcts.harness import UINT, Fixture, KernelSet, Source, Tag

from . import suite
from .launch import PRELUDE, device_queue, run, statuses

FAILING = Source(
    PRELUDE
    + """
kernel void parent(global int *status, global uint *cell)
{
    clk_event_t gate = create_user_event();
    *status = enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &gate, NULL, ^{ *cell += 1; });
    set_user_event_status(gate, -5);
    release_event(gate);
}"""
)


@suite.test(Tag.VALIDATION, throwaway=True, effort=100)
def test_failed_user_event(t: Fixture) -> None:
    """A child that waits for a failed user event is terminated, and so its parent has an error."""
    device_queue(t)
    arguments = [statuses(t, 1), t.buffer(holding=t.array(UINT, 1))]
    event = t.queue.launch(t.kernel(FAILING, "parent"), arguments, 1, event=True)
    t.queue.flush()
    t.expect_terminated(event)


# Calls that must fail. `e` holds a valid event, and `none` is 0.
REFUSED = {
    "null_queue": "enqueue_kernel(nowhere, NO_WAIT, ONE, BLOCK)",
    "count_without_list": "enqueue_kernel(QUEUE, NO_WAIT, ONE, none + 1, NULL, NULL, BLOCK)",
    "list_without_count": "enqueue_kernel(QUEUE, NO_WAIT, ONE, none, e, NULL, BLOCK)",
    "null_event": "(e[1] = CLK_NULL_EVENT, enqueue_kernel(QUEUE, NO_WAIT, ONE, 2, e, NULL, BLOCK))",
    "no_local_memory": "enqueue_kernel(QUEUE, NO_WAIT, ONE, ^(local void *p) { *cell += 1; "
    "}, none)",
    "uneven_groups": "enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(none + 3, 2), BLOCK)",
    "marker_on_null_queue": "enqueue_marker(nowhere, 1, e, e + 1)",
    "marker_without_list": "enqueue_marker(QUEUE, none + 1, NULL, e + 1)",
    "marker_without_count": "enqueue_marker(QUEUE, none, e, e + 1)",
}
REFUSALS = KernelSet(
    """
kernel void $name(uint none, global int *status, global uint *cell)
{
    clk_event_t e[2];
    *e = create_user_event();
    queue_t nowhere = CLK_NULL_QUEUE;
    set_user_event_status(*e, CL_COMPLETE);
    *status = enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, e, NULL, ^{ cell[1] += 1; });
    cell[2] = $call != CLK_SUCCESS;
    release_event(*e);
}""",
    prelude=PRELUDE + "#define BLOCK ^{ *cell += 1; }\n",
    options="-cl-uniform-work-group-size",
    per_build=1,
    call=REFUSED,
)


@suite.test(Tag.VALIDATION, cases=REFUSALS.axes, effort=20)
def test_enqueue_errors(t: Fixture, call: str) -> None:
    """An invalid enqueue fails and runs nothing, beside a valid one that runs."""
    cells = t.array(UINT, 3) | 2
    run(
        t,
        t.kernel(*REFUSALS[call]),
        [0],
        cells,
        np.array([cells[0], cells[1] + 1, 1], np.uint32),
        1,
    )
