"""What the calls on semaphores refuse."""

from collections.abc import Mapping
from functools import partial

from clcts.harness import (
    ENQUEUE_RULES,
    QUERY_RULES,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    Info,
    Resource,
    Rule,
    Tag,
    Value,
    asking,
    invalid,
)
from clcts.harness.support import sections

from . import EXTENSION, suite
from .signals import CREATE, OF_TYPE, SIGNAL, WAIT, enqueue, for_devices, properties, semaphore

SECTION = sections.SEMAPHORES
EXTERNAL = ("cl_khr_external_semaphore",)
_SYNC_FD, _OPAQUE_FD = Value.SEMAPHORE_HANDLE_SYNC_FD_KHR, Value.SEMAPHORE_HANDLE_OPAQUE_FD_KHR
# As a sync file, it stands for one that is signalled.
_NO_FILE = 2**64 - 1
_NULL = Rule(Error.INVALID_SEMAPHORE_KHR, {"sema_object": None})


def _register(control: Control, start: str, tests: Mapping[str, Mapping[str, Rule]]) -> None:
    for name, rules in tests.items():
        control.test(suite, f"test_semaphores_negative_{start}_{name}", rules, Tag.KHRONOS)


def _given(*listed: int) -> Arguments:
    return {"sema_props": properties(*listed)}


def _exporting(*kinds: int) -> list[int]:
    return [Value.SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, *kinds, 0]


def _on_two_devices(count: int, t: Fixture, valid: Arguments) -> Arguments:
    (context := t.two_devices()).info.need([EXTENSION])
    more = for_devices(*context.devices[:count]) if count else []
    return {"context": context, "sema_props": properties(*OF_TYPE, *more)}


def _outside_the_context(t: Fixture, valid: Arguments) -> Arguments:
    return {"sema_props": properties(*OF_TYPE, *for_devices(t.two_devices().devices[1]))}


def _unimportable(t: Fixture, valid: Arguments) -> Arguments:
    own = t.query(t.device_id, Info.DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR)
    kinds = t.query(t.platform, Info.PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR)
    if not (
        lacking := [kind for kind in (_SYNC_FD, _OPAQUE_FD) if kind in kinds and kind not in own]
    ):
        t.skip("the device imports every kind of file that its platform does")
    return {"sema_props": properties(*OF_TYPE, lacking[0], _NO_FILE, *for_devices(t.device_id))}


