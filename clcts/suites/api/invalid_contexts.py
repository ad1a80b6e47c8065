"""The error rules of the calls on contexts and queues."""

from dataclasses import replace

import numpy as np

from clcts.harness import (
    ALL_DEVICES,
    ENQUEUE_RULES,
    ON_OBJECT,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    Info,
    Numbers,
    QueueFlags,
    Rule,
    Tag,
    Value,
    asking,
    axes,
    invalid,
)
from clcts.harness.support import sections

from . import suite
from .contexts import DESTRUCTOR, with_callback
from .invalid_devices import INFO_RULES, NULL_DEVICE, absent_type, invalid_type
from .platforms import on_platform, properties
from .queues import MODES, ON_DEVICE, UNORDERED, WITH_PROPERTIES, changeable_queue, with_mode

NULL_CONTEXT = {"null_context": Rule(Error.INVALID_CONTEXT, {"context": None})}
NULL_QUEUE = {"null_queue": ENQUEUE_RULES["null_queue"]}
SYNC = Value.CONTEXT_INTEROP_USER_SYNC


def _after_the_platform(*listed: int) -> Rule:
    return Rule(
        Error.INVALID_PROPERTY,
        lambda t, _: {"properties": properties(Value.CONTEXT_PLATFORM, t.platform, *listed, 0)},
    )


CONTEXT_RULES = {
    "null_platform": Rule(
        Error.INVALID_PLATFORM,
        {"properties": properties(Value.CONTEXT_PLATFORM, 0, 0)},
        also=(Error.INVALID_PROPERTY,),
    ),
    "unknown_property": _after_the_platform(0x7FFF, 0),
    "invalid_value": _after_the_platform(SYNC, -1),
    "data_without_callback": Rule(Error.INVALID_VALUE, lambda t, _: {"user_data": t.callback()}),
}
TWICE = {
    "property_twice": _after_the_platform(SYNC, 0, SYNC, 0),
    "platform_twice": Rule(
        Error.INVALID_PROPERTY,
        lambda t, _: {"properties": properties(*(Value.CONTEXT_PLATFORM, t.platform) * 2, 0)},
    ),
}

FROM_DEVICES = Control(
    "clCreateContext",
    sections.CONTEXTS,
    lambda t: {"properties": on_platform(t), "num_devices": 1, "devices": Handles([t.device_id])},
)
FROM_DEVICES.test(
    suite,
    "test_negative_create_context",
    CONTEXT_RULES
    | {
        "property_twice": TWICE["property_twice"],
        "null_devices": invalid(devices=None),
        "no_device_count": invalid(num_devices=0),
        "null_device": Rule(Error.INVALID_DEVICE, {"devices": Handles([None], "cl_device_id")}),
    },
    Tag.KHRONOS,
)
FROM_DEVICES.test(
    suite,
    "test_context_errors",
    {
        "platform_twice": TWICE["platform_twice"],
        "null_second_device": Rule(
            Error.INVALID_DEVICE,
            lambda t, _: {"num_devices": 2, "devices": Handles([t.device_id, None])},
        ),
    },
)
FROM_TYPE = Control(
    "clCreateContextFromType",
    sections.CONTEXTS,
    lambda t: {"properties": on_platform(t), "device_type": ALL_DEVICES},
)
FROM_TYPE.test(
    suite,
    "test_negative_create_context_from_type",
    CONTEXT_RULES
    | {
        "platform_twice": TWICE["platform_twice"],
        "no_type": invalid_type(0, Error.DEVICE_NOT_AVAILABLE),
        "absent_type": Rule(
            Error.DEVICE_NOT_FOUND, absent_type, also=(Error.DEVICE_NOT_AVAILABLE,)
        ),
    },
    Tag.KHRONOS,
)
FROM_TYPE.test(
    suite,
    "test_context_from_type_errors",
    {
        "property_twice": TWICE["property_twice"],
        "unknown_type": invalid_type(1 << 20, Error.DEVICE_NOT_AVAILABLE),
    },
)
Control(
    "clGetContextInfo",
    sections.CONTEXTS,
    lambda t: asking(t, Info.CONTEXT_REFERENCE_COUNT, context=with_callback(t)),
).test(
    suite,
    "test_negative_get_context_info",
    NULL_CONTEXT | INFO_RULES | {"a_byte_short": invalid(param_value_size=3)},
    Tag.KHRONOS,
)
Control(
    DESTRUCTOR,
    sections.CONTEXTS,
    lambda t: {"context": t.new_context(), "pfn_notify": ON_OBJECT, "user_data": t.callback()},
).test(
    suite,
    "test_negative_set_context_destructor_callback",
    NULL_CONTEXT | {"null_callback": invalid(pfn_notify=None, user_data=None)},
    Tag.KHRONOS,
    needs=["opencl_3_0"],
)

