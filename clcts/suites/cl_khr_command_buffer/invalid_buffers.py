"""What the calls on a whole buffer refuse."""

from collections.abc import Mapping

from clcts.harness import (
    ENQUEUE_RULES,
    QUERY_RULES,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    Info,
    Numbers,
    Queue,
    Rule,
    Tag,
    asking,
    invalid,
)
from clcts.harness.support import BufferFlags, CommandBuffer, sections

from . import EXTENSION, suite
from .objects import ANY_SUBSTITUTE, FLAGS
from .world import new_script, one_turn

NULL = {"null": Rule(Error.INVALID_COMMAND_BUFFER_KHR, {"command_buffer": None})}
INCOMPATIBLE = Error.INCOMPATIBLE_COMMAND_QUEUE_KHR


def _register(control: Control, start: str, tests: Mapping[str, Mapping[str, Rule]]) -> None:
    for name, rules in tests.items():
        control.test(suite, f"test_negative_{start}_{name}", rules, Tag.KHRONOS)


def _on(*queues: Queue | None) -> Arguments:
    return {"num_queues": len(queues), "queues": Handles(queues, Queue.c_type)}


def _two_queues(t: Fixture, valid: Arguments) -> Arguments:
    if "command_buffer" not in valid and t.device.has(f"{EXTENSION}_multi_device"):
        t.skip("the device may take several queues for a buffer")
    return _on(t.context.recording_queue(), t.context.recording_queue())


def _unsupported_flag(t: Fixture, valid: Arguments) -> Arguments:
    """It must be one that an extension of the device defines."""
    is_defined = t.device.has(f"{EXTENSION}_mutable_dispatch") or not t.device.has(
        f"{EXTENSION}@0.9.8"
    )
    if t.device.has("simultaneous_use") or not is_defined:
        t.skip("the device supports every flag that its extensions define")
    return {"properties": Numbers("cl_ulong", FLAGS, BufferFlags.SIMULTANEOUS_USE_KHR, 0)}


CREATE = Control(
    "clCreateCommandBufferKHR",
    sections.CREATING_COMMAND_BUFFERS,
    lambda t: _on(t.context.recording_queue()),
)
_register(
    CREATE,
    "create_command_buffer",
    {
        "num_queues": {
            "none": invalid(num_queues=0),
            "two": Rule(Error.INVALID_VALUE, _two_queues),
        },
        "null_queues": {"null": invalid(queues=None)},
        "repeated_properties": {
            "twice": invalid(properties=Numbers("cl_ulong", FLAGS, 0, FLAGS, 0, 0))
        },
        "not_supported_properties": {"flag": Rule(Error.INVALID_PROPERTY, _unsupported_flag)},
    },
)
CREATE.test(
    suite,
    "test_creation_errors",
    {
        "null_queue": Rule(Error.INVALID_COMMAND_QUEUE, _on(None)),
        "unknown_property": invalid(properties=Numbers("cl_ulong", 0x7FFF, 1, 0)),
        "unknown_flag": Rule(
            Error.INVALID_VALUE,
            {"properties": Numbers("cl_ulong", FLAGS, 1 << 40, 0)},
            also=(Error.INVALID_PROPERTY,),
        ),
    },
)


def _recording(t: Fixture, valid: object = None) -> Arguments:
    return {"command_buffer": new_script(t).buffer}


def _finalized(t: Fixture, valid: object = None) -> Arguments:
    return {"command_buffer": one_turn(t).buffer}


def _without_required(t: Fixture, valid: Arguments) -> Arguments:
    if not t.device.recording_flags:
        t.skip("the device's command buffers require nothing of a queue")
    return _on(t.context.new_queue())


def _unsupported_queue(t: Fixture, valid: Arguments) -> Arguments:
    if t.device.has("recorded_out_of_order"):
        t.skip("the device's command buffers take every kind of queue")
    return _on(t.context.new_queue(out_of_order=True, profiling=True))


def _finish(t: Fixture, valid: Arguments) -> None:
    valid["command_buffer"].queue.finish()


