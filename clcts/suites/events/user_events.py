"""User events."""

from clcts.harness import (
    ALL_SAMPLES,
    BUFFER_SAMPLES,
    Command,
    Execution,
    Fixture,
    Info,
    Sample,
    Tag,
    axes,
    uints,
    wait_for,
)
from clcts.harness.support import sections

from . import suite

KERNEL = BUFFER_SAMPLES["kernel"]
LAUNCHES = [ALL_SAMPLES["task"], KERNEL] * 2


def _reports(t: Fixture) -> None:
    event = t.context.user_event()
    t.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, Execution.SUBMITTED)
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, Command.USER)
    t.expect_info(event, Info.EVENT_COMMAND_QUEUE, None)
    t.expect_info(event, Info.EVENT_CONTEXT, t.context)
    event.set()
    t.expect_complete(event)


def _has_no_profile(t: Fixture) -> None:
    event, call = t.context.user_event(), "clGetEventProfilingInfo"
    value = t.host(uints([0, 0]))
    with t.expect_error(None, call, sections.PROFILING):
        t.call(call, event, Info.PROFILING_COMMAND_QUEUED, 8, value, None)


def _releases(t: Fixture) -> None:
    trials = [launch.prepare(t) for launch in LAUNCHES]
    wait_for([trial.feed(t.queue) for trial in trials])
    gate = t.context.user_event()
    events = [trial.run(t.queue, [gate]) for trial in trials]
    t.queue.flush()
    t.expect_held(*events)
    gate.set()
    events[-1].wait()
    t.expect_complete(*events)
    for trial in trials:
        trial.verify()


def _terminates(t: Fixture) -> None:
    t.context = t.new_context()
    trials = [launch.prepare(t) for launch in LAUNCHES]
    gate = t.context.user_event()
    events = [trial.run(t.queue, [gate]) for trial in trials]
    t.expect_held(*events)
    gate.fail(-1)
    with t.expect_error(None, "clWaitForEvents", sections.EVENTS):
        wait_for(events)
    t.expect_not_queued(*events)


PARTS = {
    "queries": _reports,
    "profiling": _has_no_profile,
    "completion": _releases,
    "failure": _terminates,
}


@suite.test(Tag.KHRONOS, cases=axes(part=list(PARTS)))
def test_userevents(t: Fixture, part: str) -> None:
    """A user event reports what it is, and lets its commands run or terminates them."""
    PARTS[part](t)


@suite.test(Tag.KHRONOS)
def test_userevents_multithreaded(t: Fixture) -> None:
    """A user event set by one thread ends another thread's wait for a kernel, read and write."""
    trials = [BUFFER_SAMPLES[command].prepare(t) for command in ("kernel", "read", "write")]
    gate = t.context.user_event()
    events = [trial.run(t.queue, [trial.feed(t.queue, [gate]), gate]) for trial in trials]

    gate.set_later()
    wait_for(events)

    t.expect_complete(gate, *events)
    for trial in trials:
        trial.verify()


@suite.test(cases=axes(command=ALL_SAMPLES, set=("before", "after")))
def test_user_event_holds(t: Fixture, command: Sample, set: str) -> None:
    """Every kind of command waits for a user event, and runs if that is already set."""
    trial = command.prepare(t)
    trial.feed(t.queue).wait()
    gate = t.context.user_event()
    if set == "before":
        gate.set()

    event = trial.run(t.queue, [gate])
    t.queue.flush()
    if set == "after":
        t.expect_held(event)
        gate.set()
    event.wait()

    trial.verify()


@suite.test(cases=axes(gates=(2, 40), last=("first", "middle", "last")))
def test_user_events_all_count(t: Fixture, gates: int, last: str) -> None:
    """A command waits for the last of its user events to be set, wherever that is in the list."""
    trial = KERNEL.prepare(t)
    listed = [t.context.user_event() for _ in range(gates)]
    event = trial.run(t.queue, [trial.feed(t.queue, listed)])
    t.queue.flush()

    deciding = listed.pop({"first": 0, "middle": gates // 2, "last": -1}[last])
    for gate in t.rng.sample(listed, len(listed)):
        gate.set()
    t.expect_held(event)
    deciding.set()
    event.wait()

    trial.verify()


@suite.test(cases=axes(queues=(2, 20), then=("kept", "released")))
def test_user_event_holds_many_queues(t: Fixture, queues: int, then: str) -> None:
    """One user event lets commands of many queues run, and may be released as soon as it is set."""
    trials = {t.context.new_queue(): KERNEL.prepare(t) for _ in range(queues)}
    gate = t.context.user_event()
    events = [trial.run(queue, [trial.feed(queue, [gate])]) for queue, trial in trials.items()]
    for queue in trials:
        queue.flush()
    t.expect_held(*events)

    gate.retained().release()
    gate.set()
    if then == "released":
        gate.release()

    wait_for(events)
    for trial in trials.values():
        trial.verify()


FAILED_AMONG = {"only": [True], "first": [True, False], "last": [False, True]}
WATCH_MILLISECONDS = 50


@suite.test(
    cases=axes(command=("fill", "kernel", "copy", "write", "read"), failed=FAILED_AMONG),
    throwaway=True,
)
def test_user_event_failed_before(t: Fixture, command: str, failed: list[bool]) -> None:
    """A command does not run if a user event in its wait list has failed already."""
    trial = BUFFER_SAMPLES[command].prepare(t)
    trial.feed(t.queue).wait()
    untouched = t.random(len(trial.expected))
    if command == "read":
        trial.host.store(untouched)
    else:
        t.queue.write(trial.buffers[1], t.host(untouched), event=True).wait()
    gates, witness = [t.context.user_event() for _ in failed], t.context.new_queue()
    for gate, has_failed in zip(gates, failed, strict=True):
        gate.fail(-1) if has_failed else gate.set()

    # From here on the context may refuse anything, but it may not run the command.
    with t.may_refuse():
        trial.run(t.queue, gates)
        t.queue.flush()
    t.pause(WATCH_MILLISECONDS)

    what = f"the destination of a {command} that must not run"
    if command == "read":
        return t.expect_equal(trial.host, untouched, what)
    seen, is_read = t.host(untouched), False  # a C program goes on after a refusal
    with t.may_refuse():
        witness.read(trial.buffers[1], seen)
        is_read = True
    if not is_read:
        t.skip("the context is no longer usable, as the specification allows")
    t.expect_equal(seen, untouched, what)
