"""Sub-groups of one work-group that go different ways."""

import numpy as np

from clcts.harness import UINT, Fixture, HostMemory, Source, Tag

from . import PIPES, suite
from .ends import DONE, IDLE, PENDING, PRELUDE, REFUSED, WRONG, End
from .forms import ENDS, SUB_GROUP, need_sub_groups
from .serial import Serial

_ODD_ONES_REST = """\
    if (get_sub_group_id() % 2) {
        status[i] = IDLE;
        return;
    }
    uint outcome"""

KERNELS = Source(
    PRELUDE + SUB_GROUP.text(UINT).replace("    uint outcome", _ODD_ONES_REST),
    needs=SUB_GROUP.needs,
)


def _count(statuses: HostMemory, status: int) -> int:
    return int(np.count_nonzero(statuses.data.view(np.uint32) == status))


@suite.test(Tag.KHRONOS, needs=(*PIPES, "subgroups"), family="pipes by sub-group")
def test_pipe_subgroups_divergence(t: Fixture) -> None:
    """When only even-numbered sub-groups write and read, exactly their packets arrive."""
    need_sub_groups(t)
    kernels = [t.kernel(KERNELS, f"{end}_sub_group") for end in ENDS]
    local = t.group_size(*kernels, dividing=t.elements)
    pipe, data = t.pipe(UINT.size, t.elements), t.random(t.elements, UINT)
    writer, reader = (
        End(t, kernel, [pipe], packets, t.elements, local=local, together=local, extra=[0])
        for kernel, packets in zip(
            kernels, (t.buffer(holding=data), t.buffer(unlike=data)), strict=True
        )
    )

    writer.start()
    accepted = writer.statuses()
    if not _count(accepted, IDLE) and not _count(accepted, PENDING):
        t.skip("a work-group has only one sub-group")
    active = t.elements - _count(accepted, IDLE)
    t.expect_count(accepted, DONE, active, "writes that succeeded")

    # The two kernels need not be split into sub-groups alike, so the readers may be fewer or more.
    reader.start()
    received = reader.statuses(active)
    t.expect_count(received, WRONG, 0, "reads with a result that is not allowed")
    t.expect_count(received, PENDING, 0, "readers that did not run")
    if t.elements - _count(received, IDLE) <= active:
        t.expect_count(received, REFUSED, 0, "reads that were refused")
    got = t.read(reader.packets, data)
    left = active - _count(received, DONE)
    if left <= 0:
        t.expect_packets(got, data, UINT, accepted=accepted, received=received)
        return
    read = got.data.view(np.uint32)[received.data.view(np.uint32) == DONE]
    sent = data.view(np.uint32)[accepted.data.view(np.uint32) == DONE]
    t.expect_that(bool(np.isin(read, sent).all()), "a packet was read that nobody wrote")
    Serial(t, pipe).expect_counts(left, t.elements)
