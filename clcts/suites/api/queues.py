"""Command queues."""

from collections.abc import Sequence

from clcts.harness import (
    DriverError,
    Execution,
    Fixture,
    Info,
    Numbers,
    Queue,
    QueueFlags,
    Relay,
    Tag,
    Value,
    axes,
)

from . import suite

UNORDERED, PROFILING = QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE, QueueFlags.PROFILING_ENABLE
ON_DEVICE = QueueFlags.ON_DEVICE | UNORDERED
HOST_MODES = {
    "plain": QueueFlags.NONE,
    "profiling": PROFILING,
    "out_of_order": UNORDERED,
    "both": UNORDERED | PROFILING,
}
MODES = HOST_MODES | {
    "on_device": ON_DEVICE,
    "on_device_profiling": ON_DEVICE | PROFILING,
    "on_device_default": ON_DEVICE | QueueFlags.ON_DEVICE_DEFAULT,
    "on_device_default_profiling": ON_DEVICE | QueueFlags.ON_DEVICE_DEFAULT | PROFILING,
}
HINTS = {
    f"{kind}_{level}": (
        f"cl_khr_{kind}_hints",
        f"QUEUE_{kind}_KHR".upper(),
        f"QUEUE_{kind}_{level}_KHR".upper(),
    )
    for kind in ("priority", "throttle")
    for level in ("high", "med", "low")
}
WITH_PROPERTIES = "clCreateCommandQueueWithProperties"


def _need(t: Fixture, mode: QueueFlags) -> None:
    if mode & QueueFlags.ON_DEVICE:
        t.need("device_queues")
        t.context = t.new_context()  # the default queue lasts as long as its context
    elif mode & UNORDERED:
        t.need("out_of_order")


def make(t: Fixture, listed: Sequence[int] | None, call: str = WITH_PROPERTIES) -> Queue:
    properties = None if listed is None else Numbers("cl_ulong", *listed)
    queue: Queue = t.call(call, t.context, t.device_id, properties)
    return queue


def with_mode(t: Fixture, mode: QueueFlags, call: str = WITH_PROPERTIES) -> Queue:
    return make(t, [Value.QUEUE_PROPERTIES, mode, 0], call)


def old_queue(t: Fixture, mode: QueueFlags) -> Queue:
    _need(t, mode)
    queue: Queue = t.call("clCreateCommandQueue", t.context, t.device_id, mode)
    return queue


def _expect_queue(t: Fixture, queue: Queue, mode: QueueFlags) -> None:
    t.expect_info(queue, Info.QUEUE_CONTEXT, t.context)
    t.expect_info(queue, Info.QUEUE_DEVICE, t.device_id)
    t.expect_info(queue, Info.QUEUE_PROPERTIES, mode)
    t.expect_at_least(queue, Info.QUEUE_REFERENCE_COUNT, 1)
    if not mode & QueueFlags.ON_DEVICE:
        Relay(t).go_round([queue] * 2, by_events=True)


@suite.test(Tag.KHRONOS, cases=axes(mode=MODES), needs=["opencl_2_0"])
def test_get_command_queue_info(t: Fixture, mode: QueueFlags) -> None:
    """A queue knows its context, device and properties, and works."""
    _need(t, mode)
    _expect_queue(t, with_mode(t, mode), mode)


@suite.test(Tag.KHRONOS, cases=axes(mode=HOST_MODES))
def test_get_command_queue_info_compatibility(t: Fixture, mode: QueueFlags) -> None:
    """A queue from clCreateCommandQueue knows its context, device and properties, and works."""
    _expect_queue(t, old_queue(t, mode), mode)


@suite.test(Tag.KHRONOS, cases=axes(mode=HOST_MODES), needs=["cl_khr_create_command_queue"])
def test_queue_properties(t: Fixture, mode: QueueFlags) -> None:
    """A queue from cl_khr_create_command_queue knows its properties, and works."""
    _need(t, mode)
    call = f"{WITH_PROPERTIES}KHR"
    _expect_queue(t, with_mode(t, mode, call) if mode else make(t, None, call), mode)


@suite.test(Tag.KHRONOS, cases=axes(hint=HINTS), needs=["opencl_2_0"])
def test_queue_hint(t: Fixture, hint: tuple[str, str, str]) -> None:
    """A queue with a hint of its priority or speed knows its properties, and works."""
    t.need(hint[0])
    _expect_queue(t, make(t, [Value[hint[1]], Value[hint[2]], 0]), QueueFlags.NONE)