def _imported_and_exported(t: Fixture, valid: Arguments) -> Arguments:
    imports = t.query(t.device_id, Info.DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR)
    exports = t.query(t.device_id, Info.DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
    if not (
        both := [kind for kind in (_SYNC_FD, _OPAQUE_FD) if kind in imports and kind in exports]
    ):
        t.skip("the device does not both import and export a kind of file")
    handle = _NO_FILE
    if both[0] is _OPAQUE_FD:
        first, file = semaphore(t, *_exporting(_OPAQUE_FD)), t.output(4)
        t.call("clGetSemaphoreHandleForTypeKHR", first, t.device_id, _OPAQUE_FD, 4, file, None)
        handle = t.number(file)
    return _given(*OF_TYPE, both[0], handle, *_exporting(both[0]))


def _two_exports(t: Fixture, valid: Arguments) -> Arguments:
    if len(kinds := t.query(t.device_id, Info.DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)) < 2:
        t.skip("the device exports fewer than two kinds of handle")
    return _given(*OF_TYPE, *_exporting(*kinds[:2]))


_PROPERTY, _VALUE = Error.INVALID_PROPERTY, (Error.INVALID_VALUE,)
_register(
    Control(CREATE, SECTION, lambda t: {"context": t.context, **_given(*OF_TYPE)}),
    "create",
    {
        "invalid_context": {"null": Rule(Error.INVALID_CONTEXT, {"context": None})},
        "invalid_property": {
            "unknown_name": Rule(_PROPERTY, _given(*OF_TYPE, 0x7FFF, 1), also=_VALUE),
            "unknown_type": Rule(_PROPERTY, _given(OF_TYPE[0], 0x7FFF), also=_VALUE),
            "repeated": Rule(_PROPERTY, _given(*OF_TYPE, *OF_TYPE)),
        },
        "multi_device_property": {"no_list": Rule(_PROPERTY, partial(_on_two_devices, 0))},
        "invalid_device": {
            "two": Rule(Error.INVALID_DEVICE, partial(_on_two_devices, 2)),
            "foreign": Rule(Error.INVALID_DEVICE, _outside_the_context),
        },
        "import_invalid_device": {
            "kind": Rule(Error.INVALID_DEVICE, _unimportable, EXTERNAL, also=(_PROPERTY,))
        },
        "invalid_value": {
            "null": invalid(sema_props=None),
            "no_type": invalid(**_given()),
            "two_exports": Rule(Error.INVALID_VALUE, _two_exports, EXTERNAL),
        },
        "invalid_operation": {
            "both": Rule(Error.INVALID_OPERATION, _imported_and_exported, EXTERNAL)
        },
    },
)
_register(
    Control(
        "clGetSemaphoreInfoKHR",
        SECTION,
        lambda t: asking(t, Info.SEMAPHORE_TYPE_KHR, sema_object=semaphore(t)),
    ),
    "get_info",
    {"invalid_semaphore": {"null": _NULL}, "invalid_value": QUERY_RULES},
)


@suite.test(Tag.KHRONOS, name="test_semaphores_negative_{}", each=("retain", "release"))
def test_counting(t: Fixture, verb: str) -> None:
    """A null semaphore has no count to change."""
    semaphore(t).retained().release()
    with t.expect_error(_NULL.code, call := f"cl{verb.title()}SemaphoreKHR", SECTION):
        t.call(call, None)


def _ready_for(call: str, t: Fixture) -> Resource:
    one = semaphore(t, *for_devices(t.context.devices[0]))
    if call == WAIT:
        enqueue(SIGNAL, t.queue, [one]).wait()
    return one


def _valid(call: str, t: Fixture) -> Arguments:
    return {
        "command_queue": t.queue,
        "num_sema_objects": 1,
        "sema_objects": Handles([_ready_for(call, t)]),
    }


def _undo(call: str, t: Fixture, valid: Arguments) -> None:
    enqueue(SIGNAL if call == WAIT else WAIT, t.queue, valid["sema_objects"].items).wait()


def _other_device(call: str, t: Fixture, valid: Arguments) -> Arguments:
    t.context = t.two_devices()
    t.need(EXTENSION)
    return _valid(call, t) | {"command_queue": t.context.queues[1]}


def _foreign(call: str, t: Fixture, valid: Arguments) -> Arguments:
    t.context = t.foreign_context()
    return {"sema_objects": Handles([_ready_for(call, t)])}


def _after_a_failure(call: str, t: Fixture, valid: Arguments) -> Arguments:
    t.context = t.new_context()
    again, failed = _valid(call, t), t.context.user_event()
    failed.fail(-1)
    return again | {"num_events_in_wait_list": 1, "event_wait_list": Handles([failed])}


_LISTS = "wait_list_missing", "wait_count_zero", "null_event"
for _verb, _call in ("signal", SIGNAL), ("wait", WAIT):
    _register(
        Control(_call, SECTION, partial(_valid, _call), partial(_undo, _call)),
        _verb,
        {
            "invalid_command_queue": {
                "null": ENQUEUE_RULES["null_queue"],
                "other_device": Rule(Error.INVALID_COMMAND_QUEUE, partial(_other_device, _call)),
            },
            "invalid_value": {"count_zero": invalid(num_sema_objects=0)},
            "invalid_semaphore": {
                "null": Rule(_NULL.code, {"sema_objects": Handles([None], "cl_semaphore_khr")})
            },
            "invalid_context": {
                "semaphore": Rule(Error.INVALID_CONTEXT, partial(_foreign, _call)),
                "event": ENQUEUE_RULES["foreign_event"],
            },
            "invalid_event_wait_list": {name: ENQUEUE_RULES[name] for name in _LISTS},
            "invalid_event_status": {
                "failed": Rule(
                    Error.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    partial(_after_a_failure, _call),
                )
            },
        },
    )
