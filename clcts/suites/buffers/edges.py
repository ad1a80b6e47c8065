"""Odd offsets and sizes, through every way of moving bytes."""

from collections.abc import Callable

from clcts.harness import Buffer, Bytes, Fixture, MapFlags, MemFlags, axes, repeated

from . import suite
from .kernels import move_bytes
from .placement import PLACES, Place, Placed

SMALL = (1, 2, 3, 7, 15, 16, 17, 63, 65, 255, 257, 4095, 4096, 4097, 65535, 65537)
BIG = (2**20 + 1, 2**21 - 1, 5 * 2**20 + 3)
MARGIN = 67


def _read(t: Fixture, placed: Placed, span: slice) -> None:
    expected = placed.model[span]
    into = t.poisoned(expected, skew=span.start % 4)
    t.queue.read(placed.buffer, into, span.start)
    t.expect_equal(into, expected, "the read")


def _map_read(t: Fixture, placed: Placed, span: slice) -> None:
    with t.queue.map(placed.buffer, MapFlags.READ, span) as mapped:
        t.expect_equal(mapped.memory, placed.model[span], "the map")


def _move_by_kernel(t: Fixture, source: Buffer, target: Buffer, span: slice, to: int) -> None:
    """A small --elements is for simulators, on which a launch of millions takes minutes."""
    if span.stop - span.start > max(512 * t.elements, 8192):
        t.skip("a launch this large needs a larger --elements")
    move_bytes(t, t.queue, source, target, span, to)


def _out_by(use_kernel: bool) -> Callable[[Fixture, Placed, slice], None]:
    def take(t: Fixture, placed: Placed, span: slice) -> None:
        changed = slice(5, 5 + span.stop - span.start)
        before = t.random(changed.stop + MARGIN)
        before[changed] = ~placed.model[span]
        other = t.buffer(MemFlags.COPY_HOST_PTR, holding=before)
        if use_kernel:
            _move_by_kernel(t, placed.buffer, other, span, changed.start)
        else:
            t.queue.copy(placed.buffer, other, span, changed.start)
        expected = before.copy()
        expected[changed] = placed.model[span]
        t.expect_contents(other, expected, "the target", before=before, span=changed, in_bulk=True)

    return take


def _write(t: Fixture, placed: Placed, span: slice) -> Bytes:
    data = ~placed.model[span]
    t.queue.write(placed.buffer, t.host(data, skew=span.start % 4), span.start)
    return data


def _fill(t: Fixture, placed: Placed, span: slice) -> Bytes:
    pattern = ~placed.model[span][-1:]
    t.queue.fill(placed.buffer, t.host(pattern), span)
    return repeated(pattern, span.stop - span.start)


def _in_by_map(flags: MapFlags) -> Callable[[Fixture, Placed, slice], Bytes]:
    def put(t: Fixture, placed: Placed, span: slice) -> Bytes:
        data = ~placed.model[span]
        mapped = t.queue.map(placed.buffer, flags, span)
        mapped.memory.store(data)
        mapped.unmap()
        return data

    return put


def _in_by(use_kernel: bool) -> Callable[[Fixture, Placed, slice], Bytes]:
    def put(t: Fixture, placed: Placed, span: slice) -> Bytes:
        part = slice(3, 3 + span.stop - span.start)
        source = t.random(part.stop + MARGIN)
        source[part] = ~placed.model[span]
        other = t.buffer(MemFlags.COPY_HOST_PTR, holding=source)
        if use_kernel:
            _move_by_kernel(t, other, placed.buffer, part, span.start)
        else:
            t.queue.copy(other, placed.buffer, part, span.start)
        return source[part]

    return put


TAKES = {"read": _read, "map": _map_read, "copy": _out_by(False), "kernel": _out_by(True)}
PUTS = {
    "write": _write,
    "fill": _fill,
    "map": _in_by_map(MapFlags.WRITE),
    "invalidating_map": _in_by_map(MapFlags.WRITE_INVALIDATE_REGION),
    "copy": _in_by(False),
    "kernel": _in_by(True),
}
CASES = axes(size=SMALL + BIG, at=("start", "odd", "end"), place=PLACES)


def _place(t: Fixture, size: int, at: str, place: Place) -> tuple[Placed, slice]:
    start = 0 if at == "start" else 2 * t.rng.randrange(MARGIN) + 1
    return place.make(t, start + size + (0 if at == "end" else MARGIN)), slice(start, start + size)


@suite.test(each=TAKES, cases=CASES)
def test_buffer_odd_from(
    t: Fixture, take: Callable[[Fixture, Placed, slice], None], size: int, at: str, place: Place
) -> None:
    """Any range of bytes can be taken out of a buffer or sub-buffer, which stays as it was."""
    placed, span = _place(t, size, at, place)
    take(t, placed, span)
    placed.expect_unchanged()


@suite.test(each=PUTS, cases=CASES)
def test_buffer_odd_into(
    t: Fixture, put: Callable[[Fixture, Placed, slice], Bytes], size: int, at: str, place: Place
) -> None:
    """Any range of bytes of a buffer or sub-buffer can be changed, and no other byte changes."""
    placed, span = _place(t, size, at, place)
    placed.expect_changed(span, put(t, placed, span))