# A size that a driver may round up, though not in the list that it gives back.
_SIZE = Info.QUEUE_SIZE, 124
LISTS: dict[str, Sequence[int] | None] = {
    "null": None,
    "empty": [0],
    **{name: [Value.QUEUE_PROPERTIES, mode, 0] for name, mode in MODES.items()},
    "size_first": [*_SIZE, Value.QUEUE_PROPERTIES, ON_DEVICE, 0],
    "size_last": [Value.QUEUE_PROPERTIES, ON_DEVICE, *_SIZE, 0],
}


@suite.test(Tag.KHRONOS, cases=axes(given=[*LISTS, "old_call"]), needs=["opencl_3_0"])
def test_queue_properties_queries(t: Fixture, given: str) -> None:
    """A queue gives back its list of properties, in its order and with no others."""
    _need(t, ON_DEVICE if given.startswith("size") else MODES.get(given, QueueFlags.NONE))
    queue = old_queue(t, PROFILING) if given == "old_call" else make(t, LISTS[given])
    t.expect_info(queue, Info.QUEUE_PROPERTIES_ARRAY, LISTS.get(given) or [])
    t.expect_any_form(queue, Info.QUEUE_PROPERTIES_ARRAY)


@suite.test(cases=axes(size=("default", "least", "largest")), needs=["device_queues"])
def test_device_queue_size(t: Fixture, size: str) -> None:
    """An on-device queue has the size that was asked for, or else the preferred one."""
    _need(t, ON_DEVICE)
    name = (
        Info.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        if size == "largest"
        else Info.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
    )
    wanted = 16384 if size == "least" else min(t.query(t.device_id, name), 2**28)
    listed = [] if size == "default" else [Info.QUEUE_SIZE, wanted]
    t.expect_info(make(t, [Value.QUEUE_PROPERTIES, ON_DEVICE, *listed, 0]), Info.QUEUE_SIZE, wanted)


@suite.test(needs=["device_queues"])
def test_default_device_queue(t: Fixture) -> None:
    """Every queue tells of the default on-device queue, and asking for it again gives the same."""
    _need(t, mode := MODES["on_device_default"])
    t.need("opencl_2_1")
    t.expect_info(t.queue, Info.QUEUE_DEVICE_DEFAULT, None)
    default = with_mode(t, mode)
    t.expect_info(t.queue, Info.QUEUE_DEVICE_DEFAULT, default)
    t.expect_number("the default queue, made again,", with_mode(t, mode), default)


@suite.test(Tag.KHRONOS, needs=["opencl_2_1", "default_queue"])
def test_set_default_device_command_queue(t: Fixture) -> None:
    """The default on-device queue can be replaced, and put back."""
    _need(t, ON_DEVICE)
    first = with_mode(t, MODES["on_device_default"])
    room = t.query(t.device_id, Info.DEVICE_MAX_ON_DEVICE_QUEUES)
    for queue in with_mode(t, ON_DEVICE) if room > 1 else first, first:
        t.call("clSetDefaultDeviceCommandQueue", t.context, t.device_id, queue)
        t.expect_info(queue, Info.QUEUE_DEVICE_DEFAULT, queue)


def changeable_queue(t: Fixture, mode: QueueFlags) -> Queue:
    queue = old_queue(t, mode)
    try:
        t.call("clSetCommandQueueProperty", queue, PROFILING, bool(mode & PROFILING), None)
    except DriverError:  # since 1.1 it may always return an error, and any will do
        t.skip("the driver does not change a queue's properties")
    return queue


@suite.test(Tag.KHRONOS, cases=axes(mode=HOST_MODES))
def test_set_command_queue_property(t: Fixture, mode: QueueFlags) -> None:
    """If a queue's properties can be changed, each change shows, and tells of the old ones."""
    queue = changeable_queue(t, mode)
    unordered = [UNORDERED, UNORDERED | PROFILING] if t.device.has("out_of_order") else []
    for flags in [PROFILING, *unordered]:
        for is_enabled in False, True:
            t.call("clSetCommandQueueProperty", queue, flags, is_enabled, old := t.output(8))
            t.expect_number("the old properties", t.number(old), mode)
            mode = mode | flags if is_enabled else mode & ~flags
            t.expect_info(queue, Info.QUEUE_PROPERTIES, mode)


@suite.test(Tag.KHRONOS, each={"queue": 1, "multi_queue": 2}, name="test_{}_flush_on_release")
def _flush_on_release(t: Fixture, count: int) -> None:
    """Releasing a queue flushes it, so its work ends, and so does work that waits for that."""
    relay, queues = Relay(t), [t.context.new_queue() for _ in range(count)]
    event = relay.turn(queues[0])
    if count > 1:
        event = relay.turn(queues[1], [event])
    queues[0].release()
    for queue in queues[1:]:
        queue.flush()
    t.expect_reaches(event, Execution.COMPLETE)
    relay.verify()
