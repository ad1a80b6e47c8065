"""Sub-buffers of a large parent."""

from itertools import pairwise

from clcts.harness import Fixture, MemFlags, Tag, axes

from . import suite
from .kernels import move_bytes
from .operations import Operations, Part

KINDS = (Operations.rewrite, Operations.change_mapped, Operations.copy, Operations.kernel)


def _parent_size(t: Fixture) -> int:
    """Upstream's size, unless --elements is below its default."""
    info = t.context.info
    return min(info.max_allocation // 5, 32 * 2**20, max(2048 * t.elements, 32 * info.alignment))


def _read_write(t: Fixture) -> None:
    """Eight disjoint sub-buffers, every other one of an odd size, and two rounds of 64 steps."""
    model = t.random(_parent_size(t))
    buffer = t.buffer(MemFlags.READ_WRITE | MemFlags.COPY_HOST_PTR, holding=model)
    parent = Part("the parent", buffer, model, buffer)
    step = t.context.info.alignment
    cuts = sorted(t.rng.sample(range(len(model) // step + 1), 9))
    parts = [
        parent.cut(f"sub{number}", slice(start * step, stop * step - number % 2))
        for number, (start, stop) in enumerate(pairwise(cuts))
    ]
    operations = Operations(t, parts, t.context.queues)
    for _ in range(2):
        for _ in range(64):
            operations.step(KINDS, check=True).run()
        operations.expect(parent)


@suite.test(Tag.KHRONOS, effort=1000)
def test_sub_buffers_read_write(t: Fixture) -> None:
    """Random changes through disjoint sub-buffers show in each of them and in the parent."""
    _read_write(t)


@suite.test(Tag.KHRONOS, effort=1000)
def test_sub_buffers_read_write_dual_devices(t: Fixture) -> None:
    """The same with each step on either of two devices."""
    t.context = t.two_devices()
    _read_write(t)


@suite.test(Tag.KHRONOS, cases=axes(by=("read", "kernel")), effort=500)
def test_sub_buffers_overlapping(t: Fixture, by: str) -> None:
    """Sixteen overlapping read-only sub-buffers show what is later written to their parent."""
    data = t.random(_parent_size(t))
    parent = t.buffer(MemFlags.READ_WRITE, size=len(data))
    step = t.device.alignment
    spans = []
    for number in range(16):
        start = step * (t.rng.randrange(len(data) // step - 2) | number % 2)
        spans.append(slice(start, t.rng.randint(start + 1, len(data))))
    parts = [parent.sub_buffer(span, MemFlags.READ_ONLY) for span in spans]
    with t.scope():
        t.queue.write(parent, t.host(data))

    for part, span in zip(parts, spans, strict=True):
        with t.scope():
            seen = part
            if by == "kernel":
                seen = t.buffer(size=part.size)
                t.queue.fill(seen, t.poisoned(data[span][:1]))
                move_bytes(t, t.queue, part, seen, slice(0, part.size), 0)
            t.expect_contents(
                seen, data[span], f"the sub-buffer at {span.start}", in_bulk=seen is not part
            )
