"""Contexts."""

import itertools
from collections.abc import Sequence

from clcts.harness import (
    ALL_DEVICES,
    ON_ERROR,
    Addressing,
    Context,
    DeviceType,
    Filter,
    Fixture,
    Handle,
    Handles,
    Info,
    MemFlags,
    Relay,
    Resource,
    Tag,
    Value,
    axes,
)

from . import suite
from .platforms import KINDS, expect_one_default, on_platform, properties, some_partition

DESTRUCTOR = "clSetContextDestructorCallback"


def with_callback(t: Fixture) -> Context:
    """A context that has a function to tell of its errors."""
    arguments = None, 1, Handles([t.device_id]), ON_ERROR, None
    return t.new_context(made_by=("clCreateContext", arguments))


def _expect_devices(t: Fixture, context: Handle, devices: Sequence[Handle]) -> None:
    t.expect_info(context, Info.CONTEXT_NUM_DEVICES, len(devices))
    t.expect_members(context, Info.CONTEXT_DEVICES, devices)


def _from_type(t: Fixture, kind: int) -> None:
    arguments = on_platform(t), kind, ON_ERROR, None
    made = t.call("clCreateContextFromType", *arguments)
    # It may have only some of the devices that the platform lists for the type.
    found = t.query(made, Info.CONTEXT_DEVICES)
    devices = [device for device in t.devices(kind) if int(device) in found]
    t.expect_in_order("1 and the count of devices", 1, t.query(made, Info.CONTEXT_NUM_DEVICES))
    _expect_devices(t, made, devices)
    context = t.new_context(devices[:1], made_by=("clCreateContextFromType", arguments))
    Relay(t, context).go_round([context.queue])


@suite.test(Tag.KHRONOS, effort=100)
def test_create_context_from_type(t: Fixture) -> None:
    """A context for the device's own type has devices of that type, and works."""
    _from_type(t, DeviceType[t.device.kind.upper()])


@suite.test(Tag.KHRONOS, each={"all": ALL_DEVICES, "default": DeviceType.DEFAULT}, effort=100)
def test_create_context_from_type_device_type(t: Fixture, kind: int) -> None:
    """A context for all types, or for the default, has devices of that type, and works."""
    _from_type(t, kind)
    if kind == DeviceType.DEFAULT:
        expect_one_default(t)
    if t.device.has("opencl_3_1"):  # before 3.0.16 a device could have several types
        t.expect_info(t.device_id, Info.DEVICE_TYPE, *KINDS)


@suite.test(Tag.KHRONOS)
def test_get_context_info(t: Fixture) -> None:
    """A context knows its device, and has no properties if it was given none."""
    context = with_callback(t)
    _expect_devices(t, context, [t.device_id])
    t.expect_info(context, Info.CONTEXT_PROPERTIES, [], [0])


@suite.test(Tag.KHRONOS)
def test_get_context_info_mult_devices(t: Fixture) -> None:
    """A context lists all its devices, whether they are parts of one or the platform's own."""
    if scheme := some_partition(t):
        parts = t.sub_devices(t.device_id, scheme)
        made = t.call("clCreateContext", None, len(parts), Handles(parts), None, None)
        _expect_devices(t, made, parts)
    if not scheme or len(t.devices(ALL_DEVICES)) > 1:
        context = t.two_devices()
        _expect_devices(t, context, context.devices)


@suite.test(
    cases=axes(
        given=("null", "empty", "platform", "sync_first", "sync_last"), by=("devices", "type")
    )
)
def test_context_properties(t: Fixture, given: str, by: str) -> None:
    """A context gives back its properties, in their order and with no others."""
    platform, sync = (Value.CONTEXT_PLATFORM, t.platform), (Value.CONTEXT_INTEROP_USER_SYNC, 0)
    lists: dict[str, list[int | Handle]] = {
        "null": [],
        "empty": [0],
        "platform": [*platform, 0],
        "sync_first": [*sync, *platform, 0],
        "sync_last": [*platform, *sync, 0],
    }
    listed = properties(*lists[given]) if lists[given] else None
    if by == "devices":
        made = t.call("clCreateContext", listed, 1, Handles([t.device_id]), None, None)
    elif given in ("null", "empty"):
        t.skip("without a platform, the choice of one is up to the loader")
    else:
        made = t.call("clCreateContextFromType", listed, ALL_DEVICES, None, None)
    loose: list[list[int]] = (
        [] if t.device.has("opencl_3_0") or len(lists[given]) > 1 else [[], [0]]
    )
    t.expect_info(made, Info.CONTEXT_PROPERTIES, lists[given], *loose)


@suite.test(effort=100)
def test_context_ignores_repeated_devices(t: Fixture) -> None:
    """A device that is listed twice is in the context once."""
    arguments = None, 2, Handles([t.device_id] * 2), None, None
    context = t.new_context(made_by=("clCreateContext", arguments))
    _expect_devices(t, context, [t.device_id])
    Relay(t, context).go_round([context.queue])


@suite.test(Tag.KHRONOS, needs=["opencl_3_0"])
def test_context_destructor_callback(t: Fixture) -> None:
    """A context's destructors are called once each, the latest first."""
    context = t.call("clCreateContext", None, 1, Handles([t.device_id]), None, None)
    callbacks = [t.on_destroy(context, DESTRUCTOR) for _ in range(3)]
    context.release()
    for callback in callbacks:
        t.expect_called(callback, context)
    for earlier, later in itertools.pairwise(callbacks):
        t.expect_called_before(later, earlier, "the destructors")


def _attached(t: Fixture, context: Context, kind: str) -> Resource:
    if kind == "queue":
        return context.new_queue()
    if kind == "buffer":
        return context.buffer(MemFlags.NONE, 64)
    if kind == "sampler":
        return context.sampler(Addressing.CLAMP, Filter.NEAREST, normalized=False)
    if kind == "event":
        (gate := context.user_event()).set()
        return gate
    return context.program(Relay.SOURCE.text) if kind == "program" else context.retained()


@suite.test(
    cases=axes(kept=("reference", "queue", "buffer", "sampler", "program", "event")),
    needs=["opencl_3_0"],
)
def test_context_outlives_release(t: Fixture, kept: str) -> None:
    """A context is destroyed only once all that is attached to it has been released."""
    context = t.new_context()
    thing, callback = _attached(t, context, kept), t.on_destroy(context, DESTRUCTOR)
    context.queue.release()
    context.release()
    t.pause(2)
    t.expect_not_called(callback, "the context's destructor")
    thing.release()
    t.expect_called(callback, context)
