"""Event callbacks."""

from collections.abc import Sequence

from clcts.harness import (
    BUFFER_SAMPLES,
    IMAGE_SAMPLES,
    Error,
    Event,
    Execution,
    Fixture,
    Sample,
    Tag,
    axes,
    wait_for,
)

from . import suite

SAMPLES = BUFFER_SAMPLES | IMAGE_SAMPLES
STATUSES = (Execution.SUBMITTED, Execution.RUNNING, Execution.COMPLETE)


def _run_with_callbacks(t: Fixture, samples: Sequence[Sample]) -> None:
    """Holds the commands behind one user event, with a callback on each for every status."""
    trials = [sample.prepare(t) for sample in samples]
    gate = t.context.user_event()
    events: list[Event] = []
    for trial in trials:
        earlier = events[-1] if events and t.rng.random() < 0.5 else gate
        events.append(trial.run(t.queue, [trial.feed(t.queue, [earlier])]))
    callbacks = [(event.on(status), event, status) for event in events for status in STATUSES]
    t.queue.flush()
    t.expect_held(*events)
    for callback, _, status in callbacks:
        if status is not Execution.SUBMITTED:
            t.expect_not_called(callback, f"a callback for CL_{status.name}")

    gate.set()
    wait_for(events)

    for callback, event, status in callbacks:
        t.expect_called(callback, event, status)
    for trial in trials:
        trial.verify()
    for callback, event, status in callbacks:  # and still only once
        t.expect_called(callback, event, status)


@suite.test(Tag.KHRONOS, cases=axes(command=SAMPLES))
def test_callbacks(t: Fixture, command: Sample) -> None:
    """Each kind of command calls back once for each status, with that status, and not early."""
    _run_with_callbacks(t, [command])


@suite.test(Tag.KHRONOS)
def test_callbacks_simultaneous(t: Fixture) -> None:
    """With every kind of command in flight at once, each callback still comes exactly once."""
    _run_with_callbacks(t, [s for s in SAMPLES.values() if not t.device.lacks(s.needs)])


@suite.test(Tag.KHRONOS, each=("simple", "enqueue_command"))
def test_callback_on_error(t: Fixture, kind: str) -> None:
    """A CL_COMPLETE callback comes, with an error, when its event or its command is terminated."""
    t.context = t.new_context()
    trial, gate = BUFFER_SAMPLES["fill"].prepare(t), t.context.user_event()
    event = gate if kind == "simple" else trial.run(t.queue, [gate])
    callback = event.on(Execution.COMPLETE)
    t.queue.flush()

    gate.fail(Error.INVALID_VALUE)

    t.expect_called(callback, event, Error.INVALID_VALUE)
