"""What maps show, where they point, and several at once."""

from contextlib import nullcontext

from clcts.harness import HOST_FLAGS, Fixture, MapFlags, MemFlags, axes

from . import suite
from .kernels import xor_bytes
from .placement import PLACES, Place

SIZE = 10_007
SPAN = slice(1001, 6002)
WRITING = {"write": MapFlags.WRITE, "read_write": MapFlags.READ | MapFlags.WRITE}
EVERY = {"read": MapFlags.READ, **WRITING, "invalidate": MapFlags.WRITE_INVALIDATE_REGION}
BLOCKING = {"yes": True, "no": False}
UNMAP_FIRST = {"older": 0, "newer": 1}


@suite.test(cases=axes(map=WRITING, blocking=BLOCKING, place=PLACES))
def test_buffer_map_keeps_contents(t: Fixture, map: MapFlags, blocking: bool, place: Place) -> None:
    """A plain write map shows the latest contents, and bytes left alone keep them."""
    placed = place.make(t, SIZE)
    xor_bytes(t, t.queue, placed.buffer, slice(0, SIZE), 0x5A)
    placed.model ^= 0x5A

    mapped = t.queue.map(placed.buffer, map, SPAN, blocking=blocking)
    if not blocking:
        mapped.event.wait()
    t.expect_equal(mapped.memory, placed.model[SPAN], "the map")
    changed = slice(SPAN.start + 7, SPAN.start + 100)
    data = ~placed.model[changed]
    mapped.memory[7:100].store(data)
    mapped.unmap()

    placed.expect_changed(changed, data)


@suite.test(cases=axes(overlap=("same", "partly"), unmap_first=UNMAP_FIRST, place=PLACES))
def test_buffer_map_twice(t: Fixture, overlap: str, unmap_first: int, place: Place) -> None:
    """Of two read maps of one region, each stays good until it is itself unmapped."""
    placed = place.make(t, SIZE)
    spans = [SPAN, SPAN if overlap == "same" else slice(3003, 9000)]
    maps = [t.queue.map(placed.buffer, MapFlags.READ, span) for span in spans]
    for mapped, span in zip(maps, spans, strict=True):
        t.expect_equal(mapped.memory, placed.model[span], "a map, while both are open")

    maps.pop(unmap_first).release()
    t.expect_equal(maps[0].memory, placed.model[spans[1 - unmap_first]], "the map left open")
    maps[0].release()

    data = ~placed.model[SPAN]
    t.queue.write(placed.buffer, t.host(data), SPAN.start)
    placed.expect_changed(SPAN, data)


@suite.test(cases=axes(map=WRITING, unmap_first=UNMAP_FIRST, place=PLACES))
def test_buffer_map_side_by_side(t: Fixture, map: MapFlags, unmap_first: int, place: Place) -> None:
    """Write maps of ranges that touch may be open together, and neither undoes the other."""
    placed = place.make(t, SIZE)
    spans = [slice(SPAN.start, 3333), slice(3333, SPAN.stop)]
    maps = [t.queue.map(placed.buffer, map, span) for span in spans]
    for mapped, span in zip(maps, spans, strict=True):
        mapped.memory.store(~placed.model[span])

    maps.pop(unmap_first).unmap()
    maps[0].unmap()

    placed.expect_changed(SPAN, ~placed.model[SPAN])


@suite.test(cases=axes(map=EVERY, place=[p for p in PLACES if p.label.startswith("host_")]))
def test_buffer_map_host_pointer(t: Fixture, map: MapFlags, place: Place) -> None:
    """A USE_HOST_PTR map points into the host's array, which then holds the latest contents."""
    placed = place.make(t, SIZE)
    xor_bytes(t, t.queue, placed.buffer, slice(0, SIZE), 0xA7)
    placed.model ^= 0xA7
    assert placed.whole.host is not None
    backing = placed.whole.host[placed.origin :][SPAN]

    with t.queue.map(placed.buffer, map, SPAN) as mapped:
        t.expect_address(mapped.memory, backing, "the mapped pointer")
        if map is not MapFlags.WRITE_INVALIDATE_REGION:
            t.expect_equal(backing, placed.model[SPAN], "the host's array")


@suite.test(cases=axes(map=EVERY, blocking=BLOCKING, map_event=BLOCKING, unmap_event=BLOCKING))
def test_buffer_map_optional_events(
    t: Fixture, map: MapFlags, blocking: bool, map_event: bool, unmap_event: bool
) -> None:
    """A map and its unmap work whether or not each is asked for an event, time after time."""
    placed = PLACES[0].make(t, SIZE)
    for salt in 0x11, 0x22:
        xor_bytes(t, t.queue, placed.buffer, slice(0, SIZE), salt)
        placed.model ^= salt
        with nullcontext() if map_event else t.queue.without_events():
            mapped = t.queue.map(placed.buffer, map, SPAN, blocking=blocking, event=True)
        if not blocking:
            mapped.event.wait() if map_event else t.queue.finish()
        if map is not MapFlags.WRITE_INVALIDATE_REGION:
            t.expect_equal(mapped.memory, placed.model[SPAN], "the map")
        if map is not MapFlags.READ:
            placed.model[SPAN] ^= 0xFF
            mapped.memory.store(placed.model[SPAN])
        unmapped = mapped.unmap(event=unmap_event)
        if unmap_event:
            unmapped.wait()
        placed.expect_unchanged()


@suite.test(cases=axes(map=EVERY, place=PLACES))
def test_buffer_many_maps(t: Fixture, map: MapFlags, place: Place) -> None:
    """Forty maps may be open at once, and be unmapped in any order and on another queue."""
    placed, other = place.make(t, SIZE), t.context.new_queue()
    spans = [slice(start, start + 199) for start in range(3, 8000, 200)]
    maps = [(t.queue.map(placed.buffer, map, span), span) for span in spans]
    t.queue.finish()

    for mapped, span in t.rng.sample(maps, len(maps)):
        if map is not MapFlags.WRITE_INVALIDATE_REGION:
            t.expect_equal(mapped.memory, placed.model[span], f"the map at {span.start}")
        if map is not MapFlags.READ:
            placed.model[span] ^= 0xFF
            mapped.memory.store(placed.model[span])
        mapped.unmap(queue=other, event=True).wait()

    placed.expect_unchanged()


@suite.test(cases=axes(flags=HOST_FLAGS))
def test_buffer_maps_pending(t: Fixture, flags: MemFlags) -> None:
    """A range may be mapped again while an earlier map and its unmap have not run yet."""
    data, change = t.random(1000), t.random(1000)
    buffer = t.buffer(flags, unlike=data)
    t.queue.write(buffer, t.host(data), blocking=False)
    for _ in range(2):
        t.queue.map(buffer, MapFlags.READ, slice(0, 100), blocking=False).unmap()
    mapped = t.queue.map(buffer, MapFlags.READ | MapFlags.WRITE)
    t.expect_equal(mapped.memory, data, "the last map")
    mapped.memory.store(change)
    mapped.unmap()
    t.expect_contents(buffer, change)