RUN = Control("clEnqueueCommandBufferKHR", sections.ENQUEUING_COMMAND_BUFFERS, _finalized, _finish)
_register(
    RUN,
    "enqueue",
    {
        "command_buffer_invalid_command_buffer": NULL,
        "command_buffer_not_finalized": {"recording": Rule(Error.INVALID_OPERATION, _recording)},
        "command_buffer_null_queues_num_queues": {
            "list_missing": invalid(num_queues=1),
            "count_zero": Rule(
                Error.INVALID_VALUE,
                lambda t, _: _on(t.context.recording_queue()) | {"num_queues": 0},
            ),
        },
        "command_buffer_num_queues_not_zero_different_while_buffer_creation": {
            "two": Rule(Error.INVALID_VALUE, _two_queues)
        },
        "command_buffer_not_valid_queue_in_queues": {
            "null": Rule(Error.INVALID_COMMAND_QUEUE, _on(None))
        },
        "command_buffer_different_context_than_event": {"event": ENQUEUE_RULES["foreign_event"]},
        "event_wait_list_null_or_events_null": {
            name: ENQUEUE_RULES[name]
            for name in ("wait_list_missing", "wait_count_zero", "null_event")
        },
        "queue_without_reqd_properties": {"queue": Rule(INCOMPATIBLE, _without_required)},
        "with_unsupported_queue_property": {"queue": Rule(INCOMPATIBLE, _unsupported_queue)},
    },
)


def _expect_misfit(t: Fixture, code: Error, queue: Queue) -> None:
    """In older revisions such a queue is also an incompatible one."""
    also = () if t.device.has(ANY_SUBSTITUTE) else (INCOMPATIBLE,)
    RUN.expect_refusal(t, Rule(code, _on(queue), also=also))


@suite.test(Tag.KHRONOS)
def test_negative_enqueue_queue_with_different_context(t: Fixture) -> None:
    """A substitute queue from another context is refused."""
    _expect_misfit(t, Error.INVALID_CONTEXT, t.foreign_context().recording_queue())


@suite.test(Tag.KHRONOS)
def test_negative_enqueue_inconsistent_device(t: Fixture) -> None:
    """A substitute queue for another root device is refused."""
    t.other_device()
    test_substitute_device_errors(t)


@suite.test(Tag.VALIDATION)
def test_substitute_device_errors(t: Fixture) -> None:
    """A substitute queue for another device, or for another part of this one, is refused."""
    t.context = t.two_devices()
    t.need(EXTENSION)
    _expect_misfit(
        t, Error.INVALID_DEVICE, t.context.new_queue(1, profiling=bool(t.device.recording_flags))
    )


_SECTION = sections.CREATING_COMMAND_BUFFERS
FINALIZE = Control("clFinalizeCommandBufferKHR", sections.ENQUEUING_COMMAND_BUFFERS, _recording)
_AGAIN = {"again": Rule(Error.INVALID_OPERATION, {}, (f"{EXTENSION}@0.9.1",))}
_register(
    FINALIZE,
    "finalize_command_buffer",
    {"invalid_command_buffer": NULL, "not_recording_state": _AGAIN},
)


@suite.test(
    Tag.KHRONOS,
    name="test_negative_{}_command_buffer_invalid_command_buffer",
    each=("retain", "release"),
)
def test_counting(t: Fixture, verb: str) -> None:
    """A null buffer has no count to change."""
    new_script(t).buffer.retained().release()
    with t.expect_error(NULL["null"].code, call := f"cl{verb.title()}CommandBufferKHR", _SECTION):
        t.call(call, None)


QUERY = Control(
    "clGetCommandBufferInfoKHR",
    sections.COMMAND_BUFFER_QUERIES,
    lambda t: asking(t, Info.COMMAND_BUFFER_STATE_KHR, **_recording(t)),
)
_UNKNOWN = {"unknown": QUERY_RULES["unknown_name"]}
_register(
    QUERY,
    "get_command_buffer_info",
    {"invalid_command_buffer": NULL, "not_supported_param_name": _UNKNOWN},
)
_QUERIES = {
    "context": Info.COMMAND_BUFFER_CONTEXT_KHR,
    "prop_array": Info.COMMAND_BUFFER_PROPERTIES_ARRAY_KHR,
    "queues": Info.COMMAND_BUFFER_QUEUES_KHR,
    "ref_count": Info.COMMAND_BUFFER_REFERENCE_COUNT_KHR,
    "state": Info.COMMAND_BUFFER_STATE_KHR,
}


@suite.test(Tag.KHRONOS, each=_QUERIES)
def test_negative_get_command_buffer_info(t: Fixture, query: Info) -> None:
    """A destination that is too small is refused."""
    t.need(*[f"{EXTENSION}@0.9.2"] * (query is Info.COMMAND_BUFFER_CONTEXT_KHR))
    buffer = CommandBuffer(t.context.recording_queue(), [FLAGS, 0])
    t.expect_too_small(buffer, query, sections.COMMAND_BUFFER_QUERIES)
