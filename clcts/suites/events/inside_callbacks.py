"""Calls made from inside a callback, which may be any that do not block."""

from clcts.harness import (
    BUFFER_SAMPLES,
    ON_EVENT,
    ON_OBJECT,
    Command,
    Execution,
    Fixture,
    Info,
    axes,
    uints,
)

from . import suite
from .callbacks import SUBJECTS, held_event


@suite.test(cases=axes(on=SUBJECTS, registered=("before", "after")), throwaway=True)
def test_callback_releases_its_event(t: Fixture, on: str, registered: str) -> None:
    """A callback may release the last reference to its own event, and the program goes on."""
    for _ in range(20):
        event, gate = held_event(t, on)
        if registered == "after":
            gate.set()
            event.wait()
        with t.deferred() as inside:
            event.release()
        callback = event.on(Execution.COMPLETE, inside)
        if registered == "before":
            gate.set()
        t.queue.finish()
        t.expect_called(callback, event)


@suite.test(cases=axes(on=SUBJECTS, links=(1, 30)))
def test_callback_sets_a_user_event(t: Fixture, on: str, links: int) -> None:
    """Callbacks set one user event after another, and the last lets a command run."""
    trial, other = BUFFER_SAMPLES["kernel"].prepare(t), t.context.new_queue()
    event, first = held_event(t, on)
    gates = [t.context.user_event() for _ in range(links)]
    last = trial.run(other, [trial.feed(other, gates[-1:])])
    calls = []
    for earlier, gate in zip([event, *gates], gates, strict=False):
        with t.deferred() as inside:
            gate.set()
        calls.append((earlier.on(Execution.COMPLETE, inside), earlier))

    first.set()
    t.queue.flush()

    for callback, earlier in calls:
        t.expect_called(callback, earlier)
    last.wait()
    trial.verify()


@suite.test(cases=axes(on=SUBJECTS, queue=("same", "other")))
def test_callback_enqueues(t: Fixture, on: str, queue: str) -> None:
    """A callback may enqueue a command, here one that waits for the callback's own event."""
    data = t.random(4099)
    source, target = t.buffer(holding=data), t.buffer(unlike=data)
    chosen = t.queue if queue == "same" else t.context.new_queue()
    event, gate = held_event(t, on)
    with t.deferred() as inside:
        chosen.copy(source, target, after=[event])
    callback = event.on(Execution.COMPLETE, inside)

    gate.set()
    t.queue.flush()

    t.expect_called(callback, event)
    t.expect_contents(target, data, "the callback's copy", queue=chosen)


@suite.test(cases=axes(on=SUBJECTS))
def test_callback_uses_its_event(t: Fixture, on: str) -> None:
    """A callback may retain its event, find it complete, and register another callback on it."""
    status, second = t.poisoned(uints(0)), t.callback()
    event, gate = held_event(t, on)
    with t.deferred() as inside:
        event.retained().release()
        t.call("clGetEventInfo", event, Info.EVENT_COMMAND_EXECUTION_STATUS, 4, status, None)
        t.call("clSetEventCallback", event, Execution.COMPLETE, ON_EVENT, second)
    first = event.on(Execution.COMPLETE, inside)

    gate.set()
    t.queue.flush()

    t.expect_called(first, event)
    t.expect_numbers(status, [Execution.COMPLETE], "the status that the callback saw")
    t.expect_called(second, event)


@suite.test()
def test_callback_releases_a_buffer(t: Fixture) -> None:
    """A callback may release the buffer that its command read."""
    data = t.random(4099)
    source, target = t.buffer(holding=data), t.buffer(unlike=data)
    destroyed, event = source.on_destroy(), t.queue.copy(source, target, event=True)
    with t.deferred() as inside:
        source.release()
    callback = event.on(Execution.COMPLETE, inside)
    t.queue.flush()

    t.expect_called(callback, event)
    t.expect_contents(target, data, "the copy")
    event.release()
    t.expect_called(destroyed, source)


@suite.test()
def test_destructor_asks_about_last_command(t: Fixture) -> None:
    """A buffer ends with its last command, and its destructor may ask about that one's event."""
    data, kind = t.random(4099), t.poisoned(uints([Command.COPY_BUFFER]))
    source, target = t.buffer(holding=data), t.buffer(unlike=data)
    event = t.queue.copy(source, target, event=True)
    with t.deferred() as inside:
        t.call("clGetEventInfo", event, Info.EVENT_COMMAND_EXECUTION_STATUS, 4, t.output(4), None)
        t.call("clGetEventInfo", event, Info.EVENT_COMMAND_TYPE, 4, kind, None)
    t.call("clSetMemObjectDestructorCallback", source, ON_OBJECT, callback := t.callback(inside))
    source.release()
    t.expect_contents(target, data, "the copy")
    t.queue.finish()
    t.expect_called(callback, source)
    t.expect_numbers(kind, [Command.COPY_BUFFER], "the command's type, as the callback saw it")