NULL_REFERENCES = {
    f"{verb.lower()}_{name}": (f"cl{verb}{kind}", code, section)
    for verb in ("Retain", "Release")
    for name, kind, code, section in (
        ("context", "Context", Error.INVALID_CONTEXT, sections.CONTEXTS),
        ("command_queue", "CommandQueue", Error.INVALID_COMMAND_QUEUE, sections.QUEUES),
    )
}
OTHER_NULLS = {
    call.lower(): (f"cl{call}", code, section)
    for kind, code, section in (
        ("Sampler", Error.INVALID_SAMPLER, sections.SAMPLERS),
        ("Program", Error.INVALID_PROGRAM, sections.RELEASING_PROGRAMS),
        ("Kernel", Error.INVALID_KERNEL, sections.CREATING_KERNELS),
        ("MemObject", Error.INVALID_MEM_OBJECT, sections.RELEASING_MEMORY),
        ("Event", Error.INVALID_EVENT, sections.EVENTS),
    )
    for call in (f"Retain{kind}", f"Release{kind}")
} | {
    call.lower(): (f"cl{call}", Error.INVALID_COMMAND_QUEUE, sections.FLUSH_AND_FINISH)
    for call in ("Flush", "Finish")
}
OTHER_NULLS["createuserevent"] = ("clCreateUserEvent", Error.INVALID_CONTEXT, sections.EVENTS)


@suite.test(Tag.KHRONOS, each=NULL_REFERENCES)
def test_negative(t: Fixture, call: tuple[str, Error, str]) -> None:
    """A null handle is refused."""
    with t.expect_error(call[1], call[0], call[2]):
        t.call(call[0], None)


suite.test(Tag.VALIDATION, name="test_null_handle_errors", cases=axes(call=OTHER_NULLS))(
    test_negative
)


def _place(t: Fixture) -> Arguments:
    return {"context": t.context, "device": t.device_id}


def _list(*listed: int) -> Arguments:
    return {"properties": Numbers("cl_ulong", *listed, 0)}


def _unoffered(as_list: bool) -> Rule:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        if t.device.has("out_of_order"):
            t.skip("the device offers every property of a queue")
        return _list(Value.QUEUE_PROPERTIES, UNORDERED) if as_list else {"properties": UNORDERED}

    return Rule(Error.INVALID_QUEUE_PROPERTIES, change)


def _bad_list(*listed: int, needs: tuple[str, ...] = ()) -> Rule:
    return Rule(Error.INVALID_VALUE, _list(*listed), needs, (Error.INVALID_QUEUE_PROPERTIES,))


def _too_large(t: Fixture, valid: Arguments) -> Arguments:
    most = int(t.query(t.device_id, Info.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE))
    if most == 2**32 - 1:
        t.skip("no size is too large for the device")
    return _list(Value.QUEUE_PROPERTIES, ON_DEVICE, Info.QUEUE_SIZE, most + 1)


