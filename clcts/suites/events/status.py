"""What an event reports, and the calls that wait for commands."""

from clcts.harness import (
    ALL_SAMPLES,
    BUFFER_SAMPLES,
    Command,
    Event,
    Execution,
    Fixture,
    Info,
    Queue,
    Sample,
    Tag,
    Trial,
    UserEvent,
    axes,
    wait_for,
)
from clcts.harness.support import Query, queries_of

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
    """The last command is held until another thread lets it go; any before it are not.

    Reads and writes move 64 MiB, unless --elements or the device asks for less.
    """
    size = min(4096 * t.elements, 64 << 20, t.device.max_allocation, t.device.global_memory // 8)
    trials = [BUFFER_SAMPLES[name].prepare(t, 0 if name == "kernel" else size) for name in commands]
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


# Each takes most of a gigabyte, so it had best not come on top of what a worker already holds.
@suite.test(Tag.KHRONOS, each=WAITED, throwaway=True)
def test_event_wait_for(t: Fixture, commands: tuple[str, ...]) -> None:
    """clWaitForEvents returns only when every command is complete."""
    _waiting(t, commands, by_finish=False)


@suite.test(Tag.KHRONOS, each=WAITED, throwaway=True)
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


@suite.test(cases=axes(command=ALL_SAMPLES, blocking={"no": False, "yes": True}))
def test_event_reports_its_command(t: Fixture, command: Sample, blocking: bool) -> None:
    """Every command's event reports its type, queue and context, before and after it runs."""
    queue, trial = t.context.new_queue(), command.prepare(t)
    gate = t.context.user_event()
    if blocking:
        gate.set()
    event = trial.run(queue, [gate], blocking=blocking)
    for is_first in True, False:
        t.expect_info(event, Info.EVENT_COMMAND_TYPE, command.command)
        t.expect_info(event, Info.EVENT_COMMAND_QUEUE, queue)
        t.expect_info(event, Info.EVENT_CONTEXT, t.context)
        if is_first and not blocking:
            gate.set()
        event.wait()
    t.expect_complete(event)


@suite.test(cases=axes(query=queries_of("clGetEventInfo"), of=("user_event", "marker")))
def test_event_info_forms(t: Fixture, query: Query, of: str) -> None:
    """Each query gives its size alone, its value alone, and both."""
    event = t.queue.marker() if of == "marker" else t.context.user_event()
    t.queue.finish()
    t.expect_any_form(event, query.name)


@suite.test(cases=axes(command=ALL_SAMPLES, known_by=("finish", "marker")))
def test_event_not_asked_for(t: Fixture, command: Sample, known_by: str) -> None:
    """A command without an event still waits for its list, and is waited for by what follows."""
    queue, trial = (
        t.context.new_queue(out_of_order=t.device.has("out_of_order")),
        command.prepare(t),
    )
    gate = t.context.user_event()
    fed = trial.feed(t.queue, [gate])
    t.queue.flush()
    with queue.without_events():
        trial.run(queue, [fed])

    if known_by == "marker":
        marker = queue.marker()
        queue.flush()
        t.expect_held(marker)
        gate.set()
        marker.wait()
    else:
        gate.set_later()
        queue.finish()

    t.expect_complete(fed)
    trial.verify()


@suite.test(cases=axes(command=ALL_SAMPLES))
def test_event_released_at_once(t: Fixture, command: Sample) -> None:
    """Releasing the events of a command and of the one that it waits for changes neither."""
    queue, trial = t.context.new_queue(), command.prepare(t)
    gate = t.context.user_event()
    with trial.feed(t.queue, [gate]) as fed:
        t.queue.flush()
        trial.run(queue, [fed]).release()

    gate.set_later()
    queue.finish()

    trial.verify()


@suite.test(
    cases=axes(by=("flush", "release_queue"), command=("kernel", "write", "fill", "marker"))
)
def test_event_completes_unaided(t: Fixture, by: str, command: str) -> None:
    """Once its queue is flushed or released a command completes, and can be waited for."""
    trial, queue = ALL_SAMPLES[command].prepare(t), t.context.new_queue()
    event = trial.run(queue, [trial.feed(queue)])

    queue.flush() if by == "flush" else queue.release()

    t.expect_reaches(event, Execution.COMPLETE)
    event.wait()
    event.wait()
    trial.verify()
