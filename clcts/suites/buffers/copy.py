"""Copies between buffers, and inside one."""

from clcts.harness import HOST_FLAGS, INT, Error, Fixture, MemFlags, Tag, axes
from clcts.harness.support import sections

from . import suite
from .immutable import IMMUTABLE_FLAGS
from .placement import PLACES, Place

FLAGS = {**HOST_FLAGS, **IMMUTABLE_FLAGS}
SIZES = ("n", *(f"random_{number}" for number in range(8)))


@suite.test(Tag.KHRONOS, cases=axes(size=SIZES, source=FLAGS, target=FLAGS))
def test_buffer_copy(t: Fixture, size: str, source: MemFlags, target: MemFlags) -> None:
    """A whole copy gives the target the source's contents, and leaves the source alone."""
    length = INT.size * (t.elements if size == "n" else t.rng.randint(2, 131072))
    _copy(t, source, target, length, slice(0, length), 0)


@suite.test(Tag.KHRONOS, cases=axes(range=range(8), source=FLAGS, target=FLAGS))
def test_buffer_partial_copy(t: Fixture, range: int, source: MemFlags, target: MemFlags) -> None:
    """A partial copy changes exactly its range. Odd-numbered ranges start and end at any byte."""
    unit = 1 if range % 2 else INT.size
    length = INT.size * t.elements
    span = t.random_span(length // unit, unit, least=8)
    to = unit * t.rng.randint(0, (length - span.stop + span.start) // unit)
    _copy(t, source, target, length, span, to)


def _copy(
    t: Fixture, source: MemFlags, target: MemFlags, length: int, span: slice, to: int
) -> None:
    if MemFlags.IMMUTABLE_EXT in source | target:
        t.need("cl_ext_immutable_memory_objects")
    data, before = t.random(length), t.random(length)
    changed = slice(to, to + span.stop - span.start)
    before[changed] = ~data[span]
    origin, destination = t.buffer(source, holding=data), t.buffer(target, holding=before)

    expected = before.copy()
    if MemFlags.IMMUTABLE_EXT in target:
        with t.expect_error(
            Error.INVALID_OPERATION, "clEnqueueCopyBuffer", sections.BUFFER_TRANSFERS
        ):
            t.queue.copy(origin, destination, span, to)
    else:
        t.queue.copy(origin, destination, span, to)
        expected[changed] = data[span]

    t.expect_contents(destination, expected, "the target", before=before, span=changed)
    t.expect_contents(origin, data, "the source")


@suite.test(cases=axes(to=("just_after", "just_before", "far"), size=(1, 61, 4099), place=PLACES))
def test_buffer_copy_within(t: Fixture, to: str, size: int, place: Place) -> None:
    """A copy inside one buffer works when the ranges touch but do not overlap."""
    placed = place.make(t, 4 * size + 7)
    span = slice(size + 1, 2 * size + 1)
    at = {"just_after": span.stop, "just_before": 1, "far": 3 * size + 7}[to]
    t.queue.write(placed.buffer, t.poisoned(placed.model[span]), at)

    t.queue.copy(placed.buffer, placed.buffer, span, at)

    placed.expect_changed(slice(at, at + size), placed.model[span].copy())


@suite.test(cases=axes(flags=HOST_FLAGS))
def test_sub_buffers_copy_between_siblings(t: Fixture, flags: MemFlags) -> None:
    """A copy between neighbouring sub-buffers of one parent lands at the target's origin."""
    step = t.device.alignment
    before = t.random(8 * step)
    parent = t.buffer(flags, holding=before)
    first, second = slice(step, 4 * step), slice(4 * step, 7 * step)

    t.queue.copy(parent.sub_buffer(first), parent.sub_buffer(second))

    expected = before.copy()
    expected[second] = before[first]
    t.expect_contents(parent, expected, "the parent", before=before, span=second)
