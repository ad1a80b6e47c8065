"""Invalid calls on events, and what follows a user event's failure."""

from clcts.harness import (
    ALL_SAMPLES,
    ON_EVENT,
    Error,
    Execution,
    Fixture,
    Handles,
    Info,
    Sample,
    Tag,
    axes,
    uints,
    wait_for,
)

from . import suite
from .callbacks import called_on_error

EVENTS = "Creating, Waiting for, and Releasing Event Objects"
MARKERS = "Markers, Barriers and Waiting for Events"
PROFILING = "Profiling Operations on Memory Objects and Kernels"

Arguments = dict[str, object]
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
    with t.expect_error(Error.INVALID_VALUE, "clSetUserEventStatus", EVENTS):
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
    with t.expect_error(Error.INVALID_OPERATION, "clSetUserEventStatus", EVENTS):
        t.call("clSetUserEventStatus", event, second)
    t.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, first)


@suite.test(Tag.VALIDATION)
def test_command_event_set_errors(t: Fixture) -> None:
    """The status of a command's event cannot be set."""
    gate = t.context.user_event()
    event = t.queue.marker(after=[gate])
    with t.expect_error(Error.INVALID_EVENT, "clSetUserEventStatus", EVENTS):
        t.call("clSetUserEventStatus", event, Execution.COMPLETE)


@suite.test(Tag.VALIDATION, cases=axes(state=("unset", "set")))
def test_user_event_profiling_errors(t: Fixture, state: str) -> None:
    """A user event has no times."""
    event, call = t.context.user_event(), "clGetEventProfilingInfo"
    if state == "set":
        event.set()
    with t.expect_error(Error.PROFILING_INFO_NOT_AVAILABLE, call, PROFILING):
        t.call(call, event, Info.PROFILING_COMMAND_QUEUED, 8, uints([0, 0]), None)


@suite.test(
    Tag.VALIDATION, cases=axes(rule=("no_events", "null_list", "null_second", "two_contexts"))
)
def test_wait_for_events_errors(t: Fixture, rule: str) -> None:
    """clWaitForEvents refuses an empty list, a null event, and events of two contexts."""
    own, foreign = t.queue.marker(), t.new_context().queue.marker()
    foreign.wait()
    rules: dict[str, tuple[Arguments, Error]] = {
        "no_events": ({"count": 0}, Error.INVALID_VALUE),
        "null_list": ({"events": None}, Error.INVALID_VALUE),
        "null_second": ({"events": Handles([own, None])}, Error.INVALID_EVENT),
        "two_contexts": ({"events": Handles([own, foreign])}, Error.INVALID_CONTEXT),
    }
    t.expect_refusal(
        "clWaitForEvents", {"count": 2, "events": Handles([own, own])}, *rules[rule], EVENTS
    )


@suite.test(
    Tag.VALIDATION, cases=axes(rule={"unknown_name": {"name": 0x7FFF}, "too_small": {"size": 3}})
)
def test_event_info_errors(t: Fixture, rule: Arguments) -> None:
    """clGetEventInfo refuses an unknown name, and too small a destination."""
    control = {"event": t.queue.marker(), "name": Info.EVENT_COMMAND_TYPE, "size": 4}
    control |= {"value": uints(0), "size_ret": None}
    t.expect_refusal("clGetEventInfo", control, rule, Error.INVALID_VALUE, EVENTS)


CALLBACK_RULES: dict[str, Arguments] = {
    "null_function": {"function": None},
    "queued": {"status": Execution.QUEUED},
    "negative": {"status": -1},
    "unknown": {"status": 4},
}


@suite.test(Tag.VALIDATION, cases=axes(rule=CALLBACK_RULES))
def test_event_callback_errors(t: Fixture, rule: Arguments) -> None:
    """clSetEventCallback refuses a null function, and any status but the three."""
    control = {"event": t.queue.marker(), "status": Execution.COMPLETE}
    control |= {"function": ON_EVENT, "data": t.callback()}
    t.expect_refusal("clSetEventCallback", control, rule, Error.INVALID_VALUE, EVENTS)


@suite.test(
    Tag.VALIDATION,
    cases=axes(
        call={"marker": "clEnqueueMarkerWithWaitList", "barrier": "clEnqueueBarrierWithWaitList"},
        rule=("list_missing", "count_zero", "null_event", "foreign_event"),
    ),
)
def test_marker_errors(t: Fixture, call: str, rule: str) -> None:
    """A marker or barrier refuses a bad wait list, and an event of another context."""
    own, foreign = t.queue.marker(), t.new_context().queue.marker()
    foreign.wait()
    control = {"queue": t.queue, "count": 2, "events": Handles([own, own]), "event": None}
    changes: dict[str, Arguments] = {
        "list_missing": {"events": None},
        "count_zero": {"count": 0},
        "null_event": {"events": Handles([own, None])},
        "foreign_event": {"events": Handles([own, foreign])},
    }
    code = Error.INVALID_CONTEXT if rule == "foreign_event" else Error.INVALID_EVENT_WAIT_LIST
    t.expect_refusal(call, control, changes[rule], code, MARKERS)


@suite.test(Tag.VALIDATION)
def test_old_marker_errors(t: Fixture) -> None:
    """clEnqueueMarker must be given a place for its event."""
    t.queue.old_marker()
    with t.expect_error(Error.INVALID_VALUE, "clEnqueueMarker", MARKERS):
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
    trial, foreign = command.prepare(t), t.new_context().queue.marker()
    foreign.wait()
    with t.expect_error(Error.INVALID_CONTEXT, command.call, EVENTS):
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


@suite.test(Tag.VALIDATION, cases=axes(command=COMMANDS, failing=ENDINGS))
def test_terminated_command(t: Fixture, command: str, failing: tuple[int, ...]) -> None:
    """A command is terminated if any of its user events fails, or both do."""
    t.context = t.new_context()
    trial, gates = ALL_SAMPLES[command].prepare(t), [t.context.user_event() for _ in failing]
    event = trial.run(t.queue, gates)

    for gate, status in zip(gates, failing, strict=True):
        gate.fail(status) if status else gate.set()

    with t.expect_error(TERMINATED, "clWaitForEvents", EVENTS):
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
    with t.expect_error(None, "clWaitForEvents", EVENTS):
        event.wait()
    t.expect_terminated(event)


@suite.test(Tag.VALIDATION, cases=axes(failed={"only": (0, 1), "first": (0, 3), "last": (2, 3)}))
def test_wait_for_a_failed_event(t: Fixture, failed: tuple[int, int]) -> None:
    """clWaitForEvents reports a failed user event, wherever it is in the list."""
    t.context = t.new_context()
    events = [t.context.user_event() for _ in range(failed[1])]
    for place, event in enumerate(events):
        event.fail(-1) if place == failed[0] else event.set()
    with t.expect_error(TERMINATED, "clWaitForEvents", EVENTS):
        wait_for(events)
