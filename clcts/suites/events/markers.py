"""Markers and barriers, with and without wait lists."""

from clcts.harness import BUFFER_SAMPLES, Fixture, Tag, axes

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
