"""Invalid calls on events, and what follows a user event's failure."""

from clcts.harness import (
    ALL_SAMPLES,
    ON_EVENT,
    Arguments,
    Control,
    Error,
    Execution,
    Fixture,
    Handles,
    Info,
    Rule,
    Sample,
    Tag,
    asking,
    axes,
    invalid,
    uints,
    wait_for,
)
from clcts.harness.support import sections

from . import suite
from .callbacks import called_on_error

TERMINATED = Error.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
COMMANDS = ("fill", "kernel", "read", "marker")
# What each of a command's user events is set to, in the order of its wait list.
ENDINGS = {"only": (-1,), "both": (-1, -1), "first": (-1, 0), "second": (0, -1)}


@suite.test(
    Tag.VALIDATION, cases=axes(status=(Execution.RUNNING, Execution.SUBMITTED, Execution.QUEUED))
)
def test_user_event_status_errors(t: Fixture, status: Execution) -> None:
    """A user event cannot be set to a positive status, and can still be set afterwards."""
    event = t.context.user_event()
    with t.expect_error(Error.INVALID_VALUE, "clSetUserEventStatus", sections.EVENTS):
        t.call("clSetUserEventStatus", event, status)
    t.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, Execution.SUBMITTED)
    event.set()


@suite.test(
    Tag.VALIDATION,
    cases=axes(first={"complete": 0, "error": -7}, second={"complete": 0, "error": -9}),
)
def test_user_event_set_twice_errors(t: Fixture, first: int, second: int) -> None:
    """A user event reports the status that it was set to, and cannot be set again."""
    t.context = t.new_context()
    event = t.context.user_event()
    event.fail(first) if first else event.set()
    with t.expect_error(Error.INVALID_OPERATION, "clSetUserEventStatus", sections.EVENTS):
        t.call("clSetUserEventStatus", event, second)
    t.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, first)


@suite.test(Tag.VALIDATION)
def test_command_event_set_errors(t: Fixture) -> None:
    """The status of a command's event cannot be set."""
    gate = t.context.user_event()
    event = t.queue.marker(after=[gate])
    with t.expect_error(Error.INVALID_EVENT, "clSetUserEventStatus", sections.EVENTS):
        t.call("clSetUserEventStatus", event, Execution.COMPLETE)


@suite.test(Tag.VALIDATION, cases=axes(state=("unset", "set")))
def test_user_event_profiling_errors(t: Fixture, state: str) -> None:
    """A user event has no times."""
    event, call = t.context.user_event(), "clGetEventProfilingInfo"
    if state == "set":
        event.set()
    with t.expect_error(Error.PROFILING_INFO_NOT_AVAILABLE, call, sections.PROFILING):
        t.call(call, event, Info.PROFILING_COMMAND_QUEUED, 8, uints([0, 0]), None)


def _twice(t: Fixture) -> Handles:
    return Handles([t.queue.marker()] * 2)


def _second(code: Error, listed: str, *, is_foreign: bool = False) -> Rule:
    """The second event of the list becomes null, or one of another context."""

    def change(t: Fixture, valid: Arguments) -> Arguments:
        other = t.foreign_context().queue.marker() if is_foreign else None
        if other:
            other.wait()
        return {listed: Handles([t.queue.marker(), other])}

    return Rule(code, change)


WAIT_RULES = {
    "no_events": invalid(num_events=0),
    "null_list": invalid(event_list=None),
    "null_second": _second(Error.INVALID_EVENT, "event_list"),
    "two_contexts": _second(Error.INVALID_CONTEXT, "event_list", is_foreign=True),
}
Control(
    "clWaitForEvents", sections.EVENTS, lambda t: {"num_events": 2, "event_list": _twice(t)}
).test(suite, "test_wait_for_events_errors", WAIT_RULES)

INFO_RULES = {"unknown_name": invalid(param_name=0x7FFF), "too_small": invalid(param_value_size=3)}
Control(
    "clGetEventInfo",
    sections.EVENTS,
    lambda t: asking(t, Info.EVENT_COMMAND_TYPE, event=t.queue.marker()),
).test(suite, "test_event_info_errors", INFO_RULES)

CALLBACK_RULES = {
    "null_function": invalid(pfn_notify=None),
    "queued": invalid(command_exec_callback_type=Execution.QUEUED),
    "negative": invalid(command_exec_callback_type=-1),
    "unknown": invalid(command_exec_callback_type=4),
}
Control(
    "clSetEventCallback",
    sections.EVENTS,
    lambda t: {"event": t.queue.marker(), "pfn_notify": ON_EVENT, "user_data": t.callback()},
).test(suite, "test_event_callback_errors", CALLBACK_RULES)

