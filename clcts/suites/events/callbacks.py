"""Event callbacks."""

from collections.abc import Sequence

from clcts.harness import (
    ALL_SAMPLES,
    BUFFER_SAMPLES,
    Callback,
    Error,
    Event,
    Execution,
    Fixture,
    Sample,
    Tag,
    UserEvent,
    axes,
    wait_for,
)

from . import suite
from .samples import SAMPLES

SUBJECTS = ("user_event", "kernel", "read", "marker")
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

    for callback, event, _ in callbacks:
        t.expect_called(callback, event, None)
    for trial in trials:
        trial.verify()
    for callback, event, _ in callbacks:  # and still only once
        t.expect_called(callback, event, None)


@suite.test(Tag.KHRONOS, cases=axes(command=SAMPLES))
def test_callbacks(t: Fixture, command: Sample) -> None:
    """Each kind of command calls back once for each status, and not early."""
    _run_with_callbacks(t, [command])


@suite.test(Tag.KHRONOS)
def test_callbacks_simultaneous(t: Fixture) -> None:
    """With every kind of command in flight at once, each callback still comes exactly once."""
    _run_with_callbacks(t, [s for s in SAMPLES.values() if not t.device.lacks(s.needs)])


@suite.test(Tag.KHRONOS, each=("simple", "enqueue_command"))
def test_callback_on_error(t: Fixture, kind: str) -> None:
    """A CL_COMPLETE callback comes when its event or its command is terminated."""
    callback, event = called_on_error(t, kind)
    t.expect_called(callback, event, None)


def called_on_error(t: Fixture, kind: str) -> tuple[Callback, Event]:
    t.context = t.new_context()
    trial, gate = BUFFER_SAMPLES["fill"].prepare(t), t.context.user_event()
    event = gate if kind == "simple" else trial.run(t.queue, [gate])
    callback = event.on(Execution.COMPLETE)

    gate.fail(Error.INVALID_VALUE)
    t.queue.flush()
    return callback, event


def held_event(t: Fixture, on: str) -> tuple[Event, UserEvent]:
    """An event that cannot complete until the user event is set."""
    trial = None if on == "user_event" else ALL_SAMPLES[on].prepare(t)
    gate = t.context.user_event()
    return trial.run(t.queue, [gate]) if trial else gate, gate


@suite.test(cases=axes(on=("user_event", *ALL_SAMPLES), status=STATUSES))
def test_callback_status(t: Fixture, on: str, status: Execution) -> None:
    """A callback is given the status that it asked for, even if the event goes straight past it."""
    event, gate = held_event(t, on)
    callback = event.on(status)
    gate.set()
    event.wait()
    t.expect_called(callback, event, status)


@suite.test(cases=axes(on=SUBJECTS, status=STATUSES))
def test_callback_after_completion(t: Fixture, on: str, status: Execution) -> None:
    """Callbacks come, with the status that they asked for, on an event that is already complete."""
    event, gate = held_event(t, on)
    gate.set()
    event.wait()
    for callback in event.on(status), event.on(status):
        t.expect_called(callback, event, status)


@suite.test(cases=axes(on=SUBJECTS, count=(2, 50)))
def test_callbacks_stack(t: Fixture, on: str, count: int) -> None:
    """Each of many callbacks on one event comes once, with its own data, and none early."""
    event, gate = held_event(t, on)
    callbacks = [event.on(Execution.COMPLETE) for _ in range(count)]
    t.queue.flush()
    for callback in callbacks:
        t.expect_not_called(callback, "a callback")
    gate.set()
    event.wait()

    for callback in callbacks * 2:
        t.expect_called(callback, event)


@suite.test(cases=axes(command=[sample for sample in ALL_SAMPLES.values() if sample.can_block]))
def test_callback_needs_no_wait(t: Fixture, command: Sample) -> None:
    """After a flush alone a callback comes, and by then the command's host memory is ready."""
    trial = command.prepare(t)
    event = trial.run(t.queue, [trial.feed(t.queue)])
    callback = event.on(Execution.COMPLETE)
    t.queue.flush()

    t.expect_called(callback, event)
    t.expect_complete(event)
    trial.verify()


@suite.test(cases=axes(on=SUBJECTS[1:], status=STATUSES))
def test_callback_outlives_release(t: Fixture, on: str, status: Execution) -> None:
    """A callback comes though its event was released before the command could start."""
    event, gate = held_event(t, on)
    callback = event.on(status)
    event.release()
    gate.set()
    t.queue.finish()

    t.expect_called(callback, event, None)
