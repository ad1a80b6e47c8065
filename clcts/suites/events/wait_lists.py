"""Lists of events: short and long, of mixed origins, with the one that decides anywhere."""

from contextlib import nullcontext

from clcts.harness import ALL_SAMPLES, Event, Fixture, Queue, Sample, axes, keep_busy, wait_for

from . import suite

# The length of a list, and the place in it of the event that is not complete.
LISTS = {
    "only": (1, 0),
    "first_of_3": (3, 0),
    "middle_of_3": (3, 1),
    "last_of_3": (3, 2),
    "first_of_70": (70, 0),
    "last_of_70": (70, 69),
}
# Drivers take a shorter path for small writes.
WRITES = {f"buffer_{size}": ("write", size) for size in (1, 500, 4096, 70_000)} | {
    shape: (f"write_{shape}", 0) for shape in ("rect", "2d", "3d")
}


def finished_events(t: Fixture, queue: Queue, count: int) -> list[Event]:
    """Complete events of this queue, of another and of the user, some of them listed twice."""
    other, user, scratch = t.context.new_queue(), t.context.user_event(), t.buffer(size=4)
    user.set()
    events = [user, other.fill(scratch, t.host(t.random(4)), event=True)]
    events += [t.rng.choice((queue, other)).marker() for _ in range(count * 2 // 3)]
    wait_for(events)
    return [events[place % len(events)] for place in t.rng.sample(range(count), count)]


@suite.test(cases=axes(command=ALL_SAMPLES, list=LISTS), effort=3)
def test_wait_list(t: Fixture, command: Sample, list: tuple[int, int]) -> None:
    """Every kind of command waits for another queue's event, among any number that are complete."""
    length, place = list
    queue, trial = t.context.new_queue(), command.prepare(t)
    after = finished_events(t, queue, length - 1)
    gate = t.context.user_event()
    after.insert(place, trial.feed(t.queue, [gate]))
    t.queue.flush()

    event = trial.run(queue, after)
    queue.flush()
    t.expect_held(event)
    gate.set()
    event.wait()

    trial.verify()


@suite.test(
    cases=axes(command=ALL_SAMPLES, by=("queue", "other_queue"), start=("at_once", "gated")),
    effort=2,
)
def test_running_kernel_holds(t: Fixture, command: Sample, by: str, start: str) -> None:
    """Every kind of command waits for a kernel that the device has already been given."""
    queue, trial = t.queue if by == "queue" else t.context.new_queue(), command.prepare(t)
    trial.feed(t.queue).wait()
    gates = [t.context.user_event()] if start == "gated" else []
    busy = keep_busy(t, t.queue, gates)

    event = trial.run(queue, [] if by == "queue" else [busy])
    queue.flush()
    for gate in gates:
        gate.set()
    event.wait()

    t.expect_complete(busy)
    trial.verify()


@suite.test(cases=axes(command=ALL_SAMPLES))
def test_event_holds_another_queue(t: Fixture, command: Sample) -> None:
    """The event of every kind of command, listed twice, holds a command of another queue."""
    queue, trial = t.context.new_queue(), command.prepare(t)
    gate = t.context.user_event()
    event = trial.run(t.queue, [trial.feed(t.queue, [gate])])
    t.queue.flush()

    later = queue.marker(after=[event, event])
    queue.flush()
    t.expect_held(later)
    gate.set()
    later.wait()

    t.expect_complete(event)
    trial.verify()


@suite.test(cases=axes(list=LISTS, deciding=("user_event", "kernel", "read")))
def test_wait_for_list(t: Fixture, list: tuple[int, int], deciding: str) -> None:
    """clWaitForEvents flushes the queues of its events, and returns once all are complete."""
    length, place = list
    queue, events = t.context.new_queue(), finished_events(t, t.queue, length - 1)
    trial = ALL_SAMPLES[deciding].prepare(t) if deciding in ALL_SAMPLES else None
    gate = t.context.user_event()
    events.insert(place, trial.run(queue, [trial.feed(queue, [gate])]) if trial else gate)

    gate.set_later()
    wait_for(events)

    t.expect_complete(events[place])
    if trial:
        trial.verify()


@suite.test(
    cases=axes(
        command=[s for s in ALL_SAMPLES.values() if s.can_block], event={"yes": True, "no": False}
    )
)
def test_blocking_call_waits(t: Fixture, command: Sample, event: bool) -> None:
    """Every blocking call waits for another queue's event, whether or not it gives one itself."""
    queue, trial = t.context.new_queue(), command.prepare(t)
    gate = t.context.user_event()
    fed = trial.feed(t.queue, [gate])
    t.queue.flush()

    gate.set_later()
    with nullcontext() if event else queue.without_events():
        trial.run(queue, [fed], blocking=True)

    if command.writes:
        trial.host.poison(trial.data)  # the write itself may still be pending
        queue.finish()
    trial.verify()


# Early texts of the specification let a blocking write return once it has copied the data.
@suite.test(cases=axes(write=WRITES), needs=["opencl_3_0"])
def test_blocking_write_completes(t: Fixture, write: tuple[str, int]) -> None:
    """Once a blocking write has returned, another queue reads its data with no further wait."""
    command, size = write
    queue, trial = t.context.new_queue(), ALL_SAMPLES[command].prepare(t, size)
    gate = t.context.user_event()

    gate.set_later()
    trial.run(queue, [gate], blocking=True)

    trial.verify()


@suite.test(cases=axes(width=(2, 30)), needs=["out_of_order"])
def test_events_fan_out_and_in(t: Fixture, width: int) -> None:
    """Many commands wait for one, and one waits for them all."""
    queue, data = t.context.new_queue(out_of_order=True), t.random(width * 1001)
    source, got = t.buffer(unlike=data), t.poisoned(data)
    parts, target = [t.buffer(size=1001) for _ in range(width)], t.buffer(unlike=data)
    gate = t.context.user_event()
    written = queue.write(source, t.host(data), blocking=False, after=[gate])
    spans = [slice(1001 * n, 1001 * (n + 1)) for n in range(width)]
    copies = [
        queue.copy(source, part, span, after=[written], event=True)
        for part, span in zip(parts, spans, strict=True)
    ]
    for part, span in zip(parts, spans, strict=True):
        copies = [queue.copy(part, target, to=span.start, after=copies, event=True)]

    read = queue.read(target, got, blocking=False, after=copies)
    gate.set()
    read.wait()

    t.expect_equal(got, data, "the gathered parts")
