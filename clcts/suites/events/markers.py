"""Markers and barriers, with and without wait lists."""

from clcts.harness import (
    ALL_SAMPLES,
    BUFFER_SAMPLES,
    Command,
    Event,
    Fixture,
    Handles,
    Info,
    Queue,
    Sample,
    Tag,
    axes,
)

from . import suite

KERNEL = BUFFER_SAMPLES["kernel"]
QUEUES = {"in_order": False, "out_of_order": True}


@suite.test(Tag.KHRONOS, cases=axes(queue=QUEUES))
def test_event_enqueue_marker(t: Fixture, queue: bool) -> None:
    """A marker without a wait list completes only after every earlier command."""
    chosen = t.context.new_queue(out_of_order=queue)
    trial, gate = KERNEL.prepare(t), t.context.user_event()
    event = trial.run(chosen, [trial.feed(chosen, [gate])])

    marker = chosen.marker()
    chosen.flush()
    t.expect_held(marker)
    gate.set()
    marker.wait()

    t.expect_complete(event)
    trial.verify()


@suite.test(
    Tag.KHRONOS,
    each=("marker", "barrier"),
    name="test_event_enqueue_{}_with_event_list",
    cases=axes(queue=QUEUES, last={"first": 0, "second": 1}),
)
def _with_event_list(t: Fixture, kind: str, queue: bool, last: int) -> None:
    """It completes only after both listed events, which are in other queues, whichever is last."""
    chosen = t.context.new_queue(out_of_order=queue)
    enqueue = chosen.marker if kind == "marker" else chosen.barrier
    trials = [KERNEL.prepare(t) for _ in range(2)]
    others = [t.context.new_queue() for _ in trials]
    gates = [t.context.user_event() for _ in trials]
    events = []
    for trial, other, gate in zip(trials, others, gates, strict=True):
        events.append(trial.run(other, [trial.feed(other, [gate])]))
        other.flush()

    joined = enqueue(after=events)
    enqueue(after=events, event=False)
    chosen.flush()
    gates[1 - last].set()
    t.expect_held(joined)
    gates[last].set()
    joined.wait()

    t.expect_complete(*events)
    for trial in trials:
        trial.verify()


EARLIER = {"one": (1, 0), "first_of_30": (30, 0), "last_of_30": (30, 29)}
BARRIERS = ("barrier", "eventless_barrier", "listed_barrier", "old_barrier", "old_wait_for_events")


@suite.test(cases=axes(kind=("marker", "barrier", "old_marker"), queue=QUEUES, earlier=EARLIER))
def test_marker_waits_for_all(t: Fixture, kind: str, queue: bool, earlier: tuple[int, int]) -> None:
    """Without a list it waits for every earlier command, whichever is held, and with no event."""
    count, held = earlier
    chosen = t.context.new_queue(out_of_order=queue)
    data = t.random(count * 64).reshape(count, 64)
    buffers = [t.buffer(unlike=row) for row in data]
    gate = t.context.user_event()
    with chosen.without_events():
        for number, buffer in enumerate(buffers):
            chosen.write(
                buffer, t.host(data[number]), blocking=False, after=[gate] if number == held else []
            )

    last = {"marker": chosen.marker, "barrier": chosen.barrier, "old_marker": chosen.old_marker}[
        kind
    ]()
    chosen.flush()
    t.expect_held(last)
    gate.set()
    last.wait()

    t.expect_info(
        last, Info.EVENT_COMMAND_TYPE, Command.BARRIER if kind == "barrier" else Command.MARKER
    )
    for buffer, row in zip(buffers, data, strict=True):
        t.expect_contents(buffer, row)


def _bar(t: Fixture, kind: str, queue: Queue, event: Event) -> None:
    if kind == "old_barrier":
        t.call("clEnqueueBarrier", queue)
    elif kind == "old_wait_for_events":
        t.call("clEnqueueWaitForEvents", queue, 1, Handles([event]))
    else:
        queue.barrier(
            after=[event] if kind == "listed_barrier" else [], event=kind != "eventless_barrier"
        )


def _held_by_barrier(t: Fixture, kind: str, command: Sample, between: int) -> None:
    queue, trial = t.context.new_queue(out_of_order=True), command.prepare(t)
    done = queue.marker()
    done.wait()
    gate = t.context.user_event()
    _bar(t, kind, queue, trial.feed(queue, [gate]))
    for _ in range(between):
        queue.marker(after=[done])

    event = trial.run(queue, [done] if between else [])
    queue.flush()
    t.expect_held(event)
    gate.set()
    event.wait()

    trial.verify()


@suite.test(
    cases=axes(kind=BARRIERS[:3], command=ALL_SAMPLES, between=(0, 5)), needs=["out_of_order"]
)
def test_barrier_holds(t: Fixture, kind: str, command: Sample, between: int) -> None:
    """A barrier holds every kind of command, next to it or later, with a wait list or without."""
    _held_by_barrier(t, kind, command, between)


@suite.test(cases=axes(kind=BARRIERS[3:]), needs=["out_of_order"])
def test_old_barrier_holds(t: Fixture, kind: str) -> None:
    """The two calls that OpenCL 1.2 deprecated still hold a later command."""
    _held_by_barrier(t, kind, KERNEL, 0)


@suite.test(cases=axes(kind=("marker", "barrier"), queue=QUEUES, after=("nothing", "finish")))
def test_marker_on_an_idle_queue(t: Fixture, kind: str, queue: bool, after: str) -> None:
    """With nothing to wait for it completes, on a new queue or a finished one, and twice over."""
    chosen = t.context.new_queue(out_of_order=queue)
    if after == "finish":
        KERNEL.prepare(t).run(chosen)
        chosen.finish()
        chosen.finish()
    events = [chosen.marker() if kind == "marker" else chosen.barrier() for _ in range(2)]
    events[1].wait()
    t.expect_complete(*events)


@suite.test(cases=axes(kind=("marker", "barrier")))
def test_marker_with_a_list_keeps_its_place(t: Fixture, kind: str) -> None:
    """In an in-order queue it waits for earlier commands too, though its list is complete."""
    trial, done = KERNEL.prepare(t), t.queue.marker()
    done.wait()
    gate = t.context.user_event()
    event = trial.run(t.queue, [trial.feed(t.queue, [gate])])

    last = (t.queue.marker if kind == "marker" else t.queue.barrier)(after=[done])
    t.queue.flush()
    t.expect_held(last)
    gate.set()
    last.wait()

    t.expect_complete(event)
