"""Objects of one context are refused in another."""

from clcts.harness import POINTER_SIZE, Error, Fixture, Handles, MemFlags, Relay, Tag, axes
from clcts.harness.support import sections

from . import suite


@suite.test(Tag.VALIDATION, cases=axes(foreign=("queue", "buffer", "event")), effort=100)
def test_launch_across_contexts_errors(t: Fixture, foreign: str) -> None:
    """A kernel is not launched on another context's queue, or with its buffer or event."""
    relay, other = Relay(t), t.new_context()
    relay.go_round([t.queue])
    if foreign == "buffer":
        buffer, call = other.buffer(MemFlags.NONE, 4096), "clSetKernelArg"
        t.need("opencl_3_1")
        also = [Error.INVALID_MEM_OBJECT]  # the buffer is not valid for the argument either
        with t.expect_error(Error.INVALID_CONTEXT, call, sections.KERNEL_ARGUMENTS, also=also):
            t.call(call, relay.kernel, 0, POINTER_SIZE, Handles([buffer]))
        return
    (done := other.queue.marker()).wait()
    with t.expect_error(Error.INVALID_CONTEXT, "clEnqueueNDRangeKernel", sections.EXECUTING):
        relay.turn(other.queue) if foreign == "queue" else relay.turn(after=[done])
