"""Reads, writes, copies and maps at random places. The `buffers` suite has them in full."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from clcts.harness import (
    HOST_FLAGS,
    TAKES_HOST,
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
    sizes,
)
from clcts.harness.support import with_axis

from . import suite

IMMUTABLE = MemFlags.IMMUTABLE_EXT | MemFlags.USE_HOST_PTR
HOST_POINTERS = {name: HOST_FLAGS[name] for name in ("use_host_ptr", "copy_host_ptr")}
DOUBLING = Source("""
kernel void twice(global const uint *from, global uint *to)
{
    to[get_global_id(0)] = 2 * from[get_global_id(0)];
}""")


def _writing(t: Fixture, flags: MemFlags, call: str) -> AbstractContextManager[object]:
    if not flags & MemFlags.IMMUTABLE_EXT:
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


def _defaulted(t: Fixture, layout: Layout, region: Triple) -> Layout:
    """With 0 for one pitch or for both. The box then ends no later."""
    rows = layout.slice_pitch // layout.row_pitch
    pitches = [(0, 0), (layout.row_pitch, 0), (0, rows * region[0])]
    return Layout(layout.origin, *t.rng.choice(pitches))


def _apart(t: Fixture, extent: Triple, region: Triple) -> tuple[Layout, Layout, Triple]:
    """Two boxes in one buffer, which lie in different halves of one axis, and their size."""
    axis = t.rng.randrange(3)
    half = extent[axis] // 2
    region = with_axis(region, axis, min(region[axis], half))
    starts = [at + t.rng.randint(0, half - region[axis]) for at in t.rng.sample([0, half], 2)]
    first, second = (
        replace(layout := _layout(t, extent, region), origin=with_axis(layout.origin, axis, start))
        for start in starts
    )
    return first, second, region


def _rect_test(name: str, flags: MemFlags, *needs: str) -> None:
    @suite.test(Tag.KHRONOS, name=f"test_{name}", needs=needs, effort=20)
    def test(t: Fixture) -> None:
        """Boxes move between and within buffers, at any pitches, unless the target is immutable."""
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

        def step(verb: str, way: str) -> Step:
            a, b = t.rng.sample(range(len(extents)), 2)
            region = t.rng.randint(1, 29), t.rng.randint(1, 16), t.rng.randint(1, 8)
            start, to = (_layout(t, extents[n], region) for n in (a, b))
            if way == "defaults":
                start, to = (_defaulted(t, layout, region) for layout in (start, to))
            elif way == "within":
                b, (start, to, region) = a, _apart(t, extents[a], region)
            words = verb, a, start, b, to, region
            return Step(" ".join(map(str, words)), partial(move, *words))

        verbs = "read", "write", "copy"
        steps = [step(verb, way) for way in ("given", "given", "defaults") for verb in verbs * 10]
        t.steps([*steps, *(step("copy", "within") for _ in range(10))])
        for buffer, model in zip(buffers, models, strict=True):
            t.expect_contents(buffer, model)


_array_test("arrayreadwrite", MemFlags.NONE)
_array_test("immutable_arrayreadwrite", IMMUTABLE, "cl_ext_immutable_memory_objects")
_rect_test("bufferreadwriterect", MemFlags.USE_HOST_PTR)
_rect_test("immutable_bufferreadwriterect", IMMUTABLE, "cl_ext_immutable_memory_objects")


IMMUTABLE_FLAGS = {
    f"immutable_{name}": flags | MemFlags.IMMUTABLE_EXT
    for name, flags in HOST_FLAGS.items()
    if flags & TAKES_HOST
}


@suite.test(Tag.KHRONOS, cases=axes(flags=HOST_FLAGS | IMMUTABLE_FLAGS), effort=20)
def test_enqueue_map_buffer(t: Fixture, flags: MemFlags) -> None:
    """Each map of a random range shows what earlier maps wrote. An immutable buffer refuses it."""
    model = t.random(t.elements).copy()
    buffer = t.buffer(flags, holding=model)

    def change(span: slice) -> None:
        with _writing(t, flags, "clEnqueueMapBuffer"):
            mapping = t.queue.map(buffer, MapFlags.READ | MapFlags.WRITE, span)
            t.expect_equal(mapping.memory, model[span], "the mapped range")
            model[span] = data = t.random(span.stop - span.start)
            mapping.memory.store(data)
            mapping.unmap()

    spans = [t.random_span(len(model)) for _ in range(128)]
    t.steps([Step(f"map {span}", partial(change, span)) for span in spans])
    t.expect_contents(buffer, model)


def _image_in_host_memory(t: Fixture, flags: MemFlags) -> None:
    shape = Shape(MemType.IMAGE2D, 37, 19)
    old, first, second, third = t.array(UINT, (4, shape.size // 4))
    target = t.image(shape, old, MemFlags.USE_HOST_PTR)
    assert target.host

    t.queue.copy_image(t.image(shape, first, flags), target)
    mapping = t.queue.map_image(target, MapFlags.READ)
    for mapped, packed in mapping.rows:
        t.expect_equal(mapped, first.view(np.uint8)[packed], "the mapped image")
    mapping.unmap()

    t.queue.copy_image(t.image(shape, second, flags), target)
    whole = t.queue, target, True, MapFlags.READ, sizes(0, 0, 0), sizes(*shape.region)
    mapping = t.call("clEnqueueMapImage", *whole, t.output(), None, 0, None, None)
    t.expect_equal(target.host, second, "the host's array, in a map without a slice pitch")
    mapping.unmap()

    t.queue.copy_image(t.image(shape, third, flags), target)
    t.queue.finish()
    t.queue.read_image(target, target.host, pitches=(shape.byte_region[0], 0))
    t.expect_equal(target.host, third, "the host's array, after a read into it")


def _buffer_in_host_memory(t: Fixture, flags: MemFlags) -> None:
    old, first, second = t.array(UINT, (3, 2812))
    sums = t.buffer(MemFlags.USE_HOST_PTR, holding=old)
    assert sums.host
    for data in first, second:
        source = t.buffer(flags, holding=data)
        t.queue.launch(t.kernel(DOUBLING, "twice"), [source, sums], len(data))
        mapping = t.queue.map(sums, MapFlags.READ)
        t.expect_equal(mapping.memory, 2 * data, "the mapped buffer")
        t.expect_address(mapping.memory, sums.host, "the map")
        mapping.unmap()


IN_HOST_MEMORY = {"buffer": _buffer_in_host_memory, "image": _image_in_host_memory}


@suite.test(Tag.KHRONOS, cases=axes(flags=HOST_POINTERS, kind=list(IN_HOST_MEMORY)))
def test_hostptr(t: Fixture, flags: MemFlags, kind: str) -> None:
    """A map of an object that uses host memory shows each new result, in that memory."""
    IN_HOST_MEMORY[kind](t, flags)
