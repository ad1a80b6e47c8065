"""Sizes, pitches and offsets that are equal to each other, on which drivers choose fast paths."""

import itertools
from collections.abc import Callable
from functools import partial

from clcts.harness import Bytes, Fixture, Layout, MemFlags, Step, Triple, axes

from . import suite
from .edges import PUTS, TAKES
from .placement import PLACES, RARER_PLACES, Place
from .rects import MEANS

# Any two of these are often equal, and one is often the product of two others.
FEW = (1, 2, 4, 8)
PITCHES = (*FEW, 16)
RECTANGLES = 120
SIZE = 2048


def _move(t: Fixture, by: str, region: Triple, source: Layout, target: Layout) -> None:
    data, before = t.random(SIZE), t.random(SIZE)
    target.view(before, region)[:] = ~source.view(data, region)
    expected = before.copy()
    target.view(expected, region)[:] = source.view(data, region)
    what, made = f"after a {by} of {region} from {source} to {target}", MemFlags.COPY_HOST_PTR
    with t.scope():
        if by == "read":
            host = t.host(before)
            t.queue.read_rect(t.buffer(made, holding=data), source, host, target, region)
            return t.expect_equal(host, expected, f"{what}, the host array", before=before)
        buffer = t.buffer(made, holding=before)
        if by == "write":
            t.queue.write_rect(buffer, target, t.host(data), source, region)
        else:
            t.queue.copy_rect(t.buffer(made, holding=data), source, buffer, target, region)
        t.expect_contents(buffer, expected, f"{what}, the buffer", before=before)


RECTS = {
    "pitch_is_height": ((3, 16, 1), Layout((0, 0, 0), 16), Layout((0, 0, 0), 16)),
    "pitch_is_depth": ((3, 2, 8), Layout((0, 0, 0), 8), Layout((0, 0, 0), 8)),
    "one_slice_to_default": ((5, 4, 1), Layout((0, 0, 0), 9), Layout()),
    "one_slice_from_default": ((5, 4, 1), Layout(), Layout((0, 0, 0), 9)),
    "only_rows_are_tight": ((4, 4, 4), Layout((0, 0, 0), 4, 32), Layout((0, 0, 0), 4, 32)),
    "only_slices_are_alike": ((4, 4, 2), Layout((0, 0, 0), 4, 32), Layout((0, 0, 0), 8, 32)),
}


@suite.test(cases=axes(by=MEANS, rect=RECTS))
def test_buffer_rect_nearly_flat(t: Fixture, by: str, rect: tuple[Triple, Layout, Layout]) -> None:
    """A rectangle that could be mistaken for one run of bytes moves row by row."""
    _move(t, by, *rect)


def _layout(t: Fixture, region: Triple, like: Layout | None = None) -> Layout:
    """Each of its numbers is 0 or one of a few, and often that of the layout which it is `like`."""
    x, y, z = t.rng.choice([(0, 0, 0), t.rng.choices((0, 0, 1, 2), k=3)])
    row = t.rng.choice([0, *(pitch for pitch in PITCHES if pitch >= region[0])])
    if like:
        x, y, z = t.rng.choice([like.origin, (x, y, z)])
        row = t.rng.choice([like.row_pitch, row])
    fitting = [(row or region[0]) * rows for rows in PITCHES if rows >= region[1]]
    is_alike = like and like.slice_pitch in fitting and t.rng.random() < 0.5
    layer = like.slice_pitch if like and is_alike else t.rng.choice([0, *fitting])
    return Layout((x, y, z), row, layer)


@suite.test(cases=axes(by=MEANS, slices={"one": (1,), "several": (2, 4)}), effort=50)
def test_buffer_rect_coinciding(t: Fixture, by: str, slices: tuple[int, ...]) -> None:
    """A rectangle moves rightly whichever of its sides, pitches and origins are equal."""
    steps = []
    for _ in range(RECTANGLES):
        region = t.rng.choice(FEW), t.rng.choice(FEW), t.rng.choice(slices)
        source = _layout(t, region)
        target = _layout(t, region, source)
        move = partial(_move, t, by, region, source, target)
        steps.append(Step(f"{by} {region} from {source} to {target}", move))
    t.steps(steps)


def _spans(t: Fixture) -> list[tuple[int, slice]]:
    """Sizes of buffers, each with a range in it. All are 0, 1, 2 or 4 times the alignment."""
    counts = itertools.product((1, 2, 4), (0, 1, 2), (1, 2, 4))
    unit = t.device.alignment
    return [(n * unit, slice(at * unit, (at + k) * unit)) for n, at, k in counts if at + k <= n]


@suite.test(cases=axes(by=TAKES, place=PLACES + RARER_PLACES), effort=10)
def test_buffer_coinciding_from(t: Fixture, by: Callable[..., None], place: Place) -> None:
    """Bytes leave a buffer rightly when an offset, the count and the buffer's size are equal."""
    for size, span in _spans(t):
        with t.scope():
            by(t, place.make(t, size), span)


@suite.test(cases=axes(by=PUTS, place=PLACES + RARER_PLACES), effort=10)
def test_buffer_coinciding_into(t: Fixture, by: Callable[..., Bytes], place: Place) -> None:
    """So do they enter it."""
    for size, span in _spans(t):
        with t.scope():
            placed = place.make(t, size)
            placed.expect_changed(span, by(t, placed, span))


@suite.test(cases=axes(within=("two_buffers", "one_buffer")), effort=20)
def test_buffer_copy_coinciding(t: Fixture, within: str) -> None:
    """A copy is right when its offsets are equal to each other, to its count, or to a size."""
    for (size, span), (room, changed) in itertools.product(_spans(t), repeat=2):
        is_apart = size == room and (span.stop <= changed.start or changed.stop <= span.start)
        is_alike = span.stop - span.start == changed.stop - changed.start
        if not is_alike or (within == "one_buffer" and not is_apart):
            continue
        with t.scope():
            data = t.random(size)
            before = data if within == "one_buffer" else t.random(room)
            target = t.buffer(MemFlags.COPY_HOST_PTR, holding=before)
            source = target if before is data else t.buffer(MemFlags.COPY_HOST_PTR, holding=data)
            t.queue.copy(source, target, span, changed.start)
            expected = before.copy()
            expected[changed] = data[span]
            t.expect_contents(target, expected, before=before, span=changed)
