"""What an event reports, and the calls that wait for commands."""

from clcts.harness import (
    BUFFER_SAMPLES,
    Command,
    Event,
    Execution,
    Fixture,
    Info,
    Queue,
    Tag,
    Trial,
    UserEvent,
    axes,
    wait_for,
)

from . import suite

KERNEL = BUFFER_SAMPLES["kernel"]
STATUS_TESTS = {"execute": "kernel", "write_array": "write", "read_array": "read"}
WAITED = {"execute": ("kernel",), "array": ("read", "write")}


def _held(t: Fixture, trial: Trial, queue: Queue, gate: UserEvent) -> Event:
    event = trial.run(queue, [trial.feed(queue, [gate])])
    queue.flush()
    t.expect_held(event)
    return event


@suite.test(Tag.KHRONOS, each=STATUS_TESTS, name="test_event_get_{}_status")
def _status(t: Fixture, command: str) -> None:
    """A command is pending while a user event holds it, and complete once waited for."""
    trial, gate = BUFFER_SAMPLES[command].prepare(t), t.context.user_event()
    event = _held(t, trial, t.queue, gate)
    gate.set()
    event.wait()
    t.expect_complete(event)
    trial.verify()


@suite.test(Tag.KHRONOS, cases=axes(command=("kernel", "marker", "barrier")))
def test_event_get_info(t: Fixture, command: str) -> None:
    """An event reports its queue, context, command type and reference count, at the right sizes."""
    if command == "kernel":
        event, kind = KERNEL.prepare(t).run(t.queue), Command.NDRANGE_KERNEL
    elif command == "marker":
        event, kind = t.queue.marker(), Command.MARKER
    else:
        event, kind = t.queue.barrier(), Command.BARRIER
    t.expect_info(event, Info.EVENT_COMMAND_QUEUE, t.queue)
    t.expect_info(event, Info.EVENT_CONTEXT, t.context)
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, kind)
    t.expect_info(event, Info.EVENT_REFERENCE_COUNT)


def _waiting(t: Fixture, commands: tuple[str, ...], by_finish: bool) -> None:
    """The last command is held until another thread lets it go; any before it are not."""
    trials = [BUFFER_SAMPLES[command].prepare(t) for command in commands]
    events = [trial.run(t.queue, [trial.feed(t.queue)]) for trial in trials[:-1]]
    gate = t.context.user_event()
    events.append(_held(t, trials[-1], t.queue, gate))

    gate.set_later()
    if by_finish:
        t.queue.finish()
    else:
        wait_for(events)

    t.expect_complete(*events)
    for trial in trials:
        trial.verify()


@suite.test(Tag.KHRONOS, each=WAITED)
def test_event_wait_for(t: Fixture, commands: tuple[str, ...]) -> None:
    """clWaitForEvents returns only when every command is complete."""
    _waiting(t, commands, by_finish=False)


@suite.test(Tag.KHRONOS, each=WAITED)
def test_event_finish(t: Fixture, commands: tuple[str, ...]) -> None:
    """clFinish returns only when every command is complete."""
    _waiting(t, commands, by_finish=True)


@suite.test(Tag.KHRONOS)
def test_event_flush(t: Fixture) -> None:
    """After clFlush, a command leaves the queued state with no further call."""
    trial = KERNEL.prepare(t)
    trial.feed(t.queue).wait()
    event = trial.run(t.queue)
    t.queue.flush()
    t.expect_reaches(event, Execution.SUBMITTED)
    t.queue.finish()
    trial.verify()


@suite.test(Tag.KHRONOS)
def test_event_release_before_done(t: Fixture) -> None:
    """A hundred kernels run though their events were released before they could start."""
    trials = [KERNEL.prepare(t) for _ in range(100)]
    gate = t.context.user_event()
    for trial in trials:
        with trial.feed(t.queue, [gate]) as fed:
            trial.run(t.queue, [fed]).release()
    gate.set()
    t.queue.finish()
    for trial in trials:
        trial.verify()