PLACE_RULES = (
    NULL_CONTEXT
    | NULL_DEVICE
    | {"foreign_device": Rule(Error.INVALID_DEVICE, lambda t, _: {"device": t.other_device()})}
)
Control("clCreateCommandQueue", sections.QUEUES, _place).test(
    suite,
    "test_negative_create_command_queue",
    PLACE_RULES
    | {
        # Upstream's value. Beside the unknown bits it has known ones that a device may not offer.
        "unknown_properties": Rule(
            Error.INVALID_VALUE, {"properties": 2**64 - 1}, also=(Error.INVALID_QUEUE_PROPERTIES,)
        ),
        "unoffered": _unoffered(False),
    },
    Tag.KHRONOS,
)
FROM_LIST = Control(WITH_PROPERTIES, sections.QUEUES, _place)
FROM_LIST.test(
    suite,
    "test_negative_create_command_queue_with_properties",
    PLACE_RULES
    | {
        "unknown_property": Rule(Error.INVALID_VALUE, _list(2**64 - 1, 2**64 - 1)),
        "unoffered": _unoffered(True),
        "too_large": Rule(
            Error.INVALID_VALUE, _too_large, ("device_queues",), (Error.INVALID_QUEUE_PROPERTIES,)
        ),
    },
    Tag.KHRONOS,
    needs=["opencl_2_0"],
)
FROM_LIST.test(
    suite,
    "test_queue_errors",
    {
        "unknown_bit": _bad_list(Value.QUEUE_PROPERTIES, 1 << 20),
        "on_device_in_order": _bad_list(Value.QUEUE_PROPERTIES, QueueFlags.ON_DEVICE),
        "default_on_the_host": _bad_list(Value.QUEUE_PROPERTIES, QueueFlags.ON_DEVICE_DEFAULT),
        "size_on_the_host": _bad_list(Info.QUEUE_SIZE, 16384),
        "unknown_priority": _bad_list(Value.QUEUE_PRIORITY_KHR, 1 << 20),
    },
    needs=["opencl_2_0"],
)
Control(f"{WITH_PROPERTIES}KHR", sections.QUEUES, _place).test(
    suite,
    "test_negative_create_command_queue_with_properties_khr",
    {"unoffered": _unoffered(True), "unknown_property": Rule(None, _list(2**64 - 1, 2**64 - 1))},
    Tag.KHRONOS,
    needs=["cl_khr_create_command_queue"],
)
Control(
    "clGetCommandQueueInfo",
    sections.QUEUES,
    lambda t: asking(t, Info.QUEUE_CONTEXT, command_queue=t.queue),
).test(
    suite,
    "test_negative_get_command_queue_info",
    NULL_QUEUE
    | INFO_RULES
    | {
        "size_on_the_host": Rule(
            Error.INVALID_COMMAND_QUEUE, {"param_name": Info.QUEUE_SIZE}, ("device_queues",)
        )
    },
    Tag.KHRONOS,
)
Control(
    "clSetCommandQueueProperty",
    sections.QUEUES,
    lambda t: {
        "command_queue": changeable_queue(t, QueueFlags.NONE),
        "properties": QueueFlags.PROFILING_ENABLE,
    },
).test(
    suite,
    "test_negative_set_command_queue_property",
    NULL_QUEUE | {"unknown_properties": Rule(None, {"properties": 2**64 - 1})},
    Tag.KHRONOS,
)


def _default_queue(t: Fixture) -> Arguments:
    t.context = t.new_context()
    return _place(t) | {"command_queue": with_mode(t, MODES["on_device_default"])}


SET_DEFAULT = Control("clSetDefaultDeviceCommandQueue", sections.QUEUES, _default_queue)
IRREPLACEABLE = Rule(Error.INVALID_OPERATION, {}, ("device_queues",))
DEFAULT_RULES = {
    name: replace(rule, also=(Error.INVALID_OPERATION,))
    for name, rule in (PLACE_RULES | NULL_QUEUE).items()
} | {
    # The queue is not one of that device either.
    "foreign_device": replace(
        PLACE_RULES["foreign_device"], also=(Error.INVALID_OPERATION, Error.INVALID_COMMAND_QUEUE)
    ),
    "irreplaceable": IRREPLACEABLE,
}


@suite.test(Tag.KHRONOS, cases=axes(rule=DEFAULT_RULES), needs=["opencl_2_1"])
def test_negative_set_default_device_command_queue(t: Fixture, rule: Rule) -> None:
    """These arguments are refused, and so are any if the default queue cannot be replaced."""
    if t.device.has("default_queue"):
        if rule is IRREPLACEABLE:
            t.skip("the device's default on-device queue can be replaced")
        SET_DEFAULT.expect_refusal(t, rule)
        return
    if t.device.has("device_queues"):
        given, also = _default_queue(t), rule.also
    else:
        given = _place(t) | {"command_queue": t.queue}
        also = (*rule.also, Error.INVALID_COMMAND_QUEUE)
    given |= rule.change(t, given) if callable(rule.change) else rule.change
    with t.expect_error(rule.code, SET_DEFAULT.call, SET_DEFAULT.section, also=also):
        t.call(SET_DEFAULT.call, *SET_DEFAULT.arguments(given))


SET_DEFAULT.test(
    suite,
    "test_default_queue_errors",
    {"host_queue": Rule(Error.INVALID_COMMAND_QUEUE, lambda t, _: {"command_queue": t.queue})},
    needs=["opencl_2_1", "default_queue"],
)


@suite.test(Tag.KHRONOS, cases=axes(rule=ENQUEUE_RULES))
def test_negative_enqueue_marker_with_wait_list(t: Fixture, rule: Rule) -> None:
    """A marker with a bad wait list is refused, and has no event."""
    event = t.host(np.zeros(1, np.uintp))
    control = Control(
        "clEnqueueMarkerWithWaitList", sections.MARKERS, lambda t: {"command_queue": t.queue}
    )
    control.expect_refusal(t, rule, event=event)
    t.expect_number("the event of the refused marker", t.number(event), 0)
