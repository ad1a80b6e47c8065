"""User events."""

from clcts.harness import (
    BUFFER_SAMPLES,
    Command,
    Error,
    Execution,
    Fixture,
    Info,
    Tag,
    axes,
    uints,
    wait_for,
)

from . import suite

KERNEL = BUFFER_SAMPLES["kernel"]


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
    section = "Profiling Operations on Memory Objects and Kernels"
    value = t.host(uints([0, 0]))
    with t.expect_error(Error.PROFILING_INFO_NOT_AVAILABLE, call, section):
        t.call(call, event, Info.PROFILING_COMMAND_QUEUED, 8, value, None)


def _releases(t: Fixture) -> None:
    trials = [KERNEL.prepare(t) for _ in range(4)]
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
    trials = [KERNEL.prepare(t) for _ in range(4)]
    gate = t.context.user_event()
    events = [trial.run(t.queue, [gate]) for trial in trials]
    t.expect_held(*events)
    gate.fail(-1)
    section = "Creating, Waiting for, and Releasing Event Objects"
    with t.expect_error(
        Error.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "clWaitForEvents", section
    ):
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
