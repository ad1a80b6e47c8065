"""Devices and queues of one context take turns on one buffer."""

from clcts.harness import (
    ALL_DEVICES,
    Context,
    Fixture,
    Info,
    MapFlags,
    MemFlags,
    Relay,
    Tag,
    as_bytes,
    axes,
    repeated,
    uints,
)

from . import suite

ORDERS = {"finish": False, "events": True}


def _widest_context(t: Fixture) -> Context:
    devices = [d for d in t.devices(ALL_DEVICES) if t.query(d, Info.DEVICE_COMPILER_AVAILABLE)]
    return t.new_context(devices)


@suite.test(Tag.KHRONOS, cases=axes(by=ORDERS), effort=100)
def test_two_devices(t: Fixture, by: bool) -> None:
    """Two devices do."""
    context = t.two_devices()
    Relay(t, context).go_round(context.queues * 8, by_events=by)


@suite.test(Tag.KHRONOS, effort=100)
def test_max_devices(t: Fixture) -> None:
    """All the devices of the platform do."""
    relay = Relay(t, _widest_context(t))
    for by_events in ORDERS.values():
        relay.go_round(relay.context.queues * 4, by_events=by_events)


@suite.test(Tag.KHRONOS, cases=axes(by=ORDERS), effort=100)
def test_hundred_queues(t: Fixture, by: bool) -> None:
    """A hundred queues do, or as many as the driver has room for."""
    relay = Relay(t)

    def go_round(count: int) -> bool:
        fresh = Relay(t, kernel=relay.kernel)
        return t.fits(
            lambda: fresh.go_round([t.context.new_queue() for _ in range(count)], by_events=by)
        )

    if not any(map(go_round, (100, 25, 6))):
        relay.go_round([t.context.new_queue() for _ in range(2)], by_events=by)


@suite.test(cases=axes(change=("write", "fill", "copy", "map"), then=("kernel", "read")), effort=10)
def test_devices_see_each_others_changes(t: Fixture, change: str, then: str) -> None:
    """A device that has used a buffer sees a part of it that another device then changes."""
    t.context = t.two_devices()
    relay, (first, second) = Relay(t), t.context.queues
    relay.go_round([first, second])
    relay.turn(first).wait()
    span, data = slice(1024, 1280), t.random(256)
    if change == "write":
        second.write(relay.buffer, t.host(data), span.start)
    elif change == "fill":
        second.fill(relay.buffer, t.host(data[:16]), span)
        data = repeated(data[:16], 256)
    elif change == "copy":
        second.copy(t.buffer(MemFlags.COPY_HOST_PTR, holding=data), relay.buffer, to=span.start)
    else:
        with second.map(relay.buffer, MapFlags.WRITE, span) as mapping:
            mapping.memory.store(data)
    second.finish()
    as_bytes(relay.model)[span] = data
    if then == "kernel":
        relay.turn(first)
    relay.verify(first)


@suite.test(effort=100)
def test_devices_have_their_own_builds(t: Fixture) -> None:
    """A program may be built with other options for each device, and each runs its own."""
    t.context = t.two_devices()
    text = "kernel void which(global uint *out) { *out = NUMBER; }"
    program = t.context.program(text)
    for number, device in enumerate(t.context.devices):
        program.build([device], f"-D NUMBER={number + 41}")
    kernel = program.kernel("which")
    for number, queue in enumerate(t.context.queues):
        expected = uints([number + 41])
        out = t.buffer(MemFlags.COPY_HOST_PTR, unlike=expected)
        queue.task(kernel, [out])
        t.expect_contents(out, expected, f"the number on device {number}", queue=queue)