MARKERS = {"marker": "clEnqueueMarkerWithWaitList", "barrier": "clEnqueueBarrierWithWaitList"}
MARKER_RULES = {
    "list_missing": Rule(Error.INVALID_EVENT_WAIT_LIST, {"event_wait_list": None}),
    "count_zero": Rule(Error.INVALID_EVENT_WAIT_LIST, {"num_events_in_wait_list": 0}),
    "null_event": _second(Error.INVALID_EVENT_WAIT_LIST, "event_wait_list"),
    "foreign_event": _second(Error.INVALID_CONTEXT, "event_wait_list", is_foreign=True),
}


@suite.test(Tag.VALIDATION, cases=axes(call=MARKERS, rule=MARKER_RULES))
def test_marker_errors(t: Fixture, call: str, rule: Rule) -> None:
    """A marker or barrier refuses a bad wait list, and an event of another context."""
    valid = {"command_queue": t.queue, "num_events_in_wait_list": 2, "event_wait_list": _twice(t)}
    Control(call, sections.MARKERS, lambda t: valid).expect_refusal(t, rule)


@suite.test(Tag.VALIDATION)
def test_old_marker_errors(t: Fixture) -> None:
    """clEnqueueMarker must be given a place for its event."""
    t.queue.old_marker()
    with t.expect_error(Error.INVALID_VALUE, "clEnqueueMarker", sections.MARKERS):
        t.call("clEnqueueMarker", t.queue, None)


@suite.test(
    Tag.VALIDATION,
    cases=axes(
        command=[
            s for s in ALL_SAMPLES.values() if s.needs or s.label in ("kernel", "task", "unmap")
        ]
    ),
)
def test_foreign_event_errors(t: Fixture, command: Sample) -> None:
    """Kernels, unmaps and commands on images refuse an event of another context."""
    trial, foreign = command.prepare(t), t.foreign_context().queue.marker()
    foreign.wait()
    with t.expect_error(Error.INVALID_CONTEXT, command.call, sections.EVENTS):
        trial.run(t.queue, [foreign])


@suite.test(Tag.VALIDATION)
def test_event_reference_count(t: Fixture) -> None:
    """An unused user event's reference count follows retains and releases."""
    event = t.context.user_event()
    t.expect_info(event, Info.EVENT_REFERENCE_COUNT, 1)
    with event.retained():
        t.expect_info(event, Info.EVENT_REFERENCE_COUNT, 2)
    t.expect_info(event, Info.EVENT_REFERENCE_COUNT, 1)


@suite.test(Tag.VALIDATION, cases=axes(kind=("simple", "enqueue_command")))
def test_callback_error_status(t: Fixture, kind: str) -> None:
    """The callback of a failed user event or a terminated command is given an error."""
    t.expect_called(*called_on_error(t, kind), Error.INVALID_VALUE)


@suite.test(Tag.VALIDATION, cases=axes(on=("user_event", "marker")))
def test_late_callback_error_status(t: Fixture, on: str) -> None:
    """So is one that is registered after the failure."""
    t.context = t.new_context()
    gate = t.context.user_event()
    event = gate if on == "user_event" else t.queue.marker(after=[gate])
    gate.fail(Error.INVALID_VALUE)
    with t.may_refuse():
        event.wait()
    t.expect_called(event.on(Execution.COMPLETE), event, Error.INVALID_VALUE)


@suite.test(Tag.VALIDATION, cases=axes(command=COMMANDS, failing=ENDINGS))
def test_terminated_command(t: Fixture, command: str, failing: tuple[int, ...]) -> None:
    """A command is terminated if any of its user events fails, or both do."""
    t.context = t.new_context()
    trial, gates = ALL_SAMPLES[command].prepare(t), [t.context.user_event() for _ in failing]
    event = trial.run(t.queue, gates)

    for gate, status in zip(gates, failing, strict=True):
        gate.fail(status) if status else gate.set()

    with t.expect_error(TERMINATED, "clWaitForEvents", sections.EVENTS):
        event.wait()
    if command == "read":
        t.expect_equal(trial.host, ~trial.data, "the destination of the terminated read")


@suite.test(Tag.VALIDATION, cases=axes(command=COMMANDS))
def test_terminated_status(t: Fixture, command: str) -> None:
    """A terminated command has a negative status."""
    t.context = t.new_context()
    trial, gate = ALL_SAMPLES[command].prepare(t), t.context.user_event()
    event = trial.run(t.queue, [gate])
    gate.fail(-1)
    with t.expect_error(None, "clWaitForEvents", sections.EVENTS):
        event.wait()
    t.expect_terminated(event)


@suite.test(Tag.VALIDATION, cases=axes(failed={"only": (0, 1), "first": (0, 3), "last": (2, 3)}))
def test_wait_for_a_failed_event(t: Fixture, failed: tuple[int, int]) -> None:
    """clWaitForEvents reports a failed user event, wherever it is in the list."""
    t.context = t.new_context()
    events = [t.context.user_event() for _ in range(failed[1])]
    for place, event in enumerate(events):
        event.fail(-1) if place == failed[0] else event.set()
    with t.expect_error(TERMINATED, "clWaitForEvents", sections.EVENTS):
        wait_for(events)
