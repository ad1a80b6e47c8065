"""Wait lists, markers and barriers order commands on out-of-order queues."""

from clcts.harness import (
    BUFFER_SAMPLES,
    Event,
    Fixture,
    Queue,
    Sample,
    Source,
    Tag,
    axes,
)

from . import suite
from .samples import SAMPLES

LINKS = 20
SIZE = 40_000

RELAY = Source("""
kernel void relay(global const uchar *from, global uchar *to, uint salt)
{
    to[get_global_id(0)] = from[get_global_id(0)] ^ salt;
}
""")

CHAINS = {
    f"{link}_{queues}": (link, queues)
    for link in ("waitlist", "enqueue_wait_for_events", "enqueue_marker", "enqueue_barrier")
    for queues in ("single_queue", "multi_queue", "multi_queue_multi_device")
    if link != "enqueue_barrier" or queues == "single_queue"
}


def _link(link: str, earlier: Queue, event: Event, later: Queue) -> list[Event]:
    """Puts the next command of `later` after `event`, and gives the wait list that it needs."""
    if link == "enqueue_marker":
        event = earlier.marker()
    earlier.flush()
    if link == "enqueue_wait_for_events":
        later.barrier(after=[event], event=False)
    elif link == "enqueue_barrier":
        later.barrier(event=False)
    else:
        return [event]
    return []


@suite.test(Tag.KHRONOS, each=CHAINS, needs=["out_of_order"])
def test_out_of_order_event(t: Fixture, chain: tuple[str, str]) -> None:
    """None of twenty linked kernels starts while the first is held, and they then run in turn."""
    link, layout = chain
    if layout.endswith("device"):
        t.context = t.two_devices()
    devices = [0] if layout == "single_queue" else [0, len(t.context.devices) - 1]
    queues = [t.context.new_queue(device, out_of_order=True) for device in devices]
    data, kernel = t.random(SIZE), t.kernel(RELAY, "relay")
    buffers = [t.buffer(unlike=data), t.buffer(unlike=data)]
    gate, queue = t.context.user_event(), queues[0]
    events = [queue.write(buffers[0], t.host(data), blocking=False, after=[gate])]

    for number in range(LINKS):
        earlier, queue = queue, queues[-1] if number == 0 else t.rng.choice(queues)
        after, salt = _link(link, earlier, events[-1], queue), t.rng.randint(1, 255)
        events.append(queue.launch(kernel, [*buffers, salt], SIZE, after=after, event=True))
        buffers.reverse()
        data ^= salt
    queue.flush()
    t.expect_held(*events)
    gate.set()

    t.expect_contents(buffers[0], data, "the end of the chain", queue=queues[0], after=events[-1:])


@suite.test(
    Tag.KHRONOS,
    cases=axes(command=SAMPLES, waits=("one", "first_of_two", "last_of_two")),
    needs=["out_of_order"],
)
def test_waitlists(t: Fixture, command: Sample, waits: str) -> None:
    """Every kind of command waits for each event in its wait list."""
    queue = t.context.new_queue(out_of_order=True)
    trial, other = command.prepare(t), BUFFER_SAMPLES["kernel"].prepare(t)
    early, late = t.context.user_event(), t.context.user_event()
    after = [trial.feed(queue, [late])]
    if waits != "one":
        after.insert(waits == "first_of_two", other.run(queue, [early]))

    event = trial.run(queue, after)
    queue.flush()
    early.set()
    t.expect_held(event)
    late.set()
    event.wait()

    t.expect_complete(event, *after)
    trial.verify()
