"""Reads, writes, copies and maps at random places. The `buffers` suite has them in full."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np

from clcts.harness import (
    HOST_FLAGS,
    UINT,
    Error,
    Fixture,
    Layout,
    MapFlags,
    MemFlags,
    MemType,
    Shape,
    Source,
    Step,
    Tag,
    Triple,
    axes,
)

from . import suite

IMMUTABLE = MemFlags.IMMUTABLE_EXT | MemFlags.USE_HOST_PTR
HOST_POINTERS = {name: HOST_FLAGS[name] for name in ("use_host_ptr", "copy_host_ptr")}
DOUBLING = Source("""
kernel void twice(global const uint *from, global uint *to)
{
    to[get_global_id(0)] = 2 * from[get_global_id(0)];
}""")


def _writing(t: Fixture, flags: MemFlags, call: str) -> AbstractContextManager[object]:
    if flags != IMMUTABLE:
        return nullcontext()
    return t.expect_error(Error.INVALID_OPERATION, call, "cl_ext_immutable_memory_objects")


@suite.test(Tag.KHRONOS, cases=axes(flags=HOST_POINTERS, by=("command", "kernel")))
def test_arraycopy(t: Fixture, flags: MemFlags, by: str) -> None:
    """A command and a kernel each get the data that a buffer was made from."""
    data = t.array(UINT, t.elements)
    model = data if by == "command" else 2 * data
    source, target = t.buffer(flags, holding=data), t.buffer(unlike=model)
    if by == "command":
        t.queue.copy(source, target)
    else:
        t.queue.launch(t.kernel(DOUBLING, "twice"), [source, target], len(data))
    t.expect_contents(target, model)


def _array_test(name: str, flags: MemFlags, *needs: str) -> None:
    @suite.test(Tag.KHRONOS, name=f"test_{name}", needs=needs, effort=20)
    def test(t: Fixture) -> None:
        """Writes to random ranges change just those, unless the buffer is immutable."""
        model = t.random(4 * t.elements).copy()
        buffer = t.buffer(flags, holding=model)

        def write(span: slice, read: slice) -> None:
            data = t.random(span.stop - span.start)
            with _writing(t, flags, "clEnqueueWriteBuffer"):
                t.queue.write(buffer, t.host(data), span.start)
                model[span] = data
            t.expect_contents(buffer, model[read], offset=read.start)

        spans = [(t.random_span(len(model)), t.random_span(len(model))) for _ in range(50)]
        t.steps([Step(f"write {a}, read {b}", partial(write, a, b)) for a, b in spans])
        t.expect_contents(buffer, model)


def _layout(t: Fixture, extent: Triple, region: Triple) -> Layout:
    x, y, z = (t.rng.randint(0, whole - part) for whole, part in zip(extent, region, strict=True))
    return Layout((x, y, z), extent[0], extent[0] * extent[1])


def _rect_test(name: str, flags: MemFlags, *needs: str) -> None:
    @suite.test(Tag.KHRONOS, name=f"test_{name}", needs=needs, effort=20)
    def test(t: Fixture) -> None:
        """Boxes move between buffers of different pitches, unless the target is immutable."""
        extents: list[Triple] = [(41, 23, 9), (64, 16, 12), (29, 37, 8)]
        models = [t.random(x * y * z).copy() for x, y, z in extents]
        buffers = [t.buffer(flags, holding=model) for model in models]

        def move(verb: str, a: int, start: Layout, b: int, to: Layout, region: Triple) -> None:
            if verb == "read":
                host, model = t.host(models[b]), models[b].copy()
                t.queue.read_rect(buffers[a], start, host, to, region)
                to.view(model, region)[:] = start.view(models[a], region)
                t.expect_equal(host, model, "the host array")
                return
            with _writing(t, flags, f"clEnqueue{verb.title()}BufferRect"):
                if verb == "copy":
                    t.queue.copy_rect(buffers[a], start, buffers[b], to, region)
                else:
                    t.queue.write_rect(buffers[b], to, t.host(models[a]), start, region)
                to.view(models[b], region)[:] = start.view(models[a], region)

        steps = []
        for verb in ("read", "write", "copy") * 20:
            a, b = t.rng.sample(range(len(extents)), 2)
            region = t.rng.randint(1, 29), t.rng.randint(1, 16), t.rng.randint(1, 8)
            words = (
                verb,
                a,
                _layout(t, extents[a], region),
                b,
                _layout(t, extents[b], region),
                region,
            )
            steps.append(Step(" ".join(map(str, words)), partial(move, *words)))
        t.steps(steps)
        for buffer, model in zip(buffers, models, strict=True):
            t.expect_contents(buffer, model)


_array_test("arrayreadwrite", MemFlags.NONE)
_array_test("immutable_arrayreadwrite", IMMUTABLE, "cl_ext_immutable_memory_objects")
_rect_test("bufferreadwriterect", MemFlags.USE_HOST_PTR)
_rect_test("immutable_bufferreadwriterect", IMMUTABLE, "cl_ext_immutable_memory_objects")


@suite.test(Tag.KHRONOS, cases=axes(flags=HOST_FLAGS), effort=20)
def test_enqueue_map_buffer(t: Fixture, flags: MemFlags) -> None:
    """Each map of a random range shows what earlier maps wrote."""
    model = t.random(t.elements).copy()
    buffer = t.buffer(flags, holding=model)

    def change(span: slice) -> None:
        mapping = t.queue.map(buffer, MapFlags.READ | MapFlags.WRITE, span)
        t.expect_equal(mapping.memory, model[span], "the mapped range")
        model[span] = data = t.random(span.stop - span.start)
        mapping.memory.store(data)
        mapping.unmap()

    spans = [t.random_span(len(model)) for _ in range(128)]
    t.steps([Step(f"map {span}", partial(change, span)) for span in spans])
    t.expect_contents(buffer, model)


@suite.test(Tag.KHRONOS, cases=axes(flags=HOST_POINTERS, kind=("buffer", "image")))
def test_hostptr(t: Fixture, flags: MemFlags, kind: str) -> None:
    """A map of an object that uses host memory shows each new result."""
    shape = Shape(MemType.IMAGE2D, 37, 19)
    first, second, old = t.array(UINT, (3, shape.size // 4))
    if kind == "image":
        target = t.image(shape, old, MemFlags.USE_HOST_PTR)
        for data in first, second:
            t.queue.copy_image(t.image(shape, data, flags), target)
            mapping = t.queue.map_image(target, MapFlags.READ)
            for mapped, packed in mapping.rows:
                t.expect_equal(mapped, data.view(np.uint8)[packed], "the mapped image")
            mapping.unmap()
        return
    sums = t.buffer(MemFlags.USE_HOST_PTR, holding=old)
    for data in first, second:
        source = t.buffer(flags, holding=data)
        t.queue.launch(t.kernel(DOUBLING, "twice"), [source, sums], len(data))
        mapping = t.queue.map(sums, MapFlags.READ)
        t.expect_equal(mapping.memory, 2 * data, "the mapped buffer")
        mapping.unmap()
